"""Turn the colour options of a figure into its colour scale.

By default, the hue of a cell says whether it is correct or an error, and its depth is its share
of the actual class on a fixed square-root scale. So a colour means the same in every figure.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import Colormap, ListedColormap, is_color_like

from cmplot.core.matrix import ConfusionMatrix
from cmplot.draw.colormaps import find_colormap, make_default_colormaps, pick_color
from cmplot.draw.contrast import RGB, contrast
from cmplot.draw.spec import Coloring, ColorScale, ScaleKind
from cmplot.draw.text.wrapping import isolate
from cmplot.draw.values import Extent, Values
from cmplot.formatting import numerals
from cmplot.formatting.numerals import NumberFormatter
from cmplot.formatting.words import Words
from cmplot.plots.parts.view import MatrixView, name_quantity, read_normalize
from cmplot.plots.request import Request
from cmplot.stats.normalization import By

# The smaller the cells, the deeper a lone error must be to be seen. This goes by the number of
# classes, not by the size on the page, so that a cell keeps its colour when a figure is resized.
_MIN_DEPTH_BY_CLASSES = {10: 0.0, 100: 0.13, 300: 0.23}
# In a difference, "better" stops this far into its colormap, so that it is lighter in greyscale.
_BETTER_DEPTH = 0.75
_MIN_CHANGE_DEPTH = 0.09  # so that a small change can be told from none
_MIN_CHANGE_VMAX = 0.05  # of a class, so that a difference of nothing but trifles stays pale


class Quantity(NamedTuple):
    """What the colours measure."""

    label: str
    by: By | None = None
    is_integer: bool = False
    note: str = ""  # the footnote that names it when there is no colour bar


def choose_color_normalization(
    request: Request, normalize: object, *matrices: ConfusionMatrix
) -> By | None:
    """Return what the colours are a share of, or None if they show counts."""
    by = read_normalize(normalize, *matrices)
    if normalize is not None or by in ("true", "pred") or any(cm._rounded for cm in matrices):
        return by
    return by if np.max(request.look.get("vmax") or 0) > 1 else "true"


def choose_shade(request: Request, depth: float, of_errors: bool = False) -> RGB:
    """Return one colour from the hue of correct cells, or of errors, for a bar or a dot."""
    return pick_color(_choose_hues(request)[of_errors], depth, request.style.background)


def make_coloring(
    request: Request, views: Sequence[MatrixView], values: Sequence[Values], quantity: Quantity
) -> Coloring:
    """Return the colour scale for `values`, which are the coloured cells of `views`."""
    look, words = request.look, request.words
    cmap, vmax = look.get("cmap"), _read_vmax(request, quantity)
    is_split = _read_split(request, has_diagonal=bool((values[0].diagonal >= 0).any()))
    # One hue over counts is the classic heat map, which is linear and has no minimum of ink.
    is_classic = not is_split and quantity.by is None
    kind = look.get("scale") or ("linear" if is_classic else "sqrt")
    min_depth = 0.0 if is_classic else _find_min_depth(values[0])

    # A named palette for both kinds of cell cannot tell them apart, so they then get two scales.
    has_two_scales = np.size(vmax) == 2 or (is_split and cmap is not None and not _is_pair(cmap))
    is_fixed = quantity.by in ("true", "pred")
    needs_extent = has_two_scales or kind == "log" or not is_fixed
    extent = _join_extents(values) if needs_extent else Extent(1.0, 1.0, 1.0)
    top = 1.0 if is_fixed else extent.largest
    if quantity.by == "all":  # what a perfect model would reach, so that a poor one looks pale
        top = _round_up(max(top, *(view.get_class_sizes("all").max(initial=0) for view in views)))

    correct, errors = _choose_hues(request)
    make_scale = partial(_make_scale, request, quantity, kind, extent.smallest, min_depth)
    hue_names = words("Correct"), words("Errors")
    exception = _note_pooled(words, views[0], quantity)
    notes = (exception or quantity.note, *_note_scale(request))
    if has_two_scales:
        if np.size(vmax) != 2:
            vmax = vmax or top, min(vmax or top, _round_up(extent.errors))
        scales = (
            replace(make_scale(correct, vmax[0], extent.correct), label=hue_names[0]),
            replace(make_scale(errors, vmax[1], extent.errors), label=hue_names[1]),
        )
        warning = words("Correct cells and errors have separate colour scales")
        return Coloring(scales, notes, (*notes, warning))

    scale = make_scale(correct, vmax or top, extent.largest)
    if is_split:
        scale = replace(scale, error_cmap=errors, hue_names=hue_names)
    elif cmap is not None:
        scale = replace(scale, cmap=find_colormap(cmap))  # exactly as named, never reversed
    return Coloring((scale,), notes if exception else notes[1:], notes)


def make_change_coloring(
    request: Request, values: Values, class_size: float, quantity: Quantity
) -> Coloring:
    """Return a diverging scale for `values`, which are positive where a cell got better.

    `class_size` is the size of a typical class, in the units of `values`.
    """
    cmap, vmax = request.look.get("cmap"), _read_vmax(request, quantity)
    if np.size(vmax) == 2:
        raise ValueError("A difference has one colour scale. Pass one number as vmax=.")
    if cmap is None or _is_pair(cmap):
        better, worse = _choose_hues(request)
        page = (*request.style.background, 1.0)
        start = max(_MIN_CHANGE_DEPTH, _find_min_depth(values))
        losses, gains = (np.linspace(start, end, 128) for end in (1, _BETTER_DEPTH))
        colormap: Colormap = ListedColormap([*worse(losses[::-1]), page, *better(gains)])
    else:
        colormap = find_colormap(cmap)
    extent, kind = values.extent, request.look.get("scale", "linear")
    top = vmax or _round_up(max(extent.largest, _MIN_CHANGE_VMAX * class_size))
    top = top if vmax or not quantity.is_integer else math.ceil(top)
    scale = _make_scale(request, quantity, kind, extent.smallest, 0.0, colormap, top, 0.0)
    formatter = partial(
        _format_change_tick,
        request.words,
        request.numbers.share_tick(unit=False) if quantity.by else request.numbers.tick(),
        bool((values.diagonal >= 0).any()),
        top if extent.largest > top else math.inf,
    )
    notes = _note_scale(request)
    return Coloring(
        (replace(scale, signed=True, formatter=formatter),), notes, (quantity.label, *notes)
    )


def _format_change_tick(
    words: Words, formatter: NumberFormatter, has_diagonal: bool, clipped_at: float, value: float
) -> str:
    amount = ("≥" if abs(value) >= clipped_at else "") + formatter(abs(value))
    if value == 0:
        return amount
    if not has_diagonal:
        return ("+" if value > 0 else numerals.MINUS) + amount
    # A sign here would contradict the signs in the cells, where fewer errors is better.
    return words("{amount} better" if value > 0 else "{amount} worse", amount=amount)


def _is_pair(cmap: object) -> bool:
    """Return True if `cmap` is two palettes, and not one palette of two colours."""
    return isinstance(cmap, tuple | list) and len(cmap) == 2 and not all(map(is_color_like, cmap))


def _choose_hues(request: Request) -> tuple[Colormap, Colormap]:
    """Return the colormaps of correct cells and of errors, each starting near the background."""
    cmap: Any = request.look.get("cmap")
    page = request.style.background
    if cmap is None:
        return make_default_colormaps(page)
    hues = []
    for hue in map(find_colormap, cmap if _is_pair(cmap) else (cmap, cmap)):
        start, end = (contrast(pick_color(hue, at, page), page) for at in (0, 1))
        hues.append(hue.reversed() if start > end else hue.copy())
    return hues[0], hues[1]


def _read_split(request: Request, has_diagonal: bool) -> bool:
    """Return True if errors are coloured apart from correct cells."""
    cmap, split = request.look.get("cmap"), request.look.get("split")
    has_pair = _is_pair(cmap) or np.size(request.look.get("vmax") or 0) == 2
    if has_pair and split is False:
        raise ValueError(
            "A pair for cmap= or vmax= colours errors apart from correct cells. Leave out"
            " split=False."
        )
    if (has_pair or split) and not has_diagonal:
        raise ValueError(
            "No class is both a row and a column, so there are no errors to colour apart. Leave"
            " out split=, and pass one cmap= and one vmax=."
        )
    return has_pair or (has_diagonal and cmap is None if split is None else split)


def _read_vmax(request: Request, quantity: Quantity) -> Any:
    vmax = request.look.get("vmax")
    if quantity.by and vmax is not None and np.max(vmax) > 1:
        raise ValueError(f"vmax={vmax!r} is above 1, but the colours show shares. 0.5 means 50%.")
    return vmax


def _find_min_depth(values: Values) -> float:
    classes = max(map(len, values.full_window))
    counts, depths = zip(*_MIN_DEPTH_BY_CLASSES.items(), strict=True)
    return float(np.interp(math.log(classes), np.log(counts), depths))


def _join_extents(values: Sequence[Values]) -> Extent:
    correct, errors, smallest = zip(*(each.extent for each in values), strict=True)
    return Extent(max(correct), max(errors), min(smallest))


def _note_pooled(words: Words, view: MatrixView, quantity: Quantity) -> str:
    """Return a footnote if a background or "other" is coloured by shares of the other axis."""
    if not view.crosses_pooled_shares(quantity.by):
        return ""
    phrase = "Colours: {quantity} ({name} row: {other})"
    if (quantity.by == "pred") != view.is_transposed:
        phrase = "Colours: {quantity} ({name} column: {other})"
    return words(
        phrase,
        quantity=quantity.label,
        name=", ".join(f"“{isolate(view.names[at])}”" for at in view.pooled),
        other=name_quantity(words, "pred" if quantity.by == "true" else "true", view.cm),
    )


def _note_scale(request: Request) -> tuple[str, ...]:
    """Return the footnote for a scale that the user has chosen, unless it is linear."""
    phrases = {"log": "Colours are on a log scale", "sqrt": "Colours are on a square-root scale"}
    phrase = phrases.get(request.look.get("scale") or "linear")
    return (request.words(phrase),) if phrase else ()


def _round_up(value: float) -> float:
    """Return the next round number, such as 0.25 or 60, to end a scale with."""
    if value <= 0:
        return 1.0
    power = math.floor(math.log10(value))
    ends = (float(f"{digits}e{power}") for digits in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
    return next(end for end in ends if end >= value * (1 - 1e-9))


def _make_scale(
    request: Request,
    quantity: Quantity,
    kind: ScaleKind,
    smallest: float,
    min_depth: float,
    cmap: Colormap,
    vmax: float,
    largest: float,
) -> ColorScale:
    vmax = float(vmax) or 1.0
    return ColorScale(
        cmap,
        vmax,
        largest=largest,
        label=quantity.label,
        formatter=request.numbers.share_tick() if quantity.by else request.numbers.tick(),
        kind=kind,
        log_start=min(smallest, vmax / 10),  # less than a decade would magnify trifles
        is_integer=quantity.is_integer,
        min_depth=min_depth,
    )
