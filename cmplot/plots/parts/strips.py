"""The strips of per-class metrics beside a matrix."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cmplot.draw.table_spec import Strip, StripFormat
from cmplot.draw.values import Floats, Indices
from cmplot.formatting.numerals import NumberFormatter
from cmplot.formatting.words import Words
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.metric_format import MetricFormat, choose_metric_ticks, format_spread
from cmplot.plots.parts.metrics import TOTALS, Confidence
from cmplot.plots.parts.view import MatrixView
from cmplot.plots.request import Request
from cmplot.tables.metrics import Key, MetricSpec

_MAX_WITH_SECOND_LINE = 12  # classes whose intervals are printed as well as drawn
_AXIS_STEPS = 4  # few, because only the two limits are printed, and they should be round
_MIN_BAR_SPREAD = 0.25  # bars that differ by less than this share of their axis look alike


def make_strips(
    request: Request,
    views: Sequence[MatrixView],
    metric: MetricSpec,
    confidence: Confidence,
    optional: bool,
    keys: Sequence[Key] = (),
) -> list[Strip]:
    """Make a strip of `metric` for each matrix, all on one scale.

    `keys` has the key of each matrix, if they came from a dict.
    """
    formats = MetricFormat(request, metric, [view.cm for view in views], "strip")
    classes, is_blank = _list_classes(views[0], metric)
    estimates = []
    for view, key in zip(views, keys or [()] * len(views), strict=True):
        rows = metric.estimates(view.cm, *confidence, key)
        if metric.name in TOTALS and view.cm.values == "counts":
            # These are the sums of the cells in the figure, including any abstentions.
            rows[:, 0] = view.cm.actual_totals if metric.side == "row" else view.cm.predicted_totals
        estimates.append(np.where(is_blank[:, None], np.nan, rows[classes]))
    limits, is_flat = _choose_axis(metric, np.concatenate(estimates))
    strips = []
    for rows in estimates:
        printed = rows if len(classes) <= _MAX_WITH_SECOND_LINE else rows[:0]
        intervals = [formats.interval(low, high) for _, low, high in printed.tolist()]
        strips.append(_make_strip(formats, views[0], rows, intervals, limits, is_flat, optional))
    return strips


def make_mean_strip(formats: MetricFormat, view: MatrixView, mean: Floats, sd: Floats) -> Strip:
    """Make a strip of each class's mean over folds, with its standard deviation as text."""
    classes, is_blank = _list_classes(view, formats.metric)
    rows = np.full((len(classes), 3), np.nan)
    rows[~is_blank, 0] = mean[classes][~is_blank]
    spreads = [format_spread(formats.change(), each) for each in sd[classes].tolist()]
    return _make_strip(formats, view, rows, spreads, *_choose_axis(formats.metric, rows), False)


def _list_classes(view: MatrixView, metric: MetricSpec) -> tuple[Indices, NDArray[np.bool_]]:
    """Return the positions along the strip, and which are not classes and so have only a total."""
    classes = view.actual if metric.side == "row" else view.predicted
    return classes, np.not_equal(view.cm.roles, "class")[classes] & (metric.name not in TOTALS)


def _choose_axis(metric: MetricSpec, estimates: Floats) -> tuple[tuple[float, float], bool]:
    """Return the limits for rows of (value, low, high), and whether bars would all look alike."""
    values = estimates[np.isfinite(estimates[:, 0]), 0]
    if not np.isnan(estimates[:, 1:]).all():  # unlike bars, whiskers need not start at 0
        ticks = choose_metric_ticks(estimates, _AXIS_STEPS)
    elif metric.unit == "count":
        ticks = [0.0, float(values.max(initial=0)) or 1.0]
    else:
        ticks = (
            [0.0, 1.0]
            if metric.unit == "share"
            else choose_metric_ticks(np.append(values, 0), _AXIS_STEPS)
        )
    spread = float(np.ptp(values)) if len(values) else 0.0
    return (ticks[0], ticks[-1]), spread < _MIN_BAR_SPREAD * (ticks[-1] - ticks[0])


def _make_strip(
    formats: MetricFormat,
    view: MatrixView,
    estimates: Floats,
    second_lines: Sequence[str],
    limits: tuple[float, float],
    is_flat: bool,
    optional: bool,
) -> Strip:
    metric, (values, low, high) = formats.metric, estimates.T
    is_blank = _list_classes(view, metric)[1]
    sample = {"share": 1.0, "coefficient": -0.888}.get(metric.unit)

    def make_format(header: str, formatter: NumberFormatter, lines: Sequence[str]) -> StripFormat:
        format_value = partial(_format_value, formatter, values, is_blank, lines)
        return StripFormat(header, format_value, "" if sample is None else formatter(sample))

    formatters = _list_formatters(formats)
    fullest = [make_format(*formatters[0], second_lines)] if any(second_lines) else []
    ticks, has_intervals = (formats.tick(unit=False), formats.tick()), not np.isnan(low).all()
    return Strip(
        metric.key,
        (metric.side == "row") != view.is_transposed,
        values,
        (*fullest, *(make_format(*each, ()) for each in formatters)),
        limits,
        partial(_format_limits, formats.request.words, *ticks, has_intervals),
        (low, high) if has_intervals else None,
        is_total=metric.name in TOTALS,
        optional=optional,
        is_flat=is_flat,
    )


def _list_formatters(formats: MetricFormat) -> list[tuple[str, NumberFormatter]]:
    """Return each header with its formatter, from the longest numbers to the shortest."""
    request, metric = formats.request, formats.metric
    header = metric.heading(request.words)
    if formats.is_count:
        return [(header, each) for each in list_count_formatters(request, *formats.matrices)]
    if metric.unit != "share" or not formats.numbers.percent:
        return [(header, formats.value(extra)) for extra in (0, 0, -1)]
    # As in the cells, the % sign goes before the decimal does.
    with_unit = request.words("{metric} %", metric=header)
    bare = [(with_unit, formats.value(extra, unit=False)) for extra in (0, -1)]
    return [(header, formats.value()), *bare]


def _format_value(
    formatter: NumberFormatter,
    values: Floats,
    is_blank: NDArray[np.bool_],
    second_lines: Sequence[str],
    at: int,
) -> str:
    if is_blank[at]:
        return ""
    text = formatter(values[at])
    return f"{text}\n{second_lines[at]}" if second_lines and second_lines[at] else text


def _format_limits(
    words: Words,
    format_low: NumberFormatter,
    format_high: NumberFormatter,
    has_intervals: bool,
    low: float,
    high: float,
) -> str:
    start, end = format_low(low), format_high(high)
    limits = words("{low} to {high}", low=start, high=end) if low < 0 else f"{start}–{end}"
    # Beside whiskers, a bare range would be read as an interval.
    return words("axis {limits}", limits=limits) if has_intervals else limits
