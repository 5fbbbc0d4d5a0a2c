"""Intervals over subjects, against a subject bootstrap written with scikit-learn.

Run `python -m benchmarks.subjects` to print both tables.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import metrics as sk

from benchmarks.measure import duration, head, labels, peak, ratio, row
from cmplot import compare, confusion_matrix

METRICS = ["accuracy", "balanced_accuracy", "macro_f1", "kappa", "mcc", "recall", "precision"]
N_DRAWS = 200
# The peer's draws all cost the same, so a few are timed and scaled up to N_DRAWS.
N_TIMED_DRAWS = 5


def make_study(n_items: int, n_subjects: int, n_classes: int) -> tuple[Any, Any, Any]:
    return *labels(n_items, n_classes), np.random.default_rng(1).integers(0, n_subjects, n_items)


def jackknife(actual: Any, predicted: Any, subject: Any) -> list[Any]:
    cm = confusion_matrix(actual, predicted, subject=subject)
    return [cm.interval(name) for name in METRICS]


def score_everything(actual: Any, predicted: Any, sample_weight: Any) -> list[Any]:
    """The seven metrics, in as few passes over the items as scikit-learn's functions allow."""
    options = {"sample_weight": sample_weight}
    precision, recall, f1, support = sk.precision_recall_fscore_support(
        actual, predicted, **options
    )
    kappa = sk.cohen_kappa_score(actual, predicted, **options)
    mcc = sk.matthews_corrcoef(actual, predicted, **options)
    accuracy = np.average(recall, weights=support)
    return [accuracy, recall.mean(), f1.mean(), kappa, mcc, recall, precision]


def time_bootstrap(score: Callable[..., Any], actual: Any, predicted: Any, subject: Any) -> float:
    """Return the CPU time of N_DRAWS draws of subjects, which are passed on as item weights."""
    rng, n_subjects = np.random.default_rng(0), subject.max() + 1

    def draw() -> None:
        times_drawn = np.bincount(rng.integers(0, n_subjects, n_subjects), minlength=n_subjects)
        score(actual, predicted, sample_weight=times_drawn[subject])

    return cpu_seconds(draw, N_TIMED_DRAWS) * N_DRAWS


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """Return the lowest CPU time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def beside_bootstrap() -> Iterator[str]:
    """Count, then compute seven intervals. The last column's peer only counts in each draw."""
    against = "Against scikit-learn's metrics", "Against its confusion_matrix alone"
    yield from head("Items", "Subjects", "Classes", "cmplot", "Peak", *against)
    for shape in [(10**4, 20, 5), (10**6, 10**4, 100), (10**6, 10**5, 10), (10**5, 10**4, 1000)]:
        study = make_study(*shape)
        work = partial(jackknife, *study)
        ours = cpu_seconds(work)
        peers = (time_bootstrap(each, *study) for each in (score_everything, sk.confusion_matrix))
        sizes = (f"{n:,}" for n in shape)
        yield row(*sizes, duration(ours), peak(work), *(ratio(each / ours) for each in peers))


def summing_batches() -> Iterator[str]:
    """Time per batch of 100 items with 100 classes, where each batch is a new subject."""
    actual, before = (each.reshape(-1, 100) for each in labels(10**6, 100))
    after, classes = np.where(before % 7 == 0, actual, before), range(100)

    def sum_matrices(n: int) -> object:
        batches = (
            confusion_matrix(actual[i], before[i], classes, subject=[i] * 100) for i in range(n)
        )
        return sum(batches).n_subjects

    def sum_comparisons(n: int) -> object:
        batches = (
            compare(actual[i], before[i], after[i], classes, subject=[i] * 100) for i in range(n)
        )
        return repr(sum(batches))

    yield from head("Batches", "Matrices, per batch", "Comparisons, per batch")
    for n in (100, 1000, 10_000):
        times = (cpu_seconds(partial(each, n), 1) for each in (sum_matrices, sum_comparisons))
        yield row(f"{n:,}", *(duration(each / n) for each in times))


if __name__ == "__main__":
    for table in (beside_bootstrap, summing_batches):
        print(*table(), "", sep="\n", flush=True)
