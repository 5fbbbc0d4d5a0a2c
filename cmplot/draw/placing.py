"""Putting a board's chosen draft on the page, for whatever part of each matrix is in view."""

from collections.abc import Sequence

import numpy as np

from cmplot.draw import strips
from cmplot.draw.draft import FOOTER_GAP, LABEL_GAP, Draft
from cmplot.draw.layout import Rect
from cmplot.draw.marks import draw_blocks, draw_brackets, draw_marks
from cmplot.draw.names import NAME_GAP, Group
from cmplot.draw.page import Page
from cmplot.draw.palette import Split
from cmplot.draw.tile import Tile
from cmplot.draw.view import Span, spans


def place(page: Page, tiles: Sequence[Tile], draft: Draft, side: float, x: float, y: float) -> None:
    squares, columns = draft.tiling.squares(x, y, side), draft.tiling.columns
    complete = []
    for index, (tile, square) in enumerate(zip(tiles, squares, strict=True)):
        first, last = index % columns == 0, index + columns >= len(tiles)
        complete.append(_place_tile(page, tile, draft, square, first, last))
    for heading, square in zip(draft.headings, squares, strict=False):
        heading.place(square.x, square.y - draft.inner.top)

    size = draft.room.size
    top, right, bottom = squares[0].y, squares[columns - 1].right, squares[-1].bottom
    under = bottom + draft.inner.bottom
    ax, edits = tiles[0].ax, draft.edits
    edits.xlabel.show(draft.xlabel, draft.size_of(edits.xlabel))
    edits.ylabel.show(draft.ylabel, draft.size_of(edits.ylabel))
    middle, label_gap = (squares[0].x + right) / 2, LABEL_GAP * size
    over, beneath = top - draft.names_up - label_gap, under + draft.names_down + label_gap
    ax.xaxis.set_label_coords(middle, over if edits.xlabel_on_top else beneath, page.transform)
    across = squares[0].x - draft.names_left - label_gap
    ax.yaxis.set_label_coords(across, (top + bottom) / 2, page.transform)
    key = draft.key_beside(side)
    key.place(right + draft.inner.right + draft.key_gap, (top + bottom - key.height) / 2)
    footer = draft.footer().fit(draft.room, draft.left, columns * side, close=all(complete))
    footer.place(x, under + draft.footer_top + FOOTER_GAP * size)


def _place_tile(
    page: Page, tile: Tile, draft: Draft, square: Rect, first: bool, last: bool
) -> bool:
    """Returns whether the tile is zoomed in far enough to name every class in view."""
    theme, ink, names = draft.theme, page.ink(tile.ax), draft.content.names
    page.put(tile.ax, square)
    tile.fill(draft.palette, draft.numbers)
    rows, columns = spans(tile.ax, draft.classes, square)
    # Zooming changes the names but not the margins, so that the matrix holds still.
    down = draft.row_labels(rows, draft.rows.depth + 2) if rows.zoomed else draft.rows
    across = draft.column_labels(columns, draft.columns.depth) if columns.zoomed else draft.columns
    tile.rows.show(down, first, draft.beside if tile.rows.edits.far else 0.0)
    tile.columns.show(across, last, draft.above if tile.columns.edits.far else draft.inner.bottom)

    if draft.numbers is None or isinstance(draft.palette, Split):
        # Empty cells are the colour of the paper, so the matrix needs an edge: just outside them.
        edge = np.add((square.x, square.y, square.right, square.bottom), (-1, -1, 1, 1))
        ink.boxes(edge, theme.tint(0.25), outline=0.5)
    if draft.content.diagonal_outlined and rows.pitch >= 6:
        draw_blocks(ink, [Group("", at, at + 1) for at in rows.touched], rows, columns, theme)
    if names.groups:
        draw_blocks(ink, names.groups, rows, columns, theme)
    if draft.marked:
        draw_marks(ink, draft.content.marks, rows, columns, draft.small, theme)
    right = _place_strips(page, tile, draft, square, rows, columns, first)
    if draft.brackets:
        labels = draft.group_labels(rows, draft.brackets.depth + 2) if rows.zoomed else None
        draw_brackets(ink, names.groups, labels or draft.brackets, rows, right, theme)
    return rows.zoomed and all(
        labels.complete and not labels.of_groups for labels in (down, across)
    )


def _place_strips(
    page: Page, tile: Tile, draft: Draft, square: Rect, rows: Span, columns: Span, first: bool
) -> float:
    """Returns the right edge of the last strip."""
    theme, gap = draft.theme, strips.GAP * draft.room.size
    right, bottom = square.right, square.bottom
    for ax, strip, plan in zip(tile.strip_axes, tile.matrix.strips, draft.strips, strict=False):
        if strip.beside:
            rect = square._replace(x=right + gap, width=plan.thickness)
            right = rect.right
        else:
            rect = square._replace(y=bottom + gap, height=plan.thickness)
            bottom = rect.bottom
        page.put(ax, rect)
        ink, span = page.ink(ax), rows if strip.beside else columns
        strips.draw_strip(ax, ink, strip, plan, rect, span, theme, draft.content.hue)
        if first and not strip.beside:
            x, y = rect.x - NAME_GAP * draft.room.size, rect.y + rect.height / 2
            ink.text(x, y, plan.heading, plan.heading_size, theme.muted, "right")
    return right
