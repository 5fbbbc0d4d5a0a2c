"""Count a file with an item, or a counted pair of labels, in each row, a batch at a time."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress, islice
from operator import itemgetter
from typing import Any, TypeAlias

from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.messages import preview
from cmplot.core.tables.headings import (
    find_axis,
    fold_name,
    is_total,
    match_key,
    parse_label,
    squash_name,
)
from cmplot.io.cells import is_amount, parse_amounts, parse_score, to_text
from cmplot.io.columns import DOUBTFUL_COUNTS
from cmplot.io.counting import MAX_GROUPS, check_few, count_rows
from cmplot.io.labels import StrayError, label_cells, spell_options
from cmplot.io.options import Options
from cmplot.io.source import Columns, Row, Source, is_filler

Progress: TypeAlias = Callable[[int, float], None]
# The items of each distinct row of cells, which are in the order of the roles. NaN: a bad amount.
_Tally: TypeAlias = dict[tuple[Any, ...], float]

_SCORE_WORDS = re.compile(
    r"(?<![^\W_])(y|p|pred\w*?|(prob|proba|probability|score|logit)s?|class|is|of)(?![^\W\d_])",
    re.IGNORECASE,
)


def count_predictions(
    source: Source, columns: Columns, options: Options, progress: Progress | None
) -> Any:
    """Read every row, and give what `count_rows` makes of them."""
    table = _Table(source, columns, options)
    tally, rows = table.tally(progress)
    rows -= table.drop_headers(tally)
    if not tally:
        raise ValueError("It has a header but no rows, so there is nothing to count.")
    if "amount" in columns.roles:
        table.check_amounts(tally, rows)
    cells = dict(zip(table.keys, zip(*tally, strict=True), strict=True))
    try:
        kept, labels = label_cells(cells, source.typed, options)
    except StrayError as stray:
        is_stray = stray.texts.__contains__
        if stray.role in columns.scored:
            is_stray = lambda text: math.isnan(parse_score(text))  # noqa: E731
        raise ValueError(f"{table.locate(stray.role, is_stray)}, {stray}") from None
    totals = list(compress(tally.values(), kept))
    table.check_no_totals(labels["actual"], totals)
    options = spell_options(options, labels["actual"])
    result = count_rows(labels, totals, options)
    if columns.scored:
        cm = next(iter(result.values())) if isinstance(result, dict) else result
        for role in columns.scored:
            _check_scored_class(getattr(cm, "before", cm), columns.get_name(role))
    return result


@dataclass(frozen=True)
class _Table:
    """A source whose columns have been chosen."""

    source: Source
    columns: Columns
    options: Options

    @property
    def keys(self) -> list[str]:
        """The roles that tell rows apart."""
        return [role for role in self.columns.roles if role != "amount"]

    def tally(self, progress: Progress | None) -> tuple[_Tally, int]:
        """Add up the batches, and give the number of rows too."""
        tally: Any = Counter()
        rows, next_check = 0, MAX_GROUPS
        for batch, share in self.source.read_batches(self.columns):
            if isinstance(batch, list):
                batch = self._take_items(batch)
                self._add_rows(batch, tally)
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

    def _take_items(self, rows: list[Row]) -> list[Row]:
        """Drop blank rows and comments, and refuse a row with too few or too many cells."""
        names, actual = self.columns.names, self.columns.roles["actual"]
        least = max(at + 1 for at, name in enumerate(names) if name)

        def is_odd(row: Row) -> bool:
            return len(row) < least or any(map(to_text, row[len(names) :]))

        width = len(names)
        rows = [r for r in rows if (len(r) == width and r[actual]) or not is_filler(r)]
        if any(is_odd(row) for row in rows if len(row) != width):
            number, row = next(each for each in self._number_rows() if is_odd(each[1]))
            raise ValueError(
                f"Row {number:,} has {len(row)} cell{'s' * (len(row) != 1)} ({preview(row)}), but "
                f"the header has {least}. Complete or remove the row, and put quotes around any "
                "text that holds the delimiter."
            )
        return rows

    def _add_rows(self, rows: list[Row], tally: Any) -> None:
        cells = {role: list(map(itemgetter(at), rows)) for role, at in self.columns.roles.items()}
        cut: Any = self.options.threshold
        for role in self.columns.scored:
            scores = map(parse_score, cells[role])
            cells[role] = [math.inf if s > cut else -math.inf if s <= cut else None for s in scores]
        if self.source.typed:  # a list or an object in a cell cannot be a key
            for role in self.keys:
                cells[role] = [repr(c) if isinstance(c, list | dict) else c for c in cells[role]]
        keys = zip(*map(cells.__getitem__, self.keys), strict=True)
        if "amount" not in cells:
            tally.update(keys)
            return
        texts = list(map(to_text, cells["amount"]))
        amounts = self._read_amounts(texts)
        for key, text in zip(keys, texts, strict=True):
            tally[key] += amounts.get(text, math.nan)

    def _read_amounts(self, texts: Iterable[str]) -> dict[str, float]:
        """Give the value of each text that can be a weight, or a count."""
        amounts = parse_amounts(texts, self.options.decimal, self.source.decimal).items()
        is_count = self.options.weight is None
        return {text: n for text, n in amounts if 0 <= n < math.inf and not (is_count and n % 1)}

    def _add_frame(self, frame: Any, tally: Any) -> None:
        from cmplot.io.frames import group_rows  # small files never pay for its imports

        names = {role: str(at) for role, at in self.columns.roles.items()}
        cells, totals = group_rows(frame, names, self.options)
        lists = (each if isinstance(each, list) else each.to_list() for each in cells.values())
        for key, total in zip(zip(*lists, strict=True), totals, strict=True):
            tally[key] += total

    def drop_headers(self, tally: _Tally) -> int:
        """Take out the header where files joined end to end repeat it, and refuse another one."""
        titles = tuple(map(self.columns.get_name, ("actual", "predicted")))
        texts = {cell: to_text(cell) for cell in {cell for key in tally for cell in key[:2]}}
        if self.columns.scored:  # the name of a column of scores has been read as no score
            texts[None] = titles[1]
        words = {t for t in texts.values() if t in self.columns.names or find_axis(t)}
        words = {word for word in words if word and not is_amount(word)}
        pairs = {key: (texts[key[0]], texts[key[1]]) for key in tally} if words else {}
        headers = {
            p for p in pairs.values() if words.issuperset(p) and len(set(map(fold_name, p))) > 1
        }
        # Raters A and B may give the grades A and B, which then occur in other rows too.
        labels = {text for pair in pairs.values() if pair not in headers for text in pair}
        dropped = 0
        for key, pair in pairs.items():
            if pair not in headers or not (labels.isdisjoint(pair) or all(map(find_axis, pair))):
                continue
            if pair == titles:
                amount = tally.pop(key)
                dropped += 1 if math.isnan(amount) else int(amount)
            elif self.options.classes is None:
                raise ValueError(
                    f"{self.locate('actual', pair[0].__eq__)}, so it seems to be a second header, "
                    "with other columns. Save each table on its own; or, if it is an item, list "
                    "every class in classes=."
                )
        return dropped

    def check_amounts(self, tally: _Tally, rows: int) -> None:
        """Refuse bad weights or counts, and ask about a column that may not hold counts at all."""
        name, is_count = self.columns.get_name("amount"), self.options.weight is None
        doubt = None
        if any(math.isnan(total) or (is_count and total % 1) for total in tally.values()):
            where = self.locate("amount", lambda text: text not in self._read_amounts([text]))
            doubt = f"{where}, which is not a {'whole ' * is_count}number from 0 up"
            if not is_count or self.options.count:
                raise ValueError(f"{doubt}. Correct or remove that row.")
        elif is_count and not self.options.count:
            if len(tally) < rows:
                doubt = "Some pairs of labels have several rows"
            elif squash_name(name) in DOUBTFUL_COUNTS:
                doubt = "Other things have such a name too"
        if doubt:
            raise ValueError(
                f"The column {name!r} may say how many items each row stands for. {doubt}. Pass "
                f"count={name!r} if it does, weight={name!r} if it holds weights, or count=False."
            )

    def check_no_totals(self, labels: list[Label], totals: list[float]) -> None:
        """Refuse the margins of a melted crosstab, and a row in which ids have been added up."""
        margin = sum(n for label, n in zip(labels, totals, strict=True) if is_total(label))
        is_counted = "amount" in self.columns.roles and self.options.classes is None
        if is_counted and margin and math.isclose(2 * margin, sum(totals)):
            raise ValueError(
                f"{self.locate('actual', is_total)}, and such rows hold the sums of the others. "
                "Remove them; or, if it is a class, list every class in classes=."
            )
        if set(map(type, labels)) != {int}:
            return
        largest, actual = max(labels), self.columns.roles["actual"]
        if sum(label * n for label, n in zip(labels, totals, strict=True)) == 2 * largest:
            for number, row in self._number_rows():
                texts = list(map(to_text, row))
                if parse_label(texts[actual]) == largest and any(map(is_total, texts)):
                    raise ValueError(f"Row {number:,} holds totals, not an item. Remove it.")

    def locate(self, role: str, is_bad: Callable[[str], bool]) -> str:
        """Say where a fault first is, by reading the file again."""
        name, at = self.columns.get_name(role), self.columns.roles[role]
        for number, row in self._number_rows():
            if (text := to_text(row[at])) != name and is_bad(text):
                return f"Row {number:,} has {repr(text[:60]) if text else 'nothing'} under {name!r}"
        return f"A row has a bad value under {name!r}"

    def _number_rows(self) -> Iterable[tuple[int, Row]]:
        numbered = enumerate(self.source.read_rows(), self.source.first_number)
        items = islice(numbered, self.columns.start, None)
        return ((number, row) for number, row in items if not is_filler(row))


def _check_scored_class(cm: ConfusionMatrix, column: str) -> None:
    """Refuse a column such as prob_0, whose high scores would be counted for the other class."""
    rest = _SCORE_WORDS.sub("", column).strip(" _.:-()[]=")
    by_key = {match_key(name): name for name in cm.classes}
    at = cm.find(by_key.get(match_key(rest), parse_label(rest))) if rest else None
    if at is not None and at != cm.positive_index():
        raise ValueError(
            f"The column {column!r} seems to score the class {cm.classes[at]!r}, but a high score "
            f"is read as {cm.positive!r}. Name the class that it scores, as in "
            f"positive={cm.classes[at]!r}; or rename the column, if its name misleads."
        )
