"""Decide from a table's own words whether its rows are actual or predicted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from cmplot.core.crosstab.labelled import LabelledTable
from cmplot.core.crosstab.names import AXIS_WORDS, Axis, match_key, name_key, share_a_name
from cmplot.core.labels import Label
from cmplot.utils.messages import preview

_OPPOSITE: dict[Axis, Axis] = {"actual": "predicted", "predicted": "actual"}
_WORDS = "|".join(f"(?P<{axis}>{words})" for axis, words in AXIS_WORDS.items())
AXIS_WORD = re.compile(rf"(?<![a-z])(?:{_WORDS})s?(?![a-z])", re.IGNORECASE)
_SIDE = re.compile(r"(?P<rows>\brows?\b|↓)|\bcol(?:umn)?s?\b|→|->", re.IGNORECASE)
_SEPARATOR = re.compile(r"[\\/|×]|[ _](?:vs?\.?|x|by)[ _]", re.IGNORECASE)
# A pivot table's "Count of actual" describes the cells, not a side.
_AGGREGATE = re.compile(r"\b(count\w*|sum|average|number)( of | - )\S+( labels?\b)?", re.IGNORECASE)

# A word before or after a class's name: "pred_cat", "predicted.as.cat", "true0", "cat (actual)".
_PREFIX = re.compile(
    r"(?P<word>(?:ground[\W_]*)?[^\W\d_]+)(?:[\W_]+(?:as|label|class)(?![a-z]))?"
    r"(?:[ _.:=-]+?|(?=\d))(?P<name>[^ _.:=].*)",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"(?P<name>.+?)[ _.(-]+(?P<word>(?:ground[\W_]*)?[^\W\d_]+)\)?", re.IGNORECASE)
# Other axis words also occur in real class names, such as "on-target" and "half-true".
_UNMISTAKABLE = re.compile(r"^true|actual|pred", re.IGNORECASE)
_ASK_FOR_ROWS = 'Pass rows="actual" or rows="predicted".'


class Orientation(NamedTuple):
    """What a table's rows are, and the text that says so."""

    rows: Axis
    evidence: str


class _Side(NamedTuple):
    """The names of one side without their common word, and the axis that the word names."""

    names: list[Label]
    axis: Axis | None = None
    example: str = ""


def find_orientation(table: LabelledTable) -> Orientation | None:
    """Return what the table's titles, notes and names say about its rows, or None."""
    found = dict([*_read_titles(table), *_read_affixes(table)])
    if len(found) > 1:
        raise ValueError(
            f"The table's labels ({preview(found.values())}) disagree on what its rows are. "
            + _ASK_FOR_ROWS
        )
    return Orientation(*found.popitem()) if found else None


def strip_affixes(table: LabelledTable) -> LabelledTable:
    """Remove a word such as "predicted" from the names of each side that has it throughout."""
    rows, columns = _split_affixes(table)
    from_text = table.from_text or bool(rows.axis or columns.axis)
    return replace(table, index=rows.names, header=columns.names, from_text=from_text)


def _read_affixes(table: LabelledTable) -> Iterator[Orientation]:
    rows, columns = _split_affixes(table)
    if rows.axis:
        yield Orientation(rows.axis, rows.example)
    if columns.axis:
        yield Orientation(_OPPOSITE[columns.axis], columns.example)


def _split_affixes(table: LabelledTable) -> tuple[_Side, _Side]:
    """Choose the reading of each side's names under which rows and columns match."""
    unchanged = _Side(table.index), _Side(table.header)
    if share_a_name(table.index, table.header):
        return unchanged
    readings = [[side, *_find_affixes(side.names)] for side in unchanged]
    for rows in readings[0]:
        for columns in readings[1]:
            if _is_same_classes(rows, columns):
                return rows, columns
    # Nothing matches, so only a word that cannot be part of a class's name is removed.
    rows, columns = (
        next((each for each in side if each.axis and _UNMISTAKABLE.search(each.example)), side[0])
        for side in readings
    )
    return rows, columns


def _is_same_classes(rows: _Side, columns: _Side) -> bool:
    """Return True if the two sides match, and an axis word explains why they were marked."""
    axes = {rows.axis, columns.axis}
    if axes == {None} or not share_a_name(rows.names, columns.names):
        return False
    # "real_0" goes with "pred_0", but "cluster_0" need not be the class "true_0".
    has_unknown_word = any(side.example and not side.axis for side in (rows, columns))
    has_numbers = not isinstance(match_key(rows.names[0]), str)
    return "predicted" in axes or not (has_unknown_word and has_numbers)


def _find_affixes(names: list[Label]) -> Iterator[_Side]:
    """Yield the names without their common first word, and without their common last word."""
    for pattern in (_PREFIX, _SUFFIX):
        matches: list[re.Match[str]] = []
        for name in names:
            match = pattern.fullmatch(str(name))
            if not match or (matches and match["word"].lower() != matches[0]["word"].lower()):
                break
            matches.append(match)
        margins = names[len(matches) :]  # such as "Total", which lacks the word
        if len(matches) >= max(2, len(margins)):
            word = AXIS_WORD.fullmatch(matches[0]["word"])
            stripped = [match["name"] for match in matches]
            yield _Side([*stripped, *margins], _axis_of(word) if word else None, matches[0].string)


def _axis_of(word: re.Match[str]) -> Axis:
    return "actual" if word["actual"] else "predicted"


def _read_titles(table: LabelledTable) -> Iterator[Orientation]:
    corner, top, *notes = (_AGGREGATE.sub("", t) for t in (table.corner, table.top, *table.notes))
    for note in notes:
        if rows := _read_statement(note):
            yield Orientation(rows, note)
    if len(words := list(AXIS_WORD.finditer(top))) == 1:
        yield Orientation(_OPPOSITE[_axis_of(words[0])], top)
    if rows := _read_statement(corner) or _read_corner(corner, has_top=bool(top)):
        yield Orientation(rows, corner)


def _read_statement(text: str) -> Axis | None:
    """Read text such as "rows: predicted" or "Predicted →", pairing words and sides in order."""
    words, sides = list(AXIS_WORD.finditer(text)), list(_SIDE.finditer(text))
    if not words or len(words) != len(sides):
        return None
    return _axis_of(words[0]) if sides[0]["rows"] else _OPPOSITE[_axis_of(words[0])]


def _read_corner(corner: str, *, has_top: bool) -> Axis | None:
    """Read a corner, which names either the rows, or the rows and then the columns."""
    if not (word := AXIS_WORD.search(corner)):
        return None
    before, axis = corner[: word.start()], _axis_of(word)
    if _SEPARATOR.search(before):
        return _OPPOSITE[axis]
    # In "Real Predicted", the first word may name the rows in a language that we do not know.
    names_one_side = name_key(before) in ("", "y", "model", "models") and not _SIDE.search(corner)
    if axis == "predicted" and not (names_one_side or has_top):
        raise ValueError(
            f"The table's corner {corner!r} may name its rows, or both of its sides. "
            + _ASK_FOR_ROWS
        )
    return axis
