"""The classes of a matrix, and what the argument `classes` means."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from cmplot.core.labels import (
    Label,
    check_class_count,
    is_number,
    natural_order,
    read_labels,
    to_label,
)
from cmplot.utils.arrays import find_library, to_sequence
from cmplot.utils.messages import did_you_mean, preview

Role: TypeAlias = Literal["class", "background", "abstain", "other"]
ROLE_MEANINGS: dict[Role, str] = {
    "class": "a class",
    "background": "the background",
    "abstain": "the column for no valid answer",
    "other": "all that focus left out",
}


class Scores(NamedTuple):
    """How scores were read: the label of each column, or those below and above a threshold."""

    labels: tuple[Label, ...]
    threshold: float | None = None


@dataclass(frozen=True)
class ClassList:
    """The classes along each side of a matrix.

    Attributes
    ----------
    labels
        What stands for each class in the data.
    classes
        Each class's name if it was given one, else its label. No two are equal.
    unnamed
        The classes are only the row numbers of a bare table.
    stated
        The class that the user called positive.
    roles
        What each position is. Averages cover only those that are "class".
    split
        If rows and columns are different things, how many leading classes are the rows.
    members
        Where classes were pooled, the label that each label in the data now falls under.
    scores
        How scores in the data became labels, if they did.
    ignored
        The actual labels whose items were left out.
    fallback
        The label that a prediction with no position was counted as, if `abstain=` allowed any.
    """

    labels: tuple[Label, ...]
    classes: tuple[Label, ...]
    unnamed: bool = False
    stated: Label = None
    roles: tuple[Role, ...] = ()
    split: int | None = None
    members: Mapping[Label, Label] | None = field(default=None, compare=False)
    scores: Scores | None = field(default=None, compare=False)
    ignored: frozenset[Label] = field(default=frozenset(), compare=False)
    fallback: Label = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if not self.roles:
            object.__setattr__(self, "roles", ("class",) * len(self.classes))

    @classmethod
    def of(cls, labels: Sequence[Label], names: Sequence[Label] | None = None) -> Self:
        """List distinct labels under their names, telling equal names apart by label."""
        check_class_count(len(labels))
        if names is None:
            return cls(tuple(labels), tuple(labels))
        while len(set(names)) < len(names):
            uses = Counter(names)
            names = [
                f"{name} ({label})" if uses[name] > 1 else name
                for name, label in zip(names, labels, strict=True)
            ]
        return cls(tuple(labels), tuple(names))

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Distinct text for each class. One that only white space sets apart is quoted."""
        texts = [str(each) for each in self.classes]
        read = [" ".join(text.split()) for text in texts]
        uses = Counter(read)
        texts = [
            repr(text) if not seen or (text != seen and uses[seen] > 1) else text
            for text, seen in zip(texts, read, strict=True)
        ]
        return ClassList.of(range(len(self)), texts).classes

    @cached_property
    def _positions(self) -> dict[Label, int]:
        spellings = (self.names, self.labels, self.classes)  # the later wins a clash
        return {each: at for spelling in spellings for at, each in enumerate(spelling)}

    @property
    def positive(self) -> Label:
        """The positive class, or None if nothing settles it."""
        if self.stated is not None:
            return self.stated
        real = self.having("class")
        if "background" in self.roles or "other" in self.roles:
            return self.classes[real[0]] if len(real) == 1 and "other" not in self.roles else None
        by_label = {self.labels[at]: self.classes[at] for at in real[:3]}
        is_binary = set(by_label) in ({1}, {0, 1}, {-1, 1}) and self.split is None
        return by_label[1] if is_binary else None

    def having(self, *roles: Role) -> list[int]:
        """Give the positions that have any of these roles."""
        return [at for at, role in enumerate(self.roles) if role in roles]

    def last(self, role: Role) -> Label:
        """Give the last class that has this role, or None."""
        return self.classes[self.having(role)[-1]] if role in self.roles else None

    @cached_property
    def label_positions(self) -> Mapping[Label, int]:
        """The position of each label."""
        return dict(zip(self.labels, range(len(self)), strict=True))

    def locate_labels(self) -> Mapping[Label, int]:
        """Give the position that each label in the data is counted at, also after pooling."""
        position = self.label_positions
        if self.members is None:
            return position
        return {raw: position[label] for raw, label in self.members.items() if label in position}

    def find(self, wanted: Label) -> int | None:
        """Give the position of a class, by class or by label, or None."""
        try:
            return self._positions.get(to_label(wanted))
        except TypeError:
            raise TypeError(
                f"One class is needed, not {wanted!r}. The classes are {preview(self.classes)}."
            ) from None

    def find_all(self, classes: Sequence[Label]) -> list[int]:
        """Give the positions of some of these very classes."""
        return list(map(self._positions.__getitem__, classes))

    def includes(self, other: "ClassList") -> bool:
        """Tell whether each of another list's classes is here, with the same label and role."""
        return self._entries.issuperset(zip(other.classes, other.labels, other.roles, strict=True))

    @cached_property
    def _entries(self) -> frozenset[tuple[Label, Label, Role]]:
        return frozenset(zip(self.classes, self.labels, self.roles, strict=True))

    def index(self, wanted: Label) -> int:
        """Give the position of a class that must exist."""
        if (position := self.find(wanted)) is not None:
            return position
        pairs = zip(self.names, self.labels, strict=True)
        if twins := [name for name, label in pairs if name == f"{wanted} ({label})"]:
            raise ValueError(f"Several classes are named {wanted!r}. Use one of {preview(twins)}.")
        raise ValueError(
            f"There is no class {wanted!r}. The classes are {preview(self.classes)}."
            + (
                did_you_mean(wanted, self.classes, 1 if is_number(wanted) else 0.6)
                or " To keep one that never occurs, list it in classes."
            )
        )

    def index_of_real(self, wanted: Label) -> int:
        """Give the position of a class that must exist, and have no other role."""
        at = self.index(wanted)
        if (role := self.roles[at]) != "class":
            real = [self.classes[each] for each in self.having("class")]
            raise ValueError(
                f"{wanted!r} is not one class, but {ROLE_MEANINGS[role]}. "
                f"Name a class: {preview(real)}."
            )
        return at

    def index_of_positive(self, wanted: Label) -> int:
        """Give the position of this class, or else of the positive one."""
        if wanted is not None or self.positive is not None:
            return self.index_of_real(self.positive if wanted is None else wanted)
        real = self.take(self.having("class") or range(len(self)))
        if len(real) > 1:
            raise ValueError(
                f"Nothing says which of {preview(real.classes)} is the positive class. "
                f"Pass positive=, such as positive={real.classes[-1]!r}."
            )
        (label,) = real.labels
        if label in (0, -1):
            pair = [label, type(label)(1)]
            raise ValueError(f"The class {pair[1]} never occurs. Pass classes={pair}.")
        raise ValueError(
            f"The only class is {real.classes[0]!r}. List both in classes=, and name the "
            "positive one in positive=."
        )

    def indices(self, wanted: Any, name: str) -> list[int]:
        """Give the positions of a list of classes, none of them twice."""
        positions = [self.index(each) for each in read_labels(wanted, name)]
        check_distinct([self.classes[at] for at in positions], name)
        return positions

    def with_positive(self, positive: Label) -> Self:
        """State the positive class. None changes nothing."""
        if positive is None:
            return self
        return replace(self, stated=self.classes[self.index_of_real(positive)])

    def with_role(self, at: int, role: Role) -> Self:
        """Give one position a role."""
        return replace(self, roles=(*self.roles[:at], role, *self.roles[at + 1 :]))

    def with_last(self, label: Label, name: Label, role: Role) -> Self:
        """Add a position at the end."""
        return replace(
            self,
            labels=(*self.labels, label),
            classes=(*self.classes, name),
            roles=(*self.roles, role),
        )

    def counted_like(self, old: "ClassList") -> Self:
        """Take over from another list how the items were read."""
        return replace(self, scores=old.scores, ignored=old.ignored, fallback=old.fallback)

    def take(self, positions: Sequence[int]) -> "ClassList":
        """Keep these classes, in this order."""
        classes = tuple(self.classes[at] for at in positions)
        return replace(
            self,
            labels=tuple(self.labels[at] for at in positions),
            classes=classes,
            roles=tuple(self.roles[at] for at in positions),
            unnamed=False,
            stated=self.stated if self.stated in classes else None,
        )

    def sources(self, labels: Sequence[Label]) -> list[int]:
        """Give each class's position among `labels`, or -1 where it is not there."""
        positions = {label: at for at, label in enumerate(labels)}
        return [positions.get(label, -1) for label in self.labels]

    def advice(self, stray: Label, seen: Collection[Label]) -> str:
        """Say how to mend a label that is not in the list, given all the labels in use."""
        if is_number(stray) and self.labels == tuple(range(len(self))) != self.classes:
            mend = f"A list of {len(self)} names stands for the ids 0 to {len(self) - 1}."
            if len(seen) > len(self):
                return f"{mend} Name every id."
            pairs = [f"{i!r}: {n!r}" for i, n in zip(sorted(seen), self.classes, strict=False)]
            shown = ", ".join(pairs if len(pairs) == len(self) <= 6 else [*pairs[:3], "..."])
            return f"{mend} For other ids write a mapping, such as classes={{{shown}}}."
        if is_number(stray) != is_number(self.labels[0]):
            return (
                f"It is of type {type(stray).__name__}, and classes has {self.labels[0]!r} "
                f"({type(self.labels[0]).__name__}). Convert one of them."
            )
        close = did_you_mean(stray, self.labels) if isinstance(stray, str) else ""
        return close.strip() or f"Add it to classes, which has {preview(self.labels)}."


