"""The options that every figure shares, and their validation."""

import math
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple, TypedDict, cast

import numpy as np
from matplotlib.colors import Colormap
from matplotlib.figure import Figure, SubFigure
from numpy.typing import ArrayLike

from cmplot.draw.sizing.advice import LARGEST

Palette = str | Colormap | list[Any]


class Look(TypedDict, total=False):
    """The keyword options of every figure. An option that a figure cannot honour is an error.

    Attributes
    ----------
    annot : {"auto", True, "count", "fraction", "percent", "both", False}, or a table of strings
        The text in the cells. "auto" prints counts, or the shares that ``normalize`` asks for, if
        they fit. True also warns if they do not. A table is in the matrix's own order.
    decimals : int
        Round shares and weighted counts to this many decimals. By default, as many as fit.
    zeros : bool
        Whether empty cells print 0. By default they do up to 10 classes.
    transpose : bool
        Put the predicted classes on the rows, and the actual classes on the columns.
    aspect : "equal", "auto" or float
        The height of a cell over its width. By default 1, or less if that keeps the numbers.
    fontsize : float
        The size of the text in points. By default, the largest that fits.
    cmap : str, Colormap, list of colours, or a pair of these
        A matplotlib or seaborn palette for all cells, or a pair for (correct, errors). By
        default, correct cells are blue and errors are orange.
    split : bool
        False uses one hue for all cells. True with one ``cmap`` gives errors their own scale.
    scale : {"linear", "sqrt", "log"}
        By default "sqrt". Counts in one hue, and differences, are "linear".
    vmax : float, or a pair for (correct, errors)
        The top of the colour scale. Up to 1 it is a share, so 0.5 is 50%. Above 1 it is a count,
        and the colours then show counts.
    colorbar : bool
        By default there is one if there is room, or if the cells have no numbers.
    text_threshold : float
        Print white text above this share of the colour scale. By default, on dark cells.
    highlights : bool
        Whether to ring and name the worst confusions when the cells have no numbers.
    notes : bool
        False leaves out every footnote, for a figure that gets a caption instead.
    title, xlabel, ylabel : str or None
    words : mapping
        Replacements for any of the phrases in `WORDS`. "" removes a phrase.
    decimal : {".", ","}
        The decimal mark. With a comma, thin spaces separate the thousands.
    math : bool
        Typeset ``$...$`` in names, titles and labels as maths. By default it is printed as is.
    width : float or str
        Inches, a length such as "89mm", or a venue such as "ieee" or "ieee-full".
    figsize : (float, float)
        Width and height in inches.
    figure : Figure or SubFigure
        An empty figure to draw on. A Figure that still has the default size is resized to suit
        the matrix. A bare ``Figure()`` avoids pyplot.
    """

    annot: bool | Literal["auto", "count", "fraction", "percent", "both"] | ArrayLike
    decimals: int | None
    zeros: bool | None
    transpose: bool
    aspect: float | Literal["equal", "auto"] | None
    fontsize: float | None
    cmap: Palette | tuple[Palette, Palette] | None
    split: bool | None
    scale: Literal["linear", "sqrt", "log"]
    vmax: float | tuple[float, float] | None
    colorbar: bool | None
    text_threshold: float | None
    highlights: bool | None
    notes: bool
    title: str | None
    xlabel: str | None
    ylabel: str | None
    words: Mapping[str, str] | None
    decimal: Literal[".", ","]
    math: bool
    width: float | str | None
    figsize: tuple[float, float] | None
    figure: Figure | SubFigure | None


class Venue(NamedTuple):
    """A publisher's sizes: lengths in inches, and text in points."""

    column: float
    full: float
    text_size: float
    height: float = LARGEST


_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.27, "bp": 72.0, "": 1.0}  # as in TeX
VENUES = {
    "nature": Venue(89 / 25.4, 183 / 25.4, 7.0, 170 / 25.4),
    "elsevier": Venue(90 / 25.4, 190 / 25.4, 7.0),
    "ieee": Venue(252 / 72.27, 516 / 72.27, 8.0),
    "acl": Venue(77 / 25.4, 160 / 25.4, 9.0),
    "icml": Venue(3.25, 6.75, 9.0),
    "neurips": Venue(5.5, 5.5, 9.0),
}
SMALLEST = 1.0  # the least width or height of a figure, in inches
_TEXT_OPTIONS = ("title", "xlabel", "ylabel")
_USE_CLASSES = "Name the classes with classes=[...]."
# Options of scikit-learn, seaborn and matplotlib, and how to get their effect here.
_FOREIGN_OPTIONS = {
    **dict.fromkeys(["labels", "display_labels", "target_names", "class_names"], _USE_CLASSES),
    **dict.fromkeys(["xticklabels", "yticklabels"], _USE_CLASSES),
    "fmt": 'Choose the numbers with annot="percent" (or "count", "fraction") and decimals=1.',
    "values_format": 'Choose the numbers with annot="percent" and decimals=1.',
    "include_values": "Write annot=True or annot=False.",
    "cbar": "Write colorbar=True or colorbar=False.",
    "xticks_rotation": "Names rotate when they must. To force it, call plt.xticks(rotation=45).",
    "vmin": "Colour scales start at 0. Afterwards, call plot.image.set_clim(vmin, vmax).",
    "norm": 'Write scale="log" or "sqrt"; or afterwards, call plot.image.set_norm(norm).',
    "square": 'Cells are square already. aspect="auto" lets them stretch.',
    "linewidths": "Afterwards, call plot.ax.collections[0].set_linewidth(2).",
    "linecolor": 'Afterwards, call plot.ax.collections[0].set_color("black").',
    **dict.fromkeys(
        ["cbar_label", "cbar_kws"],
        'Pass colorbar=True, and afterwards call plot.colorbar.set_label("Items").',
    ),
    **dict.fromkeys(
        ["annot_kws", "text_kw"],
        'Write fontsize=8; or afterwards, call plt.setp(plot.ax.texts, fontweight="bold").',
    ),
    "mask": "zeros=False blanks the empty cells, and annot= takes a table of your own strings.",
}


