"""The mean and the spread of each cell over folds or seeds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np
from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.core.folds import fold_metric, fold_statistics, mean_and_sd
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.plot import Plot
from cmplot.draw.spec import CellFormat, Matrix
from cmplot.draw.text.wrapping import isolate
from cmplot.draw.values import Floats, Indices, Values
from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormat, NumberFormatter
from cmplot.plots.options import Look
from cmplot.plots.parts.cells import (
    apply_cell_options,
    describe_cell,
    find_printed_normalization,
    list_count_decimals,
    resolve_annot,
)
from cmplot.plots.parts.colors import choose_color_normalization, make_coloring
from cmplot.plots.parts.matrices import describe_quantity, make_base_spec, note_colors
from cmplot.plots.parts.metric_format import MetricFormat, format_spread
from cmplot.plots.parts.metrics import NO_INTERVALS, list_headings, list_notes, list_summary_metrics
from cmplot.plots.parts.strips import make_mean_strip
from cmplot.plots.parts.view import MatrixView, Normalize, name_quantity, read_normalize
from cmplot.plots.request import Request, read_request
from cmplot.stats.normalization import By
from cmplot.tables.metrics import Key, Metrics, MetricSpec, resolve_metrics

_MAX_NAMED = 4  # classes that some fold lacks; more than this are only counted


class _Cells(NamedTuple):
    """The mean and the standard deviation of each cell, in display order."""

    mean: Values
    sd: Values


def plot_folds(
    matrices: Iterable[Any] | Mapping[Any, Any],
    normalize: Normalize = "true",
    *,
    metrics: Metrics = True,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw each cell's mean and sample standard deviation over folds or seeds.

    Each matrix is normalised first. A fold that lacks a class does not count for that row, nor
    for that class's part in an average such as macro F1.

    Parameters
    ----------
    matrices : list or mapping of ConfusionMatrix, or of tables of counts
        Two or more, such as ``by=`` gives. They are aligned by class.
    normalize : {"true", "pred", "all", False, None}
        False prints and colours the mean counts. None prints the mean counts and colours the mean
        shares of each actual class, as `plot_confusion_matrix` does by default.
    metrics : bool, list of str, or dict
        Metrics by name or as ``{heading: source}``, each as its mean and standard deviation.
        Overall ones go in the summary, and per-class ones in strips. By default, the summary of
        `plot_confusion_matrix`.
    ax : Axes, optional
        Draw the matrix in this Axes.
    **look
        The options in `Look`.

    Returns
    -------
    Plot

    Examples
    --------
    >>> from cmplot import plot_folds
    >>> folds = [[[9, 1], [2, 8]], [[8, 2], [1, 9]], [[10, 0], [3, 7]]]
    >>> plot_folds(folds, metrics=["accuracy", "precision"]).save("folds.png")
    """
    if not {"ci", "method"}.isdisjoint(look):
        raise TypeError(
            "plot_folds shows standard deviations, not intervals, so it takes neither ci= nor"
            " method=. For intervals, pass a dict of the folds to plot_metrics."
        )
    keys, folds = _read_folds(matrices)
    by = read_normalize(normalize, *folds)
    folds, mean, sd, n_folds = fold_statistics(folds, by)
    request = read_request(look, ax, folds[0].names, list_headings(metrics))
    views, words = [MatrixView(cm, request) for cm in folds], request.words
    view, color_by = views[0], choose_color_normalization(request, normalize, *folds)
    printed_by = find_printed_normalization(request, by)
    cells = {by: _arrange(view, mean, sd)}
    for other in {color_by, printed_by} - {by}:
        cells[other] = _arrange(view, *fold_statistics(folds, other)[1:3])

    metrics = False if metrics is True and folds[0].disjoint else metrics
    wanted = resolve_metrics(metrics, folds, partial(list_summary_metrics, *folds), keys)
    summary = [words("Mean ± standard deviation over {count} folds", count=words.count(len(folds)))]
    strips = []
    for metric in map(_allow_fractions, wanted):
        averaged = _average_metric(metric, folds, keys)
        if metric.per_class:
            strips.append(
                make_mean_strip(MetricFormat(request, metric, folds, "strip"), view, *averaged)
            )
        else:
            summary.append(_summarize(MetricFormat(request, metric, folds), *map(float, averaged)))

    formats = _make_formats(request, folds, cells[printed_by], by, color_by)
    matrix = Matrix(
        view.color_values(color_by, cells[color_by].mean, views),
        apply_cell_options(request, view, formats),
        partial(describe_cell, view, _make_lines(cells[by], NumberFormat(), 1, by)),
        strips=tuple(strips),
    )
    label = words("{quantity}, mean", quantity=name_quantity(words, color_by, *folds))
    quantity = describe_quantity(request, color_by, label, False, numbers_differ=by != color_by)
    coloring = make_coloring(request, views, [matrix.values], quantity)
    spec = make_base_spec(request, view, [matrix], coloring, "Confusion matrix")
    notes = (
        *note_colors(request, view, color_by),
        _note_missing_classes(request, view, len(folds), n_folds, by),
        *list_notes(request, wanted, NO_INTERVALS, *folds),
    )
    return request.draw(replace(spec, summary=tuple(filter(None, summary)), notes=notes))


