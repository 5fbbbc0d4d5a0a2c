"""The user's fonts, sizes and colours, read once from rcParams when a figure is asked for."""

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

MIN_SIZE = 6.0  # points: no text is fitted smaller
_SCRIPT, _SIZE_FOR_SCRIPTS = re.compile(r"[_^]|\\frac"), 8.75  # scripts are 0.7 times as large
# TeX reads these again each time that it sets a string.
_TEX_SETTINGS = ("text.latex.preamble", "font.family", "font.serif", "font.sans-serif")


@dataclass(frozen=True, eq=False)
class Style:
    """How a figure's text looks. Sizes are in points, and scales multiply the size in use."""

    font: Font
    title_font: Font
    label_font: Font
    names: NameIndex
    name_spacing: float  # the least distance between neighbouring names, in ems
    size: float  # of ordinary text that has room to spare
    min_size: float
    max_size: float
    fixed_size: bool  # the user chose it, so nothing shrinks or grows
    usual_size: bool  # it is matplotlib's default, which nobody chose
    title_scale: float
    label_scale: float
    name_scale: float
    title_align: Align
    title_pad: float
    background: RGB
    color: RGB
    title_color: RGB
    muted_color: RGB
    tex_settings: dict[str, object]  # empty unless TeX sets the text
    measured: dict[object, Any] = field(default_factory=dict)  # what layouts need not measure twice

    @property
    def table_title_font(self) -> Font:
        """The font of a table's title: bold, unless the family has no such weight."""
        is_plain = self.tex_settings or self.font.key.families[0].startswith("cm")
        return self.font if is_plain else self.font.with_weight("bold")

    @property
    def is_dark(self) -> bool:
        """Whether the background is dark."""
        return bool(luminance(self.background) < MID_LUMINANCE)

    def limit_size(self, size: float) -> float:
        """Round a text size down to a quarter point, within those that the figure may use."""
        return min(
            max(size if size == self.size else int(size * 4) / 4, self.min_size), self.max_size
        )

    def enlarge_for_scripts(self, size: float, texts: Iterable[str]) -> float:
        """Raise `size` so that any subscript or superscript in `texts` is still legible."""
        if self.fixed_size or not self.font.key.math:
            return size
        has_scripts = any(self.font.is_math(text) and _SCRIPT.search(text) for text in texts)
        return self.limit_size(max(size, _SIZE_FOR_SCRIPTS)) if has_scripts else size

    def tint(self, share: float) -> RGB:
        """Give the grey that lies a `share` of the way from the background to the text."""
        return mix(self.background, self.color, share)


def read_style(
    names: Sequence[str],
    other_texts: Iterable[str],
    figure: FigureBase | None,
    fontsize: float | None,
    max_size: float | None,
    use_math: bool,
) -> Style:
    """Read the style for these class names and other texts, on `figure` or on a new one."""
    rc: Any = mpl.rcParams
    tex_settings = {name: rc[name] for name in _TEX_SETTINGS} if rc["text.usetex"] else {}
    key = FontKey(
        tuple(rc["font.family"]) if tex_settings else choose_families([*names, *other_texts]),
        rc["font.weight"],
        use_math,
        rc["mathtext.fontset"],
        measure_tex_scale(fontsize or MIN_SIZE) if tex_settings else None,
    )
    font = load_font(key)

    def read_scale(name: str) -> float:
        return float(FontProperties(size=rc[name]).get_size_in_points() / rc["font.size"])

    color = to_rgb(rc["text.color"])
    background = _find_background(figure, WHITE if luminance(color) < 0.5 else BLACK)
    color = make_readable(color, background)
    title_color = color if rc["axes.titlecolor"] == "auto" else to_rgb(rc["axes.titlecolor"])
    return Style(
        font=font,
        title_font=font.with_weight(rc["axes.titleweight"]),
        label_font=font.with_weight(rc["axes.labelweight"]),
        names=NameIndex(names),
        name_spacing=max(1.03, font.height(names) + 0.05),
        size=float(fontsize or max_size or max(rc["font.size"], MIN_SIZE)),
        min_size=float(fontsize or MIN_SIZE),
        max_size=math.inf if fontsize else max_size or math.inf,
        fixed_size=fontsize is not None,
        usual_size=rc["font.size"] == mpl.rcParamsDefault["font.size"],
        title_scale=max(read_scale("axes.titlesize"), 1.0),
        label_scale=1.0 if fontsize else read_scale("axes.labelsize"),
        name_scale=1.0 if fontsize else read_scale("ytick.labelsize"),
        title_align=rc["axes.titlelocation"],
        title_pad=rc["axes.titlepad"],
        background=background,
        color=color,
        title_color=make_readable(title_color, background),
        muted_color=make_readable(mix(color, background, 0.32), background),
        tex_settings=tex_settings,
    )


def get_new_figure_color() -> ColorType:
    """Give the colour that a new figure will be saved on, which its text must suit."""
    saved: ColorType = mpl.rcParams["savefig.facecolor"]
    return mpl.rcParams["figure.facecolor"] if saved == "auto" else saved


def _find_background(figure: FigureBase | None, behind: RGB) -> RGB:
    """Find the colour that text will lie on, where `behind` shows through what is transparent."""
    if figure is None:
        layers = [get_new_figure_color()]
    else:
        layers = [figure.figure.get_facecolor(), figure.get_facecolor()]
    for *color, alpha in map(to_rgba, layers):
        behind = mix(behind, color, alpha)
    return behind
