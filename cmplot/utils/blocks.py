"""Work on large arrays a block of rows at a time, so that temporaries stay small."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Positions: TypeAlias = Sequence[int] | Array

BLOCK_CELLS = 1 << 17
# From this total up, counts are floats: twice the total must fit an int64.
MAX_INTEGER_TOTAL = 2**62


def slices(size: int, step: int) -> Iterator[slice]:
    """Split `size` items into slices of `step`."""
    return (slice(start, min(start + step, size)) for start in range(0, size, step))


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Split `rows` rows of `width` cells into slices with a bounded number of cells."""
    return slices(rows, max(1, BLOCK_CELLS // max(1, width)))


def freeze(array: Array) -> Array:
    """Make an array read-only. A view is returned, because its flag cannot be set back."""
    array.flags.writeable = False
    if isinstance(array.base, np.ndarray):
        array.base.flags.writeable = False
    return array.view()


def is_whole(array: Array) -> bool:
    """Return True if every value of a 2-D array is a whole number."""
    if array.dtype.kind != "f":
        return True
    return all((array[rows] == np.rint(array[rows])).all() for rows in row_blocks(*array.shape))


def narrow_to_integers(table: Array) -> Array:
    """Turn a float64 table of whole numbers into int64, overwriting it to save a copy."""
    if table.dtype.kind != "f" or not is_whole(table) or table.sum() >= MAX_INTEGER_TOTAL:
        return table
    whole = table.view(np.int64)
    for rows in row_blocks(*table.shape):
        whole[rows] = table[rows].astype(np.int64)
    return whole


def add_tables(first: Array, second: Array) -> Array:
    """Add two tables. The result is in floats if one more sum of integers could overflow."""
    table: Array = first + second
    if table.dtype.kind == "f":
        return narrow_to_integers(table)
    is_small = (
        table.item(table.argmax()) * table.size < MAX_INTEGER_TOTAL
    )  # argmax is quicker than sum
    return table if is_small or table.sum() < MAX_INTEGER_TOTAL else table.astype(np.float64)


def gather(table: Array, rows: Positions, columns: Positions) -> Array:
    """Copy these rows and columns into a new table. Position -1 gives an empty one."""
    rows, columns = np.asarray(rows), np.asarray(columns)
    result = np.empty((len(rows), len(columns)), table.dtype)
    for part in row_blocks(len(rows), max(len(columns), table.shape[1])):
        result[part] = table[rows[part]].take(columns, axis=1)
    result[rows < 0] = 0
    result[:, columns < 0] = 0
    return result


def regroup(table: Array, rows: Array, columns: Array, size: int) -> Array:
    """Add each cell ``(i, j)`` to ``(rows[i], columns[j])`` of a new square table.

    Position -1 drops a row or a column.
    """
    sources = [_invert(positions, size) for positions in (rows, columns)]
    if sources[0] is not None and sources[1] is not None:
        return gather(table, sources[0], sources[1])
    order = np.argsort(columns, kind="stable")[np.count_nonzero(columns < 0) :]
    targets, starts = np.unique(columns[order], return_index=True)
    result = np.zeros(size * size, table.dtype)
    kept = np.flatnonzero(rows >= 0)
    for part in row_blocks(len(kept), table.shape[1]):
        sums = np.add.reduceat(table[kept[part]].take(order, axis=1), starts, axis=1)
        np.add.at(result, (rows[kept[part], None] * size + targets).ravel(), sums.ravel())
    return result.reshape(size, size)


def _invert(positions: Array, size: int) -> Array | None:
    """Return the source of each position or -1, or None if some position has several."""
    sources = np.full(size + 1, -1)  # the extra slot takes what is dropped
    sources[positions] = np.arange(len(positions))
    is_distinct = np.count_nonzero(sources[:size] >= 0) == np.count_nonzero(positions >= 0)
    return sources[:size] if is_distinct else None


def add_counts(table: Array, cells: Array, weights: Array | None) -> None:
    """Add 1, or a weight of the table's type, to a flat table at each of these cells."""
    if weights is None and len(table) <= max(1024, len(cells) // 4):  # a second table is cheap
        table += np.bincount(cells, minlength=len(table)).astype(table.dtype, copy=False)
    else:  # add.at is many times slower unless the two types are the same
        np.add.at(table, cells, table.dtype.type(1) if weights is None else weights)


def error_cells(table: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Yield the row, column and value of the non-zero cells off the diagonal, in reading order."""
    for part in row_blocks(*table.shape):
        block = table[part]
        filled = block != 0
        np.fill_diagonal(filled[:, part], False)
        cells = np.flatnonzero(filled)
        rows, columns = np.divmod(cells, len(table))
        yield rows + part.start, columns, block.take(cells)


def divide(numerator: Array | float, denominator: Array | float) -> Array:
    """Divide, with NaN where the denominator is zero."""
    return np.asarray(numerator / np.where(denominator == 0, np.nan, denominator))
