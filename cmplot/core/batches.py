"""A shortcut through the three steps of counting, for the small batches of a training loop.

On 256 items, setting up the steps takes longer than counting. But most batches have the same set
of labels, so the outcome of the first two steps is cached under that set. Anything but plain ids,
text or rows of scores is left to the full steps, and so is any error.
"""

from collections.abc import Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cmplot.core.choose import choose_schemas
from cmplot.core.classes import read_classes, to_cache_key
from cmplot.core.encode import ColumnInfo, pack_codes, pack_integers
from cmplot.core.labels import are_plain
from cmplot.core.pending import Counts, PendingCounts, is_sparse
from cmplot.core.schema import Schema
from cmplot.core.shapes import argmax_block
from cmplot.core.validate import CountOptions, InvalidLabelsError
from cmplot.utils.arrays import is_tensor
from cmplot.utils.blocks import Array

_MAX_ITEMS, _MAX_ID = 4096, 2048

# The labels that occur: a set of texts, or a byte for each id from 0 that says whether it does.
LabelSet: TypeAlias = frozenset[Any] | bytes


class _Plan(NamedTuple):
    """A schema, and the position of each text or id. None if the ids are their own positions."""

    schema: Schema
    size: int
    positions: Mapping[str, int] | Array | None


def count_batch(y_true: Any, y_pred: Any, classes: Any) -> tuple[Counts, Schema] | None:
    """Return the cells and the schema of a small batch, or None if it needs the full steps."""
    if classes is not None and (classes := to_cache_key(classes)) is None:
        return None
    width = None
    if _is_score_table(y_pred):
        y_pred, width = argmax_block(y_pred, 1), y_pred.shape[1]
    if not (first := _find_labels(y_true)) or not (second := _find_labels(y_pred)):
        return None
    (rows, actual), (columns, predicted) = first, second
    if len(rows) != len(columns) or not (plan := _make_plan(actual, predicted, classes, width)):
        return None
    schema, size, positions = plan
    if isinstance(positions, np.ndarray):
        rows, columns = positions.take(rows), positions.take(columns)
    elif positions is not None:
        rows = pack_codes(itemgetter(*rows)(positions), size).astype(np.intp)
        columns = pack_codes(itemgetter(*columns)(positions), size)
    cells = rows * size
    cells += columns
    if is_sparse(len(cells), size * size):
        return PendingCounts(size, cells), schema
    return np.bincount(cells, minlength=size * size).reshape(size, size), schema


def _is_score_table(values: Any) -> bool:
    """Return True for a few rows of scores. A leading fraction shows that they are not one-hot."""
    if getattr(values, "ndim", 0) != 2 or not (type(values) is np.ndarray or is_tensor(values)):
        return False
    is_small = 0 < len(values) <= _MAX_ITEMS and 1 < values.shape[1] <= _MAX_ID
    return is_small and "float" in str(values.dtype) and not values[0, 0].item().is_integer()


def _find_labels(values: Any) -> tuple[Any, LabelSet] | None:
    """Return a short column of text or of small ids, and its set of labels."""
    if type(values) is list:
        if not 1 < len(values) <= _MAX_ITEMS:
            return None
        if type(values[0]) is str:
            try:
                return values, frozenset(values)
            except TypeError:
                return None
        values = pack_integers(values)
    elif type(values) is not np.ndarray:
        if not is_tensor(values) or values.ndim != 1 or values.is_floating_point():
            return None
        values = values.numpy(force=True)
    if values is None or values.ndim != 1 or not 1 < len(values) <= _MAX_ITEMS:
        return None
    if values.dtype.kind in "UO":
        return _find_labels(values.tolist())
    if values.dtype.kind not in "iu":
        return None
    ids = values.astype(np.intp, copy=False)
    unsigned = ids.view(np.uintp)  # a negative id becomes the largest
    if unsigned.item(unsigned.argmax()) > _MAX_ID:
        return None
    return ids, np.bincount(ids).astype(bool).tobytes()


@lru_cache(maxsize=32)
def _make_plan(
    actual: LabelSet, predicted: LabelSet, classes: Any, width: int | None
) -> _Plan | None:
    sides: list[list[Any]]
    if isinstance(actual, bytes) and isinstance(predicted, bytes):
        sides = [np.frombuffer(ids, np.bool_).nonzero()[0].tolist() for ids in (actual, predicted)]
    elif isinstance(actual, frozenset) and isinstance(predicted, frozenset):
        sides, texts = [list(actual), list(predicted)], [*actual, *predicted]
        if not are_plain(texts) or not all(map(str.strip, texts)):  # blank text is missing
            return None
    else:
        return None
    truth, model = (
        ColumnInfo(name, tuple(sorted(side)), type(side[0]))
        for name, side in zip(("y_true", "y_pred"), sides, strict=True)
    )
    if width is not None:
        model = model._replace(declared=tuple(range(width)), width=width)
        if classes is not None and read_classes(classes, numeric=True).labels != model.declared:
            return None  # the columns of scores do not stand for the ids from 0
    try:
        (schema,) = choose_schemas((truth, model), CountOptions(classes))
    except InvalidLabelsError:
        return None
    size, position = len(schema.classes), schema.classes.label_positions
    if not isinstance(actual, bytes):
        return _Plan(schema, size, position)
    n_ids = max(len(actual), len(predicted))
    if schema.classes.labels[:n_ids] == tuple(range(n_ids)):
        return _Plan(schema, size, None)
    positions = np.zeros(n_ids, np.intp)
    for side in sides:
        positions[side] = itemgetter(*side)(position)
    return _Plan(schema, size, positions)
