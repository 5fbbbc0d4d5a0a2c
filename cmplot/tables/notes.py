"""The notes that go with metrics: what the numbers assume, and how they were computed.

Figures and tables both take their notes from here, so that they always say the same things.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress

from cmplot.core.comparable import Comparable
from cmplot.core.comparison import Comparison
from cmplot.core.labels import Label, is_number
from cmplot.core.matrix import ConfusionMatrix
from cmplot.formatting import numerals
from cmplot.formatting.words import Words, to_one_line
from cmplot.stats import reasons
from cmplot.tables.metrics import Method, MetricSpec

_MAX_LISTED = 4  # classes or results that a note names
_MAX_BEFORE_REST = 2  # metrics that a figure's note names, before it says "the rest"
_FALLBACK_METHODS = ("bootstrap", "Dirichlet")  # for the metrics that have no formula

BEFORE_AND_AFTER = ("Before", "After")  # as `names`, these are phrases and are translated

# The phrase for each reason to withhold an interval. Some reasons are evident and need none.
WITHHELD_PHRASES = {
    reasons.COUNT.note: "",
    reasons.NO_DIAGONAL.note: "",
    reasons.RATES.note: "",
    reasons.UNORDERED.note: "",
    reasons.WEIGHTED.note: "Weighted counts have no intervals",
    reasons.DEPENDENT.note: "No intervals: the items are not independent",
    reasons.FEW_SUBJECTS.note: "No intervals: too few subjects",
    reasons.MERGED_STRATA.note: "No intervals: classes were merged after reweighting",
    reasons.SMALL_CLASSES.note: "No interval for {metrics}: too few items in a class",
    reasons.SMALL_STRATA.note: "No interval for {metrics}: too few items in a stratum",
    reasons.FEW_SUBJECTS_IN_CLASS.note: "No interval for {metrics}: too few subjects in a class",
}


@dataclass(frozen=True)
class Notes:
    """Facts about some metrics of some matrices, which `format` puts into words.

    Attributes
    ----------
    names
        The name of each matrix, for a note that applies to only some of them. May be empty.
    methods_by_matrix
        For each matrix, the method that gave each metric's interval.
    withheld
        The metrics that lack an interval, each with a message that says why and what to do.
    reasons_by_matrix
        For each matrix, the key in `WITHHELD_PHRASES` of each metric that lacks an interval.
    undefined_as_zero
        The averages in which a class's undefined value counted as 0.
    left_out, same_classes
        As in `Comparable`, if an average is shown.
    only_predicted
        The classes that have no items, but lower a macro average because they were predicted.
    test
        The name of the test that gave the p-values, if there are any.
    corrected, n_corrected
        The metrics that have Holm's correction, and the number of classes that it is over.
    """

    matrices: Sequence[ConfusionMatrix]
    level: float | None
    names: Sequence[str] = ()
    methods_by_matrix: Sequence[dict[MetricSpec, str]] = ()
    withheld: dict[MetricSpec, str] = field(default_factory=dict)
    reasons_by_matrix: Sequence[dict[MetricSpec, str]] = ()
    undefined_as_zero: Sequence[MetricSpec] = ()
    left_out: Sequence[Label] = ()
    same_classes: bool = True
    only_predicted: Sequence[Label] = ()
    test: str | None = None
    corrected: Sequence[MetricSpec] = ()
    n_corrected: int = 0

    @cached_property
    def methods(self) -> dict[str, list[MetricSpec]]:
        """Each method that gave an interval, with the metrics that it was used for."""
        return _group_metrics(pair for each in self.methods_by_matrix for pair in each.items())

    def format(self, words: Words, detailed: bool = False) -> list[str]:
        """Return the notes that apply. With `detailed`, as in tables, name each metric's method."""
        notes = [
            *self._describe_each(words, [_describe_reweighting(cm, words) for cm in self.matrices]),
            *self._describe_averages(words),
            *self._describe_units(words),
            *self._describe_methods(words, detailed),
            *self._describe_withheld(words),
        ]
        if self.test:
            notes.append(words(f"p: {self.test}"))
        if self.corrected:
            phrase = "{metrics}: p and intervals have Holm's correction over {count} classes"
            metrics, count = _list_headings(words, self.corrected), words.count(self.n_corrected)
            notes.append(words(phrase, metrics=metrics, count=count))
        if not detailed:  # the notes of a figure are not sentences
            notes = [note.removesuffix(".") for note in notes]
        return list(filter(None, notes))

    def _describe_averages(self, words: Words) -> list[str]:
        notes = []
        if self.left_out:
            names = _list_classes(words, self.left_out)
            notes.append(words("Averages leave out: {names}.", names=names))
        if self.only_predicted:
            names = _list_classes(words, self.only_predicted)
            notes.append(words("Averages include {names}, with no actual items", names=names))
        if not self.same_classes:
            notes.append(words("Each result is averaged over its own classes"))
        if self.undefined_as_zero:
            metrics = _list_headings(words, self.undefined_as_zero)
            notes.append(words("Undefined values count as 0 in {metrics}", metrics=metrics))
        return notes

    def _describe_units(self, words: Words) -> list[str]:
        """State the number of subjects, or say that the intervals treat items as independent."""
        counts = {cm.n_subjects for cm in self.matrices if cm.n_subjects is not None}
        is_range = len(counts) > 1 and not 0 < len(self.names) <= _MAX_LISTED

        def describe(n: int | None) -> str:
            if n is None:
                return words("Items are taken as independent") if self.methods else ""
            if is_range:
                low, high = words.count(min(counts)), words.count(max(counts))
                return words("{low} to {high} subjects each", low=low, high=high)
            return words("1 subject") if n == 1 else words("{n} subjects", n=words.count(n))

        return self._describe_each(words, [describe(cm.n_subjects) for cm in self.matrices])

    def _describe_withheld(self, words: Words) -> list[str]:
        groups = [_group_metrics(each.items()) for each in self.reasons_by_matrix]
        notes = []
        for reason, phrase in WITHHELD_PHRASES.items():
            if phrase and (specs := [spec for each in groups for spec in each.get(reason, ())]):
                note = words(phrase, metrics=_list_headings(words, specs))
                notes += self._describe_each(words, [note if reason in g else "" for g in groups])
        return notes

    def _describe_each(self, words: Words, notes: list[str]) -> list[str]:
        """Merge a note for each matrix. If they differ, say which matrices each one is about."""
        distinct = list(dict.fromkeys(notes))
        if len(distinct) == 1 or not self.names:
            return distinct
        all_names = list(map(words, self.names)) if self.names is BEFORE_AND_AFTER else self.names
        merged = []
        for note in filter(None, distinct):
            names = [name for name, own in zip(all_names, notes, strict=True) if own == note]
            listed = _list_names(words, names, "{count} results")
            merged.append(words("{names}: {note}", names=listed, note=note))
        return merged

    def _describe_methods(self, words: Words, detailed: bool) -> list[str]:
        """Name the methods once, or for each matrix if some metric had more than one."""
        specs = [spec for group in self.methods.values() for spec in group]
        if len(set(specs)) == len(specs):
            return [self._list_methods(self.methods, words, detailed)]
        groups = (_group_metrics(each.items()) for each in self.methods_by_matrix)
        return self._describe_each(words, [self._list_methods(g, words, detailed) for g in groups])

    def _list_methods(self, used: dict[str, list[MetricSpec]], words: Words, detailed: bool) -> str:
        if self.level is None or not used:
            return ""
        level = words.level(self.level)
        # The usual method comes first, and the fallback last.
        methods = sorted(used, key=lambda m: (m in _FALLBACK_METHODS, m in ("log", "Newcombe")))
        # The exact interval of a difference is not Clopper and Pearson's.
        full_names = {} if self.test else {"exact": "exact Clopper-Pearson"}
        names = [words(full_names.get(method, method)) for method in methods]
        if len(methods) == 1 and detailed:
            return words("{level} intervals: {methods}.", level=level, methods=names[0])
        if len(methods) == 1:
            return words("{level} {method} intervals", level=level, method=names[0])

        covered = [_list_headings(words, used[method]) for method in methods]
        n_rest = len(used[methods[-1]]) if methods[-1] in _FALLBACK_METHODS else 0
        if has_rest := n_rest > (0 if detailed else _MAX_BEFORE_REST):
            covered[-1] = words("the rest")
        parts = [
            words("{method} for {metrics}", method=name, metrics=metrics)
            for name, metrics in zip(names, covered, strict=True)
        ]
        if detailed:
            return words("{level} intervals: {methods}.", level=level, methods="; ".join(parts))
        first, others = parts[0] if has_rest else names[0], "; ".join(parts[1:])
        return words(
            "{level} intervals: {method}; {others}", level=level, method=first, others=others
        )


