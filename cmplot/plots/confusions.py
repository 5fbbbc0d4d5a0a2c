"""The most frequent confusions, as a ranked list with bars."""

from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.draw.table_spec import Column
from cmplot.plots.options import Look
from cmplot.plots.parts.cells import list_share_formatters, resolve_annot
from cmplot.plots.parts.tables import choose_confusions_title, list_amounts, make_confusions_table
from cmplot.plots.request import read_request

_MOST = 400  # rows: about as many as the tallest figure holds
_REFUSED = dict.fromkeys(
    ["split", "scale", "vmax", "colorbar", "text_threshold", "transpose", "zeros", "aspect"],
    "this figure has bars, not cells",
)


def plot_top_confusions(
    cm: Any, n: int = 15, *, ax: Axes | None = None, **look: Unpack[Look]
) -> Plot:
    """Draw the ``n`` largest cells off the diagonal, each as "actual → predicted".

    Parameters
    ----------
    cm : ConfusionMatrix, or a square table
    n : int
        How many to list, up to 400.
    ax : Axes, optional
        Make this Axes the bars.
    **look
        The options in `Look`, except those for cells and colour scales. ``annot`` chooses between
        the count and its share of the actual class; ``ylabel`` and ``xlabel`` head the names.

    Returns
    -------
    Plot
        Its ``ax`` holds the bars: x is the count and y the place in the list, from 0.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_top_confusions
    >>> cm = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]], ["A", "B", "C"])
    >>> plot_top_confusions(cm, 3).save("confusions.png")
    """
    cm = as_matrix(cm)
    request = read_request(look, ax, cm.names, refused=_REFUSED)
    confusions, kind = cm.top_confusions(n), resolve_annot(request, None)
    if len(confusions) > _MOST:
        raise ValueError(f"n={n} is more than a figure can list. Use cm.top_confusions({n}).")
    if kind == "strings":
        raise ValueError('This figure has no cells for your strings. Use annot="count" or "both".')
    if cm.values != "counts" and request.annot in ("count", "both"):
        raise ValueError(
            'This table holds rates, so it has no counts to print. Use annot="percent".'
        )

    amounts = []
    if kind in ("count", "both") or (kind != "none" and cm.values != "counts"):
        amounts.append(list_amounts(request, cm, confusions))
    if kind not in ("none", "count") and cm.values == "counts":
        form = list_share_formatters(request, "true", cm)[0].form
        amounts.append(Column(request.words("Of actual"), tuple(form(c.share) for c in confusions)))
    headers = request.get_text("ylabel", "Actual"), request.get_text("xlabel", "Predicted")
    table = make_confusions_table(request, cm, confusions, headers, amounts)
    title = request.get_text("title", choose_confusions_title(cm))
    return request.draw(FigureSpec(tables=(table,), title=title, title_asked="title" in look))
