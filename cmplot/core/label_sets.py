"""Read the two arguments of a multilabel count, and decide which label each column holds."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from cmplot.core.classes import ClassList, check_distinct, read_classes
from cmplot.core.encode import Codebook, pack_integers
from cmplot.core.labels import (
    MAX_DISTINCT,
    Label,
    check_one_kind,
    is_blank,
    is_number,
    natural_order,
    read_labels,
    to_label,
)
from cmplot.core.thresholds import check_threshold, find_score_type, round_threshold
from cmplot.utils.arrays import column_names, find_library, to_list, to_numbers, to_sequence
from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview


class LabelSets(NamedTuple):
    """The labels of all items, concatenated: how many each item has, and their codes."""

    lengths: Array
    codes: Array
    labels: Sequence[Label]

    @classmethod
    def read(cls, rows: Sequence[Any], name: str) -> Self:
        """Encode the labels in each item's set or list."""
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        flat = list(chain.from_iterable(rows))
        if (ids := pack_integers(flat)) is not None and 0 <= ids.min() <= ids.max() < MAX_DISTINCT:
            occurs = np.bincount(ids) > 0
            return cls(lengths, (occurs.cumsum() - 1)[ids], np.flatnonzero(occurs).tolist())
        book = Codebook(name)
        return cls(lengths, book.encode(flat), book.labels)

    def list_items(self) -> Array:
        """Return the item that each code belongs to."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)


@dataclass(frozen=True)
class Side:
    """One argument: a table with a column for each label, or the labels of each item.

    Attributes
    ----------
    name
        The argument it came from, for messages.
    table
        A numpy array or a scipy sparse one, or None for sets.
    header
        The table's column names, if it has any.
    sets
        The labels of each item, or None for a table.
    could_be_ids
        It was read as a table, but lists such as [[0], [1]] could also be ids.
    score_type
        The type that the table's values were stored in.
    """

    name: str
    table: Any = None
    header: Sequence[Label] = ()
    sets: LabelSets | None = None
    could_be_ids: bool = False
    score_type: str = ""

    def __len__(self) -> int:
        return len(self.sets.lengths) if self.sets else int(self.table.shape[0])


def read_side(values: Any, name: str) -> Side:
    """Read a table of 0s and 1s or of scores, or the labels of each item."""
    if hasattr(values, "tocsr") and values.ndim == 2:  # a scipy sparse matrix
        table = values.tocsr(copy=True)
        table.sum_duplicates()
        return Side(name, table, score_type=str(table.dtype))
    values = to_sequence(values, name)
    header = column_names(values)
    is_column = header is None and (find_library(values) or getattr(values, "dtype", None) == "O")
    as_lists = bool(is_column) or isinstance(values, list | tuple)
    if as_lists:
        values = to_list(values)
        if _are_sets(values, name):
            return Side(name, sets=LabelSets.read(values, name))
    table = to_numbers(values, name)
    if table.ndim != 2:
        raise ValueError(
            f"{name} has shape {table.shape}, not a row for each item. For one label per item, "
            "use confusion_matrix."
        )
    names = [] if header is None else read_labels(header, f"The header of {name}")
    check_distinct(names, f"The header of {name}")
    could_be_ids = as_lists and table.dtype.kind in "iu" and bool(np.diff(np.sort(table)).all())
    names = [] if names == list(range(len(names))) else names
    return Side(name, table, names, None, could_be_ids, find_score_type(values, table))


def check_paired(actual: Side, predicted: Side) -> None:
    """Raise ValueError if the items or the columns of the two sides cannot be paired."""
    for side, other in ((actual, predicted), (predicted, actual)):
        if side.could_be_ids and other.table is None:
            raise ValueError(
                f"The lists in {side.name} could be ids, as in {other.name}, or rows of 0 and 1. "
                "Pass sets for ids, or a numpy array for rows."
            )
    if actual.header and predicted.header and (unshared := {*actual.header} ^ {*predicted.header}):
        raise ValueError(
            f"Only one of y_true and y_pred has the columns {preview(natural_order(unshared))}. "
            "Give both the same columns, or pass .to_numpy() to go by position."
        )
    if len(actual) != len(predicted) or not len(actual):
        raise ValueError(
            f"y_true has {len(actual):,} items and y_pred has {len(predicted):,}. "
            "Pass at least one item, and one prediction for each."
        )


def _are_sets(rows: Sequence[Any], name: str) -> bool:
    """Return True for collections of labels, and False for the rows of a table."""
    kinds = set(map(type, rows))
    for at, row in enumerate(() if kinds <= {set, frozenset, list, tuple} else rows):
        if isinstance(row, str | bytes | Mapping) or not hasattr(row, "__len__"):
            raise TypeError(
                f"Item {at} of {name} is {row!r}, not a set of labels or a row. Write set() for "
                "no labels; for one label per item, use confusion_matrix."
            )
    if any(issubclass(kind, Set) for kind in kinds):
        return True
    if len(set(map(len, rows))) != 1:
        # Rows of 0 and 1 that were cut short are reported as a ragged table.
        is_binary = all(value in (0, 1) for row in rows for value in row)
        return not (is_binary and any(len(set(row)) < len(row) for row in rows))
    if not len(rows[0]) or isinstance(rows[0][0], str | bytes):
        return True
    # Equally long lists of ids, such as top-3 predictions, repeat no id and go beyond 1.
    if len(rows[0]) == 1:
        return any(type(label := to_label(row[0])) is int and label > 1 for row in rows)
    if not all(issubclass(kind, int) for kind in set(map(type, chain.from_iterable(rows)))):
        return False
    return max(chain.from_iterable(rows)) > 1 and set(map(len, map(set, rows))) == {len(rows[0])}


def choose_labels(sides: Sequence[Side], header: Sequence[Label], classes: Any) -> ClassList:
    """Return the labels to count: those of `classes`, of the columns, or that occur."""
    used: set[Label] = set()
    for name, sets in ((side.name, side.sets) for side in sides if side.sets):
        used.update(sets.labels)
        # Blank text, which splitting an empty string gives, is a label only if `classes` lists it.
        for code, label in enumerate(sets.labels):
            if label is None or (is_blank(label) and classes is None):
                at = sets.list_items()[sets.codes == code][0]
                raise ValueError(
                    f"Item {at} of {name} has a missing label (None, NaN or blank). Remove it."
                )
    check_one_kind(used, "The labels")
    widths = [side.table.shape[1] for side in sides if side.table is not None]
    if classes is None and used and not widths:
        return ClassList.of(natural_order(used))
    numeric = all(map(is_number, used or header))
    if classes is not None:
        return read_classes(classes, numeric=numeric)
    if header or (widths and numeric):
        return ClassList.of(header or range(widths[0]))
    raise ValueError(
        f"Nothing says {'which label each column is' if widths else 'what the labels are'}. "
        "Pass classes, in column order."
    )


def find_columns(side: Side, header: Sequence[Label], labels: ClassList) -> list[int]:
    """Return the column of a table that holds each label."""
    in_order = list(range(len(labels)))
    named = [labels.find(name) for name in side.header]
    by_name = any(at is not None for at in named)
    if side.table.shape[1] != len(labels) or (by_name and set(named) != set(in_order)):
        raise ValueError(
            f"{side.name} has {side.table.shape[1]} columns"
            f"{f' ({preview(side.header)})' if side.header else ''}, which do not match the "
            f"{len(labels)} labels ({preview(labels.classes)}). Give one column for each label."
        )
    column_of = {key: at for at, key in enumerate(named if by_name else side.header)}
    return [column_of[key] for key in (in_order if by_name else header)] if named else in_order


def read_thresholds(threshold: Any, side: Side, labels: ClassList, columns: list[int]) -> Array:
    """Return the threshold for each column of scores."""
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
        values = [check_threshold(threshold)] * len(labels)
    return np.array([round_threshold(value, side.score_type) for value in values])
