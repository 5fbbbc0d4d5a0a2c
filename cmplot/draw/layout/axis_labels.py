"""The labels of the two axes, which stand beyond their names."""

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
_PAD, _LINE_HEIGHT, _SHORTEST_LINE = 0.32, 1.05, 8.0
_CLEARANCE, _DEEPEST_TUCK = 2.0, 1.5  # of a label that is tucked in beside short names
_USUAL_LABELPAD = 4.0  # points: matplotlib's, which is meant for larger text


class AxisLabel(NamedTuple):
    """A label that is wrapped and measured, but not yet placed."""

    label: Label
    length: float
    height: float
    depth: float  # its height with its pad, or 0 if it is empty


def measure_axis_label(
    context: Context, axis: AxisSpec, edits: AxisEdits, length: float
) -> AxisLabel:
    """Wrap the label of an axis of this length."""
    style = context.style
    text = edits.label.text
    font = edits.label.font or context.style.label_font
    size = style.limit_size(context.choices.size * style.label_scale)
    size = edits.label.size or style.enlarge_for_scripts(size, [axis.label])
    if text is None:
        limit = math.inf if context.spec.is_grid else max(length / size, _SHORTEST_LINE)
        text = "\n".join(wrap(axis.label, font, limit)) if context.shows("labels") else ""
    label = Label(text, 0, 0, size, "center", rotation=90 if axis is context.spec.rows else 0)
    pad = _PAD * size if edits.label_pad == _USUAL_LABELPAD else edits.label_pad
    height = size * (
        _LINE_HEIGHT + text.count("\n") * font.line + sum(font.measure_tall_math(text))
    )
    return AxisLabel(label, font.width(text) * size * SLACK, height, height + pad if text else 0)


def measure_names_at(
    context: Context, ticks: Ticks, edits: AxisEdits, label: AxisLabel, length: float
) -> float:
    """Give how far the names reach where their label stands, which may be less than the longest."""
    if not edits.near:
        return 0.0
    is_plain = ticks.kind == "names" and edits.rotation is None and not context.spec.is_grid
    if not is_plain or label.length > length:
        return ticks.depth
    font = edits.names.font or context.style.font
    angle = math.radians(90 if label.label.rotation else ticks.rotation)  # from the axis
    reach = label.length / 2 + _CLEARANCE * ticks.size
    widths, near = [font.width(text) * ticks.size for text in ticks.labels], [0.0]
    for position, width in zip(ticks.positions, widths, strict=True):
        start = edits.view.locate(position, length) - length / 2  # a slanted name trails back
        if start > -reach and start - width * math.cos(angle) < reach:
            near.append(width)
    saved = (max(widths, default=0) - max(near)) * math.sin(angle)
    return ticks.depth - min(saved, _DEEPEST_TUCK * label.label.size)
