"""Counting in each data-frame engine."""

import enum

import dask.dataframe as dd
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from cmplot import confusion_matrix, from_frame, read
from cmplot.io import counting, frames

ENGINES = {
    "pandas": lambda table: table.to_pandas(),
    "polars": pl.from_arrow,
    "polars lazy": lambda table: pl.from_arrow(table).lazy(),
    "arrow": lambda table: table,
    "duckdb": duckdb.from_arrow,
    "dask": lambda table: dd.from_pandas(table.to_pandas(), npartitions=3),
}
rng = np.random.default_rng(0)
DATA = {
    "word": rng.choice(["cat", "dog", "NA"], 500),
    "said word": rng.choice(["cat", "dog", "NA", "eel"], 500),
    "predicted": rng.integers(0, 2, 500).astype("uint8"),
    "actual": rng.integers(0, 12, 500),
    "score": rng.random(500).round(2).astype("float32"),
    "total": rng.integers(0, 120, 500).astype("int8"),
}


@pytest.fixture(params=ENGINES)
def make(request):
    return lambda columns: ENGINES[request.param](pa.table(columns))


def test_labels(make):
    frame = make(DATA)
    for actual, predicted in (("word", "said word"), ("predicted", "actual"), ("word", "word")):
        expected = confusion_matrix(DATA[actual], DATA[predicted])
        assert from_frame(frame, actual, predicted) == expected


def test_weights_and_counts(make):
    frame, columns = make(DATA), ("word", "said word")
    expected = confusion_matrix(*map(DATA.get, columns), sample_weight=DATA["total"])
    assert from_frame(frame, *columns, weight="total") == expected
    counted = from_frame(frame, *columns, count="total")
    assert (counted.counts.tolist(), counted.weighted) == (expected.counts.tolist(), False)


def test_scores_come_back_as_four_groups(make, monkeypatch):
    sizes, from_pairs = [], counting.from_pairs

    def spy(actual, *rest, **options):
        sizes.append(len(actual))
        return from_pairs(actual, *rest, **options)

    monkeypatch.setattr(counting, "from_pairs", spy)
    cm = from_frame(make(DATA), "predicted", "score", threshold=0.3, classes=["no", "yes"])
    assert cm == confusion_matrix(DATA["predicted"], DATA["score"], ["no", "yes"], threshold=0.3)
    assert sizes == [4]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"p": ["a", None, None]}, {}, "2 predicted labels are missing"),
        ({"t": [0, 1, 1], "p": [0, None, 1]}, {}, "1 predicted label is missing"),
        ({"t": [0, 1, 1], "p": [0.2, np.nan, None]}, {"threshold": 0.5}, "2 predicted labels"),
        ({"t": [0, 1, 1], "p": [0.2, 0.3, 0.9]}, {}, "threshold=0.5"),
        ({"w": [5.0, -1.0, 1.0]}, {"weight": "w"}, "negative, infinite or missing"),
        ({"w": [None, np.nan, 1.0]}, {"weight": "w"}, "negative, infinite or missing"),
        ({}, {"weight": "tt"}, "no column 'tt'"),
    ],
)
def test_nothing_is_dropped_silently(make, columns, options, message):
    with pytest.raises(ValueError, match=message):
        from_frame(make({"t": list("aab"), "p": list("aab")} | columns), "t", "p", **options)


def test_an_empty_frame(make):
    with pytest.raises(ValueError, match="no rows"):
        from_frame(make({"t": np.array([], int)}), "t", "t")


def test_many_pairs_are_all_fetched_unless_they_are_ids(make, monkeypatch):
    with pytest.raises(ValueError, match="at least 30,000 distinct"):
        from_frame(make({"id": np.arange(30_000)}), "id", "id")
    monkeypatch.setattr(frames, "MAX_FETCHED_ROWS", 24)
    assert from_frame(make(DATA), "actual", "predicted").total == 500
    monkeypatch.setattr(frames, "MAX_FETCHED_ROWS", 23)
    with pytest.raises(ValueError, match="more than 23 distinct rows"):
        from_frame(make(DATA), "actual", "predicted")


def test_a_categorical_keeps_its_order_and_unused_classes():
    order, columns = ["low", "mid", "high"], {"t": ["high", "low"], "p": ["low", "low"]}
    categorical = pd.DataFrame(columns, dtype=pd.CategoricalDtype(order))
    enum = pl.DataFrame(columns, dict.fromkeys(columns, pl.Enum(order)))
    for frame in (categorical, enum, dd.from_pandas(categorical, npartitions=2)):
        cm = from_frame(frame, "t", "p")
        assert (cm.classes, cm.counts[:, 0].tolist()) == (tuple(order), [1, 0, 1])


def test_pandas_columns_may_be_numbered_and_the_index_anything():
    frame = pd.DataFrame([[0, 1], [1, 1], [255, 0]], index=pd.Index([7, 7, 3], name="actual"))
    assert from_frame(frame, 1, 0).total == 3
    assert from_frame(frame, 0, 1, ignore=255).counts.tolist() == [[0, 1], [0, 1]]


