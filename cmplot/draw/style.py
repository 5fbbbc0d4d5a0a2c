"""The user's fonts, sizes and colours, read from rcParams when a figure function is called.

A figure is fitted again whenever it is resized or edited, possibly outside the ``rc_context`` in
which it was made, so it keeps this snapshot.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib as mpl
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.figure import FigureBase
from matplotlib.font_manager import FontProperties
from matplotlib.typing import ColorType

from cmplot.draw.contrast import BLACK, MID_LUMINANCE, RGB, WHITE, luminance, make_readable, mix
from cmplot.draw.table_spec import Align
from cmplot.draw.text.families import choose_families
from cmplot.draw.text.fonts import Font, FontKey, load_font, measure_tex_scale
from cmplot.draw.text.wrapping import NameIndex

MIN_SIZE = 6.0  # points; fitting never makes text smaller
# Subscripts, superscripts and fractions are 0.7 times as large, so they need this size to reach 6.
_SCRIPT, _SIZE_FOR_SCRIPTS = re.compile(r"[_^]|\\frac"), 8.75
# An ordinary plot's tick labels are about this many ems wide, and their marks and pads together
# with the axis label's pad take about this many points.
_USUAL_TICK_LABEL_WIDTH, _USUAL_PADS = 1.6, 11.0
# matplotlib reads these rcParams at draw time, whenever TeX typesets a string.
_TEX_SETTINGS = ("text.latex.preamble", "font.family", "font.serif", "font.sans-serif")


@dataclass(frozen=True, eq=False)
class Style:
    """The fonts and colours of a figure.

    Sizes are in points. A scale multiplies the font size that fitting chooses for ordinary text.
    """

    font: Font
    title_font: Font
    label_font: Font
    names: NameIndex
    name_spacing: float  # the minimum distance between the baselines of two names, in ems
    size: float  # of ordinary text, before fitting
    min_size: float
    max_size: float
    fixed_size: bool  # the user passed fontsize=, so fitting does not change the size
    is_default_size: bool  # font.size is matplotlib's default, so it was not a deliberate choice
    title_scale: float
    label_scale: float
    name_scale: float
    axes_title_size: float  # in a user's Axes, where it must match the neighbours
    axes_label_size: float
    title_align: Align
    title_pad: float
    background: RGB
    color: RGB
    title_color: RGB
    muted_color: RGB
    tex_settings: dict[str, object]  # empty unless text.usetex is on
    measured: dict[object, Any] = field(default_factory=dict)  # a cache shared by all layouts

    @property
    def table_title_font(self) -> Font:
        """The font of a table's title: bold, unless the family has no such weight."""
        lacks_bold = self.tex_settings or self.font.key.families[0].startswith("cm")
        return self.font if lacks_bold else self.font.with_weight("bold")

    @property
    def is_dark(self) -> bool:
        """Whether the background is dark."""
        return bool(luminance(self.background) < MID_LUMINANCE)

    @property
    def usual_margins(self) -> tuple[float, float]:
        """The room that an ordinary plot's tick labels and axis label take: left, and below."""
        tick_size, rest = self.size * self.name_scale, self.axes_label_size + _USUAL_PADS
        return _USUAL_TICK_LABEL_WIDTH * tick_size + rest, tick_size + rest

    def limit_size(self, size: float) -> float:
        """Round a font size down to a quarter point, and clip it to the allowed range."""
        rounded = size if size == self.size else int(size * 4) / 4
        return min(max(rounded, self.min_size), self.max_size)

    def enlarge_for_scripts(self, size: float, texts: Iterable[str]) -> float:
        """Return `size`, increased if needed to keep any subscripts in `texts` legible."""
        if self.fixed_size or not self.font.key.math:
            return size
        has_scripts = any(self.font.is_math(text) and _SCRIPT.search(text) for text in texts)
        return self.limit_size(max(size, _SIZE_FOR_SCRIPTS)) if has_scripts else size

    def tint(self, share: float) -> RGB:
        """Return the colour a fraction `share` of the way from the background to the text."""
        return mix(self.background, self.color, share)


def read_style(
    names: Sequence[str],
    other_texts: Iterable[str],
    figure: FigureBase | None,
    fontsize: float | None,
    max_size: float | None,
    use_math: bool,
) -> Style:
    """Return the style of a figure that will be drawn on `figure`, or on a new one if it is None.

    `names` and `other_texts` decide which fallback fonts are needed. `max_size` is a venue's limit.
    """
    rc: Any = mpl.rcParams
    tex_settings = {name: rc[name] for name in _TEX_SETTINGS} if rc["text.usetex"] else {}
    key = FontKey(
        tuple(rc["font.family"]) if tex_settings else choose_families([*names, *other_texts]),
        rc["font.weight"],
        use_math,
        rc["mathtext.fontset"],
        measure_tex_scale(fontsize or MIN_SIZE) if tex_settings else None,
        stretch=rc["font.stretch"],
    )
    font = load_font(key)

    def read_size(name: str) -> float:
        return float(FontProperties(size=rc[name]).get_size_in_points())

    def read_scale(name: str) -> float:
        return read_size(name) / read_size("font.size")

    # A formula is centred on its own ink, so it does not share a baseline with the other names.
    name_gap = 0.2 if any(map(font.is_math, names)) else 0.05
    title_scale = max(read_scale("axes.titlesize"), 1.0)
    color = to_rgb(rc["text.color"])
    background = _find_background(figure, WHITE if luminance(color) < 0.5 else BLACK)
    color = make_readable(color, background)
    title_color = color if rc["axes.titlecolor"] == "auto" else to_rgb(rc["axes.titlecolor"])
    return Style(
        font=font,
        title_font=font.with_weight(rc["axes.titleweight"]),
        label_font=font.with_weight(rc["axes.labelweight"]),
        names=NameIndex(names),
        name_spacing=max(1.03, font.height(names) + name_gap),
        size=float(fontsize or max_size or max(rc["font.size"], MIN_SIZE)),
        min_size=float(fontsize or MIN_SIZE),
        max_size=math.inf if fontsize else max_size or math.inf,
        fixed_size=fontsize is not None,
        is_default_size=rc["font.size"] == mpl.rcParamsDefault["font.size"],
        title_scale=title_scale,
        label_scale=1.0 if fontsize else read_scale("axes.labelsize"),
        name_scale=1.0 if fontsize else read_scale("ytick.labelsize"),
        axes_title_size=fontsize * title_scale if fontsize else read_size("axes.titlesize"),
        axes_label_size=fontsize or read_size("axes.labelsize"),
        title_align=rc["axes.titlelocation"],
        title_pad=rc["axes.titlepad"],
        background=background,
        color=color,
        title_color=make_readable(title_color, background),
        muted_color=make_readable(mix(color, background, 0.32), background),
        tex_settings=tex_settings,
    )


def get_new_figure_color() -> ColorType:
    """Return the face colour that a new figure will be saved with."""
    saved: ColorType = mpl.rcParams["savefig.facecolor"]
    return mpl.rcParams["figure.facecolor"] if saved == "auto" else saved


def _find_background(figure: FigureBase | None, behind: RGB) -> RGB:
    """Return the colour under the text. `behind` shows through a transparent face colour."""
    if figure is None:
        layers = [get_new_figure_color()]
    else:
        layers = [figure.figure.get_facecolor(), figure.get_facecolor()]
    for *color, alpha in map(to_rgba, layers):
        behind = mix(behind, color, alpha)
    return behind
