"""The image of a matrix: sharp at any size, and it loses no cell when pixels are too few."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colorizer import Colorizer
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray

from cmplot.draw.contrast import RGB
from cmplot.draw.values import Floats, Indices, Values, Window

Pixels = NDArray[np.uint8]
_MOST_AS_SHAPES = 50  # classes along a side, in a vector format
_LARGEST_ARRAY = 1024  # along a side; the array of a larger matrix is a pooled overview
_VECTOR_DPI = 600  # what a printer resolves
_SEAM = 0.2  # points by which shapes overlap, so that no viewer shows a line between them


class Backdrop(NamedTuple):
    """The colours that do not come from a colormap."""

    background: RGB
    empty: RGB  # of a cell that is 0, where errors have a scale of their own
    undefined: RGB


class ErrorImage(AxesImage):
    """The errors, where they have a scale of their own. Their `CellImage` paints them."""

    def can_composite(self) -> bool:
        return False

    def get_cursor_data(self, event: Any) -> None:
        """Say nothing, as the Axes names the cell and gives its count."""

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        self.stale = False


class CellImage(ErrorImage):
    """The cells of a matrix.

    Where several cells fall on one pixel, it shows the largest, so a lone error stays visible.
    """

    def __init__(
        self, ax: Axes, values: Values, colorizers: list[Colorizer], backdrop: Backdrop
    ) -> None:
        rows, columns = map(len, values.full_window)
        options: dict[str, Any] = {"interpolation": "nearest", "origin": "upper"}
        options["extent"] = (-0.5, columns - 0.5, rows - 0.5, -0.5)
        super().__init__(ax, colorizer=colorizers[0], **options)
        self.values, self.backdrop = values, backdrop
        self.has_gaps = False  # lines part the cells, so they need not overlap
        if max(rows, columns) <= _LARGEST_ARRAY:
            array = values.read(values.full_window)
            correct = values.find_correct(values.full_window)
        else:
            shape = min(rows, _LARGEST_ARRAY // 2), min(columns, _LARGEST_ARRAY // 2)
            array, correct = _pool(values, values.full_window, shape)
        self.set_data(array)
        self.errors = None
        if len(colorizers) > 1:
            self.errors = ErrorImage(ax, colorizer=colorizers[1], **options)
            array[correct] = np.nan
            self.errors.set_data(array)

    def set_data(self, A: Any) -> None:
        super().set_data(A)
        array = np.asarray(self.get_array())
        if array.shape == tuple(map(len, self.values.full_window)):
            self.values = Values(array, self.values.diagonal, masked=self.values.masked)
        self.changed()

    def set_alpha(self, alpha: Any) -> None:
        super().set_alpha(alpha)
        self.changed()

    def paint(self, window: Window, shape: tuple[int, int] | None = None) -> Pixels:
        """Give the RGBA colour of each cell in `window`, pooled into `shape` if that is smaller."""
        size = len(window.rows), len(window.columns)
        values, correct = _pool(self.values, window, shape or size)
        errors = self.errors or self
        pixels = np.empty((*values.shape, 4), np.uint8)
        empty = _to_bytes(self.backdrop.empty) if self.errors else self._map(self, np.zeros(1))
        pixels.view(np.uint32)[:] = empty.view(np.uint32)
        filled = np.nonzero(values)
        pixels[filled] = self._map(errors, values[filled])
        if self.errors:
            filled = tuple(index[values[correct] != 0] for index in correct)
            pixels[filled] = self._map(self, values[filled])
        return pixels

    def normalize(self, window: Window) -> Floats:
        """Give how far along its own scale each cell in `window` lies, from 0 to 1."""
        values, correct = np.nan_to_num(self.values.read(window)), self.values.find_correct(window)
        depths = np.asarray((self.errors or self).norm(values))
        depths[correct] = self.norm(values[correct])
        return depths

    def _map(self, image: AxesImage, values: Floats) -> Pixels:
        """Colour `values` as `image` does, on the page."""
        rgba = np.asarray(image.cmap(image.norm(np.where(np.isnan(values), 0, values))))
        alpha = image.get_alpha()
        alpha = rgba[:, 3:] * (1.0 if alpha is None else alpha) * image.get_visible()
        rgb = rgba[:, :3] * alpha + np.multiply(self.backdrop.background, 1 - alpha)
        rgb[np.isnan(values)] = self.backdrop.undefined
        return _to_bytes(rgb)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        self.stale = False
        assert isinstance(self.axes, Axes)
        rows, columns = self.values.full_window
        window = Window(
            _find_in_view(rows, self.axes.get_ybound()),
            _find_in_view(columns, self.axes.get_xbound()),
        )
        if not (self.get_visible() and all(window)):
            return
        corners = np.array(
            [(window.columns.start, window.rows.start), (window.columns.stop, window.rows.stop)]
        )
        box = Bbox(self.axes.transData.transform(corners - 0.5))
        is_vector = renderer.option_scale_image()
        gc = renderer.new_gc()
        gc.set_clip_rectangle(self.axes.bbox)
        renderer.open_group("cells", self.get_gid())
        if is_vector and max(map(len, window)) <= _MOST_AS_SHAPES:
            self._draw_shapes(renderer, gc, window)
        elif is_vector:
            self._draw_image(renderer, gc, window, box)
        else:
            self._draw_pixels(renderer, gc, window, box)
        renderer.close_group("cells")
        gc.restore()

    def _draw_shapes(self, renderer: RendererBase, gc: GraphicsContextBase, window: Window) -> None:
        assert self.axes is not None
        gc.set_linewidth(0 if self.has_gaps else _SEAM)
        gc.set_joinstyle("miter")
        for color, path in _outline_colors(self.paint(window), window):
            gc.set_foreground(color, isRGBA=True)
            renderer.draw_path(gc, path, self.axes.transData, color)

    def _draw_image(
        self, renderer: RendererBase, gc: GraphicsContextBase, window: Window, box: Bbox
    ) -> None:
        """Embed one pixel a cell, for a vector format to stretch."""
        density = max(_VECTOR_DPI / 72, renderer.get_image_magnification())
        pixels = self._paint_upwards(window, box, np.abs(box.size) * density)
        stretch = Affine2D().scale(*np.abs(box.size))
        renderer.draw_image(gc, box.xmin, box.ymin, pixels, stretch)

    def _draw_pixels(
        self, renderer: RendererBase, gc: GraphicsContextBase, window: Window, box: Bbox
    ) -> None:
        """Give each pixel the colour of the cell under its centre, with no blending."""
        assert self.axes is not None
        packed = self._paint_upwards(window, box, np.abs(box.size)).view(np.uint32)[..., 0]
        # After a far zoom the cells reach well beyond the Axes.
        inside = Bbox.intersection(box, self.axes.bbox.padded(1)) or box
        corner = np.floor(np.add(inside.min, 0.5)).astype(int)
        for axis in (0, 1):
            centres = np.arange(corner[axis] + 0.5, inside.max[axis])
            shares = (centres - box.min[axis]) / abs(box.size[axis])
            packed = packed.take(
                (shares * packed.shape[1 - axis]).astype(int), 1 - axis, mode="clip"
            )
        if packed.size:
            renderer.draw_image(gc, corner[0], corner[1], packed[..., None].view(np.uint8))

    def _paint_upwards(self, window: Window, box: Bbox, dots: Floats) -> Pixels:
        """Paint `window` in no more than `dots` across and up, with the bottom row first."""
        width, height = (max(int(each), 1) for each in dots)
        pixels = self.paint(
            window, (min(height, len(window.rows)), min(width, len(window.columns)))
        )
        return np.ascontiguousarray(
            pixels[:: -1 if box.height < 0 else 1, :: -1 if box.width < 0 else 1]
        )


def _find_in_view(cells: range, bounds: tuple[float, float]) -> range:
    first, last = np.floor(bounds[0] + 0.5 + 1e-6), np.ceil(bounds[1] + 0.5 - 1e-6)
    return cells[max(int(first), 0) : max(int(last), 0)]


def _to_bytes(rgb: Any) -> Pixels:
    pixels = np.full((*np.shape(rgb)[:-1], 4), 255, np.uint8)
    pixels[..., :3] = np.multiply(rgb, 255) + 0.5
    return pixels


def _pool(
    values: Values, window: Window, shape: tuple[int, int]
) -> tuple[Floats, tuple[Indices, Indices]]:
    """Give the largest value in each dot of `shape`, and which dots hold correct cells."""
    if shape == (len(window.rows), len(window.columns)):
        return values.read(window), values.find_correct(window)
    down, across = (
        ((np.arange(len(cells)) + 0.5) * dots / len(cells)).astype(np.intp)
        for cells, dots in zip(window, shape, strict=True)
    )
    pool, sizes = np.zeros(shape), np.zeros(shape)

    def keep_largest(rows: Indices, columns: Indices, found: Floats) -> None:
        np.maximum.at(sizes.reshape(-1), rows * shape[1] + columns, np.abs(found))
        largest = np.abs(found) == sizes[rows, columns]
        pool[rows[largest], columns[largest]] = found[largest]

    for rows, columns, found in values.read_errors(window):
        keep_largest(down[rows], across[columns], found)
    rows, columns, found = values.read_correct(window)
    rows, columns = down[rows], across[columns]
    # An error that shares a dot with the diagonal moves one dot aside, so that both show.
    aside = np.where(columns + 1 < shape[1], columns + 1, np.maximum(columns - 1, 0))
    keep_largest(rows, aside, pool[rows, columns])
    pool[rows, columns] = sizes[rows, columns] = 0
    keep_largest(rows, columns, np.nan_to_num(found))
    return pool, (rows, columns)


def _outline_colors(pixels: Pixels, window: Window) -> Iterator[tuple[Any, Path]]:
    """Yield each colour with the outline of its cells. The commonest comes first, under all."""
    packed = pixels.view(np.uint32)[..., 0]
    colors, counts = np.unique(packed, return_counts=True)
    corner = np.array([window.columns.start, window.rows.start]) - 0.5
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    for place, color in enumerate(colors[np.argsort(-counts, kind="stable")]):
        cells = np.argwhere(color == packed.T)[:, None]
        polygons = cells + square if place else square[None] * packed.shape[::-1]
        rgba = tuple((np.frombuffer(color, np.uint8) / 255).tolist())
        yield rgba, Path.make_compound_path_from_polys((polygons + corner)[:, :4])
