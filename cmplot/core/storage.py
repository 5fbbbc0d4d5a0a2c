"""The stored format: a whole matrix as JSON, which every later version must open.

docs/files.md describes it. A change to what is written needs a new `VERSION`, and a new sample
beside the old ones in tests/storage/samples.
"""

import json
import math
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from importlib import import_module
from typing import Any, TypeVar, get_args
from uuid import UUID

import numpy as np

from cmplot.core.classes import ClassList, Role, check_distinct
from cmplot.core.labels import Label, check_class_count
from cmplot.core.schema import LabelMap, Schema, Scores, TableShape
from cmplot.stats.normalization import MEANINGS, ValueKind
from cmplot.utils.arrays import check_amounts
from cmplot.utils.blocks import MAX_INTEGER_TOTAL, Array
from cmplot.utils.messages import check_choice, preview

Matrix = TypeVar("Matrix")

FORMAT, VERSION = "cmplot", 1
_KEYS = {"classes", "labels", "roles", "positive", "split", "unnamed", "values", "weighted"}
_KEYS |= {"ignored", "fallback", "members", "scores", "whole"}
# With more classes than this, a table that is mostly zeros is written as a list of its cells.
_MOST_DENSE, _MOST_FILLED = 50, 0.25

# Labels that JSON has no type for, by the name of theirs: how to write each, and to read it.
_TYPES: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Label]]] = {
    "float": (str, float),  # only an infinite one
    "date": (date.isoformat, date.fromisoformat),
    "time": (time.isoformat, time.fromisoformat),
    "datetime": (datetime.isoformat, datetime.fromisoformat),
    "timedelta": (lambda x: [x.days, x.seconds, x.microseconds], lambda parts: timedelta(*parts)),
    "UUID": (str, UUID),
    "tuple": (lambda x: [*map(_write_label, x)], lambda parts: (*map(_read_label, parts),)),
    "datetime64": (str, np.datetime64),
    "Timestamp": (lambda x: x.isoformat(), lambda text: _make_pandas("Timestamp", text)),
    "Timedelta": (lambda x: x.isoformat(), lambda text: _make_pandas("Timedelta", text)),
    "Period": (lambda x: [str(x), x.freqstr], lambda parts: _make_pandas("Period", *parts)),
    "Interval": (
        lambda x: [*map(_write_label, (x.left, x.right, x.closed))],
        lambda parts: _make_pandas("Interval", *map(_read_label, parts)),
    ),
}


def is_stored(value: Any) -> bool:
    """Tell whether a JSON value says that it is a stored matrix."""
    return isinstance(value, dict) and value.get("format") == FORMAT


def write_stored(cm: Any) -> bytes:
    """Give the file that holds a `ConfusionMatrix`."""
    text = _lay_out({"format": FORMAT, "version": VERSION, **_write_matrix(cm)}, "") + "\n"
    return text.encode(errors="backslashreplace")  # a lone surrogate becomes its JSON escape


def read_stored(document: dict[str, Any], build: Callable[..., Matrix]) -> Matrix:
    """Check a stored matrix, and give its parts to `build`, which makes the `ConfusionMatrix`."""
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(
            f"It is in version {version} of cmplot's format, and this cmplot reads up to version "
            f"{VERSION}. Upgrade cmplot."
        )
    try:
        _require(type(version) is int and version == VERSION, "version")
        fields = {key: each for key, each in document.items() if key not in ("format", "version")}
        return _read_matrix(fields, build)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError) as e:
        raise ValueError(f"This saved matrix is damaged. {e} Save it again.") from None


def _write_matrix(cm: Any) -> dict[str, Any]:
    classes: ClassList = cm._classes
    # A label of a class of the user's own, such as an Enum's member, is stored as its name.
    names = dict(zip(classes.labels, classes.classes, strict=True))

    def write(label: Label) -> Any:
        try:
            return _write_label(label)
        except TypeError:
            return _write_label(names[label] if label in names else getattr(label, "name", label))

    members, scores = cm._schema.label_map.members, None
    if read := cm._schema.label_map.scores:
        scores = {"labels": [*map(write, read.labels)], "threshold": write(read.threshold)}
    return {
        "classes": [*map(_write_label, classes.classes)],
        "labels": [*map(write, classes.labels)],
        "roles": list(classes.roles),
        "positive": _write_label(classes.explicit_positive),
        "split": cm._n_row_classes,
        "unnamed": cm._schema.shape.unnamed,
        "values": cm.values,
        "weighted": cm.weighted,
        "ignored": sorted(map(write, cm._schema.label_map.ignored), key=repr),
        "fallback": write(cm._schema.label_map.fallback),
        "members": members and sorted(([*map(write, pair)] for pair in members.items()), key=repr),
        "scores": scores,
        **_write_counts(cm.counts),
        "whole": None if cm.rest is None else _write_matrix(cm.whole),
    }


def _write_counts(counts: Array) -> dict[str, Any]:
    if len(counts) <= _MOST_DENSE or np.count_nonzero(counts) > _MOST_FILLED * counts.size:
        return {"counts": counts.tolist()}
    rows, columns = counts.nonzero()
    parts = rows.tolist(), columns.tolist(), counts[rows, columns].tolist()
    return {"cells": [*map(list, zip(*parts, strict=True))]}


