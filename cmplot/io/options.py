"""The arguments that say how to read a file."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from cmplot.core.counting.threshold import check_threshold
from cmplot.core.labels import Label
from cmplot.stats.normalization import ValueKind
from cmplot.utils.messages import check_choice


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments of `read`, and `after`: a second model's column, to pair with it."""

    actual: str | None = None
    predicted: str | None = None
    after: str | None = None
    by: str | None = None
    subject: str | None = None
    weight: str | None = None
    count: str | Literal[False] | None = None
    classes: Any = None
    ignore: Any = None
    background: Label = None
    abstain: Label = None
    threshold: float | None = None
    positive: Label = None
    header: bool = True
    rows: Literal["actual", "predicted"] | None = None
    values: ValueKind | Literal["auto"] = "auto"
    blank: float | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.classes, Iterator):  # it is read more than once
            object.__setattr__(self, "classes", list(self.classes))
        if self.weight is not None and self.count not in (None, False):
            raise ValueError("weight= and count= both say how much a row counts. Give only one.")
        if isinstance(self.by, list | tuple):
            raise TypeError(
                f"by= takes the name of one column, not {self.by!r}. To split by several, first"
                " join them into one column."
            )
        if self.threshold is not None:
            check_threshold(self.threshold)
        if self.decimal is not None:
            check_choice("decimal", self.decimal, (".", ","))
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise ValueError(f'delimiter={self.delimiter!r} is not one character, such as ";".')

    def list_given(self, *names: str) -> list[str]:
        """List those of these arguments that are not at their default."""
        return [name for name in names if repr(getattr(self, name)) != repr(getattr(Options, name))]

    def collect(self, *names: str) -> dict[str, Any]:
        """Give these arguments by name, to be passed on."""
        return {name: getattr(self, name) for name in names}

    def list_scored(self) -> list[str]:
        """List the roles whose columns hold scores."""
        return [] if self.threshold is None else ["predicted", *self.list_given("after")]


ReadOptions = Options
