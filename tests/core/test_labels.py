"""Kinds of label whose order, name or equality needs care."""

import enum
from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, confusion_matrix, multilabel_confusion_matrices

GRADES = ("LOW", "MID", "HIGH")
PLAIN = enum.Enum("Grade", dict(zip(GRADES, [3, 1, 2], strict=True)))
ENUMS = [PLAIN, enum.StrEnum("Grade", GRADES), enum.IntEnum("Grade", GRADES)]


class Scalar:
    """One value in an array that cannot be hashed, as indexing a JAX array gives."""

    ndim, __hash__ = 0, None

    def __init__(self, value):
        self.item = lambda: value


@pytest.mark.parametrize("kind", ENUMS)
@pytest.mark.parametrize("convert", [list, lambda x: np.array(x, object), iter])
def test_an_enum_gives_its_order_and_its_names(kind, convert):
    t, p = [2, 0, 1, 2, 0], [2, 1, 1, 0, 0]
    cm = confusion_matrix(*(convert([list(kind)[i] for i in side]) for side in (t, p)))
    assert (cm.classes, cm.index(kind.HIGH)) == (GRADES, 2)
    expected = sk.cohen_kappa_score(t, p, weights="quadratic")
    assert cm.metric("quadratic_kappa") == pytest.approx(expected)


@pytest.mark.parametrize("p", [["LOW", "MID"], [3, 1]])
@pytest.mark.parametrize("options", [{}, {"abstain": "none"}])
def test_members_against_their_own_names_or_values_are_refused(p, options):
    with pytest.raises(TypeError, match="mix members of an Enum"):
        confusion_matrix([PLAIN.LOW, PLAIN.MID], p, **options)


@pytest.mark.parametrize("convert", [np.asarray, lambda bins: bins.astype(str)])
def test_bins_go_by_their_edges(convert):
    bins = pd.cut([20, -2, 3, -7, -99], [-np.inf, -10, -5, 0, 5, 30])
    assert confusion_matrix(convert(bins), convert(bins)).names == tuple(map(str, bins.categories))


@pytest.mark.parametrize("unit", ["D", "s", "ns"])
@pytest.mark.parametrize(
    "convert", [lambda x: x.astype("datetime64[D]").tolist(), pd.Series, pd.DatetimeIndex, list]
)
def test_a_date_is_one_label_in_every_type(unit, convert):
    days = np.array(["2020-01-02", "2020-01-01"], f"datetime64[{unit}]")
    assert confusion_matrix(days, convert(days)).counts.tolist() == [[1, 0], [0, 1]]


def test_times_of_one_day_stay_apart():
    times = [datetime(2020, 1, 1, hour) for hour in (0, 9)]
    assert confusion_matrix(np.array(times, "datetime64[ns]"), times).counts.trace() == 2


@pytest.mark.parametrize("wrap", [np.array, Scalar])
def test_arrays_of_one_value_are_labels(wrap):
    t = [wrap(value) for value in (0, 1, 1)]
    assert confusion_matrix(t, [0, 1, 0]).counts.tolist() == [[1, 0], [1, 1]]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("convert", [np.asarray, list, pd.Series, pl.Series])
@pytest.mark.parametrize("threshold", [0.1, 0.3, np.float64(0.7)])
def test_a_score_equal_to_the_threshold_is_negative_in_any_precision(dtype, convert, threshold):
    if convert is pl.Series and dtype is np.float16 and not hasattr(pl, "Float16"):
        pytest.skip("this polars widens half precision before cmplot sees it")
    scores = np.array([threshold, np.nextafter(dtype(threshold), dtype(1))], dtype)
    assert confusion_matrix([0, 1], convert(scores), threshold=threshold).metric("accuracy") == 1
    found = multilabel_confusion_matrices(np.array([[0, 1]]), scores[None], threshold=threshold)
    assert [cm.metric("accuracy") for cm in found.values()] == [1, 1]


def test_ids_that_json_wrote_as_text_name_integer_labels():
    names = {"1": "pos", "0": "neg"}
    cm = confusion_matrix([0, 1, 1], [0, 1, 0], names)
    assert (cm.classes, cm.positive) == (("neg", "pos"), "pos")
    assert ConfusionMatrix(cm.counts, names) == cm


def test_huge_counts_never_wrap():
    assert confusion_matrix([0, 0], [0, 0], sample_weight=[2**62] * 2).total == 2**63
    large = ConfusionMatrix([[2**61, 0], [2**60, 0]])
    assert sum([large] * 8).total == 24 * 2**60


@pytest.mark.parametrize("name", ["classes", "ignore"])
def test_a_vast_range_is_refused_before_it_is_listed(name):
    with pytest.raises(ValueError, match="limit is 25,000"):
        confusion_matrix([0], [0], **{name: range(10**12)})


def test_terminal_escapes_in_a_name_are_shown_as_text():
    name = "\x1b[2J\x9b\u202ered"
    cm = confusion_matrix([name, "b"], ["b", "b"], background=name)
    texts = [repr(cm)]
    for task in (
        lambda: cm.index("c"),
        lambda: cm.metric(name),
        lambda: cm.one_vs_rest(name),
        lambda: confusion_matrix([name], [name], ["b"]),
        lambda: confusion_matrix([0, 1], [0, 1], {"a": name, "b": "c"}),
    ):
        with pytest.raises(ValueError, match=r"\\x1b|has 'a'") as caught:
            task()
        texts.append(str(caught.value))
    assert "\\x1b[2J" in texts[0]
    assert all(line.isprintable() for text in texts for line in text.split("\n"))


@pytest.mark.parametrize("convert", [list, np.array, pd.Series, pd.Categorical, pl.Series])
@pytest.mark.parametrize("repeats", [1, 2000])
def test_an_accent_is_one_label_whether_composed_or_not(convert, repeats):
    composed, decomposed = "caf\xe9", "cafe\u0301"
    t, p = convert([composed, decomposed] * repeats), convert([decomposed] * 2 * repeats)
    for cm in (confusion_matrix(t, p), confusion_matrix(p, t, [decomposed])):
        assert (cm.classes, cm.index(decomposed), cm.total) == ((composed,), 0, 2 * repeats)
