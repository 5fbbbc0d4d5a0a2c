"""The classes along an axis of a matrix, and what the argument `classes` means."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from cmplot.core.labels import Label, check_class_count, is_number, read_labels, to_label
from cmplot.utils.arrays import find_library, to_sequence
from cmplot.utils.blocks import Array
from cmplot.utils.messages import did_you_mean, preview

Role: TypeAlias = Literal["class", "background", "abstain", "other"]
ROLE_MEANINGS: dict[Role, str] = {
    "class": "a class",
    "background": "the background",
    "abstain": "the column for no valid answer",
    "other": "all that focus left out",
}


@dataclass(frozen=True)
class ClassList:
    """The positions along both axes of a matrix.

    Attributes
    ----------
    labels
        The value that stands for each class in the data.
    classes
        Each class's name if it was given one, else its label. No two are equal.
    roles
        What each position is. Averages cover only the real classes, whose role is "class".
    explicit_positive
        The class that the user passed as `positive`.
    ordered
        Whether the user stated this order. If not, it may be merely alphabetical.
    """

    labels: tuple[Label, ...]
    classes: tuple[Label, ...]
    roles: tuple[Role, ...]
    explicit_positive: Label = None
    ordered: bool = False

    @classmethod
    def of(
        cls, labels: Sequence[Label], names: Sequence[Label] | None = None, *, ordered: bool = False
    ) -> Self:
        """Make a list of real classes. Repeated names get their label appended."""
        check_class_count(len(labels))
        while names is not None and len(set(names)) < len(names):
            uses = Counter(names)
            names = [
                f"{name} ({label})" if uses[name] > 1 else name
                for name, label in zip(names, labels, strict=True)
            ]
        classes = tuple(labels if names is None else names)
        role: Role = "class"
        return cls(tuple(labels), classes, (role,) * len(classes), ordered=ordered)

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A distinct string for each class. Names that differ only in white space are quoted."""
        texts = [str(each) for each in self.classes]
        visible = [" ".join(text.split()) for text in texts]
        uses = Counter(visible)
        texts = [
            repr(text) if not seen or (text != seen and uses[seen] > 1) else text
            for text, seen in zip(texts, visible, strict=True)
        ]
        return ClassList.of(range(len(self)), texts).classes

    @property
    def positive(self) -> Label:
        """The positive class, or None if it is not known."""
        if self.explicit_positive is not None or "other" in self.roles:
            return self.explicit_positive
        real = self.having("class")
        if "background" in self.roles:
            return self.classes[real[0]] if len(real) == 1 else None
        by_label = {self.labels[at]: self.classes[at] for at in real[:3]}
        return by_label[1] if set(by_label) in ({1}, {0, 1}, {-1, 1}) else None

    def having(self, *roles: Role) -> list[int]:
        """Return the positions that have any of these roles."""
        return sorted(chain(*[self._role_positions.get(role, ()) for role in roles]))

    @cached_property
    def _role_positions(self) -> Mapping[Role, list[int]]:
        every = list(enumerate(self.roles))
        return {role: [at for at, own in every if own == role] for role in set(self.roles)}

    def last(self, role: Role) -> Label:
        """Return the last class that has this role, or None."""
        return self.classes[self.having(role)[-1]] if role in self.roles else None

    def includes(self, other: "ClassList") -> bool:
        """Return True if every class of `other` is here, with the same label and role."""
        return self._entries.issuperset(zip(other.classes, other.labels, other.roles, strict=True))

    @cached_property
    def _entries(self) -> frozenset[tuple[Label, Label, Role]]:
        return frozenset(zip(self.classes, self.labels, self.roles, strict=True))

    @cached_property
    def label_positions(self) -> Mapping[Label, int]:
        """The position of each label."""
        return dict(zip(self.labels, range(len(self)), strict=True))

    @cached_property
    def positions(self) -> Mapping[Label, int]:
        """The position of each class, label and name. In a clash they win in that order."""
        keys = (self.names, self.labels, self.classes)
        return {key: at for each in keys for at, key in enumerate(each)}

    def locate(self, classes: Sequence[Label]) -> Array:
        """Return the positions of classes that are known to be here."""
        return np.fromiter(map(self.positions.__getitem__, classes), np.intp, len(classes))

    def find(self, wanted: Label) -> int | None:
        """Return the position of a class, given by name or by label, or None."""
        try:
            is_listed = type(wanted) is str and wanted in self.positions
            at = self.positions.get(wanted if is_listed else to_label(wanted))
        except TypeError:
            raise TypeError(
                f"One class is needed, not {wanted!r}. The classes are {preview(self.classes)}."
            ) from None
        # A saved matrix keeps only the names of an Enum's members.
        return self.positions.get(wanted.name) if at is None and isinstance(wanted, Enum) else at

    def index(self, wanted: Label) -> int:
        """Like `find`, but raise ValueError if there is no such class."""
        if (position := self.find(wanted)) is not None:
            return position
        pairs = zip(self.names, self.labels, strict=True)
        if twins := [name for name, label in pairs if name == f"{wanted} ({label})"]:
            raise ValueError(f"Several classes are named {wanted!r}. Use one of {preview(twins)}.")
        raise ValueError(
            f"There is no class {wanted!r}. The classes are {preview(self.classes)}."
            + (
                _suggest(wanted, self.classes)
                or " To keep one that never occurs, list it in classes."
            )
        )

    def real_index(self, wanted: Label) -> int:
        """Like `index`, but also raise ValueError if the position is not a real class."""
        at = self.index(wanted)
        if (role := self.roles[at]) != "class":
            real = [self.classes[each] for each in self.having("class")]
            raise ValueError(
                f"{wanted!r} is not one class, but {ROLE_MEANINGS[role]}. "
                f"Name a class: {preview(real)}."
            )
        return at

    def positive_index(self, wanted: Label) -> int:
        """Return the position of `wanted`, or of the positive class if `wanted` is None."""
        if wanted is not None or self.positive is not None:
            return self.real_index(self.positive if wanted is None else wanted)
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
        """Return the positions of the classes in the argument `name`, which may not repeat."""
        positions = [self.index(each) for each in read_labels(wanted, name)]
        check_distinct([self.classes[at] for at in positions], name)
        return positions

    def take(self, positions: Sequence[int]) -> Self:
        """Keep these positions, in this order. A stated order survives only if it is kept."""
        classes = tuple(self.classes[at] for at in positions)
        answers = [at for at in positions if self.roles[at] != "abstain"]
        return type(self)(
            tuple(self.labels[at] for at in positions),
            classes,
            tuple(self.roles[at] for at in positions),
            self.explicit_positive if self.explicit_positive in classes else None,
            self.ordered and answers == sorted(answers),
        )

    def append(self, label: Label, name: Label, role: Role) -> Self:
        """Return a copy with one more position at the end."""
        return replace(
            self,
            labels=(*self.labels, label),
            classes=(*self.classes, name),
            roles=(*self.roles, role),
        )

    def with_positive(self, positive: Label) -> Self:
        """Return a copy with this positive class. None changes nothing."""
        if positive is None:
            return self
        return replace(self, explicit_positive=self.classes[self.real_index(positive)])

    def with_role(self, at: int, role: Role) -> Self:
        """Return a copy in which one position has this role."""
        return replace(self, roles=(*self.roles[:at], role, *self.roles[at + 1 :]))

    def assign_role(self, name: Label, role: Role) -> Self:
        """Like `with_role`, but by name or label. A class that is not here is appended."""
        at = self.find(name)
        if role == "background" and role in self.roles and at not in self.having(role):
            raise ValueError(
                f"The matrix has the background {self.last(role)!r}, so {name!r} cannot be it. "
                "Merge them into one, or pass background=False first."
            )
        if at is None:
            return self.append(name, name, role)
        if self.roles[at] not in ("class", role):
            raise ValueError(
                f"{name!r} cannot be both {ROLE_MEANINGS[self.roles[at]]} and "
                f"{ROLE_MEANINGS[role]}. Give it to only one of background=, abstain= and ignore=."
            )
        return self.with_role(at, role)

    def advise_unknown(self, unknown: Label, used: Collection[Label]) -> str:
        """Return advice for a label that is not in this list, given all the labels in use."""
        if is_number(unknown) and self.labels == tuple(range(len(self))) != self.classes:
            cause = f"A list of {len(self)} names stands for the ids 0 to {len(self) - 1}."
            if len(used) > len(self):
                return f"{cause} Name every id."
            pairs = [f"{i!r}: {n!r}" for i, n in zip(sorted(used), self.classes, strict=False)]
            shown = ", ".join(pairs if len(pairs) == len(self) <= 6 else [*pairs[:3], "..."])
            return f"{cause} For other ids write a mapping, such as classes={{{shown}}}."
        if is_number(unknown) != is_number(self.labels[0]):
            return (
                f"It is of type {type(unknown).__name__}, and classes has {self.labels[0]!r} "
                f"({type(self.labels[0]).__name__}). Convert one of them."
            )
        suggestion = _suggest(unknown, self.labels) if isinstance(unknown, str) else ""
        return suggestion.strip() or f"Add it to classes, which has {preview(self.labels)}."


