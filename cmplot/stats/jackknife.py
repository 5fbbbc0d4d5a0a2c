"""Intervals and paired tests that treat subjects, not items, as the independent units.

Each subject is left out in turn. The total minus each subject is a stack of tallies, which the
metric formulas accept unchanged, and the spread of the results gives a standard error.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cmplot.stats.bootstrap import compute_statistic, statistic_bounds
from cmplot.stats.catalog import Metric
from cmplot.stats.cells import sum_at
from cmplot.stats.intervals import z_score
from cmplot.stats.reasons import MIN_CLASS_SUBJECTS
from cmplot.stats.subjects import SubjectCells
from cmplot.stats.tally import OutcomeSums, Tally
from cmplot.utils.blocks import Array, divide, row_blocks

# The work is subjects x classes. Above this, subjects are left out in random groups, which
# estimates the same variance with a relative error of about 1 / sqrt(groups).
_MAX_WORK = 20_000_000
# An interval is withheld if classes with too few subjects make up more than this share of an
# average, or of a reweighted population.
_MAX_SPARSE_WEIGHT = 0.1
# A difference has at least the variance of this many changed subjects. It takes as many for the
# sign test to reach p < 0.05.
_MIN_CHANGED = 6


class _Spread(NamedTuple):
    """What the jackknife finds for one metric. Each field is shaped like the metric."""

    estimate: Array
    standard_error: Array
    bias: Array
    n_items: Array  # in the metric's denominator
    n_subjects: Array  # that have any of those items
    effective_subjects: Array  # as many equal subjects as would give the same precision
    n_changed: Array  # the subjects on which two models differ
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
        self, metric: Metric, level: float, item_interval: tuple[Array, Array]
    ) -> tuple[Array, Array]:
        """Return one model's t interval, on the logit scale (the log scale for a ratio).

        A few subjects can agree by chance, so it is never narrower than `item_interval`, the
        interval for independent items.
        """
        spread = self._spread(metric)
        estimate, margin = spread.estimate, _t_score(level, spread) * spread.standard_error
        low, high = _logit_interval(estimate, margin, *metric.bounds)
        low, high = low - np.maximum(spread.bias, 0), high - np.minimum(spread.bias, 0)
        # At 0% or 100%, nothing shows how alike a subject's items are, so each subject counts as
        # one trial. This factor turns Wilson's interval for the items into that for the subjects.
        z_squared = z_score(level) ** 2
        stretch = (spread.n_items + z_squared) / (spread.effective_subjects + z_squared)
        is_extreme = np.isclose(estimate[..., None], metric.bounds, rtol=0, atol=1e-12).any(axis=-1)
        stretch = np.where(is_extreme, np.maximum(stretch, 1), 1)
        item_low, item_high = (estimate + stretch * (end - estimate) for end in item_interval)
        ends = np.clip([np.minimum(low, item_low), np.maximum(high, item_high)], *metric.bounds)
        low, high = np.where(spread.is_reliable, ends, np.nan)
        return low, high

    def difference_interval(self, metric: Metric, level: float) -> tuple[Array, Array]:
        """Return the t interval of the difference between two models."""
        spread = self._spread(metric)
        margin = _t_score(level, spread) * _difference_error(spread)
        ends = [spread.estimate - margin, spread.estimate + margin]
        low, high = np.clip(ends, *statistic_bounds(metric, 2))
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
        estimate, n = compute_statistic(metric, self._observed), self._n_units
        # These are summed over the subjects a block at a time, so that memory stays bounded. A
        # shift is how far leaving a subject out moves the estimate.
        shift = squared_shift = size = squared_size = np.zeros(())
        n_present = n_in_class = n_changed = np.zeros(())
        for subjects, remainders in self._blocks():
            shifts = compute_statistic(metric, remainders) - estimate
            shift, squared_shift = shift + shifts.sum(0), squared_shift + (shifts**2).sum(0)
            pairs = zip(self._observed, subjects, strict=True)
            sizes = np.stack([each for pair in pairs for each in _sizes(metric, *pair)], axis=1)
            n_present = n_present + (sizes > 0).sum(0)
            size, squared_size = size + sizes.sum(0), squared_size + (sizes**2).sum(0)
            n_in_class = n_in_class + (subjects[0].actual > 0).sum(0)
            if len(subjects) == 2:
                n_changed = n_changed + _is_changed(metric, *subjects).sum(0)
        error = np.sqrt(np.maximum(squared_shift - shift**2 / n, 0) * (n - 1) / n)
        # A metric with several denominators is only as firm as the smallest.
        n_subjects, effective = n_present.min(0), divide(size**2, squared_size).min(0)
        is_reliable = (n_subjects >= MIN_CLASS_SUBJECTS) & np.isfinite(error)
        bias = np.zeros_like(error)
        if metric.class_weights is not None:
            weights = metric.class_weights(self._observed[0]) * (n_in_class > 0)
            sparse_weight = weights[n_in_class < MIN_CLASS_SUBJECTS].sum()
            is_reliable &= sparse_weight <= _MAX_SPARSE_WEIGHT * weights.sum()
            bias = shift * (n - 1) / n
        elif metric.unit == "coefficient":  # it contrasts classes, so it needs two of them
            is_reliable &= np.count_nonzero(n_in_class >= MIN_CLASS_SUBJECTS) >= 2
        return _Spread(
            estimate, error, bias, size.min(0), n_subjects, effective, n_changed, is_reliable
        )

    def _blocks(self) -> Iterator[tuple[list[Tally], list[Tally]]]:
        """Yield, for each block of subjects, each model's tallies of them and without them."""
        for block in row_blocks(self._n_units, self._n_classes):
            subjects = [cells.tally(block, self._observed[0].roles) for cells in self._cells]
            yield subjects, list(map(_subtract, self._observed, subjects))


