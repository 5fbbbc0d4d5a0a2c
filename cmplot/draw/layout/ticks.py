"""Choose what the ticks of each axis show: class names, short keys, group names or positions."""

import math
import string
from collections.abc import Mapping, Sequence
from typing import Any

from cmplot.draw.layout.choices import Context
from cmplot.draw.layout.geometry import Label
from cmplot.draw.layout.tick_labels import (
    KEY_PAD,
    MIN_NAME_WIDTH,
    SizedAxis,
    Ticks,
    fit_tick_labels,
)
from cmplot.draw.text.wrapping import make_printable

_POSITION_SPACING = 4.5  # ems between ticks that show positions
# Keys replace rotated column names that are wider than this many ems, and that would take this
# fraction of the matrix's height.
_MIN_KEYED_WIDTH, _MIN_KEYED_DEPTH = 7.0, 0.33
_MAX_KEYS_IN_NOTES = 2  # a column with no row of the same name has its key explained in a note


def lay_out_ticks(context: Context, width: float, height: float) -> tuple[Ticks, Ticks]:
    """Return the ticks of the rows and of the columns, for a matrix of this size."""
    spec, style, edits = context.spec, context.style, context.edits
    y_axis = SizedAxis(spec.rows, edits.rows, height, is_rows=True)
    x_axis = SizedAxis(spec.columns, edits.columns, width, is_rows=False)
    rows, columns = _choose_ticks(context, y_axis), _choose_ticks(context, x_axis)
    size = style.limit_size(context.choices.size * style.name_scale)
    if rows.kind == columns.kind == "positions":
        size = context.small
    size = style.enlarge_for_scripts(size, (*rows.labels, *columns.labels))

    # Both axes get the font size of whichever has less room, so the rows are fitted twice.
    size = fit_tick_labels(context, y_axis, rows, size).size or size
    columns = fit_tick_labels(context, x_axis, columns, size)
    if keyed := _try_keys(context, y_axis, x_axis, rows, columns):
        rows, columns = keyed[0], fit_tick_labels(context, x_axis, keyed[1], size)
    elif columns.size and edits.columns.names.size is None:
        size = min(size, columns.size)
    return fit_tick_labels(context, y_axis, rows, size), columns


def lay_out_row_keys(context: Context, rows: Ticks, height: float) -> list[Label]:
    """Return the key of each row, which stands between its name and the matrix."""
    x = -(KEY_PAD + context.style.font.widest(rows.keys) / 2) * rows.size
    view = context.edits.rows.view
    return [
        Label(key, x, view.locate(position, height), rows.size, "center", "muted")
        for position, key in zip(rows.positions, rows.keys, strict=False)
    ]


def _choose_ticks(context: Context, axis: SizedAxis) -> Ticks:
    """Return the tick positions and their full labels, before any wrapping or rotation."""
    style, names, view = context.style, axis.spec.names, axis.edits.view
    cells, cell_size = view.find_cells(), axis.length / view.span
    if not context.shows("names"):
        return Ticks("none")
    if not (axis.edits.label1 or axis.edits.label2):  # a neighbour that shares the axis shows them
        return Ticks("names")
    if axis.edits.ticks is not None:
        shown = {at: text for at, text in axis.edits.ticks if 0 <= view.locate(at, 1) <= 1}
        return Ticks("names", tuple(shown), tuple(shown.values()))

    size = axis.edits.names.size or style.min_size
    min_spacing = size * style.name_spacing
    if cell_size >= min_spacing - 1e-6 and context.choices.name_width:
        return Ticks("names", tuple(cells), tuple(make_printable(names[at]) for at in cells))
    if context.choices.name_width and (groups := _tick_groups(axis, min_spacing / cell_size)):
        return groups
    return _tick_positions(context, axis, max(context.small, size) * _POSITION_SPACING / cell_size)


def _tick_groups(axis: SizedAxis, min_step: float) -> Ticks | None:
    """Return a tick at the centre of each class group, or None unless most of them fit."""
    cells, centres = axis.edits.view.find_cells(), {}
    largest_first = sorted(axis.spec.groups, key=lambda group: group.start - group.stop)
    for name, start, stop in largest_first:
        if visible := range(max(start, cells.start), min(stop, cells.stop)):
            centres[(visible[0] + visible[-1]) / 2] = make_printable(name)
    kept = _drop_crowded(centres, min_step)
    if len(kept) <= len(centres) / 2:
        return None
    return Ticks("groups", tuple(kept), tuple(kept.values()), notes=(axis.spec.groups_note,))


def _tick_positions(context: Context, axis: SizedAxis, min_step: float) -> Ticks:
    """Return ticks at round positions, and at the classes that must stay named."""
    names, cells, font = axis.spec.names, axis.edits.view.find_cells(), context.style.font
    steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    step = next((each for each in steps if each >= min_step), len(names))
    # If the names are short, such as ids, a position would be mistaken for one. Show names then.
    use_names = all(name.isdigit() or font.width(name) <= MIN_NAME_WIDTH for name in names[:50])
    labels = {at: make_printable(names[at]) for at in axis.spec.pinned if at in cells}
    for at in range(math.ceil(cells.start / step) * step, cells.stop, step):
        labels.setdefault(at, make_printable(names[at]) if use_names else str(at))
    kept = _drop_crowded(labels, min_step / 2)
    notes = () if use_names else (axis.spec.positions_note,)
    return Ticks("positions", tuple(kept), tuple(kept.values()), notes=notes)


def _drop_crowded(labels: Mapping[Any, str], min_step: float) -> dict[float, str]:
    """Drop each label that is within `min_step` of an earlier one, and sort the rest."""
    kept: dict[float, str] = {}
    for position, text in labels.items():
        if all(abs(position - other) >= min_step for other in kept):
            kept[position] = text
    return dict(sorted(kept.items()))


def _try_keys(
    context: Context, y_axis: SizedAxis, x_axis: SizedAxis, rows: Ticks, columns: Ticks
) -> tuple[Ticks, Ticks] | None:
    """Replace long rotated column names by short keys, which are also printed beside the rows.

    Return the new ticks of the rows and columns, or None if keys would not help.
    """
    has_user_ticks = x_axis.edits.ticks is not None or y_axis.edits.ticks is not None
    if has_user_ticks or x_axis.edits.rotation is not None or not y_axis.edits.label1:
        return None
    if not (rows.kind == columns.kind != "positions" and columns.rotation):
        return None
    if not columns.cut and columns.depth <= _MIN_KEYED_DEPTH * y_axis.length:
        return None
    column_names = _choose_ticks(context, x_axis).labels
    names = list(dict.fromkeys([*rows.labels, *column_names]))
    unmatched = names[len(rows.labels) :]
    are_short = context.style.font.widest(column_names) <= _MIN_KEYED_WIDTH
    if are_short or len(unmatched) > _MAX_KEYS_IN_NOTES:
        return None
    keys = dict(zip(names, _make_keys(names), strict=False))
    notes = (*columns.notes, *(f"{keys[name]}: {name}" for name in unmatched))
    return (
        rows._replace(keys=tuple(keys[name] for name in rows.labels)),
        Ticks("keys", columns.positions, tuple(keys[name] for name in column_names), notes=notes),
    )


def _make_keys(names: list[str]) -> Sequence[str]:
    """Return letters or numbers, none of which is itself a class name."""
    numbers = [str(index + 1) for index in range(len(names))]
    for keys in (string.ascii_lowercase, numbers, string.ascii_uppercase):
        if len(keys) >= len(names) and set(keys).isdisjoint(names):
            return keys
    return [f"#{number}" for number in numbers]