def _suggest(wanted: Label, classes: Sequence[Label]) -> str:
    """Return a "Did you mean" sentence. A name that contains the word beats a similar spelling."""
    if is_number(wanted):
        return did_you_mean(wanted, classes, 1)  # 12 is no typo for 1
    word = re.compile(rf"(?<![^\W_]){re.escape(str(wanted))}(?![^\W_])", re.IGNORECASE)
    if containing := sorted((c for c in classes if word.search(str(c))), key=lambda c: len(str(c))):
        return f" Did you mean {' or '.join(map(repr, containing[:3]))}?"
    return did_you_mean(wanted, classes)


def check_distinct(labels: Sequence[Label], name: str) -> None:
    """Raise ValueError if a label is listed twice."""
    if len(set(labels)) < len(labels):
        label, uses = Counter(labels).most_common(1)[0]
        raise ValueError(f"{name} has {label!r} {uses} times. List each class once.")


def read_role(value: Any, role: Role) -> Label:
    """Return the label in the argument `background` or `abstain`, or None if it is not set."""
    if value is None or value is False:
        return None
    label = to_label(value)
    if label is True or label is None or isinstance(label, list | tuple | set | dict):
        raise TypeError(f"{role}= takes one name or label, such as {role}={role!r}, not {value!r}.")
    return label


