"""Find the choices that suit a room best.

Fitting starts from the leanest figure that shows all that was asked for. It then adds back larger
text and the parts that nobody asked for, as long as they cost no content and little of the matrix.
"""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from cmplot.draw.layout.choices import Choices, Context, Part
from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.figure import Layout, lay_out_figure, lay_out_lone_table
from cmplot.draw.layout.geometry import Room
from cmplot.draw.layout.natural import count_natural_columns, find_natural_size
from cmplot.draw.layout.solve import LEAST_SIDE, TOLERANCE, is_broken, solve
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

# In the order in which they are added back.
_EXTRAS: tuple[Part, ...] = (
    "default title",
    "highlights",
    "optional strips",
    "strip bars",
    "side colorbar",
)
# In the order in which they go when even the leanest figure does not fit.
_SACRIFICES: tuple[Part, ...] = (
    "strips",
    "colorbar",
    "tables",
    "summary",
    "notes",
    "labels",
    "names",
)
# The share of its side that the matrix must keep: for larger text, and for all the extras together.
_KEPT_FOR_TEXT = {"page": 0.8, "report": 0.65, "engine": 0.8, "fixed": 0.92}
_KEPT_FOR_EXTRAS = {"page": 0.88, "engine": 0.93, "fixed": 0.94}
_KEPT_FOR_LIST, _KEPT_FOR_HEADERS, _KEPT_FOR_NAMES = 0.8, 0.85, 0.9
_NAME_SHARES = (0.42, 0.3, 0.2, 0.12)  # of the room's width, that names may take
_MATRIX_SHARE = 0.5  # of the figure's area, below which a list of confusions is not worth its room
_CRAMPED = 1.3  # numbers that fit at less than this times the least size get the room first
_AMPLE_SIZE, _LEAST_AMPLE_SHARE = 9.5, 0.7  # numbers that fit at this size have room to spare
_SAFE_SIZE = 6.8  # of numbers in a user's Axes
_WIDE_CELLS, _ANY_CELLS = (0.4, 1.0), (0.01, 100.0)
_SLIVER, _MOST_IN_SLIVER = 4.0, 25  # a longer and thinner rectangle has its cells stretched
_PAGE_HEIGHT = 690.0
_SIZE_STEP = 0.9
_FULL_SIZE_WIDTH, _POSTER_WIDTH = 340.0, 576.0  # text shrinks under one, and grows over the other
_COLUMN_SIZE = 8.0  # of text on a narrow page, unless the user's style has a size of its own
_REPORT_SCALE = 0.8
_CROWD, _CROWDED_SCALE = 24, 0.7  # a grid of more matrices has smaller text


class Score(NamedTuple):
    """What a layout lacks, worst first. Less is better."""

    is_broken: bool
    unnamed_axes: int
    lost: int
    cut: int
    has_no_numbers: bool
    bare_strips: int


def fit_figure(
    spec: FigureSpec, style: Style, edits: Edits, room: Room, earlier: Layout | None = None
) -> Layout:
    """Lay out a figure in `room`, with the choices of an `earlier` layout if those still serve."""
    context = _start(spec, style, edits, room)
    if not spec.matrices:
        return _fit_lone_table(context)
    if room.width == math.inf:
        context = context.choose(ncols=count_natural_columns(context))
        return lay_out_figure(context, *find_natural_size(context))

    if earlier is not None:
        kept = context.adopt(earlier.choices).choose(aspects=context.choices.aspects)
        layout = _widen_for_numbers(kept, solve)
        # Without an engine, there may be more room round a user's Axes than was foreseen.
        if _rate(room, layout) <= _rate(None, earlier) and not (
            room.kind == "fixed" and any(_rate(room, layout)[:4])
        ):
            return layout
    return _widen_for_numbers(context, _search)


def holds_all(spec: FigureSpec, style: Style, edits: Edits, room: Room) -> bool:
    """Tell whether `room` holds all that was asked for. This is quicker than fitting it."""

    def fit(context: Context) -> Layout:
        return _keep_names(_make_lean(context))

    context = _start(spec, style, edits, room)
    layout = _widen_for_numbers(context, fit) if spec.matrices else _fit_lone_table(context)
    return not (layout.lost or is_broken(room, layout))


