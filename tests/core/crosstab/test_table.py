"""Ready tables: arrays, data frames and rates."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.stats.catalog import METRICS

GRADES = np.array([[80, 10, 10], [10, 90, 10], [20, 10, 70]])
T, P = list("aabbbc"), list("abbbaa")


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.float16, np.float32, object])
def test_whole_values_become_int64(dtype):
    cm = ConfusionMatrix(GRADES.astype(dtype))
    assert (cm.counts.dtype, cm.total, cm.weighted) == (np.int64, 310, False)


def test_predicted_rows_are_transposed():
    assert ConfusionMatrix(GRADES.T, rows="predicted") == ConfusionMatrix(GRADES)


@pytest.mark.parametrize(
    "classes", [["a", "b", "c"], {2: "c", 0: "a", 1: "b"}, {"c": 3, "a": 1, "b": 2}]
)
def test_classes_name_a_bare_table_by_position(classes):
    cm = ConfusionMatrix(GRADES, classes)
    assert (cm.classes, cm.counts.tolist()) == (("a", "b", "c"), GRADES.tolist())


@pytest.mark.parametrize(
    "frame",
    [
        pd.crosstab(pd.Series(T), pd.Series(P)),
        pd.crosstab(pd.Series(T), pd.Series(P), margins=True),
        pd.crosstab(pd.Series(T), pd.Series(P)).assign(Total=[2, 3, 1]),
        pd.crosstab(pd.Series(T), pd.Series(P))[["b", "a"]].astype("Int64"),
        pd.crosstab(pd.Series(T), pd.Series(P)).reset_index(),
        pd.DataFrame(confusion_matrix(T, P).counts, columns=list("abc")),
        pd.DataFrame(confusion_matrix(T, P).counts, index=list("abc")),
        pl.DataFrame({"actual": list("abc"), "b": [1, 2, 0], "a": [1, 1, 1]}),
        confusion_matrix(T, P).to_frame(),
    ],
)
def test_a_frame_is_aligned_by_name(frame):
    assert ConfusionMatrix(frame) == confusion_matrix(T, P)


@pytest.mark.parametrize(
    "frame",
    [
        pd.crosstab(pd.Series([0, 1, 1]), pd.Series([0, 2, 2])),
        pd.crosstab(pd.Series([0, 1, 1]), pd.Series([0, 2, 2]), margins=True),
        pd.DataFrame([[1, 0], [0, 2]], pd.Index([0, 1], name="actual"), ["0", "2"]),
        pl.DataFrame({"actual": [0, 1], "0": [1, 0], "2": [0, 2]}),
    ],
)
def test_a_square_frame_of_different_ids_is_aligned_too(frame):
    assert ConfusionMatrix(frame, list("abc")).counts.tolist() == [[1, 0, 0], [0, 0, 2], [0, 0, 0]]


def test_classes_order_a_frame_and_do_not_rename_it():
    frame = confusion_matrix(T, P).to_frame()
    assert ConfusionMatrix(frame, list("cba")) == confusion_matrix(T, P, list("cba"))


@pytest.mark.parametrize("table", [[[5, 1], [2, 9]], [[5, 1], [5, 1]]])
def test_a_class_named_like_a_total_stays(table):
    names = ["none", "all"]
    assert ConfusionMatrix(pd.DataFrame(table, names, names)).counts.tolist() == table


def test_a_frame_with_predicted_rows_is_read_by_its_titles():
    frame = confusion_matrix(T, P).to_frame().T
    assert ConfusionMatrix(frame, rows="predicted") == confusion_matrix(T, P)
    assert ConfusionMatrix(frame) == confusion_matrix(T, P)
    assert ConfusionMatrix(frame, rows="actual") == confusion_matrix(P, T)


@pytest.mark.parametrize("by", ["true", "pred", "all"])
@pytest.mark.parametrize(("scale", "decimals"), [(1, 16), (1, 2), (100, 1)])
def test_rates_are_recognised_and_kept_as_given(by, scale, decimals):
    rates = np.round(ConfusionMatrix(GRADES).normalized(by) * scale, decimals)
    cm = ConfusionMatrix(rates)
    assert cm.values == by
    assert np.array_equal(cm.normalized(by), rates / scale)


@pytest.mark.parametrize(
    ("table", "values"),
    [
        ([[0.52, 0.48], [0.48, 0.52]], "true"),
        ([[0.5, 0.5], [0, 0]], "true"),
        ([[1, 0], [np.nan, np.nan]], "true"),
        ([[0.25, np.nan], [0.75, np.nan]], "pred"),
        ([[90, 10], [20, 80]], "counts"),
        ([[1.0, 0.0], [0.0, 1.0]], "counts"),
        ([[0.9, 0.6], [0, 2.5]], "counts"),
        ([[0.5, 0.6], [0.2, 0.7]], "counts"),
    ],
)
def test_what_a_table_holds(table, values):
    assert ConfusionMatrix(table).values == values


def test_rates_of_many_classes_are_recognised_when_small_ones_round_to_zero():
    rates = np.full((50, 50), 0.004) + 0.8 * np.eye(50)
    assert ConfusionMatrix(rates.round(2)).values == "true"


def test_values_overrides_the_guess():
    assert ConfusionMatrix([[90, 10], [20, 80]], values="true").metric("recall").tolist() == [
        0.9,
        0.8,
    ]
    assert ConfusionMatrix([[0.5, 0.5], [0, 1]], values="counts").metric("accuracy") == 0.75


def test_an_empty_row_of_rates_stays_undefined():
    cm = ConfusionMatrix([[0.75, 0.25], [np.nan, np.nan]])
    np.testing.assert_array_equal(cm.normalized("true"), [[0.75, 0.25], [np.nan, np.nan]])
    assert cm.totals("true").tolist() == [[1], [0]]


@pytest.mark.parametrize("table", [GRADES, [[50, 3], [7, 11]]])
@pytest.mark.parametrize(
    ("by", "kept"), [("true", "recall"), ("pred", "precision"), ("all", "mcc")]
)
def test_each_metric_of_rates_is_right_or_refused(table, by, kept):
    counts = ConfusionMatrix(table)
    rates = ConfusionMatrix(counts.normalized(by))
    given, refusals = {}, []
    for name in METRICS:
        try:
            given[name] = rates.metric(name)
        except ValueError as error:
            refusals.append(str(error))
    assert kept in given
    assert ("accuracy" in given) == (by == "all")
    assert refusals
    assert all("needs counts" in message for message in refusals)
    for name, value in given.items():
        assert value == pytest.approx(counts.metric(name)), name


@pytest.mark.parametrize(
    "task",
    [
        lambda cm: cm + cm,
        lambda cm: cm.interval("recall"),
        lambda cm: cm.merge({"x": [0, 1]}),
        lambda cm: cm.focus(2),
        lambda cm: cm.one_vs_rest(0),
        lambda cm: cm.normalized("pred"),
        lambda cm: cm.tp,
    ],
)
def test_what_needs_the_lost_counts_is_refused(task):
    with pytest.raises(ValueError, match=r"needs counts.*shares of each actual class"):
        task(ConfusionMatrix(ConfusionMatrix(GRADES).normalized("true")))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([], {}, "empty"),
        ([[1, 2, 3], [4, 5, 6]], {}, r"square.*\(2, 3\)"),
        (pd.DataFrame(np.ones((2, 3))), {}, "square"),
        (pd.DataFrame({"y": [0, 1, 1], "p": [0, 1, 0]}), {}, r"confusion_matrix\(y_true"),
        (np.ones((3, 2, 2)), {}, "3 matrices"),
        ([[1, 2], [3]], {}, "differ in length"),
        ([[1, -2], [3, 4]], {}, "-2 at row 0, column 1"),
        ([[1, 2], [np.nan, 4]], {}, "nan at row 1, column 0"),
        ([[5, 2], [np.nan, np.nan]], {}, "nan at row 1"),
        ([[1, np.inf], [3, 4]], {}, "inf at row 0"),
        (GRADES, {"classes": ["a", "b"]}, "2 names.*3 classes"),
        (np.eye(2), {"classes": {"c": "cat", "d": "dog"}}, "no labels to match"),
        (GRADES, {"rows": "true"}, "'actual', 'predicted'"),
        (GRADES, {"values": "count"}, "Did you mean 'counts'"),
        ([[5, 1], [40, 9]], {"values": "true"}, "one sum is 6"),
        (ConfusionMatrix(GRADES), {"rows": "predicted"}, "ConfusionMatrix already"),
        (pd.DataFrame(np.eye(2), ["is a", "is b"], ["as a", "as b"]), {}, "under different names"),
        (pd.DataFrame(np.eye(2), ["a", "a"], ["a", "b"]), {}, "2 rows are named 'a'"),
        (pd.crosstab(pd.Series(T), pd.Series(P), margins=True, normalize="index"), {}, "'All'"),
    ],
)
def test_bad_tables_are_refused(table, options, message):
    with pytest.raises(ValueError, match=message):
        ConfusionMatrix(table, **options)


def test_text_is_not_a_count():
    with pytest.raises(TypeError, match="must hold numbers, but holds '1'"):
        ConfusionMatrix([["1", "2"], ["3", "4"]])


CELLS = [[5, 1], [2, 9]]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(CELLS, ["a", "b"], ["a", "b"]).rename_axis(index="net", columns="Reference"),
        pd.DataFrame(CELLS, ["a", "b"], ["a", "b"]).rename_axis("Predicted label").reset_index(),
        pd.DataFrame(CELLS, ["pred_a", "pred_b"], ["true_a", "true_b"]),
        pd.DataFrame(CELLS, ["a", "b"], ["Actual a", "Actual b"]),
        pl.DataFrame({"prediction": ["a", "b"], "a": [5, 2], "b": [1, 9]}),
    ],
)
def test_any_name_that_says_rows_are_predicted_is_heeded(frame):
    cm = ConfusionMatrix(frame)
    assert (cm.classes, cm.counts.T.tolist()) == (("a", "b"), CELLS)


def test_the_words_actual_and_predicted_are_no_part_of_a_class():
    cm = ConfusionMatrix(pd.DataFrame(CELLS, ["Actual 0", "Actual 1"], ["Pred 1", "Pred 0"]))
    assert (cm.classes, cm.counts.tolist(), cm.positive) == ((0, 1), [[1, 5], [9, 2]], 1)


@pytest.mark.parametrize("side", ["index", "columns"])
def test_default_numbers_are_not_matched_with_ids_in_another_order(side):
    frame = pd.DataFrame(CELLS, **{side: [1, 0]})
    with pytest.raises(ValueError, match="default numbers"):
        ConfusionMatrix(frame)
    assert ConfusionMatrix(frame.rename_axis(index="actual", columns="predicted")).tp.sum() == 3


def test_a_table_can_be_told_its_positive_class():
    cm = ConfusionMatrix(CELLS, ["ill", "well"], positive="ill")
    assert (cm.positive, cm.counts.tolist()) == ("ill", CELLS)
    assert ConfusionMatrix(cm, positive="well").positive == "well"
    with pytest.raises(ValueError, match="Did you mean 'ill'"):
        ConfusionMatrix(cm, positive="il")
    with pytest.raises(ValueError, match="not one class"):
        ConfusionMatrix(ConfusionMatrix(GRADES).focus(1), positive="other")


@pytest.mark.parametrize("size", [95, 100, 105])
@pytest.mark.parametrize("by", ["true", "pred"])
def test_a_hundred_rows_of_shares_are_not_percent_of_all(size, by):
    counts = np.random.default_rng(size).poisson(0.3, (size, size)) + 60 * np.eye(size)
    assert ConfusionMatrix(ConfusionMatrix(counts).normalized(by).round(6)).values == by


def test_shares_go_by_the_side_that_fits_better():
    rates = np.array([[0.91, 0.08], [0.09, 0.92]])
    assert (ConfusionMatrix(rates).values, ConfusionMatrix(rates.T).values) == ("pred", "true")


def test_an_xarray_is_read_by_its_dimensions():
    xr = pytest.importorskip("xarray")
    dims, cells = ("predicted", "actual"), np.transpose(CELLS)
    assert ConfusionMatrix(xr.DataArray(cells, dims=dims)).counts.tolist() == CELLS
    named = xr.DataArray(cells, [list("ab"), list("ab")], dims)
    assert ConfusionMatrix(named) == ConfusionMatrix(CELLS, list("ab"))
    assert ConfusionMatrix(named.drop_vars("actual")) == ConfusionMatrix(named)
    assert ConfusionMatrix(xr.DataArray(CELLS), list("ab")).counts.tolist() == CELLS


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("Recall", [0.83, 0.82]),
        ("Recall (%)", [83.3, 81.8]),
        ("Producer's accuracy", [5 / 6, 9 / 11]),
        ("support", [6, 11]),
        ("Total points", [6, 11]),
    ],
)
def test_a_margin_is_dropped_only_if_its_numbers_confirm_it(name, column):
    frame = pd.DataFrame(CELLS, list("ab"), list("ab"))
    assert ConfusionMatrix(frame.assign(**{name: column})) == ConfusionMatrix(frame)
    wrong = frame.assign(**{name: [1, 2]})
    with pytest.raises(ValueError, match=r"classes=\['a', 'b'\]"):
        ConfusionMatrix(wrong)
    assert ConfusionMatrix(wrong, list("ab")) == ConfusionMatrix(frame)
    assert ConfusionMatrix(wrong, [*"ab", name]).total == 20


UNSURE = [[80, 8, 12], [10, 170, 20]]


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (pd.DataFrame(UNSURE, ["ill", "well"], ["ill", "well", "Indeterminate"]), {}),
        (pd.DataFrame(UNSURE, columns=["ill", "well", "Indeterminate"]), {}),
        (pd.DataFrame(UNSURE, index=["ill", "well"]), {}),
        (UNSURE, {"classes": ["ill", "well"]}),
        (np.transpose(UNSURE), {"classes": ["ill", "well"], "rows": "predicted"}),
    ],
)
def test_a_column_for_no_answer_needs_no_row(table, options):
    cm = ConfusionMatrix(table, abstain="Indeterminate", **options)
    assert cm.classes == ("ill", "well", "Indeterminate")
    assert cm.metric("macro_f1") == pytest.approx(0.871, abs=5e-4)
    assert cm.metric("specificity")[0] == pytest.approx(0.85)


@pytest.mark.parametrize("clusters", [[0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 3, 3], list("xxyyyy")])
@pytest.mark.parametrize("margins", [False, True])
def test_a_crosstab_of_different_things_is_a_rectangle(clusters, margins):
    sides = pd.Series(T, name="species"), pd.Series(clusters, name="cluster")
    cm = ConfusionMatrix(pd.crosstab(*sides, margins=margins))
    assert cm.disjoint
    assert cm == confusion_matrix(T, clusters)


@pytest.mark.parametrize(
    ("rows", "columns"), [("real_", "pred_"), ("is ", "predicted as "), ("true_", "model_")]
)
def test_any_word_opposite_an_axis_word_is_no_part_of_a_class(rows, columns):
    frame = pd.DataFrame(CELLS, list("ab"), list("ab"))
    marked = frame.add_prefix(rows, axis=0).add_prefix(columns)
    assert ConfusionMatrix(marked) == ConfusionMatrix(marked.T) == ConfusionMatrix(frame)


def test_numbered_clusters_are_not_the_classes_with_those_numbers():
    frame = pd.DataFrame(CELLS, ["true_0", "true_1"], ["cluster_0", "cluster_1"])
    assert ConfusionMatrix(frame, rows="actual").disjoint


@pytest.mark.parametrize(
    "table",
    [
        np.ma.masked_array(GRADES, np.eye(3)),
        np.where(np.eye(3), np.nan, GRADES),
        pd.DataFrame(GRADES, list("abc"), list("abc")).mask(np.eye(3, dtype=bool)),
    ],
)
def test_a_masked_diagonal_is_not_told_to_become_zero(table):
    with pytest.raises(ValueError, match="Pass the matrix with its diagonal") as error:
        ConfusionMatrix(table)
    assert "0" not in str(error.value)


@pytest.mark.parametrize(("size", "accuracy"), [(10, 0.93), (10, 0.96), (20, 0.8), (30, 0.5)])
def test_coarsely_rounded_shares_of_all_items_give_no_metrics(size, accuracy):
    shares = (accuracy * np.eye(size) + (1 - accuracy) / (size - 1) * (1 - np.eye(size))) / size
    cm = ConfusionMatrix(shares.round(2))
    assert np.array_equal(cm.normalized("all"), shares.round(2))
    with pytest.raises(ValueError, match="round"):
        cm.metric("accuracy")
    assert ConfusionMatrix(shares.round(6)).metric("accuracy") == pytest.approx(accuracy, abs=1e-3)


def test_the_order_of_a_table_counts_as_stated_only_if_someone_chose_it():
    grades = ["low", "mid", "high"]
    frame = pd.DataFrame(GRADES, grades, grades)
    assert ConfusionMatrix(frame).ordered
    assert not ConfusionMatrix(frame.sort_index().sort_index(axis=1)).ordered
    assert not ConfusionMatrix(frame.iloc[:2, 1:]).ordered
    index = pd.CategoricalIndex(list("abc"), ordered=True)
    assert ConfusionMatrix(pd.DataFrame(GRADES, index, index)).ordered
