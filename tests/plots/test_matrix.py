"""What the main figure prints and paints."""

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns
from sklearn.dummy import DummyClassifier

from cmplot import ConfusionMatrix, confusion_matrix, plot_confusion_matrix
from tests.plots.samples import GRADES, SEDANS, THINGS, simulated, tick_texts
from tests.probe import Reading, wcag

BLUES = mpl.colormaps["Blues"]
CLASSIC = {"cmap": "Blues", "normalize": False}


def read(*args, **kwargs):
    return Reading(plot_confusion_matrix(*args, **kwargs))


def painted(reading, row, column, expected):
    return np.allclose(reading.colour(row, column), expected[:3], atol=0.012)


@pytest.mark.parametrize(
    "classes", [["a", "b"], {0: "a", 1: "b"}, {1: "b", 0: "a"}, {"b": 1, "a": 0}]
)
def test_takes_the_classic_call(classes):
    reading = read(np.array([[149.0, 1.0], [20.0, 30.0]], dtype=np.float32), classes)
    ax = reading.plot.ax
    assert reading.cells() == [["149", "1"], ["20", "30"]]
    assert tick_texts(ax.xaxis) == tick_texts(ax.yaxis) == ["a", "b"]
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == (
        "Confusion matrix",
        "Predicted",
        "Actual",
    )
    assert reading.plot.panels == {}
    assert plt.gca() is ax


@pytest.mark.parametrize(
    ("normalize", "cells", "label", "share"),
    [
        (True, [["75%", "25%"], ["0", "100%"]], "Share of actual class", 0.25),
        ("pred", [["100%", "33%"], ["0", "67%"]], "Share of predicted class", 1 / 3),
        ("all", [["50%", "17%"], ["0", "33%"]], "Share of all items", 1 / 6),
    ],
)
def test_colours_numbers_and_key_show_the_same_share(normalize, cells, label, share):
    reading = read([[3, 1], [0, 2]], None, normalize, cmap="Blues", scale="linear", vmax=1)
    assert reading.cells() == cells
    assert label in reading.prose
    assert painted(reading, 0, 1, BLUES(share))


def test_a_coin_toss_is_not_coloured_like_a_good_model():
    reading, good = read([[0.52, 0.48], [0.48, 0.52]]), read([[0.99, 0.01], [0.01, 0.99]])
    assert reading.plot.image.get_clim() == (0, 1)
    assert wcag(reading.colour(0, 0), good.colour(0, 0)) > 2
    assert reading.cells()[0] == ["52.0%", "48.0%"]


def test_counts_are_coloured_from_zero():
    assert painted(read([[100, 50], [60, 90]], **CLASSIC), 0, 1, BLUES(0.5))


def test_an_empty_row_is_dashes():
    assert read([[3, 1], [0, 0]], normalize=True).cells()[1] == ["–", "–"]


@pytest.mark.parametrize(
    ("counts", "options", "row"),
    [
        ([[999, 1], [0, 1]], {"annot": "percent", "decimals": 0}, ["100%", "0%"]),
        ([[999, 1], [0, 1]], {"annot": "fraction", "decimals": 2}, ["1.00", "0.00"]),
        ([[9999, 1], [0, 1]], {"annot": "percent"}, [">99.9%", "<0.1%"]),
        ([[21, 3], [0, 1]], {"annot": "both", "normalize": True}, ["88%|21", "13%|3"]),
        ([[999, 1], [0, 1]], {"annot": "fraction"}, [">0.99", "<0.01"]),
        ([[21, 3], [0, 1]], {"annot": "percent"}, ["88%", "13%"]),
        ([[21, 3], [0, 1]], {"annot": "percent", "decimals": 2}, ["87.50%", "12.50%"]),
        ([[21, 3], [0, 1]], {"annot": "both"}, ["21|88%", "3|13%"]),
        ([[21, 3], [0, 1]], {"annot": "count", "normalize": True}, ["21", "3"]),
        ([[21, 3], [0, 1]], {"annot": False}, ["", ""]),
        ([[4_123_456_789, 3], [0, 1]], {}, ["4,123,456,789", "3"]),
    ],
)
def test_numbers(counts, options, row):
    assert read(counts, **options).cells()[0] == row


