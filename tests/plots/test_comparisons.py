"""Grids, differences and folds."""

import re

import matplotlib as mpl
import numpy as np
import pytest

from cmplot import (
    ConfusionMatrix,
    compare,
    confusion_matrix,
    multilabel_confusion_matrices,
    plot_confusion_matrix,
    plot_difference,
    plot_folds,
    plot_grid,
)
from tests.plots.marks import read_marks
from tests.plots.samples import GRADES, THINGS, simulated, tick_texts
from tests.probe import Reading


def test_a_grid_aligns_classes_by_name_on_one_scale():
    old = confusion_matrix(list("aacc"), list("aacc"))
    new = confusion_matrix(list("aaaabc"), list("aaaabb"))
    reading = Reading(plot_grid({"old": old, "new": new}, metrics=["accuracy"]))
    left, right = reading.plot.matrices.values()
    assert reading.cells(left) == [["2", "0", "0"], ["0", "0", "0"], ["0", "0", "2"]]
    assert reading.cells(right) == [["4", "0", "0"], ["0", "1", "0"], ["0", "1", "0"]]
    assert reading.colour(0, 0, left) == pytest.approx(reading.colour(0, 0, right))
    counted = Reading(plot_grid({"old": old, "new": new}, False, cmap="Blues"))
    assert counted.colour(0, 0) == pytest.approx(mpl.colormaps["Blues"](0.5)[:3], abs=0.01)
    assert (tick_texts(left.yaxis), tick_texts(right.yaxis)) == (["a", "b", "c"], [])
    assert [reading.texts.count(text) for text in ("Actual", "Predicted")] == [1, 1]
    assert reading.prose.lower().count("share of actual class") == 1
    assert (left.get_title(), right.get_title()) == ("old", "new")
    assert {"Accuracy 100.0%", "Accuracy 83.3%"} <= set(reading.texts)


def test_a_grid_has_one_font_size_and_wraps_to_its_width():
    several = {f"m{i}": simulated(10, THINGS, i, correct=9 * 10 ** (i % 3)) for i in range(4)}
    reading = Reading(plot_grid(several, width="ieee-full", metrics=["recall"]))
    axes = list(reading.plot.matrices.values())
    assert len({seen.size for ax in axes for seen, _, _ in reading.within(ax)}) == 1
    assert len({round(ax.bbox.x0) for ax in axes}) == 2
    assert [key for key in reading.plot.panels if "recall" in key] == [
        f"m{i}: recall" for i in range(4)
    ]
    assert len({round(ax.bbox.x0) for ax in plot_grid(several, ncols=3).matrices.values()}) == 3


@pytest.mark.parametrize("look", [{}, {"width": "ieee-full"}])
def test_eighty_labels_stay_readable(look):
    truth, guess = np.random.default_rng(0).random((2, 500, 80)) < 0.1
    labels = multilabel_confusion_matrices(truth, guess, [f"finding {i}" for i in range(80)])
    reading = Reading(plot_grid(labels, **look))
    assert reading.faults() == []
    assert reading.plot.figure.get_figheight() < 12
    for name, ax in reading.plot.matrices.items():
        assert ax.get_title() == name
        assert reading.cells(ax) == labels[name].counts.astype(str).tolist()


