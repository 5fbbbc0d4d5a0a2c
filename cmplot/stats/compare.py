"""Two models on the same independent items: McNemar's tests and their matching intervals.

Only the items on which the models disagree bear on the difference of a proportion. `PairedCells`
keeps them, and `count_changes` reduces them to the numbers lost and gained. Each test comes with
an interval that excludes 0 exactly when the test rejects.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple, Self

import numpy as np

from cmplot.stats.catalog import Metric
from cmplot.stats.cells import count_keys, sum_at
from cmplot.stats.intervals import z_score
from cmplot.stats.resampling import Cells
from cmplot.stats.tally import ADJACENT, ERROR_SUMS, RoleMasks, Tally
from cmplot.utils.blocks import Array, Positions

# The test that goes with each method of interval.
TESTS = {
    "Tango": "McNemar's score test",
    "exact": "exact McNemar test",
    "jackknife": "jackknife t-test",
}
TEST_NAMES = tuple(TESTS.values())

# Keys do not depend on the number of classes, which can grow from batch to batch.
_KEY_SHAPE = (1 << 20,) * 3
_BISECTIONS = 50
# The exact interval integrates over a beta distribution, at its quantiles of these normal scores.
_NORMAL_SCORES = np.linspace(-6, 6, 97)


class _Chunk(NamedTuple):
    """Distinct cells, as sorted indices into an array of shape `_KEY_SHAPE`, and their counts."""

    keys: Array
    counts: Array


@dataclass(frozen=True, eq=False)
class PairedCells:
    """The items that either of two models got wrong, counted by actual class and both predictions.

    The cells are held in chunks of decreasing length. Adding merges only chunks of similar length,
    so a batch costs about the same however many came before, and memory follows the cells.
    """

    chunks: tuple[_Chunk, ...] = ()

    @classmethod
    def from_batches(cls, batches: Iterable[tuple[Array, Array, Array, Array | None]]) -> Self:
        """Count batches of (rows, columns before, columns after, counts or None)."""
        total = cls()
        for rows, before, after, counts in batches:
            errors = np.flatnonzero((before != rows) | (after != rows))
            keys = np.ravel_multi_index((rows[errors], before[errors], after[errors]), _KEY_SHAPE)
            total += cls((_Chunk(*count_keys(keys, None if counts is None else counts[errors])),))
        return total

    def __add__(self, other: Self) -> Self:
        chunks = list(self.chunks)
        for chunk in other.chunks:
            while chunks and len(chunks[-1].keys) <= 2 * len(chunk.keys):
                chunk = _merge(chunks.pop(), chunk)
            chunks.append(chunk)
        return type(self)(tuple(chunks))

    def relabel(self, positions: Positions) -> Self:
        """Move class ``i`` to ``positions[i]``."""
        rows, (before, after), counts = self.to_cells()
        new = np.asarray(positions)
        return self.from_batches([(new[rows], new[before], new[after], counts)])

    def to_cells(self) -> Cells:
        """Return the distinct cells, in an order that does not depend on the batches."""
        empty = np.zeros(0, np.int64)
        keys, counts = reduce(_merge, reversed(self.chunks), _Chunk(empty, empty))
        rows, *columns = np.unravel_index(keys, _KEY_SHAPE)
        return Cells(rows, np.array(columns), counts)

    def tally_exclusive(self, roles: RoleMasks) -> tuple[Tally, Tally]:
        """Return, for each model, a tally of the outcomes that the other model lacks."""
        cells = self.to_cells()
        cells = cells.take(np.flatnonzero(cells.columns[0] != cells.columns[1]))
        return _tally_exclusive(cells, 0, roles), _tally_exclusive(cells, 1, roles)


def _merge(first: _Chunk, second: _Chunk) -> _Chunk:
    """Add two chunks. Both are sorted, so this is faster and leaner than sorting again."""
    if not len(first.keys):
        return second
    at = np.searchsorted(first.keys, second.keys)
    is_new = first.keys.take(at, mode="clip") != second.keys
    counts = first.counts.astype(np.result_type(first.counts, second.counts))
    counts[at[~is_new]] += second.counts[~is_new]
    at = at[is_new]
    counts = np.insert(counts, at, second.counts[is_new])
    return _Chunk(np.insert(first.keys, at, second.keys[is_new]), counts)


@dataclass(frozen=True)
class _ExclusiveTally(Tally):
    """A tally whose true negatives are given, because they do not follow from its margins."""

    exclusive_tn: Array

    @cached_property
    def tn(self) -> Array:
        return self.exclusive_tn


def _tally_exclusive(cells: Cells, model: int, roles: RoleMasks) -> Tally:
    """Tally the TP, FN, FP and TN that one model has and the other has not.

    `cells` are those where the predictions differ. A metric's own numerator, applied to this
    tally, counts the items that only this model scores.
    """
    rows, own, other = cells.rows, cells.columns[model], cells.columns[1 - model]
    answers = roles.answers

    def count(positions: Array, mask: Array) -> Array:
        return sum_at(positions[mask], cells.counts[mask], len(answers))

    tp, fn, fp = count(rows, own == rows), count(rows, other == rows), count(own, own != rows)
    tn = count(other, answers[own] & answers[other] & (other != rows))
    # Where the other model abstained, the item is an exclusive true negative of every class but
    # its own and the predicted one.
    alone = answers[own] & ~answers[other]
    tn += cells.counts[alone].sum() - count(rows, alone) - count(own, alone & (own != rows))

    def error_sums() -> Array:
        near = [
            (at == rows) | (roles.error_weights(rows, at)[:, ADJACENT] > 0) for at in (own, other)
        ]
        sums = np.zeros(len(ERROR_SUMS))
        # Within-one accuracy adds TP to this. Moving from a neighbour to the diagonal is no gain.
        sums[ADJACENT] = cells.counts[near[0] & ~near[1]].sum() - tp.sum()
        return sums

    return _ExclusiveTally(tp, tp + fn, tp + fp, np.zeros_like(tp), error_sums, roles, tn)


def has_mcnemar_test(metric: Metric, roles: RoleMasks) -> bool:
    """Return True if a metric is a proportion of the same items for any two models."""
    if metric.fixed_denominator == "without_roles":
        return bool(roles.real.all())
    return metric.fixed_denominator == "always"


def count_changes(metric: Metric, exclusive: Sequence[Tally]) -> tuple[Array, Array]:
    """Return the items that left a proportion's numerator, and those that joined it."""
    assert metric.parts is not None
    lost, gained = (np.asarray(metric.parts(tally)[0], np.float64) for tally in exclusive)
    return lost, gained


