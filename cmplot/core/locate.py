"""Find the items that some cells of a matrix count."""

from collections.abc import Collection, Mapping
from enum import Enum
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.encode import BLOCK_ITEMS, EncodedColumn
from cmplot.core.items import Model, encode_sides, label_scores, mark_blanks_missing
from cmplot.core.labels import Label, check_not_scores, describe_labels
from cmplot.core.schema import Schema
from cmplot.core.shapes import Hints
from cmplot.utils.blocks import Array, slices
from cmplot.utils.messages import preview


def find_items(
    y_true: Any, y_pred: Any, schema: Schema, row: int, columns: Collection[int], *, dependent: bool
) -> Array:
    """Return the flat positions of the items in these columns of one row.

    The arguments are read as they were when the matrix was counted.
    """
    label_map = schema.label_map
    scores, threshold = label_map.scores or ((), None)
    # The matrix shows whether an array of 0s and 1s was read as one-hot or as a mask.
    hints = Hints(n_classes=0, ignores=True) if dependent else Hints()
    if scores and threshold is None:
        hints = Hints(n_classes=len(scores))
    sides, _ = encode_sides(y_true, [Model(y_pred, "y_pred", threshold)], hints)
    row_of, column_of = schema.label_positions(), schema.label_positions(predicted=True)
    actual, predicted = (
        _read_labels(sides[0], schema, row_of),
        _read_labels(sides[1], schema, column_of),
    )
    _check_same_labels([x for x in actual if x not in label_map.ignored], "y_true", row_of)
    if label_map.fallback is None:
        _check_same_labels(predicted, "y_pred", column_of)
    invalid = row_of.get(label_map.fallback)
    in_row = np.array([row_of.get(x) == row and x not in label_map.ignored for x in actual], bool)
    in_columns = np.array([column_of.get(x, invalid) in columns for x in predicted], bool)
    found = [np.empty(0, np.intp)]
    for part in slices(len(sides[0].codes), BLOCK_ITEMS):
        hits = in_row[sides[0].block(part)] & in_columns[sides[1].block(part)]
        found.append(np.flatnonzero(hits) + part.start)
    return np.concatenate(found)


def _read_labels(
    column: EncodedColumn, schema: Schema, position: Mapping[Label, int]
) -> list[Label]:
    """Return the label of each of a column's codes, in the form that the schema has it."""
    scores = schema.label_map.scores
    if scores is not None and column.info.threshold is not None:
        return [*scores.labels, None]
    if width := column.info.width:
        column = label_scores(column, _list_score_classes(schema, width))
    known = {*position, *schema.label_map.ignored}
    # A saved matrix keeps only the names of an Enum's members.
    return [
        label.name if isinstance(label, Enum) and label not in known else label
        for label in mark_blanks_missing(column, known).info.labels
    ]


def _list_score_classes(schema: Schema, width: int) -> ClassList:
    """Return the classes of columns of scores. The matrix may have been rearranged since."""
    scores, position = schema.label_map.scores, schema.label_positions()
    labels = list(scores.labels if scores else range(width))
    if scores and scores.threshold is not None and set(labels) == {0, 1}:
        labels.sort()  # a threshold lists the positive class last, but one-hot ids go by position
    if schema.label_map.members is not None:
        return ClassList.of(labels)
    names = [schema.classes.classes[position[x]] if x in position else x for x in labels]
    return ClassList.of(labels, names)


def _check_same_labels(labels: list[Label], name: str, position: Mapping[Label, int]) -> None:
    """Raise ValueError if the matrix cannot have been counted from these labels."""
    check_not_scores(labels, name, position)
    labels = [label for label in labels if label is not None]
    if labels and position.keys().isdisjoint(labels):
        raise ValueError(
            f"The {describe_labels(name)} ({preview(labels)}) are not those of this matrix "
            f"({preview(position)}). Pass the labels that it was counted from; for a ready table, "
            "give its classes as {label: name}."
        )
