"""The mean and spread of each cell over folds or seeds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np
from matplotlib.axes import Axes

from cmplot.core.coerce import as_matrix
from cmplot.core.folds import fold_statistics
from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.plot import Plot
from cmplot.draw.spec import CellFormat, Matrix
from cmplot.draw.text.wrapping import isolate
from cmplot.draw.values import Floats, Values
from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.plots.options import Look
from cmplot.plots.parts.cells import (
    apply_cell_options,
    describe_cell,
    list_count_decimals,
    resolve_annot,
)
from cmplot.plots.parts.colors import make_colorings
from cmplot.plots.parts.matrices import (
    describe_quantity,
    get_class_sizes,
    make_base_spec,
    note_off_scale,
)
from cmplot.plots.parts.metric_format import MetricFormat
from cmplot.plots.parts.metrics import list_summary_metrics
from cmplot.plots.parts.view import MatrixView, Normalize, name_quantity, read_normalize
from cmplot.plots.request import Request, read_request
from cmplot.stats.normalization import By
from cmplot.tables.metrics import resolve_metrics

_MOST_NAMED = 4  # classes that some fold lacks


def plot_folds(
    matrices: Iterable[Any] | Mapping[Any, Any],
    normalize: Normalize = "true",
    *,
    ax: Axes | None = None,
    **look: Unpack[Look],
) -> Plot:
    """Draw each cell's mean and sample standard deviation over folds or seeds.

    Each matrix is normalised first. A fold that lacks a class does not count for that row.

    Parameters
    ----------
    matrices : list or mapping of ConfusionMatrix, or of tables of counts
        Two or more, such as ``by=`` gives. They are aligned by class.
    normalize : {"true", "pred", "all", False}
    ax : Axes, optional
        Make this Axes the matrix.
    **look
        The options in `Look`.

    Examples
    --------
    >>> from cmplot import plot_folds
    >>> plot_folds([[[9, 1], [2, 8]], [[8, 2], [1, 9]], [[10, 0], [3, 7]]]).save("folds.png")
    """
    given = matrices.values() if isinstance(matrices, Mapping) else matrices
    folds = [] if isinstance(given, ConfusionMatrix) else [as_matrix(cm) for cm in given]
    if len(folds) < 2:
        raise ValueError(
            "plot_folds needs a list of two or more matrices. Draw a single one with"
            " plot_confusion_matrix."
        )
    by = read_normalize(normalize, *folds)
    folds, mean, sd, counted = fold_statistics(folds, by)
    request = read_request(look, ax, folds[0].names)
    shown, words = MatrixView(folds[0], request), request.words

    both = _arrange(shown, mean, sd)
    formats = apply_cell_options(request, shown, _make_formats(request, shown, folds, both, by))
    cursor = partial(
        describe_cell, shown, _make_lines(request, both, "percent" if by else "count", 1)
    )
    matrix = Matrix(replace(both[0], masked=shown.find_off_scale_cells(by)), formats, cursor)
    label = words("{quantity}, mean", quantity=name_quantity(words, by, *folds))
    sizes = np.mean([get_class_sizes(MatrixView(cm, request), by) for cm in folds], axis=0)
    colorings = make_colorings(
        request, [matrix.values], sizes, describe_quantity(request, by, label, False)
    )
    spec = make_base_spec(request, shown, [matrix], colorings, "Confusion matrix")
    notes = (
        *note_off_scale(request, shown, by),
        _note_fewer_folds(request, shown, len(folds), counted, by),
    )
    return request.draw(replace(spec, summary=_summarize(request, folds), notes=notes))


def _arrange(shown: MatrixView, mean: Floats, sd: Floats) -> tuple[Values, Values]:
    sd[mean == 0] = np.nan  # a cell that is always empty needs no "±0"
    return shown.arrange(mean), shown.arrange(sd)


def _make_lines(
    request: Request, both: tuple[Values, Values], kind: str, decimals: int, unit: str = "%"
) -> tuple[tuple[Values, NumberFormatter], ...]:
    if kind == "count":
        mean = spread = partial(numerals.number, decimals=decimals)
    else:
        whole, unit = (1, "") if kind == "fraction" else (100, unit)
        mean = partial(numerals.share, decimals=decimals, unit=unit, whole=whole)
        spread = partial(numerals.share, decimals=decimals, unit="", whole=whole)
    forms = partial(numerals.terse, mean), partial(_spell_spread, spread)
    return tuple(zip(both, map(request.words.localize_formatter, forms), strict=True))


def _spell_spread(form: NumberFormatter, value: float) -> str:
    return (
        ""
        if np.isnan(value)
        else "±" + numerals.approximate(numerals.terse(form, round(value, 14)))
    )


def _make_formats(
    request: Request,
    shown: MatrixView,
    folds: list[ConfusionMatrix],
    both: tuple[Values, Values],
    by: By | None,
) -> list[CellFormat]:
    kind, decimals, words = resolve_annot(request, by), request.look.get("decimals"), request.words
    if kind in ("none", "strings"):
        return []
    if kind == "both":
        raise ValueError('Folds print a mean and its spread. Use annot="count" or "percent".')
    printed = None if kind == "count" else by or "true"
    if printed != by:
        both = _arrange(shown, *fold_statistics(folds, printed)[1:3])
    of_counts = [
        max(places, 1) for places in list_count_decimals(folds, None)
    ]  # means are not whole
    tried = {"count": of_counts, "percent": [1, 0], "fraction": [2]}[kind]
    tried = tried if decimals is None else [decimals]
    quantity = words("{quantity}, mean", quantity=name_quantity(words, printed, *folds))
    levels = [(_make_lines(request, both, kind, places), quantity) for places in tried]
    if kind == "percent":
        bare = _make_lines(request, both, kind, tried[-1], unit="")
        levels.append((bare, words("{quantity}, in %", quantity=quantity)))
    formats = [
        CellFormat(
            lines,
            note=words("Numbers: {quantity}", quantity=note)
            if printed != by
            else ""
            if note == quantity
            else note,
        )
        for lines, note in levels
    ]
    return formats + [
        replace(each, lines=each.lines[:1], lost="the standard deviations") for each in formats[-2:]
    ]


def _summarize(request: Request, folds: list[ConfusionMatrix]) -> tuple[str, ...]:
    words = request.words
    phrases = [words("Mean ± standard deviation over {count} folds", count=words.count(len(folds)))]
    for metric in (
        [] if folds[0].disjoint else resolve_metrics(True, folds, list_summary_metrics(*folds))
    ):
        values = np.array([metric.values(cm)[0] for cm in folds])
        if len(values := values[~np.isnan(values)]) > 1:
            mean = MetricFormat(request, metric, folds).value()(values.mean())
            spread = MetricFormat(request, metric, folds).value(unit=False)(
                round(float(values.std(ddof=1)), 14)
            )
            phrases.append(
                words(
                    "{metric} {mean} ± {spread}",
                    metric=metric.heading(words),
                    mean=mean,
                    spread=spread,
                )
            )
    return tuple(phrases)


def _note_fewer_folds(
    request: Request, shown: MatrixView, folds: int, counted: Any, by: By | None
) -> str:
    words, classes = request.words, shown.predicted if by == "pred" else shown.actual
    each = counted[0] if by == "pred" else counted[:, 0]
    short = [f"{isolate(shown.names[at])} ({each[at]})" for at in classes if each[at] < folds]
    listed = ", ".join(short)
    if len(short) > _MOST_NAMED:
        listed = words("{classes} classes", classes=words.count(len(short)))
    return (
        words("Over only the folds that have the class: {classes}", classes=listed) if short else ""
    )
