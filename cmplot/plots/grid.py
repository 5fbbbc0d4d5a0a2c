"""Several matrices side by side, on one colour scale."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any, Unpack

from cmplot.core.coerce import align, as_matrix
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.plot import Plot
from cmplot.plots.options import Look
from cmplot.plots.parts.matrices import make_matrix_spec
from cmplot.plots.parts.metrics import (
    TOTALS,
    Metrics,
    choose_metrics,
    describe_size,
    list_summary_metrics,
    note_intervals,
    read_level,
    summarize,
)
from cmplot.plots.parts.view import MatrixView, Normalize
from cmplot.plots.request import read_request

_MOST = 400


def plot_grid(
    matrices: Mapping[Any, Any],
    normalize: Normalize = None,
    *,
    ncols: int | None = None,
    metrics: Metrics = None,
    ci: float | bool | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw named matrices on one colour scale, with their classes aligned by name.

    Parameters
    ----------
    matrices : mapping
        ``{name: matrix}``, as ``by=`` or `multilabel_confusion_matrices` gives. Up to 400.
    normalize : {False, True, "true", "pred", "all"}, optional
        By default, counts. If one matrix has over three times the items of another, the colours
        are then shares of each actual class, so that the small one is not blank.
    ncols : int, optional
        Matrices in a row. By default, as many as suit the width.
    metrics : True or list of str, optional
        As for `plot_confusion_matrix`. True gives each matrix a summary: accuracy and macro F1.
        For two classes of which one is positive, it gives precision, recall and F1, and any
        per-class metric is that class's alone.
    ci : True or float, optional
        Add intervals to the metrics at this level. True is 0.95.
    **look
        The options in `Look`.

    Returns
    -------
    Plot
        ``matrices`` has each Axes by name, and ``ax`` is the first.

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
    aligned = align([as_matrix(cm) for cm in matrices.values()])
    request = read_request(look, None, aligned[0].names, names)
    if request.annot == "strings":
        raise ValueError(
            "A table in annot= belongs to one matrix. Draw each with plot_confusion_matrix(ax=)."
        )
    positive = _find_shared_positive(aligned)
    defaults = partial(_list_default_metrics, aligned, positive)
    wanted = choose_metrics(bool(ci) if metrics is None else metrics, defaults, *aligned)
    level = read_level(ci, wanted, *aligned)
    strips = [m for m in wanted if m.per_class and (positive is None or m.name in TOTALS)]
    phrased = [metric for metric in wanted if metric not in strips]

    spec = make_matrix_spec(
        request, [MatrixView(cm, request) for cm in aligned], normalize, "", strips, level
    )
    sizes = [describe_size(request, cm) for cm in aligned]
    headed = []
    for matrix, cm, name, size in zip(spec.matrices, aligned, names, sizes, strict=True):
        summary = [size] if size and len(set(sizes)) > 1 else []
        summary += [summarize(request, cm, metric, level, positive or 0) for metric in phrased]
        headed.append(replace(matrix, name=name, title=name, summary=tuple(summary)))
    notes = [*spec.notes, *note_intervals(request, wanted, level, *aligned)]
    if positive is not None and any(metric.per_class for metric in phrased):
        notes.insert(0, request.words("Positive class: {name}", name=aligned[0].names[positive]))
    return request.draw(replace(spec, matrices=tuple(headed), ncols=ncols, notes=tuple(notes)))


def _read_names(matrices: object) -> list[str]:
    if not isinstance(matrices, Mapping):
        raise TypeError(
            f"plot_grid takes a dict of named matrices, not a {type(matrices).__name__}. Write"
            ' plot_grid({"old": cm1, "new": cm2}).'
        )
    if len(matrices) > _MOST:
        raise ValueError(f"A grid holds up to {_MOST} matrices, not {len(matrices):,}. Split them.")
    names = [", ".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in matrices]
    if len(set(names)) < len(names):
        raise ValueError(f"Two of the names {list(matrices)} print alike. Rename one of them.")
    return names


def _find_shared_positive(matrices: list[ConfusionMatrix]) -> int | None:
    """Give the position of the positive class, if all are counts of it against one other."""
    first = matrices[0]
    is_binary = len(first.roles) - first.roles.count("abstain") == 2 and first.rest is None
    is_shared = all(cm.values == "counts" and cm.positive == first.positive for cm in matrices)
    return (
        first.positive_index() if is_binary and is_shared and first.positive is not None else None
    )


def _list_default_metrics(matrices: list[ConfusionMatrix], positive: int | None) -> list[str]:
    return list_summary_metrics(*matrices) if positive is None else ["precision", "recall", "f1"]
