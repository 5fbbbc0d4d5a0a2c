"""The tables on figures: confusions, metrics with their intervals, and metrics by class."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cmplot.core.confusions import Confusion
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.table_spec import Column, Graph, Marks, Table
from cmplot.draw.values import Floats
from cmplot.formatting import numerals
from cmplot.plots.parts.cells import list_count_formatters, list_share_formatters
from cmplot.plots.parts.colors import choose_shade
from cmplot.plots.parts.metrics import (
    choose_form,
    choose_ticks,
    estimate,
    find_interval,
    spell_interval,
    spell_tick,
)
from cmplot.plots.parts.view import name_classes, name_quantity
from cmplot.plots.request import Request
from cmplot.stats.catalog import Metric


def list_amounts(request: Request, cm: ConfusionMatrix, confusions: Sequence[Confusion]) -> Column:
    """Give how often each confusion occurs, such as "78 of 1,000"; or, of rates, the rate."""
    words = request.words
    if cm.values != "counts":
        form = list_share_formatters(request, cm.values, cm)[0].form
        return Column(name_quantity(words, cm.values), tuple(form(c.count) for c in confusions))
    form = list_count_formatters(request, cm)[0]
    texts = (
        words(
            "{count} of {total}",
            count=form(c.count),
            total=form(cm.actual_totals[cm.index(c.actual)]),
        )
        for c in confusions
    )
    counts = tuple(form(each.count) for each in confusions)
    return Column(words("Weight" if cm.weighted else "Items"), tuple(texts), brief=counts)


def make_confusions_table(
    request: Request,
    cm: ConfusionMatrix,
    confusions: Sequence[Confusion],
    headers: tuple[str, str],
    amounts: Sequence[Column],
) -> Table:
    """List `confusions` as actual → predicted, under these `headers`, with a bar for each."""
    names = name_classes(cm, request.words)
    actual = tuple(names[cm.index(each.actual)] for each in confusions)
    predicted = tuple(names[cm.index(each.predicted)] for each in confusions)
    columns = (
        Column(headers[0], actual, names=True, gap=0.8),
        Column("", ("→",) * len(confusions), "center", muted=True, gap=0.5),
        Column(headers[1], predicted, "left", names=True, gap=0.5),
        *amounts,
    )
    counts = np.array([each.count for each in confusions], dtype=float)
    top = float(counts.max(initial=0)) or 1.0
    ticks = (
        ()
        if amounts
        else tuple(
            (at, request.words.localize(numerals.tick(at)))
            for at in choose_ticks(np.array([0, top]))
        )
    )
    graph = Graph(
        (Marks(counts, choose_shade(request, 0.5, True)),),
        (0, ticks[-1][0] if ticks else top),
        ticks,
    )
    return Table(
        "confusions", (*columns, graph), note_rows=partial(_note_coverage, request, cm, confusions)
    )


def choose_confusions_title(cm: ConfusionMatrix) -> str:
    """Give the phrase that heads a list of confusions."""
    return (
        "Most frequent confusions"
        if cm.rest is None
        else "Most frequent confusions among these classes"
    )


def _note_coverage(
    request: Request, cm: ConfusionMatrix, confusions: Sequence[Confusion], shown: int
) -> str:
    """Say how much of all the errors the first `shown` confusions make up."""
    words = request.words
    if not confusions:
        return words("There are no errors" if cm.rest is None else "No errors among these classes")
    if cm.values != "counts":
        return ""
    errors = cm.whole.total - cm.whole.counts.trace()
    share = words.localize(
        numerals.share(round(sum(c.count for c in confusions[:shown]) / errors, 9))
    )
    if cm.weighted:
        return words("Share of the weight of all errors: {share}", share=share)
    if errors == 1:
        return words("This is the only error")
    phrase = (
        "This one holds {share} of {errors} errors"
        if shown == 1
        else "These {count} hold {share} of {errors} errors"
    )
    return words(phrase, count=shown, share=share, errors=words.count(int(errors)))


def make_dots(request: Request, rows: Floats) -> Graph:
    """Graph shares from rows of (value, low, high), on an axis that spans no more than they do."""
    values, low, high = rows.T
    ticks = choose_ticks(rows, (0, 1))
    labels = [spell_tick(request, True, at, "%" if at == ticks[-1] else "") for at in ticks]
    color = choose_shade(request, 0.78)
    return Graph(
        (Marks(values, color, (low, high)),),
        (ticks[0], ticks[-1]),
        tuple(zip(ticks, labels, strict=True)),
    )


def make_estimates_table(
    request: Request,
    key: str,
    cm: ConfusionMatrix,
    metrics: Sequence[Metric],
    level: float | None,
    at: int = 0,
    labels: Sequence[str] | None = None,
) -> Table:
    """Give each metric a row: value, interval and fraction. Per-class ones are of class `at`."""
    pairs = [(metric, estimate(cm, metric, level, at)) for metric in metrics]
    ranges = tuple(spell_interval(request, m, cm, row.low, row.high) for m, row in pairs)
    fractions = tuple(_spell_fraction(request, cm, metric, at) for metric in metrics)
    columns = [
        Column("", tuple(labels or (request.words(metric.label) for metric in metrics)), "left"),
        Column(
            "", tuple(choose_form(request, metric, cm)(row.value) for metric, row in pairs), gap=0.9
        ),
        Column("", ranges, muted=True, gap=0.9),
        Column("", fractions, muted=True, optional=True, gap=0.9),
    ]
    is_share = [[metric.unit == "share"] for metric in metrics]
    rows = np.where(is_share, [row for _, row in pairs], np.nan)
    graph = make_dots(request, rows) if np.isfinite(rows).any() else None
    return Table(
        key,
        (*(column for column in columns if any(column.cells)), *filter(None, [graph])),
        beside=True,
    )


def _spell_fraction(request: Request, cm: ConfusionMatrix, metric: Metric, at: int) -> str:
    if cm.values != "counts" or metric.unit != "share":
        return ""
    parts = cm.fraction(metric.name)
    if metric.name == "f1":
        parts = 2 * cm.tp, cm.actual_totals + cm.predicted_totals
    numbers = [float(np.ravel(part)[at if metric.per_class else 0]) for part in parts or ()]
    return (
        ""
        if np.isnan(numbers).any()
        else "/".join(map(list_count_formatters(request, cm)[0], numbers))
    )


def make_class_table(
    request: Request,
    cm: ConfusionMatrix,
    classes: Sequence[int],
    metrics: Sequence[Metric],
    level: float | None,
    title: str,
) -> Table:
    """Give each of `classes` a row, and graph the last of `metrics` that is a share."""
    words, names, graph = request.words, name_classes(cm, request.words), None
    columns = [Column(words("Class"), tuple(names[at] for at in classes), "left", names=True)]
    for metric in metrics:
        ends = find_interval(cm, metric, level) or np.full((2, len(names)), np.nan)
        rows = np.column_stack([cm.metric(metric.name), *ends]).astype(float)[list(classes)]
        texts = tuple(map(choose_form(request, metric, cm), rows[:, 0].tolist()))
        columns.append(Column(words(metric.label), texts, gap=1.6))
        ranges = tuple(spell_interval(request, metric, cm, low, high) for _, low, high in rows)
        if any(ranges):
            columns.append(Column("", ranges, muted=True, optional=True, gap=0.7))
        if metric.unit == "share":
            graph = make_dots(request, rows)
    return Table("classes", (*columns, *filter(None, [graph])), title=title)