def mcnemar_p_value(lost: Array, gained: Array, *, exact: bool) -> Array:
    """Return the two-sided p-value of McNemar's score test or exact test. It is 1 for a tie."""
    fewer, more = np.minimum(lost, gained), np.maximum(lost, gained)
    if not exact:  # erfc comes from the standard library, because importing scipy is slow
        z = (more - fewer) / np.sqrt(np.maximum(fewer + more, 1))
        return np.asarray(np.vectorize(math.erfc, otypes=[float])(z / math.sqrt(2)))

    from scipy.special import betainc

    # The probability of at most `fewer` heads, in one fair toss for each item that changed.
    tail = betainc(np.maximum(more, 1), fewer + 1, 0.5)
    return np.where(more == fewer, 1.0, np.minimum(2 * tail, 1))


def mcnemar_interval(
    lost: Array, gained: Array, trials: Array, level: float, *, exact: bool
) -> tuple[Array, Array]:
    """Return the interval of (gained - lost) / trials that matches `mcnemar_p_value`."""
    upper_end = _melded_upper_end if exact else _tango_upper_end
    # Many classes have the same three counts, and the exact interval is slow.
    table = np.column_stack([lost.ravel(), gained.ravel(), np.where(trials > 0, trials, np.nan)])
    distinct, inverse = np.unique(table, axis=0, return_inverse=True)
    inverse, (lost, gained, trials) = inverse.reshape(lost.shape), distinct.T
    low, high = -upper_end(gained, lost, trials, level), upper_end(lost, gained, trials, level)
    return low[inverse], high[inverse]


