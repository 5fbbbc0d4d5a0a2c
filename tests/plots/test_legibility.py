"""No text overlaps, leaves its cell or the page, is tiny or is faint: over generated figures."""

import os
import warnings

import matplotlib
import numpy as np
import pytest

import cmplot
from cmplot import FitWarning
from tests.plots.generated import generate
from tests.plots.samples import GRADES
from tests.probe import Reading

TALL_FOREST_IN_SMALL_AXES = 482
CLOSE_NAMES_WITH_MATHS = (57, 107)
SEEDS = sorted({*range(int(os.environ.get("LEGIBILITY_SEEDS", "130"))), TALL_FOREST_IN_SMALL_AXES})


def read_generated(seed):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FitWarning)
        return Reading(generate(seed)(), hinted=seed % 2)


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_figure_is_legible(seed):
    if seed in CLOSE_NAMES_WITH_MATHS and matplotlib.__version_info__ < (3, 11):
        pytest.xfail("matplotlib 3.10 sets a name with a formula lower, so that boxes overlap")
    reading = read_generated(seed)
    assert reading.texts
    assert reading.faults() == []
    for other in set(reading.plot.figure.axes) - {reading.plot.ax}:
        assert [s.text for s in reading.seen if other.bbox.contains(*s.centre)] == []


@pytest.mark.filterwarnings("ignore::cmplot.FitWarning")
@pytest.mark.parametrize("look", [{"width": 2.6}, {"figsize": (8, 3)}, {"figsize": (3.5, 4)}])
def test_a_crowded_grid_drops_parts_instead_of_overlapping(look):
    names = [f"a rather long class name, number {i}" for i in range(16)]
    cm = cmplot.ConfusionMatrix(900 * np.eye(16, dtype=int) + 11, names)
    plot = cmplot.plot_grid(dict.fromkeys(names[:5], cm), metrics=True, ci=True, **look)
    assert Reading(plot).faults() == []


@pytest.mark.parametrize("metrics", [None, ["accuracy", "macro_f1"], ["recall"]])
def test_names_over_the_gap_in_a_grid_stay_off_its_last_row(metrics):
    names = "automobile airplane horse truck bird ship dog cat deer frog".split()
    cm = cmplot.ConfusionMatrix(900 * np.eye(10, dtype=int) + 11, names)
    plot = cmplot.plot_grid(dict.fromkeys("abc", cm), metrics=metrics, ncols=2, width=5)
    assert Reading(plot).faults() == []


@pytest.mark.parametrize("options", [["title"], ["xlabel", "ylabel"]])
@pytest.mark.parametrize(
    "text", [r"$\sum_i^N x$", r"$\sqrt{s^{2^2}}$ and $\int L\,dt$, with words " + "that wrap " * 4]
)
def test_tall_formulas_get_the_height_that_they_need(options, text):
    look = dict.fromkeys(options, text)
    plot = cmplot.plot_confusion_matrix(GRADES, math=True, metrics=["accuracy"], width=3.3, **look)
    assert Reading(plot).faults() == []


@pytest.mark.parametrize("draw", [cmplot.plot_top_confusions, cmplot.plot_report])
def test_tall_formulas_as_names_get_taller_rows_in_tables(draw):
    cm = cmplot.ConfusionMatrix(GRADES.counts, [r"$\frac{a}{b}$", r"$\sum_i^N x$", r"$e^-$"])
    assert Reading(draw(cm, math=True, width=3.3)).faults() == []


def test_the_check_finds_each_kind_of_fault():
    plot = cmplot.plot_confusion_matrix(np.full((6, 6), 123456), width=4, fontsize=13)
    plot.figure.text(0.99, 0.99, "runs off the page")
    plot.figure.text(0.0, 0.0, "pale and tiny", size=4, color="0.9")
    kinds = {fault.split(":")[0] for fault in Reading(plot).faults()}
    assert kinds == {"tiny", "faint", "outside", "spills", "overlap"}
