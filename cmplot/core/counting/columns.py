"""Read `y_true` or `y_pred`, of any kind, as a column of integer codes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cmplot.core.counting.coding import (
    MAX_CODES,
    ArrayCodebook,
    Codebook,
    PolarsCodebook,
    pack_integers,
)
from cmplot.core.counting.threshold import check_threshold, find_score_type, round_threshold
from cmplot.core.labels import Label, check_class_count, name_members, to_label
from cmplot.utils.arrays import (
    advise_joining,
    column_names,
    find_library,
    to_array,
    to_numbers,
    to_sequence,
)
from cmplot.utils.blocks import Array, is_whole, row_blocks

# Below this many items, a dictionary is quicker than setting up a hash table.
_FEW_ITEMS = 1000
# Up to this span of ids, a batch is quicker without a dictionary too.
_WIDEST_FOR_FEW = 2048
_SAMPLE = 8192


@dataclass
class Column:
    """One side of the pairs to count.

    Attributes
    ----------
    name
        The argument it came from, for messages.
    size
        The number of items.
    labels
        The label of each code, None for a missing one. It may grow as `codes` meets new labels,
        and may hold labels that never occur.
    codes
        Gives the codes of a run of items.
    declared
        The classes that the column says it has, in order, as a categorical does.
    width
        The number of columns, for one-hot rows or rows of scores.
    names
        The name of each label, if they are members of an Enum. It may grow as `labels` does.
    threshold, scores
        Where it is cut, and its values, if it is one column of scores.
    """

    name: str
    size: int
    labels: Sequence[Label]
    codes: Callable[[slice], Array]
    declared: Sequence[Label] = ()
    width: int | None = None
    names: Mapping[Label, str] = field(default_factory=dict)
    threshold: float | None = None
    scores: Array | None = None

    @property
    def order(self) -> Sequence[Label]:
        """The classes that a categorical or an Enum declares, in order."""
        return self.declared or list(self.names)


def read_column(values: Any, name: str) -> Column:
    """Read labels, one-hot rows or rows of scores."""
    if type(values) is np.ndarray and values.ndim == 1:  # on a batch, the rest would outweigh this
        return _array_column(values, name)
    values = to_sequence(values, name)
    if isinstance(values, list | tuple) and not (values and _is_row(values[0])):
        return _list_column(values, name)
    header = column_names(values)
    if header is not None and len(header) == 1:
        return read_column(values[header[0]], name)
    if header is None and (column := _frame_column(values, name)):
        return column
    array = to_array(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        # From a list, numpy would have turned the numbers and NaNs among strings into text.
        is_text = isinstance(values, list | tuple) and array.dtype.kind == "U"
        array = (np.array(values, dtype=object) if is_text else array)[:, 0]
    if array.ndim <= 1:  # squeezing a batch of one item leaves no axis
        return _array_column(array.reshape(-1), name)
    if array.ndim == 2 and array.size and not isinstance(array.flat[0], str | bytes):
        return _score_rows(to_numbers(array, name), header, name)
    raise _not_labels(array, name)


def read_predictions(values: Any, name: str, threshold: Any) -> Column:
    """Read predictions. With a threshold they are scores: code 0 up to it, and 1 above it."""
    if threshold is None:
        return read_column(values, name)
    threshold, values = check_threshold(threshold), to_sequence(values, name)
    scores = to_numbers(values, f"{name}, given a threshold,")
    if scores.ndim == 0 or scores.shape[1:] == (1,):
        scores = scores.reshape(-1)
    if scores.ndim != 1:
        raise ValueError(
            f"threshold cuts one column of scores, but {name} has shape {scores.shape}. Pass the "
            f"positive class's column, such as {name}[:, 1]; or drop threshold to take each row's "
            "highest score; or use multilabel_confusion_matrices."
        )
    cut = round_threshold(threshold, find_score_type(values, scores))

    def codes(part: slice) -> Array:
        return (scores[part] > cut) + np.isnan(scores[part]) * np.uint8(2)

    return Column(name, len(scores), [False, True, None], codes, threshold=threshold, scores=scores)


def _is_row(item: object) -> bool:
    return isinstance(item, list | tuple) or hasattr(item, "detach") or getattr(item, "ndim", 0) > 0


def _list_column(items: Sequence[Any], name: str) -> Column:
    if len(items) < _FEW_ITEMS and (ids := pack_integers(items)) is not None:
        return _array_column(ids, name)
    return _object_column(name, len(items), items.__getitem__)


def _frame_column(values: Any, name: str) -> Column | None:
    """Let a frame library code the columns that numpy would have to copy into objects."""
    source = find_library(values)
    book = Codebook(name)
    declared = []
    if source == "pandas" and not isinstance(values.dtype, np.dtype):
        values, code = getattr(values, "array", values), book.pandas
        if len(values) and _is_row(values[0]):
            return None
        if hasattr(values, "categories"):
            categories = [to_label(each) for each in values.categories.tolist()]
            codes = values.codes
            return Column(
                name,
                len(codes),
                [None, *categories],
                lambda part: np.add(codes[part], 1, dtype=np.intp),
                categories,
                names=name_members(next(iter(values.categories), None)),
            )
    elif source == "polars" and str(values.dtype.base_type()) in ("String", "Categorical", "Enum"):
        book = PolarsCodebook(name)
        code = book.polars
        if str(values.dtype.base_type()) == "Enum":
            declared = values.dtype.categories.to_list()
    elif source == "pyarrow" and hasattr(values.type, "index_type"):
        values = values.combine_chunks() if hasattr(values, "combine_chunks") else values
        code = book.arrow
        declared = [to_label(each) for each in values.dictionary.drop_null().to_pylist()]
    elif source == "pyarrow" and str(values.type) in ("string", "large_string"):
        code = book.arrow
    else:
        return None
    return Column(name, len(values), book.labels, lambda part: code(values[part]), declared)


def _array_column(array: Array, name: str) -> Column:
    size, kind = len(array), array.dtype.kind
    if kind == "b":
        return Column(name, size, [False, True], lambda part: array[part].astype(np.intp))
    if kind in "iu" and size:
        low, high = _find_range(array)
        # Ids in a range that is narrow for so many items are their own codes, gaps and all.
        widest = _WIDEST_FOR_FEW if size < _FEW_ITEMS else min(MAX_CODES, 64 + size // 32)
        if high - low < min(widest, 64 + 8 * size) and high < 2**63:

            def offsets(part: slice) -> Array:
                wide = array[part].astype(np.int64, copy=False)  # uint8 would wrap
                return wide - low if low else wide

            return Column(name, size, range(low, high + 1), offsets)
    if kind in "iufSU" and size >= _FEW_ITEMS:
        hashed = ArrayCodebook(name, array)
        return Column(name, size, hashed.labels, lambda part: hashed.array(array[part]))
    unpack = list if kind in "mM" else np.ndarray.tolist  # tolist makes integers of some dates
    return _object_column(name, size, lambda part: unpack(array[part]))


def _find_range(ids: Array) -> tuple[int, int]:
    if len(ids) < _FEW_ITEMS:  # argmin starts several times faster than min, but may copy
        return ids.item(ids.argmin()), ids.item(ids.argmax())
    if ids[:_SAMPLE].min() == 0:
        # Read as unsigned, a negative id is the largest, so one pass can confirm both ends.
        high = int(ids.view(ids.dtype.str.replace("i", "u")).max())
        if high <= np.iinfo(ids.dtype).max:
            return 0, high
    return int(ids.min()), int(ids.max())


def _object_column(name: str, size: int, items: Callable[[slice], Sequence[Any]]) -> Column:
    book = Codebook(name)
    return Column(name, size, book.labels, lambda part: book.objects(items(part)), names=book.names)


def _score_rows(rows: Array, header: list[Any] | None, name: str) -> Column:
    size, width = rows.shape
    check_class_count(width)
    if is_whole(rows):
        if rows.min() >= 0 and rows.max() <= 1:
            _check_one_hot(rows, name)
        elif name == "y_true":
            raise _not_labels(rows, name)

    def codes(part: slice) -> Array:
        run = rows[part]
        best = np.concatenate([run[each].argmax(axis=1) for each in row_blocks(*run.shape)])
        # argmax stops at a NaN, so a row that has one is found here.
        return np.where(np.isnan(run[np.arange(len(run)), best]), width, best)

    names = [to_label(each) for each in header or ()]
    declared = () if names == list(range(width)) else names
    return Column(name, size, [*range(width), None], codes, declared, width)


def _check_one_hot(rows: Array, name: str) -> None:
    for part in row_blocks(*rows.shape):
        marks = rows[part] @ np.ones(rows.shape[1], np.float32)
        if (marks != 1).any():
            at = int((marks != 1).argmax())
            raise ValueError(
                f"{name} is not one-hot: row {part.start + at} marks {marks[at]:.0f} classes. For "
                f"several labels an item, use multilabel_confusion_matrices. {advise_joining(name)}"
            )


def _not_labels(array: Array, name: str) -> ValueError:
    return ValueError(
        f"{name} has shape {array.shape}, and its rows are neither labels nor scores. "
        f"{advise_joining(name)} Take the argmax over any axis of scores first. For several "
        "labels an item, use multilabel_confusion_matrices."
    )
