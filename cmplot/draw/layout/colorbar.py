"""Lay out colour bars: vertical beside the matrices, or small and horizontal under them.

A figure has one bar for each colour scale, so two only when ``vmax`` is a pair. A scale with two
hues shows them side by side in its bar, with a key that names them.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import ColorbarEdits
from cmplot.draw.layout.geometry import Label, Rect, enclose
from cmplot.draw.spec import ColorScale
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import wrap_evenly

# Lengths in ems.
TICK_MARK, TICK_PAD = 0.25, 0.2
_GAP, _STACK_GAP, _LABEL_GAP = 1.1, 2.0, 0.3
_THICKNESS, _TWO_HUE_THICKNESS = 0.9, 1.2
_MAX_LENGTH, _HORIZONTAL_LENGTH, _TICK_SPACING = 70.0, 6.0, 2.6
_MIN_LABEL_WIDTH, _MAX_LABEL_WIDTH = 4.5, 32.0
_SWATCH, _KEY_GAP = 0.65, 0.95
_MAX_LABEL_LINES = 2  # beside a bar
MAX_INTERVALS = 4  # between ticks

Ticks = tuple[tuple[float, str], ...]


class _Key(NamedTuple):
    names: tuple[Label, ...]
    swatches: tuple[Rect, ...]
    bounds: Rect


class ColorbarLayout(NamedTuple):
    """The position of one colour bar and of its text."""

    rect: Rect
    is_vertical: bool
    ticks: Ticks
    size: float
    label: Label
    bounds: Rect
    key: tuple[Label, ...] = ()  # the names of the two hues
    swatches: tuple[Rect, ...] = ()

    def move(self, x: float, y: float) -> "ColorbarLayout":
        """Return this layout, moved right and down."""
        return self._replace(
            rect=self.rect.move(x, y),
            label=self.label.move(x, y),
            bounds=self.bounds.move(x, y),
            key=tuple(label.move(x, y) for label in self.key),
            swatches=tuple(rect.move(x, y) for rect in self.swatches),
        )


def lay_out_vertical_colorbars(
    context: Context, scales: tuple[ColorScale, ...], beside: Rect
) -> list[ColorbarLayout]:
    """Stack a bar for each scale to the right of `beside`. Return none if they do not fit."""
    gap = _STACK_GAP * context.small
    height = (beside.height - gap * (len(scales) - 1)) / len(scales)
    height = min(height, _MAX_LENGTH * context.small)
    bars = []
    for index, scale in enumerate(scales):
        bar = _lay_out_vertical(context, scale, _get_edits(context, index, scale), height)
        if bar is None:
            return []
        bars.append(
            bar.move(beside.right + _GAP * context.small, beside.top + index * (height + gap))
        )
    # The labels of stacked bars line up, whatever the width of their ticks.
    x = max(bar.label.x for bar in bars)
    return [bar._replace(label=bar.label._replace(x=x)) for bar in bars]


def _lay_out_vertical(
    context: Context, scale: ColorScale, edits: ColorbarEdits, height: float
) -> ColorbarLayout | None:
    """Lay out one bar under its key, from (0, 0). Return None if `height` is too small."""
    font, em = context.style.font, context.small
    key = _lay_out_key(context, scale, 0, 0)
    top = key.bounds.bottom + _KEY_GAP * em if key.names else 0.0
    rect = Rect(0, top, _get_thickness(scale) * em, height)

    size = edits.tick_size or em
    if rect.height < _TICK_SPACING * em:
        return None
    ticks = choose_ticks(scale, *edits.limits, int(rect.height / size / _TICK_SPACING) or 1)
    widest = font.widest(edits.ticks or [text for _, text in ticks])
    left = rect.right + (TICK_MARK + TICK_PAD + widest * SLACK) * size + _LABEL_GAP * em

    label_size, text = edits.label.size or em, edits.label.text
    if text is None:
        text = _wrap_label(context, scale.label, label_size, rect.height)
    lines = len(text.splitlines())
    if lines > _MAX_LABEL_LINES and not context.edits.colorbars:  # an existing bar cannot turn
        return None
    depth = label_size * font.line * lines
    label = Label(text, left + depth / 2, rect.middle[1], label_size, "center", "muted", 90)
    bounds = Rect(0, min(0, top - size / 2), max(left + depth, key.bounds.right), height + size / 2)
    return ColorbarLayout(rect, True, ticks, size, label, bounds, key.names, key.swatches)


def lay_out_horizontal_colorbars(
    context: Context, scales: tuple[ColorScale, ...], width: float, stacked: bool
) -> tuple[list[ColorbarLayout], Rect]:
    """Lay out a small bar for each scale from (0, 0), and also return their joint bounds.

    With `stacked`, each label stands above its bar, and each bar under the last. Otherwise
    everything is in one row.
    """
    bars: list[ColorbarLayout] = []
    x = y = 0.0
    for index, scale in enumerate(scales):
        edits = _get_edits(context, index, scale)
        bars.append(_lay_out_horizontal(context, scale, edits, width, stacked).move(x, y))
        bounds = bars[-1].bounds
        x, y = (x, bounds.bottom) if stacked else (bounds.right + _GAP * context.small, y)
    return bars, enclose([Rect(0, 0, 0, 0), *(bar.bounds for bar in bars)])


def _lay_out_horizontal(
    context: Context, scale: ColorScale, edits: ColorbarEdits, width: float, stacked: bool
) -> ColorbarLayout:
    """Lay out one bar from (0, 0), after its label and before its key."""
    font, em = context.style.font, context.small
    size = edits.tick_size or em
    stacked = stacked or not edits.label_centered  # loc="right" would put it on top of the bar
    ticks = choose_ticks(scale, *edits.limits, 0)
    widths = [font.width(text) * size * SLACK for _, text in ticks]
    # Each label is centred on its tick, and the middle one of three on the bar.
    needed = max(left + right for left, right in pairwise([*widths, 0])) / 2 + size
    length = max(_HORIZONTAL_LENGTH * em, (len(ticks) - 1) * needed)
    key_left = (widths[0] + widths[-1]) / 2 + length + (_LABEL_GAP * em if scale.hue_names else 0)
    key_bounds, thickness = (
        _lay_out_key(context, scale, key_left, 0).bounds,
        _get_thickness(scale) * em,
    )
    bar_top = max((key_bounds.height - thickness) / 2, _LABEL_GAP * em)  # centred on its key
    bar = Rect(0, 0, length, thickness).move(widths[0] / 2, bar_top)

    label_size, text = edits.label.size or em, edits.label.text
    if text is None:
        text = _wrap_label(context, scale.label, label_size, width - key_bounds.right - em / 2)
        if stacked := stacked or len(text.splitlines()) > _MAX_LABEL_LINES:
            text = _wrap_label(context, scale.label, label_size, width)
    label_width = font.widest([text]) * label_size * SLACK
    label_height = label_size * font.line * len(text.splitlines())
    y = label_height / 2 if stacked else max(bar.middle[1], label_height / 2)
    label = Label(text, 0, y, label_size, "left", "muted")

    left, top = (0.0, label_height) if stacked else (label_width + em / 2, 0.0)
    bar = bar.move(left, top)
    key = _lay_out_key(context, scale, left + key_left, top)
    bottom = max(bar.bottom + size * (TICK_MARK + TICK_PAD + 1), label_height, key.bounds.bottom)
    bounds = Rect(0, 0, max(key.bounds.right, label_width), bottom)
    return ColorbarLayout(bar, False, ticks, size, label, bounds, key.names, key.swatches)


def _lay_out_key(context: Context, scale: ColorScale, left: float, top: float) -> _Key:
    """Lay out a swatch and a name for each hue, if the scale has two and words= names both."""
    font, em = context.style.font, context.small
    names, swatches, bounds = [], [], Rect(left, top, left, top)
    for line, name in enumerate(scale.hue_names if all(scale.hue_names) else ()):
        x, y = left + (_SWATCH + _LABEL_GAP) * em, top + (0.5 + line * font.line) * em
        names.append(Label(name, x, y, em, tone="muted"))
        swatches.append(Rect(left, y - _SWATCH * em / 2, left + _SWATCH * em, y + _SWATCH * em / 2))
        right = max(bounds.right, x + font.width(name) * em * SLACK)
        bounds = Rect(left, top, right, y + em / 2)
    return _Key(tuple(names), tuple(swatches), bounds)


def _wrap_label(context: Context, label: str, size: float, room: float) -> str:
    limit = min(max(room / size / SLACK, _MIN_LABEL_WIDTH), _MAX_LABEL_WIDTH)
    return "\n".join(wrap_evenly(label, context.style.font, limit))


def _get_thickness(scale: ColorScale) -> float:
    return _THICKNESS if scale.error_cmap is None else _TWO_HUE_THICKNESS


def _get_edits(context: Context, index: int, scale: ColorScale) -> ColorbarEdits:
    if context.edits.colorbars:
        return context.edits.colorbars[index]
    return ColorbarEdits(True, (scale.vmin, scale.vmax))


def choose_ticks(scale: ColorScale, vmin: float, vmax: float, intervals: int) -> Ticks:
    """Return round values that cut the bar into at most `intervals` parts, with their labels.

    For 0 intervals, return the two ends, and the middle of a scale that is not linear.
    """
    is_clipped = scale.largest > vmax * (1 + 1e-9)
    values = [vmin, vmax] if not intervals or is_clipped or scale.signed else [vmin]
    values += [0.0] if vmin < 0 < vmax and (intervals or scale.signed) else []
    if vmax > max(vmin, 0) and not scale.signed and (intervals or scale.kind == "sqrt"):
        intervals = min(intervals, MAX_INTERVALS) or 2
        locate = _make_locator(scale, vmin, vmax)
        for value in _list_round_values(scale, vmax, intervals):
            gaps = (abs(locate(value) - locate(other)) for other in values if value > vmin)
            if min(gaps, default=0) * intervals >= 0.7:
                values.append(value)
    return tuple(
        (value, ("≥" if is_clipped and value == vmax else "") + scale.formatter(value))
        for value in sorted(set(values))
    )


def _make_locator(scale: ColorScale, vmin: float, vmax: float) -> Callable[[float], float]:
    """Return a function that gives roughly how far along the bar a value lies, from 0 to 1."""
    if scale.kind == "log":
        start = max(scale.log_start / 2, vmin)
        return lambda value: math.log(max(value, start) / start) / (math.log(vmax / start) or 1)
    power = 0.5 if scale.kind == "sqrt" else 1.0
    return lambda value: float(((value - vmin) / (vmax - vmin)) ** power)


def _list_round_values(scale: ColorScale, vmax: float, intervals: int) -> list[float]:
    """Return candidates for ticks, the best first."""
    highest = math.floor(math.log10(vmax) + 1e-9)
    if scale.kind == "log":  # whole decades first, and then what fits between them
        powers = range(highest, math.floor(math.log10(scale.log_start)) - 1, -1)
        values = (float(f"{digit}e{power}") for digit in (1, 5, 2) for power in powers)
        return [at for at in values if max(scale.log_start, scale.is_integer) <= at <= vmax]
    powers = range(highest - 2, highest + 1)
    steps = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 2.5, 5)]
    steps = [step for step in steps if step.is_integer() or not scale.is_integer] or [vmax]
    if scale.kind == "sqrt":  # evenly spaced along the bar, such as 100%, 50%, 25% and 5%
        targets = (vmax * (step / intervals) ** 2 for step in range(intervals, 0, -1))
        steps = [step for step in steps if step <= vmax * (1 + 1e-9)] or [vmax]
        return [min(steps, key=lambda step: abs(math.log(step / at))) for at in targets]
    step = next((step for step in steps if vmax / step < intervals + 0.999), vmax)
    return [step * n for n in range(int(vmax / step + 1e-9), 0, -1)] or [vmax]
