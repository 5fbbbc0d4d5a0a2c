"""Rectangles, margins, positioned strings, and the space available to a figure."""

import math
from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from cmplot.draw.table_spec import Align

# The position of a string's anchor, as a fraction of its width.
SHIFT: dict[Align, float] = {"left": 0.0, "center": 0.5, "right": 1.0}

Span = tuple[float, float]  # the left and right limits of some text


class Margins(NamedTuple):
    """A length on each side of a rectangle."""

    left: float = 0.0
    top: float = 0.0
    right: float = 0.0
    bottom: float = 0.0


class Rect(NamedTuple):
    """A rectangle, given by its edges. `top` is less than `bottom`."""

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
        """Return this rectangle expanded by `margins`."""
        left, top, right, bottom = margins
        return Rect(self.left - left, self.top - top, self.right + right, self.bottom + bottom)

    def move(self, x: float, y: float) -> "Rect":
        """Return this rectangle translated by (x, y)."""
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def measure_margins(self, inner: "Rect") -> Margins:
        """Return how far this rectangle extends beyond `inner` on each side."""
        left, top, right, bottom = inner
        return Margins(left - self.left, top - self.top, self.right - right, self.bottom - bottom)

    def measure_gaps(self, other: "Rect") -> Margins:
        """Return the gap to `other` on each side. It is negative unless `other` is on that side."""
        left, top, right, bottom = other
        return Margins(self.left - right, self.top - bottom, left - self.right, top - self.bottom)

    def to_fractions(self, x: float, y: float) -> tuple[float, float]:
        """Convert a point to the axes coordinates of an Axes that fills this rectangle."""
        return (x - self.left) / self.width, (self.bottom - y) / self.height


def enclose(rects: Iterable[Rect]) -> Rect:
    """Return the bounding box of `rects`."""
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def overlap(a: Rect, b: Rect) -> bool:
    """Return True if two rectangles share any area."""
    return a.left < b.right and b.left < a.right and a.top < b.bottom and b.top < a.bottom


class Label(NamedTuple):
    """A positioned string. Its lines are centred on `y`, or on `x` if it is rotated."""

    text: str
    x: float
    y: float
    size: float
    align: Align = "left"
    tone: Literal["text", "muted", "title"] = "text"
    rotation: float = 0.0
    # Matches the label to its artist from one layout to the next. By default its index does.
    key: Hashable = None

    def move(self, x: float, y: float) -> "Label":
        """Return this label translated by (x, y)."""
        return Label(self.text, self.x + x, self.y + y, *self[3:])


class Space(NamedTuple):
    """The room that a figure may use. An infinite side is chosen to suit the content.

    A layout's frame must fit within `width` and `height`. Everything else may also extend into
    the `free` margins around that, as the tick labels of any Axes do.
    """

    width: float = math.inf
    height: float = math.inf
    free: Margins = Margins()
    # "figure": a whole Figure or SubFigure. "axes": the position of a user's Axes. "cell": the
    # whole gridspec cell of a user's Axes, used to work out the margins to ask of a layout engine.
    kind: Literal["figure", "axes", "cell"] = "figure"
    # If the titles must line up with those of neighbouring Axes, how far below the top of the
    # space those Axes begin.
    title_line: float | None = None
    # The part of `free` that belongs to the Axes, and was given up to line up with a shared axis.
    inset: Margins = Margins()
    anchor: tuple[float, float] = (0.5, 0.5)  # the fractions of spare room left and above

    def measure_spare(self, frame: Rect, bounds: Rect) -> tuple[float, float]:
        """Return the width and height left over. A negative value is an overflow."""
        left, top, right, bottom = self._measure_inner_margins(frame, bounds)
        return self.width - frame.width - left - right, self.height - frame.height - top - bottom

    def place(self, frame: Rect, bounds: Rect) -> tuple[float, float]:
        """Return the offset of the top left corner of `frame` from that of the space.

        On a figure, `bounds` is anchored. In a user's Axes the frame is anchored, as ``imshow``
        anchors an image, or hangs from the title line. It shifts only to keep `bounds` inside.
        """
        left, top, _, _ = self._measure_inner_margins(frame, bounds)
        spare_x, spare_y = (
            max(spare, 0) if spare < math.inf else 0 for spare in self.measure_spare(frame, bounds)
        )
        if self.kind == "figure":
            return left + spare_x * self.anchor[0], top + spare_y * self.anchor[1]
        x, y = (self.width - frame.width) * self.anchor[0], self.title_line
        if y is None or self.anchor[1] != 0.5:
            y = (self.height - frame.height) * self.anchor[1]
        return min(max(x, left), left + spare_x), min(max(y, top), top + spare_y)

    def _measure_inner_margins(self, frame: Rect, bounds: Rect) -> list[float]:
        """Return the part of each margin around `frame` that the free margins cannot hold."""
        margins = bounds.measure_margins(frame)
        return [max(needed - free, 0) for needed, free in zip(margins, self.free, strict=True)]
