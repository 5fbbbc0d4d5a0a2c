"""Several matrices side by side, on one colour scale."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any, Unpack

from cmplot.core.coerce import align, as_matrix
from cmplot.core.comparable import make_comparable
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.plot import Plot
from cmplot.plots.options import Look
from cmplot.plots.parts.matrices import make_matrix_spec
from cmplot.plots.parts.metrics import (
    TOTALS,
    describe_size,
    list_headings,
    list_notes,
    list_summary_metrics,
    read_confidence,
    summarize,
)
from cmplot.plots.parts.outcomes import is_two_class
from cmplot.plots.parts.view import MatrixView, Normalize
from cmplot.plots.request import read_request
from cmplot.tables.metrics import Key, Method, Metrics, resolve_metrics

_MAX_MATRICES = 400


def plot_grid(
    matrices: Mapping[Any, Any],
    normalize: Normalize = None,
    *,
    ncols: int | None = None,
    metrics: Metrics = None,
    ci: float | bool | None = None,
    method: Method = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw named matrices on one colour scale, with their classes aligned by name.

    Parameters
    ----------
    matrices : mapping
        ``{name: matrix}``, such as ``by=`` or `multilabel_confusion_matrices` returns. Up to 400.
    normalize : {True, "true", "pred", "all", False}, optional
        As for `plot_confusion_matrix`.
    ncols : int, optional
        The number of matrices in a row. By default, as many as suit the width.
    metrics : True, list of str, or mapping, optional
        As for `plot_confusion_matrix`; a source of your own may also be ``{name: value}``. True
        gives each matrix its accuracy and macro F1. Macro averages cover the same classes in all.
        For two classes of which one is positive, True gives precision, recall and F1, and any
        per-class metric is that of the positive class.
    ci : True or float, optional
        Add confidence intervals to the metrics, at this level. True is 0.95.
    method : "exact", optional
        Use Clopper-Pearson intervals for the metrics that have them.
    **look
        The options in `Look`.

    Returns
    -------
    Plot
        Its ``matrices`` holds each Axes by name, and its ``ax`` is the first.

    Examples
    --------
    >>> from cmplot import plot_grid
    >>> plot = plot_grid({"old": [[40, 10], [20, 30]], "new": [[45, 5], [8, 42]]}, metrics=True)
    >>> list(plot.matrices)
    ['old', 'new']
    """
    names = _read_names(matrices)
    if ncols is not None and (not isinstance(ncols, Integral) or ncols < 1):
        raise ValueError(f"ncols={ncols!r} is not a whole number from 1 up. Try ncols=2.")
    keys: list[Key] = [(key,) for key in matrices]
    comparable = make_comparable(align([as_matrix(cm) for cm in matrices.values()]))
    cms = comparable.matrices
    request = read_request(look, None, cms[0].names, [*names, *list_headings(metrics)])
    if request.annot == "strings":
        raise ValueError(
            "A table in annot= belongs to one matrix. Draw each with plot_confusion_matrix(ax=)."
        )
    positive = _find_shared_positive(cms)
    metrics = bool(ci or method) if metrics is None else metrics
    wanted = resolve_metrics(metrics, cms, partial(_list_default_metrics, cms, positive), keys)
    confidence = read_confidence(ci, method, wanted, *cms)
    in_strips = [m for m in wanted if m.per_class and (positive is None or m.name in TOTALS)]
    in_summary = [metric for metric in wanted if metric not in in_strips]

    views = [MatrixView(cm, request) for cm in cms]
    spec = make_matrix_spec(request, views, normalize, "", in_strips, confidence, keys=keys)
    sizes = [describe_size(request, cm) for cm in cms]
    panels = []
    for matrix, cm, name, key, size in zip(spec.matrices, cms, names, keys, sizes, strict=True):
        summary = [size] if size and len(set(sizes)) > 1 else []
        summary += [summarize(request, cm, m, confidence, positive or 0, key) for m in in_summary]
        panels.append(replace(matrix, name=name, title=name, summary=tuple(summary)))
    notes = [*spec.notes]
    notes += list_notes(
        request, wanted, confidence, *cms, at=positive, names=names, comparable=comparable
    )
    if positive is not None and any(metric.per_class for metric in in_summary):
        notes.insert(0, request.words("Positive class: {name}", name=cms[0].names[positive]))
    return request.draw(replace(spec, matrices=tuple(panels), ncols=ncols, notes=tuple(notes)))


def _read_names(matrices: object) -> list[str]:
    """Return the title of each matrix, or raise an error if `matrices` cannot make a grid."""
    if not isinstance(matrices, Mapping):
        raise TypeError(
            f"plot_grid takes a dict of named matrices, not a {type(matrices).__name__}. Write"
            ' plot_grid({"old": cm1, "new": cm2}).'
        )
    if len(matrices) > _MAX_MATRICES:
        raise ValueError(
            f"A grid holds up to {_MAX_MATRICES} matrices, not {len(matrices):,}. Split them, or"
            " compare their metrics with plot_metrics."
        )
    names = [", ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in matrices]
    if len(set(names)) < len(names):
        raise ValueError(f"Two of the names {list(matrices)} print alike. Rename one of them.")
    return names


def _find_shared_positive(matrices: list[ConfusionMatrix]) -> int | None:
    """Return the position of the positive class, if all have two classes and the same positive."""
    first = matrices[0]
    if first.positive is None or not is_two_class(first):
        return None
    has_outcomes = all(cm.values == "counts" or cm.reweighted for cm in matrices)
    is_shared = all(cm.positive == first.positive for cm in matrices)
    return first.positive_index() if has_outcomes and is_shared else None


def _list_default_metrics(matrices: list[ConfusionMatrix], positive: int | None) -> list[str]:
    return list_summary_metrics(*matrices) if positive is None else ["precision", "recall", "f1"]
