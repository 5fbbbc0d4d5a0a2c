"""One page that says how a classifier did."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Unpack

import numpy as np

from cmplot.core.coerce import as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.drawing import FigureSize
from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.draw.table_spec import Column, Table
from cmplot.plots.options import Look
from cmplot.plots.parts.matrices import find_highlights, make_matrix_spec
from cmplot.plots.parts.metrics import (
    choose_metrics,
    describe_size,
    keep_computable,
    note_intervals,
    read_default_level,
)
from cmplot.plots.parts.outcomes import caption_outcomes, is_two_class, list_outcome_metrics
from cmplot.plots.parts.tables import (
    choose_confusions_title,
    list_amounts,
    make_class_table,
    make_confusions_table,
    make_estimates_table,
)
from cmplot.plots.parts.view import MatrixView, Normalize, list_group_names, read_normalize
from cmplot.plots.request import Request, read_request
from cmplot.stats.catalog import Metric

_OVERALL = ("accuracy", "majority_accuracy", "balanced_accuracy", "macro_f1", "kappa", "mcc")
_OVERALL_WITH_BACKGROUND = ("macro_precision", "macro_recall", "macro_f1", "micro_f1")
_PER_CLASS = ("support", "recall", "precision", "f1")
_PAGE = FigureSize(7.2, None, 10.6)  # what margins leave of A4
_NARROW = 4.0  # inches
_MOST_BESIDE = 6  # classes
_CAPTIONED_ASPECT = 0.8


class _Lengths(NamedTuple):
    """How many rows the tables have at most."""

    confusions: int
    classes: int
    weakest: int  # if there are more classes than that


def plot_report(
    cm: Any,
    *,
    ci: float | bool | None = 0.95,
    groups: Mapping[Any, Any] | None = None,
    normalize: Normalize = None,
    positive: Any = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw one page: the matrix, a summary, metrics by class and the most frequent confusions.

    Above 20 classes, the ten with the lowest F1 are listed. Two classes of which one is positive
    also get their outcomes.

    Parameters
    ----------
    cm : ConfusionMatrix, or a table of counts
    ci : float, bool or None
        The level of the intervals. Weighted counts and rates have none.
    groups : mapping, optional
        ``{class: group}`` or ``{group: [classes]}``, drawn as labelled blocks.
    normalize : {False, True, "true", "pred", "all"}, optional
        By default counts; or, where the cells name their outcomes, shares of each row.
    positive : class, optional
        Which of two classes is positive, if the matrix does not know.
    **look
        The options in `Look`. By default the page is at most A4.

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_report
    >>> cm = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]], ["A", "B", "C"])
    >>> plot_report(cm, title="Grades").save("report.pdf")
    """
    cm = as_matrix(cm)
    at = _find_positive(cm, positive)
    request = read_request(look, None, cm.names, list_group_names(cm, groups))
    request = request if at is None else replace(request, auto="both")
    shown, words, level = MatrixView(cm, request, groups), request.words, read_default_level(ci, cm)
    by = "true" if at is not None and normalize is None else read_normalize(normalize, cm)
    names = _OVERALL if cm.background is None else _OVERALL_WITH_BACKGROUND
    overall, per_class = choose_metrics(True, lambda: names, cm), keep_computable(_PER_CLASS, cm)

    spec = make_matrix_spec(request, [shown], by, "Classification report")
    tables, count = [], cm.whole.roles.count("class")
    is_small = len(cm.names) <= _MOST_BESIDE
    facts = [
        words("1 class") if count == 1 else words("{classes} classes", classes=words.count(count))
    ]
    facts.append(describe_size(request, cm))
    if at is not None:
        spec = _name_outcomes(request, shown, spec, at)
        facts.append(words("Positive class: {name}", name=cm.names[at]))
        rates = [m for m in keep_computable(list_outcome_metrics(cm), cm) if m.per_class]
        table = make_estimates_table(request, "outcomes", cm, rates, level, at)
        tables.append(
            replace(table, title=words("For the positive class"), columns=table.columns[:-1])
        )
    if overall:
        table = make_estimates_table(request, "summary", cm, overall, level)
        tables.append(
            replace(table, title=words("Overall"), columns=table.columns[:-1], beside=is_small)
        )
    notes = note_intervals(request, [*overall, *per_class], level, cm)
    notes += [words("Weighted counts have no intervals")] if cm.weighted and ci else []
    most = _choose_lengths(request.size)
    tables.append(
        replace(_list_confusions(request, cm, most.confusions), beside=is_small and at is None)
    )
    tables.append(replace(_list_classes(request, cm, per_class, level, most), notes=tuple(notes)))
    highlights = find_highlights(request, shown, most.confusions)
    spec = replace(spec, summary=tuple(facts), tables=tuple(tables))
    return request.draw(replace(spec, highlights=highlights, is_report=True), _PAGE)


def _choose_lengths(size: FigureSize) -> _Lengths:
    """In a short column, whole tables would leave the matrix next to no height."""
    is_narrow = size.width is not None and size.width < _NARROW
    if is_narrow and (size.height or size.max_height) < _PAGE.max_height:
        return _Lengths(confusions=3, classes=10, weakest=5)
    return _Lengths(confusions=7, classes=20, weakest=10)


def _find_positive(cm: ConfusionMatrix, positive: Any) -> int | None:
    is_two = is_two_class(cm) and cm.values == "counts"
    if positive is not None and not is_two:
        raise ValueError(
            "A report has a positive class only for the counts of two classes. For one class of"
            f" several, use plot_outcomes(cm, {positive!r})."
        )
    is_known = positive is not None or cm.positive is not None
    return cm.positive_index(positive) if is_two and is_known else None


def _name_outcomes(request: Request, shown: MatrixView, spec: FigureSpec, at: int) -> FigureSpec:
    matrix = replace(caption_outcomes(request, shown, spec.matrices[0], at), name="outcomes")
    return replace(spec, matrices=(matrix,), aspect=spec.aspect or _CAPTIONED_ASPECT)


def _list_confusions(request: Request, cm: ConfusionMatrix, most: int) -> Table:
    words, worst = request.words, cm.top_confusions(most)
    headers = words("Actual"), words("Predicted")
    table = make_confusions_table(request, cm, worst, headers, [list_amounts(request, cm, worst)])
    places = Column("", tuple(str(place + 1) for place in range(len(worst))), muted=True)
    return replace(
        table, columns=(places, *table.columns), title=words(choose_confusions_title(cm))
    )


def _list_classes(
    request: Request,
    cm: ConfusionMatrix,
    metrics: list[Metric],
    level: float | None,
    most: _Lengths,
) -> Table:
    words, classes = request.words, np.flatnonzero(np.equal(cm.roles, "class"))
    title = words("By class")
    if len(classes) > most.classes:
        phrase, last = "The {count} weakest of {classes} classes, by {metric}", metrics[-1]
        title = words(
            phrase, count=most.weakest, classes=words.count(len(classes)), metric=words(last.label)
        )
        classes = classes[np.argsort(cm.metric(last.name)[classes], kind="stable")[: most.weakest]]
    return make_class_table(request, cm, classes.tolist(), metrics, level, title)
