"""Immutable descriptions of the tables and metric strips in a figure."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from cmplot.draw.contrast import RGB
from cmplot.draw.values import Floats

Align = Literal["left", "center", "right"]
Ticks = tuple[tuple[float, str], ...]  # the value and the label of each; the ends are the limits


class StripFormat(NamedTuple):
    """One way to print a strip: its header, and the text for the class at each position."""

    header: str
    format_value: Callable[[int], str]
    sample: str = ""  # the widest text that the metric is likely to give


@dataclass(frozen=True, eq=False)
class Strip:
    """One value for each class, beside the rows or above the columns of a matrix."""

    key: str
    beside_rows: bool
    values: Floats
    formats: tuple[StripFormat, ...]  # from the longest to the shortest
    limits: tuple[float, float]
    format_limits: Callable[[float, float], str]
    interval: tuple[Floats, Floats] | None = None
    is_total: bool = False
    optional: bool = False  # the user did not ask for it by name
    is_flat: bool = False  # its bars would all look alike, and so add nothing to its numbers


class TextColumn(NamedTuple):
    """A column of text in a table."""

    header: str
    cells: tuple[str, ...]
    align: Align = "right"
    muted: bool = False
    names: bool = False  # the cells may be wrapped or shortened
    optional: int = 0  # in a narrow table, columns with the highest number are dropped first
    gap: float = 1.2  # ems before the column
    brief: tuple[str, ...] = ()  # shorter cells, for a narrow table
    lost: str = ""  # allows dropping the column as a last resort, and names it in the warning


class Marks(NamedTuple):
    """Marks of one colour: bars, or dots with whiskers if there is an interval. NaN has no mark."""

    values: Floats
    color: RGB
    interval: tuple[Floats, Floats] | None = None


@dataclass(frozen=True, eq=False)
class Graph:
    """A column of a table that plots one value for each row, in an Axes of its own."""

    marks: tuple[Marks, ...]
    axes: tuple[Ticks, ...]  # the first with room for its labels is used, or else the last
    format_tick: Callable[[float], str] = str  # for the ticks between limits that the user sets
    header: str = ""
    reference: float | None = None  # where to draw a vertical line, such as at no change
    scale: Literal["linear", "log"] = "linear"
    key: str = ""  # its name in `Plot.panels`, if it is not the table's first graph

    @property
    def has_axis(self) -> bool:
        """False if the ticks have no labels, and so only give the limits."""
        return any(label for _, label in self.axes[0])


class Section(NamedTuple):
    """Columns under one spanning header."""

    header: str
    columns: tuple[TextColumn | Graph, ...]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of text and graphs.

    The `sections` follow the `columns`. Those that do not fit across the figure continue in a
    block below, where the `columns` are repeated.
    """

    key: str
    columns: tuple[TextColumn | Graph, ...]  # the first is text
    sections: tuple[Section, ...] = ()
    title: str = ""
    groups: tuple[str, ...] = ()  # the heading that each row stands under, or ""
    notes: tuple[str, ...] = ()
    note_rows: Callable[[int], str] | None = None  # a note that depends on how many rows are shown
    priority: tuple[int, ...] = ()  # which rows to keep first if not all fit; by default, the top
    is_excerpt: bool = False  # the rows are a selection already, so dropping more needs no warning
    striped: bool = False  # every other group, or else row, is shaded to lead the eye across
    beside: bool = False  # it stands beside the matrix if there is room

    @property
    def n_rows(self) -> int:
        """The number of rows, not counting headers and group headings."""
        first = self.columns[0]
        assert isinstance(first, TextColumn)
        return len(first.cells)

    @property
    def graphs(self) -> list[Graph]:
        """Every graph, from left to right."""
        columns = [*self.columns, *(each for section in self.sections for each in section.columns)]
        return [each for each in columns if isinstance(each, Graph)]

    def relabel(self, xlabel: str | None, ylabel: str | None) -> "Table":
        """Return the table with `xlabel` over each graph and `ylabel` over its first column.

        None leaves a header as it is.
        """
        if xlabel is None and ylabel is None:
            return self

        def relabel_column(column: TextColumn | Graph) -> TextColumn | Graph:
            if isinstance(column, Graph):
                return column if xlabel is None else replace(column, header=xlabel)
            is_named = column is self.columns[0] and ylabel is not None
            return column._replace(header=ylabel or "") if is_named else column

        sections = (
            Section(header, tuple(map(relabel_column, columns)))
            for header, columns in self.sections
        )
        columns = tuple(map(relabel_column, self.columns))
        return replace(self, columns=columns, sections=tuple(sections))
