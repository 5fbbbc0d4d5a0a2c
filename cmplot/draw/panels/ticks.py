"""The ticks and the label of one axis of a matrix."""

import math
import operator
from collections.abc import Mapping
from typing import Any

from matplotlib.axis import Axis, Tick, Ticker
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, Formatter, NullFormatter, NullLocator

from cmplot.draw.contrast import make_readable
from cmplot.draw.layout.edits import AxisEdits, TextEdits, View
from cmplot.draw.layout.geometry import Label, Rect
from cmplot.draw.layout.tick_labels import NEARLY_ALONG, Ticks
from cmplot.draw.panels.defaults import copy_artist, get_defaults, is_edited, set_defaults
from cmplot.draw.panels.text import (
    adopt_text,
    is_set_by_tex,
    prepare_text,
    read_font,
    read_text_edits,
    set_text,
    to_source,
)
from cmplot.draw.spec import AxisSpec
from cmplot.draw.style import Style
from cmplot.draw.text.wrapping import make_printable


class FittedLocator(FixedLocator):
    """Tick positions that cmplot chose, and so may choose again."""


class FittedFormatter(Formatter):
    """The labels that cmplot chose. A tick that the user puts elsewhere gets its class's name."""

    def __init__(self, labels: Mapping[float, str], names: tuple[str, ...] = ()) -> None:
        self._labels, self._names = labels, names

    def __call__(self, x: float, pos: int | None = None) -> str:
        if x in self._labels:
            return self._labels[x]
        is_class = float(x).is_integer() and 0 <= x < len(self._names)
        return make_printable(self._names[int(x)]) if is_class else ""


def get_ticks(axis: Axis, count: int) -> list[Tick]:
    """Give the first `count` ticks. As in matplotlib, new ones copy the first, edits and all."""
    ticks = axis.majorTicks
    first = ticks[0]
    while len(ticks) < count:
        ticks.append(tick := copy_artist(first))
        for part in ("tick1line", "tick2line", "gridline", "label1", "label2"):
            setattr(tick, part, copy_artist(getattr(first, part)))
    for tick in ticks[1:count]:
        if not get_defaults(tick.label1):  # matplotlib made it
            get_defaults(tick.label1).update(get_defaults(first.label1), parse_math=True)
            get_defaults(tick.label2).update(get_defaults(first.label2), parse_math=True)
    return list(ticks[:count])


def style_ticks(axis: Axis, style: Style, **params: Any) -> None:
    """Give the ticks of `axis` the fonts of `style`, and make them point outwards."""
    axis.set_minor_locator(NullLocator())
    first = axis.get_major_ticks(1)[0]
    params.setdefault(
        "labelcolor", make_readable(to_rgb(first.label1.get_color()), style.background)
    )
    families = list(style.font.key.families)
    params |= {"labelfontfamily": families, "color": style.tint(0.55), "width": 0.5}
    axis.set_tick_params(which="major", direction="out", gridOn=False, **params)
    for tick in axis.majorTicks:
        for label in (tick.label1, tick.label2):
            label.set_fontproperties(style.font.properties(label.get_fontsize()))
            label.set_usetex(bool(style.tex_settings))


