"""Turn the text of a saved matrix into a ConfusionMatrix."""

from collections import Counter
from collections.abc import Sized
from typing import Any

import numpy as np

from cmplot.core.blocks import Array, is_whole
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.messages import preview
from cmplot.core.metrics.catalog import METRICS
from cmplot.core.tables.headings import Axis, is_total, key_of
from cmplot.io.axes import settle
from cmplot.io.cells import Amounts, as_label, is_amount, is_blank, typed_labels
from cmplot.io.layout import Layout, are_ids, name_key, several_tables
from cmplot.io.options import Options

# What people add beside a matrix, besides totals. A rate is never a class; "support" may be.
_RATES = {
    key_of(name)
    for metric in METRICS.values()
    if metric.unit != "count"
    for name in (metric.name, *metric.aliases)
} | {"errorrate", "classerror", "f1score", "usersaccuracy", "producersaccuracy"}
_COUNTS = {key_of(each.name) for each in METRICS.values() if each.unit == "count"} | {
    *("error", "errors", "correct", "n", "count")
}


def read_matrix(layout: Layout, amounts: Amounts, options: Options) -> tuple[ConfusionMatrix, str]:
    """Give the matrix, and a few words on what its rows were taken to be."""
    rows, why = settle(layout.hints, options.rows)
    layout = _without_margins(layout)
    table = _numbers(layout, amounts, options.blank)
    if layout.index and layout.header:
        cm = _from_names(table, layout.index, layout.header, rows, options)
    else:
        cm = from_bare(table, layout.index or layout.header, rows, options)
    return cm, f"rows are {rows} ({why})"


def _without_margins(layout: Layout) -> Layout:
    """Drop the rows and columns that only one side names, if they hold metrics or remarks."""
    if set(map(name_key, layout.index)).isdisjoint(map(name_key, layout.header)):
        return layout

    def kept(names: list[str], others: list[str], lines: Any) -> list[int]:
        classes = set(map(name_key, others))
        return [
            at
            for at, (name, cells) in enumerate(zip(names, lines, strict=True))
            if name_key(name) in classes
            or (key_of(name) not in _RATES and any(map(is_amount, cells)))
        ]

    rows = kept(layout.index, layout.header, layout.body)
    columns = kept(layout.header, layout.index, zip(*layout.body, strict=True))
    return Layout(
        [[layout.body[i][j] for j in columns] for i in rows],
        [layout.index[i] for i in rows],
        [layout.header[j] for j in columns],
    )


def _numbers(layout: Layout, amounts: Amounts, blank: float | None) -> Array:
    texts = dict.fromkeys(cell for row in layout.body for cell in row)
    values = amounts.read(filter(is_amount, texts))
    table = np.array([[values.get(cell, np.nan) for cell in row] for row in layout.body], float)
    bad = ~((table >= 0) & (table < np.inf))
    if (
        layout.index
        and layout.header
        and is_total(layout.index[-1])
        and is_total(layout.header[-1])
    ):
        bad[-1, -1] = False  # where two totals meet
    empty = (
        np.isin(np.array(layout.body, object), list(filter(is_blank, texts))) if bad.any() else bad
    )
    if blank is not None:
        table[empty], bad = blank, bad & ~empty
    elif not is_whole(np.nan_to_num(table)):
        # Normalising a class without items leaves its whole row or column undefined.
        bad &= ~(empty.all(axis=0) | empty.all(axis=1, keepdims=True))
    if bad.any():
        i, j = np.argwhere(bad)[0].tolist()
        row = repr(layout.index[i]) if layout.index else i + 1
        column = repr(layout.header[j]) if layout.header else j + 1
        text = layout.body[i][j]
        raise ValueError(
            f"The matrix has {repr(text) if text else 'nothing'} in row {row}, column {column}, "
            "where a number from 0 up belongs. Correct it"
            + (", or pass blank=0 if such cells stand for 0." if empty[i, j] else ".")
        )
    return table


