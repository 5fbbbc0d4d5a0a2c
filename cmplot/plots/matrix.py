"""The confusion-matrix figure."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.plot import Plot
from cmplot.plots.options import Look
from cmplot.plots.parts.matrices import find_highlights, make_matrix_spec
from cmplot.plots.parts.metrics import (
    Metrics,
    choose_metrics,
    describe_size,
    is_unequal,
    list_summary_metrics,
    note_intervals,
    read_level,
    summarize,
)
from cmplot.plots.parts.view import MatrixView, Normalize, list_group_names
from cmplot.plots.request import read_request


def plot_confusion_matrix(
    cm: Any,
    classes: Any = None,
    normalize: Normalize = None,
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
    cm : ConfusionMatrix, or a table of counts
    classes : sequence or mapping, optional
        The classes' names, as for `confusion_matrix`.
    normalize : {False, True, "true", "pred", "all"}
        Show counts, or shares of each row (True or "true"), of each column, or of all items.
    metrics : True or list of str, optional
        Per-class metrics become strips beside the rows or above the columns, and overall ones a
        summary. True gives recall, precision, accuracy and macro F1. Where classes differ in size,
        it adds their totals, and the majority baseline and balanced accuracy if those are telling.
    ci : True or float, optional
        Add intervals to the metrics at this level. True is 0.95.
    groups : mapping, optional
        ``{class: group}`` or ``{group: [classes]}``, drawn as labelled blocks.
    ax : Axes, optional
        Make this Axes the matrix.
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
    if hasattr(cm, "predict"):
        raise TypeError(
            "A figure takes a matrix, not an estimator. Predict and count first:"
            " plot_confusion_matrix(confusion_matrix(y, estimator.predict(X)))."
        )
    cm = as_matrix(cm, classes)
    request = read_request(look, ax, cm.names, list_group_names(cm, groups))
    metrics = bool(ci) if metrics is None else metrics
    wanted = choose_metrics(metrics, partial(_list_default_metrics, cm), cm)
    level = read_level(ci, wanted, cm)

    shown, per_class = MatrixView(cm, request, groups), [m for m in wanted if m.per_class]
    optional = ["support"] if metrics is True else []
    spec = make_matrix_spec(
        request, [shown], normalize, "Confusion matrix", per_class, level, optional
    )
    overall = [summarize(request, cm, metric, level) for metric in wanted if not metric.per_class]
    return request.draw(
        replace(
            spec,
            summary=(*overall, describe_size(request, cm)) if overall else (),
            notes=(*spec.notes, *note_intervals(request, wanted, level, cm)),
            highlights=find_highlights(request, shown),
            highlights_header=request.words("Most frequent confusions, actual → predicted"),
        )
    )


def _list_default_metrics(cm: ConfusionMatrix) -> list[str]:
    strips = ["recall", "precision"] if cm.background is None else ["recall", "precision", "f1"]
    return [*strips, *(["support"] if is_unequal(cm) else []), *list_summary_metrics(cm)]
