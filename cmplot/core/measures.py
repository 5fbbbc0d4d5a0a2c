"""The metrics and intervals of a confusion matrix."""

from functools import cached_property
from typing import Any

import numpy as np

from cmplot.core.base import LabelledTable
from cmplot.core.blocks import Array, frozen
from cmplot.core.metrics.bootstrap import Bootstrap
from cmplot.core.metrics.catalog import Metric, lookup
from cmplot.core.metrics.intervals import check_level, formula_interval, method_name
from cmplot.core.metrics.tally import Tally, tally_of

# With two classes, the other class's row or column gives these too.
_FROM_TWO_CLASS_RATES = {
    "true": ("specificity", "fpr", "lr_positive", "lr_negative"),
    "pred": ("npv",),
}


class MeasuredTable(LabelledTable):
    """A labelled table that computes metrics from its diagonal and margins."""

    @property
    def tp(self) -> Array:
        """For each class, its items that were predicted as it."""
        return frozen(self.metric("tp"))

    @property
    def fp(self) -> Array:
        """For each class, the items of other classes that were predicted as it."""
        return frozen(self.metric("fp"))

    @property
    def fn(self) -> Array:
        """For each class, its items that were predicted as another."""
        return frozen(self.metric("fn"))

    @property
    def tn(self) -> Array:
        """For each class, the items that neither are it nor were predicted as it."""
        return frozen(self.metric("tn"))

    def metric(self, name: str) -> Any:
        """Compute a metric.

        Parameters
        ----------
        name : str
            Such as "recall", "precision", "f1", "accuracy", "macro_f1", "kappa" or "mcc".

        Returns
        -------
        numpy.ndarray or float
            One value a class, or one overall. NaN where it is undefined.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[3, 1], [0, 4]])
        >>> cm.metric("recall").tolist(), cm.metric("accuracy")
        ([0.75, 1.0], 0.875)
        """
        metric = lookup(name)
        also = _FROM_TWO_CLASS_RATES.get(self.values, ()) if len(self.counts) == 2 else ()
        if not metric.survives(self.values) and metric.name not in also:
            self._need_counts(metric.name)
        return self._result(metric, metric.compute(self._source(metric)._tally))

    def fraction(self, name: str) -> tuple[Any, Any] | None:
        """Give the numerator and denominator of a proportion.

        Returns
        -------
        tuple or None
            Each shaped like the metric. None if the metric is not a plain proportion, or the
            matrix holds rates.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix([[3, 1], [0, 4]]).fraction("accuracy")
        (7, 8)
        """
        metric = lookup(name)
        if metric.interval != "proportion" or metric.parts is None or self.values != "counts":
            return None
        parts = metric.parts(self._source(metric)._tally)
        numerator, denominator = (p.copy() if metric.per_class else p.item() for p in parts)
        return numerator, denominator

    def interval(
        self, name: str, level: float = 0.95, method: str | None = None
    ) -> tuple[Any, Any]:
        """Compute a metric's confidence interval, taking the items as independent.

        Parameters
        ----------
        name : str
            Any metric but a count.
        level : float
            The confidence level, between 0 and 1.
        method : {"wilson", "exact", "log", "bootstrap"}, optional
            By default Wilson for proportions and F1, log for likelihood ratios, and a seeded
            bootstrap for the rest. "exact" is Clopper-Pearson, in place of Wilson.

        Returns
        -------
        low, high
            Each shaped like the metric.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> low, high = ConfusionMatrix([[6, 0], [0, 4]]).interval("accuracy")
        >>> round(low, 2), high
        (0.72, 1.0)
        """
        metric, level, method = lookup(name), check_level(level), method_name(name, method)
        if method is None:
            raise ValueError(f"{name} is a count, and has no interval. Ask for a rate's.")
        self._need_counts("An interval")
        if self.weighted:
            raise ValueError(
                "A weighted matrix has no intervals, because its cells are not numbers of items. "
                "Count without the weights."
            )
        source = self._source(metric)
        if method == "bootstrap":
            low, high = source._bootstrap.interval(metric, level)
        else:
            low, high = formula_interval(metric, source._tally, level, method)
        return self._result(metric, low), self._result(metric, high)

    @cached_property
    def _tally(self) -> Tally:
        actual, predicted = self.actual_totals, self.predicted_totals
        if self.values == "true":
            actual = self.totals("true").ravel()
        elif self.values == "pred":
            predicted = self.totals("pred").ravel()
        return tally_of(self.counts, actual, predicted)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap(self.counts, self._tally)

    def _source(self, metric: Metric) -> "MeasuredTable":
        # Focusing pools the other classes, which turns the errors among them into hits.
        return self if metric.per_class else self.whole

    def _result(self, metric: Metric, value: Array) -> Any:
        if not metric.per_class:
            return float(value)
        value = value.copy()
        if self.rest is not None and metric.unit != "count":
            value[self.rest] = np.nan
        return value