def check_options(options: Mapping[str, Any], refused: Mapping[str, str]) -> Look:
    """Validate `options`, and return them without those that are None.

    `refused` holds the options that do not apply to this figure, each with the reason.
    """
    look: dict[str, Any] = {}
    for name, value in options.items():
        value = value.item() if isinstance(value, np.generic) else value
        if name not in Look.__annotations__:
            close = get_close_matches(name, Look.__annotations__, n=1)
            known = f"The shared options are {', '.join(Look.__annotations__)}."
            hint = _FOREIGN_OPTIONS.get(name) or (f"Did you mean {close[0]}=?" if close else known)
            raise TypeError(f"There is no option {name}=. {hint}")
        if name in _TEXT_OPTIONS:
            look[name] = "" if value is None or value is False else str(value)
        elif value is not None:
            if name in refused and value is not False:  # turning it off is harmless
                raise ValueError(f"{name}= does not apply here: {refused[name]}. Leave it out.")
            if expected := _describe_if_invalid(name, value):
                raise ValueError(f"{name}={value!r} is not understood. Pass {expected}.")
            # A pair of numbers may be an array, which has no truth value.
            look[name] = tuple(value) if name in ("vmax", "figsize") and np.ndim(value) else value
    if "width" in look and "figsize" in look:
        raise ValueError("width= and figsize= both set the width. Pass only one of them.")
    return cast(Look, look)


def parse_width(width: object) -> tuple[float, Venue | None]:
    """Return `width` in inches, and the venue if it names one."""
    text = str(width).strip().lower()
    if venue := VENUES.get(text.removesuffix("-full")):
        return (venue.column if text in VENUES else venue.full), venue
    length = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(mm|cm|in|pt|bp|)", text)
    inches = float(length[1]) / _PER_INCH[length[2]] if length else math.nan
    if not SMALLEST <= inches <= LARGEST:
        raise ValueError(
            f"width={width!r} is not a width from {SMALLEST:g} to {LARGEST:g} inches. Pass inches"
            f' (3.5), a length ("89mm") or a venue ({", ".join(VENUES)}; add "-full" for the'
            " width of the page)."
        )
    return inches, None


def _is_number(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def _is_pair(value: Any, low: float, high: float) -> bool:
    paired = isinstance(value, Collection) and len(value) == 2
    return paired and all(_is_number(item, low, high) for item in value)


def _describe_if_invalid(name: str, value: Any) -> str | None:
    """Return what the option `name` accepts if `value` is invalid, or else None."""
    is_flag = isinstance(value, bool)
    word = value if isinstance(value, str) else None
    is_table = word is None and (isinstance(value, Collection) or hasattr(value, "shape"))
    positive = (math.ulp(0), 1e300)
    flags = ("split", "colorbar", "zeros", "transpose", "math", "highlights", "notes")
    is_valid, expected = {
        **dict.fromkeys(flags, (is_flag, "True or False")),
        "annot": (
            is_flag or is_table or word in ("auto", "count", "fraction", "percent", "both"),
            '"auto", "count", "fraction", "percent", "both", True, False or a table of strings',
        ),
        "decimals": (
            isinstance(value, Integral) and _is_number(value, 0, 12),
            'a whole number from 0 to 12. For a decimal comma, write decimal=","',
        ),
        "decimal": (word in (".", ","), '"." or ",". For how many decimals, write decimals=2'),
        "aspect": (
            word in ("equal", "auto") or _is_number(value, 0.01, 100),
            '"equal", "auto", or the height of a cell over its width, such as 0.5',
        ),
        "fontsize": (_is_number(value, 1, 200), "a size in points from 1 to 200, such as 8"),
        "scale": (word in ("linear", "sqrt", "log"), '"linear", "sqrt" or "log"'),
        "vmax": (
            _is_number(value, *positive) or _is_pair(value, *positive),
            "a number above 0, or a pair for (correct, errors)",
        ),
        "text_threshold": (_is_number(value, 0, 1), "a share of the colour scale from 0 to 1"),
        "words": (isinstance(value, Mapping), 'a dict, such as {"Recall": "Trefferquote"}'),
        "figsize": (
            _is_pair(value, SMALLEST, LARGEST),
            f"(width, height), each from {SMALLEST:g} to {LARGEST:g} inches",
        ),
    }.get(name, (True, ""))
    return None if is_valid else expected
