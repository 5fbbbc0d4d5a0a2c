"""Compute the rows of a table of metrics, for one matrix or for a dict of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cmplot.core.coerce import as_matrix
from cmplot.core.comparable import Comparable, make_comparable
from cmplot.core.comparison import Comparison
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.formatting.words import Words, to_one_line
from cmplot.stats import reasons
from cmplot.stats.catalog import lookup
from cmplot.stats.intervals import confidence_level
from cmplot.tables.metrics import Estimate, Method, MetricSpec, check_method, resolve_metrics
from cmplot.tables.notes import Notes, collect_notes
from cmplot.tables.sources import Key
from cmplot.tables.stacked import compute_stacked

RowKind = Literal["result", "class", "macro", "weighted", "overall"]
Level = float | bool | Literal["auto"] | None  # the argument ci=

_NO_INTERVALS_AT_ALL = (reasons.RATES.note, reasons.WEIGHTED.note, reasons.DEPENDENT.note)
_DEFAULTS = ("precision", "recall", "f1", "support", "accuracy")
# With no positive class, these keep a table of several matrices to one row for each.
_OVERALL_DEFAULTS = ("accuracy", "macro_precision", "macro_recall", "macro_f1")
_TITLES = {"macro": "macro average", "weighted": "weighted average", "overall": "Overall"}


@dataclass(frozen=True)
class Row:
    """One row of a table of metrics.

    Attributes
    ----------
    key
        The dict keys that lead to its matrix. Empty if only one matrix was given.
    kind
        "result" is the only row of its matrix, and "overall" has the overall metrics of a matrix
        that also has a row for each "class". "macro" and "weighted" are averages of those rows.
    estimates
        The metrics that apply to this row, by their keys.
    position
        The position in `cm` of the class that the per-class metrics are for, if there is one.
    """

    key: Key
    kind: RowKind
    cm: ConfusionMatrix
    estimates: dict[str, Estimate]
    position: int | None = None

    @property
    def label(self) -> Label:
        """The class at `position`, or None."""
        return None if self.position is None else self.cm.classes[self.position]

    @property
    def n(self) -> float | None:
        """The number of items in the class of a "class" row, or else in the whole matrix.

        For a reweighted matrix these are the items of its sample. None for a table of rates.
        """
        if (sample := self.cm._reweighting) is not None and sample.n_items is not None:
            if self.kind != "class":
                return sample.n_items
            return float(sample.counts[sample.positions == self.position].sum())
        if self.cm.values != "counts":
            return None
        if self.kind != "class":
            return self.cm.whole.total
        return float(self.cm.actual_totals[self.position])

    def titles(self, words: Words) -> tuple[str, ...]:
        """Return the text that identifies the row: its keys, then its class or its kind."""
        keys = tuple(map(to_one_line, self.key))
        if self.kind == "result":
            return keys
        if self.position is not None:
            return (*keys, name_class(self.cm, self.position, words))
        return (*keys, avoid_classes(words(_TITLES[self.kind]), self.cm))


@dataclass(frozen=True)
class Results:
    """The metrics of one or several matrices, ready to be laid out as a table or a figure.

    Attributes
    ----------
    matrices
        Each matrix under its key.
    positive
        The name of the class whose metrics the "result" rows have, if it is the same for all.
    """

    metrics: list[MetricSpec]
    rows: list[Row]
    matrices: dict[Key, ConfusionMatrix]
    level: float | None
    notes: Notes
    positive: str | None = None
    method: Method = None


def compute_results(
    results: Any, metrics: object = None, ci: Level = None, method: object = None
) -> Results:
    """Compute `metrics` for a matrix, a dict of matrices, or a dict of such dicts.

    A single matrix has a row for each class, the averages, and an overall row. In a dict, each
    matrix has one row, unless it needs one for each class because it has no positive class.
    """
    given = flatten_results(results)
    if () in given:
        return _compute_single(Comparable([given[()]], (), True), metrics, ci, method)
    listed = list(given.values())
    has_positive = all(cm.positive is not None for cm in listed)
    defaults = _DEFAULTS if has_positive else _OVERALL_DEFAULTS
    specs, method = require_metrics(metrics, listed, defaults, list(given)), check_method(method)
    level = read_level(ci, specs, listed, method)
    # The user's own function may compute an average too.
    has_average = any(spec.is_class_average or spec.metric is None for spec in specs)
    comparable = make_comparable(listed) if has_average else Comparable(listed, (), True)
    matrices = dict(zip(given, comparable.matrices, strict=True))

    if has_positive or not any(spec.per_class for spec in specs):
        rows = _make_result_rows(matrices, specs, level, method)
    else:
        rows = [
            row
            for key, cm in matrices.items()
            for row in _make_rows(cm, key, specs, {}, level, method)
        ]
    names = [" / ".join(map(str, key)) for key in matrices]
    notes = collect_notes(specs, comparable, level, method, names=names, positive_only=has_positive)
    positives = {row.cm.names[row.position] for row in rows if row.position is not None}
    positive = positives.pop() if has_positive and len(positives) == 1 else None
    return Results(specs, rows, matrices, level, notes, positive, method)


def compute_each(
    matrices: Sequence[ConfusionMatrix], metrics: object, ci: Level, method: object
) -> list[Results]:
    """Compute a separate full table for each matrix, with averages over the same classes."""
    comparable = make_comparable(matrices)
    return [
        _compute_single(comparable._replace(matrices=[cm]), metrics, ci, method)
        for cm in comparable.matrices
    ]


def _compute_single(comparable: Comparable, metrics: object, ci: Level, method: object) -> Results:
    """Compute the full table of the only matrix in `comparable`."""
    (cm,) = comparable.matrices
    specs, method = require_metrics(metrics, [cm], _DEFAULTS), check_method(method)
    level = read_level(ci, specs, [cm], method)
    averages = _list_averages(specs, cm)
    rows = list(_make_rows(cm, (), specs, averages, level, method))
    shown = [each for spec in specs for each in (spec, *averages.get(spec, {}).values())]
    comparable = comparable._replace(left_out=(*comparable.left_out, *list_non_classes(cm)))
    notes = collect_notes(shown, comparable, level, method)
    return Results(specs, rows, {(): cm}, level, notes, None, method)


def flatten_results(results: Any) -> dict[Key, ConfusionMatrix]:
    """Return each matrix in `results` under the tuple of dict keys that leads to it."""

    def walk(node: Any, key: Key) -> Iterator[tuple[Key, ConfusionMatrix]]:
        if not isinstance(node, Mapping):
            yield key, _as_result(node, key)
            return
        if not node:
            raise ValueError(f"{_describe_key(key)} is an empty dict. Put a matrix in it.")
        for name, child in node.items():
            # A tuple stands for nested keys, as it does in pandas.
            yield from walk(child, (*key, *name) if isinstance(name, tuple) else (*key, name))

    matrices: dict[Key, ConfusionMatrix] = {}
    for key, cm in walk(results, ()):
        if key in matrices:
            raise ValueError(f"{_describe_key(key)} is given twice, once by a tuple. Keep one.")
        matrices[key] = cm
    shortest, longest = min(matrices, key=len), max(matrices, key=len)
    if len(shortest) != len(longest):
        raise ValueError(
            f"The dicts are nested unevenly: {_describe_key(shortest)} is a matrix, and so is "
            f"{_describe_key(longest)}. Put every matrix at the same depth."
        )
    return matrices


def require_metrics(
    metrics: object,
    matrices: Sequence[ConfusionMatrix],
    defaults: Sequence[str],
    keys: Sequence[Key] = (),
) -> list[MetricSpec]:
    """Resolve `metrics` for a table, where None means the defaults and none is an error."""
    specs = resolve_metrics(True if metrics is None else metrics, matrices, defaults, keys)
    if not specs:
        raise ValueError("metrics is empty. Name at least one, or leave it out for the usual ones.")
    return specs


def read_level(
    ci: Level,
    metrics: Sequence[MetricSpec],
    matrices: Sequence[ConfusionMatrix],
    method: Method = None,
) -> float | None:
    """Return the confidence level, or None for no intervals. Naming a `method` asks for them.

    Asking for intervals is an error if a matrix cannot have any, unless `ci` is "auto".
    """
    if isinstance(ci, str) and ci == "auto":
        return confidence_level(True)
    level = confidence_level(method is not None if ci is None else ci)
    name = next((spec.name for spec in metrics if spec.has_interval), None)
    if level and name:
        for cm in matrices:
            if cm.withheld_note(name) in _NO_INTERVALS_AT_ALL:
                raise ValueError(f"{cm.why_no_interval(name)} Or leave out ci=.")
    return level


def name_class(cm: ConfusionMatrix, position: int, words: Words) -> str:
    """Return a class's name, or the user's word for the "other" of a focused matrix."""
    name = cm.names[position]
    return words("other") if name == "other" and position == cm.rest else to_one_line(name)


def avoid_classes(title: str, cm: ConfusionMatrix) -> str:
    """Put the title of a summary row in brackets if a class has the same name."""
    while title in cm.classes:
        title = f"({title})"
    return title


def list_non_classes(cm: ConfusionMatrix) -> list[Label]:
    """Return the background and the columns for no valid answer, which have no row."""
    pairs = zip(cm.classes, cm.roles, strict=True)
    return [label for label, role in pairs if role not in ("class", "other")]


def _as_result(node: Any, key: Key) -> ConfusionMatrix:
    if isinstance(node, list | tuple) and any(isinstance(each, ConfusionMatrix) for each in node):
        raise TypeError(
            f"{_describe_key(key)} is a list of matrices, which have no names. Pass a dict, such "
            'as {"old": a, "new": b} or dict(enumerate(matrices)).'
        )
    if isinstance(node, Comparison):
        raise TypeError(
            f"{_describe_key(key)} is a Comparison. Pass it alone for the paired differences, or "
            "put its .before and .after in the dict."
        )
    try:
        return as_matrix(node)
    except (TypeError, ValueError) as error:
        if not key:
            raise
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{_describe_key(key)} is not a matrix. {error}") from error


def _describe_key(key: Key) -> str:
    return "results" + "".join(f"[{name!r}]" for name in key)


def _list_averages(
    metrics: Sequence[MetricSpec], cm: ConfusionMatrix
) -> dict[MetricSpec, dict[RowKind, MetricSpec]]:
    """Return the averages of each per-class rate, as far as `cm` can give them."""
    averages: dict[MetricSpec, dict[RowKind, MetricSpec]] = {}
    kinds: list[RowKind] = ["macro", "weighted"]
    for spec in metrics:
        # Prevalence describes the items and not the model, so it has no averages.
        if spec.metric and spec.per_class and spec.unit == "share" and spec.name != "prevalence":
            names = {kind: f"{kind}_{spec.metric.asked_as}" for kind in kinds}
            averages[spec] = {
                kind: MetricSpec.from_name(name)
                for kind, name in names.items()
                if lookup(name).survives(cm.values)
            }
    return averages


def _list_estimates(
    spec: MetricSpec, cm: ConfusionMatrix, key: Key, level: float | None, method: Method
) -> list[Estimate]:
    if spec.name and spec.unit == "count":  # integers stay integers, in CSV and JSON too
        return list(map(Estimate, cm.metric(spec.name).tolist()))
    return list(map(Estimate._make, spec.estimates(cm, level, method, key).tolist()))


def _make_rows(
    cm: ConfusionMatrix,
    key: Key,
    metrics: Sequence[MetricSpec],
    averages: Mapping[MetricSpec, Mapping[RowKind, MetricSpec]],
    level: float | None,
    method: Method,
) -> Iterator[Row]:
    """Yield the rows of one matrix: its classes, their averages, and the overall metrics."""
    columns = {spec: _list_estimates(spec, cm, key, level, method) for spec in metrics}
    per_class = {spec.key: column for spec, column in columns.items() if spec.per_class}
    positions = [at for at, role in enumerate(cm.roles) if role in ("class", "other")]
    for at in positions if per_class else ():
        yield Row(key, "class", cm, {name: column[at] for name, column in per_class.items()}, at)

    for kind in dict.fromkeys(kind for each in averages.values() for kind in each):
        estimates = {}
        for spec in metrics:
            if average := averages.get(spec, {}).get(kind):
                estimates[spec.key] = average.estimate(cm, level, method)
            elif spec.name == "support":
                estimates[spec.key] = Estimate(cm.actual_totals[positions].sum().item())
        yield Row(key, kind, cm, estimates)

    if overall := {spec.key: column[0] for spec, column in columns.items() if not spec.per_class}:
        yield Row(key, "overall", cm, overall)


def _make_result_rows(
    matrices: Mapping[Key, ConfusionMatrix],
    metrics: Sequence[MetricSpec],
    level: float | None,
    method: Method,
) -> list[Row]:
    """Return a row for each matrix, in which per-class metrics are those of its positive class."""
    without_interval = [spec for spec in metrics if not (level and spec.has_interval)]
    stacked = compute_stacked(without_interval, list(matrices.values()))
    is_per_class = any(spec.per_class for spec in metrics)
    rows = []
    for number, (key, cm) in enumerate(matrices.items()):
        at = cm.positive_index() if is_per_class else 0
        estimates = {
            spec.key: Estimate(stacked[spec][number])
            if spec in stacked
            else _list_estimates(spec, cm, key, level, method)[at if spec.per_class else 0]
            for spec in metrics
        }
        rows.append(Row(key, "result", cm, estimates, at if is_per_class else None))
    return rows
