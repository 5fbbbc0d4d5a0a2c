"""Interpret the names of rows and columns.

Keys are cached, because each of a file's first rows is tried as its header.
"""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

from cmplot.core.labels import MAX_CLASSES, Label, to_label

Axis = Literal["actual", "predicted"]

AXIS_WORDS: dict[Axis, str] = {
    "actual": r"actual|true|ground[\W_]*truth|truth|gt|gold|reference|observed|expected|target",
    "predicted": r"predicted|prediction|predict|pred",
}
# Nouns that fit either axis, as in "true label" and "y_pred".
NEUTRAL_NOUN = "(?:y|label|class|classe|category|value|id|idx|index|name|target)s?"
AXIS_NAMES = {
    axis: re.compile(rf"(?:{NEUTRAL_NOUN})?(?:{words})s?(?:{NEUTRAL_NOUN}){{0,2}}")
    for axis, words in AXIS_WORDS.items()
}
_TOTAL = re.compile(r"[\W_]*((row|col|column|grand)[\W_]*)?(all|sums?|totals?|σ|∑)[\W_]*")
_BOOLS = {"true": True, "false": False}
# No leading zeros: 007 is a code, not the number 7.
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d{0,30})([.,]\d+)?|\.\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)


def fold_case(text: str) -> str:
    """Remove differences of case, character width and spacing, and any final full stop."""
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".")


@lru_cache(MAX_CLASSES)
def name_key(name: str) -> str:
    """Return a heading in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", fold_case(name))


def find_axis(text: str) -> Axis | None:
    """Return the axis that a heading such as "True label" names, if that is all it says."""
    key = name_key(text)
    return next((axis for axis, pattern in AXIS_NAMES.items() if pattern.fullmatch(key)), None)


def is_total(name: Label) -> bool:
    """Return True for a heading such as "Total", "All" or "row sums"."""
    return isinstance(name, str) and bool(_TOTAL.fullmatch(name.casefold()))


def parse_label(text: str) -> Label:
    """Convert text to a number or a bool if it is one, and otherwise return it unchanged."""
    if not _NUMBER.fullmatch(text):
        return _BOOLS.get(text.casefold(), text)
    is_integer = text.lstrip("+-").isdecimal()
    return int(text) if is_integer else to_label(float(text.replace(",", ".")))


def parse_labels(texts: Collection[Label]) -> list[Label]:
    """Convert class names to numbers, if all of them are numbers and they stay distinct."""
    parsed = [parse_label(text) if isinstance(text, str) else text for text in texts]
    are_numbers = not any(isinstance(label, str) for label in parsed)
    return parsed if are_numbers and len(set(parsed)) == len(set(texts)) else list(texts)


@lru_cache(MAX_CLASSES, typed=True)
def match_key(name: Label) -> Label:
    """Return a key that is equal for the row and the column of one class."""
    label = parse_label(name) if isinstance(name, str) else name
    return fold_case(label) if isinstance(label, str) else label


def share_a_name(index: list[Label], header: list[Label]) -> bool:
    """Return True if some class, other than a total, is both a row and a column."""
    return not all(map(is_total, set(map(match_key, index)) & set(map(match_key, header))))


def is_numbering(names: Collection[Label]) -> bool:
    """Return True if names count up from 0 or 1, as pandas and R number unnamed rows."""
    ids = [match_key(name) for name in names]
    counts_up = ids in ([*range(len(ids))], [*range(1, len(ids) + 1)])
    return counts_up and not any(isinstance(each, bool) for each in ids)
