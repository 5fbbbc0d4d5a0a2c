"""Text that draws quickly for as long as it is plain.

Laying out a ``Text`` costs about a millisecond. Here a raster gets the cached outline of the
string stamped on it, and a vector format gets real text with no layout pass.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from cmplot.draw.contrast import RGB
from cmplot.draw.layout.geometry import SHIFT
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import Font
from cmplot.draw.values import Floats

# Latin, Greek, Cyrillic and signs: characters that need no shaping.
_UNSHAPED = re.compile("[\n -\u02ff\u0370-\u0482\u2009\u2010-\u2027\u2190-\u22ff]*")
_FILL = GraphicsContextBase()
_FILL.set_linewidth(0)
_FILL.set_snap(False)
_read_unusual = itemgetter(
    "_linespacing",
    "_multialignment",
    "_wrap",
    "_url",
    "_gid",
    "_bbox_patch",
    "_transform_rotates_text",
)
_USUAL = _read_unusual(vars(Text()))


class FastText(Text):
    """A ``Text`` that places its lines as matplotlib does. Once it is edited, matplotlib does."""

    measured_font: Font | None = None  # None leaves all drawing to matplotlib

    def is_plain(self) -> bool:
        """Tell whether nothing sets this text apart but its size, colour, angle and alignment."""
        font, own = self.measured_font, vars(self)  # getters would take as long as drawing does
        return bool(
            font is not None
            and _read_unusual(own) == _USUAL
            and own["_fontproperties"] == font.properties(self.get_fontsize())
            and _UNSHAPED.fullmatch(own["_text"])
            and (own["_rotation_mode"] == "anchor" or not own["_rotation"])
            and not ("$" in own["_text"] and own["_parse_math"])
            and not (own["_clipon"] and (own["clipbox"] or own["_clippath"]))
            and own["_antialiased"]
            and not (own["_usetex"] or own["_path_effects"])
        )

    def get_window_extent(self, renderer: Any = None, dpi: float | None = None) -> Bbox:
        if not (self.get_text() and self.get_visible() and self.figure and self.is_plain()):
            return super().get_window_extent(renderer, dpi)
        corners = self._lay_out((dpi or self.figure.dpi) / 72)[1]
        return Bbox(corners + self.get_transform().transform(self.get_unitless_position()))

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible() and self.get_text():
            self.draw_at(renderer, [self.get_unitless_position()])
        self.stale = False

    def draw_at(self, renderer: RendererBase, positions: Sequence[tuple[float, float]]) -> None:
        """Draw this text once at each position."""
        is_plain = self.is_plain()
        if is_plain and isinstance(renderer, RendererAgg) and self.get_transform().is_affine:
            self._stamp(renderer, positions)
            return
        for position in positions:
            if position != self.get_unitless_position():
                self.set_position(position)
            self._write(renderer) if is_plain else super().draw(renderer)

    def _lay_out(self, point: float) -> tuple[list[tuple[str, Affine2D]], Floats]:
        aligns = self.get_horizontalalignment(), self.get_verticalalignment()
        em = point * float(self.get_fontsize())
        return _lay_out(self.measured_font, self.get_text(), em, self.get_rotation(), *aligns)

    def _stamp(self, renderer: RendererAgg, positions: Sequence[tuple[float, float]]) -> None:
        assert self.measured_font is not None
        color = to_rgba(self.get_color(), self.get_alpha())
        points, transform = _make_path(tuple(positions)), self.get_transform()
        for line, shape in self._lay_out(renderer.dpi / 72)[0]:
            renderer.draw_markers(
                _FILL,
                self.measured_font.outline(line),
                shape,
                points,
                transform.get_affine(),
                color,
            )

    def _write(self, renderer: Any) -> None:
        gc = renderer.new_gc()
        gc.set_foreground(to_rgba(self.get_color(), self.get_alpha()), isRGBA=True)
        origin = self.get_transform().transform(self.get_unitless_position())
        font, angle = self.get_fontproperties(), self.get_rotation()
        # SVG takes the alignment from the artist, so the text stays put in a viewer's own font.
        artist = None if "\n" in self.get_text() else self
        for line, shape in self._lay_out(renderer.points_to_pixels(1))[0]:
            x, y = (origin + shape.get_matrix()[:2, 2]).tolist()
            y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
            renderer.draw_text(gc, x, y, line, font, angle, mtext=artist)
        gc.restore()


_make_path = lru_cache(maxsize=1 << 11)(Path)


@lru_cache(maxsize=1 << 11)
def _lay_out(
    font: Font, string: str, em: float, angle: float, across: Align, up: str
) -> tuple[list[tuple[str, Affine2D]], Floats]:
    """Give each line with the transform from its ems to pixels, and the corners round them all.

    Pixels count from the text's position, and `em` of them make an em.
    """
    lines = string.split("\n")
    gap = (font.line_step - font.ascent - font.descent) / 2 if len(lines) > 1 else 0
    last = gap + font.ascent + (len(lines) - 1) * font.line_step
    height, width = last + font.descent + gap, font.widest(lines)
    top = {"top": 0, "center": height / 2, "center_baseline": last / 2, "baseline": last}.get(
        up, height
    )
    cos, sin = em * math.cos(math.radians(angle)), em * math.sin(math.radians(angle))
    placed = []
    for index, line in enumerate(lines):
        x, y = -font.width(line) * SHIFT[across], top - gap - font.ascent - index * font.line_step
        if line.strip():
            placed.append(
                (
                    line,
                    Affine2D.from_values(cos, sin, -sin, cos, cos * x - sin * y, sin * x + cos * y),
                )
            )
    left = -width * SHIFT[across]
    xs, ys = zip(
        *(
            (cos * x - sin * y, sin * x + cos * y)
            for x in (left, left + width)
            for y in (top, top - height)
        ),
        strict=True,
    )
    return placed, np.array([(min(xs), min(ys)), (max(xs), max(ys))])


class CellTexts(Artist):
    """The numbers of a matrix that is too large to give each its own ``Text``.

    They are all drawn with `text`, so a font set on that applies to them all.
    """

    zorder = 3

    def __init__(self, text: FastText) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.text = text
        self._positions: dict[tuple[str, RGB], list[tuple[float, float]]] = {}

    def set_cells(self, cells: Iterable[tuple[int, int, str, RGB]]) -> None:
        """Give the row, column, string and colour of each cell to print."""
        self._positions = defaultdict(list)
        for row, column, string, color in cells:
            self._positions[string, color].append((column, row))
        self.stale = True

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        for (string, color), positions in self._positions.items() if self.get_visible() else ():
            self.text.set_text(string)
            self.text.set_color(color)
            self.text.draw_at(renderer, positions)
        self.stale = False
