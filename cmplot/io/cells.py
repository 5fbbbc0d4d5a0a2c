"""Convert the cells of a file to clean text or to numbers."""

import math
import re
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from cmplot.core.labels import to_label

# What programs write for a missing value.
MISSING_VALUE = re.compile(r"|N/?A|n/a|-?nan|NaN|null|NULL|<NA>|\\N|#N/A|#[A-Z/0]+[!?]")
# Among numbers, what people write for one counts too.
MISSING_NUMBER = re.compile(rf"{MISSING_VALUE.pattern}|[-–—?.]|-?inf|none", re.IGNORECASE)
# A number with each decimal mark, with optional thousands separators, exponent and percent sign.
_NUMBER_FORMATS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{thousands} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d+)?( ?%)?"
    )
    for mark, thousands in (".,", ",.")
}
_FULL_WIDTH_NUMBER = re.compile("[０-９．，－％]+")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")
_MAX_INT_DIGITS = 18  # these fit an int64


def clean_text(cell: Any) -> str:
    """Return a cell as text, without differences of spacing or encoding that nobody can see."""
    if isinstance(cell, str):
        if cell.isascii() and cell.isalnum():
            return cell
        text = " ".join(_INVISIBLE.sub("", cell).split())
        return normalize("NFKC" if _FULL_WIDTH_NUMBER.fullmatch(text) else "NFC", text)
    value = to_label(cell)
    if isinstance(value, float):  # 1.234 is written 1.2340, so that it cannot be read as 1234
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))
    return "" if value is None else str(value)


def is_numeral(text: str) -> bool:
    """Return True if the text is a number, with either decimal mark."""
    return text.isdecimal() or any(form.fullmatch(text) for form in _NUMBER_FORMATS.values())


def parse_score(cell: Any) -> float:
    """Return a cell as a score, or NaN. Scores have no thousands, so a comma is a decimal mark."""
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        text = clean_text(cell).replace(",", ".")
        return _parse_number(text, ".") if _NUMBER_FORMATS["."].fullmatch(text) else math.nan


class NumberParser:
    """Parse the counts or weights of one file, all with the same decimal mark.

    The mark is the `stated` one; or else the only one that fits every number so far; or else the
    `default` of the file's format.
    """

    def __init__(self, stated: str | None, default: str | None) -> None:
        self._possible_marks = [stated] if stated else list(_NUMBER_FORMATS)
        self._default = default

    @property
    def mark(self) -> str | None:
        """The decimal mark, or None while nothing shows it."""
        return self._possible_marks[0] if len(self._possible_marks) == 1 else self._default

    def parse(self, texts: Iterable[str]) -> dict[str, float]:
        """Return the value of each text that is a number. Integers stay exact."""
        numerals = list(filter(is_numeral, dict.fromkeys(texts)))
        with_marks = [text for text in numerals if "." in text or "," in text]
        for text in with_marks:
            fitting = [m for m in self._possible_marks if _NUMBER_FORMATS[m].fullmatch(text)]
            if not fitting:
                raise ValueError(
                    f"The number {text!r} does not go with {self.mark!r} as the decimal mark. "
                    "Write all the numbers one way."
                )
            self._possible_marks = fitting
        if with_marks and self.mark is None:
            point, comma = (_parse_number(with_marks[0], mark) for mark in ".,")
            raise ValueError(
                f'The number {with_marks[0]!r} is {point:g} with decimal="." and {comma:g} with '
                'decimal=",", and no other number shows which is meant. Pass one of them.'
            )
        return {text: _parse_number(text, self.mark or ".") for text in numerals}


def _parse_number(text: str, mark: str) -> float:
    digits = re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", ".")
    number = int(digits) if digits.isdecimal() and len(digits) <= _MAX_INT_DIGITS else float(digits)
    return number / 100 if text.endswith("%") else number
