"""Read delimited text.

There are two ways to split it, which give the same cells. The `csv` module is the reference: it
reads headers and matrices, and reports every fault. A block of items in which each line is a whole
row is split by numpy instead, which is about ten times as fast, because only one Python string is
made for each distinct label.
"""

import csv
import io
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, Self

import numpy as np

from cmplot.io.source import HEAD_ROWS, Batch, ItemColumns, Row, Source
from cmplot.io.text import SMALL_BLOCK, TextFile, read_block, split_lines
from cmplot.utils.blocks import Array

# If two split a file equally well, the earlier one is less likely to be part of a cell.
_DELIMITERS = "\t;|, "
_SPACE_PENALTY = 0.8  # titles and labels hold spaces too
_SAMPLE = 1 << 16  # characters
_BLOCK = 1 << 21  # characters
_BLOCK_ROWS = 50_000
_MAX_CELL_LINES = 1_000  # how far a block is extended to the end of a quoted cell
_MAX_WIDTH = 128  # bytes of a cell that numpy compares; longer cells are left to Python
_LARGE_FILE = 20_000_000  # bytes; a smaller file does not repay the time to import pandas
_QUOTE, _NEWLINE = b'"\n'


class CsvFile(Source):
    """Text with one row a line, whose delimiter is the given one or else is detected."""

    def __init__(self, file: TextFile, delimiter: str | None = None) -> None:
        super().__init__(self._read_rows)
        self._file = file
        self.delimiter = delimiter or _detect_delimiter(file)
        # Where decimals take a comma, spreadsheets separate cells with semicolons or tabs.
        self.decimal = None if self.delimiter in ";\t" else "."

    def batches(self, columns: ItemColumns) -> Iterator[Batch]:
        width, is_large = len(columns.names), self._file.path.stat().st_size > _LARGE_FILE
        # With more rows in a block than this, their arrays would not fit the processor's cache.
        size = min(_BLOCK, _BLOCK_ROWS * max(len(",".join(row)) + 1 for row in self.head[-2:]))
        with self._file.open() as (text, progress):
            lines = iter(partial(read_block, text), "")
            for _ in islice(self._split(lines, lines, 0), columns.start):
                pass  # the header and what is above it
            split = partial(
                _ByteBatch.split, delimiter=self.delimiter, columns=columns, is_large=is_large
            )
            while block := read_block(text, size):
                block = _close_quotes(block, lines)
                # On Windows, Python's csv writer often leaves a blank line after each row.
                batch = split(block) or split(block.replace("\n\n", "\n").removeprefix("\n"))
                if batch is not None:
                    batch.progress = progress()
                    yield batch
                else:
                    rows = self._split_block(block, lines, width)
                    yield from self._batch_rows(rows, columns, progress())

    def _read_rows(self) -> Iterator[Row]:
        width = 0
        with self._file.open() as (text, _):
            lines = iter(partial(read_block, text), "")
            while block := read_block(text, SMALL_BLOCK):
                for row in self._split_block(block, lines, width):
                    width = len(row) or width
                    yield row

    def _split_block(self, block: str, following: Iterator[str], width: int) -> Iterator[Row]:
        lines = split_lines(block)
        if '"' in block or max(map(len, lines)) > csv.field_size_limit():
            return self._split(iter(lines), following, width)
        return self._reader(lines)  # nothing in these lines can go wrong

    def _split(self, lines: Iterator[str], following: Iterator[str], width: int) -> Iterator[Row]:
        """Split lines by the quoting rules of CSV, unless those would swallow whole rows.

        `width` is that of the previous row. A last cell in quotes may continue into `following`.
        """
        consumed: list[str] = []

        def feed() -> Iterator[str]:
            while (line := next(chain(lines, following) if consumed else lines, None)) is not None:
                consumed.append(line.removesuffix("\n"))
                yield consumed[-1] + "\n"

        reader = self._reader(feed())
        while True:
            consumed.clear()
            try:
                row, error = next(reader), None
            except StopIteration:
                return
            except csv.Error as raised:
                row, error = [], raised
            is_suspect = error or len(consumed) > 1 or len(row) != width
            if is_suspect and (rows := self._split_without_quoting(consumed, width)):
                yield from rows
            elif error:
                raise ValueError(
                    f"The line {consumed[0].strip()[:60]!r} has a quotation mark out of place, or "
                    f'a cell too long ({error}). Quote the whole cell, and double each " in it.'
                )
            else:
                width = len(row) or width
                yield row

    def _split_without_quoting(self, lines: list[str], width: int) -> list[Row]:
        """Split lines in which " is an ordinary character, as in a list of tokens, if they fit."""
        rows: list[Row] = [line.split(self.delimiter) for line in lines if line.strip()]
        is_unquoted = rows and (self.delimiter == "\t" or ('"' in rows[0] and '"' in rows[-1]))
        return rows if is_unquoted and all(len(row) == width for row in rows) else []

    def _reader(self, lines: Iterable[str]) -> Iterator[Row]:
        lines = map(str.strip, lines) if self.delimiter == " " else lines
        # Without strict, a quote that is never closed would swallow the rest of the file.
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, strict=True)


