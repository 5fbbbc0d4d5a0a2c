"""Fit a figure to a space. This is the entry point to sizing and layout."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cmplot.draw.layout.choices import Choices, Context
from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.figure import Layout, lay_out_figure, lay_out_lone_table
from cmplot.draw.layout.geometry import Margins, Space
from cmplot.draw.sizing.minimal import could_name_rows, fit_minimal
from cmplot.draw.sizing.natural import count_natural_columns, find_natural_size
from cmplot.draw.sizing.score import (
    CRAMPED_SCALE,
    PREFERRED_SHAPE,
    get_cells,
    has_same_text,
    is_unusable,
    score_layout,
)
from cmplot.draw.sizing.search import search
from cmplot.draw.sizing.solve import solve
from cmplot.draw.sizing.text_sizes import (
    FONT_SIZE_STEP,
    PAGE_WIDTH,
    find_full_size,
    iter_font_sizes,
)
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

_ANY_ASPECT = (0.01, 100.0)  # a range of cell height over width
_MIN_WIDENED_ASPECT = 0.4  # times the default
_MIN_GAIN_FROM_WIDENING = 1.15  # in the font size of the numbers
_MIN_FLATTENED_ASPECT = 0.85
_SAME_SIZE = 0.95  # a matrix with this fraction of the side of another is about as large
_MAX_WIDTH_WITH_TABLES = 60.0  # ems; if a figure would be wider, its tables go below the matrix
# The cells of a long, thin table are stretched, to keep the ratio of its sides within this.
_MAX_SIDE_RATIO, _MAX_UNSTRETCHED_CLASSES = 4.0, 25


def fit_figure(
    spec: FigureSpec, style: Style, edits: Edits, space: Space, earlier: Layout | None = None
) -> Layout:
    """Return the best layout for `space`.

    The choices of an `earlier` layout are kept if they lose nothing more in this space. That is
    much faster than a search, and keeps text from changing size when the space changes slightly.
    """
    context = _make_context(spec, style, edits, space)
    if not spec.matrices:
        return _fit_lone_table(context)
    if space.width == math.inf:
        return _fit_naturally(context)
    if space.height == math.inf:
        return _save_height(context, search(context))
    if earlier is None:
        return _fit_cell_aspect(context, search, context.choices.size)
    reused = context.with_choices(earlier.choices)
    if edits.aspect:
        reused = reused.choose(aspects=context.choices.aspects)
    kept = _fit_cell_aspect(reused, solve, context.choices.size)
    score = score_layout(space, kept)
    if score > score_layout(None, earlier):
        return _fit_cell_aspect(context, search, context.choices.size)
    # The room around a user's Axes was only estimated. If there is more, it may hold what is
    # missing. If there is less, an optional part may no longer be worth its cost.
    is_lacking = score.lost or score.cut or (score.unnamed and could_name_rows(context))
    if space.kind == "axes" and (is_lacking or kept.side < _SAME_SIZE * earlier.side):
        new = _fit_cell_aspect(context, search, context.choices.size)
        if (score_layout(space, new), -_SAME_SIZE * new.side) < (score, -kept.side):
            return new
    return kept


def fits_everything(spec: FigureSpec, style: Style, edits: Edits, space: Space) -> bool:
    """Return True if `space` holds all that was asked for. This is faster than `fit_figure`."""
    context = _make_context(spec, style, edits, space)
    if spec.matrices:
        layout = _fit_cell_aspect(context, partial(fit_minimal, may_drop=False), 0.0)
    else:
        layout = _fit_lone_table(context)
    return not (layout.lost or is_unusable(space, layout))


def _make_context(spec: FigureSpec, style: Style, edits: Edits, space: Space) -> Context:
    """Return a context with every part shown, at the full font size."""
    rows, columns = len(spec.rows.names), len(spec.columns.names)
    aspect = edits.aspect or spec.aspect
    limit = max(_MAX_UNSTRETCHED_CLASSES, _MAX_SIDE_RATIO * min(rows, columns))
    if not aspect and max(rows, columns) > limit:
        aspect = (_MAX_SIDE_RATIO if rows > columns else 1 / _MAX_SIDE_RATIO) * columns / rows
    aspect = aspect or spec.default_aspect
    aspects = _ANY_ASPECT if aspect == "auto" else (aspect, aspect)
    beside = frozenset(table.key for table in spec.tables if table.beside)
    choices = Choices(find_full_size(spec, style, space), aspects, tables_beside=beside)
    return Context(spec, style, edits, space, choices)


def _fit_naturally(context: Context) -> Layout:
    context = context.choose(ncols=count_natural_columns(context))
    size = find_natural_size(context)
    layout = lay_out_figure(context, *size)
    if layout.tables and layout.bounds.width > _MAX_WIDTH_WITH_TABLES * context.choices.size:
        return lay_out_figure(context.choose(tables_beside=frozenset()), *size)
    has_one_note = len(context.spec.notes) == 1 and not layout.tables
    return _absorb_note(context, layout) if has_one_note else layout


def _absorb_note(context: Context, layout: Layout) -> Layout:
    """Shrink the matrix to make room for a footnote, if that leaves its text as it is.

    A note may appear at only some epochs of training, and should not resize the figure.
    """
    width, height = layout.main.width, layout.main.height
    bare = replace(context, spec=replace(context.spec, notes=()))
    target = lay_out_figure(bare, width, height).bounds
    scale = max(1 - (layout.bounds.height - target.height) / layout.frame.height, 0.5)
    trial = lay_out_figure(context, width * scale, height * scale)
    is_as_good = score_layout(None, trial) <= score_layout(None, layout)
    if not (is_as_good and has_same_text(trial, layout, FONT_SIZE_STEP)):
        return layout
    pad = max(target.width - trial.bounds.width, 0) / 2
    return trial._replace(bounds=trial.bounds.grow(Margins(left=pad, right=pad)))


def _is_aspect_free(context: Context) -> bool:
    """Return True if the cells have their default shape, which the user has not asked for."""
    spec = context.spec
    return (
        not (context.edits.aspect or spec.aspect) and context.choices.aspect == spec.default_aspect
    )


def _save_height(context: Context, layout: Layout) -> Layout:
    """Flatten the cells of a tall figure a little, to pay for its summary, strips and notes.

    Height is scarce in a paper, and numbers are wider than they are tall.
    """
    main, matrices = layout.main, layout.matrices
    assert matrices is not None
    added = layout.bounds.bottom - matrices.bounds.bottom - layout.heading.summary_rect.top
    excess = min(added, layout.bounds.height - PREFERRED_SHAPE * context.space.width)
    if excess <= 0 or context.spec.is_grid or layout.tables or not _is_aspect_free(context):
        return layout
    aspect, scale = context.choices.aspect, max(1 - excess / main.height, _MIN_FLATTENED_ASPECT)
    flat = context.with_choices(layout.choices).choose(aspects=(scale * aspect, aspect))
    trial = lay_out_figure(flat, main.width, main.height * scale)
    is_as_good = score_layout(context.space, trial) <= score_layout(context.space, layout)
    return trial if is_as_good and has_same_text(trial, layout) else layout


def _fit_cell_aspect(context: Context, fit: Callable[[Context], Layout], wanted: float) -> Layout:
    """Call `fit` with the default cell shape, or a wider one if the numbers need the width.

    Cells widen to keep numbers that would be dropped, or if they would not fit at the `wanted`
    font size. This is how a matrix comes to fill a slide.
    """
    spec, style, space = context.spec, context.style, context.space
    usual = fit(context)
    row_height = usual.main.height / context.edits.rows.view.span
    could_print = spec.matrices[0].formats and row_height >= style.min_size
    if not (_is_aspect_free(context) and could_print and space.height < math.inf):
        return usual

    if context.in_axes:  # among other plots, square cells matter more than large numbers
        wanted = min(wanted, CRAMPED_SCALE * style.min_size)
    elif space.width > PAGE_WIDTH:  # on a slide, the numbers should have room around them too
        wanted *= CRAMPED_SCALE
    size = get_cells(usual).largest_size
    spare = space.measure_spare(usual.frame, usual.body)[0]
    could_grow = size < wanted and spare > (_MIN_GAIN_FROM_WIDENING - 1) * usual.frame.width
    old = score_layout(space, usual)._replace(strips_without_numbers=0)
    if not (could_grow or old.has_no_numbers or old.lost):
        return usual
    wide = fit(
        context.choose(aspects=(_MIN_WIDENED_ASPECT * spec.default_aspect, spec.default_aspect))
    )
    new = score_layout(space, wide)._replace(strips_without_numbers=0)
    shows_more = new.lost < old.lost or new.has_no_numbers < old.has_no_numbers
    is_easier = (
        get_cells(wide).largest_size > _MIN_GAIN_FROM_WIDENING * get_cells(usual).largest_size
    )
    is_fuller = (get_cells(wide).format or 0) < (get_cells(usual).format or 0)
    return wide if new <= old and (shows_more or is_easier or is_fuller) else usual


def _fit_lone_table(context: Context) -> Layout:
    """Use the largest font size that shows the most rows with the least shortening."""

    def rank(layout: Layout) -> tuple[bool, int, int, float]:
        table = layout.tables[0].layout
        return is_unusable(context.space, layout), -table.rows, len(table.lost), table.cut

    sizes = iter_font_sizes(context)
    return min((lay_out_lone_table(context.choose(size=size)) for size in sizes), key=rank)