def check_distinct(labels: Sequence[Label], name: str) -> None:
    """Refuse a list that has a label twice."""
    if len(set(labels)) < len(labels):
        label, uses = Counter(labels).most_common(1)[0]
        raise ValueError(f"{name} has {label!r} {uses} times. List each class once.")


def read_classes(classes: Any, *, over_numbers: bool) -> ClassList:
    """Read `classes` for labels that are numbers, or are not."""
    if isinstance(classes, list | tuple) and set(map(type, classes)) in ({str}, {int}):
        return _read_plain_classes(tuple(classes), over_numbers)
    if isinstance(classes, range):
        return _read_plain_classes(classes, over_numbers)
    return _read_any_classes(classes, over_numbers)


@lru_cache(maxsize=8)  # every batch of a loop passes the same list
def _read_plain_classes(classes: Sequence[str | int], over_numbers: bool) -> ClassList:
    return _read_any_classes(classes, over_numbers)


def _read_any_classes(classes: Any, over_numbers: bool) -> ClassList:
    if not isinstance(classes, Mapping):
        classes = to_sequence(classes, "classes")
        items = read_labels(classes, "classes")
        if isinstance(classes, list | tuple) and all(isinstance(each, Enum) for each in classes):
            check_distinct(items, "classes")
            return ClassList.of(items, [each.name for each in classes])
        if over_numbers and all(isinstance(item, str) for item in items):
            _check_not_indexed(classes)
            return ClassList.of(range(len(items)), items)
        check_distinct(items, "classes")
        return ClassList.of(items)
    labels, names = read_labels(classes.keys(), "classes"), read_labels(classes.values(), "classes")
    by_name = set(map(type, labels)) == {str} and set(map(type, names)) == {int}
    if by_name:
        labels, names = names, labels
    elif over_numbers and all(re.fullmatch(r"-?\d+", str(label)) for label in labels):
        labels = [int(x) if isinstance(x, str) else x for x in labels]  # JSON keys are always text
    check_distinct(labels, "classes")
    if all(map(is_number, labels)):
        labels, names = map(list, zip(*sorted(zip(labels, names, strict=True)), strict=True))
    return ClassList.of(names) if by_name and not over_numbers else ClassList.of(labels, names)


