"""Find the minimal layout: the smallest text, and no part that the user did not ask for."""

import math

from cmplot.draw.layout.choices import AIDS, ESSENTIALS, EXTRAS, Context, Part
from cmplot.draw.layout.figure import Layout
from cmplot.draw.sizing.natural import find_natural_size
from cmplot.draw.sizing.score import MIN_SIDE, is_unusable, score_layout
from cmplot.draw.sizing.solve import solve
from cmplot.draw.sizing.text_sizes import FONT_SIZE_STEP

NAME_FRACTIONS = (0.42, 0.3, 0.2, 0.12)  # of the width, tried in turn as the limit on class names
_MIN_SIDE_FOR_WIDE_NAMES = 0.9  # the fraction of its side that a matrix keeps to wrap names less
# Class names matter more than these parts, which are dropped if that lets every class be named.
_DROPPED_FOR_NAMES: tuple[tuple[Part, ...], ...] = (
    ("colorbar",),
    ("strips",),
    ("colorbar", "strips"),
)
_LARGE_ENOUGH = 0.85  # of its natural width; a matrix this large may have others beside it
_PAGE_HEIGHT, _PAGE_ASPECT = 690.0, 1.3  # a figure is too tall if it exceeds both


def fit_minimal(context: Context, may_drop: bool = True) -> Layout:
    """Return the minimal layout.

    If `may_drop` is true, parts that were asked for are dropped when the matrix needs their room.
    """
    space = context.space
    context = _choose_arrangement(context.omit(*AIDS, *EXTRAS), may_drop)
    context = context.choose(size=context.style.min_size)
    layout = fit_name_width(context)
    if score_layout(space, layout).unnamed and (named := _drop_for_names(context, layout)):
        return named
    for part in ESSENTIALS if may_drop else ():
        if is_unusable(space, layout):
            layout = fit_name_width(context := context.omit(part))
    return layout


def fit_name_width(context: Context) -> Layout:
    """Give the class names as much width as helps them, or else label the ticks by position."""
    space, layouts, used = context.space, [], math.inf
    width = space.width + min(space.free.left, space.width / 2)
    for limit in (fraction * width for fraction in NAME_FRACTIONS):
        if used > limit:  # otherwise this limit would change nothing
            layouts.append(layout := solve(context.choose(name_width=limit)))
            assert layout.matrices is not None
            # Wide names may have shrunk the matrix until there was no height for them.
            if not (score_layout(space, layout).unnamed and could_name_rows(context)):
                used = max(layout.matrices.rows.depth, layout.matrices.columns.depth)
    if not any(score_layout(space, layout).names_every_class for layout in layouts):
        layouts.append(solve(context.choose(name_width=0.0)))
    best_score = min(score_layout(space, layout) for layout in layouts)
    best = [layout for layout in layouts if score_layout(space, layout) == best_score]
    min_side = _MIN_SIDE_FOR_WIDE_NAMES * max(layout.side for layout in best)
    return next(layout for layout in best if layout.side >= min_side)


def could_name_rows(context: Context) -> bool:
    """Return False if the space is too small to name every row, whatever else is dropped."""
    space, style, edits = context.space, context.style, context.edits
    widest_cell = space.width / edits.columns.view.span
    row_height = min(space.height / edits.rows.view.span, widest_cell * context.choices.aspects[1])
    return row_height >= style.min_size * style.name_spacing


def _drop_for_names(context: Context, layout: Layout) -> Layout | None:
    """Return a layout that names every class by dropping parts of `layout`, if there is one."""
    is_shown = {"colorbar": layout.colorbars, "strips": context.spec.matrices[0].strips}
    for parts in _DROPPED_FOR_NAMES if could_name_rows(context) else ():
        if all(is_shown[part] for part in parts):
            trial = fit_name_width(context.omit(*parts))
            score = score_layout(context.space, trial)
            # Shortened names are not worth a metric that was asked for.
            if score.names_every_class and not (score.cut and "strips" in parts):
                return trial
    return None


def _choose_arrangement(context: Context, may_drop: bool) -> Context:
    """Choose the number of matrices in a row, and which tables stand beside them."""
    spec, space, count = context.spec, context.space, len(context.spec.matrices)
    balanced = sorted({math.ceil(count / nrows) for nrows in range(1, count + 1)}, reverse=True)
    ncols = [n for n in balanced if n == 1 or n * 2 * MIN_SIDE < space.width]
    besides = [context.choices.tables_beside, frozenset[str]()]
    if space.height < space.width and not spec.is_report:
        besides.append(frozenset(table.key for table in spec.tables))
    options = [
        context.choose(ncols=n, tables_beside=beside)
        for n in ([min(spec.ncols, count)] if spec.ncols else ncols)
        for beside in dict.fromkeys(besides)
    ]
    if len(options) == 1:
        return options[0]

    size = context.style.limit_size(context.choices.size * FONT_SIZE_STEP**2)
    enough = math.inf
    if space.height == math.inf or spec.is_report:
        # Among options that are large enough the first wins, which makes the lowest figure.
        enough = _LARGE_ENOUGH * find_natural_size(context.choose(size=size))[0]

    def rank(option: Context) -> tuple[object, ...]:
        # An option that works only with smaller text, or only without some parts, ranks lower.
        smallest = option.choose(size=context.style.min_size)
        attempts = [option.choose(size=size), smallest]
        if may_drop:
            attempts.append(smallest.omit("strips", "summary"))
        for failures, attempt in enumerate(attempts):
            name_width = NAME_FRACTIONS[1] * space.width if failures < 2 else 0.0
            layout = solve(attempt.choose(name_width=name_width))
            if not (score := score_layout(space, layout)).is_unusable:
                break
        if score.is_unusable or failures == 2:
            return failures, score.is_unusable, -layout.main.width
        is_too_tall = layout.bounds.height > max(_PAGE_HEIGHT, _PAGE_ASPECT * space.width)
        return failures, False, score.lost, is_too_tall, score, -min(layout.main.width, enough)

    return min(options, key=rank)
