"""Immutable descriptions of the tables and metric strips in a figure."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cmplot.draw.contrast import RGB
from cmplot.draw.values import Floats

Align = Literal["left", "center", "right"]


class StripFormat(NamedTuple):
    """One way to print a strip: its header, and the text for the class at a position."""

    header: str
    spell: Callable[[int], str]


@dataclass(frozen=True, eq=False)
class Strip:
    """One value a class, beside the rows or above the columns."""

    key: str
    beside_rows: bool
    values: Floats
    formats: tuple[StripFormat, ...]  # from the fullest to the leanest
    limits: tuple[float, float]
    spell_limits: Callable[[float, float], str]
    interval: tuple[Floats, Floats] | None = None
    is_total: bool = False
    optional: bool = False  # nobody asked for it by name


class Column(NamedTuple):
    """A column of a table."""

    header: str
    cells: tuple[str, ...]
    align: Align = "right"
    muted: bool = False
    names: bool = False  # its cells are class names, which may be wrapped or shortened
    optional: bool = False
    gap: float = 1.2  # ems before it
    brief: tuple[str, ...] = ()  # cells that serve where these are too wide


@dataclass(frozen=True, eq=False)
class Graph:
    """A bar for each row of a table or, given intervals, a dot and a whisker."""

    values: Floats
    limits: tuple[float, float]
    color: RGB
    interval: tuple[Floats, Floats] | None = None
    ticks: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of text, and perhaps a graph after them."""

    key: str
    columns: tuple[Column, ...]
    graph: Graph | None = None
    title: str = ""
    swatches: tuple[RGB, ...] = ()  # a colour before each row
    notes: tuple[str, ...] = ()
    note_rows: Callable[[int], str] | None = None  # a note that depends on how many rows are shown
    beside: bool = False  # it stands beside the matrix if there is room
