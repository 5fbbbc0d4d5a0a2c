"""Per-class metrics as strips that line up with a matrix's rows or columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from cmplot.core.digits import Form
from cmplot.draw.cell_text import cell_for, tightest_cell
from cmplot.draw.colour import RGB, Floats, mix, readable
from cmplot.draw.ink import Ink
from cmplot.draw.layout import COST_DIGIT, COST_STRIP_VALUES, Rect
from cmplot.draw.render import SHIFT, Align
from cmplot.draw.theme import Theme
from cmplot.draw.typeface import LINE, Typeface, quarter
from cmplot.draw.view import Span
from cmplot.draw.wrapping import wrap

GAP = 0.5  # before each strip, in ems
_LEAST_ROW = 1.35  # ems of pitch below which a strip is plain bars


class Format(NamedTuple):
    form: Form
    unit: str = ""  # goes in the heading when the values have no room for it


@dataclass(frozen=True, eq=False)
class Strip:
    """One value a class, in the order shown."""

    face: Typeface
    name: str
    label: str
    beside: bool  # beside the rows; otherwise below the columns
    values: Floats
    formats: Sequence[Format]  # from the fullest to the leanest
    top: float  # the value of a full bar
    scale: str  # says so, when the bars stand alone
    bars: bool = True  # whether values come with bars
    interval: tuple[Floats, Floats] | None = None
    blank: int | None = None  # a position that is not a class

    @cached_property
    def widths(self) -> list[float]:
        """Of the widest value in each format, in ems."""
        values = np.unique(self.values).tolist()
        return [self.face.widest(map(form, values)) for form, _ in self.formats]

    def texts(self, level: int, classes: range) -> list[str]:
        form = self.formats[min(level, len(self.formats) - 1)].form
        return ["" if index == self.blank else form(self.values.item(index)) for index in classes]


@dataclass(frozen=True)
class StripPlan:
    """How one strip is drawn in every matrix of a figure."""

    beside: bool
    level: int | None  # which format, or None for plain bars
    size: float
    heading: str
    heading_size: float
    heading_width: float
    text_width: float
    text_lane: float  # the part of its thickness where values stand clear of the bars, if any
    thickness: float
    cost: float

    @property
    def heading_height(self) -> float:
        return (self.heading.count("\n") + 1) * LINE * self.heading_size


def natural_cell(strips: Sequence[Strip], size: float) -> float:
    """The cell that the values below the columns would like."""
    widths = [strip.widths[0] for strip in strips if not strip.beside]
    return cell_for(max(widths, default=0), 1.0, size)


def plan_strips(
    strips: Sequence[Sequence[Strip]], theme: Theme, cell: float, size: float, value_size: float
) -> list[StripPlan]:
    """A plan for each strip. ``strips[i]`` is the same metric in each of the figure's matrices."""
    roomy = cell >= _LEAST_ROW * theme.floor
    value_size = max(min(value_size, cell / _LEAST_ROW), theme.floor)

    def width(same: Sequence[Strip], level: int) -> float:
        return max(strip.widths[min(level, len(strip.widths) - 1)] for strip in same)

    def fullest(same: Sequence[Strip]) -> int | None:
        if not roomy or same[0].beside:
            return 0 if roomy else None
        levels = range(len(same[0].formats))
        fitting = (n for n in levels if tightest_cell(width(same, n), 0, theme.floor) <= cell)
        return next(fitting, None)

    levels = [fullest(same) for same in strips]
    # Recall and precision read best with the same decimals, in the same size.
    level = max((n for n in levels if n is not None), default=0)
    for same, own in zip(strips, levels, strict=True):
        if own is not None and not same[0].beside:
            fitted = 0.88 * cell / width(same, level)
            value_size = max(min(value_size, quarter(fitted)), theme.floor)
    return [
        _plan(same[0], theme, size, None, 0, value_size)
        if own is None
        else _plan(same[0], theme, size, level, width(same, level) * value_size, value_size)
        for same, own in zip(strips, levels, strict=True)
    ]


def _plan(
    strip: Strip, theme: Theme, size: float, level: int | None, text: float, value_size: float
) -> StripPlan:
    heading_size = theme.scaled(size, 0.9)
    unit = strip.scale if level is None else strip.formats[min(level, len(strip.formats) - 1)].unit
    words = wrap(strip.label, theme.face, 7 if strip.beside else 12)
    heading = "\n".join([*words, unit] if unit else words)
    heading_width = theme.face.widest([heading]) * heading_size
    lane = text + 0.6 * value_size if strip.beside else 1.6 * value_size
    if level is None:
        lane, thickness = 0.0, 3.2 * size
    elif strip.interval is not None:
        thickness = lane + (3.4 if strip.beside else 2.4) * size * (1.4 if size > 8 else 1)
    else:
        lane, thickness = (
            0.0,
            lane + (0.3 + 0.9 * (size > 8 and strip.beside)) * value_size * strip.bars,
        )
    least = heading_width if strip.beside else (heading.count("\n") + 1) * LINE * heading_size
    return StripPlan(
        strip.beside,
        level,
        value_size,
        heading,
        heading_size,
        heading_width,
        text,
        lane,
        max(thickness, least),
        cost=COST_STRIP_VALUES if level is None else COST_DIGIT * level / 2,
    )


