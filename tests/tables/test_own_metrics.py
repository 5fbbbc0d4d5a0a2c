"""The user's own metrics: ``metrics={heading: source}``."""

import math

import numpy as np
import pandas as pd
import pytest

from cmplot import confusion_matrix, latex_table, metrics_table, multilabel_confusion_matrices
from tests.tables.samples import PETS, RETRAINED, SCREENING

AUC = {"bird": 0.7, "cat": 0.9, "dog": 0.8}
MODELS = {"old": PETS, "new": RETRAINED}


@pytest.mark.parametrize(
    "source",
    [AUC, pd.Series(AUC), lambda cm: AUC, lambda cm: np.array([AUC[c] for c in cm.classes])],
)
@pytest.mark.parametrize("cm", [PETS, PETS.reorder(["dog", "bird", "cat"])])
def test_values_follow_their_classes(cm, source):
    assert metrics_table(cm, {"AUC": source})["AUC"].to_dict() == AUC


def test_a_heading_renames_a_metric_with_its_intervals_and_averages():
    renamed = metrics_table(PETS, {"Hit rate": "recall"}, ci=True)
    assert list(renamed) == ["Hit rate", "Hit rate_low", "Hit rate_high"]
    np.testing.assert_array_equal(renamed, metrics_table(PETS, "recall", ci=True))


def test_numbers_and_functions_are_overall_and_have_no_interval():
    metrics = {"Loss": np.float32(0.25), "Cost": lambda cm: 5 * cm.fn.sum(), "Acc": "accuracy"}
    table = metrics_table(PETS, metrics, ci=True)
    assert list(table) == ["Loss", "Cost", "Acc", "Acc_low", "Acc_high"]
    assert table.loc["overall", ["Loss", "Cost"]].tolist() == [0.25, 350]


def test_a_class_can_be_named_by_its_id_or_left_out():
    cm = confusion_matrix([3, 7, 9], [3, 7, 9], {3: "cat", 7: "dog", 9: "fox"})
    values = metrics_table(cm, {"AUC": {7: 0.8, "cat": 0.9}})["AUC"]
    np.testing.assert_array_equal(values, [0.9, 0.8, math.nan])


def test_a_function_sees_the_whole_of_a_focused_matrix():
    metrics = {"Errors": lambda cm: cm.total - cm.counts.trace(), "AUC": AUC}
    table = metrics_table(PETS.focus(["dog"]), metrics)
    assert (table.loc["overall", "Errors"], table.loc["dog", "AUC"]) == (70, 0.8)


def test_a_function_is_called_once_for_each_matrix():
    calls = []
    metrics_table(MODELS, {"Cost": lambda cm: calls.append(cm) or 1})
    assert calls == list(MODELS.values())


def test_a_value_for_each_result():
    assert metrics_table(MODELS, {"AUC": {"new": 0.8, "old": 0.9}})["AUC"].tolist() == [0.9, 0.8]
    nested = {"north": MODELS, "south": MODELS}
    source = {"north": {"old": 1, "new": 2}, "south": {"new": 4}}
    np.testing.assert_array_equal(metrics_table(nested, {"x": source})["x"], [1, 2, math.nan, 4])
    assert metrics_table(nested, {"x": {"old": 1, "new": 2}})["x"].tolist() == [1, 2, 1, 2]
    change = metrics_table(RETRAINED, {"AUC": {"before": 0.9, "after": 0.5}}, baseline=PETS)
    assert change.loc["AUC", "change"] == -0.4


def test_a_value_for_each_label_of_a_multilabel_result():
    labels = multilabel_confusion_matrices([[0, 1], [1, 1]], [[0, 1], [0, 1]])
    assert metrics_table(labels, {"AUC": {0: 0.6, 1: 0.9}})["AUC"].tolist() == [0.6, 0.9]


def test_a_value_for_each_class_of_each_result():
    table = metrics_table(MODELS, {"AUC": {"new": AUC}})
    assert table.loc["new", "AUC"].to_dict() == AUC
    assert table.loc["old", "AUC"].isna().all()


def test_a_heading_is_never_translated():
    source = latex_table(PETS, {"Recall": AUC, "Cost": 1200}, words={"Recall": "Trefferquote"})
    assert "Class & Recall" in source
    assert "cat & 0.900" in source
    assert "Cost: 1,200" in source


def test_own_values_of_two_classes_are_both_printed():
    assert "well & 3" in latex_table(SCREENING, {"Sites": {"well": 3, "ill": 2}})


@pytest.mark.parametrize(
    ("metrics", "error", "message"),
    [
        ({"AUC": {"catt": 0.9}}, ValueError, "Did you mean 'cat'"),
        ({"AUC": [0.9, 0.8, 0.7]}, TypeError, r"dict\(zip\(classes, values\)\)"),
        ({"AUC": lambda cm: [0.9, 0.8]}, ValueError, "each of the 3"),
        ({"AUC": lambda cm: "high"}, TypeError, "in place of a number"),
        ({"AUC": lambda cm: None}, TypeError, "in place of a number"),
        ({"AUC": "recal"}, ValueError, "Did you mean 'recall'"),
        (3, TypeError, "is not True"),
        ({0: 0.9}, TypeError, "must be a heading"),
        (["recall", len], TypeError, "pass a dict"),
        ({"x": "recall", "x_low": 3}, ValueError, "another heading"),
        ({}, ValueError, "empty"),
    ],
)
def test_bad_sources(metrics, error, message):
    with pytest.raises(error, match=message):
        metrics_table(PETS, metrics, ci=True)


def test_keys_that_are_both_classes_and_results_are_not_guessed():
    folds = {0: confusion_matrix([0, 1], [0, 1]), 1: confusion_matrix([0, 1], [1, 1])}
    with pytest.raises(ValueError, match="both classes and results"):
        metrics_table(folds, {"AUC": {0: 0.3, 1: 0.5}})
    assert metrics_table(folds, {"AUC": {(0,): 0.3, (1,): 0.5}})["AUC"].tolist() == [0.3, 0.5]
    assert metrics_table(folds, {"AUC": lambda cm: {0: 0.3, 1: 0.5}})["AUC"].tolist() == [0.5, 0.5]


def test_a_class_cannot_have_two_values():
    cm = confusion_matrix([3, 7], [3, 7], {3: "cat", 7: "dog"})
    with pytest.raises(ValueError, match="two values for 'cat'"):
        metrics_table(cm, {"AUC": {3: 0.8, "cat": 0.9}})


def test_a_function_must_return_the_same_kind_for_every_matrix():
    with pytest.raises(ValueError, match="same kind"):
        metrics_table(MODELS, {"x": lambda cm: 1 if cm is PETS else AUC})


def test_a_misspelled_key_is_reported():
    with pytest.raises(ValueError, match="Did you mean 'new'"):
        metrics_table(MODELS, {"AUC": {"old": 0.9, "neww": 0.8}})
