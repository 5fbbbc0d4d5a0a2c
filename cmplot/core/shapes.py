"""Flatten labels and scores of any shape into one value per item.

Labels may be a column, masks, or sequences of equal or unequal length. Scores have one more axis
than the labels, and are reduced to their argmax. Where an input could be read in two ways, the
error says how to pass each.
"""

import sys
from collections.abc import Sequence
from itertools import chain
from math import prod
from typing import Any, Literal, NamedTuple

import numpy as np

from cmplot.core.encode import Argmax
from cmplot.core.labels import check_class_count
from cmplot.utils.arrays import (
    column_names,
    find_library,
    is_tensor,
    to_array,
    to_list,
    to_numbers,
    to_sequence,
)
from cmplot.utils.blocks import Array, row_blocks, slices

# Scores are reduced this many at a time, and plane by plane if a class has more than this many.
_BLOCK_SCORES, _MIN_PLANE = 1 << 20, 1024
_MULTILABEL = "For several labels per item, use multilabel_confusion_matrices."


Shape = tuple[int, ...]


class Hints(NamedTuple):
    """What tells a mask of 0s and 1s from rows that mark classes.

    Attributes
    ----------
    n_classes
        The number of classes that the user listed. Rows that mark classes are that wide.
    ignores
        Whether a label is ignored, as padding is. Multilabel rows have no such label.
    """

    n_classes: int | None = None
    ignores: bool = False


class Argument(NamedTuple):
    """An argument whose shape is known.

    Attributes
    ----------
    name
        Its name, for messages.
    values
        A flat column, an array or a tensor; or a list of sequences or masks of unequal shapes.
    shape
        Its shape without axes of length 1, other than the first. None if it is ragged.
    ndim
        The number of axes that it was given with.
    header
        The column names, if it is a data frame.
    """

    name: str
    values: Any
    shape: Shape | None
    ndim: int = 1
    header: Sequence[Any] | None = None

    @property
    def is_flat(self) -> bool:
        """Whether it is one column of values."""
        return self.shape is not None and len(self.shape) == 1


def load(values: Any, name: str) -> Argument:
    """Find the shape of an argument, converting it to an array only if it is not flat."""
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind != "O":
        return Argument(name, values, values.shape)  # on a small batch, the rest would dominate
    if isinstance(values, Argmax):
        return Argument(name, values, (len(values.indices),))
    if is_tensor(values):  # it stays on its device until its argmax is taken
        return _squeeze(values, name)
    values = to_sequence(values, name)
    header = column_names(values)
    if header is not None and len(header) == 1:
        return load(values[header[0]], name)
    if header is None and find_library(values):
        if not _holds_rows(values):
            return Argument(name, values, (len(values),))
        values = to_list(values)
    elif isinstance(values, np.ndarray) and values.ndim == 1 and values.size and _is_row(values[0]):
        values = list(values)
    if isinstance(values, list | tuple):
        if not (values and _is_row(values[0])):
            return Argument(name, values, (len(values),))
        if _is_ragged(values, name):
            return Argument(name, values, None)
        array = to_array(values, name)
        # numpy turns the numbers and NaNs among strings into text.
        values = np.array(values, dtype=object) if array.dtype.kind == "U" else array
    return _squeeze(to_array(values, name), name, header)


def _squeeze(array: Any, name: str, header: Sequence[Any] | None = None) -> Argument:
    first, *rest = array.shape or (1,)  # squeezing a batch of one item leaves no axis
    shape = (first, *(size for size in rest if size != 1))
    values = array if array.ndim == len(shape) else array.reshape(shape)
    return Argument(name, values, shape, array.ndim, header)


def _is_row(item: object) -> bool:
    return isinstance(item, list | tuple) or getattr(item, "ndim", 0) > 0


def _holds_rows(column: Any) -> bool:
    """Return True if each cell of a data-frame column is a list or an array."""
    if find_library(column) == "pyarrow":
        return hasattr(column.type, "value_field")
    if find_library(column) == "polars":
        return bool(column.dtype.is_nested())
    return len(column) > 0 and _is_row(getattr(column, "values", column)[0])


def _is_ragged(rows: Sequence[Any], name: str) -> bool:
    try:
        return len(set(map(len, rows))) > 1 or len({getattr(row, "shape", 0) for row in rows}) > 1
    except TypeError:
        at = next(at for at, row in enumerate(rows) if not _is_row(row))
        raise ValueError(
            f"{name} holds sequences, but {rows[at]!r} at position {at} is not one. Drop that "
            "item, or fill it in."
        ) from None


