"""Metrics as a figure shows them: chosen, spelled, and made into strips and summaries."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from cmplot.core import digits
from cmplot.core.digits import Form
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.metrics.catalog import Metric, lookup
from cmplot.core.metrics.intervals import confidence_level, method_name
from cmplot.draw.strips import Format, Strip
from cmplot.draw.typeface import Typeface
from cmplot.plots._shown import Shown
from cmplot.plots._wordings import count_spellings

Metrics = bool | str | Sequence[str] | None


def chosen(metrics: object, defaults: Iterable[str], *matrices: ConfusionMatrix) -> list[Metric]:
    """The metrics named; or, for True, those of ``defaults`` that the matrices can give."""
    if metrics is None or isinstance(metrics, bool | np.bool_):
        return known(defaults if metrics else (), *matrices)
    if not isinstance(metrics, Iterable):
        raise TypeError(f'metrics={metrics!r} is not True or a list of names, such as ["recall"].')
    named = map(lookup, [metrics] if isinstance(metrics, str) else metrics)
    return list({metric.label: metric for metric in named}.values())


def known(names: Iterable[str], *matrices: ConfusionMatrix) -> list[Metric]:
    """Those of ``names`` that need nothing which a table of rates has lost."""
    return [m for m in map(lookup, names) if all(m.survives(cm.values) for cm in matrices)]


def flatters(cm: ConfusionMatrix) -> bool:
    """Whether accuracy alone would mislead, because the classes differ in size."""
    totals = cm.whole.actual_totals
    totals = totals[totals > 0]
    return len(totals) == 1 or bool(len(totals) and totals.max() > 1.25 * totals.min())


def default_summary(cm: ConfusionMatrix) -> list[str]:
    if cm.values == "true":
        return ["balanced_accuracy"]
    beside = ["majority_accuracy", "balanced_accuracy"] if flatters(cm) else []
    return ["accuracy", *beside, "macro_f1"]


def default_level(ci: float | bool | None, cm: ConfusionMatrix) -> float | None:
    """For figures that show intervals unasked: none where the matrix cannot give any."""
    level = confidence_level(ci)
    return None if cm.weighted or cm.values != "counts" else level


def spelling(metric: Metric, cm: ConfusionMatrix, decimals: int | None, unit: str = "%") -> Form:
    if metric.unit == "count":
        return count_spellings([cm], decimals)[0].form
    if metric.unit == "share":
        return partial(digits.share, decimals=1 if decimals is None else decimals, unit=unit)
    return partial(digits.number, decimals=3 if metric.unit == "coefficient" else 2)


def range_text(
    metric: Metric, cm: ConfusionMatrix, low: float, high: float, decimals: int | None
) -> str:
    if np.isnan(low) or np.isnan(high):
        return ""
    # With very many items, the usual decimals would make an interval look like a point.
    for places in (decimals,) if decimals is not None else (None, 2, 3, 4):
        start, end = map(spelling(metric, cm, places, unit=""), (low, high))
        if start != end:
            break
    return f"{start}{' to ' if low < 0 or end[0] in '<>' else '–'}{end}"


def phrase(
    cm: ConfusionMatrix, metric: Metric, level: float | None, decimals: int | None, at: int = 0
) -> str:
    """Such as "Accuracy 92.9% (92.4–93.4)". A per-class metric is that of class ``at``."""
    value, low, high = estimate(cm, metric, level, at)
    bounds = range_text(metric, cm, low, high, decimals)
    return f"{metric.label} {spelling(metric, cm, decimals)(value)}" + f" ({bounds})" * bool(bounds)


def estimate(
    cm: ConfusionMatrix, metric: Metric, level: float | None, at: int = 0
) -> tuple[float, float, float]:
    """One value with its interval, which is NaN if there is none."""
    value = cm.metric(metric.name)
    bounds = cm.interval(metric.name, level) if level and metric.interval else None
    place = at if metric.per_class else 0
    low, high = (float(np.ravel(bound)[place]) for bound in bounds) if bounds else (np.nan, np.nan)
    return float(np.ravel(value)[place]), low, high


def size_phrase(cm: ConfusionMatrix) -> str:
    if cm.values != "counts":
        return ""
    total = count_spellings([cm], None)[0].form(cm.whole.total)
    return f"Total weight {total}" if cm.weighted else f"n = {total}"


def method_note(metrics: Iterable[Metric], level: float | None) -> str:
    """Names each interval method once: "95% intervals: Wilson; bootstrap for Macro F1"."""
    labels: dict[str, list[str]] = {}
    for metric in metrics:
        if method := method_name(metric.name):
            labels.setdefault(method, []).append(metric.label)
    if level is None or not labels:
        return ""
    first, *others = sorted(labels, key=lambda method: method != "Wilson")
    if not others:
        return f"{level * 100:g}% {first} intervals"
    rest = "".join(f"; {method} for {', '.join(labels[method])}" for method in others)
    return f"{level * 100:g}% intervals: {first}{rest}"


def interval_note(metrics: Iterable[Metric], ci: float | bool | None, cm: ConfusionMatrix) -> str:
    """For figures that show intervals unasked: their methods, or why there are none."""
    if cm.weighted and ci:
        return "Weighted counts have no intervals"
    return method_note(metrics, default_level(ci, cm))


def strips(
    shown: Sequence[Shown],
    metric: Metric,
    level: float | None,
    decimals: int | None,
    face: Typeface,
) -> list[Strip]:
    """A strip of ``metric`` for each matrix, all on one scale."""
    values = [each.per_class(each.cm.metric(metric.name)) for each in shown]
    top, scale, formats = 1.0, "0–100%", [Format(spelling(metric, shown[0].cm, decimals))]
    if metric.unit == "share":
        leanest = 0 if decimals is None else decimals
        formats.append(Format(spelling(metric, shown[0].cm, leanest)))
        formats.append(Format(spelling(metric, shown[0].cm, leanest, unit=""), "%"))
    else:
        finite = np.concatenate(values)[np.isfinite(np.concatenate(values))]
        top = float(finite.max(initial=0)) or 1.0
    if metric.unit == "count":
        formats = [Format(s.form) for s in count_spellings([each.cm for each in shown], decimals)]

    intervals: list[tuple[np.ndarray, np.ndarray] | None] = [None] * len(shown)
    if level and metric.interval:
        for index, each in enumerate(shown):
            low, high = map(each.per_class, each.cm.interval(metric.name, level))
            intervals[index] = low, high
            top = max(top, float(high[np.isfinite(high)].max(initial=0)))
    if metric.unit != "share":
        scale = f"0–{formats[0].form(top)}"
    key = metric.asked_as
    beside, bars = metric.side == "row", metric.unit == "share" or intervals[0] is not None
    return [
        Strip(face, key, metric.label, beside, own, formats, top, scale, bars, interval, each.blank)
        for own, interval, each in zip(values, intervals, shown, strict=True)
    ]
