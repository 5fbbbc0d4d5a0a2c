"""Count a table of predictions, a run of rows at a time."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import repeat
from operator import itemgetter, mul
from typing import Any, TypeAlias

from cmplot.core.count import from_pairs
from cmplot.core.counting.options import read_ignore
from cmplot.core.labels import MAX_CLASSES, Label, check_label_count
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.messages import preview
from cmplot.core.tables.headings import is_total, loosely
from cmplot.io.cells import (
    Amounts,
    as_class,
    as_label,
    is_amount,
    is_blank,
    label_number,
    meaning,
    score_of,
    text_of,
    typed_labels,
)
from cmplot.io.headers import Columns
from cmplot.io.options import Options
from cmplot.io.source import Run, Source

Progress: TypeAlias = Callable[[int, float], None]
_Tally: TypeAlias = dict[tuple[Any, Any], float]

# Several numbers, or anything quoted or nested, in brackets: a row of scores or a set of labels.
_LIST = re.compile(r"""\[ ?[-+.\de]+([, ]+[-+.\de]+)+ ?\]|[\[{]['"\[{].*[\]}]""")
_SCORE_OF = re.compile(
    r"(?:y_|pred_)?(?:p|prob|proba|probability|score|logit)s?"
    r"(?:[\W_]+|(?=\d))(?:class[\W_]*)?(?P<name>.+?)\)?",
    re.IGNORECASE,
)


class Predictions:
    """One reading of a table with an item, or a counted pair of labels, in each row."""

    def __init__(self, source: Source, columns: Columns, options: Options) -> None:
        self._source, self._columns, self._options = source, columns, options
        self._amounts = Amounts(options.decimal, source.decimal)
        # Files that were joined end to end repeat their header. Numbers there would be labels.
        titles = tuple(columns.header.names[at] for at in columns.positions)
        self._titles = () if any(map(is_amount, titles[:2])) else titles
        self._repeated = 0
        self._ignored = {meaning(text): text for text in map(text_of, read_ignore(options.ignore))}
        self._met: set[Label] = set()  # those of them that occur

    def count(self, progress: Progress | None) -> ConfusionMatrix:
        """Read every row, and give the matrix."""
        options = self._options
        tally = self._tally(progress)
        actual, predicted = zip(*tally, strict=True)
        left, right = self._labels(set(actual), set(predicted))
        self._check_no_sum([left[text] for text in actual], list(tally.values()))
        # What matched no row is passed on, so that a name given in place of a label is refused.
        unmet = [text for each, text in self._ignored.items() if each not in self._met]
        cm = from_pairs(
            [left[text] for text in actual],
            [right[text] for text in predicted],
            list(tally.values()),
            options.classes,
            weighted=options.weight is not None,
            ignore=[as_label(text, left.values()) for text in unmet if not is_blank(text)],
            threshold=options.threshold,
            positive=as_label(options.positive, left.values()),
        )
        if options.threshold is not None and options.positive is None:
            self._check_scored_class(cm)
        return cm

    def _tally(self, progress: Progress | None) -> _Tally:
        """Sum the rows of each pair of labels, as text. A score becomes its side of the cut."""
        columns = self._columns
        raw: Counter[tuple[Any, Any]] = Counter()
        rows, next_check = 0, MAX_CLASSES
        for run in self._source.runs(columns.header, columns.positions):
            rows += self._add(run, raw)
            if len(raw) > next_check:  # ids or scores would fill the memory
                self._check_few(raw)
                next_check = 2 * len(raw)
            if progress:
                progress(rows, run.done)
        texts = {cell: text_of(cell) for pair in raw for cell in pair}
        plain = columns.amount is None and self._options.threshold is None
        if self._repeated and plain and not set(self._titles).isdisjoint(texts.values()):
            # Not the header again, but raters A and B who gave the grades A and B.
            raw[self._titles[0], self._titles[1]] += self._repeated
            texts |= {title: title for title in self._titles}
        ignored = {cell for cell, text in texts.items() if meaning(text) in self._ignored}
        self._met = {meaning(texts[actual]) for actual, _ in raw if actual in ignored}
        tally: _Tally = {}
        for (actual, predicted), amount in raw.items():
            if actual not in ignored:
                scored = self._options.threshold is not None
                pair = texts[actual], predicted if scored else texts[predicted]
                tally[pair] = tally.get(pair, 0) + amount
        if columns.assumed and columns.amount is not None and len(raw) < rows:
            raise self._count_or_not(columns.amount, "some pairs of labels have several rows")
        if not tally:
            cause = "Every row is ignored" if raw else "It has a header but no rows"
            raise ValueError(f"{cause}, so there is nothing to count.")
        return tally

    def _add(self, run: Run, raw: "Counter[tuple[Any, Any]]") -> int:
        """Add a run to the tally, and give its number of rows."""
        cells, repeats = run.cells, run.repeats
        if self._titles and self._titles in cells:
            counted = list(zip(cells, repeats or repeat(1), strict=False))
            self._repeated += sum(n for row, n in counted if row == self._titles)
            cells = [row for row, _ in counted if row != self._titles]
            repeats = [n for row, n in counted if row != self._titles]
        pairs: Iterable[tuple[Any, Any]] = cells
        amounts: Iterable[Any] | None = repeats
        if (cut := self._options.threshold) is not None:
            pairs = zip(map(itemgetter(0), cells), _sides(cells, cut), strict=True)
        elif self._columns.amount is not None:
            pairs = [row[:2] for row in cells]
        if self._columns.amount is not None:
            each = self._read_amounts([row[2] for row in cells], self._columns.amount)
            amounts = [a * n for a, n in zip(each, repeats or repeat(1), strict=False)]
        if amounts is None:
            raw.update(pairs)
        else:
            for pair, amount in zip(pairs, amounts, strict=True):
                raw[pair] += amount
        return sum(repeats) if repeats else len(cells)

    def _read_amounts(self, cells: list[Any], column: int) -> list[float]:
        texts = {cell: text_of(cell) for cell in dict.fromkeys(cells)}
        values = self._amounts.read(filter(is_amount, texts.values()))
        whole = self._options.weight is None
        bad = {
            text
            for text in texts.values()
            if not 0 <= values.get(text, -1) < math.inf or (whole and values[text] % 1)
        }
        if bad:
            kind = "a whole number" if whole else "a number"
            cause = f"{self._first(column, bad.__contains__)}, which is not {kind} from 0 up"
            if self._columns.assumed:
                raise self._count_or_not(column, cause[0].lower() + cause[1:])
            raise ValueError(f"{cause}. Correct or remove that row.")
        return [values[texts[cell]] for cell in cells]

    def _count_or_not(self, column: int, doubt: str) -> ValueError:
        name = self._columns.name(column)
        return ValueError(
            f"The column {name} may say how many items each row stands for, but {doubt}. Pass "
            f"count={name} if it does, weight={name} if it holds weights, or count=False."
        )

    def _check_few(self, raw: Collection[tuple[Any, Any]]) -> None:
        for side, name in enumerate(("y_true", "y_pred")):
            cells = {pair[side] for pair in raw}
            check_label_count(typed_labels(set(map(text_of, cells))).values(), name)

    def _labels(
        self, actual: set[str], predicted: set[Any]
    ) -> tuple[dict[str, Label], dict[Any, Label]]:
        """Give the label that each text stands for, on each side."""
        columns, classes = self._columns, self._options.classes
        left = typed_labels(actual)
        if self._options.threshold is not None:
            if None in predicted:
                where = self._first(columns.predicted, lambda text: math.isnan(score_of(text)))
                raise ValueError(f"{where}, which is not a score. Correct or remove such rows.")
            right, sides = {score: score for score in predicted}, [left]
        else:
            sides = [left, right := typed_labels(predicted)]
        # Beside words, as in 1, 2 and "unsure", numbers are text too. If the two sides then
        # share nothing, they keep their types, and the mismatch is refused when counting.
        words = [side for side in sides if str in set(map(type, side.values()))]
        listed = isinstance(classes, list | tuple) and set().union(*sides) <= set(classes)
        spellings = {label_number(text): text for side in words for text in sorted(side)}
        for side in sides:
            numbers = {text: label for text, label in side.items() if label is not None}
            if listed:
                side.update({text: text for text in side})
            elif side not in words and not spellings.keys().isdisjoint(numbers.values()):
                side.update({text: spellings.get(n, str(n)) for text, n in numbers.items()})
        for side, column in zip(sides, columns.positions, strict=False):
            self._check_labels(side, column)
        if classes is None:
            self._check_strays(sides)
        return left, right

    def _check_labels(self, labels: Mapping[str, Label], column: int) -> None:
        if missing := {text for text, label in labels.items() if label is None}:
            raise ValueError(
                f"{self._first(column, missing.__contains__)}, so a label is missing. Remove such "
                "rows, such as totals and notes, or give them a label of their own."
            )
        if lists := set(filter(_LIST.fullmatch, labels)):
            raise ValueError(
                f"{self._first(column, lists.__contains__)}, which is a list and not one label. "
                "Save each item's class, such as the argmax of its scores, in a row of its own."
            )

    def _check_strays(self, sides: list[dict[str, Label]]) -> None:
        """Refuse text that would make a class of a slip of the hand, or of a row of totals."""
        words = [{each for each in side.values() if isinstance(each, str)} for side in sides]
        spellings: dict[str, list[str]] = {}
        for word in sorted(set().union(*words)):
            spellings.setdefault(loosely(word), []).append(word)
        for side, column in zip(words, self._columns.positions, strict=False):
            # A real class is on both sides as a rule, and "a" and "A" are two letters.
            for word in sorted(side - set.intersection(*words)):
                if len(twins := spellings[loosely(word)]) > 1 and len(word) > 1:
                    raise ValueError(
                        f"The labels {preview(twins)} are nearly the same. "
                        f"{self._first(column, word.__eq__)}. Spell them one way; or, if they are "
                        "different classes, list every class in classes=."
                    )
                if is_total(word) and all(label_number(w) is not None for w in side - {word}):
                    raise ValueError(
                        f"{self._first(column, word.__eq__)}, among labels that are numbers. "
                        "Remove that row; or, if it is a class, list every class in classes=."
                    )

    def _check_scored_class(self, cm: ConfusionMatrix) -> None:
        """Refuse a column such as prob_0, whose high scores would be counted as class 1."""
        name = self._columns.header.names[self._columns.predicted]
        if found := _SCORE_OF.fullmatch(name):
            at = cm.find(as_class(cm, found["name"]))
            if at is not None and at != cm.positive_index():
                raise ValueError(
                    f"The column {name!r} seems to score the class {cm.classes[at]!r}, but a "
                    f"high score is read as {cm.positive!r}. Name the class that it scores, as in "
                    f"positive={cm.classes[at]!r}."
                )

    def _check_no_sum(self, labels: list[Label], amounts: list[float]) -> None:
        """Refuse a row of totals in which a spreadsheet has added up the numeric labels too."""
        if not all(type(label) is int for label in labels):
            return
        largest = max(labels)
        if sum(map(mul, labels, amounts)) == 2 * largest:
            for number, row in self._source.data(self._columns.header):
                texts = list(map(text_of, row))
                if meaning(texts[self._columns.actual]) == largest and any(map(is_total, texts)):
                    raise ValueError(f"Row {number:,} holds totals, not an item. Remove it.")

    def _first(self, column: int, is_bad: Callable[[str], bool]) -> str:
        """Say where a fault first is, by reading the file again."""
        columns = self._columns
        for number, row in self._source.data(columns.header):
            text, actual = text_of(row[column]), text_of(row[columns.actual])
            counted = column == columns.amount or meaning(actual) not in self._ignored
            if is_bad(text) and counted and text != columns.header.names[column]:
                shown = repr(text[:60]) if text else "nothing"
                return f"Row {number:,} has {shown} under {columns.name(column)}"
        return f"A row has a bad value under {columns.name(column)}"


def _sides(cells: list[tuple[Any, ...]], cut: float) -> list[float | None]:
    """Put one value on the same side of the cut in place of each score. NaN is on neither."""
    try:
        scores = list(map(float, map(itemgetter(1), cells)))
    except (TypeError, ValueError):
        scores = [score_of(row[1]) for row in cells]
    above, below = math.inf, -math.inf
    return [above if score > cut else below if score <= cut else None for score in scores]
