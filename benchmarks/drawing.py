"""From a matrix to the bytes of a file."""

import gc
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import mlxtend.plotting
import psutil
import pycm
import seaborn
from matplotlib.figure import Figure
from sklearn.metrics import ConfusionMatrixDisplay

import cmplot
from benchmarks.measure import COMPARISON, Work, compare, duration, head, labels, row, seconds

# Classes: the side of the figure in inches, and the target for PNG.
SIZES = {2: (4, 1.5), 10: (6, 2), 30: (9, 3), 100: (22, 7), 1000: (9, 5)}


def matrix(k: int, seed: int = 0) -> cmplot.ConfusionMatrix:
    return cmplot.confusion_matrix(*labels((50 if k > 100 else 1000) * k, k, seed))


def saved(draw: Callable[[], cmplot.Plot], kind: str = "png", dpi: int = 100) -> None:
    plot = draw()
    plot.save(io.BytesIO(), dpi, format=kind)
    plt.close(plot.figure)


def drawers(k: int, side: float, kind: str, dpi: int) -> dict[str, Work]:
    counts, numbers = matrix(k).counts.copy(), k <= 100
    theirs = pycm.ConfusionMatrix(matrix=counts, metrics_off=True)

    def peer(draw: Work) -> None:
        with plt.rc_context(
            {"figure.figsize": (side, side), "pdf.fonttype": 42, "svg.fonttype": "none"}
        ):
            draw()
            plt.tight_layout()
            plt.gcf().savefig(io.BytesIO(), format=kind, dpi=dpi)
        plt.close("all")

    ours = partial(
        cmplot.plot_confusion_matrix,
        counts,
        annot=numbers,
        zeros=True,
        colorbar=True,
        figsize=(side, side),
    )
    display = ConfusionMatrixDisplay(counts)
    peers: dict[str, Work] = {
        "scikit-learn": lambda: display.plot(include_values=numbers, values_format="d"),
        "seaborn": lambda: seaborn.heatmap(counts, annot=numbers, fmt="d", square=True),
        "PyCM": lambda: theirs.plot(number_label=numbers),
    }
    if numbers:  # it cannot leave them out
        peers["mlxtend"] = lambda: mlxtend.plotting.plot_confusion_matrix(
            counts, figsize=(side, side), colorbar=True, class_names=list(map(str, range(k)))
        )
    return {"cmplot": partial(saved, ours, kind, dpi)} | {
        n: partial(peer, d) for n, d in peers.items()
    }


def beside_peers() -> Iterator[str]:
    yield from head("Figure", *COMPARISON)
    for k, (side, png) in SIZES.items():
        for kind in ("png", "svg", "pdf"):
            target = png if kind == "png" or k > 100 else 2
            name = f"{k:,} classes, {side} in, {kind.upper()}"
            yield compare(name, drawers(k, side, kind, 100), target)
    yield compare("10 classes, 6 in, PNG at 300 dpi", drawers(10, 6, "png", 300), 2)
    yield compare("17 classes, 7 in, PNG at 150 dpi", drawers(17, 7, "png", 150))


def other_figures() -> Iterator[str]:
    """At natural size, and as a multiple of the plain figure. Matrices are made afresh."""
    classes = (2, 10, 100, 1000)
    figures: dict[str, Callable[[list[cmplot.ConfusionMatrix]], cmplot.Plot]] = {
        "plain": lambda cms: cmplot.plot_confusion_matrix(cms[0]),
        "`metrics=True`": lambda cms: cmplot.plot_confusion_matrix(cms[0], metrics=True),
        "and `ci=True`": lambda cms: cmplot.plot_confusion_matrix(cms[0], metrics=True, ci=True),
        "`plot_outcomes`": lambda cms: cmplot.plot_outcomes(cms[0], 1),
        "`plot_top_confusions`": lambda cms: cmplot.plot_top_confusions(cms[0]),
        "`plot_grid` of 4": lambda cms: cmplot.plot_grid(dict(enumerate(cms[:4]))),
        "`plot_difference`": lambda cms: cmplot.plot_difference(*cms[:2]),
        "`plot_folds` of 5": cmplot.plot_folds,
        "`plot_report`": lambda cms: cmplot.plot_report(cms[0]),
        "with `ci=None`": lambda cms: cmplot.plot_report(cms[0], ci=None),
    }
    columns = []
    for k in classes:
        tables = [matrix(k, seed).counts for seed in range(5)]

        def work(draw: Callable[[Any], cmplot.Plot], tables: list[Any] = tables) -> None:
            saved(lambda: draw([cmplot.ConfusionMatrix(table) for table in tables]))

        columns.append(seconds({name: partial(work, draw) for name, draw in figures.items()}))
    yield from head("To PNG", *(f"{k:,} classes" for k in classes))
    for name in figures:
        cells = (
            duration(c[name]) if name == "plain" else f"× {c[name] / c['plain']:.1f}"
            for c in columns
        )
        yield row(name, *cells)


def leaks() -> Iterator[str]:
    yield from head("Figures drawn on bare `Figure`s", "Resident memory")
    for count in range(1, 1001):
        saved(partial(cmplot.plot_confusion_matrix, matrix(10, count), figure=Figure()))
        if count in (100, 500, 1000):
            gc.collect()
            yield row(f"{count:,}", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")
