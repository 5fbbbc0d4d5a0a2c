"""Tell a table of rates from a table of counts."""

import numpy as np

from cmplot.stats.normalization import AXES, MEANINGS, By
from cmplot.utils.blocks import Array, row_blocks

# How far, as a share, a sum may be from 1 or 100. The least covers a tensor normalised in
# bfloat16. Rounding k² cells could explain any total, so the most is tighter for "all".
_LEAST_SLACK = 5e-3
_MOST_SLACK = {"true": 0.3, "pred": 0.3, "all": 0.1}
_FINE_STEP = 0.01


def find_rates(table: Array, candidates: list[By]) -> tuple[By, float] | None:
    """Find by what a table sums to 1 or 100 within its rounding, and which of the two."""
    step = find_rounding_step(table)
    fits = []
    for rank, by in enumerate(candidates):
        scale, misses = _find_misses(table, by)
        # Any cell may have been rounded down, but only one that is not 0 can have been rounded up.
        raised = np.atleast_1d(np.count_nonzero(table, axis=AXES[by]))
        terms = np.where(misses > 0, raised[raised > 0], table.size if by == "all" else len(table))
        # Every cell at exactly half a step is plausible only where the steps are fine.
        slack = terms * step / 2 / scale * (1.001 if step / scale <= _FINE_STEP else 0.999)
        if misses.size and (np.abs(misses) < np.clip(slack, _LEAST_SLACK, _MOST_SLACK[by])).all():
            # A hundred rows of shares also total 100, so the total counts last. Otherwise the
            # closer fit wins, and in a tie the rows, which is what most tables mean.
            fits.append((by == "all", round(np.abs(misses).mean(), 6), rank, by, scale))
    return min(fits)[3:] if fits else None


def find_scale(table: Array, by: By) -> float:
    """Give 1 or 100 for a table that is said to hold rates, if it can hold them."""
    scale, misses = _find_misses(table, by)
    miss = max(misses, key=abs, default=-1)
    if abs(miss) > max(_MOST_SLACK.values()):
        worst = (1 + miss) * scale
        raise ValueError(
            f"values={by!r} means {MEANINGS[by]}, which sum to 1 or 100, but one sum is {worst:g}. "
            "Check values= and rows=. If it holds counts, leave values= out."
        )
    return scale


def _find_misses(table: Array, by: By) -> tuple[float, Array]:
    """Give the nearer of 1 and 100, and by what share each sum that is not 0 misses it."""
    sums = np.atleast_1d(table.sum(axis=AXES[by]))
    scale = 100.0 if sums.max() > 10 else 1.0
    return scale, sums[sums > 0] / scale - 1


def find_rounding_step(table: Array) -> float:
    """Give the last decimal place that a table uses, or 0 if it has more than four."""
    for decimals in range(5):
        blocks = (table[rows] * 10**decimals for rows in row_blocks(*table.shape))
        if all(np.allclose(block, np.rint(block), rtol=1e-6, atol=0) for block in blocks):
            return 10.0**-decimals
    return 0.0


def is_too_rounded(shares: Array) -> bool:
    """Return True if shares of all items were rounded so coarsely that metrics would be wrong.

    Small cells, which are the errors, round to 0. That usually shows as a total below 1. At two
    decimals the diagonal can round up and hide the loss, so many empty cells count as well.
    """
    step = find_rounding_step(shares)
    hidden = np.count_nonzero(shares == 0) * step / 2
    return bool(abs(shares.sum() - 1) > 0.0101 or (step == _FINE_STEP and hidden > 0.1))
