"""The size that matrices take when nothing limits them but the page."""

import math
from functools import cached_property

from cmplot.draw import strips
from cmplot.draw.cell_text import cell_for, tightest_cell
from cmplot.draw.content import Content
from cmplot.draw.typeface import FLOOR, SLACK
from cmplot.draw.wrapping import boxed, printable

# Sides of a matrix, in points.
_COMFORTABLE = 440.0  # beyond this, text shrinks before the figure grows
_PAGE = 660.0  # beyond this, numbers go
_POSTER = 2600.0  # as far as numbers that were asked for make it grow
_GRID_WIDTH = 640.0
_MOST_NAMED = 104  # classes: about a page of names at the smallest size


class NaturalSize:
    def __init__(self, content: Content) -> None:
        self._content = content
        self._classes = len(content.names.texts)
        self._share = 1 / min(math.sqrt(len(content.matrices)), 1.6)  # of the page, for each
        self._sides: dict[float, float] = {}

    def side(self, size: float) -> float:
        """The side of each matrix, with text of ``size``."""
        if size not in self._sides:
            headings = (m.heading.natural_width(size) for m in self._content.matrices if m.heading)
            self._sides[size] = max([self._side_of_cells(size), *headings])
        return self._sides[size]

    def columns(self, size: float) -> int:
        count = len(self._content.matrices)
        if self._content.columns:
            return min(self._content.columns, count)
        most = max(2, int(_GRID_WIDTH / self.side(size)))
        if count > 4:
            most = min(most, math.ceil(math.sqrt(1.5 * count)))
        return math.ceil(count / math.ceil(count / most))

    def steps(self, size: float) -> set[float]:
        """The sides at which names, or a wording of the numbers, begin to fit."""
        theme, groups = self._content.theme, len(self._content.names.groups)
        name = theme.floor * theme.pitch + 0.001
        cells = [tightest_cell(*ems, theme.floor) + 0.001 for ems, _ in self._wordings]
        return {*(self._classes * cell for cell in (name, *cells)), groups * name, self.side(size)}

    def _side_of_cells(self, size: float) -> float:
        content, classes, theme = self._content, self._classes, self._content.theme
        cell = size * (1.8 + (3 if len(content.matrices) > 1 else 11) / classes)
        least = theme.floor * theme.pitch + 0.02
        if (ems := self._wording) is not None:
            least = max(least, tightest_cell(*ems, theme.floor) + 0.3)
            strip = strips.natural_cell(content.matrices[0].strips, 0.85 * size)
            cell = max(cell, cell_for(*ems, theme.scaled(size, 0.9)), strip)
        elif classes > _MOST_NAMED * self._share:
            return _COMFORTABLE * 1.1 * self._share
        level = (self._level_name_width() * SLACK + 0.55) * size * theme.name_scale
        # Level names are worth somewhat wider columns, or much wider if the columns are few.
        if level <= max(1.3 * cell, 34 * size * self._share / classes):
            cell = max(cell, level)
        return max(min(classes * cell, _COMFORTABLE * self._share * size / 10), classes * least)

    @cached_property
    def _wordings(self) -> list[tuple[tuple[float, float], bool]]:
        """Each wording's width and height in ems, and whether it says all that was asked."""
        if self._classes * FLOOR * 1.4 > (_POSTER if self._content.numbers_asked else _PAGE):
            return []
        whole = (not wording.lost for wording in self._content.matrices[0].wordings)
        return list(zip(self._content.wording_sizes(), whole, strict=True))

    @cached_property
    def _wording(self) -> tuple[float, float] | None:
        """The wording to make room for: the fullest on a page, or the leanest on a poster."""
        floor = min(self._content.theme.floor, FLOOR)
        complete = [ems for ems, whole in self._wordings if whole]
        for ems in complete:
            if self._classes * tightest_cell(*ems, floor) <= _PAGE * self._share:
                return ems
        if self._content.numbers_asked:
            for ems in complete[1:] or complete:
                if self._classes * tightest_cell(*ems, floor) <= _POSTER:
                    return ems
        return None

    def _level_name_width(self) -> float:
        """The ems of a column that holds any name in three lines, if a narrow one does."""
        face, names = self._content.theme.face, self._content.names.texts
        if len(names) > 12:
            return math.inf
        word = math.ceil(4 * face.widest(word for name in names for word in name.split())) / 4
        widths = (word, 7.0, 9.0, 11.0)
        holding = (w for w in widths if all(boxed(printable(n), face, w, 3) for n in names))
        return next(holding, math.inf)
