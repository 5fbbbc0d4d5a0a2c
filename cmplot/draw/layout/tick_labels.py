"""How the labels of ticks are set: their size, their angle, and their wrapping or shortening."""

import math
from itertools import pairwise
from typing import Literal, NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import AxisEdits
from cmplot.draw.spec import AxisSpec
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import measure_cut, shorten, wrap_whole

# Lengths in ems.
PAD, _MARK = 0.4, 0.35
SHORT_NAME = 3.3  # no name is cut shorter
_UNSLANTED = 2.3  # names no wider than this stand upright if they must turn
_LEVEL_GAP, _LETTER_GAP = 0.45, 0.05  # between names that run along their axis, and between keys
_WRAP_AT, _LONGEST = (12.0, 18.0), 26.0  # a name wraps early if it has the lines, and is cut late
_MOST_LINES, _MOST_LEVEL_LINES, _LINE_GAP = 4, 3, 0.2
_LEVEL_SHRINK = (1.0, 0.9, 0.8)  # names shrink this far before they turn
NEARLY_ALONG = 0.2  # the sine of an angle at which a name still runs along its axis


class Ticks(NamedTuple):
    """The ticks of one axis."""

    kind: Literal["names", "keys", "groups", "positions", "none"]
    positions: tuple[float, ...] = ()
    labels: tuple[str, ...] = ()
    size: float = 0.0
    rotation: float = 0.0
    pad: float = 0.0  # from the matrix, or from the end of a tick mark
    mark: float = 0.0  # the length of a tick mark
    depth: float = 0.0  # how far all this reaches from the matrix
    before: float = 0.0  # how far it overhangs the start of the axis
    after: float = 0.0
    cut: float = 0.0  # the share of the names' letters that is left out
    keys: tuple[str, ...] = ()  # a short key between each row's name and the matrix
    notes: tuple[str, ...] = ()


class FittedAxis(NamedTuple):
    """An axis, at the length that is being tried."""

    spec: AxisSpec
    edits: AxisEdits
    length: float
    is_rows: bool


def fit_ticks(context: Context, axis: FittedAxis, ticks: Ticks, size: float) -> Ticks:
    """Choose the size and the rotation of `ticks`, wrap or shorten them, and measure them."""
    style, edits = context.style, axis.edits
    if not ticks.labels:
        return ticks
    font = edits.names.font or style.font
    steps = [abs(after - before) for before, after in pairwise(sorted(ticks.positions))]
    spacing = min(steps, default=edits.view.span) * axis.length / edits.view.span
    rotations = [0.0] if axis.is_rows else [0.0, 45.0, 90.0]
    # Where a grid's last row is short, slanted names above the gap would reach into that row.
    is_ragged = len(context.spec.matrices) % context.choices.ncols != 0
    if not axis.is_rows and (is_ragged or font.widest(ticks.labels) < _UNSLANTED):
        rotations.remove(45.0)
    rotations = rotations if edits.rotation is None else [edits.rotation]
    size = edits.names.size or style.limit_size(min(size, spacing / style.name_spacing))
    sizes = [size] if edits.names.size else [style.limit_size(size * s) for s in _LEVEL_SHRINK]

    for rotation in rotations:
        is_last = rotation == rotations[-1]
        angle = math.radians(90 - rotation if axis.is_rows else rotation)  # from the axis
        space = spacing * abs(math.sin(angle))
        if abs(math.sin(angle)) < NEARLY_ALONG:
            labels, fitted = _fit_along(context, axis, ticks, spacing, sizes, is_last)
        elif is_last or space >= min(sizes[:2]) * style.name_spacing:
            fitted = edits.names.size or style.limit_size(min(size, space / style.name_spacing))
            labels = _fit_across(context, axis, ticks, space, fitted)
        else:
            continue
        if labels:
            break
    cut = measure_cut(ticks.labels, labels)
    ticks = ticks._replace(labels=labels, size=fitted, rotation=rotation, cut=cut)
    return _measure_ticks(context, axis, ticks, angle)


def _fit_along(
    context: Context, axis: FittedAxis, ticks: Ticks, spacing: float, sizes: list[float], must: bool
) -> tuple[tuple[str, ...], float]:
    """Wrap names that run along their axis. If they do not fit, cut them or give none."""
    font = axis.edits.names.font or context.style.font
    gap = _LETTER_GAP if ticks.kind == "keys" and len(ticks.labels[-1]) == 1 else _LEVEL_GAP
    lines = 1 if axis.edits.renamed else _MOST_LEVEL_LINES
    for size in sizes:
        limit = (spacing / size - gap) / (1 if ticks.kind == "keys" else SLACK)
        if all(wrap_whole(text, font, limit, lines) is not None for text in ticks.labels):
            break
    else:
        if not must:
            return (), size
    if axis.edits.renamed:
        return ticks.labels, size
    return shorten(ticks.labels, font, max(limit, 1.0), lines, context.style.names), size


def _fit_across(
    context: Context, axis: FittedAxis, ticks: Ticks, space: float, size: float
) -> tuple[str, ...]:
    """Wrap or cut names that stand out from their axis, each in a band `space` wide."""
    font = axis.edits.names.font or context.style.font
    if axis.edits.renamed:
        return ticks.labels
    lines = max(1, min(int(space / size / font.line - _LINE_GAP), _MOST_LINES))
    shortest = 2 * SHORT_NAME if ticks.kind == "positions" else SHORT_NAME  # for pinned names
    limit = min(max(context.choices.name_width / size, shortest), _LONGEST)
    for early in _WRAP_AT:
        if early < limit and all(wrap_whole(text, font, early, lines) for text in ticks.labels):
            limit = early
    return shorten(ticks.labels, font, limit, lines, context.style.names)


def _measure_ticks(context: Context, axis: FittedAxis, ticks: Ticks, angle: float) -> Ticks:
    font, size, view = axis.edits.names.font or context.style.font, ticks.size, axis.edits.view
    sin, cos = abs(math.sin(angle)), abs(math.cos(angle))
    lines = max(label.count("\n") for label in ticks.labels)
    height = size * (context.style.name_spacing + lines * font.line)
    mark = _MARK * size if ticks.kind in ("positions", "groups") else 0.0
    is_slanted = min(sin, cos) > NEARLY_ALONG and not axis.is_rows
    pad = PAD * size * (0.5 if mark else 1)
    if is_slanted:  # it turns about the middle of its end, so a corner rises
        pad += cos * (height - 0.5 * size) / 2
    if ticks.keys:
        pad += size * (font.widest(ticks.keys) + PAD)
    pad = pad if axis.edits.pad is None else axis.edits.pad

    depth = before = after = 0.0
    leans_back = (0 < ticks.rotation < 90) != axis.edits.far
    for position, label in zip(ticks.positions, ticks.labels, strict=True):
        width, at = size * SLACK * font.width(label), view.locate(position, axis.length)
        back = forward = (width * cos + height * sin) / 2
        if is_slanted:
            short, long = height * sin / 2, width * cos + height * sin / 2
            back, forward = (long, short) if leans_back else (short, long)
        depth = max(depth, width * sin + height * cos * (0.5 if is_slanted else 1))
        before, after = max(before, back - at), max(after, at + forward - axis.length)
    return ticks._replace(pad=pad, mark=mark, depth=mark + pad + depth, before=before, after=after)