class ReweightedJackknife(Jackknife):
    """The jackknife of a reweighted matrix, which reweights again after leaving a subject out.

    `cells` are the unweighted counts by subject, on the classes of `observed`.
    """

    def __init__(self, observed: Tally, cells: SubjectCells, by: str) -> None:
        super().__init__([observed], [cells])
        self._by = by
        self._shares = self._stratum_totals(observed)
        # Everyone as one subject: the cells of the whole sample.
        self._sample = SubjectCells.from_items(np.zeros_like(cells.subjects), *cells[1:])
        self._sizes = sum_at(self._strata(cells), cells.counts, self._n_classes)
        pairs = np.unique(cells.subjects * self._n_classes + self._strata(cells))
        n_subjects = np.bincount(pairs % self._n_classes, minlength=self._n_classes)
        self._sparse_share = self._shares[n_subjects < MIN_CLASS_SUBJECTS].sum()

    def _strata(self, cells: SubjectCells) -> Array:
        return cells.rows if self._by == "true" else cells.columns

    def _stratum_totals(self, tally: Tally) -> Array:
        return tally.actual if self._by == "true" else tally.predicted

    def _measure_spread(self, metric: Metric) -> _Spread:
        spread = super()._measure_spread(metric)
        is_within_stratum = metric.per_class and metric.from_rates == self._by
        if is_within_stratum or self._sparse_share <= _MAX_SPARSE_WEIGHT:
            return spread
        return spread._replace(is_reliable=np.zeros_like(spread.is_reliable))

    def _blocks(self) -> Iterator[tuple[list[Tally], list[Tally]]]:
        roles, sample = self._observed[0].roles, self._sample
        # Scaled so that the subjects' sizes still add up to the number of items.
        full_weights = self._shares * self._sizes.sum() / np.maximum(self._sizes, 1)
        for block in row_blocks(self._n_units, max(self._n_classes, len(sample.counts))):
            cells = self._cells[0].select(block)
            strata = self._strata(cells)
            remaining = self._sizes - self._stratum_totals(cells.tally(block, roles))
            weights = self._shares / np.maximum(remaining, 1)  # one row for each subject left out
            counts = weights[:, self._strata(sample)] * sample.counts
            total = OutcomeSums.from_cells(sample.rows, sample.columns, counts, roles)
            subjects, left_out = (
                cells._replace(counts=cells.counts * each).tally(block, roles)
                for each in (full_weights[strata], weights[cells.subjects - block.start, strata])
            )
            yield [subjects], [_subtract(total.to_tally(roles), left_out)]


