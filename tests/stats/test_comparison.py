"""Two models on the same items, against statsmodels and against the items themselves."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import optimize, stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from cmplot import compare, confusion_matrix
from cmplot.core.count import from_triples
from cmplot.stats import resampling
from cmplot.stats.catalog import METRICS


def two_models(n, k, seed=0, agreement=0.5):
    rng = np.random.default_rng(seed)
    t = rng.integers(k, size=n)
    before, other = np.where(rng.random((2, n)) < [[0.6], [0.7]], t, rng.integers(k, size=(2, n)))
    return t, before, np.where(rng.random(n) < agreement, before, other)


def changed(lost, gained, n):
    """Compare two models of which one alone gets `lost` items right, and the other `gained`."""
    return from_triples([1, 1, 1], [1, 0, 1], [0, 1, 1], [lost, gained, n - lost - gained])


def their_p_value(first, second, method):
    table = [[np.sum((first == a) & (second == b)) for b in (0, 1)] for a in (0, 1)]
    if np.array_equal(first, second):
        return 1
    return mcnemar(table, exact=method == "exact", correction=False).pvalue


def test_resnet_against_alexnet():
    both = changed(71, 94, 1280)
    assert (both.lost, both.gained) == (71, 94)
    assert round(both.difference("accuracy"), 5) == 0.01797
    assert round(both.p_value(method="exact"), 5) == 0.08646


def test_the_default_is_the_score_test_that_tangos_interval_inverts():
    both = changed(0, 4, 30)
    assert (round(both.p_value(), 4), both.test()) == (0.0455, "McNemar's score test")
    assert both.interval("accuracy")[0] > 0
    assert both.p_value(method="exact") == pytest.approx(0.125)
    assert both.interval("accuracy", method="exact")[0] < 0


def test_the_ecg_study_has_five_significant_differences():
    # Items lost and gained by six pairs of readers on six findings, of 827 (Ribeiro et al., 2020).
    lost = [11, 4, 3, 3, 4, 7, 16, 9, 5, 4, 6, 3, 19, 3, 5, 6, 10, 8]
    lost += [13, 7, 3, 2, 6, 3, 16, 4, 4, 4, 7, 7, 15, 4, 4, 3, 9, 6]
    gained = [6, 2, 0, 3, 1, 2, 4, 4, 0, 3, 2, 2, 6, 2, 0, 2, 3, 2]
    gained += [6, 4, 1, 1, 5, 7, 8, 5, 2, 0, 3, 6, 14, 8, 4, 0, 6, 1]
    pairs = [changed(*each, 827) for each in zip(lost, gained, strict=True)]
    significant = [each.p_value() < 0.05 for each in pairs]
    assert sum(significant) == 5
    assert significant == [each.interval("accuracy")[1] < 0 for each in pairs]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("abstain", [None, 3])
@pytest.mark.parametrize("method", [None, "exact"])
def test_p_values_agree_with_statsmodels(seed, abstain, method):
    t, before, after = two_models(40 * (seed + 1), 4, seed, agreement=[0, 0.9, 1][seed % 3])
    t, answers = t % 3 if abstain else t, range(abstain or 4)
    both = compare(t, before, after, abstain=abstain)
    assert both.gained == np.sum((after == t) & (before != t))
    overall = {
        "accuracy": lambda p: p == t,
        "error_rate": lambda p: p != t,
        "micro_recall": lambda p: p == t,
        "weighted_fnr": lambda p: p != t,
        "within_one_accuracy": lambda p: (abs(p - t) <= 1) & np.isin(p, answers),
    }
    if not abstain:
        overall |= dict.fromkeys(["micro_f1", "micro_precision"], overall["accuracy"])
    for name, scores in overall.items():
        expected = their_p_value(scores(before), scores(after), method)
        assert both.p_value(name, method) == pytest.approx(expected), name
    per_class = {
        "recall": lambda p, c: (p == c)[t == c],
        "fnr": lambda p, c: (p != c)[t == c],
        "tnr": lambda p, c: (np.isin(p, answers) & (p != c))[t != c],
        "fpr": lambda p, c: (p == c)[t != c],
        "ovr_accuracy": lambda p, c: np.where(t == c, p == c, np.isin(p, answers) & (p != c)),
    }
    for name, scores in per_class.items():
        expected = [their_p_value(scores(before, c), scores(after, c), method) for c in answers]
        assert both.p_value(name, method)[: len(answers)] == pytest.approx(expected), name
        assert np.isnan(both.p_value(name, method)[len(answers) :]).all()


def test_complementary_rates_have_mirrored_intervals():
    both = compare(*two_models(300, 3))
    for name, opposite in (("fnr", "recall"), ("fpr", "tnr"), ("error_rate", "accuracy")):
        assert np.allclose(both.interval(name), np.negative(both.interval(opposite))[::-1])


@pytest.mark.parametrize("method", [None, "exact"])
@pytest.mark.parametrize("n", [24, 10**7])
def test_no_interval_disagrees_with_its_p_value(method, n):
    lost, gained = np.divmod(np.arange(13 * 13), 13)
    # One class for each pair of counts, with the last as everyone's wrong answer.
    classes, wrong = np.arange(len(lost)), np.full(len(lost), len(lost))
    columns = [classes] * 3, [classes, wrong, classes], [wrong, classes, classes]
    counts = np.concatenate([lost, gained, n - lost - gained])
    both = from_triples(*map(np.concatenate, columns), counts)
    difference, p = both.difference("recall")[:-1], both.p_value("recall", method)[:-1]
    for level in (0.8, 0.95, 0.999):
        low, high = np.array(both.interval("recall", level, method))[:, :-1]
        assert np.array_equal((low > 0) | (high < 0), p < 1 - level)
        assert np.all((low >= -1) & (low < difference) & (difference < high) & (high <= 1))


@pytest.mark.parametrize(("lost", "gained", "n"), [(2, 9, 40), (1, 30, 31), (5, 5, 900)])
def test_the_exact_interval_has_the_quantiles_of_its_two_beta_distributions(lost, gained, n):
    rng, m = np.random.default_rng(0), lost + gained
    t_upper = rng.beta(m + 1, n - m, 10**6) if m < n else 1
    upper = t_upper * (2 * rng.beta(gained + 1, lost, 10**6) - 1)
    b_lower = 2 * rng.beta(gained, lost + 1, 10**6) - 1
    lower = b_lower * (
        rng.beta(m, n - m + 1, 10**6) if np.quantile(b_lower, 0.025) > 0 else t_upper
    )
    expected = np.quantile(lower, 0.025), np.quantile(upper, 0.975)
    assert changed(lost, gained, n).interval("accuracy", method="exact") == pytest.approx(
        expected, abs=0.005 * (expected[1] - expected[0])
    )


def test_the_exact_interval_agrees_with_r_exact2x2():
    interval = changed(13, 1, 30).interval("accuracy", method="exact")
    assert interval == pytest.approx((-0.60803, -0.13129), abs=2e-4)


def test_holms_correction_covers_all_classes_and_widens_the_intervals_to_match():
    t, before, after = two_models(30_000, 300, agreement=0)
    before = np.where(t < 5, t + 1, before)
    both = compare(t, before, after, range(302))
    raw, corrected = both.p_value("recall"), both.p_value("recall", correction="holm")
    assert corrected[:300] == pytest.approx(multipletests(raw[:300], method="holm")[1])
    assert 5 <= np.sum(corrected < 0.05) < np.sum(raw < 0.05) / 3
    low, high = both.interval("recall", correction="holm")
    assert np.array_equal((low > 0) | (high < 0), corrected < 0.05)
    assert both.p_value("recall", of=7, correction="holm") == corrected[7]
    assert both.p_value(correction="holm") == both.p_value()
    with pytest.raises(ValueError, match="'holm'"):
        both.p_value("recall", correction="bonferroni")


def test_what_depends_only_on_the_actual_labels_cannot_differ():
    both = compare(*two_models(50, 3))
    assert (both.interval("majority_accuracy"), both.p_value("prevalence", of=0)) == ((0, 0), 1)


@pytest.mark.parametrize("size", [1, 7, 100])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"abstain": 5, "classes": range(5)},
        {"background": 0, "classes": range(6)},
        {"subject": 1},
    ],
)
def test_batches_add_up_to_the_whole(size, options):
    t, before, after = two_models(300, 6)
    t = t % 5
    # Sorted backwards, so that later batches bring classes that go in front of the others.
    columns = np.array([t, before, after, np.arange(300) % 17])[:, np.argsort(-t, kind="stable")]

    def count(*columns):
        subjects = {"subject": columns[3]} if "subject" in options else {}
        return compare(*columns[:3], **options | subjects)

    whole, total = (
        count(*columns),
        sum(count(*columns[:, i : i + size]) for i in range(0, 300, size)),
    )
    assert (total.before, total.after, repr(total)) == (whole.before, whole.after, repr(whole))
    for name in ("accuracy", "specificity", "fpr", "within_one_accuracy", "macro_f1"):
        np.testing.assert_array_equal(total.interval(name), whole.interval(name))


def test_adding_changes_neither_operand_and_rejects_other_things():
    batch = compare(*two_models(50, 3))
    assert (
        (batch + batch + batch).gained == 3 * compare(*two_models(50, 3)).gained == 3 * batch.gained
    )
    with pytest.raises(TypeError, match="adds only to another"):
        batch + batch.before
    with pytest.raises(ValueError, match="has subjects and the other has none"):
        batch + compare(*two_models(50, 3), subject=range(50))


@pytest.mark.parametrize(("lost", "gained", "n"), [(71, 94, 1280), (1, 7, 21), (9, 2, 12)])
def test_the_ends_of_tangos_interval_are_where_the_score_test_turns(lost, gained, n):
    def score(d):
        def surprise(q):
            return -np.log([q, q + d, 1 - 2 * q - d]) @ [lost, gained, n - lost - gained]

        bounds = max(0, -d), (1 - d) / 2
        q = optimize.minimize_scalar(surprise, bounds=bounds, options={"xatol": 1e-12}).x
        return (gained - lost - n * d) / np.sqrt(n * (2 * q + d - d * d))

    ends = changed(lost, gained, n).interval("accuracy", 0.9)
    assert list(map(score, ends)) == pytest.approx(stats.norm.ppf([0.95, 0.05]), abs=1e-5)


def test_models_that_agree_on_every_item_still_have_an_interval():
    t, p, _ = two_models(100, 3)
    both = compare(t, p, p)
    assert (both.p_value(), both.gained, both.lost) == (1, 0, 0)
    reach = 1.959964**2 / (100 + 1.959964**2)
    assert both.interval("accuracy") == pytest.approx((-reach, reach))
    low, high = both.interval("macro_f1")
    assert -0.05 < low < 0 < high < 0.05


@pytest.mark.parametrize("agreement", [0, 0.9])
def test_paired_intervals_cover_the_true_difference(agreement):
    truth = compare(*two_models(10**6, 3, 999, agreement))
    samples = [compare(*two_models(400, 3, seed, agreement)) for seed in range(150)]
    for name in ("accuracy", "macro_f1", "kappa"):
        low, high = np.transpose([each.interval(name) for each in samples])
        true = truth.difference(name)
        assert 0.9 <= np.mean((low <= true) & (true <= high)) <= 0.99, name


@pytest.mark.parametrize("options", [{}, {"background": 0}, {"ignore": 0}, {"classes": range(5)}])
@pytest.mark.parametrize("n", [3, 200])
def test_every_interval_holds_its_difference_or_is_undefined_with_it(n, options):
    both = compare(*two_models(n, 3), **options)
    for name in METRICS:
        if not both.why_no_interval(name):
            value, (low, high) = both.difference(name), both.interval(name)
            undefined = np.isnan(value) & np.isnan(low) & np.isnan(high)
            assert np.all(undefined | ((low <= value + 1e-12) & (value - 1e-12 <= high))), name


@pytest.mark.parametrize(
    "convert", [list, iter, pd.Categorical, pl.Series, lambda x: np.array(x, dtype=object)]
)
@pytest.mark.parametrize(
    "options", [{}, {"ignore": "a"}, {"background": "b"}, {"classes": list("cab"), "positive": "c"}]
)
def test_each_matrix_is_what_confusion_matrix_gives(convert, options):
    t, before, after = (np.array(list("abc"))[each].tolist() for each in two_models(90, 3))
    both = compare(convert(t), convert(before), after, **options)
    assert both.before == confusion_matrix(t, before, **options)
    assert both.after == confusion_matrix(t, after, **options)
    assert both.gained - both.lost == both.after.counts.trace() - both.before.counts.trace()


def test_one_model_may_give_scores_and_the_other_labels():
    t, before, after = two_models(50, 2)
    expected = repr(compare(t, before, after))
    assert repr(compare(t, np.eye(2)[before] * 0.8 + 0.1, after)) == expected
    assert repr(compare(t, before, after * 0.2 + 0.1, threshold=0.2)) == expected


def test_each_model_may_have_its_own_threshold():
    t, scores = ["n", "p", "p"], [0.2, 0.4, 0.9]
    both = compare(t, scores, scores, threshold=(0.5, 0.3), positive="p")
    assert (both.gained, both.before.where(t, scores, "p", "n").tolist()) == (1, [1])
    assert compare(t, t, scores, threshold=(None, 0.5), positive="p").lost == 1


def test_a_threshold_that_would_change_one_models_labels_is_refused():
    t, scores = [1, 2, 2], [0.2, 0.7, 0.9]
    with pytest.raises(ValueError, match=r"before holds labels.*threshold=\(None, 0.5\)"):
        compare(t, t, scores, threshold=0.5, positive=2)
    assert compare(t, t, scores, threshold=(None, 0.5), positive=2).difference("accuracy") == 0


def test_a_class_that_only_one_model_predicts_is_in_both_matrices():
    both = compare(list("aab"), list("aab"), list("acb"))
    assert both.before.classes == both.after.classes == ("a", "b", "c")


def test_triples_count_as_their_items_would():
    columns, n = two_models(60, 3), np.arange(60) % 4
    grouped, plain = from_triples(*columns, n), compare(*(np.repeat(x, n) for x in columns))
    assert (repr(grouped), grouped.interval("mcc")) == (repr(plain), plain.interval("mcc"))


def test_weights_give_differences_and_claim_no_significance():
    both = compare([0, 1, 1], [0, 0, 1], [1, 1, 1], sample_weight=[0.5, 2, 1.5])
    assert (both.difference("accuracy"), both.gained, both.lost) == (0.375, 2, 0.5)
    for task in (both.p_value, both.interval):
        with pytest.raises(ValueError, match="without the weights"):
            task("accuracy")


def test_a_detector_has_no_test_of_accuracy():
    both = compare(list("aa-"), list("a-a"), list("aaa"), background="-")
    assert np.isnan([both.p_value(), *both.interval("accuracy")]).all()
    assert both.p_value("recall", "exact", of="a") == 1


def test_a_metric_without_a_test_points_to_its_interval():
    with pytest.raises(ValueError, match=r"not macro_f1.*interval"):
        changed(1, 2, 9).p_value("macro_f1")


@pytest.mark.parametrize("model", ["before", "after"])
@pytest.mark.parametrize(
    ("bad", "classes", "message"),
    [
        (["a", "b"], None, "y_true has 3 items and {} has 2"),
        (["a", None, "b"], None, "model '{}' is missing.*position 1"),
        (["a", "b", "c"], ["a", "b"], "model '{}' is not in classes, the first 'c' at position 2"),
        (["A", "B", "B"], None, "model '{}' .* share no class"),
        ([0, 1, 1], None, "model '{}' .* share no class"),
        (["a", 1, "b"], None, "y_true and {} mix numbers and text"),
    ],
)
def test_errors_name_the_model(model, bad, classes, message):
    good = ["a", "b", "b"]
    with pytest.raises((ValueError, TypeError), match=message.format(model)):
        compare(good, **{"before": good, "after": good, model: bad}, classes=classes)


def test_memory_follows_the_cells_and_not_the_items():
    columns = two_models(3_000_000, 300, agreement=0)
    tracemalloc.start()
    compare(*columns)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 45e6  # the labels themselves take 72 MB


def test_a_sample_of_the_errors_gives_nearly_the_same_interval(monkeypatch):
    columns = two_models(200_000, 30)
    whole, sampled = compare(*columns), compare(*columns)
    low, high = whole.interval("macro_f1")
    monkeypatch.setattr(resampling, "MAX_CELLS", 3000)
    assert sampled.interval("macro_f1") == pytest.approx((low, high), abs=0.15 * (high - low))
    assert (repr(sampled), sampled.p_value()) == (repr(whole), whole.p_value())


def test_a_comparison_survives_pickling():
    both = compare(*two_models(80, 3))
    expected = both.interval("mcc")
    assert pickle.loads(pickle.dumps(both)).interval("mcc") == expected
