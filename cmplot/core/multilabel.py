"""One two-class matrix for each label, where an item may have several labels."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from cmplot.core.arrays import column_names, find_library, to_numbers, to_sequence
from cmplot.core.blocks import Array, row_blocks
from cmplot.core.classes import ClassList, check_distinct, read_classes, read_labels
from cmplot.core.counting.threshold import check_threshold
from cmplot.core.labels import Label, check_one_kind, is_number, natural_order, to_label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.messages import preview

# The same for every label, so that the matrices line up in a grid.
_OUTCOMES = ClassList.of([0, 1], ["absent", "present"])


@dataclass
class _Side:
    """One argument: a table with a column for each label, or the labels of each item."""

    name: str
    table: Array | None = None
    header: Sequence[Label] = ()
    sets: Sequence[set[Label]] = ()
    # Read as a table, but lists such as [[0], [1]] or [[0, 1], [1, 0]] could also be ids.
    doubtful: bool = False

    def __len__(self) -> int:
        return len(self.sets if self.table is None else self.table)


def multilabel_confusion_matrices(
    y_true: Any, y_pred: Any, classes: Any = None, *, threshold: Any = None
) -> dict[Label, ConfusionMatrix]:
    """Count one matrix for each label, ``[[TN, FP], [FN, TP]]``.

    Parameters
    ----------
    y_true, y_pred : array, data frame, tensor or list of sets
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
    actual, predicted = _read(y_true, "y_true"), _read(y_pred, "y_pred")
    _check_alike(actual, predicted)
    if len(actual) != len(predicted) or not len(actual):
        raise ValueError(
            f"y_true has {len(actual):,} items and y_pred has {len(predicted):,}. "
            "Pass at least one item, and one prediction for each."
        )
    if threshold is not None and predicted.table is None:
        raise ValueError("threshold cuts scores, but y_pred holds sets of labels. Leave it out.")
    header = actual.header or predicted.header
    labels = _choose_labels([actual, predicted], header, classes)
    truth, truth_order = _as_table(actual, header, labels)
    scores, score_order = _as_table(predicted, header, labels)
    cuts = None if threshold is None else _thresholds(threshold, labels, score_order, scores.dtype)
    tp, support, called = np.zeros((3, len(labels)), np.int64)
    for part in row_blocks(*truth.shape):
        has = _marks(truth[part], None, "y_true", part.start)[:, truth_order]
        said = _marks(scores[part], cuts, "y_pred", part.start)[:, score_order]
        tp += (has & said).sum(axis=0)
        support += has.sum(axis=0)
        called += said.sum(axis=0)
    cells = np.stack([len(truth) - support - called + tp, called - tp, support - tp, tp], axis=1)
    return {
        label: ConfusionMatrix._of(row.reshape(2, 2), _OUTCOMES)
        for label, row in zip(labels.classes, cells, strict=True)
    }


def _read(values: Any, name: str) -> _Side:
    values = to_sequence(values, name)
    header = column_names(values)
    is_column = header is None and (find_library(values) or getattr(values, "dtype", None) == "O")
    as_lists = bool(is_column) or isinstance(values, list | tuple)
    if as_lists:
        to_list = getattr(values, "to_pylist", None) or getattr(values, "to_list", None)
        values = list(values) if to_list is None else to_list()
        if _are_sets(values, name):
            return _Side(name, sets=[set(map(to_label, row)) for row in values])
    table = to_numbers(values, name)
    if table.ndim != 2:
        raise ValueError(
            f"{name} has shape {table.shape}, not a row for each item. For one label an item, "
            "use confusion_matrix."
        )
    names = [] if header is None else read_labels(header, f"The header of {name}")
    check_distinct(names, f"The header of {name}")
    doubtful = as_lists and table.dtype.kind in "iu" and bool(np.diff(np.sort(table)).all())
    return _Side(name, table, () if names == list(range(len(names))) else names, (), doubtful)


def _check_alike(actual: _Side, predicted: _Side) -> None:
    for side, other in ((actual, predicted), (predicted, actual)):
        if side.doubtful and other.table is None:
            raise ValueError(
                f"The lists in {side.name} could be ids, as in {other.name}, or rows of 0 and 1. "
                "Pass sets for ids, or a numpy array for rows."
            )
    if actual.header and predicted.header and (odd := {*actual.header} ^ {*predicted.header}):
        raise ValueError(
            f"Only one of y_true and y_pred has the columns {preview(natural_order(odd))}. "
            "Give both the same columns, or pass .to_numpy() to go by position."
        )


