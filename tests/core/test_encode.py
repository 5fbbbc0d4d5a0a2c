"""Every kind of column gives the same counts, classes and errors."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.core import encode, items

TEXT = {
    "list": list,
    "tuple": tuple,
    "iterator": iter,
    "object array": lambda v: np.array(v, object),
    "pandas": lambda v: pd.Series(v, index=range(len(v), 0, -1)),
    "pandas index": pd.Index,
    "pandas string": lambda v: pd.Series(v, dtype="string[python]"),
    "pandas arrow": lambda v: pd.Series(v, dtype=pd.ArrowDtype(pa.string())),
    "pandas frame": lambda v: pd.DataFrame({"y": v}),
    "polars": pl.Series,
    "polars categorical": lambda v: pl.Series(v, dtype=pl.Categorical),
    "polars frame": lambda v: pl.DataFrame({"y": v}),
    "arrow": pa.array,
    "arrow chunked": lambda v: pa.chunked_array([v[:2], v[2:]], pa.large_string()),
    "arrow table": lambda v: pa.table({"y": v}),
}
FIXED_TEXT = {
    "unicode": np.array,
    "bytes": lambda v: np.array(v, "S"),
    "strided": lambda v: np.repeat(v, 2)[::2],
    "variable width": lambda v: np.array(v, np.dtypes.StringDType()),
    "column vector": lambda v: np.array(v)[:, None],
}
NUMBERS = {
    "list": list,
    "object array": lambda v: np.array(v, object),
    "float array": lambda v: np.array(v, float),
    "half floats": lambda v: np.array(v, np.float16),
    "masked": lambda v: np.ma.masked_invalid(np.array(v, float)),
    "pandas": pd.Series,
    "pandas nullable": lambda v: pd.Series(v, dtype="Int64"),
    "pandas categorical": pd.Categorical,
    "polars": pl.Series,
    "arrow": pa.array,
    "arrow chunked": lambda v: pa.chunked_array([v[:2], v[2:]]),
}
WIDTHS = {code: lambda v, code=code: np.array(v, code) for code in ("i1", "u1", ">i2", "u4", "u8")}
CATEGORICALS = {
    "pandas": lambda v, order: pd.Series(pd.Categorical(v, order)),
    "polars": lambda v, order: pl.Series(v, dtype=pl.Enum(order)),
    "arrow": lambda v, order: pa.array(pd.Categorical(v, order)),
    "arrow chunked": lambda v, order: pa.chunked_array([pa.array(pd.Categorical(v, order))]),
}


def kinds(*tables):
    return pytest.mark.parametrize(
        "kind", [pytest.param(make, id=name) for table in tables for name, make in table.items()]
    )


@pytest.fixture(params=[30, 3000])
def ids(request, monkeypatch):
    monkeypatch.setattr(encode, "BLOCK_ITEMS", request.param // 3)
    monkeypatch.setattr(items, "BLOCK_ITEMS", request.param // 3)
    t, p = np.random.default_rng(0).integers(0, 12, (2, request.param))
    return np.sort(t), p


@kinds(TEXT, FIXED_TEXT)
def test_text_labels(kind, ids):
    cm = confusion_matrix(*(kind([f"c{i}" for i in side]) for side in ids))
    assert cm.classes == tuple(f"c{i}" for i in np.union1d(*ids))
    assert np.array_equal(cm, sk.confusion_matrix(*ids))


@kinds(NUMBERS, WIDTHS)
def test_number_labels(kind, ids):
    cm = confusion_matrix(*(kind(side.tolist()) for side in ids))
    assert cm.names == tuple(map(str, np.union1d(*ids)))
    assert np.array_equal(cm, sk.confusion_matrix(*ids))


@pytest.mark.parametrize(
    ("kind", "label"), [*((k, "a") for k in TEXT.values()), *((k, 1) for k in NUMBERS.values())]
)
def test_missing_labels_are_found(kind, label):
    values = [label] * 1500
    values[1] = values[1400] = None
    with pytest.raises(ValueError, match=r"2 predicted labels are missing.*position 1\."):
        confusion_matrix([label] * 1500, kind(values))


@kinds(CATEGORICALS)
def test_a_categorical_keeps_its_order_and_unused_classes(kind):
    order = ["low", "mid", "high"]
    t = kind(["high", "low", "low"], order)
    cm = confusion_matrix(t, ["high", "high", "odd"])
    assert cm.classes == (*order, "odd")
    assert cm.counts[[0, 2]].tolist() == [[0, 0, 1, 1], [0, 0, 1, 0]]
    assert confusion_matrix(t, t, ["high", "low"]).counts.tolist() == [[1, 0], [0, 2]]
    with pytest.raises(ValueError, match="1 actual label is missing"):
        confusion_matrix(kind(["low", None], order), ["low", "low"])


def test_categoricals_pair_by_value_and_not_by_code():
    cm = confusion_matrix(pd.Categorical(["a"], ["b", "a"]), pd.Categorical(["a"], ["a", "b"]))
    assert (cm.classes, cm.counts.tolist()) == (("b", "a"), [[0, 0], [0, 1]])


def test_a_categorical_with_more_unused_classes_than_the_limit_counts_those_listed():
    t = pd.Categorical([69_999, 3], range(70_000))
    assert confusion_matrix(t, t, [3, 69_999]).counts.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "p",
    [
        [0.0, 1.0, 1.0],
        [False, True, True],
        np.array([False, True, True]),
        np.array([-0.0, 1, True], object),
        [Decimal(0), np.float32(1), np.int8(1)],
        pd.Series([False, True, True], dtype="boolean"),
    ],
)
def test_one_as_int_float_or_bool_is_one_label(p):
    for cm in (confusion_matrix([0, 1, 1], p), confusion_matrix(p, [0, 1, 1])):
        assert (cm.names, cm.metric("accuracy")) == (("0", "1"), 1)


def test_bools_on_both_sides_stay_bools():
    assert confusion_matrix(np.array([True, False]), [True, True]).names == ("False", "True")


@pytest.mark.parametrize(
    "labels",
    [np.int8([-128, 127]), np.uint64([2**64 - 2, 2**64 - 1]), np.int64([-(2**63), 2**63 - 1])],
)
def test_ids_at_the_ends_of_their_type_stay_exact(labels):
    t = np.tile(labels, 2000)
    cm = confusion_matrix(t, t[::-1])
    assert (cm.classes, cm.counts.tolist()) == (tuple(labels.tolist()), [[0, 2000], [2000, 0]])


@pytest.mark.parametrize("dtype", ["i1", "i8", ">i4"])
def test_a_negative_id_late_in_a_long_array_is_found(dtype):
    t = np.r_[np.arange(20_000) % 3, -2].astype(dtype)
    assert confusion_matrix(t, t).classes == (-2, 0, 1, 2)


def test_dates_are_labels():
    days = np.array(["2020-01-02", "2020-01-01"], "datetime64[ns]")
    assert confusion_matrix(days, days).names == ("2020-01-01", "2020-01-02")


def test_hash_collisions_do_not_join_labels(monkeypatch):
    monkeypatch.setattr(encode, "_HASH_BITS", 2)
    monkeypatch.setattr(encode, "BLOCK_ITEMS", 100)
    monkeypatch.setattr(items, "BLOCK_ITEMS", 100)
    t, p = np.random.default_rng(0).integers(0, 40, (2, 2000))
    assert np.array_equal(confusion_matrix(t.astype(str), p.astype(str)), sk.confusion_matrix(t, p))


class Tensor:
    """Stands in for a torch tensor with gradients, which numpy cannot read until detached."""

    def __init__(self, values, detached=False):
        self.values, self.detached = np.asarray(values), detached
        self.ndim = self.values.ndim

    def __len__(self):
        return len(self.values)

    def detach(self):
        return Tensor(self.values, detached=True)

    def cpu(self):
        return self

    to_dense = cpu

    def is_floating_point(self):
        return self.values.dtype.kind == "f"

    def element_size(self):
        return self.values.itemsize

    def item(self):
        return self.values.item()

    def numpy(self):
        assert self.detached
        return self.values


def test_tensors_are_labels_scores_and_tables():
    scores = [[0.9, 0.1], [0.6, 0.4]]
    expected = ConfusionMatrix(Tensor([[1.0, 0.0], [1.0, 0.0]]))
    assert expected.counts.dtype == np.int64
    assert confusion_matrix(Tensor([0, 1]), Tensor(scores)) == expected
    assert confusion_matrix([Tensor(0), Tensor(1)], [Tensor(row) for row in scores]) == expected
