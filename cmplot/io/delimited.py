"""Text with a delimiter between its cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from cmplot.io.source import HEAD_ROWS, Batch, Columns, Row, Source, batch_rows
from cmplot.io.text import TextFile, read_blocks, read_lines

# Of two that split a file equally well, the earlier is less likely to be part of a cell.
_DELIMITERS = "\t;|, "
_SPACE_HANDICAP = 0.8  # titles and labels hold spaces too
_SAMPLE = 1 << 16  # characters
# Up to this many bytes, the csv module has finished before pandas has been imported.
_SMALL_FILE = 2_000_000
_FRAME_ROWS = 250_000  # grouping a frame has a fixed cost, so parsed blocks are joined first


def open_delimited(file: TextFile, delimiter: str | None, decimal: str | None) -> Source:
    """Give the rows of a text whose cells are parted by this delimiter, or else by a usual one."""
    delimiter = delimiter or _find_delimiter(file)
    # Where decimals take a comma, spreadsheets part the cells with semicolons or tabs.
    usual = None if delimiter in ";\t" else "."
    return Source(
        lambda: _split_rows(file.read_lines(), delimiter),
        partial(_read_frames, file, delimiter, decimal or usual),
        delimiter=delimiter,
        decimal=usual,
    )


def _find_delimiter(file: TextFile) -> str:
    """Choose the delimiter that splits most of the first lines into equally many cells."""
    lines = [line.strip(" ") for line in file.read(_SAMPLE).split("\n")[:HEAD_ROWS]]
    if file.suffix == ".tsv" and any("\t" in line for line in lines):
        return "\t"

    def find_even_share(delimiter: str) -> float:
        rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if row)
        share = max((n for width, n in widths.items() if width > 1), default=0)
        return share / max(widths.total(), 1) * (_SPACE_HANDICAP if delimiter == " " else 1)

    return max(_DELIMITERS, key=find_even_share)


def _split_rows(
    lines: Iterator[str], delimiter: str, width: int = 0, rest: Iterable[str] = ()
) -> Iterator[Row]:
    """Split lines into cells, by the quoting rules of CSV unless those would swallow rows.

    `width` is that of the row before. A last cell that spans lines may reach on into `rest`.
    """
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line.strip() + "\n" if delimiter == " " else line
        more = iter(rest)
        while taken and (line := next(more, "")):
            taken.append(line)
            yield line

    # Unless strict, a quote that is never closed would swallow the rows below it.
    reader = csv.reader(take(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            row, fault = next(reader), None
        except StopIteration:
            return
        except csv.Error as error:
            row, fault = [], error
        is_odd = fault or len(taken) > 1 or len(row) != width
        if is_odd and (plain := _split_unquoted(taken, delimiter, width)):
            yield from plain
        elif fault:
            raise ValueError(
                f"The line {taken[0].strip()[:60]!r} has a quotation mark out of place, or a cell "
                f'too long ({fault}). Quote the whole cell, and write each " in it twice.'
            )
        else:
            width = len(row) or width
            yield row
        taken.clear()


def _split_unquoted(lines: list[str], delimiter: str, width: int) -> list[Row]:
    """Split lines in which a quotation mark is only a character, if each is then a whole row."""
    rows: list[Row] = [line.rstrip("\n").split(delimiter) for line in lines if line.strip()]
    is_plain = rows and (delimiter == "\t" or '"' in rows[0])
    return rows if is_plain and all(len(row) == width for row in rows) else []


def _read_frames(
    file: TextFile, delimiter: str, decimal: str | None, columns: Columns
) -> Iterator[Batch]:
    """Yield blocks of lines as frames where they are regular, and otherwise as rows."""
    is_large = file.path.stat().st_size > _SMALL_FILE and delimiter != " "
    width, parsed = len(columns.names), []
    with file.open() as (text, share):
        list(islice(_split_rows(read_lines(text), delimiter), columns.start))
        for block in read_blocks(text):
            if is_large and (part := _parse_block(block, delimiter, decimal, columns)):
                parsed.append(part)
            else:
                rows = _split_rows(io.StringIO(block), delimiter, width, read_lines(text))
                yield from ((batch, share()) for batch in batch_rows(rows, width))
            if sum(len(part[columns.roles["actual"]]) for part in parsed) > _FRAME_ROWS:
                yield _join_blocks(parsed), share()
                parsed.clear()
    if parsed:
        yield _join_blocks(parsed), 1


def _join_blocks(parsed: list[dict[int, Any]]) -> Any:
    import pandas as pd

    def join(parts: list[Any]) -> Any:
        is_coded = isinstance(parts[0], pd.Categorical)
        return pd.api.types.union_categoricals(parts) if is_coded else np.concatenate(parts)

    return pd.DataFrame({str(at): join([part[at] for part in parsed]) for at in parsed[0]})


def _parse_block(
    block: str, delimiter: str, decimal: str | None, columns: Columns
) -> dict[int, Any] | None:
    """Parse the wanted columns with pandas, unless some line is not a whole row with an item."""
    import pandas as pd

    width, roles = len(columns.names), columns.roles
    numeric = {roles[role] for role in (*columns.scored, "amount") if role in roles}
    # Every column is read, since usecols lets a row that is too long pass; one byte of it will do.
    types: Any = {
        at: "category" if at in roles.values() else "S1" for at in range(width) if at not in numeric
    }
    # A first row of words keeps pandas from making the label 007 the number 7.
    words = delimiter.join("0" if at in numeric else "word" for at in range(width))
    data = f"{words}\n{block}".encode()
    # Before 3.1, pandas can misread a score's last digit, which matters at the threshold.
    is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exact: Any = {"float_precision": "round_trip"} if is_old else {}
    try:
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=delimiter,
            header=None,
            dtype=types,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            **exact,
        )
    except ValueError:
        return None
    lines = np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")) + (block[-1] != "\n")
    if frame.shape != (lines, width):
        return None
    # pandas fills a row that is too short with empty cells.
    last: Any = frame[width - 1].values
    has_gap = width - 1 not in numeric and (last == (b"" if last.dtype.kind == "S" else "")).any()
    if has_gap and (b'"' in data or data.count(delimiter.encode()) != lines * (width - 1)):
        return None
    wanted: dict[int, Any] = {at: frame[at].values[1:] for at in roles.values()}
    # 1.200 may be a count above a thousand, unless the decimal mark is known.
    kinds = {at: "iu" if at == roles.get("amount") and decimal != "." else "iuf" for at in numeric}
    if any(wanted[at].dtype.kind not in kind for at, kind in kinds.items()):
        return None
    return wanted if all(map(str.strip, wanted[roles["actual"]].categories.tolist())) else None
