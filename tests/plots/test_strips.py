"""The strips of per-class metrics, and the summary that goes with them."""

import numpy as np
import pytest

from cmplot import ConfusionMatrix, plot_confusion_matrix, plot_outcomes
from tests.plots.marks import read_marks
from tests.plots.samples import CANCER, GRADES, THINGS, simulated
from tests.probe import Reading

RECALLS = [0.9, 0.2, 0.7, 0.4, 1.0, 0.55]


def with_recalls(recalls):
    right = np.round(100 * np.array(recalls)).astype(int)
    return ConfusionMatrix(np.diag(right) + np.roll(np.diag(100 - right), 1, axis=1))


def measure_bar(reading, ax, position, is_row):
    """Return the share of the strip that is painted blue at a class's position."""
    points = [(at, position) if is_row else (position, at) for at in np.arange(0.005, 1, 0.01)]
    colors = [reading.colour_at(*ax.transData.transform(point)) for point in points]
    return np.mean([blue - red > 0.15 for red, _, blue in colors])


@pytest.mark.parametrize("transpose", [False, True])
@pytest.mark.parametrize("zoomed", ["matrix", "strip"])
def test_a_zoomed_strip_shows_the_bars_of_the_classes_in_view(transpose, zoomed):
    plot = plot_confusion_matrix(with_recalls(RECALLS), metrics=["recall"], transpose=transpose)
    strip = plot.panels["recall"]
    ax = plot.ax if zoomed == "matrix" else strip
    ax.set_xlim(1.5, 4.5) if transpose else ax.set_ylim(4.5, 1.5)
    reading = Reading(plot)
    assert sorted(plot.ax.get_xlim() if transpose else plot.ax.get_ylim()) == [1.5, 4.5]
    assert reading.values("recall") == ["70.0%", "40.0%", "100.0%"]
    lengths = [measure_bar(reading, strip, at, not transpose) for at in (2, 3, 4)]
    assert lengths == pytest.approx(RECALLS[2:5], abs=0.06)


@pytest.mark.parametrize("transpose", [False, True])
def test_bars_that_would_look_alike_are_left_out_and_the_figure_keeps_its_size(transpose):
    flat, varied = (
        Reading(plot_confusion_matrix(with_recalls(each), metrics=["recall"], transpose=transpose))
        for each in ([0.94, 0.96, 0.85, 0.88], [0.94, 0.96, 0.35, 0.88])
    )
    assert flat.values("recall") == ["94.0%", "96.0%", "85.0%", "88.0%"]
    bars = [measure_bar(r, r.plot.panels["recall"], 0, not transpose) for r in (flat, varied)]
    assert bars == pytest.approx([0, 0.94], abs=0.06)
    assert flat.page.bounds == varied.page.bounds


@pytest.mark.parametrize(
    ("options", "strips"),
    [
        ({}, {"recall", "precision"}),
        ({"normalize": True}, {"precision"}),
        ({"normalize": "pred"}, {"recall"}),
        ({"annot": "both"}, {"precision"}),
        ({"normalize": True, "ci": True}, {"recall", "precision"}),
        ({"normalize": True, "metrics": ["recall"]}, {"recall"}),
    ],
)
def test_no_strip_repeats_the_diagonal_unless_it_was_asked_for(options, strips):
    plot = plot_confusion_matrix(simulated(10, THINGS), **{"metrics": True, **options})
    assert set(plot.panels) - {"summary"} == strips


def test_decimals_apply_to_the_strips_but_do_not_round_the_summary():
    metrics = ["precision", "accuracy", "kappa"]
    reading = Reading(plot_confusion_matrix(GRADES, metrics=metrics, annot="fraction", decimals=2))
    assert reading.cells()[0][0] == "0.80"
    assert reading.values("precision") == ["0.73", "0.82", "0.78"]
    assert {"Accuracy 0.774", "Cohen's κ 0.661"} <= set(reading.texts)
    reading = Reading(plot_confusion_matrix(GRADES, None, True, metrics=metrics, decimals=0))
    assert reading.values("precision") == ["73%", "82%", "78%"]
    assert "Accuracy 77.4%" in reading.texts


def test_the_users_own_values_go_in_a_strip_and_in_the_summary():
    metrics = {"AUC": {"C": 0.8, "A": 0.91}, "Cost": lambda cm: 25 * cm.fn.sum()}
    reading = Reading(
        plot_confusion_matrix(GRADES, metrics=metrics, groups={"x": ["C"], "y": ["A", "B"]})
    )
    assert reading.values("AUC") == ["0.800", "0.910", "–"]
    assert "Cost 1,750" in reading.texts


def test_a_method_alone_asks_for_intervals():
    reading = Reading(plot_confusion_matrix(CANCER, metrics=["recall"], method="exact"))
    assert reading.values("recall")[:2] == ["83.3%", "71.5–91.7"]


def test_a_ppv_is_never_shown_without_its_prevalence():
    assert "Prevalence 60.0%" in Reading(plot_outcomes(CANCER, "Cancer")).texts
    assert (
        "Prevalence 40.0% to 60.0%" in Reading(plot_confusion_matrix(CANCER, metrics="ppv")).texts
    )
    assert "Prevalence" not in Reading(plot_outcomes(CANCER, "Cancer", metrics="recall")).prose


def test_an_interval_is_printed_or_else_drawn():
    few = Reading(plot_confusion_matrix(GRADES, metrics=["recall"], ci=True))
    assert few.values("recall")[:2] == ["80.0%", "71.1–86.7"]
    assert not few.plot.panels["recall"].lines[0].get_xdata().size
    cm = simulated(15)
    many = Reading(plot_confusion_matrix(cm, metrics=["recall"], ci=True))
    ax = many.plot.panels["recall"]
    expected = [cm.metric("recall", of="class 3"), *cm.interval("recall", of="class 3")]
    assert read_marks(many, ax, "class 3") == pytest.approx(expected)
    assert any(text.startswith("axis ") for text in many.texts)


def test_the_default_summary_has_the_same_metrics_for_every_model():
    for counts in ([[0, 30], [0, 70]], [[30, 0], [70, 0]], [[30, 0], [0, 70]]):
        prose = Reading(plot_confusion_matrix(counts, metrics=True)).prose
        assert "Majority baseline 70.0%" in prose
        assert "Balanced accuracy" in prose
