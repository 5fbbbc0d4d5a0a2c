"""A one-page report on a classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np

from cmplot.core.coerce import as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.placing.destination import FigureSize
from cmplot.draw.plot import Plot
from cmplot.draw.spec import FigureSpec
from cmplot.draw.table_spec import Table, TextColumn
from cmplot.plots.options import Look
from cmplot.plots.parts.confusions import (
    choose_confusions_title,
    list_amounts,
    make_confusions_table,
)
from cmplot.plots.parts.matrices import find_highlights, make_matrix_spec
from cmplot.plots.parts.metrics import (
    Confidence,
    describe_size,
    list_headings,
    note_prevalence,
    read_default_confidence,
)
from cmplot.plots.parts.outcomes import caption_outcomes, is_two_class, list_outcome_metrics
from cmplot.plots.parts.tables import make_class_table, make_estimates_table
from cmplot.plots.parts.view import MatrixView, Normalize, list_group_names
from cmplot.plots.request import Request, read_request
from cmplot.tables.metrics import Method, Metrics, MetricSpec, resolve_metrics
from cmplot.tables.notes import collect_notes

_OVERALL = ("accuracy", "majority_accuracy", "balanced_accuracy", "macro_f1", "kappa", "mcc")
_OVERALL_WITH_BACKGROUND = ("macro_precision", "macro_recall", "macro_f1", "micro_f1")
_PER_CLASS = ("support", "recall", "precision", "f1")
_PAGE = FigureSize(7.2, None, 10.6)  # A4 without its margins
_NARROW = 4.0  # inches
_MAX_CLASSES_BESIDE = 6  # a matrix of this many classes leaves room for tables beside it
_CAPTIONED_ASPECT = 0.8


class _RowLimits(NamedTuple):
    """The most rows that the tables have."""

    confusions: int
    classes: int
    weakest: int  # listed in place of all classes, if there are more than `classes`


def plot_report(
    cm: Any,
    *,
    metrics: Metrics = None,
    ci: float | bool | None = 0.95,
    method: Method = None,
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
    metrics : list of str, or dict, optional
        Metrics to add to the usual ones, by name or as ``{heading: source}``. An overall metric
        becomes a row of the summary, and a per-class metric a column of the table of classes.
    ci : float, bool or None
        The level of the intervals. If the matrix cannot give any, a note says why.
    method : {"exact"}, optional
        Use Clopper-Pearson intervals for proportions.
    groups : mapping, optional
        ``{class: group}`` or ``{group: [classes]}``, drawn as labelled blocks.
    normalize : {False, True, "true", "pred", "all"}, optional
        As for `plot_confusion_matrix`. By default the colours are shares of the actual class and
        the numbers are counts.
    positive : class, optional
        Which of two classes is positive, if the matrix does not know.
    **look
        The options in `Look`. By default the page is at most A4.

    Returns
    -------
    Plot
        ``panels`` has the tables "summary", "confusions", "classes" and perhaps "outcomes".

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, plot_report
    >>> cm = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]], ["A", "B", "C"])
    >>> plot_report(cm, metrics={"Log loss": 0.612}, title="Grades").save("report.pdf")
    """
    cm = as_matrix(cm)
    at = _find_positive(cm, positive)
    texts = [*list_group_names(cm, groups), *list_headings(metrics)]
    request = read_request(look, None, cm.names, texts)
    request = replace(request, auto="both") if at is not None and cm.values == "counts" else request
    confidence = read_default_confidence(ci, method)
    view, words, limits = MatrixView(cm, request, groups), request.words, _limit_rows(request.size)
    overall, per_class, ranked_by = _choose_metrics(cm, metrics)
    rates = [] if at is None else resolve_metrics(True, [cm], list_outcome_metrics(cm))
    rates = [metric for metric in rates if metric.per_class]

    spec = make_matrix_spec(request, [view], normalize, "Classification report")
    summary, tables = [_describe_classes(request, cm), describe_size(request, cm)], []
    make_table = partial(make_estimates_table, request, headers=True, graph=False)
    is_small = len(cm.names) <= _MAX_CLASSES_BESIDE
    if at is not None:
        spec = _name_outcomes(request, view, spec, at)
        summary.append(words("Positive class: {name}", name=cm.names[at]))
        table = make_table("outcomes", cm, rates, confidence, at)
        tables.append(replace(table, title=words("For the positive class")))
    if overall:
        table = make_table("summary", cm, overall, confidence)
        tables.append(replace(table, title=words("Overall"), beside=is_small))
    table = _list_confusions(request, cm, limits.confusions)
    tables.append(replace(table, beside=is_small and at is None))
    table = _list_classes(request, cm, per_class, ranked_by, confidence, limits)
    shown = [*rates, *overall, *per_class]
    notes = note_prevalence(request, shown, [cm], at)
    notes += collect_notes(shown, [cm], *confidence).format(words)
    tables.append(replace(table, notes=tuple(notes)))

    highlights = find_highlights(request, view, limits.confusions)
    spec = replace(
        spec, summary=(*summary, *spec.summary), tables=tuple(tables), highlights=highlights
    )
    return request.draw(replace(spec, is_report=True), _PAGE)


