"""Join the classes of several matrices, to add them or to draw them side by side."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from cmplot.core.classes import ROLE_MEANINGS, ClassList, Role
from cmplot.core.labels import Label, check_class_count, is_number, joint_order, natural_order
from cmplot.utils.messages import preview

_get_settings = attrgetter("unnamed", "stated", "split", "members", "scores", "ignored", "fallback")


def join_classes(lists: Sequence[ClassList]) -> ClassList:
    """Join the classes of several matrices by name."""
    first = lists[0]
    if all(_adds_nothing(each, first) for each in lists[1:]):
        return first
    roles = _join_roles(lists)
    classes, split = _join_orders(lists)
    check_class_count(len(classes))
    _check_comparable(lists, len(classes))
    pairs = {pair for each in lists for pair in zip(each.classes, each.labels, strict=True)}
    label_of = dict(pairs)
    agree = len(pairs) == len(classes) == len(set(label_of.values()))
    positives = {each.stated if agree else each.positive for each in lists} - {None}
    scores = {each.scores for each in lists} - {None}
    joined = ClassList(
        tuple(label_of[each] for each in classes) if agree else tuple(classes),
        tuple(classes),
        stated=positives.pop() if len(positives) == 1 else None,
        roles=tuple(roles.get(each, "class") for each in classes),
        split=split,
        scores=scores.pop() if len(scores) == 1 else None,
        ignored=frozenset.intersection(*(each.ignored for each in lists)),
        fallback=next((each.fallback for each in lists if each.fallback is not None), None),
    )
    if agree and all(each.members is None for each in lists):
        return joined
    return replace(joined, members=_join_members(lists, joined))


def _adds_nothing(other: ClassList, first: ClassList) -> bool:
    """Tell whether the first list serves for both, as it does for most batches of a loop."""
    if other is first:
        return True
    if _get_settings(other) != _get_settings(first):
        return False
    is_aligned_by_name = not first.unnamed and first.split is None
    return other == first or (is_aligned_by_name and first.includes(other))


def _join_orders(lists: Sequence[ClassList]) -> tuple[list[Label], int | None]:
    """Give the classes in order, and where the rows end if every list keeps rows apart."""
    if all(each.split is not None for each in lists):
        rows = joint_order([each.classes[: each.split] for each in lists])
        columns = joint_order([each.classes[each.split :] for each in lists])
        if set(rows).isdisjoint(columns):
            return [*rows, *columns], len(rows)
    # What is no class and comes last in every list stays last.
    orders = [natural_order(each.classes) if each.split else list(each.classes) for each in lists]
    tail: list[Label] = []
    for role in reversed(lists[0].roles):
        if role == "class" or any(order[-1:] != orders[0][-1:] for order in orders):
            break
        tail.insert(0, orders[0][-1])
        orders = [order[:-1] for order in orders]
    return [*joint_order(orders), *tail], None


def _join_roles(lists: Sequence[ClassList]) -> dict[Label, Role]:
    roles: dict[Label, Role] = {}
    for each in lists:
        for name, role in zip(each.classes, each.roles, strict=True):
            if role != "class" and roles.setdefault(name, role) != role:
                raise role_clash(name, roles[name], role)
    backgrounds = [name for name, role in roles.items() if role == "background"]
    if len(backgrounds) > 1:
        raise ValueError(
            f"The matrices have different backgrounds ({preview(backgrounds)}). "
            "Give them the same background=."
        )
    return roles


def role_clash(name: Label, role: Role, other: Role) -> ValueError:
    """Make the error for a label that means different things in two matrices."""
    return ValueError(
        f"{name!r} is {ROLE_MEANINGS[role]} in one matrix and {ROLE_MEANINGS[other]} in another. "
        "Make both with the same classes=, background=, abstain= and ignore=."
    )


def _check_comparable(lists: Sequence[ClassList], size: int) -> None:
    for each in lists:
        if each.unnamed and len(each) != size:
            other = next(other for other in lists if not set(other.classes) <= set(each.classes))
            raise ValueError(
                f"A table of shape {len(each)} x {len(each)} without class names cannot be aligned "
                f"with one of shape {len(other)} x {len(other)} ({preview(other.classes)}). "
                "Name the classes of each: ConfusionMatrix(table, classes)."
            )
    kinds = {
        frozenset(is_number(each.classes[at]) for at in each.having("class")): each
        for each in lists
    }
    numbers, text = kinds.get(frozenset([True])), kinds.get(frozenset([False]))
    if numbers and text:
        raise TypeError(
            f"One matrix has numbers as classes ({preview(numbers.classes)}) and another has "
            f"names ({preview(text.classes)}). Count both with the same classes."
        )


def _join_members(lists: Sequence[ClassList], joined: ClassList) -> dict[Label, Label]:
    position = {each: at for at, each in enumerate(joined.classes)}
    found: dict[Label, int] = {}
    for each in lists:
        for label, old in each.locate_labels().items():
            at = position[each.classes[old]]
            first = found.setdefault(label, at)
            # Without classes, a batch takes a class that it has no item of for an invalid answer.
            if (joined.roles[first] == "abstain") != (joined.roles[at] == "abstain"):
                raise role_clash(label, joined.roles[first], joined.roles[at])
    return {label: joined.labels[at] for label, at in found.items()}
