"""Two models on the same items: differences, their intervals, and paired tests."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, Literal, Self

import numpy as np

from cmplot.core.comparable import average_over
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix
from cmplot.core.measure import find_obstacle
from cmplot.stats import compare
from cmplot.stats.bootstrap import Bootstrap
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.compare import PairedCells
from cmplot.stats.intervals import check_level, choose_method
from cmplot.stats.jackknife import Jackknife
from cmplot.stats.reasons import Reason
from cmplot.stats.tally import Tally
from cmplot.utils.blocks import Array
from cmplot.utils.messages import check_choice

Correction = Literal["holm"] | None


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two models on the same items, as counted by `compare`. Differences are after minus before.

    Comparisons of separate batches add, with ``+`` or ``sum``.

    Attributes
    ----------
    before, after : ConfusionMatrix
        Each model's matrix. They have the same classes.

    Examples
    --------
    >>> from cmplot import compare
    >>> batch = compare([0, 0, 1, 1], before=[0, 1, 0, 0], after=[1, 0, 1, 1])
    >>> batch + batch
    Comparison: 8 items, 6 gained and 2 lost
    """

    before: ConfusionMatrix
    after: ConfusionMatrix
    _errors: PairedCells

    @property
    def gained(self) -> float:
        """The items that only `after` got right, or the sum of their weights."""
        gained: float = self._exclusive[1].tp.sum().item()
        return gained

    @property
    def lost(self) -> float:
        """The items that only `before` got right, or the sum of their weights."""
        lost: float = self._exclusive[0].tp.sum().item()
        return lost

    @property
    def n_subjects(self) -> int | None:
        """The number of subjects, or None if `compare` was called without `subject`."""
        return self.before.n_subjects

    def difference(self, name: str, *, of: Label = None) -> Any:
        """Return a metric of `after` minus that of `before`.

        A macro average covers the same classes for both models: those that have items.

        Parameters
        ----------
        name, of
            As in `ConfusionMatrix.metric`.

        Examples
        --------
        >>> from cmplot import compare
        >>> both = compare([0, 0, 1, 1], [0, 1, 0, 0], [1, 0, 1, 1])
        >>> both.difference("recall").tolist(), both.difference("recall", of=1)
        ([0.0, 1.0], 1.0)
        """
        before, after = self._models
        return after.metric(name, of=of) - before.metric(name, of=of)

    def interval(
        self,
        name: str,
        level: float = 0.95,
        method: str | None = None,
        *,
        of: Label = None,
        correction: Correction = None,
    ) -> tuple[Any, Any]:
        """Compute the paired confidence interval of a difference.

        It excludes 0 exactly when `p_value`, with the same options, is below ``1 - level``.

        Parameters
        ----------
        name : str
            Any metric but a count.
        level : float
            The confidence level, between 0 and 1.
        method : str, optional
            "exact" gives the interval that matches the exact McNemar test, in place of Tango's.
        of : label or name, optional
            Return the interval of this class only.
        correction : {None, "holm"}
            "holm" widens per-class intervals to match the corrected p-values.

        Returns
        -------
        low, high
            Each shaped like the difference.

        Raises
        ------
        ValueError
            If `why_no_interval` returns a reason.

        Examples
        --------
        >>> from cmplot import compare
        >>> both = compare([1] * 100, [1] * 70 + [0] * 30, [1] * 80 + [0] * 20)
        >>> [round(end, 3) for end in both.interval("accuracy")]
        [0.055, 0.174]
        """
        metric, level = lookup(name), check_level(level)
        method = choose_method(metric, method, self._methods(metric), strict=True)
        if message := self.why_no_interval(name, of=of):
            raise ValueError(message)
        if _needs_correction(metric, correction) and method != "bootstrap":
            level = compare.holm_level(self.p_value(name, method), level)
        if metric.higher_is_better is None:  # it depends on the actual labels alone
            low = high = np.zeros(())
        elif method == "jackknife":
            low, high = self._jackknife.difference_interval(metric, level)
        elif method == "bootstrap":
            low, high = self._bootstrap.interval(metric, level)
        else:
            assert metric.parts is not None
            changes = compare.count_changes(metric, self._exclusive)
            trials = metric.parts(self.before._tally)[1]
            low, high = compare.mcnemar_interval(*changes, trials, level, exact=method == "exact")
        low, high = (self.before._select(metric, self._mask(metric, x), of) for x in (low, high))
        return low, high

    def p_value(
        self,
        name: str = "accuracy",
        method: str | None = None,
        *,
        of: Label = None,
        correction: Correction = None,
    ) -> Any:
        """Compute the two-sided p-value of a difference.

        The test is McNemar's score test or, with subjects, a t-test over subjects.

        Parameters
        ----------
        name : str
            A proportion of the same items for both models, such as "accuracy", "recall",
            "specificity", "fnr" or "fpr". With subjects, any metric but a count.
        method : str, optional
            "exact" uses the exact McNemar test.
        of : label or name, optional
            Return the p-value of this class only.
        correction : {None, "holm"}
            "holm" corrects per-class p-values for the number of classes.

        Raises
        ------
        ValueError
            If `why_no_p_value` returns a reason.

        Examples
        --------
        >>> from cmplot import compare
        >>> both = compare([1] * 30, [1] * 26 + [0] * 4, [1] * 30)
        >>> round(both.p_value(), 4), both.p_value(method="exact")
        (0.0455, 0.125)
        """
        metric = lookup(name)
        if message := self.why_no_p_value(name, of=of):
            raise ValueError(message)
        method = choose_method(metric, method, self._methods(metric), strict=True)
        if metric.higher_is_better is None:
            p = np.ones(())
        elif method == "jackknife":
            p = self._jackknife.p_value(metric)
        else:
            changes = compare.count_changes(metric, self._exclusive)
            p = compare.mcnemar_p_value(*changes, exact=method == "exact")
        p = self._mask(metric, p)
        if _needs_correction(metric, correction):
            p = compare.holm(p)
        return self.before._select(metric, p, of)

    def method(self, name: str, method: str | None = None) -> str | None:
        """Return the name of the method behind a difference's interval, or None for a count.

        A preferred `method` that does not apply to this metric gives way to the default.

        Examples
        --------
        >>> from cmplot import compare
        >>> both = compare([0, 1], [0, 0], [0, 1])
        >>> both.method("accuracy"), both.method("macro_f1"), both.method("fnr", "exact")
        ('Tango', 'bootstrap', 'exact')
        """
        metric = lookup(name)
        return choose_method(metric, method, self._methods(metric), strict=False)

    def test(self, name: str = "accuracy", method: str | None = None) -> str | None:
        """Return the name of the test behind a p-value, or None if the metric has no test.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([0, 1], [0, 0], [0, 1]).test("accuracy")
        "McNemar's score test"
        """
        return compare.TESTS.get(self.method(name, method) or "")

    def why_no_interval(self, name: str, *, of: Label = None) -> str | None:
        """Return the reason why a difference has no interval, or None if it has one.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([0, 1], [0, 0], [0, 1]).why_no_interval("support")
        'support is a count, and only rates have intervals.'
        """
        metric = lookup(name)
        return self.before._explain(self._find_reason(metric, of, partly=False), metric)

    def withheld_note(self, name: str, *, of: Label = None) -> str | None:
        """Like `why_no_interval`, but a short phrase, also given if only some classes lack one.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([0, 1], [0, 0], [0, 1], sample_weight=[1, 2]).withheld_note("accuracy")
        'the counts are weighted'
        """
        reason = self._find_reason(lookup(name), of, partly=True)
        return None if reason is None else reason.note

    def why_no_p_value(self, name: str = "accuracy", *, of: Label = None) -> str | None:
        """Return the reason why a difference has no p-value, or None if it has one.

        Examples
        --------
        >>> from cmplot import compare
        >>> compare([0, 1], [0, 0], [0, 1]).why_no_p_value("sensitivity") is None
        True
        """
        if self.method(name) == "bootstrap" and not find_obstacle(self.before, lookup(name)):
            return (
                "McNemar's test is for proportions of the same items, such as accuracy, recall "
                f"and specificity, not {name}. See whether the interval of the difference holds 0."
            )
        return self.why_no_interval(name, of=of)

    def __add__(self, other: "Comparison") -> Self:
        if not isinstance(other, Comparison):
            raise TypeError(
                f"A Comparison adds only to another, not to {type(other).__name__}. "
                "Count every batch with compare(y_true, before, after)."
            )
        before, after = self.before + other.before, self.after + other.after
        return type(self)(before, after, self._errors_on(before) + other._errors_on(before))

    def __radd__(self, other: Any) -> Self:
        return self if isinstance(other, int) and other == 0 else self + other  # sum starts at 0

    def __repr__(self) -> str:
        total, gained, lost = (f"{n:,.10g}" for n in (self.before.total, self.gained, self.lost))
        size = f"{total} item{'s' * (total != '1')}"
        if self.before.weighted:
            size = f"total weight {total}"
        if self.n_subjects is not None:
            size += f" of {self.n_subjects:,} subject{'s' * (self.n_subjects != 1)}"
        return f"Comparison: {size}, {gained} gained and {lost} lost"

    def __reduce__(self) -> tuple[Any, ...]:
        # Leave the cached resamples behind.
        return type(self), (self.before, self.after, self._errors)

    def _errors_on(self, total: ConfusionMatrix) -> PairedCells:
        """Return the errors, with their classes at the positions that they have in a sum."""
        if total.classes == self.before.classes:
            return self._errors
        return self._errors.relabel(self.before._positions_in(total))

    def _methods(self, metric: Metric) -> tuple[str, ...]:
        if metric.interval is None:
            return ()
        if self.n_subjects is not None:
            return ("jackknife",)
        has_test = compare.has_mcnemar_test(metric, self.before._tally.roles)
        return ("Tango", "exact") if has_test else ("bootstrap",)

    def _find_reason(self, metric: Metric, of: Label, *, partly: bool) -> Reason | None:
        # Apart from the jackknife, the reasons depend on the actual labels, which both share.
        jackknife = None if self.n_subjects is None else self._jackknife
        return self._models[0]._find_reason(metric, of, partly=partly, jackknife=jackknife)

    def _mask(self, metric: Metric, values: Array) -> Array:
        """Return values shaped like the difference, and NaN wherever it is."""
        return np.where(np.isnan(self.difference(metric.name)), np.nan, values)

    @cached_property
    def _models(self) -> list[ConfusionMatrix]:
        """Both matrices, averaging over the classes that have items."""
        classes = set(compress(self.before.classes, self.before._tally.support))
        return [average_over(cm, classes) for cm in (self.before, self.after)]

    @cached_property
    def _exclusive(self) -> tuple[Tally, Tally]:
        return self._errors.tally_exclusive(self.before._tally.roles)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        both_correct = self.before._tally.tp - self._exclusive[0].tp
        tallies = [cm._tally for cm in self._models]
        return Bootstrap(tallies, both_correct, self._errors.to_cells().limit())

    @cached_property
    def _jackknife(self) -> Jackknife:
        cells = [each for cm in self._models if (each := cm._subject_cells) is not None]
        return Jackknife([cm._tally for cm in self._models], cells)


def _needs_correction(metric: Metric, correction: Correction) -> bool:
    if correction is not None:
        check_choice("correction", correction, ("holm",))
    return correction is not None and metric.per_class
