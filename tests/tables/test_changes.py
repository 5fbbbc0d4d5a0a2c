"""Tables of the change between two models."""

import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from cmplot import ConfusionMatrix, compare, metrics_table
from tests.tables.samples import PETS, RETRAINED, SCREENING, simulate

PAIRED = compare(*simulate())


def test_a_baseline_gives_before_after_and_change():
    table = metrics_table(RETRAINED, baseline=PETS)
    assert (list(table.index), list(table)) == (
        ["accuracy", "macro_f1"],
        ["before", "after", "change"],
    )
    assert table.loc["accuracy"].tolist() == pytest.approx([240 / 310, 214 / 310, -26 / 310])


def test_a_comparison_adds_an_interval_and_a_p_value():
    table = metrics_table(PAIRED)
    assert list(table) == ["before", "after", "change", "low", "high", "p"]
    for name in ("accuracy", "macro_f1"):
        expected = [PAIRED.difference(name), *PAIRED.interval(name)]
        assert table.loc[name, ["change", "low", "high"]].tolist() == pytest.approx(expected)
    assert table.loc["accuracy", "p"] == PAIRED.p_value()
    assert list(metrics_table(PAIRED, ci=False)) == ["before", "after", "change"]
    assert metrics_table(PAIRED, ci=0.5).loc["accuracy", "low"] > table.loc["accuracy", "low"]


def test_the_exact_test():
    four_gained = compare([1] * 30, [0] * 4 + [1] * 26, [1] * 30)
    score, exact = (metrics_table(four_gained, "accuracy", method=m) for m in (None, "exact"))
    assert score["p"].item() == pytest.approx(0.0455, abs=1e-4)
    assert exact["p"].item() == 0.125
    assert exact["low"].item() <= 0 < score["low"].item()
    assert "p: exact McNemar test." in exact.attrs["notes"]


@pytest.mark.parametrize("metric", ["recall", "fnr", "fn", "f1"])
def test_the_worst_change_comes_first(metric):
    table = metrics_table(RETRAINED, metric, baseline=PETS)
    assert table.index[0] == (metric, "dog")
    changes = table["change"] * (-1 if metric in ("fnr", "fn") else 1)
    assert changes.is_monotonic_increasing


def test_ties_go_to_the_larger_class_and_undefined_changes_come_last():
    before = ConfusionMatrix(np.diag([0, 2, 20, 5]), list("abcd"))
    after = ConfusionMatrix([[0] * 4, [0, 1, 0, 1], [0, 0, 10, 10], [0, 0, 0, 5]], list("abcd"))
    assert list(metrics_table(after, "recall", baseline=before).loc["recall"].index) == list("cbda")


def test_p_values_of_all_classes_have_holms_correction():
    both = compare(*simulate(list("abcdefgh"), n=1500))
    table = metrics_table(both, "recall")
    expected = multipletests(both.p_value("recall"), method="holm")[1]
    np.testing.assert_allclose(table.loc["recall"].loc[list("abcdefgh"), "p"], expected)
    assert ((table["p"] < 0.05) == ((table["low"] > 0) | (table["high"] < 0))).all()
    assert any("Holm's correction over 8 classes" in note for note in table.attrs["notes"])


def test_the_positive_class_alone_needs_no_correction():
    both = compare(*simulate([0, 1]))
    table = metrics_table(both)
    assert list(table.index) == ["accuracy", "sensitivity", "specificity", "f1"]
    assert table.loc["sensitivity", "p"] == both.p_value("recall")[1]
    assert "Holm" not in str(table.attrs["notes"])


def test_a_baseline_is_aligned_by_class():
    table = metrics_table(RETRAINED.reorder(["bird", "dog", "cat"]), "recall", baseline=PETS)
    assert table.loc[("recall", "cat")].tolist() == pytest.approx([0.8, 0.85, 0.05])


@pytest.mark.parametrize(
    ("cm", "metrics"),
    [
        (ConfusionMatrix([[9, 1], [2, 0]], ["car", "background"]), "macro_precision"),
        ([[0.9, 0.1], [0.3, 0.7]], "balanced_accuracy"),
        ([[0.9, 0.3], [0.1, 0.7]], "macro_precision"),
    ],
)
def test_the_default_metrics_are_ones_that_the_matrices_have(cm, metrics):
    table = metrics_table(cm, baseline=cm)
    assert table.index[0] == metrics
    assert (table["change"] == 0).all()


def test_a_weighted_comparison_has_no_intervals():
    both = compare([0, 0, 1, 1], [0, 1, 0, 0], [0, 0, 1, 1], sample_weight=[0.5, 1, 2, 1])
    table = metrics_table(both)
    assert table[["low", "high", "p"]].isna().all(axis=None)
    assert table.attrs["notes"][-1] == "Weighted counts have no intervals."
    with pytest.raises(ValueError, match="weight"):
        metrics_table(both, ci=True)


def test_bad_arguments():
    with pytest.raises(ValueError, match=r"Pass compare\("):
        metrics_table(RETRAINED, baseline=PETS, ci=True)
    with pytest.raises(TypeError, match="without baseline="):
        metrics_table(PAIRED, baseline=PETS)
    with pytest.raises(TypeError, match="one matrix with one other"):
        metrics_table({"a": SCREENING}, baseline=SCREENING)
    with pytest.raises(TypeError, match="as baseline="):
        metrics_table(PETS, RETRAINED)
    with pytest.raises(ValueError, match='Use "exact"'):
        metrics_table(PAIRED, method="wald")
