"""Print a matrix as a labelled table."""

from collections.abc import Sequence
from unicodedata import combining, east_asian_width

from cmplot.core.blocks import Array
from cmplot.core.tables.rates import MEANINGS, Values

_MOST_CLASSES, _LINE, _LONGEST_NAME = 20, 120, 24
_CORNER, _GAP = "actual \\ predicted", "..."


def format_matrix(counts: Array, names: Sequence[str], values: Values, weighted: bool) -> str:
    """Give a heading and the table, without its middle classes if it would not fit a screen."""
    size = len(names)
    if values != "counts":
        holds = MEANINGS[values]
    elif weighted:
        holds = f"total weight {_number(counts.sum().item())}"
    else:
        holds = f"{counts.sum():,} item{'s' * (int(counts.sum()) != 1)}"
    heading = f"ConfusionMatrix: {size:,} class{'es' * (size != 1)}, {holds}"
    for shown in range(size if size <= _MOST_CLASSES else 10, 0, -1):
        kept: list[int | None] = list(range(size))
        if shown < size:
            kept[(shown + 1) // 2 : size - shown // 2] = [None]
        lines = _lines(counts, names, kept)
        if _width(lines[0]) <= _LINE:
            break
    return "\n".join([heading, *lines])


def _lines(counts: Array, names: Sequence[str], kept: Sequence[int | None]) -> list[str]:
    labels = [_GAP if at is None else _short(names[at]) for at in kept]
    rows = [[_CORNER, *labels]] + [
        [label, *(_GAP if i is None or j is None else _number(counts.item(i, j)) for j in kept)]
        for i, label in zip(kept, labels, strict=True)
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True)]
        lines.append("  ".join([row[0] + pads[0], *cells]))
    return lines


def _number(value: float) -> str:
    return f"{value:.4g}" if isinstance(value, float) and value < 1000 else str(round(value))


def _short(name: str) -> str:
    name = " ".join(name.split())
    # The end is kept, since that is where similar names differ.
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 9]}…{name[-8:]}"


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(char) in "WF") for char in text if not combining(char))
