"""The matrix as a value: immutability, equality, printing, normalising and adding."""

import copy
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.core.coerce import align, as_matrix

TABLE = [[80, 10, 10], [10, 90, 10], [20, 10, 70]]
GRADES = ConfusionMatrix(TABLE, ["A", "B", "C"])


@pytest.mark.parametrize("table", [np.array(TABLE), np.array(TABLE, float), np.eye(3) * 100 / 3])
def test_the_callers_table_and_names_are_neither_changed_nor_kept(table):
    before, names = table.copy(), ["A", "B", "C"]
    cm = ConfusionMatrix(table, names)
    assert np.array_equal(table, before)
    table[0, 0], names[0] = 7, "Z"
    assert cm == ConfusionMatrix(before, ["A", "B", "C"])


@pytest.mark.parametrize(
    "cm",
    [
        GRADES,
        GRADES + GRADES,
        GRADES.focus(["A"]),
        pickle.loads(pickle.dumps(GRADES)),
        copy.deepcopy(GRADES),
        confusion_matrix([0, 1], [0, 1], sample_weight=[1.0, 2.0]),
    ],
)
def test_nothing_handed_out_can_change_a_matrix(cm):
    for array in (cm.counts, np.asarray(cm), cm.actual_totals, cm.predicted_totals, cm.tp):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    with pytest.raises(AttributeError, match="cannot be changed"):
        cm.counts = None
    before = cm.counts.tolist(), cm.fn.tolist()
    for array in (cm.metric("fn"), cm.fraction("fnr")[0], np.array(cm), cm.normalized("all")):
        array[...] = -1
    frame = cm.to_frame()
    frame.iloc[0, 0] = -1
    assert (cm.counts.tolist(), cm.fn.tolist()) == before


def test_equality_and_pickling_cover_everything_a_matrix_says():
    different = [
        GRADES,
        ConfusionMatrix(TABLE),
        GRADES.reorder(["C", "B", "A"]),
        GRADES.focus(["A", "B"]),
        ConfusionMatrix(TABLE, ["A", "B", "other"]),
        ConfusionMatrix(np.eye(2)),
        ConfusionMatrix(np.eye(2)[::-1]),
        ConfusionMatrix(np.eye(2), values="true"),
        confusion_matrix([0, 1], [0, 1], sample_weight=[1, 1]),
        confusion_matrix([0, 1], [0, 1], positive=0),
    ]
    copies = pickle.loads(pickle.dumps(different))
    assert np.array_equal([[a == b for a in different] for b in copies], np.eye(len(copies)))
    assert len({*different, *copies}) == len(different)


def test_a_small_matrix_prints_whole_and_aligned():
    assert repr(ConfusionMatrix([[149, 1], [0, 2_000_000]], ["猫", "dog"])).splitlines() == [
        "ConfusionMatrix: 2 classes, 2,000,150 items",
        "actual \\ predicted   猫      dog",
        "猫                  149        1",
        "dog                   0  2000000",
    ]


def test_a_large_matrix_prints_its_corners():
    names = [f"a very long name for class number {i}" for i in range(300)]
    lines = repr(ConfusionMatrix(np.diag(np.arange(300)), names)).splitlines()
    assert len(lines) <= 13
    assert max(map(len, lines)) <= 120
    assert "300 classes" in lines[0]
    assert lines[-1].count("299") == 2
    assert any(line.startswith("...") for line in lines)


def test_printing_says_when_cells_are_not_items():
    assert "total weight 4\n" in repr(ConfusionMatrix([[0.9, 0.6], [0, 2.5]]))
    assert "shares of each actual class" in repr(ConfusionMatrix([[0.9, 0.1], [0, 1]]))


@pytest.mark.parametrize("by", ["true", "pred", "all"])
def test_normalising_agrees_with_scikit_learn(by):
    t, p = np.random.default_rng(0).integers(0, 5, (2, 100))
    assert np.allclose(
        confusion_matrix(t, p).normalized(by), sk.confusion_matrix(t, p, normalize=by)
    )


def test_an_empty_row_or_column_has_no_shares():
    cm = ConfusionMatrix([[2, 0], [0, 0]])
    np.testing.assert_array_equal(cm.normalized("true"), [[1, 0], [np.nan, np.nan]])
    np.testing.assert_array_equal(cm.normalized("pred"), [[1, np.nan], [0, np.nan]])
    with pytest.raises(ValueError, match="'true', 'pred', 'all'"):
        cm.normalized("rows")


@pytest.mark.parametrize("prefix", [None, "c"])
def test_batches_that_see_different_classes_sum_to_the_whole(prefix):
    labels = np.random.default_rng(0).integers(0, 15, (2, 60))
    t, p = labels if prefix is None else np.strings.add(prefix, labels.astype(str))
    batches = [confusion_matrix(t[i : i + 3], p[i : i + 3]) for i in range(0, 60, 3)]
    assert sum(batches) == confusion_matrix(t, p)


