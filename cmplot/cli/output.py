"""Format the tables of ``cmplot metrics`` as text, Markdown, LaTeX, CSV or JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from cmplot.cli.tabulating import Tables
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.formatting.words import Words
from cmplot.tables.changes import Changes
from cmplot.tables.frame import describe_intervals, flatten_row, list_change_columns, list_numbers
from cmplot.tables.latex import format_latex
from cmplot.tables.printed import TableFormat, format_notes, format_table
from cmplot.tables.results import Results, Row, list_non_classes
from cmplot.tables.text import format_text_table
from cmplot.utils.messages import escape_controls


def format_output(tables: Tables, key_names: Sequence[str], form: str, style: TableFormat) -> str:
    """Return the whole output. `key_names` says what the keys of the rows are, such as "model"."""
    if None not in tables:  # the groups are then the tables, and not keys within one
        key_names = []
    if form == "csv":
        return _format_csv(tables, key_names)
    if form == "json":
        return _format_json(tables, key_names)
    parts = []
    for group, table in tables.items():
        printed = format_table(table, style, group, for_print=form == "latex")
        if form == "latex":
            parts.append(format_latex(printed))
        else:
            parts.append(format_text_table(printed, style.words, markdown=form == "markdown"))
    return "\n".join(parts)


def list_table_notes(tables: Tables, style: TableFormat) -> list[str]:
    """Return the notes of all the tables, each after the name of its group."""
    return [
        note if group is None else f"{group}: {note}"
        for group, table in tables.items()
        for note in format_notes(table, style.words)
    ]


def _format_csv(tables: Tables, key_names: Sequence[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for group, table in tables.items():
        levels, index, columns = list_numbers(table)
        groups = [] if group is None else [group]
        if not text.tell():
            names = levels if isinstance(table, Changes) else [*key_names, "class"][: len(levels)]
            writer.writerow(["group"] * len(groups) + [*names, *columns])
        for titles, *values in zip(index, *columns.values(), strict=True):
            cells = ["" if math.isnan(value) else value for value in values]
            writer.writerow([*map(_escape_formula, [*groups, *titles]), *cells])
    return text.getvalue()


def _escape_formula(title: Label) -> Label:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    if not isinstance(title, str):
        return title
    prefix = "'" if re.match(r"\s*[-=+@]", title) else ""
    return prefix + escape_controls(title)


def _format_json(tables: Tables, key_names: Sequence[str]) -> str:
    described = {group: _describe(table, key_names) for group, table in tables.items()}
    if None in described:
        document = described[None]
    else:
        document = {"groups": [{"group": group, **each} for group, each in described.items()]}
    text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False, default=str)
    # JSON escapes only the control characters below the space, but terminals obey these too.
    return re.sub("[\x7f-\x9f]", lambda match: rf"\u{ord(match[0]):04x}", text) + "\n"


def _describe(table: Results | Changes, key_names: Sequence[str]) -> dict[str, Any]:
    if isinstance(table, Changes):
        document = _describe_changes(table)
    elif not key_names:
        document = _describe_matrix(table, table.rows)
    else:
        entries = [
            dict(zip(key_names, key, strict=True)) | _describe_matrix(table, list(rows))
            for key, rows in groupby(table.rows, lambda row: row.key)
        ]
        document = {f"{key_names[-1]}s": entries}
    if table.level is not None:
        document["intervals"] = describe_intervals(table)
    if notes := format_notes(table, Words({}, ".")):
        document["notes"] = notes
    return document


def _describe_matrix(results: Results, rows: list[Row]) -> dict[str, Any]:
    cm = rows[0].cm
    document = _describe_size(cm)
    document.update(overall={}, averages={}, classes=[])
    per_class = [spec for spec in results.metrics if spec.per_class]
    overall = [spec for spec in results.metrics if not spec.per_class]
    for row in rows:
        values = _replace_undefined(flatten_row(row, per_class, results.level))
        document["overall"] |= _replace_undefined(flatten_row(row, overall, results.level))
        if row.position is not None:
            document["classes"].append({"class": row.label, **values})
        elif values:
            document["averages"][row.kind] = values
    non_classes = list_non_classes(cm)
    if not per_class:
        document["classes"] = [{"class": c} for c in cm.classes if c not in non_classes]
    if non_classes:
        document["left_out"] = non_classes
    return document


def _describe_changes(changes: Changes) -> dict[str, Any]:
    """Describe a difference. The classes are in the order of the first per-class metric."""
    document: dict[str, Any] = {
        "paired": changes.comparison is not None,
        "before": _describe_size(changes.before),
        "after": _describe_size(changes.after),
    }
    if changes.comparison is not None:
        document |= {"gained": changes.comparison.gained, "lost": changes.comparison.lost}
    overall, classes = {}, dict[int, dict[str, Any]]()
    for row in changes.rows:
        values = _replace_undefined({n: getattr(row, n) for n in list_change_columns(changes)})
        if row.position is None:
            overall[row.metric.key] = values
        else:
            classes.setdefault(row.position, {"class": row.label})[row.metric.key] = values
    return document | {"overall": overall, "classes": list(classes.values())}


def _describe_size(cm: ConfusionMatrix) -> dict[str, Any]:
    size: dict[str, Any] = {"total": cm.total if cm.values == "counts" else None}
    if cm.n_subjects is not None:
        size["subjects"] = cm.n_subjects
    return size


def _replace_undefined(values: Mapping[str, float]) -> dict[str, float | None]:
    """Replace NaN and infinity, which JSON does not have, by None."""
    return {name: value if math.isfinite(value) else None for name, value in values.items()}
