"""Metrics as a figure prints them: which ones, their values and intervals, and notes on those."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.values import Floats
from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.plots.parts.cells import list_count_formatters
from cmplot.plots.request import Request
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.intervals import confidence_level, method_name

Metrics = bool | str | Sequence[str] | None

TOTALS = ("support", "predicted_count")
_UNEQUAL = 1.25  # the largest class over the smallest, from which accuracy may mislead
_TELLING_BASELINE = 0.5  # of the accuracy
_TELLING_GAP = 0.02  # between accuracy and balanced accuracy


class Estimate(NamedTuple):
    """A value and its interval, which is NaN if there is none."""

    value: float
    low: float = math.nan
    high: float = math.nan


def choose_metrics(
    metrics: object, defaults: Callable[[], Iterable[str]], *matrices: ConfusionMatrix
) -> list[Metric]:
    """Give the metrics named or, for True, those of the `defaults` that the matrices can give."""
    if metrics is None or isinstance(metrics, bool | np.bool_):
        if metrics:
            matrices[0].metric(
                "recall" if matrices[0].values != "pred" else "precision"
            )  # may be refused
        return keep_computable(defaults() if metrics else (), *matrices)
    if not isinstance(metrics, Iterable):
        raise TypeError(f'metrics={metrics!r} is not True or a list of names, such as ["recall"].')
    named = map(lookup, [metrics] if isinstance(metrics, str) else metrics)
    return list({metric.label: metric for metric in named}.values())


def keep_computable(names: Iterable[str], *matrices: ConfusionMatrix) -> list[Metric]:
    """Give those of `names` that need nothing which a table of rates has lost."""
    return [m for m in map(lookup, names) if all(m.survives(cm.values) for cm in matrices)]


def is_unequal(cm: ConfusionMatrix) -> bool:
    """Tell whether the classes differ in size enough for that to matter."""
    totals = cm.whole.actual_totals[np.equal(cm.whole.roles, "class")]
    totals = totals[totals > 0]
    return len(totals) == 1 or bool(len(totals) and totals.max() > _UNEQUAL * totals.min())


def list_summary_metrics(*matrices: ConfusionMatrix) -> list[str]:
    """Name the overall metrics to print unasked. Baselines join in where accuracy flatters."""
    if any(cm.background is not None for cm in matrices):
        return ["macro_precision", "macro_recall", "macro_f1"]
    if any(cm.values in ("true", "pred") for cm in matrices):
        return ["balanced_accuracy"]
    beside = set()
    for cm in filter(is_unequal, matrices):
        accuracy = cm.metric("accuracy")
        if cm.metric("majority_accuracy") >= _TELLING_BASELINE * accuracy:
            beside.add("majority_accuracy")
        if abs(cm.metric("balanced_accuracy") - accuracy) >= _TELLING_GAP:
            beside.add("balanced_accuracy")
    return ["accuracy", *sorted(beside, reverse=True), "macro_f1"]


def read_level(
    ci: float | bool | None, metrics: Sequence[Metric], *matrices: ConfusionMatrix
) -> float | None:
    """Read a ``ci`` that the user gave, and refuse it if there can be no interval at all."""
    level = confidence_level(ci)
    if level and not any(metric.interval for metric in metrics):
        raise ValueError("ci= adds intervals to rates, but none is shown. Pass metrics=True.")
    for cm in matrices if level else ():
        if reason := cm.why_no_interval("accuracy" if cm.values == "counts" else metrics[0].name):
            raise ValueError(f"{reason} Leave out ci=.")
    return level


def read_default_level(ci: float | bool | None, cm: ConfusionMatrix) -> float | None:
    """Read ``ci`` for a figure that shows intervals unasked: none if the matrix can give none."""
    level = confidence_level(ci)
    return None if cm.weighted or cm.values != "counts" else level


def find_interval(
    cm: ConfusionMatrix, metric: Metric, level: float | None
) -> tuple[Floats, Floats] | None:
    """Give the ends of an interval as arrays, or None if there is none."""
    if not level or cm.why_no_interval(metric.name):
        return None
    low, high = cm.interval(metric.name, level)
    return np.atleast_1d(low), np.atleast_1d(high)


def estimate(cm: ConfusionMatrix, metric: Metric, level: float | None, at: int = 0) -> Estimate:
    """Give an overall metric, or a per-class one for the class at `at`."""
    arrays = np.atleast_1d(cm.metric(metric.name)), *(find_interval(cm, metric, level) or ())
    return Estimate(*(float(array[at if metric.per_class else 0]) for array in arrays))


def choose_form(
    request: Request, metric: Metric, cm: ConfusionMatrix, extra: int = 0, unit: str = "%"
) -> NumberFormatter:
    """Give how to spell a metric, with `extra` decimals unless the user has fixed them."""
    decimals = request.look.get("decimals")
    if metric.unit == "count":
        return list_count_formatters(request, cm)[0]
    if metric.unit != "share":
        form = partial(numerals.number, decimals=(3 if metric.unit == "coefficient" else 2) + extra)
    elif request.annot == "fraction":
        form = partial(
            numerals.share, decimals=3 + extra if decimals is None else decimals, unit="", whole=1
        )
    else:
        form = partial(
            numerals.share, decimals=1 + extra if decimals is None else decimals, unit=unit
        )
    return request.words.localize_formatter(form)


def spell_interval(
    request: Request, metric: Metric, cm: ConfusionMatrix, low: float, high: float
) -> str:
    """Spell an interval without its unit, or give "" if there is none."""
    if math.isnan(low) or math.isnan(high):
        return ""
    # With very many items, the usual decimals would make an interval look like a point.
    for extra in range(4):
        start, end = map(choose_form(request, metric, cm, extra, unit=""), (low, high))
        if start != end:
            break
    if low < 0 or end[0] in "<>":
        return request.words("{low} to {high}", low=start, high=end)
    return f"{start}–{end}"


def summarize(
    request: Request, cm: ConfusionMatrix, metric: Metric, level: float | None, at: int = 0
) -> str:
    """Give a phrase such as "Accuracy 92.9% (92.4–93.4)"."""
    value, low, high = estimate(cm, metric, level, at)
    interval, words = spell_interval(request, metric, cm, low, high), request.words
    phrase = "{metric} {value} ({interval})" if interval else "{metric} {value}"
    return words(
        phrase,
        metric=words(metric.label),
        value=choose_form(request, metric, cm)(value),
        interval=interval,
    )


def describe_size(request: Request, cm: ConfusionMatrix) -> str:
    """Give "n = ...", or nothing for a table of rates."""
    if cm.values != "counts":
        return ""
    total = list_count_formatters(request, cm)[0](cm.whole.total)
    return request.words("Total weight {n}" if cm.weighted else "n = {n}", n=total)


def spell_level(request: Request, level: float) -> str:
    """Spell a confidence level, such as "95%"."""
    return request.words.localize(f"{level * 100:g}%")


def note_intervals(
    request: Request,
    metrics: Iterable[Metric],
    level: float | None,
    *matrices: ConfusionMatrix,
    find_method: Callable[[str], str | None] = method_name,
) -> list[str]:
    """Name each method of the intervals once, and the metrics whose interval is withheld."""
    words, withheld, notes = request.words, [], []
    labels: dict[str, list[str]] = {}
    for metric in metrics if level else ():
        reasons = [cm.why_no_interval(metric.name) for cm in matrices]
        if method := find_method(metric.name):
            withheld += [words(metric.label)] if any(reasons) else []
            if not all(reasons):
                labels.setdefault(method, []).append(words(metric.label))
    if level and labels:
        first, *others = sorted(labels, key=lambda method: method not in ("Wilson", "Tango"))
        rest = (
            words(
                "{method} for {metrics}",
                method=words(m),
                metrics=", ".join(dict.fromkeys(labels[m])),
            )
            for m in others
        )
        phrase = "{level} intervals: {method}; {others}" if others else "{level} {method} intervals"
        notes.append(
            words(
                phrase,
                level=spell_level(request, level),
                method=words(first),
                others="; ".join(rest),
            )
        )
    if withheld:
        notes.append(
            words(
                "No interval for {metrics}: too few items in a class", metrics=", ".join(withheld)
            )
        )
    return notes


def choose_ticks(
    values: Floats, bounds: tuple[float, float] = (-math.inf, math.inf)
) -> list[float]:
    """Give two to four round ticks whose ends hold `values`, so that short intervals show."""
    values = values[np.isfinite(values)]
    if not len(values):
        return [0.0, 1.0]
    low, high = float(values.min()), float(values.max())
    power = math.floor(math.log10(high - low or 0.1))
    for step in (d * 10.0**p for p in (power - 1, power, power + 1) for d in (1, 2, 2.5, 5)):
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if last - first <= 3 and bounds[0] <= first * step and last * step <= bounds[1] + 1e-9:
            break
    if first == last:
        first, last = (first - 1, last) if first > 0 else (first, last + 1)
    return [round(step * n, 12) for n in range(first, last + 1)]


def spell_tick(request: Request, is_share: bool, value: float, unit: str = "%") -> str:
    """Spell a round value on the axis of a metric."""
    is_percent = is_share and request.annot != "fraction"
    text = (
        f"{value * 100:.8g}{unit}"
        if is_percent
        else numerals.tick(value)
        if abs(value) > 1
        else f"{value:.8g}"
    )
    return request.words.localize(text.replace("-", numerals.MINUS))
