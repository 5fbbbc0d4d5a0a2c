"""Validate the arguments of `ConfusionMatrix.reweight`."""

from numbers import Real
from typing import Any, Literal

import numpy as np

from cmplot.core.base import MatrixBase
from cmplot.stats.reweighting import Reweighting
from cmplot.utils.arrays import to_numbers
from cmplot.utils.blocks import Array
from cmplot.utils.messages import check_choice, preview


def make_reweighting(cm: MatrixBase, shares: Any, by: Literal["true", "pred"]) -> Reweighting:
    """Return the record of a matrix reweighted to `shares`, or raise if that would be wrong."""
    check_choice("by", by, ("true", "pred"))
    if cm._reweighting is not None:
        raise ValueError("This matrix is already reweighted. Reweight the original sample instead.")
    cm._require_unfocused("reweighted")
    cm._require_diagonal("Reweighting")
    cm._require_precise("A reweighted matrix")
    if cm.values != by:  # rates within each stratum are all that the estimate needs
        cm._require_counts(f"Reweighting by {by!r}", or_shares=True)
    if not cm._has_negatives:
        raise ValueError(
            f"The background {cm.background!r} has no true negatives, so classes have no share of "
            "all items to reweight to. Count the true negatives too."
        )
    side = "actual" if by == "true" else "predicted"
    is_sampled = (cm.actual_totals if by == "true" else cm.predicted_totals) > 0
    values = _read_shares(cm, shares, by)
    if missing := _classes_where(cm, np.isnan(values) & is_sampled):
        raise ValueError(
            f"shares has no value for {missing}. Give a share for every {side} class in the "
            "sample, with 0 for one that the population lacks."
        )
    values = np.nan_to_num(values)
    if unsampled := _classes_where(cm, (values > 0) & ~is_sampled):
        raise ValueError(
            f"The sample has no item whose {side} class is {unsampled}, so nothing is known about "
            "that share of the population. Set its share to 0, or merge it with another class."
        )
    if not values.any():
        raise ValueError("All shares are 0. Give each class's share, area or number of items.")
    counts = cm.counts if cm.values == "counts" else cm.counts.astype(np.float64)
    return Reweighting(counts, values / values.sum(), by, np.arange(len(counts)))


def _classes_where(cm: MatrixBase, mask: Array) -> str:
    return preview(cm.classes[at] for at in np.flatnonzero(mask))


def _read_shares(cm: MatrixBase, shares: Any, by: str) -> Array:
    """Return the share given for each position, and NaN where none was given."""
    # An abstain column has no row of items, so it is a stratum only among the predictions.
    positions = [at for at, role in enumerate(cm.roles) if role != "abstain" or by == "pred"]
    if hasattr(shares, "keys"):  # a mapping, or a pandas Series, which goes by its index
        keys, shares = list(shares.keys()), [value for _, value in shares.items()]
        positions = [cm.index(key) for key in keys]
        if len(set(positions)) < len(positions):
            raise ValueError(f"shares names a class twice ({preview(keys)}). Give each one once.")
    elif isinstance(shares, Real):
        shares = _split_prevalence(cm, float(shares), positions)
    given = to_numbers(shares, "shares").astype(np.float64)
    if given.shape != (len(positions),):
        raise ValueError(
            f"shares has shape {given.shape}, but there are {len(positions)} classes "
            f"({preview(cm.classes[at] for at in positions)}). Give one share for each, in that "
            "order, or pass {class: share}."
        )
    if not (is_valid := np.isfinite(given) & (given >= 0)).all():
        first = is_valid.argmin()
        raise ValueError(
            f"shares must be finite and not negative, but that of "
            f"{cm.classes[positions[first]]!r} is {given[first]}."
        )
    values = np.full(len(cm.classes), np.nan)
    values[positions] = given
    return values


def _split_prevalence(cm: MatrixBase, share: float, positions: list[int]) -> list[float]:
    """Return the shares of two classes, given that of the positive one."""
    if len(positions) != 2:
        raise ValueError(
            f"One number is the prevalence of the positive class of two, but this matrix has "
            f"{len(positions)} classes. Pass {{class: share}}, or call one_vs_rest first."
        )
    if not 0 < share < 1:
        advice = f" For {share:g}%, write {share / 100:g}." if 1 <= share < 100 else ""
        raise ValueError(f"A prevalence is between 0 and 1, not {share:g}.{advice}")
    if cm.positive is None:
        first, second = (cm.classes[at] for at in positions)
        raise ValueError(
            f"Nothing says whether {first!r} or {second!r} is the positive class. Count with "
            f"positive=, or pass both shares: {{{first!r}: {1 - share:g}, {second!r}: {share:g}}}."
        )
    return [share if at == cm.positive_index() else 1 - share for at in positions]
