"""What two models disagree on, and the test and interval that follow from that alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cmplot.stats.intervals import normal_reach
from cmplot.stats.resampling import MOST_CELLS, SEED, Cells
from cmplot.utils.blocks import Array

# How many cells are held while counting. Beyond that, a weighted sample stands for them.
_MOST_CELLS_HELD = 1 << 17
_BISECTIONS = 60


@dataclass(frozen=True)
class Pairing:
    """All that is kept of which items each of two models got right.

    Attributes
    ----------
    only_tp, only_tn
        For each model and class, the true positives or true negatives that the other model lacks.
    errors
        The items that either model got wrong, to resample from.
    """

    only_tp: Array
    only_tn: Array
    errors: Cells


def pair_errors(runs: Iterable[Cells], answers: Array) -> Pairing:
    """Sum up runs of items. `answers` tells which positions are valid answers."""
    size, rng = len(answers), np.random.default_rng(SEED + 1)
    only_tp = only_tn = np.zeros((2, size), np.int64)
    held: list[Cells] = []
    for run in runs:
        errors = _pool(run.take(np.flatnonzero((run.columns != run.rows).any(axis=0))), size)
        only_tp = only_tp + [_count_only_tp(errors, model, size) for model in (0, 1)]
        only_tn = only_tn + [_count_only_tn(errors, model, answers) for model in (0, 1)]
        held.append(errors)
        if sum(len(each.amounts) for each in held) > _MOST_CELLS_HELD:
            held = [_limit(_pool(Cells.join(held), size), _MOST_CELLS_HELD // 2, rng)]
    return Pairing(only_tp, only_tn, _limit(_pool(Cells.join(held), size), MOST_CELLS, rng))


def _pool(cells: Cells, size: int) -> Cells:
    """Make one cell of all those that have the same three classes."""
    shape = (size, size, size)
    keys = np.ravel_multi_index((cells.rows, *cells.columns), shape)
    if (cells.amounts == 1).all():  # plain items need only a sort, which is several times faster
        distinct, amounts = np.unique(keys, return_counts=True)
    else:
        distinct, places = np.unique(keys, return_inverse=True)
        amounts = _sum_at(places, cells.amounts, len(distinct))
    rows, *columns = np.unravel_index(distinct, shape)
    return Cells(rows, np.array(columns), amounts).take(np.flatnonzero(amounts))


def _limit(cells: Cells, most: int, rng: np.random.Generator) -> Cells:
    return cells if len(cells.amounts) <= most else cells.thin(cells.amounts.sum() / most, rng)


def _sum_at(positions: Array, amounts: Array, size: int) -> Array:
    sums = np.zeros(size, amounts.dtype)  # bincount would round large counts to floats
    np.add.at(sums, positions, amounts)
    return sums


def _count_only_tp(errors: Cells, model: int, size: int) -> Array:
    return _sum_at(errors.rows, errors.amounts * (errors.columns[model] == errors.rows), size)


def _count_only_tn(errors: Cells, model: int, answers: Array) -> Array:
    rows, mine, theirs = errors.rows, errors.columns[model], errors.columns[1 - model]
    amounts, size = errors.amounts * (answers[mine] & (mine != theirs)), len(answers)
    false_alarms = _sum_at(theirs, amounts * (answers[theirs] & (theirs != rows)), size)
    # An item that the other model left unanswered is lost to every class that it was a negative of.
    unanswered = amounts * ~answers[theirs]
    involved = _sum_at(rows, unanswered, size) + _sum_at(mine, unanswered * (mine != rows), size)
    return np.asarray(false_alarms + unanswered.sum() - involved)


def compute_mcnemar(lost: Array, gained: Array) -> Array:
    """Give the two-sided p-value of the exact McNemar test. It is 1 if no item changed."""
    from scipy.special import betainc

    fewer, more = np.minimum(lost, gained), np.maximum(lost, gained)
    # The chance of `fewer` heads or less in as many fair tosses as there are changed items.
    tail = betainc(np.maximum(more, 1), fewer + 1.0, 0.5)
    return np.where(more == fewer, 1.0, np.minimum(2 * tail, 1))


def find_tango_interval(
    lost: Array, gained: Array, trials: Array, level: float
) -> tuple[Array, Array]:
    """Give Tango's score interval of (gained - lost) / trials."""
    trials = np.where(trials == 0, np.nan, trials)
    lost, gained, reach = lost / trials, gained / trials, normal_reach(level) / np.sqrt(trials)
    return -_find_upper_end(gained, lost, reach), _find_upper_end(lost, gained, reach)


def _find_upper_end(lost: Array, gained: Array, reach: Array) -> Array:
    """Find by bisection the largest difference that a score test accepts, given two shares."""
    accepted, refused = np.asarray(gained - lost), np.ones_like(reach)
    for _ in range(_BISECTIONS):
        tried = (accepted + refused) / 2
        # The likeliest share of lost items, if `tried` is the true difference, solves a quadratic.
        linear = (2 - gained + lost) * tried - gained - lost
        root = np.sqrt(np.maximum(linear**2 + 8 * lost * tried * (1 - tried), 0))
        variance = np.maximum((root - linear) / 2 + tried * (1 - tried), 0)
        holds = tried - (gained - lost) <= reach * np.sqrt(variance)
        accepted, refused = np.where(holds, tried, accepted), np.where(holds, refused, tried)
    return accepted
