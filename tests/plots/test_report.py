"""The report, and the list of confusions that it shares its parts with."""

import re

import numpy as np
import pytest

from cmplot import ConfusionMatrix, FitWarning, confusion_matrix, plot_report, plot_top_confusions
from tests.plots.marks import read_marks
from tests.plots.samples import CANCER, GRADES, simulated, with_peak
from tests.probe import Reading


def test_top_confusions_are_ranked_with_bars_to_scale():
    reading = Reading(plot_top_confusions(GRADES, 2))
    assert reading.row("C") == ["C", "→", "A", "20 of 100"]
    assert "These 2 hold 42.9% of 70 errors" in reading.texts
    ends = [reading.colour(row, x).min() < 0.9 for row, x in ((0, 19), (1, 9.5), (1, 10.5))]
    assert ends == [True, True, False]


def test_top_confusions_as_shares():
    assert Reading(plot_top_confusions(GRADES, 1, annot="percent")).row("C")[-1] == "20.0%"


def test_the_confusions_of_one_class():
    reading = Reading(plot_top_confusions(GRADES, 1, actual="C"))
    assert reading.row("C") == ["C", "→", "A", "20 of 100"]
    assert {"What C is mistaken for", "This one holds 66.7% of 30 errors"} <= set(reading.texts)
    reading = Reading(plot_top_confusions(GRADES, predicted="B"))
    assert [reading.row(name)[2] for name in "AC"] == ["B", "B"]
    assert "What is mistaken for B" in reading.texts
    assert "hold" not in reading.prose  # the list is complete
    focused = Reading(plot_top_confusions(GRADES.focus(["B", "C"]), 1, actual="C"))
    assert focused.row("C") == ["C", "→", "A", "20 of 100"]


def test_a_perfect_model_has_no_confusions():
    assert "There are no errors" in Reading(plot_top_confusions(np.eye(3, dtype=int))).texts


def test_rows_that_do_not_fit_go_with_a_warning():
    with pytest.warns(FitWarning, match="rows"):
        reading = Reading(plot_top_confusions(simulated(10), 30, figsize=(4, 2)))
    assert f"These {reading.texts.count('→')} hold" in reading.prose


def test_a_small_report_lists_every_class():
    reading = Reading(plot_report(GRADES))
    assert reading.cells() == GRADES.counts.astype(str).tolist()
    assert reading.row("Accuracy") == ["Accuracy", "77.4%", "72.4–81.7", "240/310"]
    assert reading.row("C")[:4] == ["C", "100", "70.0%", "60.4–78.1"]
    assert set(reading.plot.panels) == {"summary", "confusions", "classes"}
    assert reading.prose.count("Wilson") == 1


def test_a_large_report_is_one_page_with_the_weakest_classes():
    cm = with_peak(300, 17, 71)
    reading = Reading(plot_report(cm))
    assert (reading.plot.figure.get_size_inches() <= (8.27, 11.69)).all()
    assert "The 10 weakest of 300 classes, by F1" in reading.texts
    listed = [seen.text for seen in reading.seen if seen.text.startswith("class ")][-10:]
    assert listed == list(cm.reorder("f1").classes[:10])
    assert f"60 of {cm.actual_totals[17]}" in reading.texts


def test_two_classes_get_their_outcomes_once_one_is_positive():
    assert "True positive" not in Reading(plot_report(CANCER)).texts
    reading = Reading(plot_report(CANCER, positive="Cancer"))
    assert reading.cells(reading.plot.matrices["outcomes"])[0][0] == "True positive|50|83%"
    assert "True positive" in Reading(plot_report(confusion_matrix([0, 1], [0, 1]))).texts
    with pytest.raises(ValueError, match="plot_outcomes"):
        plot_report(GRADES, positive="A")


@pytest.mark.parametrize("by", ["true", "pred", "all"])
def test_a_report_of_rates_leaves_out_what_they_lost(by):
    reading = Reading(plot_report(GRADES.normalized(by)))
    assert ("Accuracy" in reading.texts) == (by == "all")
    assert "Wilson" not in reading.prose
    assert reading.faults() == []


