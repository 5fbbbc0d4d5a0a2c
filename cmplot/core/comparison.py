"""Compare two models on the same items."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.stats.bootstrap import Bootstrap
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.intervals import check_level
from cmplot.stats.paired import Pairing, compute_mcnemar, find_tango_interval
from cmplot.utils.blocks import Array

# Each is a share of items that are the same for both models, so that only those which changed
# bear on the difference.
_TESTED = ("accuracy", "recall", "specificity")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two models on the same items, as `compare` counts them. Differences are after less before.

    Attributes
    ----------
    before, after : ConfusionMatrix
        Each model's matrix. They have the same classes.

    Examples
    --------
    >>> from cmplot import compare
    >>> compare([0, 0, 1, 1], before=[0, 1, 0, 0], after=[1, 0, 1, 1])
    Comparison: 4 items, 3 gained and 1 lost
    """

    before: ConfusionMatrix
    after: ConfusionMatrix
    _pairing: Pairing

    @property
    def gained(self) -> float:
        """The items that only `after` got right, or the sum of their weights."""
        gained: float = self._pairing.only_tp[1].sum().item()
        return gained

    @property
    def lost(self) -> float:
        """The items that only `before` got right, or the sum of their weights."""
        lost: float = self._pairing.only_tp[0].sum().item()
        return lost

    def difference(self, name: str) -> Any:
        """Give a metric of `after` less that of `before`: a float, or one value a class.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([0, 0, 1, 1], [0, 1, 0, 0], [1, 0, 1, 1]).difference("recall").tolist()
        [0.0, 1.0]
        """
        return self.after.metric(name) - self.before.metric(name)

    def interval(self, name: str, level: float = 0.95) -> tuple[Any, Any]:
        """Compute the paired confidence interval of a difference, taking items as independent.

        Parameters
        ----------
        name : str
            Any metric but a count.
        level : float
            The confidence level, between 0 and 1.

        Returns
        -------
        low, high
            Each shaped like the difference.

        Raises
        ------
        ValueError
            With the reason that `why_no_interval` gives, if it gives one.

        Examples
        --------
        >>> from cmplot import compare
        >>> both = compare([1] * 100, [1] * 70 + [0] * 30, [1] * 80 + [0] * 20)
        >>> [round(end, 3) for end in both.interval("accuracy")]
        [0.055, 0.174]
        """
        metric, level = lookup(name), check_level(level)
        if reason := self.why_no_interval(name):
            raise ValueError(reason)
        if metric.name in _TESTED:
            assert metric.parts is not None
            _, trials = metric.parts(self.before._measures.tally)
            low, high = find_tango_interval(*self._count_changes(metric), trials, level)
        else:
            low, high = self._bootstrap.interval(metric, level)
        return self._shape_like(metric, low), self._shape_like(metric, high)

    def why_no_interval(self, name: str) -> str | None:
        """Say in a sentence why a difference has no interval, or give None if it has one.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([0, 1], [0, 0], [0, 1]).why_no_interval("support")
        'support is a count, and only rates have intervals.'
        """
        return self.before.why_no_interval(name) or self.after.why_no_interval(name)

    def method(self, name: str) -> str | None:
        """Name the method behind a difference's interval, or give None for a count.

        Examples
        --------
        >>> from cmplot import compare
        >>> both = compare([0, 1], [0, 0], [0, 1])
        >>> both.method("accuracy"), both.method("macro_f1")
        ('Tango', 'bootstrap')
        """
        metric = lookup(name)
        if metric.interval is None:
            return None
        return "Tango" if metric.name in _TESTED else "bootstrap"

    def p_value(self, name: str = "accuracy") -> Any:
        """Compute the two-sided p-value of the exact McNemar test.

        Parameters
        ----------
        name : {"accuracy", "recall", "specificity"}
            The last two give one p-value a class, with no correction for their number.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([1] * 10, [1] * 4 + [0] * 6, [1] * 10).p_value()
        0.03125
        """
        metric = lookup(name)
        if reason := self.why_no_p_value(name):
            raise ValueError(reason)
        return self._shape_like(metric, compute_mcnemar(*self._count_changes(metric)))

    def why_no_p_value(self, name: str = "accuracy") -> str | None:
        """Say in a sentence why a difference has no p-value, or give None if it has one.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([0, 1], [0, 0], [0, 1]).why_no_p_value("sensitivity") is None
        True
        """
        if self.before.weighted:
            return "A p-value needs counts without the weights, and this comparison is weighted."
        if lookup(name).name not in _TESTED:
            return (
                f"McNemar's test is for accuracy, recall and specificity, not {name}. "
                "For other rates, see whether the interval of the difference holds 0."
            )
        return None

    def _count_changes(self, metric: Metric) -> tuple[Array, Array]:
        """Give the items that a tested metric lost, and those that it gained."""
        only = self._pairing.only_tn if metric.name == "specificity" else self._pairing.only_tp
        lost, gained = only if metric.per_class else only.sum(axis=1)
        return lost, gained

    def _shape_like(self, metric: Metric, values: Array) -> Any:
        """Give a float or an array, which is NaN wherever the difference is."""
        values = np.where(np.isnan(self.difference(metric.name)), np.nan, values)
        return values if metric.per_class else float(values)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        tallies = [self.before._measures.tally, self.after._measures.tally]
        both_right = tallies[0].tp - self._pairing.only_tp[0]
        return Bootstrap(tallies, both_right, self._pairing.errors)

    def __repr__(self) -> str:
        total, gained, lost = (f"{n:,.10g}" for n in (self.before.total, self.gained, self.lost))
        holds = (
            f"total weight {total}"
            if self.before.weighted
            else f"{total} item{'s' * (total != '1')}"
        )
        return f"Comparison: {holds}, {gained} gained and {lost} lost"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.before, self.after, self._pairing)  # without the resamples