def to_cache_key(classes: Any) -> Sequence[str | int] | None:
    """Return `classes` in hashable form if it is a plain list of text or of ids, else None."""
    if isinstance(classes, list | tuple) and set(map(type, classes)) in ({str}, {int}):
        return tuple(classes)
    return classes if isinstance(classes, range) else None


def read_classes(classes: Any, *, numeric: bool) -> ClassList:
    """Interpret the argument `classes`. Its meaning depends on whether the labels are `numeric`."""
    if (key := to_cache_key(classes)) is not None:
        return _read_sequence_cached(key, numeric)
    read = _read_mapping if isinstance(classes, Mapping) else _read_sequence
    return read(classes, numeric)


def _read_sequence(classes: Any, numeric: bool) -> ClassList:
    classes = to_sequence(classes, "classes")
    items = read_labels(classes, "classes")
    if isinstance(classes, list | tuple) and all(isinstance(each, Enum) for each in classes):
        check_distinct(items, "classes")
        return ClassList.of(items, [each.name for each in classes], ordered=True)
    if numeric and all(isinstance(item, str) for item in items):
        check_default_index(classes)
        return ClassList.of(range(len(items)), items, ordered=True)
    check_distinct(items, "classes")
    return ClassList.of(items, ordered=True)


_read_sequence_cached = lru_cache(maxsize=8)(_read_sequence)  # each batch passes the same list


def _read_mapping(classes: Mapping[Any, Any], numeric: bool) -> ClassList:
    labels, names = read_labels(classes.keys(), "classes"), read_labels(classes.values(), "classes")
    is_name_to_id = set(map(type, labels)) == {str} and set(map(type, names)) == {int}
    if is_name_to_id:
        labels, names = names, labels
    elif numeric and all(re.fullmatch(r"-?\d+", str(label)) for label in labels):
        labels = [int(x) if isinstance(x, str) else x for x in labels]  # JSON keys are always text
    check_distinct(labels, "classes")
    if all(map(is_number, labels)):
        labels, names = map(list, zip(*sorted(zip(labels, names, strict=True)), strict=True))
    return ClassList.of(names if is_name_to_id and not numeric else labels, names, ordered=True)


def check_default_index(names: Any) -> None:
    """Raise ValueError for a pandas Series whose index and order give its names different ids."""
    index = names.index.tolist() if find_library(getattr(names, "index", None)) else []
    if all(map(is_number, index)) and index != list(range(len(index))):
        raise ValueError(
            f"classes is a Series with the index {preview(index)}. Pass .to_dict() "
            "if those are the ids, or .tolist() to number the names from 0."
        )
