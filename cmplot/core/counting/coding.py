"""Give each distinct label a small integer code, the fastest way for each kind of column."""

import struct
import sys
from collections.abc import Sequence
from itertools import count
from operator import itemgetter
from typing import Any

import numpy as np

from cmplot.core.labels import MAX_CLASSES, Label, check_label_count, name_members, to_label
from cmplot.utils.blocks import Array, row_blocks

# Above the limit on classes, to leave room for labels that are then ignored; within uint16.
MAX_CODES = 2 * MAX_CLASSES
_SLOT_BITS = 18


def _is_array_of_one(item: object) -> bool:
    return getattr(item, "ndim", None) == 0 and not isinstance(item, np.generic)


def pack_integers(items: Sequence[Any]) -> Array | None:
    """Copy Python integers into an array, faster than numpy does. Give None for other items."""
    if not items or type(items[0]) is not int:
        return None
    try:
        return np.frombuffer(struct.Struct(f"{len(items)}q").pack(*items), np.int64)
    except (struct.error, TypeError):
        return None


class Codebook:
    """The labels met so far in one column. A label's code is its position in `labels`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.labels: list[Label] = []
        # The name of each member, in declared order, if the labels are those of an Enum.
        self.names: dict[Label, str] = {}
        self._codes: dict[Any, int] = {}

    def objects(self, items: Sequence[Any]) -> Array:
        """Code Python objects. No Python code runs for a label that has been met before."""
        # itemgetter gives a tuple only for two keys or more.
        look_up = itemgetter(*items) if len(items) > 1 else lambda codes: [codes[i] for i in items]
        try:
            if not self.labels:
                self._learn(items)
            try:
                codes = look_up(self._codes)
            except KeyError:
                self._learn(items)
                codes = look_up(self._codes)
        except TypeError as error:
            if any(map(_is_array_of_one, items)):
                return self.objects([to_label(item) for item in items])
            raise TypeError(
                f"{self.name} must hold one label an item ({error}). For several labels an item, "
                "use multilabel_confusion_matrices."
            ) from None
        return np.frombuffer(struct.Struct(f"{len(codes)}H").pack(*codes), np.uint16)

    def _learn(self, items: Sequence[Any]) -> None:
        new = set(items).difference(self._codes)
        if set(map(type, new)) in ({str}, {int}) and len(self.labels) + len(new) <= MAX_CODES:
            # These are their own labels. Sorted, they most often get the same codes on both sides.
            labels = sorted(new)
            self._codes.update(zip(labels, count(len(self.labels))))
            self.labels += labels
            return
        for item in filter(new.__contains__, dict.fromkeys(items)):
            label = to_label(item)
            if not self.names:
                self.names.update(name_members(item))
            if label not in self._codes:
                self._codes[label] = len(self.labels)
                self.labels.append(label)
            self._codes[item] = self._codes[label]
            if len(self.labels) > MAX_CODES:
                check_label_count(self.labels, self.name)

    def pandas(self, column: Any) -> Array:
        """Code a pandas extension array with its own factorising."""
        codes, distinct = column.factorize()
        return self._recode(codes, distinct.tolist())

    def arrow(self, column: Any) -> Array:
        """Code an Arrow column with its own dictionary encoding."""
        coded = column.dictionary_encode()
        if hasattr(coded, "combine_chunks"):
            coded = coded.combine_chunks()
        codes = coded.indices.cast("int32").fill_null(-1).to_numpy()
        return self._recode(codes, coded.dictionary.to_pylist())

    def _recode(self, codes: Array, distinct: list[Any]) -> Array:
        return self.objects([*distinct, None]).take(codes)  # a missing item has code -1


class PolarsCodebook(Codebook):
    """Codes a polars column of text by casting it to an Enum of the labels met so far."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._new_enum = sys.modules["polars"].Enum
        self._enum = self._new_enum([])
        self.objects([None])

    def polars(self, column: Any) -> Array:
        """Code a run of the column's values."""
        codes = column.cast(self._enum, strict=False)
        if codes.null_count() > column.null_count():
            self.objects(column.filter(codes.is_null()).drop_nulls().unique().to_list())
            self._enum = self._new_enum(self.labels[1:])
            codes = column.cast(self._enum)
        # Code 0 is the missing label, so the Enum's own codes move up by one.
        codes = codes.to_physical()
        codes = codes.cast(int).fill_null(-1) if codes.null_count() else codes
        return np.asarray(np.add(codes.to_numpy(), 1, dtype=np.intp))


class ArrayCodebook(Codebook):
    """Codes fixed-width numpy values (strings, floats, sparse ids) by hashing their bytes.

    A hash only proposes a code. Each value is then compared with the one that the code stands
    for, and those that differ (new labels, and collisions) go through the dictionary.
    """

    def __init__(self, name: str, values: Array) -> None:
        super().__init__(name)
        self._word = np.dtype(f"u{np.gcd(values.itemsize, 8)}")
        self._width = values.itemsize // self._word.itemsize
        self._factors = np.cumprod(np.full(self._width, 0x9E3779B97F4A7C15, np.uint64))
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint16)
        self._known = values[:1].copy()
        self.objects(self._known.tolist())

    def array(self, values: Array) -> Array:
        """Code a run of the column's values."""
        parts = row_blocks(len(values), 2 * self._width)
        return np.concatenate([self._block(np.ascontiguousarray(values[part])) for part in parts])

    def _words(self, values: Array) -> Array:
        return values.view(self._word).reshape(-1, self._width)

    def _block(self, values: Array) -> Array:
        words = self._words(values)
        slots = ((words @ self._factors) >> (64 - _SLOT_BITS)).view(np.int64)
        codes: Array = self._slots.take(slots)
        differs = self._words(self._known).take(codes, axis=0) != words
        if differs.any():
            missed = np.flatnonzero(differs.any(axis=1))
            codes[missed] = self._slots[slots[missed]] = self.objects(values[missed].tolist())
            if len(self._known) < len(self.labels):
                self._known = np.resize(self._known, len(self.labels))
                self._known[codes[missed]] = values[missed]
        return codes
