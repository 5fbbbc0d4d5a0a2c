"""Tables of metrics, from Python and from the command."""

import contextlib
import tempfile
from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl
from sklearn import metrics

import cmplot
from benchmarks.measure import Work, duration, head, labels, ratio, row, seconds
from benchmarks.processes import run_in_turn

REPORTS = (
    "import pandas as pd; from sklearn import metrics\n"
    "for file, column in {}:\n"
    "    d = pd.read_csv(file)\n"
    "    print(metrics.classification_report(d.actual, d[column], zero_division=0))"
)
TWO_FILES = REPORTS.format([("old.csv", "predicted"), ("new.csv", "predicted")])
TWO_COLUMNS = REPORTS.format([("both.csv", "old"), ("both.csv", "new")])
BOTH = "both.csv --predicted old --predicted new"
# Name: the command, and a script that prints scikit-learn's reports for the same files.
COMMANDS = {
    "two files": ("metrics old.csv new.csv", TWO_FILES),
    "two files, `--difference`": ("metrics old.csv new.csv --difference", TWO_FILES),
    "two columns, paired `--difference`": (f"metrics {BOTH} --difference", TWO_COLUMNS),
    "`--subject` and `--ci`": ("metrics both.csv --predicted old --subject id --ci", None),
    "`cmplot forest`": (f"forest {BOTH} -o out.png --dpi 100", None),
}


def multilabel(n: int, k: int) -> dict[str, Work]:
    rng = np.random.default_rng(0)
    actual = rng.random((n, k)) < rng.uniform(0.002, 0.05, k)
    predicted = actual ^ (rng.random((n, k)) < 0.01)
    actual, predicted = actual.astype(np.int8), predicted.astype(np.int8)

    def ours() -> object:
        return cmplot.metrics_table(cmplot.multilabel_confusion_matrices(actual, predicted))

    theirs = partial(metrics.classification_report, actual, predicted, output_dict=True)
    report = theirs(zero_division=0)
    assert np.allclose(ours()["f1"], [report[str(label)]["f1-score"] for label in range(k)])
    return {"cmplot": ours, "scikit-learn": partial(theirs, zero_division=0)}


def several_models(n: int, k: int, count: int) -> dict[str, Work]:
    models = {seed: labels(n, k, seed) for seed in range(count)}

    def ours() -> object:
        matrices = {name: cmplot.confusion_matrix(*pair) for name, pair in models.items()}
        return cmplot.metrics_table(matrices, ["precision", "recall", "f1", "support", "accuracy"])

    def theirs() -> object:
        return [metrics.classification_report(*pair, output_dict=True) for pair in models.values()]

    return {"cmplot": ours, "scikit-learn": theirs}


def beside_peers() -> Iterator[str]:
    yield from head("Counted and tabulated", "cmplot", "`classification_report`", "Times faster")
    cases = {
        "500 labels × 20,000 items": multilabel(20_000, 500),
        "6 labels × 800 items": multilabel(800, 6),
        "4 models, 10 classes, 10⁴ items": several_models(10**4, 10, 4),
        "4 models, 1,000 classes, 50,000 items": several_models(50_000, 1000, 4),
    }
    for name, works in cases.items():
        ours, theirs = seconds(works).values()
        yield row(name, duration(ours), duration(theirs), ratio(theirs / ours))


def commands() -> Iterator[str]:
    yield from head("A fresh process, 50,000 rows", "Classes", "cmplot", "Against scikit-learn")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for k in (10, 1000):
            actual, old = labels(50_000, k)
            rng = np.random.default_rng(1)
            new = np.where(rng.random(len(old)) < 0.03, rng.integers(0, k, len(old)), old)
            ids = rng.integers(0, 500, len(old))
            pl.DataFrame({"id": ids, "actual": actual, "old": old, "new": new}).write_csv(
                "both.csv"
            )
            for file, predicted in {"old.csv": old, "new.csv": new}.items():
                pl.DataFrame({"actual": actual, "predicted": predicted}).write_csv(file)
            scripts = run_in_turn([TWO_FILES, TWO_COLUMNS])
            for name, (command, script) in COMMANDS.items():
                taken, _ = run_in_turn([command])[command]
                against = ratio(scripts[script][0] / taken) if script else "–"
                yield row(name, f"{k:,}", duration(taken), against)
