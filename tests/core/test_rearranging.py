"""Reordering, merging, focusing and listing the top confusions."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.core.coerce import as_matrix, group_indices
from cmplot.core.groups import GroupTable
from cmplot.stats.catalog import METRICS
from cmplot.utils import blocks

T, P = np.random.default_rng(0).integers(0, 8, (2, 300))
NAMES = list("abcdefgh")
CM = confusion_matrix(T, P, NAMES)


def test_reorder_by_list_moves_names_with_their_rows():
    letters = np.array(NAMES)
    assert CM.reorder(NAMES[::-1]) == confusion_matrix(letters[T], letters[P], NAMES[::-1])


def test_reorder_by_metric_is_lowest_first_and_undefined_last():
    cm = ConfusionMatrix([[0, 0, 0], [0, 9, 1], [0, 5, 5]])
    assert cm.reorder("sensitivity").classes == (2, 1, 0)


@pytest.mark.parametrize(
    ("by", "message"),
    [
        (NAMES[:-1], "leaves out 'h'.*focus"),
        ([*NAMES, "a"], "'a' 2 times"),
        ([*NAMES, "z"], "no class 'z'"),
        ("accuracy", "per-class"),
        ("clusters", "Did you mean 'cluster'"),
    ],
)
def test_a_bad_order_is_refused(by, message):
    with pytest.raises(ValueError, match=message):
        CM.reorder(by)


@pytest.mark.parametrize(
    ("sizes", "inside", "noise"),
    [([2, 3, 4, 7], 4, 0.2), ([5] * 20, 3, 0.05), ([25] * 24, 1, 0.02)],
)
def test_clustering_recovers_planted_blocks(sizes, inside, noise):
    rng = np.random.default_rng(0)
    block = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    table = rng.poisson(np.where(block[:, None] == block, inside, noise))
    np.fill_diagonal(table, 60)
    cm = ConfusionMatrix(table).reorder("cluster")
    order = list(cm.classes)
    assert np.count_nonzero(np.diff(block[order])) == len(sizes) - 1
    assert np.array_equal(cm, table[np.ix_(order, order)])
    assert cm == ConfusionMatrix(table).reorder("cluster")


def test_clustering_lays_out_a_chain_of_neighbours():
    table = 50 * np.eye(9) + np.diag([3, 9, 4, 8, 2, 7, 5, 6], 1)
    shuffled = ConfusionMatrix(table).reorder([4, 7, 0, 2, 8, 5, 1, 6, 3])
    assert set(np.abs(np.diff(shuffled.reorder("cluster").classes))) == {1}


def test_clustering_leaves_a_matrix_without_errors_alone():
    cm = ConfusionMatrix(np.diag([3, 0, 2]))
    assert cm.reorder("cluster") == cm


@pytest.mark.parametrize(
    "groups",
    [
        {"odd": list("hfdb"), "even": set("aceg")},
        {name: "even" if name in "aceg" else "odd" for name in NAMES[::-1]},
        {i: "odd" if i % 2 else "even" for i in range(11, -1, -1)},
        {"odd": np.arange(1, 8, 2), "even": range(0, 8, 2), "unseen": ["z"]},
    ],
)
def test_merging_is_counting_by_group(groups):
    parity = np.array(["even", "odd"])
    assert CM.merge(groups) == confusion_matrix(parity[T % 2], parity[P % 2], ["odd", "even"])
    indices = [(name, at.tolist()) for name, at in group_indices(CM, groups).items()]
    assert indices == [("odd", [1, 3, 5, 7]), ("even", [0, 2, 4, 6])]


def test_a_class_in_no_group_stays():
    merged = CM.merge({"ab": ["a", "b"], "h": ["g"]})
    assert (merged.classes, merged.total) == (("ab", "h", "c", "d", "e", "f"), 300)
    assert merged.actual_totals[1] == (T >= 6).sum()


@pytest.mark.parametrize(
    ("groups", "error", "message"),
    [
        ({"x": ["a", "bb"]}, ValueError, "no class 'bb'.*Did you mean 'b'"),
        ({"x": ["a"], "y": ["a"]}, ValueError, "in both 'x' and 'y'"),
        ({"x": ["a"], "b": "y"}, ValueError, "mixes two spellings"),
        ({"a": None}, ValueError, "missing"),
        ({}, ValueError, "empty"),
        (["x"] * 8, TypeError, r"dict\(zip"),
    ],
)
def test_bad_groups_are_refused(groups, error, message):
    for task in (CM.merge, lambda groups: group_indices(CM, groups)):
        with pytest.raises(error, match=message):
            task(groups)


def test_focus_changes_no_metric_or_interval():
    focused = CM.focus(["f", "b"])
    assert (focused.classes, focused.rest, focused.total) == (("f", "b", "other"), 2, 300)
    assert focused.whole is CM
    for name, metric in METRICS.items():
        ours, whole = (
            np.array([cm.metric(name), *(cm.interval(name) if metric.interval else ())])
            for cm in (focused, CM)
        )
        if metric.per_class:
            assert np.isnan(ours[:, 2]).all() == (metric.unit != "count")
            ours, whole = ours[:, :2], whole[:, [5, 1]]
        assert np.array_equal(ours, whole), name
    assert focused.fraction("accuracy") == CM.fraction("accuracy")


def test_focus_on_a_number_takes_the_pairs_most_confused_and_keeps_them_adjacent():
    table = 100 * np.eye(9)
    table[0, 7], table[2, 5], table[5, 2], table[3, 4], table[1, 5] = 20, 15, 15, 18, 2
    cm = ConfusionMatrix(table)
    assert cm.focus(2).classes == (2, 5, "other")
    assert cm.focus(3).classes == (1, 5, 2, "other")
    assert cm.focus(4).classes == (0, 7, 2, 5, "other")
    assert len(cm.focus(8).classes) == 9
    assert cm.focus(50).rest is None


def test_a_focused_matrix_stays_focused():
    focused = CM.focus(["f", "b", "c"])
    assert focused.reorder(["b", "c", "f"]) == CM.focus(["b", "c", "f"])
    assert focused.focus(["b"]) == CM.focus(["b"])
    assert focused.one_vs_rest("b") == CM.one_vs_rest("b")
    assert as_matrix(confusion_matrix(T, P).focus([5, 1, 2]), NAMES) == focused
    for by in ("cluster", "support"):
        assert focused.reorder(by).classes[-1] == "other"
        assert focused.reorder(by).metric("accuracy") == CM.metric("accuracy")
    assert list(group_indices(focused, {"x": list("abc"), "y": ["f"]})) == ["x", "y", "other"]
    assert {c for each in focused.top_confusions(99) for c in each[:2]} == {"b", "c", "f"}


def test_focus_does_not_take_the_name_of_a_real_class():
    cm = ConfusionMatrix(np.eye(3), ["a", "other", "b"])
    assert cm.focus(["other"]).classes == ("other", "all other")


@pytest.mark.parametrize(("n", "error"), [(0, ValueError), (2.5, TypeError), (True, TypeError)])
def test_how_many_is_a_whole_number_from_one(n, error):
    for task in (CM.focus, CM.top_confusions):
        with pytest.raises(error, match="needs a"):
            task(n)


@pytest.mark.parametrize("n", [1, 7, 1000])
@pytest.mark.parametrize("block_cells", [16, blocks.BLOCK_CELLS])
def test_top_confusions_are_the_sorted_errors(n, block_cells, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", block_cells)
    errors = [
        (NAMES[i], NAMES[j], count, count / (i == T).sum())
        for (i, j), count in np.ndenumerate(CM.counts)
        if i != j and count
    ]
    assert CM.top_confusions(n) == sorted(errors, key=lambda each: -each[2])[:n]


def test_top_confusions_of_rates_give_a_share_only_if_it_is_known():
    assert ConfusionMatrix([[0.75, 0.25], [0, 1]]).top_confusions() == [(0, 1, 0.25, 0.25)]
    assert np.isnan(ConfusionMatrix([[1, 0.25], [0, 0.75]]).top_confusions()[0].share)


@pytest.mark.parametrize("n", [2, 3, 50])
def test_focusing_on_any_number_keeps_weighted_kappa(n):
    cm = ConfusionMatrix([[80, 1, 10], [1, 90, 2], [20, 1, 70]])
    assert cm.focus(n).metric("quadratic_kappa") == cm.metric("quadratic_kappa")


@pytest.mark.parametrize("cm", [CM, CM.focus(["a", "c"])])
def test_top_confusions_of_one_class(cm):
    every = CM.top_confusions(99)
    assert cm.top_confusions(3, actual="c") == [x for x in every if x.actual == "c"][:3]
    assert cm.top_confusions(99, predicted=2) == [x for x in every if x.predicted == "c"]
    assert cm.top_confusions(actual="a", predicted="c") == [x for x in every if x[:2] == ("a", "c")]
    assert ConfusionMatrix(np.eye(2)).top_confusions(actual=0) == []


PARITY = ["even", "odd"] * 4
TABLES = {
    "pandas": pd.DataFrame({"class": NAMES, "group": PARITY}),
    "groups first": pd.DataFrame({"group": PARITY, "class": NAMES}),
    "classes in the index": pd.DataFrame({"group": PARITY}, NAMES),
    "ids in the index": pd.DataFrame({"group": PARITY}),
    "ids beside names": pd.DataFrame({"id": range(8), "name": NAMES, "n": [0, 1] * 4, "g": PARITY}),
    "series": pd.Series(PARITY, NAMES),
    "polars": pl.DataFrame({"class": NAMES, "group": PARITY}),
    "arrow": pa.table({"class": NAMES, "group": PARITY}),
    "text rows": GroupTable([("id", "group"), *zip("01234567", PARITY, strict=True)]),
    "no header": GroupTable(list(zip(NAMES, PARITY, strict=True))),
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_a_table_of_classes_and_groups(table):
    assert CM.merge(table) == CM.merge(dict(zip(NAMES, PARITY, strict=True)))
    assert list(group_indices(CM, table)) == ["even", "odd"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"a": NAMES, "b": PARITY, "c": list("xxxxyyyy")}), "has 2 among 'a', 'b'"),
        (pd.DataFrame({"a": list("stuvwxyz"), "b": PARITY}), "None of the columns"),
        (pd.DataFrame({"a": NAMES, "b": [None, *PARITY[1:]]}), "group of 'a' is missing"),
        ({"class": NAMES, "group": PARITY}, "Pass a data frame"),
    ],
)
def test_a_table_that_is_no_grouping_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        CM.merge(table)


def test_a_reweighted_matrix_is_rearranged_with_its_sample():
    cm = CM.reweight(np.arange(1, 9))
    expected = cm.interval("precision", of="c")
    renamed = ConfusionMatrix(cm, {i - 1: name for i, name in enumerate(["new", *NAMES])})
    for each in (cm.reorder("f1"), cm.focus(["c"]), cm.one_vs_rest("c"), renamed):
        assert each.reweighted == "true"
        assert each.interval("precision", of="c") == pytest.approx(expected, abs=0.02)
    with pytest.raises(ValueError, match="reweight last"):
        CM + cm
