"""Read a confusion matrix from a file of predictions or a saved matrix."""

import os
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.messages import preview
from cmplot.core.tables.rates import Values
from cmplot.io.cells import Amounts
from cmplot.io.formats import Npy, about, open_sources
from cmplot.io.headers import choose_columns, find_header, may_title_a_matrix, unknown_columns
from cmplot.io.layout import find_layout
from cmplot.io.matrices import from_bare, read_matrix
from cmplot.io.options import Options
from cmplot.io.predictions import Predictions, Progress
from cmplot.io.source import NotATableError, Source

_FOR_PREDICTIONS = ("actual", "predicted", "weight", "count", "ignore", "threshold", "header")
_FOR_A_MATRIX = ("rows", "values", "blank")


class Reading(NamedTuple):
    """A matrix, and how its file was understood."""

    matrix: ConfusionMatrix
    how: str


def read(
    path: str | os.PathLike[str],
    *,
    actual: str | None = None,
    predicted: str | None = None,
    weight: str | None = None,
    count: str | Literal[False] | None = None,
    classes: Any = None,
    ignore: Any = None,
    threshold: float | None = None,
    positive: Label = None,
    header: bool = True,
    rows: Literal["actual", "predicted"] | None = None,
    values: Values | Literal["auto"] = "auto",
    blank: float | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
) -> ConfusionMatrix:
    """Read a file of predictions, or a saved matrix.

    Most files need no argument but the path. Where one is ambiguous, the error names the
    argument that settles it. Predictions are counted as they are read, so the file may be
    larger than memory.

    Parameters
    ----------
    path : str or path
        CSV, TSV or other text (also as .gz, .bz2 or .xz), JSON Lines, a workbook, Parquet or .npy.
    actual, predicted : str, optional
        The columns of labels. By default, those with a usual name, such as y_true and y_pred.
    weight : str, optional
        A column of sample weights. A weighted matrix has no intervals.
    count : str or False, optional
        The column that says how many items each row stands for. By default, one with a name
        such as "count"; with False, none.
    classes, ignore, threshold, positive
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
    encoding, delimiter, decimal : str, optional
        The text's encoding, what parts its cells, and its decimal mark, if not as detected.

    Returns
    -------
    ConfusionMatrix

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
    return read_file(arguments.pop("path"), Options(**arguments)).matrix


def read_file(
    path: str | os.PathLike[str], options: Options, progress: Progress | None = None
) -> Reading:
    """Do the work of `read`. `progress` gets the rows so far, and their share of the file or 0."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"read takes the path of a file, not a {type(path).__name__}. "
            "For a data frame, use from_frame(frame, actual, predicted)."
        )
    file = Path(path).expanduser()
    with about(file):
        return _read_one_of(open_sources(file, options), options, progress)


def _read_one_of(
    sources: dict[str, Source], options: Options, progress: Progress | None
) -> Reading:
    """Read the only source that holds a table, passing over sheets of notes."""
    tables: dict[str, Reading | ValueError] = {}
    others: list[tuple[int, ValueError]] = []
    for name, source in sources.items():
        try:
            matrix, how = _read_source(source, options, progress)
            tables[name] = Reading(matrix, f"{source.detail}, {how}".removeprefix(", "))
        except NotATableError as error:
            others.append((sum(map(len, source.head)), error))
        except ValueError as error:
            tables[name] = error
    if len(tables) > 1:
        raise ValueError(
            f"Several sheets hold a table: {preview(tables, 20)}. "
            f"Choose one, such as sheet={next(iter(tables))!r}."
        )
    result = tables.popitem()[1] if tables else max(others, key=lambda each: each[0])[1]
    if isinstance(result, ValueError):
        raise result
    return result


def _read_source(source: Source, options: Options, progress: Progress | None) -> Reading:
    maybe_matrix = not options.given(*_FOR_PREDICTIONS)
    if maybe_matrix and isinstance(source, Npy) and source.is_square:
        rows = options.rows or "actual"
        return Reading(from_bare(source.array, [], rows, options), f"a matrix, rows are {rows}")
    header = find_header(source, options)
    maybe_titles = header is None or may_title_a_matrix(header, source)
    # An array has no header, though its first row of labels may look like one.
    maybe_titles &= not isinstance(source, Npy)
    if maybe_matrix and maybe_titles and (layout := find_layout(source)):
        matrix, how = read_matrix(layout, Amounts(options.decimal, source.decimal), options)
        return Reading(matrix, f"a matrix, {how}")
    if header is None:
        if not maybe_matrix and not options.given("actual", "predicted") and find_layout(source):
            raise _does_not_apply(options.given(*_FOR_PREDICTIONS), "a matrix", "predictions")
        raise unknown_columns(source, options)
    if given := options.given(*_FOR_A_MATRIX):
        raise _does_not_apply(given, "predictions", "a saved matrix")
    columns = choose_columns(header, options)
    how = f"actual from {columns.name(columns.actual)}, "
    how += f"predicted from {columns.name(columns.predicted)}"
    if options.threshold is not None:
        how += f" above {options.threshold:g}"
    if columns.amount is not None:
        how += f", {'weights' if options.weight else 'counts'} from {columns.name(columns.amount)}"
    return Reading(Predictions(source, columns, options).count(progress), how)


def _does_not_apply(given: list[str], found: str, meant: str) -> ValueError:
    return ValueError(f"It holds {found}, and {given[0]}= is only for {meant}. Leave it out.")
