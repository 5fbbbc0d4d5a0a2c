"""`plot_metrics`: several results as a forest plot. All data here is simulated."""

import warnings
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest

from cmplot import (
    ConfusionMatrix,
    FitWarning,
    compare,
    confusion_matrix,
    metrics_table,
    multilabel_confusion_matrices,
    plot_metrics,
)
from tests.plots.marks import read_marks
from tests.plots.samples import GRADES, simulated, tick_texts
from tests.probe import Reading

SITES = {"North": [[90, 10], [4, 36]], "South": [[55, 5], [6, 14]], "West": [[20, 0], [5, 5]]}


def binary(counts):
    return ConfusionMatrix(counts, ["healthy", "ill"], positive="ill")


def study():
    """Four readers of six findings, each on the same 800 items."""
    rng = np.random.default_rng(0)
    readers = ["Network", "Cardiology residents", "Emergency residents", "Medical students"]
    return {
        finding: {
            reader: binary([[770 - fp, fp], [fn, 30 - fn]])
            for reader, (fp, fn) in zip(readers, rng.integers(0, 12, (4, 2)), strict=True)
        }
        for finding in ["1dAVb", "RBBB", "LBBB", "SB", "AF", "ST"]
    }


def many_labels(n):
    """Label i is found in i + 1 of its 1,000 items, and the labels come in random order."""
    order = np.random.default_rng(0).permutation(n)
    return {f"label {i}": binary([[900, 3], [999 - i, i + 1]]) for i in order}


def test_each_result_has_its_n_value_interval_and_fraction():
    reading = Reading(plot_metrics(SITES, "sensitivity"))
    assert reading.row("North") == ["North", "140", "90.0%", "76.9–96.0", "36/40"]
    assert reading.row("West") == ["West", "30", "50.0%", "23.7–76.3", "5/10"]
    assert {"Sensitivity", "95% interval", "95% Wilson intervals"} <= set(reading.texts)
    assert "Items are taken as independent" in reading.texts


@pytest.mark.parametrize("method", [None, "exact"])
def test_dots_and_whiskers_are_the_tables_numbers_on_their_own_rows(method):
    names = ["sensitivity", "specificity"]
    reading = Reading(plot_metrics(SITES, names, method=method))
    table = metrics_table(SITES, names, ci=True, method=method)
    for name, ax in zip(names, (reading.plot.ax, reading.plot.panels["specificity"]), strict=True):
        for site in SITES:
            expected = table.loc[site, [name, f"{name}_low", f"{name}_high"]].tolist()
            assert read_marks(reading, ax, site) == pytest.approx(expected)
    assert ("Clopper-Pearson" in reading.prose) == (method == "exact")


@pytest.mark.parametrize("width", [None, 2.6])
def test_percentages_share_one_scale_even_in_separate_blocks(width):
    plot = plot_metrics(SITES, ["sensitivity", "specificity", "f1", "kappa"], width=width)
    assert Reading(plot).faults() == []
    shares = [plot.ax, plot.panels["specificity"], plot.panels["f1"]]
    assert len({ax.get_xlim() for ax in shares}) == 1
    assert len({round(ax.bbox.width) for ax in shares}) == 1
    assert len({round(ax.bbox.y0) for ax in shares}) == (1 if width is None else 3)


@pytest.mark.parametrize(("width", "inches"), [("ieee", 252 / 72.27), ("ieee-full", 516 / 72.27)])
def test_a_study_is_grouped_and_fits_a_journal(width, inches):
    results = study()
    reading = Reading(plot_metrics(results, "sensitivity", width=width))
    assert reading.faults() == []
    assert reading.plot.figure.get_figwidth() == pytest.approx(inches)
    names = {*results, *results["AF"]}
    from_top = sorted((s for s in reading.seen if s.text in names), key=lambda s: -s.centre[1])
    assert [s.text for s in from_top] == [n for key in results for n in (key, *results[key])]
    low, high = results["ST"]["Medical students"].interval("recall", of="ill")
    found = results["ST"]["Medical students"].tp[1]
    assert reading.row("Medical students")[2:] == [
        f"{100 * low:.1f}–{100 * high:.1f}",
        f"{found}/30",
    ]
    assert "n = 800" in reading.texts


def test_of_many_labels_the_weakest_are_shown_and_the_figure_says_so():
    reading = Reading(plot_metrics(many_labels(500), "recall"))
    shown = [text for text in reading.texts if text.startswith("label")]
    assert shown == [f"label {i}" for i in range(40)]
    assert "The 40 weakest of 500, by Recall" in reading.texts
    assert reading.faults() == []
    assert reading.plot.figure.get_figheight() < 10.6


