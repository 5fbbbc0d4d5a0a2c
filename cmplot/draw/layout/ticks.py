"""What stands along each axis: every name, short keys, group names, or positions."""

import math
import string
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.edits import AxisEdits
from cmplot.draw.layout.geometry import Label
from cmplot.draw.spec import AxisSpec
from cmplot.draw.text.fonts import SLACK
from cmplot.draw.text.wrapping import make_printable, measure_cut, shorten, wrap_whole

# Lengths in ems.
_PAD, _MARK = 0.4, 0.35
_LEVEL_GAP = 0.45  # between names that run along their axis
_WRAP_AT, _LONGEST = 12.0, 26.0  # a row's name wraps early if it has the lines, and is cut late
_SHORT_NAME = 3.3  # names no wider than this serve in place of positions
_POSITION_GAP = 4.5
_KEYED_NAME = 7.0  # names no wider than this never need a key
_KEYED_DEPTH = 0.33  # turned names that take this share of the matrix's height give way to keys
_MOST_LINES = 4
_LEVEL_SHRINK = (1.0, 0.9, 0.8)  # names shrink this far before they turn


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


class _Axis(NamedTuple):
    spec: AxisSpec
    edits: AxisEdits
    length: float
    is_rows: bool


def lay_out_ticks(context: Context, width: float, height: float) -> tuple[Ticks, Ticks]:
    """Give the ticks of the rows and of the columns, for a matrix of this size."""
    spec, style, edits = context.spec, context.style, context.edits
    down = _Axis(spec.rows, edits.rows, height, True)
    across = _Axis(spec.columns, edits.columns, width, False)
    rows, columns = _choose_ticks(context, down), _choose_ticks(context, across)
    size = style.limit_size(context.choices.size * style.name_scale)
    if rows.kind == columns.kind == "positions":
        size = context.small
    size = style.enlarge_for_scripts(size, (*rows.labels, *columns.labels))
    size = _fit_ticks(context, down, rows, size).size or size
    named = _fit_ticks(context, across, columns, size)
    if keyed := _give_keys(context, down, across, rows, named):
        rows, columns = keyed
        named = _fit_ticks(context, across, columns, size)
    elif named.size and edits.columns.names.size is None:
        size = min(size, named.size)
    return _fit_ticks(context, down, rows, size), named


def label_keys(context: Context, rows: Ticks, height: float) -> list[Label]:
    """Give the key of each row, which stands between its name and the matrix."""
    x, view = (
        -(_PAD + context.style.font.widest(rows.keys) / 2) * rows.size,
        context.edits.rows.view,
    )
    return [
        Label(key, x, view.locate(position, height), rows.size, "center", "muted")
        for position, key in zip(rows.positions, rows.keys, strict=False)
    ]


