import numpy as np
import pytest

from cmplot import ConfusionMatrix, confusion_matrix, plot_confusion_matrix, plot_outcomes
from tests.plots.samples import CANCER, GRADES, SEDANS
from tests.probe import Reading, wcag


def test_two_classes_name_their_cells_and_give_each_rate_its_fraction_and_interval():
    reading = Reading(plot_outcomes(CANCER, "Cancer"))
    assert reading.cells() == [
        ["True positive|50", "False negative|10|Type II error"],
        ["False positive|15|Type I error", "True negative|25"],
    ]
    rows = ["Sensitivity", "Specificity", "PPV", "NPV", "F1", "Accuracy"]
    assert [reading.row(name)[1:4] for name in rows] == [
        ["83.3%", "72.0–90.7", "50/60"],
        ["62.5%", "47.0–75.8", "25/40"],
        ["76.9%", "65.4–85.5", "50/65"],
        ["71.4%", "54.9–83.7", "25/35"],
        ["80.0%", "71.3–86.6"],
        ["75.0%", "65.7–82.5", "75/100"],
    ]
    assert {"Positive class: Cancer", "95% Wilson intervals"} <= set(reading.texts)


def test_the_positive_class_may_come_second():
    reading = Reading(plot_outcomes(SEDANS, "Sedan", metrics=["precision", "fpr", "lr_positive"]))
    assert reading.cells()[0][1] == "False positive|875|Type I error"
    assert [reading.row(name)[1] for name in ("Precision", "FPR", "LR+")] == [
        "84.3%",
        "17.1%",
        "5.38",
    ]


def test_the_positive_class_is_never_guessed():
    with pytest.raises(ValueError, match="positive="):
        plot_outcomes(CANCER)
    reversed_order = confusion_matrix([0, 1, 1], [0, 1, 1], classes=[1, 0])
    assert Reading(plot_outcomes(reversed_order)).cells()[0][0] == "True positive|2"


def test_right_and_wrong_differ_in_grey_and_in_blue_against_yellow():
    reading = Reading(plot_outcomes(CANCER, "Cancer"))
    for right in (reading.colour(0, 0), reading.colour(1, 1)):
        for wrong in (reading.colour(0, 1), reading.colour(1, 0)):
            assert wcag(right, wrong) > 1.8
            assert right[2] - right[:2].mean() > 0.2 > -0.2 > wrong[2] - wrong[:2].mean()


@pytest.mark.parametrize(
    ("grade", "sums", "accuracy"),
    [
        ("A", (80, 20, 30, 180), "83.9%"),
        ("B", (90, 20, 20, 180), "87.1%"),
        ("C", (70, 30, 20, 190), "83.9%"),
    ],
)
def test_more_classes_name_outline_and_sum_four_regions(grade, sums, accuracy):
    reading, at = Reading(plot_outcomes(GRADES, grade)), GRADES.index(grade)
    names = ["True positive", "False negative", "False positive", "True negative"]
    assert reading.row("One-vs-rest accuracy")[1] == accuracy
    assert [reading.row(name)[1] for name in names] == list(map(str, sums))
    for row, column in np.ndindex(3, 3):
        initials = ["TP", "FN", "FP", "TN"][2 * (row != at) + (column != at)]
        assert reading.cells()[row][column] == f"{initials}|{GRADES.counts[row, column]}"
    boxes = [path.get_extents().bounds for path in reading.plot.ax.collections[1].get_paths()]
    expected = [(-0.5, at - 0.5, 3, 1), (at - 0.5, -0.5, 1, 3)]
    assert np.array(boxes) == pytest.approx(np.array(expected), abs=0.02)


@pytest.mark.parametrize(("transpose", "place"), [(False, "row"), (True, "column")])
def test_the_sums_say_where_their_cells_are(transpose, place):
    reading = Reading(plot_outcomes(GRADES, "A", transpose=transpose))
    assert reading.row("False negative")[2] == f"rest of its {place}"


def test_a_flattering_accuracy_has_its_baseline_beside_it():
    reading = Reading(plot_outcomes([[990, 0], [10, 0]]))
    rows = ["Accuracy", "Majority baseline", "Balanced accuracy", "PPV"]
    assert [reading.row(name)[1] for name in rows] == ["99.0%", "99.0%", "50.0%", "–"]


