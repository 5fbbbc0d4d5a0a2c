"""A matrix as one panel among the user's own."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.metrics import ConfusionMatrixDisplay

from cmplot import plot_confusion_matrix, plot_outcomes, plot_top_confusions
from tests.plots.samples import CANCER, GRADES, THINGS, simulated, tick_texts
from tests.probe import Reading

TEN = simulated(10, THINGS)


@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
@pytest.mark.parametrize("cm", [CANCER, GRADES, TEN])
@pytest.mark.parametrize("size", [(10, 4.5), (12, 4)])
def test_it_is_as_large_as_scikit_learns_beside_it(cm, layout, size):
    figure, (ours, theirs) = plt.subplots(1, 2, figsize=size, layout=layout)
    plot_confusion_matrix(cm, ax=ours)
    ConfusionMatrixDisplay(cm.counts, display_labels=cm.names).plot(ax=theirs, xticks_rotation=45)
    figure.draw_without_rendering()
    assert min(ours.bbox.size) >= 0.9 * theirs.bbox.width


@pytest.mark.parametrize("metrics", [None, True])
@pytest.mark.parametrize("cm", [CANCER, TEN, simulated(100)])
def test_it_lines_up_with_a_neighbouring_curve(cm, metrics):
    _, axes = plt.subplots(2, 3, figsize=(12, 6.6), layout="constrained")
    for ax in axes.flat[[0, 2, 3, 4, 5]]:
        ax.plot([0, 1])
    reading = Reading(plot_confusion_matrix(cm, metrics=metrics, ax=axes[0, 1]))
    assert axes[0, 1].bbox.intervaly == pytest.approx(axes[0, 0].bbox.intervaly, abs=1)
    assert reading.faults() == []


def test_it_takes_the_users_font_sizes_where_they_fit():
    plt.rcParams.update({"ytick.labelsize": 9, "axes.labelsize": 12})
    ax = plot_confusion_matrix(
        GRADES, ax=plt.subplots(1, 2, figsize=(9, 4), layout="constrained")[1][0]
    ).ax
    ax.figure.draw_without_rendering()
    assert (ax.get_yticklabels()[0].get_fontsize(), ax.yaxis.label.get_fontsize()) == (9, 12)


@pytest.mark.parametrize("tightened", [False, True])
def test_ten_classes_keep_their_names_in_a_plain_grid_of_four(tightened):
    figure, axes = plt.subplots(2, 2)
    plots = [plot_confusion_matrix(TEN, ax=ax) for ax in axes.flat]
    if tightened:
        figure.tight_layout()
    assert Reading(plots[0]).faults() == []
    for ax in axes.flat:
        assert tick_texts(ax.xaxis) == tick_texts(ax.yaxis) == THINGS
        assert min(ax.bbox.size) > figure.dpi


def test_clearing_shared_axes_cannot_put_names_on_the_wrong_rows():
    first, second = plt.subplots(1, 2, sharey=True, figsize=(9, 4))[1]
    first.clear()
    plot_confusion_matrix(GRADES, ax=first)
    second.clear()
    with pytest.raises(ValueError, match="sharey"):
        plot_confusion_matrix(GRADES.reorder(["C", "B", "A"]), ax=second)
    Reading(plot_confusion_matrix(GRADES, ax=second))
    assert tick_texts(first.yaxis) == tick_texts(second.xaxis) == list("ABC")


@pytest.mark.parametrize(
    "draw", [plot_top_confusions, lambda cm, ax: plot_outcomes(cm, "B", ax=ax)]
)
@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
def test_figures_with_tables_keep_off_their_neighbour(draw, layout):
    _, (ours, other) = plt.subplots(1, 2, figsize=(10, 5), layout=layout)
    reading = Reading(draw(GRADES, ax=ours))
    assert ours.get_tightbbox().x1 <= other.get_tightbbox().x0
    assert reading.faults() == []


def test_an_inset_axes_keeps_its_place():
    _, ax = plt.subplots(figsize=(8, 6))
    plot = plot_confusion_matrix(CANCER, ax=ax.inset_axes((0.55, 0.15, 0.35, 0.4)))
    assert Reading(plot).cells() == CANCER.counts.astype(str).tolist()
    left, bottom, right, top = plot.ax.bbox.transformed(ax.transAxes.inverted()).extents
    assert 0.549 < left < right < 0.901
    assert 0.149 < bottom < top < 0.551


LONG = simulated(20, [f"a rather long class name, number {i}" for i in range(20)])


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_shared_axes_with_long_names_stay_legible(layout):
    _, axes = plt.subplots(2, 2, figsize=(7, 6), sharex=True, sharey=True, layout=layout)
    plots = [plot_confusion_matrix(LONG, ax=ax, colorbar=False, split=False) for ax in axes.flat]
    assert Reading(plots[0]).faults() == []
    assert axes[0, 0].bbox.intervaly == pytest.approx(axes[0, 1].bbox.intervaly, abs=0.5)
    assert axes[0, 1].bbox.intervalx == pytest.approx(axes[1, 1].bbox.intervalx, abs=0.5)


@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
@pytest.mark.parametrize("size", [(7, 3.5), (10, 4), (6, 5)])
def test_rows_that_share_their_names_lie_level(layout, size):
    _, (left, right) = plt.subplots(1, 2, figsize=size, sharey=True, layout=layout)
    plot_confusion_matrix(LONG, ax=left)
    assert Reading(plot_confusion_matrix(LONG, ax=right, metrics=["accuracy"])).faults() == []
    assert left.bbox.intervaly == pytest.approx(right.bbox.intervaly, abs=0.5)


def test_equal_matrices_in_equal_slots_look_equal():
    figure, axes = plt.subplots(2, 2)
    for ax in axes.flat:
        plot_confusion_matrix(TEN, ax=ax)
    figure.draw_without_rendering()
    assert len({(*ax.bbox.size.round(), ax.yaxis.label.get_fontsize()) for ax in axes.flat}) == 1


def test_saving_keeps_the_layout_that_the_engine_made_room_for():
    figure, axes = plt.subplot_mosaic("AB;AC", figsize=(9, 5), layout="constrained")
    plot_top_confusions(TEN, 5, ax=axes["A"])
    plot_confusion_matrix(TEN, metrics=True, ax=axes["B"])
    figure.draw_without_rendering()
    drawn = [axes[name].bbox.size.copy() for name in "AB"]
    figure.savefig("figure.png")
    assert np.array([axes[name].bbox.size for name in "AB"]) == pytest.approx(
        np.array(drawn), abs=3
    )