def collect_notes(
    metrics: Iterable[MetricSpec],
    matrices: Sequence[ConfusionMatrix] | Comparable,
    level: float | None = None,
    method: Method = None,
    comparison: Comparison | None = None,
    *,
    names: Sequence[str] = (),
    positive_only: bool = False,
    n_corrected: int = 0,
) -> Notes:
    """Gather the notes for some metrics.

    Parameters
    ----------
    metrics
        The metrics that are shown.
    matrices
        The matrices that they are of. For several, pass what `make_comparable` returned.
    level, method
        The confidence level, if intervals were asked for, and the option ``method=``.
    comparison
        If given, the intervals are those of its differences.
    names, n_corrected
        As in `Notes`.
    positive_only
        True if per-class metrics are shown only for the positive class.
    """
    comparable = matrices if isinstance(matrices, Comparable) else Comparable([*matrices], (), True)
    specs = [spec for spec in metrics if spec.metric is not None]
    has_average = any(spec.is_class_average for spec in specs)
    measured = comparable.matrices[:1] if comparison else comparable.matrices
    methods: list[dict[MetricSpec, str]] = [{} for _ in measured]
    all_reasons: list[dict[MetricSpec, str]] = [{} for _ in measured]
    withheld, tests = {}, {}
    for spec in specs:
        if not (level and spec.name and spec.has_interval):
            continue
        for cm, method_of, reason_of in zip(measured, methods, all_reasons, strict=True):
            source = comparison or cm
            of = cm.positive if positive_only and spec.per_class else None
            # With subjects, some classes may have an interval while others have none.
            if reason := source.withheld_note(spec.name, of=of):
                reason_of[spec] = reason
                message = source.why_no_interval(spec.name, of=of)
                withheld[spec] = message or f"Some classes have no interval: {reason}."
                if message:
                    continue
            choose = comparison.method if comparison else cm.interval_method
            method_of[spec] = choose(spec.name, method) or ""
            if comparison and (test := comparison.test(spec.name, method)):
                tests[spec] = test
    return Notes(
        comparable.matrices,
        level,
        names,
        methods,
        withheld,
        all_reasons,
        [spec for spec in specs if spec.counts_undefined_as_zero(comparable.matrices)],
        comparable.left_out if has_average else (),
        comparable.same_classes or not has_average,
        _find_only_predicted(specs, comparable.matrices),
        next(iter(tests.values()), None),
        [spec for spec in tests if spec.per_class and n_corrected > 1],
        n_corrected,
    )


