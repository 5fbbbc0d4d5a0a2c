"""Seeded resamples of the items behind one matrix, or behind two on the same items.

Each non-zero cell is redrawn from a Poisson distribution with its own count as the mean. That
resamples the items at a cost that depends on the number of cells, not of items.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import e, factorial
from typing import NamedTuple, Self

import numpy as np

from cmplot.stats.tally import ERROR_SUMS, RoleMasks, Tally
from cmplot.utils.blocks import Array, error_cells, row_blocks

SEED = 0
MOST_CELLS = 30_000
# The Poisson distribution of mean 1, as 65,536 equally likely values.
_POISSON_OF_ONE = np.repeat(
    np.arange(9, dtype=np.uint8), [round(65536 / (e * factorial(n))) for n in range(9)]
)


class Cells(NamedTuple):
    """Groups of like items: their actual class, each model's prediction, and how many they are."""

    rows: Array
    columns: Array  # one row for each model
    amounts: Array

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Put several lists of cells end to end."""
        return cls(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))

    def take(self, kept: Array) -> Self:
        """Keep the cells at these positions."""
        return type(self)(*(each[..., kept] for each in self))

    def thin(self, unit: float, rng: np.random.Generator) -> Self:
        """Sample the cells of fewer than `unit` items, so that each one kept stands for `unit`."""
        kept = self.take(np.flatnonzero(rng.random(len(self.amounts)) * unit < self.amounts))
        return kept._replace(amounts=np.maximum(kept.amounts, unit))


@dataclass
class Resamples:
    """One model's sums in each resample. The first axis is the resample, the last the class."""

    tp: Array
    fn: Array
    fp: Array
    abstained: Array
    error_sums: Array

    def __add__(self, other: Self) -> Self:
        return type(self)(*(mine + getattr(other, name) for name, mine in vars(self).items()))

    def take(self, part: slice) -> Self:
        """Keep a run of the resamples."""
        return type(self)(*(each[part] for each in vars(self).values()))

    def put(self, part: slice, run: Self) -> None:
        """Overwrite a run of the resamples."""
        for name, mine in vars(self).items():
            mine[part] = getattr(run, name)

    def tally(self, roles: RoleMasks) -> Tally:
        """Give the resamples as a stack of tallies."""
        actual, predicted = self.tp + self.fn, self.tp + self.fp
        return Tally(self.tp, actual, predicted, self.abstained, lambda: self.error_sums, roles)


def list_errors(counts: Array) -> Cells:
    """List the cells that hold errors; if there are too many, a sample that stands for them."""
    many = np.count_nonzero(counts) - np.count_nonzero(counts.diagonal()) > MOST_CELLS
    unit = (counts.sum() - counts.trace()) / MOST_CELLS if many else 0
    rng = np.random.default_rng(SEED + 1)
    found = (Cells(rows, columns[None], amounts) for rows, columns, amounts in error_cells(counts))
    return Cells.join([cells.thin(unit, rng) if many else cells for cells in found])


def resample(
    rng: np.random.Generator, size: int, right: Array, errors: Cells, observed: Sequence[Tally]
) -> list[Resamples]:
    """Redraw the items `size` times, for each model. `right` counts those that all got right."""
    # Most errors of a large matrix are alone in their cell, and a table draws those far faster.
    errors = errors.take(np.argsort(errors.amounts != 1, kind="stable"))
    lone = np.count_nonzero(errors.amounts == 1)
    roles = observed[0].roles
    shapes = [(size, len(right))] * 4 + [(size, len(ERROR_SUMS))]
    models = [Resamples(*map(np.zeros, shapes)) for _ in observed]
    for part in row_blocks(size, len(errors.amounts) + len(right)):
        drawn = np.empty((part.stop - part.start, len(errors.amounts)))
        picks = rng.integers(len(_POISSON_OF_ONE), size=(len(drawn), lone), dtype=np.uint16)
        drawn[:, :lone] = _POISSON_OF_ONE.take(picks)
        drawn[:, lone:] = rng.poisson(errors.amounts[lone:], drawn[:, lone:].shape)
        hits = rng.poisson(right, (len(drawn), len(right)))
        for model, columns in zip(models, errors.columns, strict=True):
            model.put(part, add_up(errors.rows, columns, drawn, roles))
            model.tp[part] += hits
    if errors.amounts.dtype.kind == "f":  # only a sample of the cells has fractional amounts
        for model, columns, tally in zip(models, errors.columns, observed, strict=True):
            sampled = add_up(errors.rows, columns, errors.amounts[None], roles)
            _recentre(model, sampled, tally, right)
    return models


def add_up(rows: Array, columns: Array, drawn: Array, roles: RoleMasks) -> Resamples:
    """Sum by class the items drawn in some cells, which may differ from resample to resample."""
    shape = len(drawn), len(roles.real)
    starts = np.arange(shape[0])[:, None] * shape[1]

    def by_class(positions: Array, counted: Array) -> Array:
        if not counted.any():
            return np.zeros(shape)
        amounts = drawn if counted.all() else drawn * counted
        sums = np.bincount((starts + positions).ravel(), amounts.ravel(), shape[0] * shape[1])
        return sums.reshape(shape)

    weights, wrong = roles.weigh_cells(rows, columns), rows != columns
    return Resamples(
        tp=by_class(rows, ~wrong),
        fn=by_class(rows, wrong),
        fp=by_class(columns, wrong),
        abstained=by_class(rows, ~roles.answers[columns]),
        error_sums=(drawn[:, None] @ weights).reshape(-1, len(ERROR_SUMS)),
    )


def _recentre(model: Resamples, sampled: Resamples, observed: Tally, right: Array) -> None:
    """Move resamples of sampled cells, which scatter rightly, onto the true margins."""
    for drawn, shift in (
        (model.tp, observed.tp - right - sampled.tp),
        (model.fn, observed.fn - sampled.fn),
        (model.fp, observed.fp - sampled.fp),
        (model.abstained, observed.abstained - sampled.abstained),
    ):
        np.maximum(drawn + np.rint(shift), 0, out=drawn)
