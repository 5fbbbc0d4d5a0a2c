"""How a figure writes the values of a metric: alone, as intervals, as changes and on an axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.table_spec import Ticks
from cmplot.draw.values import Floats
from cmplot.formatting.numerals import NumberFormat, NumberFormatter
from cmplot.plots.parts.cells import list_count_decimals, list_count_formatters
from cmplot.plots.request import Request
from cmplot.tables.metrics import MetricSpec

# Where the numbers stand decides what ``decimals=`` does to them. A "strip" matches the cells
# beside it. A "summary" may gain decimals but never loses any. A table that is "alone" has no
# cells, so the option is meant for all of its numbers.
Place = Literal["summary", "strip", "alone"]

_MAX_EXTRA_DECIMALS = 3
_MAX_TICK_STEPS = 7
_MAX_WIDENING = 1.35  # of an axis, for the sake of rounder ticks


@dataclass(frozen=True)
class MetricFormat:
    """Makes the formatters for one metric of some matrices."""

    request: Request
    metric: MetricSpec
    matrices: Sequence[ConfusionMatrix]
    place: Place = "summary"

    @cached_property
    def numbers(self) -> NumberFormat:
        """The figure's number format, as it applies in this place."""
        numbers = self.request.numbers
        return numbers.for_summary() if self.place == "summary" else numbers

    @property
    def is_count(self) -> bool:
        """True if the values are written like the counts in the cells. Their means are not."""
        return self.metric.unit == "count" and not self.metric.default_decimals

    def value(self, extra: int = 0, unit: bool = True) -> NumberFormatter:
        """Return a formatter for values, with `extra` decimals unless the user has fixed them."""
        if self.metric.unit == "share":
            return self.numbers.share(extra, unit)
        if self.is_count:
            return list_count_formatters(self.request, *self.matrices)[0]
        return self.numbers.number(self._choose_decimals(extra))

    def change(self, extra: int = 0) -> NumberFormatter:
        """Return a formatter for changes. A percentage changes by percentage points."""
        if self.metric.unit == "share":
            return self.numbers.share_change(extra)
        if self.is_count:
            return self.numbers.change(list_count_decimals(self.matrices, self.numbers.decimals)[0])
        return self.numbers.change(self._choose_decimals(extra))

    def tick(self, unit: bool = True) -> NumberFormatter:
        """Return a formatter for the ticks on an axis."""
        if self.metric.unit != "share":
            return partial(_format_tick, self.numbers, 1, "")
        return partial(_format_tick, self.numbers, self.numbers.factor, self.numbers.unit * unit)

    def interval(self, low: float, high: float) -> str:
        """Format an interval without its unit, or return "" if there is none."""
        if math.isclose(low, high):  # the value is given, like the prevalence after reweighting
            return ""
        formatters = map(self._interval_end, range(_MAX_EXTRA_DECIMALS + 1))
        return self.request.words.interval(low, high, formatters)

    def change_interval(self, low: float, high: float) -> str:
        """Format the interval of a change, or return "" if there is none."""
        formatters = map(self.change, range(_MAX_EXTRA_DECIMALS + 1))
        return self.request.words.interval(low, high, formatters)

    def _interval_end(self, extra: int) -> NumberFormatter:
        # Fixed decimals round plainly. Unlike a value, an end of 100.0 does not claim perfection.
        if self.metric.unit == "share":
            fixed = replace(self.numbers, decimals=self.numbers.share_decimals(extra))
            return fixed.share(unit=False)
        decimals = self._choose_decimals(extra)
        return replace(self.numbers, decimals=decimals).number(decimals)

    def _choose_decimals(self, extra: int) -> int:
        # The decimals of a percentage say nothing about how to round a κ or an AUC beside it.
        is_comparable = self.place == "strip" and not self.numbers.percent
        if self.numbers.decimals is not None and (is_comparable or self.place == "alone"):
            return self.numbers.decimals
        return max(self.metric.default_decimals + extra, 0)


def _format_tick(numbers: NumberFormat, factor: int, unit: str, value: float) -> str:
    """Format a tick with all of its digits, which on the axis of a narrow interval may be many."""
    text = np.format_float_positional(round(value * factor, 10), precision=10, fractional=False)
    decimals = len(text.partition(".")[2].rstrip("0"))
    return numbers.number(decimals)(float(text)) + unit if float(text) else "0"


def format_spread(format_change: NumberFormatter, sd: float, sign: str = "±") -> str:
    """Format a standard deviation, such as "±1.2", or return "" if there is none.

    It is written like a change, which has no unit and may round to zero.
    """
    return "" if math.isnan(sd) else sign + format_change(round(sd, 14)).removeprefix("+")


def choose_metric_ticks(values: Floats, max_steps: int) -> list[float]:
    """Return round ticks whose ends enclose `values`. Every step divides 1, so shares end there."""
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    power = math.floor(math.log10(high - low or abs(high) / 10 or 0.1))
    for step in (d * 10.0**p for p in (power - 1, power, power + 1) for d in (1, 2, 2.5, 5)):
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= max_steps:
            break
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return [float(f"{step * n:.12g}") for n in range(first, last + 1)]


def list_axes(
    values: Floats, format_tick: NumberFormatter, format_last: NumberFormatter, log: bool = False
) -> tuple[Ticks, ...]:
    """Return axes for a graph of `values`, from the one with most ticks to one with only its ends.

    They span the values closely, so that short intervals can be seen. A `log` axis includes 1.
    """
    if log:
        powers = np.log10(np.append(values[np.isfinite(values) & (values > 0)], 1))
        first, last = math.floor(powers.min()), math.ceil(powers.max())
        choices = [[10.0**power for power in range(first, max(last, first + 1) + 1)]]
    else:
        choices = [choose_metric_ticks(values, steps) for steps in range(_MAX_TICK_STEPS, 1, -1)]
        choices = [each for each in choices if np.ptp(each) <= _MAX_WIDENING * np.ptp(choices[0])]
    choices += [each[::2] for each in choices if len(each) % 2 and 0 not in each[1::2]]
    choices.append([choices[0][0], choices[0][-1]])
    axes = (
        (*((at, format_tick(at)) for at in others), (last, format_last(last)))
        for *others, last in choices
    )
    return tuple(dict.fromkeys(axes))
