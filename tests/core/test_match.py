"""Matching clusters to classes."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest

from cmplot import ConfusionMatrix, confusion_matrix

NAMES = np.array(["ash", "elm", "fir", "oak", "yew"])
WRITINGS = {
    "ids": lambda t, p: (t, p),
    "other ids": lambda t, p: (t, p + 10),
    "ids from 1": lambda t, p: (t + 1, p),
    "names and ids": lambda t, p: (NAMES[t], p),
    "text": lambda t, p: (NAMES[t], np.strings.add("k", p.astype(str))),
}


@pytest.mark.parametrize("write", WRITINGS.values(), ids=WRITINGS)
@pytest.mark.parametrize(("n_classes", "n_clusters"), [(4, 4), (3, 5), (5, 2), (2, 1)])
@pytest.mark.parametrize("seed", range(2))
def test_matching_gives_the_best_of_all_assignments(write, n_classes, n_clusters, seed):
    rng = np.random.default_rng(seed)
    t, p = rng.integers(n_classes, size=90), rng.integers(n_clusters, size=90)
    best = max(np.mean(np.array(order)[p] == t) for order in permutations(range(5)))
    t, p = write(t, p)
    cm = confusion_matrix(t, p).match()
    assert cm.metric("accuracy") == pytest.approx(best)
    assert cm.classes[:n_classes] == tuple(np.unique(t))
    assert cm.roles == ("class",) * n_classes + ("abstain",) * max(0, n_clusters - n_classes)
    assert cm.actual_totals[:n_classes].tolist() == np.unique(t, return_counts=True)[1].tolist()
    for each in (cm, cm.merge({"pair": cm.classes[:2]}), cm.match()):
        found = [len(each.where(t, p, *cell)) for cell in product(each.classes, repeat=2)]
        assert found == each.counts.ravel().tolist()
    assert cm.match().metric("accuracy") == pytest.approx(best)


def test_the_best_cell_is_not_taken_greedily():
    assert ConfusionMatrix([[5, 4], [4, 0]]).match().counts.tolist() == [[4, 5], [0, 4]]


def test_a_cluster_that_is_left_over_is_wrong_and_in_no_average():
    cm = confusion_matrix([0, 0, 0, 1, 1], [2, 2, 0, 1, 1]).match()
    assert (cm.classes, cm.counts[0].tolist()) == ((0, 1, "cluster 0"), [2, 0, 1])
    assert cm.metric("macro_recall") == pytest.approx(5 / 6)


@pytest.mark.parametrize("t", [[0, 0, 0, 1], list("aaab")])
def test_noise_stays_no_answer(t):
    p = [-1, -1, 1, 0]
    cm = ConfusionMatrix(confusion_matrix(t, p), abstain=-1).match()
    assert cm.reorder(t[2:]).counts.tolist() == [[1, 0, 2], [0, 1, 0], [0, 0, 0]]
    assert cm.where(t, p, t[0], -1).tolist() == [0, 1]


def test_names_and_a_ready_table():
    cm = confusion_matrix([0, 0, 1], [1, 1, 0], ["well", "ill"]).match()
    assert (cm.classes, cm.positive, cm.tp.tolist()) == (("well", "ill"), "ill", [2, 1])
    table = pd.DataFrame([[0, 9, 1], [7, 0, 0]], ["oak", "pine"], ["k0", "k1", "k2"])
    assert ConfusionMatrix(table).match().classes == ("oak", "pine", "k2")


def test_matrices_that_were_matched_differently_add_but_cannot_find_their_items():
    total = confusion_matrix([0, 1], [1, 0]).match() + confusion_matrix([0, 1], [0, 1]).match()
    assert total.tp.tolist() == [2, 2]
    with pytest.raises(ValueError, match="not those of this matrix"):
        total.where([0, 1], [1, 0], 0, 0)


def test_what_matching_would_make_wrong_is_refused():
    cm = ConfusionMatrix([[8, 1, 1], [1, 9, 1], [2, 1, 7]])
    for bad, message in [
        (cm.focus(2), "focus afterwards"),
        (cm.reweight([1, 1, 2]), "Match first"),
        (ConfusionMatrix(cm.normalized("true")), "needs counts"),
    ]:
        with pytest.raises(ValueError, match=message):
            bad.match()
