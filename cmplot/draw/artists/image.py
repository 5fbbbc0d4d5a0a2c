"""The image of a matrix. It is sharp at any size, and loses no cell when pixels are too few."""

from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colorizer import Colorizer
from matplotlib.image import AxesImage
from matplotlib.transforms import Bbox

from cmplot.draw.artists.image_output import (
    Pixels,
    draw_raster,
    draw_vector,
    make_segments_path,
    to_pixels,
)
from cmplot.draw.artists.image_pooling import pool_cells
from cmplot.draw.contrast import RGB
from cmplot.draw.values import Floats, Values, Window

_MAX_ARRAY_SIDE = 1024  # `get_array` of a larger matrix returns a pooled overview
_VECTOR_DPI = 600  # what a printer resolves
# Two diagonal stripes for each cell, which miss its centre and continue into its neighbours.
_STRIPES = np.array([[(-0.5, 0.0), (0.0, -0.5)], [(0.0, 0.5), (0.5, 0.0)]])


class MatrixImage(AxesImage):
    """An AxesImage that is fixed to the cells of a matrix, and rejects edits that would move it."""

    def __init__(self, ax: Axes, shape: tuple[int, int], colorizer: Colorizer) -> None:
        self._cell_extent = (-0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5)
        super().__init__(
            ax,
            colorizer=colorizer,
            interpolation="nearest",
            origin="upper",
            extent=self._cell_extent,
        )

    def set_extent(self, extent: Any, **kwargs: Any) -> None:
        if tuple(extent) != self._cell_extent:
            raise ValueError(
                "The extent of a confusion matrix cannot be changed, because its names and numbers"
                " are placed by cell. Zoom or flip it with set_xlim and set_ylim, and rename the"
                " classes with set_xticklabels."
            )
        super().set_extent(extent, **kwargs)

    def set_transform(self, t: Any) -> None:
        if self.axes is not None and t is not self.axes.transData:
            raise ValueError(
                "The cells of a confusion matrix cannot be transformed, because its names and"
                " numbers would not follow. Use set_xlim and set_ylim, or transpose=True."
            )
        super().set_transform(t)

    def set_interpolation(self, s: Any) -> None:
        if s not in ("nearest", "none"):
            raise ValueError(
                f"interpolation={s!r} would blend the cells of unrelated classes. Only 'nearest'"
                " and 'none' are supported. For a smoothed picture, pass image.get_array() to"
                " imshow."
            )
        super().set_interpolation(s)

    def set_alpha(self, alpha: Any) -> None:
        if np.ndim(alpha):
            raise ValueError(
                "A confusion matrix takes one alpha for all its cells. To hide some, pass a masked"
                " array to set_data."
            )
        super().set_alpha(alpha)
        self.changed()

    def changed(self) -> None:
        self._scale_new_norm()  # before any listener uses it
        super().changed()

    def _scale_new_norm(self) -> None:
        """Give a norm without limits those of the data, and not of whatever it maps first."""
        if not self.norm.scaled():
            with self.norm.callbacks.blocked():
                self.autoscale_None()

    def can_composite(self) -> bool:
        return False

    def get_cursor_data(self, event: Any) -> None:
        """Return nothing, because ``format_coord`` already names the cell and its count."""

    def to_rgb(self, values: Floats, background: RGB) -> Floats:
        """Return the colour of each of `values`, as it looks on `background`."""
        rgba = np.asarray(self.to_rgba(values))
        opacity = self.get_alpha()
        alpha = rgba[..., 3:] * (1.0 if opacity is None else opacity) * self.get_visible()
        return np.asarray(rgba[..., :3] * alpha + np.multiply(background, 1 - alpha))


class ErrorImage(MatrixImage):
    """The off-diagonal cells, as a handle on their colormap. The `CellImage` draws them."""

    def set_data(self, A: Any) -> None:
        raise ValueError(
            "This image only holds the colours of the errors. Set the data of the whole matrix"
            " with plot.image.set_data."
        )

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        self.stale = False


