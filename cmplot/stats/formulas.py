"""The arithmetic of averages and overall metrics. Each function takes one tally or a stack."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from cmplot.stats.tally import ADJACENT, DISTANCE, SQUARED_DISTANCE, Tally
from cmplot.utils.blocks import Array, divide

Formula: TypeAlias = Callable[[Tally], Array]
# Returns a numerator and a denominator.
Parts: TypeAlias = Callable[[Tally], tuple[Array, Array]]


def within_one(t: Tally) -> tuple[Array, Array]:
    """Return the items predicted as their own class or a neighbouring one, and all items."""
    correct = t.tp.sum(axis=-1)
    return correct + t.error_sums()[..., ADJACENT].astype(correct.dtype), t.total[..., 0]


def f_score(miss_weight: float) -> Parts:
    """Return the parts of the F-score that weighs FN by `miss_weight`, and FP by 1 minus that."""
    return lambda t: (t.tp, miss_weight * t.actual + (1 - miss_weight) * t.predicted)


def youden(t: Tally) -> Array:
    """Return recall + specificity - 1."""
    return np.asarray(divide(t.tp, t.actual) + divide(t.tn, t.others) - 1)


def mean(parts: Parts, weights: Formula, *, undefined_as_zero: bool) -> Formula:
    """Return the weighted mean of a per-class rate. Undefined rates count as 0, or are skipped."""

    def formula(t: Tally) -> Array:
        numerator, denominator = parts(t)
        is_undefined = denominator == 0
        rates = numerator / np.where(is_undefined, 1, denominator)
        used = weights(t) if undefined_as_zero else weights(t) * ~is_undefined
        return divide((rates * used).sum(axis=-1), used.sum(axis=-1))

    return formula


def summed(parts: Parts) -> Parts:
    """Sum the parts of a rate that ignores true negatives over the real classes."""

    def sums(t: Tally) -> tuple[Array, Array]:
        numerator, denominator = parts(t)
        return (numerator * t.roles.real).sum(axis=-1), (denominator * t.roles.real).sum(axis=-1)

    return sums


def pooled(parts: Parts) -> Formula:
    """Return the micro average of a rate that counts true negatives.

    Every class adds nearly N true negatives, even one that has no items, so this covers the same
    classes as a macro average. The sums are floats, because they could overflow an int64.
    """
    return lambda t: divide(*((part * t.averaged).sum(axis=-1, dtype=float) for part in parts(t)))


def _count_unlike_pairs(first: Array, second: Array) -> Array:
    """Count the pairs of items, one from each margin, whose classes differ."""
    # Floats cannot overflow. The textbook form, N² - Σ, would lose a rare class to cancellation.
    rest = (second.sum(axis=-1, keepdims=True) - second).astype(np.float64)
    return np.asarray((first * rest).sum(axis=-1))


def _errors_times_total(t: Tally) -> Array:
    return np.asarray(t.fn.sum(axis=-1, dtype=float) * t.total[..., 0])


def kappa(t: Tally) -> Array:
    """Return Cohen's kappa."""
    return 1 - divide(_errors_times_total(t), _count_unlike_pairs(t.actual, t.predicted))


def mcc(t: Tally) -> Array:
    """Return the Matthews correlation coefficient."""
    actual, predicted = (_count_unlike_pairs(side, side) for side in (t.actual, t.predicted))
    covariance = _count_unlike_pairs(t.actual, t.predicted) - _errors_times_total(t)
    return np.clip(divide(covariance, np.sqrt(actual * predicted)), -1, 1)


def linear_kappa(t: Tally) -> Array:
    """Return kappa with errors weighted by their distance from the diagonal."""
    # A distance is the number of class boundaries crossed, so chance is summed over boundaries.
    actual, predicted = (side.cumsum(axis=-1, dtype=float) for side in (t.actual, t.predicted))
    crossing = actual * (predicted[..., -1:] - predicted) + predicted * (actual[..., -1:] - actual)
    return _weighted_kappa(t, DISTANCE, (crossing * t.roles.answers).sum(axis=-1))


def quadratic_kappa(t: Tally) -> Array:
    """Return kappa with errors weighted by their squared distance from the diagonal."""
    # Ranks are measured from the largest class, so the sums are exactly 0 if no other occurs.
    rank = t.roles.ranks - t.roles.ranks[t.actual.argmax(axis=-1, keepdims=True)]
    squares = ((t.actual + t.predicted) * rank**2).sum(axis=-1)
    products = (t.actual * rank).sum(axis=-1) * (t.predicted * rank).sum(axis=-1)
    return _weighted_kappa(t, SQUARED_DISTANCE, t.total[..., 0] * squares - 2 * products)


def _weighted_kappa(t: Tally, error_sum: int, chance: Array) -> Array:
    value = 1 - divide(t.error_sums()[..., error_sum] * t.total[..., 0], chance)
    # An abstention has no distance from the diagonal, so weighted kappa is undefined with any.
    return np.where(t.abstained.any(axis=-1), np.nan, value)
