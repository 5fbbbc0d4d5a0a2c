"""Search for the choices that suit a space best.

The search starts from the minimal layout. It then enlarges the text and adds the optional parts,
as long as no content is lost and the matrix stays nearly as large.
"""

import math

from cmplot.draw.layout.choices import AIDS, EXTRAS, Context, Part
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.sizing.minimal import NAME_FRACTIONS, fit_minimal, fit_name_width
from cmplot.draw.sizing.natural import find_natural_size
from cmplot.draw.sizing.score import (
    CRAMPED_SCALE,
    PREFERRED_SHAPE,
    TOLERANCE,
    get_cells,
    has_same_text,
    is_cramped,
    score_layout,
)
from cmplot.draw.sizing.solve import solve
from cmplot.draw.sizing.text_sizes import COLUMN_FONT_SIZE, FONT_SIZE_STEP, iter_font_sizes
from cmplot.draw.spec import FigureSpec

# The fraction of its side that the matrix must keep in exchange for each improvement, by the kind
# of space. In "axes" it keeps the most, since it is compared with the Axes around it.
_KEPT_FOR_TEXT = {"figure": 0.8, "cell": 0.8, "axes": 0.92}
_KEPT_FOR_EXTRAS = {"figure": 0.88, "cell": 0.93, "axes": 0.94}  # for all of them together
_KEPT_FOR_TABLE_TEXT = 0.65  # if tables hold most of the text
_KEPT_FOR_COLORBAR = 0.7  # if it costs the text no more than one step of size
_KEPT_FOR_HIGHLIGHTS = 0.8
_KEPT_FOR_AIDS = {"strip headers": 0.85, "highlights": 0.75, "colour key": 0.75}
# The fraction of the width that an image keeps beside its colour bar and, in a cell, its labels.
_IMAGE_WIDTH = {"figure": math.inf, "cell": 0.65, "axes": 0.75}

# A matrix whose numbers fit at this font size may give up more, down to this fraction of its side.
_AMPLE_FONT_SIZE, _MIN_AMPLE_FRACTION = 9.5, 0.7
# A user's Axes may turn out smaller than estimated, so its numbers keep this margin over 6 pt.
_SAFE_FONT_SIZE = 6.8
_MIN_AREA_WITH_HIGHLIGHTS = 0.5  # of the figure, for a matrix that names all its classes
_MIN_WIDTH_WITH_BARS = 0.9  # of the matrix's natural width


def search(context: Context) -> Layout:
    """Return the best layout. `context` shows every part, at the full font size."""
    spec = context.spec
    if len(spec.matrices) == 1 and not spec.tables and (full := _try_full_layout(context)):
        return full
    minimal = fit_minimal(context)
    ample = _find_ample_side(context, minimal)
    minimal = _add_aids(context, minimal, ample)
    return _add_extras(context, _enlarge_text(context, minimal, ample))


def _try_full_layout(context: Context) -> Layout | None:
    """Return the layout with every part, if it fits so easily that no search is needed."""
    space, spec, size = context.space, context.spec, next(iter_font_sizes(context))
    context = context.choose(size=size, name_width=NAME_FRACTIONS[0] * space.width)
    full = solve(context)
    score, main, cells = score_layout(space, full), full.main, get_cells(full)
    if score.is_unusable or score.lost or score.cut or next(iter_font_sizes(context, full)) < size:
        return None

    if space.kind == "axes":
        fills_height = main.height >= _KEPT_FOR_TEXT["axes"] * space.height
    else:
        fills_height = space.kind == "cell" and space.measure_spare(full.frame, full.bounds)[1] < 1
    # In a user's Axes, the matrix should be as large as an image with a colour bar would be.
    matches_image = fills_height or main.width >= _IMAGE_WIDTH[space.kind] * space.width
    if space.kind == "axes" and not matches_image:
        return None
    has_large_cells = not cells.format and size * CRAMPED_SCALE <= cells.largest_size < math.inf
    is_large = matches_image and has_large_cells and not spec.matrices[0].strips
    if not (is_large or main.width >= find_natural_size(context)[0]):
        return None
    return (
        full
        if all(
            _is_worth_room(context, full, part)
            for part in EXTRAS
            if _would_change(spec, full, part)
        )
        else None
    )


def _find_ample_side(context: Context, minimal: Layout) -> float:
    """Return the largest useful side of the matrix, in points."""
    if context.space.kind == "axes" and not context.spec.tables:
        return math.inf  # it should be as large as the Axes around it
    size = min(context.choices.size, COLUMN_FONT_SIZE)
    natural = find_natural_size(context.with_choices(minimal.choices).choose(size=size))
    cells = get_cells(minimal)
    fraction = 1.0 if cells.format is None else _AMPLE_FONT_SIZE / cells.largest_size
    return min(math.sqrt(math.prod(natural)), minimal.side * max(fraction, _MIN_AMPLE_FRACTION))


