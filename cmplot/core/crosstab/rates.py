"""Decide whether a table holds counts or rates, allowing for rounding."""

import numpy as np

from cmplot.stats.normalization import AXES, MEANINGS, By
from cmplot.utils.blocks import Array, row_blocks

# How far a sum may be from 1 or 100, as a share. The minimum covers a tensor that was normalised
# in bfloat16. Rounding k² cells could explain any total, so the maximum is tighter for "all".
_MIN_TOLERANCE = 5e-3
_MAX_TOLERANCE = {"true": 0.3, "pred": 0.3, "all": 0.1}
_ONE_PERCENT = 0.01
_MAX_HIDDEN_SHARE = 0.1


def find_rates(table: Array, candidates: list[By]) -> tuple[By, float] | None:
    """Return the axis along which the table sums to 1 or 100, and which of the two; or None."""
    step = find_rounding_step(table)
    fits = []
    for rank, by in enumerate(candidates):
        scale, deviations = _find_deviations(table, by)
        # Any cell may have been rounded down, but only a non-zero one can have been rounded up.
        nonzero = np.atleast_1d(np.count_nonzero(table, axis=AXES[by]))
        n_cells = table.size if by == "all" else len(table)
        n_rounded = np.where(deviations > 0, nonzero[nonzero > 0], n_cells)
        # That every cell lost exactly half a step is plausible only if the steps are fine.
        margin = 1.001 if step / scale <= _ONE_PERCENT else 0.999
        # Cells that total less than one item are shares, however much was lost to rounding.
        most = 1 if by == "all" and table.sum() < 1 else _MAX_TOLERANCE[by]
        tolerance = np.clip(n_rounded * step / 2 / scale * margin, _MIN_TOLERANCE, most)
        if deviations.size and (np.abs(deviations) < tolerance).all():
            # A hundred rows of shares also total 100, so "all" comes last. Otherwise the closer
            # fit wins, and in a tie the rows do, which is what most tables mean.
            fits.append((by == "all", round(np.abs(deviations).mean(), 6), rank, by, scale))
    return min(fits)[3:] if fits else None


def find_scale(table: Array, by: By) -> float:
    """Return 1 or 100 for a table that is said to hold rates. Raise ValueError if it cannot."""
    scale, deviations = _find_deviations(table, by)
    worst = max(deviations, key=abs, default=-1)
    if abs(worst) > max(_MAX_TOLERANCE.values()) and not find_rates(table, [by]):
        raise ValueError(
            f"values={by!r} means {MEANINGS[by]}, which sum to 1 or 100, but one sum is "
            f"{(1 + worst) * scale:g}. Check values= and rows=. If it holds counts, leave "
            "values= out."
        )
    return scale


def is_too_rounded(shares: Array) -> bool:
    """Return True if shares of all items were rounded so coarsely that metrics would be wrong.

    Small cells, which are the errors, round to 0. That usually shows as a total below 1. At two
    decimals the diagonal can round up and hide the loss, so many empty cells count as well.
    """
    if abs(shares.sum() - 1) > 1.01 * _ONE_PERCENT:
        return True
    could_hide = np.count_nonzero(shares == 0) * _ONE_PERCENT / 2
    return bool(could_hide > _MAX_HIDDEN_SHARE and find_rounding_step(shares) >= _ONE_PERCENT)


def find_rounding_step(table: Array) -> float:
    """Return the last decimal place that the table uses, such as 0.01, or 0 beyond four places."""
    for decimals in range(5):
        blocks = (table[rows] * 10**decimals for rows in row_blocks(*table.shape))
        if all(np.allclose(block, np.rint(block), rtol=1e-6, atol=0) for block in blocks):
            return 10.0**-decimals
    return 0.0


def _find_deviations(table: Array, by: By) -> tuple[float, Array]:
    """Return the nearer of 1 and 100, and the relative deviation of each non-zero sum from it."""
    sums = np.atleast_1d(table.sum(axis=AXES[by]))
    scale = 100.0 if sums.max() > 10 else 1.0
    return scale, sums[sums > 0] / scale - 1
