"""Encode one flat column as integer codes and their labels, the fastest way for its type."""

import struct
import sys
from collections.abc import Callable, Sequence
from itertools import count
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.labels import Label, are_plain, check_label_count, enum_names, to_label
from cmplot.core.thresholds import apply_threshold, check_threshold, find_score_type
from cmplot.utils.arrays import find_library, to_array, to_numbers
from cmplot.utils.blocks import Array, row_blocks, slices

BLOCK_ITEMS = 1 << 16
# Below this many items, a dict is quicker than setting up a hash table in numpy.
_FEW_ITEMS = 1000
# Integer ids serve as their own codes if they span less than this, in a short or a long column.
_MAX_SPAN_SHORT, _MAX_SPAN_LONG = 2048, 50_000
_HASH_BITS = 18


class Argmax(NamedTuple):
    """Rows of scores, reduced to the position of the highest.

    Attributes
    ----------
    indices
        For each item, the column with the highest score, or -1 if a score is missing.
    width
        The number of columns.
    header
        The names of the columns, if they have any.
    """

    indices: Any
    width: int
    header: Sequence[Any] | None = None


class ColumnInfo(NamedTuple):
    """All that is known about a column apart from its codes. It is hashable.

    Attributes
    ----------
    name
        The argument that the column came from, for messages.
    labels
        The label of each code. None stands for a missing value.
    label_type
        The type of all the labels, if they share one of int, str and bool.
    declared
        The classes that the column itself lists: categories, the members of an Enum, or the
        header of a table of scores.
    ordered
        Whether `declared` is a deliberate order.
    names
        ``(label, name)`` for each member, if the labels come from an Enum.
    width
        The number of columns of scores, if the labels are their argmax.
    threshold
        The threshold, if the labels say whether a score is above it.
    """

    name: str
    labels: Sequence[Label]
    label_type: type | None = None
    declared: tuple[Label, ...] = ()
    ordered: bool = False
    names: tuple[tuple[Label, str], ...] = ()
    width: int | None = None
    threshold: float | None = None


class EncodedColumn(NamedTuple):
    """An encoded column. The label of item ``i`` is ``info.labels[codes[i] - offset]``.

    The offset lets an array of ids be used as the codes without a copy. `all_occur` is True if
    every label is known to occur, which saves a pass over the codes.
    """

    codes: Array
    info: ColumnInfo
    offset: int = 0
    all_occur: bool = False

    def block(self, part: slice | Array) -> Array:
        """Return the index into the labels of each item in a block."""
        codes = self.codes[part].astype(np.intp, copy=False)  # uint8 would wrap
        return codes - self.offset if self.offset else codes

    def with_info(self, **changes: Any) -> "EncodedColumn":
        """Return the same codes with some fields of `info` replaced."""
        return self._replace(info=self.info._replace(**changes))


def encode(values: Any, name: str, *, limited: bool = True) -> EncodedColumn:
    """Encode a list, a 1-D array, a data-frame column or an `Argmax`.

    With `limited`, raise ValueError as soon as there are too many different labels.
    """
    if type(values) is np.ndarray:
        return _encode_array(values, name, limited)
    if isinstance(values, Argmax):
        return _encode_argmax(values, name)
    if isinstance(values, list | tuple):
        if len(values) < _FEW_ITEMS and (ids := pack_integers(values)) is not None:
            return _encode_array(ids, name, limited)
        book = Codebook(name, limited)
        return book.encode_all(values, book.encode)
    if (encoder := _LIBRARY_ENCODERS.get(find_library(values))) and (
        column := encoder(values, Codebook(name, limited))
    ):
        return column
    return _encode_array(to_array(values, name).reshape(-1), name, limited)