def _choose_metrics(
    cm: ConfusionMatrix, extra: Metrics
) -> tuple[list[MetricSpec], list[MetricSpec], MetricSpec]:
    """Return the overall and the per-class metrics, and the one that ranks the classes."""
    names = _OVERALL if cm.background is None else _OVERALL_WITH_BACKGROUND
    usual = resolve_metrics(True, [cm], [*names, *_PER_CLASS])
    keys = {metric.key for metric in usual}
    metrics = usual + [each for each in resolve_metrics(extra, [cm]) if each.key not in keys]
    overall = [metric for metric in metrics if not metric.per_class]
    # The last is F1 or, in a table of rates, the one rate that it has.
    return overall, [metric for metric in metrics if metric.per_class], usual[-1]


def _limit_rows(size: FigureSize) -> _RowLimits:
    # In a short column, tables of the usual length would leave the matrix almost no height.
    is_narrow = size.width is not None and size.width < _NARROW
    if is_narrow and (size.height or size.max_height) < _PAGE.max_height:
        return _RowLimits(confusions=3, classes=10, weakest=5)
    return _RowLimits(confusions=7, classes=20, weakest=10)


def _find_positive(cm: ConfusionMatrix, positive: Any) -> int | None:
    """Return the position of the positive class, if the report is to show outcomes."""
    has_outcomes = is_two_class(cm) and cm.values in ("counts", "all")
    if positive is not None and not has_outcomes:
        raise ValueError(
            "A report has a positive class only for two classes of known sizes. For one class of"
            f" several, use plot_outcomes(cm, {positive!r})."
        )
    is_known = positive is not None or cm.positive is not None
    return cm.positive_index(positive) if has_outcomes and is_known else None


def _describe_classes(request: Request, cm: ConfusionMatrix) -> str:
    count, words = cm.whole.roles.count("class"), request.words
    return (
        words("1 class") if count == 1 else words("{classes} classes", classes=words.count(count))
    )


def _name_outcomes(request: Request, view: MatrixView, spec: FigureSpec, at: int) -> FigureSpec:
    matrix = replace(caption_outcomes(request, view, spec.matrices[0], at), name="outcomes")
    return replace(spec, matrices=(matrix,), aspect=spec.aspect or _CAPTIONED_ASPECT)


def _list_confusions(request: Request, cm: ConfusionMatrix, n: int) -> Table:
    words, worst = request.words, cm.top_confusions(n)
    headers = words("Actual"), words("Predicted")
    table = make_confusions_table(request, cm, worst, headers, [list_amounts(request, cm, worst)])
    # These numbers match the marks on a matrix whose cells are too small for text.
    ranks = TextColumn("", tuple(str(rank + 1) for rank in range(len(worst))), muted=True)
    return replace(table, columns=(ranks, *table.columns), title=words(choose_confusions_title(cm)))


def _list_classes(
    request: Request,
    cm: ConfusionMatrix,
    metrics: Sequence[MetricSpec],
    ranked_by: MetricSpec,
    confidence: Confidence,
    limits: _RowLimits,
) -> Table:
    words, classes = request.words, np.flatnonzero(np.equal(cm.roles, "class"))
    title = words("By class")
    if len(classes) > limits.classes:
        title = words(
            "The {count} weakest of {classes} classes, by {metric}",
            count=limits.weakest,
            classes=words.count(len(classes)),
            metric=ranked_by.heading(words),
        )
        classes = classes[
            np.argsort(ranked_by.values(cm)[classes], kind="stable")[: limits.weakest]
        ]
    table = make_class_table(request, cm, classes.tolist(), metrics, confidence, ranked_by)
    return replace(table, title=title)