def test_numbers_that_differ_from_the_colours_are_explained():
    assert "Colours: share of actual class" in read(GRADES, colorbar=False).texts
    assert "Numbers: share of actual class" in read(GRADES, normalize=False, annot="percent").texts
    assert "Share of actual class" in read(GRADES, normalize=True, colorbar=False).texts


def test_weights_keep_their_decimals_and_are_called_weighted():
    reading = read(confusion_matrix([0, 0, 1], [0, 1, 1], sample_weight=[0.9, 0.6, 2.5]))
    assert reading.cells() == [["0.9", "0.6"], ["0", "2.5"]]
    assert "Weighted count" in reading.prose


def test_one_class_draws():
    reading = read(confusion_matrix([1, 1, 1], [1, 1, 1]), metrics=True)
    assert reading.cells() == [["3"]]
    assert reading.faults() == []


def test_an_all_zero_table_draws():
    assert read(np.zeros((2, 2)), metrics=True).cells() == [["0", "0"], ["0", "0"]]


@pytest.mark.parametrize("look", [{"cmap": "viridis"}, {"scale": "log"}, {"cmap": "rocket"}])
def test_text_has_contrast_on_any_colours(look):
    reading = read([[1000, 400], [1, 30]], **look)
    inside = reading.within(reading.plot.ax)
    assert len(inside) == 4
    assert min(wcag(s.colour, reading.colour(round(y), round(x))) for s, x, y in inside) >= 4.5


def test_text_threshold_is_obeyed():
    reading = read([[100, 51], [49, 0]], text_threshold=0.5, **CLASSIC)
    inks = {seen.text: tuple(seen.colour) for seen, _, _ in reading.within(reading.plot.ax)}
    assert inks == {"100": (1, 1, 1), "51": (1, 1, 1), "49": (0, 0, 0), "0": (0, 0, 0)}


@pytest.mark.parametrize("name", ["rocket", "light:teal", "ch:s=-.2"])
def test_seaborn_palettes(name):
    expected = sns.color_palette(name, as_cmap=True)(0.5)
    assert painted(read([[100, 50], [0, 1]], cmap=name, normalize=False), 0, 1, expected)


@pytest.mark.parametrize(
    ("look", "depth"),
    [({"scale": "sqrt"}, 0.1), ({"scale": "log"}, 0.55), ({"vmax": 200}, 0.5), ({"vmax": 50}, 1.0)],
)
def test_scales(look, depth):
    assert painted(read([[10000, 100], [0, 1]], **CLASSIC, **look), 0, 1, BLUES(depth))


def test_a_clipped_scale_says_so():
    assert "≥50" in read([[10000, 100], [0, 1]], vmax=50).texts


def test_a_pair_of_palettes_gives_errors_their_own_hue():
    reading = read([[900, 8], [0, 700]], cmap=("Greens", "Reds"))
    correct, errors = reading.plot.ax.images
    assert (correct.cmap.name, errors.cmap.name) == ("Greens", "Reds")
    assert painted(reading, 0, 0, correct.to_rgba(900 / 908))
    assert painted(reading, 0, 1, errors.to_rgba(8 / 908))
    assert np.ptp(reading.colour(1, 0)) == 0 < np.ptp(reading.colour(0, 1))


def test_strips_hold_the_metrics_and_line_up():
    reading = read(GRADES, metrics=["recall", "PPV", "support", "accuracy", "kappa"])
    plot = reading.plot
    assert list(plot.panels) == ["summary", "recall", "ppv", "support"]
    assert reading.values("recall") == ["80.0%", "81.8%", "70.0%"]
    assert reading.values("ppv") == ["72.7%", "81.8%", "77.8%"]
    assert reading.values("support") == ["100", "110", "100"]
    assert {"Accuracy 77.4%", "Cohen's κ 0.661", "n = 310"} <= set(reading.texts)
    assert plot.panels["recall"].bbox.intervaly == pytest.approx(plot.ax.bbox.intervaly)
    assert plot.panels["ppv"].bbox.intervalx == pytest.approx(plot.ax.bbox.intervalx)


