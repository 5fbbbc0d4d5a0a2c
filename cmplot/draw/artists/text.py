"""Text artists that bypass matplotlib's text layout while they are plain.

Laying out and rasterizing a ``Text`` takes about a millisecond, and a matrix has hundreds. With
Agg, we fill the cached outline of each string instead. Vector back ends get real text,
positioned from cached font metrics.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, NoReturn

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import GraphicsContextBase, MouseEvent, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from cmplot.draw.artists.recording import USER, RecordingText
from cmplot.draw.contrast import RGB
from cmplot.draw.internals.artists import copy_artist, is_text_recognized
from cmplot.draw.internals.lock import RENDER_LOCK
from cmplot.draw.layout.geometry import SHIFT
from cmplot.draw.table_spec import Align
from cmplot.draw.text.fonts import Font
from cmplot.draw.values import Cell, Floats

Point = tuple[float, float]

# Latin, Greek, Cyrillic, punctuation and math symbols: characters that need no text shaping.
_UNSHAPED = re.compile("[\n -\u02ff\u0370-\u0482\u2009\u2010-\u2027\u2190-\u22ff]*")
# Once one of these has been set, only matplotlib can draw the text.
_SLOW_PROPERTIES = frozenset(
    """
    fontfeatures gid language linespacing multialignment sketch_params transform_rotates_text url
    wrap
    """.split()
)
_LINE_GAP = 0.15  # ems
_MIN_MARKERS = 4  # from this many copies, rasterizing a string once as a marker is faster
_MAX_PIXELS = 1 << 22  # Agg's coordinates overflow beyond this
_IDENTITY = Affine2D()
_FILL_ONLY = GraphicsContextBase()
_FILL_ONLY.set_linewidth(0)
_FILL_ONLY.set_snap(False)


class MinorLines(NamedTuple):
    """The style of all lines after the first, such as the share under a cell's count."""

    scale: float  # of the font size
    color: RGB  # unless the user has set the color of the text


CellContent = tuple[str, RGB, MinorLines | None]


class _Line(NamedTuple):
    string: str
    is_minor: bool
    rotation: Affine2D  # which also scales from ems to pixels
    offset: Point  # of the start of the baseline from the position of the text, in pixels


