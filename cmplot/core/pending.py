"""Counts that are kept as a list of items until the table is needed.

A batch of 256 items touches few of the million cells of 1,000 classes. Making and adding a whole
table for each batch would take many times as long as counting it.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from cmplot.utils.blocks import Array, add_tables, regroup

# A table is worth deferring if it has more cells than this, in all and for each item.
_MIN_CELLS, _MIN_CELLS_PER_ITEM = 4096, 16


class PendingCounts(NamedTuple):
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


Counts: TypeAlias = Array | PendingCounts


def is_sparse(n_items: int, n_cells: int) -> bool:
    """Return True if listing the items is quicker than making a table of them."""
    return n_cells > _MIN_CELLS and n_cells > _MIN_CELLS_PER_ITEM * n_items


def to_table(counts: Counts) -> Array:
    """Return the counts as a full table."""
    if not isinstance(counts, PendingCounts):
        return counts
    shape = counts.size, counts.size
    table = np.zeros(shape, np.int64) if counts.table is None else counts.table.copy()
    np.add.at(table.reshape(-1), counts.cells, 1)
    return table


def move_cells(counts: Counts, rows: Array, columns: Array, size: int) -> Counts:
    """Like `regroup`, but leave pending items pending."""
    if isinstance(counts, PendingCounts) and counts.table is None:
        old_rows, old_columns = np.divmod(counts.cells, counts.size)
        return PendingCounts(size, rows.take(old_rows) * size + columns.take(old_columns))
    return regroup(to_table(counts), rows, columns, size)


def add_cells(total: Counts, more: Counts) -> Counts:
    """Add two sets of counts on the same classes."""
    if isinstance(more, PendingCounts) and more.table is None:
        if isinstance(total, PendingCounts):
            more = total._replace(cells=np.concatenate([total.cells, more.cells]))
            return more if is_sparse(len(more.cells), more.size**2) else to_table(more)
        if total.dtype.kind != "f":
            return more._replace(table=total)
    return add_tables(to_table(total), to_table(more))
