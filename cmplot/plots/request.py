"""The first and last steps of every figure function: parse its options, and draw its spec."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from cmplot.draw.drawing import draw
from cmplot.draw.placing.destination import Destination, FigureSize, find_destination
from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style, read_style
from cmplot.formatting.numerals import NumberFormat
from cmplot.formatting.words import Words
from cmplot.plots.options import Look, check_options, parse_width


@dataclass(frozen=True)
class Request:
    """The validated options of one figure, and the objects that are built from them."""

    look: Look
    words: Words
    numbers: NumberFormat
    style: Style
    destination: Destination
    auto: str | None = None  # what annot="auto" prints, if not what the colours show

    @property
    def size(self) -> FigureSize:
        """The size that the user chose for the figure, if any."""
        return self.destination.size

    @property
    def annot(self) -> str:
        """The ``annot`` option as one word: "none", "auto", "strings", "count" and so on."""
        annot = self.look.get("annot", "auto")
        if isinstance(annot, bool):
            return "auto" if annot else "none"
        return annot if isinstance(annot, str) else "strings"

    def get_text(self, name: Literal["title", "xlabel", "ylabel"], default: str) -> str:
        """Return the text of an option or, if it was not passed, the translated `default`."""
        if name in self.look:
            return self.look[name] or ""
        return default and self.words(default)

    def draw(self, spec: FigureSpec, default_size: FigureSize | None = None) -> Plot:
        """Draw `spec`, at `default_size` if the user gave no size."""
        if not self.look.get("notes", True):
            spec = spec.without_notes()
        if not self.look.get("highlights", True):
            spec = replace(spec, highlights=())
        return draw(spec, self.style, self.destination, default_size)


def read_request(
    options: Mapping[str, Any],
    ax: Axes | None,
    names: Sequence[str],
    other_texts: Iterable[object] = (),
    refused: Mapping[str, str] | None = None,
) -> Request:
    """Validate the keyword options of a figure function.

    Parameters
    ----------
    options : mapping
        The options in `Look`, as the user passed them.
    ax : Axes, optional
    names, other_texts
        The class names and any other user text in the figure, which its fonts must cover.
    refused : mapping, optional
        The options that do not apply to this figure, each with the reason.
    """
    look = check_options(options, refused or {})
    decimal_mark = look.get("decimal", ".")
    words = Words(look.get("words") or {}, decimal_mark)
    annot = look.get("annot", "auto")
    is_fraction = isinstance(annot, str) and annot == "fraction"
    numbers = NumberFormat(not is_fraction, look.get("decimals"), decimal_mark)
    size, max_text_size = _read_size(look)
    destination = find_destination(ax, look.get("figure"), size)

    texts = [*other_texts, *(look.get(name, "") for name in ("title", "xlabel", "ylabel"))]
    texts += [*words.replacements.values(), words.localize(",")]
    if not isinstance(annot, bool | str):
        texts += np.asarray(annot, dtype=object).ravel().tolist()
    style = read_style(
        names,
        map(str, texts),
        destination.figure,
        look.get("fontsize"),
        max_text_size,
        look.get("math", False),
    )
    return Request(look, words, numbers, style, destination)


def _read_size(look: Look) -> tuple[FigureSize, float | None]:
    """Return the size of the figure and, for a venue, the largest text size that it allows."""
    if "width" not in look:
        return FigureSize(*map(float, look.get("figsize") or ())), None
    width, venue = parse_width(look["width"])
    if venue is None:
        return FigureSize(width), None
    return FigureSize(width, None, venue.height), venue.text_size
