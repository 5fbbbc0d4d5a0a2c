"""The one table of metrics. Panels, result tables, the command line and the docs all read it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from cmplot.core.blocks import divide
from cmplot.core.messages import did_you_mean
from cmplot.core.metrics import formulas
from cmplot.core.metrics.formulas import Formula, Parts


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
        How its interval is found. "iou" is F1's: IoU's interval, transformed.
    parts
        Gives the numerator and denominator, if it is a quotient of counts.
    from_rates
        The normalisation, besides "all", that leaves enough to compute it.
    """

    name: str
    label: str
    formula: str
    compute: Formula = field(repr=False)
    side: Literal["row", "column"] | None = None
    unit: Literal["share", "count", "ratio", "coefficient"] = "share"
    interval: Literal["proportion", "iou", "log", "bootstrap"] | None = "bootstrap"
    aliases: tuple[str, ...] = ()
    parts: Parts | None = field(default=None, repr=False)
    from_rates: Literal["true", "pred"] | None = None

    @property
    def per_class(self) -> bool:
        """Whether it has one value for each class."""
        return self.side is not None

    @property
    def asked_as(self) -> str:
        """The alias that it was looked up by, in its plain spelling, or else its name."""
        return next((alias for alias in self.aliases if lookup(alias) == self), self.name)

    def survives(self, values: str) -> bool:
        """Whether a table that holds these `values` has enough left to compute it."""
        return values in ("counts", self.from_rates) or (values == "all" and self.unit != "count")


def _quotient(name: str, label: str, formula: str, parts: Parts, **rest: Any) -> Metric:
    rest.setdefault("interval", "proportion")
    return Metric(name, label, formula, lambda t: divide(*parts(t)), parts=parts, **rest)


def _count(name: str, label: str, formula: str, compute: Formula, **rest: Any) -> Metric:
    return Metric(name, label, formula, compute, unit="count", interval=None, **rest)


# fmt: off
_PER_CLASS = (
    _quotient("recall", "Recall", "TP / (TP + FN)", lambda t: (t.tp, t.actual),
              side="row", aliases=("sensitivity", "tpr"), from_rates="true"),
    _quotient("precision", "Precision", "TP / (TP + FP)", lambda t: (t.tp, t.predicted),
              side="column", aliases=("ppv",), from_rates="pred"),
    _quotient("specificity", "Specificity", "TN / (TN + FP)", lambda t: (t.tn, t.tn + t.fp),
              side="row", aliases=("tnr",)),
    _quotient("npv", "NPV", "TN / (TN + FN)", lambda t: (t.tn, t.tn + t.fn), side="column"),
    _quotient("fpr", "FPR", "FP / (TN + FP)", lambda t: (t.fp, t.tn + t.fp), side="row"),
    _quotient("fnr", "FNR", "FN / (TP + FN)", lambda t: (t.fn, t.actual),
              side="row", from_rates="true"),
    _quotient("f1", "F1", "2 TP / (2 TP + FP + FN)", lambda t: (2 * t.tp, t.actual + t.predicted),
              side="row", interval="iou"),
    _quotient("iou", "IoU", "TP / (TP + FP + FN)", lambda t: (t.tp, t.actual + t.fp), side="row"),
    _quotient("ovr_accuracy", "One-vs-rest accuracy", "(TP + TN) / N",
              lambda t: (t.tp + t.tn, t.actual + t.others), side="row"),
    _quotient("lr_positive", "LR+", "recall / fpr",
              lambda t: (divide(t.tp, t.actual), divide(t.fp, t.others)),
              side="row", unit="ratio", interval="log"),
    _quotient("lr_negative", "LR−", "fnr / specificity",
              lambda t: (divide(t.fn, t.actual), divide(t.tn, t.others)),
              side="row", unit="ratio", interval="log"),
    _count("support", "Total", "TP + FN", lambda t: t.actual, side="row"),
    _count("predicted_count", "Total predicted", "TP + FP", lambda t: t.predicted, side="column"),
    _count("tp", "TP", "the class's diagonal cell", lambda t: t.tp, side="row"),
    _count("fp", "FP", "the rest of its column", lambda t: t.fp, side="column"),
    _count("fn", "FN", "the rest of its row", lambda t: t.fn, side="row"),
    _count("tn", "TN", "every other cell", lambda t: t.tn, side="row"),
)

