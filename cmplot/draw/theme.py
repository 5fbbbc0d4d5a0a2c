"""The user's fonts and colours, read once from rcParams when a figure is asked for."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.typing import ColorType

from cmplot.draw.colour import BLACK, MIDDLE, RGB, WHITE, luminance, mix, readable
from cmplot.draw.look import Look, parse_width
from cmplot.draw.typeface import FLOOR, Typeface, typeface
from cmplot.draw.wrapping import Roster


@dataclass(frozen=True)
class Theme:
    face: Typeface
    title_face: Typeface
    roster: Roster
    size: float  # of ordinary text with room to spare, in points
    floor: float
    pitch: float  # the least distance between neighbouring names, in ems
    ceiling: float
    fixed: bool  # the user chose the size, so nothing shrinks
    title_scale: float
    label_scale: float
    name_scale: float
    paper: RGB
    ink: RGB
    title_ink: RGB
    muted: RGB

    @property
    def dark(self) -> bool:
        return bool(luminance(self.paper) < MIDDLE)

    def scaled(self, size: float, scale: float) -> float:
        """``size`` times ``scale``, kept within the sizes that the figure may use."""
        return min(max(size * scale, self.floor), self.ceiling)

    def tint(self, share: float) -> RGB:
        """A grey ``share`` of the way from the paper to the ink."""
        return mix(self.paper, self.ink, share)


def read_theme(look: Look, ax: Axes | None, texts: Iterable[str]) -> Theme:
    """The theme for a figure that prints ``texts``, its classes first, and those in ``look``."""
    rc = mpl.rcParams
    names = list(texts)
    texts = [*names, *(str(look.get(name, "")) for name in ("title", "xlabel", "ylabel"))]
    fontsize = look.get("fontsize")
    venue_size = parse_width(look["width"])[1] if "width" in look else None

    def scale(size: float | str) -> float:
        return float(FontProperties(size=size).get_size_in_points() / rc["font.size"])

    ink = to_rgb(rc["text.color"])
    paper = _paper(look, ax, WHITE if luminance(ink) < 0.5 else BLACK)
    ink = readable(ink, paper)
    title_ink = ink if rc["axes.titlecolor"] == "auto" else to_rgb(rc["axes.titlecolor"])
    face = typeface(texts)
    return Theme(
        face=face,
        roster=Roster(names),
        title_face=typeface(texts, rc["axes.titleweight"]),
        size=float(fontsize or venue_size or max(rc["font.size"], FLOOR)),
        floor=float(fontsize or FLOOR),
        pitch=max(1.08, face.height(names) + 0.07),
        ceiling=math.inf if fontsize else venue_size or math.inf,
        fixed=fontsize is not None,
        title_scale=max(scale(rc["axes.titlesize"]), 1.0),
        label_scale=1.0 if fontsize else scale(rc["axes.labelsize"]),
        name_scale=1.0 if fontsize else scale(rc["ytick.labelsize"]),
        paper=paper,
        ink=ink,
        title_ink=readable(title_ink, paper),
        muted=readable(mix(ink, paper, 0.36), paper),
    )


def new_figure_colour() -> ColorType:
    """The colour that a new figure will be saved on, which its text must suit."""
    saved: ColorType = mpl.rcParams["savefig.facecolor"]
    return mpl.rcParams["figure.facecolor"] if saved == "auto" else saved


def _paper(look: Look, ax: Axes | None, behind: RGB) -> RGB:
    """The colour that text will lie on, where ``behind`` shows through a transparent figure."""
    figure = look.get("figure")
    if isinstance(ax, Axes) and (parent := ax.get_figure(root=False)) is not None:
        layers = [parent.figure.get_facecolor(), parent.get_facecolor()]
    elif isinstance(figure, Figure):
        layers = [figure.get_facecolor()]
    else:
        layers = [new_figure_colour()]
    for *colour, alpha in map(to_rgba, layers):
        behind = mix(behind, colour, alpha)
    return behind
