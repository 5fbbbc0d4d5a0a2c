"""Compute how metrics changed from one model to another, with the worst changes first."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from cmplot.core.coerce import align, as_matrix
from cmplot.core.comparable import make_comparable
from cmplot.core.comparison import Comparison, Correction
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.tables.metrics import Method, MetricSpec, check_method, resolve_metrics
from cmplot.tables.notes import BEFORE_AND_AFTER, Notes, collect_notes
from cmplot.tables.results import Level, read_level, require_metrics
from cmplot.utils.blocks import Array, divide

# Equal shares of different totals can differ in their last bits, but must count as no change.
_DECIMALS_KEPT = 14


class Change(NamedTuple):
    """The change in one metric, overall or for one class. What is not known is NaN.

    `label` and `position` identify the class, and are None for an overall metric.
    """

    metric: MetricSpec
    label: Label
    position: int | None
    before: float
    after: float
    change: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


@dataclass(frozen=True)
class Changes:
    """The metrics of two models, ready to be laid out as a table or a figure.

    Attributes
    ----------
    rows
        The rows of each metric in turn. Those of a per-class metric are ranked worst first.
    before, after
        The two matrices, on the same classes.
    comparison
        The pairing of their items, if it is known.
    positive
        The name of the positive class, if per-class metrics are given for that class only.
    """

    metrics: list[MetricSpec]
    rows: list[Change]
    before: ConfusionMatrix
    after: ConfusionMatrix
    comparison: Comparison | None
    level: float | None
    notes: Notes
    positive: str | None = None

    def only(self, classes: Sequence[Label]) -> "Changes":
        """Keep the overall rows and those of these classes. The p-values stay as they were."""
        kept = {None, *map(self.before.index, classes)}
        return replace(self, rows=[row for row in self.rows if row.position in kept])

    @property
    def lists_classes(self) -> bool:
        """True if a metric has a row for each class, and not only for the positive one."""
        return self.positive is None and any(spec.per_class for spec in self.metrics)


def compute_changes(
    models: Comparison | Sequence[Any],
    metrics: object = None,
    ci: Level = None,
    method: object = None,
) -> Changes:
    """Compute the change in `metrics`, from a `Comparison` or from matrices (before, after).

    A comparison has intervals and p-values unless `ci` is False. Two matrices never do.
    """
    method = check_method(method)
    if isinstance(models, Comparison):
        comparison, pair = models, [models.before, models.after]
        ci = "auto" if ci is None else ci
    elif method or (ci and ci != "auto"):
        raise ValueError(
            "Two matrices do not say which items changed, so their difference has no interval. "
            "Pass compare(y_true, before, after) in their place, or leave out "
            + ("method=." if method else "ci=.")
        )
    else:
        comparison, pair, ci = None, align([as_matrix(cm) for cm in models]), False
    comparable = make_comparable(pair)
    before, after = comparable.matrices
    defaults = default_change_metrics(before, after, comparison is not None)
    specs = require_metrics(metrics, [before, after], defaults, [("before",), ("after",)])
    level = read_level(ci, specs, [before, after])
    rows = [
        row for spec in specs for row in _make_rows(spec, before, after, comparison, level, method)
    ]
    at = _find_positive(before, after) if any(spec.per_class for spec in specs) else None
    tested = {row.position for row in rows if not math.isnan(row.p)} - {None}
    notes = collect_notes(
        specs,
        comparable,
        level,
        method,
        comparison,
        names=BEFORE_AND_AFTER,
        positive_only=at is not None,
        n_corrected=len(tested),
    )
    positive = None if at is None else before.names[at]
    return Changes(specs, rows, before, after, comparison, level, notes, positive)


def default_change_metrics(
    before: ConfusionMatrix, after: ConfusionMatrix, paired: bool
) -> list[str]:
    """Return the names of the metrics whose change is shown by default."""
    if before.background is not None:
        return ["macro_precision", "macro_recall", "macro_f1"]
    if "true" in (before.values, after.values):
        return ["balanced_accuracy"]
    if "pred" in (before.values, after.values):
        return ["macro_precision"]
    if paired and _find_positive(before, after) is not None:
        return ["accuracy", "sensitivity", "specificity", "f1"]
    return ["accuracy", "macro_f1"]


def rank_worst_first(metric: MetricSpec, before: ConfusionMatrix, after: ConfusionMatrix) -> Array:
    """Return the positions of the classes, from the worst change in `metric` to the best.

    Among equal changes the larger class comes first. Undefined changes come last.
    """
    change = _compute_change(metric, before, after)[2]
    return _rank_classes(-change if metric.lower_is_better else change, before)


def most_changed_classes(before: ConfusionMatrix, after: ConfusionMatrix, n: int) -> list[Label]:
    """Return the `n` classes that changed most, for better or worse, largest change first.

    A class changes when its recall does, or when its false positives do, relative to its size. So
    a class that loses many items is followed by the class that they went to.
    """
    metric = resolve_metrics(True, [before, after], ["recall", "precision"])[0]
    rate_change = np.abs(_compute_change(metric, before, after)[2])
    old, new = (
        divide(cm.predicted_totals - cm.counts.diagonal(), cm.total) for cm in (before, after)
    )
    size, extra = divide(before.actual_totals, before.total), np.abs(new - old)
    # A class with no items of its own would otherwise come first for a single stray prediction.
    scores = np.fmax(rate_change, np.where(size > 0, divide(extra, size + extra), np.nan))
    return [before.classes[at] for at in _rank_classes(-scores, before)[:n]]


def _rank_classes(scores: Array, cm: ConfusionMatrix) -> Array:
    positions = np.flatnonzero(np.equal(cm.roles, "class"))
    return positions[np.lexsort((-cm.actual_totals[positions], scores[positions]))]


def _compute_change(
    metric: MetricSpec, before: ConfusionMatrix, after: ConfusionMatrix
) -> tuple[Array, Array, Array]:
    """Return the values before and after, and their difference."""
    old, new = metric.values(before, ("before",)), metric.values(after, ("after",))
    if metric.is_constant:
        return old, new, np.full(len(old), np.nan)
    with np.errstate(invalid="ignore"):  # a likelihood ratio may be infinite in both
        return old, new, np.round(new - old, _DECIMALS_KEPT) + 0.0  # adding 0 turns -0.0 into 0.0


def _find_positive(before: ConfusionMatrix, after: ConfusionMatrix) -> int | None:
    """Return the position of the positive class, if either matrix has one and they agree."""
    positions = {cm.positive_index() for cm in (before, after) if cm.positive is not None}
    return positions.pop() if len(positions) == 1 else None


def _make_rows(
    metric: MetricSpec,
    before: ConfusionMatrix,
    after: ConfusionMatrix,
    comparison: Comparison | None,
    level: float | None,
    method: Method,
) -> Iterator[Change]:
    """Yield one row for an overall metric or the positive class, or else one for each class."""
    values = _compute_change(metric, before, after)
    table = np.full((len(values[0]), 6), np.nan)
    table[:, :3] = np.transpose(values)
    positive = _find_positive(before, after)
    if comparison is not None and level and (name := metric.name):
        chosen = comparison.method(name, method)
        # Among many classes, some would reach p < 0.05 by chance alone.
        correction: Correction = "holm" if positive is None else None
        if not comparison.why_no_interval(name):
            table[:, 3], table[:, 4] = comparison.interval(
                name, level, chosen, correction=correction
            )
        if not comparison.why_no_p_value(name):
            table[:, 5] = comparison.p_value(name, chosen, correction=correction)

    if not metric.per_class:
        yield Change(metric, None, None, *table[0].tolist())
        return
    positions = rank_worst_first(metric, before, after).tolist() if positive is None else [positive]
    for at in positions:
        yield Change(metric, before.classes[at], at, *table[at].tolist())
