"""The ticks and the label of one axis of a matrix."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import matplotlib as mpl
from matplotlib.axis import Axis, Tick, YAxis
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from matplotlib.ticker import FixedLocator, Formatter, NullFormatter, NullLocator

from cmplot.draw.artists.recording import USER
from cmplot.draw.artists.text import FastText
from cmplot.draw.contrast import make_readable
from cmplot.draw.internals.artists import copy_artist, is_text_recognized
from cmplot.draw.internals.axes import draw_axis, get_tick_pool, has_default_ticks, unshare_ticks
from cmplot.draw.internals.hooks import after_call, replace_method
from cmplot.draw.layout.edits import AxisEdits, TextEdits, View
from cmplot.draw.layout.geometry import Label, Rect
from cmplot.draw.layout.tick_labels import NEARLY_ALONG, Ticks
from cmplot.draw.panels.defaults import (
    forget_edits,
    get_record,
    is_edited,
    mark_edited,
    set_defaults,
)
from cmplot.draw.panels.text import (
    adopt_text,
    apply_font,
    is_set_by_tex,
    place_axis_label,
    prepare_text,
    read_font,
    read_text_edits,
    set_text,
    to_source,
)
from cmplot.draw.spec import AxisSpec
from cmplot.draw.style import Style
from cmplot.draw.text.wrapping import make_printable

# The arguments of tick_params that set a property of the labels.
_LABEL_PARAMS = {"labelsize": "fontsize", "labelrotation": "rotation", "rotation": "rotation"}
_FONT_PROPERTIES = ("fontfamily", "fontstretch", "fontstyle", "fontweight")


class FittedLocator(FixedLocator):
    """Tick positions that cmplot chose, and may replace in the next layout."""


class FittedFormatter(Formatter):
    """Tick labels that cmplot chose. A tick that the user adds gets the name of its class."""

    def __init__(self, labels: Mapping[float, str], names: tuple[str, ...] = ()) -> None:
        self._labels, self._names = labels, names

    def __call__(self, x: float, pos: int | None = None) -> str:
        if x in self._labels:
            return self._labels[x]
        is_class = float(x).is_integer() and 0 <= x < len(self._names)
        return make_printable(self._names[int(x)]) if is_class else ""


class _DefaultPad(float):
    """Marks ``Axis.labelpad`` as not set by the user. It is an attribute, with no setter."""


def get_ticks(axis: Axis, numticks: int | None = None) -> list[Tick]:
    """Return the first `numticks` major ticks, with labels that record the user's edits.

    As in ``Axis.get_major_ticks``, new ticks copy the first one, including its edits.
    """
    count = len(axis.get_majorticklocs()) if numticks is None else numticks
    pool = get_tick_pool(axis)
    first = pool[0]
    if not hasattr(first.label1, "cmplot_record"):  # matplotlib has replaced the ticks
        _record_label_params(axis, first)
    while len(pool) < count:
        if is_text_recognized() and isinstance(first.label1, FastText):
            pool.append(_copy_tick(first))
        else:
            tick = type(axis).get_major_ticks(axis, len(pool) + 1)[-1]
            for label, model in ((tick.label1, first.label1), (tick.label2, first.label2)):
                label.set_rotation_mode(model.get_rotation_mode())
                label.set_parse_math(model.get_parse_math())
                get_record(label).update(get_record(model))
    return pool[:count]


def _copy_tick(tick: Any) -> Tick:
    duplicate = copy_artist(tick)
    for name in ("tick1line", "tick2line", "gridline"):
        setattr(duplicate, name, copy_artist(getattr(tick, name)))
    duplicate.label1, duplicate.label2 = tick.label1.copy(), tick.label2.copy()
    return duplicate  # type: ignore[no-any-return]


def _record_label_params(axis: Axis, tick: Tick) -> None:
    """Record the size and rotation that the user gave to ``tick_params`` before `tick` existed."""
    names = [_LABEL_PARAMS[param] for param in axis.get_tick_params() if param in _LABEL_PARAMS]
    mark_edited(tick.label1, *names)
    mark_edited(tick.label2, *names)


def style_ticks(axis: Axis, style: Style, **params: Any) -> None:
    """Give the ticks of `axis` the font of `style`, and start recording the user's edits to them.

    `params` are passed to ``tick_params``.
    """
    axis.set_minor_locator(NullLocator())
    pool = get_tick_pool(axis)
    del pool[1:]  # they are copied from the first again when they are needed
    first = pool[0]
    color = make_readable(to_rgb(first.label1.get_color()), style.background)
    defaults: dict[str, Any] = {
        "direction": "out",
        "gridOn": False,
        "color": style.tint(0.55),
        "width": 0.5,
        "labelcolor": color,
        "labelfontfamily": list(style.font.key.families),
    }
    axis.set_tick_params(which="major", **(defaults | params))
    for label in (first.label1, first.label2):
        apply_font(label, style.font, float(label.get_fontsize()), style)
    _record_label_params(axis, first)
    replace_method(axis, "get_major_ticks", partial(get_ticks, axis))
    replace_method(axis, "draw", partial(draw_axis, axis))
    after_call(axis, "set_tick_params", partial(_record_tick_params, axis))


def _record_tick_params(axis: Axis, which: str = "major", *args: Any, **params: Any) -> None:
    if which == "minor":
        return
    mark_edited(axis, *("length" if name == "size" else name for name in params))
    if params.keys() & {"length", "size", "width", "pad", "direction"}:
        for label in _list_tick_labels(axis):  # matplotlib has just set these, not the user
            forget_edits(label, "transform")


def set_default_tick_params(axis: Axis, **params: float) -> None:
    """Set the ``length`` or ``pad`` of ticks, unless the user has. Call `style_ticks` first."""
    record = get_record(axis)
    changed = {name: new for name, new in params.items() if record.get(name) not in (USER, new)}
    if not changed:
        return
    # set_tick_params would undo an offset that the user has added to a label's transform.
    labels = _list_tick_labels(axis)
    moved = {label: label.get_transform() for label in labels if is_edited(label, "transform")}
    axis.set_tick_params(which="major", reset=False, **changed)
    record.update(changed)
    for label, transform in moved.items():
        label.set_transform(transform)


def _list_tick_labels(axis: Axis) -> list[Text]:
    ticks = get_ticks(axis, len(get_tick_pool(axis)))
    return [label for tick in ticks for label in (tick.label1, tick.label2)]


class AxisPanel:
    """The y axis (rows) or the x axis (columns) of a matrix."""

    def __init__(self, axis: Axis, spec: AxisSpec, style: Style) -> None:
        self.axis, self._spec, self._style = axis, spec, style
        self._is_rows = isinstance(axis, YAxis)
        self._original_params = original = axis.get_tick_params()
        first = get_tick_pool(axis)[0]
        is_opposite = first.label2.get_visible() and not first.label1.get_visible()
        is_rotated = bool(first.label1.get_rotation())
        unshare_ticks(axis)
        axis.set_minor_formatter(NullFormatter())
        self._locator, self._formatter = FittedLocator([]), FittedFormatter({})
        axis.set_major_locator(self._locator)
        axis.set_major_formatter(self._formatter)
        style_ticks(axis, style, tick1On=not is_opposite, tick2On=is_opposite, label2On=is_opposite)
        self._first_tick, self._shown = first, Ticks("none")
        mark_edited(axis, *original.keys() & {"length", "pad"})
        if is_rotated:
            mark_edited(first.label1, "rotation")
        adopt_text(axis.label, style.label_font, style, spec.explicit_label)
        axis.label.set_color(make_readable(to_rgb(axis.label.get_color()), style.background))
        if axis.labelpad == mpl.rcParamsDefault["axes.labelpad"]:
            axis.labelpad = _DefaultPad(axis.labelpad)

    def release(self) -> None:
        """Restore the original tick settings, which clearing the Axes does not do."""
        self.axis.set_tick_params(reset=True, **self._original_params)

    def restyle_new_ticks(self) -> None:
        """Apply the layout again if matplotlib has replaced the ticks, as moving a spine does."""
        first = get_tick_pool(self.axis)[0]
        if first is not self._first_tick:
            self._first_tick = first
            forget_edits(self.axis, *(n for n in ("length", "pad") if not is_edited(self.axis, n)))
            self.update_ticks(self._shown)

    def read_edits(self) -> AxisEdits:
        """Return what the user has set on this axis."""
        axis = self.axis
        start, end = map(float, axis.get_view_interval()[:: -1 if self._is_rows else 1])
        self._reclaim_ticks()
        positions = axis.get_majorticklocs().tolist()
        ticks = get_ticks(axis, len(positions) or 1)
        first: Any = ticks[0]  # the stub of get_pad has no return type
        is_visible = axis.get_visible() and axis.axes.axison
        label1, label2 = first.label1.get_visible(), first.label2.get_visible()
        labels = [tick.label1 if label1 else tick.label2 for tick in ticks]
        user_ticks = self._read_user_ticks(positions)
        is_rotated = all(is_edited(label, "rotation") for label in labels)
        is_centered = axis.label.get_horizontalalignment() == "center" or not is_edited(
            axis.label, "horizontalalignment"
        )
        return AxisEdits(
            View(start, end, len(self._spec.names)),
            ticks=user_ticks,
            renamed=self._has_user_labels(),
            names=self._read_label_edits(labels, user_ticks or ()),
            rotation=labels[0].get_rotation() if is_rotated else None,
            pad=first.get_pad() if is_edited(axis, "pad") else None,
            tick_length=first.get_tick_padding() if is_edited(axis, "length") else None,
            label1=is_visible and label1,
            label2=is_visible and label2,
            label=read_text_edits(axis.label, self._style.label_font),
            label_opposite=axis.get_label_position() in ("top", "right"),
            label_centered=is_centered,
            labelpad=None if isinstance(axis.labelpad, _DefaultPad) else axis.labelpad,
        )

    def update_ticks(self, ticks: Ticks) -> None:
        """Show `ticks`, except where the user has set the positions or the labels."""
        axis, font, is_tex = self.axis, self._style.font, is_set_by_tex(self.axis, self._style)
        self._shown = ticks
        if not self._has_user_positions() and not self._has_user_labels():
            self._locator = FittedLocator(ticks.positions)
            axis.set_major_locator(self._locator)
        positions, strings = axis.get_majorticklocs().tolist(), {}
        if not self._has_user_labels():
            strings = dict(zip(ticks.positions, ticks.labels, strict=True))
            sources = {at: to_source(string, font, is_tex) for at, string in strings.items()}
            self._formatter = FittedFormatter(sources, self._spec.names)
            axis.set_major_formatter(self._formatter)
        set_default_tick_params(axis, length=ticks.mark, pad=ticks.pad)
        if not ticks.labels:
            return
        for index, position in enumerate(positions):
            # New ticks copy the first, so they are created only after it has been styled.
            tick = get_ticks(axis, index + 1)[index]
            for label, is_opposite in ((tick.label1, False), (tick.label2, True)):
                if label.get_visible():
                    set_defaults(label, fontsize=ticks.size, rotation=ticks.rotation)
                    self._align(label, is_opposite)
                    prepare_text(label, strings.get(position, ""), font, is_tex)

    def update_label(self, label: Label, main: Rect) -> None:
        """Show the axis label. `main` is the rectangle of the Axes in the layout."""
        text = self.axis.label
        set_text(text, label.text, self._style.label_font, is_set_by_tex(text, self._style))
        set_defaults(text, fontsize=label.size)
        place_axis_label(self.axis, *main.to_fractions(label.x, label.y))

    def _has_user_positions(self) -> bool:
        return not isinstance(self.axis.get_major_locator(), FittedLocator)

    def _has_user_labels(self) -> bool:
        return not isinstance(self.axis.get_major_formatter(), FittedFormatter)

    def _reclaim_ticks(self) -> None:
        """Reinstall our locator and formatter if they were replaced, but not to change them."""
        axis = self.axis
        if has_default_ticks(axis):
            axis.set_major_locator(self._locator)
            axis.set_major_formatter(self._formatter)
        # set_xticklabels(get_xticklabels(), rotation=45) is the usual way to style the labels.
        # The strings that it passes may be shortened names or keys, which must stay refittable.
        if self._has_user_labels() and (positions := axis.get_majorticklocs().tolist()):
            labels = axis.get_major_formatter().format_ticks(positions)
            if labels == self._formatter.format_ticks(positions):
                axis.set_major_formatter(self._formatter)

    def _read_user_ticks(self, positions: list[float]) -> tuple[tuple[float, str], ...] | None:
        if self._has_user_labels():
            formatter = self.axis.get_major_formatter()
        elif self._has_user_positions():
            formatter = FittedFormatter({}, self._spec.names)
        else:
            return None
        return tuple(zip(positions, formatter.format_ticks(positions), strict=True))

    def _read_label_edits(
        self, labels: list[Text], user_ticks: tuple[tuple[float, str], ...]
    ) -> TextEdits:
        font, is_renamed = self._style.font, self._has_user_labels()
        size = None
        if all(is_edited(label, "fontsize") for label in labels):
            size = max(float(label.get_fontsize()) for label in labels)
        edited = (each for each in labels if is_edited(each, *_FONT_PROPERTIES))
        user_font = next(filter(None, (read_font(each, font, False) for each in edited)), None)
        if is_renamed and any("$" in string for _, string in user_ticks):
            user_font = (user_font or font).with_weight((user_font or font).key.weight, math=True)
        return TextEdits(None, size, user_font)

    def _align(self, label: Text, is_opposite: bool) -> None:
        """Align the end of a rotated label with its tick, or the center of a parallel one."""
        sin = math.sin(math.radians(label.get_rotation()))
        parallel_va = "bottom" if is_opposite else "top"
        if self._is_rows:
            ha, va, mode = "left" if is_opposite else "right", "center_baseline", "anchor"
            if abs(sin) > NEARLY_ALONG:
                va, mode = "center", "default"
        elif abs(sin) < NEARLY_ALONG:
            ha, va, mode = "center", parallel_va, "default"
        else:
            ha = "right" if (sin > 0) != is_opposite else "left"
            va, mode = "center_baseline", "anchor"
        set_defaults(label, horizontalalignment=ha)
        if label.get_horizontalalignment() != ha and not self._is_rows:
            # With the user's alignment, an anchored label would reach into the matrix.
            va, mode = parallel_va, "default"
        set_defaults(label, verticalalignment=va, rotation_mode=mode)
