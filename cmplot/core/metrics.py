"""The methods of a confusion matrix that compute metrics and intervals."""

from functools import cached_property
from typing import Any

from cmplot.core.base import MatrixBase
from cmplot.core.measure import Measures
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.intervals import check_level, method_name
from cmplot.stats.tally import make_tally
from cmplot.utils.blocks import Array, freeze


class MetricsMixin(MatrixBase):
    """Passes the counts of a matrix to `cmplot.stats`."""

    @property
    def tp(self) -> Array:
        """For each class, its items that were predicted as it."""
        return freeze(self.metric("tp"))

    @property
    def fp(self) -> Array:
        """For each class, the items of other classes that were predicted as it."""
        return freeze(self.metric("fp"))

    @property
    def fn(self) -> Array:
        """For each class, its items that were predicted as another."""
        return freeze(self.metric("fn"))

    @property
    def tn(self) -> Array:
        """For each class, the items that neither are it nor were predicted as it."""
        return freeze(self.metric("tn"))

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
        return self._measuring(metric).compute(metric)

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
        return self._measuring(metric).find_fraction(metric)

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
        method : {"wilson", "exact", "newcombe", "log", "bootstrap"}, optional
            By default Wilson for proportions and F-scores, Newcombe for Youden's J, log for
            likelihood ratios, and a seeded bootstrap for the rest. "exact" is Clopper-Pearson,
            in place of Wilson.

        Returns
        -------
        low, high
            Each shaped like the metric.

        Raises
        ------
        ValueError
            With the reason that `why_no_interval` gives, if it gives one.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> low, high = ConfusionMatrix([[6, 0], [0, 4]]).interval("accuracy")
        >>> round(low, 2), high
        (0.72, 1.0)
        """
        metric, level, method = lookup(name), check_level(level), method_name(name, method)
        if reason := self.why_no_interval(name):
            raise ValueError(reason)
        assert method is not None
        return self._measuring(metric).find_interval(metric, level, method)

    def why_no_interval(self, name: str) -> str | None:
        """Say in a sentence why a metric has no interval here, or give None if it has one.

        Examples
        --------
        >>> import numpy as np
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix(2 * np.eye(500)).why_no_interval("macro_f1")
        'Too many classes have too few items for the interval of this average to hold.'
        """
        metric = lookup(name)
        return self._measuring(metric).why_no_interval(metric)

    @cached_property
    def _measures(self) -> Measures:
        actual, predicted = self.actual_totals, self.predicted_totals
        if self.values == "true":
            actual = self.totals("true").ravel()
        elif self.values == "pred":
            predicted = self.totals("pred").ravel()
        tally = make_tally(self.counts, self.roles, actual, predicted)
        return Measures(self.counts, self._classes, self.values, self.weighted, tally)

    def _measuring(self, metric: Metric) -> Measures:
        # Focusing pools the other classes, which turns the errors among them into hits.
        return (self if metric.per_class else self.whole)._measures
