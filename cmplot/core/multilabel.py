"""One two-class matrix for each label, where an item may have several labels."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.label_sets import (
    Side,
    check_paired,
    choose_labels,
    find_columns,
    read_side,
    read_thresholds,
)
from cmplot.core.labels import Label, advise_threshold, natural_order
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.schema import Schema
from cmplot.utils.blocks import Array, row_blocks
from cmplot.utils.messages import preview

# The same for every label, so that the matrices line up in a grid.
_OUTCOMES = Schema(ClassList.of([0, 1], ["absent", "present"], ordered=True))


class _Indicators(NamedTuple):
    """A side, with the column that holds each label and each column's threshold, if it has any."""

    side: Side
    columns: Sequence[int] = ()
    thresholds: Array | None = None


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
    check_paired(actual, predicted)
    if threshold is not None and predicted.table is None:
        raise ValueError(
            "threshold applies to scores, but y_pred holds sets of labels. Leave it out."
        )
    header = actual.header or predicted.header
    labels = choose_labels([actual, predicted], header, classes)
    truth = _match(actual, header, labels)
    predictions = _match(predicted, header, labels, threshold)
    is_dense = all(isinstance(side.table, np.ndarray) for side in (actual, predicted))
    count = _count_dense if is_dense else _count_sparse
    tp, n_actual, n_predicted = count(truth, predictions, labels)
    fp, fn = n_predicted - tp, n_actual - tp
    cells = np.stack([len(actual) - tp - fp - fn, fp, fn, tp], axis=1)
    return {
        label: ConfusionMatrix._of(table, _OUTCOMES)
        for label, table in zip(labels.classes, cells.reshape(-1, 2, 2), strict=True)
    }


def _match(
    side: Side, header: Sequence[Label], labels: ClassList, threshold: Any = None
) -> _Indicators:
    if side.table is None:
        return _Indicators(side)
    columns = find_columns(side, header, labels)
    thresholds = None if threshold is None else read_thresholds(threshold, side, labels, columns)
    return _Indicators(side, columns, thresholds)


def _count_dense(truth: _Indicators, predictions: _Indicators, labels: ClassList) -> Array:
    """Count for each label the items that have it on both sides, as actual, and as predicted."""
    sums = np.zeros((3, len(labels)), np.int64)
    for actual, predicted in zip(_read_blocks(truth), _read_blocks(predictions), strict=True):
        # A block has few rows, and sums in a narrow type are several times faster.
        masks = actual & predicted, actual, predicted
        sums += [mask.view(np.uint8).sum(axis=0, dtype=np.uint32) for mask in masks]
    return sums


def _count_sparse(truth: _Indicators, predictions: _Indicators, labels: ClassList) -> Array:
    """Count as `_count_dense` does, in time and memory that grow with the labels present."""
    actual, predicted = _list_present(truth, labels), _list_present(predictions, labels)
    # A stable sort merges runs that are in order already, which intersect1d does not ask for.
    either, size = np.sort(np.concatenate([actual, predicted]), kind="stable"), len(labels)
    both = either[1:][either[1:] == either[:-1]]
    return np.array(
        [np.bincount(each % size, minlength=size) for each in (both, actual, predicted)]
    )


def _list_present(indicators: _Indicators, labels: ClassList) -> Array:
    """Return the positions of the labels present in a flattened table of items by labels."""
    side, columns, thresholds = indicators
    size = len(labels)
    if side.sets:
        positions = _locate_labels(side.sets.labels, side.name, labels)[side.sets.codes]
        cells = np.sort(side.sets.list_items() * size + positions)
        return cells[np.diff(cells, prepend=-1) > 0]  # a list may have a label twice
    # Under a negative threshold, the zeros that a sparse table leaves out are present too.
    if isinstance(side.table, np.ndarray) or (thresholds is not None and thresholds.min() < 0):
        blocks = zip(row_blocks(len(side), size), _read_blocks(indicators), strict=True)
        return np.concatenate([np.flatnonzero(block) + part.start * size for part, block in blocks])
    stored = side.table.tocoo()
    thresholds = None if thresholds is None else thresholds[stored.col]
    if (invalid := _find_invalid(stored.data, thresholds)).any():
        raise _invalid_value_error(side, stored.row[invalid][0], stored.col[invalid][0])
    kept = stored.data > (0 if thresholds is None else thresholds)
    label_of = np.argsort(columns)
    return np.asarray(stored.row[kept].astype(np.int64) * size + label_of[stored.col[kept]])


def _locate_labels(used: Sequence[Label], name: str, labels: ClassList) -> Array:
    position = labels.label_positions
    if unknown := natural_order(set(used).difference(position)):
        raise ValueError(
            f"{name} has labels that are not in classes: {preview(unknown)}. "
            + labels.advise_unknown(unknown[0], used)
        )
    return np.fromiter(map(position.__getitem__, used), np.int64)


def _read_blocks(indicators: _Indicators) -> Iterator[Array]:
    """Yield whether each item has each label, a block of items at a time."""
    table, columns = indicators.side.table, np.asarray(indicators.columns)
    is_in_order = np.array_equal(columns, np.arange(len(columns)))
    for part in row_blocks(*table.shape):
        block = table[part] if isinstance(table, np.ndarray) else table[part].toarray()
        if (invalid := _find_invalid(block, indicators.thresholds)).any():
            row, column = np.argwhere(invalid)[0]
            raise _invalid_value_error(indicators.side, part.start + row, column)
        present = block == 1 if indicators.thresholds is None else block > indicators.thresholds
        yield present if is_in_order else present.take(columns, axis=1)


def _find_invalid(values: Array, thresholds: Array | None) -> Array:
    return np.asarray((values != 0) & (values != 1) if thresholds is None else np.isnan(values))


def _invalid_value_error(side: Side, row: int, column: int) -> ValueError:
    value = side.table[row, column]
    if np.isnan(value):
        fix = "Drop the items with missing values, or fill them in."
    elif side.name == "y_pred" and value % 1:
        scores = side.table if isinstance(side.table, np.ndarray) else side.table.data
        fix = f"These look like scores. {advise_threshold([np.nanmin(scores), np.nanmax(scores)])}"
    else:
        fix = "Pass rows of 0 and 1, or a set of labels for each item."
    return ValueError(f"{side.name} holds {value:g} at row {row}, column {column}. {fix}")
