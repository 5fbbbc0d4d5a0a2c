"""Count pairs of codes, a bounded run of items at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from cmplot.core.blocks import Array, gather, narrowed, slices
from cmplot.core.classes import ClassList
from cmplot.core.coding import MAX_CODES
from cmplot.core.columns import DENSE_SPAN, Column
from cmplot.core.labels import Label

CHUNK = 1 << 16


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
    # Each pair stands for as many items as its weight, and its position means nothing.
    grouped: bool = False
    _by_code: Array | None = field(default=None, init=False)

    def survey(self) -> tuple[list[int], list[int]]:
        """Find the actual and the predicted codes that occur among the items not ignored."""
        # A label whose items all weigh nothing is still a class, but would leave no trace.
        if self.weights is None or self.weights.min() > 0:
            self._by_code = self._count_by_code()
        if self._by_code is not None:
            if self.ignored:
                self._by_code[~self._kept()] = 0
            rows, columns = self._by_code.sum(axis=1), self._by_code.sum(axis=0)
        else:
            size = max(MAX_CODES, len(self.actual.labels), len(self.predicted.labels))
            rows, columns = np.zeros((2, size), bool)
            for _, actual, predicted in self._kept_runs():
                rows[actual] = columns[predicted] = True
        return rows.nonzero()[0].tolist(), columns.nonzero()[0].tolist()

    def table(self, classes: ClassList) -> Array:
        """Give the counts, in the order of classes that cover every surveyed label."""
        if self._by_code is not None:
            table = self._by_code
            rows = classes.sources(self.actual.labels)
            columns = classes.sources(self.predicted.labels)
            in_place = rows == columns == list(range(len(table))) and len(table) == table.shape[1]
            return narrowed(table if in_place else gather(table, rows, columns))
        position = {label: at for at, label in enumerate(classes.labels)}
        row_of, column_of = (
            np.array([position.get(label, -1) for label in side.labels])
            for side in (self.actual, self.predicted)
        )
        table = self._zeros(len(classes), len(classes))
        for items, actual, predicted in self._kept_runs():
            self._add(table, row_of.take(actual), column_of.take(predicted), items)
        return narrowed(table)

    def describe(self, side: Column, labels: Collection[Label]) -> tuple[int, Label, str]:
        """Find items with these labels: how many, the first one's label, and where it is."""
        count, first = 0, None
        for items, actual, predicted in self._kept_runs():
            codes = actual if side is self.actual else predicted
            hits = np.array([label in labels for label in side.labels])[codes]
            positions = np.r_[items][hits]
            if first is None and len(positions):
                first = side.labels[codes[hits][0]], positions[0]
            by_weight = self.grouped and self.weights is not None
            count += self.weights[positions].sum() if by_weight else len(positions)  # type: ignore[index]
        assert first is not None
        return int(count), first[0], "" if self.grouped else f" at position {first[1]}"

    def _runs(self) -> Iterator[tuple[slice, Array, Array]]:
        for part in slices(self.actual.size, CHUNK):
            yield part, self.actual.codes(part), self.predicted.codes(part)

    def _kept(self) -> Array:
        return np.array([label not in self.ignored for label in self.actual.labels])

    def _kept_runs(self) -> Iterator[tuple[slice | Array, Array, Array]]:
        for part, actual, predicted in self._runs():
            if self.ignored:
                kept = np.flatnonzero(self._kept().take(actual))
                yield kept + part.start, actual[kept], predicted[kept]
            else:
                yield part, actual, predicted

    def _count_by_code(self) -> Array | None:
        table = self._zeros(0, 0)
        for part, actual, predicted in self._runs():
            shape = len(self.actual.labels), len(self.predicted.labels)
            if shape[0] * shape[1] > DENSE_SPAN**2:
                return None
            if shape != table.shape:
                table, before = self._zeros(*shape), table
                table[: before.shape[0], : before.shape[1]] = before
            self._add(table, actual, predicted, part)
        return table

    def _zeros(self, rows: int, columns: int) -> Array:
        fractional = self.weights is not None and self.weights.dtype.kind == "f"
        return np.zeros((rows, columns), np.float64 if fractional else np.int64)

    def _add(self, table: Array, rows: Array, columns: Array, items: slice | Array) -> None:
        cells = np.multiply(rows, table.shape[1], dtype=np.intp)
        cells += columns
        amounts = 1 if self.weights is None else self.weights[items].astype(table.dtype, copy=False)
        np.add.at(table.reshape(-1), cells, amounts)
