"""Saving a matrix whole."""

import datetime as dt
import json
from enum import Enum, IntEnum
from pathlib import Path
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

from cmplot import ConfusionMatrix, confusion_matrix, read

# Users hold files like these, so a sample is never changed or removed.
SAMPLES = Path(__file__).parent / "samples"
T, P = [0, 0, 1, 1, 2, 2, 3, 3, 4, 255], [0, 1, 1, 9, 2, 3, 2, 3, 0, 1]
NAMES = ["none", "cat", "dög", "猫", "eel"]
FULL = confusion_matrix(T, P, NAMES, background="none", abstain="?", ignore=255, positive="cat")
TYPED = [
    [False, True],
    [-1, 2**70],
    [0.5, 1, float("inf")],
    ["1", "1.0", "NA", " a\n", "\ud800", '"]\n['],
    [dt.date(2024, 3, 1), dt.date(1, 1, 1)],
    [dt.time(9, 30), dt.time(0, 0, 1, 5)],
    [dt.datetime(2024, 3, 1, 9), dt.datetime(2024, 3, 1, 9, tzinfo=dt.UTC)],
    [dt.timedelta(-1, 5, 7), dt.timedelta(hours=1)],
    [np.timedelta64(1, "ns"), np.timedelta64(1500, "ns")],
    [np.timedelta64(1, "M"), np.timedelta64(3, "M")],
    [UUID(int=1), UUID(int=2)],
    [np.datetime64(1, "ns"), np.datetime64(2, "ns")],
    [pd.Timestamp("2024-03-01 09:00:00.000000001"), pd.Timestamp("2024-03-01 09:00", tz="CET")],
    [pd.Timedelta(1), pd.Timedelta("-2h")],
    [pd.Period("2024-03", "M"), pd.Period("2024Q1")],
    list(pd.cut([-1, 3.5], [-np.inf, 0, 18]).categories),
    list(pd.interval_range(pd.Timestamp("2024-01-01"), periods=2)),
]


def reload(cm):
    cm.save("a.json")
    json.loads(Path("a.json").read_bytes(), parse_constant=pytest.fail)
    return read("a.json")


def assert_same(found, expected):
    assert found == expected
    for one, other in ((found, expected), (found.whole, expected.whole)):
        assert one._schema == other._schema
        assert (one.ordered, one.dependent) == (other.ordered, other.dependent)
        assert (one.n_subjects, one.reweighted) == (other.n_subjects, other.reweighted)
        assert list(map(type, one.classes)) == list(map(type, other.classes))
        assert one.counts.dtype == other.counts.dtype


MATRICES = {
    "roles": FULL,
    "focused": FULL.focus(["dög", "cat"]).reorder(["cat", "dög"]),
    "merged": FULL.merge({"pet": ["cat", "dög"]}).focus(["pet"]),
    "bare": ConfusionMatrix([[3, 1], [0, 2]]),
    "empty": ConfusionMatrix(np.zeros((60, 60))),
    "named background": ConfusionMatrix([[9, 1], [1, 0]], ["car", "background"], background=False),
    "whole weights": confusion_matrix([0, 1], [0, 0], sample_weight=[2, 3]),
    "weights": confusion_matrix([0, 1], [0, 0], sample_weight=[0.1, 0.9]),
    "huge": ConfusionMatrix([[2**60 + 1, 1], [0, 2]]),
    "rates": ConfusionMatrix([[1 / 3, 2 / 3], [np.nan, np.nan]]),
    "whole rates": ConfusionMatrix(np.eye(60), values="pred"),
    "sparse weights": ConfusionMatrix(np.eye(60) * 0.7),
    "disjoint": confusion_matrix(list("aabb"), [0, 1, 1, 2]),
    "threshold": confusion_matrix(["a", "b"], [0.2, 0.4], threshold=0.3, positive="a"),
    "rows of scores": confusion_matrix([0, 1], [[0.9, 0.1], [0.8, 0.2]]),
    "invalid answers": confusion_matrix(list("ab"), ["a", "B."], abstain="none"),
    "one against the rest": FULL.one_vs_rest("cat"),
    "subjects": confusion_matrix(T, P, subject=[7, "7", "x", 1.5, *"aabbcc"], ignore=255),
    "weighted subjects": confusion_matrix(T, P, subject=P, sample_weight=np.arange(10) / 7),
    "no subject left": confusion_matrix([9], [0], ["a", "b"], subject=[1], ignore=9),
    "masks": confusion_matrix([[0, 1], [2, 2]], [[0, 2], [2, 1]]),
    "reweighted": ConfusionMatrix([[90, 10], [20, 80]]).reweight(0.01),
    "reweighted rates": ConfusionMatrix([[0.9, 0.1], [0.2, 0.8]]).reweight(0.01),
    "reweighted and large": ConfusionMatrix(5 * np.eye(60)).reweight(np.arange(1, 61)).focus(3),
    "matched": confusion_matrix([0, 0, 1, 1, 1], [1, 1, 0, 0, 2]).match(),
    "sorted by recall": FULL.reorder("recall"),
    "tuples": ConfusionMatrix(np.eye(2), {0: ("car", 2), 1: ("bus", (dt.date(2024, 3, 1),))}),
    "int enum": confusion_matrix(*[list(IntEnum("Level", "LOW MID HIGH"))] * 2),
}


