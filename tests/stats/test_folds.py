"""Statistics over folds."""

import numpy as np
import pytest

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.core.folds import fold_metric, fold_statistics


@pytest.mark.parametrize("by", [None, "true", "pred", "all"])
def test_mean_and_sample_standard_deviation(by):
    tables = np.random.default_rng(0).integers(1, 20, (5, 3, 3))
    axis = {"true": 2, "pred": 1, "all": (1, 2)}.get(by)
    shares = tables if by is None else tables / tables.sum(axis, keepdims=True)
    _, mean, sd, n = fold_statistics(list(map(ConfusionMatrix, tables)), by)
    assert np.allclose(mean, shares.mean(axis=0))
    assert np.allclose(sd, shares.std(axis=0, ddof=1))
    assert (n == 5).all()


def test_a_fold_that_lacks_a_class_does_not_count_for_its_row():
    folds = [ConfusionMatrix([[99, 1], [1, 99]], ["a", "b"])] * 4 + [confusion_matrix(["a"], ["a"])]
    aligned, mean, sd, n = fold_statistics(folds, "true")
    assert aligned[-1].classes == ("a", "b")
    assert (mean[1, 1], sd[1, 1]) == pytest.approx((0.99, 0))
    assert n.tolist() == [[5, 5], [4, 4]]
    assert fold_statistics(folds, "pred")[3].tolist() == [[5, 4], [5, 4]]


def test_one_fold_has_no_spread_and_none_has_no_mean():
    _, mean, sd, _ = fold_statistics([ConfusionMatrix([[1, 1], [0, 0]])], "true")
    np.testing.assert_array_equal(mean, [[0.5, 0.5], [np.nan, np.nan]])
    assert np.isnan(sd).all()


def test_rates_are_not_averaged_with_counts():
    folds = [ConfusionMatrix([[0.5, 0.5], [0, 1]]), ConfusionMatrix([[4, 0], [0, 4]])]
    assert fold_statistics(folds, "true")[1][0].tolist() == [0.75, 0.25]
    with pytest.raises(ValueError, match="needs counts"):
        fold_statistics(folds, None)


def test_no_folds_are_refused():
    with pytest.raises(ValueError, match="no matrices"):
        fold_statistics([], "true")


@pytest.mark.parametrize("name", ["accuracy", "kappa", "macro_f1", "weighted_f1", "recall"])
def test_a_metric_has_the_sample_standard_deviation_over_folds(name):
    folds = list(map(ConfusionMatrix, np.random.default_rng(0).integers(1, 20, (4, 3, 3))))
    values = np.array([cm.metric(name) for cm in folds])
    mean, sd, n = fold_metric(folds, name)
    assert np.allclose([mean, sd], [values.mean(axis=0), values.std(axis=0, ddof=1)])
    assert np.all(n == 4)


def test_the_headline_agrees_with_the_cells_when_most_folds_lack_a_class():
    rows = [[95, 5, 0], [5, 95, 0]]
    folds = [ConfusionMatrix([*rows, [0, 0, 0]])] * 8 + [ConfusionMatrix([*rows, [10, 10, 0]])] * 2
    diagonal = fold_statistics(folds, "true")[1].diagonal()
    assert diagonal == pytest.approx([0.95, 0.95, 0])
    for name in ("balanced_accuracy", "macro_recall"):
        assert fold_metric(folds, name)[0] == pytest.approx(diagonal.mean())
    assert fold_metric(folds, "macro_f1")[0] == pytest.approx(fold_metric(folds, "f1")[0].mean())


def test_a_stray_prediction_in_one_fold_adds_no_class_to_the_average():
    folds = [confusion_matrix(list("aabb"), list(predicted)) for predicted in ("aaba", "aabc")]
    assert fold_metric(folds, "macro_recall") == (0.75, 0, 2)
