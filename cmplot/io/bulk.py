"""Take many lines of items at once, which is quicker than splitting each into cells.

Both ways decline lines that are not all whole rows with a label. Those are left to be split one by
one, which finds and names any fault.
"""

import io
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cmplot.io.source import Columns, Row
from cmplot.io.splitting import split_even
from cmplot.io.text import to_lines


def count_repeats(blocks: list[str], delimiter: str, columns: Columns) -> Counter[Row] | None:
    """Count rows by splitting each different line once, if they repeat but for unused cells."""
    lines = Counter[str]()
    for block in blocks:
        lines.update(to_lines(_empty_unused_cells(block, delimiter, columns)))
    if len(lines) > lines.total() // 2:
        return None
    rows = split_even(list(lines), delimiter, len(columns.names))
    # Without its id, a row that lacks its labels would pass for a blank one.
    if not (rows and all(row[columns.roles["actual"]].strip() for row in rows)):
        return None
    counts = Counter[Row]()
    for row, times in zip(rows, lines.values(), strict=True):
        counts[tuple(row)] += times
    return counts


def _empty_unused_cells(block: str, delimiter: str, columns: Columns) -> str:
    """Empty ids and the like. Every delimiter stays, so a line of the wrong width still shows."""
    width = len(columns.names)
    is_used = [at in columns.roles.values() for at in range(width)]
    if all(is_used) or not _is_one_byte(delimiter):
        return block
    data = _to_bytes(block)
    ends = np.flatnonzero((data == ord("\n")) | (data == ord(delimiter)))
    if len(ends) % width:
        return block
    if '"' in block:
        quotes = np.flatnonzero(data == ord('"'))
        cells = np.searchsorted(ends, quotes)
        spans_cells = not np.array_equal(cells[::2], cells[1::2])
        if spans_cells or _has_stray_quote(data, quotes, delimiter):
            return block
    is_kept = np.repeat(np.tile(is_used, len(ends) // width), ends - np.append(-1, ends[:-1]))
    is_kept[ends] = True
    return str(data[is_kept].tobytes(), "utf-8")


def parse_frame(text: str, delimiter: str, columns: Columns, numeric: set[int]) -> Any:
    """Give the used columns as a frame of text but for the `numeric` ones, or else None."""
    if not _is_one_byte(delimiter) or "\0" in text:  # pandas would end a cell at a null
        return None
    if '"' in text:  # and it would drop a stray quote
        data = _to_bytes(text)
        if _has_stray_quote(data, np.flatnonzero(data == ord('"')), delimiter):
            return None
    import pandas as pd

    width, used = len(columns.names), set(columns.roles.values())
    # Every column is read, since usecols lets a row that is too long pass; one byte of it will do.
    types: Any = {at: "category" if at in used else "S1" for at in set(range(width)) - numeric}
    # A first row of words keeps pandas from making the label 007 the number 7.
    words = delimiter.join("0" if at in numeric else "word" for at in range(width))
    # Before 3.1, pandas can misread a score's last digit, which matters at the threshold.
    is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exact: Any = {"float_precision": "round_trip"} if is_old else {}
    try:
        frame = pd.read_csv(
            io.BytesIO(f"{words}\n{text}".encode()),
            sep=delimiter,
            header=None,
            dtype=types,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            **exact,
        ).iloc[1:]
    except ValueError:
        return None
    lines = text.count("\n") + (not text.endswith("\n"))
    if len(frame) != lines or any(frame[at].dtype.kind not in "iuf" for at in numeric):
        return None
    # pandas fills a row that is too short with empty cells.
    last = frame[width - 1]
    may_be_short = last.eq("" if width - 1 in used else b"").any()
    if may_be_short and ('"' in text or text.count(delimiter) != lines * (width - 1)):
        return None
    labels = frame[columns.roles["actual"]].cat.categories
    return frame[list(used)].rename(columns=str) if all(map(str.strip, labels)) else None


def _has_stray_quote(data: NDArray[np.uint8], quotes: NDArray[np.intp], delimiter: str) -> bool:
    """Tell whether a cell goes on after its closing quote, given the position of every quote."""
    following = data[quotes[1::2] + 1]
    return bool(following.tobytes().translate(None, f'{delimiter}"\n'.encode()))


def _to_bytes(text: str) -> NDArray[np.uint8]:
    return np.frombuffer((text if text.endswith("\n") else text + "\n").encode(), np.uint8)


def _is_one_byte(delimiter: str) -> bool:
    """Tell whether one byte parts two cells. Spaces may come in any number."""
    return delimiter.isascii() and delimiter != " "
