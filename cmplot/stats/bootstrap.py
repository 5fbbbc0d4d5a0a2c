"""Intervals by resampling, for a metric of one model or its difference between two."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from cmplot.stats.catalog import Metric
from cmplot.stats.resampling import SEED, Cells, Resamples, resample
from cmplot.stats.tally import Tally
from cmplot.stats.unseen import draw_unseen, draw_unseen_by_class
from cmplot.utils.blocks import Array, divide, row_blocks

_MOST_RESAMPLES, _FEWEST_RESAMPLES, _DRAWS = 2000, 400, 2_000_000
# Found by simulation, with benchmarks/coverage.py: see `find_small_classes`.
_MOST_BIAS = 0.8


class Bootstrap:
    """One seeded set of resamples, which every metric shares.

    With two models, each interval is that of the second's value less the first's.

    Parameters
    ----------
    observed
        Each model's tally.
    right
        The items of each class that every model got right.
    errors
        The other items.
    """

    def __init__(self, observed: Sequence[Tally], right: Array, errors: Cells) -> None:
        self._observed = observed
        rng = np.random.default_rng(SEED)
        cells = len(errors.amounts) + len(right)
        self._size = int(np.clip(_DRAWS // cells, _FEWEST_RESAMPLES, _MOST_RESAMPLES))
        self._unseen = draw_unseen(rng, self._size, errors, observed)
        self._seen = resample(rng, self._size, right, errors, observed)

    def interval(self, metric: Metric, level: float) -> tuple[Array, Array]:
        """Give a percentile interval, which also reaches as far as the estimate may be biased."""
        estimate = _contrast([metric.compute(tally) for tally in self._observed])
        unseen = self._unseen_by_class if metric.per_class else self._unseen
        plain = self._compute(metric, lambda model, part: self._seen[model].take(part))
        smoothed = self._compute(
            metric, lambda model, part: self._seen[model].take(part) + unseen[model].take(part)
        )
        # An average over small classes is biased, and its resamples are biased as much again.
        drift = _mean(plain) - estimate
        low, high = _quantiles(smoothed, level) - drift
        if metric.class_weights is not None:
            fixed = _mean(self._compute(metric, self._take_with_fixed_sizes)) - estimate
            low, high = low - max(drift, fixed, 0), high - min(drift, fixed, 0)
        low, high = np.clip([low, high], *self._bounds(metric))
        return np.minimum(low, estimate), np.maximum(high, estimate)

    def _bounds(self, metric: Metric) -> tuple[float, float]:
        low, high = {"coefficient": (-1, 1), "ratio": (0, np.inf)}.get(metric.unit, (0, 1))
        return (low, high) if len(self._observed) == 1 else (low - high, high - low)

    def _compute(self, metric: Metric, take: Callable[[int, slice], Resamples]) -> Array:
        """Compute a metric in each resample, a block of them at a time."""
        values = []
        for part in row_blocks(self._size, len(self._observed[0].tp)):
            tallies = (take(at, part).tally(t.roles) for at, t in enumerate(self._observed))
            values.append(_contrast([metric.compute(tally) for tally in tallies]))
        return np.concatenate(values)

    @cached_property
    def _unseen_by_class(self) -> list[Resamples]:
        return draw_unseen_by_class(np.random.default_rng(SEED + 2), self._size, self._observed[0])

    @cached_property
    def _hits_with_fixed_sizes(self) -> list[Array]:
        """Redraw each class's hits as in a test set whose class sizes were chosen beforehand."""
        shape = self._seen[0].tp.shape
        return [
            np.random.default_rng(SEED + 3).binomial(t.actual, t.tp / t.actual.clip(1), shape)
            for t in self._observed
        ]

    def _take_with_fixed_sizes(self, model: int, part: slice) -> Resamples:
        hits = self._hits_with_fixed_sizes[model][part]
        return replace(
            self._seen[model].take(part), tp=hits, fn=self._observed[model].actual - hits
        )


def find_small_classes(metric: Metric, tally: Tally) -> str | None:
    """Say so if a mean over classes is too biased, by its small classes, for an interval to hold.

    Resampling finds the part of a class's bias that falls as 1 / size. The next part falls as
    1 / size², and is not averaged away as the noise is. This weighs the one against the other.
    """
    if metric.class_weights is None:
        return None
    weights, sizes = metric.class_weights(tally).astype(np.float64), tally.actual.clip(1.0)
    bias, noise = weights / sizes**2, np.sqrt((weights**2 / sizes).sum())
    if bias.sum() - bias.max() <= _MOST_BIAS * noise:  # one stray label withholds nothing
        return None
    return "Too many classes have too few items for the interval of this average to hold."


def _contrast(values: Sequence[Array]) -> Array:
    return np.asarray(values[0] if len(values) == 1 else values[1] - values[0])


def _mean(values: Array) -> Array:
    return divide(np.nansum(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0))


def _quantiles(values: Array, level: float) -> Array:
    """Give the two ends of the middle `level` of the values that are defined."""
    is_empty = np.isnan(values).all(axis=0)
    ends = np.nanquantile(np.where(is_empty, 0, values), [(1 - level) / 2, (1 + level) / 2], axis=0)
    return np.where(is_empty, np.nan, ends)