def _start(spec: FigureSpec, style: Style, edits: Edits, room: Room) -> Context:
    """Make the fullest choices."""
    aspect, rows, columns = (
        edits.aspect or spec.aspect,
        len(spec.rows.names),
        len(spec.columns.names),
    )
    if aspect is None and max(rows, columns) > _MOST_IN_SLIVER:
        aspect = min(max(rows / columns, 1 / _SLIVER), _SLIVER) * columns / rows
        aspect = None if math.isclose(aspect, 1) else aspect
    aspects = _ANY_CELLS if aspect == "auto" else (aspect or 1.0,) * 2
    return Context(spec, style, edits, room, Choices(_find_full_size(spec, style, room), aspects))


def _widen_for_numbers(context: Context, fit: Callable[[Context], Layout]) -> Layout:
    """Fit square cells, or wider ones where that keeps their numbers."""
    layout = fit(context)
    is_free = not (context.edits.aspect or context.spec.aspect) and context.choices.aspect == 1
    if not (is_free and context.room.height < math.inf and context.spec.matrices[0].formats):
        return layout
    score, height = _rate(context.room, layout), layout.main.height / context.edits.rows.view.span
    # In a user's Axes, wider cells are better than text that is all tiny beside its neighbours'.
    is_tiny = fit is _search and context.room.kind != "page" and _is_cramped(context.style, layout)
    if not (score.has_no_numbers or score.lost or is_tiny) or height < context.style.min_size:
        return layout
    wide = fit(context.choose(aspects=_WIDE_CELLS))
    rank = _rate(context.room, wide)
    has_more = rank.lost < score.lost or rank.has_no_numbers < score.has_no_numbers
    return wide if rank[:5] <= score[:5] and (has_more or is_tiny) else layout


def _is_cramped(style: Style, layout: Layout) -> bool:
    """Tell whether the cells carry numbers that only just fit."""
    cells = layout.matrices and layout.matrices.cells
    return bool(cells and cells.largest_size < _CRAMPED * style.min_size and not style.fixed_size)


def _rate(room: Room | None, layout: Layout) -> Score:
    matrices = layout.matrices
    assert matrices is not None
    axes = matrices.rows, matrices.columns
    cut = max([ticks.cut for ticks in axes] + [table.layout.cut for table in layout.tables])
    return Score(
        room is not None and is_broken(room, layout),
        sum({"groups": 1, "positions": 2, "none": 3}.get(ticks.kind, 0) for ticks in axes),
        len(layout.lost),
        math.ceil(cut * 8),
        matrices.cells.format is None,
        sum(lane.format is None and not lane.is_optional for lane in matrices.strips.lanes),
    )


def _is_as_good(room: Room, trial: Layout, best: Layout, least_side: float) -> bool:
    assert trial.matrices is not None
    assert best.matrices is not None
    new, old = trial.matrices.cells, best.matrices.cells
    is_as_full = _rate(room, trial) <= _rate(room, best) and (new.format or 0) <= (old.format or 0)
    # A user's Axes may turn out a little smaller than was thought, so numbers keep some slack.
    is_safe = new.largest_size >= min(old.largest_size, _SAFE_SIZE) or room.kind == "page"
    return is_as_full and is_safe and trial.side >= least_side - TOLERANCE


def _find_full_size(spec: FigureSpec, style: Style, room: Room) -> float:
    if style.fixed_size or style.max_size < math.inf:
        return style.size
    size = style.size * (_REPORT_SCALE if spec.is_page else 1)
    size *= _CROWDED_SCALE if len(spec.matrices) > _CROWD else 1
    if room.kind == "page" and room.width < math.inf:
        size *= max(min(room.width, 1.5 * room.height) / _POSTER_WIDTH, 1)
    return style.limit_size(size)


def _list_sizes(context: Context, size: float, layout: Layout | None = None) -> Iterator[float]:
    """Yield text sizes from `size` down. On a narrow page, none dwarfs the numbers of `layout`."""
    style, room, finest = context.style, context.room, math.inf
    if layout and layout.matrices:
        finest = min(
            layout.matrices.cells.largest_size, layout.main.height / context.edits.rows.view.span
        )
    if style.usual_size and style.max_size == math.inf:
        finest = min(finest, _COLUMN_SIZE)
    if room.kind == "page":
        size = style.limit_size(min(size, max(finest, style.size * room.width / _FULL_SIZE_WIDTH)))
    while size > style.min_size:
        yield size
        size = style.limit_size(size * _SIZE_STEP)
    yield style.min_size