@pytest.mark.parametrize("cm", MATRICES.values(), ids=MATRICES)
def test_nothing_is_lost(cm):
    assert_same(reload(cm), cm)


@pytest.mark.parametrize("labels", TYPED, ids=lambda labels: type(labels[0]).__name__)
def test_labels_keep_their_types(labels):
    cm = confusion_matrix(labels, labels, labels)
    assert_same(reload(cm), cm)


def test_the_items_of_a_cell_are_found_again():
    assert reload(FULL.focus(["cat"])).where(T, P, "other", "other").tolist() == [4, 5, 6, 7]


def test_a_label_of_the_users_own_class_is_stored_as_its_name():
    low, high = Enum("Level", "LOW HIGH")
    cm = confusion_matrix([low, high], [low, low])
    assert (reload(cm), reload(cm).classes) == (cm, ("LOW", "HIGH"))
    for each in (cm, confusion_matrix([low, high], [low, low], {low: "lo", high: "hi"})):
        assert reload(each).where([low, high], [low, low], high, low).tolist() == [1]
    cm = confusion_matrix([1j, 2j], [1j, 1j])
    before = Path("a.json").read_bytes()
    with pytest.raises(TypeError, match=r"complex.*ConfusionMatrix\(cm, "):
        cm.save("a.json")
    assert Path("a.json").read_bytes() == before
    assert reload(ConfusionMatrix(cm, {c: str(c) for c in cm.classes})).classes == ("1j", "2j")


def test_a_large_matrix_is_written_sparsely():
    cm = ConfusionMatrix(np.eye(2000, dtype=int) + np.eye(2000, k=7, dtype=int))
    assert reload(cm) == cm
    assert Path("a.json").stat().st_size < 150_000


def test_version_1_opens():
    cm = read(SAMPLES / "version_1.json")
    assert cm.classes == ("cat", "dög", "none", "other", "?")
    assert (cm.positive, cm.background, cm.abstain, cm.rest) == ("cat", "none", "?", 3)
    assert (cm.total, cm.metric("accuracy"), cm.index(2)) == (9, 4 / 9, 1)
    assert cm.where(T, P, "cat", "?").tolist() == [3]
    assert (cm.whole.classes, cm.whole.tp.tolist()) == ((*NAMES, "?"), [1, 1, 1, 1, 0, 0])
    cm = read(SAMPLES / "version_1_sparse.json")
    assert (cm.weighted, cm.counts.sum(), cm.counts[0, 1], len(cm.classes)) == (True, 3, 2.5, 51)
    assert cm.classes[:4] == (dt.date(2024, 3, 1), ("car", 2), pd.Interval(0, 18), float("inf"))


def test_the_order_in_version_1_counts_as_stated():
    cm = read(SAMPLES / "version_1_text.json")
    assert (cm.classes, cm.ordered, cm.dependent) == (("high", "low", "medium"), True, False)
    assert cm.metric("quadratic_kappa") == pytest.approx(
        0.4444444444444444
    )  # as version 0.2 computed it
    assert (cm.n_subjects, cm.reweighted) == (None, None)


def test_version_2_opens():
    cm = read(SAMPLES / "version_2.json")
    assert (cm.classes, cm.whole.classes) == (("oak", "other"), ("ash", "elm", "oak"))
    assert (cm.reweighted, cm.n_subjects, cm.dependent, cm.ordered) == ("true", 3, True, False)
    assert cm.metric("accuracy") == pytest.approx(0.5 * 2 / 3 + 0.3 * 1 + 0.2 * 3 / 4)
    cm = read(SAMPLES / "version_2_matched.json")
    assert (cm.classes, cm.metric("accuracy")) == ((0, 1, "cluster 2"), 0.8)
    assert cm.where([0, 0, 1, 1, 1], [1, 1, 0, 0, 2], 1, 1).tolist() == [2, 3]
    cm = read(SAMPLES / "version_2_group.json")
    assert (cm.counts.tolist(), cm.background, cm.metric("accuracy")) == (
        [[0, 1], [0, 3]],
        "O",
        0.75,
    )
    with pytest.raises(ValueError, match="rounded so coarsely"):
        read(SAMPLES / "version_2_rounded.json").metric("accuracy")


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("version_1*")), ids=lambda path: path.stem)
def test_version_1_is_saved_again_with_nothing_lost(path):
    assert_same(reload(read(path)), read(path))


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("version_2*")), ids=lambda path: path.stem)
def test_what_is_written_has_not_changed_within_its_version(path):
    read(path).save("a.json")
    assert Path("a.json").read_text("utf-8") == path.read_text("utf-8")


