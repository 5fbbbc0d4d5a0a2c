"""The words with which people head the rows and columns of a table: axes and totals."""

import re
from typing import Literal
from unicodedata import normalize

Axis = Literal["actual", "predicted"]

AXIS_WORDS: dict[Axis, str] = {
    "actual": r"actual|true|ground[\W_]*truth|truth|gt|gold|reference|observed|expected|target",
    "predicted": r"predicted|prediction|predict|pred",
}
_NOUN = "(?:y|label|class|classe|category|value|id|idx|index|name|target)s?"
AXIS_NAMES = {
    axis: re.compile(rf"(?:{_NOUN})?(?:{words})s?(?:{_NOUN}){{0,2}}")
    for axis, words in AXIS_WORDS.items()
}
_WORDS = "|".join(f"(?P<{axis}>{words})" for axis, words in AXIS_WORDS.items())
AXIS_WORD = re.compile(rf"(?<![a-z])(?:{_WORDS})s?(?![a-z])", re.IGNORECASE)
_AS = r"(?:[\W_]+(?:as|label|class)(?![a-z]))?"
_AFFIXES = [
    re.compile(rf"(?:{_WORDS}){_AS}(?:[ _.:=-]+?|(?=\d))(?P<name>[^ _.:=].*)", re.IGNORECASE),
    re.compile(rf"(?P<name>.+?)[ _.(-]+(?:{_WORDS})\)?", re.IGNORECASE),
]
_TOTAL = re.compile(r"[\W_]*((row|col|column|grand)[\W_]*)?(all|sums?|totals?|σ|∑)[\W_]*")


def loosely(text: str) -> str:
    """Give what stays of a name under slips of case, letter width and a final full stop."""
    return normalize("NFKC", text).casefold().rstrip(".")


def key_of(name: str) -> str:
    """Give a column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", loosely(name))


def axis_of(text: str) -> Axis | None:
    """Tell which axis a text such as "True label" names, if that is all it says."""
    return next((axis for axis, form in AXIS_NAMES.items() if form.fullmatch(key_of(text))), None)


def axis_in(match: re.Match[str]) -> Axis:
    """Tell which axis the word in a match of `AXIS_WORD` names."""
    return "actual" if match["actual"] else "predicted"


def without_affix(names: list[str]) -> tuple[list[str], Axis | None]:
    """Take a word such as "predicted" off the names that have it, if most do."""
    for form in _AFFIXES:
        found = [form.fullmatch(name) for name in names]
        axes = [axis_in(match) for match in found if match]
        if len(set(axes)) == 1 and len(axes) >= max(2, len(names) / 2):
            pairs = zip(found, names, strict=True)
            return [match["name"] if match else name for match, name in pairs], axes[0]
    return names, None


def is_total(name: str) -> bool:
    """Tell whether a row or column is named as a total."""
    return bool(_TOTAL.fullmatch(name.casefold()))