def _tango_upper_end(lost: Array, gained: Array, trials: Array, level: float) -> Array:
    """Return the largest difference that the score test accepts."""
    lost, gained, margin = lost / trials, gained / trials, z_score(level) / np.sqrt(trials)

    def is_accepted(difference: Array) -> Array:
        # Given the difference, the most likely share of lost items solves a quadratic.
        linear = (2 - gained + lost) * difference - gained - lost
        root = np.sqrt(np.maximum(linear**2 + 8 * lost * difference * (1 - difference), 0))
        variance = np.maximum((root - linear) / 2 + difference * (1 - difference), 0)
        return np.asarray(difference - (gained - lost) <= margin * np.sqrt(variance))

    return _bisect(is_accepted, gained - lost, np.ones_like(margin))


def _melded_upper_end(lost: Array, gained: Array, trials: Array, level: float) -> Array:
    """Return the upper end of Fay and Lumbard's melded interval.

    The difference is T (2 B - 1), where T is the share of items that changed and B the share of
    those that were gained. Each has the beta distribution behind its Clopper-Pearson limit, and
    the end is a quantile of the product. Its sign depends on B alone, as the exact test does.
    """
    from scipy.special import betainc, betaincinv, ndtr

    quantile, changed = (1 + level) / 2, lost + gained
    b_shape = gained + 1, np.maximum(lost, 1)  # with nothing lost, B is 1: see the last line
    is_positive = (lost == 0) | (betainc(*b_shape, 0.5) <= quantile)
    a, b = changed + is_positive, trials - changed + 1 - is_positive

    def t_quantile(probability: Array | float) -> Array:
        return np.where(b == 0, 1.0, betaincinv(a, b, probability))

    t = t_quantile(ndtr(_NORMAL_SCORES)[:, None])
    weights = np.exp(-(_NORMAL_SCORES**2) / 2)

    def is_accepted(difference: Array) -> Array:
        below = betainc(*b_shape, np.clip((1 + difference / t) / 2, 0, 1))
        return np.asarray(weights @ below <= quantile * weights.sum())

    return np.where(lost == 0, t_quantile(quantile), _bisect(is_accepted, -t[-1], t[-1]))


def _bisect(is_accepted: Callable[[Array], Array], accepted: Array, rejected: Array) -> Array:
    """Return the boundary between an accepted and a rejected value, elementwise."""
    for _ in range(_BISECTIONS):
        middle = (accepted + rejected) / 2
        holds = is_accepted(middle)
        accepted, rejected = np.where(holds, middle, accepted), np.where(holds, rejected, middle)
    return accepted


def holm(p_values: Array) -> Array:
    """Apply Holm's correction for multiple tests. NaN stands for no test, and stays NaN.

    Examples
    --------
    >>> import numpy as np
    >>> from cmplot.stats.compare import holm
    >>> holm(np.array([0.04, np.nan, 0.01, 0.03])).tolist()
    [0.06, nan, 0.03, 0.06]
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]  # NaN sorts last
    corrected = np.full(len(p_values), np.nan)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def holm_level(p_values: Array, level: float) -> float:
    """Return the level at which intervals exclude 0 exactly where Holm's procedure rejects.

    The procedure stops at the first p-value above alpha / (the number of tests not yet rejected).
    All the rejected p-values are below that threshold, and all the others are above it.
    """
    n_retained = np.count_nonzero(holm(p_values) >= 1 - level)
    return 1 - (1 - level) / max(int(n_retained), 1)
