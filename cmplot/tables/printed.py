"""Round the numbers of a table and word its headings, for text, Markdown and LaTeX alike."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from cmplot.core.matrix import ConfusionMatrix
from cmplot.formatting import numerals
from cmplot.formatting.words import Words, format_ends, is_phrase, to_one_line
from cmplot.tables.changes import Change, Changes
from cmplot.tables.metrics import Estimate, MetricSpec
from cmplot.tables.notes import collect_notes
from cmplot.tables.results import Results, Row, name_class
from cmplot.utils.messages import check_choice

_MAX_DECIMALS = 12
_EXTRA_DECIMALS = range(4)  # to tell the two ends of a very short interval apart


class Cell(NamedTuple):
    """A value as text. If it has an interval: its two ends, and the two joined as a range."""

    value: str
    ends: tuple[str, ...] = ()
    interval: str = ""


class Line(NamedTuple):
    """A row of a printed table. All of `titles` but the last name the group that it is in."""

    titles: tuple[str, ...]
    cells: list[Cell]


@dataclass(frozen=True)
class PrintedTable:
    """All the text of a table, not yet escaped or aligned.

    Attributes
    ----------
    blocks
        The lines under `heading`, in runs that belong together, such as classes and averages.
    overall
        A line for each metric that belongs under none of the columns, below `overall_heading`.
    """

    heading: Line
    blocks: list[list[Line]]
    notes: list[str]
    overall_heading: Line | None = None
    overall: list[Line] = field(default_factory=list)

    @property
    def lines(self) -> list[Line]:
        """The lines of all the blocks."""
        return [line for block in self.blocks for line in block]


class TableFormat:
    """The decimals, decimal mark and words of a table."""

    def __init__(
        self, decimals: int = 3, decimal: str = ".", words: Mapping[str, str] | None = None
    ) -> None:
        check_choice("decimal", decimal, (".", ","))
        if decimals not in range(_MAX_DECIMALS + 1):
            raise ValueError(f"decimals={decimals!r} is not an integer from 0 to {_MAX_DECIMALS}.")
        if not isinstance(words, Mapping | None):
            raise TypeError(f'words={words!r} is not a dict, such as {{"Class": "Klasse"}}.')
        self.decimals = int(decimals)
        self.words = Words({k: v for k, v in (words or {}).items() if is_phrase(k)}, decimal)

    def format_value(
        self, metric: MetricSpec, estimate: Estimate | None, signed: bool = False
    ) -> Cell:
        """Format a value and its interval. A `signed` value is a difference."""
        if estimate is None:
            return Cell("")
        value, low, high = estimate
        decimals = self.decimals
        if metric.default_decimals == 0 and float(value).is_integer():
            decimals = 0
        elif metric.default_decimals > 3:  # the user's own values, if they are tiny
            decimals = max(decimals, metric.default_decimals)

        def format_number(number: float, extra: int = 0, plain: bool = False) -> str:
            if signed and number:
                text = numerals.change(number, decimals + extra)
            elif metric.unit == "share":
                text = numerals.share(number, decimals + extra, "", 1, plain=plain)
            else:
                text = numerals.number(number, decimals + extra, plain=plain)
            return self.words.localize(text)

        if math.isnan(low) or math.isnan(high):
            return Cell(format_number(value))
        # An end that rounds to 1.000 claims nothing, and ">0.999" would widen its column.
        formatters = [partial(format_number, extra=n, plain=True) for n in _EXTRA_DECIMALS]
        ends = format_ends(low, high, formatters)
        return Cell(format_number(value), ends, self.words.interval(low, high, formatters))


def format_table(
    table: Results | Changes, style: TableFormat, corner: object = None, for_print: bool = False
) -> PrintedTable:
    """Convert the numbers to text. `corner` replaces the heading of the first column.

    With `for_print`, two classes of which one is positive are reduced to that class's values.
    """
    if isinstance(table, Changes):
        return _format_changes(table, style, corner)
    if () not in table.matrices:
        return _format_several(table, style)
    cm = table.matrices[()]
    per_class = [spec for spec in table.metrics if spec.per_class]
    is_binary = cm.positive is not None and cm.roles.count("class") <= 2 and cm.rest is None
    is_binary = is_binary and any(spec.metric for spec in per_class)
    if is_binary:
        table = _drop_averages(table, positive_only=for_print)
    if for_print and (is_binary or not per_class):
        return _list_vertically(table, style, corner)
    return _format_single(table, style, corner)


def _drop_averages(results: Results, positive_only: bool) -> Results:
    """Remove the averages of two classes, and any notes on them.

    They mislead: the weighted sensitivity of a test for a rare disease is little more than its
    specificity.
    """
    cm = results.matrices[()]
    rows = [row for row in results.rows if row.kind in ("class", "overall")]
    notes = collect_notes(
        results.metrics, [cm], results.level, results.method, positive_only=positive_only
    )
    return replace(results, rows=rows, notes=notes, positive=cm.names[cm.positive_index()])


def format_notes(table: Results | Changes, words: Words, *extra: str) -> list[str]:
    """Return the sentences that go under a table, with any `extra` notes after the first."""
    notes = []
    if positive := _name_positive(table):
        notes.append(words("Positive class: {name}", name=to_one_line(positive)))
    if isinstance(table, Changes) and table.comparison and not table.before.weighted:
        notes.append(words("Items gained: {n}", n=words.count(int(table.comparison.gained))))
        notes.append(words("Items lost: {n}", n=words.count(int(table.comparison.lost))))
    notes += [*extra, *table.notes.format(words, detailed=True)]
    return [note if note.endswith((".", "。")) else f"{note}." for note in notes if note]


def _name_positive(table: Results | Changes) -> str | None:
    """Name the class that per-class metrics are for, unless the rows' titles make it clear."""
    if table.positive is not None or isinstance(table, Changes):
        return None if table.positive == "present" else table.positive  # as in a multilabel result
    rows = [row for row in table.rows if row.kind == "result" and row.position is not None]
    if all(row.label in row.key for row in rows):
        return None
    return "; ".join(f"{row.label} ({', '.join(map(str, row.key))})" for row in rows)


