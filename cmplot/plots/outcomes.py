"""The true and false positives and negatives of one class."""

import math
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.draw.table_spec import Table
from cmplot.plots.options import Look
from cmplot.plots.parts.matrices import make_matrix_spec
from cmplot.plots.parts.metrics import (
    Confidence,
    describe_size,
    list_headings,
    list_notes,
    note_prevalence,
    read_default_confidence,
)
from cmplot.plots.parts.outcomes import (
    caption_outcomes,
    is_two_class,
    list_outcome_metrics,
    make_sums_table,
    outline_outcomes,
)
from cmplot.plots.parts.tables import make_estimates_table
from cmplot.plots.parts.view import MatrixView
from cmplot.plots.request import Request, read_request
from cmplot.tables.metrics import Method, Metrics, MetricSpec, resolve_metrics

_DEFAULT_LEVEL = 0.95
# The height over the width of four named cells. At a venue their text is smaller.
_ASPECT, _VENUE_ASPECT = 0.46, 0.36


def plot_outcomes(
    cm: Any,
    positive: Any = None,
    *,
    metrics: Metrics = True,
    ci: float | bool | None = _DEFAULT_LEVEL,
    method: Method = None,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw the true and false positives and negatives of one class, with its rates.

    The cells have the same colours as in `plot_confusion_matrix`. With more than two classes,
    the positive class's row and column are outlined, and a table sums each outcome.

    Parameters
    ----------
    cm : ConfusionMatrix, or a table of counts
    positive : class, optional
        The class to treat as positive. It is needed unless the matrix has one, as it does for the
        labels 0 and 1.
    metrics : bool, list of str, or mapping
        True gives sensitivity, specificity, PPV, NPV, F1 and accuracy. It adds the majority
        baseline and balanced accuracy if two classes differ much in size. With a background, it
        gives precision, recall and F1. A mapping is as for `plot_confusion_matrix`.
    ci : float, bool or None
        The level of the confidence intervals. A note says why if the matrix can give none.
    method : "exact", optional
        Use Clopper-Pearson intervals for the metrics that have them.
    ax : Axes, optional
        The Axes to draw the matrix in.
    **look
        The options in `Look`.

    Returns
    -------
    Plot

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_outcomes
    >>> cm = ConfusionMatrix([[50, 10], [15, 25]], ["cancer", "healthy"])
    >>> plot_outcomes(cm, "cancer", width="nature").save("screening.pdf")
    """
    cm = as_matrix(cm)
    request = read_request(look, ax, cm.names, list_headings(metrics))
    if cm.values != "counts" and not cm.reweighted:
        raise ValueError("Outcomes are counts, which a table of rates has lost. Pass the counts.")
    view, words = MatrixView(cm, request), request.words
    at, confidence = cm.positive_index(positive), read_default_confidence(ci, method)
    wanted = resolve_metrics(metrics, [cm], partial(list_outcome_metrics, cm))
    if not wanted and (method or confidence.level not in (None, _DEFAULT_LEVEL)):
        option = "method" if method else "ci"
        raise ValueError(
            f"{option}= sets the intervals of the metrics, but none is shown. Leave it out."
        )

    spec = _mark_outcomes(
        request, view, make_matrix_spec(request, [view], None, "Confusion matrix"), at
    )
    # A PPV cannot be read without its prevalence, so that goes in the summary and not in a note.
    prevalence = note_prevalence(request, wanted, [cm], at)
    all_notes = list_notes(request, wanted, confidence, cm, at=at)
    notes = tuple(note for note in all_notes if note not in prevalence)
    if wanted:
        spec = _append_table(
            spec, _make_metrics_table(request, view, wanted, confidence, at), notes
        )
    else:
        spec = replace(spec, notes=(*spec.notes, *notes))
    summary = words("Positive class: {name}", name=cm.names[at]), describe_size(request, cm)
    return request.draw(replace(spec, summary=(*summary, *prevalence, *spec.summary)))


def _mark_outcomes(request: Request, view: MatrixView, spec: FigureSpec, at: int) -> FigureSpec:
    """Return `spec` with the outcomes named, for the positive class at position `at`."""
    rows, columns = view.make_axis_specs(pinned=(at,))
    matrix = caption_outcomes(request, view, spec.matrices[0], at)
    spec = replace(spec, rows=rows, columns=columns, matrices=(matrix,))
    if not is_two_class(view.cm):
        sums = make_sums_table(request, view, at)
        return replace(spec, outlines=outline_outcomes(view, at), tables=(sums,))
    # Four flat cells are too low for a colour bar, so a note says what their colours show.
    aspect = _ASPECT if request.style.max_size == math.inf else _VENUE_ASPECT
    return replace(spec, default_aspect=aspect, colorbar=bool(spec.colorbar))


def _append_table(spec: FigureSpec, table: Table, notes: tuple[str, ...]) -> FigureSpec:
    """Return `spec` with `table` at the end, and its footnotes gathered under that with `notes`."""
    coloring, notes = spec.coloring, (*spec.notes, *notes)
    if spec.colorbar is False:  # otherwise, the layout decides whether the colours need a note
        notes = (*filter(None, coloring.notes_without_colorbar), *notes)
        coloring = replace(coloring, notes_without_colorbar=())
    tables = (*spec.tables, replace(table, notes=notes))
    return replace(spec, coloring=coloring, notes=(), tables=tables)


def _make_metrics_table(
    request: Request, view: MatrixView, metrics: list[MetricSpec], confidence: Confidence, at: int
) -> Table:
    labels = []
    for metric in metrics:
        label = metric.heading(request.words)
        # Among rates of one class against the rest, an overall metric could be taken for one.
        if not (metric.per_class or metric.has_own_heading or is_two_class(view.cm)):
            label = request.words("{metric}, all classes", metric=label)
        labels.append(label)
    return make_estimates_table(request, "metrics", view.cm, metrics, confidence, at, labels)