def from_bare(table: Array, names: list[str], rows: Axis, options: Options) -> ConfusionMatrix:
    """Build from a table with names along one side at most, which may end in totals."""
    size = min(table.shape)
    if names and is_total(names[-1]) and (len(names) > size or _ends_in_sums(table)):
        size = len(names) - 1
    elif not names and size == max(table.shape) > 2 and _ends_in_sums(table):
        if not isinstance(options.classes, Sized):
            raise ValueError(
                f"Its last row and column equal the sums of the others, and have no names. Give "
                f"classes= with {size - 1} names if they are totals, or {size} if they are a class."
            )
        size -= len(options.classes) == size - 1
    return _build(table[:size, :size], _typed(names[:size]) if names else None, rows, options)


def _ends_in_sums(table: Array) -> bool:
    body, right, below = table[:-1, :-1], table[:-1, -1], table[-1, :-1]
    return bool(right.any() and (body.sum(1) == right).all() and (body.sum(0) == below).all())


def _from_names(
    table: Array, index: list[str], header: list[str], rows: Axis, options: Options
) -> ConfusionMatrix:
    left, top = ([name_key(name) for name in side] for side in (index, header))
    if left == top and not is_total(index[-1]):
        return _build(table, _typed(index), rows, options)
    if all(is_total(str(name)) for name in set(left) & set(top)):
        names = header if are_ids(index) else index if are_ids(header) else []
        if abs(len(index) - len(header)) <= is_total(index[-1]) + is_total(header[-1]) and (
            names or options.classes is not None
        ):
            return from_bare(table, names, rows, options)
    for side, name in ((index, "first column"), (header, "header")):
        label, uses = Counter(side).most_common(1)[0]
        if uses > 1 and index != header:
            raise several_tables(name, label)
    if len(set(left)) == len(left) and len(set(top)) == len(top):
        spelling = dict(zip(left, index, strict=True))
        header = [spelling.get(key, name) for key, name in zip(top, header, strict=True)]
    if options.classes is None:
        _check_strays(table, index, header)
    import pandas as pd

    labels = typed_labels({name for name in (*index, *header) if not is_total(name)})
    down, across = ([labels.get(name, name) for name in side] for side in (index, header))
    cm = _build(pd.DataFrame(table, down, across), None, rows, options)
    # "ALL" on both sides may well be a class, as it is in leukaemia.
    for name in filter(is_total, cm.names if options.classes is None else ()):
        if not (key_of(name) == "all" and name in index and name in header):
            raise ValueError(
                f"Its {'row' if name in index else 'column'} {name!r} is not last, or does not "
                "hold the sums. Correct it; or, if it is a class, list every class in classes=."
            )
    return cm


def _check_strays(table: Array, index: list[str], header: list[str]) -> None:
    """Refuse a name on one side only that is more likely a slip or a metric than a class."""
    if not all(index):
        raise ValueError("A row of the matrix has numbers but no name. Name it or remove it.")
    left, top = (
        {at: name for at, name in enumerate(side) if name not in other and not is_total(name)}
        for side, other in ((index, set(header)), (header, set(index)))
    )
    mend = "or, if they are classes, list every class in classes=."
    if left and left.keys() == top.keys():
        raise ValueError(
            f"Its rows {preview(left.values())} and columns {preview(top.values())} are in the "
            f"same places under different names. Spell them one way; {mend}"
        )
    if sums := [name for name in (*left.values(), *top.values()) if key_of(name) in _COUNTS]:
        raise ValueError(f"It has {preview(sums)} along one side only. Remove such sums; {mend}")
    inner = np.nan_to_num(np.delete(np.delete(table, list(left), 0), list(top), 1))
    lines = [(name, table[at]) for at, name in left.items()]
    lines += [(name, table[:, at]) for at, name in top.items()]
    if is_whole(inner) and (odd := [name for name, line in lines if (line % 1 > 0).any()]):
        raise ValueError(
            f"Beside whole counts, it has fractions under {preview(odd)}. Remove them; {mend}"
        )


def _typed(names: list[str]) -> list[Label]:
    labels = typed_labels(names)
    return [labels[name] for name in names]


def _build(table: Any, labels: list[Label] | None, rows: Axis, options: Options) -> ConfusionMatrix:
    cm = ConfusionMatrix(table, labels, rows=rows, values=options.values)
    cm = ConfusionMatrix(cm, options.classes)
    return ConfusionMatrix(cm, positive=as_label(options.positive, cm.classes))
