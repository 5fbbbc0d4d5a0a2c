"""Text files: delimited tables, printed arrays and JSON."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from cmplot.io.source import HEAD_ROWS, Grid, Header, Row, Run, Source

_PACKERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
# What Excel, Notepad and PowerShell write. On a few words, a longer list gives worse guesses.
_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp1252",
    "cp1251",
    "cp932",
    "cp949",
    "gb18030",
)
_PRINTED = re.compile(
    r"\[\s*\[(?=\s*[-+.\dn])[^\[\]]*\](\s*,?\s*(\.\.\.,?\s*)?\[[^\[\]]*\])*,?\s*\]"
)
_PRINTED_START = re.compile(r"^[^\[\],;\t|\n]*\[\s*\[\s*[-+.\dn]", re.MULTILINE)
# In characters. A few hundred rows at a time stay in the cache, and out of the way of the garbage
# collector; but the more lines are compared, the more of them repeat.
_START, _SHORT_RUN, _LONG_RUN = 1 << 16, 1 << 13, 1 << 19


class TextFile:
    """A file of text, perhaps compressed, that can be opened any number of times."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self._path, self._size = path, path.stat().st_size
        self._packer = _PACKERS.get(path.suffix.lower())
        self.suffix = Path(path.stem if self._packer else path).suffix.lower()
        if encoding is None:
            import chardet

            with self._bytes() as (stream, _):
                found = chardet.detect(
                    stream.read(200_000), include_encodings=_ENCODINGS, no_match_encoding="ascii"
                )
            # A file that starts as ASCII may go on as UTF-8.
            encoding = (found["encoding"] or "ascii").replace("ascii", "utf-8")
        self.encoding = encoding

    @contextmanager
    def _bytes(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        with self._path.open("rb") as raw:
            if self._packer is None:
                yield raw, raw
                return
            with damage(f"a {self._packer} file"), import_module(self._packer).open(raw) as stream:
                yield stream, raw

    @contextmanager
    def open(self) -> Iterator[tuple[IO[str], IO[bytes]]]:
        """Give the text, and the file beneath it, whose position shows the progress."""
        with self._bytes() as (stream, raw):
            try:
                text = io.TextIOWrapper(stream, self.encoding, newline="")
            except LookupError:
                raise ValueError(
                    f'encoding={self.encoding!r} is not known. Name one such as "cp1252".'
                ) from None
            try:
                with text:
                    yield text, raw
            except UnicodeDecodeError as error:
                near = error.object[max(error.start - 15, 0) : error.end + 15]
                raise ValueError(
                    f"It is not {self.encoding} text, near {near!r}. If it is text, name its "
                    'encoding, such as encoding="cp1252".'
                ) from None

    def read(self, characters: int = -1) -> str:
        """Give the text, or its start."""
        with self.open() as (text, _):
            return text.read(characters).removeprefix("\ufeff")

    def share(self, raw: IO[bytes]) -> float:
        """Give how much of the file has been read."""
        return raw.tell() / self._size


@contextmanager
def damage(kind: str, own: type[Exception] | tuple[()] = ValueError) -> Iterator[None]:
    """Turn a reading library's own errors, of any type but `own`, into one that says what to do."""
    try:
        yield
    except own:
        raise
    except Exception as error:
        raise ValueError(
            f"It cannot be read as {kind} ({error}). Save it again, or correct its extension."
        ) from error


def open_text(file: TextFile, delimiter: str | None) -> Source:
    """Give the table in a text file."""
    start = file.read(_START)
    if not start.strip():
        raise ValueError("It is empty. Check that the job that wrote it finished.")
    if file.suffix in (".jsonl", ".ndjson", ".json"):
        return Records(file, whole=file.suffix == ".json" and start.lstrip().startswith("["))
    if (printed := _PRINTED_START.search(start)) and start.count("\n", 0, printed.end()) < 10:
        return _printed(file.read())
    return Delimited(file, delimiter or _find_delimiter(start))


def _find_delimiter(start: str) -> str:
    from clevercsv import Detector

    # Detection is slow, and a few whole lines are enough for it.
    lines = start.replace("\0", "").splitlines(keepends=True)[: 2 * HEAD_ROWS]
    sample = "".join(lines[: max(5, 4000 * len(lines) // len("".join(lines) or " "))])
    dialect = Detector().detect(sample, delimiters=list(",;\t| "))
    return (dialect and dialect.delimiter) or ","


def _printed(text: str) -> Source:
    arrays = [found[0] for found in _PRINTED.finditer(text)]
    if len(arrays) != 1:
        raise ValueError(
            f"It holds {len(arrays)} complete printed arrays. Save one whole matrix to a file."
        )
    if "..." in arrays[0]:
        raise ValueError(
            "Its array was printed with '...' in place of the middle rows and columns, which are "
            "lost. Save it with np.savetxt or np.save."
        )
    rows = re.findall(r"\[([^\[\]]*)\]", arrays[0])
    return Grid(row.replace(",", " ").split() for row in rows)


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


class Records(Source):
    """JSON objects or arrays, one a row: on a line each, or in one list."""

    def __init__(self, file: TextFile, *, whole: bool) -> None:
        self._file, self._whole = file, whole

    def _records(self) -> Iterator[Any]:
        if self._whole:
            yield from _load(self._file.read(), "It")
            return
        with self._file.open() as (text, _):
            for number, line in enumerate(text, 1):
                yield _load(line, f"Line {number:,}") if line.strip() else []

    def rows(self) -> Iterator[Row]:
        first = [each for each in islice(self._records(), 1000) if isinstance(each, dict)]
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
