"""A few made-up items for each resample, which stand for what the test set happened to lack.

A resample can only repeat what was seen, so 10 right of 10 would get an interval of no width, as
would two models that agree on every item. These items do what the added ones do in the intervals
of Agresti and Coull for one proportion, and of Agresti and Min for a paired difference.
"""

from collections.abc import Sequence

import numpy as np

from cmplot.stats.resampling import Cells, Resamples, add_up
from cmplot.stats.tally import ERROR_SUMS, Tally
from cmplot.utils.blocks import Array

# How many items a resample gains on average: right and wrong ones, or gained and lost ones.
_FOR_ONE_MODEL, _FOR_TWO_MODELS = 2.0, 0.5
_CELLS_OF_EACH_KIND = 4


def draw_unseen(
    rng: np.random.Generator, size: int, errors: Cells, observed: Sequence[Tally]
) -> list[Resamples]:
    """Draw items of two kinds: right and wrong for one model, or gained and lost between two."""
    tally, shape = observed[0], (size, 2 * _CELLS_OF_EACH_KIND)
    supported = np.flatnonzero(tally.actual)
    rows = rng.choice(supported, shape) if len(supported) else np.zeros(shape, np.intp)
    wrong = _draw_wrong_columns(rng, rows, errors, tally)
    is_first_kind = np.arange(shape[1]) < _CELLS_OF_EACH_KIND
    each = _FOR_ONE_MODEL if len(observed) == 1 else _FOR_TWO_MODELS
    drawn = rng.poisson(each / _CELLS_OF_EACH_KIND, shape).astype(np.float64)
    models = [
        add_up(rows, np.where(is_wrong, wrong, rows), drawn, tally.roles)
        for is_wrong in (is_first_kind, ~is_first_kind)[: len(observed)]
    ]
    if len(tally.tp) == len(models) == 1:  # there is no column for a wrong item
        models[0].fn += drawn[:, is_first_kind].sum(axis=1, keepdims=True)
        models[0].tp -= models[0].fn
    # A byte holds these few items, and saves half the memory of a bootstrap over many classes.
    for model in models:
        for name in ("tp", "fn", "fp", "abstained"):
            setattr(model, name, getattr(model, name).astype(np.int8))
    return models


def _draw_wrong_columns(rng: np.random.Generator, rows: Array, errors: Cells, t: Tally) -> Array:
    """Choose a wrong answer for each row, about as many classes off as the errors seen are."""
    targets = np.flatnonzero(t.roles.answers & ((t.actual > 0) | (t.predicted > 0)))
    if len(targets) < 2:
        targets = np.arange(len(t.tp))
    place = np.searchsorted(targets, rows)
    anywhere = place + rng.integers(1, max(2, len(targets)), rows.shape)
    apart = np.abs(np.searchsorted(targets, errors.columns) - np.searchsorted(targets, errors.rows))
    amounts = (errors.amounts * ((apart > 0) & t.roles.answers[errors.columns])).ravel()
    if not amounts.any():
        return np.asarray(targets[anywhere % len(targets)])
    # In a weighted kappa, one made-up error across the whole scale would outweigh all the real
    # ones. Among those seen, the far ones are favoured, as a test set most easily has too few.
    weights = amounts * apart.ravel() ** 2.0
    steps = rng.choice(apart.ravel(), rows.shape, p=weights / weights.sum())
    steps *= rng.choice([-1, 1], rows.shape)
    alike = np.where((place + steps >= 0) & (place + steps < len(targets)), steps, -steps) + place
    is_novel = rng.random(rows.shape) * (1 + amounts.sum()) < 1
    return np.asarray(targets[np.where(is_novel, anywhere, alike) % len(targets)])


def draw_unseen_by_class(rng: np.random.Generator, size: int, tally: Tally) -> list[Resamples]:
    """Draw for every class a hit that only one of two models has, and a false alarm likewise."""
    hits, alarms = rng.poisson(_FOR_TWO_MODELS, (2, 2, size, len(tally.tp))).astype(np.uint8)
    nothing = np.zeros((size, 1)), np.zeros((size, len(ERROR_SUMS)))
    return [Resamples(hits[at], hits[1 - at], alarms[at], *nothing) for at in (0, 1)]
