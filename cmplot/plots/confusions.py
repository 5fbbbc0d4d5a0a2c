"""The most frequent confusions, as a ranked list with bars."""

from dataclasses import replace
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.draw.text.wrapping import isolate
from cmplot.plots.options import Look
from cmplot.plots.parts.confusions import (
    choose_confusions_title,
    list_amounts,
    list_shares,
    make_confusions_table,
)
from cmplot.plots.parts.metrics import NO_INTERVALS, list_notes
from cmplot.plots.parts.tables import CELL_OPTIONS
from cmplot.plots.request import Request, read_request
from cmplot.tables.results import name_class

_MAX_ROWS = 400  # about as many as the tallest figure holds


def plot_top_confusions(
    cm: Any,
    n: int = 15,
    *,
    actual: Any = None,
    predicted: Any = None,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw the ``n`` largest cells off the diagonal, each as "actual → predicted".

    Parameters
    ----------
    cm : ConfusionMatrix, or a square table
    n : int
        How many to list, up to 400.
    actual : class, optional
        List only what this class is mistaken for.
    predicted : class, optional
        List only what is mistaken for this class.
    ax : Axes, optional
        Draw the bars in this Axes.
    **look
        The options in `Look`, except those for cells and colour scales. ``annot`` chooses between
        the count and its share of the actual class. ``ylabel`` and ``xlabel`` head the names.

    Returns
    -------
    Plot
        Its ``ax`` holds the bars: x is the count, and y the position in the list, from 0.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_top_confusions
    >>> cm = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]], ["A", "B", "C"])
    >>> plot_top_confusions(cm, 3).save("confusions.png")
    >>> plot_top_confusions(cm, actual="C").ax.get_title()
    'What C is mistaken for'
    """
    cm = as_matrix(cm)
    if actual is not None or predicted is not None:
        cm = cm.whole  # focusing hides some of a class's confusions in "other"
    refused = dict.fromkeys(CELL_OPTIONS, "this figure has bars, not cells")
    request = read_request(look, ax, cm.names, refused=refused)
    confusions, annot = cm.top_confusions(n, actual=actual, predicted=predicted), request.annot
    if len(confusions) > _MAX_ROWS:
        raise ValueError(f"n={n} is more than a figure can list. Use cm.top_confusions({n}).")
    if annot == "strings":
        raise ValueError('This figure has no cells for your strings. Use annot="count" or "both".')
    has_counts = cm.values == "counts"
    if annot in ("count", "both") and not has_counts:
        raise ValueError(
            'This table holds rates, so it has no counts to print. Use annot="percent".'
        )

    amounts = []
    if annot in ("auto", "count", "both") or (annot != "none" and not has_counts):
        amounts.append(list_amounts(request, cm, confusions))
    if annot in ("percent", "fraction", "both") and has_counts:
        amounts.append(list_shares(request, cm, confusions))
    headers = request.get_text("ylabel", "Actual"), request.get_text("xlabel", "Predicted")
    title, n_errors = _describe_selection(request, cm, actual, predicted)
    table = make_confusions_table(request, cm, confusions, headers, amounts, n_errors)
    table = replace(table, notes=(*table.notes, *list_notes(request, [], NO_INTERVALS, cm)))
    title = request.get_text("title", "") if "title" in look else title
    return request.draw(FigureSpec(tables=(table,), title=title, explicit_title="title" in look))


def _describe_selection(
    request: Request, cm: ConfusionMatrix, actual: Any, predicted: Any
) -> tuple[str, float | None]:
    """Return the default title, and the number of errors of the chosen class if there is one."""
    words = request.words
    if actual is None and predicted is None:
        return words(choose_confusions_title(cm)), None
    if actual is not None:
        at, phrase, totals = cm.index(actual), "What {name} is mistaken for", cm.actual_totals
    else:
        at, phrase, totals = cm.index(predicted), "What is mistaken for {name}", cm.predicted_totals
    title = words(phrase, name=isolate(name_class(cm, at, words)))
    return title, float(totals[at] - cm.counts[at, at])
