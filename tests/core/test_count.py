"""Counting: weights, ignore, thresholds, scores, and what is refused."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

from cmplot import confusion_matrix
from cmplot.core.count import from_pairs
from cmplot.core.encode import BLOCK_ITEMS


def cells(*args, **options):
    return confusion_matrix(*args, **options).counts.tolist()


@pytest.mark.parametrize("seed", range(24))
def test_counts_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    k, n = [(3, 7), (12, 400), (300, 3000), (1500, 5000)][seed % 4]
    labels = [np.arange(k), np.arange(k) - 5, rng.choice(10**15, k) - 10**14][seed % 3]
    t, p = rng.choice(labels, (2, n))
    weights = [None, rng.random(n), rng.integers(0, 3, n)][seed // 4 % 3]
    ignore = t[0] if seed >= 12 else None
    kept = t != ignore
    cm = confusion_matrix(t, p, sample_weight=weights, ignore=ignore)
    assert cm.classes == tuple(np.union1d(t[kept], p[kept]))
    expected = sk.confusion_matrix(
        t[kept], p[kept], sample_weight=None if weights is None else weights[kept]
    )
    assert np.abs(cm.counts - expected).max() < 1e-9


@pytest.mark.parametrize("k", [5, 1300])
def test_labels_first_met_late_in_a_long_input_are_counted(k):
    t = np.sort(np.random.default_rng(0).integers(0, k, 2 * BLOCK_ITEMS + 1))
    p = np.roll(t, 50)
    names = np.array([f"c{i}" for i in range(k)])
    assert np.array_equal(confusion_matrix(names[t], names[p].tolist()), sk.confusion_matrix(t, p))


def test_a_wide_range_of_ids_with_gaps_has_only_the_classes_that_occur():
    t, p = np.random.default_rng(0).choice([-100, 3, 700, 2000], (2, 2 * BLOCK_ITEMS))
    p[p == -100] = 3
    expected = sk.confusion_matrix(t[t >= 0], p[t >= 0])
    assert np.array_equal(confusion_matrix(t, p, ignore=-100), expected)


def test_uint8_labels_do_not_wrap():
    labels = np.tile(np.arange(20, dtype=np.uint8), 3)
    assert np.array_equal(confusion_matrix(labels, labels), 3 * np.eye(20))


def test_one_class_is_not_given_a_partner():
    assert cells([1, 1, 1], [1, 1, 1]) == [[3]]
    assert cells([1, 1, 1], [1, 1, 1], ["no", "yes"]) == [[0, 0], [0, 3]]


def test_fractional_weights_keep_their_decimals():
    cm = confusion_matrix([0, 0, 1], [0, 1, 1], sample_weight=[0.9, 0.6, 2.5])
    assert cm.counts.tolist() == [[0.9, 0.6], [0, 2.5]]
    assert (cm.weighted, cm.values) == (True, "counts")


def test_weights_that_sum_to_one_are_not_taken_for_rates():
    assert confusion_matrix([0, 1], [0, 1], sample_weight=[0.25, 0.75]).values == "counts"


def test_whole_weights_give_integers_but_stay_weighted():
    cm = confusion_matrix([0, 1], [0, 1], sample_weight=[2.0, 3.0])
    assert (cm.counts.dtype, cm.weighted, cm.total) == (np.int64, True, 5)


def test_narrow_weights_are_summed_wide():
    assert cells([0] * 3, [0] * 3, sample_weight=np.full(3, 200, np.uint8)) == [[600]]
    assert cells([0, 0], [0, 0], sample_weight=np.float32([2**24, 1])) == [[2**24 + 1]]


def test_ignore_drops_items_by_actual_label_whatever_was_predicted():
    assert cells([0, 255, 1, 255], [0, None, 1, 7], ignore=255) == [[1, 0], [0, 1]]
    assert cells([0, -1, -100], [0, 0, 0], ignore=[-1, -100]) == [[1]]
    assert cells(["a", None], ["a", "b"], ignore=np.nan) == [[1]]
    assert cells([0, 1], [0, 1], ignore=0) == [[1]]


def test_a_prediction_of_the_ignored_label_is_still_an_error():
    cm = confusion_matrix([0, 0], [0, 255], ignore=255)
    assert (cm.classes, cm.metric("accuracy")) == ((0, 255), 0.5)


def test_a_batch_that_is_all_ignored_is_empty_if_its_classes_are_known():
    assert cells([255], [0], ["a", "b"], ignore=255) == [[0, 0], [0, 0]]


def test_threshold_is_positive_strictly_above():
    assert cells([0, 1, 1], [0.5, 0.5, 0.51], threshold=0.5) == [[1, 0], [1, 1]]
    assert cells([0, 1], np.float32([[0.1], [0.2]]), threshold=np.float64(0.1)) == [[1, 0], [0, 1]]
    assert cells([-1, 1], [-2.0, 3.0], threshold=0) == [[1, 0], [0, 1]]


def test_threshold_follows_the_positive_class_and_not_the_order():
    t, scores = ["spam", "ham", "ham"], [0.9, 0.8, 0.1]
    for classes in (["spam", "ham"], ["ham", "spam"]):
        cm = confusion_matrix(t, scores, classes, threshold=0.5, positive="spam")
        assert cm.one_vs_rest(cm.positive).counts.tolist() == [[1, 1], [0, 1]]
    assert cells([1, 0, 0], scores, [1, 0], threshold=0.5) == [[1, 0], [1, 1]]
    assert cells([0, 1, 1], scores, threshold=0.5, positive=0) == [[1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("label", "positive", "classes"),
    [(0, None, (0, 1)), (1, None, (0, 1)), (-1, None, (-1, 1)), ("ham", "spam", ("ham", "spam"))],
)
def test_threshold_on_a_batch_of_one_class_has_both(label, positive, classes):
    cm = confusion_matrix([label] * 2, [0.1, 0.9], threshold=0.5, positive=positive)
    assert (cm.classes, cm.predicted_totals.tolist()) == (classes, [1, 1])


SCORES = np.array([[0.7, 0.2, 0.1], [0.1, 0.8, 0.1], [0.2, 0.7, 0.1]])


def test_one_hot_rows_and_scores_keep_a_class_for_every_column():
    expected = [[1, 1, 0], [0, 1, 0], [0, 0, 0]]
    assert cells(np.eye(3)[[0, 1, 0]], SCORES) == expected
    assert cells([0, 1, 0], np.log(SCORES).tolist()) == expected
    assert cells(np.eye(3, dtype=bool)[[0, 1, 0]], [[0], [1], [1]]) == expected
    assert cells([0, 1, 0], pd.Series(list(SCORES))) == expected
    assert cells([0, 1, 0], pd.arrays.ArrowExtensionArray(pa.array(list(SCORES)))) == expected


def test_score_column_j_is_class_j():
    expected = [[1, 1, 0], [0, 1, 0], [0, 0, 0]]
    assert cells(["z", "a", "z"], SCORES, ["z", "a", "m"]) == expected
    assert cells([30, 10, 30], SCORES, [30, 10, 20]) == expected
    assert cells([0, 1, 0], SCORES, {"m": 2, "z": 0, "a": 1}) == expected


def test_frames_of_scores_are_matched_by_column_name():
    t = ["z", "a", "z"]
    scores = pd.DataFrame(SCORES, columns=["z", "a", "m"])
    expected = confusion_matrix(t, ["z", "a", "a"], ["a", "m", "z"])
    assert confusion_matrix(t, scores, ["a", "m", "z"]) == expected
    assert confusion_matrix([2, 0, 2], scores, ["a", "m", "z"]) == expected
    assert confusion_matrix(t, scores).reorder(expected.classes) == expected
    assert confusion_matrix(pd.get_dummies(t), scores).reorder(expected.classes) == expected


def test_score_columns_with_other_names_go_by_position():
    scores = pd.DataFrame(SCORES, columns=["p0", "p1", "p2"])
    assert confusion_matrix([0, 1, 0], scores) == confusion_matrix([0, 1, 0], SCORES)


ONE_HOT = pd.DataFrame(np.eye(2), columns=["a", "b"])


@pytest.mark.parametrize(
    ("t", "p", "options", "message"),
    [
        ([0, 1, 1], [0, 1], {}, "3 items and y_pred has 2"),
        ([], [], {}, "empty"),
        (np.array([], int), np.array([], int), {}, "empty"),
        (list("aab"), ["a", None, None], {}, "2 predicted labels are missing.*position 1"),
        (["a", float("nan")], ["a", "a"], {}, "1 actual label is missing.*position 1"),
        ([["a"], [float("nan")]], ["a", "a"], {}, "1 actual label is missing"),
        (list("aaaab"), list("acccb"), {"classes": ["a", "b"]}, "3 predicted.*'c' at position 1"),
        (["bird"], ["brid"], {"classes": ["bird", "cat"]}, "Did you mean 'bird'"),
        (
            [0, 1, 1],
            [0.2, 0.7, 0.9],
            {},
            r"predicted labels look like scores \(0.2, .*threshold=0.5",
        ),
        ([0, 1], [0.2, 0.7], {"classes": ["a", "b"]}, "threshold=0.5"),
        ([0.2, 0.7], [0, 1], {}, "actual labels look like scores.*Swap"),
        ([0, 1], [0.2, np.nan], {"threshold": 0.5}, "1 predicted label is missing.*position 1"),
        ([0, 1], [0.2, 0.7], {"threshold": np.nan}, "threshold is nan"),
        (["a", "b"], [0.2, 0.7], {"threshold": 0.5}, "positive='b'"),
        ([1, 2], [0.2, 0.7], {"threshold": 0.5}, "positive=2"),
        ([0, 1, 2], [0.2, 0.7, 0.1], {"threshold": 0.5}, "two classes, but there are 3"),
        ([0, 1, 2], SCORES, {"threshold": 0.5}, r"one column.*y_pred\[:, 1\]"),
        (list("abc"), SCORES, {}, "Pass classes in column order"),
        ([1, 2, 3], SCORES, {}, "first 3 at position 2.*columns of scores stand for 0, 1, 2"),
        ([0, 1, 1], SCORES, {"classes": ["a", "b"]}, "3 columns, but there are 2 classes"),
        ([0, 1], [[0.1, 0.9], [0.8, np.nan]], {}, "1 predicted label is missing"),
        (ONE_HOT, ONE_HOT[["b", "a"]], {"classes": ["A", "B"]}, "'b' is out of place"),
        ([[1, 1], [0, 1]], [[1, 0], [0, 1]], {}, "row 0 marks 2.*multilabel_confusion_matrices"),
        ([0, 1], [[1, 0], [0, 0]], {}, "y_pred is not one-hot: row 1 marks 0"),
        ([0, 1], [0, 1], {"sample_weight": [1]}, r"shape \(1,\), but there are 2 items"),
        ([0, 1], [0, 1], {"sample_weight": [1, -2]}, "first -2 at position 1"),
        ([0, 1], [0, 1], {"sample_weight": [1, None]}, "first nan at position 1"),
        ([255], [0], {"ignore": 255}, "Every item is ignored"),
        (["cat"], ["cat"], {"positive": "cta"}, "no class 'cta'.*Did you mean 'cat'"),
    ],
)
def test_bad_values_are_refused_with_cause_and_fix(t, p, options, message):
    with pytest.raises(ValueError, match=message):
        confusion_matrix(t, p, **options)


@pytest.mark.parametrize(
    ("t", "p", "options", "message"),
    [
        ([1, 2], ["1", "2"], {}, r"1 \(int\) and '1' \(str\)"),
        ([1, "1"], [1, 1], {}, "mix numbers and text"),
        ([0, 255], [0, 0], {"ignore": "255"}, "labels and ignore mix"),
        ("ab", "ab", {}, "y_true must hold values in order"),
        ({0, 1}, [0, 1], {}, "the set"),
        ([0], None, {}, "y_pred must hold values in order"),
        ([{"a"}], [{"a"}], {}, "multilabel_confusion_matrices"),
        ([0, 1], ["a", "b"], {"threshold": 0.5}, "must hold numbers"),
        ([0, 1], [0.1, 0.9], {"threshold": "0.5"}, "threshold must be a number"),
    ],
)
def test_wrong_kinds_are_refused(t, p, options, message):
    with pytest.raises(TypeError, match=message):
        confusion_matrix(t, p, **options)


def test_a_position_in_a_message_counts_ignored_items_and_earlier_runs():
    t = np.zeros(BLOCK_ITEMS + 10, int)
    p = t.copy()
    t[:3], p[:3], p[BLOCK_ITEMS + 4 :] = 255, 9, 9
    with pytest.raises(ValueError, match=f"6 predicted labels.*9 at position {BLOCK_ITEMS + 4}"):
        confusion_matrix(t, p, [0, 1], ignore=255)


def test_pairs_count_as_their_items_would():
    t, p, n = ["b", "a", "a", "b"], ["b", "a", "b", "b"], [3, 2, 1, 1]
    assert from_pairs(t, p, n) == confusion_matrix(np.repeat(t, n), np.repeat(p, n))
    assert from_pairs(t, p, n, weighted=True) == confusion_matrix(t, p, sample_weight=n)
    assert from_pairs([0], [0], [2**53 + 1]).total == 2**53 + 1


def test_messages_about_pairs_count_items_and_give_no_position():
    with pytest.raises(ValueError, match=r"^40 predicted labels are not .* the first 'c'\. "):
        from_pairs(["a", "a"], ["a", "c"], [2, 40], ["a", "b"])


@pytest.mark.parametrize(
    ("labels", "classes"), [([0, 1], ["void", "road"]), (["v", "r"], {"v": "void", "r": "road"})]
)
def test_ignoring_a_class_by_its_name_asks_for_its_label(labels, classes):
    with pytest.raises(ValueError, match=f"Pass ignore={labels[0]!r}"):
        confusion_matrix(labels, labels, classes, ignore="void")


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pd.Categorical, pl.Series, pa.array])
@pytest.mark.parametrize("blank", ["", " \t"])
def test_blank_text_is_missing_unless_it_is_named(kind, blank):
    t, p = kind(["y", "y", "n", "n", blank, blank]), kind(["y", "n", "n", "y", blank, blank])
    with pytest.raises(ValueError, match=r"2 actual labels are missing.*position 4"):
        confusion_matrix(t, p)
    assert cells(t, p, ["y", "n", blank]) == [[1, 1, 0], [1, 1, 0], [0, 0, 2]]
    assert cells(t, p, ignore=blank) == cells(t, p, ignore=np.nan) == [[1, 1], [1, 1]]
    assert confusion_matrix(t, p, background=blank).counts[0, 0] == 2
    cm = confusion_matrix(list("yynnnn"), p, abstain="none")
    assert (cm.classes, cm.where(list("yynnnn"), p, "n", "none").tolist()) == (
        ("n", "y", "none"),
        [4, 5],
    )


def test_text_is_compared_exactly():
    labels = ["Apple", "apple", "a  b", "a b"]
    assert len(confusion_matrix(labels, labels).classes) == 4


@pytest.mark.parametrize("repeats", [1, 3, 3000])
@pytest.mark.parametrize(
    ("t", "p", "disjoint"),
    [([0, 1], [2, 3], False), (["a", "b"], ["x", "y"], True), (["a", "b"], [0, 0], True)],
)
def test_the_shape_does_not_depend_on_the_number_of_items(repeats, t, p, disjoint):
    assert confusion_matrix(t * repeats, p * repeats).disjoint == disjoint


@pytest.mark.parametrize(
    "kind",
    [
        list,
        lambda x: pd.Series(x, dtype="Int64"),
        pl.Series,
        pa.array,
        lambda x: pa.chunked_array([x]),
    ],
)
def test_large_ids_beside_a_missing_one_stay_exact(kind):
    a, b = 2**53, 2**53 + 1
    cm = confusion_matrix(kind([a, b, b]), kind([a, b, None]), abstain="none")
    assert (cm.classes, cm.tp.tolist()) == ((a, b, "none"), [1, 1, 0])


def test_large_counts_stay_exact_when_rows_are_combined():
    counts = [2**53, *[1] * 5001]
    assert from_pairs([0] * 5002, [0] * 5002, counts, subject=[1] * 5002).total == 2**53 + 5001


@pytest.mark.parametrize("kind", [list, pd.Series, pl.Series, pa.array])
def test_a_decimal_equal_to_the_threshold_is_negative(kind):
    assert cells([0, 1], kind([Decimal("0.30"), Decimal("0.31")]), threshold=0.3) == [
        [1, 0],
        [0, 1],
    ]


def test_there_is_one_limit_on_different_answers():
    answers = [f"answer {i}" for i in range(50_001)]
    options = {"classes": ["a"], "abstain": "none"}
    assert cells(["a"] * 50_000, answers[1:], **options) == [[0, 50_000], [0, 0]]
    with pytest.raises(ValueError, match="more than 50,000 different predicted labels"):
        confusion_matrix(["a"] * 50_001, answers, **options)


def test_groups_share_their_classes_and_whether_negatives_were_counted():
    rows = [
        ("O", "O", 5, "b"),
        ("LOC", "O", 1, "b"),
        ("PER", "PER", 3, "a"),
        ("O", "PER", 1, "a"),
        ("pad", None, 9, "c"),
    ]
    t, p, n, by = zip(*rows, strict=True)
    found = from_pairs(t, p, n, by=by, subject=[1, 2, 3, 3, 4], background="O", ignore="pad")
    assert {cm.classes for cm in found.values()} == {("LOC", "O", "PER")}
    assert {name: (cm.total, cm.n_subjects) for name, cm in found.items()} == {
        "a": (4, 1),
        "b": (6, 2),
        "c": (0, 0),
    }
    a = found["a"]
    for cm in (a, a + a, a.reorder("f1"), a.focus(["PER"]), a.one_vs_rest("PER")):
        assert cm.metric("accuracy") == 0.75


@pytest.mark.parametrize("seed", range(30))
def test_the_shortcut_for_batches_agrees_with_the_full_steps(seed):
    rng = np.random.default_rng(seed)
    k = rng.choice([2, 7, 300])
    t, p = rng.integers(k, size=(2, rng.choice([2, 9, 500]))) * rng.choice([1, 3]) + rng.integers(2)
    classes = [None, rng.permutation(3 * k).tolist()][seed % 2]
    if seed % 3 == 0:
        t, p, classes = (x if x is None else [f"c{i}" for i in x] for x in (t, p, classes))
    elif seed % 3 == 1:
        p = rng.random((len(t), 3 * k))
    short, full = confusion_matrix(t, p, classes), confusion_matrix(tuple(t), p, classes)
    assert (short, short._schema) == (full, full._schema)


def test_equal_labels_of_an_earlier_call_do_not_change_the_names():
    for labels in ([0, 1], [False, True], np.array([0, 1]), np.array([False, True])):
        names = tuple(map(str, labels))
        assert confusion_matrix(labels, labels).names == names
        assert confusion_matrix(labels, [0.2, 0.7], threshold=0.5).names == names
        assert confusion_matrix([0, 1], [0, 1], list(labels)).names == names
