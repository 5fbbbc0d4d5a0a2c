"""Bootstrap intervals, for a metric of one model or for its difference between two."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from cmplot.stats.catalog import Metric
from cmplot.stats.intervals import percentile_interval
from cmplot.stats.resampling import (
    SEED,
    Cells,
    draw_pseudo_items,
    draw_pseudo_items_by_class,
    resample,
)
from cmplot.stats.tally import OutcomeSums, Tally
from cmplot.utils.blocks import Array, divide, row_blocks

_MIN_RESAMPLES, _MAX_RESAMPLES, _DRAW_BUDGET = 400, 2000, 2_000_000
# Found by simulation, with benchmarks/coverage.py: see `has_too_many_small_classes`.
_MAX_BIAS_TO_NOISE = 0.8


class Bootstrap:
    """One seeded set of resamples, which all metrics share.

    With two models, each interval is for the second's value minus the first's.

    Parameters
    ----------
    observed
        Each model's tally.
    correct
        The items of each class that every model got right.
    errors
        The other items.
    """

    def __init__(self, observed: Sequence[Tally], correct: Array, errors: Cells) -> None:
        self._observed = observed
        rng = np.random.default_rng(SEED)
        n_cells = len(errors.counts) + len(correct)
        self._size = int(np.clip(_DRAW_BUDGET // n_cells, _MIN_RESAMPLES, _MAX_RESAMPLES))
        self._pseudo = draw_pseudo_items(rng, self._size, errors, observed)
        self._resamples = resample(rng, self._size, correct, errors, observed)

    def interval(self, metric: Metric, level: float) -> tuple[Array, Array]:
        """Return a percentile interval, extended by as much as the estimate may be biased."""
        estimate = compute_statistic(metric, self._observed)
        pseudo = self._pseudo_by_class if metric.per_class else self._pseudo
        plain = self._evaluate(metric, lambda model, block: self._resamples[model][block])
        smoothed = self._evaluate(
            metric, lambda model, block: self._resamples[model][block] + pseudo[model][block]
        )
        # An average over small classes is biased, and its resamples are biased as much again.
        bias = _nanmean(plain) - estimate
        low, high = percentile_interval(smoothed, level) - bias
        if metric.is_biased:
            fixed_bias = _nanmean(self._evaluate(metric, self._with_fixed_sizes)) - estimate
            low, high = low - max(bias, fixed_bias, 0), high - min(bias, fixed_bias, 0)
        low, high = np.clip([low, high], *statistic_bounds(metric, len(self._observed)))
        return np.minimum(low, estimate), np.maximum(high, estimate)

    def _evaluate(self, metric: Metric, get_sums: Callable[[int, slice], OutcomeSums]) -> Array:
        """Compute a metric in each resample, a block at a time to bound the memory."""
        values = []
        for block in row_blocks(self._size, len(self._observed[0].tp)):
            tallies = [get_sums(i, block).to_tally(t.roles) for i, t in enumerate(self._observed)]
            values.append(compute_statistic(metric, tallies))
        return np.concatenate(values)

    @cached_property
    def _pseudo_by_class(self) -> list[OutcomeSums]:
        rng = np.random.default_rng(SEED + 2)
        return draw_pseudo_items_by_class(rng, self._size, len(self._observed[0].tp))

    @cached_property
    def _tp_with_fixed_sizes(self) -> list[Array]:
        """True positives redrawn as in a test set whose class sizes were chosen beforehand."""
        shape = self._resamples[0].tp.shape
        return [
            np.random.default_rng(SEED + 3).binomial(t.actual, t.tp / t.actual.clip(1), shape)
            for t in self._observed
        ]

    def _with_fixed_sizes(self, model: int, block: slice) -> OutcomeSums:
        tp = self._tp_with_fixed_sizes[model][block]
        return replace(self._resamples[model][block], tp=tp, fn=self._observed[model].actual - tp)


def compute_statistic(metric: Metric, tallies: Sequence[Tally]) -> Array:
    """Return a metric of one model, or the second model's value minus the first's."""
    values = [metric.compute(tally) for tally in tallies]
    return np.asarray(values[0] if len(values) == 1 else values[1] - values[0])


def statistic_bounds(metric: Metric, n_models: int) -> tuple[float, float]:
    """Return the lowest and highest possible values of `compute_statistic`."""
    low, high = metric.bounds
    return (low, high) if n_models == 1 else (low - high, high - low)


def has_too_many_small_classes(metric: Metric, tally: Tally) -> bool:
    """Return True if small classes bias a mean over classes too much for its interval to hold.

    Resampling corrects the part of a class's bias that falls as 1 / size. The next part falls as
    1 / size², and unlike the noise it does not average out over classes. This compares the two.
    """
    if metric.class_weights is None or not metric.is_biased:
        return False
    weights, sizes = metric.class_weights(tally).astype(np.float64), tally.actual.clip(1.0)
    bias, noise = weights / sizes**2, np.sqrt((weights**2 / sizes).sum())
    # The worst class is left out, so that a single mistyped label withholds nothing.
    return bool(bias.sum() - bias.max() > _MAX_BIAS_TO_NOISE * noise)


def _nanmean(values: Array) -> Array:
    """Like `numpy.nanmean` along the first axis, without its warning where all values are NaN."""
    return divide(np.nansum(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0))
