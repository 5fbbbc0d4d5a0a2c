"""Exact sums over the non-empty cells of a sparse table."""

import numpy as np

from cmplot.utils.blocks import Array


def count_keys(keys: Array, counts: Array | None = None) -> tuple[Array, Array]:
    """Return the distinct keys, sorted, and the total count of each. Totals of 0 are dropped."""
    if counts is None:  # a plain sort is several times faster than an argsort
        return np.unique(keys, return_counts=True)
    keys, inverse = np.unique(keys, return_inverse=True)
    totals = sum_at(inverse, counts, len(keys))
    return keys[totals > 0], totals[totals > 0]


def sum_at(positions: Array, counts: Array, size: int) -> Array:
    """Sum counts by position. Unlike `numpy.bincount`, this keeps large integers exact."""
    sums = np.zeros(size, np.result_type(counts, np.int64))
    np.add.at(sums, positions, counts)
    return sums
