"""Count the predictions in a data frame, in the frame's own engine."""

import math
from collections.abc import Mapping
from enum import Enum
from typing import Any, overload

import narwhals.stable.v2 as nw

from cmplot.core.counting.threshold import round_threshold
from cmplot.core.labels import Label, to_label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.counting import check_few, check_scored_class, count_rows
from cmplot.io.options import Options
from cmplot.utils.messages import did_you_mean, preview

# Beyond this many distinct rows, make sure that they hold classes before fetching the rest.
_MANY_ROWS = 200_000
_SCORE_OF_SIDE = {1: math.inf, 0: -math.inf}


@overload
def from_frame(
    frame: Any, actual: str, predicted: str, *, by: None = None, **counting: Any
) -> ConfusionMatrix: ...
@overload
def from_frame(
    frame: Any, actual: str, predicted: str, *, by: str, **counting: Any
) -> dict[Label, ConfusionMatrix]: ...
def from_frame(  # type: ignore[misc]
    frame: Any,
    actual: str,
    predicted: str,
    *,
    weight: str | None = None,
    count: str | None = None,
    by: str | None = None,
    classes: Any = None,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
    background: Label = None,
    abstain: Label = None,
) -> Any:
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
    by : str, optional
        A column of groups, such as a site or a fold, with at most 1,000 values.
    classes, ignore, threshold, positive, background, abstain
        As for `confusion_matrix`. With `threshold`, the predicted column holds scores.

    Returns
    -------
    ConfusionMatrix or dict
        With `by`, ``{value: matrix}``. All the matrices have the same classes.

    Examples
    --------
    >>> import pandas as pd
    >>> from cmplot import from_frame
    >>> frame = pd.DataFrame({"y": [0, 0, 1, 1], "score": [0.1, 0.7, 0.8, 0.9]})
    >>> from_frame(frame, "y", "score", threshold=0.5).counts.tolist()
    [[1, 1], [0, 2]]
    >>> sites = from_frame(frame.assign(site=list("abab")), "y", "score", threshold=0.5, by="site")
    >>> {site: cm.metric("accuracy") for site, cm in sites.items()}
    {'a': 1.0, 'b': 0.5}
    """
    arguments = dict(locals())
    options = Options(**{name: each for name, each in arguments.items() if name != "frame"})
    amount = count if weight is None else weight
    optional = {role: name for role, name in (("by", by), ("amount", amount)) if name is not None}
    columns, totals = group_rows(
        frame, {"actual": actual, "predicted": predicted, **optional}, options
    )
    if not totals:
        raise ValueError("The frame has no rows. Pass at least one item.")
    if any(map(math.isnan, totals)):
        raise ValueError(
            f"The column {amount!r} has a value that is negative, infinite or missing. "
            "Drop or correct such rows."
        )
    result = count_rows(columns, totals, options)
    if threshold is not None and isinstance(predicted, str):
        check_scored_class(result, predicted)
    return result


def group_rows(
    frame: Any, names: Mapping[str, Any], options: Options
) -> tuple[dict[str, Any], list[float]]:
    """Give the distinct rows of the columns named for each role, and the total of each row.

    A score becomes an infinity on its side of the threshold. A bad amount makes its total NaN.
    """
    table = _select(frame, names)
    schema, keys = table.collect_schema(), [role for role in names if role != "amount"]
    scored = options.list_scored()
    for role in scored:
        _check_numeric(schema[role], names[role], "scores for threshold to cut")
        table = table.with_columns(_cut(role, round_threshold(options.threshold, schema[role])))
    if "by" in names:  # grouping by a column of ids would take long, so look at its start first
        _check_few(table.select("by").head(_MANY_ROWS).lazy().collect(), ["by"], options)
    if "amount" in names:
        _check_numeric(schema["amount"], names["amount"], "weights or counts")
        # A sum would skip missing amounts and hide negative ones; a narrow type would wrap.
        amount = nw.col("amount").cast(nw.Float64)
        is_fine = ((amount >= 0) & (amount < math.inf)).fill_null(False)
        table = table.with_columns(amount=amount, bad=(~is_fine).cast(nw.Int64))
        groups = table.group_by(keys).agg(total=nw.col("amount").sum(), bad=nw.col("bad").sum())
    else:
        groups = table.group_by(keys).agg(total=nw.len())
    rows = groups.head(_MANY_ROWS).lazy().collect()
    if len(rows) == _MANY_ROWS:
        _check_few(rows, keys, options)
        rows = groups.lazy().collect()
    totals = rows["total"].to_list()
    if "amount" in names:
        totals = [math.nan if bad else n for n, bad in zip(totals, rows["bad"], strict=True)]
    columns = {role: _restore_members(rows[role], table) for role in keys}
    return columns | {role: list(map(_SCORE_OF_SIDE.get, rows[role])) for role in scored}, totals


def _restore_members(grouped: Any, table: Any) -> Any:
    """Give back the members of a StrEnum or an IntEnum, which pandas groups as plain values."""
    is_pandas = table.implementation.is_pandas() and len(table)
    if not (is_pandas and isinstance(first := table.to_native()[grouped.name].iloc[0], Enum)):
        return grouped
    members = {member: member for member in type(first)}
    return [members.get(value, value) for value in grouped]


def _select(frame: Any, wanted: Mapping[str, Any]) -> Any:
    """Give the wanted columns under the names of their roles."""
    table: Any = nw.from_native(frame, pass_through=True)
    if not isinstance(table, nw.DataFrame | nw.LazyFrame):
        raise TypeError(
            f"from_frame takes a data frame, not a {type(frame).__name__}. For a file use "
            "read(path), and for arrays confusion_matrix(y_true, y_pred)."
        )
    names = table.collect_schema().names()
    for name in wanted.values():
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
    table = table.select(nw.nth(names.index(name)).alias(role) for role, name in wanted.items())
    for role, dtype in table.collect_schema().items():
        if dtype.is_nested():
            raise TypeError(
                f"The column {wanted[role]!r} holds several values a row ({dtype}). Reduce them "
                "to one label, such as their argmax, or use confusion_matrix."
            )
    if table.implementation.is_pyarrow():  # which cannot group chunks that are coded differently
        return nw.from_native(table.to_native().unify_dictionaries())
    return table


def _check_numeric(dtype: Any, name: str, meant: str) -> None:
    if not (dtype.is_numeric() or dtype == nw.Boolean):
        raise TypeError(f"The column {name!r} holds {dtype}, not {meant}. Cast it to numbers.")


def _cut(role: str, threshold: float) -> nw.Expr:
    """Give 1 for a score above the threshold, 0 for one that is not, and -1 for none."""
    score = nw.col(role).cast(nw.Float64)
    # Some engines sort NaN above every number, and others compare it as false.
    is_missing = score.is_null() | score.is_nan()
    side = (score > threshold).fill_null(False).cast(nw.Int8)
    return nw.when(is_missing).then(-1).otherwise(side).alias(role)


def _check_few(rows: Any, roles: list[str], options: Options) -> None:
    for role in roles:
        check_few(role, list(map(to_label, rows[role].unique().to_list())), options)