def _fit_lone_table(context: Context) -> Layout:
    def rate(layout: Layout) -> tuple[bool, int, float]:
        table = layout.tables[0].layout
        return is_broken(context.room, layout), -table.rows, table.cut

    sizes = _list_sizes(context, context.choices.size)
    return min((lay_out_lone_table(context.choose(size=size)) for size in sizes), key=rate)


def _make_lean(context: Context) -> Context:
    """Choose the smallest text, no extras, and the arrangement that suits the room."""
    omitted, size = frozenset[Part]([*_EXTRAS, "strip headers"]), context.choices.size
    context = context.choose(size=context.style.min_size, omitted=omitted)
    is_plain = len(context.spec.matrices) == 1 and not context.spec.tables
    return context if is_plain else _choose_arrangement(context, size)


def _search(context: Context) -> Layout:
    spec, room, style, full_size = context.spec, context.room, context.style, context.choices.size
    is_plain = len(spec.matrices) == 1 and not spec.tables
    if is_plain and _is_roomy(
        context, full := solve(context.choose(name_width=_NAME_SHARES[0] * room.width))
    ):
        return full
    lean = _sacrifice(_make_lean(context))
    context = context.adopt(lean.choices)
    ample = _find_ample_side(context.choose(size=min(full_size, _COLUMN_SIZE)), lean)
    if spec.matrices[0].strips:  # level headers are worth a decimal of the numbers
        trial = solve(context.restore("strip headers"))
        is_large = trial.side >= min(_KEPT_FOR_HEADERS * lean.side, ample)
        lean = trial if is_large and _rate(room, trial) <= _rate(room, lean) else lean

    least = min(_KEPT_FOR_TEXT["report" if spec.is_page else room.kind] * lean.side, ample)
    sizes = (size for size in _list_sizes(context, full_size, lean) if size > style.min_size)
    trials = (_choose_name_width(context.adopt(lean.choices).choose(size=size)) for size in sizes)
    best = next((trial for trial in trials if _is_as_good(room, trial, lean, least)), lean)

    least = _KEPT_FOR_EXTRAS[room.kind] * best.side
    for part in filter(lambda part: _is_in_spec(spec, part), _EXTRAS):
        context = context.adopt(best.choices).restore(part)
        trial = solve(context)
        floor = _KEPT_FOR_LIST * best.side if part == "highlights" else least
        if _is_as_good(room, trial, best, floor) and _is_worth_it(context, trial, part):
            best, least = trial, min(least, trial.side)
    return best


def _find_ample_side(context: Context, lean: Layout) -> float:
    """Give the side beyond which a matrix gains nothing, unless it is to match its neighbours."""
    if context.room.kind == "fixed" or lean.matrices is None:
        return math.inf
    cells, natural = lean.matrices.cells, math.sqrt(math.prod(find_natural_size(context)))
    share = 1.0 if cells.format is None else _AMPLE_SIZE / cells.largest_size
    return min(natural, lean.side * max(share, _LEAST_AMPLE_SHARE))


def _is_in_spec(spec: FigureSpec, part: Part) -> bool:
    strips = spec.matrices[0].strips
    return {
        "highlights": bool(spec.highlights),
        "optional strips": any(strip.optional for strip in strips),
        "strip bars": bool(strips),
        "side colorbar": spec.colorbar is not False,
    }.get(part, bool(spec.title))


def _is_worth_it(context: Context, layout: Layout, part: Part) -> bool:
    """Tell whether an extra that fits also earns its room."""
    if part == "strip bars":
        return layout.main.width >= 0.9 * find_natural_size(context)[0]
    if part == "highlights":
        is_only_naming = _rate(None, layout).unnamed_axes or not context.spec.highlights_header
        is_large = layout.side**2 >= _MATRIX_SHARE * layout.bounds.width * layout.bounds.height
        return bool(is_large or is_only_naming or not layout.has_marks)
    # What a title takes in a user's Axes, a layout engine takes from its neighbours too.
    is_free = part == "optional strips" or (part == "default title" and context.room.kind == "page")
    return is_free or not _is_cramped(context.style, layout)


