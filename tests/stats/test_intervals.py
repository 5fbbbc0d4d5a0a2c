"""Intervals against published figures, statsmodels and simulation."""

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

from cmplot import ConfusionMatrix, confusion_matrix
from cmplot.stats import bootstrap, resampling
from cmplot.stats.catalog import METRICS
from cmplot.stats.intervals import confidence_level

GRADES = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]])
BOOTSTRAPPED = [name for name, metric in METRICS.items() if metric.interval == "bootstrap"]


def right_of(hits, trials):
    return ConfusionMatrix([[hits, trials - hits], [0, 0]])


@pytest.mark.parametrize(
    ("hits", "trials", "method", "expected"),
    [
        (81, 263, None, [0.2553, 0.3662]),
        (15, 148, None, [0.0624, 0.1605]),
        (0, 20, None, [0, 0.1611]),
        (1, 29, "wilson", [0.0061, 0.1718]),
        (15, 148, "exact", [0.0578, 0.1617]),
        (0, 20, "exact", [0, 0.1684]),
        (1, 29, "exact", [0.0009, 0.1776]),
    ],
)
def test_newcombe_1998(hits, trials, method, expected):
    interval = right_of(hits, trials).interval("accuracy", method=method)
    assert np.round(interval, 4).tolist() == expected


def test_the_examples_of_caret_and_epir():
    caret = ConfusionMatrix([[231, 32], [27, 54]], rows="predicted")
    assert np.round(caret.interval("accuracy", method="exact"), 4).tolist() == [0.7844, 0.8668]
    epir = ConfusionMatrix([[670, 202], [74, 640]], rows="predicted")
    for name, method, expected in [
        ("sensitivity", "exact", [0.90, 0.88, 0.92]),
        ("specificity", "exact", [0.76, 0.73, 0.79]),
        ("lr_positive", None, [3.75, 3.32, 4.24]),
    ]:
        got = np.round([epir.metric(name), *epir.interval(name, method=method)], 2)
        assert got[:, 0].tolist() == expected


