"""Tables of several results: a dict, or a dict of dicts."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

from cmplot import (
    ConfusionMatrix,
    compare,
    confusion_matrix,
    latex_table,
    metrics_table,
    multilabel_confusion_matrices,
)
from cmplot.core.comparable import make_comparable
from cmplot.stats.catalog import METRICS
from tests.tables.samples import PETS, RETRAINED, SCREENING

MODELS = {"old": PETS, "new": RETRAINED}


def test_each_model_has_one_row_by_default():
    table = metrics_table(MODELS)
    assert list(table.index) == ["old", "new"]
    assert list(table) == ["accuracy", "macro_precision", "macro_recall", "macro_f1"]
    for name, cm in MODELS.items():
        assert table.loc[name].tolist() == [cm.metric(metric) for metric in table]


@pytest.mark.parametrize("seed", range(3))
def test_multilabel_results_agree_with_scikit_learn(seed):
    actual, predicted = np.random.default_rng(seed).integers(0, 2, (2, 300, 7))
    table = metrics_table(multilabel_confusion_matrices(actual, predicted))
    assert list(table.index) == list(range(7))
    expected = np.transpose(precision_recall_fscore_support(actual, predicted))
    np.testing.assert_allclose(table[["precision", "recall", "f1", "support"]], expected)


def test_every_metric_of_many_labels_equals_that_of_each_matrix():
    rng = np.random.default_rng(0)
    tables = [
        *rng.integers(0, 4, (30, 2, 2)) + np.eye(2, dtype=int),
        [[5, 0], [0, 0]],
        [[0, 3], [0, 0]],
    ]
    results = {n: ConfusionMatrix(each, positive=n % 2) for n, each in enumerate(tables)}
    table = metrics_table(results, list(METRICS))
    matrices = make_comparable(list(results.values())).matrices
    for name, metric in METRICS.items():
        expected = [
            cm.metric(name, of=cm.positive if metric.per_class else None) for cm in matrices
        ]
        np.testing.assert_allclose(table[name], expected, err_msg=name)


def test_a_per_class_metric_is_that_of_the_positive_class():
    first = ConfusionMatrix([[177, 54], [84, 397]], ["ill", "well"], positive="ill")
    table = metrics_table({"last": SCREENING, "first": first}, ["sensitivity", "ppv"], ci=True)
    assert table["sensitivity"].tolist() == [177 / 231] * 2
    assert table["ppv_low"].tolist() == pytest.approx([SCREENING.interval("ppv")[0][1]] * 2)
    assert "Positive class: ill." in table.attrs["notes"]


def test_without_a_positive_class_each_class_has_a_row():
    table = metrics_table(MODELS, ["recall", "accuracy"])
    assert list(table.index) == [(m, c) for m in MODELS for c in [*PETS.classes, "overall"]]
    assert table.loc[("new", "dog"), "recall"] == 60 / 110
    assert table.loc[("old", "overall"), "accuracy"] == 240 / 310


def test_nested_dicts_and_tuple_keys_give_the_same_multiindex():
    nested = metrics_table({"north": MODELS, "south": {"new": PETS}}, "accuracy")
    assert list(nested.index) == [("north", "old"), ("north", "new"), ("south", "new")]
    flat = dict(zip(nested.index, [PETS, RETRAINED, PETS], strict=True))
    pd.testing.assert_frame_equal(metrics_table(flat, "accuracy"), nested)


def test_a_stray_prediction_does_not_move_an_average():
    actual = np.repeat([0, 1, 2], 300)
    old, new = actual.copy(), actual.copy()
    old[0], new[0] = 1, 3
    a, b = confusion_matrix(actual, old), confusion_matrix(actual, new)
    assert np.ptp(metrics_table({"a": a, "b": b})["macro_f1"]) < 0.001
    assert abs(metrics_table(b, baseline=a).loc["macro_f1", "change"]) < 0.001
    paired = metrics_table(compare(actual, old, new)).loc["macro_f1"]
    assert abs(paired["change"]) < 0.001
    assert paired["low"] <= paired["change"] <= paired["high"]


def test_a_class_that_one_group_lacks_is_in_no_average():
    north = confusion_matrix(list("aabbcc"), list("aabbca"))
    south = confusion_matrix(list("aabb"), list("aabb"))
    table = metrics_table({"north": north, "south": south}, "macro_recall")
    assert table["macro_recall"].tolist() == [1, 1]
    assert table.attrs["notes"] == ["Averages leave out: c."]


def test_results_with_unrelated_classes_keep_their_own_averages():
    table = metrics_table({"pets": PETS, "screening": SCREENING}, "macro_f1")
    assert table["macro_f1"].tolist() == [PETS.metric("macro_f1"), SCREENING.metric("macro_f1")]
    assert table.attrs["notes"] == ["Each result is averaged over its own classes."]


@pytest.mark.parametrize(
    ("results", "error", "message"),
    [
        ({}, ValueError, "empty dict"),
        ({"a": {}}, ValueError, r"results\['a'\] is an empty dict"),
        ({"a": PETS, "b": MODELS}, ValueError, "same depth"),
        ({("a", "b"): PETS, "a": {"b": PETS}}, ValueError, "twice"),
        ([PETS, RETRAINED], TypeError, "Pass a dict"),
        ({"a": compare([0, 1], [0, 1], [0, 0])}, TypeError, "Pass it alone"),
        ({"a": PETS, "b": [0, 1, 1]}, ValueError, r"results\['b'\]"),
    ],
)
def test_bad_results(results, error, message):
    with pytest.raises(error, match=message):
        metrics_table(results)


def test_a_numbered_class_that_averages_leave_out_does_not_read_as_a_count():
    models = {name: confusion_matrix([0, 0, 1], [0, p, 1]) for name, p in [("a", 1), ("b", 3)]}
    assert metrics_table(models, "macro_f1").attrs["notes"] == ["Averages leave out: class 3."]


def test_prevalence_has_no_averages():
    table = metrics_table(ConfusionMatrix([[5, 1], [1, 3]], ["a", "b"]), "prevalence")
    assert table["prevalence"].to_dict() == {"a": 0.6, "b": 0.4}


def test_results_whose_intervals_have_different_methods_are_named():
    sample = ConfusionMatrix([[90, 10], [20, 80]])
    notes = metrics_table({"a": sample.reweight(0.02), "b": sample}, "ppv", ci=True).attrs["notes"]
    assert notes[-2:] == ["a: 95% intervals: Dirichlet.", "b: 95% intervals: Wilson."]


def test_a_note_names_the_result_whose_interval_is_withheld():
    actual, predicted = [0, 1] * 20, [0, 1, 1, 1] * 10
    sites = {
        name: confusion_matrix(actual, predicted, subject=[at % n for at in range(40)])
        for name, n in [("large", 10), ("small", 2)]
    }
    notes = metrics_table(sites, "accuracy", ci=True).attrs["notes"]
    assert notes[-1] == "small: No intervals: too few subjects."
    assert "subjects" in latex_table(sites)
    assert "subjects" not in latex_table(sites, notes=False)


def test_a_value_that_was_given_once_has_no_change():
    old, new = ConfusionMatrix([[5, 1], [1, 3]]), ConfusionMatrix([[6, 0], [1, 3]])
    table = metrics_table(new, {"Loss": 0.4}, baseline=old)
    assert table["change"].isna().all()


def test_a_note_explains_an_average_that_one_stray_prediction_lowers():
    table = metrics_table(confusion_matrix([0, 0, 1], [0, 3, 1]), "macro_f1")
    assert table.attrs["notes"] == ["Averages include class 3, with no actual items."]
