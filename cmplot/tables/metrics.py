"""Resolve the argument ``metrics=``, for every figure and table that takes it.

A user asks for a metric by its name, or supplies its values. Either becomes a `MetricSpec`, so
the code that shows a metric does not need to know where its numbers come from.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from cmplot.core.matrix import ConfusionMatrix
from cmplot.formatting import numerals
from cmplot.formatting.words import Words, to_one_line
from cmplot.stats.catalog import Metric, lookup
from cmplot.tables.sources import Key as Key
from cmplot.tables.sources import UserValues
from cmplot.utils.blocks import Array

Source: TypeAlias = str | float | Mapping[Any, float] | Callable[[ConfusionMatrix], Any]
Metrics: TypeAlias = bool | str | Sequence[str] | Mapping[str, Source] | None
Method: TypeAlias = Literal["exact"] | None


class Estimate(NamedTuple):
    """A value and its confidence interval. The ends are NaN if there is no interval."""

    value: float
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True, eq=False)
class MetricSpec:
    """One requested metric: what it is called, and how to get its values from a matrix.

    Attributes
    ----------
    key
        Its name in a DataFrame, in JSON and in ``plot.panels``.
    metric
        Its entry in the catalogue, or None for the user's own values.
    side
        Whether a per-class metric belongs with the rows or the columns. None if it is overall.
    has_own_heading
        True if `key` is a heading that the user chose.
    source
        Where the user's own values come from.
    default_decimals
        The decimals that suit its values, when they are not printed as percentages.
    """

    key: str
    metric: Metric | None
    side: Literal["row", "column"] | None
    has_own_heading: bool = False
    source: UserValues | None = field(default=None, repr=False)
    default_decimals: int = 3

    @classmethod
    def from_name(cls, name: str) -> "MetricSpec":
        """Look up a metric in the catalogue."""
        metric = lookup(name)
        decimals = {"count": 0, "ratio": 2}.get(metric.unit, 3)
        return cls(metric.asked_as, metric, metric.side, default_decimals=decimals)

    @property
    def name(self) -> str | None:
        """Its name in the catalogue, or None for the user's own values."""
        return self.metric.name if self.metric else None

    @property
    def per_class(self) -> bool:
        """True if it has one value for each class."""
        return self.side is not None

    @property
    def unit(self) -> str:
        """The catalogue's unit, or "number" for the user's own values."""
        return self.metric.unit if self.metric else "number"

    @property
    def has_interval(self) -> bool:
        """True if this kind of metric has a confidence interval."""
        return self.metric is not None and self.metric.interval is not None

    @property
    def lower_is_better(self) -> bool:
        """True for a metric of errors. The user's own values are taken to be scores."""
        return self.metric is not None and self.metric.higher_is_better is False

    @property
    def is_class_average(self) -> bool:
        """True for an average whose value depends on which classes it covers."""
        return self.name is not None and self.name.startswith(("macro_", "micro_", "balanced_"))

    @property
    def is_constant(self) -> bool:
        """True for values that were given once for all matrices. They have no change or spread."""
        return self.source is not None and self.source.is_constant

    def counts_undefined_as_zero(self, matrices: Iterable[ConfusionMatrix]) -> bool:
        """Return True if this average takes a class's undefined value as 0 in any of `matrices`."""
        metric = self.metric
        if metric is None or metric.per_class or not metric.undefined_as_zero:
            return False
        return any(cm.counts_undefined_as_zero(metric.name) for cm in matrices)

    def heading(self, words: Words) -> str:
        """Return the text that labels it."""
        if self.metric is None or self.has_own_heading:
            return to_one_line(self.key)
        return words(self.metric.label)

    def values(self, cm: ConfusionMatrix, key: Key = ()) -> Array:
        """Return a float for each class of `cm`, or a single one for an overall metric."""
        if self.source is None:
            assert self.metric is not None
            return np.array(cm.metric(self.metric.name), dtype=float, ndmin=1)
        values = self.source.read(cm.whole, key)
        if values is None:
            return np.full(len(cm.classes) if self.per_class else 1, np.nan)
        if isinstance(values, dict) != self.per_class:
            raise ValueError(
                f"metrics[{self.key!r}] gave a number for one matrix, and a value for each class "
                "for another. Return the same kind of result for every matrix."
            )
        if not isinstance(values, dict):
            return np.array([values], dtype=float)
        return np.array([values.get(each, math.nan) for each in cm.classes], dtype=float)

    def estimates(
        self, cm: ConfusionMatrix, level: float | None = None, method: Method = None, key: Key = ()
    ) -> Array:
        """Return an array with a row of (value, low, high) for each of `values`."""
        values = self.values(cm, key)
        table = np.full((len(values), 3), np.nan)
        table[:, 0] = values
        if level and self.name and self.has_interval and not cm.why_no_interval(self.name):
            chosen = cm.interval_method(self.name, method)
            table[:, 1], table[:, 2] = cm.interval(self.name, level, chosen)
        return table

    def estimate(
        self, cm: ConfusionMatrix, level: float | None = None, method: Method = None, at: int = 0
    ) -> Estimate:
        """Return an overall metric, or a per-class metric for the class at position `at`."""
        return Estimate(*self.estimates(cm, level, method)[at if self.per_class else 0].tolist())