def test_a_bar_is_as_long_as_its_value():
    reading = read([[1, 3], [1, 9]], metrics=["recall"])
    before, after = (reading.colour(0, x, reading.plot.panels["recall"]) for x in (0.2, 0.3))
    assert before[2] - before[0] > 0.1 > abs(after[2] - after[0])


def test_the_summary_shows_where_accuracy_flatters():
    texts = read([[990, 0], [10, 0]], metrics=True).texts
    assert {"Accuracy 99.0%", "Majority baseline 99.0%", "Balanced accuracy 50.0%"} <= set(texts)


def test_intervals_are_drawn_and_their_method_is_named_once():
    reading = read([[10, 0], [5, 15]], metrics=["recall", "accuracy"], ci=True)
    assert "Accuracy 83.3% (66.4–92.7)" in reading.texts
    assert reading.prose.count("Wilson") == 1
    assert reading.values("recall") == ["100.0%", "72.2–100.0", "75.0%", "53.1–88.8"]


def test_rates_draw_with_only_the_metrics_that_they_give():
    reading = read([[0.9, 0.1], [0.3, 0.7]], metrics=True)
    assert list(reading.plot.panels) == ["summary"]  # the diagonal is the recall
    assert read([[0.9, 0.1], [0.3, 0.7]], metrics=["recall"]).values("recall") == ["90.0%", "70.0%"]
    assert "Balanced accuracy 80.0%" in reading.texts


def test_groups_do_not_change_a_metric_that_depends_on_order():
    groups = {"ends": ["A", "C"], "middle": ["B"]}
    reading = read(GRADES, metrics=["quadratic_kappa", "recall"], groups=groups)
    assert tick_texts(reading.plot.ax.yaxis) == ["A", "C", "B"]
    assert reading.cells()[1] == ["20", "70", "10"]
    assert reading.values("recall") == ["80.0%", "70.0%", "81.8%"]
    assert f"Quadratic κ {GRADES.metric('quadratic_kappa'):.3f}" in reading.texts
    assert {"ends", "middle"} <= set(reading.texts)


def test_a_focused_matrix_keeps_the_whole_accuracy_and_a_blank_corner():
    cm = simulated(10, THINGS)
    reading = read(cm.focus(["cat", "dog"]), metrics=["accuracy", "recall"])
    assert reading.cells()[2][2] == ""
    assert np.ptp(reading.colour(2, 2)) == 0
    assert painted(reading, 0, 0, read(cm).colour(3, 3))
    assert f"Accuracy {cm.metric('accuracy'):.1%}" in reading.texts
    assert len(reading.values("recall")) == 2


def test_names_are_literal_text():
    names = ["$5-$10", "$$", "a_b", "<b>&", r"\alpha"]
    reading = read(simulated(5, names), title="$5_$")
    assert {*names, "$5_$"} <= set(reading.texts)


