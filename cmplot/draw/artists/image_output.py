"""Send a grid of colours to a renderer, so that it is sharp in every format and viewer.

Viewers resample an image that is embedded in a PDF or SVG as they please: rsvg blurs it, and
Chromium drops whole rows. So cells go into vector formats as paths. In every format, a cell that
is not empty covers at least one CSS pixel, or it would fade away on a screen.

Every function takes RGBA bytes with the bottom row first, and a box in display coordinates.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import NDArray

from cmplot.draw.contrast import contrast

Pixels = NDArray[np.uint8]

_MAX_RECTANGLES = 2_500  # cells; above this, strokes keep the file small
_MAX_STROKES = 20_000  # about 700 kB of SVG; fainter cells are then left to an image
_SEAM = 0.2  # points by which cells overlap, so that no viewer shows a line between them
_MIN_CELL = 0.75  # points: one CSS pixel
_IMAGE_PIXELS_PER_POINT = 3


def to_pixels(rgb: Any) -> Pixels:
    """Convert RGB colours from 0 to 1 into opaque RGBA bytes."""
    pixels = np.full((*np.shape(rgb)[:-1], 4), 255, np.uint8)
    pixels[..., :3] = np.multiply(rgb, 255) + 0.5
    return pixels


def draw_raster(
    renderer: RendererBase,
    gc: GraphicsContextBase,
    pixels: Pixels,
    box: Bbox,
    visible: Bbox,
    empty: Pixels | None = None,
) -> None:
    """Give each `visible` screen pixel the colour under its centre, with no blending.

    Cells that are too small spread over their neighbours of the `empty` colour.
    """
    # After a deep zoom, `box` can be far larger than the canvas.
    inside = Bbox.intersection(box, visible)
    if inside is None:
        return
    packed = _pack(pixels)
    corner = np.floor(np.add(inside.min, 0.5)).astype(int)
    for axis in (0, 1):
        centres = np.arange(corner[axis] + 0.5, inside.max[axis])
        fractions = (centres - box.min[axis]) / abs(box.size[axis])
        packed = packed.take(
            (fractions * packed.shape[1 - axis]).astype(int), 1 - axis, mode="clip"
        )
        if empty is not None:
            cell = abs(box.size[axis]) / pixels.shape[1 - axis]
            missing = round(_MIN_CELL * get_point_size(renderer) - cell)
            _spread(packed if axis else packed.T, _pack(empty), missing)
    if packed.size:
        renderer.draw_image(gc, corner[0], corner[1], packed[..., None].view(np.uint8))


def _spread(packed: NDArray[np.uint32], empty: NDArray[np.uint32], pixels: int) -> None:
    """Make everything that is not `empty` taller by this many `pixels`, in place."""
    for step in range(pixels):
        target, source = (packed[:-1], packed[1:]) if step % 2 else (packed[1:], packed[:-1])
        np.copyto(target, source, where=target == empty)


def draw_stretched(
    renderer: RendererBase, gc: GraphicsContextBase, pixels: Pixels, box: Bbox
) -> None:
    """Embed `pixels` as an image, for the viewer of a vector format to stretch over `box`."""
    stretch = Affine2D().scale(*np.abs(box.size))
    renderer.draw_image(gc, box.xmin, box.ymin, np.ascontiguousarray(pixels), stretch)


def draw_vector(
    renderer: RendererBase,
    gc: GraphicsContextBase,
    pixels: Pixels,
    box: Bbox,
    empty: Pixels,
    overlap: bool,
) -> None:
    """Fill `box` with the `empty` colour, and draw one path on it for each other colour.

    With `overlap`, neighbouring cells overlap slightly.
    """
    packed = _pack(pixels)
    colors, counts = np.unique(packed, return_counts=True)
    base = _pack(empty).flat[0]
    cell = np.abs(box.size) / packed.shape[::-1]
    point = get_point_size(renderer)
    gc.set_linewidth(0)
    gc.set_joinstyle("miter")
    gc.set_capstyle("butt")
    gc.set_snap(False)
    whole = Path.unit_rectangle().transformed(
        Affine2D().scale(*np.abs(box.size)).translate(*box.min)
    )
    renderer.draw_path(gc, whole, IdentityTransform(), _unpack(base))

    # The faintest colours go first, so that stronger cells lie on top where they overlap.
    others = np.flatnonzero(colors != base)
    rgb = colors[:, None].view(np.uint8)[:, :3] / 255
    others = others[np.argsort(contrast(rgb[others], _unpack(base)[:3]), kind="stable")]
    fits = np.cumsum(counts[others][::-1])[::-1] <= _MAX_STROKES
    if not fits.all():
        repeats = np.ceil(cell * _IMAGE_PIXELS_PER_POINT / point).astype(int)
        draw_stretched(renderer, gc, pixels.repeat(repeats[1], 0).repeat(repeats[0], 1), box)

    for color, cells in _group_cells(packed, colors[others[fits]]):
        centres = box.min + (cells + 0.5) * cell
        gc.set_foreground(color, isRGBA=True)
        if packed.size <= _MAX_RECTANGLES:
            gc.set_linewidth(_SEAM * overlap)
            corners = centres[:, None] + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * cell / 2
            path = Path.make_compound_path_from_polys(corners)
            renderer.draw_path(gc, path, IdentityTransform(), color)
        else:  # a stroke as thick as the cell needs half as many points as its outline
            width, height = np.maximum(cell + _SEAM / 2 * point, _MIN_CELL * point)
            gc.set_linewidth(round(height / point, 2))
            ends = centres[:, None] + [(-width / 2, 0), (width / 2, 0)]
            renderer.draw_path(gc, make_segments_path(ends.round(2)), IdentityTransform())


def make_segments_path(segments: NDArray[np.float64]) -> Path:
    """Return one path for an array of line segments, of shape (n, 2, 2)."""
    path = Path(segments.reshape(-1, 2), np.tile([Path.MOVETO, Path.LINETO], len(segments)))
    path.should_simplify = False
    return path


def get_point_size(renderer: RendererBase) -> float:
    """Return the size of a point in display units."""
    return float(np.asarray(renderer.points_to_pixels(1.0)))


def _pack(pixels: Pixels) -> NDArray[np.uint32]:
    """Return each RGBA colour as one integer."""
    return np.ascontiguousarray(pixels).view(np.uint32)[..., 0]


def _unpack(color: np.uint32) -> tuple[float, float, float, float]:
    red, green, blue, alpha = (byte / 255 for byte in color.tobytes())
    return red, green, blue, alpha


def _group_cells(
    packed: NDArray[np.uint32], colors: NDArray[np.uint32]
) -> Iterator[tuple[tuple[float, float, float, float], NDArray[np.intp]]]:
    """Yield each of `colors` as RGBA, with the (x, y) indices of its cells."""
    y, x = np.nonzero(np.isin(packed, colors))
    cells, found = np.column_stack([x, y]), packed[y, x]
    for color in colors:
        yield _unpack(color), cells[found == color]
