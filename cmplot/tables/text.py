"""Lay out a printed table as aligned plain text or as Markdown."""

import re

from cmplot.formatting.words import Words
from cmplot.tables.printed import Cell, Line, PrintedTable

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$&]")


def format_text_table(table: PrintedTable, words: Words, *, markdown: bool) -> str:
    """Return the table, then its overall metrics as a second table, then its notes."""
    from tabulate import tabulate

    separator = "; " if words.decimal == "," else ", "

    def escape(text: str) -> str:
        text = " ".join(text.splitlines())
        return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text) if markdown else text

    def format_cell(cell: Cell) -> str:
        return f"{cell.value} ({separator.join(cell.ends)})" if cell.ends else cell.value

    def format_part(heading: Line, lines: list[Line]) -> str:
        depth = len(heading.titles)
        head, *rows = (
            list(map(escape, [*titles, *[""] * (depth - len(titles)), *map(format_cell, cells)]))
            for titles, cells in [heading, *lines]
        )
        alignment = ["left"] * depth + ["right"] * len(heading.cells)
        layout = "pipe" if markdown else "simple"
        return tabulate(rows, head, layout, disable_numparse=True, colalign=alignment)

    parts = []
    if table.blocks:
        parts.append(format_part(table.heading, table.lines))
    if table.overall and table.overall_heading:
        parts.append(format_part(table.overall_heading, table.overall))
    if table.notes:
        parts.append("\n".join(map(escape, table.notes)))
    return "\n\n".join(parts) + "\n"
