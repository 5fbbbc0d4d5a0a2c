"""Confidence intervals that have a formula, and the choice of method."""

from numbers import Real
from statistics import NormalDist

import numpy as np

from cmplot.core.blocks import Array, divide
from cmplot.core.metrics.catalog import Metric, lookup
from cmplot.core.metrics.tally import Tally

# The methods for each kind of interval, the default first.
_METHODS = {
    "proportion": ("Wilson", "exact"),
    "iou": ("Wilson", "exact"),
    "log": ("log",),
    "bootstrap": ("bootstrap",),
}


def method_name(name: str, method: str | None = None) -> str | None:
    """Name the method behind a metric's interval, or give None if it has no interval.

    Examples
    --------
    >>> from cmplot.core.metrics.intervals import method_name
    >>> method_name("recall"), method_name("recall", "exact"), method_name("mcc")
    ('Wilson', 'exact', 'bootstrap')
    """
    metric = lookup(name)
    if metric.interval is None:
        return None
    choices = _METHODS[metric.interval]
    if metric.interval == "proportion" and not metric.per_class:
        choices += ("bootstrap",)
    for choice in choices:
        if method is None or str(method).casefold() == choice.casefold():
            return choice
    raise ValueError(
        f"{metric.name} has no interval by method={method!r}. "
        f"Use {' or '.join(repr(choice.lower()) for choice in choices)}, or leave method out."
    )


def confidence_level(ci: float | bool | None) -> float | None:
    """Read the argument `ci`: None for no interval, else a level between 0 and 1.

    Examples
    --------
    >>> from cmplot.core.metrics.intervals import confidence_level
    >>> confidence_level(True), confidence_level(0.9), confidence_level(False)
    (0.95, 0.9, None)
    """
    if ci is None or isinstance(ci, bool | np.bool_):
        return 0.95 if ci else None
    return check_level(ci)


def check_level(level: object) -> float:
    """Refuse a confidence level that is not between 0 and 1."""
    if not isinstance(level, Real):
        raise TypeError(f"A confidence level is a number, such as 0.95, not {level!r}.")
    value = float(level)
    if not 0 < value < 1:
        meant = value / 100 if 1 < value < 100 else 0.95
        raise ValueError(f"A confidence level is between 0 and 1, not {level}. Write {meant:g}.")
    return value


def formula_interval(metric: Metric, t: Tally, level: float, method: str) -> tuple[Array, Array]:
    """Give the interval of a proportion, of F1 or of a likelihood ratio."""
    if metric.interval == "log":
        hits = (t.tp, t.fp) if metric.name == "lr_positive" else (t.fn, t.tn)
        return _log_ratio(hits[0], t.actual, hits[1], t.others, level)
    if metric.interval == "iou":
        # F1 counts each true positive twice, so it is no proportion; but it rises with IoU.
        low, high = formula_interval(lookup("iou"), t, level, method)
        return 2 * low / (1 + low), 2 * high / (1 + high)
    assert metric.parts is not None
    hits_, trials = (np.asarray(part, np.float64) for part in metric.parts(t))
    trials = np.where(trials == 0, np.nan, trials)
    low, high = (_wilson if method == "Wilson" else _clopper_pearson)(hits_, trials, level)
    return np.where(hits_ / trials == 0, 0.0, low), np.where(hits_ == trials, 1.0, high)


def _z(level: float) -> float:
    return -NormalDist().inv_cdf((1 - level) / 2)


def _wilson(hits: Array, trials: Array, level: float) -> tuple[Array, Array]:
    z = _z(level)
    centre = hits + z * z / 2
    reach = z * np.sqrt(hits * (trials - hits) / trials + z * z / 4)
    return (centre - reach) / (trials + z * z), (centre + reach) / (trials + z * z)


def _clopper_pearson(hits: Array, trials: Array, level: float) -> tuple[Array, Array]:
    from scipy.special import betaincinv

    tail = (1 - level) / 2
    return betaincinv(hits, trials - hits + 1, tail), betaincinv(hits + 1, trials - hits, 1 - tail)


def _log_ratio(a: Array, m: Array, b: Array, n: Array, level: float) -> tuple[Array, Array]:
    """Give the interval of (a / m) / (b / n)."""
    estimate = divide(divide(a, m), divide(b, n))
    # Half an item in each cell, where the variance would be infinite or zero.
    half = np.where((a == 0) | (b == 0) | ((a == m) & (b == n)), 0.5, 0.0)
    a, m, b, n = a + half, m + 2 * half, b + half, n + 2 * half
    centre = (a / m) / (b / n)
    reach = np.exp(_z(level) * np.sqrt((m - a) / (a * m) + (n - b) / (b * n)))
    return np.minimum(centre / reach, estimate), np.maximum(centre * reach, estimate)
