"""The strips of per-class metrics."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cmplot.draw.table_spec import Strip, StripFormat
from cmplot.draw.values import Floats
from cmplot.formatting.numerals import NumberFormatter
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.metrics import (
    TOTALS,
    choose_form,
    choose_ticks,
    find_interval,
    spell_interval,
    spell_tick,
)
from cmplot.plots.parts.view import MatrixView
from cmplot.plots.request import Request
from cmplot.stats.catalog import Metric

_MOST_WITH_RANGES = 12  # classes whose intervals are printed as well as drawn


def make_strips(
    request: Request,
    shown: Sequence[MatrixView],
    metric: Metric,
    level: float | None,
    optional: bool,
) -> list[Strip]:
    """Make a strip of `metric` for each matrix, all on one scale."""
    is_total, first = metric.name in TOTALS, shown[0]
    classes = first.actual if metric.side == "row" else first.predicted
    is_blank = np.not_equal(first.cm.roles, "class")[classes] & (not is_total)
    found = []
    for each in shown:
        totals = each.cm.actual_totals if metric.side == "row" else each.cm.predicted_totals
        is_plain_sum = is_total and each.cm.values == "counts"
        arrays = (
            totals if is_plain_sum else each.cm.metric(metric.name),
            *(find_interval(each.cm, metric, level) or ()),
        )
        found.append(np.where(is_blank, np.nan, np.array(arrays, dtype=float)[:, classes]))
    everything = np.concatenate(found, axis=None)
    finite = everything[np.isfinite(everything)]
    limits = (0.0, 1.0)
    if any(len(arrays) > 1 for arrays in found):
        ticks = choose_ticks(finite, (0, 1) if metric.unit == "share" else (-np.inf, np.inf))
        limits = ticks[0], ticks[-1]
    elif metric.unit != "share":
        ticks = choose_ticks(np.append(finite, 0))
        limits = (
            ticks[0],
            ticks[-1] if metric.unit != "count" else float(finite.max(initial=0)) or 1.0,
        )

    strips, forms = [], _list_forms(request, metric, shown)
    for each, (values, *interval) in zip(shown, found, strict=True):
        formats = [
            StripFormat(header, partial(_spell, form, values, is_blank, ()))
            for header, form in forms
        ]
        if interval and len(classes) <= _MOST_WITH_RANGES:
            ranges = [
                spell_interval(request, metric, each.cm, *ends)
                for ends in zip(*interval, strict=True)
            ]
            formats.insert(
                0, StripFormat(forms[0][0], partial(_spell, forms[0][1], values, is_blank, ranges))
            )
        strips.append(
            Strip(
                metric.asked_as,
                (metric.side == "row") != first.is_transposed,
                values,
                tuple(formats),
                limits,
                partial(_spell_limits, request, metric.unit == "share"),
                (interval[0], interval[1]) if interval else None,
                is_total,
                optional,
                bool(interval),
            )
        )
    return strips


def _list_forms(
    request: Request, metric: Metric, shown: Sequence[MatrixView]
) -> list[tuple[str, NumberFormatter]]:
    """Give each header and way to spell the values, from the fullest to the leanest."""
    label, cm = request.words(metric.label), shown[0].cm
    if metric.unit == "count":
        return [
            (label, form) for form in list_count_formatters(request, *(each.cm for each in shown))
        ]
    forms = [(label, choose_form(request, metric, cm, extra)) for extra in (0, -1)]
    if metric.unit == "share" and request.annot != "fraction":
        header = request.words("{metric} %", metric=label)
        forms.append((header, choose_form(request, metric, cm, -1, unit="")))
    return forms


def _spell(
    form: NumberFormatter, values: Floats, is_blank: Floats, ranges: Sequence[str], at: int
) -> str:
    text = "" if is_blank[at] else form(values[at])
    return f"{text}\n{ranges[at]}" if ranges and ranges[at] else text


def _spell_limits(request: Request, is_share: bool, low: float, high: float) -> str:
    start, end = spell_tick(request, is_share, low, unit=""), spell_tick(request, is_share, high)
    return request.words("{low} to {high}", low=start, high=end) if low < 0 else f"{start}–{end}"
