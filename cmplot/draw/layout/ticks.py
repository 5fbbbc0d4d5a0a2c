"""What stands along each axis: every name, short keys, group names, or positions."""

import math
import string
from collections.abc import Mapping, Sequence
from typing import Any

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.geometry import Label
from cmplot.draw.layout.tick_labels import PAD, SHORT_NAME, FittedAxis, Ticks, fit_ticks
from cmplot.draw.text.wrapping import make_printable

# Lengths in ems.
_POSITION_GAP = 4.5
_KEYED_NAME = 7.0  # names no wider than this never need a key
_KEYED_DEPTH = 0.33  # turned names that take this share of the matrix's height give way to keys
_MOST_UNMATCHED = 2  # columns that have a key but no row, and so a note


def lay_out_ticks(context: Context, width: float, height: float) -> tuple[Ticks, Ticks]:
    """Give the ticks of the rows and of the columns, for a matrix of this size."""
    spec, style, edits = context.spec, context.style, context.edits
    down = FittedAxis(spec.rows, edits.rows, height, True)
    across = FittedAxis(spec.columns, edits.columns, width, False)
    rows, columns = _choose_ticks(context, down), _choose_ticks(context, across)
    size = style.limit_size(context.choices.size * style.name_scale)
    if rows.kind == columns.kind == "positions":
        size = context.small
    size = style.enlarge_for_scripts(size, (*rows.labels, *columns.labels))
    size = fit_ticks(context, down, rows, size).size or size
    named = fit_ticks(context, across, columns, size)
    if keyed := _give_keys(context, down, across, rows, named):
        rows, columns = keyed
        named = fit_ticks(context, across, columns, size)
    elif named.size and edits.columns.names.size is None:
        size = min(size, named.size)
    return fit_ticks(context, down, rows, size), named


def label_keys(context: Context, rows: Ticks, height: float) -> list[Label]:
    """Give the key of each row, which stands between its name and the matrix."""
    x = -(PAD + context.style.font.widest(rows.keys) / 2) * rows.size
    view = context.edits.rows.view
    return [
        Label(key, x, view.locate(position, height), rows.size, "center", "muted")
        for position, key in zip(rows.positions, rows.keys, strict=False)
    ]


def _choose_ticks(context: Context, axis: FittedAxis) -> Ticks:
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
    steps = range(math.ceil(cells.start / step) * step, cells.stop, step)
    pinned = {at: make_printable(names[at]) for at in axis.spec.pinned if at in cells}
    # Positions among short names, such as ids, would be taken for names.
    by_name = all(name.isdigit() or style.font.width(name) <= SHORT_NAME for name in names[:50])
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


def _give_keys(
    context: Context, down: FittedAxis, across: FittedAxis, rows: Ticks, columns: Ticks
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
    if (
        not is_costly
        or context.style.font.widest(whole) <= _KEYED_NAME
        or len(unmatched) > _MOST_UNMATCHED
    ):
        return None
    keys = dict(zip(names, _choose_keys(names), strict=False))
    notes = (*columns.notes, *(f"{keys[name]}: {name}" for name in unmatched))
    return (
        rows._replace(keys=tuple(keys[name] for name in rows.labels)),
        Ticks("keys", columns.positions, tuple(keys[name] for name in whole), notes=notes),
    )


def _choose_keys(names: list[str]) -> Sequence[str]:
    """Give letters or numbers, none of which is itself the name of a class."""
    numbers = [str(place + 1) for place in range(len(names))]
    usable = (
        keys
        for keys in (string.ascii_lowercase, numbers, string.ascii_uppercase)
        if len(keys) >= len(names) and set(keys).isdisjoint(names)
    )
    return next(usable, [f"#{number}" for number in numbers])
