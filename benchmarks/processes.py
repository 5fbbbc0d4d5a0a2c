"""Whole processes, from start-up to exit: scripts and the command."""

import compileall
import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import numpy as np
import polars as pl
import psutil

import cmplot
from benchmarks.measure import COMPARISON, duration, head, labels, ratio, row

TABLE = "import numpy as np; counts = np.arange(100).reshape(10, 10)\n"
READ = "import pandas as pd; from sklearn import metrics; d = pd.read_csv('{}')\n"
SAVE = "\nimport matplotlib.pyplot as plt; plt.tight_layout(); plt.savefig('out.png', dpi=100)"
SMALL, LARGE = READ.format("small.csv"), READ.format("large.csv")
SHOW = "metrics.ConfusionMatrixDisplay.from_predictions(d.actual, d.predicted)"
# Name: cmplot's script or command, scikit-learn's script, seaborn's script, and the target.
CASES = {
    "script to PNG": (
        TABLE
        + "import cmplot\n"
        + "cmplot.plot_confusion_matrix(counts, figsize=(6.4, 4.8)).save('out.png', 100)",
        TABLE + "from sklearn import metrics; metrics.ConfusionMatrixDisplay(counts).plot()" + SAVE,
        TABLE + "import seaborn; seaborn.heatmap(counts, annot=True)" + SAVE,
        2.5,
    ),
    "`cmplot plot`, 10⁴ rows": (
        "plot small.csv -o out.png --figsize 6.4,4.8 --dpi 100",
        SMALL + SHOW + SAVE,
        "import pandas as pd, seaborn; d = pd.read_csv('small.csv')\n"
        "seaborn.heatmap(pd.crosstab(d.actual, d.predicted), annot=True, fmt='d')" + SAVE,
        2.5,
    ),
    "`cmplot metrics`, 10⁴ rows": (
        "metrics small.csv",
        SMALL + "print(metrics.classification_report(d.actual, d.predicted))",
        None,
        None,
    ),
    "`read`, 10⁷ rows of strings": (
        "import cmplot; cmplot.read('large.csv')",
        LARGE + "metrics.confusion_matrix(d.actual, d.predicted)",
        "import pandas as pd; d = pd.read_csv('large.csv'); pd.crosstab(d.actual, d.predicted)",
        3,
    ),
    "`cmplot report`, 10⁴ rows": ("report small.csv -o out.png --dpi 100", None, None, None),
    "`cmplot compare`, 10⁴ rows": (
        "compare models.csv --predicted predicted --predicted other -o out.png --dpi 100",
        None,
        None,
        None,
    ),
    "`cmplot --help`": ("--help", None, None, None),
}


def run(code: str) -> tuple[float, float]:
    """The best wall time of up to five runs, and the resident memory at its peak in MB."""
    arguments = ["-c", code] if "import" in code else ["-m", "cmplot", *code.split()]
    times, most = [], 0
    while len(times) < 5 and sum(times) < 15:
        start = time.perf_counter()
        child = psutil.Popen(
            [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while child.poll() is None:
            with contextlib.suppress(psutil.Error):
                most = max(most, child.memory_info().rss)
            time.sleep(0.004)
        times.append(time.perf_counter() - start)
        if child.returncode:
            raise RuntimeError(f"This failed: {code}")
    return min(times), most / 1e6


def beside_peers() -> Iterator[str]:
    yield from head("A fresh process, 10 classes", *COMPARISON)
    compileall.compile_dir(
        cmplot.__path__[0], quiet=1
    )  # as installing does, and has for the others
    names = pl.Series([f"class {i}" for i in np.arange(10)])
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for file, n in {"small.csv": 10**4, "large.csv": 10**7}.items():
            actual, predicted = map(names.gather, labels(n, 10))
            pl.DataFrame({"actual": actual, "predicted": predicted}).write_csv(file)
        pl.read_csv("small.csv").with_columns(other="actual").write_csv("models.csv")
        for name, (ours, theirs, other, target) in CASES.items():
            taken, memory = run(ours)
            cells = [duration(taken), f"{memory:.0f} MB", *["–"] * 5]
            if theirs:
                their_time, their_memory = run(theirs)
                cells[2:5] = (
                    duration(their_time),
                    f"{their_memory:.0f} MB",
                    ratio(their_time / taken),
                )
            if theirs and target:
                cells[5] = f"{target:g}" + " **missed**" * (their_time / taken < target)
            if other:
                peer = "seaborn" if "seaborn" in other else "pandas.crosstab"
                cells[6] = f"{ratio(run(other)[0] / taken)} ({peer})"
            yield row(name, *cells)