def test_the_weakest_by_an_error_rate_are_the_highest():
    texts = Reading(plot_metrics(many_labels(50), "fnr", max_rows=2)).texts
    assert [text for text in texts if text.startswith("label")] == ["label 0", "label 1"]


def test_classes_are_ranked_by_a_metric_that_they_have_and_keep_their_overall_row():
    results = {"old": GRADES, "new": GRADES}
    texts = Reading(plot_metrics(results, ["accuracy", "recall"], max_rows=2)).texts
    assert [text for text in texts if text in ("A", "B", "C", "Overall")] == ["C", "Overall"] * 2
    assert "The 2 weakest of 6, by Recall" in texts


def test_an_undefined_value_is_not_weak():
    results = {"absent": binary([[9, 0], [0, 0]]), **SITES}
    texts = Reading(plot_metrics(results, "recall", max_rows=3)).texts
    assert "absent" not in texts
    assert Reading(plot_metrics(results, "recall")).row("absent") == ["absent", "9", "–", "0/0"]


def test_a_short_figure_keeps_the_weakest_rows_and_warns():
    with pytest.warns(FitWarning, match="rows"):
        reading = Reading(plot_metrics(many_labels(25), "recall", figsize=(4, 1.5)))
    shown = {text for text in reading.texts if text.startswith("label")}
    assert shown == {f"label {i}" for i in range(len(shown))}
    assert f"The {len(shown)} weakest of 25, by Recall" in reading.texts
    assert read_marks(reading, reading.plot.ax, "label 1")[0] == pytest.approx(0.002)


def test_without_a_positive_class_each_class_has_a_row_under_its_key():
    reading = Reading(plot_metrics({"old": GRADES, "new": GRADES}, "recall"))
    assert reading.texts.count("B") == 2
    assert reading.row("B")[:3] == ["B", "110", "81.8%"]


def test_one_matrix_has_its_classes_and_a_summary():
    reading = Reading(plot_metrics(GRADES, ["recall", "accuracy"]))
    assert reading.row("Class")[:2] == ["Class", "n actual"]
    assert reading.row("C")[:3] == ["C", "100", "70.0%"]
    assert "Accuracy 77.4% (72.4–81.7)" in reading.texts


def test_one_test_has_a_row_for_each_metric_of_its_positive_class():
    reading = Reading(plot_metrics(binary(SITES["South"]), ["sensitivity", "ppv"]))
    assert reading.row("Sensitivity") == ["Sensitivity", "70.0%", "48.1–85.5", "14/20"]
    assert {"Positive class: ill", "Prevalence 25.0%"} <= set(reading.texts)
    assert "average" not in reading.prose


def test_a_ppv_comes_with_the_prevalence_of_each_result():
    reading = Reading(plot_metrics(SITES, "ppv"))
    assert reading.row("South")[:4] == ["South", "80", "25.0%", "73.7%"]
    assert "Prevalence" in reading.texts


def test_results_side_by_side_average_over_the_same_classes():
    y = np.repeat([0, 1, 2], 300)
    one, other = y.copy(), y.copy()
    one[0], other[0] = 1, 3
    results = {"one": confusion_matrix(y, one), "other": confusion_matrix(y, other)}
    assert Reading(plot_metrics(results, "macro_f1")).row("other")[2] == "99.9%"


def test_a_comparison_is_drawn_against_zero():
    actual = [1] * 60 + [0] * 40
    both = compare(actual, [1] * 40 + [0] * 56 + [1] * 4, [1] * 52 + [0] * 42 + [1] * 6)
    reading = Reading(plot_metrics(both, ["sensitivity", "specificity"]))
    ax = reading.plot.ax
    for name in ("sensitivity", "specificity"):
        expected = [both.difference(name, of=1), *both.interval(name, of=1)]
        assert read_marks(reading, ax, name.capitalize()) == pytest.approx(expected)
    x, _ = ax.transData.transform((0, 0))
    darkest = min(reading.colour_at(x + step, ax.bbox.y1 - 2).max() for step in (-1, 0, 1))
    assert darkest < 0.7
    assert "0" in tick_texts(ax.xaxis)


def test_a_baseline_gives_changes_without_significance():
    reading = Reading(plot_metrics(SITES["North"], "sensitivity", baseline=SITES["South"]))
    assert reading.row("Sensitivity") == ["Sensitivity", "70.0%", "90.0%", "+20.0"]
    assert read_marks(reading, reading.plot.ax, "Sensitivity") == pytest.approx([0.2])