def _add_aids(context: Context, best: Layout, ample: float) -> Layout:
    """Add the aids that fit. Unlike an extra, an aid is worth a decimal of the cells' numbers."""
    space, full_side, aids = context.space, best.side, list(AIDS)
    if score_layout(space, best).unnamed:
        # The list of confusions is then the only place where a class is named.
        aids.insert(aids.index("colour key"), "highlights")
    if context.in_axes:  # a title on only some panels of a row would look like a mistake
        aids.insert(0, "default title")
    for part in aids:
        context = context.with_choices(best.choices).restore(part)
        if not _would_change(context.spec, best, part):
            best = best._replace(choices=context.choices)
            continue
        trial = solve(context)
        is_large = trial.side >= min(_KEPT_FOR_AIDS.get(part, 0.0) * full_side, ample)
        if is_large and score_layout(space, trial) <= score_layout(space, best):
            best = trial
    return best


def _enlarge_text(context: Context, minimal: Layout, ample: float) -> Layout:
    spec, space = context.spec, context.space
    has_large_tables = spec.is_report or (spec.tables and context.in_axes)
    kept = _KEPT_FOR_TABLE_TEXT if has_large_tables else _KEPT_FOR_TEXT[space.kind]
    min_side = min(kept * minimal.side, ample)
    for size in iter_font_sizes(context, minimal):
        if size > minimal.choices.size:
            trial = fit_name_width(context.with_choices(minimal.choices).choose(size=size))
            if _is_acceptable(space, trial, minimal, min_side):
                return trial
    return minimal


def _add_extras(context: Context, best: Layout) -> Layout:
    min_side = _KEPT_FOR_EXTRAS[context.space.kind] * best.side
    for part in EXTRAS:
        context = context.with_choices(best.choices).restore(part)
        if context.choices == best.choices or not _would_change(context.spec, best, part):
            best = best._replace(choices=context.choices)
            continue
        trial = solve(context)
        floor = min_side
        if part == "highlights":
            floor = _KEPT_FOR_HIGHLIGHTS * best.side
        elif part == "side colorbar" and not context.in_axes:
            is_cheap = has_same_text(trial, best, FONT_SIZE_STEP)
            floor = _KEPT_FOR_COLORBAR * best.side if is_cheap else floor
        is_acceptable = _is_acceptable(context.space, trial, best, floor)
        if is_acceptable and _is_worth_room(context, trial, part):
            best, min_side = trial, min(min_side, trial.side)
    return best


def _is_acceptable(space: Space, trial: Layout, best: Layout, min_side: float) -> bool:
    """Return True if `trial` shows all that `best` shows, with a matrix of at least `min_side`."""
    new, old = get_cells(trial), get_cells(best)
    safe_size = 0 if space.kind == "figure" else min(0.97 * old.largest_size, _SAFE_FONT_SIZE)
    return (
        score_layout(space, trial) <= score_layout(space, best)
        and (new.format or 0) <= (old.format or 0)
        and new.largest_size >= safe_size
        and trial.side >= min_side - TOLERANCE
    )


def _would_change(spec: FigureSpec, layout: Layout, part: Part) -> bool:
    """Return False if restoring `part` would leave `layout` as it is, which spares a solve."""
    strips, has_numbers = spec.matrices[0].strips, get_cells(layout).format is not None
    is_key = spec.colorbar is None and (not has_numbers or spec.coloring.scales[0].signed)
    return {
        "colour note": bool(spec.coloring.notes_without_colorbar) and not layout.colorbars,
        "strip headers": bool(strips),
        "colour key": is_key,
        "default title": bool(spec.title) and not spec.explicit_title,
        "table spacing": bool(spec.tables),
        "highlights": bool(spec.highlights) and not has_numbers,
        "optional strips": any(strip.optional for strip in strips),
        "strip bars": bool(strips),
        "side colorbar": spec.colorbar is not False,
    }[part]


def _is_worth_room(context: Context, layout: Layout, part: Part) -> bool:
    """Return True if an extra part that fits in `layout` is also worth the room that it takes."""
    if part == "strip bars":
        space, strips = context.space, context.spec.matrices[0].strips
        adds_height = space.height == math.inf and not all(strip.beside_rows for strip in strips)
        if adds_height and layout.bounds.height > PREFERRED_SHAPE * space.width:
            return False
        return layout.main.width >= _MIN_WIDTH_WITH_BARS * find_natural_size(context)[0]
    if part == "highlights":
        is_needed = score_layout(None, layout).unnamed or not context.spec.highlights_header
        area = layout.bounds.width * layout.bounds.height
        is_large = layout.side**2 >= _MIN_AREA_WITH_HIGHLIGHTS * area
        return bool(is_large or is_needed or not layout.has_marks)
    if part != "side colorbar":
        return True
    # A colour bar so short that its label wraps is harder to read than the note that replaces it.
    is_stubby = any("\n" in bar.label.text for bar in layout.colorbars if bar.is_vertical)
    return not (is_stubby or is_cramped(context.style, layout))
