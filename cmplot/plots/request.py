"""The first and the last step of every figure: read its options, and draw its spec."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cmplot.draw.drawing import FigureSize, draw_in_axes, draw_on_figure
from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style, read_style
from cmplot.formatting.words import Words
from cmplot.plots.options import Look, check_options, parse_width


@dataclass(frozen=True)
class Request:
    """How the user wants a figure: the checked options, and what follows from them."""

    look: Look
    words: Words
    style: Style
    size: FigureSize
    ax: Axes | None
    auto: str | None = None  # what the cells print unasked, if not what the colours show

    @property
    def annot(self) -> str:
        """The word for what the cells print: "none", "auto", "strings", "count" and so on."""
        annot = self.look.get("annot", "auto")
        if isinstance(annot, bool):
            return "auto" if annot else "none"
        return annot if isinstance(annot, str) else "strings"

    def get_text(self, name: Literal["title", "xlabel", "ylabel"], phrase: str) -> str:
        """Give the text of an option, which is by default `phrase` in the user's words."""
        return self.look[name] or "" if name in self.look else phrase and self.words(phrase)

    def draw(self, spec: FigureSpec, natural: FigureSize | None = None) -> Plot:
        """Draw `spec`, at the `natural` size if none was asked for."""
        if self.ax is not None:
            return draw_in_axes(spec, self.style, self.ax)
        size = self.size if self.size.width else natural or self.size
        return draw_on_figure(spec, self.style, size, self.look.get("figure"))


def read_request(
    options: Mapping[str, Any],
    ax: Axes | None,
    names: Sequence[str],
    other_texts: Iterable[object] = (),
    refused: Mapping[str, str] | None = None,
) -> Request:
    """Check the `options` of a figure that prints these class names and other texts.

    `refused` gives, for each option that this figure cannot honour, the reason.
    """
    look = check_options(options, refused or {})
    words = Words(look.get("words") or {}, look.get("decimal", "."))
    _check_target(look, ax)
    size, max_size = FigureSize(*map(float, look.get("figsize") or ())), None
    if "width" in look:
        width, venue = parse_width(look["width"])
        size = FigureSize(width, None, venue.height) if venue else FigureSize(width)
        max_size = venue.text_size if venue else None
    texts = [*other_texts, *(look.get(name, "") for name in ("title", "xlabel", "ylabel"))]
    texts += [*words.replacements.values(), words.localize(",")]
    if not isinstance(annot := look.get("annot", False), bool | str):
        texts += np.asarray(annot, dtype=object).ravel().tolist()
    figure = look.get("figure") if ax is None else ax.get_figure(root=False)
    style = read_style(
        names, map(str, texts), figure, look.get("fontsize"), max_size, look.get("math", False)
    )
    return Request(look, words, style, size, ax)


def _check_target(look: Look, ax: object) -> None:
    figure = look.get("figure")
    if ax is not None:
        if not isinstance(ax, Axes) or ax.name != "rectilinear":
            raise TypeError(
                f"ax= takes one ordinary matplotlib Axes, not {type(ax).__name__}. From"
                " plt.subplots(1, 2), pass one of them, such as axes[0]."
            )
        for name in look.keys() & {"width", "figsize", "figure"}:
            raise ValueError(
                f"{name}= cannot be honoured inside ax=, whose figure is yours. Size that figure"
                " instead, or leave out ax=."
            )
    elif figure is not None and not isinstance(figure, Figure):
        raise TypeError(
            f"figure= takes a matplotlib Figure, not {type(figure).__name__}. To draw in a part of"
            " a figure, pass an Axes as ax=."
        )
    elif figure is not None and figure.axes:
        raise ValueError("figure= must be empty. Call figure.clear(), or pass one Axes as ax=.")