def ravel(argument: Argument) -> Any:
    """Return all the values of an argument as one flat column."""
    if argument.shape is not None:
        return argument.values if argument.is_flat else argument.values.reshape(-1)
    rows = argument.values
    if all(map(is_tensor, rows)):  # numpy would lose the precision that a threshold is rounded to
        return sys.modules["torch"].cat([row.reshape(-1) for row in rows])
    if all(isinstance(row, list | tuple) and not (row and _is_row(row[0])) for row in rows):
        return list(chain.from_iterable(rows))
    return np.concatenate([to_array(row, argument.name).ravel() for row in rows if len(row)])


def flatten(
    actual: Argument, models: Sequence[Argument], thresholds: Sequence[Any], hints: Hints
) -> tuple[list[Any], Array | None]:
    """Reduce the actual labels and each model's predictions to flat columns of equal length.

    Also return the number of items in each mask or sequence, or None if there are none.
    """
    shapes = [each.shape for each in (actual, *models) if each.shape is not None]
    if len(shapes) <= len(models):
        return _flatten_ragged(actual, models, thresholds)
    shape, truth_axis = shapes[0], None
    if len(shape) > 1:
        truth_axis = _find_truth_axis(actual, models[0], thresholds[0], hints)
    if truth_axis is None:
        columns = [ravel(actual)]
    else:
        columns, shape = [_reduce_scores(actual, truth_axis)], _without(shape, truth_axis)
    for model, own, threshold in zip(models, shapes[1:], thresholds, strict=True):
        if own == shape:
            columns.append(ravel(model))
            continue
        is_like_truth = truth_axis is not None and own == shapes[0]
        axis = truth_axis if is_like_truth else None
        axis = _find_class_axis(model.name, own, shape) if axis is None else axis
        _check_no_threshold(threshold, model.name, own, axis)
        columns.append(_reduce_scores(model, axis))
    return columns, np.full(shape[0], prod(shape[1:])) if len(shape) > 1 else None


def _without(shape: Shape, axis: int) -> Shape:
    return (*shape[:axis], *shape[axis + 1 :])


def _find_class_axis(name: str, shape: Shape, labels: Shape) -> int:
    """Return the one axis of some scores that can run over the classes."""
    axes = [axis for axis in range(len(shape)) if _without(shape, axis) == labels]
    # The first axis is the batch, unless nothing else fits: (C, H, W) against one mask of (H, W).
    if len(axes) > 1 or len(labels) == 1:
        axes = [axis for axis in axes if axis > 0]
    if len(axes) == 1:
        return axes[0]
    if axes:
        raise ValueError(
            f"{name} has shape {shape}, and beside labels of shape {labels} the classes could be "
            f"along axis {' or '.join(map(str, axes))}. Take the argmax over the right one, "
            f"such as {name}.argmax({1 if 1 in axes else -1})."
        )
    if len(labels) == 1 and len(shape) <= 2:
        raise ValueError(
            f"y_true has {labels[0]:,} items and {name} has {shape[0]:,}. "
            "They pair by position, so pass one prediction for each item."
        )
    raise ValueError(
        f"{name} has shape {shape}, which does not fit labels of shape {labels}. Pass "
        "predictions of the same shape, or scores with one more axis for the classes."
    )


def _check_no_threshold(threshold: Any, name: str, shape: Shape, axis: int) -> None:
    if threshold is not None:
        raise ValueError(
            f"threshold applies to one column of scores, but {name} has shape {shape}. Pass the "
            f"positive class's scores, such as {name}[{':, ' * axis}1]; or drop threshold to take "
            f"the highest score. {_MULTILABEL}"
        )


