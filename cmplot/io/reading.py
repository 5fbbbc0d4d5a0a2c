"""Read a confusion matrix from a file of predictions or a saved matrix."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, overload

from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.listing import NotAMatrixError
from cmplot.core.crosstab.orientation import find_rows
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.block import find_matrix
from cmplot.io.columns import choose_columns, find_header
from cmplot.io.formats import naming_file, open_sources
from cmplot.io.items import Progress
from cmplot.io.labels import spell_options
from cmplot.io.options import Options
from cmplot.io.predictions import count_predictions
from cmplot.io.source import NotATableError, Source
from cmplot.stats.normalization import ValueKind
from cmplot.utils.messages import preview

_Path: TypeAlias = str | os.PathLike[str]
_FOR_ITEMS = ("actual", "predicted", "weight", "count", "by", "ignore", "threshold", "header")
_FOR_A_MATRIX = ("rows", "values", "blank")


class Reading(NamedTuple):
    """What `read` gives, and how the file was understood."""

    result: Any
    how: str


@overload
def read(path: _Path, *, by: None = None, **options: Any) -> ConfusionMatrix: ...
@overload
def read(path: _Path, *, by: str, **options: Any) -> dict[Label, ConfusionMatrix]: ...
def read(  # type: ignore[misc]
    path: _Path,
    *,
    actual: str | None = None,
    predicted: str | None = None,
    weight: str | None = None,
    count: str | Literal[False] | None = None,
    by: str | None = None,
    classes: Any = None,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
    background: Label = None,
    abstain: Label = None,
    header: bool = True,
    rows: Literal["actual", "predicted"] | None = None,
    values: ValueKind | Literal["auto"] = "auto",
    blank: float | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
) -> Any:
    """Read a file of predictions, a ready matrix, or what `ConfusionMatrix.save` wrote.

    Most files need no argument but the path. Where one is ambiguous, the error names the
    argument that settles it. Predictions are counted as they are read, so the file may be
    larger than memory.

    Parameters
    ----------
    path : str or path
        CSV, TSV or other text (also as .gz, .bz2 or .xz), JSON, a workbook, Parquet or .npy.
    actual, predicted : str, optional
        The columns of labels. By default, those with a usual name, such as y_true and y_pred.
    weight : str, optional
        A column of sample weights. A weighted matrix has no intervals.
    count : str or False, optional
        The column that says how many items each row stands for. By default, one with a name
        such as "count"; with False, none.
    by : str, optional
        A column of groups, such as a site or a fold, with at most 1,000 values.
    classes, ignore, threshold, positive, background, abstain
        As for `confusion_matrix`. With `threshold`, the predicted column holds scores.
    header : bool
        False for predictions without a header, whose columns are then "1", "2", ...
    rows : {"actual", "predicted"}, optional
        What a saved matrix's rows are. By default what its labels say, or else actual.
    values : {"auto", "counts", "true", "pred", "all"}
        What a saved matrix holds, as for `ConfusionMatrix`.
    blank : float, optional
        The value of a saved matrix's empty cells, which are otherwise an error.
    sheet : str, optional
        The sheet of a workbook that has several tables.
    encoding : str, optional
        The encoding of a text that is not UTF-8.
    delimiter, decimal : str, optional
        The character between a text's cells, and its decimal mark, if the file does not show them.

    Returns
    -------
    ConfusionMatrix or dict
        With `by`, ``{value: matrix}``. All the matrices have the same classes.

    Examples
    --------
    >>> from pathlib import Path
    >>> from cmplot import read
    >>> _ = Path("run.csv").write_text("id;Label;Prediction\\n1;cat;cat\\n2;dog;cat\\n3;dog;dog\\n")
    >>> read("run.csv")
    ConfusionMatrix: 2 classes, 3 items
    actual \\ predicted  cat  dog
    cat                   1    0
    dog                   1    1
    """
    arguments = dict(locals())
    return read_file(arguments.pop("path"), Options(**arguments)).result


def read_file(path: _Path, options: Options, progress: Progress | None = None) -> Reading:
    """Do the work of `read`. `progress` gets the rows so far, and their share of the file or 0."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"read takes the path of a file, not a {type(path).__name__}. "
            "For a data frame, use from_frame(frame, actual, predicted)."
        )
    with naming_file(file := Path(path).expanduser()):
        return _read_only_table(open_sources(file, options), options, progress)


