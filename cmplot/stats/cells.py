"""Sparse tables of counts."""

import numpy as np

from cmplot.utils.blocks import Array


def count_triples(
    first: Array, second: Array, third: Array, counts: Array | None = None
) -> tuple[Array, Array, Array, Array]:
    """Return the distinct triples of three arrays of indices, sorted, and the count of each."""
    indices = first, second, third
    shape = tuple(int(each.max(initial=0)) + 1 for each in indices)
    keys = np.ravel_multi_index(indices, shape)
    if counts is None:  # a plain sort is several times faster than an argsort
        keys, sums = np.unique(keys, return_counts=True)
    else:
        keys, inverse = np.unique(keys, return_inverse=True)
        sums = sum_at(inverse, counts, len(keys))
        keys, sums = keys[sums > 0], sums[sums > 0]
    first, second, third = np.unravel_index(keys, shape)
    return first, second, third, sums


def sum_at(positions: Array, counts: Array, size: int) -> Array:
    """Sum counts by position. Unlike `numpy.bincount`, this keeps large integers exact."""
    sums = np.zeros(size, np.result_type(counts, np.int64))
    np.add.at(sums, positions, counts)
    return sums
