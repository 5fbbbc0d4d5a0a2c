"""Each test reads the fix out of an error, applies it, and checks the result."""

import re

import numpy as np
import pytest

from cmplot import ConfusionMatrix, compare, confusion_matrix, multilabel_confusion_matrices

AB = {"classes": ["a", "b"]}
VALUE = r"(\[.*?\]|\{.*?\}|'.*?'|-?\d+(?:\.\d+)?)"


def advice_of(task, *arguments, **options):
    with pytest.raises((ValueError, TypeError)) as caught:
        task(*arguments, **options)
    return str(caught.value)


def read_arguments(advice):
    """Find what a message says to pass, such as `threshold=0`."""
    found = {name: eval(value) for name, value in re.findall(rf"(\w+)={VALUE}", advice)}
    assert found, advice
    return found


@pytest.mark.parametrize(
    ("t", "p", "options", "expected"),
    [
        ([0, 1, 1], [-2.0, 0.3, 1.5], {}, [[1, 0], [0, 2]]),
        ([0, 1, 1], [-2.0, 0.3, 1.5], AB, [[1, 0], [0, 2]]),
        ([0, 1, 1], [0.3, 0.6, 1.001], {}, [[1, 0], [0, 2]]),
        (["a", "b"], [0.2, 0.7], {"threshold": 0.5}, [[1, 0], [0, 1]]),
        ([0, 1, -1], [0, -1, 1], {**AB, "ignore": -1}, [[1, 0, 0], [0, 0, 1], [0, 0, 0]]),
        ([0, 1, 1], [0, 1, -1], AB, [[1, 0, 0], [0, 1, 1], [0, 0, 0]]),
        (["a", "b"], ["a", None], {}, [[1, 0, 0], [0, 0, 1], [0, 0, 0]]),
        (["a", "b"], ["a", "I cannot say"], AB, [[1, 0, 0], [0, 0, 1], [0, 0, 0]]),
        ([0, 1, 255], [0, 1, 1], AB, [[1, 0], [0, 1]]),
        ([0, 1, 255, -100], [0, 1, 1, 0], {**AB, "ignore": -100}, [[1, 0], [0, 1]]),
        ([0, 1, -100], [[0.6, 0.4]] * 3, {}, [[1, 0], [1, 0]]),
        ([1, 2, 2], [1, 2, 1], AB, [[1, 0], [1, 1]]),
        ([0, 1], [1, 1], {**AB, "ignore": "a"}, [[0, 0], [0, 1]]),
        (["a", "?"], ["a", "?"], {"abstain": "?"}, [[1, 0], [0, 0]]),
    ],
)
def test_passing_the_argument_gives_the_right_counts(t, p, options, expected):
    fix = read_arguments(advice_of(confusion_matrix, t, p, **options))
    assert confusion_matrix(t, p, **options | fix).counts.tolist() == expected


def test_scores_on_another_scale_are_given_no_guess_at_a_threshold():
    advice = advice_of(confusion_matrix, [0, 1], [12.5, 80.5])
    assert "from 12.5 to 80.5" in advice
    assert not re.search(r"threshold=\d", advice)


@pytest.mark.parametrize("scores", [[[0.3, -1.2], [-0.1, 2.5]], [[0.6, 0.3], [0.1, 0.9]]])
def test_several_labels_an_item_are_cut_where_the_advice_says(scores):
    fix = read_arguments(advice_of(multilabel_confusion_matrices, np.eye(2), scores))
    found = multilabel_confusion_matrices(np.eye(2), scores, **fix)
    assert [cm.metric("accuracy") for cm in found.values()] == [1, 1]


@pytest.mark.parametrize(
    ("t", "p", "options"),
    [([0, 1, 1, 2, 2], [0, 0, 0, 1, 1], {"ignore": 0}), ([0, 0, 1, 1], [1, 1, 2, 2], {})],
)
def test_sides_that_are_numbered_differently_lose_no_class(t, p, options):
    sides = {"y_true": t, "y_pred": p}
    advice = advice_of(confusion_matrix, **sides, **AB, **options)
    code, side = re.search(
        r"numbered differently.* Pass (np.subtract\((\w+), 1\))", advice
    ).groups()
    sides[side] = eval(code, {"np": np}, sides)
    fix = read_arguments(advice) if options else {}
    assert confusion_matrix(**sides, **AB, **fix).counts.tolist() == [[2, 0], [0, 2]]