def _is_roomy(context: Context, layout: Layout) -> bool:
    """Tell whether the fullest layout is so easy that no other need be tried."""
    room, score, size = context.room, _rate(context.room, layout), context.choices.size
    # Under an engine, a matrix that has width to spare lines up with its neighbours as it is.
    assert layout.matrices is not None
    is_easy = (
        room.kind == "engine"
        and room.find_spare(layout.main, layout.bounds)[1] < 1
        and size * _CRAMPED <= layout.matrices.cells.largest_size < math.inf
        and not layout.matrices.strips.lanes
    )
    filled = max(layout.main.width / room.width, layout.main.height / room.height)
    return (
        not (score.is_broken or score.lost or score.cut)
        and (room.kind != "fixed" or filled >= _KEPT_FOR_TEXT["fixed"])
        and next(_list_sizes(context, size, layout)) == size
        and (is_easy or layout.main.width >= find_natural_size(context)[0])
        and _is_worth_it(context, layout, "highlights")
    )


def _choose_arrangement(context: Context, size: float) -> Context:
    """Choose how many matrices stand in a row, and whether tables stand beside them."""
    spec, room, count = context.spec, context.room, len(context.spec.matrices)
    even = {math.ceil(count / rows) for rows in range(1, count + 1)}
    counts = [n for n in sorted(even, reverse=True) if n == 1 or n * 2 * LEAST_SIDE < room.width]
    counts = [min(spec.ncols, count)] if spec.ncols else counts
    besides = [True, False] if any(table.beside for table in spec.tables) else [False]
    size = context.style.limit_size(size * _SIZE_STEP**2)
    sized = context.choose(size=size, name_width=_NAME_SHARES[1] * room.width)
    is_free = room.height == math.inf or spec.is_page  # so the lowest figure that is large enough
    enough = 0.85 * find_natural_size(sized)[0] if is_free else math.inf

    def rate(option: tuple[int, bool]) -> tuple[object, ...]:
        layout = solve(sized.choose(ncols=option[0], tables_beside=option[1]))
        score = _rate(room, layout)
        is_too_tall = layout.bounds.height > max(_PAGE_HEIGHT, 1.3 * room.width)
        return score.is_broken, score.lost, is_too_tall, score, -min(layout.main.width, enough)

    ncols, beside = min(((n, beside) for n in counts for beside in besides), key=rate)
    return context.choose(ncols=ncols, tables_beside=beside)


def _keep_names(context: Context) -> Layout:
    """Fit these choices, but without the strips if only that lets every class keep its name."""
    room, layout = context.room, _choose_name_width(context)
    if _rate(room, layout).unnamed_axes and context.spec.matrices[0].strips:
        trial = _choose_name_width(context.omit("strips"))
        if _rate(room, trial)[:2] == (False, 0) and not _rate(room, trial).cut:
            return trial
    return layout


def _sacrifice(context: Context) -> Layout:
    """Leave out what was asked for, only as far as the matrix and its names need the room."""
    layout = _keep_names(context)
    for part in _SACRIFICES:
        if is_broken(context.room, layout):
            layout = _choose_name_width(context := context.omit(part))
    return layout


def _choose_name_width(context: Context) -> Layout:
    """Give names as much of the width as helps them, or put positions on the axes."""
    room, layouts, depth = context.room, [], math.inf
    width = room.width + min(room.free.left, room.width / 2)
    for share in _NAME_SHARES:
        if depth > share * width:
            layouts.append(layout := solve(context.choose(name_width=share * width)))
            assert layout.matrices is not None
            depth = max(layout.matrices.rows.depth, layout.matrices.columns.depth)
    if all(_rate(room, layout)[:2] > (False, 0) for layout in layouts):
        layouts.append(solve(context.choose(name_width=0.0)))
    best = min(_rate(room, layout) for layout in layouts)
    equals = [layout for layout in layouts if _rate(room, layout) == best]
    least = _KEPT_FOR_NAMES * max(layout.side for layout in equals)
    return next(layout for layout in equals if layout.side >= least)
