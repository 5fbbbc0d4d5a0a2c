"""Find the choices that suit a space best.

The search starts from the minimal layout. It then adds back larger text and the parts that nobody
asked for, as long as they cost no content and little of the matrix.
"""

import math

from cmplot.draw.layout.choices import EXTRAS, Context, Part
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.sizing.minimal import NAME_SHARES, choose_name_width, fit_minimal
from cmplot.draw.sizing.natural import find_natural_size
from cmplot.draw.sizing.score import CRAMPED, get_cells, is_cramped, score_layout
from cmplot.draw.sizing.solve import TOLERANCE, solve
from cmplot.draw.sizing.text_sizes import COLUMN_SIZE, list_sizes
from cmplot.draw.spec import FigureSpec

# The share of its side that the matrix must keep: for larger text, and for all the extras together.
_KEPT_FOR_TEXT = {"figure": 0.8, "report": 0.65, "engine": 0.8, "fixed": 0.92}
_KEPT_FOR_EXTRAS = {"figure": 0.88, "engine": 0.93, "fixed": 0.94}
_KEPT_FOR_LIST, _KEPT_FOR_HEADERS = 0.8, 0.85
_AMPLE_SIZE, _LEAST_AMPLE_SHARE = 9.5, 0.7  # numbers that fit at this size have room to spare
_SAFE_SIZE = 6.8  # of numbers in a user's Axes, which may turn out a little smaller than thought
_AREA_FOR_LIST = 0.5  # of the figure, that a matrix with all its names keeps beside a list
_WIDTH_FOR_BARS = 0.9  # of its natural width, that a matrix keeps beside a strip's bars


def search(context: Context) -> Layout:
    """Lay out the figure. `context` holds the fullest choices."""
    spec, space, full_size = context.spec, context.space, context.choices.size
    if len(spec.matrices) == 1 and not spec.tables:
        fullest = solve(context.choose(name_width=NAME_SHARES[0] * space.width))
        if _is_roomy(context, fullest):
            return fullest
    minimal = fit_minimal(context)
    ample = _find_ample_side(
        context.adopt(minimal.choices).choose(size=min(full_size, COLUMN_SIZE)), minimal
    )
    if spec.matrices[0].strips:  # level headers are worth a decimal of the numbers
        trial = solve(context.adopt(minimal.choices).restore("strip headers"))
        is_large = trial.side >= min(_KEPT_FOR_HEADERS * minimal.side, ample)
        minimal = (
            trial
            if is_large and score_layout(space, trial) <= score_layout(space, minimal)
            else minimal
        )

    least = min(_KEPT_FOR_TEXT["report" if spec.is_report else space.kind] * minimal.side, ample)
    sizes = (
        size for size in list_sizes(context, full_size, minimal) if size > minimal.choices.size
    )
    trials = (choose_name_width(context.adopt(minimal.choices).choose(size=size)) for size in sizes)
    best = next((trial for trial in trials if _is_as_good(space, trial, minimal, least)), minimal)

    least = _KEPT_FOR_EXTRAS[space.kind] * best.side
    for part in (part for part in EXTRAS if _is_in_spec(spec, part)):
        context = context.adopt(best.choices).restore(part)
        trial = solve(context)
        floor = _KEPT_FOR_LIST * best.side if part == "highlights" else least
        if _is_as_good(space, trial, best, floor) and _is_worth_it(context, trial, part):
            best, least = trial, min(least, trial.side)
    return best


def _is_roomy(context: Context, layout: Layout) -> bool:
    """Tell whether the fullest layout is so easy that no other need be tried."""
    space, score, size = context.space, score_layout(context.space, layout), context.choices.size
    # Under an engine, a matrix that has width to spare lines up with its neighbours as it is.
    is_level = space.kind == "engine" and space.find_spare(layout.main, layout.bounds)[1] < 1
    is_easy = is_level and size * CRAMPED <= get_cells(layout).largest_size < math.inf
    is_easy = is_easy and not context.spec.matrices[0].strips
    filled = max(layout.main.width / space.width, layout.main.height / space.height)
    return (
        not (score.is_broken or score.lost or score.cut)
        and (space.kind != "fixed" or filled >= _KEPT_FOR_TEXT["fixed"])
        and next(list_sizes(context, size, layout)) == size
        and (is_easy or layout.main.width >= find_natural_size(context)[0])
        and _is_worth_it(context, layout, "highlights")
    )


def _find_ample_side(context: Context, minimal: Layout) -> float:
    """Give the side beyond which a matrix gains nothing, unless it is to match its neighbours."""
    if context.space.kind == "fixed":
        return math.inf
    cells, natural = get_cells(minimal), math.sqrt(math.prod(find_natural_size(context)))
    share = 1.0 if cells.format is None else _AMPLE_SIZE / cells.largest_size
    return min(natural, minimal.side * max(share, _LEAST_AMPLE_SHARE))


def _is_as_good(space: Space, trial: Layout, best: Layout, least_side: float) -> bool:
    new, old = get_cells(trial), get_cells(best)
    is_as_full = score_layout(space, trial) <= score_layout(space, best) and (new.format or 0) <= (
        old.format or 0
    )
    is_safe = new.largest_size >= min(old.largest_size, _SAFE_SIZE) or space.kind == "figure"
    return is_as_full and is_safe and trial.side >= least_side - TOLERANCE


def _is_in_spec(spec: FigureSpec, part: Part) -> bool:
    strips = spec.matrices[0].strips
    return {
        "default title": bool(spec.title),
        "highlights": bool(spec.highlights),
        "optional strips": any(strip.optional for strip in strips),
        "strip bars": bool(strips),
        "side colorbar": spec.colorbar is not False,
    }[part]


def _is_worth_it(context: Context, layout: Layout, part: Part) -> bool:
    """Tell whether an extra that fits also earns its room."""
    if part == "strip bars":
        return layout.main.width >= _WIDTH_FOR_BARS * find_natural_size(context)[0]
    if part == "highlights":
        is_only_naming = score_layout(None, layout).unnamed or not context.spec.highlights_header
        is_large = layout.side**2 >= _AREA_FOR_LIST * layout.bounds.width * layout.bounds.height
        return bool(is_large or is_only_naming or not layout.has_marks)
    # What a title takes in a user's Axes, a layout engine takes from its neighbours too.
    is_free = part == "optional strips" or (
        part == "default title" and context.space.kind == "figure"
    )
    return is_free or not is_cramped(context.style, layout)