def encode_scores(values: Any, name: str, threshold: Any) -> EncodedColumn:
    """Encode one score per item as False up to the threshold and True above it."""
    threshold = check_threshold(threshold)
    scores = to_numbers(values, f"{name}, given a threshold,").reshape(-1)
    codes = apply_threshold(scores, threshold, find_score_type(values, scores))
    return EncodedColumn(codes, ColumnInfo(name, (False, True, None), bool, threshold=threshold))


def pack_integers(items: Sequence[Any]) -> Array | None:
    """Copy Python integers into an array, faster than numpy does. Return None for other items."""
    if not items or type(items[0]) is not int:
        return None
    try:
        return np.frombuffer(struct.Struct(f"{len(items)}q").pack(*items), np.int64)
    except (struct.error, TypeError):
        return None


def pack_codes(codes: Sequence[int], n_labels: int) -> Array:
    """Copy codes into an unsigned array, faster than numpy does."""
    if n_labels <= 256:
        return np.frombuffer(bytearray(codes), np.uint8)
    return np.frombuffer(struct.Struct(f"{len(codes)}I").pack(*codes), np.uint32)


class Codebook:
    """Assigns a code to each new label of one column. It lives only while that is encoded."""

    def __init__(self, name: str, limited: bool = True) -> None:
        self.name, self._limited = name, limited
        self.labels: list[Label] = []
        self._names: dict[Label, str] = {}
        self._codes: dict[Any, int] = {}

    def encode_all(self, values: Any, encode_block: Callable[[Any], Array]) -> EncodedColumn:
        """Encode a whole column block by block, into the narrowest type that holds its codes."""
        if 0 < len(values) <= BLOCK_ITEMS:
            codes = encode_block(values)
        else:
            codes = np.empty(len(values), np.uint8)
            for part in slices(len(values), BLOCK_ITEMS):
                block = encode_block(values[part])
                codes = codes.astype(np.min_scalar_type(len(self.labels)), copy=False)
                codes[part] = block
        labels, names = tuple(self.labels), self._names
        info = ColumnInfo(
            self.name, labels, find_type(labels), tuple(names), bool(names), tuple(names.items())
        )
        return EncodedColumn(codes, info, 0, True)

    def encode(self, items: Sequence[Any]) -> Array:
        """Encode Python objects. No Python code runs for a label that was seen before."""
        # itemgetter returns a tuple only for two keys or more.
        look_up = itemgetter(*items) if len(items) > 1 else lambda codes: [codes[i] for i in items]
        try:
            if not self.labels:
                self._add_labels(items)
            try:
                codes = look_up(self._codes)
            except KeyError:
                self._add_labels(items)
                codes = look_up(self._codes)
        except TypeError as error:
            if any(map(_is_zero_dimensional, items)):  # some, such as JAX's, cannot be hashed
                return self.encode([to_label(item) for item in items])
            raise TypeError(
                f"{self.name} must hold one label per item ({error}). For several labels per "
                "item, use multilabel_confusion_matrices."
            ) from None
        return pack_codes(codes, len(self.labels))

    def recode(self, codes: Array, distinct: list[Any]) -> Array:
        """Translate a library's own codes into `distinct`, in which -1 is a missing value."""
        return self.encode([*distinct, None] if codes.min() < 0 else distinct).take(codes)

    def _add_labels(self, items: Sequence[Any]) -> None:
        new = set(items).difference(self._codes)
        if are_plain(new):
            # Sorted, their codes often equal their positions.
            labels = sorted(new)
            self._codes.update(zip(labels, count(len(self.labels))))
            self.labels += labels
        else:
            for item in filter(new.__contains__, dict.fromkeys(items)):
                label = to_label(item)
                self._names = self._names or enum_names(item)
                if label not in self._codes:
                    self._codes[label] = len(self.labels)
                    self.labels.append(label)
                self._codes[item] = self._codes[label]
        if self._limited:
            check_label_count(self.labels, self.name)


def _is_zero_dimensional(item: object) -> bool:
    return getattr(item, "ndim", None) == 0 and not isinstance(item, np.generic)


