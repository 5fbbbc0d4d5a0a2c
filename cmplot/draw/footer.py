"""What stands under a board: keys, the list of marked confusions, and notes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cmplot.draw import keys
from cmplot.draw.layout import Fit, Room, joined, stacked
from cmplot.draw.marks import mark_list
from cmplot.draw.palette import Swatch
from cmplot.draw.scale import Scale
from cmplot.draw.theme import Theme
from cmplot.draw.words import flow


@dataclass(frozen=True)
class Footer:
    theme: Theme
    ink: keys.InkSource
    scales: Sequence[Scale]
    swatches: Sequence[Swatch]
    marks: Sequence[str]
    view_notes: Sequence[str]  # true of the whole matrix, but not of a close view
    notes: Sequence[str]

    def fit(self, room: Room, indent: float, length: float, close: bool = False) -> Fit:
        """At the matrix's ``indent`` if that costs little, with colour bars of its ``length``."""
        wide = replace(room, height=math.inf)
        narrow = replace(wide, width=max(room.width - indent, 1))
        inside, across = self._in(narrow, length), self._in(wide, length)
        as_good = inside.cost <= across.cost and inside.cramped <= across.cramped
        lines_up = (
            as_good and narrow.holds(inside) and inside.height <= across.height + 1.4 * room.size
        )
        fit = inside if lines_up else across
        if close:
            fit = replace(self, view_notes=())._in(narrow if lines_up else wide, length)
        return joined([(fit, indent * lines_up, 0)]) if fit.height else fit

    def _in(self, room: Room, length: float) -> Fit:
        theme, ink, parts = self.theme, self.ink, []
        if self.scales:
            length = min(max(length, 13.5 * room.size * len(self.scales)), room.width)
            parts.append(keys.bars_below(self.scales, theme, replace(room, width=length), ink))
        if self.swatches:
            parts.append(keys.swatches(self.swatches, theme, room, ink))
        if self.marks:
            parts.append(mark_list(self.marks, theme, room, ink))
        parts.append(flow([*self.view_notes, *self.notes], theme, room, 0.9, ink))
        return stacked(parts, 0.6 * room.size)
