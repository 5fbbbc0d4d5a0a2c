"""The stored format: a whole matrix as JSON, which every later version must be able to open.

docs/storage.md describes it. Any change to what is written needs a new `VERSION`, a step in
`_upgrade`, and a new sample beside the old ones in tests/storage/samples.
"""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time, timedelta
from enum import Enum
from importlib import import_module
from typing import Any, TypeVar, get_args
from uuid import UUID

import numpy as np

from cmplot.core.base import MatrixBase
from cmplot.core.classes import ClassList, Role, check_distinct
from cmplot.core.labels import Label, check_class_count
from cmplot.core.schema import LabelMap, Schema, Scores, TableShape
from cmplot.core.subjects import SubjectCounts
from cmplot.stats.normalization import MEANINGS
from cmplot.stats.reweighting import Reweighting
from cmplot.stats.subjects import SubjectCells
from cmplot.utils.arrays import check_amounts
from cmplot.utils.blocks import MAX_INTEGER_TOTAL, Array
from cmplot.utils.messages import check_choice, preview

AnyMatrix = TypeVar("AnyMatrix", bound=MatrixBase)
Fields = dict[str, Any]

FORMAT, VERSION = "cmplot", 2
_VERSION_1_KEYS = {
    *("classes", "labels", "roles", "positive", "split", "unnamed", "values", "weighted"),
    *("ignored", "fallback", "members", "scores", "whole"),
}
# The keys that version 2 added, with the values that they have for a file of version 1.
_VERSION_2_DEFAULTS = {
    "ordered": True,
    "dependent": False,
    "rounded": False,
    "negatives_counted": False,
    "predicted_members": None,
    "subjects": None,
    "reweighting": None,
}
_FLAGS = ("unnamed", "weighted", "ordered", "dependent", "rounded", "negatives_counted")
_SUBJECT_KEYS = ("subject", "row", "column", "count")
# With more classes than this, a table that is mostly zeros is written as a list of its cells.
_MAX_DENSE_CLASSES, _MAX_SPARSE_FILL = 50, 0.25

# How to write and to read each type of label that JSON lacks.
_LABEL_TYPES: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Label]]] = {
    "float": (str, float),  # only an infinite one
    "date": (date.isoformat, date.fromisoformat),
    "time": (time.isoformat, time.fromisoformat),
    "datetime": (datetime.isoformat, datetime.fromisoformat),
    "timedelta": (lambda x: [x.days, x.seconds, x.microseconds], lambda parts: timedelta(*parts)),
    "UUID": (str, UUID),
    "tuple": (lambda x: [*map(_write_label, x)], lambda parts: (*map(_read_label, parts),)),
    "datetime64": (str, np.datetime64),
    "timedelta64": (
        lambda x: [int(x.astype(np.int64)), "{1}{0}".format(*np.datetime_data(x.dtype))],
        lambda parts: np.timedelta64(*parts),
    ),
    "Timestamp": (lambda x: x.isoformat(), lambda text: _make_pandas("Timestamp", text)),
    "Timedelta": (lambda x: x.isoformat(), lambda text: _make_pandas("Timedelta", text)),
    "Period": (lambda x: [str(x), x.freqstr], lambda parts: _make_pandas("Period", *parts)),
    "Interval": (
        lambda x: [*map(_write_label, (x.left, x.right, x.closed))],
        lambda parts: _make_pandas("Interval", *map(_read_label, parts)),
    ),
}


def is_stored(value: Any) -> bool:
    """Return True if a JSON value says that it is a stored matrix."""
    return isinstance(value, dict) and value.get("format") == FORMAT


def write_stored(cm: MatrixBase) -> bytes:
    """Return the contents of the file that holds a matrix."""
    text = _format_json({"format": FORMAT, "version": VERSION, **_write_matrix(cm)}, "") + "\n"
    return text.encode(errors="backslashreplace")  # a lone surrogate becomes its JSON escape


