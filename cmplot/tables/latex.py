"""Lay out a printed table as a booktabs tabular that fits one column of a paper."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from cmplot.formatting.tex import escape_tex
from cmplot.tables.frame import compute_table
from cmplot.tables.metrics import Method, Metrics
from cmplot.tables.printed import Cell, Line, PrintedTable, TableFormat, format_table

# All lengths are in em. TeX sets the table later, so text widths are estimates, on the wide side.
_MAX_WIDTH = 25.0  # IEEEtran's column of 252 pt, at 10 pt
_MIN_GAP, _MAX_GAP = 0.7, 1.2  # between columns
_INDENT = 1.0  # of the rows in a group
_HANG = 0.5  # the indent of a wrapped name's later lines
_MIN_TITLE_WIDTH = 5.8
_MIN_PARAGRAPH_WIDTH = 12.0
_CHARACTER_WIDTHS = {
    r"[.,;:'()\[\] \u2009ijl]": 0.29,
    r"[frtsI-]": 0.4,
    r"[\da-ln-vx-z–_]": 0.53,
    r"[^MWmw]": 0.8,
}
_WIDEST_CHARACTER = 1.0
_SCRIPTSIZE = 0.76  # relative to the normal size


class _Layout(NamedTuple):
    """How the columns share the width."""

    columns: int  # of numbers, side by side. The others continue further down.
    headings: list[list[str]]  # the lines of each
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
    notes: bool = True,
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
    notes : bool
        Whether to print the notes under the table. Pass False if your caption says the same.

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
    printed = format_table(table, style, for_print=True)
    return format_latex(printed if notes else replace(printed, notes=[]))


def format_latex(table: PrintedTable) -> str:
    """Return the source of the tabular."""
    layout = _choose_layout(table)
    starts = range(0, len(layout.headings), layout.columns)
    body = "\\midrule\n".join(_format_part(table, start, layout) for start in starts)
    if table.overall:
        # These span the columns, so that no value stands under another metric's heading.
        body += "\\addlinespace\n" + "".join(
            _format_overall(line, layout) for line in table.overall
        )
    notes = ""
    if table.notes:
        paragraph = _wrap(r"\scriptsize " + escape_tex(" ".join(table.notes)), layout)
        notes = f"\\addlinespace[2pt]\n{_span(paragraph, layout)}"
    first = f"p{{{layout.title_width:.1f}em}}" if layout.wraps_titles else "l"
    columns = rf"@{{\hspace{{{layout.gap:.2g}em}}}}r" * layout.columns
    return (
        f"\\begin{{tabular}}{{@{{}}{first}{columns}@{{}}}}\n"
        f"\\toprule\n{body}\\bottomrule\n{notes}\\end{{tabular}}\n"
    )


def _choose_layout(table: PrintedTable) -> _Layout:
    """Put as many columns side by side as leave room for the titles of the rows."""
    lines = table.lines
    titles = max(
        _estimate_width(_choose_corner(table)),
        *(_estimate_width(line.titles[-1]) + _INDENT * (len(line.titles) > 1) for line in lines),
    )
    count = len(table.heading.cells)
    values = [max(_estimate_cell_width(line.cells[at]) for line in lines) for at in range(count)]
    one_line = [[cell.value] for cell in table.heading.cells]
    broken = [_break_heading(text, width) for (text,), width in zip(one_line, values, strict=True)]

    def lay_out(columns: int, headings: list[list[str]]) -> _Layout:
        widths = [max(v, *map(_estimate_width, h)) for h, v in zip(headings, values, strict=True)]
        # Columns that continue further down share their width with those above them.
        numbers = sum(max(widths[at::columns]) for at in range(columns))
        spare = math.floor((_MAX_WIDTH - titles - numbers) / columns * 10) / 10
        gap = min(max(spare, _MIN_GAP), _MAX_GAP)
        numbers += columns * gap
        room = min(titles, max(_MAX_WIDTH - numbers, _MIN_TITLE_WIDTH))
        return _Layout(columns, headings, room, room < titles, gap, round(room + numbers, 6))

    # Parts of equal length look better than a full part followed by a single column.
    for columns in dict.fromkeys(math.ceil(count / parts) for parts in range(1, count + 1)):
        plain, narrow = lay_out(columns, one_line), lay_out(columns, broken)
        if plain.width <= _MAX_WIDTH and plain.title_width >= narrow.title_width:
            return plain
        if narrow.width <= _MAX_WIDTH:
            break
    return narrow


def _choose_corner(table: PrintedTable) -> str:
    """Return the heading of the first column, which holds the last title of each line."""
    # In a table of changes, that column has overall metrics as well as classes.
    is_mixed = len({len(line.titles) for line in table.lines}) > 1
    return table.heading.titles[0 if is_mixed else -1]


def _format_part(table: PrintedTable, start: int, layout: _Layout) -> str:
    """Return the heading and the rows for the columns from `start` on."""
    columns = slice(start, start + layout.columns)
    # The lines of the headings are aligned at the bottom.
    headings = [[_choose_corner(table)], *layout.headings[columns]]
    heading_rows = [
        _format_row((corner,), list(map(escape_tex, cells)), layout)
        for corner, *cells in zip_longest(*map(reversed, headings), fillvalue="")
    ]
    blocks = []
    for block in table.blocks:
        rows = [
            _format_row(line.titles, list(map(_format_cell, line.cells[columns])), layout)
            for line in block
            if any(cell.value for cell in line.cells[columns])
        ]
        if rows and (group := ", ".join(block[0].titles[:-1])):
            rows.insert(0, _span_text(group, layout, r"\itshape "))
        blocks.append("".join(rows))
    body = "\\addlinespace\n".join(filter(None, blocks))
    return f"{''.join(reversed(heading_rows))}\\midrule\n{body}"


def _format_row(titles: tuple[str, ...], cells: list[str], layout: _Layout) -> str:
    indent = _INDENT if len(titles) > 1 else 0
    if layout.wraps_titles and indent + _estimate_width(titles[-1]) > layout.title_width - 0.1:
        name = _allow_breaks(titles[-1], layout.title_width - indent - _HANG)
        title = rf"\raggedright\leftskip={indent:g}em\hangindent={_HANG}em {name}"
    else:
        title = (r"\quad " if indent else "") + escape_tex(titles[-1])
    return " & ".join([title, *cells, *[""] * (layout.columns - len(cells))]) + " \\\\\n"


def _format_cell(cell: Cell) -> str:
    value, interval = escape_tex(cell.value), escape_tex(cell.interval)
    if not interval:
        return value
    # In a row of its own, the interval would fall below a wrapped name, next to the wrong class.
    return rf"\oalign{{\hfil {value}\cr\hfil\scriptsize\strut {interval}\cr\noalign{{\kern2pt}}}}"


def _format_overall(line: Line, layout: _Layout) -> str:
    (cell,) = line.cells
    interval = f" ({cell.interval})" if cell.interval else ""
    return _span_text(f"{line.titles[0]}: {cell.value}{interval}", layout)


def _span_text(text: str, layout: _Layout, font: str = "") -> str:
    """Return a row of text across all the columns, wrapped if it is too long for one line."""
    if _estimate_width(text) <= _MAX_WIDTH:
        return _span(font + escape_tex(text), layout)
    source = _allow_breaks(text, _MIN_PARAGRAPH_WIDTH)
    return _span(_wrap(rf"{font}{source}\strut", layout), layout)


def _span(source: str, layout: _Layout) -> str:
    """Return a row with one cell across all the columns."""
    return rf"\multicolumn{{{layout.columns + 1}}}{{@{{}}l@{{}}}}{{{source}}}" + " \\\\\n"


def _wrap(source: str, layout: _Layout) -> str:
    """Return a paragraph that is about as wide as the table."""
    # The table's estimated width is generous, and a wider paragraph would stretch it.
    width = max(0.88 * layout.width, _MIN_PARAGRAPH_WIDTH)
    return rf"\parbox[t]{{{width:.1f}em}}{{\raggedright {source}}}"


def _break_heading(heading: str, width: float) -> list[str]:
    """Break a heading at spaces into lines of at most `width`, as far as its words allow."""
    words = heading.split(" ")
    width = max(width, *map(_estimate_width, words))
    lines = words[:1]
    for word in words[1:]:
        if _estimate_width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _allow_breaks(name: str, width: float) -> str:
    """Escape a name, and let words wider than `width` break, after punctuation if they have any."""

    def format_word(word: str) -> str:
        if _estimate_width(word) <= width:
            return escape_tex(word)
        parts = re.split(r"(?<=[._/-])(?=.)", word)
        return r"\allowbreak{}".join(
            r"\penalty9999{}".join(map(escape_tex, _split_by_width(part, width))) for part in parts
        )

    return " ".join(map(format_word, name.split()))


def _split_by_width(word: str, width: float) -> list[str]:
    pieces = [""]
    for character in word:
        if _estimate_width(pieces[-1] + character) > width:
            pieces.append("")
        pieces[-1] += character
    return pieces


def _estimate_cell_width(cell: Cell) -> float:
    return max(_estimate_width(cell.value), _SCRIPTSIZE * _estimate_width(cell.interval))


def _estimate_width(text: str) -> float:
    return sum(map(_estimate_character_width, text))


@cache
def _estimate_character_width(character: str) -> float:
    widths = (width for pattern, width in _CHARACTER_WIDTHS.items() if re.match(pattern, character))
    return next(widths, _WIDEST_CHARACTER)
