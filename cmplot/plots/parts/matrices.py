"""Build the spec that most figures start from: matrices of counts or shares on one colour scale."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from cmplot.draw.spec import Coloring, FigureSpec, Highlight, Matrix
from cmplot.formatting.words import Words
from cmplot.plots.parts.cells import (
    apply_cell_options,
    describe_cell,
    drop_leading_zeros,
    list_count_formatters,
    make_formats,
    resolve_annot,
)
from cmplot.plots.parts.colors import (
    Quantity,
    choose_color_normalization,
    choose_shade,
    make_coloring,
)
from cmplot.plots.parts.confusions import list_amounts
from cmplot.plots.parts.metrics import NO_INTERVALS, Confidence
from cmplot.plots.parts.strips import make_strips
from cmplot.plots.parts.view import (
    MatrixView,
    Normalize,
    is_detector,
    name_quantity,
    read_normalize,
)
from cmplot.plots.request import Request
from cmplot.stats.normalization import By
from cmplot.tables.metrics import Key, MetricSpec

_HIGHLIGHTS = 5
_MAX_CLASSES_SEEN_SINGLY = 30
_STRIP_DEPTH = 0.75


def make_base_spec(
    request: Request, view: MatrixView, matrices: Sequence[Matrix], coloring: Coloring, title: str
) -> FigureSpec:
    """Return the spec of `matrices`, with the options that all figures with cells treat alike."""
    look, aspect = request.look, request.look.get("aspect")
    return FigureSpec(
        *view.make_axis_specs(),
        tuple(matrices),
        coloring,
        color=choose_shade(request, _STRIP_DEPTH),
        title=request.get_text("title", title),
        explicit_title="title" in look,
        explicit_numbers=request.annot not in ("auto", "none") or look.get("annot") is True,
        colorbar=look.get("colorbar"),
        text_threshold=look.get("text_threshold"),
        aspect=1.0 if aspect == "equal" else aspect,
    )


def make_matrix_spec(
    request: Request,
    views: Sequence[MatrixView],
    normalize: Normalize,
    title: str,
    metrics: Sequence[MetricSpec] = (),
    confidence: Confidence = NO_INTERVALS,
    *,
    optional: Sequence[str] = (),
    keys: Sequence[Key] = (),
) -> FigureSpec:
    """Return the spec of each matrix's counts or shares, with a strip for each of `metrics`.

    `normalize` is the user's own argument, since None and False choose different colours. The
    strips of the metrics named in `optional` are left out first if room is short. `keys` holds
    the key of each matrix, if they came from a dict.
    """
    cms = [view.cm for view in views]
    by = read_normalize(normalize, *cms)
    color_by = choose_color_normalization(request, normalize, *cms)
    strips = [make_strips(request, views, m, confidence, m.name in optional, keys) for m in metrics]
    matrices = []
    for index, view in enumerate(views):
        formats = make_formats(request, view, by, color_by, cms)
        # ".94" would look wrong beside a strip's "0.94", and fixed decimals ask for plain numbers.
        if not (request.numbers.percent or strips or request.numbers.decimals is not None):
            formats.append(drop_leading_zeros(formats[-1]))
        matrices.append(
            Matrix(
                view.color_values(color_by),
                apply_cell_options(request, view, formats),
                _make_readout(request, view, by),
                strips=tuple(each[index] for each in strips),
                grand_total=list_count_formatters(request, view.cm)[0](view.cm.total),
            )
        )
    is_integer = color_by is None and all(cm.counts.dtype.kind != "f" for cm in cms)
    label = name_quantity(request.words, color_by, *cms)
    quantity = describe_quantity(
        request, color_by, label, is_integer, numbers_differ=by != color_by
    )
    coloring = make_coloring(request, views, [matrix.values for matrix in matrices], quantity)
    spec = make_base_spec(request, views[0], matrices, coloring, title)
    if by != color_by and by and color_by and request.annot not in ("none", "strings"):
        # Percentages that are not those of the colour bar need more than a footnote.
        name = name_quantity(request.words, by, *cms)
        spec = replace(spec, summary=(request.words("Numbers: {quantity}", quantity=name),))
    return replace(spec, notes=note_colors(request, views[0], color_by))


def _make_readout(request: Request, view: MatrixView, by: By | None) -> partial[str]:
    lines = [(view.normalize(by or "true"), request.numbers.for_summary().share())]
    if view.cm.values == "counts":
        lines.insert(0, (view.normalize(None), list_count_formatters(request, view.cm)[0]))
    return partial(describe_cell, view, lines)


def describe_quantity(
    request: Request, by: By | None, label: str, is_integer: bool, numbers_differ: bool = False
) -> Quantity:
    """Describe what the colours show, with a footnote for when no colour bar says it.

    `numbers_differ` is True if the numbers are not normalised `by` this too.
    """
    annot, words = resolve_annot(request, by), request.words
    same_annots = ("percent", "fraction") if by else ("count",)
    if annot != "none" and (numbers_differ or annot not in same_annots):
        note = words("Colours: {quantity}", quantity=label)
    else:  # one name covers both, and counts need none
        note = "" if label == words("Count") else label
    return Quantity(label, by, is_integer, note)


def note_colors(request: Request, view: MatrixView, by: By | None) -> tuple[str, ...]:
    """Return the footnote for any cells that `MatrixView.color_values` masks."""
    return note_off_scale(request, view, None if view.crosses_pooled_shares(by) else by)


def note_off_scale(request: Request, view: MatrixView, by: By | None) -> tuple[str, ...]:
    """Return a footnote for the grey cells, unless the only one is a detector's empty one."""
    cells = view.find_off_scale_cells(by)
    if len(cells) <= is_detector(view.cm):
        return ()
    return (request.words("Grey cells are outside the colour scale"),)


def find_highlights(
    request: Request, view: MatrixView, count: int = _HIGHLIGHTS
) -> tuple[Highlight, ...]:
    """Return the `count` most frequent confusions, to ring if the cells have no numbers."""
    cm, wanted = view.cm, request.look.get("highlights")
    if wanted is None:  # a small matrix without numbers was asked for bare, and is easy to read
        wanted = request.annot != "none" or len(cm.classes) > _MAX_CLASSES_SEEN_SINGLY
    if cm.disjoint or not wanted:
        return ()
    worst = cm.top_confusions(count + 1)
    if len(worst) > count and worst[-1].count == 1:  # among many lone errors, none is the worst
        worst = [confusion for confusion in worst if confusion.count > 1]
    amounts = list_amounts(request, cm, worst[:count]).cells
    return tuple(
        Highlight(
            *view.locate(cm.index(confusion.actual), cm.index(confusion.predicted)),
            partial(_describe_confusion, request.words, view.is_transposed, amount),
        )
        for confusion, amount in zip(worst, amounts, strict=False)
    )


def _describe_confusion(
    words: Words, is_transposed: bool, amount: str, row: str, column: str
) -> str:
    actual, predicted = (column, row) if is_transposed else (row, column)
    return words(
        "{actual} → {predicted}: {amount}", actual=actual, predicted=predicted, amount=amount
    )
