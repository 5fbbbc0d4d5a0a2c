"""Small matrices for the figure tests. The generated ones are simulated."""

import numpy as np

from cmplot import ConfusionMatrix

CANCER = ConfusionMatrix([[50, 10], [15, 25]], ["Cancer", "Healthy"])
SEDANS = ConfusionMatrix([[4252, 875], [421, 4706]], ["Non-sedan", "Sedan"])
GRADES = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]], ["A", "B", "C"])
THINGS = "airplane automobile bird cat deer dog frog horse ship truck".split()


def simulated(k, names=None, seed=0, correct=900):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(4, (k, k)) * (rng.random((k, k)) < min(0.7, 12 / k))
    np.fill_diagonal(counts, correct + rng.integers(0, correct // 10 + 1, k))
    return ConfusionMatrix(counts, names or [f"class {i}" for i in range(k)])


def with_peak(k, row, column, count=60):
    cm = simulated(k, correct=90)
    counts = cm.counts.copy()
    counts[row, column] = count
    return ConfusionMatrix(counts, cm.classes)


def tick_texts(axis):
    return [label.get_text() for label in axis.get_ticklabels()]
