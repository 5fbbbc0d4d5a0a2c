"""Choose and compute a matrix's intervals, according to how its items were sampled.

There is one class for each study design. They hold arrays and no matrix, so that a matrix can
cache one without forming a reference cycle, which would keep its cells in memory.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from cmplot.core.base import MatrixBase
from cmplot.stats import reasons
from cmplot.stats.bootstrap import Bootstrap, has_too_many_small_classes
from cmplot.stats.catalog import Metric
from cmplot.stats.intervals import formula_interval, item_methods
from cmplot.stats.jackknife import Jackknife, ReweightedJackknife
from cmplot.stats.reasons import Reason
from cmplot.stats.resampling import list_errors
from cmplot.stats.reweighting import Reweighting, StrataPosterior
from cmplot.stats.subjects import SubjectCells
from cmplot.stats.tally import Tally
from cmplot.utils.blocks import Array


@dataclass(frozen=True)
class IndependentItems:
    """Items that were drawn independently of each other."""

    counts: Array
    tally: Tally

    def methods(self, metric: Metric) -> tuple[str, ...]:
        """Return the methods for a metric's interval, the default first."""
        return item_methods(metric)

    def obstacle(self, metric: Metric) -> Reason | None:
        """Return the reason why this design gives a metric no interval, or None."""
        return reasons.SMALL_CLASSES if has_too_many_small_classes(metric, self.tally) else None

    def interval(self, metric: Metric, level: float, method: str) -> tuple[Array, Array]:
        """Return the ends of a metric's interval."""
        if method == "bootstrap":
            return self._bootstrap.interval(metric, level)
        return formula_interval(metric, self.tally, level, exact=method == "exact")

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        return Bootstrap([self.tally], self.tally.tp, list_errors(self.counts))


@dataclass(frozen=True)
class StratifiedItems:
    """Independent items that were drawn class by class, and then reweighted."""

    sample: Reweighting
    tally: Tally

    def methods(self, metric: Metric) -> tuple[str, ...]:
        """Return the methods for a metric's interval, the default first."""
        # A rate within one stratum, such as sensitivity in a case-control study, is unchanged by
        # reweighting, and keeps the interval that it has in the sample.
        two_classes = self.tally.roles.answers.sum() == 2
        is_unchanged = metric.survives(self.sample.by, two_classes=two_classes)
        if metric.interval is None or (is_unchanged and metric.per_class and self._is_unmerged):
            return item_methods(metric)
        return ("Dirichlet",)

    def obstacle(self, metric: Metric) -> Reason | None:
        """Return the reason why this design gives a metric no interval, or None."""
        if self.sample.has_tiny_strata and "Dirichlet" in self.methods(metric):
            return reasons.SMALL_STRATA
        is_biased = has_too_many_small_classes(metric, self._sample_tally)
        return reasons.SMALL_CLASSES if is_biased else None

    def interval(self, metric: Metric, level: float, method: str) -> tuple[Array, Array]:
        """Return the ends of a metric's interval."""
        if method == "Dirichlet":
            return self._posterior.interval(metric, level)
        ends = formula_interval(metric, self._sample_tally, level, exact=method == "exact")
        # A stratum with a share of 0 has a rate in the sample, but none in the population.
        low, high = np.where(np.isnan(metric.compute(self.tally)), np.nan, ends)
        return low, high

    @cached_property
    def _is_unmerged(self) -> bool:
        return not self.sample.is_merged

    @cached_property
    def _sample_tally(self) -> Tally:
        return self.sample.tally(self.tally.roles)

    @cached_property
    def _posterior(self) -> StrataPosterior:
        return StrataPosterior(self.sample, self.tally)


@dataclass(frozen=True)
class Subjects:
    """Items in groups, of which only the groups are independent."""

    cells: SubjectCells
    n_subjects: int
    items: IndependentItems | StratifiedItems  # the same items, as if they had no subjects

    def methods(self, metric: Metric) -> tuple[str, ...]:
        """Return the methods for a metric's interval, the default first."""
        return () if metric.interval is None else ("jackknife",)

    def obstacle(self, metric: Metric) -> Reason | None:
        """Return the reason why this design gives a metric no interval, or None."""
        if self.n_subjects < reasons.MIN_SUBJECTS:
            return reasons.FEW_SUBJECTS
        if isinstance(self.items, StratifiedItems) and self.items.sample.is_merged:
            return reasons.MERGED_STRATA
        return self.items.obstacle(metric)

    def interval(self, metric: Metric, level: float, method: str) -> tuple[Array, Array]:
        """Return the ends of a metric's interval."""
        item_interval = self.items.interval(metric, level, self.items.methods(metric)[0])
        low, high = self.jackknife.interval(metric, level, item_interval)
        if self._extreme_classes is None:
            return low, high
        # NaN from the jackknife withholds the interval, but NaN from these draws does not.
        lower, higher = self._extreme_classes.interval(metric, level)
        return np.where(lower < low, lower, low), np.where(higher > high, higher, high)

    @cached_property
    def _extreme_classes(self) -> StrataPosterior | None:
        """Draws in which a class that is always right, or always wrong, has one item per subject.

        Such a class adds nothing to the jackknife's variance, although whole subjects that go the
        other way may just not have been sampled. None if there is no such class.
        """
        tally = self.items.tally
        by = self.items.sample.by if isinstance(self.items, StratifiedItems) else "true"
        totals, size = tally.actual if by == "true" else tally.predicted, len(tally.tp)
        is_extreme = tally.roles.real & (totals > 0) & ((tally.tp == 0) | (tally.tp == totals))
        if not is_extreme.any():
            return None
        counts = np.zeros((size, size))
        np.add.at(counts, (self.cells.rows, self.cells.columns), self.cells.counts)
        strata = counts if by == "true" else counts.T
        n_subjects = self.cells.effective_subjects(by, size)
        strata[is_extreme] *= (n_subjects[is_extreme] / strata[is_extreme].sum(axis=1))[:, None]
        return StrataPosterior(
            Reweighting(counts, totals / totals.sum(), by, np.arange(size)), tally
        )

    @cached_property
    def jackknife(self) -> Jackknife:
        """The leave-one-subject-out estimates, which all metrics share."""
        if isinstance(self.items, StratifiedItems):
            return ReweightedJackknife(self.items.tally, self.cells, self.items.sample.by)
        return Jackknife([self.items.tally], [self.cells])


Design: TypeAlias = IndependentItems | StratifiedItems | Subjects


def choose_design(cm: MatrixBase, tally: Tally) -> Design:
    """Return the design that a matrix was sampled by."""
    sample = cm._reweighting
    items = IndependentItems(cm.counts, tally) if sample is None else StratifiedItems(sample, tally)
    cells, n_subjects = cm._subject_cells, cm.n_subjects
    return items if cells is None or n_subjects is None else Subjects(cells, n_subjects, items)


def find_obstacle(cm: MatrixBase, metric: Metric) -> Reason | None:
    """Return the reason why a metric has no interval under any design, or None."""
    if metric.interval is None:
        return reasons.COUNT
    if cm.disjoint:
        return reasons.NO_DIAGONAL
    if cm.weighted:
        return reasons.WEIGHTED
    if cm.values != "counts" and (cm._reweighting is None or cm._reweighting.n_items is None):
        return reasons.RATES
    return reasons.DEPENDENT if cm.dependent and cm.n_subjects is None else None
