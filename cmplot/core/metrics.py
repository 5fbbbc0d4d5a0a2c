"""The methods of a confusion matrix that compute metrics and intervals."""

from dataclasses import replace
from functools import cached_property
from itertools import compress
from numbers import Real
from typing import Any, Literal, Self

import numpy as np

from cmplot.core.base import MatrixBase
from cmplot.core.labels import Label
from cmplot.core.measure import Design, Subjects, choose_design, find_obstacle
from cmplot.core.reweight import make_reweighting
from cmplot.stats import reasons
from cmplot.stats.catalog import Metric, lookup
from cmplot.stats.intervals import check_level, choose_method
from cmplot.stats.jackknife import Jackknife
from cmplot.stats.reasons import Reason
from cmplot.stats.tally import Tally, make_tally
from cmplot.utils.blocks import Array, freeze
from cmplot.utils.messages import preview


class MetricsMixin(MatrixBase):
    """Connects a matrix to `cmplot.stats`, and translates between classes and positions."""

    # The classes that averages are restricted to. Only `make_comparable` sets it.
    _averaged: Array | None = None

    @property
    def tp(self) -> Array:
        """For each class, its items that were predicted as it."""
        return freeze(self.metric("tp"))

    @property
    def fp(self) -> Array:
        """For each class, the items of other classes that were predicted as it."""
        return freeze(self.metric("fp"))

    @property
    def fn(self) -> Array:
        """For each class, its items that were predicted as another."""
        return freeze(self.metric("fn"))

    @property
    def tn(self) -> Array:
        """For each class, the items that neither are it nor were predicted as it."""
        return freeze(self.metric("tn"))

    def metric(self, name: str, *, of: Label = None) -> Any:
        """Compute a metric.

        Parameters
        ----------
        name : str
            Such as "recall", "precision", "f1", "accuracy", "macro_f1", "kappa" or "mcc".
        of : label or name, optional
            Return a per-class metric for this class only.

        Returns
        -------
        numpy.ndarray or float
            One value for each class, or a single number for an overall metric or with `of`.
            NaN where it is undefined.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[3, 1], [0, 4]], ["cat", "dog"])
        >>> cm.metric("recall").tolist(), cm.metric("accuracy")
        ([0.75, 1.0], 0.875)
        >>> cm.metric("precision", of="dog")
        0.8
        """
        metric = lookup(name)
        source = self._source(metric)
        source._require_computable(metric)
        return self._select(metric, metric.compute(source._tally), of)

    def fraction(self, name: str, *, of: Label = None) -> tuple[Any, Any] | None:
        """Return the numerator and denominator of a proportion.

        Parameters
        ----------
        name, of
            As in `metric`.

        Returns
        -------
        tuple or None
            Two counts, each shaped like the metric. None if the metric is not a plain proportion,
            or if the matrix holds rates.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[3, 1], [0, 4]])
        >>> cm.fraction("accuracy"), cm.fraction("recall", of=0)
        ((7, 8), (3, 4))
        """
        metric = lookup(name)
        at, source = self._position(metric, of), self._source(metric)
        if metric.interval != "proportion" or metric.parts is None or self.values != "counts":
            return None
        source._require_computable(metric)
        parts = np.array(metric.parts(source._tally))
        if np.isnan(parts).any():
            return None
        numerator, denominator = parts if at is None else parts[:, at]
        return (
            (numerator, denominator) if numerator.ndim else (numerator.item(), denominator.item())
        )

    def interval(
        self, name: str, level: float = 0.95, method: str | None = None, *, of: Label = None
    ) -> tuple[Any, Any]:
        """Compute a metric's confidence interval.

        Items are taken as independent, unless the matrix was counted with `subject`.

        Parameters
        ----------
        name : str
            Any metric but a count.
        level : float
            The confidence level, between 0 and 1.
        method : str, optional
            "exact" uses Clopper-Pearson in place of Wilson, and "bootstrap" works for any overall
            metric. Both need independent items. `interval_method` names the default.
        of : label or name, optional
            Return the interval of this class only.

        Returns
        -------
        low, high
            Each shaped like the metric. NaN for a class that occurs in too few subjects.

        Raises
        ------
        ValueError
            If `why_no_interval` returns a reason.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> low, high = ConfusionMatrix([[6, 0], [0, 4]]).interval("accuracy")
        >>> round(low, 2), high
        (0.72, 1.0)
        """
        metric, level = lookup(name), check_level(level)
        design = self._source(metric)._design
        method = choose_method(metric, method, design.methods(metric), strict=True)
        if message := self.why_no_interval(name, of=of):
            raise ValueError(message)
        assert method is not None
        low, high = design.interval(metric, level, method)
        return self._select(metric, low, of), self._select(metric, high, of)

    def interval_method(self, name: str, method: str | None = None) -> str | None:
        """Return the name of the method behind a metric's interval, or None for a count.

        Parameters
        ----------
        name : str
            Any metric.
        method : str, optional
            A preferred method. If it does not apply to this metric, the default is returned.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> cm = ConfusionMatrix([[6, 1], [2, 4]])
        >>> cm.interval_method("recall"), cm.interval_method("recall", "exact")
        ('Wilson', 'exact')
        >>> cm.interval_method("kappa", "exact")
        'bootstrap'
        """
        metric = lookup(name)
        methods = self._source(metric)._design.methods(metric)
        return choose_method(metric, method, methods, strict=False)

    def why_no_interval(self, name: str, *, of: Label = None) -> str | None:
        """Return the reason why a metric has no interval, or None if it has one.

        Without `of`, a per-class metric has a reason only if no class has an interval.

        Examples
        --------
        >>> import numpy as np
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix(2 * np.eye(500)).why_no_interval("macro_f1")
        'Too many classes have too few items for the interval of this average to hold.'
        """
        metric = lookup(name)
        return self._explain(self._find_reason(metric, of, partly=False), metric)

    def withheld_note(self, name: str, *, of: Label = None) -> str | None:
        """Like `why_no_interval`, but a short phrase, also given if only some classes lack one.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> ConfusionMatrix([[2.5, 1], [0, 4]]).withheld_note("accuracy")
        'the counts are weighted'
        """
        reason = self._find_reason(lookup(name), of, partly=True)
        return None if reason is None else reason.note

    def counts_undefined_as_zero(self, name: str) -> bool:
        """Return True if this average counted a class's undefined value as 0.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> never_predicted = ConfusionMatrix([[9, 0], [1, 0]])
        >>> never_predicted.counts_undefined_as_zero("macro_precision")
        True
        """
        metric = lookup(name)
        if not (metric.undefined_as_zero and metric.class_rate and metric.class_weights):
            return False
        tally = self._source(metric)._tally
        return bool(metric.class_weights(tally)[metric.class_rate(tally)[1] == 0].any())

    def reweight(self, shares: Any, by: Literal["true", "pred"] = "true") -> Self:
        """Estimate the matrix of a population whose class shares are known.

        Use this when the sample was drawn class by class, so that its own shares mean nothing.

        Parameters
        ----------
        shares : float, sequence or mapping
            Each class's share of the population, in class order or as ``{class: share}``. Areas
            or counts work too. A single number is the prevalence of the positive class of two.
        by : {"true", "pred"}
            Whether the sample was drawn by actual class, as in a case-control study, or by
            predicted class, as in the strata of a map.

        Returns
        -------
        ConfusionMatrix
            Its cells are shares of the population. It remembers the sample, so it has intervals.

        Examples
        --------
        >>> from cmplot import ConfusionMatrix
        >>> study = ConfusionMatrix([[90, 10], [10, 90]])
        >>> study.metric("ppv", of=1), round(study.reweight(0.01).metric("ppv", of=1), 3)
        (0.9, 0.083)
        """
        sample = make_reweighting(self, shares, by)
        return self._replace(_cells=sample.estimate(), values="all", _reweighting=sample)

    @property
    def reweighted(self) -> Literal["true", "pred"] | None:
        """The `by` that `reweight` was called with, or None if the matrix is not reweighted."""
        return None if self._reweighting is None else self._reweighting.by

    @cached_property
    def _tally(self) -> Tally:
        # Rounded rates need not sum to exactly 1, but their rows or columns still stand for 1.
        actual = self.totals("true").ravel() if self.values == "true" else self.actual_totals
        predicted = self.totals("pred").ravel() if self.values == "pred" else self.predicted_totals
        tally = make_tally(self.counts, self.roles, actual, predicted, self._has_negatives)
        if self._averaged is None:
            return tally
        return replace(tally, roles=replace(tally.roles, averaged=self._averaged))

    @cached_property
    def _design(self) -> Design:
        return choose_design(self, self._tally)

    def _source(self, metric: Metric) -> Self:
        """Return the matrix that a metric is computed from."""
        # Focusing pools the other classes, which would turn the errors among them into hits.
        return self if metric.per_class else self.whole

    def _require_computable(self, metric: Metric) -> None:
        """Raise ValueError if this matrix lacks something that the metric needs."""
        if metric.name not in ("support", "predicted_count"):
            self._require_diagonal(metric.name)
        if self._reweighting is not None and metric.unit == "count":
            raise ValueError(
                f"{metric.name} is a count, but a reweighted matrix holds shares of a population. "
                "Use 'prevalence', or take the counts from the sample."
            )
        if self.values != "counts":
            self._require_precise(metric.name)
            if not metric.survives(self.values, two_classes=self._tally.roles.answers.sum() == 2):
                self._require_counts(metric.name)
        if metric.is_ordinal and not self._has_scale():
            message = self._explain(reasons.UNORDERED, metric)
            raise ValueError(f"{message} The classes are now {preview(self.classes)}.")

    def _has_scale(self) -> bool:
        """Return True if the order of the classes was stated, does not matter, or is evident."""
        labels = list(compress(self._labels, self._tally.roles.answers))
        if self.ordered or len(labels) <= 2:
            return True
        if not all(isinstance(label, Real) for label in labels):
            return False
        steps = np.diff(np.array(labels, np.float64))
        return bool(np.allclose(steps, steps[0], rtol=1e-6, atol=0))

    def _position(self, metric: Metric, of: Label) -> int | None:
        """Return the position of the class `of`, or None if there is no `of`."""
        if of is None:
            return None
        if not metric.per_class:
            raise ValueError(
                f"{metric.name} is one number for the whole matrix, so of={of!r} does not apply. "
                "Leave it out, or use a per-class metric such as 'recall'."
            )
        return self.index(of) if metric.unit == "count" else self._real_index(of)

    def _select(self, metric: Metric, values: Array, of: Label) -> Any:
        """Return a number, or a new array that has rates only for the real classes."""
        if (at := self._position(metric, of)) is not None:
            return values[at].item()
        if not metric.per_class:
            return float(values)
        if metric.unit == "count":
            return values.copy()
        return np.where(self._tally.roles.real, values, np.nan)

    def _find_reason(
        self, metric: Metric, of: Label, *, partly: bool, jackknife: Jackknife | None = None
    ) -> Reason | None:
        """Return why an interval is withheld: for all the classes or, if `partly`, for any.

        `jackknife` replaces this matrix's own, to ask about its difference from another.
        """
        at, source = self._position(metric, of), self._source(metric)
        if reason := find_obstacle(self, metric):
            return reason
        if metric.is_ordinal and not source._has_scale():
            return reasons.UNORDERED
        design = source._design
        if (reason := design.obstacle(metric)) or not isinstance(design, Subjects):
            return reason
        withheld = (jackknife or design.jackknife).is_withheld(metric)
        if at is not None:
            withheld = withheld[at]
        elif metric.per_class:
            withheld = withheld[~np.isnan(self.metric(metric.name))]
        is_withheld = withheld.any() and (partly or withheld.all())
        return reasons.FEW_SUBJECTS_IN_CLASS if is_withheld else None

    def _explain(self, reason: Reason | None, metric: Metric) -> str | None:
        if reason is None:
            return None
        return reasons.explain(reason, metric.name, self.values, self.n_subjects)
