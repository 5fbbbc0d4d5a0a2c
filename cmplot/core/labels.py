"""What makes two labels the same, and the order that labels come in."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from numbers import Real
from operator import length_hint
from typing import Any, TypeAlias

import numpy as np

from cmplot.utils.arrays import is_missing, to_array, to_sequence
from cmplot.utils.messages import preview

Label: TypeAlias = Any

MAX_CLASSES = 25_000
# One column may hold more values than that, since some are ignored or are invalid answers.
MAX_DISTINCT = 2 * MAX_CLASSES
# Rounding takes some probabilities a little over 1.
_MOST_PROBABILITY = 1.01

# A minus counts as a sign only at the start, so that "class-2" comes before "class-10".
_NUMBER = re.compile(r"(^-?\d+(?:\.\d+)?$|^-\d+|\d+)")
_EDGE = r"\s*([-+]?(?:inf|\d+(?:\.\d+)?(?:e[-+]?\d+)?))\s*"
_BIN = re.compile(rf"[(\[]{_EDGE},{_EDGE}[)\]]")  # as pandas and R write one: (-5.0, 0.5]
# What str() makes of a label in a tensor, a list or bytes, and how two libraries name an id.
_WRAPPED = re.compile(
    r"""(?:[\w.]*[(\[{]+|b?(?=['"])|LABEL_|__label__)['"]?(.+?)['"]?[)\]}]*(?:, \w+=.*)?"""
)


def to_label(label: Any) -> Label:
    """Give a label's plain Python form, which equal labels of other types share.

    1.0 is 1, bytes are text, midnight is its date, and a missing label is None.
    """
    if type(label) in (int, str, bool):
        return label
    if isinstance(label, np.datetime64 | np.timedelta64):
        return _to_python_time(label)
    if isinstance(label, Enum) and isinstance(label, int | str):
        label = label.value
    elif getattr(label, "ndim", None) == 0:  # a numpy scalar, or a tensor of one value
        label = label.item()
    if is_missing(label):
        return None
    if isinstance(label, datetime) and label == datetime.combine(label.date(), time()):
        return label.date()
    if isinstance(label, bytes):
        return label.decode(errors="backslashreplace")
    if isinstance(label, Real | Decimal) and not isinstance(label, bool):
        return int(label) if float(label).is_integer() else float(label)  # type: ignore[arg-type]
    return label


def _to_python_time(label: Any) -> Label:
    if np.datetime_data(label.dtype)[0] == "ns":  # finer than Python's own types
        rounded = label.astype(f"{label.dtype.kind}8[us]")
        label = rounded if rounded == label else label
    plain = label.item()
    return label if isinstance(plain, int) else to_label(plain)


def read_labels(values: Any, name: str) -> list[Label]:
    """Read a sequence of labels or names."""
    values = to_sequence(values, name)
    check_class_count(length_hint(values))
    if not isinstance(values, list | tuple | range):
        values = to_array(values, name).tolist()
    labels = [to_label(value) for value in values]
    if not labels:
        raise ValueError(f"{name} is empty. Give at least one class.")
    for at, label in enumerate(labels):
        if label is None:
            raise ValueError(f"{name} has a missing value at position {at}. Give it a name.")
        if label.__hash__ is None:
            raise TypeError(f"{name} must be flat, but holds {label!r}. Give one value a class.")
    return labels


def read_ignore(ignore: Any) -> set[Label]:
    """Read `ignore`: nothing, one label, or several."""
    if ignore is None:
        return set()
    if isinstance(ignore, list | tuple | set | frozenset | range):
        check_class_count(len(ignore))
        return set(map(to_label, ignore))
    return set(read_labels(ignore, "ignore")) if getattr(ignore, "ndim", 0) else {to_label(ignore)}


def name_members(label: Any) -> dict[Label, str]:
    """Name all the members of the Enum that a label is from, in declared order, if it is."""
    return {to_label(each): each.name for each in type(label)} if isinstance(label, Enum) else {}


def is_number(label: Label) -> bool:
    """Tell whether a canonical label is a number, bools included."""
    return isinstance(label, int | float)


def natural_order(labels: Collection[Label]) -> list[Label]:
    """Sort labels so that 2 comes before 10, also inside text."""
    kinds = set(map(type, labels))
    if kinds <= {int, float, bool}:
        # True beside 2 is the number 1.
        return sorted(labels if len(kinds) == 1 else (label + 0 for label in labels))
    if kinds == {str}:
        return sorted(labels, key=_natural_key)
    if len(kinds) == 1 and issubclass(kinds.pop(), timedelta):
        return sorted(labels)
    return sorted(labels, key=lambda label: _natural_key(str(label)))


@lru_cache(maxsize=4096)  # every batch of a loop sorts the same names
def _natural_key(name: str) -> tuple[list[str | float], str]:
    text = name.casefold()
    if edges := _BIN.fullmatch(text):
        return ["", float(edges[1]), "", float(edges[2])], text
    parts: list[Any] = _NUMBER.split(text)
    parts[1::2] = map(float, parts[1::2])
    return parts, name


def joint_order(orders: Sequence[Sequence[Label]]) -> list[Label]:
    """Put the labels of several lists in one order that keeps to theirs as far as it can."""
    union = list(dict.fromkeys(label for order in orders for label in order))
    for order in orders:
        if len(order) == len(union):
            return list(order)
    if all(list(order) == natural_order(order) for order in orders):
        return natural_order(union)
    return union


def check_one_kind(labels: Collection[Label], where: str) -> None:
    """Refuse numbers beside text, since 1 and "1" could be one class or two."""
    kinds = set(map(type, labels))
    if str in kinds and not kinds.isdisjoint((int, float, bool)):
        number = next(label for label in labels if is_number(label))
        text = next(label for label in labels if isinstance(label, str))
        raise TypeError(
            f"{where} mix numbers and text: {number!r} ({type(number).__name__}) and {text!r} "
            "(str). Write them all as numbers, or all as text."
        )


def check_not_rewritten(actual: Collection[Label], predicted: Collection[Label]) -> None:
    """Refuse two sides that share no label only because one writes them another way."""
    by_key = {_unwrap(label): label for label in actual}
    for label in predicted:
        if (twin := by_key.get(_unwrap(label), label)) != label:
            raise ValueError(
                f"No label is both actual and predicted, but {twin!r} and {label!r} seem to be one "
                "label, written in two ways. Write both sides alike, with .item() for a tensor; "
                "or, if they differ, list every label in classes=."
            )


def _unwrap(label: Label) -> float | str:
    text = str(label).strip()
    text = found[1] if (found := _WRAPPED.fullmatch(text)) else text
    return text if text.isalpha() and len(text) == 1 else spell_label(text)  # "a" is not "A"


def spell_label(label: Label) -> float | str:
    """Give what a label has in common with its own text: a number, or words without case."""
    try:
        return float(str(label))
    except ValueError:
        return str(label).casefold()


def describe_labels(name: str, *, one: bool = False) -> str:
    """Say in a message whose labels an argument holds: the actual ones, or a model's."""
    noun = "label" if one else "labels"
    if name in ("y_true", "y_pred"):
        return f"{'actual' if name == 'y_true' else 'predicted'} {noun}"
    return f"{noun} predicted by the model {name!r}"


def advise_threshold(scores: Collection[float]) -> str:
    """Say where to cut scores, going by their range."""
    if min(scores) < 0:
        return "Some are negative, as logits are. Pass threshold=0 to cut them."
    if max(scores) > _MOST_PROBABILITY:
        return (
            f"They run from {min(scores):.4g} to {max(scores):.4g}. To cut them, pass as "
            "threshold= the score above which an item is positive."
        )
    return "Pass threshold=0.5 to cut them."


def check_not_scores(labels: Collection[Label], name: str, known: Collection[Label] = ()) -> None:
    """Refuse fractions as labels, unless they are among the `known` ones."""
    if scores := [round(x, 4) for x in labels if isinstance(x, float) and x not in known]:
        swap = "Swap actual and predicted. " if name == "y_true" else ""
        raise ValueError(
            f"The {describe_labels(name)} look like scores ({preview(scores, 3)}). {swap}"
            f"{advise_threshold(list(filter(is_number, labels)))} "
            "If they are labels, list them in classes."
        )


def check_label_count(labels: Collection[Label], name: str) -> None:
    """Refuse more distinct labels than there can be classes, as scores if they are fractions."""
    if len(labels) > MAX_DISTINCT:
        check_not_scores(labels, name)
        check_class_count(len(labels))


def check_class_count(count: int) -> None:
    """Refuse a matrix too large to be meant, before any memory is taken for it."""
    if count > MAX_CLASSES:
        raise ValueError(
            f"There are at least {count:,} distinct labels, and the limit is {MAX_CLASSES:,} "
            "classes. The labels may be ids or scores: pass each item's class instead."
        )