def test_wrong_kinds_of_argument():
    frame = pl.DataFrame({"t": ["a"], "p": [[0.1, 0.9]]})
    with pytest.raises(TypeError, match="several values a row"):
        from_frame(frame, "t", "p")
    with pytest.raises(TypeError, match="not scores"):
        from_frame(frame, "t", "t", threshold=0.5)
    with pytest.raises(TypeError, match="names of columns"):
        from_frame(frame, frame["t"], frame["t"])
    with pytest.raises(TypeError, match=r"read\(path\)"):
        from_frame("run.csv", "t", "p")


def test_roles(make):
    columns = {"t": list("OOab"), "p": ["O", "a", None, "eel"]}
    roles = {"background": "O", "abstain": "none"}
    cm = from_frame(make(columns), "t", "p", **roles)
    assert cm == confusion_matrix(*columns.values(), **roles)
    assert (cm.background, cm.abstain) == ("O", "none")


@pytest.mark.parametrize("options", [{}, {"abstain": "none"}, {"count": "total"}])
def test_each_group_is_counted_on_the_classes_of_all(make, options):
    frame, columns = make(DATA), ("word", "said word")
    groups = from_frame(frame, *columns, by="actual", **options)
    whole = from_frame(frame, *columns, **options)
    assert (list(groups), sum(groups.values())) == (list(range(12)), whole)
    for value, cm in groups.items():
        rows = pd.DataFrame(DATA).query(f"actual == {value}")
        classes = [name for name in whole.classes if name != "none"]
        assert cm == from_frame(rows, *columns, classes=classes, **options)


def test_groups_are_few_and_none_is_missing(make):
    with pytest.raises(ValueError, match="'g' has more than 1,000 values"):
        from_frame(make({"t": np.zeros(1001, int), "g": np.arange(1001)}), "t", "t", by="g")
    with pytest.raises(ValueError, match="'g' has missing values"):
        from_frame(make({"t": [0, 1], "g": ["a", None]}), "t", "t", by="g")


def test_categorical_groups_keep_their_order():
    ages = pd.Categorical(["old", "young", "old"], ["young", "middle", "old"])
    frame = pd.DataFrame({"t": pd.Categorical(list("aab"), list("cba")), "age": ages})
    groups = from_frame(frame, "t", "t", by="age")
    assert (list(groups), groups["young"].classes) == (["young", "old"], tuple("cba"))


def test_arrow_chunks_may_have_different_dictionaries():
    column = pa.chunked_array(pa.array(list(text)).dictionary_encode() for text in ("ab", "cba"))
    cm = from_frame(pa.table({"t": column, "p": column}), "t", "p")
    assert cm == confusion_matrix(list("abcba"), list("abcba"))


@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.7])
def test_a_half_precision_score_at_the_threshold_is_not_above_it(threshold):
    frame = pd.DataFrame({"actual": [0, 1], "score": np.array([threshold, 0.9], np.float16)})
    frame.to_parquet("a.parquet")
    frame.to_csv("a.csv")
    np.save("a.npy", frame.to_records(index=False))
    results = [read(name, threshold=threshold) for name in ("a.parquet", "a.csv", "a.npy")]
    engines = [frame, pa.table(frame)]
    if hasattr(pl, "Float16"):  # older polars widens half precision before cmplot sees it
        engines.append(pl.from_pandas(frame))
    for each in engines:
        results.append(from_frame(each, "actual", "score", threshold=threshold))
    assert {cm.metric("accuracy") for cm in results} == {1}


@pytest.mark.parametrize("kind", [enum.StrEnum, enum.IntEnum])
def test_members_of_an_enum_keep_their_order_and_names(kind):
    low, mid, high = kind("Level", "LOW MID HIGH")
    frame = pd.DataFrame({"y": [high, low, mid], "p": [high, mid, mid]}, dtype=object)
    assert from_frame(frame, "y", "p").classes == ("LOW", "MID", "HIGH")


def test_scores_of_the_other_class_are_not_silently_inverted():
    frame = pd.DataFrame({"y": ["cat", "dog"], "prob_dog": [0.1, 0.9]})
    with pytest.raises(ValueError, match="positive='dog'"):
        from_frame(frame, "y", "prob_dog", threshold=0.5, positive="cat")


def test_a_grouped_frame_is_not_counted_once_a_row(make):
    frame = make({"t": list("aab"), "p": list("abb"), "count": [7, 1, 4]})
    with pytest.raises(ValueError, match=r"count='count'.*count=False"):
        from_frame(frame, "t", "p")
    assert from_frame(frame, "t", "p", count="count").total == 12
    assert from_frame(frame, "t", "p", count=False).total == 3


def test_probabilities_and_subjects_are_grouped_in_the_engine(make, monkeypatch):
    monkeypatch.setattr(frames, "MAX_FETCHED_ROWS", 48)
    frame = make(DATA | {"p0": 1 - DATA["score"], "p1": DATA["score"]})
    cm = from_frame(frame, "predicted", ["p0", "p1"], subject="actual")
    expected = confusion_matrix(DATA["predicted"], DATA["score"], threshold=0.5)
    assert (cm.counts.tolist(), cm.n_subjects) == (expected.counts.tolist(), 12)
