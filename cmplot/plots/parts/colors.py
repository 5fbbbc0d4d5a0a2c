"""Which colours a figure uses: one scale, two, or one that runs from worse to better."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import Colormap, ListedColormap, is_color_like

from cmplot.draw.colormaps import cut_colormap, find_colormap, pick_color
from cmplot.draw.contrast import RGB, contrast, mix
from cmplot.draw.spec import Coloring, ColorScale
from cmplot.draw.style import Style
from cmplot.draw.values import Extent, Floats, Values
from cmplot.formatting import numerals
from cmplot.plots.request import Request
from cmplot.stats.normalization import By

# The parts of their colormaps that two scales use. A lone error is faint but visible, and the
# worst is far lighter than the top of the correct scale, so that the figure holds in greyscale.
_CORRECT_PART, _ERROR_END = (0.15, 1.0), 0.62
_LONE_ERROR_INK = {30: 0.085, 300: 0.15}  # by the number of classes, as small cells need more
_WORST_ERROR_INK = 0.53  # of the ink at the top of the correct scale
_LEAST_ERROR_TOP = 0.08  # of the correct scale's top, so that trifles stay pale
_LEAST_CHANGE_TOP = 0.05  # of a class, for the same reason
_HUGE_CLASS, _CLIPPED_CELL, _TOP_AMONG_HUGE = 2.0, 3.0, 1.25  # times the median size of a class
_FEWEST_TO_CLIP = 6  # with fewer classes, one scale always reaches the largest cell


class Quantity(NamedTuple):
    """What the colours measure."""

    label: str
    by: By | None = None
    is_whole: bool = False
    note: str = ""  # names it where no colour bar does


def is_pair(cmap: object) -> bool:
    """Tell whether `cmap` is two palettes, and not one of two colours."""
    return isinstance(cmap, tuple | list) and len(cmap) == 2 and not all(map(is_color_like, cmap))


def choose_hues(request: Request) -> tuple[Colormap, Colormap]:
    """Give the colormaps of what is correct and of errors, each starting near the background."""
    cmap: Any = request.look.get("cmap")
    style = request.style
    if cmap is None:
        return _make_default("Blues", style), _make_default("Oranges", style)
    hues = []
    for each in map(find_colormap, cmap if is_pair(cmap) else [cmap]):
        low, high = (
            contrast(pick_color(each, end, style.background), style.background) for end in (0, 1)
        )
        hues.append(each.reversed() if low > high else each)
    return hues[0], hues[-1]


def choose_shade(request: Request, depth: float, of_errors: bool = False) -> RGB:
    """Give one colour from the hue of what is correct, or of errors."""
    return pick_color(choose_hues(request)[of_errors], depth, request.style.background)


def make_colorings(
    request: Request, values: Sequence[Values], sizes: Floats, quantity: Quantity
) -> tuple[Coloring, Coloring]:
    """Give the coloring for cells that carry numbers, and the one for cells that do not.

    `sizes` holds each class's total in the units of `values`: what a perfect model would show.
    """
    look, extent, sizes = request.look, _join_extents(values), sizes[sizes > 0]
    has_diagonal, split = bool((values[0].diagonal >= 0).any()), look.get("split")
    if is_pair(look.get("cmap")) or np.size(_read_vmax(request, quantity) or 0) == 2:
        if split is False:
            raise ValueError("A pair for cmap= or vmax= needs two scales. Leave out split=False.")
        split = True
    if split and not has_diagonal:
        raise ValueError(
            "No class is both a row and a column, so there are no errors to give a scale of their"
            " own. Leave out split=, and give one cmap= and one vmax=."
        )
    if split is False or (split is None and not (has_diagonal and extent.errors)):
        one = _make_one_scale(request, extent, sizes if has_diagonal else sizes[:0], quantity)
        return one, one
    two = _make_two_scales(request, extent, sizes, quantity, len(values[0].diagonal))
    return two if split else _make_one_scale(request, extent, sizes, quantity), two


def _make_one_scale(
    request: Request, extent: Extent, sizes: Floats, quantity: Quantity
) -> Coloring:
    top = largest = max(extent.correct, extent.errors)
    if quantity.by in ("true", "pred") or (quantity.by and 0 < len(sizes) < _FEWEST_TO_CLIP):
        top = 1.0
    elif len(sizes) >= _FEWEST_TO_CLIP and largest > _CLIPPED_CELL * np.median(sizes):
        top = min(largest, _round_up(_HUGE_CLASS * max(float(np.median(sizes)), extent.errors)))
    named = request.look.get("cmap")
    cmap = choose_hues(request)[0] if named is None else find_colormap(named)
    scale = _make_scale(
        request, cmap, quantity, extent, largest, _read_vmax(request, quantity) or top
    )
    return Coloring((scale,), _note_scale(request), (quantity.note, *_note_scale(request)))


def _make_two_scales(
    request: Request, extent: Extent, sizes: Floats, quantity: Quantity, classes: int
) -> Coloring:
    """The correct scale ends at the size of a class, so that its colours read as recall."""
    top, words, vmax = float(sizes.max(initial=0)), request.words, _read_vmax(request, quantity)
    if top and top > _HUGE_CLASS * np.median(sizes):
        top = _TOP_AMONG_HUGE * float(np.median(sizes))
    top = 1.0 if quantity.by in ("true", "pred") else _round_up(max(top, extent.errors))
    tops = top, _round_up(max(extent.errors, _LEAST_ERROR_TOP * top))
    if vmax is not None:
        tops = tuple(vmax) if np.size(vmax) == 2 else (vmax, min(vmax, tops[1]))
    correct, errors = choose_hues(request)
    part = _find_error_part(correct, errors, classes, request.style)
    cmaps = cut_colormap(correct, *_CORRECT_PART), cut_colormap(errors, *part)
    scales = tuple(
        _make_scale(request, cmap, quantity._replace(label=words(label)), extent, largest, end)
        for cmap, label, largest, end in zip(
            cmaps, ("Correct", "Errors"), extent, tops, strict=False
        )
    )
    notes = (quantity.note, *_note_scale(request))
    return Coloring(
        scales, notes, (*notes, words("Correct cells and errors have separate colour scales"))
    )


def make_change_coloring(
    request: Request, values: Values, size: float, quantity: Quantity
) -> Coloring:
    """Give a scale centred on no change. A single ``cmap`` runs from worse to better.

    `size` is that of a typical class, in the units of `values`.
    """
    cmap, vmax, style = request.look.get("cmap"), _read_vmax(request, quantity), request.style
    if np.size(vmax or 0) == 2:
        raise ValueError("A difference has one colour scale. Give vmax= one number.")
    if cmap is None or is_pair(cmap):
        better, worse = choose_hues(request)
        middle, steps = (*style.tint(0.035), 1.0), np.linspace(0.08, 1, 128)
        colormap: Colormap = ListedColormap(
            [*worse(0.7 * steps[::-1]), middle, *better(0.9 * steps)]
        )
    else:
        colormap = find_colormap(cmap)
    largest = max(values.extent.correct, values.extent.errors)
    top = vmax or _round_up(max(largest, _LEAST_CHANGE_TOP * size))
    scale = _make_scale(request, colormap, quantity, values.extent, largest, top)
    factor = 100 if quantity.by and request.annot != "fraction" else 1
    spell = partial(
        _spell_change,
        request.words,
        factor,
        bool((values.diagonal >= 0).any()),
        top if largest > top else math.inf,
    )
    return Coloring(
        (replace(scale, signed=True, formatter=spell, largest=0),),
        _note_scale(request),
        (quantity.label, *_note_scale(request)),
    )


def _spell_change(
    words: Any, factor: float, has_diagonal: bool, clipped_at: float, value: float
) -> str:
    amount = ("≥" if abs(value) >= clipped_at else "") + words.localize(
        numerals.tick(abs(value), factor)
    )
    if value == 0 or not has_diagonal:
        return {-1: numerals.MINUS, 0: "", 1: "+"}[int(np.sign(value))] + str(amount)
    # A sign here would contradict the signs in the cells, where fewer errors is better.
    return str(words("{amount} better" if value > 0 else "{amount} worse", amount=amount))


def _find_error_part(
    correct: Colormap, errors: Colormap, classes: int, style: Style
) -> tuple[float, float]:
    """Give the part of their colormap that errors use, by how much ink it takes in grey."""

    def measure_ink(cmap: Colormap) -> Any:
        colors = cmap(steps)
        return np.abs((colors[:, :3] - style.background) @ (0.299, 0.587, 0.114)) * colors[:, 3]

    steps = np.linspace(0, 1, 101)
    ink = measure_ink(errors)
    least = np.interp(classes, list(_LONE_ERROR_INK), list(_LONE_ERROR_INK.values()))
    start = min(steps[np.argmax(ink >= least)], _ERROR_END - 0.2)
    is_light = (ink <= _WORST_ERROR_INK * measure_ink(correct)[-1]) & (steps <= _ERROR_END)
    return float(start), float(steps[is_light].max(initial=start + 0.2))


def _note_scale(request: Request) -> tuple[str, ...]:
    phrases = {"log": "Colours are on a log scale", "sqrt": "Colours are on a square-root scale"}
    phrase = phrases.get(request.look.get("scale", "linear"))
    return (request.words(phrase),) if phrase else ()


def _make_default(name: str, style: Style) -> Colormap:
    cmap = find_colormap(name)
    if not style.is_dark:
        return cmap
    # More must mean brighter, or the empty cells would glare.
    deep, middle, bright = (pick_color(cmap, at, style.background) for at in (0.78, 0.5, 0.2))
    return find_colormap([mix(style.background, deep, 0.16), deep, middle, bright])


def _join_extents(values: Sequence[Values]) -> Extent:
    correct, errors, least = zip(*(each.extent for each in values), strict=True)
    return Extent(max(correct), max(errors), min(least))


def _read_vmax(request: Request, quantity: Quantity) -> Any:
    vmax = request.look.get("vmax")
    if quantity.by and vmax is not None and np.max(vmax) > 1:
        raise ValueError(f"vmax={vmax!r} is above 1, but the colours show shares. 0.5 means 50%.")
    return vmax


def _round_up(value: float) -> float:
    """Round up to two significant digits, which a tick can print exactly."""
    if value <= 0:
        return 1.0
    unit = 10.0 ** (math.floor(math.log10(value)) - 1)
    return float(f"{math.ceil(value / unit - 1e-9) * unit:.2g}")


def _make_scale(
    request: Request, cmap: Colormap, quantity: Quantity, extent: Extent, largest: float, top: float
) -> ColorScale:
    top = float(math.ceil(top) if quantity.is_whole and "vmax" not in request.look else top) or 1.0
    is_percent = quantity.by and request.annot != "fraction"
    spell = partial(numerals.tick, factor=100, unit="%") if is_percent else numerals.tick
    return ColorScale(
        cmap,
        top,
        largest,
        quantity.label,
        request.words.localize_formatter(spell),
        request.look.get("scale", "linear"),
        min(extent.least, top / 10),  # under a decade, a log scale would magnify trifles
        quantity.is_whole,
    )
