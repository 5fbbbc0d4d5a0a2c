"""Intervals and paired tests that treat subjects, not items, as the independent units.

Each subject is left out in turn. The total minus each subject is a stack of tallies, which the
metric formulas accept unchanged, and the spread of the results gives a standard error.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cmplot.stats.bootstrap import contrast, contrast_bounds
from cmplot.stats.catalog import Metric
from cmplot.stats.cells import sum_at
from cmplot.stats.intervals import z_score
from cmplot.stats.reasons import MIN_SUBJECTS
from cmplot.stats.subjects import SubjectCells
from cmplot.stats.tally import OutcomeSums, Tally
from cmplot.utils.blocks import Array, divide, row_blocks

# The work is subjects x classes. Above this, subjects are left out in random groups, which
# estimates the same variance with a relative error of about 1 / sqrt(groups).
_MAX_WORK = 20_000_000
# An average is withheld if classes with too few subjects make up more than this share of it.
_MAX_SPARSE_WEIGHT = 0.1

# Returns the ends of a metric's interval for independent items.
ItemInterval = Callable[[], tuple[Array, Array]]


class _Spread(NamedTuple):
    """What the jackknife finds for one metric. Each field is shaped like the metric."""

    estimate: Array
    standard_error: Array
    bias: Array
    n_items: Array  # in the metric's denominator
    n_subjects: Array  # that have any of those items
    effective_subjects: Array  # as many equal subjects as would give the same precision
    is_reliable: Array


class Jackknife:
    """The delete-one-subject jackknife, for one model or for the second minus the first.

    Parameters
    ----------
    observed
        Each model's tally.
    cells
        Each model's counts by subject, with the same subject codes.
    """

    def __init__(self, observed: Sequence[Tally], cells: Sequence[SubjectCells]) -> None:
        self._observed, self._n_classes = observed, len(observed[0].tp)
        self._n_units = int(cells[0].subjects.max(initial=-1)) + 1
        self._cells = cells
        if self._n_units * self._n_classes > _MAX_WORK:
            n_groups = _MAX_WORK // self._n_classes
            groups = np.random.default_rng(0).permutation(self._n_units) % n_groups
            self._cells = [SubjectCells.from_items(groups[c.subjects], *c[1:]) for c in cells]
            self._n_units = n_groups
        self._spreads: dict[str, _Spread] = {}

    def is_withheld(self, metric: Metric) -> Array:
        """Return True where a metric is defined, but rests on too few subjects."""
        spread = self._spread(metric)
        return np.asarray(~spread.is_reliable & ~np.isnan(spread.estimate))

    def interval(
        self, metric: Metric, level: float, item_interval: ItemInterval
    ) -> tuple[Array, Array]:
        """Return one model's t interval, on the logit scale (the log scale for a ratio)."""
        spread = self._spread(metric)
        estimate, margin = spread.estimate, _t_score(level, spread) * spread.standard_error
        low, high = _transformed_interval(estimate, margin, *metric.bounds)
        low, high = low - np.maximum(spread.bias, 0), high - np.minimum(spread.bias, 0)
        if metric.interval != "bootstrap" or not margin > 0:
            # A few subjects can agree by chance, so never be narrower than for independent items.
            # At 0% or 100%, nothing shows how alike a subject's items are. The stretch then turns
            # Wilson's interval for the items into the one for as many trials as subjects.
            z2 = z_score(level) ** 2
            stretch = (spread.n_items + z2) / (spread.effective_subjects + z2)
            stretch = np.where(np.isin(estimate, metric.bounds), stretch, 1)
            item_low, item_high = (estimate + stretch * (end - estimate) for end in item_interval())
            low, high = np.minimum(low, item_low), np.maximum(high, item_high)
        low, high = np.where(spread.is_reliable, np.clip([low, high], *metric.bounds), np.nan)
        return low, high

    def difference_interval(self, metric: Metric, level: float) -> tuple[Array, Array]:
        """Return the t interval of the difference between two models."""
        spread = self._spread(metric)
        margin = _t_score(level, spread) * _difference_error(spread)
        ends = [spread.estimate - margin, spread.estimate + margin]
        low, high = np.clip(ends, *contrast_bounds(metric, 2))
        return low, high

    def p_value(self, metric: Metric) -> Array:
        """Return the two-sided p-value of the t-test that `difference_interval` inverts."""
        from scipy.special import stdtr

        spread = self._spread(metric)
        t = abs(spread.estimate) / _difference_error(spread)
        return np.asarray(2 * stdtr(_degrees_of_freedom(spread), -t))

    def _spread(self, metric: Metric) -> _Spread:
        if metric.name not in self._spreads:
            self._spreads[metric.name] = self._measure_spread(metric)
        return self._spreads[metric.name]

    def _measure_spread(self, metric: Metric) -> _Spread:
        estimate, n = contrast(metric, self._observed), self._n_units
        shifts, sizes = [], []
        for block in row_blocks(n, self._n_classes):
            subjects = [cells.tally(block, self._observed[0].roles) for cells in self._cells]
            shift = contrast(metric, self._leave_out(block, subjects)) - estimate
            shifts.append([shift.sum(axis=0), (shift * shift).sum(axis=0)])
            size = np.stack([part for each in subjects for part in _denominators(metric, each)], 1)
            sizes.append([(size > 0).sum(axis=0), size.sum(axis=0), (size * size).sum(axis=0)])
        shift, squared_shift = np.sum(shifts, axis=0)
        error = np.sqrt(np.maximum(squared_shift - shift * shift / n, 0) * (n - 1) / n)
        counted, size, squared_size = np.sum(sizes, axis=0)
        # A metric with several denominators is as weak as the smallest.
        n_subjects, n_items = counted.min(axis=0), size.min(axis=0)
        effective = divide(size * size, squared_size).min(axis=0)
        if metric.class_weights is None:
            bias, is_reliable = np.zeros_like(error), n_subjects >= MIN_SUBJECTS
        else:
            weights = metric.class_weights(self._observed[0]) * (n_items > 0)
            is_reliable = (
                weights @ (n_subjects < MIN_SUBJECTS) <= _MAX_SPARSE_WEIGHT * weights.sum()
            )
            bias = shift * (n - 1) / n
            n_subjects, n_items, effective = np.asarray(n), n_items.sum(), np.asarray(n)
        is_reliable = is_reliable & np.isfinite(error)
        return _Spread(estimate, error, bias, n_items, n_subjects, effective, is_reliable)

    def _leave_out(self, block: slice, subjects: Sequence[Tally]) -> list[Tally]:
        """Return each model's stack of tallies without each subject of a block."""
        return [_subtract(*pair) for pair in zip(self._observed, subjects, strict=True)]


