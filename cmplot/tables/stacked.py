"""Compute metrics for many 2 x 2 matrices at once.

A multilabel result has a matrix for each of perhaps hundreds of labels. Asking each one for each
metric takes several times as long as counting them did. The formulas accept a stack of tallies.
"""

from collections.abc import Sequence

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.stats.tally import Tally
from cmplot.tables.metrics import MetricSpec


def compute_stacked(
    metrics: Sequence[MetricSpec], matrices: Sequence[ConfusionMatrix]
) -> dict[MetricSpec, list[float]]:
    """Return the value in each matrix for those `metrics` that can be computed together.

    Per-class values are those of the positive class. The result is empty unless every matrix has
    just two classes and holds integer counts.
    """
    if not all(
        cm.roles == ("class", "class")
        and cm.values == "counts"
        and not (cm.weighted or cm.disjoint)
        for cm in matrices
    ):
        return {}
    counts = np.array([cm.counts for cm in matrices])
    tp = counts.diagonal(axis1=1, axis2=2)
    roles = matrices[0]._tally.roles
    tally = Tally(
        tp,
        counts.sum(axis=2),
        counts.sum(axis=1),
        np.zeros_like(tp),
        lambda: np.array([cm._tally.error_sums() for cm in matrices]),
        roles,
    )
    is_per_class = any(spec.per_class for spec in metrics)
    positives = [cm.positive_index() for cm in matrices] if is_per_class else []
    columns = {}
    for spec in metrics:
        # Each matrix has its own set of classes to average over.
        if spec.metric is not None and not spec.is_class_average:
            values = spec.metric.compute(tally)
            chosen = values[np.arange(len(values)), positives] if spec.per_class else values
            columns[spec] = chosen.tolist()
    return columns
