"""Tell a table of rates from a table of counts."""

from typing import Literal, TypeAlias

import numpy as np

from cmplot.core.blocks import Array, row_blocks

By: TypeAlias = Literal["true", "pred", "all"]
Values: TypeAlias = Literal["counts", "true", "pred", "all"]

AXES: dict[By, int | None] = {"true": 1, "pred": 0, "all": None}
MEANINGS: dict[Values, str] = {
    "counts": "counts",
    "true": "shares of each actual class",
    "pred": "shares of each predicted class",
    "all": "shares of all items",
}

# How far, as a share, a sum may be from 1 or 100. The least covers a tensor normalised in
# bfloat16. Rounding k² cells could explain any total, so the most is tighter for "all".
_LEAST_SLACK = 5e-3
_MOST_SLACK = {"true": 0.3, "pred": 0.3, "all": 0.1}


def find_rates(table: Array, candidates: list[By]) -> tuple[By, float] | None:
    """Find by what a table sums to 1 or 100 within its rounding, and which of the two."""
    step = _rounding_step(table)
    fits = []
    for rank, by in enumerate(candidates):
        scale, miss = _nearest_scale(table, by)
        terms = table.size if by == "all" else len(table)
        if miss < np.clip(0.999 * terms * step / 2 / scale, _LEAST_SLACK, _MOST_SLACK[by]):
            # The closer fit wins, and in a tie the rows, which is what most tables mean.
            fits.append((round(miss, 6), rank, by, scale))
    return min(fits)[2:] if fits else None


def stated_scale(table: Array, by: By) -> float:
    """Give 1 or 100 for a table that is said to hold rates, if it can hold them."""
    scale, miss = _nearest_scale(table, by)
    if miss > max(_MOST_SLACK.values()):
        sums = np.atleast_1d(table.sum(axis=AXES[by]))
        worst = sums[np.where(sums > 0, np.abs(sums - scale), 0).argmax()]
        raise ValueError(
            f"values={by!r} means {MEANINGS[by]}, which sum to 1 or 100, but one sum is {worst:g}. "
            "Check values= and rows=. If it holds counts, leave values= out."
        )
    return scale


def _nearest_scale(table: Array, by: By) -> tuple[float, float]:
    sums = np.atleast_1d(table.sum(axis=AXES[by]))
    sums = sums[sums > 0]
    if not len(sums):
        return 1.0, np.inf
    scale = 100.0 if sums.max() > 10 else 1.0
    return scale, float(np.abs(sums / scale - 1).max())


def _rounding_step(table: Array) -> float:
    for decimals in range(5):
        blocks = (table[rows] * 10**decimals for rows in row_blocks(*table.shape))
        if all(np.allclose(block, np.rint(block), rtol=1e-6, atol=0) for block in blocks):
            return 10.0**-decimals
    return 0.0
