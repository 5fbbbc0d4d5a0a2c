"""`where` finds exactly the items that each cell counts."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from cmplot import confusion_matrix
from cmplot.core.encode import BLOCK_ITEMS

NAMES = list("vwxyz")
T, P = np.random.default_rng(0).integers(5, size=(2, 300))
WORDS = np.array(NAMES)
INPUTS = {
    "ids": (T, P, {}),
    "named ids": (T, P, {"classes": NAMES}),
    "text": (WORDS[T].tolist(), pd.Series(WORDS[P]), {}),
    "scores": (WORDS[T], np.eye(5)[P] * 0.9, {"classes": NAMES[::-1]}),
    "named scores": (WORDS[T], pd.DataFrame(np.eye(5)[P] * 0.9, columns=NAMES[::-1]), {}),
    "ignored": (T, P, {"ignore": 2}),
    "background": (T, P, {"background": 2}),
    "no answer": (T % 4, [None, *P[1:] + 1], {"classes": NAMES[:4], "abstain": "-", "ignore": 1}),
}
STEPS = {
    "count": lambda cm: cm,
    "reorder": lambda cm: cm.reorder(cm.classes[::-1]),
    "merge": lambda cm: cm.merge({"ends": [cm.classes[0], cm.classes[-1]]}),
    "merge the middle": lambda cm: cm.merge({"middle": cm.classes[1:3]}),
    "merge twice": lambda cm: cm.merge({"p": cm.classes[:2]}).merge({"q": ["p", cm.classes[3]]}),
    "focus": lambda cm: cm.focus(2).reorder("recall"),
    "one against the rest": lambda cm: cm.one_vs_rest(cm.classes[0]),
}


@pytest.mark.parametrize(("t", "p", "options"), INPUTS.values(), ids=INPUTS)
@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_each_cell_has_as_many_items_as_it_counts(t, p, options, step):
    cm = step(confusion_matrix(t, p, **options))
    cells = [cm.where(t, p, *pair) for pair in product(cm.classes, repeat=2)]
    assert list(map(len, cells)) == cm.counts.ravel().tolist()
    assert len(np.unique(np.concatenate(cells))) == cm.total


def test_a_cell_goes_by_name_or_by_label():
    cm, expected = confusion_matrix(T, P, NAMES), np.flatnonzero((T == 1) & (P == 3))
    assert cm.where(T, P, "w", "y").tolist() == cm.where(T, P, 1, 3).tolist() == expected.tolist()


def test_scores_are_cut_as_they_were_when_counting():
    t, scores = ["ham", "spam", "ham"], [0.3, 0.9, 0.1]
    cm = confusion_matrix(t, scores, threshold=0.2, positive="spam").reorder(["spam", "ham"])
    assert cm.where(t, scores, "ham", "spam").tolist() == [0]


def test_positions_count_from_the_start_of_a_long_input():
    t = np.zeros(BLOCK_ITEMS + 9, int)
    p = np.r_[t[:-1], 1]
    assert confusion_matrix(t, p).where(t, p, 0, 1).tolist() == [BLOCK_ITEMS + 8]


def test_other_labels_than_those_counted_are_refused():
    with pytest.raises(ValueError, match="are not those of this matrix"):
        confusion_matrix(WORDS[T], WORDS[P]).where(T, P, "v", "w")


@pytest.mark.parametrize(("t", "p", "options"), INPUTS.values(), ids=INPUTS)
@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_with_no_column_a_class_has_all_its_errors(t, p, options, step):
    cm = step(confusion_matrix(t, p, **options))
    for name in cm.classes:
        cells = [cm.where(t, p, name, other) for other in cm.classes if other != name]
        assert cm.where(t, p, name).tolist() == sorted(np.concatenate(cells))


def test_one_hot_labels_beside_a_threshold_go_by_position():
    t, scores = np.eye(2)[[0, 0, 1]], [0.9, 0.1, 0.2]
    assert confusion_matrix(t, scores, threshold=0.5, positive=0).where(t, scores, 0).tolist() == [
        1
    ]
