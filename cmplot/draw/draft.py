"""What a board of matrices looks like at a given cell size, and the margins that this takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cmplot.draw import keys, strips
from cmplot.draw.cell_text import Numbers, choose
from cmplot.draw.cells import SMALLEST_CELL
from cmplot.draw.colour import RGB
from cmplot.draw.editable import NAME_GAP, TICK, Caption
from cmplot.draw.layout import (
    COST_BROKEN,
    COST_DIGIT,
    COST_NUMBERS,
    Fit,
    Margins,
    Room,
    Shed,
    Tiling,
    joined,
    stacked,
)
from cmplot.draw.marks import BRACKET, NUMBER_ROW, Mark, mark_list
from cmplot.draw.names import LONGEST, Labels, Names, below, beside, group_labels, select
from cmplot.draw.palette import Palette
from cmplot.draw.theme import Theme
from cmplot.draw.tile import Matrix
from cmplot.draw.view import Span, whole_span
from cmplot.draw.words import flow

LABEL_GAP = 0.5  # ems between an axis label and the names
FOOTER_GAP = 0.8
KEY_GAP = 1.2
_TILE_GAP = 1.3
_LEAST_SIDE = 24.0  # points


@dataclass(frozen=True)
class Content:
    """Matrices with the same classes, and everything that they share."""

    theme: Theme
    matrices: Sequence[Matrix]
    names: Names
    palettes: tuple[Palette, Palette]  # with numbers in the cells, and without
    hue: RGB  # of the strips
    xlabel: str = "Predicted"
    ylabel: str = "Actual"
    numbers_asked: bool = False
    colorbar: bool | None = None  # None: where there is room
    threshold: float | None = None
    colour_note: str = ""  # says what the colours show when no colour bar does
    notes: Sequence[str] = ()
    marks: Sequence[Mark] = ()  # shown when the cells carry no numbers
    marks_listed: bool = True  # False if another part names them
    diagonal_outlined: bool = False  # where colour alone does not show it
    columns: int | None = None


@dataclass
class Edits:
    """What the user has changed on the finished figure."""

    xlabel: Caption
    ylabel: Caption
    rows: Names
    columns: Names
    row_size: float | None = None
    column_size: float | None = None
    angle: float | None = None
    names_on_top: bool = False
    xlabel_on_top: bool = False


class Arrangement(NamedTuple):
    columns: int
    key_below: bool
    name_budget: float  # points that names may take from the room


@dataclass
class Draft:
    """Every choice that follows from one cell size."""

    content: Content
    edits: Edits
    room: Room
    arrangement: Arrangement
    side: float
    ink: keys.InkSource
    lost: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        content, room = self.content, self.room
        self.theme = theme = content.theme
        self.classes = len(content.names.texts)
        self.span = whole_span(self.classes, self.side)
        self.numbers = self._numbers()
        self.palette = content.palettes[self.numbers is None]
        self.rows = self.row_labels(self.span, self.arrangement.name_budget)
        self.columns = self.column_labels(self.span, self.arrangement.name_budget)
        self.brackets = self.group_labels(self.span, self.arrangement.name_budget * 0.8)
        self.strips = self._strips()
        self.marked = self.numbers is None and bool(content.marks) and room.shed < Shed.EXTRAS
        self.small = theme.scaled(room.size, 0.9)
        self.key = self.key_beside(self.side)
        if room.shed >= Shed.NAMES:
            self.lost.append("the class names")
        if content.colorbar and not self.keyed:
            self.lost.append("the colour bar")
        self.label_size = theme.scaled(room.size, theme.label_scale)
        self.inner = self._inner()
        self.gap = max(_TILE_GAP * room.size, self.columns.before + self.columns.after + 2)
        self.outer = self._outer()
        self.tiling = Tiling(
            len(content.matrices), self.arrangement.columns, self.outer, self.inner, self.gap
        )

    @property
    def cost(self) -> float:
        numbers = self.numbers.level * COST_DIGIT if self.numbers else COST_NUMBERS
        fits = (self.key, self.foot, *self.headings)
        return (
            numbers * bool(self.content.matrices[0].wordings)
            + (self.rows.cost + self.columns.cost) / 2
            + (self.brackets.cost / 4 if self.brackets else 0)
            + sum(plan.cost for plan in self.strips)
            + sum(fit.cost for fit in fits)
            + COST_BROKEN * (self.side < _LEAST_SIDE and self.room.shed < Shed.NAMES)
        )

    def _numbers(self) -> Numbers | None:
        levels = zip(*(matrix.wordings for matrix in self.content.matrices), strict=True)
        sizes = ((max(w.width for w in level), level[0].height) for level in levels)
        numbers = choose(sizes, self.span.pitch, self.room.size, self.theme)
        if numbers is None and self.content.numbers_asked:
            self.lost.append("the numbers in the cells")
        elif numbers and self.content.numbers_asked:
            self.lost += filter(None, [self.content.matrices[0].wordings[numbers.level].lost])
        return numbers

    def _select(self, names: Names, span: Span, size: float | None) -> Labels:
        usual = self.theme.scaled(self.room.size, self.theme.name_scale)
        if span.zoomed:  # the margins were made for the size of the whole view
            usual = self.rows.size
        if self.room.shed >= Shed.NAMES:
            return Labels([], [], usual, span.pitch)
        return select(names, span, size or usual, self.theme, insist=size is not None)

    def row_labels(self, span: Span, budget: float) -> Labels:
        return beside(
            self._select(self.edits.rows, span, self.edits.row_size), self.theme.face, budget
        )

    def column_labels(self, span: Span, budget: float) -> Labels:
        labels = self._select(self.edits.columns, span, self.edits.column_size)
        # Under a gap in the last row, slanted names would run into the matrix on their left.
        full = len(self.content.matrices) % self.arrangement.columns == 0
        on_top = self.edits.names_on_top
        labels = below(labels, self.theme.face, budget, span, self.edits.angle, full and not on_top)
        return replace(labels, before=labels.after, after=labels.before) if on_top else labels

    def group_labels(self, span: Span, budget: float) -> Labels | None:
        """The groups' names, when the axes are taken by those of the classes."""
        if not self.content.names.groups or self.rows.of_groups or self.room.shed >= Shed.NAMES:
            return None
        size = self.theme.scaled(self.room.size, 0.9)
        labels = group_labels(self.content.names.groups, span, size, self.theme)
        return beside(labels, self.theme.face, min(budget, LONGEST * size / 2))

    def _strips(self) -> list[strips.StripPlan]:
        same = list(zip(*(matrix.strips for matrix in self.content.matrices), strict=True))
        if same and self.room.shed >= Shed.METRICS:
            self.lost.append("the metrics")
            return []
        size = self.numbers.size if self.numbers else self.rows.size
        return strips.plan_strips(same, self.theme, self.span.pitch, self.room.size, size)

    @property
    def keyed(self) -> bool:
        wanted = self.content.colorbar
        return wanted is not False and self.room.shed < (Shed.WORDS if wanted else Shed.EXTRAS)

    def key_beside(self, side: float) -> Fit:
        scales = self.palette.scales()
        if not (self.keyed and scales) or self.arrangement.key_below:
            return Fit()
        rows = math.ceil(len(self.content.matrices) / self.arrangement.columns)
        # Its ticks and label suit the side that was assumed, so that its width holds.
        assumed, height = (min(rows * s, max(s, 24 * self.room.size)) for s in (self.side, side))
        return keys.bars_beside(scales, self.theme, self.room.size, assumed, height, self.ink)

    def strips_extent(self, beside: bool) -> float:
        gap = strips.GAP * self.room.size
        return sum(gap + plan.thickness for plan in self.strips if plan.beside == beside)

    def _inner(self) -> Margins:
        right = self.strips_extent(beside=True)
        if self.brackets:
            right += BRACKET * self.brackets.size + self.brackets.depth
        heads = [p.heading_height + 0.25 * p.heading_size for p in self.strips if p.beside]
        self.above = max(
            [
                NUMBER_ROW * self.small * self.marked,
                0.4 * self.small,
                *heads,
            ]
        )
        room = replace(self.room, width=max(self.side + right, _LEAST_SIDE))
        self.headings = [m.heading.fit(room) for m in self.content.matrices if m.heading]
        self.lost += [loss for fit in self.headings for loss in fit.lost]
        top = max((fit.height + 0.3 * room.size for fit in self.headings), default=0.0)
        self.names_up = self.above + _reach(self.columns) * self.edits.names_on_top
        xlabel = self._label_reach(self.edits.xlabel, self._lines(self.edits.xlabel, self.side))
        top += xlabel * self.edits.xlabel_on_top
        return Margins(0, top + self.names_up, right, self.strips_extent(beside=False))

    def _outer(self) -> Margins:
        room, edits = self.room, self.edits
        tiles = Tiling(
            len(self.content.matrices), self.arrangement.columns, Margins(), self.inner, self.gap
        )
        width, height = tiles.extent(self.side)
        # A label may overhang a small matrix a little before it wraps.
        across = max(width - self.inner.right, min(8 * room.size, room.width * 0.5))
        down = max(height - self.inner.top - self.inner.bottom, 4 * room.size)
        self.xlabel, self.ylabel = (
            self._lines(edits.xlabel, across),
            self._lines(edits.ylabel, down),
        )

        heads = [p.heading_width + NAME_GAP * room.size for p in self.strips if not p.beside]
        self.names_left = max([_reach(self.rows), *heads])
        self.names_down = _reach(self.columns) * (not edits.names_on_top)
        left = self.names_left + self._label_reach(edits.ylabel, self.ylabel)
        self.left = max(left, self.columns.before)
        self.footer_top = self.names_down + self._label_reach(edits.xlabel, self.xlabel) * (
            not edits.xlabel_on_top
        )
        right = self.key.width + KEY_GAP * room.size if self.key.width else 0.0
        self.foot = self.footer()
        footer = self.foot.height
        bottom = self.footer_top + (footer + FOOTER_GAP * room.size if footer else 0)
        return Margins(self.left, 0, max(right, self.columns.after - self.inner.right), bottom)

    def _lines(self, label: Caption, length: float) -> list[str]:
        return [] if self.room.shed >= Shed.WORDS else label.lines(self.size_of(label), length)

    def size_of(self, label: Caption) -> float:
        return label.size or self.label_size

    def _label_reach(self, label: Caption, lines: list[str]) -> float:
        return label.height(lines, self.size_of(label)) + LABEL_GAP * self.room.size * bool(lines)

    def footer(self, side: float | None = None, zoomed: bool = False) -> Fit:
        """Keys, the list of marks and notes: in line with the matrix, if that costs little."""
        room = replace(self.room, height=math.inf)
        indented = replace(room, width=max(room.width - self.left, 1))
        narrow, wide = (self._footer_in(each, self.side, False) for each in (indented, room))
        fits = narrow.width <= indented.width + 0.01 and narrow.cost <= wide.cost
        lines_up = fits and narrow.height <= wide.height + 1.5 * self.small
        fit = narrow if lines_up else wide
        if side is not None:
            fit = self._footer_in(indented if lines_up else room, side, zoomed)
        return joined([(fit, self.left * lines_up, 0)]) if fit.height else fit

    def _footer_in(self, room: Room, side: float, zoomed: bool) -> Fit:
        content, theme = self.content, self.theme
        parts = []
        if self.keyed and self.arrangement.key_below and (scales := self.palette.scales()):
            length = max(self.arrangement.columns * side, 15 * self.small * len(scales))
            under = replace(room, width=min(length, room.width))
            parts.append(keys.bars_below(scales, theme, under, self.ink))
        if (key := self.palette.swatches()) and room.shed < Shed.WORDS:
            parts.append(keys.swatches(key, theme, room, self.ink))
        if self.marked and content.marks_listed:
            parts.append(mark_list(content.marks, theme, room, self.ink))
        if room.shed < Shed.NAMES:
            parts.append(flow(self._notes(zoomed), theme, room, 0.9, self.ink))
        return stacked(parts, 0.6 * room.size)

    def _notes(self, zoomed: bool = False) -> list[str]:
        content, notes = self.content, []
        labels = min(self.rows, self.columns, key=lambda labels: len(labels.positions))
        if not zoomed and labels.of_groups:
            groups = len(content.names.groups)
            named = "" if labels.complete else f"; not all are named ({len(labels.texts)} shown)"
            notes.append(f"{self.classes:,} classes in {groups:,} groups{named}")
        elif not zoomed and not labels.complete:
            notes.append(
                f"Not all names are shown: {len(labels.texts)} of {self.classes:,} classes"
            )
        if self.brackets and not self.brackets.complete:
            notes.append("Not all groups are named")
        if not zoomed and self.span.pitch < SMALLEST_CELL and self.palette.scales():
            notes.append("Each dot is the largest of its cells")
        if not self.keyed:
            notes.append(content.colour_note)
        if self.numbers:
            notes.append(content.matrices[0].wordings[self.numbers.level].note)
        return [note for note in dict.fromkeys([*notes, *content.notes]) if note]


def _reach(labels: Labels) -> float:
    """How far ``labels`` end from their axis."""
    return labels.depth + NAME_GAP * labels.size + TICK * (not labels.complete)
