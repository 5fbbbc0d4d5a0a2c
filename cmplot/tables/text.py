"""Set a table of metrics as text, Markdown or LaTeX, in which class names stay text."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cmplot.formatting import numerals
from cmplot.stats.catalog import lookup
from cmplot.tables.results import Estimate, Results
from cmplot.utils.messages import check_choice, escape_controls


class Cell(NamedTuple):
    """A value as text, and the two ends of its interval if it has one."""

    value: str
    ends: tuple[str, ...] = ()


class Line(NamedTuple):
    """A row of a table."""

    title: str
    cells: list[Cell]


@dataclass(frozen=True)
class Wording:
    """How numbers and phrases are written. `words` replaces phrases, but never a class's name."""

    decimals: int = 3
    decimal: Literal[".", ","] = "."
    words: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_choice("decimal", self.decimal, (".", ","))
        if self.decimals not in range(13):
            raise ValueError(f"decimals={self.decimals!r} is not a whole number from 0 to 12.")

    @property
    def separator(self) -> str:
        """What stands between the two ends of an interval."""
        return ", " if self.decimal == "." else "; "

    def say(self, phrase: str, **gaps: str) -> str:
        """Give a phrase in the user's words, with its gaps filled."""
        text = self.words.get(phrase, phrase)
        return re.sub(r"\{(\w+)\}", lambda gap: gaps.get(gap[1], gap[0]), text)

    def mark(self, number: str) -> str:
        """Give a number that is written with a decimal point in the chosen convention."""
        return number if self.decimal == "." else number.replace(",", "\u2009").replace(".", ",")

    def spell(self, estimate: Estimate | None, unit: str) -> Cell:
        """Write a value and its interval."""
        if estimate is None:
            return Cell("")
        places = 0 if unit == "count" and float(estimate.value).is_integer() else self.decimals
        value, *ends = (
            numerals.share(each, places, "", 1)
            if unit == "share"
            else numerals.number(each, places)
            for each in estimate
        )
        return Cell(self.mark(value), () if math.isnan(estimate.low) else (*map(self.mark, ends),))


class Table(NamedTuple):
    """All that a table prints, as plain text. Each overall metric has a row."""

    heading: Line
    classes: list[Line]
    averages: list[Line]
    overall_heading: Line
    overall: list[Line]
    notes: list[str]


def write_table(results: Results, wording: Wording, group: object = None) -> Table:
    """Put results into words and digits. The name of a group stands in the table's corner."""
    say, metrics = wording.say, results.metrics
    columns = [name for name, metric in metrics.items() if metric.per_class]

    def write_line(title: object, row: dict[str, Estimate], names: list[str]) -> Line:
        cells = [wording.spell(row.get(name), metrics[name].unit) for name in names]
        return Line(_to_one_line(title), cells)

    return Table(
        Line(
            say("Class") if group is None else _to_one_line(group),
            [Cell(say(metrics[name].label)) for name in columns],
        ),
        [write_line(name, row, columns) for name, row in results.per_class.items() if row],
        [
            write_line(say(results.make_title(f"{kind} average")), row, columns)
            for kind, row in results.averages.items()
        ],
        Line(say("Overall") if group is None else _to_one_line(group), [Cell(say("Value"))]),
        [write_line(say(metrics[n].label), results.overall, [n]) for n in results.overall],
        _write_notes(results, wording),
    )


def _to_one_line(name: object) -> str:
    return " ".join(escape_controls(str(name)).split())


def _write_notes(results: Results, wording: Wording) -> list[str]:
    say, notes = wording.say, []

    def list_served(method: str, names: list[str]) -> str:
        is_rest = method == "bootstrap" and len(results.methods) > 1
        served = say("the rest") if is_rest else ", ".join(say(lookup(n).label) for n in names)
        return say("{method} for {metrics}", method=say(method), metrics=served)

    if results.level is not None and results.methods:
        ordered = sorted(results.methods.items(), key=lambda each: each[0] == "bootstrap")
        methods = "; ".join(list_served(*each) for each in ordered)
        level = wording.mark(f"{results.level * 100:g}%")
        notes.append(say("{level} intervals: {methods}.", level=level, methods=methods))
    notes += map(say, dict.fromkeys(results.withheld.values()))
    if results.left_out and results.averages:
        names = ", ".join(map(_to_one_line, results.left_out))
        notes.append(say("Averages leave out: {names}.", names=names))
    return list(filter(None, notes))


def format_text(table: Table, wording: Wording, *, as_markdown: bool) -> str:
    """Lay a table out in columns of plain text, or as Markdown."""
    from tabulate import tabulate

    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", text) if as_markdown else text

    def write_row(line: Line) -> list[str]:
        cells = (f"{v} ({wording.separator.join(ends)})" if ends else v for v, ends in line.cells)
        return list(map(escape, [line.title, *cells]))

    bodies = [table.classes + table.averages, table.overall]
    parts = [
        tabulate(
            list(map(write_row, body)),
            write_row(heading),
            "pipe" if as_markdown else "simple",
            disable_numparse=True,
            colalign=["left", *["right"] * len(heading.cells)],
        )
        for heading, body in zip([table.heading, table.overall_heading], bodies, strict=True)
        if body
    ]
    return "\n\n".join([*parts, *map(escape, table.notes)]) + "\n"
