"""Seeded resamples of the items behind one matrix, or behind two models on the same items.

Each non-empty cell is redrawn from a Poisson distribution whose mean is its count. That resamples
the items at a cost that depends on the number of cells, not of items.

A resample can only repeat what was seen, so 10 right of 10 would get an interval of no width, as
would two models that agree on every item. Each resample therefore also gets a few pseudo-items.
They play the part of the added counts in the intervals of Agresti and Coull for one proportion,
and of Agresti and Min for a paired difference.
"""

from collections.abc import Sequence
from math import e, factorial
from typing import NamedTuple, Self

import numpy as np

from cmplot.stats.tally import ERROR_SUMS, OutcomeSums, Tally
from cmplot.utils.blocks import Array, error_cells, row_blocks

SEED = 0
# Above this many cells of errors, a weighted sample of them is resampled instead.
MAX_CELLS = 30_000
# The Poisson distribution with mean 1, as 65,536 equally likely values.
_POISSON_OF_ONE = np.repeat(
    np.arange(9, dtype=np.uint8), [round(65536 / (e * factorial(n))) for n in range(9)]
)
# The mean number of pseudo-items of each kind: right and wrong ones, or gained and lost ones.
_PSEUDO_FOR_ONE_MODEL, _PSEUDO_FOR_TWO_MODELS = 2.0, 0.5
_PSEUDO_CELLS_PER_KIND = 4


class Cells(NamedTuple):
    """Groups of identical items: their actual class, each model's prediction, and their number."""

    rows: Array
    columns: Array  # one row for each model
    counts: Array

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """Join several lists of cells end to end."""
        return cls(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))

    def take(self, indices: Array) -> Self:
        """Return the cells at these indices."""
        return type(self)(*(each[..., indices] for each in self))

    def subsample(self, unit: float, rng: np.random.Generator) -> Self:
        """Sample the cells of fewer than `unit` items, so that each one kept stands for `unit`."""
        kept = self.take(np.flatnonzero(rng.random(len(self.counts)) * unit < self.counts))
        return kept._replace(counts=np.maximum(kept.counts, unit))

    def limit(self) -> Self:
        """Return these cells or, if there are more than `MAX_CELLS`, a sample of about as many."""
        if len(self.counts) <= MAX_CELLS:
            return self
        return self.subsample(self.counts.sum() / MAX_CELLS, np.random.default_rng(SEED + 1))


def list_errors(counts: Array) -> Cells:
    """Return the non-empty cells off the diagonal, sampled as by `Cells.limit`."""
    # Sampling each block as it is found avoids listing all the cells of a large matrix.
    is_large = np.count_nonzero(counts) - np.count_nonzero(counts.diagonal()) > MAX_CELLS
    unit = (counts.sum() - counts.trace()) / MAX_CELLS
    rng = np.random.default_rng(SEED + 1)
    blocks = (Cells(rows, columns[None], values) for rows, columns, values in error_cells(counts))
    return Cells.concatenate([each.subsample(unit, rng) if is_large else each for each in blocks])


def resample(
    rng: np.random.Generator, size: int, correct: Array, errors: Cells, observed: Sequence[Tally]
) -> list[OutcomeSums]:
    """Draw `size` resamples for each model. `correct` counts the items that all got right."""
    # Most errors of a large matrix are alone in their cell, and a lookup draws those far faster.
    errors = errors.take(np.argsort(errors.counts != 1, kind="stable"))
    n_single = np.count_nonzero(errors.counts == 1)
    roles = observed[0].roles
    models = [OutcomeSums.zeros(size, len(correct)) for _ in observed]
    for block in row_blocks(size, len(errors.counts) + len(correct)):
        drawn = np.empty((block.stop - block.start, len(errors.counts)))
        picks = rng.integers(len(_POISSON_OF_ONE), size=(len(drawn), n_single), dtype=np.uint16)
        drawn[:, :n_single] = _POISSON_OF_ONE.take(picks)
        drawn[:, n_single:] = rng.poisson(errors.counts[n_single:], drawn[:, n_single:].shape)
        drawn_correct = rng.poisson(correct, (len(drawn), len(correct)))
        for model, columns in zip(models, errors.columns, strict=True):
            model[block] = OutcomeSums.from_cells(errors.rows, columns, drawn, roles)
            model.tp[block] += drawn_correct
    if errors.counts.dtype.kind == "f":  # only a subsample has fractional counts
        for model, columns, tally in zip(models, errors.columns, observed, strict=True):
            sampled = OutcomeSums.from_cells(errors.rows, columns, errors.counts[None], roles)
            _recentre(model, sampled, tally, correct)
    return models


