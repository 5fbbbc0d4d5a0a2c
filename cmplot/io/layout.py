"""Find the header, the index and the numbers of a matrix among a file's rows."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from cmplot.core.labels import MAX_CLASSES
from cmplot.core.tables.headings import axis_of, is_total, key_of, loosely, without_affix
from cmplot.io.axes import OTHER, Hint, text_hints
from cmplot.io.cells import is_amount, is_blank, label_number, text_of
from cmplot.io.source import HEAD_ROWS, Source, is_filler

_Rows = list[list[str]]


@dataclass
class Layout:
    """A matrix as text. `index` or `header` is empty where the file has no such names."""

    body: _Rows
    index: list[str]
    header: list[str]
    hints: list[Hint] = field(default_factory=list)

    def strip_affixes(self) -> None:
        """Turn a word such as "predicted" on each name of a side into a hint."""
        (index, left), (header, top) = without_affix(self.index), without_affix(self.header)
        self.hints += [(left, self.index[0])] if left else []
        self.hints += [(OTHER[top], self.header[0])] if top else []
        self.index, self.header = index, header


def name_key(name: str) -> object:
    """Give what must be equal for a row and a column to be one class."""
    return loosely(name) if (number := label_number(name)) is None else number


def find_layout(source: Source) -> Layout | None:
    """Take a source apart as a matrix, or give None if it has no such shape."""
    # A matrix is about as long as it is wide, so a long table is never read to its end.
    most = min(max(1000, 2 * max(map(len, source.head), default=0)), MAX_CLASSES) + HEAD_ROWS
    clean = cache(text_of)
    rows = [list(map(clean, row)) for row in islice(source.rows(), 2 * most)]
    rows = [row for row in rows if len(row) == 1 or not is_filler(row)]
    if not 0 < len(rows) < most or not any(map(is_amount, {cell for row in rows for cell in row})):
        return None
    rows, beside = _trimmed(_lined_up(rows))
    return _named(rows, beside) or _unnamed(rows)


def _lined_up(rows: _Rows) -> _Rows:
    """Give every row the table's width."""
    first = next(at for at, row in enumerate(rows) if any(map(is_amount, row)))
    width = max(map(len, rows[first:]))
    lined = []
    for at, row in enumerate(rows):
        if len(row) > width:  # a title that was split at its spaces
            row = [" ".join(row)]
        elif at <= first and len(row) == width - 1 and row[0]:
            # R and printed data frames leave out the corner, so the header is one cell short.
            index = [each[0] for each in rows[at + 1 :] if len(each) == width]
            if index and _match(without_affix(index)[0], without_affix(row)[0]):
                row = ["", *row]
        if any(row):
            lined.append(row + [""] * (width - len(row)))
    return lined


def _trimmed(rows: _Rows) -> tuple[_Rows, list[str]]:
    """Drop empty columns, and put the index first. Also give any title to the left of it."""
    table = [row for row in rows if sum(map(bool, row)) > 1] or rows
    used = [at for at in range(len(rows[0])) if any(row[at] for row in table)]
    beside = list({row[used[0]] for row in table} - {""})
    if len(beside) == 1 and axis_of(beside[0]) and len(used) > 2:
        used = used[1:]
    else:
        beside = []
    numbers_first = all(is_amount(table[-1][at]) for at in used[:-1])
    if numbers_first and not any(is_amount(row[used[-1]]) for row in table):
        last = [row[used[-1]] for row in table[1:]]
        used = [used[-1], *used[:-1]] if last and _match(last, table[0]) else used
    # A title in a column that was dropped moves to the first.
    cut = [(row, [row[at] for at in used]) for row in rows]
    return [new if any(new) else [" ".join(old), *new[1:]] for old, new in cut], beside


def _named(rows: _Rows, beside: list[str]) -> Layout | None:
    """Find a header whose names come again down the first column."""
    for at, (corner, *header) in enumerate(rows[:HEAD_ROWS]):
        if is_amount(corner) or not header or not all(header):
            continue
        below = rows[at + 1 :]
        # A row without numbers is the index's title, units or a note, unless it names a class.
        data = [row for row in below if any(map(is_amount, row[1:])) or row[0] in header]
        layout = Layout([row[1:] for row in data], [row[0] for row in data], header)
        if not _match(layout.index, layout.header):
            layout.strip_affixes()
        if _match(layout.index, layout.header):
            if any(row[0] in header and all(map(is_amount, row[1:])) for row in rows[:at]):
                raise several_tables("first column", header[0])
            titles = beside + [row[0] for row in below[:1] if row is not data[0]]
            layout.hints += text_hints(rows[:at], corner, titles)
            return layout
    return None