def find_type(labels: Sequence[Label]) -> type | None:
    """Return the type of all the labels if they share one of int, str and bool, else None."""
    types = set(map(type, labels))
    return types.pop() if types in ({str}, {int}, {bool}) else None


def _encode_argmax(scores: Argmax, name: str) -> EncodedColumn:
    indices, ids = np.asarray(scores.indices), range(scores.width)
    header = tuple(map(to_label, scores.header or ()))
    has_missing = bool(indices.size and indices.min() < 0)
    info = ColumnInfo(
        name,
        (None, *ids) if has_missing else ids,
        declared=() if header == tuple(ids) else header,
        width=scores.width,
    )
    return EncodedColumn(indices, info, -1 if has_missing else 0)


def _encode_array(array: Array, name: str, limited: bool) -> EncodedColumn:
    size, kind = len(array), array.dtype.kind
    if kind == "b":
        return EncodedColumn(array, ColumnInfo(name, (False, True), bool))
    if kind in "iu" and size:
        low, high = _find_range(array)
        # The span is bounded by the size too, so that work on unused ids stays negligible.
        max_span = min(_MAX_SPAN_SHORT, 64 + 8 * size) if size < _FEW_ITEMS else 64 + size // 32
        if high - low < min(max_span, _MAX_SPAN_LONG) and high < 2**63:
            return EncodedColumn(
                array, ColumnInfo(name, range(low, high + 1), int), low, high - low < 2
            )
    book = Codebook(name, limited)
    if kind in "iufSU" and size >= _FEW_ITEMS:
        return book.encode_all(array, _HashEncoder(book, array).encode)
    unpack = list if kind in "mM" else np.ndarray.tolist  # tolist turns some dates into integers
    return book.encode_all(array, lambda block: book.encode(unpack(block)))


def _find_range(ids: Array) -> tuple[int, int]:
    if len(ids) < _FEW_ITEMS:  # argmin starts several times faster than min, but may copy
        return ids.item(ids.argmin()), ids.item(ids.argmax())
    if ids[:8192].min() == 0:
        # Viewed as unsigned, a negative id is the largest, so one pass can confirm both ends.
        high = int(ids.view(ids.dtype.str.replace("i", "u")).max())
        if high <= np.iinfo(ids.dtype).max:
            return 0, high
    return int(ids.min()), int(ids.max())


class _HashEncoder:
    """Encodes fixed-width numpy values (strings, floats, sparse ids) by hashing their bytes.

    A hash only proposes a code. Each value is then compared with the one that the code stands
    for, and those that differ (new labels, and collisions) go through the codebook.
    """

    def __init__(self, book: Codebook, values: Array) -> None:
        self._book = book
        self._word = np.dtype(f"u{np.gcd(values.itemsize, 8)}")
        self._width = values.itemsize // self._word.itemsize
        self._factors = np.cumprod(np.full(self._width, 0x9E3779B97F4A7C15, np.uint64))
        self._slots = np.zeros(1 << _HASH_BITS, np.uint32)
        self._known = values[:1].copy()
        book.encode(self._known.tolist())

    def encode(self, values: Array) -> Array:
        parts = row_blocks(len(values), max(8, 2 * self._width))
        return np.concatenate([self._encode(np.ascontiguousarray(values[part])) for part in parts])

    def _words(self, values: Array) -> Array:
        return values.view(self._word).reshape(-1, self._width)

    def _encode(self, values: Array) -> Array:
        words = self._words(values)
        slots = ((words @ self._factors) >> (64 - _HASH_BITS)).view(np.int64)
        codes: Array = self._slots.take(slots)
        differs = self._words(self._known).take(codes, axis=0) != words
        if differs.any():
            missed = np.flatnonzero(differs.any(axis=1))
            codes[missed] = self._slots[slots[missed]] = self._book.encode(values[missed].tolist())
            if len(self._known) < len(self._book.labels):
                self._known = np.resize(self._known, len(self._book.labels))
                self._known[codes[missed]] = values[missed]
        return codes


