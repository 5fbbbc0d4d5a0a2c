"""Tell the user what has no room, and which size would hold it."""

import math
import sys
import warnings
from collections.abc import Callable

Size = tuple[float, float | None]  # a width, and a height if one was given, in inches
LARGEST = 100.0  # inches
_PACKAGES = tuple(f"{name}." for name in ("cmplot", "matplotlib", "contextlib"))


class FitWarning(UserWarning):
    """Something that was asked for does not fit at the size that was given."""


def advise_size(
    width: float, height: float | None, holds: Callable[[float, float | None], bool]
) -> Size | None:
    """Find about the least size in that proportion for which `holds` is true."""

    def enlarge(tenths: int) -> Size:
        return tenths / 10, height and math.ceil(height * tenths / width) / 10

    too_small = enough = math.floor(width * 10)
    while not holds(*enlarge(enough := math.ceil(enough * 1.3))):
        if max(filter(None, enlarge(too_small := enough))) > LARGEST:
            return None
    while enough - too_small > max(1, enough // 30):
        middle = (too_small + enough) // 2
        too_small, enough = (too_small, middle) if holds(*enlarge(middle)) else (middle, enough)
    return enlarge(enough) if max(filter(None, enlarge(enough))) <= LARGEST else None


def describe_lack(
    lost: tuple[str, ...], size: Size, enough: Size | None, is_own_figure: bool
) -> str:
    """Say that there is no room for what is `lost` at `size`, and that `enough` has."""
    what = " and ".join(filter(None, [", ".join(lost[:-1]), *lost[-1:]])) or "this figure"
    if enough is None:
        mend = "Ask for less, or draw fewer classes with cm.focus(n)."
    elif enough[1] is None:
        mend = f"Pass width={enough[0]:g}, or ask for less."
    else:
        verb = "Pass" if is_own_figure else "Make the whole figure"
        mend = f"{verb} figsize=({enough[0]:g}, {enough[1]:g}), or ask for less."
    given = f"{size[0]:.3g} x {size[1]:.3g} in" if size[1] else f"a width of {size[0]:.3g} in"
    return f"There is no room for {what} at {given}. {mend}"


def warn(message: str) -> None:
    """Raise a `FitWarning` at the user's own line."""
    level, frame = 1, sys._getframe()
    while frame.f_back and f"{frame.f_globals.get('__name__')}.".startswith(_PACKAGES):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, FitWarning, stacklevel=level)