@pytest.mark.parametrize(
    ("args", "look", "error", "message"),
    [
        (([0, 1, 1], [0, 1, 0]), {}, ValueError, r"confusion_matrix\(y_true, y_pred\)"),
        (([[1, 2, 3], [4, 5, 6]],), {}, ValueError, "square"),
        ((DummyClassifier(), [[0]], [0]), {}, TypeError, r"estimator.predict\(X\)"),
        ((SEDANS,), {"annot": [["a"]]}, ValueError, "2 actual and 2 predicted"),
        ((SEDANS,), {"aspect": "square"}, ValueError, '"equal"'),
        ((SEDANS,), {"decimal": 2}, ValueError, "decimals=2"),
        ((SEDANS,), {"words": {"Recal": "x"}}, ValueError, "Did you mean 'Recall'"),
        ((SEDANS,), {"words": {"n = {n}": "{anzahl}"}}, ValueError, "Keep its own: {n}"),
        (([[1, -2], [3, 4]],), {}, ValueError, "negative"),
        (([[1, np.nan], [3, 4]],), {}, ValueError, "(?i)nan|missing"),
        (([[1, 2], [3, 4]], ["a"]), {}, ValueError, "1 name"),
        ((SEDANS, None, "rows"), {}, ValueError, '"pred"'),
        ((SEDANS,), {"metrics": ["recal"]}, ValueError, "Did you mean 'recall'"),
        ((SEDANS,), {"ci": 95}, ValueError, "0.95"),
        ((SEDANS,), {"ci": True, "metrics": False}, ValueError, "metrics=True"),
        ((SEDANS,), {"labels": "ab"}, TypeError, "classes="),
        ((SEDANS,), {"display_labels": "ab"}, TypeError, "classes="),
        ((SEDANS,), {"fmt": "d"}, TypeError, "annot="),
        ((SEDANS,), {"cbar": False}, TypeError, "colorbar="),
        ((SEDANS,), {"titel": "x"}, TypeError, "Did you mean title="),
        ((SEDANS,), {"cmap": "Bluse"}, ValueError, "Did you mean 'Blues'"),
        ((SEDANS,), {"cmap": 3}, TypeError, "not a palette"),
        ((SEDANS,), {"annot": "yes"}, ValueError, '"percent"'),
        ((SEDANS,), {"width": 890}, ValueError, "89mm"),
        ((SEDANS,), {"width": "science"}, ValueError, "nature"),
        ((SEDANS,), {"width": 3, "figsize": (3, 3)}, ValueError, "only one"),
        ((SEDANS, None, True), {"vmax": 50}, ValueError, "0.5 means 50%"),
        ((SEDANS,), {"cmap": ("Blues", "Reds"), "split": False}, ValueError, "split=False"),
        ((SEDANS,), {"notes": "no"}, ValueError, "True or False"),
        ((SEDANS,), {"method": "wald"}, ValueError, "exact"),
        ((SEDANS,), {"ax": "left"}, TypeError, "Axes"),
        ((SEDANS,), {"figure": 1}, TypeError, "Figure"),
        (([[0.9, 0.1], [0.3, 0.7]],), {"annot": "count"}, ValueError, "rates"),
        (([[0.9, 0.1], [0.3, 0.7]],), {"metrics": ["accuracy"]}, ValueError, "rates"),
    ],
)
def test_bad_input_names_the_fix_and_leaves_no_figure(args, look, error, message):
    with pytest.raises(error, match=message):
        plot_confusion_matrix(*args, **look)
    assert plt.get_fignums() == []


def test_a_weighted_matrix_has_no_intervals():
    with pytest.raises(ValueError, match="weight"):
        plot_confusion_matrix(ConfusionMatrix([[1.5, 2], [3, 4]]), ci=True)


def test_names_that_differ_only_in_white_space_look_different():
    plot = plot_confusion_matrix(simulated(5, ["cat", "cat ", " cat", "", "dog\n"]))
    assert tick_texts(plot.ax.yaxis) == ["cat", "'cat '", "' cat'", "''", "dog "]


@pytest.mark.parametrize(("scale", "word"), [("log", "log scale"), ("sqrt", "square-root scale")])
@pytest.mark.parametrize("look", [{}, {"colorbar": False}, {"annot": False, "width": 3}])
def test_a_scale_that_is_not_linear_says_so(scale, word, look):
    assert word in read(GRADES, scale=scale, **look).prose


def test_a_key_is_never_the_name_of_a_class():
    names = [*(f"a very long class name, number {i}" for i in range(9)), "b"]
    assert tick_texts(plot_confusion_matrix(simulated(10, names), width=3).ax.xaxis)[:2] == [
        "1",
        "2",
    ]


def test_the_percent_sign_goes_before_the_decimal_does():
    counts = np.ones((10, 10), int) + np.diag(np.full(10, 936)) + 54 * np.eye(10, k=1, dtype=int)
    reading = read(counts, THINGS, normalize=True, width="ieee")
    assert reading.cells()[0][:3] == ["93.7", "5.5", "0.1"]
    assert "Share of actual class, in %" in reading.texts


