"""Judge a layout by what it lacks."""

import math
from typing import NamedTuple

from cmplot.draw.layout.cells import Cells
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.sizing.solve import is_broken
from cmplot.draw.style import Style

CRAMPED = 1.3  # numbers that would not fit at this many times their least size are cramped
_UNNAMED = {"groups": 1, "positions": 2, "none": 3}
_CUT_STEPS = 8  # names that lose about as many letters count as equally cut


class Score(NamedTuple):
    """What a layout lacks, worst first. Less is better."""

    is_broken: bool
    unnamed: int
    lost: int
    cut: int
    has_no_numbers: bool
    bare_strips: int

    @property
    def names_all(self) -> bool:
        """Whether it fits, and every class is named."""
        return not (self.is_broken or self.unnamed)


def score_layout(space: Space | None, layout: Layout) -> Score:
    """Score `layout` in `space`; or, for None, in the space that it was fitted to."""
    matrices = layout.matrices
    assert matrices is not None
    axes = matrices.rows, matrices.columns
    cut = max([ticks.cut for ticks in axes] + [table.layout.cut for table in layout.tables])
    return Score(
        space is not None and is_broken(space, layout),
        sum(_UNNAMED.get(ticks.kind, 0) for ticks in axes),
        len(layout.lost),
        math.ceil(cut * _CUT_STEPS),
        matrices.cells.format is None,
        sum(placed.format is None and not placed.is_optional for placed in matrices.strips.placed),
    )


def get_cells(layout: Layout) -> Cells:
    """Give the cells of a layout that has matrices."""
    assert layout.matrices is not None
    return layout.matrices.cells


def is_cramped(style: Style, layout: Layout) -> bool:
    """Tell whether the cells carry numbers that only just fit."""
    return get_cells(layout).largest_size < CRAMPED * style.min_size and not style.fixed_size
