"""Colour bars: upright beside the matrices, or small and level for a corner."""

import math
from typing import NamedTuple

import numpy as np

from cmplot.draw.colormaps import make_norm
from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import ColorbarEdits
from cmplot.draw.layout.geometry import Label, Rect, enclose
from cmplot.draw.spec import ColorScale
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import wrap_evenly

# Lengths in ems.
TICK_MARK, TICK_PAD = 0.25, 0.2
_GAP, _THICKNESS, _LEVEL_THICKNESS = 1.1, 0.95, 0.6
_STACK_GAP, _LABEL_GAP, _LEVEL_DROP = 2.0, 0.3, 0.25
_LONGEST, _LEVEL_LENGTH, _TICK_SPACING = 52.0, 5.0, 3.2
_SHORTEST_LABEL, _LONGEST_LABEL = 4.5, 32.0
_MOST_LABEL_LINES = 2  # beside an upright bar


class ColorbarLayout(NamedTuple):
    """One colour bar."""

    rect: Rect
    is_vertical: bool
    ticks: tuple[tuple[float, str], ...]
    size: float
    label: Label
    bounds: Rect

    def move(self, x: float, y: float) -> "ColorbarLayout":
        """Give this colour bar, moved right and down."""
        rect, bounds = self.rect.move(x, y), self.bounds.move(x, y)
        return self._replace(rect=rect, bounds=bounds, label=self.label.move(x, y))


def lay_out_vertical_colorbars(
    context: Context, scales: tuple[ColorScale, ...], beside: Rect
) -> list[ColorbarLayout]:
    """Stack a bar for each scale right of `beside`. Give none if they would be too short."""
    font, small, count = context.style.font, context.small, len(scales)
    gap = _STACK_GAP * small
    length = min((beside.height - gap * (count - 1)) / count, _LONGEST * small / count)
    if length < _TICK_SPACING * small:
        return []
    edits = [_get_edits(context, index, scale) for index, scale in enumerate(scales)]
    size = max(each.tick_size or small for each in edits)
    most = int(length / size / _TICK_SPACING) or 1
    ticks = [
        choose_ticks(scale, *each.limits, most) for scale, each in zip(scales, edits, strict=True)
    ]
    texts = [
        text
        for own, each in zip(ticks, edits, strict=True)
        for text in each.ticks or dict(own).values()
    ]
    rect = Rect(0, 0, _THICKNESS * small, length)
    rect = rect.move(
        beside.right + _GAP * small, beside.middle[1] - (length * count + gap * (count - 1)) / 2
    )
    x = rect.right + size * (TICK_MARK + TICK_PAD + font.widest(texts) * SLACK) + _LABEL_GAP * small
    bars = []
    for scale, each, own in zip(scales, edits, ticks, strict=True):
        label_size, text = each.label.size or small, each.label.text
        if text is None:
            text = "\n".join(
                wrap_evenly(scale.label, font, max(length / label_size / SLACK, _SHORTEST_LABEL))
            )
        if len(text.splitlines()) > _MOST_LABEL_LINES and not context.edits.colorbars:
            return []
        height = label_size * font.line * len(text.splitlines())
        label = Label(text, x + height / 2, rect.middle[1], label_size, "center", "muted", 90)
        bounds = Rect(rect.left, rect.top - size / 2, x + height, rect.bottom + size / 2)
        bars.append(ColorbarLayout(rect, True, own, size, label, bounds))
        rect = rect.move(0, length + gap)
    return bars


