"""The few sums of a matrix that every metric is computed from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cmplot.utils.blocks import Array, error_cells

# The sums over the errors that `Tally.error_sums` gives, along its last axis.
DISTANCE, SQUARED_DISTANCE, ADJACENT, BETWEEN_CLASSES = ERROR_SUMS = range(4)


@dataclass(frozen=True)
class RoleMasks:
    """What the roles of a matrix's positions mean for its metrics.

    Attributes
    ----------
    real
        Whether each position is a class, and so is covered by averages.
    answers
        Whether predicting each position is a valid answer.
    has_negatives
        False where a background's own cell is 0: true negatives were then never counted.
    """

    real: Array
    answers: Array
    has_negatives: bool

    @classmethod
    def of(cls, roles: Sequence[str], diagonal: Array) -> Self:
        """Read the roles of a matrix that has this diagonal."""
        kinds = np.array(roles)
        has_negatives = bool(diagonal[kinds == "background"].all())
        return cls(kinds == "class", kinds != "abstain", has_negatives)

    @cached_property
    def places(self) -> Array:
        """Each position's place on an ordered scale, on which an abstention has none."""
        return self.answers.cumsum(dtype=np.float64)

    def weigh_cells(self, rows: Array, columns: Array) -> Array:
        """Give what one item in each of these cells adds to each of `ERROR_SUMS`."""
        apart = np.abs(self.places[rows] - self.places[columns]) * self.answers[columns]
        between = self.real[rows] & self.real[columns] & (rows != columns)
        return np.stack([apart, apart * apart, apart == 1, between], axis=-1)


@dataclass(frozen=True)
class Tally:
    """The diagonal and margins of one matrix, or of a stack of them.

    Classes run along the last axis. `abstained` holds each class's items that got no valid
    answer. `error_sums` is a function because few metrics need it, and it takes a pass over the
    cells.
    """

    tp: Array
    actual: Array
    predicted: Array
    abstained: Array
    error_sums: Callable[[], Array]
    roles: RoleMasks

    @cached_property
    def total(self) -> Array:
        """All items, with the class axis kept. NaN if true negatives were never counted."""
        total = np.asarray(self.actual.sum(axis=-1, keepdims=True))
        return total if self.roles.has_negatives else total * np.nan

    @cached_property
    def fp(self) -> Array:
        """Items wrongly predicted as each class."""
        return self._less(self.predicted, self.tp)

    @cached_property
    def fn(self) -> Array:
        """Items of each class that were not predicted as it."""
        return self._less(self.actual, self.tp)

    @cached_property
    def answered_fn(self) -> Array:
        """Items of each class that were given another valid answer."""
        return self._less(self.actual, self.tp + self.abstained)

    @cached_property
    def others(self) -> Array:
        """Items that are not of each class."""
        return self._less(self.total, self.actual)

    @cached_property
    def others_abstained(self) -> Array:
        """Items that are not of each class, and got no valid answer."""
        return self._less(self.abstained.sum(axis=-1, keepdims=True), self.abstained)

    @cached_property
    def tn(self) -> Array:
        """Items not of each class that were given another valid answer."""
        # An abstain column's own false positives are among the abstentions already.
        return self._less(self.others, self.fp * self.roles.answers + self.others_abstained)

    @cached_property
    def support(self) -> Array:
        """The items of each class, and 0 for what is no class."""
        return np.asarray(self.actual * self.roles.real)

    @cached_property
    def covered(self) -> Array:
        """Whether an average covers each position: it is a class, and occurs on either side."""
        return np.asarray(((self.actual > 0) | (self.predicted > 0)) & self.roles.real)

    def _less(self, whole: Array, part: Array) -> Array:
        difference: Array = whole - part
        if difference.dtype.kind == "f":
            # Sums of weights taken in two orders differ in their last digits.
            difference[difference < 1e-14 * whole] = 0
        return difference


def make_tally(counts: Array, role_names: Sequence[str], actual: Array, predicted: Array) -> Tally:
    """Tally a matrix whose margins are known."""
    roles = RoleMasks.of(role_names, counts.diagonal())

    def error_sums() -> Array:
        blocks = error_cells(counts)
        return np.asarray(sum(amounts @ roles.weigh_cells(*cells) for *cells, amounts in blocks))

    abstained = counts[:, ~roles.answers].sum(axis=1)
    return Tally(counts.diagonal(), actual, predicted, abstained, error_sums, roles)
