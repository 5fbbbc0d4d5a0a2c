"""What `classes` means, the order of classes, and the positive class."""

import numpy as np
import pandas as pd
import pytest

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.core.coerce import as_matrix


def diagonal(cm):
    return list(zip(cm.classes, cm.tp.tolist(), strict=True))


MEANINGS = [
    (["dog", "dog", "dog", "cat"], ["dog", "cat"], [("dog", 3), ("cat", 1)]),
    ([5, 5, 2], [5, 9, 2], [(5, 2), (9, 0), (2, 1)]),
    ([0, 2, 2], ["a", "b", "c"], [("a", 1), ("b", 0), ("c", 2)]),
    ([0, 2, 2], np.array(["a", "b", "c"]), [("a", 1), ("b", 0), ("c", 2)]),
    ([0, 2, 2], pd.Index(["a", "b", "c"]), [("a", 1), ("b", 0), ("c", 2)]),
    ([0, 2, 2], pd.Series(["a", "b", "c"]), [("a", 1), ("b", 0), ("c", 2)]),
    ([True, True], ["no", "yes"], [("no", 0), ("yes", 2)]),
    ([0, 1, 1], {"dog": 1, "cat": 0}, [("cat", 1), ("dog", 2)]),
    (["dog", "cat", "cat"], {"cat": 1, "dog": 0}, [("dog", 1), ("cat", 2)]),
    ([3, 7, 7], {7: "dog", 3: "cat"}, [("cat", 1), ("dog", 2)]),
    (["d", "c", "c"], {"d": "dog", "c": "cat"}, [("dog", 1), ("cat", 2)]),
    ([0, 2, 2], ["crane", "x", "crane"], [("crane (0)", 1), ("x", 0), ("crane (2)", 2)]),
]


@pytest.mark.parametrize(("labels", "classes", "expected"), MEANINGS)
def test_classes_means_the_same_when_counting_and_when_drawing(labels, classes, expected):
    assert diagonal(confusion_matrix(labels, labels, classes)) == expected
    assert diagonal(as_matrix(confusion_matrix(labels, labels), classes)) == expected


def test_an_id_that_never_occurs_keeps_its_row():
    cm = confusion_matrix([0, 2, 2], [0, 2, 0], ["a", "b", "c"])
    assert cm.counts.tolist() == [[1, 0, 0], [0, 0, 0], [1, 0, 1]]


def test_fractions_are_labels_when_listed():
    assert diagonal(confusion_matrix([0.5, 1], [0.5, 1], [1, 0.5])) == [(1, 1), (0.5, 1)]


@pytest.mark.parametrize(
    "order",
    [
        (-3, 2, 10),
        ("-10", "-2", "1.25", "1.5", "2", "10"),
        ("class-2", "class-10"),
        ("apple", "Banana", "cherry"),
        ("007", "7", "NA", "None"),
    ],
)
def test_the_default_order_is_natural(order):
    assert confusion_matrix(order[::-1], order[::-1]).classes == order


@pytest.mark.parametrize(
    ("labels", "classes", "message"),
    [
        ([1, 2], ["a", "b"], r"ids 0 to 1.*classes=\{1: 'a', 2: 'b'\}"),
        ([-1, 1], ["a", "b"], r"classes=\{-1: 'a', 1: 'b'\}"),
        ([0, 1, 255], ["a", "b"], "255.* Name every id"),
        ([0, 1], {"x": "a", "y": "b"}, r"type int, and classes has 'x' \(str\)"),
        (["a"], ["a", "a"], "'a' 2 times"),
        ([0], {"a": 0, "b": 0}, "0 2 times"),
        ([0], [], "classes is empty"),
        ([0, 1], pd.Series(["b", "a"], index=[1, 0]), r"index 1, 0.*\.to_dict\(\)"),
        ([0], ["a", None], "missing value at position 1"),
    ],
)
def test_classes_that_do_not_fit_are_refused(labels, classes, message):
    with pytest.raises(ValueError, match=message):
        confusion_matrix(labels, labels, classes)
    with pytest.raises(ValueError, match=message):
        as_matrix(confusion_matrix(labels, labels), classes)


@pytest.mark.parametrize("classes", [{"a", "b"}, "ab", 2, [["a"], ["b"]]])
def test_classes_must_be_a_flat_sequence_or_a_mapping(classes):
    with pytest.raises(TypeError, match="classes must"):
        confusion_matrix([0, 1], [0, 1], classes)


def test_a_name_given_twice_must_be_told_apart():
    cm = confusion_matrix([0, 1], [0, 1], ["crane", "crane"])
    assert cm.index("crane (1)") == cm.index(1) == 1
    with pytest.raises(ValueError, match=r"'crane \(0\)', 'crane \(1\)'"):
        cm.index("crane")


