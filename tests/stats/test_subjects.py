"""Intervals and tests over subjects, against R, a plain jackknife on the items, and simulation."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import special, stats
from statsmodels.stats.proportion import proportion_confint

from benchmarks import coverage
from cmplot import compare, confusion_matrix
from cmplot.stats import jackknife
from cmplot.stats.catalog import METRICS

RATES = [name for name, metric in METRICS.items() if metric.interval]
# For each subject: its items, those that model A got right, and those that model B did.
SURVEY = np.array(
    [
        [10, 12, 8, 15, 6, 9, 11, 14, 7, 8],
        [9, 6, 8, 11, 2, 9, 7, 13, 4, 5],
        [10, 9, 8, 14, 2, 8, 10, 14, 6, 7],
    ]
)


def from_totals(sizes, *correct):
    """Compare two models on one class, given how many items of each subject they got right."""
    subject = np.repeat(range(len(sizes)), sizes)
    rank = np.concatenate([np.arange(n) for n in sizes])
    before, after = ((rank < np.take(each, subject)).astype(int) for each in correct)
    return compare(np.ones_like(subject), before, after, [0, 1], subject=subject)


def correlated(n_subjects=12, size=150, k=4, seed=0):
    """Return subjects of equal size, whose accuracy and classes vary far more than by chance."""
    rng = np.random.default_rng(seed)
    subject = np.repeat(range(n_subjects), size)
    actual = np.concatenate([rng.choice(k, size, p=p) for p in rng.dirichlet([4] * k, n_subjects)])
    is_right = rng.random((2, len(actual))) < rng.uniform(0.1, 0.95, (2, n_subjects))[:, subject]
    return subject, actual, *np.where(is_right, actual, rng.integers(k, size=is_right.shape))


def test_the_jackknife_of_r_survey():
    both = from_totals(*SURVEY)
    assert both.before.metric("accuracy") == 0.74
    low, high = both.before.interval("accuracy")
    assert (low, high) == pytest.approx((0.5718245, 0.8584698), abs=1e-7)
    error = (special.logit(high) - special.logit(0.74)) * 0.74 * 0.26 / stats.t.ppf(0.975, 9)
    assert error == pytest.approx(0.0643559, abs=1e-7)
    assert both.difference("accuracy") == pytest.approx(0.14)
    assert both.interval("accuracy") == pytest.approx((0.0487702, 0.2312298), abs=1e-7)
    assert both.p_value() == pytest.approx(0.0070324, abs=1e-7)
    assert both.before.interval_method("accuracy") == both.method("kappa") == "jackknife"
    assert repr(both) == "Comparison: 100 items of 10 subjects, 15 gained and 1 lost"


@pytest.mark.parametrize("options", [{}, {"abstain": 3}, {"background": 0}, {"ignore": 3}])
def test_every_metric_has_the_standard_error_of_recounting_without_each_subject(options):
    subject, actual, before, after = correlated()
    actual = actual % 3 if "abstain" in options else actual
    both = compare(actual, before, after, subject=subject, **options)
    others = [subject != each for each in range(12)]
    recounts = [compare(actual[at], before[at], after[at], **options) for at in others]
    for name in RATES:
        if METRICS[name].higher_is_better is None:
            continue
        values = np.array([each.difference(name) for each in recounts])
        error = np.sqrt(11 * values.var(axis=0))
        # The t score of a 50% interval hardly depends on the degrees of freedom, here 7 to 11.
        low, high = both.interval(name, 0.5)
        scores = np.atleast_1d((high - low) / 2 / error)[np.isfinite(np.atleast_1d(error))]
        assert np.all((scores > stats.t.ppf(0.75, 11) - 1e-9) & (scores < 0.712)), name


@pytest.mark.parametrize("n_subjects", [5, 30])
@pytest.mark.parametrize("size", [2, 40])
def test_intervals_hold_their_estimates_and_agree_with_p_values(n_subjects, size):
    subject, actual, before, after = correlated(n_subjects, size, 3, seed=size)
    both = compare(actual, before, after, subject=subject)
    plain = confusion_matrix(actual, before)
    for name in RATES:
        if not both.before.why_no_interval(name):
            value, (low, high) = plain.metric(name), both.before.interval(name)
            narrowest = plain.interval(name)
            assert not np.any((low > narrowest[0] + 1e-12) | (high < narrowest[1] - 1e-12)), name
            assert not np.any((low > value + 1e-12) | (high < value - 1e-12)), name
        for level in (0.5, 0.95) if not both.why_no_interval(name) else ():
            (low, high), p = both.interval(name, level), both.p_value(name)
            assert np.array_equal((low > 0) | (high < 0), p < 1 - level), name
            assert np.array_equal(np.isnan(low), np.isnan(p)), name


def test_a_perfect_score_counts_each_subject_as_one_trial():
    both = from_totals([50] * 10, [50] * 10, [0] * 10)
    assert both.before.interval("accuracy") == pytest.approx(
        proportion_confint(10, 10, 0.05, "wilson")
    )
    assert both.after.interval("accuracy") == pytest.approx(
        proportion_confint(0, 10, 0.05, "wilson")
    )
    assert 0.6 < both.before.interval("balanced_accuracy")[0] < 0.8


def test_subjects_that_all_score_alike_still_leave_room_for_chance():
    both = from_totals([10] * 6, [8] * 6, [9] * 6)
    assert both.before.interval("accuracy") == pytest.approx(
        proportion_confint(48, 60, 0.05, "wilson")
    )
    assert 0.01 < both.p_value() < 0.05
    same = from_totals(*SURVEY[[0, 1, 1]])
    assert same.p_value() == 1
    assert same.interval("accuracy") == pytest.approx((-0.34, 0.34), abs=0.01)


def test_a_small_class_without_errors_widens_an_average():
    actual = np.repeat([0, 1], [988, 12])
    predicted = np.where(np.arange(1000) < 100, 1, actual)
    cm = confusion_matrix(actual, predicted, subject=np.arange(1000) % 20)
    assert cm.interval("balanced_accuracy")[0] < cm.metric("balanced_accuracy") - 0.05


def test_a_class_without_errors_is_worth_its_subjects_in_every_metric():
    subject = np.repeat(range(20), 30)
    actual = (subject < 10).astype(int)
    cm = confusion_matrix(actual, actual * (np.arange(600) % 9 > 0), subject=subject)
    # Ten healthy people allow a specificity of about 0.72, and so these values.
    assert cm.interval("specificity", of=1)[0] == pytest.approx(0.72, abs=0.01)
    assert cm.reweight(0.01).interval("ppv", of=1)[0] == pytest.approx(0.031, abs=0.006)
    assert cm.interval("accuracy")[0] == pytest.approx(0.81, abs=0.03)


@pytest.mark.parametrize("error_rate", [0.05, 0.1])
def test_coverage_when_whole_subjects_fail(error_rate):
    rng, subject = np.random.default_rng(0), np.repeat(range(20), 10)
    actual, covered = subject % 2, []
    true_ppv = 0.02 * (1 - error_rate) / (0.02 * (1 - error_rate) + 0.98 * error_rate)
    for _ in range(60):
        predicted = actual ^ (rng.random(20) < error_rate)[subject]
        both = compare(actual, actual, predicted, subject=subject)
        covered.append(
            [
                coverage.is_covered(both, "accuracy", None, -error_rate),
                coverage.is_covered(both.after, "balanced_accuracy", None, 1 - error_rate),
                coverage.is_covered(both.after.reweight(0.02), "ppv", 1, true_ppv),
            ]
        )
    assert np.nanmean(covered, axis=0).min() >= 0.9


@pytest.mark.parametrize(("n_changed", "is_significant"), [(1, False), (4, False), (6, True)])
def test_a_few_changed_subjects_prove_no_more_than_in_the_sign_test(n_changed, is_significant):
    both = from_totals([30] * 100, [30] * 100, [0] * n_changed + [30] * (100 - n_changed))
    assert (both.p_value() < 0.05) == is_significant
    assert both.interval("accuracy")[0] < -(n_changed + 4.5) / 100


def test_kappa_needs_two_classes_with_enough_subjects():
    subject = np.repeat(range(20), 30)
    actual = (subject == 0).astype(int)
    cm = confusion_matrix(actual, np.roll(actual, 3), subject=subject)
    assert cm.withheld_note("kappa") == cm.withheld_note("mcc") == "too few subjects in a class"


def test_too_few_subjects_withhold_everything():
    both = from_totals(*SURVEY[:, :4])
    for task in (both.before.interval, both.interval, both.p_value):
        with pytest.raises(ValueError, match=r"too few subjects \(4\).* needs 5"):
            task("accuracy")
    assert both.withheld_note("kappa") == both.after.withheld_note("recall") == "too few subjects"
    assert from_totals(*SURVEY[:, :5]).why_no_p_value() is None


def test_a_class_in_too_few_subjects_loses_only_the_intervals_that_rest_on_it():
    subject, actual, before, after = correlated()
    actual = np.where((actual == 3) & (subject > 1), 0, actual)
    both = compare(actual, before, after, subject=subject)
    for result in (both, both.before):
        assert np.isnan(result.interval("recall")[0]).tolist() == [False, False, False, True]
        assert result.why_no_interval("recall") is result.why_no_interval("accuracy") is None
        assert result.withheld_note("recall") == "too few subjects in a class"
        assert result.withheld_note("recall", of=0) is result.withheld_note("specificity") is None
        for name, of in (("recall", 3), ("macro_f1", None), ("balanced_accuracy", None)):
            with pytest.raises(ValueError, match=r"too few subjects.*Merge rare classes"):
                result.interval(name, of=of)
    assert np.isnan(both.p_value("recall")[3])
    assert both.before.merge({0: [0, 3]}).why_no_interval("macro_f1") is None


def test_methods_for_independent_items_are_not_used_on_subjects():
    both = from_totals(*SURVEY)
    for task in (both.before.interval, both.before.interval_method, both.interval, both.p_value):
        with pytest.raises(ValueError, match="takes items as independent"):
            task("accuracy", method="exact")


def test_masks_have_intervals_only_with_subjects():
    _, *columns = correlated()
    actual, before, after = (each.reshape(12, 10, 15) for each in columns)
    both = compare(actual, before, after)
    for task in (both.before.interval, both.interval, both.p_value):
        for name in ("accuracy", "macro_iou"):
            with pytest.raises(ValueError, match="pass subject="):
                task(name)
    by_image = confusion_matrix(actual, before, subject=range(12))
    flat = confusion_matrix(*columns[:2], subject=np.repeat(range(12), 150))
    assert by_image.interval("miou") == flat.interval("miou")


def test_rearranging_keeps_the_intervals():
    subject, actual, predicted, _ = correlated()
    cm = confusion_matrix(actual, predicted, subject=subject)
    for other in (cm.reorder([3, 1, 0, 2]), cm.focus([2, 1]), cm.one_vs_rest(1)):
        assert other.interval("f1", of=1) == pytest.approx(cm.interval("f1", of=1))
    assert cm.focus([2, 1]).interval("kappa") == cm.interval("kappa")


def test_very_many_subjects_are_left_out_in_groups(monkeypatch):
    subject, actual, predicted, _ = correlated(3000, 10)
    low, high = confusion_matrix(actual, predicted, subject=subject).interval("accuracy")
    monkeypatch.setattr(jackknife, "_MAX_WORK", 4 * 1000)
    grouped = confusion_matrix(actual, predicted, subject=subject).interval("accuracy")
    assert grouped != (low, high)
    assert grouped == pytest.approx((low, high), abs=0.04 * (high - low))


def test_memory_does_not_follow_subjects_times_classes():
    rng = np.random.default_rng(0)
    actual, subject = rng.integers(500, size=20_000), np.arange(20_000) // 2
    cm = confusion_matrix(actual, np.where(subject % 3, actual, actual ^ 1), subject=subject)
    cm.interval("accuracy")
    tracemalloc.start()
    cm.interval("recall")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # one array of subjects by classes would take 40 MB


@pytest.mark.parametrize("sizes", coverage.SUBJECT_SIZES)
def test_simulated_coverage_and_false_discoveries(sizes):
    # The three numbers of subjects are pooled, as 100 runs alone are too noisy for these limits.
    results = [coverage.cover_subjects(n, coverage.SUBJECT_SIZES[sizes], 100) for n in (10, 20, 50)]
    covered, rejected, naive = map(np.concatenate, zip(*results, strict=True))
    assert np.nanmean(covered, axis=0).min() >= 0.9
    assert np.nanmean(rejected, axis=0).max() <= 0.09
    assert np.isnan(covered).mean(axis=0).max() < 0.1
    assert naive.mean() < 0.75


def test_plain_intervals_and_tests_do_not_import_scipy():
    script = (
        "import sys, cmplot; both = cmplot.compare([0, 1] * 4, [0] * 8, [1] * 8); both.p_value()\n"
        "for each in both, both.after, both.after.reweight(0.1): each.interval('accuracy')\n"
        "both.after.interval('kappa'); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
