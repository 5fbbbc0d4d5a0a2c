"""What changed between two matrices."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, Unpack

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
    list_count_formatters,
    list_percent_decimals,
    resolve_annot,
)
from cmplot.plots.parts.changes import choose_change_form, make_changes_table
from cmplot.plots.parts.colors import Quantity, make_change_coloring
from cmplot.plots.parts.matrices import get_class_sizes, make_base_spec, note_off_scale
from cmplot.plots.parts.metrics import (
    Metrics,
    choose_form,
    choose_metrics,
    describe_size,
    read_default_level,
    read_level,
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
from cmplot.stats.catalog import Metric
from cmplot.stats.normalization import By

_TWO_CLASS_ASPECT = 0.5  # above a table, four numbers need no more height


def plot_difference(
    before: Any,
    after: Any = None,
    normalize: Normalize = None,
    *,
    metrics: Metrics = None,
    ci: float | bool | Literal["auto"] | None = "auto",
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw ``after`` minus ``before``, in one hue where that is better and another where worse.

    Better is more on the diagonal and fewer off it. Shares change in percentage points.

    Parameters
    ----------
    before, after : ConfusionMatrix, or tables of counts
        They are aligned by class. In their place, give one `Comparison` from `compare`: the figure
        then has paired intervals, p-values, and how many items were gained and lost.
    normalize : {"true", "pred", "all", False}, optional
        By default, shares of each actual class; or counts for a detector, as its false alarms are
        a share of nothing.
    metrics : bool or list of str, optional
        The metrics whose change is given. By default, accuracy and macro F1; or, for a comparison
        with a positive class, accuracy, sensitivity, specificity and F1.
    ci : float, bool or None
        The level of a comparison's intervals, by default 0.95. Two plain matrices have none.
    ax : Axes, optional
        Make this Axes the matrix.
    **look
        The options in `Look`, except ``split``. A single ``cmap`` runs from worse to better; a
        pair is (better, worse).

    Examples
    --------
    >>> from cmplot import compare, plot_difference
    >>> plot_difference([[40, 10], [20, 30]], [[38, 12], [8, 42]]).save("change.png")
    >>> plot_difference(compare([0, 0, 1, 1], [0, 1, 0, 0], [0, 0, 1, 1])).save("paired.png")
    """
    comparison, pair = _read_models(before, after, ci)
    request = read_request(look, ax, pair[0].names, refused={"split": "a difference has one scale"})
    is_default = metrics is None and not pair[0].disjoint
    defaults = partial(_list_default_metrics, pair, comparison is not None)
    wanted = choose_metrics(True if is_default else metrics, defaults, *pair)
    level = (
        read_default_level(bool(comparison), pair[0])
        if ci == "auto"
        else read_level(ci, wanted, *pair)
    )

    if normalize is None and not is_detector(pair[0]):
        normalize = pair[0].values if pair[0].values != "counts" else "true"
    by = read_normalize(normalize, *pair)
    spec = _make_spec(request, pair, by)
    sizes = " → ".join(dict.fromkeys(filter(None, (describe_size(request, cm) for cm in pair))))
    summary = [sizes]
    if comparison is not None:
        count = list_count_formatters(request, *pair)[0]
        summary.append(request.words("Items gained: {n}", n=count(comparison.gained)))
        summary.append(request.words("Items lost: {n}", n=count(comparison.lost)))
    if comparison is None and (is_default or metrics is True) and request.annot != "fraction":
        summary = [*(_summarize(request, pair, metric) for metric in wanted), sizes]
    elif wanted:
        table = make_changes_table(request, pair, comparison, wanted, level)
        has_points = request.annot != "fraction" and any(m.unit == "share" for m in wanted)
        if has_points and not _is_in_points(request, by):  # or the colour bar has said so
            unit = request.words("Changes in rates are in percentage points")
            table = replace(table, notes=(unit, *table.notes))
        aspect = spec.aspect or (_TWO_CLASS_ASPECT if is_two_class(pair[0]) else None)
        spec = replace(spec, tables=(table,), aspect=aspect)
    return request.draw(replace(spec, summary=tuple(filter(None, summary))))


