"""Count a file of predictions, and refuse the rows and columns that would mislead the count."""

import math
from itertools import compress
from typing import Any

from cmplot.core.crosstab.headings import (
    find_axis,
    fold_name,
    is_total,
    parse_label,
    squash_name,
)
from cmplot.core.labels import Label
from cmplot.io.cells import is_amount, to_text
from cmplot.io.columns import DOUBTFUL_COUNTS
from cmplot.io.counting import check_scored_class, count_rows
from cmplot.io.items import Items, Progress, Tally
from cmplot.io.labels import StrayError, label_cells, spell_options
from cmplot.io.options import Options
from cmplot.io.source import Columns, Source


def count_predictions(
    source: Source, columns: Columns, options: Options, progress: Progress | None
) -> Any:
    """Read every row, and give what `count_rows` makes of them."""
    items = Items(source, columns, options)
    tally, rows = items.tally(progress)
    rows -= _drop_headers(items, tally)
    if not tally:
        raise ValueError("It has a header but no rows, so there is nothing to count.")
    if "amount" in columns.roles:
        _check_amounts(items, tally, rows)
    cells = dict(zip(items.keys, zip(*tally, strict=True), strict=True))
    try:
        kept, labels = label_cells(cells, source.typed, options)
    except StrayError as stray:
        raise ValueError(f"{items.locate(stray.role, stray.is_bad)}, {stray}") from None
    totals = list(compress(tally.values(), kept))
    _check_no_totals(items, labels["actual"], totals)
    options = spell_options(options, labels["actual"])
    result = count_rows(labels, totals, options)
    for role in options.list_scored() if options.header else ():
        check_scored_class(result, columns.get_name(role))
    return result


def _drop_headers(items: Items, tally: Tally) -> int:
    """Take out the header where files joined end to end repeat it, and refuse another one."""
    titles = tuple(map(items.columns.get_name, ("actual", "predicted")))
    texts = {cell: to_text(cell) for cell in {cell for key in tally for cell in key[:2]}}
    if items.options.list_scored():  # the name of a column of scores has been read as no score
        texts[None] = titles[1]
    words = {t for t in texts.values() if t in items.columns.names or find_axis(t)}
    words = {word for word in words if word and not is_amount(word)}
    pairs = {key: (texts[key[0]], texts[key[1]]) for key in tally} if words else {}
    headers = {p for p in pairs.values() if words.issuperset(p) and len(set(map(fold_name, p))) > 1}
    # Raters A and B may give the grades A and B, which then occur in other rows too.
    labels = {text for pair in pairs.values() if pair not in headers for text in pair}
    dropped = 0
    for key, pair in pairs.items():
        if pair not in headers or not (labels.isdisjoint(pair) or all(map(find_axis, pair))):
            continue
        if pair == titles:
            amount = tally.pop(key)
            dropped += 1 if math.isnan(amount) else int(amount)
        elif items.options.classes is None:
            raise ValueError(
                f"{items.locate('actual', pair[0].__eq__)}, so it seems to be a second header, "
                "with other columns. Save each table on its own; or, if it is an item, list "
                "every class in classes=."
            )
    return dropped


def _check_amounts(items: Items, tally: Tally, rows: int) -> None:
    """Refuse bad weights or counts, and ask about a column that may not hold counts at all."""
    name, is_count = items.columns.get_name("amount"), items.options.weight is None
    doubt = None
    if any(math.isnan(total) or (is_count and total % 1) for total in tally.values()):
        where = items.locate("amount", lambda text: math.isnan(*items.read_amounts([text])))
        doubt = f"{where}, which is not a {'whole ' * is_count}number from 0 up"
        if not is_count or items.options.count:
            raise ValueError(f"{doubt}. Correct or remove that row.")
    elif is_count and not items.options.count:
        if len(tally) < rows:
            doubt = "Some pairs of labels have several rows"
        elif squash_name(name) in DOUBTFUL_COUNTS:
            doubt = "Other things have such a name too"
    if doubt:
        raise ValueError(
            f"The column {name!r} may say how many items each row stands for. {doubt}. Pass "
            f"count={name!r} if it does, weight={name!r} if it holds weights, or count=False."
        )


def _check_no_totals(items: Items, labels: list[Label], totals: list[float]) -> None:
    """Refuse the margins of a melted crosstab, and a row in which ids have been added up."""
    margin = sum(n for label, n in zip(labels, totals, strict=True) if is_total(label))
    is_counted = "amount" in items.columns.roles and items.options.classes is None
    if is_counted and margin and math.isclose(2 * margin, sum(totals)):
        raise ValueError(
            f"{items.locate('actual', is_total)}, and such rows hold the sums of the others. "
            "Remove them; or, if it is a class, list every class in classes=."
        )
    if set(map(type, labels)) != {int}:
        return
    largest, actual = max(labels), items.columns.roles["actual"]
    if sum(label * n for label, n in zip(labels, totals, strict=True)) == 2 * largest:
        for number, row in items.number_rows():
            texts = list(map(to_text, row))
            if parse_label(texts[actual]) == largest and any(map(is_total, texts)):
                raise ValueError(f"Row {number:,} holds totals, not an item. Remove it.")
