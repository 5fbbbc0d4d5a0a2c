"""Subjects follow their items through counting, adding and every rearrangement."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest

from cmplot import ConfusionMatrix, compare, confusion_matrix, plot_grid
from cmplot.core import subjects
from cmplot.core.coerce import align

RNG = np.random.default_rng(0)
T, IDS = RNG.integers(0, 5, 6000), RNG.integers(0, 14, 6000)
P = np.where(RNG.random(6000) < 0.3 + IDS / 20, T, RNG.integers(0, 5, 6000))
CM = confusion_matrix(T, P, subject=IDS)
OPTIONS = [
    {},
    {"background": 0},
    {"classes": range(5), "ignore": 1},
    {"classes": list("abcde"), "abstain": "none", "ignore": 4, "background": "a"},
]


def assert_each_subject_has(cm, expected):
    """Check the subjects' cells against `expected(id)`, the table of that subject's items."""
    ids, cells = cm._subjects.table
    tables = np.zeros((len(ids), *cm.counts.shape))
    tables[cells[:3]] = cells.counts
    np.testing.assert_allclose(tables, [expected(int(each)) for each in ids])
    np.testing.assert_allclose(tables.sum(axis=0), cm.counts)


STEPS = {
    "count": lambda cm: cm,
    "reorder": lambda cm: cm.reorder(cm.classes[::-1]),
    "merge": lambda cm: cm.merge({"pair": [2, 3]}),
    "focus": lambda cm: cm.focus([3, 2]),
    "one against the rest": lambda cm: cm.focus([3, 2]).one_vs_rest(2),
    "rename": lambda cm: ConfusionMatrix(cm, {4: "v", 3: "w", 2: "x", 1: "y", 0: "z", -1: "u"}),
    "pickle": lambda cm: pickle.loads(pickle.dumps(cm + cm)),
}


@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: "+".join(options))
@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
@pytest.mark.parametrize(("size", "weighted"), [(1500, False), (6000, False), (6000, True)])
def test_each_subject_keeps_its_own_table(options, step, size, weighted):
    def count(part, **more):
        weights = (T[part] + 0.5) if weighted else None
        return step(confusion_matrix(T[part], P[part], sample_weight=weights, **options, **more))

    cm = count(slice(size), subject=IDS[:size])
    assert cm.n_subjects == 14
    assert_each_subject_has(cm, lambda id: count(np.flatnonzero(IDS[:size] == id)).counts)


def test_batches_add_up_to_the_whole_whatever_classes_and_subjects_each_sees():
    t, p, ids = (each[np.argsort(T[:600], kind="stable")[::-1]] for each in (T, P, IDS))
    parts = [
        confusion_matrix(t[i : i + 3], p[i : i + 3], subject=ids[i : i + 3])
        for i in range(0, 600, 3)
    ]
    whole = confusion_matrix(t, p, subject=ids)
    assert sum(parts) == sum(parts[:70]) + sum(parts[70:]) == whole
    assert sum(parts[::-1]).interval("macro_f1") == whole.interval("macro_f1")
    assert parts[0] == confusion_matrix(t[:3], p[:3], subject=ids[:3])  # adding left it alone


def test_the_same_subjects_twice_give_no_narrower_interval():
    assert (CM + CM).n_subjects == 14
    assert (CM + CM).interval("accuracy") == pytest.approx(CM.interval("accuracy"))
    assert (CM + confusion_matrix(T, P, subject=IDS + 14)).n_subjects == 28


@pytest.mark.parametrize(
    "convert",
    [list, np.float32, pd.Series, pd.Categorical, pl.Series, lambda ids: ids.astype(str), iter],
)
def test_ids_are_compared_by_their_text(convert):
    assert confusion_matrix(T, P, subject=convert(IDS)) == CM


def test_there_may_be_more_subjects_than_the_limit_on_labels():
    ids = np.arange(70_000) * 10**9
    assert confusion_matrix(ids % 7, ids % 3, subject=ids).n_subjects == 70_000


def test_subjects_count_in_equality():
    assert confusion_matrix(T, P) != CM != confusion_matrix(T, P, subject=IDS // 2)


def test_only_subjects_with_items_are_counted():
    cm = confusion_matrix([0, 1, 9, 9], [0, 1, 0, 0], subject=["a", "b", "c", None], ignore=9)
    assert cm.n_subjects == 2
    assert "2 items, 2 subjects" in repr(cm)
    assert confusion_matrix([0, 1], [0, 1], subject=[1, 2], sample_weight=[0, 1]).n_subjects == 1
    assert confusion_matrix(T, P).n_subjects is None


@pytest.mark.parametrize(
    ("subject", "error", "message"),
    [
        (["a", None, " "], ValueError, "2 subjects are missing, the first at position 1"),
        (["a", "b"], ValueError, r"subject has shape \(2,\), but there are 3 items"),
        ("patient", TypeError, r"frame\['patient'\]"),
        (7, TypeError, "subject must hold values in order"),
    ],
)
def test_bad_subjects_are_refused(subject, error, message):
    with pytest.raises(error, match=message):
        confusion_matrix([0, 1, 1], [0, 1, 0], subject=subject)


def test_a_matrix_with_subjects_does_not_add_to_one_without():
    for pair in ((CM, confusion_matrix(T, P)), (confusion_matrix(T, P), CM)):
        with pytest.raises(ValueError, match="Count both with subject="):
            sum(pair)


def test_aligning_keeps_each_matrixs_intervals():
    _, aligned = align([confusion_matrix([7, -1], [7, -1]), CM])
    assert aligned.interval("recall", of=2) == CM.interval("recall", of=2)
    assert plot_grid({"a": CM, "b": confusion_matrix([7], [7])}).figure


def test_matching_moves_each_subjects_predictions():
    assert confusion_matrix(T, (P + 2) % 5, subject=IDS).match() == CM


def test_a_detectors_subjects_lose_the_cell_that_it_does_not_count():
    t, p = ["car", "bus", "car", "-"], ["car", "bus", "-", "car"]
    cm = confusion_matrix(t, p, subject=[1, 2, 3, 3], background="-").one_vs_rest("car")
    assert_each_subject_has(cm, {1: [[0, 0], [0, 1]], 3: [[0, 1], [1, 0]]}.get)


def test_comparisons_with_subjects_add_across_batches():
    whole = compare(T, P, T // 2 * 2, subject=IDS)
    parts = np.array_split(np.argsort(T), 9)
    total = sum(compare(T[at], P[at], T[at] // 2 * 2, subject=IDS[at]) for at in parts)
    assert (total.before, total.after, total.gained) == (whole.before, whole.after, whole.gained)
    assert total.p_value() == pytest.approx(whole.p_value())


@pytest.mark.parametrize("n_subjects", [5, 10**6])
def test_the_work_of_summing_is_linear(n_subjects, monkeypatch):
    merge, merged = subjects._merge, []

    def watch(tables):
        merged.append(sum(len(table.cells.counts) for table in tables))
        return merge(tables)

    shape = 1500, 8
    draws = zip(
        *RNG.integers(4, size=(2, *shape)), RNG.integers(n_subjects, size=shape), strict=True
    )
    parts = [confusion_matrix(t, p, range(4), subject=ids) for t, p, ids in draws]
    monkeypatch.setattr(subjects, "_merge", watch)
    total = pickle.loads(pickle.dumps(sum(parts)))
    assert total.total == total._subject_cells.counts.sum() == 12_000
    assert sum(merged) < 4 * 12_000
    assert max(merged) <= 2 * len(total._subject_cells.counts) + 8


def test_memory_follows_the_cells_that_are_not_empty():
    t, ids = RNG.integers(0, 100, 50_000), RNG.integers(0, 10_000, 50_000)
    tracemalloc.start()
    confusion_matrix(t, t[::-1], subject=ids)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300 * 50_000  # a table for each subject would take 800 MB
