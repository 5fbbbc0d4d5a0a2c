"""The former home of `encode`."""

from types import SimpleNamespace
from typing import Any

from cmplot.core.encode import encode


def read_column(values: Any, name: str) -> Any:
    """Encode a column."""
    column = encode(values, name)
    info = column.info
    return SimpleNamespace(
        codes=column.block, size=len(column.codes), labels=info.labels, order=info.declared
    )
