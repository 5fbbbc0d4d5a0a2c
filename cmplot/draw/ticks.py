"""The real ticks of a matrix, which the layout sets and the user may change.

``plt.xticks`` and ``tick_params`` act on these artists. Whatever differs from what the layout last
set was set by the user, and is kept from then on.
"""

from dataclasses import dataclass, replace
from typing import Any

from matplotlib.axis import Axis
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, Formatter, NullLocator

from cmplot.draw.caption import make_literal
from cmplot.draw.names import Labels, Names
from cmplot.draw.render import Align
from cmplot.draw.theme import Theme

TICK = 2.5  # points: the mark that ties a name to its row when not all rows have one


@dataclass(frozen=True)
class AxisEdits:
    """What one axis is to show, with whatever the user has insisted on."""

    names: Names
    size: float | None = None
    angle: float | None = None
    far: bool = False  # above the matrix, or on its right


class _Positions(FixedLocator):
    """Ticks that the layout set."""


class _Texts(Formatter):
    """Labels by position, so that ticks put anywhere get the name of their own class."""

    def __init__(self, names: Names, fitted: dict[float, str]) -> None:
        self.names = names
        self._fitted = fitted

    def __call__(self, x: float, pos: int | None = None) -> str:
        is_class = float(x).is_integer() and 0 <= x < len(self.names.texts)
        return self._fitted.get(x, self.names.texts[int(x)] if is_class else "")


class NameAxis:
    def __init__(self, axis: Axis, names: Names, theme: Theme) -> None:
        self.edits = AxisEdits(names)
        self._axis = axis
        self._theme = theme
        self._across = axis is axis.axes.xaxis
        self._sides = ("bottom", "top") if self._across else ("left", "right")
        self._shown: tuple[float, float] | None = None  # the size and angle last set
        self._marks: object = None
        self._offsets: dict[str, float] = {}
        before = axis.get_major_formatter()
        if isinstance(before, _Texts) and list(before.names.texts) != list(names.texts):
            raise ValueError(
                "ax= shares an axis with a matrix of other classes, which would get the wrong"
                " names. Leave out sharex and sharey, or use plot_grid."
            )
        self._set({})
        axis.set_minor_locator(NullLocator())
        far: dict[str, Any] = {self._sides[1]: False, f"label{self._sides[1]}": False}
        axis.set_tick_params(
            gridOn=False, direction="out", width=0.5, color=theme.muted, labelcolor=theme.ink, **far
        )

    def _set(self, texts: dict[float, str]) -> None:
        self._axis.set_major_locator(_Positions(list(texts)))
        self._axis.set_major_formatter(_Texts(self.edits.names, texts))

    def _labels(self, count: int) -> list[Text]:
        ticks = self._axis.get_major_ticks(max(count, 1))
        return [tick.label2 if self.edits.far else tick.label1 for tick in ticks]

    def state(self) -> object:
        self._take_in_ticks()
        if (
            far := bool(self._axis.get_tick_params().get(f"label{self._sides[1]}"))
        ) != self.edits.far:
            self.edits, self._shown = replace(self.edits, far=far), None
        if self._shown is not None:
            (label,) = self._labels(1)
            size, angle = float(label.get_fontsize()), label.get_rotation()
            if size != self._shown[0]:
                self.edits = replace(self.edits, size=size)
            if angle != self._shown[1]:
                self.edits = replace(self.edits, angle=90 - (90 - angle) % 180)
            self._shown = size, angle
        return self.edits, self._shown, tuple(self._axis.get_view_interval())

    def _take_in_ticks(self) -> None:
        formatter, names = self._axis.get_major_formatter(), self.edits.names
        ours = isinstance(formatter, _Texts)
        if ours and isinstance(self._axis.get_major_locator(), _Positions):
            return
        positions = self._axis.get_majorticklocs().tolist()
        texts = (_Texts(names, {}) if ours else formatter).format_ticks(positions)
        picked = dict(zip(positions, texts, strict=True))
        if sorted(picked) == list(range(len(names.texts))):
            names = replace(names, texts=[text for _, text in sorted(picked.items())], picked=None)
        else:
            names = replace(names, picked=picked)
        self.edits = replace(self.edits, names=names)
        self._set(picked)

    def show(self, labels: Labels, visible: bool, offset: float) -> None:
        """Put ``labels`` on the axis, ``offset`` points out from the matrix."""
        far, side = self.edits.far, self._sides[self.edits.far]
        if offset != self._offsets.get(side, 0):
            self._offsets[side] = offset
            self._axis.axes.spines[side].set_position(("outward", offset))
        self._set(dict(zip(labels.positions, labels.texts, strict=True)) if visible else {})
        if (marks := (side, labels.pointing, labels.gap + labels.lift)) != self._marks:
            self._marks = marks
            near: dict[str, Any] = {side: labels.pointing, "pad": labels.gap + labels.lift}
            self._axis.set_tick_params(length=TICK * labels.pointing, **near)
        if not visible:
            return
        for label in self._labels(len(labels.positions)):
            make_literal(label, self._theme.face)
            label.set_fontsize(labels.size)
            label.set_rotation(labels.angle)
            label.set_rotation_mode("anchor")
            if self._across == (labels.angle == 0):  # it runs along the axis
                label.set_horizontalalignment("center")
                label.set_verticalalignment("top" if self._across != far else "bottom")
            else:
                end: Align = "right" if (labels.angle >= 0) != far else "left"
                label.set_horizontalalignment(end)
                label.set_verticalalignment("center" if self._across else "center_baseline")
        self._shown = float(label.get_fontsize()), label.get_rotation()
