"""Flatten labels and scores of any shape into one value per item.

Labels may be a column, masks, or sequences of equal or unequal length. Scores have one more axis
than the labels, and are reduced to their argmax. Where an input could be read in two ways, the
error says how to pass each.
"""

import sys
from collections.abc import Sequence
from itertools import chain
from math import prod
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.encode import Argmax
from cmplot.core.labels import check_class_count, to_label
from cmplot.utils.arrays import (
    column_names,
    find_library,
    is_tensor,
    to_array,
    to_numbers,
    to_sequence,
)
from cmplot.utils.blocks import Array, row_blocks, slices

# Scores are reduced this many at a time, and plane by plane if a class has more than this many.
_BLOCK_SCORES, _MIN_PLANE = 1 << 20, 1024
_MULTILABEL = "For several labels per item, use multilabel_confusion_matrices."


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
    shape: tuple[int, ...] | None
    ndim: int = 1
    header: Sequence[Any] | None = None

    @property
    def is_flat(self) -> bool:
        """Whether it is one column of values."""
        return self.shape is not None and len(self.shape) == 1


class Flattened(NamedTuple):
    """The actual labels and each model's predictions, as flat columns.

    For masks and sequences, `lengths` holds the number of items in each. Otherwise it is None.
    """

    columns: list[Any]
    lengths: Array | None = None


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
        values = (
            values.to_pylist()
            if hasattr(values, "to_pylist")
            else values.tolist()
            if hasattr(values, "tolist")
            else values.to_list()
        )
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
    return len(column) > 0 and _is_row(getattr(column, "array", column)[0])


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
    actual: Argument,
    models: Sequence[Argument],
    thresholds: Sequence[Any],
    n_classes: int | None = None,
    ignores: bool = False,
) -> Flattened:
    """Reduce the actual labels and each model's predictions to flat columns of equal length.

    The number of classes that the user listed, and whether any label is ignored, help to tell a
    mask of 0s and 1s from rows that mark classes.
    """
    if any(argument.shape is None for argument in (actual, *models)):
        return _flatten_ragged(actual, models, thresholds)
    assert actual.shape is not None
    shape, axis = actual.shape, None
    if len(shape) > 1:
        actual = actual._replace(values=to_array(actual.values, actual.name))
        axis = _find_one_hot_axis(actual, models[0], thresholds[0], n_classes, ignores)
    if axis is None:
        columns = [ravel(actual)]
    else:
        columns, shape = [_reduce_scores(actual, axis)], _without(shape, axis)
    for model, threshold in zip(models, thresholds, strict=True):
        if model.shape == shape:
            columns.append(ravel(model))
            continue
        assert model.shape is not None
        is_like_truth = axis is not None and model.shape == actual.shape
        axes = [axis or 0] if is_like_truth else _find_class_axes(model.shape, shape)
        _check_class_axes(axes, model.name, model.shape, shape, threshold)
        columns.append(_reduce_scores(model, axes[0]))
    return Flattened(columns, np.full(shape[0], prod(shape[1:])) if len(shape) > 1 else None)


def _without(shape: tuple[int, ...], axis: int) -> tuple[int, ...]:
    return (*shape[:axis], *shape[axis + 1 :])


def _find_class_axes(scores: tuple[int, ...], labels: tuple[int, ...]) -> list[int]:
    """Return the axes of the scores that could run over the classes."""
    axes = [axis for axis in range(len(scores)) if _without(scores, axis) == labels]
    # The first axis is the batch, unless nothing else fits: (C, H, W) against one mask of (H, W).
    return [axis for axis in axes if axis] or (axes if len(labels) > 1 else [])


def _check_class_axes(
    axes: Sequence[int], name: str, shape: tuple[int, ...], labels: tuple[int, ...], threshold: Any
) -> None:
    """Raise ValueError unless exactly one axis can run over the classes."""
    if not axes and len(labels) == 1 and len(shape) <= 2:
        raise ValueError(
            f"y_true has {labels[0]:,} items and {name} has {shape[0]:,}. "
            "They pair by position, so pass one prediction for each item."
        )
    if not axes:
        raise ValueError(
            f"{name} has shape {shape}, which does not fit labels of shape {labels}. Pass "
            "predictions of the same shape, or scores with one more axis for the classes."
        )
    if threshold is not None:
        index = ", ".join([":"] * axes[0] + ["1"])
        raise ValueError(
            f"threshold applies to one column of scores, but {name} has shape {shape}. Pass the "
            f"positive class's scores, such as {name}[{index}]; or drop threshold to take the "
            f"highest score. {_MULTILABEL}"
        )
    if len(axes) > 1:
        # Channels come first or last, so those are the axes to suggest.
        first, last = (
            axis - len(shape) if axis == len(shape) - 1 else axis for axis in (axes[0], axes[-1])
        )
        likely = last if last == -1 and first != 1 else first
        raise ValueError(
            f"{name} has shape {shape}, and beside labels of shape {labels} the classes could be "
            f"along axis {' or '.join(map(str, axes))}. Take the argmax over the right one, "
            f"such as {name}.argmax({likely})."
        )


