"""What the cells of a matrix hold: counts, or one of three kinds of share."""

from typing import Literal, TypeAlias

By: TypeAlias = Literal["true", "pred", "all"]
ValueKind: TypeAlias = Literal["counts", "true", "pred", "all"]

AXES: dict[By, int | None] = {"true": 1, "pred": 0, "all": None}
MEANINGS: dict[ValueKind, str] = {
    "counts": "counts",
    "true": "shares of each actual class",
    "pred": "shares of each predicted class",
    "all": "shares of all items",
}
