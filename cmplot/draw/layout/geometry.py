"""Rectangles, margins, placed strings, and the space that a figure has."""

import math
from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from cmplot.draw.table_spec import Align

SHIFT: dict[Align, float] = {"left": 0.0, "center": 0.5, "right": 1.0}


class Margins(NamedTuple):
    """A length on each side."""

    left: float = 0.0
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0


class Rect(NamedTuple):
    """A rectangle, by its edges."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def grow(self, margins: Margins) -> "Rect":
        """Give this rectangle with `margins` round it."""
        left, top, right, bottom = margins
        return Rect(self.left - left, self.top - top, self.right + right, self.bottom + bottom)

    def move(self, x: float, y: float) -> "Rect":
        """Give this rectangle, moved right and down."""
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def measure_margins(self, inner: "Rect") -> Margins:
        """Give how far this rectangle reaches beyond `inner` on each side."""
        left, top, right, bottom = inner
        return Margins(left - self.left, top - self.top, self.right - right, self.bottom - bottom)

    def to_fractions(self, x: float, y: float) -> tuple[float, float]:
        """Give a point in the coordinates of an Axes that fills this rectangle."""
        return (x - self.left) / self.width, (self.bottom - y) / self.height


def enclose(rects: Iterable[Rect]) -> Rect:
    """Give the least rectangle that holds all of `rects`."""
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def overlap(a: Rect, b: Rect) -> bool:
    """Tell whether two rectangles share any area."""
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


class Label(NamedTuple):
    """A string whose lines are centred on `y`, or on `x` if it is turned."""

    text: str
    x: float
    y: float
    size: float
    align: Align = "left"
    tone: Literal["text", "muted", "title"] = "text"
    rotation: float = 0.0
    key: Hashable = None  # tells it from its like in the next layout; by default, its order does

    def move(self, x: float, y: float) -> "Label":
        """Give this label, moved right and down."""
        return Label(self.text, self.x + x, self.y + y, *self[3:])


class Space(NamedTuple):
    """Where a figure may go. An infinite length is one that the figure chooses.

    The main Axes stays within `width` and `height`. All else may reach into `free` round that.
    """

    width: float = math.inf
    height: float = math.inf
    free: Margins = Margins()
    # cmplot's own Figure; or a user's Axes, with a layout engine or without.
    kind: Literal["figure", "engine", "fixed"] = "figure"

    def find_spare(self, main: Rect, bounds: Rect) -> tuple[float, float]:
        """Give the width and the height that are left over, or are lacking if negative."""
        left, top, right, bottom = self._find_inside(main, bounds)
        return self.width - main.width - left - right, self.height - main.height - top - bottom

    def place(self, main: Rect, bounds: Rect) -> tuple[float, float]:
        """Give where the top left corner of `main` goes, from that of the space.

        On a Figure, `bounds` is centred. In a user's Axes, `main` is, as far as `bounds` lets it.
        """
        left, top, _, _ = self._find_inside(main, bounds)
        across, down = (max(s, 0) if s < math.inf else 0 for s in self.find_spare(main, bounds))
        if self.kind == "figure":
            return left + across / 2, top + down / 2
        x, y = (self.width - main.width) / 2, (self.height - main.height) / 2
        return min(max(x, left), left + across), min(max(y, top), top + down)

    def _find_inside(self, main: Rect, bounds: Rect) -> list[float]:
        margins = bounds.measure_margins(main)
        return [max(need - free, 0) for need, free in zip(margins, self.free, strict=True)]
