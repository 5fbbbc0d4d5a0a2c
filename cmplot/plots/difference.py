"""The change from one confusion matrix to another."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes

from cmplot.core.coerce import align, as_matrix
from cmplot.core.comparison import Comparison
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.plot import Plot
from cmplot.draw.spec import CellFormat, FigureSpec, Matrix
from cmplot.draw.values import Values
from cmplot.formatting import numerals
from cmplot.plots.options import Look
from cmplot.plots.parts.cells import (
    apply_cell_options,
    describe_cell,
    list_count_decimals,
    list_percent_decimals,
    resolve_annot,
)
from cmplot.plots.parts.changes import (
    describe_items,
    find_largest_falls,
    make_changes_table,
)
from cmplot.plots.parts.colors import Quantity, make_change_coloring
from cmplot.plots.parts.matrices import make_base_spec, note_off_scale
from cmplot.plots.parts.metric_format import MetricFormat
from cmplot.plots.parts.metrics import (
    list_headings,
    list_notes,
    read_auto_ci,
    read_confidence,
)
from cmplot.plots.parts.outcomes import is_two_class
from cmplot.plots.parts.view import (
    MatrixView,
    Normalize,
    is_detector,
    name_quantity,
    read_normalize,
)
from cmplot.plots.request import Request, read_request
from cmplot.stats.normalization import By
from cmplot.tables.changes import Change, Changes, compute_changes
from cmplot.tables.metrics import Method, Metrics, MetricSpec
from cmplot.tables.results import Level

_MAX_CLASSES = 20  # rows for each per-class metric
_TWO_CLASS_ASPECT = 0.5  # above a table, four numbers need no more height


def plot_difference(
    before: Any,
    after: Any = None,
    normalize: Normalize = None,
    *,
    metrics: Metrics = None,
    ci: Level = "auto",
    method: Method = None,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw ``after`` minus ``before``, in blue where that is better and orange where it is worse.

    Better is more on the diagonal and fewer off it. Shares change in percentage points. If the
    cells are too small for numbers, the classes that fell most are marked and named.

    Parameters
    ----------
    before, after : ConfusionMatrix, or tables of counts
        They are aligned by class. In their place, pass one `Comparison` from `compare`. The figure
        then has paired intervals, p-values, and the number of items gained and lost.
    normalize : {"true", "pred", "all", False}, optional
        By default, shares of each actual class. A detector has counts, because its false alarms
        belong to no class.
    metrics : bool, list of str, or dict, optional
        The metrics whose change is listed, by name or as ``{heading: source}``. By default,
        accuracy and macro F1, or for a comparison with a positive class, accuracy, sensitivity,
        specificity and F1. Without a positive class, a per-class metric lists up to 20 classes,
        worst change first.
    ci : float, bool or None
        The level of a comparison's intervals, by default 0.95. False leaves out the intervals and
        the p-values. Two plain matrices have neither.
    method : {"exact"}, optional
        Use the exact McNemar test, and the intervals that agree with it.
    ax : Axes, optional
        Draw the matrix in this Axes.
    **look
        The options in `Look`, except ``split``. A single ``cmap`` runs from worse to better, and a
        pair is (better, worse).

    Returns
    -------
    Plot

    Examples
    --------
    >>> from cmplot import compare, plot_difference
    >>> plot_difference([[40, 10], [20, 30]], [[38, 12], [8, 42]]).save("change.png")
    >>> plot_difference(compare([0, 0, 1, 1], [0, 1, 0, 0], [0, 0, 1, 1])).save("paired.png")
    """
    comparison, pair = _read_models(before, after)
    refused = {"split": "a difference has one scale"}
    request = read_request(look, ax, pair[0].names, list_headings(metrics), refused)
    if normalize is None and not is_detector(pair[0]):
        normalize = "true" if pair[0].values == "counts" else pair[0].values
    by = read_normalize(normalize, *pair)
    spec, summary = _make_spec(request, pair, by), describe_items(request, pair, comparison)

    if pair[0].disjoint if metrics is None else not metrics:
        confidence = read_confidence(None if ci == "auto" else ci, method, [], *pair)
        notes = list_notes(request, [], confidence, *pair)
        return request.draw(replace(spec, summary=tuple(summary), notes=(*spec.notes, *notes)))
    changes = compute_changes(comparison or pair, metrics, read_auto_ci(ci, method), method)
    if comparison is None and (metrics is None or metrics is True) and request.numbers.percent:
        summary = [*(_summarize(request, changes, row) for row in changes.rows), *summary]
        spec = replace(spec, notes=(*spec.notes, *changes.notes.format(request.words)))
    else:
        spec = _add_table(request, spec, changes, by)
    return request.draw(replace(spec, summary=tuple(summary)))


