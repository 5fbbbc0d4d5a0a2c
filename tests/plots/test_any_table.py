"""Transposed tables, rectangles, rows and columns that are not classes, and the cells' options."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import cmplot
from cmplot import ConfusionMatrix, confusion_matrix, plot_confusion_matrix, plot_outcomes
from tests.plots.samples import CANCER, GRADES, THINGS, simulated, tick_texts, with_peak
from tests.probe import Reading

DETECTOR = ConfusionMatrix([[90, 10], [10, 0]], ["car", "background"])
TAGGER = ConfusionMatrix(
    [[9000, 40, 30], [35, 400, 20], [25, 18, 300]], ["O", "PER", "ORG"], background="O"
)
TRIAGE = ConfusionMatrix(
    pd.DataFrame([[80, 8, 12], [10, 170, 20]], ["ill", "well"], ["ill", "well", "unsure"]),
    abstain="unsure",
    positive="ill",
)
SPECIES, CLUSTERS = ["oak", "oak", "oak", "elm", "elm"], [0, 0, 1, 2, 2]


def read(*args, **kwargs):
    return Reading(plot_confusion_matrix(*args, **kwargs))


def test_transposing_moves_the_strips_and_changes_no_metric():
    reading = read(CANCER, metrics=["sensitivity", "ppv"], transpose=True)
    ax, panels = reading.plot.ax, reading.plot.panels
    assert reading.cells() == [["50", "15"], ["10", "25"]]
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("Predicted", "Actual")
    assert reading.values("sensitivity") == ["83.3%", "62.5%"]
    assert reading.values("ppv") == ["76.9%", "71.4%"]
    assert panels["sensitivity"].bbox.intervalx == pytest.approx(ax.bbox.intervalx)
    assert ax.format_coord(1, 0).startswith("actual Healthy, predicted Cancer: 15")


@pytest.mark.parametrize(
    "draw",
    [
        lambda **look: plot_confusion_matrix(TRIAGE, normalize=True, **look),
        lambda **look: plot_confusion_matrix(TAGGER, normalize="pred", annot="both", **look),
        lambda **look: plot_confusion_matrix(CANCER, annot=[["a", "b"], ["c", "d"]], **look),
        lambda **look: plot_outcomes(CANCER, "Cancer", **look),
        lambda **look: plot_outcomes(GRADES, "A", **look),
        lambda **look: plot_outcomes(TRIAGE, **look),
        lambda **look: cmplot.plot_difference(GRADES, simulated(3, list("ABC")), **look),
        lambda **look: cmplot.plot_folds([GRADES, simulated(3, list("ABC"))], **look),
        lambda **look: cmplot.plot_grid({"one": GRADES}, True, **look),
        lambda **look: cmplot.plot_report(CANCER, positive="Cancer", **look),
    ],
)
def test_a_transposed_figure_has_the_same_cells_and_colours(draw):
    plain, turned = Reading(draw()), Reading(draw(transpose=True))
    assert np.transpose(plain.cells()).tolist() == turned.cells()
    for row, column in np.ndindex(np.shape(plain.cells())):
        assert plain.colour(row, column) == pytest.approx(turned.colour(column, row))


def test_a_transposed_mark_rings_its_own_cell_and_names_it_rightly():
    reading = read(with_peak(120, 7, 41), transpose=True)
    assert reading.plot.ax.lines[0].get_xydata()[0].tolist() == [7, 41]
    assert "class 7 → class 41: 60" in reading.prose


def test_an_abstention_has_a_column_and_no_row():
    reading = read(TRIAGE, metrics=["recall", "precision", "macro_f1"])
    assert reading.cells() == [["80", "8", "12"], ["10", "170", "20"]]
    assert reading.values("recall") == ["80.0%", "85.0%"]
    assert reading.values("precision") == ["88.9%", "95.5%"]
    assert "Macro F1 87.1%" in reading.texts


def test_an_ignored_label_that_is_predicted_is_the_last_column():
    reading = read(confusion_matrix([0, 1, 1, 2, 2], [1, 1, 0, 2, 2], ignore=0))
    assert tick_texts(reading.plot.ax.xaxis) == ["1", "2", "0"]
    assert reading.cells() == [["1", "0", "1"], ["0", "2", "0"]]


def test_a_backgrounds_own_cell_is_outside_the_colour_scale():
    reading = read(TAGGER, metrics=True, cmap="Blues", normalize=False)
    assert reading.cells()[0][0] == "9,000"
    assert reading.plot.image.get_clim() == (0, 400)
    assert reading.colour(1, 1) == pytest.approx(mpl.colormaps["Blues"](1.0)[:3], abs=0.01)
    assert np.ptp(reading.colour(0, 0)) == 0
    assert {"recall", "precision", "f1"} <= set(reading.plot.panels)
    assert "Accuracy" not in reading.prose


@pytest.mark.parametrize(
    "draw", [plot_outcomes, cmplot.plot_report, lambda cm: plot_confusion_matrix(cm, metrics=True)]
)
def test_a_detector_has_no_true_negatives(draw):
    reading = Reading(draw(DETECTOR))
    assert reading.cells()[1][1] == ""
    assert "90.0%" in reading.prose
    assert not any(
        word in reading.prose for word in ("True negative", "ccuracy", "κ", "Specificity")
    )


def test_an_abstention_is_no_outcome():
    reading = Reading(plot_outcomes(TRIAGE))
    assert [row[2] for row in reading.cells()] == ["12", "20"]
    assert reading.row("Specificity")[1] == "85.0%"


@pytest.mark.parametrize(
    "cm",
    [confusion_matrix(SPECIES, CLUSTERS), pd.crosstab(pd.Series(SPECIES), pd.Series(CLUSTERS))],
)
def test_species_against_clusters_is_a_plain_rectangle(cm):
    reading = read(cm)
    assert reading.cells() == [["0", "0", "2"], ["2", "1", "0"]]
    assert (tick_texts(reading.plot.ax.yaxis), tick_texts(reading.plot.ax.xaxis)) == (
        ["elm", "oak"],
        ["0", "1", "2"],
    )
    assert len(plot_confusion_matrix(cm, annot=False).ax.images) == 1
    with pytest.raises(ValueError, match="no class is both"):
        plot_confusion_matrix(cm, metrics=True)


def test_row_and_column_totals_get_their_grand_total():
    reading = read(TRIAGE, metrics=["support", "predicted_count"])
    assert reading.values("support") == ["100", "200"]
    assert reading.row("90")[:4] == ["90", "178", "32", "300"]


def test_the_users_strings_are_in_the_matrixs_order_and_take_our_colours():
    strings = [[f"{a}\n{b}" for b in "ABC"] for a in "abc"]
    reading = read(GRADES, annot=strings, groups={"ends": ["A", "C"], "middle": ["B"]})
    assert reading.cells()[1] == ["c|A", "c|C", "c|B"]
    assert reading.faults() == []
    frame = pd.DataFrame(strings, list("ABC"), list("ABC")).iloc[::-1, [1, 0, 2]]
    assert read(GRADES, annot=frame).cells()[0] == ["a|A", "a|B", "a|C"]
    assert read(TRIAGE, annot=[list("abc"), list("def")]).cells() == [list("abc"), list("def")]


@pytest.mark.parametrize(
    ("k", "zeros", "text"), [(10, None, "0"), (11, None, ""), (3, False, ""), (11, True, "0")]
)
def test_zeros_print_up_to_ten_classes(k, zeros, text):
    assert read(np.eye(k, dtype=int) * 5, zeros=zeros).cells()[0][:2] == ["5", text]


@pytest.mark.parametrize(("aspect", "ratio"), [(None, 1), ("equal", 1), (0.5, 0.5), (2, 2)])
def test_aspect_is_the_height_of_a_cell_over_its_width(aspect, ratio):
    box = read(GRADES, aspect=aspect, figsize=(6, 4)).plot.ax.bbox
    assert box.height / box.width == pytest.approx(ratio)


def test_auto_aspect_fills_the_axes():
    ax = plt.subplots(figsize=(9, 4), layout="constrained")[1]
    read(GRADES, aspect="auto", ax=ax)
    assert ax.get_position().bounds == pytest.approx(
        ax.get_position(original=True).bounds, abs=0.005
    )


def test_cells_widen_where_that_keeps_their_numbers():
    cm = simulated(10, THINGS, correct=900_000)
    reading = read(cm, figsize=(7, 2.6))
    assert reading.cells()[0][0] == f"{cm.counts[0, 0]:,}"
    assert read(cm, figsize=(7, 2.6), aspect="equal").cells()[0][0] == ""


def test_fractions_are_one_unit_throughout():
    reading = read(GRADES, normalize=True, annot="fraction", metrics=True, ci=True)
    assert [text for text in reading.texts if "%" in text and "interval" not in text] == []
    assert {"0.80", "0.800"} <= set(reading.texts)


@pytest.mark.parametrize(
    ("option", "advice", "holds"),
    [
        (
            "linewidths",
            "plot.ax.collections[0].set_linewidth(2)",
            lambda p: p.ax.collections[0].get_linewidth() == [2],
        ),
        ("cbar_label", 'plot.colorbar.set_label("Items")', lambda p: "Items" in Reading(p).texts),
        ("cbar_kws", 'plot.colorbar.set_label("Items")', lambda p: "Items" in Reading(p).texts),
        (
            "annot_kws",
            'plt.setp(plot.ax.texts, fontweight="bold")',
            lambda p: p.texts[1, 1].get_fontweight() == "bold",
        ),
    ],
)
def test_advice_for_seaborns_options_works(option, advice, holds):
    with pytest.raises(TypeError) as error:
        plot_confusion_matrix(GRADES, **{option: 1})
    assert advice in str(error.value)
    plot = plot_confusion_matrix(GRADES, colorbar=True)
    exec(advice, {"plot": plot, "plt": plt})
    plot.figure.set_size_inches(7, 6)
    Reading(plot)
    assert holds(plot)