class FastText(RecordingText):
    """A ``Text`` with a fast path, which gives way to matplotlib's drawing after unusual edits."""

    measured_font: Font | None = None  # None turns the fast path off
    minor_lines: MinorLines | None = None
    is_centered_for_tex = False

    def is_plain(self) -> bool:
        """Return True if the fast path can draw this text as matplotlib would."""
        font, string = self.measured_font, self.get_text()
        return bool(
            font is not None
            and is_text_recognized()
            and _SLOW_PROPERTIES.isdisjoint(self.cmplot_record)
            and self.get_fontproperties() == font.properties(self.get_fontsize())
            and _UNSHAPED.fullmatch(string)
            and not ("$" in string and self.get_parse_math())
            and self._has_simple_anchor()
            and self.get_antialiased()
            and not (self.get_usetex() or self.get_path_effects() or self.get_bbox_patch())
            and not (self.get_clip_on() and (self.get_clip_box() or self.get_clip_path()))
        )

    def copy(self) -> "FastText":
        """Return a copy of this text, with its record. It must not be in ``ax.texts``."""
        if is_text_recognized():
            duplicate = copy_artist(self)
        else:
            duplicate = FastText(rotation_mode=self.get_rotation_mode())
            duplicate.update_from(self)
            duplicate.set_in_layout(self.get_in_layout())
        duplicate.cmplot_record = dict(self.cmplot_record)
        return duplicate

    def contains(self, mouseevent: MouseEvent) -> tuple[bool, dict[Any, Any]]:
        # Text.contains is False until Text.draw has run, which is certain only if there is a box.
        if self.get_bbox_patch():
            return super().contains(mouseevent)
        figure = self.get_figure(root=True)
        if not (figure and mouseevent.canvas is figure.canvas):
            return False, {}
        is_drawn = bool(self.get_visible() and self.get_text())
        return is_drawn and self.get_window_extent().contains(mouseevent.x, mouseevent.y), {}

    def get_window_extent(self, renderer: Any = None, dpi: float | None = None) -> Bbox:
        if not (self.get_text() and self.get_visible() and self.figure and self.is_plain()):
            with RENDER_LOCK:  # this may parse a formula
                return super().get_window_extent(renderer, dpi)
        corners = self._lay_out((dpi or self.figure.dpi) / 72)[1]
        return Bbox(corners + self.get_transform().transform(self.get_unitless_position()))

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible() and self.get_text():
            self.draw_at(renderer, [self.get_unitless_position()])
        self.stale = False

    def draw_at(self, renderer: RendererBase, positions: Sequence[Point]) -> None:
        """Draw this text once at each position."""
        is_plain = self.is_plain()
        if is_plain and isinstance(renderer, RendererAgg):
            self._draw_outlines(renderer, positions)
            return
        for position in positions:
            if len(positions) > 1:
                self.set_position(position)
            if is_plain:
                self._draw_lines(renderer)
            elif self.minor_lines and self._can_be_split():
                self._draw_two_texts(renderer, self.minor_lines.scale)
            else:
                # Before matplotlib 3.11, Text.draw calls set_text, which is not a user's edit.
                record = dict(self.cmplot_record)
                Text.draw(self, renderer)
                self.cmplot_record = record

    def _can_be_split(self) -> bool:
        return "\n" in self.get_text() and not (self.get_rotation() or self.get_bbox_patch())

    def _has_simple_anchor(self) -> bool:
        mode = self.get_rotation_mode()
        return mode == "anchor" or (mode == "default" and not self.get_rotation())

    def _lay_out(self, pixels_per_point: float) -> tuple[list[_Line], Floats]:
        em = pixels_per_point * float(self.get_fontsize())
        ha, va = self.get_horizontalalignment(), self.get_verticalalignment()
        font, scale = self.measured_font, self.minor_lines.scale if self.minor_lines else 1.0
        return _lay_out_lines(font, self.get_text(), em, scale, self.get_rotation(), ha, va)

    def _get_line_color(self, is_minor: bool) -> tuple[float, float, float, float]:
        if is_minor and self.minor_lines and self.cmplot_record.get("color") is not USER:
            return to_rgba(self.minor_lines.color, self.get_alpha())
        return to_rgba(self.get_color(), self.get_alpha())

    def _draw_outlines(self, renderer: Any, positions: Sequence[Point]) -> None:
        assert self.measured_font is not None
        anchors = self.get_transform().transform(positions)
        for line, is_minor, rotation, offset in self._lay_out(renderer.dpi / 72)[0]:
            outline, color = self.measured_font.outline(line), self._get_line_color(is_minor)
            # A baseline between two pixels would be blurred.
            origins = np.rint(anchors + offset)
            if len(origins) >= _MIN_MARKERS:
                # Agg centers a marker on a pixel, and we want it on the corner.
                marker = rotation + Affine2D().translate(-0.5, 0.5)
                renderer.draw_markers(_FILL_ONLY, outline, marker, Path(origins), _IDENTITY, color)
                continue
            for x, y in origins.tolist():
                if abs(x) < _MAX_PIXELS and abs(y) < _MAX_PIXELS:
                    to_pixels = Affine2D(rotation.get_matrix()).translate(x, y)
                    renderer.draw_path(_FILL_ONLY, outline, to_pixels, color)

    def _draw_lines(self, renderer: Any) -> None:
        gc = renderer.new_gc()
        origin = self.get_transform().transform(self.get_unitless_position())
        font, angle = self.get_fontproperties(), self.get_rotation()
        # SVG reads the alignment from mtext, so that text stays aligned in a viewer's own font.
        mtext = None if "\n" in self.get_text() else self
        for line, is_minor, _, offset in self._lay_out(renderer.points_to_pixels(1))[0]:
            if is_minor and self.minor_lines and self.measured_font:
                size = self.minor_lines.scale * float(self.get_fontsize())
                font = self.measured_font.properties(size)
            gc.set_foreground(self._get_line_color(is_minor), isRGBA=True)
            x, y = (origin + offset).tolist()
            y = renderer.get_canvas_width_height()[1] - y if renderer.flipy() else y
            renderer.draw_text(gc, x, y, line, font, angle, mtext=mtext)
        gc.restore()

    def _draw_two_texts(self, renderer: Any, minor_scale: float) -> None:
        """Let matplotlib draw the first line and the minor lines, which one Text cannot hold."""
        size = float(self.get_fontsize())
        first, rest = self.get_text().split("\n", 1)
        # The two parts meet at this height, which centers them together on the position.
        drop = renderer.points_to_pixels(size) * (1 - minor_scale * len(rest.split("\n"))) / 2
        for string, is_minor in ((first, False), (rest, True)):
            part = Text(*self.get_unitless_position(), string, parse_math=self.get_parse_math())
            part.update_from(self)
            part.set_figure(self.figure)
            part.set(url=self.get_url(), gid=None if is_minor else self.get_gid())
            gap = renderer.points_to_pixels(_LINE_GAP * size / 2) * (-1 if is_minor else 1)
            part.set_transform(self.get_transform() + Affine2D().translate(0, gap - drop))
            part.set_fontsize(size * minor_scale if is_minor else size)
            part.set_color(self._get_line_color(is_minor))
            part.set_verticalalignment("top" if is_minor else "bottom")
            part.draw(renderer)


