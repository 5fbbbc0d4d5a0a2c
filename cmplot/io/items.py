"""Add up the rows of a file of predictions, a batch at a time."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, repeat
from operator import itemgetter, mul
from typing import Any, TypeAlias

from cmplot.core.crosstab.headings import parse_label
from cmplot.io.cells import AmountReader, parse_score, to_text
from cmplot.io.counting import MAX_GROUPS, check_few
from cmplot.io.options import Options
from cmplot.io.source import Columns, Row, Source, is_filler
from cmplot.utils.messages import preview

Progress: TypeAlias = Callable[[int, float], None]
# The items of each distinct row of cells, which are in the order of the roles. NaN: a bad amount.
Tally: TypeAlias = dict[tuple[Any, ...], float]


@dataclass(frozen=True)
class Items:
    """A source with an item, or a counted pair of labels, in each row."""

    source: Source
    columns: Columns
    options: Options

    @property
    def keys(self) -> list[str]:
        """The roles that tell rows apart."""
        return [role for role in self.columns.roles if role != "amount"]

    def tally(self, progress: Progress | None) -> tuple[Tally, int]:
        """Add up the batches, and give the number of rows too."""
        tally: Any = Counter()
        rows, next_check = 0, MAX_GROUPS
        for batch, share in self.source.read_items(self.columns, self._find_numeric):
            if isinstance(batch, list | Counter):
                items = self._take_items(list(batch))
                times = list(map(batch.__getitem__, items)) if isinstance(batch, Counter) else None
                self._add_rows(items, times, tally)
                rows += len(items) if times is None else sum(times)
            else:
                self._add_frame(batch, tally)
                rows += len(batch)
            if len(tally) > next_check:  # ids or scores would fill the memory
                next_check = 2 * len(tally)
                for role, cells in zip(self.keys, zip(*tally, strict=True), strict=True):
                    check_few(role, {parse_label(to_text(c)) for c in set(cells)}, self.options)
            if progress:
                progress(rows, share)
        return tally, rows

    def _find_numeric(self) -> set[int] | None:
        roles = self.columns.roles
        if "amount" in roles and (self.options.weight is None or self._amounts.mark != "."):
            return None  # each count must be seen to be whole, and 1.200 may be above a thousand
        return {roles[role] for role in (*self.options.list_scored(), "amount") if role in roles}

    def _take_items(self, rows: list[Row]) -> list[Row]:
        """Drop blank rows and comments, and refuse a row with too few or too many cells."""
        names, actual = self.columns.names, self.columns.roles["actual"]
        if set(map(len, rows)) == {len(names)} and all(map(itemgetter(actual), rows)):
            return rows
        least = max(at + 1 for at, name in enumerate(names) if name)

        def is_odd(row: Row) -> bool:
            return len(row) < least or any(map(to_text, row[len(names) :]))

        rows = [r for r in rows if (len(r) == len(names) and r[actual]) or not is_filler(r)]
        if any(is_odd(row) for row in rows if len(row) != len(names)):
            number, row = next(each for each in self.number_rows() if is_odd(each[1]))
            raise ValueError(
                f"Row {number:,} has {len(row)} cell{'s' * (len(row) != 1)} ({preview(row)}), but "
                f"the header has {least}. Complete or remove the row, and put quotes around any "
                "text that holds the delimiter."
            )
        return rows

    def _add_rows(self, rows: list[Row], times: list[int] | None, tally: Any) -> None:
        """Add each of `rows` once, or as many `times` as it occurs."""
        cells = {role: list(map(itemgetter(at), rows)) for role, at in self.columns.roles.items()}
        cut: Any = self.options.threshold
        for role in self.options.list_scored():
            scores = _parse_plain(cells[role]) or map(parse_score, cells[role])
            cells[role] = [math.inf if s > cut else -math.inf if s <= cut else None for s in scores]
        if self.source.typed:  # a list or an object in a cell cannot be a key
            for role in self.keys:
                cells[role] = [repr(c) if isinstance(c, list | dict) else c for c in cells[role]]
        keys = zip(*map(cells.__getitem__, self.keys), strict=True)
        amounts: Any = times
        if "amount" in cells:
            amounts = map(mul, self.read_amounts(cells["amount"]), times or repeat(1))
        if amounts is None:
            tally.update(keys)
            return
        for key, amount in zip(keys, amounts, strict=True):
            tally[key] += amount

    @cached_property
    def _amounts(self) -> AmountReader:
        return AmountReader(self.options.decimal, self.source.decimal)

    def read_amounts(self, cells: list[Any]) -> list[float]:
        """Give the value of each cell as a weight, or a count. NaN if it cannot be one."""
        if self._amounts.mark != "." or not (numbers := _parse_plain(cells)):
            values = self._amounts.parse(texts := list(map(to_text, cells)))
            numbers = [values.get(text, math.nan) for text in texts]
        is_count = self.options.weight is None
        return [n if 0 <= n < math.inf and not (is_count and n % 1) else math.nan for n in numbers]

    def _add_frame(self, frame: Any, tally: Any) -> None:
        from cmplot.io.frames import group_rows  # small files never pay for its imports

        names = {role: str(at) for role, at in self.columns.roles.items()}
        cells, totals = group_rows(frame, names, self.options)
        lists = (each if isinstance(each, list) else each.to_list() for each in cells.values())
        for key, total in zip(zip(*lists, strict=True), totals, strict=True):
            tally[key] += total

    def locate(self, role: str, is_bad: Callable[[str], bool]) -> str:
        """Say where a fault first is, by reading the file again."""
        name, at = self.columns.get_name(role), self.columns.roles[role]
        for number, row in self.number_rows():
            if (text := to_text(row[at])) != name and is_bad(text):
                return f"Row {number:,} has {repr(text[:60]) if text else 'nothing'} under {name!r}"
        return f"A row has a bad value under {name!r}"

    def number_rows(self) -> Iterable[tuple[int, Row]]:
        """Yield the rows that hold items, with their numbers in the file. Slow: for messages."""
        numbered = enumerate(self.source.read_rows(), self.source.first_number)
        items = islice(numbered, self.columns.start, None)
        return ((number, row) for number, row in items if not is_filler(row))


def _parse_plain(cells: list[Any]) -> list[float]:
    """Read cells at speed if all are numbers as programs write them, and otherwise none."""
    with suppress(TypeError, ValueError, OverflowError):
        return list(map(float, cells))
    return []
