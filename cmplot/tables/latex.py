"""A table of metrics as one booktabs tabular that fits a paper's column."""

import re
from collections.abc import Mapping
from typing import Any, Literal

from cmplot.core.coerce import as_matrix
from cmplot.formatting.tex import escape_tex
from cmplot.tables.results import measure
from cmplot.tables.text import Cell, Line, Table, Wording, write_table

# Widths in em. TeX sets the table later, so they are estimates, on the wide side.
_COLUMN = 25.0  # IEEEtran's 252 pt, at 10 pt
_GAP, _WIDE_GAP, _LEAST_NAMES = 0.7, 1.2, 6.0
_WIDTHS = {
    r"[.,;:'()\[\] \u2009ijl]": 0.29,
    r"[frtsI-]": 0.4,
    r"[\da-ln-vx-z–]": 0.53,
    r"[^MWmw]": 0.8,
}
_WIDEST = 1.0
_SCRIPT_SCALE = 0.76
# A last column that is narrower than the note beneath it would be stretched.
_NOTE_SHARE = 0.85
_LONG_WORD = 10  # characters


def latex_table(
    cm: Any,
    metrics: Any = None,
    ci: float | bool | None = None,
    *,
    decimals: int = 3,
    decimal: Literal[".", ","] = ".",
    words: Mapping[str, str] | None = None,
) -> str:
    r"""Write the rows of `metrics_table` as a LaTeX tabular, which needs ``\usepackage{booktabs}``.

    It fits a column of 25 em. Each interval stands beneath its value, long names wrap, and
    metrics that do not fit side by side continue further down.

    Parameters
    ----------
    cm, metrics, ci
        As for `metrics_table`.
    decimals : int
        How many decimals each rate has.
    decimal : {".", ","}
        The decimal mark.
    words : mapping, optional
        Replacements for the table's own phrases, such as ``{"Class": "Klasse"}``.

    Returns
    -------
    str

    Examples
    --------
    >>> from cmplot import ConfusionMatrix, latex_table
    >>> cm = ConfusionMatrix([[25, 15], [10, 50]], ["R&D", "sales"])
    >>> print(latex_table(cm, ["recall", "accuracy"], decimals=2), end="")
    \begin{tabular}{@{}l@{\hspace{1.2em}}r@{}}
    \toprule
    Class & Recall \\
    \midrule
    R\&D & 0.63 \\
    sales & 0.83 \\
    \midrule
    macro average & 0.73 \\
    weighted average & 0.75 \\
    \midrule
    Overall & Value \\
    \midrule
    Accuracy & 0.75 \\
    \bottomrule
    \end{tabular}
    """
    wording = Wording(decimals, decimal, words or {})
    return format_latex(write_table(measure(as_matrix(cm), metrics, ci), wording), wording)


def format_latex(table: Table, wording: Wording) -> str:
    """Give the source of the tabular."""
    per_class = [[table.heading], table.classes, table.averages] if table.classes else []
    overall = [[table.overall_heading], table.overall] if table.overall else []
    names = max(_measure(line.title) for part in [*per_class, *overall] for line in part)
    # Try every metric side by side, then fewer, until they leave room for the names.
    for across in range(max(len(table.heading.cells), 1), 0, -1):
        starts = range(0, len(table.heading.cells), across)
        parts = [
            [Line(title, cells[start : start + across]) for title, cells in part]
            for start in starts
            for part in per_class
        ]
        parts = list(filter(None, [*parts, *overall]))
        numbers = sum(_measure_column(parts, at, wording) + _GAP for at in range(across))
        if numbers + min(names, _LEAST_NAMES) <= _COLUMN:
            break
    room = max(_COLUMN - numbers, _LEAST_NAMES)
    wraps = names > room
    first = f"p{{{room:.1f}em}}" if wraps else "l"
    rows = ["".join(_write_line(line, across, wording, wraps) for line in part) for part in parts]
    note = ""
    if table.notes:
        width = _NOTE_SHARE * (min(names, room) + numbers)
        note = (
            rf"\multicolumn{{{across + 1}}}{{@{{}}p{{{width:.1f}em}}@{{}}}}"
            rf"{{\scriptsize\raggedright {escape_tex(' '.join(table.notes))}\par}}" + "\n"
        )
    is_roomy = names + numbers + across * (_WIDE_GAP - _GAP) <= _COLUMN
    columns = rf"@{{\hspace{{{_WIDE_GAP if is_roomy else _GAP}em}}}}r" * across
    body = "\\midrule\n".join(rows)
    return (
        f"\\begin{{tabular}}{{@{{}}{first}{columns}@{{}}}}\n"
        f"\\toprule\n{body}\\bottomrule\n{note}\\end{{tabular}}\n"
    )


def _write_line(line: Line, across: int, wording: Wording, wraps: bool) -> str:
    cells = [*line.cells, *[Cell("")] * (across - len(line.cells))]
    title = rf"\raggedright {_break_name(line.title)}" if wraps else escape_tex(line.title)
    return " & ".join([title, *(_write_cell(cell, wording) for cell in cells)]) + " \\\\\n"


def _write_cell(cell: Cell, wording: Wording) -> str:
    value, ends = escape_tex(cell.value), escape_tex(_join_ends(cell, wording))
    # In a row of its own, the interval would fall below a wrapped name, beside the next class.
    stack = rf"\oalign{{\hfil {value}\cr\hfil\scriptsize\strut {ends}\cr\noalign{{\kern2pt}}}}"
    return stack if ends else value


def _break_name(name: str) -> str:
    """Escape a name, and let a word too long for its column break after its punctuation."""
    pieces = re.findall(rf"\S{{1,{_LONG_WORD}}}(?:\s+|$)|[^\s._/]{{0,{_LONG_WORD}}}\S", name)
    return "".join(
        escape_tex(piece) + ("" if piece[-1] == " " or at == len(pieces) else r"\allowbreak{}")
        for at, piece in enumerate(pieces, 1)
    )


def _join_ends(cell: Cell, wording: Wording) -> str:
    # A dash beside a minus sign would be misread.
    return (wording.separator if "−" in "".join(cell.ends) else "–").join(cell.ends)


def _measure_column(parts: list[list[Line]], at: int, wording: Wording) -> float:
    cells = {line.cells[at] for part in parts for line in part if at < len(line.cells)}
    return max(
        max(_measure(cell.value), _SCRIPT_SCALE * _measure(_join_ends(cell, wording)))
        for cell in cells
    )


def _measure(text: str) -> float:
    return sum(
        next((width for form, width in _WIDTHS.items() if re.match(form, char)), _WIDEST)
        for char in text
    )
