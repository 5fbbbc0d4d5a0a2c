"""The arithmetic of the overall metrics. Each works on one tally or on a stack of them."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from cmplot.stats.tally import ADJACENT, DISTANCE, SQUARED_DISTANCE, Tally
from cmplot.utils.blocks import Array, divide

Formula: TypeAlias = Callable[[Tally], Array]
Parts: TypeAlias = Callable[[Tally], tuple[Array, Array]]


def correct(t: Tally) -> tuple[Array, Array]:
    """Give the correct items, and all items."""
    return t.tp.sum(axis=-1), t.total[..., 0]


def within_one(t: Tally) -> tuple[Array, Array]:
    """Give the items predicted as their own class or the one beside it, and all items."""
    hits = t.tp.sum(axis=-1)
    return hits + t.error_sums()[..., ADJACENT].astype(hits.dtype), t.total[..., 0]


def summed(parts: Parts) -> Parts:
    """Sum a rate's numerators and denominators over the classes."""

    def sums(t: Tally) -> tuple[Array, Array]:
        numerator, denominator = parts(t)
        return (numerator * t.covered).sum(axis=-1), (denominator * t.covered).sum(axis=-1)

    return sums


def f_score(miss_weight: float) -> Parts:
    """Give the parts of an F-score in which a miss weighs this, and a false alarm the rest of 1."""
    return lambda t: (t.tp, miss_weight * t.actual + (1 - miss_weight) * t.predicted)


def youden(t: Tally) -> Array:
    """Compute recall + specificity - 1."""
    return np.asarray(divide(t.tp, t.actual) + divide(t.tn, t.others) - 1)


def mean(parts: Parts, weights: Formula) -> Formula:
    """Average a per-class rate, counting an undefined value as 0."""

    def formula(t: Tally) -> Array:
        numerator, denominator = parts(t)
        rates = numerator / np.where(denominator == 0, 1, denominator)
        return divide((rates * weights(t)).sum(axis=-1), weights(t).sum(axis=-1))

    return formula


def pooled(parts: Parts) -> Formula:
    """Compute a rate from its numerators and denominators, summed over the classes."""

    def in_floats(t: Tally) -> tuple[Array, Array]:  # true negatives summed could overflow
        numerator, denominator = parts(t)
        return numerator.astype(np.float64), denominator.astype(np.float64)

    return lambda t: divide(*summed(in_floats)(t))


def _unlike(first: Array, second: Array) -> Array:
    """Count the pairs of items, one from each margin, whose classes differ."""
    # In floats, which cannot overflow; and with no N² - Σ, which would cancel for a rare class.
    rest = (second.sum(axis=-1, keepdims=True) - second).astype(np.float64)
    return np.asarray((first * rest).sum(axis=-1))


def _errors_by_total(t: Tally) -> Array:
    return np.asarray(t.fn.sum(axis=-1, dtype=float) * t.total[..., 0])


def kappa(t: Tally) -> Array:
    """Compute Cohen's kappa."""
    return 1 - divide(_errors_by_total(t), _unlike(t.actual, t.predicted))


def mcc(t: Tally) -> Array:
    """Compute the Matthews correlation coefficient."""
    spread = np.sqrt(_unlike(t.actual, t.actual) * _unlike(t.predicted, t.predicted))
    covariance = _unlike(t.actual, t.predicted) - _errors_by_total(t)
    return np.clip(divide(covariance, spread), -1, 1)


def linear_kappa(t: Tally) -> Array:
    """Compute kappa with errors weighted by their distance from the diagonal."""
    # A distance is the number of class boundaries crossed, so chance is summed over boundaries.
    actual, predicted = (side.cumsum(axis=-1, dtype=float) for side in (t.actual, t.predicted))
    crossing = actual * (predicted[..., -1:] - predicted) + predicted * (actual[..., -1:] - actual)
    return _weighted_kappa(t, DISTANCE, (crossing * t.roles.answers).sum(axis=-1))


def quadratic_kappa(t: Tally) -> Array:
    """Compute kappa with errors weighted by their squared distance from the diagonal."""
    # Measured from the largest class, so that the sums are exactly 0 if no other occurs.
    place = t.roles.places - t.roles.places[t.actual.argmax(axis=-1, keepdims=True)]
    total = t.total[..., 0]
    squares = ((t.actual + t.predicted) * place**2).sum(axis=-1)
    chance = total * squares - 2 * (t.actual * place).sum(-1) * (t.predicted * place).sum(-1)
    return _weighted_kappa(t, SQUARED_DISTANCE, chance)


def _weighted_kappa(t: Tally, error_sum: int, chance: Array) -> Array:
    value = 1 - divide(t.error_sums()[..., error_sum] * t.total[..., 0], chance)
    return np.where(t.abstained.any(axis=-1), np.nan, value)  # no answer is at no distance
