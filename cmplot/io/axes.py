"""Find out from a saved matrix's own words whether its rows are actual or predicted."""

import re
from collections.abc import Iterator

from cmplot.core.messages import preview
from cmplot.core.tables.headings import AXIS_WORD, Axis, axis_in, axis_of

OTHER: dict[Axis, Axis] = {"actual": "predicted", "predicted": "actual"}
# A hint is what the rows are, and the text that says so.
Hint = tuple[Axis, str]

_ROWS, _COLUMNS = r"(?P<rows>\brows?\b|↓)", r"\bcol(?:umn)?s?\b|→|->"
_SIDE = re.compile(f"{_ROWS}|{_COLUMNS}", re.IGNORECASE)


def _stated(text: str) -> Hint | None:
    """Read "rows: predicted", "Predicted →" and the like, pairing words and sides in order."""
    words, sides = list(AXIS_WORD.finditer(text)), list(_SIDE.finditer(text))
    if not words or not sides or len(words) != len(sides):
        return None
    return (axis_in(words[0]) if sides[0]["rows"] else OTHER[axis_in(words[0])]), text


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
    elif first := AXIS_WORD.search(corner):
        # A printed pandas table has the columns' title in the corner, and the rows' beneath it.
        alone = len(AXIS_WORD.findall(corner)) == 1
        yield (OTHER[axis_in(first)] if titles and alone else axis_in(first)), corner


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
