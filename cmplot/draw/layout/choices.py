"""The choices that fitting makes, and the context that carries them to each layout function."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.geometry import Space
from cmplot.draw.spec import FigureSpec
from cmplot.draw.style import Style

Extra = Literal[
    "default title", "table spacing", "highlights", "optional strips", "strip bars", "side colorbar"
]
Essential = Literal["strips", "colorbar", "tables", "summary", "notes", "labels", "names"]
# Without "strip headers", strips use their shortest number format and may rotate their headers.
# The "colour key" is a colour bar that was not asked for, where no numbers say the same.
# The "colour note" says what the colours show when there is no colour bar.
Aid = Literal["colour note", "strip headers", "colour key"]
Part = Aid | Extra | Essential

# Parts that the user did not ask for. They are added in this order while there is room: the aids
# before the text is enlarged, and the extras after that.
AIDS: tuple[Part, ...] = get_args(Aid)
EXTRAS: tuple[Part, ...] = get_args(Extra)
# Parts that are dropped, in this order, only if the matrix would not fit otherwise.
ESSENTIALS: tuple[Part, ...] = get_args(Essential)

_SMALL_TEXT_SCALE = 0.86


class Choices(NamedTuple):
    """One way to lay out a figure. Only the size of its matrices is left open."""

    size: float  # the font size of ordinary text
    aspects: tuple[float, float]  # the allowed range of a cell's height divided by its width
    omitted: frozenset[Part] = frozenset()
    name_width: float = math.inf  # the limit on a class name; 0 labels the ticks by position
    ncols: int = 1
    tables_beside: frozenset[str] = frozenset()  # the keys of the tables right of the matrix

    @property
    def aspect(self) -> float:
        """The allowed cell aspect that is nearest to square."""
        return min(max(1.0, self.aspects[0]), self.aspects[1])


@dataclass(frozen=True)
class Context:
    """Everything that a layout depends on."""

    spec: FigureSpec
    style: Style
    edits: Edits
    space: Space
    choices: Choices

    @cached_property
    def small(self) -> float:
        """The font size of summaries, strips, notes and colour bars."""
        return self.style.limit_size(self.choices.size * _SMALL_TEXT_SCALE)

    @property
    def in_axes(self) -> bool:
        """Whether the figure is drawn in a user's Axes, and so must match its neighbours."""
        return self.space.kind != "figure"

    def shows(self, part: Part) -> bool:
        """Return True unless `part` is omitted."""
        return part not in self.choices.omitted

    def with_choices(self, choices: Choices) -> "Context":
        """Return a copy with all the choices replaced."""
        return Context(self.spec, self.style, self.edits, self.space, choices)

    def choose(self, **changes: Any) -> "Context":
        """Return a copy with some fields of the choices replaced."""
        return self.with_choices(self.choices._replace(**changes))

    def omit(self, *parts: Part) -> "Context":
        """Return a copy that omits `parts`."""
        return self.choose(omitted=self.choices.omitted.union(parts))

    def restore(self, part: Part) -> "Context":
        """Return a copy that shows `part`."""
        return self.choose(omitted=self.choices.omitted - {part})
