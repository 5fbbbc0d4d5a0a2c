"""Confidence levels, the names of the methods, and the intervals that have a closed formula."""

from collections.abc import Sequence
from numbers import Real
from statistics import NormalDist

import numpy as np

from cmplot.stats.catalog import Metric
from cmplot.stats.tally import BETWEEN_CLASSES, Tally
from cmplot.utils.blocks import Array, divide

METHOD_NAMES = (
    "Wilson",
    "exact",
    "Newcombe",
    "log",
    "bootstrap",
    "jackknife",
    "Dirichlet",
    "Tango",
)
_METHODS_BY_KEY = {name.casefold(): name for name in METHOD_NAMES}
# The methods for each kind of interval when items are independent. The first is the default.
_ITEM_METHODS = {
    "proportion": ("Wilson", "exact"),
    "f_score": ("Wilson", "exact"),
    "youden": ("Newcombe",),
    "log": ("log",),
    "bootstrap": ("bootstrap",),
}


def item_methods(metric: Metric) -> tuple[str, ...]:
    """Return the methods for a metric's interval when items are independent, the default first."""
    if metric.interval is None:
        return ()
    methods = _ITEM_METHODS[metric.interval]
    return methods if metric.per_class or "bootstrap" in methods else (*methods, "bootstrap")


def choose_method(
    metric: Metric, method: str | None, choices: Sequence[str], *, strict: bool
) -> str | None:
    """Return the name of the requested method among `choices`, of which the first is the default.

    Unless `strict`, a known method that this metric lacks falls back to the default, so that one
    ``method="exact"`` can serve a whole table. With subjects it would apply to no metric at all,
    so that is always an error.
    """
    if method is None or not choices:
        return next(iter(choices), None)
    name = _METHODS_BY_KEY.get(str(method).casefold())
    if name in choices:
        return name
    if name and "jackknife" in choices:
        raise ValueError(
            f"method={method!r} takes items as independent, but these have subjects. "
            "Leave method out, to use the jackknife over subjects."
        )
    if name and not strict:
        return choices[0]
    raise ValueError(
        f"method={method!r} does not apply to {metric.name}. "
        f"Use {' or '.join(repr(each.lower()) for each in choices)}, or leave method out."
    )


def confidence_level(ci: float | bool | None) -> float | None:
    """Convert the argument `ci` to a level between 0 and 1, or to None for no interval.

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
    """Return a confidence level as a float. Raise an error if it is not between 0 and 1."""
    if not isinstance(level, Real):
        raise TypeError(f"A confidence level is a number, such as 0.95, not {level!r}.")
    value = float(level)
    if not 0 < value < 1:
        meant = value / 100 if 1 < value < 100 else 0.95
        raise ValueError(f"A confidence level is between 0 and 1, not {level}. Write {meant:g}.")
    return value


def z_score(level: float) -> float:
    """Return the half-width of a normal interval at this level, in standard deviations."""
    return -NormalDist().inv_cdf((1 - level) / 2)


def percentile_interval(draws: Array, level: float) -> Array:
    """Return the ends of the central `level` of the draws, along the first axis, ignoring NaN."""
    is_empty = np.isnan(draws).all(axis=0)
    ends = np.nanquantile(np.where(is_empty, 0, draws), [(1 - level) / 2, (1 + level) / 2], axis=0)
    return np.where(is_empty, np.nan, ends)


def formula_interval(
    metric: Metric, t: Tally, level: float, *, exact: bool = False
) -> tuple[Array, Array]:
    """Return the interval of a proportion, an F-score, Youden's J or a likelihood ratio."""
    if metric.interval == "log":
        first, second = (t.tp, t.fp) if metric.name == "lr_positive" else (t.answered_fn, t.tn)
        return _log_ratio(first, t.actual, second, t.others, level)
    if metric.interval == "f_score":
        return _f_score(metric, t, level, exact)
    if metric.interval == "youden":
        return _newcombe(t, level)
    assert metric.parts is not None
    return _proportion(*metric.parts(t), level, exact)


def _proportion(successes: Array, trials: Array, level: float, exact: bool) -> tuple[Array, Array]:
    successes, trials = np.asarray(successes, np.float64), np.where(trials == 0, np.nan, trials)
    low, high = (_clopper_pearson if exact else _wilson)(successes, trials, level)
    return np.where(successes / trials == 0, 0.0, low), np.where(successes == trials, 1.0, high)


def _wilson(successes: Array, trials: Array, level: float) -> tuple[Array, Array]:
    z = z_score(level)
    centre = successes + z * z / 2
    margin = z * np.sqrt(successes * (trials - successes) / trials + z * z / 4)
    return (centre - margin) / (trials + z * z), (centre + margin) / (trials + z * z)


def _clopper_pearson(successes: Array, trials: Array, level: float) -> tuple[Array, Array]:
    from scipy.special import betaincinv

    tail, failures = (1 - level) / 2, trials - successes
    return betaincinv(successes, failures + 1, tail), betaincinv(successes + 1, failures, 1 - tail)


def _f_score(metric: Metric, t: Tally, level: float, exact: bool) -> tuple[Array, Array]:
    """Return the interval of TP / (TP + weighted errors).

    The errors have different weights. They are replaced by a number of equally weighted errors
    with the same sum and variance. TP is then a binomial proportion (for F1, it is the IoU), and
    the score increases with it, so the ends of its interval can be mapped back.
    """
    fn_weight, fp_weight = metric.miss_weight, 1 - metric.miss_weight
    tp, errors, heaviest = t.tp, [(fn_weight, t.fn), (fp_weight, t.fp)], max(fn_weight, fp_weight)
    if not metric.per_class:
        # In a micro average, an error between two classes is both an FN and an FP.
        real, both = t.roles.real, t.error_sums()[BETWEEN_CLASSES]
        tp, heaviest = t.tp[real].sum(), 1.0 if real.sum() > 1 else heaviest
        errors = [(1.0, both), *((weight, n[real].sum() - both) for weight, n in errors)]
    total = sum(weight * n for weight, n in errors)
    # One extra error of the heaviest kind keeps a lucky run of light ones from narrowing it.
    unit = (sum(weight**2 * n for weight, n in errors) + heaviest**2) / (total + heaviest)
    low, high = _proportion(tp, tp + total / unit, level, exact)
    return low / (low + unit * (1 - low)), high / (high + unit * (1 - high))


def _newcombe(t: Tally, level: float) -> tuple[Array, Array]:
    """Combine the Wilson intervals of recall and specificity, which use different items."""
    parts = (t.tp, t.actual), (t.tn, t.others)
    rates = np.array([divide(*each) for each in parts])
    ends = np.array([_proportion(*each, level, exact=False) for each in parts])
    below, above = np.hypot(*(ends - rates[:, None]))
    return rates.sum(axis=0) - 1 - below, rates.sum(axis=0) - 1 + above


def _log_ratio(a: Array, m: Array, b: Array, n: Array, level: float) -> tuple[Array, Array]:
    """Return the interval of (a / m) / (b / n), which is normal on the log scale."""
    estimate = divide(divide(a, m), divide(b, n))
    # Add half an item to each cell where the variance would be infinite or zero.
    half = np.where((a == 0) | (b == 0) | ((a == m) & (b == n)), 0.5, 0.0)
    a, m, b, n = a + half, m + 2 * half, b + half, n + 2 * half
    centre = (a / m) / (b / n)
    factor = np.exp(z_score(level) * np.sqrt((m - a) / (a * m) + (n - b) / (b * n)))
    return np.minimum(centre / factor, estimate), np.maximum(centre * factor, estimate)
