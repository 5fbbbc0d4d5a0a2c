"""Metrics in figures: the defaults, their intervals, their summary phrases and their notes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cmplot.core.comparable import Comparable
from cmplot.core.matrix import ConfusionMatrix
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.parts.metric_format import MetricFormat
from cmplot.plots.request import Request
from cmplot.stats.intervals import confidence_level
from cmplot.stats.normalization import By
from cmplot.tables.metrics import Key, Method, MetricSpec, check_method
from cmplot.tables.notes import collect_notes
from cmplot.tables.results import Level, read_level

TOTALS = ("support", "predicted_count")

_UNEQUAL_RATIO = 1.25  # of the largest class to the smallest, above which accuracy may mislead
_LOPSIDED_RATIO = 2  # above this, balanced accuracy is printed too
_HIGH_BASELINE = 1 / 3  # a majority baseline from here up is worth printing
_MAX_READABLE_DIAGONAL = 30  # classes; beyond this, a strip is easier to read than the diagonal
# Under these clinical names, a reader expects to see the prevalence that the value depends on.
_PREDICTIVE_VALUES = ("ppv", "npv", "positive_predictive_value", "negative_predictive_value")


class Confidence(NamedTuple):
    """The options ``ci=`` and ``method=``. A level of None means no intervals."""

    level: float | None = None
    method: Method = None


NO_INTERVALS = Confidence()


def list_headings(metrics: object) -> list[str]:
    """Return the user's own headings in ``metrics=``, which a figure's fonts must cover."""
    return list(map(str, metrics)) if isinstance(metrics, Mapping) else []


def has_unequal_classes(cm: ConfusionMatrix, ratio: float = _UNEQUAL_RATIO) -> bool:
    """Return True if the largest class is more than `ratio` times the smallest."""
    totals = cm.whole.actual_totals[np.equal(cm.whole.roles, "class")]
    totals = totals[totals > 0]
    return len(totals) == 1 or bool(len(totals) and totals.max() > ratio * totals.min())


def list_summary_metrics(*matrices: ConfusionMatrix) -> list[str]:
    """Return the names of the default overall metrics, with baselines where accuracy flatters.

    The choice depends only on the actual classes, so every model and epoch gets the same metrics.
    """
    if any(cm.background is not None for cm in matrices):
        return ["macro_precision", "macro_recall", "macro_f1"]
    if any(cm.values in ("true", "pred") for cm in matrices):
        return ["balanced_accuracy"]
    unequal = list(filter(has_unequal_classes, matrices))
    baselines = {
        "majority_accuracy": any(
            cm.metric("majority_accuracy") >= _HIGH_BASELINE for cm in unequal
        ),
        "balanced_accuracy": any(has_unequal_classes(cm, _LOPSIDED_RATIO) for cm in unequal),
    }
    return ["accuracy", *(name for name, is_shown in baselines.items() if is_shown), "macro_f1"]


def list_default_metrics(cm: ConfusionMatrix, printed_by: By | None = None) -> list[str]:
    """Return the names that ``metrics=True`` stands for in the figure of one matrix.

    `printed_by` is the normalisation of the numbers in the cells. The diagonal then is the recall
    or the precision, so that strip is left out. Pass None if the strips have intervals to add.
    """
    strips = ["recall", "precision"] if cm.background is None else ["recall", "precision", "f1"]
    if printed_by in ("true", "pred") and len(cm.classes) <= _MAX_READABLE_DIAGONAL:
        strips.remove("recall" if printed_by == "true" else "precision")
    totals = ["support"] if has_unequal_classes(cm) else []
    return [*strips, *totals, *list_summary_metrics(cm)]


def read_confidence(
    ci: float | bool | None,
    method: object,
    metrics: Sequence[MetricSpec],
    *matrices: ConfusionMatrix,
) -> Confidence:
    """Read ``ci=`` and ``method=`` for a figure that has intervals only when they are asked for.

    A method alone asks for them too. Raise ValueError if there can be no interval at all.
    """
    ci = method is not None if ci is None else ci
    confidence = read_default_confidence(ci, method)
    if confidence.level and not any(metric.has_interval for metric in metrics):
        raise ValueError(
            "ci= adds intervals to the built-in rates, but none is shown. Pass metrics=True, or"
            " leave out ci=."
        )
    return confidence._replace(level=read_level(ci, metrics, matrices))


def read_default_confidence(ci: float | bool | None, method: object) -> Confidence:
    """Read ``ci=`` and ``method=`` for a figure that has intervals by default.

    A matrix that cannot give intervals is no error here. The figure's notes say why it has none.
    """
    confidence = Confidence(confidence_level(ci), check_method(method))
    if confidence.method and not confidence.level:
        raise ValueError(
            f"method={method!r} chooses the intervals, but ci={ci!r} turns them off. Leave out one"
            " of the two."
        )
    return confidence


def read_auto_ci(ci: Level, method: object) -> Level:
    """Convert a figure's ``ci=`` to a table's. In a figure, None turns the intervals off."""
    return ci if ci == "auto" else read_default_confidence(ci, method).level or False


def summarize(
    request: Request,
    cm: ConfusionMatrix,
    metric: MetricSpec,
    confidence: Confidence,
    at: int = 0,
    key: Key = (),
) -> str:
    """Return a phrase such as "Accuracy 92.9% (92.4–93.4)".

    A per-class metric is that of the class at position `at`. `key` is the matrix's key in a dict.
    """
    value, low, high = metric.estimates(cm, *confidence, key)[at if metric.per_class else 0]
    formats, words = MetricFormat(request, metric, [cm]), request.words
    interval = formats.interval(low, high)
    phrase = "{metric} {value} ({interval})" if interval else "{metric} {value}"
    text = formats.value()(value)
    return words(phrase, metric=metric.heading(words), value=text, interval=interval)


def describe_size(request: Request, cm: ConfusionMatrix) -> str:
    """Return "n = ...", or "" for a table of rates."""
    if (sample := cm.whole._reweighting) is not None and sample.n_items is not None:
        return request.words("n = {n}", n=request.words.count(sample.n_items))
    if cm.values != "counts":
        return ""
    total = list_count_formatters(request, cm)[0](cm.whole.total)
    return request.words("Total weight {n}" if cm.weighted else "n = {n}", n=total)


def list_notes(
    request: Request,
    metrics: Sequence[MetricSpec],
    confidence: Confidence,
    *matrices: ConfusionMatrix,
    at: int | None = None,
    names: Sequence[str] = (),
    comparable: Comparable | None = None,
) -> list[str]:
    """Return every statistical note for a figure that shows `metrics` of `matrices`.

    Pass `at` if per-class metrics are shown only for the class at that position. For a grid, pass
    the `names` of the matrices, and the result of `make_comparable` that they came from.
    """
    positive_only = all(cm.positive is not None and cm.positive_index() == at for cm in matrices)
    notes = collect_notes(
        metrics, comparable or matrices, *confidence, names=names, positive_only=positive_only
    )
    return [*note_prevalence(request, metrics, matrices, at), *notes.format(request.words)]


def lacks_prevalence(metrics: Iterable[MetricSpec]) -> bool:
    """Return True if `metrics` has a PPV or an NPV, but not the prevalence that they depend on."""
    names = {spec.metric.asked_as for spec in metrics if spec.metric}
    return "prevalence" not in names and not names.isdisjoint(_PREDICTIVE_VALUES)


def note_prevalence(
    request: Request,
    metrics: Iterable[MetricSpec],
    matrices: Sequence[ConfusionMatrix],
    at: int | None = None,
) -> list[str]:
    """Return a note of the prevalence behind any PPV or NPV: one value, or the range of several."""
    # A reweighted matrix has a note of its own, and shares of a class have lost the prevalence.
    known = [cm for cm in matrices if cm.values in ("counts", "all") and not cm.reweighted]
    if not (known and lacks_prevalence(metrics)):
        return []
    shares = []
    for cm in known:
        position = at if at is not None or cm.positive is None else cm.positive_index()
        classes = np.equal(cm.roles, "class") if position is None else [position]
        shares += (cm.actual_totals[classes] / (cm.whole.total or np.nan)).tolist()
    formatter, words = request.numbers.for_summary().share(), request.words
    low, high = formatter(min(shares, default=np.nan)), formatter(max(shares, default=np.nan))
    share = low if low == high else words("{low} to {high}", low=low, high=high)
    return [words("Prevalence {share}", share=share)]
