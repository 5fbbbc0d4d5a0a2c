"""What makes two labels the same, and the order that labels come in."""

import re
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from cmplot.core.arrays import is_missing
from cmplot.core.messages import preview

Label: TypeAlias = Any

MAX_CLASSES = 25_000
ROLES = {"y_true": "actual", "y_pred": "predicted"}

# A minus counts as a sign only at the start, so that "class-2" comes before "class-10".
_NUMBER = re.compile(r"(^-?\d+(?:\.\d+)?$|^-\d+|\d+)")


def to_label(label: Any) -> Label:
    """Give a label's plain Python form: 1.0 is 1, bytes are text, and a missing one is None."""
    if type(label) in (int, str, bool):
        return label
    if isinstance(label, np.datetime64 | np.timedelta64):
        return None if np.isnat(label) else label
    if isinstance(label, Enum) and isinstance(label, int | str):
        label = label.value
    elif getattr(label, "ndim", None) == 0:  # a numpy scalar, or a tensor of one value
        label = label.item()
    if is_missing(label):
        return None
    if isinstance(label, bytes):
        return label.decode(errors="backslashreplace")
    if isinstance(label, Real | Decimal) and not isinstance(label, bool):
        return int(label) if float(label).is_integer() else float(label)  # type: ignore[arg-type]
    return label


def is_number(label: Label) -> bool:
    """Tell whether a canonical label is a number, bools included."""
    return isinstance(label, int | float)


def natural_order(labels: Collection[Label]) -> list[Label]:
    """Sort labels so that 2 comes before 10, also inside text."""
    kinds = set(map(type, labels))
    if kinds <= {int, float, bool}:
        # True beside 2 is the number 1.
        return sorted(labels if kinds == {bool} else (label + 0 for label in labels))
    return sorted(labels, key=_natural_key)


def _natural_key(label: Label) -> tuple[list[str | float], str]:
    parts: list[Any] = _NUMBER.split(str(label).casefold())
    parts[1::2] = map(float, parts[1::2])
    return parts, str(label)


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


def check_not_scores(labels: Iterable[Label], name: str) -> None:
    """Refuse fractions as labels."""
    if scores := [round(label, 4) for label in labels if isinstance(label, float)]:
        mend = (
            "Pass threshold=0.5 to cut them."
            if name == "y_pred"
            else "Swap actual and predicted, and pass threshold=0.5."
        )
        raise ValueError(
            f"The {ROLES[name]} labels look like scores ({preview(scores, 3)}). {mend} "
            "If they are labels, list them in classes."
        )


def check_label_count(labels: Collection[Label], name: str) -> None:
    """Refuse more distinct labels than there can be classes, as scores if they are fractions."""
    if len(labels) > MAX_CLASSES:
        check_not_scores(labels, name)
        check_class_count(len(labels))


def check_class_count(count: int) -> None:
    """Refuse a matrix too large to be meant, before any memory is taken for it."""
    if count > MAX_CLASSES:
        raise ValueError(
            f"There are at least {count:,} distinct labels, and the limit is {MAX_CLASSES:,} "
            "classes. The labels may be ids or scores: pass each item's class instead."
        )
