"""Colour scales: from values to colours, and to the ticks of their key."""

import math
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

import matplotlib as mpl
import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, is_color_like
from numpy.typing import ArrayLike

from cmplot.core.digits import Form
from cmplot.draw.colour import RGB, Floats

STEPS = np.linspace(0, 1, 256)
_LOG_START = 0.1  # where the least value sits on a log scale, clear of the colour of 0


def ramp(palette: object, paper: RGB) -> Floats:
    """The 256 RGB steps of a matplotlib or seaborn palette, or of a list of colours."""
    rgba = _colormap(palette)(STEPS)
    return np.asarray(rgba[:, :3] * rgba[:, 3:] + np.multiply(paper, 1 - rgba[:, 3:]))


def _colormap(palette: object) -> Colormap:
    if isinstance(palette, str) and palette in mpl.colormaps:
        return mpl.colormaps[palette]
    if isinstance(palette, str):
        import seaborn

        try:
            palette = seaborn.color_palette(palette, as_cmap=True)
        except (ValueError, KeyError, TypeError, IndexError):
            close = get_close_matches(str(palette), list(mpl.colormaps), n=1)
            mend = f"Did you mean {close[0]!r}?" if close else 'Try "Blues" or "light:teal".'
            raise ValueError(f"{palette!r} is no matplotlib or seaborn palette. {mend}") from None
    if isinstance(palette, Colormap):
        return palette
    if isinstance(palette, list | tuple) and len(palette) > 1 and all(map(is_color_like, palette)):
        return LinearSegmentedColormap.from_list("colours", list(palette))
    raise TypeError(
        f"cmap={palette!r} is not a palette. Give a name, a Colormap, a list of colours, or a"
        " pair of palettes for (correct, errors)."
    )


@dataclass(frozen=True, eq=False)
class Scale:
    """Colours for values from 0 to ``top``, or from ``-top`` if it is ``signed``."""

    steps: Floats
    top: float
    label: str
    form: Form
    kind: Literal["linear", "sqrt", "log"] = "linear"
    least: float = 1.0  # where a log scale starts
    whole: bool = False  # values are whole numbers, and so are the ticks
    clipped: bool = False  # some values lie above the top
    signed: bool = False
    hollow: bool = False  # a value of 0 is left unpainted

    def position(self, values: ArrayLike) -> Floats:
        """Where ``values`` lie along the scale, from 0 to 1."""
        values = np.nan_to_num(np.asarray(values, dtype=float))
        share = np.minimum(np.abs(values) / self.top, 1)
        if self.kind == "sqrt":
            share = np.sqrt(share)
        elif self.kind == "log":
            start = self.least / self.top
            along = 1 - np.log(np.maximum(share, start)) / math.log(start)
            share = np.where(share > 0, _LOG_START + (1 - _LOG_START) * along, 0)
        return np.asarray(0.5 + np.sign(values) * share / 2 if self.signed else share)

    def colours(self, values: ArrayLike) -> Floats:
        index = np.minimum(self.position(values) * len(self.steps), len(self.steps) - 1)
        return np.asarray(self.steps[index.astype(int)])

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values as (position, text), at least ``1 / most`` of the scale apart."""
        values = [0.0, *([self.top] if self.clipped else []), *self._round_values(most)]
        if self.signed:
            values = [sign * value for value in values for sign in (1, -1)]
        kept: dict[float, float] = {}
        for value, position in zip(values, self.position(values).tolist(), strict=True):
            if all(abs(position - other) >= 0.999 / most for other in kept.values()):
                kept[value] = position
        return [
            (position, "≥" * (self.clipped and abs(value) == self.top) + self.form(value))
            for value, position in sorted(kept.items())
        ]

    def _round_values(self, most: int) -> list[float]:
        highest = math.floor(math.log10(self.top) + 1e-9)
        if self.kind == "log":
            least = max(self.least, 1) if self.whole else self.least
            return [10.0**p for p in range(highest, math.ceil(math.log10(least) - 1e-9) - 1, -1)]
        intervals = max(1, min(most // 2, 3) if self.signed else min(most, 5))
        for step in (d * 10.0**p for p in range(highest - 1, highest + 1) for d in (1, 2, 2.5, 5)):
            fractional = self.whole and not step.is_integer()
            if self.top / step < intervals + 0.999 and step * most >= self.top and not fractional:
                return [step * n for n in range(int(self.top / step + 1e-9), 0, -1)] or [self.top]
        return [self.top]
