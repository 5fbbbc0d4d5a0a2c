"""Read the arguments of a count: its columns, their weights and the options."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np

from cmplot.core.counting.columns import Column, read_column, read_predictions
from cmplot.core.counting.pairs import Pairs
from cmplot.core.labels import Label, read_ignore, to_label
from cmplot.core.roles import read_roles
from cmplot.utils.arrays import check_amounts, to_numbers
from cmplot.utils.blocks import MOST_ITEMS, Array

# A model's predictions, the name of their argument, and the threshold that cuts them if any.
Model: TypeAlias = tuple[Any, str, Any]


class Options(NamedTuple):
    """What the user said about the labels. Each is as in `confusion_matrix`."""

    classes: Any
    ignored: set[Label]
    positive: Label
    background: Label
    abstain: Label

    @classmethod
    def read(
        cls,
        classes: Any = None,
        ignore: Any = None,
        positive: Any = None,
        background: Any = None,
        abstain: Any = None,
    ) -> Self:
        """Check the arguments, and put them in plain form."""
        named = {} if background is None and abstain is None else read_roles(background, abstain)
        return cls(
            classes,
            read_ignore(ignore),
            None if positive is None else to_label(positive),
            named.get("background"),
            named.get("abstain"),
        )


def pair_up(
    y_true: Any, models: Sequence[Model], options: Options, amounts: Any, *, grouped: bool = False
) -> list[Pairs]:
    """Pair the actual labels with each model's. `amounts` are weights, or counts if `grouped`."""
    actual = read_column(y_true, "y_true")
    columns = [read_predictions(*model) for model in models]
    for column in columns:
        check_sizes(actual, column)
    if not actual.size:
        raise ValueError(f"y_true and {columns[0].name} are empty. Pass at least one item.")
    if amounts is not None:
        amounts = _read_amounts(amounts, "counts" if grouped else "sample_weight", actual.size)
    return [
        Pairs(actual, column, amounts, options.ignored, options.abstain, grouped)
        for column in columns
    ]


def check_sizes(actual: Column, predicted: Column) -> None:
    """Refuse two columns of different lengths."""
    if actual.size != predicted.size:
        raise ValueError(
            f"y_true has {actual.size:,} items and {predicted.name} has {predicted.size:,}. "
            "They pair by position, so pass one prediction for each item."
        )


def _read_amounts(values: Any, name: str, size: int) -> Array:
    amounts = to_numbers(values, name)
    if amounts.shape not in ((size,), (size, 1)):
        raise ValueError(
            f"{name} has shape {amounts.shape}, but there are {size:,} items. Give one for each."
        )
    amounts = amounts.reshape(size)
    check_amounts(amounts, name)
    largest = float(amounts.max()) * size
    if not np.isfinite(largest):
        raise ValueError(f"{name} is too large to add up ({amounts.max():g}). Scale it down.")
    if largest >= MOST_ITEMS and amounts.sum(dtype=np.float64) >= MOST_ITEMS:
        return amounts.astype(np.float64)
    return amounts
