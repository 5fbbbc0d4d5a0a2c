"""Metrics against worked examples, published figures and scikit-learn."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics as sk

from cmplot import ConfusionMatrix, compare, confusion_matrix
from cmplot.stats.catalog import METRICS, lookup

SEDANS = ConfusionMatrix([[4252, 875], [421, 4706]])
CANCER = ConfusionMatrix([[25, 15], [10, 50]])
# The example of R's caret: rows are predicted, and the positive class comes first.
CARET = ConfusionMatrix([[231, 32], [27, 54]], [1, 0], rows="predicted")


@pytest.mark.parametrize(
    ("cm", "digits", "expected"),
    [
        (SEDANS, 7, {"accuracy": 0.8736103, "recall": 0.9178857, "fpr": 0.1706651}),
        (SEDANS, 7, {"specificity": 0.8293349, "fnr": 0.0821143, "precision": 0.8432181}),
        (CANCER, 7, {"accuracy": 0.75, "precision": 0.7692308, "recall": 0.8333333}),
        (CANCER, 7, {"f1": 0.8, "specificity": 0.625}),
        (CARET, 4, {"accuracy": 0.8285, "majority_accuracy": 0.75, "kappa": 0.5336}),
        (CARET, 4, {"sensitivity": 0.8953, "specificity": 0.6279, "balanced_accuracy": 0.7616}),
        (CARET, 4, {"ppv": 0.8783, "npv": 0.6667}),
    ],
)
def test_two_class_examples(cm, digits, expected):
    for name, value in expected.items():
        got = cm.metric(name)[cm.positive_index()] if lookup(name).per_class else cm.metric(name)
        assert round(got, digits) == value, name


def test_the_grades_example():
    cm = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]])
    assert round(cm.metric("accuracy"), 7) == 0.7741935
    outcomes = [each.tolist() for each in (cm.tp, cm.fp, cm.fn, cm.tn)]
    assert outcomes == [[80, 90, 70], [30, 20, 20], [20, 20, 30], [180, 180, 190]]
    for name, values in {
        "precision": [0.72727, 0.81818, 0.77778],
        "recall": [0.8, 0.81818, 0.7],
        "f1": [0.76190, 0.81818, 0.73684],
        "specificity": [0.85714, 0.9, 0.90476],
        "ovr_accuracy": [0.83871, 0.87097, 0.83871],
        "support": [100, 110, 100],
        "predicted_count": [110, 110, 90],
    }.items():
        assert cm.metric(name).round(5).tolist() == values, name


@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")
@pytest.mark.parametrize("seed", range(16))
def test_metrics_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    k, n = rng.integers(3, 12), rng.integers(10, 80)
    t = rng.choice(k, n, p=rng.dirichlet(np.ones(k)))
    p = np.where(rng.random(n) < 0.5, t, rng.integers(1, k, n))
    weights = {"sample_weight": rng.random(n) if seed % 2 else None}
    listed = list(range(k + 2))  # two classes occur on neither side
    cm = confusion_matrix(t, p, listed, **weights)
    expected = {
        "accuracy": sk.accuracy_score(t, p, **weights),
        "balanced_accuracy": sk.balanced_accuracy_score(t, p, **weights),
        "mcc": sk.matthews_corrcoef(t, p, **weights),
    }
    for name, kind in {
        "kappa": None,
        "linear_kappa": "linear",
        "quadratic_kappa": "quadratic",
    }.items():
        expected[name] = sk.cohen_kappa_score(t, p, labels=listed, weights=kind, **weights)
    for kind in ("macro", "micro", "weighted"):
        options = {"average": kind, "zero_division": 0, **weights}
        scores = sk.precision_recall_fscore_support(t, p, **options)
        names = [f"{kind}_{name}" for name in ("precision", "recall", "f1")]
        expected |= dict(zip(names, scores[:3], strict=True))
        expected[f"{kind}_iou"] = sk.jaccard_score(t, p, **options)
    options = {"labels": listed, "zero_division": np.nan, **weights}
    scores = sk.precision_recall_fscore_support(t, p, **options)
    expected |= dict(zip(("precision", "recall", "f1", "support"), scores, strict=True))
    outcomes = sk.multilabel_confusion_matrix(t, p, labels=listed, **weights).reshape(-1, 4).T
    expected |= dict(zip(("tn", "fp", "fn", "tp"), outcomes, strict=True))
    tn, fp, _, _ = outcomes[:, np.union1d(t, p)]
    expected["macro_specificity"] = np.mean(tn / (tn + fp))
    expected["micro_fpr"] = fp.sum() / (tn + fp).sum()
    for name, value in expected.items():
        assert cm.metric(name) == pytest.approx(value, abs=1e-9, nan_ok=True), name


def test_likelihood_ratios_agree_with_scikit_learn():
    t, p = np.random.default_rng(0).integers(0, 2, (2, 50))
    cm = confusion_matrix(t, p)
    ours = cm.metric("lr_positive")[1], cm.metric("lr_negative")[1]
    assert ours == pytest.approx(sk.class_likelihood_ratios(t, p))


@pytest.mark.parametrize("scale", [10**5, 10**11])
def test_nothing_overflows(scale):
    table = np.array([[9, 1], [1, 9]])
    small, large = ConfusionMatrix(table), ConfusionMatrix(table * scale)
    assert large.metric("mcc") == pytest.approx(0.8)
    for name, metric in METRICS.items():
        factor = scale if metric.unit == "count" else 1
        assert large.metric(name) == pytest.approx(small.metric(name) * factor), name


@pytest.mark.parametrize("name", ["mcc", "kappa", "linear_kappa", "quadratic_kappa"])
def test_a_rare_class_is_not_lost_to_rounding(name):
    assert ConfusionMatrix([[10**12, 1], [1, 1]]).metric(name) == pytest.approx(0.5, abs=1e-9)


def test_undefined_is_nan():
    never_positive = ConfusionMatrix([[990, 0], [10, 0]])
    assert np.isnan([never_positive.metric("precision")[1], never_positive.metric("mcc")]).all()
    assert never_positive.metric("macro_precision") == 0.495
    for name in ("kappa", "linear_kappa", "quadratic_kappa"):
        assert np.isnan(ConfusionMatrix(np.diag([0, 0, 0.3]), values="counts").metric(name))
    empty = ConfusionMatrix(np.zeros((2, 2)))
    for name, metric in METRICS.items():
        assert np.isnan(empty.metric(name)).all() == (metric.unit != "count"), name


def test_rounding_in_weights_invents_no_true_negatives():
    for seed in range(20):
        table = np.zeros((9, 9))
        table[:, 0] = np.random.default_rng(seed).random(9) + 1
        cm = ConfusionMatrix(table)
        assert cm.tn[0] == 0
        assert np.isnan(cm.metric("npv")[0])


def test_fractions_are_given_for_plain_proportions_only():
    assert [part[1] for part in CANCER.fraction("sensitivity")] == [50, 60]
    assert CANCER.fraction("accuracy") == (75, 100)
    assert [CANCER.fraction(name) for name in ("f1", "mcc", "lr_positive", "tp")] == [None] * 4


@pytest.mark.parametrize(
    ("asked", "name", "label"),
    [
        ("Sensitivity", "recall", "Sensitivity"),
        ("ppv", "precision", "PPV"),
        ("macro_F1", "macro_f1", "Macro F1"),
        ("macro_iou", "macro_iou", "Macro IoU"),
        ("weighted_tpr", "weighted_recall", "Weighted TPR"),
        ("micro_sensitivity", "micro_recall", "Micro sensitivity"),
        ("balanced accuracy", "balanced_accuracy", "Balanced accuracy"),
    ],
)
def test_lookup(asked, name, label):
    assert (lookup(asked).name, lookup(asked).label) == (name, label)


@pytest.mark.parametrize(("asked", "meant"), [("recal", "recall"), ("f1_macro", "macro_f1")])
def test_an_unknown_metric_gets_a_suggestion(asked, meant):
    with pytest.raises(ValueError, match=f"no metric '{asked}'. Did you mean '{meant}'"):
        CANCER.metric(asked)


def test_the_manual_lists_the_metrics_as_the_code_defines_them():
    page = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([\w.]+)` \|(.*?)\|(.*?)\|(.*?)\|", page, re.MULTILINE)
    documented = {
        name: (tuple(re.findall(r"`(\w+)`", others)), formula.strip(), method.strip())
        for name, others, formula, method in rows
    }
    averaged = re.search(r"^The rates that can be averaged are (.*?)\. ", page, re.M | re.S)
    averages = {
        f"{kind}_{rate}"
        for kind in ("macro", "micro", "weighted")
        for rate in re.findall(r"`([\w.]+)`", averaged[1])
    }
    assert averages <= METRICS.keys()
    assert documented == {
        name: (metric.aliases, metric.formula, CANCER.interval_method(name) or "none")
        for name, metric in METRICS.items()
        if name not in averages
    }


@pytest.mark.parametrize("beta", [0.5, 2, 3, 0.25])
def test_any_f_score_agrees_with_scikit_learn(beta):
    t, p = np.random.default_rng(0).integers(4, size=(2, 90))
    for average in (None, "macro", "micro", "weighted"):
        got = confusion_matrix(t, p).metric(f"{average}_f{beta}" if average else f"f{beta}")
        assert got == pytest.approx(sk.fbeta_score(t, p, beta=beta, average=average))


def test_youden_and_within_one_accuracy():
    assert CANCER.metric("youden") == pytest.approx([50 / 60 + 25 / 40 - 1] * 2)
    t, p = np.random.default_rng(0).integers(5, size=(2, 90))
    assert confusion_matrix(t, p).fraction("within_one_accuracy") == (np.sum(abs(t - p) <= 1), 90)


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("mIoU", "macro_iou"),
        ("dice", "f1"),
        ("jaccard", "iou"),
        ("f1_score", "f1"),
        ("overall_accuracy", "accuracy"),
        ("User's accuracy", "precision"),
        ("producers_accuracy", "recall"),
        ("true_positive_rate", "recall"),
        ("True negative rate", "specificity"),
        ("false_positive_rate", "fpr"),
        ("false_negative_rate", "fnr"),
        ("positive_predictive_value", "precision"),
        ("negative_predictive_value", "npv"),
        ("macro_false_discovery_rate", "macro_fdr"),
    ],
)
def test_other_fields_names(asked, meant):
    assert lookup(asked).name == meant


def test_error_rates_and_prevalence():
    expected = {"fdr": (15, 65), "false_omission_rate": (10, 35), "prevalence": (60, 100)}
    for name, (numerator, denominator) in expected.items():
        assert CANCER.fraction(name, of=1) == (numerator, denominator)
        assert CANCER.metric(name, of=1) == numerator / denominator
    assert (CANCER.metric("error_rate"), CANCER.fraction("error_rate")) == (0.25, (25, 100))


def test_of_picks_one_class_by_name_or_label():
    cm = confusion_matrix([3, 3, 7, 7], [3, 7, 7, 7], {3: "cat", 7: "dog"})
    assert cm.metric("recall", of="cat") == cm.metric("recall", of=3) == 0.5
    assert type(cm.metric("f1", of="dog")) is float
    assert cm.interval("f1", of="dog") == tuple(end[1] for end in cm.interval("f1"))
    for task in (cm.metric, cm.interval, cm.fraction):
        with pytest.raises(ValueError, match="one number for the whole matrix"):
            task("accuracy", of="cat")
        with pytest.raises(ValueError, match="no class 'fox'"):
            task("recall", of="fox")
    with pytest.raises(ValueError, match="background"):
        ConfusionMatrix(cm, background="cat").metric("recall", of="cat")


def test_only_the_averages_that_scikit_learn_has_count_undefined_as_zero():
    stray = ConfusionMatrix([[90, 9, 1], [10, 90, 0], [0, 0, 0]])
    assert (stray.metric("macro_fnr"), stray.metric("macro_recall")) == pytest.approx((0.1, 0.6))
    noted = [name for name in METRICS if stray.counts_undefined_as_zero(name)]
    assert noted == ["macro_recall"]
    never_predicted = ConfusionMatrix([[990, 0], [10, 0]])
    assert never_predicted.metric("macro_fdr") == 0.01
    assert never_predicted.counts_undefined_as_zero("weighted_precision")
    one_class = ConfusionMatrix([[40, 0], [0, 0]])
    for name in ("macro_specificity", "macro_npv", "weighted_specificity", "macro_fpr"):
        assert np.isnan(one_class.metric(name))


ORDINAL = ["linear_kappa", "quadratic_kappa", "within_one_accuracy"]


@pytest.mark.parametrize("name", ORDINAL)
def test_ordinal_metrics_ask_for_the_order_of_words(name):
    t, p = np.random.default_rng(0).integers(3, size=(2, 60))
    scale, expected = np.array(["low", "medium", "high"]), confusion_matrix(t, p).metric(name)
    unordered = confusion_matrix(scale[t], scale[p])
    both = compare(scale[t], scale[p], scale[t])
    for task in (unordered.metric, unordered.interval, both.difference, both.interval):
        with pytest.raises(ValueError, match="Pass classes= with the whole scale from lowest"):
            task(name)
    assert unordered.reorder(scale).metric(name) == expected
    assert confusion_matrix(scale[t], scale[p], scale).metric(name) == expected
    with pytest.raises(ValueError, match="order of the classes"):
        confusion_matrix([0, 0, 1, 2], [0, 1, 0, 2]).reorder("recall").metric(name)


def test_ordinal_metrics_take_numbers_only_if_they_are_evenly_spaced():
    t, p = [1, 1, 2, 2, 5], [1, 2, 2, 2, 2]
    with pytest.raises(ValueError, match="including any grade that never occurs"):
        confusion_matrix(t, p).metric("within_one_accuracy")
    assert confusion_matrix(t, p, range(1, 6)).metric("within_one_accuracy") == 0.8
    for scale in ([10, 20, 30], [-1, 0, 1]):
        assert confusion_matrix(scale, scale[::-1]).metric("within_one_accuracy") == 1 / 3
    two_words = confusion_matrix(list("aab"), list("abb"))
    assert two_words.metric("quadratic_kappa") == pytest.approx(two_words.metric("kappa"))
