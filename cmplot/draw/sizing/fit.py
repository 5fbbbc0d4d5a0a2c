"""Fit a figure to a space: the way in to the layout."""

import math
from collections.abc import Callable
from functools import partial

from cmplot.draw.layout.choices import Choices, Context
from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.figure import Layout, lay_out_figure, lay_out_lone_table
from cmplot.draw.layout.geometry import Space
from cmplot.draw.sizing.minimal import fit_minimal
from cmplot.draw.sizing.natural import count_natural_columns, find_natural_size
from cmplot.draw.sizing.score import is_cramped, score_layout
from cmplot.draw.sizing.search import search
from cmplot.draw.sizing.solve import is_broken, solve
from cmplot.draw.sizing.text_sizes import find_full_size, list_sizes
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

_WIDE_CELLS, _ANY_CELLS = (0.4, 1.0), (0.01, 100.0)  # the least and the most aspect
_WIDEST_WITH_TABLES = 60.0  # ems; in a wider figure, they stand below the matrix
_SLIVER, _MOST_IN_SLIVER = 4.0, 25  # a longer and thinner rectangle has its cells stretched


def fit_figure(
    spec: FigureSpec, style: Style, edits: Edits, space: Space, earlier: Layout | None = None
) -> Layout:
    """Lay out a figure in `space`, with the choices of an `earlier` layout if those still serve."""
    context = _choose_fullest(spec, style, edits, space)
    if not spec.matrices:
        return _fit_lone_table(context)
    if space.width == math.inf:
        return _fit_naturally(context.choose(ncols=count_natural_columns(context)))
    if earlier is not None:
        kept = context.adopt(earlier.choices).choose(aspects=context.choices.aspects)
        layout = _widen_for_numbers(kept, solve)
        score = score_layout(space, layout)
        # Without an engine, there may be more room round a user's Axes than was foreseen.
        may_improve = space.kind == "fixed" and (score.unnamed or score.lost or score.cut)
        if score <= score_layout(None, earlier) and not may_improve:
            return layout
    return _widen_for_numbers(context, search)


def holds_all(spec: FigureSpec, style: Style, edits: Edits, space: Space) -> bool:
    """Tell whether `space` holds all that was asked for. This is quicker than fitting it."""
    context = _choose_fullest(spec, style, edits, space)
    fit = partial(fit_minimal, may_sacrifice=False)
    layout = _widen_for_numbers(context, fit) if spec.matrices else _fit_lone_table(context)
    return not (layout.lost or is_broken(space, layout))


def _choose_fullest(spec: FigureSpec, style: Style, edits: Edits, space: Space) -> Context:
    rows, columns = len(spec.rows.names), len(spec.columns.names)
    aspect = edits.aspect or spec.aspect or 1.0
    is_sliver = max(rows, columns) > max(_MOST_IN_SLIVER, _SLIVER * min(rows, columns))
    if is_sliver and not (edits.aspect or spec.aspect):
        aspect = (_SLIVER if rows > columns else 1 / _SLIVER) * columns / rows
    aspects = _ANY_CELLS if aspect == "auto" else (aspect, aspect)
    return Context(spec, style, edits, space, Choices(find_full_size(spec, style, space), aspects))


def _fit_naturally(context: Context) -> Layout:
    size = find_natural_size(context)
    layout = lay_out_figure(context, *size)
    if layout.tables and layout.bounds.width > _WIDEST_WITH_TABLES * context.choices.size:
        return lay_out_figure(context.choose(tables_beside=False), *size)
    return layout


def _widen_for_numbers(context: Context, fit: Callable[[Context], Layout]) -> Layout:
    """Fit square cells, or wider ones where that keeps their numbers."""
    layout, space = fit(context), context.space
    is_free = not (context.edits.aspect or context.spec.aspect) and context.choices.aspect == 1
    is_tall_enough = layout.main.height / context.edits.rows.view.span >= context.style.min_size
    if not (
        is_free and is_tall_enough and space.height < math.inf and context.spec.matrices[0].formats
    ):
        return layout
    square = score_layout(space, layout)._replace(bare_strips=0)
    # In a user's Axes, wider cells are better than text that is all tiny beside its neighbours'.
    is_tiny = fit is search and space.kind != "figure" and is_cramped(context.style, layout)
    if not (square.has_no_numbers or square.lost or is_tiny):
        return layout
    wider = fit(context.choose(aspects=_WIDE_CELLS))
    wide = score_layout(space, wider)._replace(bare_strips=0)
    has_more = wide.lost < square.lost or wide.has_no_numbers < square.has_no_numbers
    return wider if wide <= square and (has_more or is_tiny) else layout


def _fit_lone_table(context: Context) -> Layout:
    def rate_table(layout: Layout) -> tuple[bool, int, float]:
        table = layout.tables[0].layout
        return is_broken(context.space, layout), -table.rows, table.cut

    sizes = list_sizes(context, context.choices.size)
    return min((lay_out_lone_table(context.choose(size=size)) for size in sizes), key=rate_table)
