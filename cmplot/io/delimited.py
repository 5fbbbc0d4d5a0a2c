"""Text with a delimiter between its cells."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from cmplot.io.source import HEAD_ROWS, Header, Row, Run, Source
from cmplot.io.text import TextFile

# In characters. A few hundred rows at a time stay in the cache, and out of the way of the garbage
# collector; but the more lines are compared, the more of them repeat.
_SHORT_RUN, _LONG_RUN = 1 << 13, 1 << 19


def find_delimiter(start: str) -> str:
    """Tell what parts the cells, from the start of a file."""
    from clevercsv import Detector

    # Detection is slow, and a few whole lines are enough for it.
    lines = start.replace("\0", "").splitlines(keepends=True)[: 2 * HEAD_ROWS]
    sample = "".join(lines[: max(5, 4000 * len(lines) // len("".join(lines) or " "))])
    dialect = Detector().detect(sample, delimiters=list(",;\t| "))
    return (dialect and dialect.delimiter) or ","


class Delimited(Source):
    """Cells between commas, semicolons, tabs, bars or spaces."""

    def __init__(self, file: TextFile, delimiter: str) -> None:
        self._file, self._delimiter = file, delimiter
        self.detail = "" if file.encoding.lower().startswith("utf") else f"as {file.encoding}"
        # Where decimals take a comma, spreadsheets part the cells with semicolons or tabs.
        self.decimal = None if delimiter in ";\t" else "."

    def _reader(self, lines: Iterable[str]) -> Any:
        if self._delimiter == " ":
            lines = (line.strip() + "\n" for line in lines)
        # Unless strict, a quote that is never closed would swallow the rows below it.
        return csv.reader(lines, delimiter=self._delimiter, skipinitialspace=True, strict=True)

    def rows(self) -> Iterator[Row]:
        number = 0
        with self._file.open() as (text, _):
            try:
                for row in self._reader(text):
                    number += 1
                    yield row
            except csv.Error as error:
                raise ValueError(
                    f"Row {number + 1:,} has a quotation mark out of place, or a cell too long "
                    f'({error}). Put quotes around the whole cell, and write each " in it twice.'
                ) from None

    def runs(self, header: Header, columns: Sequence[int]) -> Iterator[Run]:
        with self._file.open() as (text, raw):
            list(islice(self._reader(text), header.start))
            size = _SHORT_RUN
            try:
                while lines := text.readlines(size):
                    rows, repeats = self._parse(lines, text)
                    size = _LONG_RUN if repeats else _SHORT_RUN
                    run = self._cut(rows, repeats, header, columns)
                    yield run._replace(done=self._file.share(raw))
            except csv.Error:
                for _ in self.rows():  # fails too, and knows the row
                    pass
                raise

    def _parse(self, lines: list[str], rest: IO[str]) -> tuple[list[Row], list[int] | None]:
        """Split lines into rows. Lines that repeat, as bare pairs of labels do, are split once."""
        if lines[0] in lines[1:] or lines[-1] in lines[:-1]:
            repeats = Counter(lines)
            if not any(line.count('"') % 2 for line in repeats):  # no cell spans lines
                rows = list(self._reader(repeats))
                if len(rows) == len(repeats):
                    return rows, list(repeats.values())
        # Cells that span lines make these rows reach on into the rest of the file.
        return list(islice(self._reader(chain(lines, rest)), len(lines))), None