def test_adding_goes_by_name_and_keeps_a_given_order():
    first = confusion_matrix([0, 0], [0, 0], ["low", "high"])
    second = confusion_matrix([0], [1], ["high", "low"])
    total = first + second
    assert (total.classes, total.counts.tolist()) == (("low", "high"), [[2, 0], [1, 0]])
    assert total.positive is None
    assert (confusion_matrix(["high"], ["high"]) + first).classes == ("low", "high")


def test_a_sum_is_weighted_if_either_part_is():
    plain = confusion_matrix([0], [0])
    assert (plain + confusion_matrix([0], [0], sample_weight=[2])).weighted
    assert not (plain + plain).weighted


def test_a_bare_table_of_zeros_accumulates_ids():
    total = ConfusionMatrix(np.zeros((3, 3))) + confusion_matrix([2], [2])
    assert total.tp.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("first", "second", "error", "message"),
    [
        (ConfusionMatrix(np.eye(2)), ConfusionMatrix(TABLE), ValueError, "2 x 2 without.*3 x 3"),
        (GRADES, ConfusionMatrix(TABLE), ValueError, "without class names"),
        (GRADES, confusion_matrix([0], [0]), TypeError, "numbers as classes"),
        (GRADES, TABLE, TypeError, "only to another"),
        (1, GRADES, TypeError, "only to another"),
        (GRADES.focus(["A"]), GRADES, ValueError, "focus afterwards"),
    ],
)
def test_what_cannot_be_aligned_is_not_added(first, second, error, message):
    with pytest.raises(error, match=message):
        first + second


def test_a_batch_is_not_added_to_an_array_by_position():
    total = np.zeros((3, 3))
    with pytest.raises(TypeError, match="only to another"):
        total += confusion_matrix([2], [2])


def test_one_vs_rest():
    cm = GRADES.one_vs_rest("C")
    assert cm.counts.tolist() == [[190, 20], [30, 70]]
    assert (cm.classes, cm.positive) == (("not C", "C"), "C")
    flipped = ConfusionMatrix([[1, 2], [3, 4]]).one_vs_rest(0)
    assert (flipped.classes, flipped.positive) == ((1, 0), 0)
    assert flipped.counts.tolist() == [[4, 3], [2, 1]]


def test_align_works_on_rates():
    first, second = align([ConfusionMatrix([[0.75, 0.25], [0, 1]], ["C", "A"]), GRADES])
    assert second == GRADES
    assert first.values == "true"
    np.testing.assert_array_equal(first.metric("recall"), [1, np.nan, 0.75])


def test_focused_matrices_align_only_on_the_same_classes():
    first, second = align([GRADES.focus(["A", "B"]), GRADES.focus(["B", "A"])])
    assert first == second
    with pytest.raises(ValueError, match="focus afterwards"):
        align([GRADES.focus(["A"]), GRADES.focus(["B"])])


@pytest.mark.parametrize("labels", [[0, 1, 1], ["a", "b"], np.array([0, 1])])
def test_labels_given_to_a_figure_get_the_right_call(labels):
    with pytest.raises(ValueError, match=r"confusion_matrix\(y_true, y_pred\)"):
        as_matrix(labels, labels)


def html_rows(cm):
    table = ElementTree.fromstring(cm._repr_html_())
    return [[cell.text for cell in row] for row in table.iter("tr")]


def test_a_notebook_shows_a_table_with_names_as_text():
    names = ["<script>x</script>", 'a & "b"']
    cm = ConfusionMatrix([[3, 1], [0, 2]], names, background=names[0])
    assert html_rows(cm) == [
        ["actual \\ predicted", *names],
        [names[0], "3", "1"],
        [names[1], "0", "2"],
    ]
    assert "<script" not in cm._repr_html_()


def test_a_notebook_shows_the_corners_of_a_large_matrix():
    rows = html_rows(ConfusionMatrix(np.diag(np.arange(2000))))
    assert (len(rows), len(rows[0]), rows[-1][0], rows[-1][-1]) == (12, 12, "1999", "1999")


def test_shares_that_rounding_has_emptied_give_no_numbers():
    cm = ConfusionMatrix(0.09 * np.eye(10) + np.diag([0.01] * 4 + [0] * 5, 1))
    for each in (cm, cm.merge({"pair": [0, 1]}), cm.focus(3), pickle.loads(pickle.dumps(cm))):
        for task in (lambda cm: cm.metric("accuracy"), lambda cm: cm.normalized("true")):
            with pytest.raises(ValueError, match="rounded so coarsely"):
                task(each)
    assert np.isnan(cm.top_confusions()[0].share)
