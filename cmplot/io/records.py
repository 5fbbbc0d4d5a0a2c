"""Read JSON as rows: a list of records, whole columns, or a matrix with its labels."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any

from cmplot.core.crosstab.names import name_key
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.storage import is_stored, read_stored
from cmplot.io.source import Row, Source
from cmplot.io.text import SMALL_BLOCK, TextFile, read_block, split_lines

_MATRIX_KEY = re.compile(r"(conf(usion)?)?mat(rix)?|confusion|cm")
_LABELS_KEY = re.compile(r"(class|target|display)?(labels|names)|labelnames|classes|categories")
_KEY_RECORDS = 1000  # a record may omit a key, so this many are searched for the columns
_MAX_DEPTH = 4  # of the objects that are searched for a matrix


def parse_json(text: str, what: str = "It") -> Any:
    """Parse one JSON value. `what` names the text in the error message."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{what} is not valid JSON ({error}). Save it again.") from None


def open_json_lines(file: TextFile) -> Source:
    """Open a file with one object or array on each line."""

    def read_records() -> Iterator[Any]:
        first = 1
        with file.open() as (text, _):
            while block := read_block(text, SMALL_BLOCK):
                lines = split_lines(block)
                yield from _parse_lines(lines, first)
                first += len(lines)

    return _open_records(read_records)


def _parse_lines(lines: list[str], first: int) -> list[Any]:
    try:  # one call for all the lines is three times as fast
        records: list[Any] = json.loads(f"[{','.join(lines)}]")
        if len(records) == len(lines):
            return records
    except (ValueError, RecursionError):
        pass
    numbered = enumerate(lines, first)
    return [parse_json(line, f"Line {n:,}") if line.strip() else [] for n, line in numbered]


def open_json(value: Any, *, from_pandas: bool = False) -> Source:
    """Open the one table in a JSON value."""
    if is_stored(value):
        return Source(list, matrix=read_stored(value, ConfusionMatrix._of))
    if not isinstance(value, dict):
        return _open_records(lambda: value if isinstance(value, list) else [value])
    matrices = list(_find_matrices(value, _MAX_DEPTH))
    if len(matrices) > 1:
        raise ValueError(f"It holds {len(matrices)} matrices. Save the one you want on its own.")
    if matrices:
        parent, matrix = matrices[0]
        return open_json(matrix) if isinstance(matrix, dict) else _open_matrix(parent, matrix)
    if _is_list_of(value.get("data"), list) and isinstance(value.get("columns"), list):
        index = value.get("index") or [None] * len(value["data"])  # pandas' orient="split"
        return _open_rows([["", *value["columns"]], *_name_rows(index, value["data"])])
    if len(lists := [each for each in value.values() if _is_list_of(each, dict)]) == 1:
        return _open_records(lambda: lists[0])
    if columns := {key: each for key, each in value.items() if isinstance(each, list)}:
        # A shorter list may be a setting. If it is a column of labels, the gaps are reported.
        return _open_rows([list(columns), *zip_longest(*columns.values())])
    if _is_list_of(list(value.values()), dict):
        return _open_nested(value, from_pandas=from_pandas)
    return _open_records(lambda: [value])


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _find_matrices(parent: dict[str, Any], depth: int) -> Iterator[tuple[dict[str, Any], Any]]:
    """Yield each value whose key calls it a matrix, with the object that holds it."""
    for key, value in parent.items():
        is_table = isinstance(value, dict) or _is_list_of(value, list)
        if is_table and _MATRIX_KEY.fullmatch(name_key(key)):
            yield parent, value
        elif depth and isinstance(value, dict):
            yield from _find_matrices(value, depth - 1)


def _open_matrix(parent: dict[str, Any], matrix: list[list[Any]]) -> Source:
    # Text beside the matrix, such as "rows": "predicted", may give its orientation.
    notes = [[f"{key}: {value}"] for key, value in parent.items() if isinstance(value, str)]
    lists = [
        value
        for key, value in parent.items()
        if isinstance(value, list) and _LABELS_KEY.fullmatch(name_key(key))
    ]
    if not lists:
        return _open_rows([*notes, *matrix])
    labels = max(lists, key=lambda each: _is_list_of(each, str))  # prefer names to ids
    return _open_rows([*notes, ["", *labels], *_name_rows(labels, matrix)])


def _open_nested(columns: dict[str, dict[str, Any]], *, from_pandas: bool) -> Source:
    """Open an object of objects as pandas does, with the outer keys as columns."""
    keys = dict.fromkeys(chain.from_iterable(columns.values()))
    rows = [[key, *(column.get(key) for column in columns.values())] for key in keys]
    source = _open_rows([["", *columns], *rows])
    if not from_pandas:
        source.rows_question = (
            "It is an object of objects, and nothing says which keys are actual. Pass "
            'rows="actual" if the inner ones are, or rows="predicted" if the outer ones are.'
        )
    return source


def _name_rows(labels: list[Any], rows: list[list[Any]]) -> list[list[Any]]:
    if len(labels) != len(rows):
        raise ValueError(f"It has {len(labels):,} labels for {len(rows):,} rows. Save one a row.")
    return [[label, *row] for label, row in zip(labels, rows, strict=True)]


def _open_rows(rows: list[Any]) -> Source:
    return Source(lambda: rows, typed=True, first_row_number=0)


def _open_records(read_records: Callable[[], Iterable[Any]]) -> Source:
    first = [each for each in islice(read_records(), _KEY_RECORDS) if isinstance(each, dict)]
    keys = list(dict.fromkeys(chain.from_iterable(first)))

    def read_rows() -> Iterator[Row]:
        if keys:
            yield keys
        for record in read_records():
            if isinstance(record, dict):
                yield list(map(record.get, keys))
            else:
                yield record if isinstance(record, list) else [record]

    return Source(read_rows, typed=True, first_row_number=0 if keys else 1)