def test_shortened_names_in_a_list_tell_each_class_from_every_other():
    stem = "Adenocarcinoma of the {} lung lobe with distant metastasis, stage {}"
    names = [stem.format(side, stage) for side in ("left", "right") for stage in ("I", "II", "IV")]
    cm = ConfusionMatrix(
        np.eye(6, dtype=int) * 50 + np.eye(6, k=4, dtype=int) * [5, 6, 7, 8, 9, 10], names
    )
    prose = Reading(plot_top_confusions(cm, 1, width=4)).prose
    assert re.search(r"left.*II.*→.*right.*IV", prose)


def test_top_confusions_of_rates_honour_the_options():
    rates = GRADES.normalized("true")
    assert "20%" in Reading(plot_top_confusions(rates, decimals=0)).texts
    assert "0.20" in Reading(plot_top_confusions(rates, annot="fraction")).texts
    with pytest.raises(ValueError, match="rates"):
        plot_top_confusions(rates, annot="count")


def test_a_narrow_interval_is_not_printed_as_a_point():
    cm = ConfusionMatrix(GRADES.counts * 10**5, GRADES.classes)
    assert Reading(plot_report(cm)).row("Accuracy")[2] == "77.40–77.43"


def test_all_the_errors_are_all_of_their_weight():
    prose = Reading(plot_top_confusions(ConfusionMatrix(GRADES.counts * 0.013))).prose
    assert "errors: 100.0%" in prose


def test_a_focused_list_says_that_it_is_of_those_classes():
    assert "among these classes" in Reading(plot_top_confusions(simulated(9).focus(3))).prose


def test_every_column_and_the_graph_of_a_report_have_a_heading():
    reading = Reading(plot_report(GRADES))
    interval = "95% interval"
    expected = ["Class", "Total", "Recall", interval, "Precision", interval, "F1", interval, "F1"]
    assert reading.row("Class") == expected
    assert reading.row("Value")[:3] == ["Value", interval, "Items"]
    ax = reading.plot.panels["classes"]
    assert any(ax.bbox.x0 < seen.centre[0] for seen in reading.seen if seen.text == "F1")
    for name in GRADES.classes:
        f1 = [GRADES.metric("f1", of=name), *GRADES.interval("f1", of=name)]
        assert read_marks(reading, ax, name) == pytest.approx(f1)


def test_a_report_adds_the_users_own_metrics():
    metrics = {"AUC": {"A": 0.91, "B": 0.952, "C": 0.8}, "Log loss": 0.6125}
    reading = Reading(plot_report(GRADES, metrics=metrics))
    assert reading.row("C")[-1] == "0.800"
    assert reading.row("Log loss")[1] == "0.613"
    assert "Accuracy" in reading.texts


def test_a_report_with_exact_intervals_and_the_prevalence():
    reading = Reading(plot_report(CANCER, positive="Cancer", method="exact"))
    assert reading.row("Sensitivity")[2] == "71.5–91.7"
    assert "Clopper-Pearson" in reading.prose
    assert {"Prevalence 60.0%", "Items are taken as independent"} <= set(reading.texts)


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ({"subject": np.arange(120) % 12}, "12 subjects"),
        ({"subject": np.arange(120) % 2}, "No intervals: too few subjects"),
        ({"sample_weight": [0.3] * 120}, "Weighted counts have no intervals"),
    ],
)
def test_a_report_says_what_its_intervals_rest_on(options, note):
    actual, predicted = np.random.default_rng(0).integers(0, 3, (2, 120))
    reading = Reading(plot_report(confusion_matrix(actual, predicted, **options)))
    assert note in reading.texts
    assert "independent" not in reading.prose


def test_a_reweighted_report_has_its_sample_size_its_outcomes_and_its_intervals():
    cm = confusion_matrix([1] * 60 + [0] * 40, [1] * 50 + [0] * 35 + [1] * 15).reweight(0.1)
    reading = Reading(plot_report(cm))
    assert {"n = 100", "Reweighted to a prevalence of 10%"} <= set(reading.texts)
    low, high = (f"{100 * end:.1f}" for end in cm.interval("ppv", of=1))
    assert reading.row("PPV") == ["PPV", "19.8%", f"{low}–{high}"]
    assert "Reweighted" in Reading(plot_top_confusions(cm)).prose


def test_a_report_says_when_an_undefined_value_counted_as_zero():
    reading = Reading(plot_report([[9, 1, 0], [1, 9, 0], [5, 5, 0]], metrics=["macro_precision"]))
    assert "Undefined values count as 0 in Macro precision" in reading.texts
