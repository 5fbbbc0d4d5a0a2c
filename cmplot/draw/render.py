"""Putting many strings, or a block of pixels, straight onto a renderer."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, cast

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import NDArray

from cmplot.draw.colour import RGB
from cmplot.draw.typeface import Typeface

Align = Literal["left", "center", "right"]
SHIFT: dict[Align, float] = {"left": 0.0, "center": 0.5, "right": 1.0}
# Latin, Greek, Cyrillic and signs: characters that need no shaping.
_UNSHAPED = re.compile("[ -\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u22ff]+")


class Run(NamedTuple):
    """One string in one style."""

    text: str
    size: float
    colour: RGB
    align: Align = "left"
    upright: bool = False  # turned to read from bottom to top


def point_size(renderer: RendererBase) -> float:
    """Display units to the point."""
    return cast(float, renderer.points_to_pixels(1.0))


def write(renderer: RendererBase, face: Typeface, runs: Iterable[tuple[Run, float, float]]) -> None:
    """Draw each run with its baseline's anchor at (x, y) in display units.

    A ``Text`` artist costs about a millisecond. Here a raster gets each distinct string's outline
    stamped wherever it occurs, and a vector format gets real text with no layout pass.
    """
    places = defaultdict(list)
    for run, x, y in runs:
        if run.text.strip():
            places[run].append((x, y))
    gc = renderer.new_gc()
    gc.set_linewidth(0)
    gc.set_snap(False)
    anchor = Text(transform=IdentityTransform(), rotation_mode="anchor")
    for run, points in places.items():
        if isinstance(renderer, RendererAgg) and _UNSHAPED.fullmatch(run.text):
            _stamp(renderer, gc, face, run, points)
        else:
            _set(renderer, gc, face, run, points, anchor)
    gc.restore()


def _stamp(
    renderer: RendererBase,
    gc: GraphicsContextBase,
    face: Typeface,
    run: Run,
    points: list[tuple[float, float]],
) -> None:
    em = run.size * point_size(renderer)
    shape = Affine2D().translate(-face.width(run.text) * SHIFT[run.align], 0).scale(em)
    if run.upright:
        shape.rotate_deg(90)
    outline = face.outline(run.text)
    renderer.draw_markers(gc, outline, shape, Path(points), IdentityTransform(), run.colour)


def _set(
    renderer: RendererBase,
    gc: GraphicsContextBase,
    face: Typeface,
    run: Run,
    points: list[tuple[float, float]],
    anchor: Text,
) -> None:
    font = face.properties(run.size)
    if _UNSHAPED.fullmatch(run.text):
        width = face.width(run.text) * run.size * point_size(renderer)
    else:
        width = renderer.get_text_width_height_descent(run.text, font, ismath=False)[0]
    shift = width * SHIFT[run.align]
    height = renderer.get_canvas_width_height()[1]
    gc.set_foreground((*run.colour, 1.0), isRGBA=True)
    # SVG takes the alignment from this artist, so the text stays put in a viewer's own font.
    anchor.set_horizontalalignment(run.align)
    for x, y in points:
        anchor.set_position((x, y))
        x, y = (x, y - shift) if run.upright else (x - shift, y)
        y = height - y if renderer.flipy() else y
        renderer.draw_text(gc, x, y, run.text, font, 90 * run.upright, mtext=anchor)


def pixel_box(box: Bbox) -> tuple[int, int, int, int]:
    """The left, bottom, width and height of ``box`` in whole pixels."""
    left, bottom, right, top = (int(np.floor(edge + 0.5)) for edge in box.extents)
    return left, bottom, max(right - left, 1), max(top - bottom, 1)


def paint(renderer: RendererBase, box: Bbox, pixels: NDArray[np.uint8]) -> None:
    """Stretch RGBA ``pixels``, first row at the top, over ``box`` without blending them."""
    gc = renderer.new_gc()
    if renderer.option_scale_image():
        stretch = Affine2D().scale(box.width, box.height)
        renderer.draw_image(gc, box.x0, box.y0, np.ascontiguousarray(pixels[::-1]), stretch)
    else:
        left, bottom, width, height = pixel_box(box)
        rows, columns = (
            ((np.arange(new) + 0.5) * old / new).astype(int)
            for new, old in zip((height, width), pixels.shape, strict=False)
        )
        stretched = pixels.take(columns, axis=1).take(rows[::-1], axis=0)
        renderer.draw_image(gc, left, bottom, stretched)
    gc.restore()


def opaque(colours: NDArray[np.float64]) -> NDArray[np.uint8]:
    """RGB from 0 to 1 as RGBA bytes."""
    pixels = np.full((*colours.shape[:-1], 4), 255, dtype=np.uint8)
    pixels[..., :3] = colours * 255 + 0.5
    return pixels


def boxes(corners: NDArray[np.float64]) -> Path:
    """One path of rectangles, from rows of (x0, y0, x1, y1)."""
    vertices = corners[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 2)
    codes = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY]
    return Path(vertices, np.tile(codes, len(corners)))


def segments(ends: NDArray[np.float64]) -> Path:
    """One path of straight lines, from rows of (x0, y0, x1, y1)."""
    return Path(ends.reshape(-1, 2), np.tile([Path.MOVETO, Path.LINETO], len(ends)))
