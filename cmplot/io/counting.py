"""Pass the distinct rows of a file or a data frame to the core, which counts them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np

from cmplot.core.count import from_pairs, from_triples
from cmplot.core.crosstab.names import name_key, parse_label
from cmplot.core.encode import Argmax
from cmplot.core.labels import Label, natural_order, read_ignore, read_labels, to_label
from cmplot.io.options import ReadOptions
from cmplot.utils.blocks import Array
from cmplot.utils.messages import preview

MAX_GROUPS = 1000
SUM_TOLERANCE = 0.05  # how far rounded probabilities may be from summing to 1
# Scores are reduced to 0 (not above the threshold), 1 (above) or 2 (missing). These stand in for
# them, so that the core still decides which class each side of the threshold is.
SCORE_OF_CODE = np.array([-np.inf, np.inf, np.nan])

_SCORE_WORDS = re.compile(
    r"(?<![^\W_])(y|p|pred\w*?|(prob|proba|probability|score|logit|conf|confidence)s?|class|is|of)"
    r"(?![^\W\d_])",
    re.IGNORECASE,
)
_WITHIN_A_WORD = re.compile(r"(?<=[^\W\d_])(?=[a-z])|(?<=[A-Z])(?=[A-Z])|(?<=\d)(?=\d)")


@dataclass(frozen=True)
class ModelColumn:
    """One model's prediction for each distinct row.

    Attributes
    ----------
    names
        The model's column, or its columns of probabilities.
    values
        Labels or scores. For probabilities, the position of the highest, or -1 if one is missing.
    sum_to_one, are_whole
        Whether that is true of the probabilities in every row.
    """

    names: tuple[Any, ...]
    values: Any
    sum_to_one: bool = True
    are_whole: bool = False


@dataclass(frozen=True)
class GroupedRows:
    """Rows that each stand for several items. A column is an array or a data frame's column."""

    actual: Any
    models: list[ModelColumn]
    totals: Array
    by: Any = None
    subject: Any = None


def count_models(rows: GroupedRows, options: ReadOptions) -> list[Any]:
    """Return a matrix for each model, or with `by` a dict of matrices."""
    results = []
    for model in rows.models:
        predicted = _to_predictions(model, rows.actual, options)
        results.append(from_pairs(rows.actual, predicted, rows.totals, **_keywords(rows, options)))
        _check_scored_class(results[-1], model, options)
    return results


def compare_models(rows: GroupedRows, options: ReadOptions) -> Any:
    """Return the `Comparison` of two models, or with `by` a dict of them."""
    before, after = (_to_predictions(model, rows.actual, options) for model in rows.models)
    result = from_triples(rows.actual, before, after, rows.totals, **_keywords(rows, options))
    for model in rows.models:
        _check_scored_class(result, model, options)
    return result


def find_highest(scores: Array) -> tuple[Array, bool, bool]:
    """Return the `values`, `sum_to_one` and `are_whole` of a `ModelColumn` for rows of scores."""
    is_missing = np.isnan(scores).any(axis=1)
    with np.errstate(invalid="ignore", over="ignore"):
        sums = scores.sum(axis=1, dtype=np.float64)
        # Percentages are probabilities too.
        is_one = np.minimum(np.abs(sums - 1), np.abs(sums / 100 - 1)) <= SUM_TOLERANCE
    highest = scores.max(axis=1)
    is_whole = (highest == np.rint(highest)) & (sums == np.rint(sums))
    flags = (bool((flag | is_missing).all()) for flag in (is_one, is_whole))
    return np.where(is_missing, -1, scores.argmax(axis=1)), next(flags), next(flags)


def check_group_count(n_groups: int, options: ReadOptions) -> None:
    """Raise ValueError if `by` has more values than the limit."""
    if n_groups > MAX_GROUPS:
        raise ValueError(
            f"The column {options.by!r} has more than {MAX_GROUPS:,} values, which is the limit "
            "for by=. Name a column of groups, such as a site or a fold. For patients or other "
            "units that have several items each, use subject=."
        )


def _keywords(rows: GroupedRows, options: ReadOptions) -> dict[str, Any]:
    given = options.select("classes", "ignore", "threshold", "positive", "background", "abstain")
    return given | {"by": rows.by, "subject": rows.subject, "weighted": options.weight is not None}


