"""Read the argument `groups`, for merging classes or drawing them in blocks."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from cmplot.core.classes import ClassList
from cmplot.core.labels import Label, is_blank, is_number, to_label
from cmplot.utils.arrays import column_names, find_library, to_list
from cmplot.utils.messages import preview


class GroupTable(NamedTuple):
    """Rows of cells, with a column of classes and one of groups. The first row may be a header."""

    rows: Sequence[Sequence[Any]]


def find_members(classes: ClassList, groups: Any, whole: ClassList) -> dict[Label, list[int]]:
    """Return the positions in each group. A class in no group is a group of its own, at the end.

    `classes` may be a focused part of `whole`.
    """
    group_of: dict[int, Label] = {}
    unknown = []
    for member, group in _read_memberships(groups, whole):
        if (at := classes.find(member)) is None:
            unknown += [member] if whole.find(member) is None else []
        elif group_of.setdefault(at, group) != group:
            raise ValueError(
                f"{classes.classes[at]!r} is in both {group_of[at]!r} and {group!r}. "
                "Put each class in one group."
            )
    ungrouped = [at for at in range(len(classes)) if at not in group_of]
    # A taxonomy may cover more classes than the data has. But if a class of the data is left
    # out as well, the unknown name is probably a typo for it.
    if unknown and any(classes.roles[at] == "class" for at in ungrouped):
        whole.index(unknown[0])
    members: dict[Label, list[int]] = {}
    for at, group in [*group_of.items(), *((at, classes.classes[at]) for at in ungrouped)]:
        members.setdefault(group, []).append(at)
    return {group: sorted(positions) for group, positions in members.items()}


def _read_memberships(groups: Any, classes: ClassList) -> Iterator[tuple[Label, Label]]:
    """Yield (class, group) pairs."""
    if column_names(groups) is not None:
        pairs = _read_columns(_list_columns(groups), classes)
    elif isinstance(groups, GroupTable):
        pairs = _read_rows(groups.rows, classes)
    else:
        pairs = _read_mapping(groups, classes)
    for member, group in pairs:
        if (label := to_label(group)) is None or is_blank(label):
            raise ValueError(f"The group of {member!r} is missing ({group!r}). Give it a name.")
        yield member, label


def _read_mapping(groups: Any, classes: ClassList) -> list[tuple[Any, Any]]:
    if not hasattr(groups, "items"):
        raise TypeError(
            f"groups is {{class: group}}, {{group: [classes]}} or a data frame, not "
            f"{type(groups).__name__}. For one group per class, pass dict(zip(cm.classes, groups))."
        )
    items = list(groups.items())
    is_list = [isinstance(v, Collection) and not isinstance(v, str | bytes) for _, v in items]
    if not items or any(is_list) != all(is_list):
        raise ValueError(
            f"groups {'mixes two spellings' if items else 'is empty'}. Write {{class: group}} or "
            "{group: [classes]} throughout, with a list even for a group of one."
        )
    if not is_list[0]:
        return items
    for group, members in items:
        if len(set(members)) < len(members) and all(classes.find(x) is None for x in members):
            raise ValueError(
                f"groups[{group!r}] repeats names that are not classes ({preview(members, 3)}), "
                "like a column of a table. Pass a data frame, or dict(zip(classes, groups))."
            )
    return [(member, group) for group, members in items for member in members]


def _list_columns(frame: Any) -> list[tuple[Any, list[Any]]]:
    """Return the title and the cells of each column of a data frame."""
    if find_library(frame) == "pandas" and (frame.index.name or frame.shape[1] == 1):
        frame = frame.reset_index()
    return [(title, to_list(frame[title])) for title in column_names(frame) or ()]


def _read_rows(rows: Sequence[Sequence[Any]], classes: ClassList) -> list[tuple[Any, Any]]:
    columns = [list(column) for column in zip(*rows, strict=True)]
    members = columns[_find_class_column(columns, classes)]
    start = 1 if classes.find(_to_class(members[0], classes)) is None else 0  # a header
    return _read_columns([(column[0], column[start:]) for column in columns], classes)


def _read_columns(table: list[tuple[Any, list[Any]]], classes: ClassList) -> list[tuple[Any, Any]]:
    columns = [cells for _, cells in table]
    members = columns.pop(_find_class_column(columns, classes))
    # A second id or name for each class is not a grouping, and a group's name beats its id.
    columns = [cells for cells in columns if len(set(cells)) < len(cells)] or columns
    columns = [cells for cells in columns if not all(map(_is_id, cells))] or columns
    if len(columns) != 1:
        raise ValueError(
            f"The table of groups needs one column of groups beside the classes, and has "
            f"{len(columns)} among {preview(title for title, _ in table)}. Keep one column of "
            "classes and one of groups."
        )
    return [(_to_class(x, classes), group) for x, group in zip(members, columns[0], strict=True)]


def _find_class_column(columns: Sequence[list[Any]], classes: ClassList) -> int:
    """Return the column that holds the most classes."""
    found = [{classes.find(_to_class(x, classes)) for x in cells} - {None} for cells in columns]
    if not any(found):
        raise ValueError(
            f"None of the columns in the table of groups holds the classes "
            f"({preview(classes.classes)}). Add a column with their names or labels."
        )
    return max(range(len(columns)), key=lambda at: len(found[at]))


def _is_id(cell: Any) -> bool:
    return bool(re.fullmatch(r"-?\d+", cell)) if isinstance(cell, str) else is_number(cell)


def _to_class(cell: Any, classes: ClassList) -> Label:
    """Read the text "03" as the id 3, unless it is the name of a class."""
    is_text_id = isinstance(cell, str) and classes.find(cell) is None and _is_id(cell)
    return int(cell) if is_text_id else cell
