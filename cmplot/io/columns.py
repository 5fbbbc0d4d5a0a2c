"""Find the header of a table of predictions, and choose the columns to count."""

import math
import re
from collections import Counter

from cmplot.core.crosstab.headings import AXIS_NAMES, squash_name
from cmplot.core.labels import advise_threshold
from cmplot.io.cells import is_amount, parse_score
from cmplot.io.options import Options
from cmplot.io.source import Columns, NotATableError, Source, is_filler
from cmplot.utils.messages import did_you_mean, preview

# Each role's names, the surer ones first. A later group counts only if no earlier one occurs.
_NAMES = {
    "actual": [rf"{AXIS_NAMES['actual'].pattern}|labels?(id|name)?|ytest|yval|obs", "y|class"],
    "predicted": [rf"{AXIS_NAMES['predicted'].pattern}|yhat"],
    "score": [r"(y|pred|predicted|prediction)?(score|prob|proba|probability|logit)s?", r"prob.*"],
}
_COUNTS = ("count", "counts", "freq", "frequency", "countstar", "countall")
# These count only as the one other column. The doubtful ones are also what features are called.
_LONE_COUNTS = ("n", "0", "cases", "cnt")
DOUBTFUL_COUNTS = ("size", "len", "total", "value", "number", "num")
_RULE = re.compile(r":?[-=+]{2,}:?")
_MOST_LISTED = 20


def find_header(source: Source, options: Options) -> int | None:
    """Give the position of the row that names an actual and a predicted column, below any title."""

    def names_both(row: list[str]) -> bool:
        return all(_find_candidates(row, role, options) for role in ("actual", "predicted"))

    for at, row in enumerate(source.head):
        # A title such as "Actual vs predicted" splits into such names too.
        if names_both(row) and not (source.delimiter == " " and {"vs", "vs.", "and"} & set(row)):
            return at
    return None


def choose_columns(source: Source, header: int | None, options: Options) -> Columns:
    """Choose one column for each role, or say why that cannot be done."""
    if not options.header:
        names, start = [str(at + 1) for at in range(max(map(len, source.head), default=0))], 0
    elif header is None:
        raise _explain_no_header(source, options)
    else:
        names, start = _read_header(source, header)
    wanted = ["actual", "predicted", *options.list_given("after", "by")]
    roles = {role: _choose(names, role, options) for role in wanted}
    if options.weight is not None or options.count:
        roles["amount"] = _choose(names, "count" if options.count else "weight", options)
    elif options.count is None:
        others = [at for at, name in enumerate(names) if name and at not in roles.values()]
        usual = _COUNTS + _LONE_COUNTS + DOUBTFUL_COUNTS if len(others) == 1 else _COUNTS
        if counts := [at for at in others if squash_name(names[at]) in usual]:
            roles["amount"] = counts[0]
    if len(set(roles.values())) < len(roles):
        raise ValueError(f"One column is given two roles. Name others among {_list(names)}.")
    return Columns(names, start, roles)


def _read_header(source: Source, at: int) -> tuple[list[str], int]:
    """Give the names of the columns, and how many rows come before the first item."""
    names, below = source.head[at], source.head[at + 1 :]
    # Under a Markdown or printed header comes a rule, and under a typed one perhaps units.
    if below and not source.typed and not any(re.search(r"\w", cell) for cell in below[0]):
        marks, later = set(below[0]) - {""}, {cell for row in below[1:] for cell in row}
        is_rule = all(map(_RULE.fullmatch, marks)) and marks.isdisjoint(later)
        if (is_rule and source.delimiter in ("|", " ")) or below[0].count("") > 1:
            at, below = at + 1, below[1:]
    items = [row for row in below if not is_filler(row)]
    # R and printed data frames give the column of row names no cell in the header.
    is_longer = all(len(row) == len(names) + 1 for row in items) and any(row[-1] for row in items)
    if is_longer and len({row[0] for row in items}) == len(items):
        names = ["", *names]
    return names, at + 1


def _find_candidates(names: list[str], role: str, options: Options) -> list[int]:
    """Give the columns that could play a role."""
    keys = list(map(squash_name, names))
    if (wanted := getattr(options, role, None)) is not None:
        exact = [at for at, name in enumerate(names) if name == str(wanted)]
        loose = squash_name(str(wanted))
        return exact or [at for at, key in enumerate(keys) if key and key == loose]
    given = options.list_given("actual", "predicted", "after", "by")
    taken = {squash_name(str(getattr(options, name))) for name in given}
    is_scored = role == "predicted" and options.threshold is not None
    for form in [*(_NAMES["score"] if is_scored else ()), *_NAMES[role]]:
        if found := [at for at, k in enumerate(keys) if k not in taken and re.fullmatch(form, k)]:
            return found
    return []


def _choose(names: list[str], role: str, options: Options) -> int:
    found = _find_candidates(names, role, options)
    if len(found) == 1:
        return found[0]
    if len(candidates := {names[at]: None for at in found}) > 1:
        raise ValueError(
            f"Several columns could be the {role} one: {preview(candidates)}. Name it with {role}=."
        )
    if found:
        raise ValueError(f"{len(found)} columns are named {names[found[0]]!r}. Rename all but one.")
    if (wanted := getattr(options, role)) is not None:
        raise NotATableError(
            f"It has no column {wanted!r}.{did_you_mean(wanted, names)} "
            f"Its columns are {_list(names)}."
        )
    raise NotATableError(
        f"Nothing says which column is the {role} one. Its columns are {_list(names)}. "
        f"Name it with {role}=."
    )


def _explain_no_header(source: Source, options: Options) -> ValueError:
    """Build the error for a table with no header of predictions, which is no matrix either."""
    rows = [row for row in source.head if not is_filler(row)]
    widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
    if not widths:
        shown = preview((max(row)[:60] for row in rows), 3)
        return NotATableError(
            f"It has only one column ({shown}), and predictions need two. "
            'If something separates its cells, name it, as in delimiter=":".'
        )
    # The header is the first row about as full as the widest; it may lack a cell for an index.
    width = widths.most_common(1)[0][0]
    full = max(sum(map(bool, row)) for row in rows if len(row) == width)
    names = next(row for row in rows if sum(map(bool, row)) >= max(2, full - 1))
    if options.list_given("actual", "predicted") or _find_candidates(names, "actual", options):
        _choose(names, "actual", options)
        scores = _find_candidates(names, "score", options)
        if scores and not options.list_given("predicted", "threshold"):
            cells = (row[scores[0]] for row in rows if len(row) > scores[0])
            values = list(filter(math.isfinite, map(parse_score, cells))) or [0]
            return ValueError(
                f"It has scores in {names[scores[0]]!r}, but no predicted labels. "
                f"{advise_threshold(values)} Or name one of {_list(names)} with predicted=."
            )
        _choose(names, "predicted", options)
    has_numbers = all(map(is_amount, rows[-1][1:]))
    return NotATableError(
        "It is not a square matrix, and nothing says which columns are actual and predicted. Its "
        f"columns are {_list(names)}. Name them with actual= and predicted=. If that row is an "
        "item, pass header=False, and number the columns from 1."
        + ' If it is a table of counts with other names down than across, pass rows="actual".'
        * has_numbers
    )


def _list(names: list[str]) -> str:
    return preview(filter(None, names), _MOST_LISTED)
