"""Lay out a printed table as a booktabs tabular that fits one column of a paper."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from cmplot.formatting.tex import escape_tex
from cmplot.tables.frame import compute_table
from cmplot.tables.metrics import Method, Metrics
from cmplot.tables.printed import Cell, Line, PrintedTable, TableFormat, format_table

# All lengths are in em. TeX sets the table later, so text widths are estimates, on the wide side.
_MAX_WIDTH = 25.0  # IEEEtran's column of 252 pt, at 10 pt
_GAP, _WIDE_GAP = 0.7, 1.2  # between columns
_INDENT = 1.0  # of the rows in a group, and of a wrapped name's later lines
_MIN_TITLE_WIDTH = 6.0
_CHARACTER_WIDTHS = {
    r"[.,;:'()\[\] \u2009ijl]": 0.29,
    r"[frtsI-]": 0.4,
    r"[\da-ln-vx-z–]": 0.53,
    r"[^MWmw]": 0.8,
}
_WIDEST_CHARACTER = 1.0
_SCRIPTSIZE = 0.76  # relative to the normal size
_LONGEST_UNBROKEN = 8  # characters of a name that is wrapped


class _Layout(NamedTuple):
    """How the columns share the width."""

    columns: int  # of numbers, side by side. The others continue further down.
    stacks_headings: bool  # breaks a heading that is wider than its numbers into lines
    title_width: float
    wraps_titles: bool
    gap: float
    width: float


def latex_table(
    cm: Any,
    metrics: Metrics = None,
    ci: float | bool | None = None,
    *,
    baseline: Any = None,
    method: Method = None,
    decimals: int = 3,
    decimal: Literal[".", ","] = ".",
    words: Mapping[str, str] | None = None,
) -> str:
    r"""Return the numbers of `metrics_table` as a LaTeX tabular, for ``\usepackage{booktabs}``.

    The table fits a column of 25 em. Intervals go under their values, long names wrap, and
    metrics that do not fit side by side continue further down. For two classes of which one is
    positive, the table has only that class's values.

    Parameters
    ----------
    cm, metrics, ci, baseline, method
        As for `metrics_table`.
    decimals : int
        The number of decimals of each rate.
    decimal : {".", ","}
        The decimal mark.
    words : dict, optional
        Replacements for phrases in `WORDS`, such as ``{"Class": "Klasse"}``.

    Returns
    -------
    str

    Examples
    --------
    >>> from cmplot import latex_table
    >>> models = {"R&D": [[25, 15], [10, 50]], "sales": [[32, 8], [12, 48]]}
    >>> print(latex_table(models, ["accuracy", "macro_f1"], decimals=2), end="")
    \begin{tabular}{@{}l@{\hspace{1.2em}}r@{\hspace{1.2em}}r@{}}
    \toprule
     & Accuracy & Macro F1 \\
    \midrule
    R\&D & 0.75 & 0.73 \\
    sales & 0.80 & 0.79 \\
    \bottomrule
    \end{tabular}
    """
    style = TableFormat(decimals, decimal, words)
    table = compute_table(cm, metrics, ci, baseline, method)
    return format_latex(format_table(table, style, for_print=True))


def format_latex(table: PrintedTable) -> str:
    """Return the source of the tabular."""
    layout = _choose_layout(table)
    starts = range(0, len(table.heading.cells), layout.columns)
    body = "\\midrule\n".join(_format_part(table, start, layout) for start in starts)
    if table.overall:
        # These span the columns, so that no value stands under another metric's heading.
        body += "\\addlinespace\n"
        body += "".join(_span(_format_overall(line), layout) + " \\\\\n" for line in table.overall)
    notes = ""
    if table.notes:
        notes = _span(r"\scriptsize " + escape_tex(" ".join(table.notes)), layout) + "\n"
    first = f"p{{{layout.title_width:.1f}em}}" if layout.wraps_titles else "l"
    columns = rf"@{{\hspace{{{layout.gap}em}}}}r" * layout.columns
    return (
        f"\\begin{{tabular}}{{@{{}}{first}{columns}@{{}}}}\n"
        f"\\toprule\n{body}\\bottomrule\n{notes}\\end{{tabular}}\n"
    )


def _choose_layout(table: PrintedTable) -> _Layout:
    """Put as many columns side by side as leave room for the titles of the rows."""
    lines = [line for block in table.blocks for line in block]
    titles = max(
        _estimate_width(table.heading.titles[-1]),
        *(_estimate_width(line.titles[-1]) + _INDENT * (len(line.titles) > 1) for line in lines),
    )
    count = len(table.heading.cells)
    values = [max(_estimate_cell_width(line.cells[at]) for line in lines) for at in range(count)]
    headings = [cell.value for cell in table.heading.cells]

    def lay_out(columns: int, stacks: bool) -> _Layout:
        widths = [
            max(value, *map(_estimate_width, _stack(heading, value) if stacks else [heading]))
            for heading, value in zip(headings, values, strict=True)
        ]
        # Columns that continue further down share their width with those above.
        numbers = sum(max(widths[at::columns]) for at in range(columns))
        gap = _WIDE_GAP if titles + numbers + columns * _WIDE_GAP <= _MAX_WIDTH else _GAP
        numbers += columns * gap
        room = min(titles, max(_MAX_WIDTH - numbers, _MIN_TITLE_WIDTH))
        return _Layout(columns, stacks, room, room < titles, gap, room + numbers)

    # Parts of equal length look better than a full part and a lone column.
    for columns in dict.fromkeys(-(-count // parts) for parts in range(1, count + 1)):
        plain, stacked = lay_out(columns, False), lay_out(columns, True)
        if plain.width <= _MAX_WIDTH and plain.title_width >= stacked.title_width:
            return plain
        if stacked.width <= _MAX_WIDTH:
            break
    return stacked


def _format_part(table: PrintedTable, start: int, layout: _Layout) -> str:
    """Return the heading and the rows for the columns from `start` on."""
    columns = slice(start, start + layout.columns)
    lines = [line for block in table.blocks for line in block]
    headings = []
    for at, cell in list(enumerate(table.heading.cells))[columns]:
        width = max(_estimate_cell_width(line.cells[at]) for line in lines)
        pieces = _stack(cell.value, width) if layout.stacks_headings else [cell.value]
        stack = r"\cr ".join(rf"\strut {escape_tex(piece)}" for piece in pieces)
        bottom_aligned = rf"\raisebox{{-\dp\strutbox}}{{\shortstack[r]{{{stack}}}}}"
        headings.append(bottom_aligned if len(pieces) > 1 else escape_tex(cell.value))

    # In a table of changes, overall metrics and classes share the first column.
    depths = {len(line.titles) for line in lines}
    corner = table.heading.titles[-1 if len(depths) == 1 else 0]
    blocks = []
    for block in table.blocks:
        rows = [
            _format_row(line.titles, list(map(_format_cell, line.cells[columns])), layout)
            for line in block
            if any(cell.value for cell in line.cells[columns])
        ]
        if rows and (group := ", ".join(block[0].titles[:-1])):
            rows.insert(0, _span(rf"\itshape {_allow_breaks(group)}", layout) + " \\\\\n")
        blocks.append("".join(rows))
    body = "\\addlinespace\n".join(filter(None, blocks))
    return f"{_format_row((corner,), headings, layout)}\\midrule\n{body}"


def _format_row(titles: tuple[str, ...], cells: list[str], layout: _Layout) -> str:
    is_grouped = len(titles) > 1
    if layout.wraps_titles:
        indent = rf"\leftskip={_INDENT:g}em " * is_grouped
        title = rf"\raggedright {indent}\hangindent=0.5em {_allow_breaks(titles[-1])}"
    else:
        title = r"\quad " * is_grouped + escape_tex(titles[-1])
    return " & ".join([title, *cells, *[""] * (layout.columns - len(cells))]) + " \\\\\n"


def _format_cell(cell: Cell) -> str:
    value, interval = escape_tex(cell.value), escape_tex(cell.interval)
    if not interval:
        return value
    # In a row of its own, the interval would fall below a wrapped name, next to the wrong class.
    return rf"\oalign{{\hfil {value}\cr\hfil\scriptsize\strut {interval}\cr\noalign{{\kern2pt}}}}"


def _format_overall(line: Line) -> str:
    (cell,) = line.cells
    interval = rf" {{\scriptsize({escape_tex(cell.interval)})}}" if cell.interval else ""
    return f"{escape_tex(line.titles[0])}: {escape_tex(cell.value)}{interval}"


def _span(source: str, layout: _Layout) -> str:
    """Return a paragraph across all the columns."""
    # The estimated width is generous, and a paragraph wider than the table would stretch it.
    width = max(0.85 * layout.width, 12)
    column = rf"@{{}}p{{{width:.1f}em}}@{{}}"
    return rf"\multicolumn{{{layout.columns + 1}}}{{{column}}}{{\raggedright {source}\par}}"


def _stack(heading: str, width: float) -> list[str]:
    """Break a heading at spaces into lines of at most `width`, as far as its words allow."""
    pieces = heading.split(" ")
    width = max(width, *map(_estimate_width, pieces))
    lines = pieces[:1]
    for piece in pieces[1:]:
        if _estimate_width(f"{lines[-1]} {piece}") <= width:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return lines


def _allow_breaks(name: str) -> str:
    """Escape a name, and let a word that is too long for its column break after punctuation."""
    longest = _LONGEST_UNBROKEN
    pieces = re.findall(rf"\S{{1,{longest}}}(?:\s+|$)|[^\s._/]{{0,{longest}}}\S\s*", name)
    return "".join(
        escape_tex(piece) + ("" if piece[-1] == " " or at == len(pieces) else r"\allowbreak{}")
        for at, piece in enumerate(pieces, 1)
    )


def _estimate_cell_width(cell: Cell) -> float:
    return max(_estimate_width(cell.value), _SCRIPTSIZE * _estimate_width(cell.interval))


def _estimate_width(text: str) -> float:
    return sum(map(_estimate_character_width, text))


@cache
def _estimate_character_width(character: str) -> float:
    widths = (width for pattern, width in _CHARACTER_WIDTHS.items() if re.match(pattern, character))
    return next(widths, _WIDEST_CHARACTER)
