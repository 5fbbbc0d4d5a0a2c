"""The one table of metrics. Panels, result tables, the command line and the docs all read it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

from cmplot.stats import formulas
from cmplot.stats.formulas import Formula, Parts
from cmplot.utils.blocks import divide
from cmplot.utils.messages import did_you_mean


@dataclass(frozen=True)
class Metric:
    """One metric: its names, how it is computed, and how it is shown.

    Attributes
    ----------
    name, aliases
        The canonical name, and the others that it answers to.
    label
        What a figure calls it.
    formula
        Its definition, for the docs.
    compute
        Gives its value from a tally.
    side
        Whether a per-class metric goes with the rows or the columns. None for an overall one.
    unit
        A share is from 0 to 1, a ratio from 0 up, and a coefficient from -1 to 1.
    interval
        Which kind of interval it has.
    parts
        Gives the numerator and denominator, if it is a quotient of counts.
    from_rates
        The normalisation, besides "all", that leaves enough to compute it.
    miss_weight
        For an F-score, what a miss weighs. A false alarm weighs the rest of 1.
    class_weights
        For a mean over classes, what each class weighs.
    """

    name: str
    label: str
    formula: str
    compute: Formula = field(repr=False)
    side: Literal["row", "column"] | None = None
    unit: Literal["share", "count", "ratio", "coefficient"] = "share"
    interval: Literal["proportion", "f_score", "youden", "log", "bootstrap"] | None = "bootstrap"
    aliases: tuple[str, ...] = ()
    parts: Parts | None = field(default=None, repr=False)
    from_rates: Literal["true", "pred"] | None = None
    miss_weight: float = 0.5
    class_weights: Formula | None = field(default=None, repr=False)

    @property
    def per_class(self) -> bool:
        """Whether it has one value for each class."""
        return self.side is not None

    @property
    def asked_as(self) -> str:
        """The alias that it was looked up by, in its plain spelling, or else its name."""
        if METRICS.get(self.name) == self:
            return self.name
        return next((alias for alias in self.aliases if lookup(alias) == self), self.name)

    def survives(self, values: str) -> bool:
        """Whether a table that holds these `values` has enough left to compute it."""
        return values in ("counts", self.from_rates) or (values == "all" and self.unit != "count")


def _quotient(name: str, label: str, formula: str, parts: Parts, **rest: Any) -> Metric:
    rest.setdefault("interval", "proportion")
    return Metric(name, label, formula, lambda t: divide(*parts(t)), parts=parts, **rest)


def _count(name: str, label: str, formula: str, compute: Formula, **rest: Any) -> Metric:
    return Metric(name, label, formula, compute, unit="count", interval=None, **rest)


def _f_score(beta: float, formula: str = "", **rest: Any) -> Metric:
    squared = beta * beta
    formula = formula or f"{1 + squared:g} TP / ({1 + squared:g} TP + FP + {squared:g} FN)"
    miss_weight = squared / (1 + squared)
    parts = formulas.f_score(miss_weight)
    rest |= {"side": "row", "interval": "f_score", "miss_weight": miss_weight}
    return _quotient(f"f{beta:g}", f"F{beta:g}", formula, parts, **rest)


# fmt: off
_PER_CLASS = (
    _quotient("recall", "Recall", "TP / (TP + FN)", lambda t: (t.tp, t.actual),
              side="row", aliases=("sensitivity", "tpr", "producers_accuracy"), from_rates="true"),
    _quotient("precision", "Precision", "TP / (TP + FP)", lambda t: (t.tp, t.predicted),
              side="column", aliases=("ppv", "users_accuracy"), from_rates="pred"),
    _quotient("specificity", "Specificity", "TN / (TN + FP)", lambda t: (t.tn, t.others),
              side="row", aliases=("tnr",)),
    _quotient("npv", "NPV", "TN / (TN + FN)", lambda t: (t.tn, t.tn + t.answered_fn),
              side="column"),
    _quotient("fpr", "FPR", "FP / (TN + FP)", lambda t: (t.fp, t.others), side="row"),
    _quotient("fnr", "FNR", "FN / (TP + FN)", lambda t: (t.fn, t.actual),
              side="row", from_rates="true"),
    _f_score(1, "2 TP / (2 TP + FP + FN)", aliases=("dice",)),
    _f_score(2),
    _f_score(0.5),
    _quotient("iou", "IoU", "TP / (TP + FP + FN)", lambda t: (t.tp, t.actual + t.fp),
              side="row", aliases=("jaccard",)),
    _quotient("ovr_accuracy", "One-vs-rest accuracy", "(TP + TN) / N",
              lambda t: (t.tp + t.tn, t.actual + t.others), side="row"),
    Metric("youden", "Youden's J", "recall + specificity − 1", formulas.youden,
           side="row", unit="coefficient", interval="youden", aliases=("informedness",)),
    _quotient("lr_positive", "LR+", "recall / fpr",
              lambda t: (divide(t.tp, t.actual), divide(t.fp, t.others)),
              side="row", unit="ratio", interval="log"),
    _quotient("lr_negative", "LR−", "fnr / specificity",
              lambda t: (divide(t.answered_fn, t.actual), divide(t.tn, t.others)),
              side="row", unit="ratio", interval="log"),
    _count("support", "Total", "TP + FN", lambda t: t.actual, side="row"),
    _count("predicted_count", "Total predicted", "TP + FP", lambda t: t.predicted, side="column"),
    _count("tp", "TP", "the class's diagonal cell", lambda t: t.tp, side="row"),
    _count("fp", "FP", "the rest of its column", lambda t: t.fp, side="column"),
    _count("fn", "FN", "the rest of its row", lambda t: t.fn, side="row"),
    _count("tn", "TN", "every other cell", lambda t: t.tn, side="row"),
)

_OVERALL = (
    _quotient("accuracy", "Accuracy", "correct / N", formulas.correct,
              aliases=("overall_accuracy",)),
    _quotient("within_one_accuracy", "Within-one accuracy", "at most one class off / N",
              formulas.within_one),
    Metric("balanced_accuracy", "Balanced accuracy", "mean recall of the classes with support",
           formulas.mean(lambda t: (t.tp, t.actual), lambda t: t.support > 0), from_rates="true"),
    _quotient("majority_accuracy", "Majority baseline", "largest support / N",
              lambda t: (t.actual.max(axis=-1), t.total[..., 0])),
    Metric("kappa", "Cohen's κ", "1 − errors / errors expected by chance",
           formulas.kappa, unit="coefficient", aliases=("cohen_kappa",)),
    Metric("linear_kappa", "Linear κ", "kappa, an error weighing its distance in classes",
           formulas.linear_kappa, unit="coefficient"),
    Metric("quadratic_kappa", "Quadratic κ", "kappa, an error weighing that distance squared",
           formulas.quadratic_kappa, unit="coefficient"),
    Metric("mcc", "MCC", "correlation of the one-hot actual and predicted labels",
           formulas.mcc, unit="coefficient", aliases=("matthews_corrcoef",)),
)
# fmt: on

# What a figure calls a metric that was asked for by one of these aliases.
_ALIAS_LABELS = {
    "sensitivity": "Sensitivity",
    "tpr": "TPR",
    "ppv": "PPV",
    "tnr": "TNR",
    "producers_accuracy": "Producer's accuracy",
    "users_accuracy": "User's accuracy",
    "overall_accuracy": "Overall accuracy",
    "dice": "Dice",
    "jaccard": "Jaccard",
    "informedness": "Informedness",
    "miou": "mIoU",
    "mean_iou": "Mean IoU",
    "mdice": "mDice",
    "mean_dice": "Mean Dice",
}
_AVERAGE_ALIASES = {"macro_iou": ("miou", "mean_iou"), "macro_f1": ("mdice", "mean_dice")}
# These averages are a share of the items, so they have its interval.
_PROPORTIONS = ("micro_recall", "micro_precision", "weighted_recall")
# No leading zero, as "f05" usually stands for 0.5.
_ANY_F_SCORE = re.compile(r"(?:(?:macro|micro|weighted)_)?f((?:0|[1-9]\d?)(?:\.\d{1,3})?)")
# Many names are a letter or two apart, and the wrong one is worse than no suggestion.
_TYPO_LIKENESS = 0.8


def _average_label(kind: str, label: str) -> str:
    is_word = label[1:] == label[1:].lower() and not label[-1].isdigit()
    is_word = is_word and label not in ("Dice", "Jaccard")
    return f"{kind.capitalize()} {label.lower() if is_word else label}"


def _make_averages(rate: Metric) -> Iterator[Metric]:
    assert rate.parts is not None
    kinds: dict[str, tuple[str, Formula | None]] = {
        "macro": ("mean {} of the classes that occur", lambda t: t.covered),
        "micro": ("{} of the summed counts", None),
        "weighted": ("mean {}, weighted by support", lambda t: t.support),
    }
    for kind, (formula, weights) in kinds.items():
        name = f"{kind}_{rate.name}"
        average = Metric(
            name,
            _average_label(kind, rate.label),
            formula.format(rate.name),
            formulas.pooled(rate.parts) if weights is None else formulas.mean(rate.parts, weights),
            aliases=(*(f"{kind}_{each}" for each in rate.aliases), *_AVERAGE_ALIASES.get(name, ())),
            from_rates=rate.from_rates if kind == "macro" else None,
            miss_weight=rate.miss_weight,
        )
        if name in _PROPORTIONS:
            yield replace(average, interval="proportion", parts=formulas.summed(rate.parts))
        elif kind == "micro" and rate.interval == "f_score":
            yield replace(average, interval="f_score")
        else:
            yield replace(average, class_weights=weights)


_AVERAGES = [each for rate in _PER_CLASS if rate.unit == "share" for each in _make_averages(rate)]

METRICS: dict[str, Metric] = {each.name: each for each in (*_PER_CLASS, *_OVERALL, *_AVERAGES)}
_ALIASES = {alias: each for each in METRICS.values() for alias in each.aliases}


@lru_cache
def _make_f_scores(beta: float) -> dict[str, Metric]:
    rate = _f_score(beta)
    return {each.name: each for each in (rate, *_make_averages(rate))}


def lookup(name: str, *, beside: Iterable[str] = ()) -> Metric:
    """Find a metric by any of its names, in any case. An alias keeps its own label.

    `beside` lists the other words that the caller accepts, to suggest for a misspelling.

    Examples
    --------
    >>> from cmplot.stats.catalog import lookup
    >>> metric = lookup("PPV")
    >>> metric.name, metric.label, metric.side
    ('precision', 'PPV', 'column')
    """
    if not isinstance(name, str):
        raise TypeError(f"A metric is named by a string, such as 'recall', not {name!r}.")
    if name in METRICS:
        return METRICS[name]
    key = re.sub("['’]", "", re.sub("[ -]", "_", name.strip().casefold())).removesuffix("_score")
    if key in METRICS:
        return METRICS[key]
    if key in _ALIASES:
        return replace(_ALIASES[key], label=_label_alias(key))
    if (f_score := _ANY_F_SCORE.fullmatch(key)) and (beta := float(f_score[1])):
        plain = f"{key[: f_score.start(1)]}{beta:g}"
        return METRICS.get(plain) or _make_f_scores(beta)[plain]
    known = [*METRICS, *_ALIASES, *beside]
    swapped = "_".join(reversed(key.split("_")))  # scikit-learn's scorers say f1_macro
    close = did_you_mean(swapped if swapped in known else key, known, _TYPO_LIKENESS)
    names = ", ".join(each.name for each in (*_PER_CLASS, *_OVERALL))
    raise ValueError(
        f"There is no metric {name!r}.{close} The metrics are {names}, "
        "and macro_, micro_ or weighted_ before a per-class rate."
    )


def _label_alias(alias: str) -> str:
    kind, _, rate = alias.partition("_")
    if alias not in _ALIAS_LABELS and rate in _ALIAS_LABELS:
        return _average_label(kind, _ALIAS_LABELS[rate])
    return _ALIAS_LABELS.get(alias, _ALIASES[alias].label)
