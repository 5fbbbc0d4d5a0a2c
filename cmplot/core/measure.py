"""Compute the metrics and intervals of one matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.stats.bootstrap import Bootstrap, find_small_classes
from cmplot.stats.catalog import Metric
from cmplot.stats.intervals import formula_interval
from cmplot.stats.normalization import MEANINGS, ValueKind
from cmplot.stats.resampling import list_errors
from cmplot.stats.tally import Tally
from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview

# With two classes, the other class's row or column gives these too.
_FROM_TWO_CLASS_RATES = {
    "true": ("specificity", "fpr", "youden", "lr_positive", "lr_negative"),
    "pred": ("npv",),
}
_WITHOUT_DIAGONAL = ("support", "predicted_count")


def need_counts(values: ValueKind, task: str, *, or_shares: bool = False) -> None:
    """Refuse a task on rates. With `or_shares`, shares of all items are enough for it."""
    if values != "counts" and not (or_shares and values == "all"):
        raise ValueError(
            f"{task} needs counts, but this matrix holds rates ({MEANINGS[values]}), "
            "which have lost them. Start from the counts or the labels; or, if these are "
            'weighted counts, use ConfusionMatrix(table, values="counts").'
        )


def need_diagonal(classes: ClassList, task: str) -> None:
    """Refuse a task on a table whose rows and columns are different things."""
    if classes.split is not None:
        rows, columns = classes.classes[: classes.split], classes.classes[classes.split :]
        raise ValueError(
            f"{task} needs a diagonal, but no class is both a row ({preview(rows, 3)}) and a "
            f"column ({preview(columns, 3)}), so no cell is correct. Write both sides in the same "
            "labels; or, for a model that is simply wrong, list all of them in classes=."
        )


@dataclass(frozen=True)
class Measures:
    """The metrics of one matrix, with the sums and resamples that they share."""

    counts: Array
    classes: ClassList
    values: ValueKind
    weighted: bool
    tally: Tally

    def compute(self, metric: Metric) -> Any:
        """Give a metric's value, or each class's."""
        if metric.name not in _WITHOUT_DIAGONAL:
            need_diagonal(self.classes, metric.name)
        has_two = self.values != "counts" and self.tally.roles.answers.sum() == 2
        also = _FROM_TWO_CLASS_RATES.get(self.values, ()) if has_two else ()
        if not metric.survives(self.values) and metric.name not in also:
            need_counts(self.values, metric.name)
        return self.finish(metric, metric.compute(self.tally))

    def find_fraction(self, metric: Metric) -> tuple[Any, Any] | None:
        """Give the numerator and denominator of a plain proportion."""
        if metric.interval != "proportion" or metric.parts is None or self.values != "counts":
            return None
        need_diagonal(self.classes, metric.name)
        parts = metric.parts(self.tally)
        if np.isnan(parts).any():
            return None
        numerator, denominator = (p.copy() if metric.per_class else p.item() for p in parts)
        return numerator, denominator

    def why_no_interval(self, metric: Metric) -> str | None:
        """Give the reason why a metric has no interval, if it has none."""
        if metric.interval is None:
            return f"{metric.name} is a count, and only rates have intervals."
        if self.classes.split is not None:
            return "No class is both a row and a column, so no cell is correct."
        if self.values != "counts":
            return f"An interval needs counts, and this matrix holds {MEANINGS[self.values]}."
        if self.weighted:
            return "An interval needs counts without the weights, and this matrix is weighted."
        return find_small_classes(metric, self.tally)

    def find_interval(self, metric: Metric, level: float, method: str) -> tuple[Any, Any]:
        """Give the two ends of an interval that is not withheld."""
        if method == "bootstrap":
            low, high = self._bootstrap.interval(metric, level)
        else:
            low, high = formula_interval(metric, self.tally, level, method)
        return self.finish(metric, low), self.finish(metric, high)

    def finish(self, metric: Metric, value: Array) -> Any:
        """Give a float for an overall metric, or an array with no rate where there is no class."""
        if not metric.per_class:
            return float(value)
        if metric.unit == "count":
            return value.copy()
        return np.where(self.tally.roles.real, value, np.nan)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap([self.tally], self.tally.tp, list_errors(self.counts))
