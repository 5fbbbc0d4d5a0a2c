"""Whole processes, from start-up to exit: scripts and the command."""

import compileall
import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl
import psutil

import cmplot
from benchmarks.measure import duration, head, labels, ratio, row

COLUMNS = ["cmplot", "Peak", "scikit-learn", "Peak", "Times faster", "Against another", "Its peak"]
TABLE = "import numpy as np; counts = np.arange(100).reshape(10, 10)\n"
READ = "import pandas as pd; from sklearn import metrics; d = pd.read_csv('{}')\n"
SAVE = "\nimport matplotlib.pyplot as plt; plt.tight_layout(); plt.savefig('out.png', dpi=100)"
SMALL, LARGE = READ.format("small.csv"), READ.format("large.csv")
SHOW = "metrics.ConfusionMatrixDisplay.from_predictions(d.actual, d.predicted)"
# Name: cmplot's script or command, scikit-learn's script, and seaborn's or pandas' script.
CASES = {
    "script to PNG": (
        TABLE
        + "import cmplot\n"
        + "cmplot.plot_confusion_matrix(counts, figsize=(6.4, 4.8)).save('out.png', 100)",
        TABLE + "from sklearn import metrics; metrics.ConfusionMatrixDisplay(counts).plot()" + SAVE,
        TABLE + "import seaborn; seaborn.heatmap(counts, annot=True)" + SAVE,
    ),
    "`cmplot plot`, 10⁴ rows": (
        "plot small.csv -o out.png --figsize 6.4,4.8 --dpi 100",
        SMALL + SHOW + SAVE,
        "import pandas as pd, seaborn; d = pd.read_csv('small.csv')\n"
        "seaborn.heatmap(pd.crosstab(d.actual, d.predicted), annot=True, fmt='d')" + SAVE,
    ),
    "`cmplot metrics`, 10⁴ rows": (
        "metrics small.csv",
        SMALL + "print(metrics.classification_report(d.actual, d.predicted))",
        None,
    ),
    "`read`, 10⁷ rows of strings": (
        "import cmplot; cmplot.read('large.csv')",
        LARGE + "metrics.confusion_matrix(d.actual, d.predicted)",
        "import pandas as pd; d = pd.read_csv('large.csv'); pd.crosstab(d.actual, d.predicted)",
    ),
    "`cmplot report`, 10⁴ rows": ("report small.csv -o out.png --dpi 100", None, None),
    "`cmplot compare`, 10⁴ rows": (
        "compare models.csv --predicted predicted --predicted other -o out.png --dpi 100",
        None,
        None,
    ),
    "`cmplot --help`": ("--help", None, None),
}


def run(code: str) -> tuple[float, float]:
    """The wall time of one run, and the resident memory at its peak in MB."""
    arguments = ["-c", code] if "import" in code else ["-m", "cmplot", *code.split()]
    start, most = time.perf_counter(), 0
    child = psutil.Popen(
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while child.poll() is None:
        with contextlib.suppress(psutil.Error):
            most = max(most, child.memory_info().rss)
        time.sleep(0.004)
    if child.returncode:
        raise RuntimeError(f"This failed: {code}")
    return time.perf_counter() - start, most / 1e6


def run_in_turn(codes: Iterable[str]) -> dict[str, tuple[float, float]]:
    """The best run of each, taking turns for five rounds or until one has had 20 seconds."""
    runs: dict[str, list[tuple[float, float]]] = {code: [] for code in codes}
    for _ in range(5):
        for code, results in runs.items():
            if sum(taken for taken, _ in results) < 20:
                results.append(run(code))
    return {code: min(results) for code, results in runs.items()}


def beside_peers() -> Iterator[str]:
    yield from head("A fresh process, 10 classes", *COLUMNS)
    # Installing does this, and has done it for the others.
    compileall.compile_dir(cmplot.__path__[0], quiet=1)
    names = pl.Series([f"class {i}" for i in np.arange(10)])
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for file, n in {"small.csv": 10**4, "large.csv": 10**7}.items():
            actual, predicted = map(names.gather, labels(n, 10))
            pl.DataFrame({"actual": actual, "predicted": predicted}).write_csv(file)
        pl.read_csv("small.csv").with_columns(other="actual").write_csv("models.csv")
        for name, (ours, theirs, other) in CASES.items():
            best = run_in_turn(filter(None, (ours, theirs, other)))
            taken, memory = best[ours]
            cells = [duration(taken), f"{memory:.0f} MB", *["–"] * 5]
            if theirs:
                their_time, their_memory = best[theirs]
                cells[2:5] = (
                    duration(their_time),
                    f"{their_memory:.0f} MB",
                    ratio(their_time / taken),
                )
            if other:
                peer = "seaborn" if "seaborn" in other else "pandas.crosstab"
                other_time, other_memory = best[other]
                cells[5:] = f"{ratio(other_time / taken)} ({peer})", f"{other_memory:.0f} MB"
            yield row(name, *cells)
