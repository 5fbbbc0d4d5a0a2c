"""Fitting a figure to a size, and saying what did not fit."""

import inspect
import math
import os
import warnings
from dataclasses import dataclass
from pathlib import Path

import matplotlib as mpl

from cmplot.draw.layout import COST_BROKEN, Fit, Part, Room, best_fit
from cmplot.draw.look import LARGEST, FitWarning
from cmplot.draw.theme import Theme

_TENTH = 7.2  # of an inch, in points


@dataclass(frozen=True)
class Fitter:
    part: Part
    theme: Theme
    given_width: bool  # its text must suit that width, and its margin can spare little

    @property
    def margin(self) -> float:
        return (0.3 if self.given_width else 0.6) * self.theme.size

    def __call__(self, width: float, height: float = math.inf) -> Fit:
        """The best fit to a slot of this size."""
        theme = self.theme
        suited = round(width / 14) / 2 if self.given_width else math.inf
        size = max(min(theme.size, suited), theme.floor)
        inner = max(width - 2 * self.margin, 1), max(height - 2 * self.margin, 1)
        return best_fit(self.part, *inner, size, theme.floor)

    def warn(self, fit: Fit, width: float, height: float, in_axes: bool = False) -> None:
        """Say what ``fit`` lost, if anything."""
        if fit.lost or fit.cost >= COST_BROKEN:
            message = self.complaint(fit, width, height, in_axes)
            warnings.warn(message, FitWarning, stacklevel=_depth_in_libraries())

    def complaint(self, fit: Fit, width: float, height: float, in_axes: bool = False) -> str:
        """What there was no room for, and which width would hold it."""

        def holds(tenths: int) -> bool:
            room = Room(tenths * _TENTH - 2 * self.margin, math.inf, self.theme.floor)
            wider = self.part.fit(room)
            return not wider.lost and room.cost(wider) < COST_BROKEN

        low = high = given = math.ceil(width / _TENTH - 1e-6)
        while high <= LARGEST * 10 and not holds(high):
            low, high = high, high * 3 // 2 + 1
        mend = "No width would hold it: keep fewer classes with cm.focus(20), or ask for less."
        if high <= LARGEST * 10:
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (low, middle) if holds(middle) else (middle, high)
            tall = math.ceil((self(high * _TENTH).height + 2 * self.margin) / _TENTH) / 10
            mend = f"It needs width={high / 10:g}, at which the height is {tall:g} in."
            if in_axes:
                mend = f"Enlarge the Axes to {high / 10:g} x {tall:g} in."
            elif high == given and tall > height / 72:
                mend = f"It needs a height of {tall:g} in, which width={high / 10:g} would give it."
        lost = "this figure" if fit.cost >= COST_BROKEN else " or ".join(fit.lost)
        return f"There is no room for {lost} at {width / 72:.3g} x {height / 72:.3g} in. {mend}"


def _depth_in_libraries() -> int:
    """The stack level of the user's own line."""
    inside = (f"{Path(__file__).parents[1]}{os.sep}", str(Path(mpl.__file__).parent))
    frame, depth = inspect.currentframe(), 0
    while frame is not None and frame.f_code.co_filename.startswith(inside):
        frame, depth = frame.f_back, depth + 1
    return depth
