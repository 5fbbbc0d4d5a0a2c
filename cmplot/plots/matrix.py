"""The confusion matrix figure."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.draw.plot import Plot
from cmplot.plots.options import Look
from cmplot.plots.parts.cells import find_printed_normalization
from cmplot.plots.parts.matrices import find_highlights, make_matrix_spec
from cmplot.plots.parts.metrics import (
    describe_size,
    list_default_metrics,
    list_headings,
    list_notes,
    read_confidence,
    summarize,
)
from cmplot.plots.parts.view import MatrixView, Normalize, list_group_names, read_normalize
from cmplot.plots.request import read_request
from cmplot.tables.metrics import Method, Metrics, resolve_metrics


def plot_confusion_matrix(
    cm: Any,
    classes: Any = None,
    normalize: Normalize = None,
    *,
    metrics: Metrics = None,
    ci: float | bool | None = None,
    method: Method = None,
    groups: Mapping[Any, Any] | None = None,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw a confusion matrix, with actual classes on the rows and predicted ones on the columns.

    By default the numbers are counts. Correct cells are blue and errors are orange, and the depth
    of a colour is the cell's share of its actual class.

    Parameters
    ----------
    cm : ConfusionMatrix, or a table of counts
    classes : sequence or mapping, optional
        The names of the classes, as for `confusion_matrix`.
    normalize : {True, "true", "pred", "all", False}, optional
        Make both numbers and colours show shares of each actual class (True or "true"), of each
        predicted class, or of all items. False makes both show counts.
    metrics : True, list of str, or mapping, optional
        Per-class metrics become strips beside the rows or above the columns, and overall ones a
        summary. True gives recall, precision, accuracy and macro F1. If the classes differ in
        size, it adds their totals, and baselines where accuracy would flatter the model. For your
        own values pass ``{heading: source}``, where a source is a metric's name, a number,
        ``{class: value}`` or a function of the matrix.
    ci : True or float, optional
        Add confidence intervals to the metrics, at this level. True is 0.95.
    method : "exact", optional
        Use Clopper-Pearson intervals for the metrics that have them.
    groups : mapping, optional
        ``{class: group}`` or ``{group: [classes]}``, drawn as labelled blocks.
    ax : Axes, optional
        The Axes to draw the matrix in.
    **look
        The options in `Look`, such as ``title``, ``width``, ``annot`` and ``cmap``.

    Returns
    -------
    Plot

    Examples
    --------
    >>> from cmplot import confusion_matrix, plot_confusion_matrix
    >>> cm = confusion_matrix(["cat", "cat", "dog"], ["cat", "dog", "dog"])
    >>> plot = plot_confusion_matrix(cm, metrics=True, width="ieee")
    >>> sorted(plot.panels)
    ['precision', 'recall', 'summary', 'support']
    >>> plot.save("pets.pdf")

    The classic figure, with counts on one linear scale:

    >>> plot_confusion_matrix([[50, 10], [15, 25]], cmap="Blues", normalize=False).image.get_clim()
    (0.0, 50.0)
    """
    if hasattr(cm, "predict"):
        raise TypeError(
            "A figure takes a matrix, not an estimator. Predict and count first:"
            " plot_confusion_matrix(confusion_matrix(y, estimator.predict(X)))."
        )
    cm = as_matrix(cm, classes)
    texts = [*list_group_names(cm, groups), *list_headings(metrics)]
    request = read_request(look, ax, cm.names, texts)
    has_intervals = bool(ci or method)
    metrics = has_intervals if metrics is None else metrics
    # A strip that repeats the numbers on the diagonal adds nothing, unless it has intervals.
    printed_by = find_printed_normalization(request, read_normalize(normalize, cm))
    defaults = partial(list_default_metrics, cm, None if has_intervals else printed_by)
    wanted = resolve_metrics(metrics, [cm], defaults)
    confidence = read_confidence(ci, method, wanted, cm)

    view = MatrixView(cm, request, groups)
    per_class = [metric for metric in wanted if metric.per_class]
    optional = ["support"] if metrics is True else []
    spec = make_matrix_spec(
        request, [view], normalize, "Confusion matrix", per_class, confidence, optional=optional
    )
    summary = [summarize(request, cm, each, confidence) for each in wanted if not each.per_class]
    return request.draw(
        replace(
            spec,
            summary=(*summary, *([describe_size(request, cm)] if summary else []), *spec.summary),
            notes=(*spec.notes, *list_notes(request, wanted, confidence, cm)),
            highlights=find_highlights(request, view),
            highlights_header=request.words("Most frequent confusions, actual → predicted"),
        )
    )
