"""Lay JSON out as rows: a list of records, whole columns, or a matrix beside its labels."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import Any

from cmplot.core.crosstab.headings import squash_name
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.storage import is_stored, read_stored
from cmplot.io.source import Row, Source, batch_rows
from cmplot.io.text import TextFile

_MATRIX_KEY = re.compile(r"(conf(usion)?)?mat(rix)?|confusion|cm")
_LABELS_KEY = re.compile(r"(class|target|display)?(labels|names)|labelnames|classes|categories")
_KEYS_WITHIN = 1000  # records
_MOST_DEPTH = 4


def parse_json(text: str, subject: str = "It") -> Any:
    """Read one JSON value."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{subject} is not valid JSON ({error}). Save it again.") from None


def open_json_lines(file: TextFile) -> Source:
    """Give the rows of a file with an object or an array on each line."""
    return _open_records(
        lambda: (
            parse_json(line, f"Line {number:,}") if line.strip() else []
            for number, line in enumerate(file.read_lines(), 1)
        )
    )


def open_json(value: Any, by_pandas: bool) -> Source:
    """Give the rows of the one table in a JSON value."""
    if is_stored(value):
        return Source(list, ready=read_stored(value, ConfusionMatrix._of))
    if not isinstance(value, dict):
        return _open_records(lambda: value if isinstance(value, list) else [value])
    found = list(_find_matrices(value, _MOST_DEPTH))
    if len(found) > 1:
        raise ValueError(f"It holds {len(found)} matrices. Save the one you want on its own.")
    if found:
        parent, matrix = found[0]
        return (
            open_json(matrix, False) if isinstance(matrix, dict) else _open_matrix(parent, matrix)
        )
    if _is_list_of(value.get("data"), list) and isinstance(value.get("columns"), list):
        index = value.get("index") or [None] * len(value["data"])  # pandas' orient="split"
        return _open_rows([["", *value["columns"]], *_name_rows(index, value["data"])])
    if len(lists := [each for each in value.values() if _is_list_of(each, dict)]) == 1:
        return _open_records(lambda: lists[0])
    if columns := {key: each for key, each in value.items() if isinstance(each, list)}:
        # A short list may be a setting. If it is a column of labels, some will be missing.
        return _open_rows([list(columns), *zip_longest(*columns.values())])
    if not _is_list_of(list(value.values()), dict):
        return _open_records(lambda: [value])
    keys = dict.fromkeys(chain.from_iterable(value.values()))
    rows = [[key, *(column.get(key) for column in value.values())] for key in keys]
    source = _open_rows([["", *value], *rows])
    if not by_pandas:
        source.doubt = (
            "It is an object of objects, and nothing says which keys are actual. Pass "
            'rows="actual" if the inner ones are, or rows="predicted" if the outer ones are.'
        )
    return source


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _find_matrices(parent: dict[str, Any], depth: int) -> Iterator[tuple[dict[str, Any], Any]]:
    """Yield each value whose key calls it a matrix, with the object that holds it."""
    for key, value in parent.items():
        is_table = isinstance(value, dict) or _is_list_of(value, list)
        if is_table and _MATRIX_KEY.fullmatch(squash_name(key)):
            yield parent, value
        elif depth and isinstance(value, dict):
            yield from _find_matrices(value, depth - 1)


def _open_matrix(parent: dict[str, Any], matrix: list[list[Any]]) -> Source:
    notes = [[f"{key}: {value}"] for key, value in parent.items() if isinstance(value, str)]
    lists = [value for key, value in parent.items() if _LABELS_KEY.fullmatch(squash_name(key))]
    if not (lists := [each for each in lists if isinstance(each, list)]):
        return _open_rows([*notes, *matrix])
    labels = max(lists, key=lambda each: _is_list_of(each, str))  # names say more than ids
    return _open_rows([*notes, ["", *labels], *_name_rows(labels, matrix)])


def _name_rows(labels: list[Any], rows: list[list[Any]]) -> list[list[Any]]:
    if len(labels) != len(rows):
        raise ValueError(f"It has {len(labels):,} labels for {len(rows):,} rows. Give one a row.")
    return [[label, *row] for label, row in zip(labels, rows, strict=True)]


def _open_rows(rows: list[Any]) -> Source:
    return Source(lambda: batch_rows(rows), typed=True, first_number=0)


def _open_records(read_records: Callable[[], Iterable[Any]]) -> Source:
    first = [each for each in islice(read_records(), _KEYS_WITHIN) if isinstance(each, dict)]
    keys = list(dict.fromkeys(chain.from_iterable(first)))

    def read_rows() -> Iterator[Row]:
        if keys:
            yield keys
        for record in read_records():
            if isinstance(record, dict):
                yield list(map(record.get, keys))
            else:
                yield record if isinstance(record, list) else [record]

    return Source(lambda: batch_rows(read_rows()), typed=True, first_number=0 if keys else 1)
