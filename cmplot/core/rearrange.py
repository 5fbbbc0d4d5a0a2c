"""Plan how to reorder, merge, focus or match the classes of a matrix.

Each operation returns a `Rearrangement`, which the matrix applies alike to its cells, its subjects
and its reweighting.
"""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.classes import ClassList, Role
from cmplot.core.cluster import cluster_order
from cmplot.core.confusions import check_how_many, choose_most_confused
from cmplot.core.groups import find_members
from cmplot.core.labels import is_number
from cmplot.core.schema import Schema, TableShape
from cmplot.utils.blocks import Array, gather
from cmplot.utils.messages import preview


class Rearrangement(NamedTuple):
    """A new schema, and the new position of each old row and column.

    Positions may be shared, which pools those classes. -1 drops a class that has no items.
    """

    schema: Schema
    rows: Array
    columns: Array


def reorder(schema: Schema, order: Sequence[int], *, stated: bool = False) -> Rearrangement:
    """Put these positions first and the others after them. Rows stay before columns."""
    order = [*order, *sorted(set(range(len(schema.classes))).difference(order))]
    if (n_rows := schema.shape.n_row_classes) is not None:
        order.sort(key=lambda at: at >= n_rows)
    classes = schema.classes.take(order)
    classes = replace(classes, ordered=True) if stated else classes
    positions = np.argsort(order)
    return Rearrangement(
        Schema(classes, TableShape(n_rows), schema.label_map), positions, positions
    )


def read_order(classes: ClassList, wanted: Any) -> list[int]:
    """Return the positions of a list of classes, which must include every real class."""
    order = [at for at in classes.indices(wanted, "The order") if classes.roles[at] != "other"]
    if left := sorted(set(classes.having("class")).difference(order)):
        raise ValueError(
            f"The order leaves out {preview(classes.classes[at] for at in left)}. "
            "List every class, or use focus to keep only some."
        )
    return order


def order_by_cluster(counts: Array, classes: ClassList) -> list[int]:
    """Return the positions of the real classes, with those confused with each other adjacent."""
    cells, real = _take_real(counts, classes)
    return [real[at] for at in cluster_order(cells)] if real else []


def _take_real(counts: Array, classes: ClassList) -> tuple[Array, list[int]]:
    """Return the cells between real classes, without a copy if possible, and their positions."""
    real = classes.having("class")
    is_leading = real == list(range(len(real)))
    return counts[: len(real), : len(real)] if is_leading else gather(counts, real, real), real


def _pool(
    old: Schema,
    classes: ClassList,
    groups: Sequence[Sequence[int]],
    n_row_classes: int | None = None,
) -> Rearrangement:
    """Pool the old positions in ``groups[i]`` into position ``i`` of the new classes."""
    positions = _invert(groups, len(old.classes))
    return _with_members(old, classes, positions, positions, n_row_classes)


def _invert(groups: Sequence[Sequence[int]], size: int) -> Array:
    positions = np.full(size, -1)
    for new, group in enumerate(groups):
        positions[list(group)] = new
    return positions


def _with_members(
    old: Schema, classes: ClassList, rows: Array, columns: Array, n_row_classes: int | None = None
) -> Rearrangement:
    """Record which new class each label in the data belongs to, for `where`."""
    members, predicted = (
        {
            raw: classes.labels[positions[at]]
            for raw, at in old.label_positions(predicted=is_predicted).items()
            if positions[at] >= 0
        }
        for is_predicted, positions in ((False, rows.tolist()), (True, columns.tolist()))
    )
    label_map = old.label_map._replace(
        members=members, predicted_members=None if predicted == members else predicted
    )
    return Rearrangement(Schema(classes, TableShape(n_row_classes), label_map), rows, columns)


def merge(schema: Schema, groups: Any, *, has_negatives: bool) -> Rearrangement:
    """Pool the classes of each group."""
    old, n_rows = schema.classes, schema.shape.n_row_classes
    members = find_members(old, groups, old)
    names, n_merged_rows = list(members), None
    if n_rows is not None:
        rows = [name for name, group in members.items() if group[0] < n_rows]
        if all(members[name][-1] < n_rows for name in rows):  # rows and columns are still apart
            names, n_merged_rows = list(dict.fromkeys([*rows, *names])), len(rows)
    positions = [members[name] for name in names]
    roles = tuple(_merge_roles(old, group, has_negatives) for group in positions)
    classes = ClassList(tuple(names), tuple(names), roles, ordered=_keeps_scale(old, positions))
    return _pool(schema, classes, positions, n_merged_rows)