def test_weighted_counts_say_that_they_have_no_intervals():
    reading = Reading(
        plot_outcomes(confusion_matrix([0, 1, 1], [0, 1, 0], sample_weight=[2, 3, 1]))
    )
    assert reading.row("Sensitivity")[:3] == ["Sensitivity", "75.0%", "3/4"]
    assert "Weighted counts have no intervals" in reading.texts


@pytest.mark.parametrize("look", [{}, {"scale": "log"}, {"vmax": 300}, {"cmap": "Greys"}])
@pytest.mark.parametrize("counts", [[[5, 500], [0, 10]], GRADES.counts])
def test_the_colours_are_those_of_the_matrix(counts, look):
    outcomes = Reading(plot_outcomes(counts, 1, **look))
    matrix = Reading(plot_confusion_matrix(counts, **look))
    for cell in np.ndindex(np.shape(counts)):
        assert outcomes.colour(*cell) == pytest.approx(matrix.colour(*cell))


def test_the_figure_says_what_its_colours_show():
    assert "Colours: share of actual class" in Reading(plot_outcomes(CANCER, "Cancer")).texts
    assert plot_outcomes(CANCER, "Cancer", colorbar=True).colorbar is not None


def test_a_ppv_comes_with_its_prevalence():
    assert "Prevalence 60.0%" in Reading(plot_outcomes(CANCER, "Cancer")).texts
    assert "Prevalence 40.0%" in Reading(plot_outcomes(CANCER, "Healthy", notes=False)).texts


def test_a_reweighted_matrix_gives_the_ppv_at_that_prevalence():
    # Bayes' rule on the example of R's DTComPair gives 0.406098.
    cm = ConfusionMatrix([[177, 84], [54, 397]], ["well", "ill"], positive="ill")
    reading = Reading(plot_outcomes(cm.reweight(0.2)))
    assert reading.row("PPV")[1] == "40.6%"
    assert "eweighted" in reading.prose
    assert reading.faults() == []


def test_exact_intervals_match_epir():
    cm = ConfusionMatrix([[670, 202], [74, 640]], ["ill", "well"], rows="predicted")
    reading = Reading(plot_outcomes(cm, "ill", method="exact"))
    assert reading.row("Sensitivity")[1:3] == ["90.1%", "87.7–92.1"]
    assert "Clopper-Pearson" in reading.prose


def test_the_users_own_metrics_get_a_row():
    reading = Reading(plot_outcomes(GRADES, "B", metrics={"AUC": {"B": 0.875}, "Cost": 12.5}))
    assert [float(reading.row(name)[1]) for name in ("AUC", "Cost")] == [0.875, 12.5]


def test_rates_are_refused():
    with pytest.raises(ValueError, match="rates"):
        plot_outcomes([[0.9, 0.1], [0.2, 0.8]], 1)


@pytest.mark.parametrize("look", [{"ci": 0.9}, {"method": "exact"}])
def test_intervals_without_metrics_are_an_error(look):
    with pytest.raises(ValueError, match="none is shown"):
        plot_outcomes(CANCER, "Cancer", metrics=False, **look)


def test_an_overall_metric_among_those_of_one_class_says_so():
    reading = Reading(plot_outcomes(GRADES, "A", metrics=["recall", "accuracy"]))
    assert reading.row("Accuracy, all classes")[1] == "77.4%"


def test_abstentions_are_summed_apart():
    cm = confusion_matrix(list("aaabbc"), list("ab?b?a"), list("abc"), abstain="?")
    reading = Reading(plot_outcomes(cm, "a", metrics=False))
    names = ["True positive", "False negative", "False positive", "True negative", "No answer"]
    assert [reading.row(name)[1] for name in names] == ["1", "1", "1", "1", "2"]


def test_the_sums_of_a_reweighted_matrix_are_shares():
    reading = Reading(plot_outcomes(GRADES.reweight([0.5, 0.25, 0.25]), "A"))
    assert [reading.row(name)[1] for name in ("True positive", "False negative")] == [
        "40.0%",
        "10.0%",
    ]