def _find_only_predicted(
    metrics: Sequence[MetricSpec], matrices: Sequence[ConfusionMatrix]
) -> list[Label]:
    if not any(spec.name and spec.name.startswith("macro_") for spec in metrics):
        return []
    found = (
        compress(cm.whole.classes, cm.whole._tally.averaged & (cm.whole.actual_totals == 0))
        for cm in matrices
    )
    return list(dict.fromkeys(chain.from_iterable(found)))


def _group_metrics(pairs: Iterable[tuple[MetricSpec, str]]) -> dict[str, list[MetricSpec]]:
    """Group metrics by the method or the reason that each is paired with."""
    groups: dict[str, list[MetricSpec]] = {}
    for spec, key in dict.fromkeys(pairs):
        groups.setdefault(key, []).append(spec)
    return groups


def _describe_reweighting(cm: ConfusionMatrix, words: Words) -> str:
    if cm.reweighted is None:
        return ""
    cm, by_actual = cm.whole, cm.reweighted == "true"
    totals = cm.actual_totals if by_actual else cm.predicted_totals
    shares = {
        name: words.localize(numerals.tick(share, 100, "%"))
        for name, share in zip(cm.names, totals.tolist(), strict=True)
        if share
    }
    if by_actual and len(shares) == 2 and cm.positive is not None:
        share = shares.get(cm.names[cm.positive_index()], "0")
        return words("Reweighted to a prevalence of {share}", share=share)
    if len(shares) > _MAX_LISTED:
        phrase = (
            "Reweighted to the population's shares of {count} actual classes"
            if by_actual
            else "Reweighted to the population's shares of {count} predicted classes"
        )
        return words(phrase, count=words.count(len(shares)))
    phrase = (
        "Reweighted to actual class shares: {shares}"
        if by_actual
        else "Reweighted to predicted class shares: {shares}"
    )
    separator = "; " if words.decimal == "," else ", "
    return words(phrase, shares=separator.join(f"{to_one_line(n)} {s}" for n, s in shares.items()))


def _list_headings(words: Words, metrics: Iterable[MetricSpec]) -> str:
    return ", ".join(dict.fromkeys(spec.heading(words) for spec in metrics))


def _list_classes(words: Words, classes: Sequence[Label]) -> str:
    # A bare number would read as a count of classes.
    names = [words("class {name}", name=each) if is_number(each) else each for each in classes]
    return _list_names(words, names, "{classes} classes")


def _list_names(words: Words, names: Sequence[Label], count_phrase: str) -> str:
    """List a few names, or say how many there are."""
    if len(names) > _MAX_LISTED:
        count = words.count(len(names))
        return words(count_phrase, classes=count, count=count)
    return ", ".join(map(to_one_line, names))