def _merge_roles(classes: ClassList, group: list[int], has_negatives: bool) -> Role:
    roles = {classes.roles[at] for at in group}
    if "background" not in roles:
        return "class" if "class" in roles else "abstain"
    if len(roles) > 1 and not has_negatives:
        raise ValueError(
            f"The background {classes.last('background')!r} has no true negatives, and merging "
            "it with a class would make some up. Leave it in a group of its own."
        )
    return "background"


def _keeps_scale(classes: ClassList, groups: Sequence[list[int]]) -> bool:
    """Return True if the groups are consecutive runs of an ordered scale, in its order."""
    answers = [at for group in groups for at in group if classes.roles[at] != "abstain"]
    if classes.ordered:
        return answers == sorted(answers)
    labels = [classes.labels[at] for at in answers]
    return all(map(is_number, labels)) and labels == sorted(labels)


def choose_focus(counts: Array, classes: ClassList, classes_or_n: Any) -> list[int]:
    """Return the positions to keep, in order: those listed, or that many of the most confused."""
    if not isinstance(classes_or_n, Number):
        return classes.indices(classes_or_n, "The argument of focus")
    n = check_how_many(classes_or_n, "focus")
    cells, real = _take_real(counts, classes)
    if n >= len(real):
        return list(range(len(classes)))  # clustering would lose the order that ordinal metrics use
    kept = choose_most_confused(cells, n)
    return [real[kept[at]] for at in cluster_order(gather(cells, kept, kept))]


def focus(schema: Schema, kept: list[int]) -> Rearrangement:
    """Keep these positions and all that are not real classes. Pool the rest into "other"."""
    old = schema.classes
    others, background, abstain = (
        sorted(set(old.having(role)).difference(kept))
        for role in ("class", "background", "abstain")
    )
    name = _find_free_name(old, "other", "all ")
    classes = old.take([*kept, *background]).append(name, name, "other")
    for at in abstain:
        classes = classes.append(old.labels[at], old.classes[at], "abstain")
    positive = old.positive if old.positive in classes.classes else None
    groups = [*([at] for at in [*kept, *background]), others, *([at] for at in abstain)]
    return _pool(schema, replace(classes, explicit_positive=positive), groups)


def _find_free_name(classes: ClassList, name: str, prefix: str) -> str:
    while classes.find(name) is not None:
        name = prefix + name
    return name


def one_vs_rest(schema: Schema, at: int, *, has_negatives: bool) -> Rearrangement:
    """Set one class against all the others. Abstentions keep a column of their own."""
    old = schema.classes
    rest = f"not {old.names[at]}"
    roles: tuple[Role, Role] = "class" if has_negatives else "background", "class"
    classes = ClassList((rest, old.labels[at]), (rest, old.classes[at]), roles, old.classes[at])
    groups = [[each for each in old.having("class", "background", "other") if each != at], [at]]
    if abstain := old.having("abstain"):
        classes = classes.append(old.labels[abstain[-1]], old.classes[abstain[-1]], "abstain")
        groups.append(abstain)
    return _pool(schema, classes, groups)


def match(schema: Schema, counts: Array) -> Rearrangement:
    """Assign clusters (columns) to classes (rows) one to one, so that most items are correct."""
    from scipy.optimize import linear_sum_assignment

    old = schema.classes
    has_items, is_predicted = counts.sum(axis=1) > 0, counts.sum(axis=0) > 0
    # Numbered clusters share positions with numbered classes, so each side is found by its items.
    n_rows = schema.shape.n_row_classes or len(old)
    real = old.having("class")
    rows = [at for at in real if at < n_rows and (has_items[at] or not is_predicted[at])]
    clusters = [at for at in real if is_predicted[at]]
    chosen = linear_sum_assignment(counts[np.ix_(rows, clusters)], maximize=True)
    class_of = {clusters[j]: rows[i] for i, j in zip(*chosen, strict=True)}

    kept = sorted([*rows, *old.having("background", "abstain")])
    classes = old.take(kept)
    new_rows = _invert([[at] for at in kept], len(old))
    new_columns = new_rows.copy()
    for at in clusters:
        if at in class_of:
            new_columns[at] = new_rows[class_of[at]]
            continue
        # A cluster that is left over is wrong for all its items, and no average should cover it.
        name = old.classes[at]
        if not isinstance(name, str) or classes.find(name) is not None:
            name = _find_free_name(classes, f"cluster {name}", "extra ")
        new_columns[at], classes = len(classes), classes.append(name, name, "abstain")
    new_columns[[at for at in real if not is_predicted[at]]] = -1
    return _with_members(schema, classes, new_rows, new_columns)