def _choose_ticks(context: Context, axis: _Axis) -> Ticks:
    """Choose what to print and where, but not yet how."""
    style, names, view = context.style, axis.spec.names, axis.edits.view
    cells, pitch = view.find_cells(), axis.length / view.span
    if not context.shows("names"):
        return Ticks("none")
    if not (axis.edits.near or axis.edits.far):  # a neighbour that shares the axis names them
        return Ticks("names")
    if axis.edits.ticks is not None:
        shown = {at: text for at, text in axis.edits.ticks if 0 <= view.locate(at, 1) <= 1}
        return Ticks("names", tuple(shown), tuple(shown.values()))
    size = axis.edits.names.size or style.min_size
    least = size * style.name_spacing
    if pitch >= least - 1e-6 and context.choices.name_width:
        return Ticks("names", tuple(cells), tuple(make_printable(names[at]) for at in cells))

    centres = {}
    for name, start, stop in sorted(axis.spec.groups, key=lambda group: group.start - group.stop):
        if part := range(max(start, cells.start), min(stop, cells.stop)):
            centres[(part[0] + part[-1]) / 2] = make_printable(name)
    kept = _thin_out(centres, least / pitch)
    if len(kept) > len(centres) / 2 and context.choices.name_width:
        return Ticks("groups", tuple(kept), tuple(kept.values()), notes=(axis.spec.groups_note,))

    gap = max(context.small, size) * _POSITION_GAP / pitch
    step = next(s for p in range(9) for d in (1, 2, 5) if (s := d * 10**p) >= gap)
    steps = range(-(-cells.start // step) * step, cells.stop, step)
    pinned = {at: make_printable(names[at]) for at in axis.spec.pinned if at in cells}
    # Positions among short names, such as ids, would be taken for names.
    by_name = all(name.isdigit() or style.font.width(name) <= _SHORT_NAME for name in names[:50])
    others = {at: make_printable(names[at]) if by_name else str(at) for at in steps}
    kept = _thin_out(pinned | {at: others[at] for at in others if at not in pinned}, gap / 2)
    notes = () if by_name else (axis.spec.positions_note,)
    return Ticks("positions", tuple(kept), tuple(kept.values()), notes=notes)


def _thin_out(texts: Mapping[Any, str], gap: float) -> dict[float, str]:
    """Keep each text unless an earlier one stands within `gap` of it."""
    kept: dict[float, str] = {}
    for position, text in texts.items():
        if all(abs(position - other) >= gap for other in kept):
            kept[position] = text
    return dict(sorted(kept.items()))


def _fit_ticks(context: Context, axis: _Axis, ticks: Ticks, size: float) -> Ticks:
    """Choose the size and the rotation of `ticks`, wrap or shorten them, and measure them."""
    style, edits = context.style, axis.edits
    if not ticks.labels:
        return ticks
    font = edits.names.font or style.font
    steps = [abs(after - before) for before, after in pairwise(sorted(ticks.positions))]
    spacing = min(steps, default=edits.view.span) * axis.length / edits.view.span
    rotations = [0.0] if axis.is_rows else [0.0, 45.0, 90.0]
    if not axis.is_rows and font.widest(ticks.labels) < _SHORT_NAME * 0.7:
        rotations.remove(45.0)
    rotations = rotations if edits.rotation is None else [edits.rotation]
    size = edits.names.size or style.limit_size(min(size, spacing / style.name_spacing))
    sizes = [size] if edits.names.size else [style.limit_size(size * s) for s in _LEVEL_SHRINK]

    for rotation in rotations:
        is_last = rotation == rotations[-1]
        angle = math.radians(90 - rotation if axis.is_rows else rotation)  # from the axis
        room = spacing * abs(math.sin(angle))
        if abs(math.sin(angle)) < 0.2:
            labels, fitted = _fit_along(context, axis, ticks, spacing, sizes, is_last)
        elif is_last or room >= sizes[1 % len(sizes)] * style.name_spacing:
            fitted = edits.names.size or style.limit_size(min(size, room / style.name_spacing))
            labels = _fit_across(context, axis, ticks, room, fitted)
        else:
            continue
        if labels:
            break
    cut = measure_cut(ticks.labels, labels)
    ticks = ticks._replace(labels=labels, size=fitted, rotation=rotation, cut=cut)
    return _measure_ticks(context, axis, ticks, angle)


def _fit_along(
    context: Context, axis: _Axis, ticks: Ticks, spacing: float, sizes: list[float], must: bool
) -> tuple[tuple[str, ...], float]:
    """Wrap names that run along their axis. If they do not fit, cut them or give none."""
    font = axis.edits.names.font or context.style.font
    gap = 0.05 if ticks.kind == "keys" and len(ticks.labels[-1]) == 1 else _LEVEL_GAP
    lines = 1 if axis.edits.renamed else 3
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
    context: Context, axis: _Axis, ticks: Ticks, room: float, size: float
) -> tuple[str, ...]:
    """Wrap or cut names that stand out from their axis, each in a band `room` wide."""
    font = axis.edits.names.font or context.style.font
    if axis.edits.renamed:
        return ticks.labels
    lines = max(1, min(int(room / size / font.line - 0.2), _MOST_LINES))
    limit = min(
        max(
            context.choices.name_width / size,
            2 * _SHORT_NAME if ticks.kind == "positions" else _SHORT_NAME,
        ),
        _LONGEST,
    )
    for early in (_WRAP_AT, _WRAP_AT * 1.5):
        if early < limit and all(wrap_whole(text, font, early, lines) for text in ticks.labels):
            limit = early
    return shorten(ticks.labels, font, limit, lines, context.style.names)


def _measure_ticks(context: Context, axis: _Axis, ticks: Ticks, angle: float) -> Ticks:
    font, size, view = axis.edits.names.font or context.style.font, ticks.size, axis.edits.view
    sin, cos = abs(math.sin(angle)), abs(math.cos(angle))
    lines = max(label.count("\n") for label in ticks.labels)
    height = size * (context.style.name_spacing + lines * font.line)
    mark = _MARK * size if ticks.kind in ("positions", "groups") else 0.0
    is_slanted = min(sin, cos) > 0.2 and not axis.is_rows
    pad = _PAD * size * (0.5 if mark else 1)
    if is_slanted:  # it turns about the middle of its end, so a corner rises
        pad += cos * (height - 0.5 * size) / 2
    if ticks.keys:
        pad += size * (font.widest(ticks.keys) + _PAD)
    pad = pad if axis.edits.pad is None else axis.edits.pad

    depth = before = after = 0.0
    leans_back = (0 < ticks.rotation < 90) != axis.edits.far
    for position, label in zip(ticks.positions, ticks.labels, strict=True):
        width, at = size * SLACK * font.width(label), view.locate(position, axis.length)
        back = forward = (width * cos + height * sin) / 2
        if is_slanted:
            back, forward = sorted(
                (height * sin / 2, width * cos + height * sin / 2), reverse=leans_back
            )
        depth = max(depth, width * sin + height * cos * (0.5 if is_slanted else 1))
        before, after = max(before, back - at), max(after, at + forward - axis.length)
    return ticks._replace(pad=pad, mark=mark, depth=mark + pad + depth, before=before, after=after)


def _give_keys(
    context: Context, down: _Axis, across: _Axis, rows: Ticks, columns: Ticks
) -> tuple[Ticks, Ticks] | None:
    """Where turned names cost much of the height, key the rows and put the keys on the columns."""
    is_plain = across.edits.ticks is None and down.edits.ticks is None
    is_plain = is_plain and across.edits.rotation is None and down.edits.near
    if not (is_plain and rows.kind == columns.kind != "positions" and columns.rotation):
        return None
    whole = _choose_ticks(context, across).labels
    is_costly = columns.cut or columns.depth > _KEYED_DEPTH * down.length
    names = list(dict.fromkeys([*rows.labels, *whole]))
    unmatched = names[len(rows.labels) :]
    if not is_costly or context.style.font.widest(whole) <= _KEYED_NAME or len(unmatched) > 2:
        return None
    numbers = [str(place + 1) for place in range(len(names))]
    alphabets = (
        string.ascii_lowercase,
        numbers,
        string.ascii_uppercase,
        [f"#{n}" for n in numbers],
    )
    symbols = next(
        a
        for a in alphabets
        if (len(a) >= len(names) and set(a).isdisjoint(names)) or a is alphabets[-1]
    )
    keys = dict(zip(names, symbols, strict=False))
    notes = (*columns.notes, *(f"{keys[name]}: {name}" for name in unmatched))
    return (
        rows._replace(keys=tuple(keys[name] for name in rows.labels)),
        Ticks("keys", columns.positions, tuple(keys[name] for name in whole), notes=notes),
    )