def lay_out_horizontal_colorbars(
    context: Context, scales: tuple[ColorScale, ...], width: float, stacked: bool
) -> tuple[list[ColorbarLayout], Rect]:
    """Lay out a small bar for each scale, after its label, from (0, 0). Give their bounds too."""
    font, small = context.style.font, context.small
    if not scales:
        return [], Rect(0, 0, 0, 0)
    edits = [_get_edits(context, index, scale) for index, scale in enumerate(scales)]
    ticks = [choose_ticks(s, *e.limits, 0) for s, e in zip(scales, edits, strict=True)]
    size = max(each.tick_size or small for each in edits)
    widths = [[font.width(text) * size * SLACK for _, text in each] for each in ticks]
    needed = max(sum(each) - (each[0] + each[-1]) / 2 + size * len(each) for each in widths)
    length = max(_LEVEL_LENGTH * small, needed)
    before, after = (max(each[end] for each in widths) / 2 for end in (0, -1))
    limit = min(max((width - length - after) / small / SLACK - 1, _SHORTEST_LABEL), _LONGEST_LABEL)
    texts = [
        "\n".join(wrap_evenly(scale.label, font, limit))
        if each.label.text is None
        else each.label.text
        for scale, each in zip(scales, edits, strict=True)
    ]
    x = y = 0.0
    bars = []
    for text, each, own in zip(texts, edits, ticks, strict=True):
        label_size, lines = each.label.size or small, text.count("\n") + 1
        indent = font.widest(texts if stacked else [text]) * label_size * SLACK
        start = x + indent + small / 2 + (before if lines > 1 else 0)
        start = max(start, x + before)
        rect = Rect(0, 0, length, _LEVEL_THICKNESS * small).move(start, y + _LEVEL_DROP * small)
        height = label_size * font.line * lines
        bottom = max(rect.bottom + size * (TICK_MARK + TICK_PAD + 1), y + height)
        label = Label(text, x + indent, y + height / 2, label_size, "right", "muted")
        bars.append(
            ColorbarLayout(rect, False, own, size, label, Rect(x, y, rect.right + after, bottom))
        )
        x, y = (x, bottom) if stacked else (rect.right + after + _GAP * small, y)
    return bars, enclose(bar.bounds for bar in bars)


def _get_edits(context: Context, index: int, scale: ColorScale) -> ColorbarEdits:
    if context.edits.colorbars:
        return context.edits.colorbars[index]
    return ColorbarEdits(True, (-scale.vmax if scale.signed else 0.0, scale.vmax))


def choose_ticks(
    scale: ColorScale, vmin: float, vmax: float, most: int
) -> tuple[tuple[float, str], ...]:
    """Choose round values that are at least ``1 / most`` of the bar apart; for 0, only its ends."""
    is_clipped = scale.largest > vmax * (1 + 1e-9)
    ends = [vmin, vmax] if not most or is_clipped or scale.signed else [vmin]
    values = [*ends, *([0.0] if vmin < 0 < vmax else [])]
    if most and vmax > 0 and not scale.signed:
        values += [value for value in _find_round_values(scale, vmax, most) if value > vmin]
    places = (np.array(values) - vmin) / ((vmax - vmin) or 1)
    if scale.kind != "linear" and most:
        norm = make_norm(scale)
        norm.vmin, norm.vmax = vmin, vmax
        places = np.asarray(norm(np.array(values)))
    kept: dict[float, float] = {}
    for value, place in zip(values, places.tolist(), strict=True):
        if value in ends or all(abs(place - other) * (most or 3) >= 0.7 for other in kept.values()):
            kept[value] = place
    return tuple(
        (value, ("≥" if is_clipped and abs(value) == vmax else "") + scale.formatter(value))
        for value in sorted(kept)
    )


def _find_round_values(scale: ColorScale, vmax: float, most: int) -> list[float]:
    highest = math.floor(math.log10(vmax) + 1e-9)
    if scale.kind == "log":
        least = max(scale.least, 1) if scale.whole else scale.least
        return [10.0**p for p in range(highest, math.ceil(math.log10(least) - 1e-9) - 1, -1)]
    for step in (d * 10.0**p for p in (highest - 1, highest) for d in (1, 2, 2.5, 5)):
        if vmax / step < min(most, 4) + 0.999 and (step.is_integer() or not scale.whole):
            return [step * n for n in range(int(vmax / step + 1e-9), 0, -1)] or [vmax]
    return [vmax]
