"""What the cells of a file mean: text, numbers and labels."""

import math
import re
from collections.abc import Collection, Iterable
from typing import Any
from unicodedata import normalize

from cmplot.core.labels import Label, to_label
from cmplot.core.matrix import ConfusionMatrix

_MISSING = re.compile(r"|[-–—?.]|-?inf|#?n/?a|-?nan|null|none|<na>|#[a-z/0]+[!?]", re.IGNORECASE)
_BOOLS = {"true": True, "false": False}
# A leading zero makes a code, such as 007, which is not the number 7.
_LABEL_NUMBER = re.compile(r"[-+]?((0|[1-9]\d*)([.,]\d+)?|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_AMOUNTS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?( ?%)?"
    )
    for mark, group in (".,", ",.")
}
_SCORE = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?( ?%)?")
_WIDE_NUMBER = re.compile("[０-９．，－％]+")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")


def text_of(cell: Any) -> str:
    """Give a cell as text, without the differences that a reader cannot see."""
    if isinstance(cell, str):
        text = " ".join(_INVISIBLE.sub("", cell).split())
        return normalize("NFKC" if _WIDE_NUMBER.fullmatch(text) else "NFC", text)
    value = to_label(cell)
    if value is None:
        return ""
    if isinstance(value, float):
        # A typed 1.234 must never be taken for a thousand and more.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))
    return str(value)


def is_blank(text: str) -> bool:
    """Tell whether a cell that should hold a number says that it has none."""
    return bool(_MISSING.fullmatch(text))


def is_amount(text: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark."""
    return any(form.fullmatch(text) for form in _AMOUNTS.values())


def label_number(text: str) -> Label:
    """Give the number or bool that a label spells, or None."""
    if not _LABEL_NUMBER.fullmatch(text):
        return _BOOLS.get(text.casefold())
    whole = text.lstrip("+-").isdecimal()
    return int(text) if whole else to_label(float(text.replace(",", ".")))


def typed_labels(texts: Collection[str]) -> dict[str, Label]:
    """Read one column's labels: as numbers if they all are, else as text. Missing is None."""
    numbers = {text: label_number(text) for text in texts}
    others = [text for text, number in numbers.items() if number is None]
    if len(others) < len(numbers) and all(map(is_blank, others)):
        return numbers
    return {text: text or None for text in texts}


def meaning(text: str) -> Label:
    """Give the number or bool that a label spells, or else its text."""
    return text if (number := label_number(text)) is None else number


def as_label(given: Any, labels: Iterable[Label]) -> Label:
    """Read a class that the user typed the way the file's own cells were read."""
    if not isinstance(given, str):
        return given
    text = text_of(given)
    return text if any(isinstance(label, str) for label in labels) else meaning(text)


def as_class(cm: ConfusionMatrix, text: str) -> Label:
    """Read a class typed as text, which may be its name or its id."""
    return text if cm.find(text) is not None else meaning(text)


def score_of(cell: Any) -> float:
    """Read a score, which has no thousands, so a comma is its decimal mark. NaN if it is none."""
    try:
        return float(cell)
    except (TypeError, ValueError):
        text = text_of(cell)
        return _amount(text.replace(",", "."), ".") if _SCORE.fullmatch(text) else math.nan


class Amounts:
    """Reads counts and weights, and settles once a file whether 1.200 is above a thousand.

    Parameters
    ----------
    stated
        The decimal mark that the user gave.
    usual
        The one that goes with the file's format, taken only where the numbers allow both.
    """

    def __init__(self, stated: str | None, usual: str | None) -> None:
        self._marks = [stated] if stated else list(_AMOUNTS)
        self._usual = usual

    def read(self, texts: Iterable[str]) -> dict[str, float]:
        """Give the value of each text, all of which pass `is_amount`."""
        marked = []
        values: dict[str, float] = {}
        for text in dict.fromkeys(texts):
            if text.isdecimal():
                values[text] = int(text)
                continue
            marked.append(text)
            if not (fitting := [m for m in self._marks if _AMOUNTS[m].fullmatch(text)]):
                raise ValueError(
                    f"The number {text!r} does not go with {self._marks[0]!r} as the decimal mark. "
                    "Write all the numbers one way."
                )
            self._marks = fitting
        if len(self._marks) > 1 and (open_ := [t for t in marked if "." in t or "," in t]):
            if self._usual is None:
                point, comma = (_amount(open_[0], mark) for mark in ".,")
                raise ValueError(
                    f'The number {open_[0]!r} is {point:g} with decimal="." and {comma:g} with '
                    'decimal=",", and no other number shows which is meant. Pass one of them.'
                )
            self._marks = [self._usual]
        return values | {text: _amount(text, self._marks[0]) for text in marked}


def _amount(text: str, mark: str) -> float:
    number = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    return number / 100 if text.endswith("%") else number
