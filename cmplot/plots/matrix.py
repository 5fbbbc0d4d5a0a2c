"""The confusion-matrix figure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.core.metrics.intervals import confidence_level
from cmplot.draw.board import Board
from cmplot.draw.compose import compose
from cmplot.draw.frames import Stack
from cmplot.draw.look import Look, checked
from cmplot.draw.plot import Plot
from cmplot.draw.theme import read_theme
from cmplot.draw.words import Phrases
from cmplot.plots._content import counted_content, heading, with_marks
from cmplot.plots._metrics import (
    Metrics,
    chosen,
    default_summary,
    flatters,
    method_note,
    phrase,
    size_phrase,
)
from cmplot.plots._shown import Normalize, Shown, normalisation


def plot_confusion_matrix(
    cm: Any,
    classes: Any = None,
    normalize: Normalize = False,
    *,
    metrics: Metrics = None,
    ci: float | bool | None = None,
    groups: Mapping[Any, Any] | None = None,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw a confusion matrix, with actual classes down and predicted classes across.

    Parameters
    ----------
    cm : ConfusionMatrix, or a square table
    classes : sequence or mapping, optional
        The classes' names, as for `confusion_matrix`.
    normalize : {False, True, "true", "pred", "all"}
        Show counts, or shares of each row (True or "true"), of each column, or of all items.
    metrics : True or list of str, optional
        Per-class metrics become strips beside the rows or under the columns, and overall ones a
        summary. True gives recall, precision, accuracy and macro F1 and, where classes differ in
        size, their totals, the majority baseline and balanced accuracy.
    ci : True or float, optional
        Add intervals to the metrics at this level. True is 0.95.
    groups : mapping, optional
        ``{class: group}`` or ``{group: [classes]}``, drawn as labelled blocks.
    ax : Axes, optional
        Draw within the room of this Axes.
    **look
        The options in `Look`, such as ``title``, ``width``, ``annot`` and ``cmap``.

    Examples
    --------
    >>> from cmplot import confusion_matrix, plot_confusion_matrix
    >>> cm = confusion_matrix(["cat", "cat", "dog"], ["cat", "dog", "dog"])
    >>> plot = plot_confusion_matrix(cm, normalize=True, metrics=True, width="ieee")
    >>> sorted(plot.panels)
    ['precision', 'recall', 'summary', 'support']
    >>> plot.save("pets.pdf")
    """
    look = checked(look)
    cm = as_matrix(cm, classes)
    by, level, shown = normalisation(normalize, cm), confidence_level(ci), Shown(cm, groups)
    defaults = ["recall", "precision", *["support"] * flatters(cm), *default_summary(cm)]
    wanted = chosen(bool(level) if metrics is None else metrics, defaults, cm)
    if level and not any(metric.interval for metric in wanted):
        raise ValueError("ci= adds intervals to rates, but none is shown. Pass metrics=True.")
    theme = read_theme(look, ax, shown.texts)

    content = with_marks(counted_content([shown], by, look, theme, wanted, level), shown, look)
    board = Board(replace(content, notes=[method_note(wanted, level)]))
    overall = [phrase(cm, m, level, look.get("decimals")) for m in wanted if not m.per_class]
    summary = Phrases([*overall, size_phrase(cm)] if overall else [], theme, panel="summary")
    title = heading(look, "Confusion matrix", theme, summary)
    return compose(Stack(title, board, gap=0.6), theme, look, ax)