def _detect_delimiter(file: TextFile) -> str:
    """Return the delimiter that splits the most of the first lines into equally many cells."""
    lines = [line.strip(" ") for line in file.read(_SAMPLE).split("\n")[:HEAD_ROWS]]
    if file.suffix == ".tsv" and any("\t" in line for line in lines):
        return "\t"

    def score(delimiter: str) -> float:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if row)
        n_even = max((n for width, n in widths.items() if width > 1), default=0)
        return n_even / max(widths.total(), 1) * (_SPACE_PENALTY if delimiter == " " else 1)

    return max(_DELIMITERS, key=score)


def _close_quotes(block: str, lines: Iterator[str]) -> str:
    """Extend a block that ends inside a quoted cell to the end of that row."""
    parts = [block]
    if '"' in block and block.count('"') % 2:
        for line in islice(lines, _MAX_CELL_LINES):
            parts.append(line)
            if line.count('"') % 2:
                break
    return "".join(parts)


class _ByteBatch(Batch):
    """Items as UTF-8 bytes, with the position of the separator after each cell."""

    def __init__(self, data: bytes, ends: Array, *, has_quotes: bool, is_large: bool) -> None:
        self._data, self._ends = data, ends
        self._has_quotes, self._is_large = has_quotes, is_large
        self._starts = np.append(0, ends.ravel()[:-1] + 1).reshape(ends.shape)
        self._encoded: dict[int, tuple[Array, list[str]]] = {}

    @classmethod
    def split(
        cls, block: str, delimiter: str, columns: ItemColumns, *, is_large: bool
    ) -> Self | None:
        """Split a block, or return None unless every line is a whole row with an actual label."""
        if not delimiter.isascii():
            return None
        # The padding lets `_padded_cells` read a fixed width from the last cell too.
        data = (block.removesuffix("\n") + "\n" + "\0" * (_MAX_WIDTH + 8)).encode()
        chars, width = np.frombuffer(data, np.uint8), len(columns.names)
        if has_quotes := '"' in block:
            ends = _find_unquoted_separators(chars, delimiter)
        else:
            ends = np.flatnonzero((chars == _NEWLINE) | (chars == ord(delimiter)))
        is_row_end = chars[ends] == _NEWLINE
        n_rows = np.count_nonzero(is_row_end)
        if not n_rows or len(ends) != n_rows * width or not is_row_end[width - 1 :: width].all():
            return None
        batch = cls(data, ends.reshape(n_rows, width), has_quotes=has_quotes, is_large=is_large)
        if delimiter == " " and (batch._starts == batch._ends).any():
            return None  # several spaces are one delimiter
        return batch if all(map(str.strip, batch.encode(columns.actual)[1])) else None

    def encode(self, column: int) -> tuple[Array, list[Any]]:
        if column not in self._encoded:
            starts, ends = self._unquote(self._starts[:, column], self._ends[:, column])
            lengths = ends - starts
            words = self._padded_cells(starts, lengths).view(np.uint64)
            codes, examples = _factorize(words, lengths > _MAX_WIDTH, seed=len(self._data))
            self._encoded[column] = codes, self._decode(starts[examples], ends[examples])
        return self._encoded[column]

    def numbers(self, columns: Sequence[int], decimal: str = ".") -> Array | None:
        starts, ends = self._unquote(
            self._starts[:, columns].ravel(), self._ends[:, columns].ravel()
        )
        if (lengths := ends - starts).max() >= _MAX_WIDTH:
            return None
        cells = self._padded_cells(starts, lengths, spare=1)
        if decimal == ",":
            if (cells == ord(".")).any():  # which then separates thousands
                return None
            cells[cells == ord(",")] = ord(".")
        try:
            if self._is_large or ("pandas" in sys.modules and len(cells) > SMALL_BLOCK):
                values = _parse_with_pandas(cells)
            else:
                values = cells.view(f"S{cells.shape[1]}").astype(np.float64)
            return values.reshape(len(self._ends), len(columns))
        except ValueError:
            return None

    def take(self, column: int, items: Array) -> list[Any]:
        return self._decode(*self._unquote(self._starts[items, column], self._ends[items, column]))

    def _unquote(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        if not self._has_quotes:
            return starts, ends
        is_quoted = np.frombuffer(self._data, np.uint8)[starts] == _QUOTE
        return starts + is_quoted, ends - is_quoted

    def _decode(self, starts: Array, ends: Array) -> list[str]:
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        return [self._data[start:end].decode().replace('""', '"') for start, end in spans]

    def _padded_cells(self, starts: Array, lengths: Array, spare: int = 0) -> Array:
        """Copy cells to the rows of a byte array, padded with zeros to a multiple of 8 bytes."""
        width = min(max(int(lengths.max()) + spare + 7, 8) // 8 * 8, _MAX_WIDTH)
        # Overlapping views of `width` bytes, one at every offset, make this a single gather.
        windows: Array = np.ndarray(len(self._data) - width, f"V{width}", self._data, strides=1)
        cells = windows[starts].view(np.uint64).reshape(len(starts), -1)
        masks = (np.tri(width + 1, width, -1, np.uint8) * np.uint8(255)).view(np.uint64)
        cells &= masks.take(lengths, axis=0, mode="clip")
        return cells.view(np.uint8)


def _find_unquoted_separators(chars: Array, delimiter: str) -> Array:
    """Return the positions of the separators outside quotes, or none if quoting is irregular."""
    is_mark = (chars == _NEWLINE) | (chars == ord(delimiter)) | (chars == _QUOTE)
    marks = np.flatnonzero(is_mark)
    kinds = chars[marks]
    is_quote = kinds == _QUOTE
    is_inside, quotes = np.logical_xor.accumulate(is_quote), marks.compress(is_quote)
    opening, closing = quotes[::2], quotes[1::2]
    # Just outside a quote is a separator, or the other half of "". Position -1 is padding.
    is_mark[-1] = True
    if is_inside[-1] or not (is_mark[opening - 1].all() and is_mark[closing + 1].all()):
        return marks[:0]
    if (is_inside & (kinds == _NEWLINE)).any():
        # These quotes may be ordinary characters instead. See `_split_without_quoting`.
        is_separator = is_mark & (chars != _QUOTE)
        if delimiter in "\t " or (is_separator[opening - 1] & is_separator[opening + 1]).any():
            return marks[:0]
    return marks.compress(~(is_inside | is_quote))


def _factorize(words: Array, is_truncated: Array, seed: int) -> tuple[Array, Array]:
    """Return a code for each row of a uint64 array, and the position of one row for each code.

    Rows are hashed into a table, whose last writer represents the slot. A row that differs from
    its representative gets a code of its own, so a collision costs time but is never wrong.
    """
    multiplier = np.uint64(0x9E3779B97F4A7C15 + (seed << 33))  # so that no collision persists
    hashes = words[:, 0] * multiplier
    for word in words.T[1:]:
        hashes = (hashes ^ (hashes >> np.uint64(32)) ^ word) * multiplier
    n_bits = (4 * len(words)).bit_length()
    slots = (hashes >> np.uint64(64 - n_bits)).view(np.int64)
    positions, table = np.arange(len(words)), np.empty(1 << n_bits, np.intp)
    table[slots] = positions
    representatives = table[slots]
    differs = np.zeros(len(words), bool)
    for word in words.T:
        differs |= word != word[representatives]
    if is_truncated.any():
        differs |= is_truncated | is_truncated[representatives]
    representatives[differs] = positions[differs]
    examples = np.flatnonzero(representatives == positions)
    table[examples] = np.arange(len(examples))
    return table[representatives], examples


def _parse_with_pandas(cells: Array) -> Array:
    """Parse padded cells as numbers, about four times as fast as numpy does."""
    import pandas as pd

    cells[:, -1] = _NEWLINE
    # Before 3.1, pandas can misread a score's last digit, which matters at the threshold.
    is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    options: dict[str, Any] = {"float_precision": "round_trip"} if is_old else {}
    lines = io.BytesIO(cells.tobytes().translate(None, b"\0"))
    values = pd.read_csv(
        lines, header=None, na_filter=False, quoting=csv.QUOTE_NONE, low_memory=False, **options
    ).to_numpy()
    if values.dtype.kind not in "iuf" or values.shape != (len(cells), 1):
        raise ValueError("Some cells are not numbers.")
    return np.asarray(values, np.float64)
