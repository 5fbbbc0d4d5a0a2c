"""Give classes and roles to a table that is already counted."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.classes import ClassList, Role, check_default_index, read_classes
from cmplot.core.labels import Label, is_number, natural_order, read_labels
from cmplot.core.rearrange import Rearrangement
from cmplot.core.schema import Schema, TableShape, role_conflict
from cmplot.stats.normalization import ValueKind
from cmplot.utils.arrays import to_sequence
from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview


class ReadyTable(NamedTuple):
    """A table of counts or rates, as `cmplot.core.crosstab` reads it.

    Attributes
    ----------
    counts
        A square array whose rows are the actual classes.
    labels
        The label of each position, or None for a bare table. Labels may repeat.
    values
        Whether the cells are counts, or which rates they are.
    n_row_classes
        If rows and columns are different things, how many leading positions are the rows.
    rounded
        Whether the cells are shares of all items, rounded too coarsely to give metrics.
    ordered
        Whether somebody chose the order of the labels, rather than a sort.
    """

    counts: Array
    labels: Sequence[Label] | None
    values: ValueKind
    n_row_classes: int | None = None
    rounded: bool = False
    ordered: bool = False


def make_schema(table: ReadyTable) -> Schema:
    """Return the schema of a table, before the user's arguments are applied."""
    if table.labels is None:
        return Schema(ClassList.of(range(len(table.counts))), TableShape(unnamed=True))
    classes = _name_positions(table.labels, ordered=table.ordered)
    return Schema(classes, TableShape(table.n_row_classes))


def _name_positions(names: Sequence[Label], *, ordered: bool) -> ClassList:
    # The names serve as labels too: which name is second must not decide the positive class.
    return ClassList.of(ClassList.of(range(len(names)), names).classes, ordered=ordered)


def rename_rows(old: ClassList, classes: Any, extras: Sequence[Label]) -> Schema:
    """Name the rows of a bare table by position. The names may leave out `extras`, its last."""
    marked = [old.classes[at] for at in old.having("background", "abstain")]
    if isinstance(classes, Mapping):
        new = read_classes(classes, numeric=True)
        if not all(map(is_number, new.labels)):
            raise ValueError(
                f"The table has no labels to match the keys of classes ({preview(classes)}). "
                "Pass a list of names in the table's order, or {position: name}."
            )
    else:
        classes = to_sequence(classes, "classes")
        new = _name_positions(read_labels(classes, "classes"), ordered=True)
        check_default_index(classes)
    left = [name for name in dict.fromkeys([*marked, *extras]) if name not in new.classes]
    if len(new) + len(left) == len(old):
        for name in left:
            label = int(max(new.labels)) + 1 if isinstance(classes, Mapping) else name
            new = new.append(label, name, "class")
    if len(new) != len(old):
        raise ValueError(
            f"classes has {len(new):,} names ({preview(new.classes)}), but the table has "
            f"{len(old):,} classes. Give one name for each. If a class never occurred, count with "
            "confusion_matrix(y_true, y_pred, classes), which keeps its row."
        )
    return Schema(replace(new, roles=old.roles))


def rename_labels(
    schema: Schema, classes: Any, occurs: Array, extras: Sequence[Label]
) -> Rearrangement:
    """Apply `classes` to a table that has labels, as if it had been passed when counting.

    It may leave out classes that do not occur, those with a role, and `extras`.
    """
    old = schema.classes
    spared = {*old.having("background", "abstain"), *map(old.find, extras)}
    real = [at for at in range(len(old)) if at not in spared]
    used = [old.labels[at] for at in real if occurs[at]] or [old.labels[at] for at in real]
    new = _read_covering(classes, used, old)
    sources = [old.label_positions.get(label, -1) for label in new.labels]
    for at in sorted(each for each in spared.difference(sources) if each is not None):
        if (listed := new.find(old.classes[at])) is None:
            new = new.append(old.labels[at], old.classes[at], old.roles[at])
            sources.append(at)
        elif sources[listed] < 0:
            sources[listed] = at
        else:
            raise role_conflict(old.classes[at], old.roles[at], "class")
    new = replace(new, roles=tuple("class" if at < 0 else old.roles[at] for at in sources))
    if old.explicit_positive is not None and (at := old.index(old.explicit_positive)) in sources:
        new = replace(new, explicit_positive=new.classes[sources.index(at)])
    shape = TableShape()
    if (n_rows := schema.shape.n_row_classes) and sorted(sources) == list(range(len(old))):
        order = sorted(range(len(new)), key=lambda at: sources[at] >= n_rows)
        new, sources, shape = new.take(order), [sources[at] for at in order], schema.shape
    position = {source: at for at, source in enumerate(sources)}
    positions = np.array([position.get(at, -1) for at in range(len(old))])
    return Rearrangement(Schema(new, shape, schema.label_map), positions, positions)


def _read_covering(classes: Any, used: Collection[Label], old: ClassList) -> ClassList:
    """Read `classes`, and check that it has the `used` labels and does not shuffle their names."""
    new = read_classes(classes, numeric=all(map(is_number, used)))
    if unknown := natural_order(set(used) - set(new.labels)):
        raise ValueError(
            f"The matrix has labels that are not in classes: {preview(unknown)}. "
            + new.advise_unknown(unknown[0], used)
            + ("" if is_number(unknown[0]) else " To rename classes, pass {label: name}.")
        )
    before, after = (dict(zip(each.classes, each.labels, strict=True)) for each in (old, new))
    if not isinstance(classes, Mapping) and after.keys() == before.keys() and after != before:
        raise ValueError(
            f"classes ({preview(new.classes)}) would move the matrix's own names to other "
            "rows. To change the order, use cm.reorder(classes); to rename, pass {id: name}."
        )
    return new


def assign_roles(
    counts: Array, schema: Schema, named: Mapping[Role, Label], *, by_position: bool
) -> Schema:
    """Give roles to rows and columns. With `by_position`, a number may be a position."""
    classes, label_map = schema.classes, schema.label_map
    left = [name for name in named.values() if isinstance(name, str) and classes.find(name) is None]
    if schema.shape.unnamed and 0 < len(left) <= len(classes):
        classes = replace(classes, classes=(*classes.classes[: -len(left)], *left))
    for role, name in named.items():
        is_position = by_position and classes.find(name) is None and name in range(len(classes))
        at = name if is_position else classes.index(name)
        if role == "abstain" and counts[at].any():
            raise ValueError(
                f"abstain={name!r} names a column with no row, but that row is not empty. Check "
                "rows=, or use background= for a class that means nothing."
            )
        classes = classes.assign_role(classes.classes[at], role)
        if role == "abstain":
            label_map = label_map._replace(fallback=classes.labels[at])
    return Schema(classes, schema.shape, label_map)


def detect_background(counts: Array, classes: ClassList) -> ClassList:
    """Mark a class that is named "background" and has 0 in its own cell, as a detector's has."""
    if "background" in classes.roles:
        return classes
    for at in classes.having("class"):
        # A table of zeros is the start of a sum, and says nothing yet.
        if str(classes.classes[at]).casefold().strip("_") == "background" and counts.any():
            return classes if counts[at, at] else classes.with_role(at, "background")
    return classes