def read_stored(document: Fields, build: Callable[..., AnyMatrix]) -> AnyMatrix:
    """Check a stored matrix, and pass its parts to `build`, which is ``ConfusionMatrix._of``."""
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise ValueError(
            f"It is in version {version} of cmplot's format, and this cmplot reads up to version "
            f"{VERSION}. Upgrade cmplot."
        )
    try:
        _require(type(version) is int and version >= 1, "version")
        fields = {key: each for key, each in document.items() if key not in ("format", "version")}
        return _read_matrix(_upgrade(fields) if version == 1 else fields, build)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError) as e:
        raise ValueError(f"This saved matrix is damaged. {e} Save it again.") from None


def _upgrade(fields: Fields) -> Fields:
    """Convert a matrix of version 1 to version 2."""
    _check_keys(fields, [*_VERSION_1_KEYS, _table_key(fields)])
    whole = None if fields["whole"] is None else _upgrade(fields["whole"])
    return fields | _VERSION_2_DEFAULTS | {"whole": whole}


def _write_matrix(cm: MatrixBase) -> Fields:
    classes, shape, label_map = cm._schema
    names = dict(zip(classes.labels, classes.classes, strict=True))

    def write(label: Label) -> Any:
        # Reading runs no code, so an object of the user's own type is stored as its name.
        try:
            return _write_label(label)
        except TypeError:
            return _write_label(label.name if isinstance(label, Enum) else names.get(label, label))

    def write_members(members: Mapping[Label, Label] | None) -> Any:
        pairs = ([*map(write, pair)] for pair in (members or {}).items())
        return None if members is None else sorted(pairs, key=repr)

    labels, scores = [*map(write, classes.labels)], label_map.scores
    if len(set(map(repr, labels))) < len(labels):
        raise TypeError(
            f"Two of the labels {preview(classes.labels)} would be stored under one name. Count "
            "plain labels, such as text or ids."
        )
    return {
        "classes": [*map(_write_label, classes.classes)],
        "labels": labels,
        "roles": list(classes.roles),
        "positive": _write_label(classes.explicit_positive),
        "ordered": classes.ordered,
        "split": shape.n_row_classes,
        "unnamed": shape.unnamed,
        "values": cm.values,
        "weighted": cm.weighted,
        "rounded": cm._rounded,
        "dependent": cm.dependent,
        "negatives_counted": cm._negatives_counted,
        "ignored": sorted(map(write, label_map.ignored), key=repr),
        "fallback": write(label_map.fallback),
        "members": write_members(label_map.members),
        "predicted_members": write_members(label_map.predicted_members),
        "scores": scores
        and {"labels": [*map(write, scores.labels)], "threshold": write(scores.threshold)},
        **_write_table(cm.counts),
        "subjects": None if cm._subjects is None else _write_subjects(cm._subjects),
        "reweighting": cm._reweighting and _write_reweighting(cm._reweighting),
        "whole": None if cm.rest is None else _write_matrix(cm.whole),
    }


def _write_table(counts: Array) -> Fields:
    is_full = np.count_nonzero(counts) > _MAX_SPARSE_FILL * counts.size
    if len(counts) <= _MAX_DENSE_CLASSES or is_full:
        return {"counts": counts.tolist()}
    rows, columns = counts.nonzero()
    parts = rows.tolist(), columns.tolist(), counts[rows, columns].tolist()
    return {"cells": [*map(list, zip(*parts, strict=True))]}


def _write_subjects(subjects: SubjectCounts) -> Fields:
    ids, cells = subjects.table
    arrays = zip(_SUBJECT_KEYS, cells, strict=True)
    return {"ids": list(ids), **{key: array.tolist() for key, array in arrays}}


def _write_reweighting(reweighting: Reweighting) -> Fields:
    return {
        "by": reweighting.by,
        "shares": reweighting.shares.tolist(),
        "positions": reweighting.positions.tolist(),
        **_write_table(reweighting.counts),
    }


def _write_label(label: Label) -> Any:
    if isinstance(label, np.generic) and label.dtype.kind in "biufU":
        label = label.item()
    is_plain = type(label) in (str, int, bool) or (type(label) is float and math.isfinite(label))
    if label is None or is_plain:
        return label
    kind = "tuple" if isinstance(label, tuple) else type(label).__name__
    if kind in _LABEL_TYPES:
        written = {kind: _LABEL_TYPES[kind][0](label)}
        if _read_label(written) == label:
            return written
    raise TypeError(
        f"The class {label!r} is a {kind}, which JSON cannot hold. Name the classes first, as in "
        "ConfusionMatrix(cm, {c: str(c) for c in cm.classes})."
    )


