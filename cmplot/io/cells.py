"""What the cells of a file mean: text, numbers and gaps."""

import math
import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from cmplot.core.labels import to_label

# What programs write for a missing value. Among numbers, what people write counts too.
NO_VALUE = re.compile(r"|N/?A|n/a|-?nan|NaN|null|NULL|<NA>|\\N|#N/A|#[A-Z/0]+[!?]")
NO_NUMBER = re.compile(rf"{NO_VALUE.pattern}|[-–—?.]|-?inf|none", re.IGNORECASE)
_AMOUNTS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?( ?%)?"
    )
    for mark, group in (".,", ",.")
}
_WIDE_NUMBER = re.compile("[０-９．，－％]+")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")


def to_text(cell: Any) -> str:
    """Give a cell as text, without the differences that a reader cannot see."""
    if isinstance(cell, str):
        text = " ".join(_INVISIBLE.sub("", cell).split())
        return normalize("NFKC" if _WIDE_NUMBER.fullmatch(text) else "NFC", text)
    value = to_label(cell)
    if isinstance(value, float):  # a typed 1.234 must never be taken for a thousand and more
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))
    return "" if value is None else str(value)


def is_amount(text: str) -> bool:
    """Tell whether a cell is a number, with either decimal mark."""
    return text.isdecimal() or any(form.fullmatch(text) for form in _AMOUNTS.values())


class AmountReader:
    """Reads all the numbers of a file with one decimal mark.

    That is the `stated` one, or else the only one that fits them all so far, or else the one
    that is `usual` in the file's format.
    """

    def __init__(self, stated: str | None, usual: str | None) -> None:
        self._marks, self._usual = [stated] if stated else list(_AMOUNTS), usual

    @property
    def mark(self) -> str | None:
        """The decimal mark, or None while nothing shows it."""
        return self._marks[0] if len(self._marks) == 1 else self._usual

    def parse(self, texts: Iterable[str]) -> dict[str, float]:
        """Give the value of each text that is a number."""
        numbers = [text for text in dict.fromkeys(texts) if is_amount(text)]
        marked = [text for text in numbers if "." in text or "," in text]
        for text in marked:
            if not (fitting := [mark for mark in self._marks if _AMOUNTS[mark].fullmatch(text)]):
                raise ValueError(
                    f"The number {text!r} does not go with {self._marks[0]!r} as the decimal mark. "
                    "Write all the numbers one way."
                )
            self._marks = fitting
        if marked and self.mark is None:
            point, comma = (_parse_amount(marked[0], mark) for mark in ".,")
            raise ValueError(
                f'The number {marked[0]!r} is {point:g} with decimal="." and {comma:g} with '
                'decimal=",", and no other number shows which is meant. Pass one of them.'
            )
        return {text: _parse_amount(text, self.mark or ".") for text in numbers}


def _parse_amount(text: str, mark: str) -> float:
    number = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
    return number / 100 if text.endswith("%") else number


def parse_score(cell: Any) -> float:
    """Read a score, which has no thousands, so a comma is its decimal mark. NaN if it is none."""
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        text = to_text(cell).replace(",", ".")
        return _parse_amount(text, ".") if _AMOUNTS["."].fullmatch(text) else math.nan
