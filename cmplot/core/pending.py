"""Counts that are kept as a list of items until somebody looks at them.

A batch of 256 items touches few of the million cells of 1,000 classes. Making and adding a whole
table for each batch would take many times as long as counting it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from cmplot.utils.blocks import Array

# A table is worth putting off if it has this many cells, and this many for each item.
_FEWEST_CELLS, _CELLS_AN_ITEM = 4096, 16


def is_sparse(items: float, cells: int) -> bool:
    """Tell whether listing the items is quicker than making a table of them."""
    return cells > max(_FEWEST_CELLS, _CELLS_AN_ITEM * items)


@dataclass(frozen=True)
class PendingCounts:
    """A square table of integer counts, with items that are yet to be added to it.

    Attributes
    ----------
    size
        The number of classes.
    cells
        Each item's position in the flattened table.
    table
        The counts so far, or None for zeros.
    """

    size: int
    cells: Array
    table: Array | None = None

    @classmethod
    def on(cls, table: Array) -> Self:
        """Start from a table, with no item pending."""
        return cls(len(table), np.empty(0, np.intp), table)

    def move(self, positions: Sequence[int], size: int) -> Self:
        """Put each class at its position among `size` classes. There must be no table yet."""
        rows, columns = np.take(positions, np.divmod(self.cells, self.size))
        return type(self)(size, rows * size + columns)

    def add(self, other: Self) -> "Counts":
        """Add the items of `other`, which has the same classes and no table."""
        total = replace(self, cells=np.concatenate([self.cells, other.cells]))
        return total if is_sparse(len(total.cells), self.size**2) else total.count()

    def count(self) -> Array:
        """Make the whole table."""
        shape = self.size, self.size
        table = np.zeros(shape, np.int64) if self.table is None else self.table.copy()
        np.add.at(table.reshape(-1), self.cells, 1)
        return table


Counts: TypeAlias = Array | PendingCounts


def to_table(counts: Counts) -> Array:
    """Give counts as a whole table."""
    return counts.count() if isinstance(counts, PendingCounts) else counts
