"""Everything that a board is asked to show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cmplot.draw.colour import RGB
from cmplot.draw.marks import Mark
from cmplot.draw.names import Names
from cmplot.draw.palette import Palette
from cmplot.draw.theme import Theme
from cmplot.draw.tile import Matrix


@dataclass(frozen=True)
class Content:
    """Matrices with the same classes, and everything that they share."""

    theme: Theme
    matrices: Sequence[Matrix]
    names: Names
    palettes: tuple[Palette, Palette]  # with numbers in the cells, and without
    hue: RGB  # of the strips
    xlabel: str
    ylabel: str
    numbers_asked: bool = False
    colorbar: bool | None = None  # None: where there is room
    threshold: float | None = None
    colour_note: str = ""  # says what the colours show when no colour bar does
    notes: Sequence[str] = ()
    marks: Sequence[Mark] = ()  # shown when the cells carry no numbers
    marks_listed: bool = True  # False if another part names them
    diagonal_outlined: bool = False  # where colour alone does not show it
    columns: int | None = None

    def wording_sizes(self) -> Iterator[tuple[float, float]]:
        """The width and height in ems that each wording takes, at most, in any matrix."""
        for level in zip(*(matrix.wordings for matrix in self.matrices), strict=True):
            yield max(wording.width for wording in level), level[0].height
