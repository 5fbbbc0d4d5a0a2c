"""Find the items that a cell of a matrix counts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.counting.columns import Column, read_column, read_predictions
from cmplot.core.counting.options import check_sizes
from cmplot.core.counting.pairs import CHUNK
from cmplot.core.counting.scores import match_columns
from cmplot.core.labels import Label, check_not_scores, describe_labels
from cmplot.utils.blocks import Array, slices
from cmplot.utils.messages import preview


def find_items(y_true: Any, y_pred: Any, classes: ClassList, row: int, column: int) -> Array:
    """Give the positions of the items in one cell, reading the labels as they were counted."""
    position = classes.locate_labels()
    row_of = {label: at for label, at in position.items() if label not in classes.ignored}
    threshold = classes.scores.threshold if classes.scores else None
    actual = read_column(y_true, "y_true")
    predicted = read_predictions(y_pred, "y_pred", threshold)
    check_sizes(actual, predicted)
    for side in (actual, predicted):
        _label_scores(side, classes, is_cut=threshold is not None and side is predicted)
    invalid = position.get(classes.fallback, -1)
    found = [np.empty(0, np.intp)]
    for part in slices(actual.size, CHUNK):
        rows, columns = actual.codes(part), predicted.codes(part)
        in_row = np.array([row_of.get(label) == row for label in actual.labels])
        in_column = np.array([position.get(x, invalid) == column for x in predicted.labels])
        found.append(np.flatnonzero(in_row[rows] & in_column[columns]) + part.start)
    _check_same_kind(actual, position)
    if classes.fallback is None:
        _check_same_kind(predicted, position)
    return np.concatenate(found)


def _label_scores(side: Column, classes: ClassList, *, is_cut: bool) -> None:
    if classes.scores is not None and is_cut:
        side.labels = [*classes.scores.labels, None]
    elif side.width:
        # The matrix may have been reordered or merged since its columns of scores were read.
        counted = classes.scores.labels if classes.scores else range(side.width)
        position = classes.locate_labels()
        names = [classes.classes[position[x]] if x in position else x for x in counted]
        known = ClassList.of(counted, names if classes.members is None else None)
        side.labels = [*match_columns(side, known, ()), None]


def _check_same_kind(side: Column, position: Mapping[Label, int]) -> None:
    """Refuse labels that the matrix cannot have been counted from: they would match no cell."""
    check_not_scores(side.labels, side.name, position)
    labels = [label for label in side.labels if label is not None]
    if labels and position.keys().isdisjoint(labels):
        raise ValueError(
            f"The {describe_labels(side.name)} ({preview(labels)}) are not those of this matrix "
            f"({preview(position)}). Pass the labels that it was counted from; for a ready table, "
            "give its classes as {label: name}."
        )
