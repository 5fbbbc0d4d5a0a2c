"""When two labels are the same, the order that labels come in, and how many there may be.

Two labels are the same if `to_label` makes them equal. Nothing else joins labels: where two
different labels look like one, the checks in this module raise an error instead.
"""

import re
from collections.abc import Collection, Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from numbers import Real
from operator import length_hint
from typing import Any, TypeAlias
from unicodedata import is_normalized, normalize

import numpy as np

from cmplot.utils.arrays import is_missing, to_array, to_sequence
from cmplot.utils.messages import preview

Label: TypeAlias = Any

MAX_CLASSES = 25_000
# One column may hold more values than that, since some are ignored or are invalid answers.
MAX_DISTINCT = 2 * MAX_CLASSES
# Rounding takes some probabilities a little over 1.
_MAX_PROBABILITY = 1.01

# A minus counts as a sign only at the start, so that "class-2" comes before "class-10".
_NUMBER = re.compile(r"(^-?\d+(?:\.\d+)?$|^-\d+|\d+)")
_EDGE = r"\s*([-+]?(?:inf|\d+(?:\.\d+)?(?:e[-+]?\d+)?))\s*"
_BIN = re.compile(rf"[(\[]{_EDGE},{_EDGE}[)\]]")  # as pandas and R write one: (-5.0, 0.5]
# What str() makes of a label in a tensor, a list or bytes; Hugging Face's and fastText's prefixes.
_WRAPPED = re.compile(
    r"""(?:[\w.]*[(\[{]+|b?(?=['"])|LABEL_|__label__)['"]?(.+?)['"]?[)\]}]*(?:, \w+=.*)?"""
)


def to_label(value: Any) -> Label:
    """Return the plain Python form of a label, which equal values of other types share.

    1.0 becomes 1, bytes become text, midnight becomes its date, and NaN becomes None. Text is
    put in Unicode's composed form (NFC), so that "é" is one label however it was typed.
    """
    if type(value) in (int, bool) or (type(value) is str and value.isascii()):
        return value
    if isinstance(value, np.datetime64 | np.timedelta64):
        return _to_python_time(value)
    if isinstance(value, Enum) and isinstance(value, int | str):
        value = value.value
    elif getattr(value, "ndim", None) == 0:  # a numpy scalar, or a tensor of one value
        value = value.item()
    if is_missing(value):
        return None
    if isinstance(value, datetime) and value == datetime.combine(value.date(), time()):
        return value.date()
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return normalize("NFC", value)
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return int(value) if float(value).is_integer() else float(value)  # type: ignore[arg-type]
    return value


def _to_python_time(value: Any) -> Label:
    if np.datetime_data(value.dtype)[0] == "ns":  # finer than Python's own types
        rounded = value.astype(f"{value.dtype.kind}8[us]")
        value = rounded if rounded == value else value
    plain = value.item()  # an int if Python has no type that holds the value
    return value if isinstance(plain, int) else to_label(plain)


def is_number(label: Label) -> bool:
    """Return True if a label in plain form is a number or a bool."""
    return isinstance(label, int | float)


def are_plain(values: Collection[Any]) -> bool:
    """Return True if the values are all ids or all text, and `to_label` would change none."""
    types = set(map(type, values))
    return types == {int} or (types == {str} and is_normalized("NFC", "\n".join(values)))


def is_blank(label: Label) -> bool:
    """Return True for text that is empty or only white space, which counts as missing."""
    return isinstance(label, str) and not label.strip()


def enum_names(value: Any) -> dict[Label, str]:
    """Return ``{label: name}`` for the whole Enum that a value belongs to, or an empty dict."""
    return {to_label(each): each.name for each in type(value)} if isinstance(value, Enum) else {}


def read_labels(values: Any, name: str) -> list[Label]:
    """Return the sequence of labels or names in the argument `name`, in plain form."""
    values = to_sequence(values, name)
    check_class_count(length_hint(values))
    if not isinstance(values, list | tuple | range):
        array = to_array(values, name)
        values = list(array) if array.dtype.kind in "mM" else array.tolist()
    labels = [to_label(value) for value in values]
    if not labels:
        raise ValueError(f"{name} is empty. Give at least one class.")
    for at, label in enumerate(labels):
        if label is None:
            raise ValueError(f"{name} has a missing value at position {at}. Give it a name.")
        if label.__hash__ is None:
            raise TypeError(f"{name} must be flat, but holds {label!r}. Give one value per class.")
    return labels


def read_ignore(ignore: Any) -> set[Label]:
    """Return the labels in the argument `ignore`, which may be None, one label or several."""
    if ignore is None:
        return set()
    if isinstance(ignore, list | tuple | set | frozenset | range):
        check_class_count(len(ignore))
        return set(map(to_label, ignore))
    return set(read_labels(ignore, "ignore")) if getattr(ignore, "ndim", 0) else {to_label(ignore)}


