"""The coloured cells: shapes when they are few, an image when many, pooled when too many to see."""

import math

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox, IdentityTransform
from numpy.typing import NDArray

from cmplot.draw.colour import RGB, Floats
from cmplot.draw.field import Field
from cmplot.draw.palette import Palette
from cmplot.draw.render import boxes, opaque, paint, pixel_box, point_size, segments
from cmplot.draw.view import Span, display_spans

SMALLEST_CELL = 1.0  # points; smaller cells are pooled into dots
_DOT = 0.7  # points
_MOST_SHAPES = 50 * 50
_IMAGE_PIXELS = 700  # across an embedded image, at least, so that a viewer's smoothing cannot show


def cell_colours(field: Field, palette: Palette, rows: range, columns: range) -> Floats:
    return palette.colours(field.window(rows, columns), np.equal.outer(rows, columns))


class Cells(Artist):
    """Draws whatever part of ``field`` is in view, at the resolution of the output."""

    zorder = 0

    def __init__(self, field: Field, palette: Palette, paper: RGB) -> None:
        super().__init__()
        self.field = field
        self.palette = palette
        self._paper = paper

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        assert isinstance(self.axes, Axes)
        rows, columns = display_spans(self.axes, self.field.size)
        if self.get_visible() and rows.touched and columns.touched:
            renderer.open_group("cells", gid=self.get_gid())
            point = point_size(renderer)
            pitch = min(rows.pitch, columns.pitch) / point
            if len(rows.touched) * len(columns.touched) <= _MOST_SHAPES and pitch >= 4:
                self._draw_shapes(renderer, rows, columns)
            else:
                self._draw_image(renderer, rows, columns, point)
            if pitch >= 9:
                self._draw_gaps(renderer, rows, columns, min(pitch / 30, 1.0))
            renderer.close_group("cells")
        self.stale = False

    def _draw_shapes(self, renderer: RendererBase, rows: Span, columns: Span) -> None:
        colours = cell_colours(self.field, self.palette, rows.touched, columns.touched)
        x, y = np.meshgrid(_edges(columns), _edges(rows))
        corners = np.stack([x[:-1, :-1], y[:-1, :-1], x[1:, 1:], y[1:, 1:]], axis=-1).reshape(-1, 4)
        colours = colours.reshape(-1, 3)
        codes = opaque(colours).view(np.uint32).ravel()
        gc = renderer.new_gc()
        gc.set_linewidth(0)
        gc.set_snap(True)
        for code, first in zip(*np.unique(codes, return_index=True), strict=True):
            path = boxes(corners[codes == code])
            renderer.draw_path(gc, path, IdentityTransform(), tuple(colours[first]))
        gc.restore()

    def _draw_gaps(self, renderer: RendererBase, rows: Span, columns: Span, width: float) -> None:
        x, y = _edges(columns), _edges(rows)
        ends = [(at, y[0], at, y[-1]) for at in x[1:-1]] + [(x[0], at, x[-1], at) for at in y[1:-1]]
        if ends:
            gc = renderer.new_gc()
            gc.set_linewidth(width)
            gc.set_foreground((*self._paper, 1.0), isRGBA=True)
            renderer.draw_path(gc, segments(np.array(ends)), IdentityTransform())
            gc.restore()

    def _draw_image(self, renderer: RendererBase, rows: Span, columns: Span, point: float) -> None:
        x, y = _edges(columns), _edges(rows)
        box = Bbox([(x.min(), y.min()), (x.max(), y.max())])
        pitch = min(rows.pitch, columns.pitch)
        vector = renderer.option_scale_image()
        pixel = 0.0 if vector else 1.02  # a little over, as the box is rounded to whole pixels
        pooling = pitch < max(SMALLEST_CELL * point, pixel) and self.field.size > 3
        per_dot = math.ceil(max(_DOT * point, pixel) / pitch) if pooling else 1
        per_dot = min(per_dot, max(self.field.size // 2, 1))
        if vector:
            counts = (math.ceil(len(span.touched) / per_dot) for span in (columns, rows))
            width, height = (count * math.ceil(_IMAGE_PIXELS / count) for count in counts)
        else:
            width, height = pixel_box(box)[2:]
        down = _classes_under(rows, box.y1, box.y0, height)
        across = _classes_under(columns, box.x0, box.x1, width)
        if pooling:
            size = self.field.size
            dots = np.minimum(np.arange(size) // per_dot, size // (2 * per_dot) * 2 - 1)
            pixels = self._pooled(rows.touched, columns.touched, dots)
            down, across = dots[down], dots[across]
        else:
            pixels = opaque(cell_colours(self.field, self.palette, rows.touched, columns.touched))
            down, across = down - rows.touched.start, across - columns.touched.start
        paint(renderer, box, pixels.take(across, axis=1).take(down, axis=0))

    def _pooled(self, rows: range, columns: range, dots: NDArray[np.intp]) -> NDArray[np.uint8]:
        errors, correct = self.field.pooled(rows, columns, dots)
        pixels = opaque(self.palette.colours(errors, False)).repeat(2, axis=0).repeat(2, axis=1)
        filled = np.flatnonzero(correct)
        pixels[filled, filled] = opaque(self.palette.colours(correct[filled], True))
        return pixels


def _edges(span: Span) -> Floats:
    return span.at(np.arange(span.touched.start, span.touched.stop + 1) - 0.5)


def _classes_under(span: Span, start: float, stop: float, pixels: int) -> NDArray[np.intp]:
    """The class under the centre of each of ``pixels`` from ``start`` to ``stop``."""
    centres = start + (np.arange(pixels) + 0.5) / pixels * (stop - start)
    positions = span.first + (centres - span.start) / span.length * (span.last - span.first)
    return np.clip(np.rint(positions), span.touched[0], span.touched[-1]).astype(np.intp)