def _recentre(model: OutcomeSums, sampled: OutcomeSums, observed: Tally, correct: Array) -> None:
    """Shift the resamples of a subsample, whose spread is right, onto the true margins."""
    for drawn, shift in (
        (model.tp, observed.tp - correct - sampled.tp),
        (model.fn, observed.fn - sampled.fn),
        (model.fp, observed.fp - sampled.fp),
        (model.abstained, observed.abstained - sampled.abstained),
    ):
        np.maximum(drawn + np.rint(shift), 0, out=drawn)


def draw_pseudo_items(
    rng: np.random.Generator, size: int, errors: Cells, observed: Sequence[Tally]
) -> list[OutcomeSums]:
    """Draw pseudo-items: right and wrong ones for one model, or gained and lost ones for two."""
    tally, shape = observed[0], (size, 2 * _PSEUDO_CELLS_PER_KIND)
    supported = np.flatnonzero(tally.actual)
    rows = rng.choice(supported, shape) if len(supported) else np.zeros(shape, np.intp)
    wrong = _draw_wrong_columns(rng, rows, errors, tally)
    is_first_kind = np.arange(shape[1]) < _PSEUDO_CELLS_PER_KIND
    mean = _PSEUDO_FOR_ONE_MODEL if len(observed) == 1 else _PSEUDO_FOR_TWO_MODELS
    drawn = rng.poisson(mean / _PSEUDO_CELLS_PER_KIND, shape).astype(np.float64)
    models = [
        OutcomeSums.from_cells(rows, np.where(is_wrong, wrong, rows), drawn, tally.roles)
        for is_wrong in (is_first_kind, ~is_first_kind)[: len(observed)]
    ]
    if len(tally.tp) == len(models) == 1:  # a 1 x 1 matrix has no column for a wrong item
        models[0].fn += drawn[:, is_first_kind].sum(axis=1, keepdims=True)
        models[0].tp -= models[0].fn
    # These few items fit in a byte, which halves the memory of a bootstrap over many classes.
    for model in models:
        for name in ("tp", "fn", "fp", "abstained"):
            setattr(model, name, getattr(model, name).astype(np.int8))
    return models


def _draw_wrong_columns(rng: np.random.Generator, rows: Array, errors: Cells, t: Tally) -> Array:
    """Draw a wrong prediction for each row, about as far from the diagonal as the real errors."""
    targets = np.flatnonzero(t.roles.answers & ((t.actual > 0) | (t.predicted > 0)))
    if len(targets) < 2:
        targets = np.arange(len(t.tp))
    rank = np.searchsorted(targets, rows)
    anywhere = rank + rng.integers(1, max(2, len(targets)), rows.shape)
    distances = abs(
        np.searchsorted(targets, errors.columns) - np.searchsorted(targets, errors.rows)
    )
    counts = (errors.counts * ((distances > 0) & t.roles.answers[errors.columns])).ravel()
    if not counts.any():
        return np.asarray(targets[anywhere % len(targets)])
    # In a weighted kappa, one pseudo-error across the whole scale would outweigh all the real
    # ones. So distances are drawn from those seen, favouring the long ones that a test set most
    # easily lacks.
    weights = counts * distances.ravel() ** 2.0
    steps = rng.choice(distances.ravel(), rows.shape, p=weights / weights.sum())
    steps *= rng.choice([-1, 1], rows.shape)
    similar = rank + np.where((rank + steps >= 0) & (rank + steps < len(targets)), steps, -steps)
    is_novel = rng.random(rows.shape) * (1 + counts.sum()) < 1
    return np.asarray(targets[np.where(is_novel, anywhere, similar) % len(targets)])


def draw_pseudo_items_by_class(
    rng: np.random.Generator, size: int, n_classes: int
) -> list[OutcomeSums]:
    """Draw, for every class, true and false positives that only one of two models has."""
    tp, fp = rng.poisson(_PSEUDO_FOR_TWO_MODELS, (2, 2, size, n_classes)).astype(np.uint8)
    zeros = np.zeros((size, 1)), np.zeros((size, len(ERROR_SUMS)))
    return [OutcomeSums(tp[model], tp[1 - model], fp[model], *zeros) for model in (0, 1)]
