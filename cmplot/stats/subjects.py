"""Counts broken down by subject: the patient, image or sentence that each item came from."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from cmplot.stats.cells import count_keys
from cmplot.stats.tally import ERROR_SUMS, RoleMasks, Tally
from cmplot.utils.blocks import Array, divide


class SubjectCells(NamedTuple):
    """The non-empty cells of each subject's confusion matrix, as four arrays of equal length.

    `from_items` and the other methods return distinct cells, sorted by subject, row and column.

    Attributes
    ----------
    subjects
        Subject codes, from 0 to n - 1.
    rows, columns
        The positions of the actual and the predicted class.
    counts
        The number of items in each cell, or the sum of their weights.
    """

    subjects: Array
    rows: Array
    columns: Array
    counts: Array

    @classmethod
    def from_items(
        cls, subjects: Array, rows: Array, columns: Array, counts: Array | None = None
    ) -> Self:
        """Count items, or add up cells, given in any order. Empty cells are dropped."""
        indices = subjects, rows, columns
        shape = tuple(int(each.max(initial=0)) + 1 for each in indices)
        keys, totals = count_keys(np.ravel_multi_index(indices, shape), counts)
        subjects, rows, columns = np.unravel_index(keys, shape)
        return cls(subjects, rows, columns, totals)

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Add up records that use the same subject codes and class positions."""
        return cls.from_items(*map(np.concatenate, zip(*parts, strict=True)))

    def effective_subjects(self, by: str, n_classes: int) -> Array:
        """Return how many equal subjects each actual ("true") or predicted class is worth."""
        classes = self.rows if by == "true" else self.columns
        keys, sizes = count_keys(self.subjects * n_classes + classes, self.counts)
        total, squares = (np.bincount(keys % n_classes, sizes**n, n_classes) for n in (1.0, 2.0))
        return divide(total**2, squares)

    def select(self, block: slice) -> Self:
        """Return the cells of the subjects in a range of codes."""
        start, stop = np.searchsorted(self.subjects, [block.start, block.stop])
        return type(self)(*(each[start:stop] for each in self))

    def tally(self, block: slice, roles: RoleMasks) -> Tally:
        """Return a stack with one tally for each subject in a range of codes."""
        subjects, rows, columns, counts = self.select(block)
        size, n_classes = block.stop - block.start, len(roles.real)

        def sum_by_subject(positions: Array, weights: Array, width: int = n_classes) -> Array:
            keys = (subjects - block.start) * width + positions
            return np.bincount(keys.ravel(), weights.ravel(), size * width).reshape(size, width)

        def error_sums() -> Array:
            weights = roles.error_weights(rows, columns).T * counts
            return sum_by_subject(np.array(ERROR_SUMS)[:, None], weights, len(ERROR_SUMS))

        return Tally(
            tp=sum_by_subject(rows, counts * (rows == columns)),
            actual=sum_by_subject(rows, counts),
            predicted=sum_by_subject(columns, counts),
            abstained=sum_by_subject(rows, counts * ~roles.answers[columns]),
            error_sums=error_sums,
            roles=roles,
        )
