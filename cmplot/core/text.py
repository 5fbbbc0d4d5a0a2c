"""Print a matrix as a labelled table."""

from collections.abc import Sequence
from unicodedata import combining, east_asian_width

from cmplot.core.classes import ClassList
from cmplot.stats.normalization import MEANINGS, ValueKind
from cmplot.utils.blocks import Array
from cmplot.utils.messages import escape_controls

_MOST_CLASSES, _LINE, _LONGEST_NAME = 20, 120, 24
_CORNER, _GAP = "actual \\ predicted", "..."


def format_matrix(counts: Array, classes: ClassList, values: ValueKind, weighted: bool) -> str:
    """Give a heading and the table, without its middle classes if it would not fit a screen."""
    if values != "counts":
        holds = MEANINGS[values]
    elif weighted:
        holds = f"total weight {_number(counts.sum().item())}"
    else:
        holds = f"{counts.sum():,} item{'s' * (int(counts.sum()) != 1)}"
    heading = f"ConfusionMatrix: {_describe_classes(classes)}, {holds}"
    rows = [at for at, role in enumerate(classes.roles[: classes.split]) if role != "abstain"]
    columns = list(range(len(classes))[classes.split :])
    for most in range(len(classes) if len(classes) <= _MOST_CLASSES else 10, 0, -1):
        lines = _lines(counts, classes.names, _cut_middle(rows, most), _cut_middle(columns, most))
        if _width(lines[0]) <= _LINE:
            break
    return "\n".join([heading, *lines])


def _describe_classes(classes: ClassList) -> str:
    if classes.split is not None:
        return f"{classes.split:,} by {len(classes) - classes.split:,} classes"
    extras = [
        f"{role} {each!r}"
        for each, role in zip(classes.classes, classes.roles, strict=True)
        if role in ("background", "abstain")
    ]
    size = len(classes) - len(extras)
    return ", ".join([f"{size:,} class{'es' * (size != 1)}", *extras])


def _cut_middle(positions: list[int], most: int) -> Sequence[int | None]:
    if len(positions) <= most:
        return positions
    return [*positions[: (most + 1) // 2], None, *positions[len(positions) - most // 2 :]]


def _lines(
    counts: Array, names: Sequence[str], down: Sequence[int | None], across: Sequence[int | None]
) -> list[str]:
    def name(at: int | None) -> str:
        return _GAP if at is None else _short(names[at])

    def cell(i: int | None, j: int | None) -> str:
        return _GAP if i is None or j is None else _number(counts.item(i, j))

    rows = [
        [_CORNER, *map(name, across)],
        *([name(i), *(cell(i, j) for j in across)] for i in down),
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (width - _width(text)) for text, width in zip(row, widths, strict=True)]
        cells = [pad + text for pad, text in zip(pads[1:], row[1:], strict=True)]
        lines.append("  ".join([row[0] + pads[0], *cells]))
    return lines


def _number(value: float) -> str:
    return f"{value:.4g}" if isinstance(value, float) and value < 1000 else str(round(value))


def _short(name: str) -> str:
    name = " ".join(escape_controls(name).split())
    # The end is kept, since that is where similar names differ.
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 9]}…{name[-8:]}"


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(char) in "WF") for char in text if not combining(char))
