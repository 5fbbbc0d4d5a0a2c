"""The numbers in the cells of one matrix, and their captions."""

from collections.abc import Hashable, Mapping
from itertools import chain, product

import numpy as np
from matplotlib.axes import Axes

from cmplot.draw.artists.group import Group
from cmplot.draw.artists.image import CellImage
from cmplot.draw.artists.text import CellContent, CellTexts, FastText, MinorLines
from cmplot.draw.contrast import BLACK, MID_LUMINANCE, MIN_CONTRAST, RGB, WHITE, contrast, luminance
from cmplot.draw.layout.cells import CellLayout
from cmplot.draw.layout.geometry import Label
from cmplot.draw.panels.defaults import is_edited, set_defaults
from cmplot.draw.panels.text import Labels, add_text, is_set_by_tex, make_text, set_text, to_source
from cmplot.draw.spec import CellFormat, FigureSpec
from cmplot.draw.style import Style
from cmplot.draw.values import Cell, Floats, Window

_MAX_CLASSES_WITH_TEXTS = 30  # above this, one artist draws all the numbers
_CAPTION_LINE_HEIGHT = 1.3  # ems
# A second number in a cell is smaller than the first, and faded towards the color of the cell.
_MINOR_SCALE, _MINOR_FADE = 0.78, 0.25


class NumberPanel:
    """The text of each cell, in a color that contrasts with the cell's current color."""

    def __init__(
        self, ax: Axes, image: CellImage, group: Group, spec: FigureSpec, style: Style
    ) -> None:
        self._ax, self._image, self._spec, self._style = ax, image, spec, style
        self._captions = Labels(group, ax.transData, style)
        self._shown: tuple[CellLayout, CellFormat | None, float] | None = None
        # The strings and colors, and what they depend on. Most resizes change none of it.
        self._contents: dict[Cell, CellContent] = {}
        self._contents_key: object = None
        rows, columns = image.values.full_window
        template = make_text(style, ax.transData, horizontalalignment="center", in_layout=False)
        template.set_figure(ax.figure)
        self.texts: dict[Cell, FastText] | CellTexts = {}
        if max(len(rows), len(columns)) > _MAX_CLASSES_WITH_TEXTS:
            template.set_parse_math(style.font.key.math)
            self.texts = CellTexts(template)
            ax.add_artist(self.texts)
            return
        for row, column in product(rows, columns):
            self.texts[row, column] = text = template.copy()
            text.set_x(column)
            text.set_y(row)
            add_text(ax, text)

    def update(self, cells: CellLayout, formats: tuple[CellFormat, ...], row_height: float) -> None:
        """Show the format that the layout chose. `row_height` is negative if y is inverted."""
        self._shown = cells, None if cells.format is None else formats[cells.format], row_height
        self._refresh()

    def recolor(self) -> None:
        """Choose the colors of the numbers again, after the colors of the cells have changed."""
        self._contents_key = None
        self._refresh()

    def _refresh(self) -> None:
        if self._shown is None:
            return
        cells, cell_format, row_height = self._shown
        key = cells.window, cell_format, cells.size, is_set_by_tex(self._ax, self._style)
        if key != self._contents_key:
            self._contents = self._format_cells(cells, cell_format) if cell_format else {}
            self._contents_key = key
            self._update_numbers(self._contents, cells)
        captions = cell_format.captions if cell_format else {}
        self._update_captions(self._contents, cells, captions, row_height)

    def _format_cells(self, cells: CellLayout, cell_format: CellFormat) -> dict[Cell, CellContent]:
        strings = list(chain(*cell_format.format_cells(cells.window)))
        backgrounds = self._image.paint(cells.window)[..., :3].reshape(-1, 3) / 255
        colors = self._choose_colors(cells.window, strings, backgrounds)
        minor_lines: list[MinorLines | None] = [None] * len(strings)
        if len(cell_format.lines) > 1:
            scale = min(max(_MINOR_SCALE, self._style.min_size / cells.size), 1.0)
            minor_lines = [MinorLines(scale, color) for color in _fade(colors, backgrounds)]
        contents = zip(strings, colors, minor_lines, strict=True)
        return dict(zip(product(*cells.window), contents, strict=True))

    def _choose_colors(self, window: Window, strings: list[str], backgrounds: Floats) -> list[RGB]:
        """Return black or white for each cell, or gray for a zero if that has enough contrast."""
        threshold, gray = self._spec.text_threshold, self._style.muted_color
        if threshold is not None:
            depths = self._image.normalize(window)
            depths = np.abs(2 * depths - 1) if self._spec.coloring.scales[0].signed else depths
            return [WHITE if depth > threshold else BLACK for depth in depths.ravel()]
        are_light = (luminance(backgrounds) > MID_LUMINANCE).tolist()
        suit_gray = (contrast(backgrounds, gray) >= MIN_CONTRAST).tolist()
        are_zero = [string.partition("\n")[0] == "0" for string in strings]
        return [
            gray if suits_gray and is_zero else BLACK if is_light else WHITE
            for is_light, suits_gray, is_zero in zip(are_light, suit_gray, are_zero, strict=True)
        ]

    def _update_numbers(self, contents: dict[Cell, CellContent], cells: CellLayout) -> None:
        font, is_tex = self._style.font, is_set_by_tex(self._ax, self._style)
        size = cells.size or self._style.min_size
        if isinstance(self.texts, CellTexts):
            self.texts.text.measured_font = None if is_tex else font
            set_defaults(self.texts.text, fontsize=size)
            self.texts.set_cells(
                (cell, (to_source(string, font, is_tex), color, minor_lines))
                for cell, (string, color, minor_lines) in contents.items()
                if string
            )
            return
        rows, columns = cells.window
        for cell, text in self.texts.items():
            string, color, text.minor_lines = contents.get(cell, ("", self._style.color, None))
            set_text(text, string, font, is_tex)
            set_defaults(text, fontsize=size, color=color)
            if is_edited(text, "text"):  # texts are not clipped, so a zoom must hide this one
                set_defaults(text, visible=cell[0] in rows and cell[1] in columns)

    def _update_captions(
        self,
        contents: dict[Cell, CellContent],
        cells: CellLayout,
        captions: Mapping[Cell, tuple[str, str]],
        row_height: float,
    ) -> None:
        labels = []
        colors: dict[Hashable, RGB] = {}
        for row, column in sorted(captions.keys() & contents.keys()):
            string, color, minor_lines = contents[row, column]
            minor_height = self._style.font.line * (minor_lines.scale if minor_lines else 1)
            height = cells.size * (1 + string.count("\n") * minor_height)
            offset = (height + _CAPTION_LINE_HEIGHT * cells.caption_size) / 2 / row_height
            for side, caption in zip((-1, 1), captions[row, column], strict=True):
                key, y = (row, column, side), row + side * offset
                labels.append(Label(caption, column, y, cells.caption_size, "center", key=key))
                colors[key] = color
        self._captions.update(labels, lambda x, y: (x, y), colors)


def _fade(colors: list[RGB], backgrounds: Floats) -> list[RGB]:
    """Move each color towards its background, unless that leaves too little contrast."""
    faded = np.multiply(colors, 1 - _MINOR_FADE) + backgrounds * _MINOR_FADE
    is_legible = contrast(faded, backgrounds) >= MIN_CONTRAST
    return list(map(tuple, np.where(is_legible[:, None], faded, colors).tolist()))