def _format_line(row: Row, metrics: list[MetricSpec], style: TableFormat) -> Line:
    cells = [style.format_value(spec, row.estimates.get(spec.key)) for spec in metrics]
    return Line(row.titles(style.words), cells)


def _format_single(results: Results, style: TableFormat, corner: object) -> PrintedTable:
    """Make a line for each class and average. Overall metrics stand apart from their columns."""
    words = style.words
    columns = [spec for spec in results.metrics if spec.per_class]
    classes, averages = (
        [_format_line(row, columns, style) for row in results.rows if row.kind in kinds]
        for kinds in (["class"], ["macro", "weighted"])
    )
    estimates = results.rows[-1].estimates
    overall = [
        Line((spec.heading(words),), [style.format_value(spec, estimates[spec.key])])
        for spec in results.metrics
        if not spec.per_class
    ]
    return PrintedTable(
        Line((_name_corner(corner, words("Class")),), [Cell(s.heading(words)) for s in columns]),
        [block for block in (classes, averages) if block],
        format_notes(results, words),
        Line((_name_corner(corner, words("Overall")),), [Cell(words("Value"))]),
        overall,
    )


def _list_vertically(results: Results, style: TableFormat, corner: object) -> PrintedTable:
    """Make a line for each metric. Per-class metrics are those of the positive class."""
    words, cm = style.words, results.matrices[()]
    at = None if results.positive is None else cm.positive_index()
    estimates: dict[str, Estimate] = {}
    for row in results.rows:
        if row.kind == "overall" or (row.kind == "class" and row.position == at):
            estimates |= row.estimates

    lines = []
    for spec in results.metrics:
        title = _name_for_positive(spec, words)
        value, _, interval = style.format_value(spec, estimates[spec.key])
        texts = value, interval, _format_fraction(spec, cm, words)
        lines.append(Line((title,), list(map(Cell, texts))))
    level = words("{level} interval", level=words.level(results.level or 0))
    headings = words("Value"), level, words("Count")
    heading = Line((_name_corner(corner, words("Metric")),), list(map(Cell, headings)))
    notes = format_notes(results, words, _describe_prevalence(results, style))
    return _drop_empty_columns(PrintedTable(heading, [lines], notes))


