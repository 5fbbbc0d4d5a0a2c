"""Mean and spread of each cell over folds or seeds."""

from collections.abc import Iterator, Sequence

import numpy as np

from cmplot.core.coerce import align, as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.stats.normalization import By
from cmplot.utils.blocks import Array, divide


def fold_statistics(
    matrices: Sequence[ConfusionMatrix], by: By | None
) -> tuple[list[ConfusionMatrix], Array, Array, Array]:
    """Average each cell over matrices aligned by class.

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
        For each cell, the mean, the sample standard deviation (NaN under two folds), and the
        number of folds that count.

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

    def folds() -> Iterator[tuple[Array, Array]]:
        for cm in aligned:
            if by is None:
                cm._need_counts("Averaging without normalising")
            counted = cm.totals("pred") if by == "pred" else cm.actual_totals[:, None]
            yield cm.counts if by is None else cm.normalized(by), counted > 0

    n = np.zeros(aligned[0].counts.shape, np.int64)
    sums, squares = np.zeros(n.shape), np.zeros(n.shape)
    for cells, counted in folds():
        n += counted
        sums += np.where(counted, cells, 0)
    mean = divide(sums, n)
    for cells, counted in folds():
        squares += np.where(counted, cells - mean, 0) ** 2
    return aligned, mean, np.sqrt(divide(squares, np.maximum(n - 1, 0))), n
