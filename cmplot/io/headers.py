"""Find the header of a table of predictions, and choose the columns to count."""

import re
from dataclasses import dataclass

from cmplot.core.messages import did_you_mean, preview
from cmplot.core.tables.headings import AXIS_NAMES, AXIS_WORDS, axis_of, key_of
from cmplot.io.cells import is_amount
from cmplot.io.options import Options
from cmplot.io.source import Header, NotATableError, Source, is_filler

# Each role's names, the surer ones first. A later group counts only if no earlier one occurs.
_NAMES = {
    "actual": [rf"{AXIS_NAMES['actual'].pattern}|labels?(id|name)?|ytest|yval|obs", "y|class"],
    "predicted": [rf"{AXIS_NAMES['predicted'].pattern}|yhat"],
    "score": [r"(y|pred|predicted|prediction)?(score|prob|proba|probability|logit)s?", r"prob.*"],
}
_COUNTS = ("count", "counts", "freq", "frequency", "countstar", "countall")
# What group-by functions call their result, but also what a feature may be called.
_LOOSE_COUNTS = ("n", "size", "len", "0", "total", "value", "cases", "number", "num", "cnt")


@dataclass(frozen=True)
class Columns:
    """The columns of a table of predictions, by position.

    `amount` holds weights or counts. If `assumed`, only its name says that it holds counts.
    """

    header: Header
    actual: int
    predicted: int
    amount: int | None
    assumed: bool

    @property
    def positions(self) -> list[int]:
        """The columns to read."""
        return [at for at in (self.actual, self.predicted, self.amount) if at is not None]

    def name(self, at: int) -> str:
        """Give a column's name, quoted for a message."""
        return repr(self.header.names[at])


def _matches(names: list[str], role: str, options: Options) -> list[int]:
    """Give the columns that could play a role."""
    if (wanted := getattr(options, role)) is not None:
        exact = [at for at, name in enumerate(names) if name == str(wanted)]
        key = key_of(str(wanted))
        return exact or [at for at, name in enumerate(names) if key and key_of(name) == key]
    scored = role == "predicted" and options.threshold is not None
    taken = {key_of(str(name)) for name in (options.actual, options.predicted) if name is not None}
    keys = [(at, key) for at, name in enumerate(names) if (key := key_of(name)) not in taken]
    for form in [*(_NAMES["score"] if scored else ()), *_NAMES[role]]:
        if found := [at for at, key in keys if re.fullmatch(form, key)]:
            return found
    return []


def find_header(source: Source, options: Options) -> Header | None:
    """Find the row that names both an actual and a predicted column, below any title."""
    head = source.head
    if not options.header:
        return Header([str(at + 1) for at in range(max(map(len, head), default=0))], 0)
    for at, names in enumerate(head):
        actual, predicted = (_matches(names, role, options) for role in AXIS_WORDS)
        if not (actual and predicted):
            continue
        below = [row for row in head[at + 1 :] if not is_filler(row)]
        # A title such as "Actual vs predicted" splits into such names where spaces part the cells.
        again = below and all(_matches(below[0], role, options) for role in AXIS_WORDS)
        if again and not options.given(*AXIS_WORDS) and not any(map(is_amount, below[0])):
            continue
        # R and printed data frames give the column of row names no cell in the header.
        longer = all(len(row) == len(names) + 1 for row in below) and any(r[-1] for r in below)
        if longer and len({row[0] for row in below}) == len(below):
            names, actual = ["", *names], [actual[0] + 1]
        start = at + 1
        while start < len(head) and (is_filler(head[start]) or _is_units(head[start], actual[0])):
            start += 1
        return Header(names, start if source.first_number else at + 1)
    return None


