"""Estimates for a population whose class shares are known, from a sample stratified by class."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from cmplot.stats.catalog import Metric
from cmplot.stats.intervals import percentile_interval
from cmplot.stats.resampling import SEED
from cmplot.stats.tally import OutcomeSums, RoleMasks, Tally
from cmplot.utils.blocks import Array, Positions, divide, row_blocks

_MIN_DRAWS, _MAX_DRAWS, _DRAW_BUDGET = 400, 4000, 2_000_000
# Jeffreys' prior: each stratum gains half an item that is right, and half that is wrong.
_PRIOR = 0.5
# Over many strata, those halves would pull an overall metric towards 50% by more than its noise.
# So for overall metrics, all strata together gain no more than this many would.
_MAX_PRIOR_STRATA = 4
_MIN_STRATUM_SIZE, _MAX_TINY_SHARE = 3, 0.1


@dataclass(frozen=True, eq=False)
class Reweighting:
    """The sample behind a reweighted matrix.

    The sample keeps its original classes, because they are the strata that it was drawn in.

    Attributes
    ----------
    counts
        The square table of sampled items, with the actual classes as rows. It holds floats if
        only rates were known.
    shares
        Each stratum's share of the population. They sum to 1.
    by
        Whether the strata are the actual classes ("true") or the predicted ones ("pred").
    positions
        Where each class of the sample is in the reweighted matrix, which may since have been
        reordered, merged or focused.
    """

    counts: Array
    shares: Array
    by: Literal["true", "pred"]
    positions: Array

    @property
    def n_items(self) -> int | None:
        """The size of the sample, or None if it was given as rates or fractional weights."""
        return None if self.counts.dtype.kind == "f" else int(self.counts.sum())

    @property
    def is_merged(self) -> bool:
        """Whether any class of the matrix now pools several classes of the sample."""
        return len(np.unique(self.positions)) < len(self.positions)

    @property
    def sizes(self) -> Array:
        """The items sampled in each stratum."""
        return np.asarray(self.counts.sum(axis=1 if self.by == "true" else 0))

    @property
    def has_tiny_strata(self) -> bool:
        """Whether much of the population is in strata too small to estimate a variance from."""
        return bool(self.shares[self.sizes < _MIN_STRATUM_SIZE].sum() > _MAX_TINY_SHARE)

    def estimate(self) -> Array:
        """Return the population's table, as shares of all items, on the sample's classes."""
        scale = np.nan_to_num(divide(self.shares, self.sizes))
        return np.asarray(self.counts * (scale[:, None] if self.by == "true" else scale))

    def tally(self, roles: RoleMasks) -> Tally:
        """Return the tally of the unweighted sample, on the classes of the reweighted matrix."""
        rows, columns = np.nonzero(self.counts)
        counts = self.counts[rows, columns][None].astype(np.float64)
        sums = OutcomeSums.from_cells(self.positions[rows], self.positions[columns], counts, roles)
        return sums[0].to_tally(roles)

    def relabel(self, positions: Positions) -> Self:
        """Move class ``i`` to ``positions[i]``. Classes that share a position are merged."""
        return replace(self, positions=np.take(positions, self.positions))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Reweighting):
            return NotImplemented
        return all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def __hash__(self) -> int:
        return hash((self.by, self.n_items))


class StrataPosterior:
    """Seeded draws of the population's table, in which every stratum keeps its known share.

    Within a stratum, the shares of the cells are drawn from a Dirichlet distribution.
    """

    def __init__(self, sample: Reweighting, observed: Tally) -> None:
        self._sample, self._observed = sample, observed
        self._draws: dict[float, OutcomeSums] = {}

    def interval(self, metric: Metric, level: float) -> tuple[Array, Array]:
        """Return the central `level` of the draws, extended if need be to hold the estimate."""
        n_strata = int(np.count_nonzero(self._sample.shares))
        prior = _PRIOR * (1 if metric.per_class else min(1, _MAX_PRIOR_STRATA / n_strata))
        if prior not in self._draws:
            self._draws[prior] = self._draw(prior)
        draws = metric.compute(self._draws[prior].to_tally(self._observed.roles))
        low, high = np.clip(percentile_interval(draws, level), *metric.bounds)
        estimate = metric.compute(self._observed)
        return np.minimum(low, estimate), np.maximum(high, estimate)

    def _draw(self, prior: float) -> OutcomeSums:
        sample, roles, rng = self._sample, self._observed.roles, np.random.default_rng(SEED)
        table = sample.counts if sample.by == "true" else sample.counts.T  # strata are now rows
        strata, is_answer = np.flatnonzero(sample.shares), roles.answers[sample.positions]
        # An outcome is an item's class on the other side, which was observed rather than chosen.
        outcomes = np.flatnonzero(is_answer & (table.any(axis=0) | table.any(axis=1)))
        if len(outcomes) < 2:
            outcomes = np.flatnonzero(is_answer)
        seen_strata, seen_outcomes = np.nonzero(table * (sample.shares > 0)[:, None])
        # Dirichlet weights that sum to n - 2 have the unbiased variance, p (1 - p) / (n - 1).
        sizes = sample.sizes[seen_strata]
        seen = table[seen_strata, seen_outcomes] * np.maximum(sizes - 2, 1) / sizes
        # After the cells that were seen come a right and a wrong pseudo-cell for each stratum.
        # A stratum of abstentions is never right.
        cell_strata = np.concatenate([seen_strata, strata, strata])
        alpha = np.concatenate([seen, prior * is_answer[strata], np.full(len(strata), prior)])
        size = int(np.clip(_DRAW_BUDGET // len(alpha), _MIN_DRAWS, _MAX_DRAWS))
        draws = OutcomeSums.zeros(size, len(roles.real))
        for block in row_blocks(size, len(alpha)):
            n = block.stop - block.start
            # The wrong pseudo-cell moves from draw to draw, which spreads it over all the other
            # classes without making the table dense.
            steps = rng.integers(1, max(len(outcomes), 2), (n, len(strata)))
            wrong = outcomes[(np.searchsorted(outcomes, strata) + steps) % len(outcomes)]
            fixed = np.tile(np.concatenate([seen_outcomes, strata]), (n, 1))
            sides = sample.positions[cell_strata], sample.positions[np.hstack([fixed, wrong])]
            rows, columns = sides if sample.by == "true" else sides[::-1]
            shares = _draw_dirichlet(rng, alpha, cell_strata, n) * sample.shares[cell_strata]
            draws[block] = OutcomeSums.from_cells(rows, columns, shares, roles)
        return draws


def _draw_dirichlet(rng: np.random.Generator, alpha: Array, groups: Array, size: int) -> Array:
    """Draw `size` rows in which the entries of each group are Dirichlet, and so sum to 1."""
    gammas = rng.standard_gamma(alpha, (size, len(alpha)))
    keys = np.arange(size)[:, None] * (groups.max() + 1) + groups
    return np.asarray(gammas / np.bincount(keys.ravel(), gammas.ravel())[keys])
