"""What `background=`, `abstain=` and `ignore=` make of the rows and columns that they name."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from cmplot.core.classes import ROLE_MEANINGS, ClassList, Role, read_classes, read_labels
from cmplot.core.labels import Label, is_number, to_label
from cmplot.utils.blocks import Array


def read_roles(background: Any, abstain: Any) -> dict[Role, Label]:
    """Read the two arguments as the class that each role is given to, the background first."""
    named: dict[Role, Label] = {}
    given: dict[Role, Any] = {"background": background, "abstain": abstain}
    for role, value in given.items():
        if value is None or value is False:
            continue
        label = to_label(value)
        if label is True or label is None or isinstance(label, list | tuple | set | dict):
            raise TypeError(
                f"{role}= takes one name or label, such as {role}={role!r}, not {value!r}."
            )
        named[role] = label
    return named


def assign_role(classes: ClassList, name: Label, role: Role) -> ClassList:
    """Give a role to the class of this name or label, which is added last if there is none."""
    at = classes.find(name)
    if role == "background" and classes.last(role) is not None and at not in classes.having(role):
        raise ValueError(
            f"The matrix has the background {classes.last(role)!r}, so {name!r} cannot be it. "
            "Merge them into one, or pass background=False first."
        )
    if at is None:
        return classes.with_last(name, name, role)
    if classes.roles[at] not in ("class", role):
        raise ValueError(
            f"{name!r} cannot be both {ROLE_MEANINGS[classes.roles[at]]} and "
            f"{ROLE_MEANINGS[role]}. Give it to only one of background=, abstain= and ignore=."
        )
    return classes.with_role(at, role)


def mark_ignored(classes: ClassList, ignored: Collection[Label]) -> ClassList:
    """Make each ignored label that has a position a column for no valid answer."""
    for at in [at for at, label in enumerate(classes.labels) if label in ignored]:
        classes = assign_role(classes, classes.classes[at], "abstain")
    return classes


def complete_names(classes: Any, size: int, extras: Collection[Label]) -> Any:
    """Add to the names of a bare table those of its last rows, if they were left out."""
    if isinstance(classes, Mapping):
        given = read_classes(classes, over_numbers=True)
        names = list(given.classes)
    else:
        names = read_labels(classes, "classes")
    left = [each for each in extras if each not in names]
    if not left or len(names) + len(left) != size:
        return classes
    if isinstance(classes, Mapping) and all(map(is_number, given.labels)):
        pairs = zip(given.labels, names, strict=True)
        return dict([*pairs, *enumerate(left, int(max(given.labels)) + 1)])
    return [*names, *left]


def mark_table(
    counts: Array, classes: ClassList, named: Mapping[Role, Label], *, by_position: bool
) -> ClassList:
    """Give roles to rows and columns of a ready table. In a bare one, a number is a position."""
    left = [name for name in named.values() if isinstance(name, str) and classes.find(name) is None]
    if classes.unnamed and 0 < len(left) <= len(classes):
        classes = replace(classes, classes=(*classes.classes[: -len(left)], *left))
    for role, name in named.items():
        is_position = by_position and classes.find(name) is None and name in range(len(classes))
        at = name if is_position else classes.index(name)
        if role == "abstain" and counts[at].any():
            raise ValueError(
                f"abstain={name!r} names a column with no row, but that row is not empty. Check "
                "rows=, or use background= for a class that means nothing."
            )
        classes = assign_role(classes, classes.classes[at], role)
        if role == "abstain":
            classes = replace(classes, fallback=classes.labels[at])
    return classes


def mark_evident_background(counts: Array, classes: ClassList) -> ClassList:
    """Mark the class that a detector's table calls background, with 0 in its own cell."""
    if "background" in classes.roles or classes.split is not None:
        return classes
    for at in classes.having("class"):
        # A table of zeros is the start of a sum, and says nothing yet.
        if str(classes.classes[at]).casefold().strip("_") == "background" and counts.any():
            return classes if counts[at, at] else classes.with_role(at, "background")
    return classes


def drop_background(classes: ClassList) -> ClassList:
    """Make the background, if there is one, a class like any other."""
    marked = classes.having("background")
    return classes.with_role(marked[0], "class") if marked else classes
