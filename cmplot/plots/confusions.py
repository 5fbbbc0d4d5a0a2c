"""The most frequent confusions, as a ranked list with bars."""

from functools import partial
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.draw.compose import compose
from cmplot.draw.frames import Stack
from cmplot.draw.look import Look, checked
from cmplot.draw.palette import is_pair
from cmplot.draw.plot import Plot
from cmplot.draw.table import Column, Table
from cmplot.draw.theme import read_theme
from cmplot.plots._content import heading
from cmplot.plots._tables import confusion_bars, confusion_columns, coverage_note
from cmplot.plots._wordings import kind_of, share_spellings

_MOST = 400  # rows: about as many as the tallest figure holds
_REFUSED = dict.fromkeys(
    ["split", "scale", "vmax", "colorbar", "text_threshold"], "this figure has bars, not cells"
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
        Draw within the room of this Axes.
    **look
        The options in `Look`, except those for a colour scale. ``annot`` chooses between the
        count and its share of the actual class; ``xlabel`` and ``ylabel`` head the names.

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
    look = checked(look, _REFUSED)
    cm = as_matrix(cm)
    confusions = cm.top_confusions(n)
    if len(confusions) > _MOST:
        raise ValueError(f"n={n} is more than a figure can list. Use cm.top_confusions({n}).")
    if cm.values != "counts" and look.get("annot") in ("count", "both"):
        raise ValueError(
            'This table holds rates, so it has no counts to print. Use annot="percent".'
        )
    if "cmap" in look and not is_pair(look["cmap"]):
        look["cmap"] = (look["cmap"], look["cmap"])  # type: ignore[typeddict-item]
    theme = read_theme(look, ax, cm.names)

    *columns, amounts = confusion_columns(cm, confusions, look, numbered=False)
    kind = kind_of(look, None)
    if kind in ("count", "both") or (kind and cm.values != "counts"):
        columns.append(amounts)
    if kind not in (None, "count") and cm.values == "counts":
        form = share_spellings(kind or "percent", [cm], "true", look)[0].form
        columns.append(Column("Of actual", [form(each.share) for each in confusions]))
    bars, note = confusion_bars(confusions, look, theme), partial(coverage_note, cm, confusions)
    table = Table(columns, theme, bars, note=note, main=True)
    title = heading(look, "Most frequent confusions", theme)
    return compose(Stack(title, table, gap=0.5), theme, look, ax)