@pytest.mark.parametrize(("method", "theirs"), [(None, "wilson"), ("exact", "beta")])
@pytest.mark.parametrize("level", [0.8, 0.95, 0.999])
def test_proportions_agree_with_statsmodels(method, theirs, level):
    table = np.random.default_rng(0).integers(1, 30, (8, 8)) ** 2
    table[0, 0] = table[1, 0] = table[1, 2:] = 0  # recalls of 0 of n and n of n
    cm = ConfusionMatrix(table)
    for name, metric in METRICS.items():
        if metric.interval == "proportion":
            expected = proportion_confint(*cm.fraction(name), 1 - level, theirs)
            assert np.allclose(cm.interval(name, level, method), expected, 0, 1e-12), name
    low, high = cm.interval("recall", level, method)
    assert (low[0], high[1]) == (0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_likelihood_ratios_agree_with_statsmodels(seed):
    table = np.random.default_rng(seed).integers(1, 90, (2, 2))
    for name, cells in (("lr_positive", table), ("lr_negative", table[:, ::-1])):
        low, high = ConfusionMatrix(table).interval(name, 0.9)
        assert (low[0], high[0]) == pytest.approx(Table2x2(cells).riskratio_confint(0.1))


def test_a_likelihood_ratio_with_an_empty_cell_still_has_width():
    low, high = ConfusionMatrix([[20, 0], [5, 15]]).interval("lr_negative")
    assert low[0] == 0 < high[0] < 1
    low, high = ConfusionMatrix([[20, 0], [5, 0]]).interval("lr_positive")
    assert low[0] < 1 < high[0]
    assert np.isnan([low[1], high[1]]).all()


def test_f1_goes_through_iou():
    iou = np.array(proportion_confint(80, 80 + 20 + 30, method="wilson"))
    assert np.array(GRADES.interval("f1"))[:, 0] == pytest.approx(2 * iou / (1 + iou))


def test_the_bootstrap_covers_the_truth():
    rng, runs = np.random.default_rng(0), 200
    covered = dict.fromkeys(BOOTSTRAPPED, 0)
    for _ in range(runs):
        cm = ConfusionMatrix(rng.multinomial(200, GRADES.normalized("all").ravel()).reshape(3, 3))
        for name in covered:
            low, high = cm.interval(name)
            covered[name] += low <= GRADES.metric(name) <= high
    assert {name: n for name, n in covered.items() if not 0.9 <= n / runs <= 0.99} == {}


def many_small_classes():
    rng = np.random.default_rng(0)
    t = np.repeat(np.arange(1000), 10)
    return confusion_matrix(t, np.where(rng.random(len(t)) < 0.7, t, rng.permutation(t)))


def test_an_unbiased_metric_stays_in_the_middle_of_its_interval_when_classes_are_small():
    cm = many_small_classes()
    for name in ("balanced_accuracy", "kappa", "mcc"):
        low, high = cm.interval(name)
        assert 0.4 < (cm.metric(name) - low) / (high - low) < 0.6, name


@pytest.mark.parametrize("most_cells", [resampling.MAX_CELLS, 500])
def test_the_bootstrap_of_accuracy_matches_wilson(most_cells, monkeypatch):
    monkeypatch.setattr(resampling, "MAX_CELLS", most_cells)
    for cm in (many_small_classes(), ConfusionMatrix(np.array(GRADES) * 10**10)):
        low, high = cm.interval("accuracy")
        resampled = cm.interval("accuracy", method="bootstrap")
        assert resampled == pytest.approx((low, high), abs=0.08 * (high - low), rel=0)


def test_the_table_of_poisson_draws_is_complete():
    table = resampling._POISSON_OF_ONE
    assert (len(table), table.mean(), table.var()) == (65536, *[pytest.approx(1, abs=1e-3)] * 2)


@pytest.mark.parametrize("table", [np.eye(2) * 5, np.eye(10) * 10, np.eye(2) * 500, [[10]]])
def test_a_perfect_matrix_is_about_as_uncertain_as_wilson_says(table):
    cm = ConfusionMatrix(table)
    low, high = cm.interval("balanced_accuracy")
    assert high == 1
    assert 0.8 < (1 - low) / (1 - cm.interval("accuracy")[0]) < 1.6


def test_ten_right_of_ten():
    assert np.round(right_of(10, 10).interval("accuracy"), 2).tolist() == [0.72, 1]


@pytest.mark.parametrize(
    "table", [[[990, 0], [10, 0]], [[0, 5], [5, 0]], [[1]], [[0, 0], [0, 0]], [[0, 1], [0, 0]]]
)
def test_every_interval_holds_its_estimate_or_is_undefined_with_it(table):
    cm = ConfusionMatrix(table)
    for name in METRICS:
        if not cm.why_no_interval(name):
            value, (low, high) = cm.metric(name), cm.interval(name)
            undefined = np.isnan(value) & np.isnan(low) & np.isnan(high)
            assert np.all(undefined | ((low <= value) & (value <= high))), name
    assert cm.interval("balanced_accuracy")[0] != cm.interval("balanced_accuracy")[1]


def test_the_bootstrap_is_seeded_and_shared(monkeypatch):
    first, second = ConfusionMatrix(np.array(GRADES)), ConfusionMatrix(np.array(GRADES))
    expected = first.interval("mcc")
    second.interval("macro_f1")
    monkeypatch.delattr(bootstrap, "resample")
    assert second.interval("mcc") == expected
    assert second.interval("mcc", 0.5)[0] > expected[0]


@pytest.mark.parametrize(
    ("cm", "arguments", "message"),
    [
        (
            confusion_matrix([0, 1], [0, 1], sample_weight=[2, 3]),
            ["accuracy"],
            "without the weights",
        ),
        (ConfusionMatrix([[0.9, 0.6], [0, 2.5]]), ["mcc"], "weighted"),
        (GRADES, ["support"], "is a count"),
        (GRADES, ["recall", 95], "Write 0.95"),
        (GRADES, ["mcc", 0.95, "exact"], "Use 'bootstrap'"),
        (GRADES, ["recall", 0.95, "wald"], "'wilson' or 'exact'"),
    ],
)
def test_refusals(cm, arguments, message):
    with pytest.raises(ValueError, match=message):
        cm.interval(*arguments)


def test_confidence_level():
    assert list(map(confidence_level, [None, False, True, 0.9])) == [None, None, 0.95, 0.9]
    with pytest.raises(ValueError, match=r"Write 0\.9\."):
        confidence_level(90)
    with pytest.raises(TypeError, match="is a number"):
        confidence_level("95%")


def test_weighted_kappas_interval_is_no_wider_than_statsmodels():
    table = 14 * np.eye(10) + 3 * np.eye(10, k=1) + 3 * np.eye(10, k=-1)
    theirs = cohens_kappa(table, wt="quadratic")
    expected = pytest.approx((theirs.kappa_low, theirs.kappa_upp), abs=0.002)
    assert ConfusionMatrix(table).interval("quadratic_kappa") == expected


def even_test_set(k, each, rng):
    """Each class is right 70% of the time, so that every average's true value is 0.7."""
    t = np.arange(k * each) % k
    return confusion_matrix(t, (t + (rng.random(len(t)) > 0.7) * rng.integers(1, k, len(t))) % k)


def test_averages_over_small_classes_cover_the_truth():
    rng = np.random.default_rng(0)
    samples = [even_test_set(100, 10, rng) for _ in range(30)]
    for name in ("macro_f1", "macro_precision"):
        low, high = np.transpose([cm.interval(name) for cm in samples])
        assert np.mean((low <= 0.7) & (high >= 0.7)) >= 0.9, name
        assert (high - low).mean() < 0.1


def test_an_average_over_too_many_small_classes_is_withheld():
    rng = np.random.default_rng(0)
    cm = even_test_set(200, 5, rng)
    with pytest.raises(ValueError, match=cm.why_no_interval("macro_f1")):
        cm.interval("macro_f1")
    assert cm.why_no_interval("accuracy") is cm.why_no_interval("kappa") is None
    assert even_test_set(1000, 50, rng).why_no_interval("macro_f1") is None


@pytest.mark.parametrize("name", ["f2", "f0.5", "youden"])
def test_formula_intervals_cover_the_truth(name):
    tables = np.random.default_rng(0).multinomial(120, GRADES.normalized("all").ravel(), 600)
    ends = np.array([ConfusionMatrix(table.reshape(3, 3)).interval(name) for table in tables])
    true = GRADES.metric(name)
    assert 0.93 < np.mean((ends[:, 0] <= true) & (true <= ends[:, 1])) < 0.98
