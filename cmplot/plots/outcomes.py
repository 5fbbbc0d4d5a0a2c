"""One class's true and false positives and negatives."""

import math
from dataclasses import replace
from typing import Any, Unpack

from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.draw.plot import Plot
from cmplot.plots.options import Look
from cmplot.plots.parts.matrices import make_matrix_spec
from cmplot.plots.parts.metrics import (
    Metrics,
    choose_metrics,
    describe_size,
    note_intervals,
    read_default_level,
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
from cmplot.plots.request import read_request

_ASPECT, _VENUE_ASPECT = 0.46, 0.36  # of two classes' cells; a venue keeps their counts small


def plot_outcomes(
    cm: Any,
    positive: Any = None,
    *,
    metrics: Metrics = True,
    ci: float | bool | None = 0.95,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw which cells are one class's true and false positives and negatives.

    Parameters
    ----------
    cm : ConfusionMatrix, or a table of counts
    positive : class, optional
        The class to treat as positive. It is needed unless the matrix knows its own, as it does
        for labels 0 and 1.
    metrics : bool or list of str
        True gives sensitivity, specificity, PPV, NPV, F1 and accuracy and, where two classes
        differ much in size, the majority baseline and balanced accuracy. With a background, it
        gives precision, recall and F1.
    ci : float, bool or None
        The level of the intervals. Weighted counts have none.
    ax : Axes, optional
        Make this Axes the matrix.
    **look
        The options in `Look`, except those for a colour scale.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_outcomes
    >>> cm = ConfusionMatrix([[50, 10], [15, 25]], ["cancer", "healthy"])
    >>> plot_outcomes(cm, "cancer", width="nature").save("screening.pdf")
    """
    cm = as_matrix(cm)
    request = read_request(look, ax, cm.names)
    at, level, words = cm.positive_index(positive), read_default_level(ci, cm), request.words
    if cm.values != "counts":
        raise ValueError("Outcomes are counts, which a table of rates has lost. Pass the counts.")
    wanted = choose_metrics(metrics, lambda: list_outcome_metrics(cm), cm)
    if not wanted and level not in (None, 0.95):
        raise ValueError("ci= sets the intervals of the metrics, but none is shown. Leave it out.")

    shown, is_two = MatrixView(cm, request), is_two_class(cm)
    spec = make_matrix_spec(request, [shown], None, "Confusion matrix")
    matrix = spec.matrices[0]
    tables = [] if is_two else [make_sums_table(request, shown, at)]
    if wanted:
        labels = [words(metric.label) for metric in wanted]
        for index, metric in enumerate(wanted):
            if not (is_two or metric.per_class):
                labels[index] = words("{metric}, all classes", metric=labels[index])
        tables.append(make_estimates_table(request, "metrics", cm, wanted, level, at, labels))
    notes = note_intervals(request, wanted, level, cm)
    if cm.weighted:
        notes.append(
            words("Weighted counts have no intervals" if ci and wanted else "Weighted counts")
        )

    if wanted:
        tables[-1], notes = replace(tables[-1], notes=tuple(notes)), []
    matrix = caption_outcomes(request, shown, matrix, at)
    spec = replace(spec, matrices=(matrix,), outlines=() if is_two else outline_outcomes(shown, at))
    aspect = _ASPECT if request.style.max_size == math.inf else _VENUE_ASPECT
    rows, columns = shown.make_axis_specs(pinned=(at,))
    return request.draw(
        replace(
            spec,
            rows=rows,
            columns=columns,
            summary=(
                words("Positive class: {name}", name=cm.names[at]),
                describe_size(request, cm),
            ),
            notes=tuple(notes),
            tables=tuple(tables),
            aspect=spec.aspect or (aspect if is_two else None),
        )
    )
