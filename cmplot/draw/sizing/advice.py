"""Warn about parts that do not fit, and find a figure size that would hold them."""

import math
import sys
import warnings
from collections.abc import Callable

Size = tuple[float, float | None]  # a width and, if one was given, a height, in inches
LARGEST = 100.0  # inches; the limit on either side of a figure
_LIBRARY_MODULES = ("cmplot.", "matplotlib.", "contextlib.")


class FitWarning(UserWarning):
    """Something that was asked for does not fit at the size that was given."""


def find_sufficient_size(size: Size, fits: Callable[[Size], bool]) -> Size | None:
    """Return roughly the smallest enlargement of `size` that `fits`, or None if there is none."""
    width, height = size

    def scale_to(tenths: int) -> Size:
        return tenths / 10, height and math.ceil(height * tenths / width) / 10

    def is_allowed(tenths: int) -> bool:
        return max(filter(None, scale_to(tenths))) <= LARGEST

    # Grow the width, in tenths of an inch, until it fits. Then bisect to within 3%.
    low = high = max(math.floor(width * 10), 1)
    while not fits(scale_to(high := math.ceil(high * 1.3))):
        if not is_allowed(low := high):
            return None
    while high - low > max(1, high // 30):
        middle = (low + high) // 2
        low, high = (low, middle) if fits(scale_to(middle)) else (middle, high)
    return scale_to(high) if is_allowed(high) else None


def format_advice(lost: tuple[str, ...], size: Size, enough: Size | None, can_pass: bool) -> str:
    """Return a message that the `lost` parts do not fit at `size`, but would at `enough`.

    `can_pass` is true if the size is an option of the figure function, rather than a property of
    a figure that the user made.
    """
    parts = " and ".join(filter(None, [", ".join(lost[:-1]), *lost[-1:]])) or "this figure"
    if enough is None:
        fix = "Ask for less, or draw fewer classes with cm.focus(n)."
    elif enough[1] is None:
        fix = f"Pass width={enough[0]:g}, or ask for less."
    else:
        verb = "Pass" if can_pass else "Make the whole figure"
        fix = f"{verb} figsize=({enough[0]:g}, {enough[1]:g}), or ask for less."
    given = f"{size[0]:.3g} x {size[1]:.3g} in" if size[1] else f"a width of {size[0]:.3g} in"
    return f"There is no room for {parts} at {given}. {fix}"


def warn(message: str) -> None:
    """Emit a `FitWarning` that points at the user's own line, however deep the call is."""
    level, frame = 1, sys._getframe()
    while frame.f_back and f"{frame.f_globals.get('__name__')}.".startswith(_LIBRARY_MODULES):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, FitWarning, stacklevel=level)