class ReweightedJackknife(Jackknife):
    """The jackknife of a reweighted matrix, which reweights again after leaving a subject out.

    `cells` are the unweighted counts by subject, on the classes of `observed`.
    """

    def __init__(self, observed: Tally, cells: SubjectCells, by: str) -> None:
        super().__init__([observed], [cells])
        self._by_true = by == "true"
        self._shares = observed.actual if self._by_true else observed.predicted
        # Everyone as one subject: the cells of the whole sample.
        self._sample = SubjectCells.from_items(np.zeros_like(cells.subjects), *cells[1:])
        self._sizes = sum_at(self._strata(cells), cells.counts, self._n_classes)
        pairs = np.unique(cells.subjects * self._n_classes + self._strata(cells))
        n_subjects = np.bincount(pairs % self._n_classes, minlength=self._n_classes)
        self._has_sparse_stratum = bool((n_subjects[self._shares > 0] < MIN_SUBJECTS).any())

    def _strata(self, cells: SubjectCells) -> Array:
        return cells.rows if self._by_true else cells.columns

    def _measure_spread(self, metric: Metric) -> _Spread:
        spread = super()._measure_spread(metric)
        return spread._replace(is_reliable=spread.is_reliable & (not self._has_sparse_stratum))

    def _leave_out(self, block: slice, subjects: Sequence[Tally]) -> list[Tally]:
        roles, sample, own = self._observed[0].roles, self._sample, self._cells[0].select(block)
        remaining = self._sizes - (subjects[0].actual if self._by_true else subjects[0].predicted)
        weights = self._shares / np.maximum(remaining, 1)
        total = OutcomeSums.zeros(len(weights), self._n_classes)
        for part in row_blocks(len(weights), len(sample.counts)):
            counts = weights[part, self._strata(sample)] * sample.counts
            total[part] = OutcomeSums.from_cells(sample.rows, sample.columns, counts, roles)
        own_weights = weights[own.subjects - block.start, self._strata(own)]
        weighted = own._replace(counts=own.counts * own_weights).tally(block, roles)
        return [_subtract(total.to_tally(roles), weighted)]


def _subtract(total: Tally, subjects: Tally) -> Tally:
    return Tally(
        total.tp - subjects.tp,
        total.actual - subjects.actual,
        total.predicted - subjects.predicted,
        total.abstained - subjects.abstained,
        lambda: total.error_sums() - subjects.error_sums(),
        total.roles,
    )


def _denominators(metric: Metric, t: Tally) -> list[Array]:
    """Return the items that a metric rests on: for each class, if it is per class or a mean."""
    if metric.interval in ("youden", "log"):
        return [t.actual, t.others]
    parts = metric.parts or metric.class_rate
    return [t.actual.sum(axis=-1) if parts is None else parts(t)[1]]


def _degrees_of_freedom(spread: _Spread) -> Array:
    return np.where(spread.is_reliable, spread.n_subjects - 1, np.nan)


def _t_score(level: float, spread: _Spread) -> Array:
    from scipy.special import stdtrit

    return np.asarray(stdtrit(_degrees_of_freedom(spread), (1 + level) / 2))


def _difference_error(spread: _Spread) -> Array:
    """Return the standard error of a difference, which is never 0.

    If every subject changes by the same amount, the jackknife finds no error at all. The floor is
    the error there would be had one subject not changed, or had four items changed.
    """
    floor = np.maximum(divide(abs(spread.estimate), spread.n_subjects), divide(2, spread.n_items))
    return np.maximum(spread.standard_error, floor)


def _transformed_interval(
    estimate: Array, margin: Array, lowest: float, highest: float
) -> tuple[Array, Array]:
    """Return estimate ± margin, made symmetric on the logit scale by the delta method."""
    above = estimate - lowest
    below = (highest - estimate) / (highest - lowest) if np.isfinite(highest) else 1.0
    is_inside = above * below > 0
    factor = np.exp(np.minimum(margin / np.where(is_inside, above * below, np.inf), 100))
    low, high = (lowest + above * f / (below + (1 - below) * f) for f in (1 / factor, factor))
    return np.asarray(low), np.asarray(high)
