"""Show a matrix as a labelled table: as text for a terminal, and as HTML for a notebook."""

from collections.abc import Sequence
from html import escape
from unicodedata import combining, east_asian_width

from cmplot.core.base import MatrixBase
from cmplot.stats.normalization import MEANINGS
from cmplot.utils.messages import escape_controls

# A matrix with more classes than the first number shows only the second, from its two ends.
_MAX_CLASSES, _CLASSES_AT_ENDS = 20, 10
_LINE_WIDTH, _MAX_NAME = 120, 24
_CORNER, _GAP = "actual \\ predicted", "..."

# The position of each row or column that is shown. None is the gap.
Shown = Sequence[int | None]


def format_text(cm: MatrixBase) -> str:
    """Return a heading and the table, without its middle classes if it would not fit a screen."""
    for limit in range(_find_limit(cm), 0, -1):
        lines = _align(_format_cells(cm, *_choose_shown(cm, limit)))
        if _width(lines[0]) <= _LINE_WIDTH:
            break
    return "\n".join([_describe(cm), *lines])


def format_html(cm: MatrixBase) -> str:
    """Return a captioned table. Correct cells are bold and empty ones faint, in any theme."""
    rows, columns = _choose_shown(cm, _find_limit(cm))
    (corner, *header), *body = (
        [escape(text) for text in row] for row in _format_cells(cm, rows, columns)
    )
    names = "".join(f'<th scope="col">{name}</th>' for name in header)
    lines = []
    for i, (name, *cells) in zip(rows, body, strict=True):
        styled = (
            f"<td{_style(cm, i, j)}>{cell}</td>" for j, cell in zip(columns, cells, strict=True)
        )
        lines.append(f'<tr><th scope="row">{name}</th>{"".join(styled)}</tr>')
    return "\n".join(
        [
            # The classes keep MathJax 2 and 3 from typesetting names such as "$5-$10".
            '<table class="tex2jax_ignore mathjax_ignore" style="text-align: right">',
            '<caption style="caption-side: top; text-align: left; white-space: nowrap">'
            f"{escape(_describe(cm))}</caption>",
            f'<thead><tr><td style="opacity: 0.7">{corner}</td>{names}</tr></thead>',
            "<tbody>",
            *lines,
            "</tbody></table>",
        ]
    )


def _style(cm: MatrixBase, row: int | None, column: int | None) -> str:
    if row is None or column is None or not cm.counts[row, column]:
        return ' style="opacity: 0.55"'
    return ' style="font-weight: bold"' if row == column and cm.roles[row] != "other" else ""


def _describe(cm: MatrixBase) -> str:
    if (n_rows := cm._n_row_classes) is not None:
        parts = [f"{n_rows:,} by {len(cm.classes) - n_rows:,} classes"]
    else:
        pairs = zip(cm.classes, cm.roles, strict=True)
        extras = [f"{role} {c!r}" for c, role in pairs if role in ("background", "abstain")]
        size = len(cm.classes) - len(extras)
        if len(extras) > 3:  # the clusters that `match` left over
            extras = [f"{len(extras):,} positions that are not classes"]
        parts = [f"{size:,} class{'es' * (size != 1)}", *extras]
    if cm._reweighting is not None:
        n_items = cm._reweighting.n_items
        parts.append("reweighted" if n_items is None else f"reweighted from {n_items:,} items")
    elif cm.values != "counts":
        parts.append(MEANINGS[cm.values])
    elif cm.weighted:
        parts.append(f"total weight {_format_number(cm.total)}")
    else:
        parts.append(f"{cm.total:,} item{'s' * (cm.total != 1)}")
    if cm.n_subjects is not None:
        parts.append(f"{cm.n_subjects:,} subject{'s' * (cm.n_subjects != 1)}")
    return f"ConfusionMatrix: {', '.join(parts)}"


def _find_limit(cm: MatrixBase) -> int:
    return len(cm.classes) if len(cm.classes) <= _MAX_CLASSES else _CLASSES_AT_ENDS


def _choose_shown(cm: MatrixBase, limit: int) -> tuple[Shown, Shown]:
    """Return the rows and the columns to show, with a gap in the middle beyond `limit`."""
    rows = [at for at, role in enumerate(cm.roles[: cm._n_row_classes]) if role != "abstain"]
    columns = list(range(len(cm.classes))[cm._n_row_classes :])

    def shorten(side: list[int]) -> Shown:
        if len(side) <= limit:
            return side
        return [*side[: (limit + 1) // 2], None, *side[len(side) - limit // 2 :]]

    return shorten(rows), shorten(columns)


def _format_cells(cm: MatrixBase, rows: Shown, columns: Shown) -> list[list[str]]:
    """Return the table as strings, with the names in the first row and the first column."""

    def name(at: int | None) -> str:
        return _GAP if at is None else _shorten_name(cm.names[at])

    def cell(i: int | None, j: int | None) -> str:
        return _GAP if i is None or j is None else _format_number(cm.counts.item(i, j))

    body = ([name(i), *(cell(i, j) for j in columns)] for i in rows)
    return [[_CORNER, *map(name, columns)], *body]


def _align(table: list[list[str]]) -> list[str]:
    """Pad the first column on the right and the others on the left."""
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    lines = []
    for row in table:
        pads = [" " * (width - _width(text)) for text, width in zip(row, widths, strict=True)]
        cells = [pad + text for pad, text in zip(pads[1:], row[1:], strict=True)]
        lines.append("  ".join([row[0] + pads[0], *cells]))
    return lines


def _format_number(value: float) -> str:
    return f"{value:.4g}" if isinstance(value, float) and value < 1000 else str(round(value))


def _shorten_name(name: str) -> str:
    name = " ".join(escape_controls(name).split())
    # The end is kept, since that is where similar names differ.
    return name if len(name) <= _MAX_NAME else f"{name[: _MAX_NAME - 9]}…{name[-8:]}"


def _width(text: str) -> int:
    """Return the number of terminal columns that the text takes."""
    return sum(1 + (east_asian_width(char) in "WF") for char in text if not combining(char))