def _to_predictions(model: ModelColumn, actual: Any, options: ReadOptions) -> Any:
    if len(model.names) == 1:
        return model.values
    cells = actual.to_pylist() if hasattr(actual, "to_pylist") else actual
    labels = set(map(to_label, set(cells))) - {None}
    classes = options.classes
    listed = [*classes, *classes.values()] if isinstance(classes, Mapping) else classes
    known = labels | set(() if listed is None else read_labels(listed, "classes"))
    header = _find_class_names(list(map(str, model.names)), known)
    lacking = labels - set(header or labels) - read_ignore(options.ignore) - {""}
    if lacking and classes is None:
        raise ValueError(
            f"predicted= has no column for the actual labels {preview(natural_order(lacking))}. "
            f"Its columns stand for {preview(header or ())}. List one for each class."
        )
    _check_is_one_model(model, header, len(labels))
    return Argmax(model.values, len(model.names), header)


def _find_class_names(names: list[str], known: Collection[Label]) -> list[Label] | None:
    """Return the class in each name, as "cat" in "prob_cat", or None if they name no classes."""
    by_key = {name_key(label): label for label in known if isinstance(label, str)}

    def to_class(text: str) -> Label:
        if text in known:
            return text
        if not isinstance(number := parse_label(text), str):
            return number
        return by_key.get(name_key(text), text) if name_key(text) else text

    readings = [
        [to_class(name[start : len(name) - n_last]) for name in names]
        for start in _find_cuts(names, reverse=False)
        for n_last in _find_cuts(names, reverse=True)
    ]
    distinct = [each for each in readings if len(set(each)) == len(names)]
    best = max(distinct, key=lambda labels: sum(label in known for label in labels), default=[])
    return best if any(label in known for label in best) else None


def _find_cuts(names: list[str], *, reverse: bool) -> list[int]:
    """Return the lengths of common prefixes, or suffixes, that split no word. Longest first."""
    letters = zip(*(name[::-1] if reverse else name for name in names), strict=False)
    longest = len(list(takewhile(lambda each: len(set(each)) == 1, letters)))
    return [
        n
        for n in range(longest, -1, -1)
        if not any(_WITHIN_A_WORD.match(name, len(name) - n if reverse else n) for name in names)
    ]


def _check_is_one_model(model: ModelColumn, header: Sequence[Label] | None, n_classes: int) -> None:
    """Raise ValueError if the columns could be several models' labels or scores instead."""
    if model.sum_to_one or (header and all(isinstance(label, str) for label in header)):
        return
    # One column of scores is a whole model only where there are two classes.
    are_logits = header and all("logit" in str(name).casefold() for name in model.names)
    if not model.are_whole and (n_classes > 2 or are_logits):
        return
    raise not_one_model(f"the columns {preview(model.names)} do not sum to 1")


def not_one_model(reason: str) -> ValueError:
    """Return the error for a list in `predicted` that may name several models."""
    return ValueError(
        f"A list in predicted= is one model's probability for each class, but {reason}. If they "
        "are different models, read each on its own, or pass their values to compare; in the "
        "command, repeat --predicted. If they are one model's scores, name them after their "
        "classes, such as logit_0 and logit_1."
    )


def _check_scored_class(result: Any, model: ModelColumn, options: ReadOptions) -> None:
    """Raise ValueError for a column such as prob_0, whose high scores would count as class 1."""
    column = model.names[0]
    if options.threshold is None or not options.header or not isinstance(column, str):
        return
    cm = next(iter(result.values())) if isinstance(result, dict) else result
    cm = getattr(cm, "before", cm)
    rest = _SCORE_WORDS.sub("", re.sub("(?<=[a-z])(?=[A-Z])", " ", column)).strip(" _.:-()[]=")
    by_key = {name_key(name): name for name in cm.classes if isinstance(name, str)}
    position = cm.find(by_key.get(name_key(rest), parse_label(rest))) if rest else None
    if position is not None and position != cm.positive_index():
        scored = cm.classes[position]
        raise ValueError(
            f"The column {column!r} seems to score the class {scored!r}, but a high score is read "
            f"as {cm.positive!r}. Name the class that it scores, as in positive={scored!r}; or "
            "rename the column, if its name is misleading."
        )