def _find_one_hot_axis(
    actual: Argument, model: Argument, threshold: Any, n_classes: int | None, ignores: bool
) -> int | None:
    """Return the axis of `y_true` that runs over the classes, or None if it holds labels."""
    assert actual.shape is not None
    assert model.shape is not None
    values = actual.values
    if actual.header is not None:
        return _require_class_marks(actual, 1)
    if len(actual.shape) == len(model.shape) + 1:
        axes = _find_class_axes(actual.shape, model.shape)
        if not axes and len(model.shape) == 1:
            return _require_class_marks(actual, 1)  # the lengths differ, which is reported later
        _check_class_axes(axes, actual.name, actual.shape, model.shape, None)
        return _require_class_marks(actual, axes[0])
    if not values.size or not _is_numeric(values):
        return None
    if actual.ndim == 2 and model.ndim == 2:
        return _read_table_of_truth(actual, model, threshold, n_classes, ignores)
    if actual.shape != model.shape:
        return None
    for axis in dict.fromkeys([1, values.ndim - 1]):
        if _is_one_hot(values, axis):
            has_scores = threshold is None and _has_fractions(model.values)
            if has_scores or (n_classes == values.shape[axis] and values.ndim > 2):
                return axis
            if n_classes is None and values.ndim > 2:
                raise ValueError(
                    f"y_true has shape {actual.shape} and exactly one 1 along axis {axis}, so it "
                    f"could be one-hot or a binary mask. If it is one-hot, pass "
                    f"y_true.argmax({axis}) and {model.name}.argmax({axis}). If it is a mask, pass "
                    "classes=[0, 1]."
                )
    return None


def _read_table_of_truth(
    actual: Argument, model: Argument, threshold: Any, n_classes: int | None, ignores: bool
) -> int | None:
    """Decide between rows that mark a class (1) and labels (None), where both sides are 2-D."""
    values = to_numbers(actual.values, actual.name)
    width = values.shape[1]
    if _has_fractions(values) or _is_one_hot(values, 1):
        return 1
    if not _is_binary(values) or actual.shape != model.shape:
        return None
    has_scores = threshold is not None or _has_fractions(model.values)
    if ignores or n_classes not in (None, width) or not (has_scores or _is_binary(model.values)):
        return None
    fix = "classes=[0, 1]" if width != 2 else f"y_true[..., None] and {model.name}[..., None]"
    raise ValueError(
        f"{_describe_marks(values, 1, actual.name)} It could be a mask or multilabel. For a mask "
        f"or for sequences of 0 and 1, pass {fix}. {_MULTILABEL}"
    )


def _require_class_marks(actual: Argument, axis: int) -> int:
    """Return `axis` if `y_true` is one-hot or holds soft labels, and else raise ValueError."""
    values = actual.values
    if not (values.size and _is_numeric(values) and (_is_binary(values) or _has_fractions(values))):
        raise ValueError(
            f"y_true has shape {actual.shape}, and is not one-hot. Pass one label per item, or "
            f"masks or sequences as arrays of the same shape on both sides. {_MULTILABEL}"
        )
    return axis


def _is_numeric(values: Any) -> bool:
    if is_tensor(values) or values.dtype.kind in "biuf":
        return True
    return values.dtype.kind == "O" and all(
        x is None or hasattr(x, "__float__") for x in values.flat[:100]
    )


def _blocks(values: Any) -> Any:
    """Yield the first line of an array or tensor, which usually settles a test, and then it all."""
    yield values[(0,) * (values.ndim - 1)]
    for part in row_blocks(len(values), prod(values.shape[1:])):
        yield values[part]


def _is_binary(values: Any) -> bool:
    if to_label(values[(0,) * values.ndim]) not in (0, 1):  # this settles it for most scores
        return False
    return all(((block == 0) | (block == 1)).all() for block in _blocks(values))


def _has_fractions(values: Any) -> bool:
    if not _is_numeric(values):
        return False
    blocks = (to_numbers(block, "The scores") for block in _blocks(values))
    return any(block.dtype.kind == "f" and (block > np.floor(block)).any() for block in blocks)


def _is_one_hot(values: Array, axis: int) -> bool:
    return bool(
        (values[:1].sum(axis=axis) == 1).all()
        and _is_binary(values)
        and (values.sum(axis=axis) == 1).all()
    )


