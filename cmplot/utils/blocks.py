"""Work on large arrays a block of rows at a time, so that temporaries stay small."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Positions: TypeAlias = Sequence[int] | Array

BLOCK_CELLS = 1 << 17
# From this total up, counts are floats: twice the total must fit an int64.
MOST_ITEMS = 2**62


def slices(size: int, step: int) -> Iterator[slice]:
    """Cut `size` items into runs of `step`."""
    return (slice(start, min(start + step, size)) for start in range(0, size, step))


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Cut `rows` rows of `width` cells into runs of a bounded number of cells."""
    return slices(rows, max(1, BLOCK_CELLS // max(1, width)))


def freeze(array: Array) -> Array:
    """Make an array read-only. A view is returned, because its flag cannot be set back."""
    array.flags.writeable = False
    if isinstance(array.base, np.ndarray):
        array.base.flags.writeable = False
    return array.view()


def is_whole(array: Array) -> bool:
    """Tell whether every value of a 2-D array is a whole number."""
    if array.dtype.kind != "f":
        return True
    return all((array[rows] == np.rint(array[rows])).all() for rows in row_blocks(*array.shape))


def narrow_to_integers(table: Array) -> Array:
    """Turn a float64 table of whole numbers into int64, overwriting it to save a copy."""
    if table.dtype.kind != "f" or not is_whole(table) or table.sum() >= MOST_ITEMS:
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
    is_small = table.item(table.argmax()) * table.size < MOST_ITEMS  # argmax is quicker than sum
    return table if is_small or table.sum() < MOST_ITEMS else table.astype(np.float64)


def gather(table: Array, rows: Positions, columns: Positions) -> Array:
    """Copy these rows and columns into a new table. Position -1 gives an empty one."""
    rows, columns = np.asarray(rows), np.asarray(columns)
    result = np.empty((len(rows), len(columns)), table.dtype)
    for part in row_blocks(len(rows), max(len(columns), table.shape[1])):
        result[part] = table[rows[part]].take(columns, axis=1)
    result[rows < 0] = 0
    result[:, columns < 0] = 0
    return result


def pool(table: Array, groups: Sequence[Positions]) -> Array:
    """Sum the rows and the columns of each group of positions. No group may be empty."""
    columns = np.concatenate(groups)
    starts = np.cumsum([0, *map(len, groups[:-1])])
    result = np.zeros((len(groups), len(groups)), table.dtype)
    for row, members in zip(result, groups, strict=True):
        for part in row_blocks(len(members), len(table)):
            row += np.add.reduceat(table[np.asarray(members[part])].sum(axis=0)[columns], starts)
    return result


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