def draw_strip(
    ax: Axes,
    ink: Ink,
    strip: Strip,
    plan: StripPlan,
    rect: Rect,
    span: Span,
    theme: Theme,
    hue: RGB,
) -> None:
    """Draw ``strip`` in ``rect``, and give ``ax`` the matching data coordinates."""
    # Bars grow away from the names: to the right, or upwards.
    origin = rect.x + plan.text_lane if strip.beside else rect.bottom - plan.text_lane
    length = (plan.thickness - plan.text_lane) * (1 if strip.beside else -1)
    limits = (-strip.top * plan.text_lane / abs(length), strip.top)
    ax.set_xlim(limits if strip.beside else (span.first, span.last))
    ax.set_ylim((span.last, span.first) if strip.beside else limits)

    classes = np.array([index for index in span.touched if index != strip.blank], dtype=int)

    def shapes(start: Floats | float, stop: Floats | float, half: float) -> Floats:
        """Each class's corners, from value ``start`` to ``stop`` and ``half`` a cell each way."""
        a, b = (origin + length * np.clip(np.divide(v, strip.top), 0, 1) for v in (start, stop))
        a, b, near, far = np.broadcast_arrays(
            a, b, span.at(classes - half), span.at(classes + half)
        )
        return np.column_stack([a, near, b, far] if strip.beside else [near, a, far, b])

    behind_text = plan.level is not None and not plan.text_lane
    fill = mix(theme.paper, hue, 0.3 if behind_text else 0.5 if strip.interval else 0.8)
    if strip.bars or not behind_text:
        thickest = (1.8 if strip.beside else 4.2 if behind_text else 1.8) * plan.size
        half = (
            0.5
            if span.pitch < 4
            else min(0.45 if behind_text and not strip.beside else 0.42, thickest / span.pitch / 2)
        )
        track = shapes(0.0, strip.top, half)
        if half == 0.5:
            track = np.hstack([track[:1, :2], track[-1:, 2:]])
        ink.boxes(track, theme.tint(0.07))
        bars = shapes(0.0, strip.values[classes], half)
        if behind_text and not strip.beside:  # a level edge would strike through the value
            bars = track.copy()
            bars[:, 2] -= (track[:, 2] - track[:, 0]) * (1 - strip.values[classes] / strip.top)
        ink.boxes(bars, fill, snap=span.pitch >= 2)
    if strip.interval is not None:
        low, high = (bound[classes] for bound in strip.interval)
        width = min(0.7, span.pitch / 3)
        apart = span.pitch >= 2  # otherwise they merge into a band, which must not hide the bars
        ink.lines(shapes(low, high, 0), theme.ink, width, 1.0 if apart else 0.3, snap=apart)
        if span.pitch >= 8:
            cap = min(0.2, 2.2 / span.pitch)
            ink.lines(np.vstack([shapes(low, low, cap), shapes(high, high, cap)]), theme.ink, width)
    if plan.level is not None:
        colour = readable(theme.ink, fill) if behind_text and strip.bars else theme.ink
        _write_values(
            ink, strip.texts(plan.level, span.inside), plan, rect, span, colour, strip.bars
        )

    if strip.beside:
        y = rect.y - 0.25 * plan.heading_size - plan.heading_height / 2
        align: Align = "center" if strip.bars or plan.level is None else "right"
        ink.text(
            rect.x + SHIFT[align] * rect.width,
            y,
            plan.heading,
            plan.heading_size,
            theme.muted,
            align,
        )


def _write_values(
    ink: Ink, texts: list[str], plan: StripPlan, rect: Rect, span: Span, colour: RGB, bars: bool
) -> None:
    if span.pitch < (_LEAST_ROW * plan.size if plan.beside else plan.text_width + 1) - 0.01:
        return  # zoomed out further than the whole matrix
    lane = plan.text_lane or plan.thickness
    # Over a bar, values end on a common edge that leaves the widest of them centred.
    end = (lane + plan.text_width) / 2 if plan.text_lane or bars else lane
    for along, text in zip(span.at(span.inside).tolist(), texts, strict=True):
        if plan.beside:
            ink.text(rect.x + end, along, text, plan.size, colour, "right")
        else:
            ink.text(along, rect.bottom - lane / 2, text, plan.size, colour, "center")
