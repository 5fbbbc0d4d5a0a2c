"""Compare layouts by what they lack."""

import math
from typing import NamedTuple

from cmplot.draw.layout.cells import CellLayout
from cmplot.draw.layout.figure import Layout
from cmplot.draw.layout.geometry import Space
from cmplot.draw.style import Style

TOLERANCE = 0.01  # points
# A matrix is useless if it is smaller than this many points, or this fraction of the space.
MIN_SIDE, _MIN_FRACTION = 16.0, 0.2
CRAMPED_SCALE = (
    1.3  # numbers are cramped if they would not fit at this multiple of the minimum size
)
PREFERRED_SHAPE = 0.89  # a figure of given width should be no taller than this fraction of it
_UNNAMED_PENALTY = {"groups": 1, "positions": 2, "none": 3}
_CUT_LEVELS = 8  # names that lose about as many characters count as equally shortened


class Score(NamedTuple):
    """What a layout lacks, most serious first. Scores compare as tuples, and lower is better."""

    is_unusable: bool
    unnamed: int
    lost: int
    cut: int
    has_no_numbers: bool
    strips_without_numbers: int

    @property
    def names_every_class(self) -> bool:
        """Whether the layout is usable and every class has its name or a key."""
        return not (self.is_unusable or self.unnamed)


def score_layout(space: Space | None, layout: Layout) -> Score:
    """Score `layout` in `space`. If that is None, the layout is assumed to fit."""
    matrices = layout.matrices
    assert matrices is not None
    axes = matrices.rows, matrices.columns
    cut = max([ticks.cut for ticks in axes] + [table.layout.cut for table in layout.tables])
    return Score(
        space is not None and is_unusable(space, layout),
        sum(_UNNAMED_PENALTY.get(ticks.kind, 0) for ticks in axes),
        len(layout.lost),
        math.ceil(cut * _CUT_LEVELS),
        matrices.cells.format is None,
        sum(placed.format is None and not placed.is_optional for placed in matrices.strips.placed),
    )


def is_unusable(space: Space, layout: Layout) -> bool:
    """Return True if `layout` overflows `space`, or leaves almost no room for its matrix."""
    if min(space.measure_spare(layout.frame, layout.bounds)) < -TOLERANCE:
        return True
    if layout.matrices is None or space.width == math.inf or "names" in layout.choices.omitted:
        return False
    share = _MIN_FRACTION * min(space.width, space.height) / math.sqrt(len(layout.matrices.rects))
    if space.height == math.inf:  # then a small matrix may simply be as large as it needs to be
        share = min(share, 4 * MIN_SIDE)
    return max(layout.main.width, layout.main.height) < max(share, MIN_SIDE)


def is_cramped(style: Style, layout: Layout) -> bool:
    """Return True if the cells have numbers that only just fit."""
    return get_cells(layout).largest_size < CRAMPED_SCALE * style.min_size and not style.fixed_size


def has_same_text(trial: Layout, best: Layout, scale: float = 1.0) -> bool:
    """Return True if the numbers and the tick labels of `trial` are as easy to read as in `best`.

    Their font sizes may be smaller by `scale`.
    """
    new, old = trial.matrices, best.matrices
    assert new is not None
    assert old is not None
    return (
        new.cells.size >= scale * min(old.cells.size, best.choices.size) > 0
        and new.columns.size >= scale * old.columns.size
        and new.columns.rotation <= old.columns.rotation
    )


def get_cells(layout: Layout) -> CellLayout:
    """Return the cells of a layout that has matrices."""
    assert layout.matrices is not None
    return layout.matrices.cells
