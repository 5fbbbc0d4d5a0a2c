"""The table of metrics."""

import numpy as np
import pytest
from sklearn.metrics import classification_report

from cmplot import ConfusionMatrix, confusion_matrix, metrics_table

CANCER = ConfusionMatrix([[25, 15], [10, 50]], ["healthy", "ill"])


@pytest.mark.parametrize("seed", range(3))
def test_the_default_table_agrees_with_scikit_learn(seed):
    actual, predicted = np.random.default_rng(seed).integers(0, 5, (2, 200))
    table = metrics_table(confusion_matrix(actual, predicted))
    report = classification_report(actual, predicted, output_dict=True)
    assert table.loc["overall", "accuracy"] == pytest.approx(report.pop("accuracy"))
    assert list(table.index) == [*range(5), "macro average", "weighted average", "overall"]
    expected = [list(row.values()) for row in report.values()]
    np.testing.assert_allclose(table[["precision", "recall", "f1", "support"]][:-1], expected)


def test_intervals_stand_beside_each_rate():
    table = metrics_table(CANCER, ["Sensitivity", "support", "mcc"], ci=0.9)
    assert list(table) == [
        *("sensitivity", "sensitivity_low", "sensitivity_high", "support"),
        *("mcc", "mcc_low", "mcc_high"),
    ]
    ends = table[["sensitivity_low", "sensitivity_high"]]
    assert tuple(ends.loc["ill"]) == tuple(end[1] for end in CANCER.interval("recall", 0.9))
    assert tuple(ends.loc["macro average"]) == CANCER.interval("macro_recall", 0.9)
    assert table.loc["overall", "mcc_low"] == CANCER.interval("mcc", 0.9)[0]
    assert table.attrs["methods"]["bootstrap"] == ["macro_sensitivity", "mcc"]


def test_rates_give_only_what_they_still_hold():
    rates = [[0.9, 0.1], [0.3, 0.7]]
    assert metrics_table(rates).to_dict() == {"recall": {0: 0.9, 1: 0.7, "macro average": 0.8}}
    with pytest.raises(ValueError, match="needs counts"):
        metrics_table(rates, "accuracy")


def test_an_undefined_value_is_nan():
    assert np.isnan(metrics_table([[3, 0], [2, 0]]).loc[1, "precision"])


def test_a_class_named_like_a_summary_row_keeps_its_own():
    table = metrics_table(ConfusionMatrix([[1, 1], [0, 2]], ["overall", "part"]))
    assert (table.loc["overall", "recall"], table.loc["(overall)", "accuracy"]) == (0.5, 0.75)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"metrics": ["recal"]}, "Did you mean"), ({"metrics": []}, "empty"), ({"ci": 95}, "0.95")],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        metrics_table(CANCER, **options)


def test_what_is_no_class_has_no_row_and_no_share_of_the_support():
    cm = confusion_matrix(list("OOOaab"), [*"OOaa", None, "b"], background="O", abstain="none")
    table = metrics_table(cm)
    assert list(table.index) == ["a", "b", "macro average", "weighted average", "overall"]
    assert table.loc["macro average", ["f1", "support"]].tolist() == [0.75, 3]


def test_an_interval_that_is_withheld_is_nan_with_its_reason():
    cm = ConfusionMatrix(2 * np.eye(500))
    table = metrics_table(cm, "f1", ci=True)
    assert table.loc["macro average"].isna().tolist() == [False, True, True]
    assert table.attrs["withheld"]["macro_f1"] == cm.why_no_interval("macro_f1")
    with pytest.raises(ValueError, match="weight"):
        metrics_table([[1.5, 3], [2, 7]], ci=True)
