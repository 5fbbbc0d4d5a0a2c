"""The table of how metrics changed between two models."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cmplot.core.comparison import Comparison
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.table_spec import Column, Graph, Marks, Table
from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.plots.parts.cells import list_count_decimals
from cmplot.plots.parts.colors import choose_shade
from cmplot.plots.parts.metrics import choose_form, choose_ticks, note_intervals, spell_level
from cmplot.plots.parts.outcomes import is_two_class
from cmplot.plots.parts.view import name_classes
from cmplot.plots.request import Request
from cmplot.stats.catalog import Metric

_MOST_CLASSES = 20
_LEAST_P = 0.001


class _Row(NamedTuple):
    metric: Metric
    label: str
    before: float
    after: float
    low: float
    high: float
    p: float

    @property
    def change(self) -> float:
        return round(self.after - self.before, 14)


def choose_change_form(request: Request, metric: Metric, *pair: ConfusionMatrix) -> NumberFormatter:
    """Give how to spell a change in `metric`. A share changes by percentage points."""
    decimals, factor = request.look.get("decimals"), 1
    if metric.unit == "count":
        decimals = list_count_decimals(pair, decimals)[0]
    elif metric.unit != "share":
        decimals = 3 if metric.unit == "coefficient" else 2
    elif request.annot != "fraction":
        decimals, factor = 1 if decimals is None else decimals, 100
    form = partial(numerals.change, decimals=3 if decimals is None else decimals, factor=factor)
    return request.words.localize_formatter(form)


def make_changes_table(
    request: Request,
    pair: Sequence[ConfusionMatrix],
    comparison: Comparison | None,
    metrics: Sequence[Metric],
    level: float | None,
) -> Table:
    """Give each metric before and after and, from a `comparison`, an interval and a p-value."""
    words, cm = request.words, pair[0]
    notes: list[str] = []
    rows = [
        row for metric in metrics for row in _list_rows(request, pair, comparison, metric, level)
    ]
    forms = [choose_change_form(request, row.metric, *pair) for row in rows]
    ranges = [
        ""
        if math.isnan(row.low)
        else words("{low} to {high}", low=form(row.low), high=form(row.high))
        for row, form in zip(rows, forms, strict=True)
    ]
    columns = [
        Column("", tuple(row.label for row in rows), "left"),
        Column(
            words("Before"),
            tuple(choose_form(request, row.metric, cm)(row.before) for row in rows),
            gap=0.9,
        ),
        Column(
            words("After"),
            tuple(choose_form(request, row.metric, cm)(row.after) for row in rows),
            gap=0.9,
        ),
        Column(
            words("Change"),
            tuple(form(row.change) for row, form in zip(rows, forms, strict=True)),
            gap=0.9,
        ),
        Column(
            words("{level} interval", level=spell_level(request, level or 0)),
            tuple(ranges),
            muted=True,
            gap=0.9,
        ),
        Column(words("p"), tuple(words.localize(_spell_p(row.p)) for row in rows), gap=0.9),
    ]
    if any(metric.per_class for metric in metrics):
        if _get_positive(cm) is not None:
            notes.append(words("Positive class: {name}", name=cm.names[cm.positive_index()]))
        elif cm.roles.count("class") > _MOST_CLASSES:
            notes.append(
                words("The {count} classes that changed most are listed", count=_MOST_CLASSES)
            )
    if comparison is not None:
        notes += note_intervals(request, metrics, level, *pair, find_method=comparison.method)
    notes += [words("p: exact McNemar test")] if any(columns[-1].cells) else []
    shown = tuple(column for column in columns if any(column.cells))
    graph = _graph_changes(request, rows) if any(ranges) else None
    return Table("metrics", (*shown, *filter(None, [graph])), notes=tuple(notes), beside=True)


def _get_positive(cm: ConfusionMatrix) -> int | None:
    return cm.positive_index() if is_two_class(cm) and cm.positive is not None else None


def _list_rows(
    request: Request,
    pair: Sequence[ConfusionMatrix],
    comparison: Comparison | None,
    metric: Metric,
    level: float | None,
) -> list[_Row]:
    """Give one row for an overall metric or for the positive class, and else one for each class."""
    name, cm, label = metric.name, pair[0], request.words(metric.label)
    before, after = (np.atleast_1d(each.metric(name)).astype(float) for each in pair)
    low = high = p = np.full(len(before), np.nan)
    if comparison is not None and level and not comparison.why_no_interval(name):
        low, high = map(np.atleast_1d, comparison.interval(name, level))
    if comparison is not None and not comparison.why_no_p_value(name):
        p = np.atleast_1d(comparison.p_value(name))
    table = np.column_stack([before, after, low, high, p]).tolist()
    if not metric.per_class or _get_positive(cm) is not None:
        return [_Row(metric, label, *table[cm.positive_index() if metric.per_class else 0])]
    classes, names = np.flatnonzero(np.equal(cm.roles, "class")), name_classes(cm, request.words)
    most = np.argsort(-np.abs(after - before)[classes], kind="stable")[:_MOST_CLASSES]
    return [
        _Row(metric, request.words("{metric}, {name}", metric=label, name=names[at]), *table[at])
        for at in np.sort(classes[most])
    ]


def _spell_p(p: float) -> str:
    if math.isnan(p):
        return ""
    return f"<{_LEAST_P}" if p < _LEAST_P else numerals.share(p, 3 if p < 0.1 else 2, "", 1)


def _graph_changes(request: Request, rows: list[_Row]) -> Graph | None:
    """Draw the changes in shares as dots and whiskers, on an axis that holds 0."""
    points = np.array(
        [(r.change, r.low, r.high) if r.metric.unit == "share" else (np.nan,) * 3 for r in rows]
    )
    if not np.isfinite(points).any():
        return None
    factor = 1 if request.annot == "fraction" else 100
    ticks = choose_ticks(np.append(points, 0))
    labels = [
        request.words.localize(("+" if at > 0 else "") + numerals.tick(at, factor)) for at in ticks
    ]
    values, low, high = points.T
    return Graph(
        (Marks(values, choose_shade(request, 0.78), (low, high)),),
        (ticks[0], ticks[-1]),
        tuple(zip(ticks, labels, strict=True)),
    )
