"""Intervals by resampling the cells of a matrix.

Each non-zero cell is redrawn from a Poisson distribution with its own count as the mean. That
resamples the items at a cost that depends on the number of cells, not of items.
"""

from dataclasses import dataclass
from math import e, factorial

import numpy as np

from cmplot.core.blocks import Array, error_cells, row_blocks
from cmplot.core.metrics.catalog import Metric
from cmplot.core.metrics.tally import Tally, distance_sums

_SEED = 0
_MOST_RESAMPLES, _FEWEST_RESAMPLES, _DRAWS = 2000, 400, 2_000_000
_MOST_CELLS = 30_000
# A resample can only repeat what was seen, so 10 right of 10 would get no width. As in the
# Agresti-Coull interval, each resample also draws about this many right and wrong items.
_UNSEEN = 2.0
# The Poisson distribution of mean 1, as 65,536 equally likely values.
_POISSON_OF_ONE = np.repeat(
    np.arange(9, dtype=np.uint8), [round(65536 / (e * factorial(n))) for n in range(9)]
)


@dataclass(frozen=True)
class _Draws:
    """For each resample, the amounts by class on the diagonal and off it, and their distances."""

    tp: Array
    fn: Array
    fp: Array
    distances: Array

    def tally(self, part: slice, extra: "_Draws | None" = None) -> Tally:
        tp, fn, fp, distances = (
            mine[part] if extra is None else mine[part] + getattr(extra, name)[part]
            for name, mine in vars(self).items()
        )
        return Tally(tp, tp + fn, tp + fp, lambda: distances)


class Bootstrap:
    """One seeded set of resamples, which every metric of a matrix shares."""

    def __init__(self, counts: Array, observed: Tally) -> None:
        self._observed = observed
        rng = np.random.default_rng(_SEED)
        rows, columns, amounts = _errors(counts, int(observed.fn.sum()))
        cells = len(amounts) + len(counts)
        resamples = int(np.clip(_DRAWS // cells, _FEWEST_RESAMPLES, _MOST_RESAMPLES))
        self._seen = _draw(rng, resamples, observed.tp, rows, columns, amounts)
        if amounts.dtype.kind == "f":
            # Sampled cells give the right scatter, but about margins that are not quite ours.
            for drawn, true, side in (
                (self._seen.fn, observed.fn, rows),
                (self._seen.fp, observed.fp, columns),
            ):
                drawn += np.rint(true - np.bincount(side, amounts, len(true))).astype(np.int64)
                np.maximum(drawn, 0, out=drawn)
        self._unseen = _draw_unseen(rng, resamples, observed)

    def interval(self, metric: Metric, level: float) -> tuple[Array, Array]:
        """Give a percentile interval, shifted to undo the bias of resampling."""
        estimate = metric.compute(self._observed)
        plain, smoothed = (self._values(metric, extra) for extra in (None, self._unseen))
        if np.isnan(estimate) or not len(plain):
            return np.array(np.nan), np.array(np.nan)
        # Small classes lose their only hits in a resample, which drags macro averages down.
        bias = plain.mean() - estimate
        low, high = np.quantile(smoothed, [(1 - level) / 2, (1 + level) / 2]) - bias
        floor = -1 if metric.unit == "coefficient" else 0
        return np.minimum(max(low, floor), estimate), np.maximum(min(high, 1), estimate)

    def _values(self, metric: Metric, extra: _Draws | None) -> Array:
        parts = row_blocks(*self._seen.tp.shape)
        values = np.concatenate([metric.compute(self._seen.tally(part, extra)) for part in parts])
        return np.asarray(values[~np.isnan(values)])


def _errors(counts: Array, total: int) -> tuple[Array, Array, Array]:
    """List the cells that hold errors; if there are too many, a sample that stands for them."""
    many = np.count_nonzero(counts) - np.count_nonzero(counts.diagonal()) > _MOST_CELLS
    rng = np.random.default_rng(_SEED + 1)
    found = []
    for rows, columns, amounts in error_cells(counts):
        if many:
            # Keep a cell in proportion to its count, and scale it up by as much.
            chance = np.minimum(amounts * (_MOST_CELLS / total), 1)
            kept = np.flatnonzero(rng.random(len(chance)) < chance)
            rows, columns, amounts = rows[kept], columns[kept], amounts[kept] / chance[kept]
        found.append((rows, columns, amounts))
    rows, columns, amounts = map(np.concatenate, zip(*found, strict=True))
    return rows, columns, amounts


def _draw(
    rng: np.random.Generator, resamples: int, tp: Array, rows: Array, columns: Array, means: Array
) -> _Draws:
    fn, fp = np.empty((2, resamples, len(tp)), np.int64)
    distances = np.empty((resamples, 2))
    # Most errors of a large matrix are alone in their cell, and a table draws those far faster.
    order = np.argsort(means != 1, kind="stable")
    rows, columns, means, lone = rows[order], columns[order], means[order], (means == 1).sum()
    for part in row_blocks(resamples, len(means)):
        size = part.stop - part.start
        drawn = np.empty((size, len(means)))
        drawn[:, :lone] = _POISSON_OF_ONE.take(rng.integers(1 << 16, size=(size, lone), dtype="u2"))
        drawn[:, lone:] = rng.poisson(means[lone:], (size, len(means) - lone))
        fn[part] = [np.bincount(rows, each, len(tp)) for each in drawn]
        fp[part] = [np.bincount(columns, each, len(tp)) for each in drawn]
        distances[part] = distance_sums(rows, columns, drawn)
    return _Draws(rng.poisson(tp, fn.shape), fn, fp, distances)


def _draw_unseen(rng: np.random.Generator, resamples: int, observed: Tally) -> _Draws:
    """Draw a few items for each resample, right or wrong, spread evenly over the classes."""
    size = len(observed.tp)
    tp, fn, fp = np.zeros((3, resamples, size), np.uint8)
    distances = np.zeros((resamples, 2))
    supported = np.flatnonzero(observed.actual)
    if not len(supported):
        return _Draws(tp, fn, fp, distances)
    right, wrong = (
        np.repeat(np.arange(resamples), n) for n in rng.poisson(_UNSEEN, (2, resamples))
    )
    rows = rng.choice(supported, len(wrong))
    np.add.at(tp, (right, rng.choice(supported, len(right))), 1)
    np.add.at(fn, (wrong, rows), 1)
    if size > 1:
        targets = np.flatnonzero(observed.occurs) if observed.occurs.sum() > 1 else np.arange(size)
        steps = rng.integers(1, len(targets), len(wrong))
        columns = targets[(np.searchsorted(targets, rows) + steps) % len(targets)]
        np.add.at(fp, (wrong, columns), 1)
        np.add.at(distances, wrong, np.abs(rows - columns)[:, None] ** [1, 2])
    return _Draws(tp, fn, fp, distances)
