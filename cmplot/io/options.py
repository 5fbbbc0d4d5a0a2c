"""The keyword arguments of `read` and `from_frame`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cmplot.core.labels import Label
from cmplot.core.thresholds import check_threshold
from cmplot.stats.normalization import ValueKind
from cmplot.utils.messages import check_choice


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The keyword arguments of `read`, checked. See `read` for their meaning."""

    actual: str | None = None
    predicted: str | Sequence[str] | None = None
    weight: str | None = None
    count: str | Literal[False] | None = None
    by: str | None = None
    subject: str | None = None
    classes: Any = None
    ignore: Any = None
    threshold: float | None = None
    positive: Label = None
    background: Label = None
    abstain: Label = None
    header: bool = True
    rows: Literal["actual", "predicted"] | None = None
    values: ValueKind | Literal["auto"] = "auto"
    blank: float | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.classes, Iterator):  # it is needed more than once
            object.__setattr__(self, "classes", list(self.classes))
        if self.weight is not None and self.count_column is not None:
            raise ValueError("weight= and count= both say how much a row counts. Pass only one.")
        for name in ("actual", "weight", "count", "by", "subject"):
            if not isinstance(value := getattr(self, name), str | int | None):
                raise TypeError(
                    f"{name}= takes the name of one column, not a {type(value).__name__}. To "
                    "combine several, join them into one column first. If you have values rather "
                    "than names of columns, use confusion_matrix(y_true, y_pred)."
                )
        if self.threshold is not None:
            check_threshold(self.threshold)
        if self.decimal is not None:
            check_choice("decimal", self.decimal, (".", ","))
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise ValueError(f'delimiter={self.delimiter!r} is not one character, such as ";".')

    @property
    def count_column(self) -> str | None:
        """The column of counts that the user named, if any."""
        return None if self.count is False else self.count

    def given(self, *names: str) -> list[str]:
        """Return those of these arguments that are not at their default."""
        # By repr, since a value may be an array, and 0 == False.
        return [n for n in names if repr(getattr(self, n)) != repr(getattr(ReadOptions, n))]

    def select(self, *names: str) -> dict[str, Any]:
        """Return these arguments as keywords for another function."""
        return {name: getattr(self, name) for name in names}

    def model_columns(self, predicted: Any) -> tuple[Any, ...]:
        """Return the names in one value of `predicted`: one column, or one for each class."""
        # frame.columns[1:] and model.classes_ are lists of names too. A Series is a column.
        is_array = isinstance(predicted, np.ndarray) or type(predicted).__name__.endswith("Index")
        names = predicted.tolist() if is_array else predicted
        names = tuple(names) if isinstance(names, list | tuple | range) else (names,)
        if not names or not all(isinstance(name, str | int | None) for name in names):
            raise TypeError(
                "predicted= takes the name of a column, or a list with the name of one column of "
                "probabilities for each class. For the values themselves, use "
                "confusion_matrix(y_true, y_pred)."
            )
        if len(set(names)) < len(names):
            raise ValueError(
                "predicted= names a column twice. Name one column for each class. If these are "
                "the labels themselves, use confusion_matrix(y_true, y_pred)."
            )
        if len(names) > 1 and self.threshold is not None:
            raise ValueError(
                "threshold= applies to one column of scores, but predicted= names several, of "
                "which the highest wins. Leave out threshold=, or name only the positive class's "
                "column. To compare two models, read each column on its own."
            )
        return names
