"""Find the largest errors of a matrix, and the classes that they involve."""

from numbers import Integral
from typing import NamedTuple

import numpy as np

from cmplot.core.labels import Label
from cmplot.utils.blocks import Array, error_cells


class Confusion(NamedTuple):
    """One cell off the diagonal.

    Attributes
    ----------
    actual, predicted
        The two classes.
    count
        The cell's value: a number of items, or the rate in a table of rates.
    share
        Its share of the actual class. NaN if the table's rates do not give that.
    """

    actual: Label
    predicted: Label
    count: float  # type: ignore[assignment]
    share: float


def check_how_many(n: object, name: str) -> int:
    """Return `n` as an int, or raise an error if it is not a whole number of at least 1."""
    if not isinstance(n, Integral) or isinstance(n, bool):
        raise TypeError(f"{name} needs a whole number, such as 10, not {n!r}.")
    if int(n) < 1:
        raise ValueError(f"{name} needs a number from 1 up, not {n}.")
    return int(n)


def find_largest(values: Array, n: int) -> Array:
    """Return the positions of the n largest values, largest first and earliest first in a tie."""
    candidates = np.arange(len(values))
    if len(values) > n:
        nth = np.partition(values, -n)[-n]
        candidates = np.concatenate([candidates[values > nth], candidates[values == nth][:n]])
    return candidates[np.argsort(-values[candidates], kind="stable")[:n]]


def find_largest_errors(counts: Array, n: int, skipped: int | None = None) -> list[tuple[int, int]]:
    """Return the row and column of the n largest errors, outside the `skipped` row and column."""
    best = [np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, counts.dtype)]
    for cells in error_cells(counts):
        floor = best[2][-1] if len(best[2]) == n else 0
        larger = np.flatnonzero(cells[2] > floor)
        if skipped is not None:
            larger = larger[(cells[0][larger] != skipped) & (cells[1][larger] != skipped)]
        joined = [np.concatenate([old, new[larger]]) for old, new in zip(best, cells, strict=True)]
        kept = find_largest(joined[2], n)
        best = [each[kept] for each in joined]
    return list(zip(best[0].tolist(), best[1].tolist(), strict=True))


def find_class_errors(
    counts: Array, n: int, row: int | None, column: int | None
) -> list[tuple[int, int]]:
    """Return the row and column of the n largest errors in one row, one column or one cell."""
    every = np.arange(len(counts))
    rows, columns = np.broadcast_arrays(*(every if at is None else [at] for at in (row, column)))
    errors = np.where(rows == columns, 0, counts[rows, columns])
    return [(int(rows[at]), int(columns[at])) for at in find_largest(errors, n) if errors[at]]


def choose_most_confused(counts: Array, n: int) -> list[int]:
    """Choose n classes, taking first the pairs with the most errors between them."""
    pairs = {(min(cell), max(cell)) for cell in find_largest_errors(counts, 1000 + 20 * n)}
    chosen: set[int] = set()
    for pair in sorted(pairs, key=lambda pair: (-counts[pair] - counts[pair[::-1]], pair)):
        if len(chosen) + sum(each not in chosen for each in pair) <= n:
            chosen.update(pair)
    if len(chosen) < n:
        errors = counts.sum(axis=0) + counts.sum(axis=1) - 2 * counts.diagonal()
        spare = [at for at in find_largest(errors, len(errors)).tolist() if at not in chosen]
        chosen.update(spare[: n - len(chosen)])
    return sorted(chosen)
