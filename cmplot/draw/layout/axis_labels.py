"""Wrap and measure the two axis labels, which stand outside the tick labels."""

import math
from typing import NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import AxisEdits
from cmplot.draw.layout.geometry import Label
from cmplot.draw.layout.tick_labels import Ticks
from cmplot.draw.spec import AxisSpec
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import wrap

# Lengths in ems.
_PAD, _LINE_HEIGHT, _MIN_WRAP_WIDTH = 0.32, 1.05, 8.0
# A label moves in by up to _MAX_INSET if the tick labels within _CLEARANCE of it are short.
_CLEARANCE, _MAX_INSET = 2.0, 1.5


class AxisLabel(NamedTuple):
    """An axis label that is wrapped and measured, but not yet positioned."""

    label: Label
    length: float  # along the axis
    height: float
    depth: float  # the height and the pad, or 0 if the label is empty


def measure_axis_label(
    context: Context, axis: AxisSpec, edits: AxisEdits, length: float
) -> AxisLabel:
    """Wrap and measure the label of an axis of this length."""
    style, text = context.style, edits.label.text
    font = edits.label.font or style.label_font
    size = style.limit_size(context.choices.size * style.label_scale)
    if context.in_axes:
        size = style.axes_label_size
    size = edits.label.size or style.enlarge_for_scripts(size, [axis.label])
    if text is None:
        limit = math.inf if context.spec.is_grid else max(length / size, _MIN_WRAP_WIDTH)
        text = "\n".join(wrap(axis.label, font, limit)) if context.shows("labels") else ""
    label = Label(text, 0, 0, size, "center", rotation=90 if axis is context.spec.rows else 0)
    pad = _PAD * size if edits.labelpad is None else edits.labelpad
    ems = _LINE_HEIGHT + text.count("\n") * font.line + sum(font.measure_tall_math(text))
    depth = ems * size + pad if text else 0
    return AxisLabel(label, font.width(text) * size * SLACK, ems * size, depth)


def measure_ticks_near_label(
    context: Context, ticks: Ticks, edits: AxisEdits, label: AxisLabel, length: float
) -> float:
    """Return how far the tick labels extend next to the axis label.

    This is less than ``ticks.depth`` if the longest names are far from the middle of the axis.
    """
    if not edits.label1:
        return 0.0
    is_plain = ticks.kind == "names" and edits.rotation is None and not context.spec.is_grid
    if not (is_plain and edits.label_centered) or label.length > length:
        return ticks.depth
    font = edits.names.font or context.style.font
    angle = math.radians(90 if label.label.rotation else ticks.rotation)  # from the axis
    half_length = label.length / 2 + _CLEARANCE * ticks.size
    widths = [font.width(text) * ticks.size for text in ticks.labels]
    widest_nearby = 0.0
    for position, width in zip(ticks.positions, widths, strict=True):
        end = edits.view.locate(position, length) - length / 2
        start = end - width * math.cos(angle)  # a slanted name ends at its tick
        if end > -half_length and start < half_length:
            widest_nearby = max(widest_nearby, width)
    inset = (max(widths, default=0) - widest_nearby) * math.sin(angle)
    return ticks.depth - min(inset, _MAX_INSET * label.label.size)
