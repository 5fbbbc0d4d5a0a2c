"""Read a confusion matrix from a file of predictions or a ready matrix."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias, overload

from cmplot.core.crosstab.items import NotAMatrixError
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.orientation import find_orientation
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.io.cells import parse_arguments
from cmplot.io.columns import choose_columns, find_header
from cmplot.io.counting import compare_models, count_models
from cmplot.io.formats import naming_file, open_sources
from cmplot.io.matrix import find_matrix
from cmplot.io.options import ReadOptions
from cmplot.io.predictions import PredictionsFile
from cmplot.io.source import ItemColumns, NotATableError, Source
from cmplot.io.tally import Progress
from cmplot.stats.normalization import ValueKind
from cmplot.utils.messages import preview

PathLike: TypeAlias = str | os.PathLike[str]

_FOR_PREDICTIONS = (
    "actual",
    "predicted",
    "weight",
    "count",
    "by",
    "subject",
    "ignore",
    "threshold",
    "header",
)
_FOR_A_MATRIX = ("rows", "values", "blank")


class Reading(NamedTuple):
    """What a file holds, and a description of how it was understood."""

    result: Any
    description: str


@overload
def read(path: PathLike, *, by: None = None, **options: Any) -> ConfusionMatrix: ...
@overload
def read(path: PathLike, *, by: str, **options: Any) -> dict[Label, ConfusionMatrix]: ...
def read(  # type: ignore[misc]
    path: PathLike,
    *,
    actual: str | None = None,
    predicted: str | Sequence[str] | None = None,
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
    actual : str, optional
        The column of actual labels. By default, one with a usual name, such as y_true.
    predicted : str or list of str, optional
        The column of predicted labels, or of scores if `threshold` is given. By default, one with
        a usual name, such as y_pred. A list names one column of probabilities for each class, of
        which the highest is the prediction.
    weight : str, optional
        A column of sample weights. A weighted matrix has no intervals.
    count : str or False, optional
        The column that says how many items each row stands for. By default, one with a name
        such as "count"; with False, none.
    by : str, optional
        A column of groups, such as a site or a fold, with at most 1,000 values.
    subject : str, optional
        A column with the patient, image or sentence that each item came from. Intervals then treat
        subjects as the independent units.
    classes, ignore, threshold, positive, background, abstain
        As for `confusion_matrix`.
    header : bool
        False for predictions without a header, whose columns are then "1", "2", ...
    rows : {"actual", "predicted"}, optional
        What a ready matrix's rows are. By default, what its labels say, or else actual. Passing
        it also states that the file is a matrix.
    values : {"auto", "counts", "true", "pred", "all"}
        What a ready matrix holds, as for `ConfusionMatrix`.
    blank : float, optional
        The value of a ready matrix's empty cells, which are otherwise an error.
    sheet : str, optional
        The sheet of a workbook that has several tables.
    encoding : str, optional
        The encoding of a text file that is not UTF-8.
    delimiter, decimal : str, optional
        The character between cells, and the decimal mark, if the file does not show them.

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
    return read_file(arguments.pop("path"), ReadOptions(**arguments)).result


def read_file(path: PathLike, options: ReadOptions, progress: Progress | None = None) -> Reading:
    """Do what `read` does, and also describe how the file was understood."""

    def read_source(source: Source) -> Reading:
        header = find_header(source, options)
        if matrix := _read_matrix(source, header, options):
            return matrix
        columns = _choose_columns(source, header, [options.predicted], options)
        (result,) = count_models(*PredictionsFile(source, columns, options).read(progress))
        return Reading(result, _describe(columns, options))

    return _read_one_table(path, options, read_source)


def read_models(
    path: PathLike,
    options: ReadOptions,
    columns: Sequence[str | Sequence[str]],
    *,
    paired: bool = False,
    progress: Progress | None = None,
) -> Reading:
    """Read several models' predictions from one file, in one pass.

    Each entry of `columns` is a value for `predicted`. The result is ``{entry: matrix}``, with a
    list of names as a tuple; or, if `paired`, the `Comparison` of the two entries. With `by`, a
    dict of groups takes the place of each matrix or comparison.
    """
    options = replace(options, predicted=columns[0])
    keys = [entry if isinstance(entry, str) else tuple(entry) for entry in columns]

    def read_source(source: Source) -> Reading:
        chosen = _choose_columns(source, find_header(source, options), columns, options)
        rows, parsed = PredictionsFile(source, chosen, options).read(progress)
        if paired:
            return Reading(compare_models(rows, parsed), _describe(chosen, options))
        results = dict(zip(keys, count_models(rows, parsed), strict=True))
        return Reading(results, _describe(chosen, options))

    return _read_one_table(path, options, read_source)


def _read_one_table(
    path: PathLike, options: ReadOptions, read_source: Callable[[Source], Reading]
) -> Reading:
    """Open a file and read its only table, skipping any sheets of notes."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"read takes the path of a file, not a {type(path).__name__}. "
            "For a data frame, use from_frame(frame, actual, predicted)."
        )
    with naming_file(file := Path(path).expanduser()):
        tables: dict[str, Reading | Exception] = {}
        notes: list[tuple[int, Exception]] = []
        for sheet, source in open_sources(file, options).items():
            try:
                result, description = read_source(source)
                tables[sheet] = Reading(result, f"sheet {sheet!r}, " * bool(sheet) + description)
            except NotATableError as error:
                notes.append((sum(map(len, source.head)), error))
            except (TypeError, ValueError) as error:
                tables[sheet] = error
        if len(tables) > 1:
            raise ValueError(
                f"Several sheets hold a table: {preview(tables, 20)}. "
                f"Choose one, such as sheet={next(iter(tables))!r}."
            )
        # If no sheet is a table, the fullest one was probably meant to be.
        outcome = tables.popitem()[1] if tables else max(notes, key=lambda note: note[0])[1]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome


