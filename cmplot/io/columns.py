"""Find the header of a table of predictions, and choose the columns to count."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from cmplot.core.crosstab.names import AXIS_NAMES, is_numbering, name_key, parse_label
from cmplot.core.crosstab.orientation import AXIS_WORD
from cmplot.core.labels import advise_threshold
from cmplot.io.cells import clean_text, is_numeral, parse_score
from cmplot.io.counting import SUM_TOLERANCE
from cmplot.io.options import ReadOptions
from cmplot.io.source import ItemColumns, NotATableError, Source, is_filler, is_rule
from cmplot.utils.messages import did_you_mean, preview

# The usual names for each role, as `name_key` writes them. A later pattern is tried only if no
# column matches an earlier one.
_USUAL_NAMES = {
    "actual": [
        rf"{AXIS_NAMES['actual'].pattern}|labels?(id|name)?|ytest|yval|obs",
        "y|class|yreal|real(label|class)",
    ],
    "predicted": [rf"{AXIS_NAMES['predicted'].pattern}|yhat"],
    "score": [r"(y|pred|predicted|prediction)?(score|prob|proba|probability|logit)s?", r"prob.*"],
}
_LIKE_LABELS = re.compile("label|class|categ")
_LIKE_IDS = re.compile("id$|idx|index|row", re.IGNORECASE)
_LIKE_SCORES = re.compile(r"prob|score|logit|conf|^p\d*$")

_COUNT_NAMES = ("count", "counts", "freq", "frequency", "countstar", "countall")
_LONE_COUNT_NAMES = ("n", "0", "cases", "cnt")  # taken as counts if there is no other column
# Features have these names too, so the user is asked.
DOUBTFUL_COUNT_NAMES = ("size", "len", "total", "value", "proportion")
ALL_COUNT_NAMES = _COUNT_NAMES + _LONE_COUNT_NAMES + DOUBTFUL_COUNT_NAMES

NO_PAIR_REPEATS = "No pair of labels has more than one row"

_MAX_LISTED = 20
SAMPLE_ROWS = 1000


def find_header(source: Source, options: ReadOptions) -> int | None:
    """Return the position of the first row that names an actual and a predicted column."""
    predicted = options.model_columns(options.predicted)[0]
    for i, row in enumerate(source.head):
        # Split at its spaces, a title such as "Actual vs predicted" has both names too.
        is_title = source.delimiter == " " and {"vs", "vs.", "and"} & set(row)
        has_actual = _find(row, "actual", options.actual, options)
        if has_actual and _find(row, "predicted", predicted, options) and not is_title:
            return i
    return None


def choose_columns(
    source: Source, header: int | None, models: Sequence[Sequence[str | None]], options: ReadOptions
) -> ItemColumns:
    """Choose the column for each role, or raise ValueError that says what to pass.

    `models` has the names of each model's columns, with None for a column of a usual name.
    """
    if not options.header:
        names, start = [str(j + 1) for j in range(max(map(len, source.head), default=0))], 0
    elif header is None:
        raise _explain_missing_header(source, options)
    else:
        names, start = _read_header(source, header)
    amount = (
        ("count", options.count_column) if options.weight is None else ("weight", options.weight)
    )
    optional = [("by", options.by), ("subject", options.subject), amount]
    requests = [("actual", options.actual), *(("predicted", name) for m in models for name in m)]
    requests += [(role, name) for role, name in optional if name is not None]
    if problems := [p for request in requests if (p := _find_problem(names, *request, options))]:
        raise ValueError(f"{' '.join(problems[:3])} Its columns are {_list_columns(names)}.")

    position = {request: _find(names, *request, options)[0] for request in requests}
    # One column may well give both the groups and the subjects, but no other two roles.
    roles = [position[request] for request in requests if request[0] != "by" or not options.subject]
    if len(set(roles)) < len(roles):
        raise ValueError(f"One column is given two roles. Name others of {_list_columns(names)}.")
    positions = [tuple(position["predicted", name] for name in model) for model in models]
    actual = position["actual", options.actual]
    columns = ItemColumns(names, start, actual, positions, *map(position.get, optional))
    if columns.amount is None and options.count is None:
        return replace(columns, amount=_find_count_by_name(columns))
    return columns


def _read_header(source: Source, row: int) -> tuple[list[str], int]:
    """Return the names of the columns, and how many rows come before the first item."""
    names, below = source.head[row], source.head[row + 1 :]
    if below and not source.typed and _is_under_header(below, source.delimiter):
        row, below = row + 1, below[1:]
    items = [each for each in below if not is_filler(each)]
    # R and printed data frames give their column of row names no cell in the header.
    are_longer = all(len(each) == len(names) + 1 for each in items)
    if are_longer and any(each[-1] for each in items) and _are_distinct(each[0] for each in items):
        names = ["", *names]
    return names, row + 1


def _is_under_header(rows: list[list[str]], delimiter: str) -> bool:
    """Return True if the first row is a rule, as in Markdown, or a nearly empty row of units."""
    first, later = rows[0], {cell for row in rows[1:] for cell in row if cell}
    if is_rule(first) and delimiter in ("|", " "):
        return later.isdisjoint(first)  # or else "---" is a label
    return first.count("") > 1 and not any(re.search(r"\w", cell) for cell in first)


def _are_distinct(values: Iterable[str]) -> bool:
    return all(uses == 1 for uses in Counter(values).values())


def _find(names: list[str], role: str, wanted: str | None, options: ReadOptions) -> list[int]:
    """Return the columns with the wanted name, or else with a usual name for the role."""
    if wanted is not None and (n_exact := names.count(str(wanted))):
        return [names.index(str(wanted))] * n_exact
    keys = list(map(name_key, names))
    if wanted is not None:
        wanted_key = name_key(str(wanted))
        return [j for j, key in enumerate(keys) if key and key == wanted_key]
    given = [options.actual, options.by, options.subject, *options.model_columns(options.predicted)]
    taken = {name_key(str(name)) for name in given if name is not None}
    is_scores = role == "predicted" and options.threshold is not None
    for pattern in [*(_USUAL_NAMES["score"] if is_scores else ()), *_USUAL_NAMES[role]]:
        if found := [j for j, k in enumerate(keys) if k not in taken and re.fullmatch(pattern, k)]:
            return found
    return []


def _find_problem(names: list[str], role: str, wanted: str | None, options: ReadOptions) -> str:
    """Say why no single column fits a role, or return "" if one does."""
    found = [names[j] for j in _find(names, role, wanted, options)]
    if len(found) == 1:
        return ""
    if len(set(found)) > 1:
        return f"Several columns could be the {role} one: {preview(found)}. Name it with {role}=."
    if found:
        return f"{len(found)} columns are named {found[0]!r}. Rename all but one."
    if wanted is not None:
        return f"It has no column {wanted!r}.{did_you_mean(wanted, names)}"
    return f"Nothing says which column is the {role} one. Name it with {role}=."


def _list_columns(names: Iterable[str]) -> str:
    """List column names. If there are too many, those that may hold labels come first."""
    listed = list(filter(None, names))
    if len(listed) > _MAX_LISTED:
        listed.sort(key=lambda name: not _is_named_like_labels(name))
    return preview(listed, _MAX_LISTED)


def _is_named_like_labels(name: str) -> bool:
    is_class_score = _LIKE_SCORES.search(name.casefold()) or name[-1:].isdecimal()
    return not is_class_score and bool(AXIS_WORD.search(name) or _LIKE_LABELS.search(name.lower()))


def _explain_missing_header(source: Source, options: ReadOptions) -> ValueError:
    """Return the error for a table that is not a matrix, and lacks a column of labels."""
    rows = [row for row in source.head if not is_filler(row)]
    widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
    names = _guess_header(rows, widths.most_common(1)[0][0]) if widths else next(iter(rows), [])
    below = zip_longest(*rows[rows.index(names) + 1 :], fillvalue="") if rows else ()
    cells = dict(zip(names, below, strict=False))

    predicted = options.model_columns(options.predicted)[0]
    requests = {"actual": options.actual, "predicted": predicted}
    found = {role: _find(names, role, name, options) for role, name in requests.items()}
    problems = {role: _find_problem(names, role, name, options) for role, name in requests.items()}
    labels = {cell for j in found["actual"] for cell in cells.get(names[j], ())}
    scores_advice = "" if found["predicted"] or predicted else _advise_on_scores(cells, labels)
    listing = f"Its columns are {_list_columns(names)}."

    if not found["actual"] and options.actual is None and (found["predicted"] or scores_advice):
        has = scores_advice or f"It has predictions in {names[found['predicted'][0]]!r}."
        return NotATableError(
            f"{has} But it has no column of actual labels under a usual name. Name that column "
            f"with actual=, or add the true labels to the file if they are elsewhere. {listing}"
        )
    if not widths:
        return NotATableError(
            f"It has only one column ({preview((max(row)[:60] for row in rows), 3)}), and "
            'predictions need two. If something separates its cells, name it, as in delimiter=":".'
        )
    if found["actual"] and not found["predicted"]:
        has = problems["actual"] or f"It has actual labels in {names[found['actual'][0]]!r}."
        if scores_advice:
            return ValueError(f"{has} {scores_advice} {listing} Or name one with predicted=.")
        return NotATableError(f"{has} {listing} {problems['predicted']}")
    if options.actual is not None or predicted is not None:
        return NotATableError(" ".join([*filter(None, problems.values()), listing]))
    message = (
        f"Nothing says which columns are actual and predicted. {listing} Name them with actual= "
        "and predicted=. If the file has no header, pass header=False, and number the columns "
        "from 1."
    )
    if all(map(is_numeral, rows[-1][1:])):
        message += (
            " It is not a square matrix either, as far as its names and values show. If it is a "
            'table of counts, pass rows="actual".'
        )
    return NotATableError(message)


def _guess_header(rows: list[list[str]], width: int) -> list[str]:
    """Return the first row that is about as full as the others. It may lack a cell for an index."""
    n_filled = max(sum(map(bool, row)) for row in rows if len(row) == width)
    return next(row for row in rows if sum(map(bool, row)) >= max(2, n_filled - 1))


def _advise_on_scores(cells: dict[str, tuple[str, ...]], labels: Collection[str]) -> str:
    """Say how to read the scores or the probabilities among these columns, if there are any."""
    values = {name: list(map(parse_score, column)) for name, column in cells.items() if name}
    fractional = [name for name, column in values.items() if any(x % 1 > 0 for x in column)]
    # A column for a class that the model never predicts may hold nothing but 0.
    numeric = [name for name, column in values.items() if not any(map(math.isnan, column))]
    by_name = [n for n in numeric if n in labels or _LIKE_SCORES.search(n.casefold())]

    def sum_to_one(names: list[str]) -> bool:
        rows = zip(*map(values.__getitem__, names), strict=True)
        return len(names) > 1 and all(abs(sum(row) - 1) <= SUM_TOLERANCE for row in rows)

    # Two columns that do not sum to 1 are more likely the scores of two models.
    per_class = by_name if len(by_name) > 2 else next(filter(sum_to_one, (by_name, fractional)), [])
    if per_class:
        return (
            "It seems to have a probability or score for each class. To take the highest, pass "
            f"predicted=[{preview(per_class, _MAX_LISTED)}]."
        )
    if scores := [
        n for n in values if n in (*fractional, *numeric) and _LIKE_SCORES.search(n.lower())
    ]:
        finite = list(filter(math.isfinite, values[scores[0]])) or [0]
        return f"It has scores in {preview(scores)}. {advise_threshold(finite)}"
    return ""


def _unused(columns: ItemColumns) -> list[int]:
    used = set(columns.used)
    return [j for j, name in enumerate(columns.names) if name and j not in used]


def _find_count_by_name(columns: ItemColumns) -> int | None:
    unused = _unused(columns)
    usual = ALL_COUNT_NAMES if len(unused) == 1 else _COUNT_NAMES
    return next((j for j in unused if name_key(columns.names[j]) in usual), None)


def _sample_columns(source: Source, columns: ItemColumns) -> list[list[str]]:
    rows = (row for _, row in islice(source.numbered_items(columns), SAMPLE_ROWS))
    return [list(map(clean_text, cells)) for _, *cells in zip_longest(columns.names, *rows)]


def sample_unused(source: Source, columns: ItemColumns) -> tuple[dict[str, list[str]], list[str]]:
    """Return the first cells of each column that has no role, and those of the actual labels."""
    sample = _sample_columns(source, columns)
    return {columns.names[j]: sample[j] for j in _unused(columns)}, sample[columns.actual]


def check_no_count_column(unused: Mapping[str, list[str]], actual: list[str]) -> None:
    """Ask about any unused column that could hold counts, in a table in which no pair repeats.

    Such a table is either grouped, whatever its column of counts is called, or very short.
    """
    if any(map(_are_item_names, unused.values())):
        return
    for name, cells in unused.items():
        if all(map(is_numeral, cells)) and not _is_other_number(str(name), cells, actual):
            raise ask_about_counts(name, NO_PAIR_REPEATS)


def _are_item_names(cells: list[str]) -> bool:
    """Return True for a different text in each row, which a grouped table does not have."""
    return (
        len(cells) > 1 and all(cells) and _are_distinct(cells) and not any(map(is_numeral, cells))
    )


def _is_other_number(name: str, texts: list[str], actual: list[str]) -> bool:
    """Return True for row numbers, flags, scores, and another model's labels."""
    values = list(map(parse_score, texts))
    if any(x % 1 > 0 or x < 0 for x in values):
        return min(values) < 0 or bool(_LIKE_SCORES.search(name.casefold()))
    is_consecutive = len(values) > 2 and values == [values[0] + i for i in range(len(values))]
    are_row_numbers = is_numbering(texts) or (is_consecutive and bool(_LIKE_IDS.search(name)))
    are_labels = set(texts) <= set(actual) and 2 * sum(map(str.__eq__, texts, actual)) >= len(texts)
    return are_row_numbers or are_labels or set(values) <= {0, 1}


