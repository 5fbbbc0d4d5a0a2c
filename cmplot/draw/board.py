"""A board: one or more matrices with their names, strips and keys. It finds the size that fits."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from cmplot.draw.caption import Caption
from cmplot.draw.content import Content
from cmplot.draw.draft import Arrangement, Draft, Edits
from cmplot.draw.ink import Ink
from cmplot.draw.layout import COST_BROKEN, COST_NUMBERS, Fit, Part, Room
from cmplot.draw.names import LONGEST
from cmplot.draw.natural import NaturalSize
from cmplot.draw.page import Page
from cmplot.draw.placing import place
from cmplot.draw.ticks import AxisEdits
from cmplot.draw.tile import Tile
from cmplot.draw.typeface import SLACK

_PAGE_HEIGHT = 720.0  # points
_NAME_SHARES = (0.42, 0.3, 0.2)  # of the room that names may take, in the order tried


class Board(Part):
    stretchy = True

    def __init__(self, content: Content, hosted: bool = True) -> None:
        self._content = content
        self._hosted = hosted  # its first matrix is the page's own Axes
        self._natural = NaturalSize(content)
        theme = content.theme
        xlabel, ylabel = (
            Caption(text, theme.face, theme.ink) for text in (content.xlabel, content.ylabel)
        )
        self._edits = Edits(xlabel, ylabel, AxisEdits(content.names), AxisEdits(content.names))
        self._tiles: list[Tile] = []

    def attach(self, page: Page) -> None:
        content, self._page = self._content, page
        for index, matrix in enumerate(content.matrices):
            ax = page.ax if self._hosted and index == 0 else page.add_axes()
            palette = content.palettes[0]
            self._tiles.append(Tile(page, ax, matrix, content.names, palette, content.threshold))
        self._view = self._tiles[0].ax.get_xlim(), self._tiles[0].ax.get_ylim()
        self._edits.xlabel.attach(self._tiles[0].ax.xaxis.label)
        self._edits.ylabel.attach(self._tiles[0].ax.yaxis.label)

    def _share_view(self) -> None:
        """The matrices share their names, so zooming or inverting one must move them all."""
        views = [(tile.ax.get_xlim(), tile.ax.get_ylim()) for tile in self._tiles]
        self._view = next((view for view in views if view != self._view), views[0])
        for tile, view in zip(self._tiles, views, strict=True):
            if view != self._view:
                tile.ax.set(xlim=self._view[0], ylim=self._view[1])

    def state(self) -> object:
        self._share_view()
        edits, first = self._edits, self._tiles[0]
        state = [tile.state() for tile in self._tiles], edits.xlabel.state(), edits.ylabel.state()
        edits.rows, edits.columns = first.rows.edits, first.columns.edits
        edits.xlabel_on_top = first.ax.xaxis.get_label_position() == "top"
        return state, edits.xlabel_on_top

    def _ink(self) -> Ink:
        return self._page.ink(self._tiles[0].ax)

    def _draft(self, room: Room, arrangement: Arrangement, side: float) -> Draft:
        return Draft(self._content, self._edits, room, arrangement, max(side, 1.0), self._ink)

    def natural_width(self, size: float) -> float:
        side, columns = self._natural.side(size), self._natural.columns(size)
        budget = (LONGEST + 1.5) * size * SLACK * self._content.theme.name_scale
        room = Room(10 * side + 40 * size, math.inf, size)
        draft = self._draft(room, Arrangement(columns, False, budget), side)
        width = draft.tiling.extent(side)[0]
        return max(width, max(draft.rows.depth, draft.columns.depth) * 1.1 / _NAME_SHARES[0]) + 0.1

    def fit(self, room: Room) -> Fit:
        room = replace(room, width=max(room.width, 1), height=max(room.height, 1))
        best: tuple[tuple[float, bool], Draft, float] | None = None
        for arrangement in self._arrangements(room):
            draft, side = self._settle(room, arrangement)
            score = (self._cost(draft, side), self._cramped(draft, side))
            if best is None or score < best[0]:
                best = score, draft, side
            if best[0] == (0, False):
                break
        assert best is not None
        (cost, cramped), draft, side = best
        width, height = draft.tiling.extent(side)
        return Fit(
            width=max(width, draft.foot.width),
            height=height,
            place=partial(self._place, draft, side),
            cost=cost,
            cramped=cramped,
            lost=tuple(draft.lost),
            indent=draft.outer.left,
        )

    def _place(self, draft: Draft, side: float, x: float, y: float) -> None:
        place(self._page, self._tiles, draft, side, x, y)

    def _arrangements(self, room: Room) -> Iterator[Arrangement]:
        reach = min(room.width, room.height * 1.1)
        theme, content = self._content.theme, self._content
        named = [*content.names.texts[:200], *(group.name for group in content.names.groups)]
        longest = theme.face.widest(named) * room.size * SLACK * theme.name_scale
        has_bars = content.colorbar is not False and content.palettes[0].scales()
        for columns in self._column_counts(
            room, min(longest, _NAME_SHARES[0] * reach, LONGEST * room.size)
        ):
            for share in _NAME_SHARES:
                if share == _NAME_SHARES[0] or share * reach < longest:
                    yield Arrangement(columns, False, share * reach)
                    if has_bars:
                        yield Arrangement(columns, True, share * reach)

    def _column_counts(self, room: Room, names: float) -> list[int]:
        """Numbers of columns to try, first those that leave a matrix nearest its natural size."""
        count = len(self._content.matrices)
        if self._content.columns or count == 1:
            return [min(self._content.columns or 1, count)]
        natural = self._natural.side(room.size)

        def oddness(columns: int) -> float:
            rows = math.ceil(count / columns)
            side = min(
                (room.width - 0.6 * names - 6 * room.size) / columns, room.height / rows / 1.2
            )
            return abs(math.log(max(side, 1) / natural / 1.1)) + (1 - count / rows / columns)

        counts = sorted({math.ceil(count / rows) for rows in range(1, count + 1)}, key=oddness)
        return counts[:3]

    def _settle(self, room: Room, arrangement: Arrangement) -> tuple[Draft, float]:
        """A draft, and a side that its margins leave room for and that is no less than it assumed.

        Margins depend on the side and the side on the margins, so this goes back and forth.
        """
        side = min(room.width / arrangement.columns, room.height) * 0.8
        found: list[tuple[Draft, float]] = []
        for step in range(12):
            draft = self._draft(room, arrangement, side)
            allowed = draft.tiling.side(room)
            if allowed >= side - 1e-6 or side <= 1:
                found.append((draft, max(allowed, 1.0)))
                if allowed < side + 0.05 or len(found) == 3 or side <= 1:
                    break
            elif found and step >= 4:
                break
            side = allowed if step < 6 else min(allowed, side * 0.85)
        if not found:
            return draft, max(allowed, 1.0)
        # Just above that side, something may fit that also narrows the margins.
        reached = max(allowed for _, allowed in found)
        if min(draft.cost for draft, _ in found) > 0:
            for side in (s for s in self._natural.steps(room.size) if reached < s < 1.3 * reached):
                draft = self._draft(room, arrangement, side)
                if (allowed := draft.tiling.side(room)) >= side - 1e-6:
                    found.append((draft, allowed))
        return min(reversed(found), key=lambda pair: pair[0].cost)

    def _cost(self, draft: Draft, side: float) -> float:
        width, height = draft.tiling.extent(side)
        cost = draft.cost + COST_BROKEN * (draft.foot.width > draft.room.width + 0.01)
        if len(self._content.matrices) > 1 and math.isinf(draft.room.height):
            # A grid that runs off the page is worse than one without numbers.
            cost += 4 * COST_NUMBERS * max(height / max(_PAGE_HEIGHT, 1.2 * width) - 1, 0)
        return cost

    def _cramped(self, draft: Draft, side: float) -> bool:
        room, tiling = draft.room, draft.tiling
        filled = max(tiling.columns * side / room.width, tiling.rows * side / room.height)
        small = side * tiling.columns < 330 and side < 0.98 * self._natural.side(room.size)
        shrunk = draft.numbers.size if draft.numbers else draft.rows.size
        return (
            (filled < (0.4 if draft.numbers else 0.55) and small)
            or (shrunk < 0.8 * room.size and small and room.size > 7.5)
            or any(fit.cramped for fit in (draft.key, *draft.headings))
        )
