"""One artist for all the fitted text, bars and rules that belong to an Axes."""

from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Bbox, Transform
from numpy.typing import ArrayLike, NDArray

from cmplot.draw.colour import RGB
from cmplot.draw.layout import Rect
from cmplot.draw.render import Align, Run, boxes, paint, segments, write
from cmplot.draw.typeface import CAP, LINE, Typeface


class _Shape(NamedTuple):
    path: Path
    colour: RGB
    width: float  # of the stroke; 0 fills the shape
    alpha: float = 1.0
    snap: bool = True  # to whole pixels, which would erase a shape thinner than one


class Ink(Artist):
    """A list of things to draw, in the points of the layout. Each new fit writes it afresh."""

    zorder = 3

    def __init__(self, face: Typeface, transform: Transform) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._face = face
        self.set_transform(transform)
        self.clear()

    def clear(self) -> None:
        self.runs: list[tuple[Run, float, float]] = []
        self._shapes: list[_Shape] = []
        self._images: list[tuple[Rect, NDArray[np.uint8]]] = []

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        colour: RGB,
        align: Align = "left",
        upright: bool = False,
    ) -> None:
        """Write ``text`` with its lines centred on ``y``, or on ``x`` if it is upright."""
        lines = text.split("\n")
        for index, line in enumerate(lines):
            down = size * (CAP / 2 + LINE * (index - (len(lines) - 1) / 2))
            place = (x + down, y) if upright else (x, y + down)
            self.runs.append((Run(line, size, colour, align, upright), *place))

    def boxes(
        self, corners: ArrayLike, colour: RGB, outline: float = 0.0, snap: bool = True
    ) -> None:
        """Rectangles from rows of (x0, y0, x1, y1): filled, unless given an ``outline`` width."""
        if len(rows := _finite(corners)):
            self._shapes.append(_Shape(boxes(rows), colour, outline, snap=snap))

    def lines(
        self, ends: ArrayLike, colour: RGB, width: float, alpha: float = 1.0, snap: bool = True
    ) -> None:
        """Straight lines from rows of (x0, y0, x1, y1)."""
        if len(rows := _finite(ends)):
            self._shapes.append(_Shape(segments(rows), colour, width, alpha, snap))

    def circle(self, x: float, y: float, radius: float, colour: RGB, outline: float = 0.0) -> None:
        self._shapes.append(_Shape(Path.circle((x, y), radius), colour, outline, snap=False))

    def image(self, rect: Rect, pixels: NDArray[np.uint8]) -> None:
        self._images.append((rect, pixels))

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        transform = self.get_transform()
        for rect, pixels in self._images:
            corners = transform.transform([(rect.x, rect.bottom), (rect.right, rect.y)])
            paint(renderer, Bbox(corners), pixels)
        for path, colour, width, alpha, snap in self._shapes:
            gc = renderer.new_gc()
            gc.set_linewidth(width)
            gc.set_foreground((*colour, alpha), isRGBA=True)
            gc.set_snap(snap)
            gc.set_joinstyle("miter")
            renderer.draw_path(gc, path, transform, None if width else colour)
            gc.restore()
        if self.runs:
            points = transform.transform([(x, y) for _, x, y in self.runs]).tolist()
            placed = zip(self.runs, points, strict=True)
            write(renderer, self._face, ((run, x, y) for (run, _, _), (x, y) in placed))
        self.stale = False


def _finite(rows: ArrayLike) -> NDArray[np.float64]:
    array = np.asarray(rows, dtype=float).reshape(-1, 4)
    return np.asarray(array[np.isfinite(array).all(axis=1)])