def _describe_marks(values: Array, axis: int, name: str) -> str:
    marks = values.sum(axis=axis).reshape(-1)
    at = int((marks != 1).argmax())
    item = "row" if values.ndim == 2 else "item"
    return f"{name} is not one-hot: {item} {at} marks {marks[at]:.0f} classes."


def _reduce_scores(argument: Argument, axis: int) -> Argmax:
    values, name = argument.values, argument.name
    values = values.detach() if is_tensor(values) else to_numbers(values, name)
    check_class_count(values.shape[axis])
    if not prod(values.shape):
        raise ValueError(f"{name} is empty, with shape {argument.shape}. Pass at least one item.")
    if axis == 0:
        values, axis = values[None], 1
    if _is_binary(values) and not _is_one_hot(marks := to_array(values, name), axis):
        raise ValueError(f"{_describe_marks(marks, axis, name)} {_MULTILABEL}")
    return Argmax(_argmax(values, axis), values.shape[axis], argument.header)


def _argmax(scores: Any, axis: int) -> Array:
    """Return the flat argmax along an axis other than the first, and -1 where a score is NaN.

    A tensor is reduced on its own device, and only the result is copied.
    """
    width, cells = scores.shape[axis], prod(scores.shape[1:])
    has_planes = axis < scores.ndim - 1 and width < 256 and cells > _MIN_PLANE * width
    reduce = _argmax_by_planes if has_planes else _argmax_block
    indices = np.empty(_without(tuple(scores.shape), axis), np.int16)
    for part in slices(len(scores), max(1, _BLOCK_SCORES // cells)):
        indices[part] = reduce(scores[part], axis)
    return indices.reshape(-1)


def _argmax_block(scores: Any, axis: int) -> Array:
    if is_tensor(scores):
        best, indices = scores.max(axis)  # on the CPU, this is faster than argmax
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
) -> Flattened:
    """Join sequences or masks whose shapes differ from each other."""
    shapes = list(map(_row_shape, actual.values)) if actual.shape is None else []
    if shapes and all(
        len(shape) > 1 and _is_one_hot(to_array(row, actual.name).reshape(-1, shape[-1]), 1)
        for row, shape in zip(actual.values, shapes, strict=True)
        if len(shape) < 2 or _is_numeric(to_array(row, actual.name))
    ):
        raise ValueError(
            "y_true is a list of one-hot arrays of unequal length. If they are batches, join each "
            "side with np.concatenate. If they are sequences, pass [x.argmax(-1) for x in y_true]."
        )
    columns = [ravel(actual)]
    for model, threshold in zip(models, thresholds, strict=True):
        if not shapes or len(model.values) != len(shapes):
            ragged = actual if shapes else model
            raise ValueError(
                f"The rows of {ragged.name} differ in length, and the other side does not have "
                f"the same rows. Pass one prediction for each label. {_MULTILABEL}"
            )
        own = list(map(_row_shape, model.values))
        if own == shapes and model.shape is None:
            columns.append(ravel(model))
        else:
            columns.append(_reduce_ragged_scores(model, own, shapes, threshold))
    return Flattened(columns, np.array(list(map(prod, shapes))))


def _row_shape(row: Any) -> tuple[int, ...]:
    if isinstance(row, list | tuple):
        return (len(row), *(_row_shape(row[0]) if row and _is_row(row[0]) else ()))
    return tuple(getattr(row, "shape", ()))


def _reduce_ragged_scores(
    model: Argument, shapes: list[tuple[int, ...]], labels: list[tuple[int, ...]], threshold: Any
) -> Argmax:
    """Take the argmax of each sequence or mask, along the one axis that fits them all."""
    filled = [at for at, shape in enumerate(labels) if prod(shape) or prod(shapes[at])]
    first = shapes[filled[0]]
    axes = list(range(len(first)))
    for at in filled:
        shape = shapes[at]
        axes = [
            i for i in axes if _without(shape, i) == labels[at] and shape[i : i + 1] == (first[i],)
        ]
        if not axes:
            at = next(at for at in filled[filled.index(at) :] if shapes[at] != labels[at])
            raise ValueError(
                f"Row {at} has shape {labels[at]} in y_true and {shapes[at]} in {model.name}, so "
                f"they differ in length. Pass one prediction for each label. {_MULTILABEL}"
            )
    _check_class_axes(axes, f"{model.name}[{filled[0]}]", first, labels[filled[0]], threshold)
    rows = (model.values[at] for at in filled)
    rows = (row.detach() if is_tensor(row) else to_numbers(row, model.name) for row in rows)
    return Argmax(np.concatenate([_argmax(row[None], axes[0] + 1) for row in rows]), first[axes[0]])
