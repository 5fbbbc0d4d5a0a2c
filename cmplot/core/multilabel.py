"""One two-class matrix for each label, where an item may have several labels."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.counting.label_sets import (
    Side,
    check_alike,
    choose_labels,
    find_columns,
    read_side,
    read_thresholds,
)
from cmplot.core.labels import Label, advise_threshold, natural_order
from cmplot.core.matrix import ConfusionMatrix
from cmplot.utils.blocks import Array, row_blocks
from cmplot.utils.messages import preview

# The same for every label, so that the matrices line up in a grid.
_OUTCOMES = ClassList.of([0, 1], ["absent", "present"])


class _Marks(NamedTuple):
    """A side, with the column that holds each label and each column's threshold, if it has any."""

    side: Side
    columns: Sequence[int] = ()
    cuts: Array | None = None


def multilabel_confusion_matrices(
    y_true: Any, y_pred: Any, classes: Any = None, *, threshold: Any = None
) -> dict[Label, ConfusionMatrix]:
    """Count one matrix for each label, ``[[TN, FP], [FN, TP]]``.

    Parameters
    ----------
    y_true, y_pred : array, sparse matrix, data frame, tensor or list of sets
        A row of 0s and 1s for each item, or the set of its labels. Data frames are matched by
        column name.
    classes : sequence or mapping, optional
        The name of each column. For sets and data frames, as in `confusion_matrix`.
    threshold : float, sequence or mapping, optional
        Read `y_pred` as scores, present above this value: one for all labels, one for each
        column of `y_pred`, or ``{label: threshold}``.

    Returns
    -------
    dict
        ``{label: ConfusionMatrix}``, each with the classes "absent" and "present".

    Examples
    --------
    >>> from cmplot import multilabel_confusion_matrices
    >>> actual = [{"sea", "sun"}, {"sea"}, set()]
    >>> predicted = [{"sea"}, {"sea"}, {"sun"}]
    >>> multilabel_confusion_matrices(actual, predicted)["sun"].counts.tolist()
    [[1, 1], [1, 0]]
    """
    actual, predicted = read_side(y_true, "y_true"), read_side(y_pred, "y_pred")
    check_alike(actual, predicted)
    if threshold is not None and predicted.table is None:
        raise ValueError("threshold cuts scores, but y_pred holds sets of labels. Leave it out.")
    header = actual.header or predicted.header
    labels = choose_labels([actual, predicted], header, classes)
    truth, guess = _match(actual, header, labels), _match(predicted, header, labels, threshold)
    is_dense = all(isinstance(side.table, np.ndarray) for side in (actual, predicted))
    tp, support, called = (_count_dense if is_dense else _count_sparse)(truth, guess, labels)
    cells = np.stack([len(actual) - support - called + tp, called - tp, support - tp, tp], axis=1)
    return {
        label: ConfusionMatrix._of(table, _OUTCOMES)
        for label, table in zip(labels.classes, cells.reshape(-1, 2, 2), strict=True)
    }


def _match(side: Side, header: Sequence[Label], labels: ClassList, threshold: Any = None) -> _Marks:
    if side.table is None:
        return _Marks(side)
    columns = find_columns(side, header, labels)
    cuts = None if threshold is None else read_thresholds(threshold, side, labels, columns)
    return _Marks(side, columns, cuts)


def _count_dense(truth: _Marks, guess: _Marks, labels: ClassList) -> Array:
    """Count for each label the items that have it on both sides, as actual, and as predicted."""
    sums = np.zeros((3, len(labels)), np.int64)
    for has, said in zip(_read_blocks(truth), _read_blocks(guess), strict=True):
        sums += [each.sum(axis=0) for each in (has & said, has, said)]
    return sums


def _count_sparse(truth: _Marks, guess: _Marks, labels: ClassList) -> Array:
    """Count as `_count_dense` does, in time and memory that grow with the labels present."""
    has, said = _list_present(truth, labels), _list_present(guess, labels)
    # A stable sort merges runs that are in order already, which intersect1d does not ask for.
    either, size = np.sort(np.concatenate([has, said]), kind="stable"), len(labels)
    both = either[1:][either[1:] == either[:-1]]
    return np.array([np.bincount(each % size, minlength=size) for each in (both, has, said)])


def _list_present(marks: _Marks, labels: ClassList) -> Array:
    """Give the positions of the labels present in a flattened table of items by labels."""
    side, size = marks.side, len(labels)
    if side.sets:
        columns = _locate_labels(side.sets.labels, side.name, labels)[side.sets.codes]
        cells = np.sort(side.sets.list_items() * size + columns)
        return cells[np.diff(cells, prepend=-1) > 0]  # a list may have a label twice
    # Under a negative threshold, the zeros that a sparse table leaves out are present too.
    if isinstance(side.table, np.ndarray) or (marks.cuts is not None and marks.cuts.min() < 0):
        blocks = zip(row_blocks(len(side), size), _read_blocks(marks), strict=True)
        return np.concatenate([np.flatnonzero(block) + part.start * size for part, block in blocks])
    stored = side.table.tocoo()
    cuts = None if marks.cuts is None else marks.cuts[stored.col]
    if (bad := _find_bad(stored.data, cuts)).any():
        raise _refuse(side, stored.row[bad][0], stored.col[bad][0])
    kept = stored.data > (0 if cuts is None else cuts)
    label_of = np.argsort(marks.columns)
    return np.asarray(stored.row[kept].astype(np.int64) * size + label_of[stored.col[kept]])


def _locate_labels(met: Sequence[Label], name: str, labels: ClassList) -> Array:
    position = labels.label_positions
    if strays := natural_order(set(met).difference(position)):
        raise ValueError(
            f"{name} has labels that are not in classes: {preview(strays)}. "
            + labels.advice(strays[0], met)
        )
    return np.fromiter(map(position.__getitem__, met), np.int64)


def _read_blocks(marks: _Marks) -> Iterator[Array]:
    """Yield whether each item has each label, a bounded run of items at a time."""
    table, columns = marks.side.table, np.asarray(marks.columns)
    for part in row_blocks(*table.shape):
        block = table[part] if isinstance(table, np.ndarray) else table[part].toarray()
        if (bad := _find_bad(block, marks.cuts)).any():
            row, column = np.argwhere(bad)[0]
            raise _refuse(marks.side, part.start + row, column)
        yield (block == 1 if marks.cuts is None else block > marks.cuts)[:, columns]


def _find_bad(values: Array, cuts: Array | None) -> Array:
    return np.asarray((values != 0) & (values != 1) if cuts is None else np.isnan(values))


def _refuse(side: Side, row: int, column: int) -> ValueError:
    value = side.table[row, column]
    if np.isnan(value):
        mend = "Drop the items with missing values, or fill them in."
    elif side.name == "y_pred" and value % 1:
        scores = side.table if isinstance(side.table, np.ndarray) else side.table.data
        mend = f"These look like scores. {advise_threshold([np.nanmin(scores), np.nanmax(scores)])}"
    else:
        mend = "Pass rows of 0 and 1, or a set of labels for each item."
    return ValueError(f"{side.name} holds {value:g} at row {row}, column {column}. {mend}")
