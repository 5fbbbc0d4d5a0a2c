"""The spec that most figures start from: matrices of counts or shares, on one colour scale."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cmplot.draw.spec import Coloring, FigureSpec, Highlight, Matrix
from cmplot.formatting import numerals
from cmplot.plots.parts.cells import (
    apply_cell_options,
    describe_cell,
    list_count_formatters,
    make_formats,
    resolve_annot,
)
from cmplot.plots.parts.colors import Quantity, choose_shade, make_colorings
from cmplot.plots.parts.strips import make_strips
from cmplot.plots.parts.tables import list_amounts
from cmplot.plots.parts.view import MatrixView, is_detector, name_quantity
from cmplot.plots.request import Request
from cmplot.stats.catalog import Metric
from cmplot.stats.normalization import By

_HIGHLIGHTS = 5
_MOST_SEEN_SINGLY = 30  # classes


def make_base_spec(
    request: Request,
    shown: MatrixView,
    matrices: Sequence[Matrix],
    colorings: tuple[Coloring, Coloring],
    title: str,
) -> FigureSpec:
    """Give the spec of `matrices` under the options that every figure with cells honours alike."""
    look, aspect = request.look, request.look.get("aspect")
    return FigureSpec(
        *shown.make_axis_specs(),
        tuple(matrices),
        colorings[0],
        color=choose_shade(request, 0.75),
        title=request.get_text("title", title),
        title_asked="title" in look,
        numbers_asked=request.annot not in ("auto", "none") or look.get("annot") is True,
        colorbar=look.get("colorbar"),
        text_threshold=look.get("text_threshold"),
        aspect=1.0 if aspect == "equal" else aspect,
    )


def describe_quantity(request: Request, by: By | None, label: str, is_whole: bool) -> Quantity:
    """Describe what the colours show, with a note for when no colour bar says it."""
    kind, words = resolve_annot(request, by), request.words
    if kind in ("strings", "both") or (kind != "none" and (kind == "count") == bool(by)):
        return Quantity(label, by, is_whole, words("Colours: {quantity}", quantity=label))
    return Quantity(label, by, is_whole, "" if label == words("Count") else label)


def make_matrix(
    request: Request, shown: MatrixView, by: By | None, everyone: Sequence[MatrixView] = ()
) -> Matrix:
    """Give the cells of one matrix, spelled like those of `everyone` in its figure."""
    cm = shown.cm
    formats = make_formats(request, shown, by, [each.cm for each in everyone or [shown]])
    lines = [(shown.normalize(by or "true"), numerals.share)]
    if cm.values == "counts":
        lines.insert(0, (shown.normalize(None), list_count_formatters(request, cm)[0]))  # type: ignore[arg-type]
    values = replace(shown.normalize(by), masked=shown.find_off_scale_cells(by))
    total = list_count_formatters(request, cm)[0](cm.total)
    return Matrix(
        values,
        apply_cell_options(request, shown, formats),
        partial(describe_cell, shown, lines),
        grand_total=total,
    )


def make_matrix_spec(
    request: Request,
    shown: Sequence[MatrixView],
    by: By | None,
    title: str,
    metrics: Sequence[Metric] = (),
    level: float | None = None,
    optional: Sequence[str] = (),
) -> FigureSpec:
    """Give the spec of each matrix's counts or shares, with a strip for each of `metrics`."""
    strips = [make_strips(request, shown, m, level, m.name in optional) for m in metrics]
    matrices = [
        replace(make_matrix(request, each, by, shown), strips=tuple(s[index] for s in strips))
        for index, each in enumerate(shown)
    ]
    cms = [each.cm for each in shown]
    is_whole = by is None and all(cm.counts.dtype.kind != "f" for cm in cms)
    quantity = describe_quantity(request, by, name_quantity(request.words, by, *cms), is_whole)
    sizes = np.concatenate([get_class_sizes(each, by) for each in shown])
    colorings = make_colorings(request, [matrix.values for matrix in matrices], sizes, quantity)
    spec = make_base_spec(request, shown[0], matrices, colorings, title)
    return replace(spec, notes=note_off_scale(request, shown[0], by))


def get_class_sizes(shown: MatrixView, by: By | None) -> np.ndarray:
    """Give the size of each class, as a count or, for `by` "all", as a share."""
    cm = shown.cm
    sizes = cm.actual_totals[np.equal(cm.roles, "class")].astype(float)
    return sizes / (cm.total or 1) if by == "all" else sizes


def note_off_scale(request: Request, shown: MatrixView, by: By | None) -> tuple[str, ...]:
    """Explain the grey cells, unless the only one is a detector's, which holds nothing."""
    is_empty = is_detector(shown.cm) and len(shown.find_off_scale_cells(by)) == 1
    is_plain = is_empty or not shown.find_off_scale_cells(by)
    return () if is_plain else (request.words("Grey cells are outside the colour scale"),)


def find_highlights(
    request: Request, shown: MatrixView, most: int = _HIGHLIGHTS
) -> tuple[Highlight, ...]:
    """Give the worst confusions, to mark when the cells carry no numbers."""
    cm = shown.cm
    if cm.disjoint or (request.annot == "none" and len(cm.classes) <= _MOST_SEEN_SINGLY):
        return ()  # bare cells were asked for, and each can be seen
    worst = cm.top_confusions(most + 1)
    if len(worst) > most and worst[-1].count == 1:  # among many lone errors, none is worse
        worst = [confusion for confusion in worst if confusion.count > 1]
    return tuple(
        Highlight(
            *shown.locate(cm.index(each.actual), cm.index(each.predicted)),
            partial(_describe_confusion, request, shown.is_transposed, amount),
        )
        for each, amount in zip(worst, list_amounts(request, cm, worst[:most]).cells, strict=False)
    )


def _describe_confusion(
    request: Request, is_transposed: bool, amount: str, row: str, column: str
) -> str:
    actual, predicted = (column, row) if is_transposed else (row, column)
    return request.words(
        "{actual} → {predicted}: {amount}", actual=actual, predicted=predicted, amount=amount
    )
