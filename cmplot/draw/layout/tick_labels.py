"""Fit tick labels to their axis: choose the font size and rotation, then wrap or shorten them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import AxisEdits
from cmplot.draw.spec import AxisSpec
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import measure_cut, shorten, wrap_whole

# Lengths in ems.
_PAD, _TICK_LENGTH = 0.4, 0.35
KEY_PAD = 0.55  # between the matrix and the keys of its rows
MIN_NAME_WIDTH, _MAX_NAME_WIDTH = 3.3, 26.0  # the limits on the width that names are shortened to
_WRAP_WIDTHS = (12.0, 18.0)  # names wrap at the first of these that holds them all
_MIN_SLANTED_WIDTH = 2.3  # narrower names rotate by 90 degrees, not 45
_PHRASE_GAP, _NAME_GAP, _LETTER_GAP = 0.9, 0.45, 0.05  # between labels parallel to their axis

_MAX_LINES, _MAX_PARALLEL_LINES = 4, 3
_LINE_GAP = 0.2  # lines left empty between two wrapped names
_SCALES_BEFORE_ROTATING = (1.0, 0.9, 0.8)
NEARLY_ALONG = 0.2  # a label counts as parallel to its axis if the sine of the angle is smaller


class Ticks(NamedTuple):
    """The ticks of one axis."""

    kind: Literal["names", "keys", "groups", "positions", "none"]
    positions: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    size: float = 0.0
    rotation: float = 0.0
    pad: float = 0.0  # between a tick mark and its label
    mark: float = 0.0  # the length of a tick mark
    depth: float = 0.0  # how far the labels extend from the matrix
    before: float = 0.0  # how far they overhang the start of the axis
    after: float = 0.0  # and its end
    cut: float = 0.0  # the fraction of the characters that shortening removed
    keys: tuple[str, ...] = ()  # a short key between each row's name and the matrix
    notes: tuple[str, ...] = ()


class SizedAxis(NamedTuple):
    """An axis at the length that is being tried."""

    spec: AxisSpec
    edits: AxisEdits
    length: float
    is_rows: bool


def fit_tick_labels(context: Context, axis: SizedAxis, ticks: Ticks, size: float) -> Ticks:
    """Return `ticks` with labels that fit, at no more than the font size `size`, and measured."""
    style, user_size = context.style, axis.edits.names.size
    if not ticks.labels:
        return ticks
    steps = [after - before for before, after in pairwise(sorted(ticks.positions))]
    spacing = min(steps, default=axis.edits.view.span) * axis.length / axis.edits.view.span
    size = user_size or style.limit_size(min(size, spacing / style.name_spacing))
    sizes = [size] if user_size else [style.limit_size(size * s) for s in _SCALES_BEFORE_ROTATING]

    rotations = _list_rotations(context, axis, ticks)
    for rotation in rotations:
        is_last = rotation == rotations[-1]
        angle = math.radians(90 - rotation if axis.is_rows else rotation)  # from the axis
        band = spacing * abs(math.sin(angle))  # the room for a label, across its lines
        if abs(math.sin(angle)) < NEARLY_ALONG:
            labels, fitted_size = _fit_parallel(context, axis, ticks, spacing, sizes, is_last)
        elif is_last or band >= min(sizes[:2]) * style.name_spacing:
            fitted_size = user_size or style.limit_size(min(size, band / style.name_spacing))
            labels = _fit_outward(context, axis, ticks, band, fitted_size)
        else:
            continue
        if labels:
            break
    cut = measure_cut(ticks.labels, labels)
    ticks = ticks._replace(labels=labels, size=fitted_size, rotation=rotation, cut=cut)
    return _measure_ticks(context, axis, ticks, angle)


def choose_name_gap(names: Sequence[str]) -> float:
    """Return the gap between horizontal names, in ems. It must not pass for a space within one."""
    return _PHRASE_GAP if any(" " in name for name in names) else _NAME_GAP


def _list_rotations(context: Context, axis: SizedAxis, ticks: Ticks) -> list[float]:
    """Return the rotations to try, from the most readable."""
    if axis.edits.rotation is not None:
        return [axis.edits.rotation]
    if axis.is_rows:
        return [0.0]
    # If the last row of a grid is short, slanted names above its gap would run into that row.
    is_ragged = len(context.spec.matrices) % context.choices.ncols != 0
    widest = (axis.edits.names.font or context.style.font).widest(ticks.labels)
    return [0.0, 90.0] if is_ragged or widest < _MIN_SLANTED_WIDTH else [0.0, 45.0, 90.0]


def _fit_parallel(
    context: Context, axis: SizedAxis, ticks: Ticks, spacing: float, sizes: list[float], force: bool
) -> tuple[tuple[str, ...], float]:
    """Wrap labels that are parallel to their axis, and return them with their font size.

    If they fit at none of `sizes`, shorten them if `force` is true, and otherwise return none.
    """
    font = axis.edits.names.font or context.style.font
    is_letters = ticks.kind == "keys" and len(ticks.labels[-1]) == 1
    gap = _LETTER_GAP if is_letters else choose_name_gap(ticks.labels)
    lines = 1 if axis.edits.renamed else _MAX_PARALLEL_LINES
    for size in sizes:
        limit = (spacing / size - gap) / (1 if ticks.kind == "keys" else SLACK)
        if all(wrap_whole(text, font, limit, lines) is not None for text in ticks.labels):
            break
    else:
        if not force:
            return (), size
    if axis.edits.renamed:
        return ticks.labels, size
    return shorten(ticks.labels, font, max(limit, 1.0), lines, context.style.names), size


def _fit_outward(
    context: Context, axis: SizedAxis, ticks: Ticks, band: float, size: float
) -> tuple[str, ...]:
    """Wrap or shorten labels that point away from their axis, each in a `band` of this width."""
    font = axis.edits.names.font or context.style.font
    if axis.edits.renamed:
        return ticks.labels
    lines = max(1, min(int(band / size / font.line - _LINE_GAP), _MAX_LINES))
    # Among positions, the few names that remain can afford more width.
    min_width = 2 * MIN_NAME_WIDTH if ticks.kind == "positions" else MIN_NAME_WIDTH
    limit = min(max(context.choices.name_width / size, min_width), _MAX_NAME_WIDTH)
    for width in _WRAP_WIDTHS:
        if width < limit and all(wrap_whole(text, font, width, lines) for text in ticks.labels):
            limit = width
    return shorten(ticks.labels, font, limit, lines, context.style.names)


def _measure_ticks(context: Context, axis: SizedAxis, ticks: Ticks, angle: float) -> Ticks:
    """Fill in the pad, the tick length, the depth and the overhang of `ticks`."""
    font, size, view = axis.edits.names.font or context.style.font, ticks.size, axis.edits.view
    sin, cos = abs(math.sin(angle)), abs(math.cos(angle))
    extra_lines = max(label.count("\n") for label in ticks.labels)
    height = size * (context.style.name_spacing + extra_lines * font.line)
    mark = _TICK_LENGTH * size if ticks.kind in ("positions", "groups") else 0.0
    mark = mark if axis.edits.tick_length is None else axis.edits.tick_length
    is_slanted = min(sin, cos) > NEARLY_ALONG and not axis.is_rows
    pad = _PAD * size * (0.5 if mark else 1)
    if is_slanted:  # it rotates about the middle of its end, which lifts one corner
        pad += cos * (height - 0.5 * size) / 2
    if ticks.keys:
        pad += size * (font.widest(ticks.keys) + KEY_PAD)
    pad = pad if axis.edits.pad is None else axis.edits.pad

    depth = before = after = 0.0
    leans_back = (0 < ticks.rotation < 90) != axis.edits.label2
    for position, label in zip(ticks.positions, ticks.labels, strict=True):
        width, at = size * SLACK * font.width(label), view.locate(position, axis.length)
        back = forward = (width * cos + height * sin) / 2
        if is_slanted:
            short, long = height * sin / 2, width * cos + height * sin / 2
            back, forward = (long, short) if leans_back else (short, long)
        depth = max(depth, width * sin + height * cos * (0.5 if is_slanted else 1))
        before, after = max(before, back - at), max(after, at + forward - axis.length)
    return ticks._replace(pad=pad, mark=mark, depth=mark + pad + depth, before=before, after=after)