def test_the_users_own_metrics_have_their_own_axes():
    metrics = {"AUC": {"North": 0.97, "South": 0.9, "West": 0.81}, "Cost": lambda cm: 50 * cm.fn[1]}
    reading = Reading(plot_metrics(SITES, metrics))
    assert reading.row("South") == ["South", "80", "0.900", "300"]
    assert read_marks(reading, reading.plot.panels["Cost"], "South") == [300]
    assert reading.plot.ax.get_xlim()[1] <= 1
    assert "interval" not in reading.prose


def test_a_likelihood_ratio_has_a_log_axis_that_holds_one():
    ax = plot_metrics(SITES, "lr_positive").ax
    assert (ax.get_xscale(), ax.get_xlim()[0]) == ("log", 1)


def test_subjects_are_counted():
    rng = np.random.default_rng(0)
    results = {
        f"site {n}": confusion_matrix(
            *rng.integers(0, 2, (2, 20 * n)), subject=np.arange(20 * n) % n
        )
        for n in (12, 30)
    }
    reading = Reading(plot_metrics(results, "accuracy"))
    assert reading.row("site 12")[:3] == ["site 12", "240", "12"]
    assert "jackknife" in reading.prose
    assert "independent" not in reading.prose


def test_weighted_counts_have_dots_and_a_reason_for_no_whiskers():
    results = {"a": ConfusionMatrix(GRADES.counts * 0.37, values="counts")}
    reading = Reading(plot_metrics(results, "accuracy"))
    assert read_marks(reading, reading.plot.ax, "a") == pytest.approx([240 / 310])
    assert "Weighted counts have no intervals" in reading.texts
    with pytest.raises(ValueError, match="ci="):
        plot_metrics(results, "accuracy", ci=0.9)


def test_options():
    look = {"annot": "fraction", "decimals": 2, "ylabel": "Site", "xlabel": "Rate", "notes": False}
    reading = Reading(plot_metrics(SITES, ["recall", "kappa"], ci=False, **look))
    assert reading.row("North") == ["North", "140", "0.90", "36/40", "0.77"]
    assert [reading.texts.count(text) for text in ("Site", "Rate")] == [1, 2]
    assert "Positive" not in reading.prose


def test_new_limits_get_new_ticks_and_zoomed_rows_keep_their_text():
    plot = plot_metrics(SITES, ["sensitivity", "specificity"])
    plot.ax.set(xlim=(0, 1), ylim=(2.5, 0.5))
    reading = Reading(plot)
    assert tick_texts(plot.ax.xaxis) == ["0", "50%", "100%"]
    assert "North" not in reading.texts
    assert read_marks(reading, plot.panels["specificity"], "South")[0] == pytest.approx(55 / 60)
    assert reading.faults() == []


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_in_an_axes_it_leaves_its_neighbour_alone(layout):
    figure, (left, right) = plt.subplots(1, 2, figsize=(7.2, 2.5), layout=layout)
    left.plot([0, 1])
    reading = Reading(plot_metrics(SITES, ["sensitivity", "specificity"], ax=right))
    assert reading.faults() == []
    assert left.bbox.width / figure.dpi > 2.4
    assert [seen.text for seen in reading.seen if left.bbox.contains(*seen.centre)] == []


def test_axis_labels_that_are_set_afterwards_become_headers():
    plot = plot_metrics(SITES, "accuracy")
    plot.ax.set(xlabel="Share correct", ylabel="Site")
    reading = Reading(plot)
    assert reading.row("Site") == ["Site", "n", "95% interval", "Share correct"]
    assert reading.texts.count("Share correct") == 1
    assert reading.faults() == []


def test_a_cleared_axes_is_an_ordinary_one_again():
    _, ax = plt.subplots()
    plot_metrics(SITES, ["recall", "f1"], ax=ax)
    ax.clear()
    ax.set_ylim(0, 2)
    texts = Reading(ax.figure).texts
    assert "2.00" in texts
    assert "North" not in texts
    assert ax.get_frame_on()


def test_the_ticks_of_a_narrow_axis_have_all_their_digits():
    reading = Reading(
        plot_metrics(SITES, {"Loss": dict(zip(SITES, [77.41, 77.42, 77.44], strict=True))})
    )
    ax = reading.plot.ax
    labels = [float(text) for text in tick_texts(ax.xaxis)]
    assert labels == pytest.approx(ax.get_xticks(), abs=1e-9)
    assert np.ptp(labels) < 0.1


