"""Temporary: use `cmplot.stats.compare.PairedCells.from_batches`."""

from collections.abc import Iterable

from cmplot.stats.compare import PairedCells
from cmplot.stats.resampling import Cells
from cmplot.utils.blocks import Array


def pair_errors(runs: Iterable[Cells], answers: Array) -> PairedCells:
    return PairedCells.from_batches((r, c[0], c[1], n) for r, c, n in runs)
