"""Find out from a saved matrix's own words whether its rows are actual or predicted."""

import re
from collections.abc import Iterator

from cmplot.core.messages import preview
from cmplot.io.headers import AXIS_WORDS, Axis, axis_of

OTHER: dict[Axis, Axis] = {"actual": "predicted", "predicted": "actual"}
# A hint is what the rows are, and the text that says so.
Hint = tuple[Axis, str]

_WORDS = "|".join(f"(?P<{axis}>{words})" for axis, words in AXIS_WORDS.items())
_WORD = re.compile(rf"(?<![a-z])(?:{_WORDS})s?(?![a-z])", re.IGNORECASE)
_NOUN = r"(?:[\W_]+(?:as|label|class)(?![a-z]))?"
_AFFIXES = [
    re.compile(rf"(?:{_WORDS}){_NOUN}(?:[ _.:=-]+?|(?=\d))(?P<name>[^ _.:=].*)", re.IGNORECASE),
    re.compile(rf"(?P<name>.+?)[ _.(-]+(?:{_WORDS})\)?", re.IGNORECASE),
]
_ROWS, _COLUMNS = r"(?P<rows>\brows?\b|↓)", r"\bcol(?:umn)?s?\b|→|->"
_SIDE = re.compile(f"{_ROWS}|{_COLUMNS}", re.IGNORECASE)


def _axis(match: re.Match[str]) -> Axis:
    return "actual" if match["actual"] else "predicted"


def without_affix(names: list[str]) -> tuple[list[str], Axis | None]:
    """Take a word such as "predicted" off the names that have it, if most do."""
    for form in _AFFIXES:
        found = [form.fullmatch(name) for name in names]
        axes = [_axis(match) for match in found if match]
        if len(set(axes)) == 1 and len(axes) >= max(2, len(names) / 2):
            pairs = zip(found, names, strict=True)
            return [match["name"] if match else name for match, name in pairs], axes[0]
    return names, None


def _stated(text: str) -> Hint | None:
    """Read "rows: predicted", "Predicted →" and the like, pairing words and sides in order."""
    words, sides = list(_WORD.finditer(text)), list(_SIDE.finditer(text))
    if not words or not sides or len(words) != len(sides):
        return None
    return (_axis(words[0]) if sides[0]["rows"] else OTHER[_axis(words[0])]), text


def text_hints(above: list[list[str]], corner: str, beside: list[str]) -> Iterator[Hint]:
    """Yield what the rows above a matrix, its corner and any title of its index say."""
    titles = [text for text in beside if axis_of(text)]
    for text in titles:
        yield axis_of(text) or "actual", text
    for row in above:
        if hint := _stated(" ".join(row).strip()):
            yield hint
    named = [
        (at, axis, text)
        for row in above[-1:]
        for at, text in enumerate(row)
        if (axis := axis_of(text))
    ]
    if len({axis for _, axis, _ in named}) == 1:
        yield OTHER[named[0][1]], named[0][2]
    elif named and not named[0][0]:  # one over the index, the other over the columns
        yield named[0][1], named[0][2]
    if hint := _stated(corner):
        yield hint
    elif first := _WORD.search(corner):
        # A printed pandas table has the columns' title in the corner, and the rows' beneath it.
        alone = len(_WORD.findall(corner)) == 1
        yield (OTHER[_axis(first)] if titles and alone else _axis(first)), corner


def settle(hints: list[Hint], stated: Axis | None) -> tuple[Axis, str]:
    """Give what the rows are, and why."""
    if stated is not None:
        return stated, "as given"
    if len(dict(hints)) > 1:
        raise ValueError(
            f"Its labels ({preview(dict(hints).values())}) disagree on what the rows are. "
            'Pass rows="actual" or rows="predicted".'
        )
    return (hints[0][0], f"from {hints[0][1]!r}") if hints else ("actual", "by convention")