class CellImage(MatrixImage):
    """The cells of a matrix. Where several fall on one pixel, the largest is shown.

    Attributes
    ----------
    errors : ErrorImage or None
        The colours of the off-diagonal cells, if they have a colorizer of their own.
    has_gaps : bool
        Whether lines are drawn between the cells, which then need not overlap.
    stripe_width : float
        If not 0, negative cells get stripes of this width in points, so that their sign can be
        read in greyscale.
    """

    def __init__(
        self,
        ax: Axes,
        values: Values,
        colorizers: list[Colorizer],
        background: RGB,
        undefined_color: RGB,
    ) -> None:
        self.values = self._original_values = values
        self.background, self._undefined_color = background, undefined_color
        self.has_gaps, self.stripe_width = False, 0.0
        rows, columns = map(len, values.full_window)
        super().__init__(ax, (rows, columns), colorizers[0])
        self.errors = ErrorImage(ax, (rows, columns), colorizers[1]) if colorizers[1:] else None
        if max(rows, columns) > _MAX_ARRAY_SIDE:
            side = _MAX_ARRAY_SIDE // 2
            shape = min(rows, side), min(columns, side)
            self._store_array(*pool_cells(values, values.full_window, shape))
        else:
            self._use_array(values.read(values.full_window))

    @property
    def has_two_hues(self) -> bool:
        """Whether errors are drawn with another colormap than correct cells."""
        return self.errors is not None and self.errors.cmap is not self.cmap

    def set_data(self, A: Any) -> None:
        shape = tuple(map(len, self.values.full_window))
        if np.shape(A) != shape:
            raise ValueError(
                f"The new data has shape {np.shape(A)}, but the matrix has {shape[0]} rows and"
                f" {shape[1]} columns. For other classes, call ax.clear() and draw again."
            )
        self._use_array(A)
        self.changed()

    def _use_array(self, array: Any) -> None:
        values = self._original_values
        self._store_array(array, values.find_correct(values.full_window))
        # Reading from the image's own array honours edits in place, such as masking a cell.
        stored: Any = self.get_array()
        self.values = Values(stored, values.diagonal, masked=values.masked)

    def _store_array(self, array: Any, correct: Any) -> None:
        super().set_data(array)
        if self.errors is not None:
            errors: Any = np.ma.array(self.get_array(), copy=True)
            errors[correct] = np.ma.masked
            AxesImage.set_data(self.errors, errors)

    def autoscale(self) -> None:
        self.norm.autoscale(self._collect_limits())

    def autoscale_None(self) -> None:
        if not self.norm.scaled():
            self.norm.autoscale_None(self._collect_limits())

    def _collect_limits(self) -> Any:
        """Return the extreme values of all the matrices on this colour scale, as in a grid."""
        images = self.figure.findobj(CellImage) if self.figure is not None else []
        limits = []
        for image in {self, *(each for each in images if each.colorizer is self.colorizer)}:
            array = np.ma.compressed(image.get_array())  # type: ignore[arg-type]
            if array.size:
                limits += [array.min(), array.max()]
                # A log norm needs the smallest positive value, which pooling may have hidden.
                limits += [image.values.extent.smallest] if array.max() > 0 else []
        return np.array(limits if any(limits) else [0, 1], dtype=float)

    def paint(self, window: Window, shape: tuple[int, int] | None = None) -> Pixels:
        """Return the RGBA colour of each cell in `window`, pooled into `shape` if given."""
        self._scale_new_norm()  # a figure that was pickled has lost its callbacks
        size = len(window.rows), len(window.columns)
        values, correct = pool_cells(self.values, window, shape or size)
        pixels = np.empty((*values.shape, 4), np.uint8)
        pixels.view(np.uint32)[:] = self._paint_empty().view(np.uint32)

        # Most cells of a large matrix are empty, so only the others go through the colormaps.
        filled = np.nonzero(values)
        pixels[filled] = to_pixels((self.errors or self).to_rgb(values[filled], self.background))
        if self.errors is not None:
            filled = tuple(index[values[correct] != 0] for index in correct)
            pixels[filled] = to_pixels(self.to_rgb(values[filled], self.background))
        if (is_bad := np.isnan(values)).any():
            # The colormap's "bad" colour is usually transparent. Under it, a cell that the user
            # has masked shows the page, as in imshow, and one that has no value shows grey.
            is_undefined = np.isnan(self._original_values.read(window))
            for cells, under in ((is_bad, self.background), (is_undefined, self._undefined_color)):
                pixels[cells & is_bad] = to_pixels(self.to_rgb(np.full(1, np.nan), under))
        return pixels

    def _paint_empty(self) -> Pixels:
        """Return the colour of a cell that is 0. Between two hues, it belongs to neither."""
        if self.has_two_hues:
            return to_pixels([self.background])
        return to_pixels(self.to_rgb(np.zeros(1), self.background))

    def normalize(self, window: Window) -> Floats:
        """Return how far along its colour scale each cell in `window` lies, from 0 to 1."""
        values, correct = np.nan_to_num(self.values.read(window)), self.values.find_correct(window)
        depths = np.ma.filled((self.errors or self).norm(values), 0)
        depths[correct] = np.ma.filled(self.norm(values[correct]), 0)
        return np.asarray(depths)

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        self.stale = False
        assert isinstance(self.axes, Axes)
        rows, columns = self.values.full_window
        window = Window(
            _find_visible(rows, self.axes.get_ybound()),
            _find_visible(columns, self.axes.get_xbound()),
        )
        if not (self.get_visible() and all(window)):
            return
        corners = np.array(
            [(window.columns.start, window.rows.start), (window.columns.stop, window.rows.stop)]
        )
        box = Bbox(self.axes.transData.transform(corners - 0.5))
        gc = renderer.new_gc()
        gc.set_clip_rectangle(self.axes.bbox)
        gc.set_clip_path(self.get_clip_path())  # type: ignore[arg-type]
        renderer.open_group("cells", self.get_gid())
        if renderer.option_scale_image():
            density = max(_VECTOR_DPI / 72, renderer.get_image_magnification())
            pixels = self._paint_for_display(window, box, density)
            draw_vector(renderer, gc, pixels, box, self._paint_empty(), overlap=not self.has_gaps)
        else:
            pixels = self._paint_for_display(window, box, 1.0)
            draw_raster(renderer, gc, pixels, box, self.axes.bbox.padded(1), self._paint_empty())
        if self.stripe_width:
            self._draw_stripes(renderer, gc, window)
        renderer.close_group("cells")
        gc.restore()

    def _paint_for_display(self, window: Window, box: Bbox, density: float) -> Pixels:
        """Paint `window` with the bottom row first, at up to `density` pixels a display unit."""
        width, height = (max(int(each), 1) for each in np.abs(box.size) * density)
        shape = min(height, len(window.rows)), min(width, len(window.columns))
        return self.paint(window, shape)[
            :: -1 if box.height < 0 else 1, :: -1 if box.width < 0 else 1
        ]

    def _draw_stripes(
        self, renderer: RendererBase, gc: GraphicsContextBase, window: Window
    ) -> None:
        assert self.axes is not None
        corner = window.columns.start, window.rows.start
        cells = np.argwhere(self.values.read(window).T < 0) + corner
        if len(cells):
            gc.set_foreground(self.background)
            gc.set_linewidth(self.stripe_width)
            stripes = make_segments_path((cells[:, None, None] + _STRIPES).reshape(-1, 2, 2))
            renderer.draw_path(gc, stripes, self.axes.transData)


def _find_visible(cells: range, bounds: tuple[float, float]) -> range:
    """Return those of `cells` that lie at least partly between the limits of an axis."""
    first, last = np.floor(bounds[0] + 0.5 + 1e-6), np.ceil(bounds[1] + 0.5 - 1e-6)
    return cells[max(int(first), 0) : max(int(last), 0)]