def _are_sets(rows: Sequence[Any], name: str) -> bool:
    """Tell collections of labels from the rows of a table."""
    for at, row in enumerate(rows):
        if isinstance(row, str | bytes | Mapping) or not hasattr(row, "__len__"):
            raise TypeError(
                f"Item {at} of {name} is {row!r}, not a set of labels or a row. Write set() for "
                "no labels; for one label an item, use confusion_matrix."
            )
    if any(isinstance(row, Set) for row in rows):
        return True
    if len(set(map(len, rows))) != 1:
        # Rows of 0 and 1 that were cut short are left to be refused as a table.
        is_binary = all(value in (0, 1) for row in rows for value in row)
        return not (is_binary and any(len(set(row)) < len(row) for row in rows))
    if not len(rows[0]) or isinstance(rows[0][0], str | bytes):
        return True
    if len(rows[0]) == 1 or all(isinstance(v, int) for row in rows for v in row):
        # Equally long lists of ids, such as top-3 predictions, repeat no id and go beyond 1.
        ids = [set(map(to_label, row)) for row in rows]
        distinct = all(len(each) == len(rows[0]) for each in ids)
        return distinct and any(type(v) is int and v > 1 for each in ids for v in each)
    return False


def _choose_labels(sides: Sequence[_Side], header: Sequence[Label], classes: Any) -> ClassList:
    met = {label for side in sides for row in side.sets for label in row}
    if None in met:
        side, at = next((s, at) for s in sides for at, row in enumerate(s.sets) if None in row)
        raise ValueError(f"Item {at} of {side.name} has a missing label (None or NaN). Remove it.")
    check_one_kind(met, "The labels")
    widths = [side.table.shape[1] for side in sides if side.table is not None]
    over_numbers = all(map(is_number, met or header))
    if classes is not None:
        return read_classes(classes, over_numbers=over_numbers)
    if header or (widths and over_numbers):
        return ClassList.of(header or range(widths[0]))
    if widths or not met:
        raise ValueError(
            f"Nothing says {'which label each column is' if widths else 'what the labels are'}. "
            "Pass classes, in column order."
        )
    return ClassList.of(natural_order(met))


def _as_table(side: _Side, header: Sequence[Label], labels: ClassList) -> tuple[Array, list[int]]:
    """Give a side as a table, and the column that holds each label."""
    in_order = list(range(len(labels)))
    if side.table is None:
        column = dict(zip(labels.labels, in_order, strict=True))
        met: Collection[Label] = set().union(*side.sets)
        if strays := natural_order([label for label in met if label not in column]):
            raise ValueError(
                f"{side.name} has labels that are not in classes: {preview(strays)}. "
                + labels.advice(strays[0], met)
            )
        table = np.zeros((len(side), len(labels)), bool)
        items = np.repeat(np.arange(len(side)), [len(row) for row in side.sets])
        table[items, [column[label] for row in side.sets for label in row]] = True
        return table, in_order
    named = [labels.find(name) for name in side.header]
    by_name = any(at is not None for at in named)
    if side.table.shape[1] != len(labels) or (by_name and None in named):
        raise ValueError(
            f"{side.name} has {side.table.shape[1]} columns"
            f"{f' ({preview(side.header)})' if side.header else ''}, which do not match the "
            f"{len(labels)} labels ({preview(labels.classes)}). Give one column for each label."
        )
    if by_name:
        return side.table, [named.index(at) for at in in_order]
    return side.table, [side.header.index(name) for name in header] if side.header else in_order


def _thresholds(threshold: Any, labels: ClassList, columns: list[int], dtype: Any) -> Array:
    """Give the threshold for each column of scores."""
    keyed = dict(threshold.items()) if hasattr(threshold, "items") else {}
    if any(labels.find(key) is not None for key in keyed):
        by_label = {labels.index(key): value for key, value in keyed.items()}
        if left := [each for at, each in enumerate(labels.classes) if at not in by_label]:
            raise ValueError(
                f"threshold has no value for {preview(left)}. Give one for each label."
            )
        values = [by_label[at] for at in np.argsort(columns).tolist()]
    elif isinstance(threshold, list | tuple | Mapping) or getattr(threshold, "ndim", 0) > 0:
        values = list(threshold)
        if isinstance(threshold, Mapping) or len(values) != len(labels):
            raise ValueError(
                f"threshold ({preview(values)}) does not match the {len(labels)} labels "
                f"({preview(labels.classes)}). Give one for all, or one for each."
            )
    else:
        values = [threshold]
    # At the scores' own precision, a float32 score of 0.1 is not above a threshold of 0.1.
    return np.array(list(map(check_threshold, values)), dtype if dtype.kind == "f" else np.float64)


def _marks(block: Array, cuts: Array | None, name: str, start: int) -> Array:
    bad = (block != 0) & (block != 1) if cuts is None else np.isnan(block)
    if bad.any():
        row, column = np.argwhere(bad)[0]
        value = block[row, column]
        if np.isnan(value):
            mend = "Drop the items with missing values, or fill them in."
        elif name == "y_pred" and value % 1:
            mend = "To cut scores, pass threshold=0.5."
        else:
            mend = "Pass rows of 0 and 1, or a set of labels for each item."
        raise ValueError(f"{name} holds {value:g} at row {start + row}, column {column}. {mend}")
    return np.asarray(block == 1 if cuts is None else block > cuts)
