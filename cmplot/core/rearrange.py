"""Make the cells and classes of one matrix from those of another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Number
from typing import Any

import numpy as np

from cmplot.core.classes import ClassList, Role, read_classes_by_label, read_classes_by_position
from cmplot.core.cluster import cluster_order
from cmplot.core.confusions import check_how_many, choose_most_confused
from cmplot.core.groups import find_members
from cmplot.core.joining import role_clash
from cmplot.core.labels import Label
from cmplot.core.pending import Counts, PendingCounts, to_table
from cmplot.core.roles import complete_names
from cmplot.stats.tally import Tally
from cmplot.utils.blocks import Array, add_tables, gather, pool
from cmplot.utils.messages import preview

Table = tuple[Array, ClassList]
Addend = tuple[Counts, ClassList]


def move_cells(counts: Array, old: ClassList, new: ClassList) -> Array:
    """Rearrange cells onto a list that has every one of their classes."""
    if new is old or (new.classes == old.classes and new.roles == old.roles):
        return counts
    position = {each: at for at, each in enumerate(old.classes)}
    sources = [position.get(each, -1) for each in new.classes]
    for at in new.having("background", "abstain"):
        source = sources[at]
        if source >= 0 and old.roles[source] == "class" and counts[source].any():
            raise role_clash(new.classes[at], new.roles[at], "class")
    return _gather_square(counts, sources)


def add_cells(first: Addend, second: Addend, new: ClassList) -> Counts:
    """Add the cells of two matrices, on a list that has every one of their classes."""
    total, more = _move_addend(*first, new), _move_addend(*second, new)
    if isinstance(more, PendingCounts) and more.table is None:
        if isinstance(total, PendingCounts):
            return total.add(more)
        if total.dtype.kind != "f":
            return PendingCounts.on(total).add(more)
    return add_tables(to_table(total), to_table(more))


def _move_addend(cells: Counts, old: ClassList, new: ClassList) -> Counts:
    if old is new or old == new:
        return cells
    # A label that changes its role must be checked to have no items, which needs the table.
    if isinstance(cells, PendingCounts) and cells.table is None and new.includes(old):
        return cells.move(new.find_all(old.classes), len(new))
    return move_cells(to_table(cells), old, new)


def _gather_square(counts: Array, sources: list[int]) -> Array:
    return counts if sources == list(range(len(counts))) else gather(counts, sources, sources)


def _take_real(counts: Array, classes: ClassList) -> tuple[Array, list[int]]:
    """Give the cells between real classes, and those classes' positions."""
    real = classes.having("class")
    is_leading = real == list(range(len(real)))
    return counts[: len(real), : len(real)] if is_leading else gather(counts, real, real), real


def order_by_cluster(counts: Array, classes: ClassList) -> list[int]:
    """Give the positions of the real classes, with those confused with each other side by side."""
    cells, real = _take_real(counts, classes)
    return [real[at] for at in cluster_order(cells)] if real else []


def read_order(classes: ClassList, wanted: Any) -> list[int]:
    """Give the positions of a list that has every real class."""
    order = [at for at in classes.indices(wanted, "The order") if classes.roles[at] != "other"]
    if left := sorted(set(classes.having("class")).difference(order)):
        raise ValueError(
            f"The order leaves out {preview(classes.classes[at] for at in left)}. "
            "List every class, or use focus to keep only some."
        )
    return order


def put_in_order(classes: ClassList, order: list[int]) -> ClassList:
    """Put these positions first. What is no class follows, and rows stay before columns."""
    order = [*order, *sorted(set(range(len(classes))).difference(order))]
    if (split := classes.split) is not None:
        order.sort(key=lambda at: at >= split)
    return classes.take(order)


def _pool_classes(old: ClassList, groups: Sequence[Any], new: ClassList) -> ClassList:
    """Record in `new` which labels of the data fall under each of its classes."""
    label_of = {at: label for label, group in zip(new.labels, groups, strict=True) for at in group}
    members = {raw: label_of[at] for raw, at in old.locate_labels().items()}
    return replace(new, members=members).counted_like(old)


def merge_classes(counts: Array, classes: ClassList, groups: Any) -> Table:
    """Pool the rows and columns of each group."""
    members = {name: at.tolist() for name, at in find_members(classes, groups, classes).items()}
    roles = {name: _merge_roles(counts, classes, group) for name, group in members.items()}
    names, split = list(members), None
    if classes.split is not None:
        rows = [name for name, group in members.items() if group[0] < classes.split]
        if all(members[name][-1] < classes.split for name in rows):
            names, split = list(dict.fromkeys([*rows, *names])), len(rows)
    new = ClassList(tuple(names), tuple(names), roles=tuple(map(roles.__getitem__, names)))
    ordered = [members[name] for name in names]
    return pool(counts, ordered), _pool_classes(classes, ordered, replace(new, split=split))


