"""Count the predictions in a data frame, in the frame's own engine."""

import math
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from cmplot.core.count import from_pairs
from cmplot.core.counting.threshold import check_threshold
from cmplot.core.labels import Label, check_label_count, to_label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.messages import did_you_mean, preview

# Beyond this many distinct pairs, make sure that they are classes before fetching the rest.
_MANY_PAIRS = 200_000


def from_frame(
    frame: Any,
    actual: str,
    predicted: str,
    *,
    weight: str | None = None,
    count: str | None = None,
    classes: Any = None,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
) -> ConfusionMatrix:
    """Count two columns of a data frame, however large.

    The frame's own engine groups the rows, and only the distinct pairs of labels come back.

    Parameters
    ----------
    frame : data frame
        Of pandas, polars (eager or lazy), Arrow, DuckDB, Dask or PySpark.
    actual, predicted : str
        The names of the columns of labels.
    weight : str, optional
        A column of sample weights. A weighted matrix has no intervals.
    count : str, optional
        A column that says how many items each row stands for.
    classes, ignore, threshold, positive
        As for `confusion_matrix`. With `threshold`, the predicted column holds scores.

    Returns
    -------
    ConfusionMatrix

    Examples
    --------
    >>> import pandas as pd
    >>> from cmplot import from_frame
    >>> frame = pd.DataFrame({"y": [0, 0, 1, 1], "score": [0.1, 0.7, 0.8, 0.9]})
    >>> from_frame(frame, "y", "score", threshold=0.5).counts.tolist()
    [[1, 1], [0, 2]]
    """
    if weight is not None and count is not None:
        raise ValueError("weight= and count= both say how much a row counts. Give only one.")
    amount = count if weight is None else weight
    table = _select(frame, actual=actual, predicted=predicted, amount=amount)
    schema = table.collect_schema()
    if amount is not None:
        _check_numeric(schema["amount"], amount, "weights or counts")
    if threshold is not None:
        _check_numeric(schema["predicted"], predicted, "scores for threshold to cut")
        table = table.with_columns(predicted=_side(check_threshold(threshold), schema["predicted"]))
    pairs = _fetch(_grouped(table, has_amounts=amount is not None))
    if not len(pairs):
        raise ValueError("The frame has no rows. Pass at least one item.")
    if amount is not None and (bad := int(pairs["bad"].sum())):
        raise ValueError(
            f"The column {amount!r} is negative, infinite or missing in {bad:,} "
            f"row{'s' * (bad != 1)}. Drop or correct {'it' if bad == 1 else 'them'}."
        )
    if threshold is None:
        guesses = pairs["predicted"].to_native()
    else:
        guesses = [{1: math.inf, 0: -math.inf}.get(side) for side in pairs["predicted"].to_list()]
    return from_pairs(
        pairs["actual"].to_native(),  # keeps a categorical's order and unused classes
        guesses,
        pairs["total"].to_list(),
        classes,
        weighted=weight is not None,
        ignore=ignore,
        threshold=threshold,
        positive=positive,
    )


def _select(frame: Any, **wanted: Any) -> Any:
    """Give the wanted columns under the names of their roles."""
    table: Any = nw.from_native(frame, pass_through=True)
    if not isinstance(table, nw.DataFrame | nw.LazyFrame):
        raise TypeError(
            f"from_frame takes a data frame, not a {type(frame).__name__}. For a file use "
            "read(path), and for arrays confusion_matrix(y_true, y_pred)."
        )
    names = table.collect_schema().names()
    chosen = {role: name for role, name in wanted.items() if name is not None or role != "amount"}
    for name in chosen.values():
        if not isinstance(name, str | int):
            raise TypeError(
                f"from_frame takes the names of columns, not a {type(name).__name__}. "
                "For the columns themselves, use confusion_matrix(y_true, y_pred)."
            )
        if name not in names:
            raise ValueError(
                f"The frame has no column {name!r}.{did_you_mean(name, names)} "
                f"Its columns are {preview(names, 20)}."
            )
    table = table.select(nw.nth(names.index(name)).alias(role) for role, name in chosen.items())
    for role, dtype in table.collect_schema().items():
        if dtype.is_nested():
            raise TypeError(
                f"The column {chosen[role]!r} holds several values a row ({dtype}). Reduce them "
                "to one label, such as their argmax, or use confusion_matrix."
            )
    return table


def _check_numeric(dtype: Any, name: str, role: str) -> None:
    if not (dtype.is_numeric() or dtype == nw.Boolean):
        raise TypeError(f"The column {name!r} holds {dtype}, not {role}. Cast it to numbers.")


def _side(threshold: float, dtype: Any) -> nw.Expr:
    """Give 1 for a score above the threshold, 0 for one that is not, and -1 for none."""
    score = nw.col("predicted").cast(nw.Float64)
    if dtype == nw.Float32:  # whose 0.3 is a little more than the float64 0.3
        threshold = float(np.float32(threshold))
    # Some engines sort NaN above every number, and others compare it as false.
    missing = score.is_null() | score.is_nan()
    return nw.when(missing).then(-1).otherwise((score > threshold).fill_null(False).cast(nw.Int8))


def _grouped(table: Any, *, has_amounts: bool) -> Any:
    if not has_amounts:
        return table.group_by("actual", "predicted").agg(total=nw.len())
    # A sum would skip missing amounts and hide negative ones; a narrow type would wrap or round.
    amount = nw.col("amount").cast(nw.Float64)
    fine = ((amount >= 0) & (amount < math.inf)).fill_null(False)
    table = table.with_columns(amount=amount, bad=(~fine).cast(nw.Int64))
    return table.group_by("actual", "predicted").agg(
        total=nw.col("amount").sum(), bad=nw.col("bad").sum()
    )


def _fetch(groups: Any) -> Any:
    """Bring the groups back, unless they turn out to be ids or scores."""
    pairs = groups.head(_MANY_PAIRS).lazy().collect()
    if len(pairs) < _MANY_PAIRS:
        return pairs
    for role, name in (("actual", "y_true"), ("predicted", "y_pred")):
        check_label_count(list(map(to_label, pairs[role].unique().to_list())), name)
    return groups.lazy().collect()