def _read_models(before: Any, after: Any) -> tuple[Comparison | None, list[ConfusionMatrix]]:
    if isinstance(before, Comparison) != (after is None):
        raise TypeError(
            "plot_difference takes two matrices, or one result of compare(y_true, before, after)."
            " Pass normalize= by name."
        )
    if isinstance(before, Comparison):
        return before, [before.before, before.after]
    return None, align([as_matrix(before), as_matrix(after)])


def _make_spec(request: Request, pair: list[ConfusionMatrix], by: By | None) -> FigureSpec:
    """Return the spec of the matrix of changes, with marks on the largest falls."""
    views, words = [MatrixView(cm, request) for cm in pair], request.words
    change = _subtract(views, by)
    # The numbers are the change itself. The colours show the gain, for which errors count against.
    gain = change.table
    if not pair[0].disjoint:
        gain = 0 - gain  # unlike -gain, this makes no negative zeros
        gain[change.find_correct(change.full_window)] *= -1
    values = Values(gain, change.diagonal, masked=views[0].find_off_scale_cells(by))
    is_integer = by is None and all(cm.counts.dtype.kind != "f" for cm in pair)
    formatter = partial(numerals.change, decimals=0 if is_integer else 2, factor=100 if by else 1)
    formats = apply_cell_options(request, views[0], _make_formats(request, views, change, by))
    matrix = Matrix(values, formats, partial(describe_cell, views[0], [(change, formatter)]))

    phrase = "{quantity}, after − before"
    if by and request.numbers.percent:
        phrase = "{quantity}, change in points"
    label = words(phrase, quantity=name_quantity(words, by, *pair))
    size = 1.0 if by in ("true", "pred") else float(np.median(views[0].get_class_sizes(by)))
    coloring = make_change_coloring(request, values, size, Quantity(label, by, is_integer))
    title = "Change in confusion matrix"
    spec = make_base_spec(request, views[0], [matrix], coloring, title)
    spec = replace(spec, notes=note_off_scale(request, views[0], by), outline_diagonal=True)
    if pair[0].disjoint:
        return spec
    metric = MetricSpec.from_name("precision" if by == "pred" else "recall")
    return replace(
        spec,
        highlights=find_largest_falls(request, views[0], views[1], metric),
        highlights_header=words(
            "Largest falls in precision" if by == "pred" else "Largest falls in recall"
        ),
    )


def _subtract(views: list[MatrixView], by: By | None) -> Values:
    before, after = (view.normalize(by) for view in views)
    change = after.read(after.full_window)
    change -= before.read(before.full_window)
    if by:  # equal shares of different totals must come to exactly 0
        np.round(change, 14, out=change)
    return Values(change, after.diagonal)


def _make_formats(
    request: Request, views: list[MatrixView], change: Values, by: By | None
) -> list[CellFormat]:
    """Return the ways to print the changes in the cells, from the longest to the shortest."""
    kind, pair, words = resolve_annot(request, by), [view.cm for view in views], request.words
    if kind in ("none", "strings"):
        return []
    if kind == "both":
        raise ValueError('A difference prints one number a cell. Use annot="count" or "percent".')
    printed_by, numbers = None if kind == "count" else by or "true", request.numbers
    if printed_by is None:
        formatters = list(map(numbers.change, list_count_decimals(pair, numbers.decimals)))
    else:
        fixed = [2 if numbers.decimals is None else numbers.decimals]
        options = list_percent_decimals(request, pair, printed_by) if numbers.percent else fixed
        formatters = [replace(numbers, decimals=each).share_change() for each in options]
    note = ""
    if printed_by != by:
        change, quantity = _subtract(views, printed_by), name_quantity(words, printed_by, *pair)
        quantity = words("{quantity}, in %", quantity=quantity) if kind == "percent" else quantity
        note = words("Numbers: {quantity}", quantity=quantity)
    return [CellFormat(((change, formatter),), note=note) for formatter in formatters]


def _add_table(request: Request, spec: FigureSpec, changes: Changes, by: By | None) -> FigureSpec:
    table = make_changes_table(request, changes, _MAX_CLASSES)
    has_points = request.numbers.percent and any(m.unit == "share" for m in changes.metrics)
    if has_points and by is None:  # otherwise the colour bar says so
        unit = request.words("Changes in rates are in percentage points")
        table = replace(table, notes=(unit, *table.notes))
    aspect = spec.aspect or (_TWO_CLASS_ASPECT if is_two_class(changes.before) else None)
    return replace(spec, tables=(table,), aspect=aspect)


def _summarize(request: Request, changes: Changes, row: Change) -> str:
    formats = MetricFormat(request, row.metric, [changes.before, changes.after])
    return request.words(
        "{metric} {before} → {after} ({change} points)",
        metric=row.metric.heading(request.words),
        before=formats.value()(row.before),
        after=formats.value()(row.after),
        change=formats.change()(row.change),
    )