def _format_json(value: Any, indent: str) -> str:
    """Write JSON with a line for each key and for each row of a table, so that it diffs well."""
    inner = indent + "  "
    if isinstance(value, dict) and len(value) > 1:  # an object with one key is a label
        lines = [f'"{key}": {_format_json(each, inner)}' for key, each in value.items()]
        opening, closing = "{", "}"
    elif isinstance(value, list) and value and isinstance(value[0], list):
        lines = [json.dumps(row, ensure_ascii=False) for row in value]
        opening, closing = "[", "]"
    else:
        return json.dumps(value, ensure_ascii=False)
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def _read_matrix(fields: Fields, build: Callable[..., AnyMatrix]) -> AnyMatrix:
    _check_keys(fields, [*_VERSION_1_KEYS, *_VERSION_2_DEFAULTS, _table_key(fields)])
    for flag in _FLAGS:
        _require(isinstance(fields[flag], bool), flag)
    schema, values = _read_schema(fields), fields["values"]
    classes = schema.classes
    check_choice("values", values, tuple(MEANINGS))
    _require(values == "all" or not fields["rounded"], "rounded")
    counts = _read_table(fields, len(classes))
    counts = counts if values == "counts" else counts.astype(np.float64)
    _require(not counts[classes.having("abstain")].any(), "roles")
    if (n_rows := schema.shape.n_row_classes) is not None:
        _require(not counts[n_rows:].any() and not counts[:, :n_rows].any(), "split")

    reweighting = subjects = whole = None
    if fields["reweighting"] is not None:
        _require(values == "all", "reweighting")
        reweighting = _read_reweighting(fields["reweighting"], len(classes))
    if fields["subjects"] is not None:
        subjects = _read_subjects(fields["subjects"], len(classes))
        # The subjects of a reweighted matrix are those of its sample, not of its cells.
        _require(reweighting is not None or _add_up_to(subjects.table.cells, counts), "subjects")
    _require(classes.roles.count("other") == (fields["whole"] is not None), "whole")
    if fields["whole"] is not None:
        whole = _read_matrix(fields["whole"], build)
        kept = {classes.classes[at] for at in classes.having("class", "background", "abstain")}
        agrees = kept <= set(whole.classes) and np.isclose(whole.total, counts.sum(), rtol=1e-9)
        _require(bool(agrees) and whole.rest is None, "whole")
    return build(
        counts,
        schema,
        values=values,
        weighted=fields["weighted"],
        dependent=fields["dependent"],
        _rounded=fields["rounded"],
        _negatives_counted=fields["negatives_counted"],
        _subjects=subjects,
        _reweighting=reweighting,
        _whole=whole,
    )


def _read_schema(fields: Fields) -> Schema:
    names, labels = _read_labels(fields, "classes"), _read_labels(fields, "labels")
    check_class_count(len(names))
    for key, each in (("classes", names), ("labels", labels)):
        _require(len(each) == len(names) > 0 and None not in each, key)
        check_distinct(each, key)
    roles, n_rows, scores = fields["roles"], fields["split"], fields["scores"]
    _require(len(roles) == len(names) and set(roles) <= set(get_args(Role)), "roles")
    _require(n_rows is None or (type(n_rows) is int and 0 < n_rows < len(names)), "split")
    positive = _read_label(fields["positive"])
    _require(positive is None or (positive, "class") in zip(names, roles, strict=True), "positive")
    if scores is not None:
        threshold = _read_label(scores["threshold"])
        scores = Scores(
            _read_labels(scores, "labels"), None if threshold is None else float(threshold)
        )
    return Schema(
        ClassList(labels, names, tuple(roles), positive, fields["ordered"]),
        TableShape(n_rows, fields["unnamed"]),
        LabelMap(
            members=_read_members(fields["members"]),
            predicted_members=_read_members(fields["predicted_members"]),
            scores=scores,
            ignored=frozenset(_read_labels(fields, "ignored")),
            fallback=_read_label(fields["fallback"]),
        ),
    )


def _read_members(pairs: Any) -> dict[Label, Label] | None:
    return None if pairs is None else {_read_label(raw): _read_label(new) for raw, new in pairs}