@lru_cache(maxsize=1 << 11)
def _lay_out_lines(
    font: Font, string: str, em: float, minor_scale: float, angle: float, ha: Align, va: str
) -> tuple[list[_Line], Floats]:
    """Place the lines of `string` as ``Text`` does with ``rotation_mode="anchor"``.

    Return the lines and the corners of their bounding box, in pixels from the text's position.
    `em` is the font size in pixels, and `minor_scale` scales every line but the first.
    """
    lines = string.split("\n")
    half_gap = (font.line_step - font.ascent - font.descent) / 2 if len(lines) > 1 else 0
    scales = [1.0] + [minor_scale] * (len(lines) - 1)
    above, below = half_gap + font.ascent, half_gap + font.descent
    steps = (below * upper + above * lower for upper, lower in pairwise(scales))
    baselines = list(accumulate(steps, initial=above))
    widths = [font.width(line) * scale for line, scale in zip(lines, scales, strict=True)]
    last_baseline = baselines[-1]
    height, width = last_baseline + below * scales[-1], max(widths)
    top = {
        "top": 0,
        "center": height / 2,
        "center_baseline": last_baseline / 2,
        "baseline": last_baseline,
        "bottom": height,
    }[va]
    cos, sin = em * math.cos(math.radians(angle)), em * math.sin(math.radians(angle))

    def rotate(x: float, y: float) -> Point:
        return cos * x - sin * y, sin * x + cos * y

    placed = []
    for index, (line, scale) in enumerate(zip(lines, scales, strict=True)):
        if line.strip():
            offset = rotate(-widths[index] * SHIFT[ha], top - baselines[index])
            a, b = cos * scale, sin * scale
            placed.append(_Line(line, index > 0, Affine2D.from_values(a, b, -b, a, 0, 0), offset))
    left = -width * SHIFT[ha]
    corners = [rotate(x, y) for x in (left, left + width) for y in (top, top - height)]
    xs, ys = zip(*corners, strict=True)
    return placed, np.array([(min(xs), min(ys)), (max(xs), max(ys))])


class CellTexts(Artist):
    """The numbers of a matrix that has too many cells for a ``Text`` in each.

    All of them are drawn with the one artist `text`, so set the font, color or path effects there.
    """

    zorder = 3

    def __init__(self, text: FastText) -> None:
        super().__init__()
        self.set_in_layout(False)
        self.text = text
        self._positions: dict[CellContent, list[Point]] = {}

    def __getitem__(self, index: object) -> NoReturn:
        raise TypeError(
            "This matrix has too many cells for a Text in each. Set the font of all numbers on"
            " plot.texts.text, or draw fewer classes with cm.focus()."
        )

    def set_alpha(self, alpha: float | None) -> None:
        super().set_alpha(alpha)
        self.text.set_alpha(alpha)

    def set_path_effects(self, path_effects: Any) -> None:
        super().set_path_effects(path_effects)
        self.text.set_path_effects(path_effects)

    def set_cells(self, cells: Iterable[tuple[Cell, CellContent]]) -> None:
        """Set the numbers to draw."""
        self._positions = defaultdict(list)
        for (row, column), content in cells:
            self._positions[content].append((column, row))
        self.stale = True

    def contains(self, mouseevent: MouseEvent) -> tuple[bool, dict[Any, Any]]:
        """Return whether the event is on a number and, if so, its ``row`` and ``column``."""
        point = self.text.get_transform().inverted().transform((mouseevent.x, mouseevent.y))
        column, row = np.round(point).astype(int).tolist()
        for (string, *_), positions in self._positions.items():
            if self.get_visible() and (column, row) in positions:
                self.text.set(text=string, position=(column, row))
                return self.text.contains(mouseevent)[0], {"row": row, "column": column}
        return False, {}

    @allow_rasterization  # type: ignore[untyped-decorator]
    def draw(self, renderer: RendererBase) -> None:
        text = self.text
        if self.get_visible() and text.get_visible():
            has_user_color = text.cmplot_record.get("color") is USER
            for (string, color, minor_lines), positions in self._positions.items():
                text.minor_lines = minor_lines
                text.set_text(string)
                text.set_position(positions[0])
                if not has_user_color:
                    Text.set_color(text, color)  # the base method, which records nothing
                text.draw_at(renderer, positions)
        self.stale = False
