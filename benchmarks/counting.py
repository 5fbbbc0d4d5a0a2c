"""Counting, metrics and the other work that draws nothing."""

from collections.abc import Callable, Iterator
from functools import partial
from timeit import timeit
from typing import Any

import mlxtend.evaluate
import numpy as np
import pandas as pd
import polars as pl
import pycm
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import cmplot
from benchmarks.measure import COMPARISON, Work, compare, duration, head, labels, peak, row, seconds
from cmplot.stats.catalog import METRICS


def counters(actual: Any, predicted: Any, k: int) -> dict[str, Work]:
    expected = metrics.confusion_matrix(actual, predicted)
    assert np.array_equal(cmplot.confusion_matrix(actual, predicted).counts, expected)
    # The others take no polars columns, and get arrays made before the clock starts.
    plain = tuple(x if isinstance(x, list) else np.asarray(x) for x in (actual, predicted))
    columns = (actual, predicted) if isinstance(actual, pd.Series) else plain

    def crosstab() -> object:
        return pd.crosstab(*(pd.Series(x) if isinstance(x, list) else x for x in columns))

    works = {
        "cmplot": partial(cmplot.confusion_matrix, actual, predicted),
        "scikit-learn": partial(metrics.confusion_matrix, actual, predicted),
        "pandas.crosstab": crosstab,
        "PyCM": partial(pycm.ConfusionMatrix, *plain, metrics_off=True),
    }
    if k <= 10 and not isinstance(actual, pd.Series | pl.Series):  # its time grows with k squared
        works["mlxtend"] = partial(mlxtend.evaluate.confusion_matrix, *plain)
    return works


def beside_peers() -> Iterator[str]:
    yield from head("10⁶ labels", *COMPARISON)
    for k in (10, 1000):
        ids = labels(10**6, k)
        names = np.array([f"class {i:04}" for i in range(k)])
        lists = [names.astype(object)[each].tolist() for each in ids]
        kinds: dict[str, list[Any]] = {
            "integers": list(ids),
            "list of strings": lists,
            "object array": [np.array(each, dtype=object) for each in lists],
            "numpy strings": [names[each] for each in ids],
            "pandas strings": [pd.Series(each) for each in lists],
            "pandas categorical": [pd.Series(each, dtype="category") for each in lists],
            "polars strings": [pl.Series(each) for each in lists],
        }
        for kind, pair in kinds.items():
            yield compare(f"{kind}, {k:,} classes", counters(pair[0], pair[1], k))
    ids = labels(10**6, 37, seed=1)
    yield compare("uint8, 37 classes", counters(*(each.astype(np.uint8) for each in ids), 37))
    yield compare("floats, 37 classes", counters(*(each.astype(float) for each in ids), 37))
    yield compare("list of integers, 37 classes", counters(*(each.tolist() for each in ids), 37))
    for k in (10, 1000):
        yield compare(f"two models with McNemar's test, {k:,} classes", two_models(10**6, k))
    yield compare("every metric, 1,000 classes", reports(*labels(10**6, 1000)))
    truth, guess = np.random.default_rng(0).random((2, 12_500, 80)) < 0.1
    multilabel = {
        "cmplot": partial(cmplot.multilabel_confusion_matrices, truth, guess),
        "scikit-learn": partial(metrics.multilabel_confusion_matrix, truth, guess),
    }
    yield compare("multilabel, 12,500 items of 80", multilabel)
    yield compare("multilabel, 20,000 items of 500, tabulated", many_labels())
    yield compare("multilabel, 100,000 sets of 3 of 20,000", sparse_labels())
    yield ""
    yield from beside_bincount()


def small_batches() -> Iterator[str]:
    """Count 200 batches of 256 and add them up. Every peer adds up too."""
    yield from head("200 batches of 256", *COMPARISON)
    for k in (2, 10, 100, 1000):
        yield compare(f"integers, {k:,} classes", batches(k))
    yield compare("lists of integers, 10 classes", batches(10, np.ndarray.tolist))
    for k in (2, 10):
        yield compare(f"lists of strings, {k} classes", batches(k, lambda x: [f"c{i}" for i in x]))


def batches(k: int, convert: Callable[[Any], Any] = np.asarray) -> dict[str, Work]:
    pairs = [tuple(map(convert, labels(256, k, seed))) for seed in range(200)]
    every = convert(np.arange(k))
    counters: dict[str, Callable[..., Any]] = {
        "cmplot": cmplot.confusion_matrix,
        "scikit-learn": partial(metrics.confusion_matrix, labels=every),
    }
    # These two add by position, which is right only while every batch has every class.
    if k <= 10:
        counters["PyCM"] = lambda *pair: pycm.ConfusionMatrix(*pair, metrics_off=True).to_array()
        counters["mlxtend"] = mlxtend.evaluate.confusion_matrix
    works: dict[str, Work] = {
        name: lambda count=count: np.asarray(sum(count(*pair) for pair in pairs))
        for name, count in counters.items()
    }
    expected = works["scikit-learn"]()
    assert all(np.array_equal(work(), expected) for work in works.values())
    return works


