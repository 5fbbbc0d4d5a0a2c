"""JSON Lines, and JSON lists."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from cmplot.io.source import Row, Source
from cmplot.io.text import TextFile


class Records(Source):
    """JSON objects or arrays, one a row: on a line each, or in one list."""

    def __init__(self, file: TextFile, *, whole: bool) -> None:
        self._file, self._whole = file, whole

    def _records(self) -> Iterator[Any]:
        if self._whole:
            value = _load(self._file.read(), "It")
            yield from value if isinstance(value, list) else [value]
            return
        with self._file.open() as (text, _):
            for number, line in enumerate(text, 1):
                yield _load(line, f"Line {number:,}") if line.strip() else []

    def rows(self) -> Iterator[Row]:
        first = [each for each in islice(self._records(), 1000) if isinstance(each, dict)]
        if len(first) == 1 and all(isinstance(cell, dict | list) for cell in first[0].values()):
            raise ValueError(
                "It holds whole columns in one object. Save an object for each item, as "
                '.to_json(path, orient="records") does, or save it as CSV.'
            )
        if keys := list(dict.fromkeys(chain.from_iterable(first))):
            self.first_number = 0
            yield keys
        for record in self._records():
            cells = map(record.get, keys) if isinstance(record, dict) else record
            if not isinstance(record, dict | list):
                cells = [record]
            yield [json.dumps(cell) if isinstance(cell, dict | list) else cell for cell in cells]


def _load(text: str, subject: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{subject} is not valid JSON ({error.msg}). Write one whole object a line, such as "
            '{"actual": "cat", "predicted": "dog"}.'
        ) from None
