"""Count pairs of codes, a bounded run of items at a time."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.counting.coding import MAX_CODES
from cmplot.core.counting.columns import Column
from cmplot.core.labels import Label
from cmplot.core.pending import Counts, PendingCounts, is_sparse
from cmplot.utils.blocks import Array, gather, narrow_to_integers

CHUNK = 1 << 16
_MOST_CELLS_BY_CODE = 1_500_000
_MANY_ITEMS = 500_000


@dataclass
class Pairs:
    """The items to count. Call `survey`, choose the classes, then call `table`.

    With few labels, the survey counts by code as it goes, and the input is read once. With
    many, that table would double the memory, so the input is read again instead.
    """

    actual: Column
    predicted: Column
    weights: Array | None = None
    ignored: Collection[Label] = ()
    abstain: Label = None
    # Each pair stands for as many items as its weight, and its position means nothing.
    grouped: bool = False
    _by_code: Array | None = field(default=None, init=False)
    _keeps: Array | None = field(default=None, init=False)

    @property
    def size(self) -> float:
        """The number of items."""
        if self.grouped and self.weights is not None:
            return float(self.weights.sum())
        return self.actual.size

    def survey(self) -> tuple[Sequence[int], Sequence[int]]:
        """Find the actual and the predicted codes that occur among the items not ignored."""
        # A label whose items all weigh nothing is still a class, but would leave no trace.
        if self.weights is None or self.weights.min() > 0:
            self._by_code = self._count_by_code()
        if self._by_code is not None:
            if self.ignored:
                self._by_code[~self._kept()] = 0
            height, width = self._by_code.shape
            if height == width == np.count_nonzero(self._by_code.diagonal()):
                return range(height), range(width)  # the diagonal alone shows that all occur
            rows, columns = self._by_code.max(axis=1), self._by_code.max(axis=0)
        else:
            size = max(MAX_CODES, len(self.actual.labels), len(self.predicted.labels))
            rows, columns = np.zeros((2, size), bool)
            for _, actual, predicted in self._kept_runs():
                rows[actual] = columns[predicted] = True
        return rows.nonzero()[0].tolist(), columns.nonzero()[0].tolist()

    def table(self, classes: ClassList) -> Counts:
        """Give the counts. A predicted label that has no position goes to the abstain column."""
        if self.weights is None and is_sparse(self.actual.size, len(classes) ** 2):
            cells = [rows * len(classes) + columns for _, rows, columns in self.locate(classes)]
            return PendingCounts(len(classes), np.concatenate(cells))
        if self._by_code is None:
            table: Array = np.zeros((len(classes), len(classes)), self._dtype)
            for items, actual, predicted in self.locate(classes):
                self._add(table, actual, predicted, items)
            return narrow_to_integers(table)
        by_code = self._by_code
        if tuple(self.actual.labels) == classes.labels == tuple(self.predicted.labels):
            return narrow_to_integers(by_code.astype(self._dtype, copy=False))
        rows = classes.sources(self.actual.labels)
        columns = classes.sources(self.predicted.labels)
        table = gather(by_code, rows, columns).astype(self._dtype, copy=False)
        if self.abstain is not None:
            invalid = np.delete(by_code, [code for code in columns if code >= 0], axis=1)
            by_row = np.append(invalid.sum(axis=1, dtype=self._dtype), 0)  # 0 for the code -1
            table[:, classes.index(self.abstain)] += by_row[rows]
        return narrow_to_integers(table)

    def locate(self, classes: ClassList) -> Iterator[tuple[slice | Array, Array, Array]]:
        """Yield each run of items that are not ignored, with their rows and their columns."""
        position = classes.label_positions
        invalid = -1 if self.abstain is None else classes.index(self.abstain)
        row_of, column_of = (
            np.fromiter(map(position.get, side.labels, repeat(invalid)), np.intp, len(side.labels))
            for side in (self.actual, self.predicted)
        )
        for items, actual, predicted in self._kept_runs():
            yield items, row_of.take(actual), column_of.take(predicted)

    def weigh(self, items: slice | Array) -> Array:
        """Give what each of these items counts for, or a single 1 for them all."""
        return np.asarray(1 if self.weights is None else self.weights[items], self._dtype)

    def describe(self, side: Column, labels: Collection[Label]) -> tuple[int, Label, str]:
        """Find items with these labels: how many, the first one's label, and where it is."""
        count, first = 0, None
        for items, actual, predicted in self._kept_runs():
            codes = actual if side is self.actual else predicted
            hits = np.array([label in labels for label in side.labels])[codes]
            positions = np.r_[items][hits]
            if first is None and len(positions):
                first = side.labels[codes[hits][0]], positions[0]
            if self.grouped and self.weights is not None:
                count += self.weights[positions].sum()
            else:
                count += len(positions)
        assert first is not None
        return int(count), first[0], "" if self.grouped else f" at position {first[1]}"

    def _runs(self) -> Iterator[tuple[slice, Array, Array]]:
        for start in range(0, self.actual.size, CHUNK):
            part = slice(start, min(start + CHUNK, self.actual.size))
            yield part, self.actual.codes(part), self.predicted.codes(part)

    def _kept(self) -> Array:
        if self._keeps is None or len(self._keeps) < len(self.actual.labels):
            self._keeps = np.array([label not in self.ignored for label in self.actual.labels])
        return self._keeps

    def _kept_runs(self) -> Iterator[tuple[slice | Array, Array, Array]]:
        for part, actual, predicted in self._runs():
            if self.ignored:
                kept = np.flatnonzero(self._kept().take(actual))
                yield kept + part.start, actual[kept], predicted[kept]
            else:
                yield part, actual, predicted

    def _count_by_code(self) -> Array | None:
        size = self.actual.size
        # Half the width keeps a table of 1,000 classes in the processor's cache.
        dtype = np.uint32 if self.weights is None and _MANY_ITEMS < size < 2**32 else self._dtype
        table: Array | None = None
        for part, actual, predicted in self._runs():
            height, width = shape = len(self.actual.labels), len(self.predicted.labels)
            if height * width > _MOST_CELLS_BY_CODE or is_sparse(size, height * width):
                return None
            if table is None:
                table = np.zeros(shape, dtype)
            elif shape != table.shape:
                table = np.pad(table, [(0, height - len(table)), (0, width - table.shape[1])])
            self._add(table, actual, predicted, part)
        return table

    @property
    def _dtype(self) -> type:
        fractional = self.weights is not None and self.weights.dtype.kind == "f"
        return np.float64 if fractional else np.int64

    def _add(self, table: Array, rows: Array, columns: Array, items: slice | Array) -> None:
        cells = np.multiply(rows, table.shape[1], dtype=np.intp)
        cells += columns
        flat = table.reshape(-1)
        if self.weights is None and 4 * len(flat) <= len(cells):  # a second table costs little
            flat += np.bincount(cells, minlength=len(flat)).astype(flat.dtype, copy=False)
        else:  # add.at is many times slower unless the two types are the same
            np.add.at(flat, cells, self.weigh(items).astype(flat.dtype, copy=False))
