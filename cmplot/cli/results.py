"""Write metrics as text, Markdown, LaTeX, CSV or JSON, in which class names stay text."""

import csv
import io
import json
import math
import re
from collections.abc import Callable
from typing import Any

from cmplot.core import digits
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.metrics.catalog import lookup
from cmplot.io.tables import Estimate, Results

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    # After the \\ that ends a row, a bracket or a star would be read as its argument.
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {digits.DASH: "--", digits.MINUS: "$-$", "∞": r"$\infty$", "κ": r"$\kappa$"}
)
_ESCAPES: dict[str, Callable[[str], str]] = {
    "text": str,
    "markdown": lambda text: re.sub(r"[\\`*_\[\]<>|~$&]", r"\\\g<0>", text),
    "latex": lambda text: re.sub(r"(?<=[-!?`'])(?=[-`'])", "{}", text).translate(_LATEX),
}
_STYLES = {"text": "simple", "markdown": "pipe", "latex": "latex_raw"}


def render(cm: ConfusionMatrix, results: Results, form: str, decimals: int) -> str:
    """Give the whole output in one of the formats."""
    if form == "json":
        return _json(cm, results)
    return _csv(results) if form == "csv" else _table(results, form, decimals)


def _table(results: Results, form: str, decimals: int) -> str:
    from tabulate import tabulate

    def escape(text: Label) -> str:
        return _ESCAPES[form](" ".join(str(text).split()))

    def cell(name: str, estimate: Estimate | None) -> str:
        if estimate is None:
            return ""
        unit = results.metrics[name].unit
        places = 0 if unit == "count" and float(estimate.value).is_integer() else decimals
        value, low, high = (
            digits.share(each, places, "", 1) if unit == "share" else digits.number(each, places)
            for each in estimate
        )
        return escape(value if math.isnan(estimate.low) else f"{value} ({low}, {high})")

    # Overall metrics go beneath the others, a row each, so that the table stays narrow.
    columns = [name for name, metric in results.metrics.items() if metric.per_class]
    rows = [
        [escape(title), *(cell(name, row.get(name)) for name in columns)]
        for title, row in results.rows()
        if row is not results.overall
    ]
    overall = [
        [escape(results.metrics[name].label), cell(name, estimate)]
        for name, estimate in results.overall.items()
    ]
    titles = ["Class", *(escape(results.metrics[name].label) for name in columns)]
    parts = [
        tabulate(
            body,
            header,
            _STYLES[form],
            disable_numparse=True,
            colalign=["left", *["right"] * (len(header) - 1)],
        )
        for body, header in ((rows, titles), (overall, ["Overall", "Value"]))
        if body
    ]
    if results.level is not None and results.methods:
        parts.append(escape(_methods(results, results.level)))
    return "\n\n".join(parts) + "\n"


def _methods(results: Results, level: float) -> str:
    def served(method: str, names: list[str]) -> str:
        if method == "bootstrap" and len(results.methods) > 1:
            return "the rest"
        return ", ".join(lookup(name).label for name in names)

    ordered = sorted(results.methods.items(), key=lambda each: each[0] == "bootstrap")
    methods = "; ".join(f"{method} for {served(method, names)}" for method, names in ordered)
    return f"{level * 100:g}% intervals: {methods}."


def _csv(results: Results) -> str:
    def inert(title: Label) -> Label:
        # A spreadsheet would run such a name as a formula, unless an apostrophe comes first.
        return f"'{title}" if isinstance(title, str) and re.match(r"\s*[-=+@]", title) else title

    text, columns = io.StringIO(), results.columns()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["class", *columns])
    for (title, _), *values in zip(results.rows(), *columns.values(), strict=True):
        writer.writerow([inert(title), *("" if math.isnan(each) else each for each in values)])
    return text.getvalue()


def _json(cm: ConfusionMatrix, results: Results) -> str:
    def plain(row: dict[str, Estimate]) -> dict[str, float | None]:
        cells = results.flat(row)
        return {name: value if math.isfinite(value) else None for name, value in cells.items()}

    whole: dict[str, Any] = {
        "total": cm.total if cm.values == "counts" else None,
        "overall": plain(results.overall),
        "averages": {kind: plain(row) for kind, row in results.averages.items()},
        "classes": [{"class": each, **plain(row)} for each, row in results.per_class.items()],
    }
    if results.level is not None:
        whole["intervals"] = {"level": results.level, "methods": results.methods}
    return json.dumps(whole, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
