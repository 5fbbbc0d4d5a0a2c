"""Count the predictions in a data frame, grouping its rows in the frame's own engine."""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from numbers import Number
from typing import Any, Literal, overload

import narwhals.stable.v2 as nw
import numpy as np

from cmplot.core.crosstab.names import name_key
from cmplot.core.labels import MAX_DISTINCT, Label, check_label_count, to_label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.thresholds import round_threshold
from cmplot.io.cells import clean_text
from cmplot.io.columns import (
    ALL_COUNT_NAMES,
    NO_PAIR_REPEATS,
    SAMPLE_ROWS,
    ask_about_counts,
    check_no_count_column,
)
from cmplot.io.counting import (
    SCORE_OF_CODE,
    SUM_TOLERANCE,
    GroupedRows,
    ModelColumn,
    check_group_count,
    count_models,
    find_highest,
)
from cmplot.io.options import ReadOptions
from cmplot.utils.blocks import Array
from cmplot.utils.messages import did_you_mean, preview

MAX_FETCHED_ROWS = 20_000_000  # so that a column of ids cannot bring a cluster's data here


@overload
def from_frame(
    frame: Any, actual: str, predicted: str | Sequence[str], *, by: None = None, **counting: Any
) -> ConfusionMatrix: ...
@overload
def from_frame(
    frame: Any, actual: str, predicted: str | Sequence[str], *, by: str, **counting: Any
) -> dict[Label, ConfusionMatrix]: ...
def from_frame(  # type: ignore[misc]
    frame: Any,
    actual: str,
    predicted: str | Sequence[str],
    *,
    weight: str | None = None,
    count: str | Literal[False] | None = None,
    by: str | None = None,
    subject: str | None = None,
    classes: Any = None,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
    background: Label = None,
    abstain: Label = None,
) -> Any:
    """Count the predictions in a data frame, however large.

    The frame's own engine groups the rows, and only the distinct ones are fetched.

    Parameters
    ----------
    frame : data frame
        Of pandas, polars (eager or lazy), Arrow, DuckDB, Dask or PySpark.
    actual : str
        The column of actual labels.
    predicted : str or list of str
        The column of predicted labels, or of scores if `threshold` is given. A list names one
        column of probabilities for each class, of which the highest is the prediction.
    weight : str, optional
        A column of sample weights. A weighted matrix has no intervals.
    count : str or False, optional
        A column that says how many items each row stands for. False says that there is none.
    by : str, optional
        A column of groups, such as a site or a fold, with at most 1,000 values.
    subject : str, optional
        A column with the patient, image or sentence that each item came from. Intervals then treat
        subjects as the independent units.
    classes, ignore, threshold, positive, background, abstain
        As for `confusion_matrix`.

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
    table: Any = nw.from_native(arguments.pop("frame"), pass_through=True)
    if not isinstance(table, nw.DataFrame | nw.LazyFrame):
        raise TypeError(
            f"from_frame takes a data frame, not a {type(frame).__name__}. For a file use "
            "read(path), and for arrays confusion_matrix(y_true, y_pred)."
        )
    options = ReadOptions(**arguments)
    return count_models(_group_rows(table, options), options)[0]


def _group_rows(frame: Any, options: ReadOptions) -> GroupedRows:
    """Group the frame in one pass, since it may be a stream, and fetch the distinct rows."""
    predicted = options.model_columns(options.predicted)
    amount = options.count_column if options.weight is None else options.weight
    scores = {f"predicted{i or ''}": name for i, name in enumerate(predicted)}
    optional = {"by": options.by, "subject": options.subject, "amount": amount}
    names = {"actual": options.actual, **scores}
    names |= {role: name for role, name in optional.items() if name is not None}
    table = _select(frame, names)
    keys = [role for role in ("actual", "predicted", "by", "subject") if role in names]

    summed = []
    if len(predicted) > 1:
        is_lazy = isinstance(table, nw.LazyFrame)
        take_highest = _take_highest_lazily if is_lazy else _take_highest_in_memory
        table = _to_floats(table, scores, "the probabilities that a list in predicted= stands for")
        table = take_highest(table, list(scores))
        summed += ["not_one", "not_whole"]
    elif options.threshold is not None:
        threshold = round_threshold(options.threshold, table.collect_schema()["predicted"])
        table = _apply_threshold(_to_floats(table, scores, "scores for a threshold"), threshold)
    if amount is not None:
        table = _prepare_amounts(table, amount, is_count=options.weight is None)
        summed += ["amount", "exact", "invalid"]
    groups = table.group_by(keys).agg(*(nw.col(name).sum() for name in summed), n=nw.len())
    rows = groups.head(MAX_FETCHED_ROWS + 1).lazy().collect()
    _check_rows(rows, options)

    if amount is None and options.count is None and _may_be_grouped(rows):
        has_scores = len(predicted) > 1 or options.threshold is not None
        _check_no_counts(frame, names, has_scores=has_scores)
    totals = rows["n"].to_numpy() if amount is None else _read_totals(rows, amount, options)
    columns = {role: _to_native(rows[role], table) for role in keys}
    if len(predicted) > 1:
        flags = (not rows[name].max() for name in ("not_one", "not_whole"))
        model = ModelColumn(predicted, rows["predicted"].to_numpy(), *flags)
    elif options.threshold is not None:
        model = ModelColumn(predicted, SCORE_OF_CODE[rows["predicted"].to_numpy()])
    else:
        model = ModelColumn(predicted, columns["predicted"])
    return GroupedRows(
        columns["actual"], [model], totals, columns.get("by"), columns.get("subject")
    )


def _select(frame: Any, wanted: Mapping[str, Any]) -> Any:
    """Return the wanted columns, renamed to their roles."""
    names = frame.collect_schema().names()
    position = {name: i for i, name in enumerate(names)}
    for name in wanted.values():
        if name not in position:
            raise ValueError(
                f"The frame has no column {name!r}.{did_you_mean(name, names)} "
                f"Its columns are {preview(names, 20)}."
            )
    table = frame.select(nw.nth(position[name]).alias(role) for role, name in wanted.items())
    for role, dtype in table.collect_schema().items():
        if dtype.is_nested():
            raise TypeError(
                f"The column {wanted[role]!r} holds several values a row ({dtype}). Split it into "
                "one column for each class, and list those as predicted."
            )
    if table.implementation.is_pyarrow():  # it cannot group chunks with different dictionaries
        return nw.from_native(table.to_native().unify_dictionaries())
    return table


def _to_floats(table: Any, names: Mapping[str, Any], purpose: str) -> Any:
    """Cast these columns to float64, or raise TypeError if they are not numbers."""
    schema, columns = table.collect_schema(), []
    for role, name in names.items():
        dtype, column = schema[role], nw.col(role)
        if dtype == nw.Object:  # pandas keeps Decimals so
            is_numeric = all(isinstance(x, Number | None) for x in table[role].head(100))
        else:
            is_numeric = dtype.is_numeric() or dtype == nw.Boolean
        if not is_numeric:
            raise TypeError(
                f"The column {name!r} holds {dtype}, not {purpose}. Cast it to numbers."
            )
        if table.implementation.is_pyarrow() and dtype.is_integer():
            # Arrow refuses to round an integer above 2^53 unless it is told to.
            floats = table[role].to_native().cast("float64", safe=False)
            table = table.with_columns(nw.from_native(floats, series_only=True).alias(role))
        elif dtype == nw.Decimal:
            # Arrow casts the decimal 0.3 to 0.30000000000000004, but reads the text exactly.
            columns.append(column.cast(nw.String).cast(nw.Float64))
        elif dtype != nw.Float64:
            columns.append(column.cast(nw.Float64))
    return table.with_columns(columns) if columns else table


def _is_missing(value: nw.Expr, table: Any) -> nw.Expr:
    """Return whether a float is null or NaN. Engines disagree on how NaN compares."""
    if table.implementation.is_duckdb():
        # DuckDB takes isnan(x) to be false from a Parquet file's statistics (duckdb/duckdb#25521).
        # The text of a value still shows NaN. That is slow, so finite values skip it.
        is_nan = value.cast(nw.String).str.ends_with("nan")
        return value.is_null() | nw.when(value - value == 0).then(False).otherwise(is_nan)
    return value.is_null() | value.is_nan()


def _apply_threshold(table: Any, threshold: float) -> Any:
    """Replace each score with its code in `SCORE_OF_CODE`."""
    score = nw.col("predicted")
    is_above = (score > threshold).fill_null(False).cast(nw.Int8)
    return table.with_columns(
        predicted=nw.when(_is_missing(score, table)).then(2).otherwise(is_above).cast(nw.Int8)
    )


def _take_highest_in_memory(table: Any, columns: list[str]) -> Any:
    """Add "predicted", "not_one" and "not_whole", as `find_highest` gives them."""
    positions, sum_to_one, are_whole = find_highest(table.select(columns).to_numpy())
    predicted = nw.new_series("predicted", positions, backend=table.implementation)
    flags = {"not_one": nw.lit(int(not sum_to_one)), "not_whole": nw.lit(int(not are_whole))}
    return nw.maybe_reset_index(table.drop(columns)).with_columns(predicted, **flags)


def _take_highest_lazily(table: Any, columns: list[str]) -> Any:
    """Do what `_take_highest_in_memory` does, in expressions that the engine runs."""
    scores, n = list(map(nw.col, columns)), len(columns)
    table = table.with_columns(
        highest=_combine(nw.max_horizontal, scores),
        total=_combine(nw.sum_horizontal, scores),
        has_null=_combine(nw.max_horizontal, [score.is_null().cast(nw.Int8) for score in scores]),
    )
    highest, total = nw.col("highest"), nw.col("total")
    # A column that is not the highest gets a position past the end.
    positions = [(s != highest).cast(nw.Int32) * n + i for i, s in enumerate(scores)]
    not_one = ((total - 1).abs() > SUM_TOLERANCE) & ((total / 100 - 1).abs() > SUM_TOLERANCE)
    not_whole = (highest != highest.round()) | (total != total.round())
    table = table.with_columns(
        missing=(nw.col("has_null") > 0) | _is_missing(total, table),
        position=_combine(nw.min_horizontal, positions),
    )
    return table.with_columns(
        predicted=nw.when("missing").then(-1).otherwise("position").cast(nw.Int32),
        not_one=(not_one & ~nw.col("missing")).cast(nw.Int64),
        not_whole=(not_whole & ~nw.col("missing")).cast(nw.Int64),
    )


def _combine(function: Callable[..., nw.Expr], terms: list[nw.Expr]) -> nw.Expr:
    """Apply a function across many columns, in two levels, since SQL engines limit nesting."""
    size = math.isqrt(len(terms)) + 1
    return function(function(terms[i : i + size]) for i in range(0, len(terms), size))


def _prepare_amounts(table: Any, name: str, *, is_count: bool) -> Any:
    """Add the columns "amount" (floats), "exact" (for integers above 2^53) and "invalid"."""
    dtype = table.collect_schema()["amount"]
    is_wide_integer = is_count and dtype in (nw.Int64, nw.UInt64)
    table = table.with_columns(exact=nw.col("amount") if is_wide_integer else nw.lit(0))
    table = _to_floats(table, {"amount": name}, "weights or counts")
    # A sum alone would skip missing amounts and hide negative ones.
    amount = nw.col("amount")
    is_valid = (amount >= 0) & (amount < math.inf)
    if is_count and not dtype.is_integer():
        is_valid &= amount == amount.round()
    return table.with_columns(invalid=(~is_valid.fill_null(False)).cast(nw.Int64))


def _read_totals(rows: Any, name: str, options: ReadOptions) -> Array:
    totals: Array = rows["amount"].to_numpy()
    if rows["invalid"].max() or np.isnan(totals).any():
        raise ValueError(
            f"The column {name!r} has a value that is negative, infinite or missing"
            + (", or not a whole number" if options.weight is None else "")
            + ". Drop or correct such rows."
        )
    if 2**53 <= totals.sum() < 2**62 and rows["exact"].max():
        return np.array(list(map(int, rows["exact"].to_list())))
    return totals


def _check_rows(rows: Any, options: ReadOptions) -> None:
    """Raise ValueError if there are no rows, a group is missing, or a limit is exceeded."""
    if not len(rows):
        raise ValueError("The frame has no rows. Pass at least one item.")
    if options.by is not None:
        check_group_count(len(rows["by"].unique().drop_nulls()), options)
        if rows["by"].null_count():
            raise ValueError(
                f"The column {options.by!r} has missing values. Drop those rows, or give them a "
                "group."
            )
    if len(rows) > MAX_FETCHED_ROWS:
        for role, name in (("actual", "y_true"), ("predicted", "y_pred")):
            labels = rows[role].unique().head(2 * MAX_DISTINCT).to_list()
            check_label_count(list(map(to_label, labels)), name)
        raise ValueError(
            f"The frame has more than {MAX_FETCHED_ROWS:,} distinct rows of labels, groups and "
            "subjects, which is the limit. Count it in parts, and add the matrices."
        )


def _may_be_grouped(rows: Any) -> bool:
    """Return True if no row repeats, unless that is only because each has its own subject."""
    if rows["n"].max() > 1:
        return False
    return "subject" not in rows.columns or rows["subject"].n_unique() < len(rows)


def _check_no_counts(frame: Any, used: Mapping[str, Any], *, has_scores: bool) -> None:
    """Ask about the result of `value_counts` or the like, whose rows would each count once."""
    schema = frame.collect_schema()
    unused = [name for name in schema if name not in used.values()]
    numeric = [name for name in unused if schema[name].is_numeric()]
    for name in numeric:
        if name_key(str(name)) in ALL_COUNT_NAMES:
            raise ask_about_counts(name, NO_PAIR_REPEATS)
    if numeric and not has_scores:
        try:
            sample = frame.head(SAMPLE_ROWS).lazy().collect().to_dict(as_series=False)
        except Exception as error:  # a stream cannot be read again, and engines differ in the error
            raise ask_about_counts(numeric[0], NO_PAIR_REPEATS) from error
        if not sample[used["actual"]]:  # or they return no rows the second time
            raise ask_about_counts(numeric[0], NO_PAIR_REPEATS)
        texts = {name: list(map(clean_text, values)) for name, values in sample.items()}
        check_no_count_column({name: texts[name] for name in unused}, texts[used["actual"]])


def _to_native(column: Any, table: Any) -> Any:
    """Return the engine's own column, which keeps a categorical's order."""
    is_pandas = table.implementation.is_pandas()
    if is_pandas and isinstance(first := table.to_native()[column.name].iloc[0], Enum):
        # pandas groups the members of a StrEnum or an IntEnum as plain values.
        members = {member: member for member in type(first)}
        return [members.get(value, value) for value in column]
    return column.to_native()