def _table_key(fields: Fields) -> str:
    return "cells" if "cells" in fields else "counts"


def _read_table(fields: Fields, size: int) -> Array:
    key = _table_key(fields)
    rows = fields[key]
    _require(all(len(row) == (3 if key == "cells" else size) for row in rows), key)
    if key == "counts":
        _require(len(rows) == size, key)
        return _read_amounts([value for row in rows for value in row], key).reshape(size, size)
    places = tuple(_read_indices([row[axis] for row in rows], size, key) for axis in (0, 1))
    _require(len(np.unique(places[0] * size + places[1])) == len(rows), key)
    amounts = _read_amounts([row[2] for row in rows], key)
    table = np.zeros((size, size), amounts.dtype)
    table[places] = amounts
    return table


def _read_amounts(values: list[Any], key: str) -> Array:
    types = set(map(type, values))
    _require(types <= {int, float}, key)
    amounts = np.array(values, np.float64 if float in types else np.int64)
    if values:
        check_amounts(amounts, "Counts")
    _require(amounts.sum(dtype=np.float64) < (np.inf if float in types else MAX_INTEGER_TOTAL), key)
    return amounts


def _read_indices(values: list[Any], size: int, key: str) -> Array:
    _require(set(map(type, values)) <= {int}, key)
    indices = np.array(values, np.intp)
    _require(((indices >= 0) & (indices < size)).all(), key)
    return indices


def _read_subjects(fields: Fields, size: int) -> SubjectCounts:
    _check_keys(fields, ["ids", *_SUBJECT_KEYS])
    ids = fields["ids"]
    _require(isinstance(ids, list) and set(map(type, ids)) <= {str}, "ids")
    _require(len(set(ids)) == len(ids), "ids")
    _require(len({len(fields[key]) for key in _SUBJECT_KEYS}) == 1, "subjects")
    cells = SubjectCells(
        _read_indices(fields["subject"], len(ids), "subjects"),
        _read_indices(fields["row"], size, "subjects"),
        _read_indices(fields["column"], size, "subjects"),
        _read_amounts(fields["count"], "subjects"),
    )
    _require(cells.counts.all(), "subjects")
    return SubjectCounts.of(ids, [cells])


def _add_up_to(cells: SubjectCells, counts: Array) -> bool:
    """Return True if the cells of all the subjects add up to this table."""
    filled, inverse = np.unique(cells.rows * len(counts) + cells.columns, return_inverse=True)
    sums = np.bincount(inverse, cells.counts, len(filled))
    agree = np.allclose(sums, counts.take(filled), rtol=1e-9, atol=0)
    return agree and len(filled) == np.count_nonzero(counts)


def _read_reweighting(fields: Fields, size: int) -> Reweighting:
    _check_keys(fields, ["by", "shares", "positions", _table_key(fields)])
    check_choice("by", fields["by"], ("true", "pred"))
    shares = _read_amounts(fields["shares"], "shares").astype(np.float64)
    positions = _read_indices(fields["positions"], size, "positions")
    check_class_count(len(shares))
    _require(len(shares) == len(positions) and np.isclose(shares.sum(), 1), "shares")
    return Reweighting(_read_table(fields, len(shares)), shares, fields["by"], positions)


def _read_labels(fields: Fields, key: str) -> tuple[Label, ...]:
    _require(isinstance(fields[key], list), key)
    return tuple(map(_read_label, fields[key]))


def _read_label(value: Any) -> Label:
    if not isinstance(value, dict | list):
        return value
    if not (isinstance(value, dict) and len(value) == 1 and (kind := min(value)) in _LABEL_TYPES):
        raise ValueError(f"{repr(value)[:60]} is not a label.")
    return _LABEL_TYPES[kind][1](value[kind])


def _make_pandas(kind: str, *parts: Any) -> Label:
    return getattr(import_module("pandas"), kind)(*parts)


def _check_keys(fields: Fields, expected: Iterable[str]) -> None:
    if wrong := fields.keys() ^ set(expected):
        raise ValueError(f"These keys are missing or unknown: {preview(sorted(wrong))}.")


def _require(condition: bool | np.bool_, key: str) -> None:
    if not condition:
        raise ValueError(f"Its {key!r} does not fit the format or the rest of the file.")
