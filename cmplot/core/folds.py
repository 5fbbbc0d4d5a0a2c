"""The mean and spread of cells and metrics over folds or seeds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cmplot.core.coerce import align, as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.normalization import By
from cmplot.utils.blocks import Array, divide


def fold_statistics(
    matrices: Sequence[ConfusionMatrix], by: By | None
) -> tuple[list[ConfusionMatrix], Array, Array, Array]:
    """Average each cell over matrices, aligned by class.

    Parameters
    ----------
    matrices : sequence of ConfusionMatrix
        One for each fold.
    by : {"true", "pred", "all"} or None
        How to normalise each fold first; None for counts. A fold does not count for a row that
        is empty in it (for a column, under "pred").

    Returns
    -------
    aligned : list of ConfusionMatrix
    mean, sd, n : numpy.ndarray
        For each cell, the mean, the sample standard deviation (NaN with fewer than two folds),
        and the number of folds that count.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix
    >>> from cmplot.core.folds import fold_statistics
    >>> folds = [ConfusionMatrix([[3, 1], [0, 2]]), ConfusionMatrix([[1, 3], [0, 0]])]
    >>> _, mean, _, n = fold_statistics(folds, "true")
    >>> mean.tolist(), n.tolist()
    ([[0.5, 0.5], [0.0, 1.0]], [[2, 2], [1, 1]])
    """
    aligned = align([as_matrix(cm) for cm in matrices])

    # Two passes over a generator, because a stack of all the folds could be very large.
    def folds() -> Iterator[tuple[Array, Array]]:
        for cm in aligned:
            if by is None:
                cm._require_counts("Averaging without normalising")
            sizes = cm.totals("pred") if by == "pred" else cm.actual_totals[:, None]
            yield cm.counts if by is None else cm.normalized(by), sizes > 0

    n = np.zeros(aligned[0].counts.shape, np.int64)
    sums, squares = np.zeros(n.shape), np.zeros(n.shape)
    for cells, is_counted in folds():
        n += is_counted
        sums += np.where(is_counted, cells, 0)
    mean = divide(sums, n)
    for cells, is_counted in folds():
        squares += np.where(is_counted, cells - mean, 0) ** 2
    return aligned, mean, _sample_sd(squares, n), n


def fold_metric(folds: Sequence[ConfusionMatrix], name: str) -> tuple[Any, Any, Any]:
    """Return a metric's mean and sample standard deviation over folds, and how many folds count.

    A macro average covers the classes that have items in any fold. Where a fold lacks one, that
    class's mean over the other folds stands in, so the result agrees with `fold_statistics`.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix
    >>> from cmplot.core.folds import fold_metric
    >>> folds = [ConfusionMatrix([[4, 0], [2, 0]]), ConfusionMatrix([[4, 0], [0, 0]])]
    >>> fold_metric(folds, "balanced_accuracy")
    (0.5, 0.0, 2)
    """
    metric = lookup(name)
    # Computed for every metric, as it also checks that each fold can provide it.
    values = [cm.metric(name) for cm in (align(folds) if metric.per_class else folds)]
    if metric.class_rate is not None and not metric.name.startswith("weighted_"):
        return mean_and_sd(_average_classes(align([cm.whole for cm in folds]), metric))
    return mean_and_sd(values)


def _average_classes(folds: Sequence[ConfusionMatrix], metric: Metric) -> Array:
    """Return each fold's macro average, over the classes that have items in any fold."""
    assert metric.class_rate is not None
    rates = np.array([divide(*metric.class_rate(cm._tally)) for cm in folds])
    has_items = np.array([cm._tally.support > 0 for cm in folds])
    rates = np.where(has_items, np.nan_to_num(rates) if metric.undefined_as_zero else rates, np.nan)
    filled = np.where(np.isnan(rates), mean_and_sd(rates)[0], rates)
    return np.where(has_items.any(axis=1), mean_and_sd(filled.T)[0], np.nan)


def mean_and_sd(values: Any) -> tuple[Any, Any, Any]:
    """Return the mean, sample standard deviation and number of values along the first axis.

    NaN values are skipped. For a list of numbers, the results are numbers.
    """
    values = np.asarray(values, np.float64)
    n = np.asarray(np.count_nonzero(~np.isnan(values), axis=0))
    mean = divide(np.nansum(values, axis=0), n)
    sd = _sample_sd(np.nansum((values - mean) ** 2, axis=0), n)
    return (mean, sd, n) if values.ndim > 1 else (float(mean), float(sd), int(n))


def _sample_sd(squared_deviations: Array, n: Array) -> Array:
    return np.sqrt(divide(squared_deviations, np.maximum(n - 1, 0)))