def test_subjects_and_reweighting_keep_their_intervals():
    t, p, ids = np.random.default_rng(0).integers(0, [[3], [3], [30]], (3, 400))
    plain, by_subject = confusion_matrix(t, p), confusion_matrix(t, p, subject=ids)
    for cm in (by_subject, plain.reweight([1, 2, 7]), plain.reweight([1, 2, 7], by="pred")):
        assert reload(cm).interval("macro_f1") == cm.interval("macro_f1")
    assert (reload(by_subject) + by_subject).n_subjects == 30


@pytest.mark.parametrize(
    ("part", "change", "key"),
    [
        ("subjects", {"ids": ["a", "a", "b"]}, "ids"),
        ("subjects", {"ids": ["a"]}, "subjects"),
        ("subjects", {"row": [0]}, "subjects"),
        ("subjects", {"extra": 1}, "extra"),
        ("reweighting", {"by": "all"}, "all"),
        ("reweighting", {"shares": [1, 1, 1]}, "shares"),
        ("reweighting", {"positions": [0, 1, 2]}, "positions"),
        ("reweighting", {"counts": [[1]]}, "counts"),
    ],
)
def test_damaged_subjects_and_reweighting_are_refused(part, change, key):
    document = json.loads((SAMPLES / "version_2.json").read_bytes())
    document[part] |= change
    Path("a.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match=f"damaged.*'{key}'"):
        read("a.json")


def test_subjects_must_add_up_to_the_table():
    confusion_matrix([0, 1], [0, 1], subject=["a", "b"]).save("a.json")
    document = json.loads(Path("a.json").read_bytes()) | {"counts": [[1, 1], [0, 1]]}
    Path("a.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match=r"damaged.*'subjects'"):
        read("a.json")


def make_matrix(rng):
    """Count random labels with random options, and rearrange the result at random."""
    actual, predicted = rng.integers(0, 6, (2, 40))
    options = {
        "classes": list("abcdef"),
        "sample_weight": rng.random(40),
        "ignore": 5,
        "background": 0,
        "abstain": rng.choice(["none", "other"]).item(),
        "positive": 1,
        "subject": rng.integers(0, 9, 40),
    }
    cm = confusion_matrix(
        actual, predicted, **{k: v for k, v in options.items() if rng.random() < 0.4}
    )
    steps = [
        lambda cm: cm + cm,
        lambda cm: cm.merge({"pair": [2, 3]}),
        lambda cm: cm.reorder("recall"),
        lambda cm: cm.focus(2),
        lambda cm: cm.one_vs_rest(cm.classes[cm.roles.index("class")]),
    ]
    for step in steps:
        cm = step(cm) if rng.random() < 0.35 else cm
    return cm


def test_any_matrix_comes_back():
    rng = np.random.default_rng(0)
    for _ in range(200):
        cm = make_matrix(rng)
        assert_same(reload(cm), cm)


def test_arguments_apply_to_a_stored_matrix():
    MATRICES["bare"].save("a.json")
    assert read("a.json", classes=["no", "yes"], positive="no").positive == "no"
    for options in ({"threshold": 0.5}, {"actual": "y"}, {"by": "site"}):
        with pytest.raises(ValueError, match="only for predictions"):
            read("a.json", **options)
    with pytest.raises(ValueError, match=r"end 'a\.csv' in \.json"):
        FULL.save("a.csv")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "version 3.*Upgrade cmplot"),
        ({"version": "1"}, "damaged.*'version'"),
        ({"extra": 1}, "damaged.*'extra'"),
        ({"ordered": False}, "damaged.*'ordered'"),
        ({"classes": ["a"] * 5}, "damaged.*'a' 5 times"),
        ({"labels": [1]}, "damaged.*'labels'"),
        ({"labels": [{"eval": "1"}] * 5}, "damaged.*not a label"),
        ({"roles": ["class"] * 5}, "damaged.*'whole'"),
        ({"positive": "?"}, "damaged.*'positive'"),
        ({"values": "rates"}, "damaged.*'rates'"),
        ({"counts": [[1] * 5] * 4}, "damaged.*'counts'"),
        ({"counts": [["1"] * 5] * 5}, "damaged.*'counts'"),
        ({"counts": [[-1] * 5] * 5}, "damaged.*negative"),
        ({"counts": [[1] * 5] * 5}, "damaged.*'roles'"),
        ({"counts": [[0] * 5] * 5}, "damaged.*'whole'"),
        ({"whole": None}, "damaged.*'whole'"),
    ],
)
def test_a_newer_or_damaged_file_is_refused(change, message):
    document = json.loads((SAMPLES / "version_1.json").read_bytes())
    Path("a.json").write_text(json.dumps(document | change))
    with pytest.raises(ValueError, match=message):
        read("a.json")


@pytest.mark.parametrize("cells", [[[0, 51, 1]], [[0, 0.5, 1]], [[0, 0, 1], [0, 0, 2]], [[0, 0]]])
def test_damaged_cells_are_refused(cells):
    document = json.loads((SAMPLES / "version_1_sparse.json").read_bytes())
    Path("a.json").write_text(json.dumps(document | {"cells": cells}))
    with pytest.raises(ValueError, match=r"damaged.*'cells'"):
        read("a.json")
