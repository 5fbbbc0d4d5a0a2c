"""Estimates for a population whose class shares are known, from a sample stratified by class."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from cmplot.utils.blocks import Array, Positions


@dataclass(frozen=True, eq=False)
class Reweighting:
    """The sample behind a reweighted matrix.

    The sample keeps its original classes, because they are the strata that it was drawn in.

    Attributes
    ----------
    counts
        The square table of sampled items, with the actual classes as rows.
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
    def n_items(self) -> float:
        """The size of the sample."""
        n_items: float = self.counts.sum().item()
        return n_items

    def relabel(self, positions: Positions) -> Self:
        """Move class ``i`` to ``positions[i]``. Classes that share a position are merged."""
        return replace(self, positions=np.take(positions, self.positions))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Reweighting):
            return NotImplemented
        return all(map(np.array_equal, vars(self).values(), vars(other).values()))

    def __hash__(self) -> int:
        return hash((self.by, self.n_items))
