"""One matrix for each label."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn import metrics as sk

from cmplot import multilabel_confusion_matrices as matrices

NAMES = ["a", "b", "c", "d"]
T = (np.random.default_rng(0).random((60, 4)) < [0.2, 0.4, 0.6, 0.8]).astype(int)
SCORES = np.random.default_rng(1).random((60, 4))
CUTS = [0.7, 0.2, 0.5, 0.4]
P = (SCORES > CUTS).astype(int)
EXPECTED = dict(zip(NAMES, sk.multilabel_confusion_matrix(T, P).tolist(), strict=True))


def cells(*args, **options):
    return {label: cm.counts.tolist() for label, cm in matrices(*args, **options).items()}


def names_of(table):
    return [[NAMES[j] for j in np.flatnonzero(row)] for row in table]


def frame(table):
    return pd.DataFrame(table, columns=NAMES)


NAMED = {
    "pandas": frame,
    "pandas, other order": lambda table: frame(table)[NAMES[::-1]],
    "polars": lambda table: pl.DataFrame(table, NAMES, orient="row"),
    "arrow": lambda table: pa.table(dict(zip(NAMES, table.T, strict=True))),
    "sets": lambda table: list(map(set, names_of(table))),
    "lists": names_of,
    "pandas lists": lambda table: pd.Series(names_of(table)),
    "polars lists": lambda table: pl.Series(names_of(table), dtype=pl.List(pl.String)),
    "arrow lists": lambda table: pa.array(names_of(table)),
}
BARE = {
    "array": np.array,
    "bools": lambda table: table > 0,
    "floats": np.float32,
    "rows": np.ndarray.tolist,
    "sparse": sparse.csr_matrix,
    "ids": lambda table: [np.flatnonzero(row).tolist() for row in table],
}


@pytest.mark.parametrize("kind", NAMED.values(), ids=NAMED)
def test_named_kinds_agree_with_scikit_learn(kind):
    assert cells(kind(T), kind(P)) == cells(frame(T), kind(P)) == EXPECTED
    assert cells(T, kind(P), NAMES) == EXPECTED
    assert list(cells(kind(T), kind(P), list("cabd")).items()) == [(c, EXPECTED[c]) for c in "cabd"]


@pytest.mark.parametrize("kind", BARE.values(), ids=BARE)
def test_bare_kinds_agree_with_scikit_learn(kind):
    assert cells(kind(T), kind(P), NAMES) == EXPECTED
    assert cells(T, kind(P)) == dict(enumerate(EXPECTED.values()))


def test_renamed_frames_are_still_matched_by_their_own_names():
    renamed = cells(frame(T), frame(P)[NAMES[::-1]], list("WXYZ"))
    assert list(renamed.values()) == list(EXPECTED.values())


def test_thresholds():
    by_name = dict(zip(NAMES, CUTS, strict=True))
    backwards = frame(SCORES)[NAMES[::-1]]
    assert cells(T, SCORES, NAMES, threshold=CUTS) == EXPECTED
    assert cells(frame(T), backwards, threshold=CUTS[::-1]) == EXPECTED
    assert cells(frame(T), backwards, threshold=by_name) == EXPECTED
    assert cells(frame(T), backwards, threshold=pd.Series(by_name)) == EXPECTED
    assert cells(T, SCORES, threshold=0.5) == cells(T, SCORES > 0.5)
    assert cells([[1]], np.float32([[0.1]]), threshold=0.1) == {0: [[0, 0], [1, 0]]}


def test_equally_long_lists_of_ids_are_not_taken_for_rows():
    assert cells([[0, 2], [1, 2]], [[2, 1], [1, 0]]) == cells([{0, 2}, {1, 2}], [{1, 2}, {0, 1}])


def test_the_matrices_share_their_classes_and_know_the_positive_one():
    found = {(cm.classes, cm.positive) for cm in matrices(T, P).values()}
    assert found == {(("absent", "present"), "present")}


@pytest.mark.parametrize(
    ("t", "p", "options", "message"),
    [
        (T, P[1:], {}, "60 items and y_pred has 59"),
        ([], [], {}, "at least one item"),
        (T, P[:, 1:], {}, "3 columns.*4 labels"),
        (T[:, 0], P[:, 0], {}, "use confusion_matrix"),
        (T, SCORES, {}, "threshold=0.5"),
        (T * 2, P, {}, "y_true holds 2 at row 0"),
        (T, SCORES * np.nan, {"threshold": 0.5}, "nan at row 0, column 0"),
        (T, SCORES, {"threshold": CUTS[1:]}, "does not match the 4 labels"),
        (frame(T), SCORES, {"threshold": {"a": 0.5}}, "no value for 'b', 'c', 'd'"),
        (frame(T), frame(P).add_prefix("p_"), {}, "Only one of"),
        (names_of(T), P, {}, "Pass classes, in column order"),
        (names_of(T), names_of(P), {"threshold": 0.5}, "holds sets"),
        (names_of(T), names_of(P), {"classes": NAMES[:3]}, "not in classes: 'd'"),
        ([{"a"}, {None}], [{"a"}, {"a"}], {}, "Item 1 of y_true has a missing label"),
        ([{"a"}, {"a"}], [{"a"}, {""}], {}, "Item 1 of y_pred has a missing label"),
        ([[0], [0, 1]], [[0, 1], [0, 1]], {}, "could be ids"),
        ([[0, 1, 0], [1, 0]], [[0, 1, 0], [1, 0, 0]], {}, "differ in length"),
    ],
)
def test_bad_input_is_refused(t, p, options, message):
    with pytest.raises(ValueError, match=message):
        matrices(t, p, **options)


def test_a_string_is_not_a_set_of_letters():
    with pytest.raises(TypeError, match="Item 0 of y_true is 'cat'"):
        matrices(["cat"], ["cat"])


@pytest.mark.parametrize("threshold", [0.5, CUTS, -1])
def test_sparse_scores_are_cut_as_dense_ones_are(threshold):
    scores = SCORES * (SCORES > 0.3)
    expected = cells(T, scores, threshold=threshold)
    assert cells(sparse.coo_array(T), sparse.csc_array(scores), threshold=threshold) == expected


@pytest.mark.parametrize("first", [7, 10**9, -3])
def test_a_label_that_is_listed_twice_counts_once(first):
    assert cells([[first, first], []], [[], [first]]) == {first: [[0, 1], [1, 0]]}


def test_a_bad_value_in_a_sparse_table_is_found():
    with pytest.raises(ValueError, match="y_true holds 2 at row 1, column 0"):
        matrices(sparse.csr_array([[0, 1], [2, 0]]), np.eye(2))


@pytest.mark.parametrize("as_sets", [True, False])
def test_memory_grows_with_the_labels_present(as_sets):
    n, k = 20_000, 10_000
    ids = (np.arange(n)[:, None] + [[[0, 1, 2]], [[0, 1, 3]]]) % k
    if as_sets:
        sides = [list(map(set, each.tolist())) for each in ids]
    else:
        starts = np.arange(n + 1) * 3
        sides = [sparse.csr_array((np.ones(3 * n), each.ravel(), starts)) for each in ids]
    tracemalloc.start()
    found = matrices(*sides)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * k / 5  # a table of bools would take n * k bytes for each side
    assert (len(found), found[77].counts.tolist()) == (k, [[n - 8, 2], [2, 4]])