def _find_truth_axis(actual: Argument, model: Argument, threshold: Any, hints: Hints) -> int | None:
    """Return the axis along which `y_true` is one-hot or soft, or None if it holds labels."""
    shape, other = tuple(actual.shape or ()), tuple(model.shape or ())
    content = _classify(actual.values)
    # With an axis more than the predictions, or with named columns, it cannot hold labels.
    if len(shape) == len(other) + 1 or actual.header is not None:
        if content == "labels":
            raise ValueError(
                f"y_true has shape {shape}, and is not one-hot. Pass one label per item, or masks "
                f"or sequences as arrays of the same shape on both sides. {_MULTILABEL}"
            )
        if content == "fractions" and len(shape) > len(other) and threshold is None:
            raise ValueError(
                f"y_true holds scores of shape {shape}, and {model.name} holds labels. Pass the "
                "actual labels first (torchmetrics has the other order). If these are soft labels, "
                "pass their argmax."
            )
        return 1 if len(shape) == 2 else _find_class_axis("y_true", shape, other)
    if content == "labels" or len(shape) != len(other):
        return None
    is_table = actual.ndim == model.ndim == 2
    if content == "fractions":
        return 1 if is_table else None

    # Only 0s and 1s are left: one-hot labels, a binary mask, or (in a table) multilabel rows.
    values, predictions = to_numbers(actual.values, "y_true"), _classify(model.values)
    axis = next((axis for axis in (1, len(shape) - 1) if _is_one_hot(values, axis)), None)
    if axis is None:
        could_be_multilabel = is_table and (predictions != "labels" or threshold is not None)
        if could_be_multilabel and not hints.ignores and hints.n_classes in (None, shape[1]):
            extra_axes = f"y_true[..., None] and {model.name}[..., None]"
            raise ValueError(
                f"{_describe_marks(values, 1, 'y_true')} It could be a mask or multilabel. For a "
                "mask or for sequences of 0 and 1, pass "
                f"{extra_axes if shape[1] == 2 else 'classes=[0, 1]'}. {_MULTILABEL}"
            )
        return None
    if hints.n_classes == shape[axis] or (predictions == "fractions" and threshold is None):
        return axis
    if is_table:  # a batch of padded sequences may be one-hot by chance
        return None if hints.ignores and hints.n_classes is not None else axis
    if hints.n_classes is None and len(shape) > 2:
        raise ValueError(
            f"y_true has shape {shape} and exactly one 1 along axis {axis}, so it could be "
            f"one-hot or a binary mask. If it is one-hot, pass y_true.argmax({axis}) and "
            f"{model.name}.argmax({axis}). If it is a mask, pass classes=[0, 1]."
        )
    return None


def _classify(values: Any) -> Literal["binary", "fractions", "labels"]:
    """Say whether an array or tensor holds only 0s and 1s, fractions, or anything else."""
    if not prod(values.shape):
        return "labels"
    first_line = values[(0,) * (values.ndim - 1)]  # it usually settles the matter
    rest = (values[part] for part in row_blocks(len(values), prod(values.shape[1:])))
    for block in chain([first_line], rest):
        try:
            numbers = to_numbers(block, "The labels")
        except TypeError:
            return "labels"
        if numbers.dtype.kind == "f" and (numbers > np.floor(numbers)).any():
            return "fractions"
        if ((numbers != 0) & (numbers != 1)).any():
            return "labels"
    return "binary"


def _is_one_hot(marks: Array, axis: int) -> bool:
    """Return True if an array of 0s and 1s has exactly one 1 along an axis."""
    return all((part.sum(axis=axis) == 1).all() for part in (marks[:1], marks))


def _describe_marks(marks: Array, axis: int, name: str) -> str:
    sums = marks.sum(axis=axis).reshape(-1)
    at = int((sums != 1).argmax())
    item = "row" if marks.ndim == 2 else "item"
    return f"{name} is not one-hot: {item} {at} marks {sums[at]:.0f} classes."


def _reduce_scores(argument: Argument, axis: int) -> Argmax:
    values, name = _to_scores(argument.values, argument.name), argument.name
    if not prod(values.shape):
        raise ValueError(f"{name} is empty, with shape {argument.shape}. Pass at least one item.")
    if axis == 0:
        values, axis = values[None], 1
    if _classify(values) == "binary" and not _is_one_hot(marks := to_array(values, name), axis):
        raise ValueError(f"{_describe_marks(marks, axis, name)} {_MULTILABEL}")
    return Argmax(_argmax(values, axis), values.shape[axis], argument.header)


def _to_scores(values: Any, name: str) -> Any:
    return values.detach() if is_tensor(values) else to_numbers(values, name)