class AxisPanel:
    """The rows' axis or the columns'."""

    def __init__(self, axis: Axis, spec: AxisSpec, style: Style) -> None:
        self.axis, self._spec, self._style = axis, spec, style
        self._is_rows = axis.axis_name == "y"  # type: ignore[attr-defined]
        self._params_before = axis.get_tick_params()
        first = axis.get_major_ticks(1)[0]
        is_far = first.label2.get_visible() and not first.label1.get_visible()
        sides = {"tick1On": not is_far, "tick2On": is_far, "label2On": is_far}
        # Axes that share an axis keep sharing its limits, but each fits its own ticks.
        axis.major, axis.minor = Ticker(), Ticker()
        axis.set_minor_formatter(NullFormatter())
        self._locator, self._formatter = FittedLocator([]), FittedFormatter({})
        axis.set(major_locator=self._locator, major_formatter=self._formatter)
        style_ticks(axis, style, length=0, pad=0, **sides)
        self._params = {"length": 0.0, "pad": 0.0}
        for tick in axis.majorTicks:
            for label in (tick.label1, tick.label2):
                get_defaults(label).clear()
        for label in (first.label1, first.label2):
            set_defaults(label, fontsize=style.size, rotation=0.0)
        adopt_text(axis.label, style.label_font, style, spec.label_asked)
        axis.label.set_color(make_readable(to_rgb(axis.label.get_color()), style.background))
        self._label_transform = axis.label.get_transform()

    def release(self) -> None:
        """Give the ticks back the settings that they had."""
        self.axis.set_tick_params(reset=True, **self._params_before)

    def read_edits(self) -> AxisEdits:
        """Give what the user has set on this axis."""
        axis, font = self.axis, self._style.font
        start, end = map(float, axis.get_view_interval()[:: -1 if self._is_rows else 1])
        if axis.isDefault_majloc or axis.isDefault_majfmt:  # an Axes that shares it was cleared
            axis.set(major_locator=self._locator, major_formatter=self._formatter)
        positions = axis.get_majorticklocs().tolist()
        # set_xticklabels(get_xticklabels(), rotation=45) changes no text, so that stays ours.
        formatters = axis.get_major_formatter(), self._formatter
        if (
            self._has_user_labels()
            and positions
            and operator.eq(*(f.format_ticks(positions) for f in formatters))
        ):
            axis.set_major_formatter(self._formatter)
        is_placed, is_renamed = self._has_user_positions(), self._has_user_labels()
        ticks = None
        if is_placed or is_renamed:
            format = (
                axis.get_major_formatter() if is_renamed else FittedFormatter({}, self._spec.names)
            )
            ticks = tuple(zip(positions, format.format_ticks(positions), strict=True))
        first: Any
        first, *others = get_ticks(axis, len(positions) or 1)
        near, far = first.label1.get_visible(), first.label2.get_visible()
        labels = [tick.label1 if near else tick.label2 for tick in (first, *others)]
        size = rotation = None
        if all(is_edited(label, "fontsize") for label in labels):
            size = max(float(label.get_fontsize()) for label in labels)
        if all(is_edited(label, "rotation") for label in labels):
            rotation = labels[0].get_rotation()
        has_dollars = is_renamed and any("$" in text for _, text in ticks or ())
        fonts = [font.with_weight(font.key.weight, True)] if has_dollars else []
        fonts += filter(None, (read_font(label, font, is_renamed) for label in labels))
        return AxisEdits(
            View(start, end, len(self._spec.names)),
            ticks,
            is_renamed,
            TextEdits(None, size, fonts[-1] if fonts else None),
            rotation,
            None if first.get_pad() == self._params["pad"] else first.get_pad(),
            near,
            far,
            read_text_edits(axis.label, self._style.label_font),
            axis.get_label_position() in ("top", "right"),
            axis.labelpad,
        )

    def update_ticks(self, ticks: Ticks) -> None:
        """Show `ticks`."""
        axis, font, is_tex = self.axis, self._style.font, is_set_by_tex(self.axis, self._style)
        if not self._has_user_positions() and not self._has_user_labels():
            self._locator = FittedLocator(ticks.positions)
            axis.set_major_locator(self._locator)
        positions, strings = axis.get_majorticklocs().tolist(), {}
        if not self._has_user_labels():
            strings = dict(zip(ticks.positions, ticks.labels, strict=True))
            sources = {at: to_source(string, font, is_tex) for at, string in strings.items()}
            self._formatter = FittedFormatter(sources, self._spec.names)
            axis.set_major_formatter(self._formatter)
        if not ticks.labels:
            return
        first: Any = axis.majorTicks[0]
        now = {"length": first.tick1line.get_markersize(), "pad": first.get_pad()}
        wanted: dict[str, Any] = {"length": ticks.mark, "pad": ticks.pad}
        if changed := {k: v for k, v in wanted.items() if now[k] == self._params[k] != v}:
            axis.set_tick_params(**changed)
            self._params |= changed
        for position, tick in zip(positions, get_ticks(axis, len(positions)), strict=True):
            for label, is_far in ((tick.label1, False), (tick.label2, True)):
                if label.get_visible():
                    set_defaults(label, fontsize=ticks.size, rotation=ticks.rotation)
                    self._align(label, is_far)
                    prepare_text(label, strings.get(position, ""), font, is_tex)

    def update_label(self, label: Label, main: Rect) -> None:
        """Show the label of the axis. Placing it spares matplotlib measuring every tick."""
        text = self.axis.label
        set_text(text, label.text, self._style.label_font, is_set_by_tex(text, self._style))
        set_defaults(text, fontsize=label.size)
        if text.get_transform() is self._label_transform and not is_edited(text, "position"):
            self.axis.set_label_coords(*main.to_fractions(label.x, label.y))
            self._label_transform = text.get_transform()
            get_defaults(text)["position"] = text.get_position()
            text.set_verticalalignment("center")
            text.set_horizontalalignment("center")

    def _has_user_positions(self) -> bool:
        return not isinstance(self.axis.get_major_locator(), FittedLocator)

    def _has_user_labels(self) -> bool:
        return not isinstance(self.axis.get_major_formatter(), FittedFormatter)

    def _align(self, label: Text, is_far: bool) -> None:
        """Put the end of a turned name at its tick, and the middle of a level one."""
        sin = math.sin(math.radians(label.get_rotation()))
        if self._is_rows:
            across, up, mode = "left" if is_far else "right", "center_baseline", "anchor"
            if abs(sin) > NEARLY_ALONG:
                up, mode = "center", "default"
        elif abs(sin) < NEARLY_ALONG:
            across, up, mode = "center", "bottom" if is_far else "top", "default"
        else:
            across = "right" if (sin > 0) != is_far else "left"
            up = "center_baseline"
            mode = "anchor"
        set_defaults(label, horizontalalignment=across)
        if label.get_horizontalalignment() != across and not self._is_rows:
            up, mode = "bottom" if is_far else "top", "default"
        set_defaults(label, verticalalignment=up, rotation_mode=mode)
