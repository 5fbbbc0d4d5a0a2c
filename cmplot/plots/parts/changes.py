"""The table of how metrics changed between two models, and the marks on the largest falls."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from cmplot.core.comparison import Comparison
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.spec import Highlight
from cmplot.draw.table_spec import Graph, Marks, Table, TextColumn
from cmplot.draw.text.wrapping import isolate
from cmplot.formatting.numerals import NumberFormatter
from cmplot.formatting.words import Words
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.colors import choose_shade
from cmplot.plots.parts.metric_format import MetricFormat, Place, list_axes
from cmplot.plots.parts.metrics import describe_size, note_prevalence
from cmplot.plots.parts.tables import (
    DOT_SHADE,
    NUMBER_GAP,
    choose_graphed,
    describe_interval,
    drop_empty,
)
from cmplot.plots.parts.view import MatrixView
from cmplot.plots.request import Request
from cmplot.tables.changes import Change, Changes, rank_worst_first
from cmplot.tables.metrics import MetricSpec
from cmplot.tables.results import name_class

_MAX_FALLS = 5
_WORSE_SHADE = 0.65


def make_changes_table(
    request: Request, changes: Changes, max_classes: int, place: Place = "summary"
) -> Table:
    """Make a table of each metric before and after, with any intervals and p-values.

    A per-class metric lists the `max_classes` classes with the worst change, worst first.
    """
    words, pair = request.words, [changes.before, changes.after]
    formats = {metric: MetricFormat(request, metric, pair, place) for metric in changes.metrics}
    counts: Counter[MetricSpec] = Counter()
    rows, ranks = [], []
    for row in changes.rows:
        counts[row.metric] += 1
        if counts[row.metric] <= max_classes:
            rows.append(row)
            ranks.append(counts[row.metric] if _is_one_of_many(changes, row) else 0)

    number = partial(TextColumn, gap=NUMBER_GAP)
    values = [formats[row.metric].value() for row in rows]
    columns: list[TextColumn | Graph] = [
        TextColumn("", tuple(_label_row(words, changes, row) for row in rows), "left", names=True),
        number(
            words("Before"),
            tuple(value(row.before) for value, row in zip(values, rows, strict=True)),
            lost="the values before and after",
        ),
        number(
            words("After"),
            tuple(value(row.after) for value, row in zip(values, rows, strict=True)),
            lost="the values before and after",
        ),
        number(words("Change"), tuple(formats[row.metric].change()(row.change) for row in rows)),
        number(
            describe_interval(request, changes.level),
            tuple(formats[row.metric].change_interval(row.low, row.high) for row in rows),
            muted=True,
            optional=place == "alone",  # there, the whiskers are never dropped
        ),
        number(words("p"), tuple(words.p_value(row.p) for row in rows)),
    ]
    # Beside a matrix, dots without whiskers would only repeat the column of changes.
    if place == "alone" or any(np.isfinite(row.low) for row in rows):
        columns += _make_graph(request, rows, formats)

    notes = []
    if changes.positive is not None:
        notes.append(words("Positive class: {name}", name=changes.positive))
    notes += note_prevalence(request, changes.metrics, pair)
    n_overall = ranks.count(0)
    return Table(
        "metrics",
        drop_empty(columns),
        notes=(*notes, *changes.notes.format(words)),
        note_rows=partial(_note_excerpt, words, n_overall, len(changes.rows) - n_overall),
        priority=tuple(np.argsort(ranks, kind="stable").tolist()),
        is_excerpt=len(rows) < len(changes.rows),
        beside=True,
    )


def describe_items(
    request: Request, pair: Sequence[ConfusionMatrix], comparison: Comparison | None
) -> list[str]:
    """Return phrases for the number of items and, in a comparison, how many changed sides."""
    sizes = dict.fromkeys(filter(None, (describe_size(request, cm) for cm in pair)))
    phrases = [" → ".join(sizes)] if sizes else []
    if comparison is not None:
        count = list_count_formatters(request, *pair)[0]
        phrases.append(request.words("Items gained: {n}", n=count(comparison.gained)))
        phrases.append(request.words("Items lost: {n}", n=count(comparison.lost)))
    return phrases


def find_largest_falls(
    request: Request, before: MatrixView, after: MatrixView, metric: MetricSpec
) -> tuple[Highlight, ...]:
    """Return marks for the classes whose recall or precision fell most, worst first.

    If one confusion explains most of a fall, the mark is on that cell and names its other class.
    Otherwise it is on the diagonal.
    """
    is_row, highlights = metric.side == "row", []
    format_value = MetricFormat(request, metric, [after.cm]).value()
    old, new = metric.values(before.cm), metric.values(after.cm)
    for at in rank_worst_first(metric, before.cm, after.cm)[:_MAX_FALLS].tolist():
        if not (fall := round(old[at] - new[at], 14)) > 0:
            break
        lines = [
            view.cm.counts[at] if is_row else view.cm.counts[:, at] for view in (before, after)
        ]
        rises = lines[1] / lines[1].sum() - lines[0] / lines[0].sum()
        other = int(rises.argmax()) if rises.max() > fall / 2 + 1e-9 else at
        phrase = "{name}: {before} → {after}"
        if other != at and is_row:
            phrase = "{name}: {before} → {after}, mostly to {other}"
        elif other != at:
            phrase = "{name}: {before} → {after}, mostly from {other}"
        describe = partial(
            _describe_fall,
            partial(
                request.words, phrase, before=format_value(old[at]), after=format_value(new[at])
            ),
            is_row != after.is_transposed,
        )
        cell = after.locate(at, other) if is_row else after.locate(other, at)
        highlights.append(Highlight(*cell, describe))
    return tuple(highlights)


def _describe_fall(fill: Callable[..., str], is_row: bool, row: str, column: str) -> str:
    return fill(name=row, other=column) if is_row else fill(name=column, other=row)


def _is_one_of_many(changes: Changes, row: Change) -> bool:
    return row.position is not None and changes.positive is None


def _label_row(words: Words, changes: Changes, row: Change) -> str:
    heading = row.metric.heading(words)
    if row.position is None or not _is_one_of_many(changes, row):
        return heading
    name = name_class(changes.before, row.position, words)
    return words("{metric}, {name}", metric=heading, name=isolate(name))


def _note_excerpt(words: Words, n_overall: int, n_by_class: int, n_rows: int) -> str:
    count = max(n_rows - n_overall, 0)
    if count == n_by_class:
        return ""
    phrase = "The {count} worst of {total} changes by class"
    return words(phrase, count=count, total=words.count(n_by_class))


def _make_graph(
    request: Request, rows: Sequence[Change], formats: dict[MetricSpec, MetricFormat]
) -> list[Graph]:
    """Plot the changes that can share an axis, with those for the worse in orange."""
    is_graphed = np.array(choose_graphed([row.metric for row in rows]))
    points = np.array([(row.change, row.low, row.high) for row in rows])
    points[~is_graphed] = np.nan
    if not np.isfinite(points).any():
        return []
    signs = np.array([-1 if row.metric.lower_is_better else 1 for row in rows])
    is_worse = signs * points[:, 0] < 0
    marks = []
    for chosen, color in [
        (~is_worse, choose_shade(request, DOT_SHADE)),
        (is_worse, choose_shade(request, _WORSE_SHADE, of_errors=True)),
    ]:
        values, low, high = np.where(chosen[:, None], points, np.nan).T
        marks += [Marks(values, color, (low, high))] if chosen.any() else []
    shared = formats[rows[int(is_graphed.argmax())].metric]
    format_tick = partial(_format_signed, shared.tick(unit=False))
    is_in_points = shared.metric.unit == "share" and shared.numbers.percent
    graph = Graph(
        tuple(marks),
        list_axes(np.append(points, 0), format_tick, format_tick),
        format_tick,
        request.words("Change in points" if is_in_points else "Change"),
        reference=0.0,
    )
    return [graph]


def _format_signed(formatter: NumberFormatter, value: float) -> str:
    return ("+" if value > 0 else "") + formatter(value)
