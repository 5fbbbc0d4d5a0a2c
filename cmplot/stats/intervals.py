"""Confidence intervals that have a formula, and the choice of method."""

from numbers import Real
from statistics import NormalDist

import numpy as np

from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.tally import BETWEEN_CLASSES, Tally
from cmplot.utils.blocks import Array, divide

# The methods for each kind of interval, the default first.
_METHODS = {
    "proportion": ("Wilson", "exact"),
    "f_score": ("Wilson", "exact"),
    "youden": ("Newcombe",),
    "log": ("log",),
    "bootstrap": ("bootstrap",),
}


def method_name(name: str, method: str | None = None) -> str | None:
    """Name the method behind a metric's interval, or give None if it has no interval.

    Examples
    --------
    >>> from cmplot.stats.intervals import method_name
    >>> method_name("recall"), method_name("recall", "exact"), method_name("mcc")
    ('Wilson', 'exact', 'bootstrap')
    """
    metric = lookup(name)
    if metric.interval is None:
        return None
    choices = _METHODS[metric.interval]
    if metric.interval != "bootstrap" and not metric.per_class:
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
    >>> from cmplot.stats.intervals import confidence_level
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
    """Give the interval of a proportion, an F-score, Youden's J or a likelihood ratio."""
    if metric.interval == "log":
        hits = (t.tp, t.fp) if metric.name == "lr_positive" else (t.answered_fn, t.tn)
        return _log_ratio(hits[0], t.actual, hits[1], t.others, level)
    if metric.interval == "f_score":
        return _f_score(metric, t, level, method)
    if metric.interval == "youden":
        return _youden(t, level)
    assert metric.parts is not None
    return _proportion(*metric.parts(t), level, method)


def _proportion(hits: Array, trials: Array, level: float, method: str) -> tuple[Array, Array]:
    hits, trials = np.asarray(hits, np.float64), np.where(trials == 0, np.nan, trials)
    low, high = (_wilson if method == "Wilson" else _clopper_pearson)(hits, trials, level)
    return np.where(hits / trials == 0, 0.0, low), np.where(hits == trials, 1.0, high)


def _f_score(metric: Metric, t: Tally, level: float, method: str) -> tuple[Array, Array]:
    """Give the interval of hits / (hits + weighted errors).

    The errors are replaced by as many of one weight as have the same sum and the same variance.
    The hits are then a proportion of all, and the score rises with it. For F1 that is IoU.
    """
    miss, alarm = metric.miss_weight, 1 - metric.miss_weight
    hits, errors, heaviest = t.tp, [(miss, t.fn), (alarm, t.fp)], max(miss, alarm)
    if not metric.per_class:
        # Summed over classes, taking one for another is both a miss and a false alarm.
        both = t.error_sums()[BETWEEN_CLASSES]
        hits, heaviest = t.tp[t.roles.real].sum(), 1.0 if t.roles.real.sum() > 1 else heaviest
        errors = [(1.0, both), *((w, n[t.roles.real].sum() - both) for w, n in errors)]
    weight = sum(w * n for w, n in errors)
    # One more of the heaviest errors keeps a lucky run of light ones from narrowing the interval.
    each = (sum(w * w * n for w, n in errors) + heaviest**2) / (weight + heaviest)
    low, high = _proportion(hits, hits + weight / each, level, method)
    return low / (low + each * (1 - low)), high / (high + each * (1 - high))


def _youden(t: Tally, level: float) -> tuple[Array, Array]:
    """Combine the Wilson intervals of recall and specificity, which rest on different items."""
    parts = (t.tp, t.actual), (t.tn, t.others)
    rates = np.array([divide(*each) for each in parts])
    ends = np.array([_proportion(*each, level, "Wilson") for each in parts])
    below, above = np.hypot(*(ends - rates[:, None]))
    return rates.sum(axis=0) - 1 - below, rates.sum(axis=0) - 1 + above


def normal_reach(level: float) -> float:
    """Give how many standard deviations an interval at this level reaches to each side."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def _wilson(hits: Array, trials: Array, level: float) -> tuple[Array, Array]:
    z = normal_reach(level)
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
    reach = np.exp(normal_reach(level) * np.sqrt((m - a) / (a * m) + (n - b) / (b * n)))
    return np.minimum(centre / reach, estimate), np.maximum(centre * reach, estimate)