@pytest.mark.parametrize("label", [0, False, -1])
def test_a_positive_class_that_never_occurs_is_added_as_advised(label):
    fix = read_arguments(advice_of(confusion_matrix([label], [label]).positive_index))
    assert confusion_matrix([label], [label], **fix).positive == 1


@pytest.mark.parametrize("asked", ["f1_macro", "macro_f1s", "F1 macro"])
def test_the_metric_that_is_suggested_is_the_one_meant(asked):
    advice = advice_of(ConfusionMatrix([[1]]).metric, asked)
    assert re.search(r"Did you mean '(\w+)'", advice)[1] == "macro_f1"


@pytest.mark.parametrize("asked", ["map", "auc", "mean_accuracy"])
def test_no_different_metric_is_suggested(asked):
    assert "Did you mean" not in advice_of(ConfusionMatrix([[1]]).metric, asked)


@pytest.mark.parametrize("options", [{"classes": [0, 1]}, {"classes": ["normal", "outlier"]}])
@pytest.mark.parametrize("signed", ["y_pred", "y_true"])
def test_an_outlier_detectors_signs_are_converted_as_advised(options, signed):
    sides = {"y_true": [0, 0, 1], "y_pred": [0, 0, 1], signed: [1, 1, -1]}
    advice = advice_of(confusion_matrix, **sides, **options)
    assert "abstain" not in advice
    sides[signed] = eval(re.search(r"outliers.*?pass (np.*?\))", advice)[1], {"np": np}, sides)
    assert confusion_matrix(**sides, **options).counts.tolist() == [[2, 0], [0, 1]]


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [("labels", [1, 0], [[1, 1], [0, 1]]), ("ignore_index", 0, [[0, 0], [1, 1]])],
)
def test_other_libraries_arguments_are_translated(name, value, expected):
    sides = [0, 1, 1], [0, 1, 0]
    ours = re.search(r"Pass (\w+)=", advice_of(confusion_matrix, *sides, **{name: value}))[1]
    assert confusion_matrix(*sides, **{ours: value}).counts.tolist() == expected
    assert f"Pass {ours}=" in advice_of(compare, *sides, sides[1], **{name: value})


def test_normalize_points_to_the_method():
    call = re.search(r"Call (\S+)", advice_of(confusion_matrix, [0], [0], normalize="true"))[1]
    assert eval(f"cm{call}", {"cm": confusion_matrix([0, 0], [0, 1])})[0].tolist() == [0.5, 0.5]


def test_a_name_that_contains_the_word_is_suggested_before_a_similar_one():
    cm = ConfusionMatrix(np.eye(4), ["crate", "crane (bird)", "Crane (machine)", "cranefly"])
    assert advice_of(cm.index, "crane").endswith("mean 'crane (bird)' or 'Crane (machine)'?")


@pytest.mark.parametrize("shape", [(7,), (2, 4, 5)])
def test_scores_that_are_passed_first_are_not_taken_for_the_truth(shape):
    rng = np.random.default_rng(0)
    t, scores = rng.integers(3, size=shape), rng.dirichlet([1, 1, 1], shape)
    for swapped in (scores, np.log(scores)):
        assert "actual labels first" in advice_of(confusion_matrix, swapped, t)


def test_soft_labels_are_read_beside_scores():
    assert confusion_matrix([[0.9, 0.1]], [[0.3, 0.7]]).counts.tolist() == [[0, 1], [0, 0]]


def test_more_clusters_than_named_classes_are_matched_as_advised():
    t, p, names = [0, 0, 1, 1], [3, 3, 0, 2], ["a", "b"]
    code = advice_of(confusion_matrix, t, p, names).split(": ")[-1].rstrip(".")
    cm = eval(code, globals(), {"cm": confusion_matrix(t, p), "classes": names})
    assert (cm.classes[:2], cm.metric("accuracy")) == (("a", "b"), 0.75)
