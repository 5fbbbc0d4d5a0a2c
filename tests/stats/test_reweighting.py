"""Reweighted matrices, against R, Bayes' rule and simulation."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from benchmarks import coverage
from cmplot import ConfusionMatrix, confusion_matrix, read
from cmplot.stats.catalog import METRICS

# Olofsson et al. (2014): the sample, and the mapped pixels of each stratum.
MAP = ConfusionMatrix(
    [[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]], list("abcd"), rows="predicted"
)
PIXELS = [200_000, 150_000, 3_200_000, 6_450_000]
STUDY = ConfusionMatrix([[177, 84], [54, 397]])  # the example of R's DTComPair


def test_area_adjusted_accuracy_agrees_with_r_survey():
    cm = MAP.reweight(PIXELS, by="pred")
    assert cm.metric("accuracy") == pytest.approx(0.9465119, abs=1e-7)
    assert cm.metric("recall") == pytest.approx(
        [0.7486614, 0.8471564, 0.9345089, 0.961609], abs=1e-7
    )
    # The central 68% reaches one standard error to each side.
    for name, errors in (("accuracy", 0.0094304), ("recall", [0.1088, 0.1298, 0.0175, 0.0094])):
        low, high = cm.interval(name, 0.6827)
        assert (high - low) / 2 == pytest.approx(errors, rel=0.13)
    assert (cm.reweighted, cm.values, MAP.reweighted) == ("pred", "all", None)
    assert cm.predicted_totals == pytest.approx(np.divide(PIXELS, 1e7))


def test_ppv_at_a_stated_prevalence():
    cm = STUDY.reweight(0.2)
    assert cm.metric("ppv", of=1) == pytest.approx(0.406098, abs=1e-6)
    assert cm.interval("ppv", of=1) == pytest.approx((0.364, 0.450), abs=0.003)
    assert cm.metric("prevalence") == pytest.approx([0.8, 0.2])
    assert cm.interval("prevalence", of=1) == pytest.approx((0.2, 0.2))
    assert ConfusionMatrix(STUDY, positive=0).reweight(0.2).metric("prevalence")[
        0
    ] == pytest.approx(0.2)


@pytest.mark.parametrize("name", ["sensitivity", "specificity", "lr_positive", "youden"])
def test_rates_within_a_stratum_keep_their_value_and_interval(name):
    cm = STUDY.reweight(0.01)
    assert cm.metric(name) == pytest.approx(STUDY.metric(name))
    assert np.allclose(cm.interval(name), STUDY.interval(name))
    assert cm.interval_method(name, "exact") == STUDY.interval_method(name, "exact")
    assert cm.interval_method("ppv", "exact") == "Dirichlet"


def test_shares_may_be_a_list_a_mapping_or_a_series_in_any_order():
    expected, by_name = MAP.reweight(PIXELS, "pred"), dict(zip("dcba", PIXELS[::-1], strict=True))
    for shares in (by_name, pd.Series(by_name), np.divide(PIXELS, 4), iter(PIXELS)):
        assert MAP.reweight(shares, "pred") == expected


def test_rearranging_and_saving_keep_the_sample(tmp_path):
    cm = MAP.reweight(PIXELS, "pred")
    expected = cm.interval("recall", of="a")
    cm.save(tmp_path / "map.json")
    copies = read(tmp_path / "map.json"), pickle.loads(pickle.dumps(cm))
    moved = (
        cm.reorder(list("dacb")),
        cm.focus(["a"]),
        cm.one_vs_rest("a"),
        cm.merge({"e": list("bc")}),
    )
    for other in (*copies, *moved):
        assert other.reweighted == "pred"
        assert other.interval("recall", of="a") == pytest.approx(expected)


def test_merged_strata_keep_their_own_weights():
    merged = MAP.reweight(PIXELS, "pred").merge({"e": ["a", "d"]})
    value = (0.02 * 70 / 75 + 0.645 * 315 / 325) / 0.665
    low, high = merged.interval("precision", of="e")
    assert low < merged.metric("precision", of="e") == pytest.approx(value)
    assert value < high < low + 0.045


@pytest.mark.parametrize("by", ["true", "pred"])
@pytest.mark.parametrize("options", [{}, {"abstain": 3}, {"background": 0}, {"classes": range(5)}])
def test_every_interval_holds_its_estimate(by, options):
    rng = np.random.default_rng(0)
    actual = rng.integers(3 if "abstain" in options else 4, size=200)
    predicted = np.where(rng.random(200) < 0.7, actual, rng.integers(4, size=200))
    sample = confusion_matrix(actual, predicted, **options)
    cm = sample.reweight({c: c for c in np.unique(actual if by == "true" else predicted)}, by)
    for name, metric in METRICS.items():
        if metric.interval and not cm.why_no_interval(name):
            value, (low, high) = cm.metric(name), cm.interval(name)
            undefined = np.isnan(value) & np.isnan(low) & np.isnan(high)
            assert np.all(undefined | ((low <= value + 1e-12) & (value - 1e-12 <= high))), name


def test_a_sample_without_errors_still_has_an_interval():
    low, high = ConfusionMatrix([[50, 0], [0, 50]]).reweight(0.01).interval("ppv", of=1)
    assert (0.1 < low < 0.25, high) == (True, 1)


def test_published_rates_give_a_ppv_but_no_interval(tmp_path):
    ConfusionMatrix([[0.9, 0.1], [0.2, 0.8]]).reweight(0.1).save(tmp_path / "rates.json")
    cm = read(tmp_path / "rates.json")
    assert cm.metric("ppv", of=1) == pytest.approx(0.08 / (0.08 + 0.09))
    assert "needs counts" in cm.why_no_interval("ppv")


def test_weights_and_tiny_strata_withhold_intervals():
    weighted = confusion_matrix([0, 0, 1, 1], [0, 1, 1, 1], sample_weight=[20, 10, 10, 30])
    assert weighted.reweight(0.1).withheld_note("ppv") == "the counts are weighted"
    tiny = ConfusionMatrix([[1, 1], [3, 30]]).reweight(0.1)
    assert tiny.withheld_note("accuracy") == "too few items in a stratum"
    assert tiny.why_no_interval("sensitivity") is None


def test_with_subjects_each_replicate_is_reweighted_again():
    rng = np.random.default_rng(0)
    subject, actual = np.repeat(range(30), 40), rng.integers(2, size=1200)
    predicted = actual ^ (rng.random(1200) < rng.uniform(0, 0.5, 30)[subject])
    cm = confusion_matrix(actual, predicted, subject=subject).reweight(0.1)
    recounts = [confusion_matrix(actual[subject != s], predicted[subject != s]) for s in range(30)]
    error = np.sqrt(29 * np.var([each.reweight(0.1).metric("ppv", of=1) for each in recounts]))
    value, (_, high) = cm.metric("ppv", of=1), cm.interval("ppv", of=1)
    margin = (special.logit(high) - special.logit(value)) * value * (1 - value)
    assert margin == pytest.approx(stats.t.ppf(0.975, 26) * error, rel=0.01)
    assert (cm.n_subjects, cm.interval_method("ppv")) == (30, "jackknife")
    with pytest.raises(ValueError, match="once its classes are merged"):
        cm.merge({"all": [0, 1]}).interval("accuracy")


def test_a_stratum_of_two_subjects_withholds_what_rests_on_it():
    subject = np.repeat(range(12), 10)
    actual = (subject < 2).astype(int)
    cm = confusion_matrix(actual, actual ^ (np.arange(120) % 7 == 0), subject=subject).reweight(0.3)
    assert cm.withheld_note("accuracy") == "too few subjects in a class"
    assert np.isnan(cm.interval("recall")[0]).tolist() == [False, True]


@pytest.mark.parametrize(
    ("cm", "arguments", "message"),
    [
        (STUDY, [20], "For 20%, write 0.2"),
        (STUDY, [0.0], "between 0 and 1"),
        (STUDY, [0.2, "all"], "by='all' is not one of"),
        (STUDY, [[1, 2, 3]], "there are 2 classes"),
        (STUDY, [[1, -1]], "that of 1 is -1"),
        (STUDY, [[0, 0]], "All shares are 0"),
        (MAP, [0.2], "has 4 classes.*one_vs_rest"),
        (MAP, [{"a": 1, "b": 1}], "no value for 'c', 'd'"),
        (MAP, [{"e": 1}], "no class 'e'"),
        (confusion_matrix([0, 1], [0, 1], ["a", "b"]), [{"a": 1, 0: 2, "b": 1}], "a class twice"),
        (MAP.focus(["a"]), [[1, 1]], "focused"),
        (STUDY.reweight(0.2), [0.1], "already reweighted"),
        (ConfusionMatrix(STUDY, ["ill", "well"]), [0.2], "positive=.*'ill': 0.8, 'well': 0.2"),
        (ConfusionMatrix([[5, 1], [0, 0]]), [0.2], "no item whose actual class is 1"),
        (ConfusionMatrix([[0.9, 0.1], [0.2, 0.8]]), [0.2, "pred"], "needs counts"),
        (ConfusionMatrix([[5, 1], [2, 0]], background=1), [[1, 1]], "no true negatives"),
    ],
)
def test_bad_arguments(cm, arguments, message):
    with pytest.raises(ValueError, match=message):
        cm.reweight(*arguments)


def test_operations_that_would_be_wrong_raise():
    cm = STUDY.reweight(0.2)
    for operation in (lambda: cm + cm, lambda: STUDY + cm, lambda: cm.metric("support")):
        with pytest.raises(ValueError, match="reweight"):
            operation()
    assert cm.fraction("ppv") is None


@pytest.mark.parametrize("study", ["case-control, 30 + 30", "map, 75 + 75 + 165 + 325"])
def test_simulated_coverage(study):
    outcomes = coverage.cover_reweighted(*coverage.STRATIFIED_STUDIES[study], 100)
    assert outcomes.mean(axis=0).min() >= 0.9