def _check_not_indexed(names: Any) -> None:
    """Refuse a pandas Series whose index and order would give the names different ids."""
    index = names.index.tolist() if find_library(getattr(names, "index", None)) else []
    if all(map(is_number, index)) and index != list(range(len(index))):
        raise ValueError(
            f"classes is a Series with the index {preview(index)}. Pass .to_dict() "
            "if those are the ids, or .tolist() to number the names from 0."
        )


def read_classes_by_position(classes: Any, size: int) -> ClassList:
    """Read `classes` for the rows of a bare table, or the columns of a bare array."""
    if classes is None:
        return replace(ClassList.of(range(size)), unnamed=True)
    if isinstance(classes, Mapping):
        result = read_classes(classes, over_numbers=True)
        if not all(map(is_number, result.labels)):
            raise ValueError(
                f"The table has no labels to match the keys of classes ({preview(classes)}). "
                "Pass a list of names in the table's order, or {position: name}."
            )
    else:
        classes = to_sequence(classes, "classes")
        names = read_labels(classes, "classes")
        _check_not_indexed(classes)
        # Positions are not labels: which name is second must not decide the positive class.
        result = ClassList.of(ClassList.of(range(len(names)), names).classes)
    if len(result) != size:
        raise ValueError(
            f"classes has {len(result):,} names ({preview(result.classes)}), but the table has "
            f"{size:,} classes. Give one name for each. If a class never occurred, count with "
            "confusion_matrix(y_true, y_pred, classes), which keeps its row."
        )
    return result


def read_classes_by_label(classes: Any, used: Collection[Label]) -> ClassList:
    """Read `classes` for a table whose rows have labels, of which `used` hold items."""
    result = read_classes(classes, over_numbers=all(map(is_number, used)))
    if strays := natural_order(set(used) - set(result.labels)):
        raise ValueError(
            f"The matrix has labels that are not in classes: {preview(strays)}. "
            + result.advice(strays[0], used)
            + ("" if is_number(strays[0]) else " To rename classes, pass {label: name}.")
        )
    return result