def test_a_figure_cannot_shuffle_the_names_that_a_matrix_has():
    cm = confusion_matrix([0, 1, 1], [0, 1, 1], ["cat", "dog"])
    assert as_matrix(cm, ["cat", "dog"]) == cm
    assert diagonal(as_matrix(cm, ["Katze", "Hund"])) == [("Katze", 1), ("Hund", 2)]
    with pytest.raises(ValueError, match=r"cm\.reorder"):
        as_matrix(cm, ["dog", "cat"])


@pytest.mark.parametrize(
    ("cm", "positive"),
    [
        (confusion_matrix([0, 1], [0, 1]), 1),
        (confusion_matrix([-1, 1], [-1, 1]), 1),
        (confusion_matrix([0, 1], [0, 1], [1, 0]), 1),
        (confusion_matrix([False], [True], ["well", "ill"]), "ill"),
        (confusion_matrix([0, 1], [0, 1], ["well", "ill"]).reorder(["ill", "well"]), "ill"),
        (confusion_matrix([0, 1], [0, 1], ["ill", "well"], positive=0), "ill"),
        (as_matrix(confusion_matrix([0, 1], [0, 1], positive=0), ["ill", "well"]), "ill"),
        (confusion_matrix([0], [0]) + confusion_matrix([1], [1]), 1),
        (confusion_matrix(["a"], ["b"], positive="a") + confusion_matrix(["b"], ["b"]), "a"),
        (ConfusionMatrix(np.eye(2)), 1),
        (ConfusionMatrix(np.eye(2), {0: "well", 1: "ill"}), "ill"),
    ],
)
def test_the_positive_class_is_known(cm, positive):
    assert cm.positive == cm.classes[cm.positive_index()] == positive


@pytest.mark.parametrize(
    "cm",
    [
        confusion_matrix([1, 2], [1, 2]),
        confusion_matrix(["no", "yes"], ["no", "yes"]),
        confusion_matrix([0, 1], [0, 1], ["a", "b", "c"]),
        ConfusionMatrix(np.eye(2), ["ill", "well"]),
    ],
)
def test_the_positive_class_is_never_guessed(cm):
    assert cm.positive is None
    assert cm.positive_index(cm.classes[0]) == 0
    with pytest.raises(ValueError, match="positive="):
        cm.positive_index()


def test_renaming_keeps_what_is_not_a_class():
    cm = confusion_matrix([0, 1, 2], [0, None, 1], abstain="none", background=2)
    for names in (["a", "b", "bg"], ["a", "b", "bg", "none"]):
        renamed = ConfusionMatrix(cm, names)
        assert (renamed.classes, renamed.roles) == (("a", "b", "bg", "none"), cm.roles)
        assert np.array_equal(renamed, cm)
    with pytest.raises(ValueError, match="no valid answer in one matrix and a class in another"):
        ConfusionMatrix(cm, ["a", "none", "bg"])


def test_renaming_keeps_rows_and_columns_apart():
    cm = confusion_matrix(["a", "b"], ["x", "y"])
    renamed = ConfusionMatrix(cm, {"y": "Y", "b": "B", "x": "X", "a": "A"})
    assert (renamed.classes, renamed.disjoint) == (("B", "A", "Y", "X"), True)
    total = cm + confusion_matrix(["a", "c"], ["z", "x"])
    assert (total.classes, total.disjoint, total.total) == (tuple("abcxyz"), True, 4)
    assert not (cm + confusion_matrix(["x"], ["x"])).disjoint


@pytest.mark.parametrize(
    ("task", "error", "message"),
    [
        (lambda: ConfusionMatrix(np.eye(2), {"a": "b", "c": "d"}), ValueError, "has no labels"),
        (lambda: ConfusionMatrix(np.eye(2), ["a"]), ValueError, "1 names.*2 classes"),
        (lambda: ConfusionMatrix(np.eye(2)).index([0]), TypeError, "One class is needed"),
        (lambda: confusion_matrix(["a"], ["a"]).positive_index(), ValueError, "only class is 'a'"),
        (lambda: confusion_matrix([0], [0], abstain=True), TypeError, "one name or label"),
        (lambda: confusion_matrix([0], [0], background=[0]), TypeError, "one name or label"),
        (lambda: confusion_matrix([0], ["a"], ["a"], abstain="?"), TypeError, "only the name"),
        (lambda: confusion_matrix([0, 1], [0.1, 0.6], abstain="?"), ValueError, "threshold=0.5"),
        (lambda: confusion_matrix([0, 0], [0, 0], sample_weight=[1e308] * 2), ValueError, "Scale"),
    ],
)
def test_other_mistakes_are_named(task, error, message):
    with pytest.raises(error, match=message):
        task()
