"""The list of the most frequent confusions, which the report and `plot_top_confusions` share."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cmplot.core.confusions import Confusion
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.table_spec import Graph, Marks, Table, TextColumn
from cmplot.formatting import numerals
from cmplot.formatting.words import Words
from cmplot.plots.parts.cells import list_count_formatters, list_share_formatters
from cmplot.plots.parts.colors import choose_shade
from cmplot.plots.parts.metric_format import list_axes
from cmplot.plots.parts.view import name_quantity
from cmplot.plots.request import Request
from cmplot.tables.results import name_class

_BAR_SHADE = 0.55


def choose_confusions_title(cm: ConfusionMatrix) -> str:
    """Return the phrase that heads a list of confusions."""
    if cm.rest is None:
        return "Most frequent confusions"
    return "Most frequent confusions among these classes"


def list_amounts(
    request: Request, cm: ConfusionMatrix, confusions: Sequence[Confusion]
) -> TextColumn:
    """Return how often each confusion occurs, such as "78 of 1,000", or its rate."""
    words = request.words
    if cm.values != "counts":
        share = list_share_formatters(request, cm.values, cm)[0].formatter
        return TextColumn(
            name_quantity(words, cm.values), tuple(share(c.count) for c in confusions)
        )
    count = list_count_formatters(request, cm)[0]
    counts = tuple(count(each.count) for each in confusions)
    totals = (count(cm.actual_totals[cm.index(each.actual)]) for each in confusions)
    texts = (
        words("{count} of {total}", count=part, total=total)
        for part, total in zip(counts, totals, strict=True)
    )
    return TextColumn(words("Weight" if cm.weighted else "Items"), tuple(texts), brief=counts)


def list_shares(
    request: Request, cm: ConfusionMatrix, confusions: Sequence[Confusion]
) -> TextColumn:
    """Return each confusion's share of its actual class."""
    share = list_share_formatters(request, "true", cm)[0].formatter
    return TextColumn(request.words("Of actual"), tuple(share(each.share) for each in confusions))


def make_confusions_table(
    request: Request,
    cm: ConfusionMatrix,
    confusions: Sequence[Confusion],
    headers: tuple[str, str],
    amounts: Sequence[TextColumn],
    n_errors: float | None = None,
) -> Table:
    """List `confusions` as actual → predicted, with the columns `amounts` and a bar for each.

    `n_errors` counts the errors that they were chosen from, by default all of the matrix's.
    """
    words = request.words
    actual = tuple(name_class(cm, cm.index(each.actual), words) for each in confusions)
    predicted = tuple(name_class(cm, cm.index(each.predicted), words) for each in confusions)
    counts = np.array([each.count for each in confusions], dtype=float)
    top = float(counts.max(initial=0)) or 1.0
    # Without numbers beside the bars, an axis has to say how long they are.
    format_tick = request.numbers.tick() if cm.values == "counts" else request.numbers.share_tick()
    axes = list_axes(np.array([0, top]), format_tick, format_tick)
    if amounts:
        axes = (((0, ""), (top, "")),)
    elif cm.counts.dtype.kind != "f":  # there is no half an item
        axes = tuple(axis for axis in axes if axis[1][0] % 1 == 0)
    columns: tuple[TextColumn | Graph, ...] = (
        TextColumn(headers[0], actual, names=True, gap=0.8),
        TextColumn("", ("→",) * len(confusions), "center", muted=True, gap=0.5),
        TextColumn(headers[1], predicted, "left", names=True, gap=0.5),
        *amounts,
        Graph(
            (Marks(counts, choose_shade(request, _BAR_SHADE, of_errors=True)),), axes, format_tick
        ),
    )
    if not confusions:
        is_whole = cm.rest is None or n_errors is not None
        note = words("There are no errors" if is_whole else "No errors among these classes")
        return Table("confusions", columns, notes=(note,))
    if cm.values != "counts":
        return Table("confusions", columns)
    n_errors = cm.whole.total - cm.whole.counts.trace() if n_errors is None else n_errors
    note_rows = partial(_note_coverage, words, counts.tolist(), n_errors, cm.weighted)
    return Table("confusions", columns, note_rows=note_rows)


def _note_coverage(
    words: Words, counts: list[float], n_errors: float, is_weighted: bool, n_rows: int
) -> str:
    """Say what share of the errors is in the first `n_rows` confusions, unless it is all."""
    # Rounding keeps a sum of weights that differs in its last bits from printing as ">99.9%".
    share = words.localize(numerals.share(round(sum(counts[:n_rows]) / n_errors, 9)))
    if is_weighted:
        return words("Share of the weight of all errors: {share}", share=share)
    if n_errors == 1:
        return words("This is the only error")
    if sum(counts[:n_rows]) == n_errors:
        return ""
    errors = words.count(int(n_errors))
    if n_rows == 1:
        return words("This one holds {share} of {errors} errors", share=share, errors=errors)
    phrase = "These {count} hold {share} of {errors} errors"
    return words(phrase, count=n_rows, share=share, errors=errors)
