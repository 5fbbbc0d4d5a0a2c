"""The notes that go with metrics: how the intervals were computed, and what they assume.

Figures and tables both take their notes from here, so that they always say the same things.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cmplot.core.comparison import Comparison
from cmplot.core.matrix import ConfusionMatrix
from cmplot.formatting.words import Words
from cmplot.stats.intervals import method_name
from cmplot.tables.metrics import Method, MetricSpec

_METHOD_PHRASES = {"exact": "Clopper-Pearson"}


@dataclass(frozen=True)
class Notes:
    """Facts about some metrics of some matrices, which `format` puts into words.

    Attributes
    ----------
    methods
        Each method that gave an interval, with the metrics that it was used for.
    withheld
        The metrics whose interval is missing, each with a sentence that says why.
    """

    matrices: Sequence[ConfusionMatrix]
    level: float | None
    methods: dict[str, list[MetricSpec]]
    withheld: dict[MetricSpec, str]
    test: str | None = None

    def format(self, words: Words, detailed: bool = False) -> list[str]:
        """Return the notes that apply. With `detailed`, as in tables, name each metric's method."""
        notes = [self._describe_methods(words, detailed)]
        if self.withheld:
            metrics = _list_headings(words, self.withheld)
            notes.append(
                words("No interval for {metrics}: too few items in a class", metrics=metrics)
            )
        if self.test:
            notes.append(words(self.test))
        return list(filter(None, notes))

    def _describe_methods(self, words: Words, detailed: bool) -> str:
        if self.level is None or not self.methods:
            return ""
        level = words.level(self.level)
        # The bootstrap is the fallback, so it comes last and can be said to cover "the rest".
        methods = sorted(self.methods, key=lambda m: (m == "bootstrap", m in ("log", "Newcombe")))
        names = [words(_METHOD_PHRASES.get(method, method)) for method in methods]
        covered = [_list_headings(words, self.methods[method]) for method in methods]
        if detailed and len(methods) > 1 and methods[-1] == "bootstrap":
            covered[-1] = words("the rest")
        parts = [
            words("{method} for {metrics}", method=name, metrics=metrics)
            for name, metrics in zip(names, covered, strict=True)
        ]
        if len(methods) == 1:
            return words("{level} {method} intervals", level=level, method=names[0])
        if detailed:
            return words("{level} intervals: {methods}.", level=level, methods="; ".join(parts))
        others = "; ".join(parts[1:])
        return words(
            "{level} intervals: {method}; {others}", level=level, method=names[0], others=others
        )


def collect_notes(
    metrics: Iterable[MetricSpec],
    matrices: Sequence[ConfusionMatrix],
    level: float | None = None,
    method: Method = None,
    comparison: Comparison | None = None,
) -> Notes:
    """Gather the notes for `metrics` of `matrices`, or for their change in a `comparison`."""
    methods: dict[str, list[MetricSpec]] = {}
    withheld, test = {}, None
    for spec in metrics:
        if not (level and spec.name and spec.has_interval):
            continue
        for source in [comparison] if comparison else matrices:
            if reason := source.why_no_interval(spec.name):
                withheld[spec] = reason
                continue
            name = (
                comparison.method(spec.name)
                if comparison
                else method_name(spec.name, spec.choose_method(method))
            )
            assert name is not None
            if spec not in methods.setdefault(name, []):
                methods[name].append(spec)
        if comparison and not comparison.why_no_p_value(spec.name):
            test = "p: exact McNemar test"
    return Notes(matrices, level, methods, withheld, test)


def _list_headings(words: Words, metrics: Iterable[MetricSpec]) -> str:
    return ", ".join(dict.fromkeys(spec.heading(words) for spec in metrics))