def _read_models(
    before: Any, after: Any, ci: object
) -> tuple[Comparison | None, list[ConfusionMatrix]]:
    if isinstance(before, Comparison) != (after is None):
        raise TypeError(
            "plot_difference takes two matrices, or one result of compare(y_true, before, after)."
            " Give normalize= by name."
        )
    if isinstance(before, Comparison):
        return before, [before.before, before.after]
    if ci and ci != "auto":
        raise ValueError(
            "Two matrices do not say which items changed, so their difference has no interval."
            " Pass compare(y_true, before, after) in their place, or leave out ci=."
        )
    return None, align([as_matrix(before), as_matrix(after)])


def _list_default_metrics(pair: list[ConfusionMatrix], is_paired: bool) -> list[str]:
    cm = pair[0]
    if cm.background is not None:
        return ["macro_precision", "macro_recall", "macro_f1"]
    if is_paired and is_two_class(cm) and cm.positive is not None:
        return ["accuracy", "sensitivity", "specificity", "f1"]
    has_rates = any(each.values == "true" for each in pair)
    return ["balanced_accuracy"] if has_rates else ["accuracy", "macro_f1"]


def _make_spec(request: Request, pair: list[ConfusionMatrix], by: By | None) -> FigureSpec:
    shown, words = [MatrixView(cm, request) for cm in pair], request.words
    change = _subtract(shown, by)
    gain = change.table
    if not pair[0].disjoint:
        gain = 0 - gain
        gain[change.find_correct(change.full_window)] *= -1
    values = Values(gain, change.diagonal, masked=shown[0].find_off_scale_cells(by))
    is_whole = by is None and all(cm.counts.dtype.kind != "f" for cm in pair)
    form = partial(numerals.change, decimals=0 if is_whole else 2, factor=100 if by else 1)
    formats = apply_cell_options(request, shown[0], _make_formats(request, shown, change, by))
    matrix = Matrix(values, formats, partial(describe_cell, shown[0], [(change, form)]))

    phrase = "{quantity}, after − before"
    if _is_in_points(request, by):
        phrase = "{quantity}, change in points"
    label = words(phrase, quantity=name_quantity(words, by, *pair))
    size = 1.0 if by in ("true", "pred") else float(np.median(get_class_sizes(shown[0], by)))
    coloring = make_change_coloring(request, values, size, Quantity(label, by, is_whole))
    spec = make_base_spec(
        request, shown[0], [matrix], (coloring, coloring), "Change in confusion matrix"
    )
    return replace(spec, notes=note_off_scale(request, shown[0], by), outline_diagonal=True)


def _is_in_points(request: Request, by: By | None) -> bool:
    return by is not None and request.annot != "fraction"


def _subtract(shown: list[MatrixView], by: By | None) -> Values:
    before, after = (each.normalize(by) for each in shown)
    change = after.read(after.full_window)
    change -= before.read(before.full_window)
    if by:  # equal shares of different totals must come to exactly 0
        np.round(change, 14, out=change)
    return Values(change, after.diagonal)


def _make_formats(
    request: Request, shown: list[MatrixView], change: Values, by: By | None
) -> list[CellFormat]:
    kind, pair, words = resolve_annot(request, by), [each.cm for each in shown], request.words
    if kind in ("none", "strings"):
        return []
    if kind == "both":
        raise ValueError('A difference prints one number a cell. Use annot="count" or "percent".')
    printed = None if kind == "count" else by or "true"
    decimals = request.look.get("decimals")
    note = ""
    if printed is None:
        factor, tried = 1, list_count_decimals(pair, decimals)
    elif kind == "percent":
        factor, tried = 100, list_percent_decimals(request, pair, printed)
    else:
        factor, tried = 1, [2 if decimals is None else decimals]
    if printed != by:
        change, quantity = _subtract(shown, printed), name_quantity(words, printed, *pair)
        quantity = words("{quantity}, in %", quantity=quantity) if kind == "percent" else quantity
        note = words("Numbers: {quantity}", quantity=quantity)
    forms = (partial(numerals.change, decimals=places, factor=factor) for places in tried)
    return [CellFormat(((change, words.localize_formatter(form)),), note=note) for form in forms]


def _summarize(request: Request, pair: list[ConfusionMatrix], metric: Metric) -> str:
    before, after = (float(cm.metric(metric.name)) for cm in pair)
    form = choose_form(request, metric, pair[0])
    return request.words(
        "{metric} {before} → {after} ({change} points)",
        metric=request.words(metric.label),
        before=form(before),
        after=form(after),
        change=choose_change_form(request, metric, *pair)(round(after - before, 14)),
    )
