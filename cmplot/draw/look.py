"""The options that every figure shares, and their checks."""

import math
import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any, Literal, TypedDict, cast

from matplotlib.colors import Colormap
from matplotlib.figure import Figure

Colours = str | Colormap | list[Any]


class Look(TypedDict, total=False):
    """The keyword options of every figure. One that a figure cannot honour is an error.

    Attributes
    ----------
    annot : {"auto", True, "count", "fraction", "percent", "both", False}
        The numbers in the cells. "auto" prints what the colours show, where it fits.
    decimals : int
        Decimals of those numbers, in place of as many as fit.
    fontsize : float
        The size of the text in points, in place of the largest that fits.
    cmap : str, Colormap, list of colours, or a pair of these
        A matplotlib or seaborn palette, or a pair for (correct, errors). "Blues" by default.
    split : bool
        Give errors a colour scale of their own. By default, when cells carry no numbers.
    scale : {"linear", "sqrt", "log"}
    vmax : float, or a pair for (correct, errors)
        The top of the colour scale.
    colorbar : bool
    text_threshold : float
        White text above this share of the scale. By default, on dark cells.
    title, xlabel, ylabel : str or None
    width : float or str
        Inches, a length such as "89mm", or a venue such as "ieee" or "ieee-full".
    figsize : (float, float)
        Width and height in inches.
    figure : Figure
        An empty figure to draw on. A bare ``Figure()`` keeps pyplot out.
    """

    annot: bool | Literal["auto", "count", "fraction", "percent", "both"]
    decimals: int | None
    fontsize: float | None
    cmap: Colours | tuple[Colours, Colours] | None
    split: bool | None
    scale: Literal["linear", "sqrt", "log"]
    vmax: float | tuple[float, float] | None
    colorbar: bool
    text_threshold: float | None
    title: str | None
    xlabel: str | None
    ylabel: str | None
    width: float | str | None
    figsize: tuple[float, float] | None
    figure: Figure | None


class FitWarning(UserWarning):
    """Something that was asked for does not fit at the size that was given."""


# Column width and full width in inches, and the text size in points.
VENUES = {
    "nature": (89 / 25.4, 183 / 25.4, 7.0),
    "elsevier": (90 / 25.4, 190 / 25.4, 7.0),
    "ieee": (3.5, 7.16, 8.0),
    "acl": (77 / 25.4, 160 / 25.4, 9.0),
    "icml": (3.25, 6.75, 9.0),
    "neurips": (5.5, 5.5, 9.0),
}
SMALLEST, LARGEST = 1.0, 100.0  # inches
_PER_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.0, "": 1.0}
_TEXTS = ("title", "xlabel", "ylabel")
_HABITS = {
    "labels": "Name the classes with classes=[...].",
    "display_labels": "Name the classes with classes=[...].",
    "target_names": "Name the classes with classes=[...].",
    "class_names": "Name the classes with classes=[...].",
    "xticklabels": "Name the classes with classes=[...].",
    "yticklabels": "Name the classes with classes=[...].",
    "fmt": 'Choose the numbers with annot="percent" (or "count", "fraction") and decimals=1.',
    "values_format": 'Choose the numbers with annot="percent" and decimals=1.',
    "include_values": "Write annot=True or annot=False.",
    "cbar": "Write colorbar=True or colorbar=False.",
    "xticks_rotation": "Names rotate when they must; plt.xticks(rotation=45) afterwards insists.",
    "vmin": "Colour scales start at 0; vmax= sets their top.",
}


def _is_number(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def _is_pair(value: Any, low: float, high: float) -> bool:
    paired = isinstance(value, Collection) and len(value) == 2
    return paired and all(_is_number(item, low, high) for item in value)


def _expected(name: str, value: Any) -> str | None:
    """What option ``name`` takes, if ``value`` is not that."""
    is_flag = isinstance(value, bool)
    word = value if isinstance(value, str) else None
    positive = (math.ulp(0), 1e300)
    fine, expected = {
        "annot": (
            is_flag or word in ("auto", "count", "fraction", "percent", "both"),
            '"auto", "count", "fraction", "percent", "both", True or False',
        ),
        "decimals": (
            isinstance(value, Integral) and _is_number(value, 0, 12),
            "a whole number from 0 to 12",
        ),
        "fontsize": (_is_number(value, 1, 200), "a size in points from 1 to 200, such as 8"),
        "split": (is_flag, "True or False"),
        "colorbar": (is_flag, "True or False"),
        "scale": (word in ("linear", "sqrt", "log"), '"linear", "sqrt" or "log"'),
        "vmax": (
            _is_number(value, *positive) or _is_pair(value, *positive),
            "a number above 0, or a pair for (correct, errors)",
        ),
        "text_threshold": (_is_number(value, 0, 1), "a share of the colour scale from 0 to 1"),
        "figsize": (
            _is_pair(value, SMALLEST, LARGEST),
            f"(width, height), each from {SMALLEST:g} to {LARGEST:g} inches",
        ),
    }.get(name, (True, ""))
    return None if fine else expected


def checked(options: Mapping[str, Any], refused: Mapping[str, str] | None = None) -> Look:
    """``options`` without those left at None, or an error for the first that is wrong.

    ``refused`` gives, for each option that this figure cannot honour, the reason.
    """
    look = {}
    for name, value in options.items():
        if name not in Look.__annotations__:
            close = get_close_matches(name, Look.__annotations__, n=1)
            known = f"The look options are {', '.join(Look.__annotations__)}."
            mend = _HABITS.get(name) or (f"Did you mean {close[0]}=?" if close else known)
            raise TypeError(f"There is no option {name}=. {mend}")
        if name in _TEXTS:
            look[name] = "" if value is None or value is False else str(value)
        elif value is not None:
            if refused and name in refused:
                raise ValueError(f"{name}= does not apply here: {refused[name]}. Leave it out.")
            if expected := _expected(name, value):
                raise ValueError(f"{name}={value!r} is not understood. Give {expected}.")
            look[name] = value
    if "width" in look and "figsize" in look:
        raise ValueError("width= and figsize= both set the width. Give only one of them.")
    if "width" in look:
        parse_width(look["width"])
    return cast(Look, look)


def text_of(look: Look, name: Literal["title", "xlabel", "ylabel"], default: str) -> str:
    return look.get(name, default) or ""


def parse_width(width: object) -> tuple[float, float | None]:
    """The inches that ``width`` stands for, and the text size if it names a venue."""
    text = str(width).strip().lower()
    if (venue := text.removesuffix("-full")) in VENUES:
        column, full, size = VENUES[venue]
        return (column if venue == text else full), size
    length = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(mm|cm|in|pt|)", text)
    inches = float(length[1]) / _PER_INCH[length[2]] if length else math.nan
    if not SMALLEST <= inches <= LARGEST:
        raise ValueError(
            f"width={width!r} is not a width from {SMALLEST:g} to {LARGEST:g} inches. Give inches"
            f' (3.5), a length ("89mm") or a venue ({", ".join(VENUES)}; add "-full" for the'
            " width of the page)."
        )
    return inches, None
