"""A matrix as one panel among the user's own."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.metrics import ConfusionMatrixDisplay

from cmplot import plot_confusion_matrix, plot_metrics, plot_outcomes, plot_top_confusions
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
    assert ax.get_aspect() == "auto"
    assert ax.bbox.contains(*plot.ax.get_tightbbox().p0)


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
def test_rows_that_share_their_names_line_up(layout, size):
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


PANELS = {
    "matrix": lambda **look: plot_confusion_matrix(TEN, metrics=True, **look),
    "outcomes": lambda **look: plot_outcomes(CANCER, "Cancer", **look),
    "confusions": lambda **look: plot_top_confusions(TEN, 6, **look),
    "forest": lambda **look: plot_metrics({"old": TEN, "new": TEN}, "accuracy", **look),
}


def add_curve(ax):
    ax.plot([0, 0.1, 1], [0, 0.9, 1])
    ax.set(xlabel="FPR", ylabel="TPR")


@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
def test_titles_and_axis_labels_have_the_users_sizes_whatever_the_matrix(layout):
    plt.rcParams.update({"axes.titlesize": 11, "axes.labelsize": 9})
    figure, axes = plt.subplots(1, 3, figsize=(8, 2.8), layout=layout)
    for ax, cm in zip(axes, (CANCER, TEN, simulated(100)), strict=True):
        plot_confusion_matrix(cm, title="Test set", ax=ax)
    reading = Reading(figure)
    sizes = {
        (s.text, s.size) for s in reading.seen if s.text in ("Test set", "Actual", "Predicted")
    }
    assert sizes == {("Test set", 11), ("Actual", 9), ("Predicted", 9)}
    assert np.ptp([s.centre[1] for s in reading.seen if s.text == "Test set"]) < 0.5
    assert reading.faults() == []


@pytest.mark.parametrize("layout", [None, "tight", "constrained"])
@pytest.mark.parametrize("panel", PANELS)
def test_panel_letters_line_up_in_rows_and_columns(panel, layout):
    figure, axes = plt.subplots(2, 2, figsize=(9, 8), layout=layout)
    for ax in axes.flat[1:]:
        add_curve(ax)
    PANELS[panel](ax=axes[0, 0], title="Mine")
    letters = [ax.set_title("b", loc="left") for ax in axes.flat]
    assert Reading(figure).faults() == []
    ours, right, below, _ = (letter.get_window_extent() for letter in letters)
    assert (ours.x0, ours.y0) == pytest.approx((below.x0, right.y0), abs=1)


def test_a_letter_lines_up_with_that_of_a_centred_image():
    figure, (left, right) = plt.subplots(1, 2, figsize=(8, 8), layout="constrained")
    left.imshow(np.eye(3))
    plot_confusion_matrix(GRADES, ax=right)
    letters = [ax.set_title("b", loc="left") for ax in (left, right)]
    figure.draw_without_rendering()
    assert np.ptp([letter.get_window_extent().y0 for letter in letters]) < 1


def test_a_long_title_moves_above_a_letter():
    ax = plt.subplots(figsize=(3, 3), layout="constrained")[1]
    plot = plot_confusion_matrix(GRADES, ax=ax)
    ax.set_title("A title as wide as the panel")
    ax.set_title("(a)", loc="left")
    ax.set_title("n = 310", loc="right")
    assert Reading(plot).faults() == []


@pytest.mark.parametrize("layout", ["tight", "constrained", "compressed"])
@pytest.mark.parametrize("shape", [(1, 2), (2, 1)])
@pytest.mark.parametrize("panel", ["outcomes", "confusions", "forest"])
def test_a_table_leaves_its_neighbour_as_large_as_a_curve_would(panel, shape, layout):
    sizes = []
    for draw in (add_curve, PANELS[panel]):
        size = np.multiply(shape[::-1], 3.6)
        figure, (curve, ax) = plt.subplots(*shape, figsize=size, layout=layout)
        add_curve(curve)
        ax.set_title("b", loc="left")
        draw(ax=ax)
        assert Reading(figure).faults() == []
        sizes.append(curve.bbox.size)
    assert sizes[1] == pytest.approx(sizes[0], rel=0.04)


def test_in_a_wide_panel_the_table_stands_beside_the_matrix():
    ax = plt.subplots(figsize=(7, 2), layout="constrained")[1]
    plot = plot_outcomes(CANCER, "Cancer", ax=ax)
    assert "True positive" in Reading(plot).texts
    assert plot.panels["metrics"].bbox.x0 > ax.bbox.x1


def test_class_names_outlast_the_colour_bar():
    names = "airplane bear bicycle bird boat bottle car cat chair clock dog elephant keyboard"
    names = [*names.split(), "knife", "oven", "truck"]
    figure, axes = plt.subplots(1, 3, figsize=(7, 2.5), layout="constrained")
    cms = GRADES, TEN, simulated(16, names)
    plots = [
        plot_confusion_matrix(cm, title="Set", ax=ax) for cm, ax in zip(cms, axes, strict=True)
    ]
    assert Reading(figure).faults() == []
    assert tick_texts(axes[2].xaxis) == tick_texts(axes[2].yaxis) == names
    assert plots[2].colorbar is None


@pytest.mark.parametrize("layout", [None, "tight", "constrained", "compressed"])
@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_saving_twice_gives_the_same_file(kind, layout):
    _, axes = plt.subplots(1, 3, figsize=(10, 3.3), layout=layout)
    add_curve(axes[0])
    PANELS["matrix"](ax=axes[1])
    plot = PANELS["outcomes"](ax=axes[2])
    files = [io.BytesIO(), io.BytesIO()]
    for file in files:
        plot.save(file, 50, format=kind)
    assert files[0].getvalue() == files[1].getvalue()


@pytest.mark.parametrize(("anchor", "edge"), [("W", "x0"), ("E", "x1")])
def test_the_anchor_moves_the_matrix_within_its_axes(anchor, edge):
    figure, ax = plt.subplots(figsize=(12, 4))
    slot = ax.bbox.frozen()
    plot_confusion_matrix(GRADES, colorbar=False, ax=ax)
    ax.set_anchor(anchor)
    figure.draw_without_rendering()
    assert getattr(ax.bbox, edge) == pytest.approx(getattr(slot, edge), abs=0.1)


def test_an_engine_makes_room_for_a_legend_outside_the_matrix():
    ax = plt.subplots(figsize=(5, 4), layout="constrained")[1]
    plot = plot_confusion_matrix(GRADES, colorbar=False, ax=ax)
    ax.axhline(0.5, label="Pass mark")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    reading = Reading(plot)
    assert "Pass mark" in reading.texts
    assert reading.faults() == []


def test_saving_twice_gives_the_same_file_with_a_shared_colorbar():
    figure, axes = plt.subplots(1, 3, figsize=(9, 3), sharey=True, layout="constrained")
    plots = [plot_confusion_matrix(GRADES, colorbar=False, ax=ax) for ax in axes]
    figure.colorbar(plots[0].image, ax=axes, label="Share")
    files = [io.BytesIO(), io.BytesIO()]
    for file in files:
        plots[0].save(file, format="svg")
    assert files[0].getvalue() == files[1].getvalue()