def _name_for_positive(metric: MetricSpec, words: Words) -> str:
    """Return a metric's heading where no class is named, so "Total" would mean all the items."""
    is_total = metric.name == "support" and not metric.has_own_heading
    return words("Actual positives") if is_total else metric.heading(words)


def _format_fraction(metric: MetricSpec, cm: ConfusionMatrix, words: Words) -> str:
    """Return the counts behind a proportion, such as "10/13", or "" for any other metric."""
    if metric.name is None or cm.weighted:
        return ""
    parts = cm.fraction(metric.name, of=cm.positive if metric.per_class else None)
    return "/".join(words.count(int(part)) for part in parts or ())


def _describe_prevalence(results: Results, style: TableFormat) -> str:
    """State the sample's prevalence if a predictive value, which depends on it, is listed."""
    cm, names = results.matrices[()], {spec.name for spec in results.metrics}
    if cm.values != "counts" or "prevalence" in names or names.isdisjoint(["precision", "npv"]):
        return ""
    prevalence = MetricSpec.from_name("prevalence")
    value = prevalence.values(cm)[cm.positive_index()]
    text = style.format_value(prevalence, Estimate(value)).value
    heading = prevalence.heading(style.words)
    return "" if math.isnan(value) else style.words("{metric} {value}", metric=heading, value=text)


def _format_several(results: Results, style: TableFormat) -> PrintedTable:
    words = style.words
    lines = [_format_line(row, results.metrics, style) for row in results.rows]
    titles = [""] * len(lines[0].titles)
    if results.rows[0].kind != "result":
        titles[-1] = words("Class")
    name = _name_for_positive if results.rows[0].kind == "result" else MetricSpec.heading
    heading = Line(tuple(titles), [Cell(name(spec, words)) for spec in results.metrics])
    return PrintedTable(heading, _group(lines), format_notes(results, words))


def _format_changes(changes: Changes, style: TableFormat, corner: object) -> PrintedTable:
    words, has_classes = style.words, changes.lists_classes

    def format_line(row: Change) -> Line:
        titles = [row.metric.heading(words)]
        if has_classes and row.position is not None:
            titles.append(name_class(changes.before, row.position, words))
        cells = [
            style.format_value(row.metric, Estimate(row.before)),
            style.format_value(row.metric, Estimate(row.after)),
            style.format_value(row.metric, Estimate(row.change, row.low, row.high), signed=True),
            Cell(words.p_value(row.p, aligned=True)),
        ]
        return Line(tuple(titles), cells)

    first = _name_corner(corner, words("Metric"))
    heading = Line(
        (first, words("Class")) if has_classes else (first,),
        [Cell(words(phrase)) for phrase in ("Before", "After", "Change", "p")],
    )
    blocks = _group(list(map(format_line, changes.rows)))
    return _drop_empty_columns(PrintedTable(heading, blocks, format_notes(changes, words)))


def _group(lines: list[Line]) -> list[list[Line]]:
    return [list(block) for _, block in groupby(lines, lambda line: line.titles[:-1])]


def _drop_empty_columns(table: PrintedTable) -> PrintedTable:
    lines = table.lines
    columns = range(len(table.heading.cells))
    kept = [at for at in columns if any(line.cells[at].value for line in lines)]

    def select(line: Line) -> Line:
        return Line(line.titles, [line.cells[at] for at in kept])

    blocks = [list(map(select, block)) for block in table.blocks]
    return PrintedTable(select(table.heading), blocks, table.notes)


def _name_corner(corner: object, default: str) -> str:
    return default if corner is None else to_one_line(corner)
