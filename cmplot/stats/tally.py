"""The few sums of a matrix that every metric is computed from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from cmplot.utils.blocks import Array, error_cells

# Positions along the last axis of `Tally.error_sums`: the summed distance of the errors from the
# diagonal, its square, the errors between neighbours, and the errors between two real classes.
DISTANCE, SQUARED_DISTANCE, ADJACENT, BETWEEN_CLASSES = ERROR_SUMS = range(4)


@dataclass(frozen=True)
class RoleMasks:
    """How each row and column of a matrix enters its metrics.

    Attributes
    ----------
    real
        True for a class; False for a background, an abstain column or a pooled "other".
    answers
        True where a prediction is a valid answer, that is, everywhere but an abstain column.
    has_negatives
        False if true negatives were not counted, as for a detector.
    averaged
        The classes that averages are restricted to, when matrices are compared. Otherwise None.
    """

    real: Array
    answers: Array
    has_negatives: bool
    averaged: Array | None = None

    @cached_property
    def ranks(self) -> Array:
        """The rank of each position on an ordinal scale. An abstain column takes up no rank."""
        return self.answers.cumsum(dtype=np.float64)

    def error_weights(self, rows: Array, columns: Array) -> Array:
        """Return what one item in each of these cells adds to each of the `ERROR_SUMS`."""
        distance = np.abs(self.ranks[rows] - self.ranks[columns]) * self.answers[columns]
        between = self.real[rows] & self.real[columns] & (rows != columns)
        return np.stack([distance, distance * distance, distance == 1, between], axis=-1)


@dataclass(frozen=True)
class Tally:
    """The diagonal and margins of one matrix, or of a stack of matrices.

    Classes run along the last axis of every array.

    Attributes
    ----------
    tp, actual, predicted
        The diagonal, the row sums and the column sums.
    abstained
        The items of each class that got no valid answer.
    error_sums
        Returns the `ERROR_SUMS`. It is lazy because it takes a pass over all cells, and few
        metrics need it.
    always_averaged
        Classes that a macro average covers even where they do not occur.
    """

    tp: Array
    actual: Array
    predicted: Array
    abstained: Array
    error_sums: Callable[[], Array]
    roles: RoleMasks
    always_averaged: Array | bool = field(default=False, kw_only=True)

    @cached_property
    def total(self) -> Array:
        """All items, with the class axis kept. NaN if true negatives were not counted."""
        total = np.asarray(self.actual.sum(axis=-1, keepdims=True))
        return total if self.roles.has_negatives else total * np.nan

    @cached_property
    def fp(self) -> Array:
        """Items wrongly predicted as each class."""
        return _subtract(self.predicted, self.tp)

    @cached_property
    def fn(self) -> Array:
        """Items of each class that were not predicted as it."""
        return _subtract(self.actual, self.tp)

    @cached_property
    def answered_fn(self) -> Array:
        """Items of each class that were given another valid answer."""
        return _subtract(self.actual, self.tp + self.abstained)

    @cached_property
    def others(self) -> Array:
        """Items that are not of each class."""
        return _subtract(self.total, self.actual)

    @cached_property
    def others_abstained(self) -> Array:
        """Items that are not of each class, and got no valid answer."""
        return _subtract(self.abstained.sum(axis=-1, keepdims=True), self.abstained)

    @cached_property
    def tn(self) -> Array:
        """Items not of each class that were given another valid answer."""
        # An abstain column's own false positives are already among the abstentions.
        return _subtract(self.others, self.fp * self.roles.answers + self.others_abstained)

    @cached_property
    def support(self) -> Array:
        """The items of each real class, and 0 at other positions."""
        return np.asarray(self.actual * self.roles.real)

    @cached_property
    def averaged(self) -> Array:
        """True for the classes that a macro average covers."""
        if self.roles.averaged is None:  # scikit-learn's rule
            occurs = (self.actual > 0) | (self.predicted > 0) | self.always_averaged
            return np.asarray(occurs & self.roles.real)
        # This ignores predictions, so two models agree on it in every resample of their items.
        return np.asarray((self.actual > 0) & self.roles.averaged)


def _subtract(whole: Array, part: Array) -> Array:
    difference: Array = whole - part
    if difference.dtype.kind == "f":
        # Weights summed in two different orders differ in their last digits.
        difference[difference < 1e-14 * whole] = 0
    return difference


def make_tally(
    counts: Array,
    role_names: Sequence[str],
    actual: Array,
    predicted: Array,
    has_negatives: bool = True,
) -> Tally:
    """Return the tally of a square table, given its row and column sums."""
    roles = _make_role_masks(tuple(role_names), has_negatives)

    def error_sums() -> Array:
        blocks = error_cells(counts)
        return np.asarray(sum(amounts @ roles.error_weights(*cells) for *cells, amounts in blocks))

    abstained = counts[:, ~roles.answers].sum(axis=1)
    return Tally(counts.diagonal(), actual, predicted, abstained, error_sums, roles)


@lru_cache(maxsize=8)  # the hundreds of matrices of a multilabel result share their roles
def _make_role_masks(role_names: tuple[str, ...], has_negatives: bool) -> RoleMasks:
    roles = np.array(role_names)
    return RoleMasks(roles == "class", roles != "abstain", has_negatives)


@dataclass
class OutcomeSums:
    """The sums behind a stack of tallies, in a form that can be added and sliced.

    The first axis runs over the stack (resamples or subjects), and the last over the classes.
    """

    tp: Array
    fn: Array
    fp: Array
    abstained: Array
    error_sums: Array

    @classmethod
    def zeros(cls, size: int, n_classes: int) -> Self:
        """Return an empty stack of `size` matrices."""
        return cls(*(np.zeros((size, width)) for width in [n_classes] * 4 + [len(ERROR_SUMS)]))

    @classmethod
    def from_cells(cls, rows: Array, columns: Array, counts: Array, roles: RoleMasks) -> Self:
        """Sum cells by class. `counts` has a row for each matrix; `rows` and `columns` may too."""
        shape = len(counts), len(roles.real)
        offsets = np.arange(shape[0])[:, None] * shape[1]

        def sum_by_class(positions: Array, mask: Array) -> Array:
            if not mask.any():
                return np.zeros(shape)
            weights = counts if mask.all() else counts * mask
            sums = np.bincount((offsets + positions).ravel(), weights.ravel(), shape[0] * shape[1])
            return sums.reshape(shape)

        is_error = rows != columns
        error_sums = counts[:, None] @ roles.error_weights(rows, columns)
        return cls(
            tp=sum_by_class(rows, ~is_error),
            fn=sum_by_class(rows, is_error),
            fp=sum_by_class(columns, is_error),
            abstained=sum_by_class(rows, ~roles.answers[columns]),
            error_sums=error_sums.reshape(-1, len(ERROR_SUMS)),
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(*(sums + getattr(other, name) for name, sums in vars(self).items()))

    def __getitem__(self, block: slice | int) -> Self:
        return type(self)(*(sums[block] for sums in vars(self).values()))

    def __setitem__(self, block: slice, other: Self) -> None:
        for name, sums in vars(self).items():
            sums[block] = getattr(other, name)

    def to_tally(self, roles: RoleMasks) -> Tally:
        """Return the stack of tallies."""
        actual, predicted = self.tp + self.fn, self.tp + self.fp
        return Tally(self.tp, actual, predicted, self.abstained, lambda: self.error_sums, roles)