def ask_about_counts(name: str, reason: str) -> ValueError:
    """Return the error for a column that may or may not hold counts."""
    return ValueError(
        f"The column {name!r} may say how many items each row stands for. {reason}. Pass "
        f"count={name!r} if it does, weight={name!r} if it holds weights or shares, or count=False."
    )


def check_no_better_column(source: Source, columns: ItemColumns, options: ReadOptions) -> None:
    """Raise ValueError if two columns share no label, and a third has one of them recoded.

    A file may have `Label`, `label_numeric` and `prediction`, of which only the last two match.
    """
    sample = [list(map(parse_label, cells)) for cells in _sample_columns(source, columns)]
    sides = {"actual": columns.actual, "predicted": columns.models[0][0]}
    for (role, chosen), opposite in zip(sides.items(), reversed(sides.values()), strict=True):
        for j in _unused(columns) if getattr(options, role) is None else ():
            name, cells = columns.names[j], sample[j]
            n_pairs = len(set(zip(cells, sample[chosen], strict=True)))
            is_recoding = n_pairs == len(set(cells)) == len(set(sample[chosen]))
            is_telling = 1 < n_pairs < len(cells) or _is_named_like_labels(name)
            if is_recoding and is_telling and not set(cells).isdisjoint(sample[opposite]):
                raise ValueError(
                    f"The columns {preview(columns.names[each] for each in sides.values())} share "
                    f"no label, but {name!r} has labels of the right kind. Pass {role}={name!r}; "
                    f"or {role}={columns.names[chosen]!r} if the two sides are different things."
                )