# Each library encodes the columns that numpy would copy into objects, or into floats because of
# a null, which rounds large integers. None leaves a column to numpy.


def _encode_pandas(values: Any, book: Codebook) -> EncodedColumn | None:
    if isinstance(values.dtype, np.dtype):
        return None
    values = getattr(values, "array", values)
    if hasattr(values, "categories"):
        return _encode_categories(values.codes, values.categories.tolist(), values.ordered, book)

    def encode_block(block: Any) -> Array:
        codes, distinct = block.factorize()
        return book.recode(codes, distinct.tolist())

    return book.encode_all(values, encode_block)


def _encode_arrow(values: Any, book: Codebook) -> EncodedColumn | None:
    def split(block: Any) -> tuple[Array, list[Any]]:
        coded = block.dictionary_encode()
        coded = coded.combine_chunks() if hasattr(coded, "combine_chunks") else coded
        return coded.indices.cast("int32").fill_null(-1).to_numpy(), coded.dictionary.to_pylist()

    if hasattr(values.type, "index_type"):
        return _encode_categories(*split(values), values.type.ordered, book)
    if str(values.type) in ("string", "large_string"):
        return book.encode_all(values, lambda block: book.recode(*split(block)))
    if values.null_count:
        return book.encode_all(values, lambda block: book.encode(block.to_pylist()))
    return None


def _encode_polars(values: Any, book: Codebook) -> EncodedColumn | None:
    kind = str(values.dtype.base_type())
    if kind == "Enum":
        categories = values.dtype.categories.to_list()
        return _encode_categories(_polars_codes(values), categories, True, book)
    if kind in ("String", "Categorical"):
        return book.encode_all(values, _PolarsTextEncoder(book).encode)
    if values.null_count():
        return book.encode_all(values, lambda block: book.encode(block.to_list()))
    return None


class _PolarsTextEncoder:
    """Encodes polars text by casting it to an Enum of the labels seen so far."""

    def __init__(self, book: Codebook) -> None:
        self._book = book
        self._texts: list[str] = []
        self._enum = sys.modules["polars"].Enum([])
        self._codes: Array = np.empty(0, np.uint8)

    def encode(self, values: Any) -> Array:
        coded = values.cast(self._enum, strict=False)
        if coded.null_count() > values.null_count():
            self._texts += values.filter(coded.is_null()).drop_nulls().unique().to_list()
            self._enum, self._codes = type(self._enum)(self._texts), self._book.encode(self._texts)
            coded = values.cast(self._enum)
        codes = self._codes
        if values.null_count():
            codes = np.append(codes, self._book.encode([None]))
        return codes.take(_polars_codes(coded))


def _polars_codes(values: Any) -> Array:
    codes = values.to_physical()
    return np.asarray((codes.cast(int).fill_null(-1) if codes.null_count() else codes).to_numpy())


def _encode_categories(
    codes: Array, values: list[Any], ordered: bool, book: Codebook
) -> EncodedColumn:
    """Use a categorical's own codes, in which -1 is a missing value."""
    categories = tuple(map(to_label, values))
    if len(set(categories)) < len(categories):  # some categories are the same label
        return book.encode_all(codes, lambda block: book.recode(block, values))
    names = enum_names(values[0]) if values else {}
    has_missing = bool(len(codes) and codes.min() < 0)
    info = ColumnInfo(
        book.name,
        (None, *categories) if has_missing else categories,
        find_type(categories),
        declared=tuple(label for label in categories if label is not None),
        ordered=bool(ordered),
        names=tuple(names.items()),
    )
    return EncodedColumn(codes, info, -1 if has_missing else 0)


_LIBRARY_ENCODERS = {"pandas": _encode_pandas, "polars": _encode_polars, "pyarrow": _encode_arrow}
