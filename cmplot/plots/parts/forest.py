"""The table behind a forest plot: a row for each result, and a section for each metric."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.table_spec import Graph, Section, Table, TextColumn
from cmplot.draw.text.wrapping import isolate
from cmplot.draw.values import Floats
from cmplot.formatting.words import Words
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.metric_format import MetricFormat
from cmplot.plots.parts.metrics import (
    Confidence,
    describe_size,
    lacks_prevalence,
    list_notes,
    summarize,
)
from cmplot.plots.parts.tables import (
    NUMBER_GAP,
    describe_interval,
    drop_empty,
    format_fraction,
    make_dot_graph,
    make_estimates_table,
)
from cmplot.plots.request import Request
from cmplot.tables.metrics import Estimate, Method, Metrics, MetricSpec
from cmplot.tables.results import Level, Results, Row, compute_results

_MISSING = Estimate(math.nan)
_RANKED = ("result", "class")  # other rows summarise a matrix, and stay with it in any excerpt


def compute_weakest(
    matrices: Mapping[Any, Any],
    metrics: Metrics,
    ci: Level,
    method: Method,
    n: int,
    is_default: bool,
) -> tuple[Results, int]:
    """Compute results only for the matrices with the `n` weakest rows. Count all rows too.

    Ranking needs no intervals, and a bootstrap for each of 500 labels would take seconds.
    """
    everything = compute_results(matrices, metrics, ci=False)
    ranked = _rank_weakest_first(everything.rows, _choose_ranking(everything, is_default))
    keys = {row.key for row in ranked[:n]}
    kept = {key: cm for key, cm in everything.matrices.items() if key in keys}
    results = compute_results(kept, everything.metrics, ci, method)
    # The kept matrices still average over the classes that were chosen for all of them.
    left_out = tuple(dict.fromkeys([*everything.notes.left_out, *results.notes.left_out]))
    return replace(results, notes=replace(results.notes, left_out=left_out)), len(ranked)


def make_forest(
    request: Request, results: Results, max_rows: int, is_default: bool, n_rows: int | None = None
) -> tuple[Table, list[str]]:
    """Return the table of `results` and the phrases of its summary.

    `is_default` is True if the user did not choose the metrics. `n_rows` is the number of rows
    that `results` were selected from, if they come from `compute_weakest`.
    """
    metrics, rows, words = results.metrics, results.rows, request.words
    if is_default:  # the column of n has the totals already
        metrics = [metric for metric in metrics if metric.name != "support"]
    summary, confidence = [], Confidence(results.level, results.method)
    if (cm := results.matrices.get(())) is not None:
        if cm.positive is not None or not any(metric.per_class for metric in metrics):
            return _list_metrics(request, cm, metrics, confidence)
        # One value has nothing to be compared with, so it needs no axis.
        summary = [summarize(request, cm, m, confidence) for m in metrics if not m.per_class]
        summary += [describe_size(request, cm)] if summary else []
        metrics = [metric for metric in metrics if metric.per_class]
        rows = [row for row in rows if row.kind != "overall"]

    ranked_by = _choose_ranking(results, is_default)
    ranked = _rank_weakest_first(rows, ranked_by)
    summaries = [row for row in rows if row.kind not in _RANKED]
    n_rows = n_rows or len(ranked)
    if is_excerpt := n_rows > max_rows:
        rows = _gather_groups([*ranked[:max_rows], *summaries], rows)
    positions = {id(row): at for at, row in enumerate(rows)}
    titles = [row.titles(words) for row in rows]

    # The rows show which result has how many subjects, so the notes need not name them.
    notes = replace(
        results.notes, names=() if _counts_subjects(rows) else results.notes.names
    ).format(words)
    if results.positive is not None and not _is_multilabel(results):
        notes.insert(0, words("Positive class: {name}", name=isolate(results.positive)))
    header = words("Class") if cm is not None else ""
    names = TextColumn(header, tuple(each[-1] for each in titles), "left", names=True)
    sizes, *details = _describe_samples(request, rows, metrics)
    if len(metrics) == 1 and any(_format_fractions(request, rows, metrics[0])):
        # A sensitivity of 10/13 rests on those 13 items, so its fraction outlasts the column of n.
        sizes = sizes._replace(optional=2)
        if len(set(sizes.cells)) == 1 and rows[0].kind == "result":
            summary, sizes = [describe_size(request, rows[0].cm)], sizes._replace(cells=())
    table = Table(
        "metrics",
        (names, *drop_empty([sizes, *details])),
        tuple(_make_section(request, rows, each, metrics, results.level) for each in metrics),
        groups=tuple(", ".join(each[:-1]) for each in titles),
        notes=tuple(notes),
        note_rows=partial(
            _note_excerpt, words, ranked_by.heading(words), min(len(ranked), max_rows), n_rows
        ),
        priority=tuple(positions[id(row)] for row in [*ranked[:max_rows], *summaries]),
        is_excerpt=is_excerpt,
    )
    return table, summary


def _list_metrics(
    request: Request, cm: ConfusionMatrix, metrics: Sequence[MetricSpec], confidence: Confidence
) -> tuple[Table, list[str]]:
    """Make the forest plot of a single result, which has a row for each metric."""
    summary, at = [describe_size(request, cm)], None
    if any(metric.per_class for metric in metrics):
        at = cm.positive_index()
        summary.insert(0, request.words("Positive class: {name}", name=isolate(cm.names[at])))
    table = make_estimates_table(
        request, "metrics", cm, metrics, confidence, at or 0, headers=True, place="alone"
    )
    return replace(table, notes=tuple(list_notes(request, metrics, confidence, cm, at=at))), summary


def _is_multilabel(results: Results) -> bool:
    """Return True if each key is a label that is present or absent, which needs no note."""
    return all(cm.names == ("absent", "present") for cm in results.matrices.values())


def _choose_ranking(results: Results, is_default: bool) -> MetricSpec:
    """Return F1 from the default metrics, or else the first rate that the ranked rows have."""
    row = next((row for row in results.rows if row.kind in _RANKED), results.rows[0])
    metrics = [metric for metric in results.metrics if metric.key in row.estimates]
    f1 = [metric for metric in metrics if is_default and metric.name in ("f1", "macro_f1")]
    return min(f1 or metrics, key=lambda metric: metric.unit == "count")


def _rank_weakest_first(rows: Sequence[Row], metric: MetricSpec) -> list[Row]:
    """Sort the rows of results and of classes by `metric`. Undefined values come last.

    Of equal values, the one that rests on more items of its class comes first.
    """

    def score(row: Row) -> tuple[bool, float, float]:
        value = row.estimates.get(metric.key, _MISSING).value
        size = row.cm.total if row.position is None else row.cm.actual_totals[row.position]
        if math.isnan(value):
            return True, 0, -size
        return False, -value if metric.lower_is_better else value, -size

    return sorted((row for row in rows if row.kind in _RANKED), key=score)


def _gather_groups(chosen: list[Row], rows: Sequence[Row]) -> list[Row]:
    """Put the `chosen` rows back in their groups, which keep the order that they have in `rows`."""

    def group(row: Row) -> tuple[object, ...]:
        return row.key[:-1] if row.kind == "result" else row.key

    order = {key: at for at, key in enumerate(dict.fromkeys(map(group, rows)))}
    return sorted(chosen, key=lambda row: order[group(row)])


def _note_excerpt(words: Words, metric: str, n_ranked: int, total: int, n_rows: int) -> str:
    count = min(n_rows, n_ranked)
    if count == total:
        return ""
    phrase = "The {count} weakest of {total}, by {metric}"
    return words(phrase, count=count, total=words.count(total), metric=metric)


def _counts_subjects(rows: Sequence[Row]) -> bool:
    """Return True if the rows differ in their subjects. Otherwise a note gives the number."""
    counts = {row.cm.n_subjects if row.kind == "result" else None for row in rows}
    return len(counts) > 1 and None not in counts


def _format_sizes(request: Request, rows: Sequence[Row]) -> tuple[str, ...]:
    weighted = [row.cm for row in rows if row.cm.weighted and not row.cm.reweighted]
    count = list_count_formatters(request, *weighted)[0]  # other sizes are whole numbers
    return tuple("" if row.n is None else count(row.n) for row in rows)


def _format_fractions(request: Request, rows: Sequence[Row], metric: MetricSpec) -> tuple[str, ...]:
    """Return the fraction behind each value, or none if n is the denominator of every one."""
    fractions = tuple(
        format_fraction(request, row.cm, metric, row.position or 0)
        if metric.key in row.estimates and row.kind not in ("macro", "weighted")
        else ""
        for row in rows
    )
    pairs = zip(fractions, _format_sizes(request, rows), strict=True)
    return () if all(text.endswith(f"/{n}") for text, n in pairs if text) else fractions


def _describe_samples(
    request: Request, rows: Sequence[Row], metrics: Sequence[MetricSpec]
) -> list[TextColumn]:
    """Return the columns for what each row rests on: its items, subjects and prevalence."""
    words, matrices = request.words, [row.cm for row in rows]
    sizes, share = _format_sizes(request, rows), request.numbers.share()
    # A precision rests on the predicted class, so the header says which size a class's row has.
    header = "n actual" if rows[0].kind == "class" else "n"
    header = "Weight" if any(cm.weighted for cm in matrices) else header
    columns = [TextColumn(words(header), sizes, gap=NUMBER_GAP)]
    if _counts_subjects(rows):
        cells = tuple(words.count(cm.n_subjects or 0) for cm in matrices)
        columns.append(TextColumn(words("Subjects"), cells, gap=NUMBER_GAP))
    if lacks_prevalence(metrics):
        cells = tuple(
            share(row.cm.metric("prevalence")[row.position])
            if row.position is not None and row.cm.values in ("counts", "all")
            else ""
            for row in rows
        )
        columns.append(TextColumn(words("Prevalence"), cells, gap=NUMBER_GAP))
    return columns


def _make_section(
    request: Request,
    rows: Sequence[Row],
    metric: MetricSpec,
    metrics: Sequence[MetricSpec],
    level: float | None,
) -> Section:
    """Make the columns of one metric. Its axis also spans the other `metrics` of its unit."""

    def collect(each: MetricSpec) -> Floats:
        return np.array([row.estimates.get(each.key, _MISSING) for row in rows], dtype=float)

    formats = MetricFormat(request, metric, [row.cm for row in rows], "alone")
    estimates, format_value, words = collect(metric), formats.value(), request.words
    values = tuple(
        format_value(row.estimates[metric.key].value) if metric.key in row.estimates else ""
        for row in rows
    )
    intervals = tuple(formats.interval(low, high) for _, low, high in estimates.tolist())
    fractions = _format_fractions(request, rows, metric)
    number = partial(TextColumn, muted=True, gap=NUMBER_GAP)
    details = [
        number(describe_interval(request, level), intervals, optional=1),
        number(words("Items"), fractions, optional=2 * (len(metrics) > 1)),
    ]
    columns: list[TextColumn | Graph] = [TextColumn("", values), *drop_empty(details)]
    if metric.unit != "count":
        # Ratios and the user's own metrics may be of any size, so each has an axis to itself.
        is_bounded = metric.unit in ("share", "coefficient")
        alike = [each for each in metrics if each.unit == metric.unit] if is_bounded else [metric]
        columns.append(make_dot_graph(formats, estimates, np.vstack(list(map(collect, alike)))))
    return Section(metric.heading(words), tuple(columns))