def _match(index: list[str], header: list[str]) -> bool:
    left, top = (set(map(name_key, side)) for side in (index, header))
    # Labels in a column of predictions repeat, and may happen to be the header's.
    return 2 * len(left & top) >= min(len(left), len(top)) and 2 * len(left) > len(index)


def _unnamed(rows: _Rows) -> Layout | None:
    """Find a block of numbers with names along one side at most, or with different ones."""

    def is_data(row: list[str]) -> bool:
        numbers = sum(is_amount(cell) or (cell != "" and is_blank(cell)) for cell in row[1:] or row)
        return 2 * numbers > len(row[1:]) or (numbers > 0 and is_amount(row[0]))

    rows = [row for row in rows if not _is_units(row)]
    start = next((at for at, row in enumerate(rows) if is_data(row)), None)
    if start is None:
        return None
    end = max(at for at, row in enumerate(rows) if is_data(row) or is_amount(row[0]))
    above, body = rows[:start], rows[start : end + 1]
    width, corner, header, index = len(body[0]), "", list[str](), list[str]()
    if not is_amount(body[0][0]) and are_ids(body[0][1:]) and len(body) >= width:
        header, *body = body
    elif above and all(above[-1][1:]) and width > 1:
        *above, header = above
    elif len(body) == width + 1 and are_ids(body[0]):
        header, *body = body
    if header and not any(is_amount(row[-1]) or is_blank(row[-1]) for row in body):  # remarks
        header, body, width = header[:-1], [row[:-1] for row in body], width - 1
    first = [row[0] for row in body]
    numbered = len(body) == width - 1 and are_ids(first) and not _ends_in_total(header)
    if numbered or not any(is_amount(cell) or is_blank(cell) for cell in first):
        index, body = first, [row[1:] for row in body]
        corner, *header = header or [""]
    tall, wide = len(body) - _ends_in_total(index), len(body[0]) - _ends_in_total(header)
    # One more row or column without a name may be the totals.
    square = tall == wide or (abs(tall - wide) == 1 and _ends_in_sums(body))
    # A full row with numbers is no title or note: the table is larger than what was found.
    spills = any(all(row) and sum(map(is_amount, row)) > 1 for row in above + rows[end + 1 :])
    if min(tall, wide) < 2 or spills or not square:
        _check_one_table([*above, header], index)
        return None
    if any(key_of(name) in ("actual", "ytrue", "label", "score") for name in header):
        return None  # predictions that happen to have as many rows as columns
    layout = Layout(body, index, header, list(text_hints(above, corner, [])))
    layout.strip_affixes()
    return layout


def _is_units(row: list[str]) -> bool:
    return len(set(row)) == 1 < len(row) and not is_amount(row[0]) and row[0].lower() != "nan"


def _ends_in_total(names: list[str]) -> bool:
    return bool(names) and is_total(names[-1])


def are_ids(names: list[str]) -> bool:
    """Tell whether names count up from 0 or 1, as pandas and R number what has no names."""
    ids = [label_number(name) for name in names[: len(names) - _ends_in_total(names)]]
    return bool(ids) and ids in ([*range(len(ids))], [*range(1, len(ids) + 1)], [-1, 1])


def _ends_in_sums(body: _Rows) -> bool:
    """Tell whether the longer side of a table of whole numbers ends in the sums."""
    lines = body if len(body[0]) > len(body) else list(zip(*body, strict=True))
    numbers = [[label_number(cell) or 0 for cell in line] for line in lines]
    return all(sum(line[:-1]) == line[-1] for line in numbers) and any(map(any, numbers))


def _check_one_table(above: _Rows, index: list[str]) -> None:
    """Refuse matrices that stand side by side, or one below another."""
    for row in reversed(above):
        repeats = Counter(filter(None, row)).most_common(2)
        if len(repeats) == 2 and repeats[1][1] > 1:
            raise several_tables("header", repeats[0][0])
    if again := [name for name in above[-1][1:] if index.count(name) > 1]:
        raise several_tables("first column", again[0])


def several_tables(side: str, name: str) -> ValueError:
    """Build the error for a name that comes again along one side."""
    return ValueError(
        f"It seems to hold several tables in one, since {name!r} comes more than once in its "
        f"{side}. Save each matrix on its own, or select one in pandas and pass it to "
        "ConfusionMatrix."
    )
