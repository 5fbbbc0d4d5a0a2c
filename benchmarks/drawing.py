"""Time drawing, from a matrix to the bytes of a file."""

import gc
import io
import math
import statistics
import time
import warnings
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
from tests.plots.generated import generate

SIDES = {2: 4, 10: 6, 20: 8, 30: 9, 100: 22, 1000: 9}  # inches, by the number of classes
CELLS = {"up to 9": 9, "to 100": 100, "to 1,000": 1000, "more": math.inf}
REAL_TEXT = {"pdf.fonttype": 42, "svg.fonttype": "none"}


def matrix(k: int, seed: int = 0) -> cmplot.ConfusionMatrix:
    return cmplot.confusion_matrix(*labels((50 if k > 100 else 1000) * k, k, seed))


def saved(draw: Callable[[], cmplot.Plot], kind: str = "png", dpi: int = 100) -> None:
    plot = draw()
    plot.save(io.BytesIO(), dpi, format=kind)
    plt.close(plot.figure)


def drawers(k: int) -> dict[str, Callable[..., object]]:
    """Return each tool's call that draws a colorbar and, up to 100 classes, every number."""
    counts, numbers = matrix(k).counts.copy(), k <= 100
    display = ConfusionMatrixDisplay(counts)
    calls = {
        "cmplot": partial(
            cmplot.plot_confusion_matrix, counts, annot=numbers, zeros=True, colorbar=True
        ),
        "scikit-learn": partial(display.plot, include_values=numbers, values_format="d"),
        "seaborn": partial(seaborn.heatmap, counts, annot=numbers, fmt="d", square=True),
        "PyCM": partial(
            pycm.ConfusionMatrix(matrix=counts, metrics_off=True).plot, number_label=numbers
        ),
    }
    if numbers:  # it cannot leave them out
        names = list(map(str, range(k)))
        calls["mlxtend"] = partial(
            mlxtend.plotting.plot_confusion_matrix, counts, colorbar=True, class_names=names
        )
    return calls


def alone(
    k: int, kind: str, dpi: int = 100, side: float | None = None, peer_rc: Any = REAL_TEXT
) -> dict[str, Work]:
    """Return each tool's way to save one figure. The peers use the rcParams `peer_rc`."""
    size = (side or SIDES[k],) * 2

    def save(name: str, draw: Callable[..., Any]) -> None:
        if name == "cmplot":
            saved(partial(draw, figsize=size), kind, dpi)
            return
        with plt.rc_context({"figure.figsize": size, **peer_rc}):
            draw(figsize=size) if name == "mlxtend" else draw()
            plt.tight_layout()
            plt.gcf().savefig(io.BytesIO(), format=kind, dpi=dpi)
        plt.close("all")

    return {name: partial(save, name, draw) for name, draw in drawers(k).items()}


def inline(k: int) -> dict[str, Work]:
    """Return each tool's way to draw as a notebook does: at its own size, and cropped."""

    def show(draw: Callable[..., Any]) -> None:
        draw()
        plt.gcf().savefig(io.BytesIO(), dpi=100, bbox_inches="tight")
        plt.close("all")

    return {name: partial(show, draw) for name, draw in drawers(k).items()}


def six(k: int, layout: str | None = "constrained") -> dict[str, Work]:
    """Return each tool's way to fill six subplots. Only two of the peers accept an Axes."""

    def fill(draw: Callable[..., Any]) -> None:
        figure, axes = plt.subplots(2, 3, figsize=(14, 8), layout=layout)
        for ax in axes.flat:
            draw(ax=ax)
        figure.savefig(io.BytesIO(), dpi=100)
        plt.close(figure)

    calls = drawers(k)
    return {name: partial(fill, calls[name]) for name in ("cmplot", "scikit-learn", "seaborn")}


def beside_peers() -> Iterator[str]:
    yield from head("Figure", *COMPARISON)
    for kind in ("png", "svg", "pdf"):
        for k in SIDES:
            yield compare(f"{kind.upper()}, {k:,} classes", alone(k, kind))
    # This is the PDF that scikit-learn's users get. It skips the slow subsetting of a font.
    for k in (2, 10, 20, 30):
        yield compare(f"PDF against Type 3 fonts, {k} classes", alone(k, "pdf", peer_rc={}))
    yield compare("PNG at 300 dpi, 10 classes", alone(10, "png", 300))
    yield compare("PNG at 150 dpi, 17 classes", alone(17, "png", 150, 7))
    for k in (2, 5, 10):
        yield compare(f"inline in a notebook, {k} classes", inline(k))


def subplots() -> Iterator[str]:
    yield from head("Six subplots to PNG", *COMPARISON)
    for layout in ("constrained", "tight", None):
        for k in (2, 5, 10):
            yield compare(f"{layout or 'no'} layout, {k} classes", six(k, layout))


def other_figures() -> Iterator[str]:
    """Time each figure at its natural size, relative to the plain one, on new matrices."""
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
        "`plot_metrics` of 5": lambda cms: cmplot.plot_metrics(dict(enumerate(cms)), ["accuracy"]),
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


def outliers() -> Iterator[str]:
    """Time the legibility test's random figures, grouped by their number of cells."""
    times: dict[str, list[float]] = {}
    for seed in range(600):
        with plt.rc_context(), warnings.catch_warnings():
            warnings.simplefilter("ignore", cmplot.FitWarning)
            draw = generate(seed)
            gc.collect()
            start = time.perf_counter()
            plot = draw()
            plot.save(io.BytesIO(), 100, format="png")
            taken = time.perf_counter() - start
        plt.close("all")
        cells = sum(
            ax.images[0].get_array().size for ax in plot.matrices.values() or [plot.ax] if ax.images
        )
        times.setdefault(next(name for name, most in CELLS.items() if cells <= most), []).append(
            taken
        )
    yield from head("Cells", "Figures", "Median", "Slowest, in medians")
    for name in CELLS:
        median = statistics.median(times[name])
        yield row(name, len(times[name]), duration(median), f"{max(times[name]) / median:.1f}")
