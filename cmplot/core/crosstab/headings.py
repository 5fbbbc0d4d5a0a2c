"""The words with which people head the rows and columns of a table."""

import re
from collections.abc import Collection
from typing import Literal
from unicodedata import normalize

from cmplot.core.labels import Label, to_label

Axis = Literal["actual", "predicted"]

AXIS_WORDS: dict[Axis, str] = {
    "actual": r"actual|true|ground[\W_]*truth|truth|gt|gold|reference|observed|expected|target",
    "predicted": r"predicted|prediction|predict|pred",
}
NOUN = "(?:y|label|class|classe|category|value|id|idx|index|name|target)s?"
AXIS_NAMES = {
    axis: re.compile(rf"(?:{NOUN})?(?:{words})s?(?:{NOUN}){{0,2}}")
    for axis, words in AXIS_WORDS.items()
}
_TOTAL = re.compile(r"[\W_]*((row|col|column|grand)[\W_]*)?(all|sums?|totals?|σ|∑)[\W_]*")
_BOOLS = {"true": True, "false": False}
# A leading zero makes a code, such as 007, which is not the number 7.
_NUMBER = re.compile(r"[-+]?((0|[1-9]\d{0,30})([.,]\d+)?|\.\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)


def fold_name(text: str) -> str:
    """Give what stays of a name under slips of case, letter width and a final full stop."""
    return normalize("NFKC", text).casefold().rstrip(".")


def squash_name(name: str) -> str:
    """Give a column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", fold_name(name))


def find_axis(text: str) -> Axis | None:
    """Tell which axis a text such as "True label" names, if that is all it says."""
    key = squash_name(text)
    return next((axis for axis, form in AXIS_NAMES.items() if form.fullmatch(key)), None)


def is_total(name: Label) -> bool:
    """Tell whether a row or column is named as a total, and as nothing else."""
    return isinstance(name, str) and bool(_TOTAL.fullmatch(name.casefold()))


def parse_label(text: str) -> Label:
    """Give the number or bool that a text spells, or else the text."""
    if not _NUMBER.fullmatch(text):
        return _BOOLS.get(text.casefold(), text)
    whole = text.lstrip("+-").isdecimal()
    return int(text) if whole else to_label(float(text.replace(",", ".")))


def parse_labels(texts: Collection[Label]) -> list[Label]:
    """Read a list of classes as numbers if they all spell one, and no two the same one."""
    parsed = [parse_label(text) if isinstance(text, str) else text for text in texts]
    are_numbers = not any(isinstance(each, str) for each in parsed)
    return parsed if are_numbers and len(set(parsed)) == len(set(texts)) else list(texts)


def match_key(name: Label) -> Label:
    """Give what must be equal for a row and a column to be one class."""
    label = parse_label(name) if isinstance(name, str) else name
    return fold_name(label) if isinstance(label, str) else label


def share_a_name(index: list[Label], header: list[Label]) -> bool:
    """Tell whether any class is both a row and a column."""
    return not all(map(is_total, set(map(match_key, index)) & set(map(match_key, header))))


def count_up(names: Collection[Label]) -> bool:
    """Tell whether names count up from 0 or 1, as pandas and R number what has no names."""
    ids = [match_key(name) for name in names]
    is_run = ids in ([*range(len(ids))], [*range(1, len(ids) + 1)])
    return is_run and not any(isinstance(each, bool) for each in ids)