def _read_folds(matrices: Any) -> tuple[list[Key], list[ConfusionMatrix]]:
    """Return the key of each fold, which in a list is its index, and the folds."""
    if isinstance(matrices, ConfusionMatrix):
        matrices = [matrices]
    named = matrices if isinstance(matrices, Mapping) else dict(enumerate(matrices))
    if len(named) < 2:
        raise ValueError(
            "plot_folds needs a list of two or more matrices. Draw a single one with"
            " plot_confusion_matrix."
        )
    return [(key,) for key in named], [as_matrix(cm) for cm in named.values()]


def _arrange(view: MatrixView, mean: Floats, sd: Floats) -> _Cells:
    sd[mean == 0] = np.nan  # a cell that is always empty needs no "±0"
    return _Cells(view.arrange(mean), view.arrange(sd))


def _make_lines(
    cells: _Cells, numbers: NumberFormat, decimals: int, by: By | None, unit: bool = True
) -> tuple[tuple[Values, NumberFormatter], ...]:
    """Return the two lines of each cell: its mean, and its standard deviation."""
    extra = decimals - numbers.share_decimals()
    mean = numbers.share(extra, unit) if by else numbers.number(decimals)
    change = numbers.share_change(extra) if by else numbers.change(decimals)
    return (cells.mean, partial(numerals.terse, mean)), (cells.sd, partial(format_spread, change))


def _make_formats(
    request: Request,
    folds: Sequence[ConfusionMatrix],
    cells: _Cells,
    by: By | None,
    color_by: By | None,
) -> list[CellFormat]:
    """Return the ways to print `cells`, from the longest to the shortest."""
    annot, numbers, words = resolve_annot(request, by), request.numbers, request.words
    if annot in ("none", "strings"):
        return []
    if annot == "both":
        raise ValueError('Folds print a mean and its spread. Use annot="count" or "percent".')
    printed_by = find_printed_normalization(request, by)
    if numbers.decimals is not None:
        options = [numbers.decimals]
    elif printed_by is None:  # the mean of whole numbers needs a decimal too
        options = [max(each, 1) for each in list_count_decimals(folds, None)]
    else:
        options = [1, 0] if numbers.percent else [2]
    name = words("{quantity}, mean", quantity=name_quantity(words, printed_by, *folds))
    formats = []
    for decimals in options:
        for has_unit in (True, False) if annot == "percent" else (True,):
            note = "" if has_unit else words("{quantity}, in %", quantity=name)
            if printed_by != color_by:
                note = words("Numbers: {quantity}", quantity=note or name)
            lines = _make_lines(cells, numbers, decimals, printed_by, has_unit)
            formats.append(CellFormat(lines, note=note))
    lost = "the standard deviations"
    return formats + [replace(each, lines=each.lines[:1], lost=lost) for each in formats]


def _allow_fractions(metric: MetricSpec) -> MetricSpec:
    """Return `metric` with at least one decimal, which the mean of whole numbers needs."""
    return replace(metric, default_decimals=max(metric.default_decimals, 1))


def _average_metric(
    metric: MetricSpec, folds: Sequence[ConfusionMatrix], keys: Sequence[Key]
) -> tuple[Any, Any]:
    """Return the mean and the standard deviation of `metric`: floats, or one of each a class."""
    if metric.name is not None:
        return fold_metric(folds, metric.name)[:2]
    values = np.array([metric.values(cm, key) for cm, key in zip(folds, keys, strict=True)])
    values = values[:1] if metric.is_constant else values  # one value for all folds has no spread
    return mean_and_sd(values if metric.per_class else values[:, 0])[:2]


def _summarize(formats: MetricFormat, mean: float, sd: float) -> str:
    words = formats.request.words
    heading, value = formats.metric.heading(words), formats.value()(mean)
    if math.isnan(sd):  # it is defined in fewer than two folds
        return words("{metric} {value}", metric=heading, value=value)
    spread = format_spread(formats.change(), sd, sign="")
    return words("{metric} {mean} ± {spread}", metric=heading, mean=value, spread=spread)


def _note_missing_classes(
    request: Request, view: MatrixView, total: int, n_folds: Indices, by: By | None
) -> str:
    """Name the classes that some folds lack, given how many folds count for each cell."""
    words, classes = request.words, view.predicted if by == "pred" else view.actual
    counts = n_folds[0] if by == "pred" else n_folds[:, 0]
    names = [f"{isolate(view.names[at])} ({counts[at]})" for at in classes if counts[at] < total]
    if not names:
        return ""
    listed = ", ".join(names)
    if len(names) > _MAX_NAMED:
        listed = words("{classes} classes", classes=words.count(len(names)))
    return words("Over only the folds that have the class: {classes}", classes=listed)
