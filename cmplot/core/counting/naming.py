"""Decide the classes of a count from its columns and the user's arguments."""

from collections.abc import Collection, Sequence
from typing import Any

from cmplot.core.blocks import slices
from cmplot.core.classes import ClassList, check_distinct, read_classes
from cmplot.core.counting.columns import Column
from cmplot.core.counting.pairs import CHUNK, Pairs
from cmplot.core.labels import (
    ROLES,
    Label,
    check_class_count,
    check_not_scores,
    check_one_kind,
    is_number,
    joint_order,
    natural_order,
)
from cmplot.core.messages import preview


def label_score_columns(sides: Sequence[Column], classes: Any) -> ClassList | None:
    """Say which class each column of scores stands for, and give the classes if that fixes them.

    A data frame's column names are used when they are recognisably the classes. Otherwise
    column j is class j.
    """
    scored = [side for side in sides if side.width]
    if not scored:
        return None
    met: list[Label] = []
    for side in sides:
        if not side.width:
            side.codes(next(slices(side.size, CHUNK)))  # labels are learnt by coding them
            met = [label for label in side.labels if label is not None]
    over_numbers = all(map(is_number, met))
    if classes is not None:
        known = read_classes(classes, over_numbers=over_numbers)
    elif header := _shared_header(scored, met):
        known = ClassList.of(header)
    elif over_numbers:
        known = ClassList.of(range(scored[0].width or 0))
    else:
        raise ValueError(
            f"{scored[0].name} has {scored[0].width} columns, and nothing says which of "
            f"{preview(met)} each stands for. Pass classes in column order, such as model.classes_."
        )
    for side in scored:
        side.labels = [*_column_labels(side, known, scored[0].declared), None]
    return known


def _column_labels(side: Column, known: ClassList, first: Sequence[Label]) -> Sequence[Label]:
    """Match columns to classes by name, or else by position if no name speaks against that."""
    named = [at for name in side.declared if (at := known.find(name)) is not None]
    if len(named) == side.width:
        check_distinct([known.classes[at] for at in named], f"The header of {side.name}")
        return [known.labels[at] for at in named]
    if len(known) != side.width:
        raise ValueError(
            f"{side.name} has {side.width} columns, but there are {len(known)} classes "
            f"({preview(known.classes)}). Give one column for each class."
        )
    in_first = {name: at for at, name in enumerate(first)}
    for at, name in enumerate(side.declared):
        if known.find(name) not in (None, at) or in_first.get(name, at) != at:
            raise ValueError(
                f"The columns of {side.name} ({preview(side.declared)}) are not all named as "
                f"classes ({preview(known.classes)}), and {name!r} is out of place. Rename them, "
                "or pass .to_numpy() to go by position."
            )
    return known.labels


def _shared_header(scored: Sequence[Column], met: Sequence[Label]) -> list[Label]:
    headers = [side.declared for side in scored if side.declared]
    others = met or (headers[-1] if headers else ())
    if not headers or set(headers[0]).isdisjoint(others):
        return []
    return joint_order([list(dict.fromkeys(header)) for header in headers])


def find_seen_labels(pairs: Pairs, side: Column, codes: Sequence[int]) -> list[Label]:
    """Give the labels of the codes that occur, none of which may be missing."""
    labels = [side.labels[code] for code in codes]
    if None in labels:
        count, _, where = pairs.describe(side, {None})
        raise ValueError(
            f"{_counted(count, side)} missing (None or NaN){where and ', the first' + where}. "
            "Drop those items, or give them a label of their own."
        )
    return labels


def choose_classes(
    pairs: Pairs, seen: Sequence[tuple[Column, list[Label]]], classes: Any, known: ClassList | None
) -> ClassList:
    """Give the classes in order, and refuse any label that they leave out."""
    used = dict.fromkeys(label for _, labels in seen for label in labels)
    check_one_kind(used, "The labels")
    if known is None and classes is not None:
        met = used or [label for label in pairs.actual.labels if label is not None]
        known = read_classes(classes, over_numbers=all(map(is_number, met)))
    _check_ignored(pairs, used, known)
    if known is None:
        for side, labels in seen:
            check_not_scores(
                set(labels).difference(*(each.declared for each, _ in seen)), side.name
            )
        check_class_count(len(used))
        return _inferred(seen, used, pairs.ignored)
    for side, labels in seen:
        if strays := set(labels).difference(known.labels):
            if not any(isinstance(label, float) for label in known.labels):
                check_not_scores(strays, side.name)
            count, first, where = pairs.describe(side, strays)
            advice = known.advice(first, used)
            if classes is None:
                advice = f"The columns of scores stand for {preview(known.labels)}. Pass classes."
            raise ValueError(
                f"{_counted(count, side)} not in classes, the first {first!r}{where}. {advice}"
            )
    return known


def _inferred(
    seen: Sequence[tuple[Column, list[Label]]], used: Collection[Label], ignored: Collection[Label]
) -> ClassList:
    orders = [
        [label for label in side.declared if label in used or label not in ignored]
        for side, _ in seen
        if side.declared
    ]
    if not used and not any(orders):
        raise ValueError(
            f"Every item is ignored (ignore={preview(ignored)}). Pass classes for an empty matrix."
        )
    if not orders:
        # `used` keeps only the first of True and 1, but bools on one side alone give numbers.
        order = natural_order(used if len(used) > 2 else [*seen[0][1], *seen[-1][1]])
        return ClassList.of(list(dict.fromkeys(order)))
    order = joint_order(orders)
    if extra := set(used).difference(order):
        order = joint_order([order, natural_order(extra)])
    return ClassList.of(order)


def _check_ignored(pairs: Pairs, used: Collection[Label], known: ClassList | None) -> None:
    """Refuse a class's name, or ignore="255" over numbers: it would silently ignore nothing."""
    for given in pairs.ignored:
        if given in pairs.actual.labels:
            continue
        if known and (at := known.find(given)) is not None and known.labels[at] != given:
            raise ValueError(
                f"Items are ignored by their label, and {given!r} is only the name of the label "
                f"{known.labels[at]!r}. Pass ignore={known.labels[at]!r}."
            )
        check_one_kind([given, *used], "The labels and ignore")


def choose_two_classes(found: ClassList, positive: Label, *, fixed: bool) -> ClassList:
    """Give the two classes that a threshold chooses between, with the positive one known."""
    if len(found) == 1 and not fixed:
        (label,) = found.labels
        if positive is not None and found.find(positive) is None:
            found = ClassList.of(natural_order([label, positive]))
        elif label in (-1, 0, 1):
            found = ClassList.of([label if label == -1 else type(label)(0), type(label)(1)])
    if len(found) != 2:
        raise ValueError(
            f"threshold chooses between two classes, but there "
            f"{'is 1' if len(found) == 1 else f'are {len(found)}'} ({preview(found.classes)}). "
            "Name both in classes; for more, pass one column of scores a class and no threshold."
        )
    found = found.with_positive(positive)
    if found.positive is None:
        raise ValueError(
            f"Nothing says which of {preview(found.classes)} a high score stands for. "
            f"Pass positive=, such as positive={found.classes[1]!r}."
        )
    return found


def _counted(count: int, side: Column) -> str:
    return f"{count:,} {ROLES[side.name]} {'label is' if count == 1 else 'labels are'}"
