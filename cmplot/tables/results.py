"""A table of metrics: per class, averaged and overall."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from cmplot.core.coerce import as_matrix
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.stats.catalog import METRICS, Metric, lookup
from cmplot.stats.intervals import confidence_level, method_name

if TYPE_CHECKING:
    import pandas as pd

_DEFAULTS = {
    "counts": ("precision", "recall", "f1", "support", "accuracy"),
    "all": ("precision", "recall", "f1", "accuracy"),
    "true": ("recall",),
    "pred": ("precision",),
}


class Estimate(NamedTuple):
    """A value, and its interval if one was asked for and exists."""

    value: float
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True)
class Results:
    """Metrics ready to be laid out. Each dict is keyed by a metric's name as it was asked for.

    Attributes
    ----------
    metrics
        Every metric, per-class or overall.
    per_class
        For each class, its estimates.
    averages
        For "macro" and "weighted", the averages of the per-class rates.
    overall
        The overall metrics.
    methods
        The method behind each kind of interval shown, with the names of the metrics it served.
    withheld
        Why an interval is missing, for each metric that would otherwise have one.
    left_out
        The background and the columns for no valid answer, which have no row.
    """

    metrics: dict[str, Metric]
    per_class: dict[Label, dict[str, Estimate]]
    averages: dict[str, dict[str, Estimate]]
    overall: dict[str, Estimate]
    level: float | None
    methods: dict[str, list[str]]
    withheld: dict[str, str]
    left_out: list[Label]

    def flatten(self, row: dict[str, Estimate]) -> dict[str, float]:
        """Give a row as plain numbers, with each end of an interval under a name of its own."""
        cells = {}
        for name, (value, low, high) in row.items():
            cells[name] = value
            if self.level is not None and self.metrics[name].interval is not None:
                cells |= {f"{name}_low": low, f"{name}_high": high}
        return cells

    def list_rows(self) -> list[tuple[Label, dict[str, Estimate]]]:
        """Give the classes, the averages and the overall row, each under a distinct title."""
        extra = [(f"{kind} average", row) for kind, row in self.averages.items()]
        extra = [(self.make_title(name), row) for name, row in [*extra, ("overall", self.overall)]]
        return [(title, row) for title, row in [*self.per_class.items(), *extra] if row]

    def describe_intervals(self) -> dict[Any, Any]:
        """Give the level of the intervals, their methods, and why any is withheld."""
        return {"level": self.level, "methods": self.methods, "withheld": self.withheld}

    def make_title(self, title: str) -> str:
        """Bracket the title of a summary row, if a class has that name."""
        while title in self.per_class:
            title = f"({title})"
        return title

    def list_columns(self) -> dict[str, list[float]]:
        """Give the rows as columns of numbers, with NaN where a metric does not apply."""
        rows = [self.flatten(row) for _, row in self.list_rows()]
        names = self.flatten(dict.fromkeys(self.metrics, Estimate(math.nan)))
        return {name: [row.get(name, math.nan) for row in rows] for name in names}


def measure(cm: ConfusionMatrix, metrics: Any = None, ci: float | bool | None = None) -> Results:
    """Compute what `metrics_table` shows, without pandas."""
    level, methods, withheld = confidence_level(ci), dict[str, list[str]](), dict[str, str]()
    if metrics is None or metrics is True:
        metrics = _DEFAULTS[cm.values]
    if metrics is False:
        metrics = ()
    names = metrics if isinstance(metrics, Iterable) and not isinstance(metrics, str) else [metrics]
    chosen = {metric.asked_as: metric for metric in map(lookup, names)}
    if not chosen:
        raise ValueError("metrics is empty. Name at least one, or leave it out for the usual ones.")

    def estimate(name: str) -> list[Any]:
        if level is None or (method := method_name(name)) is None:
            return [cm.metric(name)]
        # With rates or weights nothing has an interval, which is an error and not a gap.
        if cm.values == "counts" and not cm.weighted and (reason := cm.why_no_interval(name)):
            withheld[name] = reason
            return [cm.metric(name)]
        methods.setdefault(method, []).append(name)
        return [cm.metric(name), *cm.interval(name, level)]

    per_class: dict[Label, dict[str, Estimate]] = {each: {} for each in cm.classes}
    averages: dict[str, dict[str, Estimate]] = {}
    overall = {}
    for name, metric in chosen.items():
        if not metric.per_class:
            overall[name] = Estimate(*estimate(name))
            continue
        for each, *values in zip(cm.classes, *(p.tolist() for p in estimate(name)), strict=True):
            per_class[each][name] = Estimate(*values)
        for kind in ("macro", "weighted"):
            average = METRICS.get(f"{kind}_{metric.name}")
            if average and average.survives(cm.values):
                averages.setdefault(kind, {})[name] = Estimate(*estimate(f"{kind}_{name}"))
    is_covered = [role in ("class", "other") for role in cm.roles]
    left_out = [each for each, is_in in zip(cm.classes, is_covered, strict=True) if not is_in]
    if "support" in chosen:
        for row in averages.values():
            row["support"] = Estimate(cm.actual_totals[is_covered].sum().item())
    for each in left_out:
        del per_class[each]
    return Results(chosen, per_class, averages, overall, level, methods, withheld, left_out)


def metrics_table(cm: Any, metrics: Any = None, ci: float | bool | None = None) -> "pd.DataFrame":
    """Tabulate metrics for each class, with their averages and intervals.

    Parameters
    ----------
    cm : ConfusionMatrix or array-like
    metrics : str or list of str, optional
        The columns. By default precision, recall, F1, support and accuracy, or as many of them
        as a table of rates still gives.
    ci : float or True, optional
        Add the columns ``<metric>_low`` and ``<metric>_high`` at this level. True is 0.95.

    Returns
    -------
    pandas.DataFrame
        A row for each class, then "macro average" and "weighted average", then "overall" for
        metrics such as accuracy. NaN where a value is undefined or does not apply. A background
        and a column for no valid answer have no row. With `ci`, ``attrs["methods"]`` says how each
        interval was found, and ``attrs["withheld"]`` why any is missing.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, metrics_table
    >>> cm = ConfusionMatrix([[25, 15], [10, 50]], ["healthy", "ill"])
    >>> metrics_table(cm, ["recall", "precision", "accuracy"]).round(2)
                      recall  precision  accuracy
    healthy             0.62       0.71       NaN
    ill                 0.83       0.77       NaN
    macro average       0.73       0.74       NaN
    weighted average    0.75       0.75       NaN
    overall              NaN        NaN      0.75
    >>> metrics_table(cm, "recall", ci=True).loc["ill"].round(2).to_dict()
    {'recall': 0.83, 'recall_low': 0.72, 'recall_high': 0.91}
    """
    import pandas as pd

    results = measure(as_matrix(cm), metrics, ci)
    titles = pd.Index(
        [title for title, _ in results.list_rows()], dtype=object, tupleize_cols=False
    )
    table = pd.DataFrame(results.list_columns(), titles)
    if results.level is not None:
        table.attrs = results.describe_intervals()
    return table
