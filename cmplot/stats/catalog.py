"""The table of metrics. Figures, result tables, the command line and the docs all read it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import inf
from typing import Any, Literal

from cmplot.stats import formulas
from cmplot.stats.formulas import Formula, Parts
from cmplot.utils.blocks import divide
from cmplot.utils.messages import did_you_mean

_BOUNDS = {"share": (0.0, 1.0), "coefficient": (-1.0, 1.0), "ratio": (0.0, inf), "count": (0, inf)}


@dataclass(frozen=True)
class Metric:
    """One metric: its names, how it is computed, and how it is shown.

    Attributes
    ----------
    name, aliases
        The canonical name, and the other accepted names.
    label
        What a figure calls it.
    formula
        Its definition, for the docs.
    compute
        Returns its value from a tally.
    side
        Whether a per-class metric is drawn beside the rows or the columns. None if it is overall.
    unit
        What kind of number it is. This sets its `bounds`.
    higher_is_better
        None if it does not rate the model, like support.
    interval
        The kind of interval that it has when items are independent.
    parts
        Returns its numerator and denominator, if it is a quotient.
    from_rates, from_two_class_rates
        The normalisation, besides "all", from which it can still be computed: for any number of
        classes, and for two.
    fixed_denominator
        Whether it counts successes among the same items for any model, so that McNemar's test
        applies. "without_roles" means only if there is no background or abstain column.
    is_ordinal
        Whether it depends on the order of the classes.
    undefined_as_zero
        Whether an average counts an undefined value as 0, as scikit-learn does, or skips it.
    miss_weight
        For an F-score, the weight of a false negative. A false positive weighs 1 minus that.
    class_rate, class_weights
        For a mean over classes, the parts of the rate that is averaged and each class's weight.
    is_biased
        Whether small classes bias this mean, so that its bootstrap needs a further correction.
    """

    name: str
    label: str
    formula: str
    compute: Formula = field(repr=False)
    side: Literal["row", "column"] | None = None
    unit: Literal["share", "count", "ratio", "coefficient"] = "share"
    higher_is_better: bool | None = True
    interval: Literal["proportion", "f_score", "youden", "log", "bootstrap"] | None = "bootstrap"
    aliases: tuple[str, ...] = ()
    parts: Parts | None = field(default=None, repr=False)
    from_rates: Literal["true", "pred"] | None = None
    from_two_class_rates: Literal["true", "pred"] | None = None
    fixed_denominator: Literal["always", "without_roles"] | None = None
    is_ordinal: bool = False
    undefined_as_zero: bool = False
    miss_weight: float = 0.5
    class_rate: Parts | None = field(default=None, repr=False)
    class_weights: Formula | None = field(default=None, repr=False)
    is_biased: bool = False

    @property
    def per_class(self) -> bool:
        """Whether it has one value for each class."""
        return self.side is not None

    @property
    def bounds(self) -> tuple[float, float]:
        """Its lowest and highest possible values."""
        return _BOUNDS[self.unit]

    @property
    def asked_as(self) -> str:
        """The alias that it was looked up by, in lower case, or else its name."""
        if METRICS.get(self.name) is self:
            return self.name
        return next((alias for alias in self.aliases if _ALIASES.get(alias) == self), self.name)

    def survives(self, values: str, *, two_classes: bool = False) -> bool:
        """Return True if it can be computed from a table that holds this kind of `values`."""
        if values == "all":
            return self.unit != "count"
        return values in ("counts", self.from_rates, two_classes and self.from_two_class_rates)


def _quotient(name: str, label: str, formula: str, parts: Parts, **options: Any) -> Metric:
    options.setdefault("interval", "proportion")
    return Metric(name, label, formula, lambda t: divide(*parts(t)), parts=parts, **options)


def _count(name: str, label: str, formula: str, compute: Formula, **options: Any) -> Metric:
    return Metric(name, label, formula, compute, unit="count", interval=None, **options)


def _f_score(beta: float, formula: str = "", **options: Any) -> Metric:
    squared = beta * beta
    formula = formula or f"{1 + squared:g} TP / ({1 + squared:g} TP + FP + {squared:g} FN)"
    miss_weight = squared / (1 + squared)
    options.update(side="row", interval="f_score", miss_weight=miss_weight, undefined_as_zero=True)
    return _quotient(f"f{beta:g}", f"F{beta:g}", formula, formulas.f_score(miss_weight), **options)


# fmt: off
# Rates that use only TP, FP and FN.
_POSITIVE_RATES = (
    _quotient("recall", "Recall", "TP / (TP + FN)", lambda t: (t.tp, t.actual),
              aliases=("sensitivity", "tpr", "true_positive_rate", "producers_accuracy"),
              side="row", from_rates="true", fixed_denominator="always", undefined_as_zero=True),
    _quotient("precision", "Precision", "TP / (TP + FP)", lambda t: (t.tp, t.predicted),
              aliases=("ppv", "positive_predictive_value", "users_accuracy"),
              side="column", from_rates="pred", undefined_as_zero=True),
    _quotient("fnr", "FNR", "FN / (TP + FN)", lambda t: (t.fn, t.actual),
              aliases=("false_negative_rate",),
              side="row", higher_is_better=False, from_rates="true", fixed_denominator="always"),
    _quotient("fdr", "FDR", "FP / (TP + FP)", lambda t: (t.fp, t.predicted),
              aliases=("false_discovery_rate",),
              side="column", higher_is_better=False, from_rates="pred"),
    _f_score(1, "2 TP / (2 TP + FP + FN)", aliases=("dice",)),
    _f_score(2),
    _f_score(0.5),
    _quotient("iou", "IoU", "TP / (TP + FP + FN)", lambda t: (t.tp, t.actual + t.fp),
              aliases=("jaccard",), side="row", undefined_as_zero=True),
)

# Rates that also use TN.
_NEGATIVE_RATES = (
    _quotient("specificity", "Specificity", "TN / (TN + FP)", lambda t: (t.tn, t.others),
              aliases=("tnr", "true_negative_rate"),
              side="row", from_two_class_rates="true", fixed_denominator="always"),
    _quotient("npv", "NPV", "TN / (TN + FN)", lambda t: (t.tn, t.tn + t.answered_fn),
              aliases=("negative_predictive_value",), side="column", from_two_class_rates="pred"),
    _quotient("fpr", "FPR", "FP / (TN + FP)", lambda t: (t.fp, t.others),
              aliases=("false_positive_rate",), side="row", higher_is_better=False,
              from_two_class_rates="true", fixed_denominator="always"),
    _quotient("false_omission_rate", "False omission rate", "FN / (TN + FN)",
              lambda t: (t.answered_fn, t.tn + t.answered_fn),
              side="column", higher_is_better=False, from_two_class_rates="pred"),
    _quotient("ovr_accuracy", "One-vs-rest accuracy", "(TP + TN) / N",
              lambda t: (t.tp + t.tn, t.actual + t.others), side="row", fixed_denominator="always"),
)

# Per-class metrics that have no averages.
_OTHER_PER_CLASS = (
    Metric("youden", "Youden's J", "recall + specificity − 1", formulas.youden,
           aliases=("informedness",),
           side="row", unit="coefficient", interval="youden", from_two_class_rates="true"),
    _quotient("lr_positive", "LR+", "recall / fpr",
              lambda t: (divide(t.tp, t.actual), divide(t.fp, t.others)),
              aliases=("positive_likelihood_ratio",),
              side="row", unit="ratio", interval="log", from_two_class_rates="true"),
    _quotient("lr_negative", "LR−", "fnr / specificity",
              lambda t: (divide(t.answered_fn, t.actual), divide(t.tn, t.others)),
              aliases=("negative_likelihood_ratio",), side="row", unit="ratio",
              higher_is_better=False, interval="log", from_two_class_rates="true"),
    _quotient("prevalence", "Prevalence", "(TP + FN) / N",
              lambda t: (t.actual, t.actual + t.others),
              side="row", higher_is_better=None, fixed_denominator="always"),
    _count("support", "Total", "TP + FN", lambda t: t.actual, side="row", higher_is_better=None),
    _count("predicted_count", "Total predicted", "TP + FP", lambda t: t.predicted,
           side="column", higher_is_better=None),
    _count("tp", "TP", "the class's diagonal cell", lambda t: t.tp, side="row"),
    _count("fp", "FP", "the rest of its column", lambda t: t.fp,
           side="column", higher_is_better=False),
    _count("fn", "FN", "the rest of its row", lambda t: t.fn, side="row", higher_is_better=False),
    _count("tn", "TN", "every other cell", lambda t: t.tn, side="row"),
)

_OVERALL = (
    _quotient("accuracy", "Accuracy", "correct / N", lambda t: (t.tp.sum(axis=-1), t.total[..., 0]),
              aliases=("overall_accuracy",), fixed_denominator="always"),
    _quotient("error_rate", "Error rate", "wrong / N",
              lambda t: (t.fn.sum(axis=-1), t.total[..., 0]),
              higher_is_better=False, fixed_denominator="always"),
    _quotient("within_one_accuracy", "Within-one accuracy", "at most one class off / N",
              formulas.within_one, fixed_denominator="always", is_ordinal=True),
    Metric("balanced_accuracy", "Balanced accuracy", "mean recall of the classes with support",
           formulas.mean(lambda t: (t.tp, t.actual), lambda t: t.averaged, undefined_as_zero=False),
           from_rates="true", class_rate=lambda t: (t.tp, t.actual),
           class_weights=lambda t: t.averaged),
    _quotient("majority_accuracy", "Majority baseline", "largest support / N",
              lambda t: (t.actual.max(axis=-1), t.total[..., 0]),
              higher_is_better=None, fixed_denominator="always"),
    Metric("kappa", "Cohen's κ", "1 − errors / errors expected by chance",
           formulas.kappa, aliases=("cohen_kappa",), unit="coefficient"),
    Metric("linear_kappa", "Linear κ", "kappa, with errors weighted by their distance in classes",
           formulas.linear_kappa, unit="coefficient", is_ordinal=True),
    Metric("quadratic_kappa", "Quadratic κ", "kappa, with errors weighted by that distance squared",
           formulas.quadratic_kappa, unit="coefficient", is_ordinal=True),
    Metric("mcc", "MCC", "correlation of the one-hot actual and predicted labels",
           formulas.mcc, aliases=("matthews_corrcoef",), unit="coefficient"),
)
# fmt: on

# The label of an alias is the alias in words, such as "True positive rate", except for these.
_ALIAS_LABELS = {
    "tpr": "TPR",
    "ppv": "PPV",
    "tnr": "TNR",
    "producers_accuracy": "Producer's accuracy",
    "users_accuracy": "User's accuracy",
    "cohen_kappa": "Cohen's κ",
    "matthews_corrcoef": "MCC",
    "miou": "mIoU",
    "mean_iou": "Mean IoU",
    "mdice": "mDice",
    "mean_dice": "Mean Dice",
}
_AVERAGE_ALIASES = {"macro_iou": ("miou", "mean_iou"), "macro_f1": ("mdice", "mean_dice")}
_AVERAGE_FORMULAS = {
    "macro": "mean {} of the classes that occur",
    "micro": "{} of the summed counts",
    "weighted": "mean {}, weighted by support",
}
# No leading zero, because "f05" usually stands for 0.5.
_ANY_F_SCORE = re.compile(r"(?:(?:macro|micro|weighted)_)?f((?:0|[1-9]\d?)(?:\.\d{1,3})?)")
# Many names are a letter or two apart, and a wrong suggestion is worse than none.
_TYPO_SIMILARITY = 0.8


def _label_average(kind: str, label: str) -> str:
    is_word = label[1:] == label[1:].lower() and not label[-1].isdigit()
    is_word = is_word and label not in ("Dice", "Jaccard")
    return f"{kind.capitalize()} {label.lower() if is_word else label}"


def _label_alias(alias: str) -> str:
    kind, _, rate = alias.partition("_")
    if kind in _AVERAGE_FORMULAS:
        return _label_average(kind, _label_alias(rate))
    return _ALIAS_LABELS.get(alias) or alias.replace("_", " ").capitalize()


def _make_averages(rate: Metric) -> Iterator[Metric]:
    """Yield the macro, micro and weighted averages of a per-class rate."""
    parts = rate.parts
    assert parts is not None

    def average(kind: str, compute: Formula, **options: Any) -> Metric:
        name, formula = f"{kind}_{rate.name}", _AVERAGE_FORMULAS[kind].format(rate.name)
        aliases = (*(f"{kind}_{each}" for each in rate.aliases), *_AVERAGE_ALIASES.get(name, ()))
        options.update(aliases=aliases, higher_is_better=rate.higher_is_better)
        return Metric(name, _label_average(kind, rate.label), formula, compute, **options)

    def mean(kind: str, weights: Formula, **options: Any) -> Metric:
        compute = formulas.mean(parts, weights, undefined_as_zero=rate.undefined_as_zero)
        options.update(class_rate=parts, class_weights=weights, is_biased=True)
        return average(kind, compute, undefined_as_zero=rate.undefined_as_zero, **options)

    def quotient(kind: str) -> Metric:
        sums = formulas.summed(parts)
        if rate.name == "iou":  # its denominator counts a confusion twice
            return average(kind, lambda t: divide(*sums(t)))
        return average(
            kind,
            lambda t: divide(*sums(t)),
            parts=sums,
            interval=rate.interval,
            miss_weight=rate.miss_weight,
            fixed_denominator=rate.fixed_denominator or "without_roles",
        )

    yield mean("macro", lambda t: t.averaged, from_rates=rate.from_rates)
    yield average("micro", formulas.pooled(parts)) if rate in _NEGATIVE_RATES else quotient("micro")
    # Weighting a share of the support by the support gives a share of all items.
    is_share_of_support = rate.from_rates == "true"
    yield quotient("weighted") if is_share_of_support else mean("weighted", lambda t: t.support)


_RATES = (*_POSITIVE_RATES, *_NEGATIVE_RATES)
_BASIC = (*_RATES, *_OTHER_PER_CLASS, *_OVERALL)
_AVERAGES = [average for rate in _RATES for average in _make_averages(rate)]

METRICS: dict[str, Metric] = {metric.name: metric for metric in (*_BASIC, *_AVERAGES)}
_ALIASES = {
    alias: replace(metric, label=_label_alias(alias))
    for metric in METRICS.values()
    for alias in metric.aliases
}
_BY_ANY_NAME = METRICS | _ALIASES


@lru_cache
def _make_f_scores(beta: float) -> dict[str, Metric]:
    rate = _f_score(beta)
    return {metric.name: metric for metric in (rate, *_make_averages(rate))}


def lookup(name: str, *, beside: Iterable[str] = ()) -> Metric:
    """Return the metric that has this name or alias, in any case. An alias has its own label.

    `beside` lists other words that the caller accepts, as suggestions for a misspelt name.

    Examples
    --------
    >>> from cmplot.stats.catalog import lookup
    >>> metric = lookup("PPV")
    >>> metric.name, metric.label, metric.side
    ('precision', 'PPV', 'column')
    """
    if not isinstance(name, str):
        raise TypeError(f"A metric is named by a string, such as 'recall', not {name!r}.")
    if name in _BY_ANY_NAME:
        return _BY_ANY_NAME[name]
    key = re.sub("['’]", "", re.sub("[ -]", "_", name.strip().casefold())).removesuffix("_score")
    if key in _BY_ANY_NAME:
        return _BY_ANY_NAME[key]
    if (f_score := _ANY_F_SCORE.fullmatch(key)) and (beta := float(f_score[1])):
        canonical = f"{key[: f_score.start(1)]}{beta:g}"
        return METRICS.get(canonical) or _make_f_scores(beta)[canonical]
    known = [*_BY_ANY_NAME, *beside]
    swapped = "_".join(reversed(key.split("_")))  # scikit-learn's scorers say f1_macro
    suggestion = did_you_mean(swapped if swapped in known else key, known, _TYPO_SIMILARITY)
    raise ValueError(
        f"There is no metric {name!r}.{suggestion} The metrics are "
        f"{', '.join(metric.name for metric in _BASIC)}, "
        "and macro_, micro_ or weighted_ before a per-class rate."
    )
