"""Whether the order of the classes was stated, which ordinal metrics need to know."""

import enum

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.core.coerce import align

SCALE = ["low", "mid", "high", "top"]
IDS = np.random.default_rng(0).integers(0, 4, (2, 60))
T, P = np.array(SCALE)[IDS].tolist()
KAPPA = sk.cohen_kappa_score(*IDS, weights="quadratic")
STATED, SORTED = confusion_matrix(T, P, SCALE), confusion_matrix(T, P)
GRADE = enum.Enum("Grade", SCALE)
ORDERED = pd.Categorical(T, SCALE, ordered=True)

KNOWN = {
    "classes": STATED,
    "names for ids": confusion_matrix(*IDS, SCALE),
    "pandas": confusion_matrix(ORDERED, P),
    "pandas predictions": confusion_matrix(T, pd.Categorical(P, SCALE, ordered=True)),
    "polars": confusion_matrix(pl.Series(T, dtype=pl.Enum(SCALE)), P),
    "arrow": confusion_matrix(pa.array(ORDERED), P),
    "enum": confusion_matrix([GRADE[x] for x in T], [GRADE[x] for x in P]),
    "reordered": SORTED.reorder(SCALE),
    "renamed": ConfusionMatrix(SORTED, SCALE),
    "named table": ConfusionMatrix(STATED.counts, SCALE),
    "arranged frame": ConfusionMatrix(STATED.to_frame()),
    "focused": STATED.focus(["top", "low"]).reorder("recall"),
    "batches": sum(confusion_matrix(T[i : i + 5], P[i : i + 5], SCALE) for i in range(0, 60, 5)),
    "a sum with a part": confusion_matrix(T[:1], P[:1]) + confusion_matrix(T[1:], P[1:], SCALE),
    "aligned": align([STATED, SORTED])[1],
}
UNKNOWN = {
    "text": SORTED,
    "unordered categorical": confusion_matrix(pd.Series(T, dtype="category"), P),
    "arrow dictionary": confusion_matrix(pa.array(T).dictionary_encode(), P),
    "a label off the scale": confusion_matrix(ORDERED, ["odd", *P[1:]]),
    "dummies": confusion_matrix(pd.get_dummies(T), P),
    "crosstab": ConfusionMatrix(pd.crosstab(pd.Series(T), pd.Series(P))),
    "by a metric": STATED.reorder("support"),
    "ids by a metric": confusion_matrix(*IDS).reorder("support"),
    "all in focus": STATED.focus(["mid", "low", "top", "high"]),
    "merged ends": STATED.merge({"ends": ["low", "top"]}),
    "merged out of place": STATED.merge({"upper": ["high", "top"]}),
    "merged without an order": SORTED.merge({"lower": ["low", "mid"]}),
    "two orders": STATED + SORTED.reorder(["mid", "low", "top", "high"]),
    "a sum with a new class": STATED + confusion_matrix(["odd"], ["odd"]),
}


@pytest.mark.parametrize("cm", KNOWN.values(), ids=KNOWN)
def test_a_stated_order_gives_ordinal_metrics(cm):
    assert cm.ordered
    assert cm.metric("quadratic_kappa") == pytest.approx(KAPPA)


@pytest.mark.parametrize("cm", UNKNOWN.values(), ids=UNKNOWN)
def test_any_other_order_is_asked_for(cm):
    assert not cm.ordered
    with pytest.raises(ValueError, match="classes="):
        cm.metric("quadratic_kappa")


@pytest.mark.parametrize("cm", [STATED, confusion_matrix(*IDS)])
def test_merging_neighbours_keeps_the_scale(cm):
    merged = cm.merge({"lower": cm.classes[:2]})
    expected = sk.cohen_kappa_score(*np.maximum(IDS, 1), weights="quadratic")
    assert merged.metric("quadratic_kappa") == pytest.approx(expected)


def test_labels_that_are_not_on_the_scale_leave_it_stated():
    t = pd.Categorical([*T, "void"], [*SCALE, "void"], ordered=True)
    assert confusion_matrix(t, [*P, "low"], ignore="void").ordered
    assert confusion_matrix(ORDERED, ["?", *P[1:]], abstain="none").ordered