def _subtract(total: Tally, subjects: Tally) -> Tally:
    return Tally(
        total.tp - subjects.tp,
        total.actual - subjects.actual,
        total.predicted - subjects.predicted,
        total.abstained - subjects.abstained,
        lambda: total.error_sums() - subjects.error_sums(),
        total.roles,
        # Were a stray prediction's class to vanish with its subject, the average would jump, and
        # the jump would be mistaken for variance and bias.
        always_averaged=(total.actual == 0) & (total.predicted > 0),
    )


def _sizes(metric: Metric, total: Tally, subjects: Tally) -> list[Array]:
    """Return the items that each subject adds to each of a metric's denominators."""
    if metric.interval in ("youden", "log"):
        return [subjects.actual, subjects.others]
    if metric.parts is not None:
        return [metric.parts(subjects)[1]]
    if metric.class_rate is None or metric.class_weights is None:
        return [subjects.actual.sum(axis=-1)]
    # In a mean over classes, an item of a rare class counts for more than one of a common class.
    weights, class_sizes = (
        metric.class_weights(total) * (total.actual > 0),
        metric.class_rate(total)[1],
    )
    per_item = np.nan_to_num(divide(weights * class_sizes.sum(), class_sizes * weights.sum()))
    return [metric.class_rate(subjects)[1] @ per_item]


def _degrees_of_freedom(spread: _Spread) -> Array:
    """Return the number of subjects minus 1, or fewer if a few large subjects dominate."""
    degrees = np.minimum(spread.n_subjects - 1, spread.effective_subjects)
    return np.where(spread.is_reliable, degrees, np.nan)


def _t_score(level: float, spread: _Spread) -> Array:
    from scipy.special import stdtrit

    return np.asarray(stdtrit(_degrees_of_freedom(spread), (1 + level) / 2))


def _is_changed(metric: Metric, before: Tally, after: Tally) -> Array:
    """Return True for the subjects on which two models differ, as far as this metric can see."""
    if metric.unit == "share" and metric.parts is not None:
        return np.asarray(np.not_equal(metric.parts(before), metric.parts(after)).any(axis=0))
    differs = (before.tp != after.tp) | (before.fp != after.fp)
    return np.asarray(differs if metric.per_class else differs.any(axis=-1))


def _difference_error(spread: _Spread) -> Array:
    """Return the standard error of a difference, allowing for what the jackknife cannot see."""
    # Two or three subjects that changed say little about how many might have.
    enough = np.minimum(spread.n_subjects, _MIN_CHANGED)
    error = spread.standard_error * np.sqrt(np.maximum(enough / spread.n_changed.clip(1), 1))
    # If all changed by the same amount, take the error there would be had one not changed.
    error = np.maximum(error, divide(abs(spread.estimate), spread.n_subjects))
    # 2 / n gives about Tango's interval for n items of which none changed, and no interval should
    # be narrower. If no subject changed, then each counts as just one such item.
    trials = np.where(error < 1e-12, spread.effective_subjects + 4, spread.n_items)
    return np.asarray(np.maximum(error, divide(2, trials)))


def _logit_interval(
    estimate: Array, margin: Array, lowest: float, highest: float
) -> tuple[Array, Array]:
    """Return estimate ± margin, made symmetric on the logit scale by the delta method."""
    above = estimate - lowest
    below = (highest - estimate) / (highest - lowest) if np.isfinite(highest) else 1.0
    is_inside = above * below > 0
    factor = np.exp(np.minimum(margin / np.where(is_inside, above * below, np.inf), 100))
    low, high = (lowest + above * f / (below + (1 - below) * f) for f in (1 / factor, factor))
    return np.asarray(low), np.asarray(high)
