"""Write the metrics of a matrix, or of each group, in any of the command's formats."""

import csv
import io
import json
import math
import re
from collections.abc import Mapping
from typing import Any

from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.tables.latex import format_latex
from cmplot.tables.results import Estimate, Results
from cmplot.tables.text import Wording, format_text, write_table
from cmplot.utils.messages import escape_controls

# The results of each group. Without groups, the one key is None.
Groups = Mapping[Label, tuple[ConfusionMatrix, Results]]


def format_results(groups: Groups, form: str, wording: Wording) -> str:
    """Give the whole output."""
    if form == "csv":
        return _format_csv(groups)
    if form == "json":
        each = [{"group": group} | _describe(*found) for group, found in groups.items()]
        whole = _describe(*groups[None]) if None in groups else {"groups": each}
        text = json.dumps(whole, indent=2, ensure_ascii=False, allow_nan=False, default=str)
        # JSON escapes only the lowest control characters, and a terminal obeys these too.
        return re.sub("[\x7f-\x9f]", lambda found: rf"\u{ord(found[0]):04x}", text) + "\n"
    parts = []
    for group, (_, results) in groups.items():
        table = write_table(results, wording, group)
        if form == "latex":
            parts.append(format_latex(table, wording))
        else:
            parts.append(format_text(table, wording, as_markdown=form == "markdown"))
    return "\n".join(parts)


def _format_csv(groups: Groups) -> str:
    def disarm(title: Label) -> Label:
        # A spreadsheet would run such a name as a formula, unless an apostrophe comes first.
        if not isinstance(title, str):
            return title
        return "'" * bool(re.match(r"\s*[-=+@]", title)) + escape_controls(title)

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for group, (_, results) in groups.items():
        columns, lead = results.list_columns(), [] if group is None else [disarm(group)]
        if not text.tell():
            writer.writerow([*["group"] * len(lead), "class", *columns])
        for (title, _), *values in zip(results.list_rows(), *columns.values(), strict=True):
            writer.writerow([*lead, disarm(title), *("" if math.isnan(v) else v for v in values)])
    return text.getvalue()


def _describe(cm: ConfusionMatrix, results: Results) -> dict[str, Any]:
    def list_values(row: dict[str, Estimate]) -> dict[str, float | None]:
        cells = results.flatten(row)
        return {name: value if math.isfinite(value) else None for name, value in cells.items()}

    whole: dict[str, Any] = {
        "total": cm.total if cm.values == "counts" else None,
        "overall": list_values(results.overall),
        "averages": {kind: list_values(row) for kind, row in results.averages.items()},
        "classes": [{"class": c, **list_values(row)} for c, row in results.per_class.items()],
    }
    if results.left_out:
        whole["left_out"] = results.left_out
    if results.level is not None:
        whole["intervals"] = results.describe_intervals()
    return whole