def natural_order(labels: Collection[Label]) -> list[Label]:
    """Sort labels so that 2 comes before 10, also inside text."""
    types = set(map(type, labels))
    if types <= {int, float, bool}:
        # Adding 0 turns True into 1, so that bools among numbers are shown as numbers.
        return sorted(labels if len(types) == 1 else (label + 0 for label in labels))
    if types == {str}:
        return sorted(labels, key=_natural_key)
    if len(types) == 1 and issubclass(types.pop(), timedelta | np.timedelta64):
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
    """Return the union of several lists of labels, keeping their order as far as possible."""
    union = list(dict.fromkeys(label for order in orders for label in order))
    for order in orders:
        if len(order) == len(union):
            return list(order)
    if all(list(order) == natural_order(order) for order in orders):
        return natural_order(union)
    return union


def check_one_kind(labels: Collection[Label], description: str) -> None:
    """Raise TypeError if numbers are mixed with text, as 1 and "1" could be one class or two."""
    types = set(map(type, labels))
    if str in types and not types.isdisjoint((int, float, bool)):
        number = next(label for label in labels if is_number(label))
        text = next(label for label in labels if isinstance(label, str))
        raise TypeError(
            f"{description} mix numbers and text: {number!r} ({type(number).__name__}) and "
            f"{text!r} (str). Write them all as numbers, or all as text."
        )


def check_not_converted(first: Collection[Label], second: Collection[Label]) -> None:
    """Raise TypeError if one side holds numbers, dates or Enum members, and the other as text."""
    for values, others in ((first, second), (second, first)):
        for member in (value for value in values if isinstance(value, Enum)):
            for part in ("name", "value"):
                if any(getattr(member, part) == other for other in others):
                    raise TypeError(
                        f"The labels mix members of an Enum and their {part}s: {member} and "
                        f"{getattr(member, part)!r}. Convert one side."
                    )
        by_key = {_loose_key(value): value for value in values if not isinstance(value, str)}
        for text in others if by_key else ():
            if isinstance(text, str) and (value := by_key.get(_loose_key(text))) is not None:
                raise TypeError(
                    f"The labels mix {'numbers' if is_number(value) else 'values'} and text: "
                    f"{value!r} ({type(value).__name__}) and {text!r} (str). Convert one side."
                )


def check_not_rewritten(actual: Collection[Label], predicted: Collection[Label]) -> None:
    """Raise ValueError if two sides differ only in notation, such as 1 and "tensor(1)"."""
    by_key = {_unwrap(label): label for label in actual}
    for label in predicted:
        if (twin := by_key.get(_unwrap(label), label)) != label:
            raise ValueError(
                f"No label is both actual and predicted, but {twin!r} and {label!r} seem to be one "
                "label, written in two ways. Write both sides alike, with .item() for a tensor; "
                "or, if they differ, list every label in classes=."
            )


def _unwrap(label: Label) -> Decimal | str:
    text = str(label).strip()
    text = found[1] if (found := _WRAPPED.fullmatch(text)) else text
    return text if text.isalpha() and len(text) == 1 else _loose_key(text)  # "a" is not "A"


def _loose_key(label: Label) -> Decimal | str:
    """Return a key that a label shares with its own text, in any case or number format."""
    try:
        number = Decimal(str(label))  # unlike a float, it keeps large ids apart
    except ArithmeticError:
        return str(label).casefold()
    return str(label).casefold() if number.is_nan() else number


def describe_labels(name: str, *, singular: bool = False) -> str:
    """Return what messages call the labels of the argument `name`."""
    noun = "label" if singular else "labels"
    if name in ("y_true", "y_pred"):
        return f"{'actual' if name == 'y_true' else 'predicted'} {noun}"
    return f"{noun} predicted by the model {name!r}"


def advise_threshold(scores: Collection[float]) -> str:
    """Return a sentence that suggests a threshold for scores in this range."""
    if min(scores) < 0:
        return "Some are negative, as logits are. Pass threshold=0 to turn them into labels."
    if max(scores) > _MAX_PROBABILITY:
        return (
            f"They run from {min(scores):.4g} to {max(scores):.4g}. Pass as threshold= the score "
            "above which an item is positive."
        )
    return "Pass threshold=0.5 to turn them into labels."


def check_not_scores(labels: Collection[Label], name: str, known: Collection[Label] = ()) -> None:
    """Raise ValueError if there are fractions among the labels, other than the `known` ones."""
    if scores := [round(x, 4) for x in labels if isinstance(x, float) and x not in known]:
        swap = "Swap actual and predicted. " if name == "y_true" else ""
        raise ValueError(
            f"The {describe_labels(name)} look like scores ({preview(scores, 3)}). {swap}"
            f"{advise_threshold(list(filter(is_number, labels)))} "
            "If they are labels, list them in classes."
        )


def check_label_count(labels: Collection[Label], name: str) -> None:
    """Raise ValueError if one column has more than `MAX_DISTINCT` different values."""
    if len(labels) > MAX_DISTINCT:
        check_not_scores(labels, name)
        raise ValueError(
            f"There are more than {MAX_DISTINCT:,} different {describe_labels(name)}. The limit is "
            f"{MAX_CLASSES:,} classes, and {MAX_DISTINCT:,} different values in a column. The "
            "labels may be ids or scores, or free text: pass each item's class instead."
        )


def check_class_count(count: int) -> None:
    """Raise ValueError if there are too many classes, before memory is allocated for them."""
    if count > MAX_CLASSES:
        raise ValueError(
            f"There are at least {count:,} distinct labels, and the limit is {MAX_CLASSES:,} "
            "classes. The labels may be ids or scores: pass each item's class instead."
        )
