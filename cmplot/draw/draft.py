"""What a board of matrices looks like at a given cell size, and the margins that this takes."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cmplot.draw import keys, strips
from cmplot.draw.caption import Caption
from cmplot.draw.cell_text import Numbers, choose
from cmplot.draw.cells import SMALLEST_CELL
from cmplot.draw.content import Content
from cmplot.draw.footer import Footer
from cmplot.draw.layout import (
    COST_BROKEN,
    COST_DIGIT,
    COST_NUMBERS,
    Fit,
    Margins,
    Room,
    Shed,
    Tiling,
)
from cmplot.draw.marks import BRACKET, NUMBER_ROW
from cmplot.draw.names import LONGEST, NAME_GAP, Labels, below, beside, group_labels, select
from cmplot.draw.ticks import TICK, AxisEdits
from cmplot.draw.view import Span, whole_span

LABEL_GAP = 0.5  # ems between an axis label and the names
FOOTER_GAP = 0.8
_KEY_GAP = 1.2
_TILE_GAP = 1.3
_LEAST_SIDE = 24.0  # points


@dataclass
class Edits:
    """What the user has changed on the finished figure."""

    xlabel: Caption
    ylabel: Caption
    rows: AxisEdits
    columns: AxisEdits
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
        sizes = self.content.wording_sizes()
        numbers = choose(sizes, self.span.pitch, self.room.size, self.theme)
        if numbers is None and self.content.numbers_asked:
            self.lost.append("the numbers in the cells")
        elif numbers and self.content.numbers_asked:
            self.lost += filter(None, [self.content.matrices[0].wordings[numbers.level].lost])
        return numbers

    def _select(self, edits: AxisEdits, span: Span) -> Labels:
        usual = self.theme.scaled(self.room.size, self.theme.name_scale)
        if span.zoomed:  # the margins were made for the size of the whole view
            usual = self.rows.size
        if self.room.shed >= Shed.NAMES:
            return Labels([], [], usual, span.pitch)
        return select(edits.names, span, edits.size or usual, self.theme, edits.size is not None)

    def row_labels(self, span: Span, budget: float) -> Labels:
        labels = self._select(self.edits.rows, span)
        if self.edits.rows.angle:  # turned, they run along the axis as level names under it do
            return replace(below(labels, self.theme, budget, span, 0), angle=90)
        return beside(labels, self.theme, budget)

    def column_labels(self, span: Span, budget: float) -> Labels:
        edits = self.edits.columns
        # Under a gap in the last row, slanted names would run into the matrix on their left.
        slant = len(self.content.matrices) % self.arrangement.columns == 0 and not edits.far
        labels = below(self._select(edits, span), self.theme, budget, span, edits.angle, slant)
        return replace(labels, before=labels.after, after=labels.before) if edits.far else labels

    def group_labels(self, span: Span, budget: float) -> Labels | None:
        """The groups' names, when the axes are taken by those of the classes."""
        if not self.content.names.groups or self.rows.of_groups or self.room.shed >= Shed.NAMES:
            return None
        size = self.theme.scaled(self.room.size, 0.9)
        labels = group_labels(self.content.names.groups, span, size, self.theme)
        return beside(labels, self.theme, min(budget, LONGEST * size / 2))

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
        self.beside = right  # how far the strips and brackets reach
        right += _reach(self.rows) * self.edits.rows.far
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
        self.names_up = self.above + _reach(self.columns) * self.edits.columns.far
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
        self.names_left = max([_reach(self.rows) * (not edits.rows.far), *heads])
        self.names_down = _reach(self.columns) * (not edits.columns.far)
        left = self.names_left + self._label_reach(edits.ylabel, self.ylabel)
        self.left = max(left, self.columns.before)
        self.footer_top = self.names_down + self._label_reach(edits.xlabel, self.xlabel) * (
            not edits.xlabel_on_top
        )
        self.key_gap = max(_KEY_GAP * room.size, self.columns.after - self.inner.right)
        right = self.key.width + self.key_gap if self.key.width else 0.0
        self.foot = self.footer().fit(room, self.left, tiles.columns * self.side)
        footer = self.foot.height
        bottom = self.footer_top + (footer + FOOTER_GAP * room.size if footer else 0)
        return Margins(self.left, 0, max(right, self.columns.after - self.inner.right), bottom)

    def _lines(self, label: Caption, length: float) -> list[str]:
        return [] if self.room.shed >= Shed.WORDS else label.lines(self.size_of(label), length)

    def size_of(self, label: Caption) -> float:
        return label.size or self.label_size

    def _label_reach(self, label: Caption, lines: list[str]) -> float:
        return label.height(lines, self.size_of(label)) + LABEL_GAP * self.room.size * bool(lines)

    def footer(self) -> Footer:
        shed, content, scales = self.room.shed, self.content, self.palette.scales()
        listed = self.marked and content.marks_listed
        names = self.edits.rows.names.texts, self.edits.columns.names.texts
        return Footer(
            self.theme,
            self.ink,
            scales if self.keyed and self.arrangement.key_below else (),
            self.palette.swatches() if shed < Shed.WORDS else (),
            [mark.text(*names) for mark in content.marks if listed],
            self._notes_on_view() if shed < Shed.NAMES else (),
            self._notes() if shed < Shed.NAMES else (),
        )

    def _notes_on_view(self) -> list[str]:
        """What the figure owes its reader for showing all of a large matrix at once."""
        notes = []
        labels = min(self.rows, self.columns, key=lambda each: (each.complete, len(each.texts)))
        if labels.of_groups:
            named = "" if labels.complete else f"; not all are named ({len(labels.texts)} shown)"
            notes.append(
                f"{self.classes:,} classes in {len(self.content.names.groups):,} groups{named}"
            )
        elif not labels.complete:
            notes.append(
                f"Not all names are shown: {len(labels.texts)} of {self.classes:,} classes"
            )
        if self.span.pitch < SMALLEST_CELL and self.palette.scales():
            notes.append("Each dot is the largest of its cells")
        return notes

    def _notes(self) -> list[str]:
        content, scales = self.content, self.palette.scales()
        notes = ["Not all groups are named"] if self.brackets and not self.brackets.complete else []
        if not self.keyed and len(scales) > 1:
            notes += [f"{scale.label}, up to {scale.form(scale.top)}" for scale in scales]
        elif not self.keyed:
            notes.append(content.colour_note)
        if self.numbers:
            notes.append(content.matrices[0].wordings[self.numbers.level].note)
        return [note for note in dict.fromkeys([*notes, *content.notes]) if note]


def _reach(labels: Labels) -> float:
    """How far ``labels`` end from their axis."""
    return labels.depth + labels.gap + TICK * (not labels.complete)
