"""The arguments that say how to read a file."""

from dataclasses import dataclass
from typing import Any, Literal

from cmplot.core.counting.threshold import check_threshold
from cmplot.core.labels import Label
from cmplot.core.messages import check_choice
from cmplot.core.tables.rates import Values


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments of `read`, which describes them."""

    actual: str | None = None
    predicted: str | None = None
    weight: str | None = None
    count: str | Literal[False] | None = None
    classes: Any = None
    ignore: Any = None
    threshold: float | None = None
    positive: Label = None
    header: bool = True
    rows: Literal["actual", "predicted"] | None = None
    values: Values | Literal["auto"] = "auto"
    blank: float | None = None
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None:
            check_threshold(self.threshold)
        if self.decimal is not None:
            check_choice("decimal", self.decimal, (".", ","))
        if self.delimiter is not None and len(self.delimiter) != 1:
            raise ValueError(f'delimiter={self.delimiter!r} is not one character, such as ";".')

    def given(self, *names: str) -> list[str]:
        """List those of these arguments that are not at their default."""
        return [name for name in names if repr(getattr(self, name)) != repr(getattr(Options, name))]