def test_a_grid_of_labels_summarises_the_positive_class():
    labels = multilabel_confusion_matrices([[1], [1], [0], [0]], [[1], [1], [1], [0]], ["sea"])
    texts = Reading(plot_grid(labels, metrics=True)).texts
    assert {"Precision 66.7%", "Recall 100.0%", "F1 80.0%"} <= set(texts)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: plot_grid([GRADES]), TypeError, "dict"),
        (lambda: plot_grid({}), ValueError, "at least one"),
        (lambda: plot_grid({"a": GRADES}, ncols=0), ValueError, "ncols"),
        (lambda: plot_grid({"a": GRADES}, ax=1), TypeError, "ax="),
        (lambda: plot_folds([GRADES]), ValueError, "two or more"),
        (lambda: plot_folds(GRADES), ValueError, "two or more"),
        (lambda: plot_folds([GRADES] * 2, annot="both"), ValueError, "annot"),
        (lambda: plot_folds([GRADES] * 2, method="exact"), TypeError, "standard deviations"),
        (lambda: plot_difference(GRADES), TypeError, "two matrices"),
        (lambda: plot_difference(GRADES, GRADES, annot="both"), ValueError, "one number"),
        (lambda: plot_difference(GRADES, GRADES, split=True), ValueError, "one scale"),
    ],
)
def test_bad_calls(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_difference_is_in_points_and_one_hue_means_better():
    reading = Reading(plot_difference([[40, 10], [20, 30]], [[76, 24], [16, 84]]))
    assert reading.cells() == [["−4", "+4"], ["−24", "+24"]]
    blueness = [[reading.colour(i, j) @ [-1, 0, 1] for j in (0, 1)] for i in (0, 1)]
    assert np.sign(blueness).tolist() == [[-1, -1], [1, 1]]
    assert "Accuracy 70.0% → 80.0% (+10.0 points)" in reading.texts
    assert "Macro F1 69.7% → 80.0% (+10.3 points)" in reading.texts
    assert {"25 better", "25 worse"} <= set(reading.texts)
    assert " ".join(reading.texts).count("Share of actual class, change in points") == 1
    assert "Share of actual class" not in reading.texts
    assert reading.prose.count("better") == 1


def test_a_difference_of_counts_and_of_nothing():
    assert Reading(plot_difference([[5, 1], [0, 2]], [[3, 1], [1, 2]], False)).cells() == [
        ["−2", "0"],
        ["+1", "0"],
    ]
    same = Reading(plot_difference(GRADES, ConfusionMatrix(GRADES.counts * 3, GRADES.classes)))
    assert same.cells() == [["0"] * 3] * 3


def test_a_class_that_one_model_never_met_has_no_difference():
    before, after = confusion_matrix(["a"], ["a"]), confusion_matrix(["a", "b"], ["a", "b"])
    assert Reading(plot_difference(before, after)).cells()[1] == ["–", "–"]


def test_folds_give_mean_and_standard_deviation_and_say_so():
    reading = Reading(plot_folds([[[9, 1], [0, 8]], [[8, 2], [0, 9]], [[10, 0], [0, 7]]]))
    assert reading.cells() == [["90.0%|±10.0", "10.0%|±10.0"], ["0", "100%|±0"]]
    assert "Mean ± standard deviation over 3 folds" in reading.texts


def test_the_summary_of_folds_has_the_sample_standard_deviation():
    folds = [[[right, 10 - right], [0, 10]] for right in (6, 8, 10)]
    assert "Accuracy 90.0% ± 10.0" in Reading(plot_folds(folds)).texts  # ddof=0 would give 8.2


def test_the_summary_of_folds_agrees_with_the_cells():
    folds = [[[95, 5, 0], [5, 95, 0], [10 * rare, 10 * rare, 0]] for rare in [0] * 8 + [1] * 2]
    reading = Reading(plot_folds(folds, metrics=["balanced_accuracy"]))
    assert [reading.cells()[i][i].split("|")[0] for i in range(3)] == ["95.0%", "95.0%", "0"]
    assert "Balanced accuracy 63.3% ± 0" in reading.texts


def test_folds_take_metrics_by_class_and_the_users_own():
    folds = {f"fold {right}": [[right, 10 - right], [0, 10]] for right in (6, 8, 10)}
    loss = dict(zip(folds, [0.3, 0.2, 0.1], strict=True))
    metrics = {"Hits": "recall", "Loss": loss, "Misses": lambda cm: cm.fn[0]}
    reading = Reading(plot_folds(folds, metrics=metrics))
    assert reading.values("Hits") == ["80.0%", "±20.0", "100.0%", "±0"]
    assert {"Loss 0.200 ± 0.100", "Misses 2.0 ± 2.0"} <= set(reading.texts)
    assert "AUC 0.900" in Reading(plot_folds(folds, metrics={"AUC": 0.9})).texts


def test_folds_have_the_colours_of_a_single_matrix():
    single = Reading(plot_confusion_matrix(GRADES))
    for normalize, cell in [("true", "20.0%|±0"), (None, "20.0|±0")]:
        reading = Reading(plot_folds([GRADES] * 2, normalize))
        assert reading.cells()[2][0] == cell
        assert reading.colour(2, 0) == pytest.approx(single.colour(2, 0))


def test_a_fold_that_lacks_a_class_does_not_count_for_its_row():
    full = ConfusionMatrix([[50, 0], [1, 99]], ["common", "rare"])
    reading = Reading(plot_folds([full] * 4 + [ConfusionMatrix([[50]], ["common"])]))
    assert reading.cells()[1][1] == "99.0%|±0"
    assert "rare (4)" in reading.prose


@pytest.mark.parametrize("moved", ["a", "b"])
def test_matrices_that_share_names_share_their_view(moved):
    plot = plot_grid({"a": GRADES, "b": GRADES})
    plot.matrices[moved].invert_yaxis()
    Reading(plot)
    assert [ax.get_ylim() for ax in plot.matrices.values()] == [(-0.5, 2.5)] * 2


def test_vmax_of_a_difference_is_a_fraction_too():
    with pytest.raises(ValueError, match="means 50%"):
        plot_difference(GRADES, GRADES, vmax=5)


def test_folds_of_small_weights_keep_their_digits():
    folds = [ConfusionMatrix([[w, 0.004], [0.002, 0.03]], values="counts") for w in (0.08, 0.09)]
    assert Reading(plot_folds(folds, False)).cells()[0][0] == "0.085|±0.007"


def paired(**options):
    """Sixty positives and forty negatives; the second model gains twelve and loses two."""
    actual = [1] * 60 + [0] * 40
    before = [1] * 40 + [0] * 20 + [0] * 36 + [1] * 4
    after = [1] * 52 + [0] * 8 + [0] * 34 + [1] * 6
    return compare(actual, before, after, **options)


def test_a_comparison_prints_its_intervals_p_values_and_test():
    both = paired()
    reading = Reading(plot_difference(both, width=3.3))
    low, high = (f"{100 * end:+.1f}" for end in both.interval("accuracy"))
    assert reading.row("Accuracy") == [
        "Accuracy",
        "76.0%",
        "86.0%",
        "+10.0",
        f"{low} to {high}",
        "0.008",
    ]
    assert reading.row("Sensitivity")[-1] == "<0.001"
    assert reading.row("Specificity")[3::2] == ["−5.0", "0.16"]
    assert {"Items gained: 12", "Items lost: 2", "p: McNemar's score test"} <= set(reading.texts)
    assert "Items are taken as independent" in reading.texts
    assert reading.faults() == []


def test_a_comparison_can_use_the_exact_test():
    reading = Reading(plot_difference(paired(), method="exact"))
    assert [reading.row(name)[-1] for name in ("Accuracy", "Specificity")] == ["0.013", "0.50"]
    assert "p: exact McNemar test" in reading.texts
    with pytest.raises(ValueError, match="compare"):
        plot_difference(GRADES, GRADES, method="exact")


@pytest.mark.parametrize("ci", [False, None])
def test_without_intervals_there_are_no_p_values(ci):
    reading = Reading(plot_difference(paired(), ci=ci))
    assert reading.row("Accuracy") == ["Accuracy", "76.0%", "86.0%", "+10.0"]
    assert "McNemar" not in reading.prose


def test_each_whisker_of_a_comparison_is_on_its_own_row():
    both = paired()
    reading = Reading(plot_difference(both))
    for name in ("accuracy", "sensitivity", "specificity", "f1"):
        of = None if name == "accuracy" else 1
        expected = [both.difference(name, of=of), *both.interval(name, of=of)]
        marks = read_marks(reading, reading.plot.panels["metrics"], name.capitalize())
        assert marks == pytest.approx(expected)


def test_a_stray_prediction_is_not_a_fall_in_macro_f1():
    actual = np.repeat([0, 1, 2], 300)
    before, after = actual.copy(), actual.copy()
    before[0], after[0] = 1, 3
    both = compare(actual, before, after)
    assert Reading(plot_difference(both)).row("Macro F1")[1:3] == ["99.9%", "99.9%"]
    assert "Macro F1 99.9% → 99.9%" in Reading(plot_difference(both.before, both.after)).prose


def regression(k):
    """A good model, and a copy with 3% of items changed and 40% of class 17 sent to class 71."""
    rng = np.random.default_rng(0)
    actual = np.repeat(np.arange(k), 50)
    before = np.where(rng.random(len(actual)) < 0.2, rng.integers(0, k, len(actual)), actual)
    before[actual == 17] = 17
    after = np.where(rng.random(len(actual)) < 0.03, rng.integers(0, k, len(actual)), before)
    after[actual == 17] = [71] * 20 + [17] * 30
    return compare(actual, before, after, [f"class {i}" for i in range(k)])


@pytest.mark.parametrize("look", [{}, {"transpose": True}, {"width": "ieee"}])
def test_a_difference_without_numbers_names_the_largest_fall_first(look):
    reading = Reading(plot_difference(regression(300), **look))
    falls = [text for text in reading.texts if text.startswith("class ") and "→" in text]
    assert falls[0] == "class 17: 100.0% → 60.0%, mostly to class 71"
    assert len(falls) == 5
    assert reading.faults() == []
    rings = [point for line in reading.plot.ax.lines for point in line.get_xydata().tolist()]
    assert rings[0] == ([17, 71] if "transpose" in look else [71, 17])


def test_a_fall_in_precision_names_the_class_that_flooded_it():
    texts = Reading(plot_difference(regression(300), normalize="pred")).texts
    fall = texts[texts.index("Largest falls in precision") + 2]
    assert re.fullmatch("class 71: .*, mostly from class 17", fall)


def test_only_falls_are_marked():
    cm = simulated(300)
    perfect = ConfusionMatrix(np.diag(cm.actual_totals), cm.classes)
    assert "Largest falls" not in Reading(plot_difference(cm, perfect)).prose
    assert "Largest falls" in Reading(plot_difference(perfect, cm)).prose
    assert "Largest falls" not in Reading(plot_difference(perfect, cm, highlights=False)).prose


def test_classes_are_ranked_worst_first_and_corrected_for_their_number():
    reading = Reading(plot_difference(regression(300), metrics=["recall"]))
    rows = [reading.row(text) for text in reading.texts if text.startswith("Recall, ")]
    changes = [float(row[3].replace("−", "-")) for row in rows]
    assert (rows[0][0], len(rows), changes) == ("Recall, class 17", 20, sorted(changes))
    assert [row[-1] for row in rows] == ["0.002"] + ["1.00"] * 19
    assert "The 20 worst of 300 changes by class" in reading.texts
    assert re.search("Holm.* 300 classes", reading.prose)


def test_a_rise_in_an_error_rate_is_the_worst_change():
    texts = Reading(plot_difference(regression(100), metrics=["fnr"])).texts
    assert next(text for text in texts if text.startswith("FNR, ")) == "FNR, class 17"


def test_a_difference_takes_the_users_own_metrics():
    metrics = {"Cost": lambda cm: 100 * cm.fn[1] + cm.fp[1], "Hits": "recall"}
    reading = Reading(plot_difference(paired(), metrics=metrics))
    assert reading.row("Cost") == ["Cost", "2,004", "806", "−1,198"]
    assert reading.row("Hits")[1:4] == ["66.7%", "86.7%", "+20.0"]


def test_a_comparison_of_subjects_says_how_many():
    reading = Reading(plot_difference(paired(subject=np.arange(100) % 20)))
    assert "20 subjects" in reading.texts
    assert not re.search("independent|McNemar", reading.prose)


def test_notes_can_be_left_out():
    for plot in (
        plot_difference(paired(), notes=False),
        plot_folds([GRADES, ConfusionMatrix([[5]], ["A"])], notes=False),
    ):
        assert not re.search("Tango|McNemar|independent|Positive|only", Reading(plot).prose)


def test_a_comparison_takes_metrics_and_a_level():
    reading = Reading(plot_difference(paired(), metrics=["mcc"], ci=0.9))
    assert reading.row("MCC")[3] == f"{paired().difference('mcc'):+.3f}"
    assert "90% interval" in reading.texts
    assert "McNemar" not in reading.prose
    assert "interval" not in Reading(plot_difference(paired(), ci=None)).prose


def test_a_per_class_metric_of_several_classes_has_a_row_for_each():
    both = compare(list("aabbcc"), list("abbbca"), list("aabbca"))
    reading = Reading(plot_difference(both, metrics="recall"))
    assert [reading.row(f"Recall, {name}")[3] for name in "abc"] == ["+50.0", "0", "0"]


@pytest.mark.parametrize("metrics", [None, ["accuracy", "recall"]])
def test_two_plain_matrices_claim_no_significance(metrics):
    both = paired()
    prose = Reading(plot_difference(both.before, both.after, metrics=metrics)).prose
    assert "+10.0" in prose
    assert not any(word in prose for word in ("interval", "McNemar", "gained"))
    with pytest.raises(ValueError, match="compare"):
        plot_difference(both.before, both.after, ci=0.95)


def test_a_weighted_comparison_has_differences_alone():
    prose = Reading(plot_difference(paired(sample_weight=[0.5] * 100))).prose
    assert "+10.0" in prose
    assert "McNemar" not in prose


def test_subgroups_have_their_sizes_intervals_and_one_rate_each():
    sites = {"small": [[30, 3], [2, 8]], "large": [[20000, 900], [264, 1400]]}
    reading = Reading(plot_grid(sites, True, metrics=["sensitivity"], ci=True))
    assert {"n = 43", "n = 22,564", "Sensitivity 80.0% (49.0–94.3)"} <= set(reading.texts)
    assert reading.prose.count("Sensitivity") == 2
    assert "n = " not in Reading(plot_grid({"a": GRADES, "b": GRADES})).prose


def test_a_withheld_interval_is_explained():
    cm = ConfusionMatrix(2 * np.eye(500, dtype=int) + np.eye(500, k=1, dtype=int))
    prose = Reading(plot_grid({"a": cm}, ci=True)).prose
    assert "No interval for Macro F1" in prose
    assert "bootstrap" not in prose


def test_a_small_subgroup_is_not_blank_beside_a_large_one():
    sites = {"large": [[11238, 1262], [1344, 11156]], "small": [[20, 3], [5, 15]]}
    reading = Reading(plot_grid(sites))
    small = reading.plot.matrices["small"]
    assert reading.cells(small) == [["20", "3"], ["5", "15"]]
    alone = Reading(plot_confusion_matrix(sites["small"]))
    assert reading.colour(0, 0, small) == pytest.approx(alone.colour(0, 0))
    assert plot_grid(sites, False, cmap="Blues").image.get_clim() == (0, 11238)


def test_a_grid_at_a_columns_width_fits_a_page():
    folds = {fold: simulated(10, list("0123456789"), fold, correct=30) for fold in range(5)}
    assert plot_grid(folds, metrics=True, width=3.3).figure.get_figheight() < 9.6


def test_more_false_alarms_are_never_painted_as_better():
    names = ["A", "B", "background"]
    before = ConfusionMatrix([[80, 10, 3], [12, 190, 7], [25, 1, 0]], names)
    after = ConfusionMatrix([[85, 10, 4], [12, 190, 7], [27, 4, 0]], names)
    counted, shared = (Reading(plot_difference(before, after, by)) for by in (None, "true"))
    assert counted.cells()[2][0] == "+2"
    assert counted.colour(2, 0) @ [-1, 0, 1] < 0
    assert np.ptp(shared.colour(2, 0)) == 0


def test_a_paired_difference_of_its_own_size_fits_a_page():
    actual = [0] * 40 + [1] * 10
    plot = plot_difference(compare(actual, [0] * 45 + [1] * 5, actual, ["healthy", "ill"]))
    assert plot.figure.get_figwidth() < 8.3


def test_a_difference_can_print_other_numbers_than_it_colours():
    before, after = [[40, 10], [20, 30]], [[76, 24], [16, 84]]
    reading = Reading(plot_difference(before, after, annot="count", metrics=False))
    assert reading.cells() == [["+36", "+14"], ["−4", "+54"]]
    assert "Numbers: count" in reading.texts
    assert "Accuracy" not in reading.prose
    reading = Reading(plot_difference(before, after, False, annot="percent", metrics=["accuracy"]))
    assert reading.cells()[1] == ["−24", "+24"]
    assert "Changes in rates are in percentage points" in reading.prose
    assert Reading(plot_difference(before, after, annot="fraction")).cells()[1][1] == "+0.24"