def _merge_roles(counts: Array, classes: ClassList, group: list[int]) -> Role:
    roles = {classes.roles[at]: at for at in group}
    if "background" not in roles:
        return "class" if "class" in roles else "abstain"
    if len(roles) > 1 and not counts[roles["background"], roles["background"]]:
        raise ValueError(
            f"The background {classes.last('background')!r} has no true negatives, and merging "
            "it with a class would make some up. Leave it in a group of its own."
        )
    return "background"


def choose_focus(counts: Array, classes: ClassList, classes_or_n: Any) -> list[int]:
    """Give the positions to keep, in order: those listed, or that many of the most confused."""
    if not isinstance(classes_or_n, Number):
        return classes.indices(classes_or_n, "The argument of focus")
    n = check_how_many(classes_or_n, "focus")
    cells, real = _take_real(counts, classes)
    if n >= len(real):
        return list(range(len(classes)))  # in clustered order, weighted kappas would change
    kept = choose_most_confused(cells, n)
    return [real[kept[at]] for at in cluster_order(gather(cells, kept, kept))]


def pool_others(counts: Array, classes: ClassList, kept: list[int]) -> Table:
    """Keep these positions and what is no class, and pool the other classes into one."""
    others, background, abstain = (
        sorted(set(classes.having(role)).difference(kept))
        for role in ("class", "background", "abstain")
    )
    name = _find_free_name(classes, "other", "all ")
    new = classes.take([*kept, *background]).with_last(name, name, "other")
    for at in abstain:
        new = new.with_last(classes.labels[at], classes.classes[at], "abstain")
    new = replace(new, stated=classes.positive if classes.positive in new.classes else None)
    groups = [*([at] for at in [*kept, *background]), others, *([at] for at in abstain)]
    return pool(counts, groups), _pool_classes(classes, groups, new)


def _find_free_name(classes: ClassList, name: str, prefix: str) -> str:
    while classes.find(name) is not None:
        name = prefix + name
    return name


def oppose_class(t: Tally, classes: ClassList, at: int) -> Table:
    """Set one class against all the others. Abstentions keep a column of their own."""
    rest = f"not {classes.names[at]}"
    new = ClassList((rest, classes.labels[at]), (rest, classes.classes[at]))
    cells = [[t.tn[at], t.fp[at]], [t.answered_fn[at], t.tp[at]]]
    groups = [[each for each in np.flatnonzero(t.roles.answers).tolist() if each != at], [at]]
    if not t.roles.has_negatives:
        cells[0][0], new = 0, new.with_role(0, "background")
    if abstain := classes.having("abstain"):
        new = new.with_last(classes.labels[abstain[-1]], classes.classes[abstain[-1]], "abstain")
        cells = [[*cells[0], t.others_abstained[at]], [*cells[1], t.abstained[at]], [0, 0, 0]]
        groups.append(abstain)
    return np.array(cells), _pool_classes(classes, groups, new.with_positive(classes.classes[at]))


def rename_rows(old: ClassList, classes: Any, extras: Sequence[Label]) -> ClassList:
    """Name the rows of a bare table by position. The names may leave out `extras`, its last."""
    marked = [old.classes[at] for at in old.having("background", "abstain")]
    extras = list(dict.fromkeys([*marked, *extras]))
    new = read_classes_by_position(complete_names(classes, len(old), extras), len(old))
    return replace(new, roles=old.roles)


def rename_labels(
    counts: Array, old: ClassList, classes: Any, occurs: Array, extras: Sequence[Label]
) -> Table:
    """Apply `classes` to labelled rows, as if it had been given when counting."""
    spared = set(old.having("background", "abstain"))
    spared.update(at for at in map(old.find, extras) if at is not None)
    real = [at for at in range(len(old)) if at not in spared]
    used = [old.labels[at] for at in real if occurs[at]] or [old.labels[at] for at in real]
    new = read_classes_by_label(classes, used)
    moved = dict(zip(new.classes, new.labels, strict=True))
    before = dict(zip(old.classes, old.labels, strict=True))
    if not isinstance(classes, Mapping) and moved.keys() == before.keys() and moved != before:
        raise ValueError(
            f"classes ({preview(new.classes)}) would move the matrix's own names to other "
            "rows. To change the order, use cm.reorder(classes); to rename, pass {id: name}."
        )
    sources = new.sources(old.labels)
    for at in sorted(spared):
        if at not in sources and (listed := new.find(old.classes[at])) is not None:
            if sources[listed] >= 0:
                raise role_clash(old.classes[at], old.roles[at], "class")
            sources[listed] = at
        elif at not in sources:
            new = new.with_last(old.labels[at], old.classes[at], old.roles[at])
            sources.append(at)
    roles = tuple("class" if at < 0 else old.roles[at] for at in sources)
    new = replace(new, roles=roles, members=old.members).counted_like(old)
    if old.stated is not None and (at := old.index(old.stated)) in sources:
        new = replace(new, stated=new.classes[sources.index(at)])
    if old.split is not None and sorted(sources) == list(range(len(old))):
        order = sorted(range(len(new)), key=lambda at: sources[at] >= (old.split or 0))
        new, sources = replace(new.take(order), split=old.split), [sources[at] for at in order]
    return _gather_square(counts, sources), new