def _argmax(scores: Any, axis: int) -> Array:
    """Return the flat argmax along an axis other than the first, and -1 where a score is NaN.

    A tensor is reduced on its own device, and only the result is copied.
    """
    width, cells = scores.shape[axis], prod(scores.shape[1:])
    check_class_count(width)
    has_planes = axis < scores.ndim - 1 and width < 256 and cells > _MIN_PLANE * width
    reduce = _argmax_by_planes if has_planes else argmax_block
    indices = np.empty(_without(tuple(scores.shape), axis), np.int16)
    for part in slices(len(scores), max(1, _BLOCK_SCORES // cells)):
        indices[part] = reduce(scores[part], axis)
    return indices.reshape(-1)


def argmax_block(scores: Any, axis: int) -> Array:
    """Return the argmax of an array or tensor along an axis, and -1 where a score is NaN."""
    if is_tensor(scores):
        best, indices = scores.detach().max(axis)  # on the CPU, this is faster than argmax
        return np.asarray(indices.masked_fill_(best.isnan(), -1).cpu().numpy())
    indices = scores.argmax(axis, keepdims=True)  # it stops at the first NaN
    return np.where(np.isnan(np.take_along_axis(scores, indices, axis)), -1, indices).squeeze(axis)


def _argmax_by_planes(scores: Any, axis: int) -> Array:
    """Compare each class's plane with the maximum, which is several times faster than argmax."""
    xp = sys.modules["torch"] if is_tensor(scores) else np
    best, width = xp.amax(scores, axis), scores.shape[axis]
    # The first class that matches gets the highest rank. Nothing matches NaN, which keeps rank 0.
    rank = xp.zeros_like(best, dtype=xp.uint8)
    for index, plane in enumerate(xp.moveaxis(scores, axis, 0)):
        xp.maximum(rank, (plane == best).view(xp.uint8) * (width - index), out=rank)
    rank = to_array(rank, "The scores")
    return np.where(rank == 0, np.int16(-1), width - rank)


def _flatten_ragged(
    actual: Argument, models: Sequence[Argument], thresholds: Sequence[Any]
) -> tuple[list[Any], Array]:
    """Join sequences or masks whose shapes differ from each other."""
    shapes = list(map(_row_shape, actual.values)) if actual.shape is None else []
    if shapes and all(len(shape) > 1 for shape in shapes):
        rows = (to_array(row, "y_true") for row in actual.values)
        if all(_classify(row) == "binary" and _is_one_hot(row, -1) for row in rows):
            raise ValueError(
                "y_true is a list of one-hot arrays of unequal length. If they are batches, join "
                "each side with np.concatenate. For sequences, pass [x.argmax(-1) for x in y_true]."
            )
    columns = [ravel(actual)]
    for model, threshold in zip(models, thresholds, strict=True):
        if not shapes or len(model.values) != len(shapes):
            raise ValueError(
                f"The rows of {(actual if shapes else model).name} differ in length, and the other "
                f"side does not have the same rows. Pass one prediction per label. {_MULTILABEL}"
            )
        is_same = list(map(_row_shape, model.values)) == shapes
        columns.append(ravel(model) if is_same else _reduce_ragged(model, shapes, threshold))
    return columns, np.array(list(map(prod, shapes)))


def _row_shape(row: Any) -> Shape:
    if isinstance(row, list | tuple):
        return (len(row), *(_row_shape(row[0]) if row and _is_row(row[0]) else ()))
    return tuple(getattr(row, "shape", ()))


def _reduce_ragged(model: Argument, labels: list[Shape], threshold: Any) -> Argmax:
    """Take the argmax of each sequence or mask. The classes come first in all, or last in all."""
    rows = list(model.values)
    shapes = {at: _row_shape(row) for at, row in enumerate(rows)}
    shapes = {at: shape for at, shape in shapes.items() if prod(shape) or prod(labels[at])}
    first = next(iter(shapes.values()), ())
    for axis in (len(first) - 1, 0) if first else ():
        width = first[axis]
        if all(
            own == (*labels[at][:axis], width, *labels[at][axis:]) for at, own in shapes.items()
        ):
            _check_no_threshold(threshold, f"{model.name}[{min(shapes)}]", first, axis)
            parts = [_argmax(_to_scores(rows[at], model.name)[None], axis + 1) for at in shapes]
            return Argmax(np.concatenate(parts), width)
    at = next(at for at, row in enumerate(rows) if _row_shape(row) != labels[at])
    raise ValueError(
        f"Row {at} has shape {labels[at]} in y_true and {_row_shape(rows[at])} in {model.name}, so "
        f"they differ in length. Pass one prediction per label. {_MULTILABEL}"
    )
