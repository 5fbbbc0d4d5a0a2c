"""The choices that fitting makes, and the record that hands them to each part of the layout."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.geometry import Space
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

Extra = Literal["default title", "highlights", "optional strips", "strip bars", "side colorbar"]
Sacrifice = Literal["strips", "colorbar", "tables", "summary", "notes", "labels", "names"]
# Without "strip headers", strips have their leanest numbers and their headers may turn.
Part = Extra | Sacrifice | Literal["strip headers"]
EXTRAS: tuple[Part, ...] = get_args(Extra)  # nobody asked for these; they come back in this order
SACRIFICES: tuple[Part, ...] = get_args(Sacrifice)  # if nothing else helps, these go in this order
_SMALL = 0.86  # of the size in use: for summaries, strips, notes and colour bars


class Choices(NamedTuple):
    """One way to lay out a figure, but for the size of its matrices."""

    size: float  # of ordinary text
    aspects: tuple[float, float]  # the least and the most height of a cell, over its width
    omitted: frozenset[Part] = frozenset()
    name_width: float = math.inf  # the most that a name may take; 0 puts positions on the axes
    ncols: int = 1
    tables_beside: bool = True

    @property
    def aspect(self) -> float:
        """The aspect of cells when the space does not stretch them."""
        return min(max(1.0, self.aspects[0]), self.aspects[1])


@dataclass(frozen=True)
class Context:
    """All that a layout depends on."""

    spec: FigureSpec
    style: Style
    edits: Edits
    space: Space
    choices: Choices

    @cached_property
    def small(self) -> float:
        """The size of minor text."""
        return self.style.limit_size(self.choices.size * _SMALL)

    def shows(self, part: Part) -> bool:
        """Tell whether `part` has been kept."""
        return part not in self.choices.omitted

    def adopt(self, choices: Choices) -> "Context":
        """Give this context with other choices."""
        return Context(self.spec, self.style, self.edits, self.space, choices)

    def choose(self, **changes: Any) -> "Context":
        """Give this context with some of its choices changed."""
        return self.adopt(self.choices._replace(**changes))

    def omit(self, part: Part) -> "Context":
        """Give this context without `part`."""
        return self.choose(omitted=self.choices.omitted | {part})

    def restore(self, part: Part) -> "Context":
        """Give this context with `part`."""
        return self.choose(omitted=self.choices.omitted - {part})