def check_method(method: object) -> Method:
    """Validate the option ``method=`` of a figure or table."""
    if method is None:
        return None
    if isinstance(method, str) and method.casefold() == "exact":
        return "exact"
    raise ValueError(
        f'method={method!r} is not understood. Use "exact" for Clopper-Pearson intervals and the '
        "exact McNemar test, or leave it out."
    )


def resolve_metrics(
    metrics: object,
    matrices: Sequence[ConfusionMatrix],
    defaults: Iterable[str] | Callable[[], Iterable[str]] = (),
    keys: Sequence[Key] = (),
) -> list[MetricSpec]:
    """Convert the argument ``metrics=`` to a list of specs, without repeats.

    Parameters
    ----------
    metrics
        None or False for no metrics, True for the defaults, one name, a list of names or specs,
        or ``{heading: source}``.
    matrices
        The matrices that the metrics will be computed for.
    defaults
        The names that True stands for. Those that a table of rates cannot give are left out.
    keys
        The key of each matrix, if they came from a dict. A source may then be ``{key: value}``.
    """
    if metrics is None or isinstance(metrics, bool | np.bool_):
        if not metrics:
            return []
        # This raises the usual error for a table with no diagonal, which has no metrics at all.
        matrices[0].metric("precision" if matrices[0].values == "pred" else "recall")
        kinds = {cm.values for cm in matrices}
        names = defaults() if callable(defaults) else defaults
        specs = [MetricSpec.from_name(n) for n in names if all(map(lookup(n).survives, kinds))]
    elif isinstance(metrics, Mapping):
        specs = [_resolve_source(*item, matrices, keys) for item in metrics.items()]
    elif isinstance(metrics, Iterable):
        items = [metrics] if isinstance(metrics, str) else metrics
        specs = [_resolve_name(item) for item in items]
    elif isinstance(metrics, ConfusionMatrix):
        raise TypeError(
            "A matrix was passed in place of metrics=. To compare two matrices, pass "
            '{"old": a, "new": b}, or the earlier one as baseline=.'
        )
    else:
        raise TypeError(
            f'metrics={metrics!r} is not True, a list of names such as ["recall"], or a dict such '
            'as {"Cost": my_function}.'
        )
    return list({spec.key: spec for spec in specs}.values())


def _resolve_name(item: Any) -> MetricSpec:
    if isinstance(item, MetricSpec):
        return item
    if not isinstance(item, str):
        raise TypeError(
            f"A metric is named by a string, such as 'recall', not {item!r}. To show your own "
            'values, pass a dict: metrics={"Recall": "recall", "Cost": my_function}.'
        )
    return MetricSpec.from_name(item)


def _resolve_source(
    heading: object, source: Any, matrices: Sequence[ConfusionMatrix], keys: Sequence[Key]
) -> MetricSpec:
    if not isinstance(heading, str) or not heading.strip():
        raise TypeError(
            f"metrics= has the key {heading!r}, but each key must be a heading. For a value for "
            'each class, write metrics={"AUC": {class: value}}.'
        )
    if isinstance(source, str):
        return replace(MetricSpec.from_name(source), key=heading, has_own_heading=True)
    reader = UserValues(heading, source, matrices, keys)
    numbers: list[float] = []
    side: Literal["row"] | None = None
    for cm, key in zip(matrices, keys or [()] * len(matrices), strict=True):
        values = reader.read(cm.whole, key)
        if isinstance(values, dict):
            numbers += values.values()
            side = "row"
        elif values is not None:
            numbers.append(values)
    return MetricSpec(heading, None, side, True, reader, _choose_decimals(numbers))


def _choose_decimals(numbers: Collection[float]) -> int:
    """Return the decimals that give the largest of a user's values three or four digits."""
    largest = max((abs(each) for each in numbers if math.isfinite(each)), default=0)
    if largest <= 1:  # probably scores, even if they all happen to be 0 or 1
        return max(3, numerals.decimals_for(largest))
    if all(each.is_integer() for each in numbers if math.isfinite(each)):
        return 0
    return max(0, 2 - math.floor(math.log10(largest)))
