"""The minimal layout of a figure: the smallest text, and nothing that was not asked for."""

import math

from cmplot.draw.layout.choices import EXTRAS, SACRIFICES, Context
from cmplot.draw.layout.figure import Layout
from cmplot.draw.sizing.natural import find_natural_size
from cmplot.draw.sizing.score import score_layout
from cmplot.draw.sizing.solve import LEAST_SIDE, is_broken, solve
from cmplot.draw.sizing.text_sizes import SIZE_STEP

NAME_SHARES = (0.42, 0.3, 0.2, 0.12)  # of the space's width, that names may take
_KEPT_FOR_NAMES = 0.9  # of its side, by a matrix whose names stay on fewer lines
_LARGE_ENOUGH = 0.85  # of its natural width, for a matrix to have others beside it
_PAGE_HEIGHT, _PAGE_SHAPE = 690.0, 1.3  # a grid is too tall beyond these points, or widths


def fit_minimal(context: Context, may_sacrifice: bool = True) -> Layout:
    """Fit the minimal layout. What was asked for goes only if the matrix or its names need that."""
    space, omitted = context.space, frozenset([*EXTRAS, "strip headers"])
    context = _choose_arrangement(context.choose(omitted=omitted), may_sacrifice)
    context = context.choose(size=context.style.min_size)
    layout = choose_name_width(context)
    if score_layout(space, layout).unnamed and context.spec.matrices[0].strips:
        trial = choose_name_width(context.omit("strips"))
        if (score := score_layout(space, trial)).names_all and not score.cut:
            return trial
    for part in SACRIFICES if may_sacrifice else ():
        if is_broken(space, layout):
            layout = choose_name_width(context := context.omit(part))
    return layout


def choose_name_width(context: Context) -> Layout:
    """Give names as much of the width as helps them, or put positions on the axes."""
    space, layouts, depth = context.space, [], math.inf
    width = space.width + min(space.free.left, space.width / 2)
    for share in NAME_SHARES:
        if depth > share * width:
            layouts.append(layout := solve(context.choose(name_width=share * width)))
            assert layout.matrices is not None
            depth = max(layout.matrices.rows.depth, layout.matrices.columns.depth)
    if not any(score_layout(space, layout).names_all for layout in layouts):
        layouts.append(solve(context.choose(name_width=0.0)))
    best = min(score_layout(space, layout) for layout in layouts)
    equals = [layout for layout in layouts if score_layout(space, layout) == best]
    least = _KEPT_FOR_NAMES * max(layout.side for layout in equals)
    return next(layout for layout in equals if layout.side >= least)


def _choose_arrangement(context: Context, may_sacrifice: bool) -> Context:
    """Choose how many matrices stand in a row, and whether tables stand beside them."""
    spec, space, count = context.spec, context.space, len(context.spec.matrices)
    even = {math.ceil(count / rows) for rows in range(1, count + 1)}
    counts = [n for n in sorted(even, reverse=True) if n == 1 or n * 2 * LEAST_SIDE < space.width]
    counts = [min(spec.ncols, count)] if spec.ncols else counts
    besides = [True, False] if any(table.beside for table in spec.tables) else [False]
    options = [context.choose(ncols=n, tables_beside=beside) for n in counts for beside in besides]
    if len(options) == 1:
        return options[0]
    size = context.style.limit_size(context.choices.size * SIZE_STEP**2)
    enough = math.inf
    if space.height == math.inf or spec.is_report:  # so the lowest figure that is large enough wins
        enough = _LARGE_ENOUGH * find_natural_size(context.choose(size=size))[0]

    def rate_option(option: Context) -> tuple[object, ...]:
        layout = solve(option.choose(size=size, name_width=NAME_SHARES[1] * space.width))
        score = score_layout(space, layout)
        if score.is_broken and may_sacrifice:  # judge it without what would go first
            bare = option.omit("strips").omit("summary").choose(size=context.style.min_size)
            layout = solve(bare.choose(name_width=0.0))
            return True, is_broken(space, layout), -layout.main.width
        is_too_tall = layout.bounds.height > max(_PAGE_HEIGHT, _PAGE_SHAPE * space.width)
        return score.is_broken, score.lost, is_too_tall, score, -min(layout.main.width, enough)

    return min(options, key=rate_option)