def read_models(
    path: _Path,
    options: Options,
    columns: Sequence[str],
    *,
    paired: bool = False,
    progress: Progress | None = None,
) -> Reading:
    """Read several predicted columns as separate models: {column: matrix}, or a Comparison."""
    if paired:
        return read_file(path, replace(options, predicted=columns[0], after=columns[1]), progress)
    found = {name: read_file(path, replace(options, predicted=name), progress) for name in columns}
    return Reading({name: each.result for name, each in found.items()}, found[columns[0]].how)


def _read_only_table(
    sources: dict[str, Source], options: Options, progress: Progress | None
) -> Reading:
    """Read the one source that holds a table, passing over sheets of notes."""
    tables: dict[str, Reading | Exception] = {}
    others: list[tuple[int, Exception]] = []
    for name, source in sources.items():
        try:
            result, how = _read_source(source, options, progress)
            tables[name] = Reading(result, f"sheet {name!r}, {how}" if name else how)
        except NotATableError as error:
            others.append((sum(map(len, source.head)), error))
        except (TypeError, ValueError) as error:
            tables[name] = error
    if len(tables) > 1:
        raise ValueError(
            f"Several sheets hold a table: {preview(tables, 20)}. "
            f"Choose one, such as sheet={next(iter(tables))!r}."
        )
    found = tables.popitem()[1] if tables else max(others, key=lambda each: each[0])[1]
    if isinstance(found, Exception):
        raise found
    return found


def _read_source(source: Source, options: Options, progress: Progress | None) -> Reading:
    for_items, header = options.list_given(*_FOR_ITEMS), find_header(source, options)
    is_stored = isinstance(source.ready, ConfusionMatrix)
    if is_stored or not options.list_given("actual", "predicted", "header"):
        table = source.ready if source.ready is not None else find_matrix(source, options, header)
        try:
            if table is not None:
                reading = _read_matrix(table, source, options)
                _check_none(for_items, "a matrix", "predictions")
                return reading
        except NotAMatrixError:
            pass  # perhaps items, whose columns the error below asks for
    columns = choose_columns(source, header, options)
    _check_none(options.list_given(*_FOR_A_MATRIX), "predictions", "a saved matrix")
    amount = "counts" if options.weight is None else "weights"
    words = {"by": "groups", "amount": amount, "after": "compared with those"}
    how = ", ".join(
        f"{words.get(role, role)} from {columns.get_name(role)!r}"
        + (f" above {options.threshold:g}" if role in options.list_scored() else "")
        for role in columns.roles
    )
    return Reading(count_predictions(source, columns, options, progress), how)


def _read_matrix(table: Any, source: Source, options: Options) -> Reading:
    is_labelled = isinstance(table, LabelledTable)
    hint = find_rows(table) if is_labelled and not options.rows else None
    if options.classes is not None:  # a class may then be typed as its id
        options = spell_options(options, ())
    given = options.collect("classes", "rows", "values", "positive", "background", "abstain")
    cm = ConfusionMatrix(table, **given)
    if source.doubt and not (options.rows or hint):
        raise ValueError(source.doubt)
    rows = f"{hint.rows} (from {hint.text!r})" if hint else options.rows or "actual"
    return Reading(cm, f"a matrix, rows are {rows}")


def _check_none(given: list[str], found: str, meant: str) -> None:
    if given:
        raise ValueError(f"It holds {found}, and {given[0]}= is only for {meant}. Leave it out.")
