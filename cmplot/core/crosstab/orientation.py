"""Find out from a table's own words whether its rows are actual or predicted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cmplot.core.crosstab.headings import AXIS_WORDS, Axis, share_a_name, squash_name
from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.labels import Label
from cmplot.utils.messages import preview

_OTHER: dict[Axis, Axis] = {"actual": "predicted", "predicted": "actual"}
_WORDS = "|".join(f"(?P<{axis}>{words})" for axis, words in AXIS_WORDS.items())
AXIS_WORD = re.compile(rf"(?<![a-z])(?:{_WORDS})s?(?![a-z])", re.IGNORECASE)
_SIDE = re.compile(r"(?P<rows>\brows?\b|↓)|\bcol(?:umn)?s?\b|→|->", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\\/|×]|[ _](?:vs?\.?|x|by)[ _]", re.IGNORECASE)
_QUALIFIER = re.compile("|y|model|models")  # any other word before "predicted" may name the rows
_AS = r"(?:[\W_]+(?:as|label|class)(?![a-z]))?"
_AFFIXES = [
    re.compile(rf"(?:{_WORDS}){_AS}(?:[ _.:=-]+?|(?=\d))(?P<name>[^ _.:=].*)", re.IGNORECASE),
    re.compile(rf"(?P<name>.+?)[ _.(-]+(?:{_WORDS})\)?", re.IGNORECASE),
]
# Any other word may be part of a class's name, as in "on-target" and "half-true".
_SURE_AFFIX = re.compile(r"^true|actual|pred", re.IGNORECASE)
_ASK = 'Pass rows="actual" or rows="predicted".'


class Hint(NamedTuple):
    """What a table's rows are, and the text that says so."""

    rows: Axis
    text: str


def find_rows(table: LabelledTable) -> Hint | None:
    """Give what a table's titles, notes and names say that its rows are, if they say it."""
    hints = dict([*_read_titles(table), *strip_affixes(table)[1]])
    if len(hints) > 1:
        raise ValueError(
            f"The table's labels ({preview(hints.values())}) disagree on what its rows are. {_ASK}"
        )
    return Hint(*hints.popitem()) if hints else None


def strip_affixes(table: LabelledTable) -> tuple[LabelledTable, list[Hint]]:
    """Take a word such as "predicted" off the names of each side that has it on all of them."""
    if share_a_name(table.index, table.header):
        return table, []
    (index, down), (header, across) = _strip_affix(table.index), _strip_affix(table.header)
    if not share_a_name(index, header):  # nothing confirms that the words are no part of a name
        if not (down and _SURE_AFFIX.search(down.text)):
            index, down = table.index, None
        if not (across and _SURE_AFFIX.search(across.text)):
            header, across = table.header, None
    hints = [down] if down else []
    hints += [Hint(_OTHER[across.rows], across.text)] if across else []
    from_text = table.from_text or bool(hints)
    return replace(table, index=index, header=header, from_text=from_text), hints


def strip_word(name: str) -> str:
    """Give one name without any word such as "predicted" before or after it."""
    return next((found["name"] for form in _AFFIXES if (found := form.fullmatch(name))), name)


def _strip_affix(names: list[Label]) -> tuple[list[Label], Hint | None]:
    """Strip one side. Its last names may lack the word, since margins do."""
    for form in _AFFIXES:
        found = [match for name in names if (match := form.fullmatch(str(name)))]
        rest = names[len(found) :]
        in_front = [match.string for match in found] == names[: len(found)]
        if in_front and len(found) >= max(2, len(rest)) and len(set(map(_get_axis, found))) == 1:
            stripped = [match["name"] for match in found]
            return [*stripped, *rest], Hint(_get_axis(found[0]), found[0].string)
    return names, None


def _get_axis(match: re.Match[str]) -> Axis:
    return "actual" if match["actual"] else "predicted"


def _read_titles(table: LabelledTable) -> Iterator[Hint]:
    for note in table.notes:
        if rows := _read_statement(note):
            yield Hint(rows, note)
    if len(words := list(AXIS_WORD.finditer(table.top))) == 1:
        yield Hint(_OTHER[_get_axis(words[0])], table.top)
    if rows := _read_statement(table.corner) or _read_corner(table.corner, bool(table.top)):
        yield Hint(rows, table.corner)


def _read_statement(text: str) -> Axis | None:
    """Read "rows: predicted", "Predicted →" and the like, pairing words and sides in order."""
    words, sides = list(AXIS_WORD.finditer(text)), list(_SIDE.finditer(text))
    if not words or len(words) != len(sides):
        return None
    return _get_axis(words[0]) if sides[0]["rows"] else _OTHER[_get_axis(words[0])]


def _read_corner(corner: str, has_top: bool) -> Axis | None:
    """Read a corner, which names the rows, or the rows and then the columns."""
    if not (word := AXIS_WORD.search(corner)):
        return None
    before, axis = corner[: word.start()].casefold(), _get_axis(word)
    if _SEPARATOR.search(before):
        return _OTHER[axis]
    if squash_name(corner) == "labelprediction" and not has_top:  # Spark names both sides so
        return "actual"
    is_plain = _QUALIFIER.fullmatch(squash_name(before)) and not _SIDE.search(corner)
    if axis == "predicted" and not (is_plain or has_top):
        raise ValueError(
            f"The table's corner {corner!r} may name its rows, or both of its sides. {_ASK}"
        )
    return axis
