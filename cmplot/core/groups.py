"""Read groups of classes, for merging them or drawing them as blocks."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList
from cmplot.core.labels import Label, to_label
from cmplot.utils.blocks import Array


def find_members(classes: ClassList, groups: Any, whole: ClassList) -> dict[Label, Array]:
    """Give each group's positions in `classes`, which may be a focused part of `whole`."""
    group_of: dict[int, Label] = {}
    unknown = []
    for member, group in _memberships(groups):
        if (at := classes.find(member)) is None:
            unknown += [member] if whole.find(member) is None else []
        elif group_of.setdefault(at, group) != group:
            raise ValueError(
                f"{classes.classes[at]!r} is in both {group_of[at]!r} and {group!r}. "
                "Put each class in one group."
            )
    ungrouped = [at for at in range(len(classes)) if at not in group_of]
    # A taxonomy may cover more classes than the data has. Beside a class left out, it is a typo.
    if unknown and any(classes.roles[at] == "class" for at in ungrouped):
        whole.index(unknown[0])
    members: dict[Label, list[int]] = {}
    for at, group in [*group_of.items(), *((at, classes.classes[at]) for at in ungrouped)]:
        members.setdefault(group, []).append(at)
    return {group: np.sort(positions) for group, positions in members.items()}


def _memberships(groups: Any) -> Iterator[tuple[Label, Label]]:
    """Yield (class, group) from either spelling."""
    if not hasattr(groups, "items"):
        raise TypeError(
            f"groups is {{class: group}} or {{group: [classes]}}, not {type(groups).__name__}. "
            "For one group a class, write dict(zip(cm.classes, groups))."
        )
    items = list(groups.items())
    is_list = [isinstance(v, Collection) and not isinstance(v, str | bytes) for _, v in items]
    if not items or any(is_list) != all(is_list):
        raise ValueError(
            f"groups {'mixes two spellings' if items else 'is empty'}. Write {{class: group}} or "
            "{group: [classes]} throughout, with a list even for a group of one."
        )
    for key, value in items:
        group, members = (key, value) if is_list[0] else (value, [key])
        if to_label(group) is None:
            raise ValueError(f"The group of {members!r} is missing ({group!r}). Give it a name.")
        yield from ((member, to_label(group)) for member in members)
