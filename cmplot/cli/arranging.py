"""Apply the options that change a matrix after it is read, such as --merge and --focus."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cmplot.cli.option_files import parse_class, read_groups, read_shares
from cmplot.cli.parsing import split_list
from cmplot.core.coerce import align
from cmplot.core.labels import Label
from cmplot.core.matrix import ConfusionMatrix


@dataclass(frozen=True)
class Arrangement:
    """The changes to make to each matrix, in the order of these fields.

    `merged_positive` is the positive class, if it is to be found among the merged groups.
    """

    match: bool = False
    merge: Path | None = None
    merged_positive: str | None = None
    reweight: float | dict[str, float] | Path | None = None
    reweight_by: Literal["true", "pred"] | None = None
    focus: str | None = None
    reorder: str | None = None

    def __post_init__(self) -> None:
        if self.reweight_by and self.reweight is None:
            raise ValueError("--reweight-by needs --reweight, which gives the shares.")

    @property
    def changes_counts(self) -> bool:
        """True if the matrices no longer count the labels of the file as they are."""
        return self.match or self.merge is not None or self.reweight is not None

    @property
    def selects_classes(self) -> bool:
        """True if classes are to be focused on or reordered."""
        return self.focus is not None or self.reorder is not None

    def apply(
        self, matrices: Iterable[ConfusionMatrix], is_difference: bool = False
    ) -> list[ConfusionMatrix]:
        """Make all the changes. The matrices keep the same classes in the same order."""
        changed = list(map(self._change_counts, matrices))
        if not self.selects_classes:
            return changed
        first, *others = align(changed)
        if self.focus is not None:
            first = first.focus(self.choose_focus(first, others[0] if is_difference else None))
        if self.reorder is not None:
            is_list = len(split_list(self.reorder)) > 1
            first = first.reorder(_parse_classes(first, self.reorder) if is_list else self.reorder)
        kept = [c for c, role in zip(first.classes, first.roles, strict=True) if role != "other"]
        return [first, *(cm.focus(kept) for cm in others)]

    def choose_focus(self, cm: ConfusionMatrix, after: ConfusionMatrix | None) -> Any:
        """Return the argument of `cm.focus`. With `after`, a number means the most changed."""
        assert self.focus is not None
        if not self.focus.isdecimal():
            return _parse_classes(cm, self.focus)
        if int(self.focus) == 0:
            raise ValueError("--focus 0 would keep no class. Give a number from 1 up, or a list.")
        if after is None:
            return int(self.focus)
        from cmplot.tables.changes import most_changed_classes  # most figures need no tables

        return most_changed_classes(cm, after, int(self.focus))

    def _change_counts(self, cm: ConfusionMatrix) -> ConfusionMatrix:
        if self.match:
            cm = cm.match()
        if self.merge is not None:
            cm = cm.merge(read_groups(self.merge, cm))
        if self.merged_positive is not None:
            cm = ConfusionMatrix(cm, positive=parse_class(cm, self.merged_positive))
        if self.reweight is not None:
            shares: Any = self.reweight
            if isinstance(shares, Path):
                shares = read_shares(shares)
            if isinstance(shares, dict):
                shares = {parse_class(cm, name): share for name, share in shares.items()}
            cm = cm.reweight(shares, by=self.reweight_by or "true")
        return cm


def _parse_classes(cm: ConfusionMatrix, text: str) -> list[Label]:
    return [parse_class(cm, name) for name in split_list(text)]