def test_the_decimals_of_the_cells_do_not_round_the_summary():
    assert "Accuracy 77.4%" in read(GRADES, normalize=True, decimals=0, metrics=True).texts
    assert "Accuracy 0.774" in read(GRADES, annot="fraction", decimals=2, metrics=True).texts


@pytest.mark.filterwarnings("ignore::cmplot.FitWarning")
def test_fractions_lose_their_zero_only_where_nothing_else_has_one():
    cm, look = simulated(12, list("abcdefghijkl")), {"annot": "fraction", "aspect": "equal"}
    assert read(cm, width=3.3, **look).cells()[0][0].startswith(".9")
    for more in ({"decimals": 2}, {"metrics": ["recall"]}):
        assert not any(text.startswith(".") for text in read(cm, width=3.3, **look, **more).texts)


@pytest.mark.parametrize(("normalize", "leader"), [(None, "80"), (True, "80.0%")])
def test_of_two_numbers_one_leads(normalize, leader):
    reading = read(GRADES, normalize=normalize, annot="both")
    first, second = (s for s, x, y in reading.within(reading.plot.ax) if abs(x) + abs(y) < 0.5)
    assert first.text == leader
    assert second.size < 0.85 * first.size


@pytest.mark.parametrize(
    ("look", "strips"),
    [
        ({}, ["recall", "precision"]),
        ({"normalize": True}, ["precision"]),
        ({"annot": "percent"}, ["precision"]),
        ({"normalize": "pred"}, ["recall"]),
        ({"normalize": True, "annot": False}, ["recall", "precision"]),
        ({"normalize": True, "ci": True}, ["recall", "precision"]),
    ],
)
def test_no_default_strip_repeats_the_diagonal(look, strips):
    assert list(plot_confusion_matrix(GRADES, metrics=True, **look).panels) == ["summary", *strips]


def test_exact_intervals_match_newcombes_example():
    reading = read([[15, 133], [1, 28]], metrics=["recall"], method="exact")
    assert reading.values("recall")[:2] == ["10.1%", "5.8–16.2"]
    assert "Clopper-Pearson" in reading.prose


def test_the_users_own_metrics_become_strips_and_summary():
    own = {"AUC": {"A": 0.91, "B": 0.87, "C": 0.75}, "Cost": lambda cm: 12.5, "TPR": "recall"}
    reading = read(GRADES, metrics=own)
    assert [float(text) for text in reading.values("AUC")] == [0.91, 0.87, 0.75]
    assert reading.values("TPR") == ["80.0%", "81.8%", "70.0%"]
    assert "Cost 12.5" in reading.prose


def test_notes_say_what_the_intervals_take_as_independent():
    actual = np.tile([0, 1], 120)
    predicted = np.where(np.arange(240) % 7, actual, 1 - actual)
    by_item, by_subject = (
        read(confusion_matrix(actual, predicted, subject=subject), ci=True).prose
        for subject in (None, np.arange(240) // 12)
    )
    assert "independent" in by_item
    assert "20 subjects" in by_subject


def test_a_reweighted_matrix_says_so_and_keeps_its_rare_class_visible():
    cm = ConfusionMatrix([[397, 54], [84, 177]], positive=1)
    reading = read(cm.reweight(0.002))
    assert "eweighted" in reading.prose
    assert "Numbers: share of the population" in read(cm.reweight(0.002), notes=False).texts
    assert painted(reading, 1, 0, read(cm).colour(1, 0))


def test_notes_can_be_left_out():
    look = {"metrics": True, "ci": True, "colorbar": False, "scale": "log", "annot": "both"}
    noted, plain = read(GRADES, **look), read(GRADES, notes=False, **look)
    for note in ("Colours: share", "Numbers: count", "log scale", "Wilson"):
        assert note in noted.prose
        assert note not in plain.prose
    assert plain.cells() == noted.cells()


def test_a_matrix_of_only_abstentions_is_a_clear_error():
    with pytest.raises(ValueError, match="abst"):
        plot_confusion_matrix(ConfusionMatrix([[0]], ["unsure"], abstain="unsure"))