def _write_label(label: Label) -> Any:
    label = label.item() if isinstance(label, np.number | np.str_ | np.bool_) else label
    is_plain = type(label) in (str, int, bool) or (type(label) is float and math.isfinite(label))
    if label is None or is_plain:
        return label
    kind = "tuple" if isinstance(label, tuple) else type(label).__name__
    if kind in _TYPES and _read_label(written := {kind: _TYPES[kind][0](label)}) == label:
        return written
    raise TypeError(
        f"The class {label!r} is a {kind}, which JSON cannot hold. Name the classes first, as in "
        "ConfusionMatrix(cm, {c: str(c) for c in cm.classes})."
    )


def _lay_out(value: Any, indent: str) -> str:
    """Write JSON with a line for each key and for each row, as a person would."""
    inner = indent + "  "
    if isinstance(value, dict) and "labels" in value:
        lines, ends = [f'"{key}": {_lay_out(each, inner)}' for key, each in value.items()], "{}"
    elif isinstance(value, list) and value and isinstance(value[0], list):
        lines, ends = [json.dumps(row, ensure_ascii=False) for row in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False)
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{ends[1]}"


def _read_matrix(fields: dict[str, Any], build: Callable[..., Matrix]) -> Matrix:
    if odd := fields.keys() ^ {*_KEYS, "cells" if "cells" in fields else "counts"}:
        raise ValueError(f"These keys are missing or unknown: {preview(sorted(odd))}.")
    schema, values = _read_classes(fields), fields["values"]
    classes = schema.classes
    check_choice("values", values, tuple(MEANINGS))
    _require(isinstance(fields["weighted"], bool), "weighted")
    counts = _read_counts(fields, len(classes), values)
    _require(not counts[classes.having("abstain")].any(), "roles")
    if (split := schema.shape.n_row_classes) is not None:
        _require(not counts[split:].any() and not counts[:, :split].any(), "split")
    whole: Any = None if fields["whole"] is None else _read_matrix(fields["whole"], build)
    _require(classes.roles.count("other") == (whole is not None), "whole")
    if whole is not None:
        kept = {classes.classes[at] for at in classes.having("class", "background", "abstain")}
        agrees = kept <= set(whole.classes) and np.isclose(whole.total, counts.sum(), rtol=1e-9)
        _require(bool(agrees) and whole.rest is None, "whole")
    return build(counts, schema, values=values, weighted=fields["weighted"], _whole=whole)


def _read_classes(fields: dict[str, Any]) -> Schema:
    names, labels, ignored = (_read_labels(fields, key) for key in ("classes", "labels", "ignored"))
    check_class_count(len(names))
    for key, each in (("classes", names), ("labels", labels)):
        _require(len(each) == len(names) > 0 and None not in each, key)
        check_distinct(each, key)
    roles, split, members, scores = (fields[key] for key in ("roles", "split", "members", "scores"))
    _require(len(roles) == len(names) and set(roles) <= set(get_args(Role)), "roles")
    _require(split is None or (type(split) is int and 0 < split < len(names)), "split")
    _require(isinstance(fields["unnamed"], bool), "unnamed")
    positive, fallback = (_read_label(fields[key]) for key in ("positive", "fallback"))
    _require(positive is None or (positive, "class") in zip(names, roles, strict=True), "positive")
    if members is not None:
        members = {_read_label(raw): _read_label(label) for raw, label in members}
    if scores is not None:
        cut = _read_label(scores["threshold"])
        scores = Scores(_read_labels(scores, "labels"), None if cut is None else float(cut))
    return Schema(
        ClassList(labels, names, tuple(roles), positive, ordered=True),
        TableShape(split, fields["unnamed"]),
        LabelMap(members, None, scores, frozenset(ignored), fallback),
    )


def _read_counts(fields: dict[str, Any], size: int, values: ValueKind) -> Array:
    key, width = ("cells", 3) if "cells" in fields else ("counts", size)
    rows = fields[key]
    kinds = {kind for row in rows for kind in set(map(type, row))}
    _require(kinds <= {int, float} and all(len(row) == width for row in rows), key)
    dtype = np.float64 if float in kinds or values != "counts" else np.int64
    table = np.array(rows, dtype).reshape(-1, width)
    if rows:
        check_amounts(table, "Counts")
    if key == "cells":
        places = table[:, :2].astype(np.intp)
        is_inside = (places == table[:, :2]).all() and (places < size).all()
        _require(bool(is_inside) and len(np.unique(places @ [size, 1])) == len(places), key)
        table, cells = np.zeros((size, size), dtype), table
        table[places[:, 0], places[:, 1]] = cells[:, 2]
    most = MAX_INTEGER_TOTAL if dtype is np.int64 else np.inf
    _require(len(table) == size and bool(table.sum(dtype=np.float64) < most), key)
    return table


def _read_labels(fields: dict[str, Any], key: str) -> tuple[Label, ...]:
    _require(isinstance(fields[key], list), key)
    return tuple(map(_read_label, fields[key]))


def _read_label(value: Any) -> Label:
    if not isinstance(value, dict | list):
        return value
    if not (isinstance(value, dict) and len(value) == 1 and (kind := min(value)) in _TYPES):
        raise ValueError(f"{repr(value)[:60]} is not a label.")
    return _TYPES[kind][1](value[kind])


def _make_pandas(kind: str, *parts: Any) -> Label:
    return getattr(import_module("pandas"), kind)(*parts)


def _require(is_met: bool, key: str) -> None:
    if not is_met:
        raise ValueError(f"Its {key!r} does not fit the format or the rest of the file.")
