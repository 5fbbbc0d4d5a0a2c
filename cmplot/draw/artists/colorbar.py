"""The colours inside a colour bar: one band for each hue, side by side on the same ticks."""

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colorbar import Colorbar
from matplotlib.path import Path
from matplotlib.transforms import Bbox, BboxTransformTo, IdentityTransform

from cmplot.draw.artists.group import Group
from cmplot.draw.artists.image import CellImage, MatrixImage
from cmplot.draw.artists.image_output import (
    draw_raster,
    draw_stretched,
    get_point_size,
    make_segments_path,
    to_pixels,
)
from cmplot.draw.contrast import RGB
from cmplot.draw.values import Floats

_STEPS = 256
_SWATCH_DEPTH = 0.78
_STRIPE_SPACING = 4.0  # points


class ColorBands(Group):
    """Fills a Colorbar with the colours that its image gives the cells.

    Its children are the words of the key to the two hues. They are drawn with a swatch in each
    of `swatches`, which are in Axes coordinates, for as long as the image has two hues.
    """

    def __init__(self, colorbar: Colorbar, background: RGB) -> None:
        super().__init__()
        self.set_zorder(1.2)  # above the Colorbar's own mesh, and below its ticks and outline
        self._colorbar, self._background = colorbar, background
        self.swatches: list[Bbox] = []

    def _list_images(self) -> list[MatrixImage]:
        """Return the image behind each band. Errors on another norm need their own bar."""
        image = self._colorbar.mappable
        assert isinstance(image, MatrixImage)
        errors = image.errors if isinstance(image, CellImage) and image.has_two_hues else None
        return [image, errors] if errors is not None and errors.norm is image.norm else [image]

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        self.stale = False
        if not self.get_visible():
            return
        ax, images = self._colorbar.ax, self._list_images()
        is_vertical = self._colorbar.orientation == "vertical"
        fractions = (np.arange(_STEPS) + 0.5) / _STEPS
        axis = self._colorbar.long_axis
        start, end = axis.get_transform().transform(axis.get_view_interval())
        values = axis.get_transform().inverted().transform(start + fractions * (end - start))

        gc = renderer.new_gc()
        renderer.open_group("colorbar", self.get_gid())
        cuts = np.linspace(0, 1, len(images) + 1)[1:-1]
        boxes = ax.bbox.splitx(*cuts) if is_vertical else ax.bbox.splity(*cuts)[::-1]
        for image, box in zip(images, boxes, strict=True):
            colors = to_pixels(image.to_rgb(values, self._background))
            pixels = colors[:, None] if is_vertical else colors[None]
            if renderer.option_scale_image():
                draw_stretched(renderer, gc, pixels, box)
            else:
                draw_raster(renderer, gc, pixels, box, box)
        if len(images) > 1:
            self._draw_swatches(renderer, gc, images)
            super().draw(renderer)
        if isinstance(images[0], CellImage) and images[0].stripe_width:
            self._draw_stripes(renderer, gc, images[0].stripe_width, fractions[values < 0])
        renderer.close_group("colorbar")
        gc.restore()

    def _draw_swatches(
        self, renderer: RendererBase, gc: GraphicsContextBase, images: list[MatrixImage]
    ) -> None:
        gc.set_linewidth(0)
        for image, box in zip(images, self.swatches, strict=False):
            place = BboxTransformTo(box.transformed(self._colorbar.ax.transAxes))
            renderer.draw_path(gc, Path.unit_rectangle(), place, image.cmap(_SWATCH_DEPTH))

    def _draw_stripes(
        self, renderer: RendererBase, gc: GraphicsContextBase, width: float, fractions: Floats
    ) -> None:
        """Stripe the part of the bar that lies at these fractions of its length."""
        if not len(fractions):
            return
        ends = [(0, fractions[0]), (1, fractions[-1])]
        corners = ends if self._colorbar.orientation == "vertical" else np.fliplr(ends)
        box = Bbox(corners).transformed(self._colorbar.ax.transAxes)
        step = _STRIPE_SPACING * get_point_size(renderer)
        x = np.arange(box.x0 - box.height, box.x1, step)
        stripes = np.column_stack([x, 0 * x])[:, None] + [(0, box.y0), (box.height, box.y1)]
        gc.set_clip_rectangle(box)
        gc.set_foreground(self._background)
        gc.set_linewidth(width)
        renderer.draw_path(gc, make_segments_path(stripes), IdentityTransform())
