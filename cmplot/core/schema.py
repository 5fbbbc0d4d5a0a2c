"""Everything about a matrix except its numbers, and how the schemas of several are joined."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from cmplot.core.classes import ROLE_MEANINGS, ClassList, Role
from cmplot.core.labels import Label, check_class_count, is_number, joint_order, natural_order
from cmplot.utils.messages import preview


class TableShape(NamedTuple):
    """How the rows and columns of a table relate to its classes.

    Attributes
    ----------
    n_row_classes
        If rows and columns are different things, how many leading positions are the rows. The
        rest are the columns.
    unnamed
        Whether the classes are only the row numbers of a bare table.
    """

    n_row_classes: int | None = None
    unnamed: bool = False


class Scores(NamedTuple):
    """The label of each column of scores, or the labels below and above a threshold."""

    labels: tuple[Label, ...]
    threshold: float | None = None


class LabelMap(NamedTuple):
    """How the items were read. `where` needs this to find the items of a cell again.

    Attributes
    ----------
    members
        After classes are pooled, the class label that each label in the data now belongs to.
    predicted_members
        The same for predictions, if they are read differently, as they are after `match`.
    scores
        How scores became labels, if they did.
    ignored
        The actual labels whose items were left out.
    fallback
        The label that invalid predictions were counted as, if `abstain` allowed any.
    """

    members: Mapping[Label, Label] | None = None
    predicted_members: Mapping[Label, Label] | None = None
    scores: Scores | None = None
    ignored: frozenset[Label] = frozenset()
    fallback: Label = None


class Schema(NamedTuple):
    """The classes of a matrix, the shape of its table, and how its items were read."""

    classes: ClassList
    shape: TableShape = TableShape()
    label_map: LabelMap = LabelMap()

    def label_positions(self, *, predicted: bool = False) -> Mapping[Label, int]:
        """Return the row at which each label in the data is counted, or the column."""
        position, members = self.classes.label_positions, self.label_map.members
        if predicted and self.label_map.predicted_members is not None:
            members = self.label_map.predicted_members
        if members is None:
            return position
        return {raw: position[label] for raw, label in members.items() if label in position}


def join_schemas(schemas: Sequence[Schema]) -> Schema:
    """Return a schema that has every class of the given ones. Classes are matched by name."""
    if all(_covers(schemas[0], other) for other in schemas[1:]):
        return schemas[0]
    lists = [schema.classes for schema in schemas]
    roles = _join_roles(lists)
    order, n_row_classes = _join_orders(schemas)
    check_class_count(len(order))
    _check_comparable(schemas, len(order))
    pairs = {pair for each in lists for pair in zip(each.classes, each.labels, strict=True)}
    label_of = dict(pairs)
    # If a name has two labels, or a label two names, the names have to serve as the labels.
    labels_agree = len(pairs) == len(order) == len(set(label_of.values()))
    positives = {c.explicit_positive if labels_agree else c.positive for c in lists} - {None}
    classes = ClassList(
        labels=tuple(map(label_of.__getitem__, order) if labels_agree else order),
        classes=tuple(order),
        roles=tuple(roles.get(each, "class") for each in order),
        explicit_positive=positives.pop() if len(positives) == 1 else None,
        ordered=_is_stated([each for each in order if each not in roles], lists),
    )
    label_map = _join_label_maps(schemas, classes, labels_agree)
    return Schema(classes, TableShape(n_row_classes), label_map)


def role_conflict(name: Label, role: Role, other: Role) -> ValueError:
    """Return the error for a label that means different things in two matrices."""
    return ValueError(
        f"{name!r} is {ROLE_MEANINGS[role]} in one matrix and {ROLE_MEANINGS[other]} in another. "
        "Make both with the same classes=, background=, abstain= and ignore=."
    )


def _covers(first: Schema, other: Schema) -> bool:
    """Return True if the first schema serves for both, as it does for most batches of a loop."""
    if other is first or other == first:
        return True
    return (
        other.shape == first.shape == TableShape()
        and other.label_map == first.label_map
        and other.classes.explicit_positive == first.classes.explicit_positive
        and not other.classes.ordered
        and first.classes.includes(other.classes)
    )


def _join_orders(schemas: Sequence[Schema]) -> tuple[list[Label], int | None]:
    """Return the classes in order, and the number of row classes if the sum is disjoint too."""
    sides = [(each.classes.classes, each.shape.n_row_classes) for each in schemas]
    if all(n_rows is not None for _, n_rows in sides):
        rows = joint_order([classes[:n_rows] for classes, n_rows in sides])
        columns = joint_order([classes[n_rows:] for classes, n_rows in sides])
        if set(rows).isdisjoint(columns):
            return [*rows, *columns], len(rows)
    orders = [natural_order(classes) if n_rows else list(classes) for classes, n_rows in sides]
    if len(longest := max(orders, key=len)) == len(set(chain(*orders))):
        return longest, None  # one matrix has every class
    # Trailing positions that are not classes, such as an abstain column, stay at the end.
    tail: list[Label] = []
    for order, schema in zip(orders, schemas, strict=True):
        end = max(schema.classes.having("class"), default=-1) + 1
        tail += order[end:]
        del order[end:]
    return list(dict.fromkeys([*joint_order(orders), *tail])), None


def _is_stated(order: list[Label], lists: Sequence[ClassList]) -> bool:
    """Return True if one list states this whole order, and none states a conflicting one."""
    rank = {name: at for at, name in enumerate(order)}
    stated = [[rank[c] for c in each.classes if c in rank] for each in lists if each.ordered]
    return len(order) in map(len, stated) and all(ranks == sorted(ranks) for ranks in stated)


def _join_roles(lists: Sequence[ClassList]) -> dict[Label, Role]:
    """Return the role of each position that is not a real class."""
    roles: dict[Label, Role] = {}
    for each in lists:
        for name, role in zip(each.classes, each.roles, strict=True):
            if role != "class" and roles.setdefault(name, role) != role:
                raise role_conflict(name, roles[name], role)
    backgrounds = [name for name, role in roles.items() if role == "background"]
    if len(backgrounds) > 1:
        raise ValueError(
            f"The matrices have different backgrounds ({preview(backgrounds)}). "
            "Give them the same background=."
        )
    return roles


def _check_comparable(schemas: Sequence[Schema], size: int) -> None:
    lists = [schema.classes for schema in schemas]
    for bare in (schema.classes for schema in schemas if schema.shape.unnamed):
        if len(bare) != size:
            other = next(each for each in lists if not set(each.classes) <= set(bare.classes))
            raise ValueError(
                f"A table of shape {len(bare)} x {len(bare)} without class names cannot be aligned "
                f"with one of shape {len(other)} x {len(other)} ({preview(other.classes)}). "
                "Name the classes of each: ConfusionMatrix(table, classes)."
            )
    by_kind = {
        frozenset(is_number(each.classes[at]) for at in each.having("class")): each
        for each in lists
    }
    numbers, text = by_kind.get(frozenset([True])), by_kind.get(frozenset([False]))
    if numbers and text:
        raise TypeError(
            f"One matrix has numbers as classes ({preview(numbers.classes)}) and another has "
            f"names ({preview(text.classes)}). Count both with the same classes."
        )


def _join_label_maps(schemas: Sequence[Schema], joined: ClassList, labels_agree: bool) -> LabelMap:
    maps = [schema.label_map for schema in schemas]
    scores = {each.scores for each in maps} - {None}
    is_pooled = not labels_agree or any(each.members is not None for each in maps)
    # Matrices that were matched differently share no reading of their predictions.
    predicted = maps[0].predicted_members
    predicted = predicted if all(each.predicted_members == predicted for each in maps) else {}
    return LabelMap(
        members=_join_members(schemas, joined) if is_pooled else None,
        predicted_members=predicted,
        scores=scores.pop() if len(scores) == 1 else None,
        # A label that any of the matrices counted has items in the sum.
        ignored=frozenset.intersection(*(each.ignored for each in maps)),
        fallback=next((each.fallback for each in maps if each.fallback is not None), None),
    )


def _join_members(schemas: Sequence[Schema], joined: ClassList) -> dict[Label, Label]:
    found: dict[Label, int] = {}
    for schema in schemas:
        for label, old in schema.label_positions().items():
            at = joined.positions[schema.classes.classes[old]]
            first = found.setdefault(label, at)
            # Without `classes`, a batch counts a class that it has no item of as an invalid answer.
            if (joined.roles[first] == "abstain") != (joined.roles[at] == "abstain"):
                raise role_conflict(label, joined.roles[first], joined.roles[at])
    return {label: joined.labels[at] for label, at in found.items()}
