"""The numbers in the cells of one matrix, and their captions."""

from collections.abc import Hashable
from itertools import chain, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cmplot.draw.artists.group import Group
from cmplot.draw.artists.image import CellImage
from cmplot.draw.artists.text import CellTexts, FastText
from cmplot.draw.contrast import BLACK, MID_LUMINANCE, MIN_CONTRAST, RGB, WHITE, contrast, luminance
from cmplot.draw.layout.cells import Cells
from cmplot.draw.layout.geometry import Label
from cmplot.draw.panels.defaults import copy_artist, set_defaults
from cmplot.draw.panels.text import Labels, add_text, is_set_by_tex, make_text, set_text, to_source
from cmplot.draw.spec import CellFormat, FigureSpec
from cmplot.draw.style import Style
from cmplot.draw.values import Cell, Window

_MOST_WITH_TEXTS = 30  # classes along a side
_CAPTION_LINE = 1.3  # ems


class NumberPanel:
    """Text in each cell, in a colour that stands out from whatever the cell's is now."""

    def __init__(
        self, ax: Axes, image: CellImage, group: Group, spec: FigureSpec, style: Style
    ) -> None:
        self._ax, self._image, self._spec, self._style = ax, image, spec, style
        self._captions = Labels(group, ax.transData, style)
        self._shown: tuple[Cells, CellFormat | None, float] | None = None
        rows, columns = image.values.full_window
        model = make_text(style, ax.transData, horizontalalignment="center", in_layout=False)
        model.set_figure(ax.figure)
        self.texts: dict[Cell, FastText] | CellTexts = {}
        if max(len(rows), len(columns)) > _MOST_WITH_TEXTS:
            model.set_parse_math(style.font.key.math)
            self.texts = CellTexts(model)
            ax.add_artist(self.texts)
            return
        for row, column in product(rows, columns):
            self.texts[row, column] = text = add_text(ax, copy_artist(model))
            text.set_position((column, row))

    def update(self, cells: Cells, formats: tuple[CellFormat, ...], row_height: float) -> None:
        """Show the format that `cells` has chosen. `row_height` is negative if rows run up."""
        self._shown = cells, None if cells.format is None else formats[cells.format], row_height
        self.recolor()

    def recolor(self) -> None:
        """Write the numbers, in colours that suit their cells' as they are now."""
        assert self._shown is not None
        (cells, format, row_height), shown = self._shown, {}
        if format:
            strings = list(chain(*format.format_cells(cells.window)))
            colors = self._choose_colors(cells.window, strings)
            shown = dict(
                zip(product(*cells.window), zip(strings, colors, strict=True), strict=True)
            )
        self._write_numbers(shown, cells.size or self._style.min_size)
        self._write_captions(shown, cells, format.captions if format else {}, row_height)

    def _choose_colors(self, window: Window, strings: list[str]) -> list[RGB]:
        """Give each cell black or white text, and a zero a quieter grey where that reads."""
        threshold, quiet = self._spec.text_threshold, self._style.muted_color
        if threshold is not None:
            depths = self._image.normalize(window)
            depths = np.abs(2 * depths - 1) if self._spec.coloring.scales[0].signed else depths
            return [WHITE if depth > threshold else BLACK for depth in depths.ravel()]
        under = self._image.paint(window)[..., :3] / 255
        is_light = (luminance(under) > MID_LUMINANCE).ravel().tolist()
        is_calm = (contrast(under, quiet) >= MIN_CONTRAST).ravel().tolist()
        return [
            quiet if calm and string == "0" else BLACK if light else WHITE
            for light, calm, string in zip(is_light, is_calm, strings, strict=True)
        ]

    def _write_numbers(self, shown: dict[Cell, tuple[str, RGB]], size: float) -> None:
        font, is_tex = self._style.font, is_set_by_tex(self._ax, self._style)
        if isinstance(self.texts, CellTexts):
            self.texts.text.measured_font = None if is_tex else font
            set_defaults(self.texts.text, fontsize=size)
            printed = (
                (*cell, to_source(s, font, is_tex), c) for cell, (s, c) in shown.items() if s
            )
            self.texts.set_cells(printed)
            return
        for cell, text in self.texts.items():
            string, color = shown.get(cell, ("", self._style.color))
            set_text(text, string, font, is_tex)
            set_defaults(text, fontsize=size, color=color)

    def _write_captions(
        self, shown: dict[Cell, tuple[str, RGB]], cells: Cells, captions: Any, row_height: float
    ) -> None:
        labels = []
        colors: dict[Hashable, RGB] = {}
        for row, column in captions.keys() & shown.keys():
            string, color = shown[row, column]
            height = cells.size * (1 + string.count("\n") * self._style.font.line)
            reach = (height + _CAPTION_LINE * cells.caption_size) / 2 / row_height
            for side, caption in zip((-1, 1), captions[row, column], strict=True):
                key = (row, column, side)
                labels.append(
                    Label(
                        caption, column, row + side * reach, cells.caption_size, "center", key=key
                    )
                )
                colors[key] = color
        self._captions.update(labels, lambda x, y: (x, y), colors)