_OVERALL = (
    _quotient("accuracy", "Accuracy", "correct / N", formulas.correct),
    Metric("balanced_accuracy", "Balanced accuracy", "mean recall of the classes with support",
           formulas.mean(lambda t: (t.tp, t.actual), lambda t: t.actual > 0), from_rates="true"),
    _quotient("majority_accuracy", "Majority baseline", "largest support / N",
              lambda t: (t.actual.max(axis=-1), t.total[..., 0])),
    Metric("kappa", "Cohen's κ", "1 − errors / errors expected by chance",
           formulas.kappa, unit="coefficient"),
    Metric("linear_kappa", "Linear κ", "kappa, an error weighing its distance in classes",
           formulas.linear_kappa, unit="coefficient"),
    Metric("quadratic_kappa", "Quadratic κ", "kappa, an error weighing that distance squared",
           formulas.quadratic_kappa, unit="coefficient"),
    Metric("mcc", "MCC", "correlation of the one-hot actual and predicted labels",
           formulas.mcc, unit="coefficient"),
)
# fmt: on

_ALIAS_LABELS = {"sensitivity": "Sensitivity", "tpr": "TPR", "ppv": "PPV", "tnr": "TNR"}
# These averages are accuracy under another name, so they have its interval.
_ACCURACY = ("micro_recall", "micro_precision", "micro_f1", "weighted_recall")


def _average_label(kind: str, label: str) -> str:
    is_word = label[1:] == label[1:].lower() and not label[-1].isdigit()
    return f"{kind.capitalize()} {label.lower() if is_word else label}"


def _averages(rate: Metric) -> Iterator[Metric]:
    assert rate.parts is not None
    kinds = {
        "macro": (
            "mean {} of the classes that occur",
            formulas.mean(rate.parts, lambda t: t.occurs),
        ),
        "micro": ("{} of the summed counts", formulas.pooled(rate.parts)),
        "weighted": ("mean {}, weighted by support", formulas.mean(rate.parts, lambda t: t.actual)),
    }
    for kind, (formula, compute) in kinds.items():
        name = f"{kind}_{rate.name}"
        yield Metric(
            name,
            _average_label(kind, rate.label),
            formula.format(rate.name),
            compute,
            interval="proportion" if name in _ACCURACY else "bootstrap",
            aliases=tuple(f"{kind}_{alias}" for alias in rate.aliases),
            parts=formulas.correct if name in _ACCURACY else None,
            from_rates=rate.from_rates if kind == "macro" else None,
        )


_AVERAGES = tuple(each for rate in _PER_CLASS if rate.unit == "share" for each in _averages(rate))

METRICS: dict[str, Metric] = {each.name: each for each in (*_PER_CLASS, *_OVERALL, *_AVERAGES)}
_ALIASES = {alias: each for each in METRICS.values() for alias in each.aliases}


def lookup(name: str, *, beside: Iterable[str] = ()) -> Metric:
    """Find a metric by any of its names, in any case. An alias keeps its own label.

    `beside` lists the other words that the caller accepts, to suggest for a misspelling.

    Examples
    --------
    >>> from cmplot.core.metrics.catalog import lookup
    >>> metric = lookup("PPV")
    >>> metric.name, metric.label, metric.side
    ('precision', 'PPV', 'column')
    """
    if not isinstance(name, str):
        raise TypeError(f"A metric is named by a string, such as 'recall', not {name!r}.")
    key = name.strip().casefold().replace(" ", "_").replace("-", "_")
    if key in METRICS:
        return METRICS[key]
    if key in _ALIASES:
        kind, _, alias = key.rpartition("_")
        label = _ALIAS_LABELS[alias]
        return replace(_ALIASES[key], label=_average_label(kind, label) if kind else label)
    swapped = "_".join(reversed(key.split("_")))  # scikit-learn's scorers say f1_macro
    close = did_you_mean(swapped if swapped in METRICS else key, [*METRICS, *_ALIASES, *beside])
    names = ", ".join(each.name for each in (*_PER_CLASS, *_OVERALL))
    raise ValueError(
        f"There is no metric {name!r}.{close} The metrics are {names}, "
        "and macro_, micro_ or weighted_ before a per-class rate."
    )
