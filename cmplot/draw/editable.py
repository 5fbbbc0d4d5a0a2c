"""Real matplotlib text that the layout looks after, and that the user may still change.

``plt.title``, ``set_xlabel``, ``plt.xticks`` and ``tick_params`` act on these artists. Whatever
differs from what the layout last set was set by the user, and is kept from then on.
"""

from dataclasses import replace
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axis import Axis, Tick
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, FixedLocator, NullLocator

from cmplot.draw.colour import RGB
from cmplot.draw.names import Labels, Names
from cmplot.draw.render import Align
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import LINE, SLACK, Typeface, typeface
from cmplot.draw.wrapping import wrap

TICK = 2.5  # points: the mark that ties a name to its row when not all rows have one
NAME_GAP = 0.35  # ems between a name and its row


def _literal(artist: Text, face: Typeface) -> None:
    artist.set_parse_math(False)
    artist.set_usetex(False)
    artist.set_fontfamily(list(face.families))
    artist.set_fontweight(face.weight)


class Caption:
    """A title or an axis label."""

    def __init__(self, text: str, face: Typeface, colour: RGB) -> None:
        self.text = text
        self.face = face
        self.size: float | None = None  # if the user has set one
        self._colour = colour
        self._artist: Text | None = None
        self._shown: tuple[str, float] = ("", 0.0)

    def attach(self, artist: Text) -> None:
        _literal(artist, self.face)
        artist.set_color(self._colour)
        artist.set_text("")
        self._artist, self._shown = artist, ("", float(artist.get_fontsize()))

    def state(self) -> object:
        if (artist := self._artist) is None:
            return None
        if artist.get_text() != self._shown[0]:
            self.text = artist.get_text()
            self.face = typeface([self.text], self.face.weight)
            artist.set_parse_math(mpl.rcParams["text.parse_math"])
            if set(artist.get_fontfamily()) <= set(self.face.families):
                artist.set_fontfamily(list(self.face.families))
        if artist.get_fontsize() != self._shown[1]:
            self.size = float(artist.get_fontsize())
        self._shown = artist.get_text(), float(artist.get_fontsize())
        return self._shown, artist.get_position(), artist.get_horizontalalignment()

    def lines(self, size: float, width: float) -> list[str]:
        if "$" in self.text and self._artist is not None and self._artist.get_parse_math():
            return self.text.split("\n")  # a break inside a formula would spoil it
        return wrap(self.text, self.face, width / size / SLACK) if self.text else []

    def show(self, lines: list[str], size: float) -> Text:
        assert self._artist is not None
        self._artist.set_text("\n".join(lines))
        self._artist.set_fontsize(size)
        self._shown = self._artist.get_text(), float(self._artist.get_fontsize())
        return self._artist

    def height(self, lines: list[str], size: float) -> float:
        return len(lines) * LINE * size


class _Positions(FixedLocator):
    """Ticks that the layout set."""


class _Texts(FixedFormatter):
    """Tick labels that the layout set, from ``names``."""

    def __init__(self, texts: list[str], names: Names) -> None:
        super().__init__(texts)
        self.names = names


class NameAxis:
    """The real ticks of one axis of a matrix."""

    def __init__(self, axis: Axis, names: Names, theme: Theme) -> None:
        self.names = names
        self.size: float | None = None  # if the user has set one
        self.angle: float | None = None
        self._axis = axis
        self._theme = theme
        self._across = axis is axis.axes.xaxis
        self._shown: tuple[float, float] | None = None
        self._marks: object = None
        self._side_was = False
        self._offsets: dict[str, float] = {}
        before = axis.get_major_formatter()
        if isinstance(before, _Texts) and list(before.names.texts) != list(names.texts):
            raise ValueError(
                "ax= shares an axis with a matrix of other classes, which would get the wrong"
                " names. Leave out sharex and sharey, or use plot_grid."
            )
        axis.set_major_locator(_Positions([]))
        axis.set_major_formatter(_Texts([], names))
        axis.set_minor_locator(NullLocator())
        far: dict[str, Any] = (
            {"top": False, "labeltop": False} if self._across else {"right": False}
        )
        axis.set_tick_params(
            gridOn=False, direction="out", width=0.5, color=theme.muted, labelcolor=theme.ink, **far
        )

    @property
    def _ours(self) -> bool:
        formatter, locator = self._axis.get_major_formatter(), self._axis.get_major_locator()
        return isinstance(formatter, _Texts) and isinstance(locator, _Positions)

    @property
    def on_top(self) -> bool:
        """Whether the user has moved the names above the matrix."""
        return self._across and bool(self._axis.get_tick_params().get("labeltop"))

    def _label(self, tick: Tick) -> Text:
        return tick.label2 if self.on_top else tick.label1

    def state(self) -> object:
        if not self._ours:
            positions = self._axis.get_majorticklocs()
            if np.array_equal(positions, np.arange(len(self.names.texts))):
                texts = self._axis.get_major_formatter().format_ticks(list(positions))
                self.names = replace(self.names, texts=texts)
                self._axis.set_major_locator(_Positions(list(positions)))
                self._axis.set_major_formatter(_Texts(texts, self.names))
        if self._side_was != self.on_top:  # other artists, which the layout has not yet set
            self._side_was, self._shown = self.on_top, None
        if self._shown is not None:
            label = self._label(self._axis.get_major_ticks(1)[0])
            size, angle = float(label.get_fontsize()), label.get_rotation()
            self.size = size if size != self._shown[0] else self.size
            self.angle = (angle + 90) % 180 - 90 if angle != self._shown[1] else self.angle
            self.angle = 90 if self.angle == -90 else self.angle
            self._shown = size, angle
        return self._shown, self.on_top, id(self.names), tuple(self._axis.get_view_interval())

    def show(self, labels: Labels, visible: bool, offset: float = 0.0) -> None:
        """Put ``labels`` on the axis, ``offset`` points out, unless the user has set the ticks."""
        axis = self._axis
        on_top = self.on_top
        side = "top" if on_top else "bottom" if self._across else "left"
        if offset != self._offsets.get(side, 0):
            self._offsets[side] = offset
            axis.axes.spines[side].set_position(("outward", offset))
        if not self._ours:
            return
        axis.set_major_locator(_Positions(list(labels.positions) if visible else []))
        axis.set_major_formatter(_Texts(list(labels.texts), self.names))
        pointing = not labels.complete and not labels.of_groups
        if (marks := (side, pointing, labels.size, labels.lift)) != self._marks:
            self._marks = marks
            pad = NAME_GAP * labels.size + labels.lift
            near: dict[str, Any] = {side: pointing}
            axis.set_tick_params(length=TICK * pointing, pad=pad, **near)
        if not visible:
            return
        turned = self._across and labels.angle != 0
        for tick in axis.get_major_ticks(max(len(labels.positions), 1)):
            label = tick.label2 if on_top else tick.label1
            _literal(label, self._theme.face)
            label.set_fontsize(labels.size)
            if self._across:
                label.set_rotation(labels.angle)
                label.set_rotation_mode("anchor")
                end: Align = "right" if (labels.angle > 0) != on_top else "left"
                label.set_horizontalalignment(end if turned else "center")
                label.set_verticalalignment("center" if turned else "bottom" if on_top else "top")
        self._shown = float(label.get_fontsize()), label.get_rotation()