def _read_matrix(source: Source, header: int | None, options: ReadOptions) -> Reading | None:
    """Read the source as a ready matrix, or return None if it is not one."""
    is_saved = isinstance(source.matrix, ConfusionMatrix)
    if options.given("actual", "predicted", "header") and not is_saved:
        return None
    table = find_matrix(source, options, header) if source.matrix is None else source.matrix
    if table is None:
        return None
    if options.classes is not None:  # a class may then be given as the text of its id
        options = parse_arguments(options, ())
    keywords = options.select("classes", "rows", "values", "positive", "background", "abstain")
    try:
        cm = ConfusionMatrix(table, **keywords)
    except NotAMatrixError:
        return None
    _check_not_given(options, _FOR_PREDICTIONS, "It holds a matrix", "predictions")
    rows: str | None = options.rows
    if not rows and isinstance(table, LabelledTable) and (found := find_orientation(table)):
        rows = f"{found.rows} (from {found.evidence!r})"
    if source.rows_question and not rows:
        raise ValueError(source.rows_question)
    return Reading(cm, f"a matrix, rows are {rows or 'actual'}")


def _choose_columns(
    source: Source, header: int | None, models: Sequence[Any], options: ReadOptions
) -> ItemColumns:
    columns = choose_columns(source, header, list(map(options.model_columns, models)), options)
    _check_not_given(options, _FOR_A_MATRIX, "It holds predictions", "a saved matrix")
    return columns


def _check_not_given(options: ReadOptions, names: Sequence[str], found: str, meant: str) -> None:
    if given := options.given(*names):
        raise ValueError(f"{found}, and {given[0]}= is only for {meant}. Leave it out.")


def _describe(columns: ItemColumns, options: ReadOptions) -> str:
    def describe_model(model: tuple[int, ...]) -> str:
        names = preview(columns.names[column] for column in model)
        return f"the highest of {names}" if len(model) > 1 else names

    predicted = ", ".join(map(describe_model, columns.models))
    if options.threshold is not None:
        predicted += f" above {options.threshold:g}"
    parts = [f"actual from {columns.names[columns.actual]!r}", f"predicted from {predicted}"]
    amounts = "counts" if options.weight is None else "weights"
    others = {"groups": columns.by, "subjects": columns.subject, amounts: columns.amount}
    parts += [f"{what} from {columns.names[j]!r}" for what, j in others.items() if j is not None]
    return ", ".join(parts)