def many_labels() -> dict[str, Work]:
    """Count and tabulate precision, recall, F1 and support for each of 500 labels."""
    rng = np.random.default_rng(0)
    truth = (rng.random((20_000, 500)) < 0.05).astype(np.int64)
    predicted = truth ^ (rng.random(truth.shape) < 0.02)

    def ours() -> object:
        found = cmplot.multilabel_confusion_matrices(truth, predicted)
        return cmplot.metrics_table(found, ["precision", "recall", "f1", "support"])

    return {
        "cmplot": ours,
        "scikit-learn": partial(metrics.classification_report, truth, predicted),
    }


def sparse_labels() -> dict[str, Work]:
    ids = np.random.default_rng(0).integers(20_000, size=(2, 100_000, 3))
    ids[1, :, :2] = ids[0, :, :2]
    sets = [list(map(set, side.tolist())) for side in ids]

    def theirs() -> object:
        binarizer = MultiLabelBinarizer(classes=range(20_000), sparse_output=True)
        return metrics.multilabel_confusion_matrix(*map(binarizer.fit_transform, sets))

    return {"cmplot": partial(cmplot.multilabel_confusion_matrices, *sets), "scikit-learn": theirs}


def two_models(n: int, k: int) -> dict[str, Work]:
    actual, before = labels(n, k)
    after = np.where(np.arange(n) % 10, before, actual)

    def theirs() -> object:
        tables = [metrics.confusion_matrix(actual, each) for each in (before, after)]
        changes = metrics.confusion_matrix(before == actual, after == actual)
        return tables, binomtest(changes[0, 1], changes[0, 1] + changes[1, 0]).pvalue

    return {
        "cmplot": lambda: cmplot.compare(actual, before, after).p_value(),
        "scikit-learn": theirs,
    }


def time_against_bincount(t: Any, p: Any, k: int) -> float:
    # Repeated, as one call on a short input mostly measures how cold the caches are.
    def repeat(work: Work) -> Work:
        return partial(timeit, work, number=10**7 // len(t))

    works = {
        "cmplot": repeat(lambda: cmplot.confusion_matrix(t, p).counts),
        "bincount": repeat(lambda: np.bincount(k * t + p)),
    }
    ours, bare = seconds(works).values()
    return ours / bare


def beside_bincount() -> Iterator[str]:
    """The time to count integers, as a multiple of a bare `np.bincount(k * t + p)`."""
    sizes = (10**5, 10**6, 10**7)
    yield from head("Classes", *(f"{n:,} items" for n in sizes))
    for k in (2, 10, 100, 1000):
        yield row(f"{k:,}", *(f"{time_against_bincount(*labels(n, k), k):.2f}" for n in sizes))


def reports(actual: Any, predicted: Any) -> dict[str, Work]:
    def ours() -> object:
        cm = cmplot.confusion_matrix(actual, predicted)
        return [cm.metric(name) for name in METRICS]

    return {
        "cmplot": ours,
        "scikit-learn": partial(metrics.classification_report, actual, predicted),
        "PyCM": partial(pycm.ConfusionMatrix, actual, predicted),
    }


def other_functions() -> Iterator[str]:
    """Each on a fresh matrix of 50 items a class, so that nothing is cached."""
    yield from head("Work", "10 classes", "1,000 classes", "Peak at 1,000")
    tasks = {
        "`ConfusionMatrix(counts)`, included below": lambda cm: cm,
        "Wilson intervals of recall": lambda cm: cm.interval("recall"),
        "bootstrap of macro F1 and MCC": lambda cm: (cm.interval("macro_f1"), cm.interval("mcc")),
        "`metrics_table` with intervals": lambda cm: cmplot.metrics_table(cm, ci=0.95),
        '`reorder("cluster")`': lambda cm: cm.reorder("cluster"),
        "`merge`": lambda cm: cm.merge({label: label % 5 for label in cm.classes}),
        "`focus(6)`": lambda cm: cm.focus(6),
        "`match`": lambda cm: cm.match(),
        "`top_confusions`": lambda cm: cm.top_confusions(),
    }
    tables = [cmplot.confusion_matrix(*labels(50 * k, k)).counts for k in (10, 1000)]
    for name, task in tasks.items():
        works = {
            str(len(t)): lambda t=t, task=task: task(cmplot.ConfusionMatrix(t)) for t in tables
        }
        yield row(name, *map(duration, seconds(works).values()), peak(works["1000"]))


def scaling() -> Iterator[str]:
    yield from head("100 classes", "10⁶ items", "10⁷ items", "Ratio", "Peak at 10⁷")
    names = np.array([f"class {i}" for i in range(100)], dtype=object)
    for kind, convert in {"integers": np.asarray, "object array": names.take}.items():
        works = {
            str(n): partial(cmplot.confusion_matrix, *map(convert, labels(n, 100)))
            for n in (10**6, 10**7)
        }
        small, large = seconds(works).values()
        yield row(
            kind, duration(small), duration(large), f"{large / small:.1f}", peak(works[str(10**7)])
        )