def may_title_a_matrix(header: Header, source: Source) -> bool:
    """Tell whether "Actual" and "Predicted" may be a matrix's titles, or "True" its class."""
    below = [row for row in source.head[header.start :] if row] or [["", ""]]
    # Titles are followed by an empty corner, and by more names than there are titles.
    if not below[0][0] and sum(map(bool, below[0])) >= max(2, sum(map(bool, header.names))):
        return True
    first = {row[0] for row in below}
    return any(axis_of(name) and name in first for name in header.names[1:])


def _is_units(row: list[str], actual: int) -> bool:
    return not any(row[actual : actual + 1]) and not any(re.search(r"\w", cell) for cell in row)


def choose_columns(header: Header, options: Options) -> Columns:
    """Choose one column for each role, or say why that cannot be done."""
    actual, predicted = (_only(header.names, role, options) for role in AXIS_WORDS)
    if options.weight is not None and options.count:
        raise ValueError("weight= and count= both say how much a row counts. Give only one.")
    amount, assumed = None, False
    if options.weight is not None or options.count:
        amount = _only(header.names, "count" if options.count else "weight", options)
    elif options.count is None:
        keys = {at: key_of(name) for at, name in enumerate(header.names) if name}
        others = [at for at in keys if at not in (actual, predicted)]
        words = _COUNTS + _LOOSE_COUNTS if len(others) == 1 else _COUNTS
        amount, assumed = next((at for at in others if keys[at] in words), None), True
    columns = Columns(header, actual, predicted, amount, assumed and amount is not None)
    if len(set(columns.positions)) < len(columns.positions):
        raise ValueError(
            f"One column is given two roles. Name different ones among {_listed(header.names)}."
        )
    return columns


def _only(names: list[str], role: str, options: Options) -> int:
    found = _matches(names, role, options)
    if len(found) == 1:
        return found[0]
    if len({names[at] for at in found}) > 1:
        raise ValueError(
            f"Several columns could be the {role} one: {_listed([names[at] for at in found])}. "
            f"Choose one, such as {role}={names[found[0]]!r}."
        )
    if found:
        raise ValueError(f"{len(found)} columns are named {names[found[0]]!r}. Rename all but one.")
    if (wanted := getattr(options, role)) is not None:
        raise NotATableError(
            f"It has no column {wanted!r}.{did_you_mean(wanted, names)} "
            f"Its columns are {_listed(names)}."
        )
    raise NotATableError(
        f"Nothing says which column is the {role} one. Its columns are {_listed(names)}. "
        f"Name it with {role}=."
    )


def unknown_columns(source: Source, options: Options) -> ValueError:
    """Build the error for a table with no header of predictions, which is no matrix either."""
    rows = [[*filter(None, row)] for row in source.head if not is_filler(row)]
    width = max(map(len, rows), default=0)
    if width < 2:
        return NotATableError(
            f"It has only one column ({preview((row[0] for row in rows), 3)}), and predictions "
            'need two. If its cells are parted, say by what, as in delimiter=";".'
        )
    partial = (row for row in rows if len(row) > 1 and "actual" in map(axis_of, row))
    names = next(partial, None) or next(row for row in rows if len(row) >= max(2, width - 1))
    if options.given("actual", "predicted") or _matches(names, "actual", options):
        scores = [name for name in names if re.fullmatch("|".join(_NAMES["score"]), key_of(name))]
        try:
            _only(names, "actual", options)
            if scores and not options.given("predicted", "threshold"):
                return ValueError(
                    f"It has scores in {scores[0]!r}, but no predicted labels. Pass threshold=0.5 "
                    f"to cut them, or predicted= to name another of {_listed(names)}."
                )
            _only(names, "predicted", options)
        except ValueError as error:
            return error
    return NotATableError(
        "It is not a square matrix, and nothing says which columns are actual and predicted. Its "
        f"columns are {_listed(names)}. Name them with actual= and predicted=. If that row is "
        "data, pass header=False, and number the columns from 1."
    )


def _listed(names: list[str]) -> str:
    return preview(filter(None, names), 20)
