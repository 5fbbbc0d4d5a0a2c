"""A matrix's counts by subject, kept so that summing many batches takes linear time."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from cmplot.core.labels import Label
from cmplot.stats.subjects import SubjectCells
from cmplot.utils.blocks import Array


class SubjectTable(NamedTuple):
    """Subject ids and their cells. Subject code ``i`` stands for ``ids[i]``.

    Ids are text, so that 7 in one file is "7" in another. They are sorted, so that the codes depend
    only on which subjects there are: two models on the same items share them.
    """

    ids: tuple[str, ...]
    cells: SubjectCells


# A linked list, so that a sum can extend it without copying it or changing its operands.
_Pending: TypeAlias = tuple[SubjectTable, "_Pending"] | None


class SubjectCounts:
    """The immutable counts of each subject.

    Adding only appends to a list of pending tables. They are merged in once they are as large as
    the table so far, which keeps the total work linear and the memory within twice the cells.
    """

    def __init__(self, base: SubjectTable, pending: _Pending = None, n_pending: int = 0) -> None:
        self._base, self._pending, self._n_pending = base, pending, n_pending

    @classmethod
    def of(cls, labels: Sequence[Label], parts: Sequence[SubjectCells]) -> Self:
        """Add up cells whose subject codes index `labels`. Labels with no items are dropped."""
        is_used = np.zeros(len(labels), bool)
        for part in parts:
            is_used[part.subjects] = True
        ids = tuple([str(labels[code]) for code in np.flatnonzero(is_used).tolist()])
        codes = np.zeros(len(labels), np.intp)
        distinct, (codes[is_used],) = _assign_codes([ids])
        parts = [part._replace(subjects=codes[part.subjects]) for part in parts]
        return cls(SubjectTable(distinct, SubjectCells.concatenate(parts)))

    @cached_property
    def table(self) -> SubjectTable:
        """All the counts as one table."""
        tables, pending = [self._base], self._pending
        while pending is not None:
            table, pending = pending
            tables.append(table)
        return _merge(tables) if len(tables) > 1 else self._base

    def move(self, rows: Array, columns: Array) -> Self:
        """Move row ``i`` to ``rows[i]`` and column ``j`` to ``columns[j]``, pooling as needed."""
        ids, cells = self.table
        moved = cells.subjects, rows[cells.rows], columns[cells.columns], cells.counts
        return type(self)(SubjectTable(ids, SubjectCells.from_items(*moved)))

    def without_cell(self, row: int, column: int) -> Self:
        """Drop the items of one cell."""
        ids, cells = self.table
        kept = (cells.rows != row) | (cells.columns != column)
        return self.of(ids, [SubjectCells(*(each[kept] for each in cells))])

    def __len__(self) -> int:
        """An upper bound on the number of cells."""
        return len(self._base.cells.counts) + self._n_pending

    def __add__(self, other: Self) -> Self:
        large, small = (self, other) if len(self) >= len(other) else (other, self)
        n_pending = large._n_pending + len(small) + 1  # the 1 bounds a list of empty tables
        total = type(self)(large._base, (small.table, large._pending), n_pending)
        return type(self)(total.table) if n_pending > len(large._base.cells.counts) else total

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SubjectCounts):
            return NotImplemented
        ours, theirs = self.table, other.table
        return ours.ids == theirs.ids and all(map(np.array_equal, ours.cells, theirs.cells))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.table,)  # pickling a long linked list would recurse too deeply


def _merge(tables: Sequence[SubjectTable]) -> SubjectTable:
    ids, codes = _assign_codes([table.ids for table in tables])
    pairs = zip(tables, codes, strict=True)
    parts = [cells._replace(subjects=code[cells.subjects]) for (_, cells), code in pairs]
    return SubjectTable(ids, SubjectCells.concatenate(parts))


def _assign_codes(lists: Sequence[Sequence[str]]) -> tuple[tuple[str, ...], list[Array]]:
    """Return the sorted union of several lists of ids, and each list's positions in it."""
    ids = tuple(sorted(set(chain(*lists))))
    code_of = dict(zip(ids, range(len(ids)), strict=True))
    return ids, [np.fromiter(map(code_of.__getitem__, each), np.intp, len(each)) for each in lists]
