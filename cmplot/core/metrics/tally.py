"""The few sums of a matrix that every metric is computed from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cmplot.core.blocks import Array, error_cells


@dataclass(frozen=True)
class Tally:
    """The diagonal and margins of one matrix, or of a stack of them.

    Classes run along the last axis. `distances` gives, along its last axis, the sums over all
    items of how many classes apart actual and predicted are, and of that squared. It is a
    function because only weighted kappa needs it, and it takes a pass over the cells.
    """

    tp: Array
    actual: Array
    predicted: Array
    distances: Callable[[], Array]

    @cached_property
    def total(self) -> Array:
        """All items, with the class axis kept."""
        return np.asarray(self.actual.sum(axis=-1, keepdims=True))

    @cached_property
    def fp(self) -> Array:
        """Items wrongly predicted as each class."""
        return self._less(self.predicted, self.tp)

    @cached_property
    def fn(self) -> Array:
        """Items of each class predicted as another."""
        return self._less(self.actual, self.tp)

    @cached_property
    def others(self) -> Array:
        """Items that are not of each class."""
        return self._less(self.total, self.actual)

    @cached_property
    def tn(self) -> Array:
        """Items neither of each class nor predicted as it."""
        return self._less(self.others, self.fp)

    @cached_property
    def occurs(self) -> Array:
        """Whether each class occurs on either side."""
        return (self.actual > 0) | (self.predicted > 0)

    def _less(self, whole: Array, part: Array) -> Array:
        difference: Array = whole - part
        if difference.dtype.kind == "f":
            # Sums of weights taken in two orders differ in their last digits.
            difference[difference < 1e-14 * whole] = 0
        return difference


def distance_sums(rows: Array, columns: Array, amounts: Array) -> Array:
    """Sum the amounts in some cells by their distance from the diagonal, and by its square."""
    apart = np.abs(rows - columns).astype(np.float64)
    return np.stack([np.einsum("...i,i", amounts, apart**power) for power in (1, 2)], axis=-1)


def make_tally(counts: Array, actual: Array, predicted: Array) -> Tally:
    """Tally a matrix whose margins are known."""

    def distances() -> Array:
        return np.asarray(sum(distance_sums(*cells) for cells in error_cells(counts)))

    return Tally(counts.diagonal(), actual, predicted, distances)
