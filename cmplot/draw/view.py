"""The part of a matrix that its Axes shows, and where each class lies on the page."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from cmplot.draw.colour import Floats
from cmplot.draw.layout import Rect


class Span(NamedTuple):
    """One axis of a matrix of ``size`` classes: the limits at its two ends, and those ends."""

    first: float
    last: float
    size: int
    start: float = 0.0
    length: float = 1.0

    @property
    def pitch(self) -> float:
        """The length of one cell."""
        return self.length / abs(self.last - self.first)

    @property
    def touched(self) -> range:
        """The classes of which any part shows."""
        low, high = sorted((self.first, self.last))
        return range(max(math.floor(low + 0.5), 0), min(math.ceil(high + 0.5), self.size))

    @property
    def inside(self) -> range:
        """The classes that show whole, or very nearly."""
        low, high = sorted((self.first, self.last))
        return range(max(math.ceil(low + 0.45), 0), min(math.floor(high + 0.55), self.size))

    @property
    def zoomed(self) -> bool:
        return sorted((self.first, self.last)) != [-0.5, self.size - 0.5]

    def at(self, positions: ArrayLike) -> Floats:
        """Where ``positions`` lie, with those out of view held at the edge."""
        share = (np.asarray(positions, dtype=float) - self.first) / (self.last - self.first)
        return np.asarray(self.start + np.clip(share, 0, 1) * self.length)


def whole_span(size: int, length: float) -> Span:
    return Span(-0.5, size - 0.5, size, 0.0, length)


def spans(ax: Axes, size: int, rect: Rect) -> tuple[Span, Span]:
    """The rows and the columns that ``ax`` shows, running down and across ``rect``."""
    (bottom, top), (left, right) = ax.get_ylim(), ax.get_xlim()
    return Span(top, bottom, size, rect.y, rect.height), Span(left, right, size, rect.x, rect.width)


def display_spans(ax: Axes, size: int) -> tuple[Span, Span]:
    """The same in display units, where rows run from the bottom up."""
    box = ax.bbox
    rows = Span(*ax.get_ylim(), size, box.y0, box.height)
    return rows, Span(*ax.get_xlim(), size, box.x0, box.width)