def test_keys_and_headings_stay_text():
    names = ["$5-$10", "<b>&amp;", r"a_b \input{x}", "tab\there\x07"]
    results = {"$x$ <g>": dict.fromkeys(names, GRADES)}
    plot_metrics(results, {"$R&D$ <i>": "accuracy"}).save("forest.svg")
    texts = {"".join(node.itertext()) for node in ElementTree.parse("forest.svg").iter()}
    assert {*names[:3], "$x$ <g>", "$R&D$ <i>"} <= texts


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"max_rows": 0}, ValueError, "max_rows"),
        ({"max_rows": 2.5}, TypeError, "max_rows"),
        ({"annot": "count"}, ValueError, "percent"),
        ({"colorbar": True}, ValueError, "dots"),
        ({"metrics": []}, ValueError, "empty"),
        ({"method": "exact", "ci": False}, ValueError, "one of the two"),
        ({"baseline": GRADES}, TypeError, "baseline="),
    ],
)
def test_bad_calls_leave_no_figure(options, error, message):
    with pytest.raises(error, match=message):
        plot_metrics(SITES, **options)
    assert not plt.get_fignums()


def generate(seed):
    """Return the arguments of a random forest plot."""
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    def name(i):
        return f"{pick('A', 'Model', 'Emergency residents', 'a long name that goes on ' * 3)} {i}"

    def matrix():
        if kind == "classes":
            return simulated(4, seed=rng.integers(99))
        return binary(rng.integers(0, pick(3, 50, 10**7), (2, 2)) + np.eye(2, dtype=int))

    kind = pick("binary", "binary", "classes", "labels", "paired")
    results = {name(i): matrix() for i in range(pick(1, 3, 8, 40))}
    if kind == "labels":
        results = multilabel_confusion_matrices(*(rng.random((2, 60, len(results))) < 0.2))
    if pick(0, 1):
        results = {name(i): results for i in range(3)}
    if kind == "paired":
        results = compare(*rng.integers(0, pick(2, 5, 40), (3, 400)))
    names = ["recall", "ppv", "f1", "accuracy", "kappa", "lr_positive", "fn", "false_omission_rate"]
    size = pick(
        {}, {"width": "ieee"}, {"width": "nature-full"}, {"width": 2.5}, {"figsize": (4, 3)}
    )
    metrics = rng.choice(names, rng.integers(1, 5), replace=False).tolist()
    return results, metrics, size | {"title": pick(None, "Results by reader")}


@pytest.mark.parametrize("seed", range(30))
def test_generated_forest_plots_are_legible(seed):
    results, metrics, look = generate(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FitWarning)
        assert Reading(plot_metrics(results, metrics, **look)).faults() == []


@pytest.mark.parametrize("width", [2.2, 3.5, 7])
def test_an_axis_ends_on_labelled_ticks_and_the_last_has_the_unit(width):
    ax = Reading(plot_metrics(SITES, "specificity", width=width)).plot.ax
    assert (ax.get_xticks()[0], ax.get_xticks()[-1]) == ax.get_xlim()
    assert ["%" in text for text in tick_texts(ax.xaxis)][-2:] == [False, True]


def test_a_trivial_difference_does_not_fill_the_axis():
    results = {"a": [[7750, 2250], [2250, 7750]], "b": [[7790, 2210], [2210, 7790]]}
    assert np.ptp(plot_metrics(results, "accuracy", ci=False).ax.get_xlim()) >= 0.05


@pytest.mark.parametrize("width", ["ieee", "ieee-full"])
def test_a_few_results_keep_their_printed_intervals_in_further_blocks(width):
    metrics = ["sensitivity", "specificity", "ppv", "npv"]
    reading = Reading(plot_metrics(SITES, metrics, width=width))
    assert reading.texts.count("95% interval") == 4
    assert reading.faults() == []


def test_n_of_a_reweighted_result_is_its_sample():
    reading = Reading(plot_metrics({"a": binary(SITES["North"]).reweight(0.01)}, "recall"))
    assert reading.row("a")[:3] == ["a", "140", "90.0%"]


def test_metrics_whose_blocks_do_not_fit_the_height_go_with_a_warning():
    with pytest.warns(FitWarning, match="some of the metrics"):
        plot = plot_metrics(SITES, ["recall", "ppv", "f1", "kappa"], figsize=(2.5, 1.3))
    reading = Reading(plot)
    assert reading.faults() == []
    assert "Recall" in reading.texts
    assert "kappa" not in plot.panels
