"""The cells of one matrix: their image, the lines between them, their numbers and their marks."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colorizer import Colorizer
from matplotlib.lines import Line2D

from cmplot.draw.artists.group import Group
from cmplot.draw.artists.image import Backdrop, CellImage
from cmplot.draw.artists.text import CellTexts, FastText
from cmplot.draw.contrast import BLACK, ENOUGH, MIDDLE, RGB, WHITE, contrast, luminance
from cmplot.draw.layout.cells import MOST_WITH_GAPS, Cells
from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.geometry import Label, Rect
from cmplot.draw.layout.highlights import Mark
from cmplot.draw.panels.defaults import copy_artist, set_defaults
from cmplot.draw.panels.text import Labels, is_set_by_tex, make_text, set_text, to_source
from cmplot.draw.spec import FigureSpec, Matrix
from cmplot.draw.style import Style
from cmplot.draw.values import Cell

_MOST_WITH_TEXTS = 30  # classes along a side
_LINE_WIDTH, _FRAME = 0.6, 0.5


class CellPanel:
    """All that is inside the Axes of a matrix."""

    def __init__(
        self, ax: Axes, spec: FigureSpec, matrix: Matrix, colorizers: list[Colorizer], style: Style
    ) -> None:
        self.ax, self._spec, self._matrix, self._style = ax, spec, matrix, style
        rows, columns = matrix.values.everything
        empty = style.tint(0.035 if max(len(rows), len(columns)) <= MOST_WITH_GAPS else 0)
        backdrop = Backdrop(style.background, empty, style.tint(0.11))
        self.image = CellImage(ax, matrix.values, colorizers, backdrop)
        for image in filter(None, (self.image, self.image.errors)):
            ax.add_image(image)
        self.image.set_extent(self.image.get_extent())
        ax.set_xlim(-0.5, len(columns) - 0.5)
        ax.set_ylim(len(rows) - 0.5, -0.5)
        ax.format_coord = self._describe  # type: ignore[method-assign]
        # A frame on the patch lies under the image, and so hides no cell, as spines would.
        ax.spines[:].set_visible(False)
        ax.patch.set(edgecolor=style.tint(0.35), snap=False)

        # Sharing the colorizer lets ``ax.collections[0].colorbar`` work as it does in seaborn.
        self._gaps = LineCollection(
            [], colors=[style.background], colorizer=colorizers[0], zorder=0.5
        )
        ax.add_collection(self._gaps, autolim=False)
        self._outline_blocks()
        self.group = Group()
        ax.add_artist(self.group)
        self._labels = Labels(self.group, ax.transAxes, style)
        self._rings: Line2D | None = None
        self.texts: dict[Cell, FastText] | CellTexts | None = None
        model = make_text(style, ax.transData, horizontalalignment="center", in_layout=False)
        model.set_figure(ax.figure)
        if matrix.formats and max(len(rows), len(columns)) <= _MOST_WITH_TEXTS:
            self.texts = {}
            for row, column in product(rows, columns):
                self.texts[row, column] = text = copy_artist(model)
                text.set_position((column, row))
                ax._add_text(text)  # type: ignore[attr-defined]  # add_artist would clip it, slowly
        elif matrix.formats:
            model.set_parse_math(style.font.key.math)
            self.texts = CellTexts(model)
            ax.add_artist(self.texts)
        self._shown: tuple[Cells, Edits, Rect, list[Mark]] | None = None
        self._colors: object = None
        self.image.callbacks.connect("changed", self.recolor)

    def update(self, cells: Cells, edits: Edits, rect: Rect, marks: list[Mark]) -> None:
        """Show `cells` and `marks` in a matrix whose corner `rect` has at (0, 0)."""
        rows, columns = (axis.view.find_cells(-0.5) for axis in (edits.rows, edits.columns))
        lines = []
        if cells.gap and rows and columns:
            lines += [((columns[0] - 0.5, y - 0.5), (columns[-1] + 0.5, y - 0.5)) for y in rows[1:]]
            lines += [((x - 0.5, rows[0] - 0.5), (x - 0.5, rows[-1] + 0.5)) for x in columns[1:]]
        self._gaps.set_segments(lines)
        set_defaults(self._gaps, linewidth=[cells.gap])
        set_defaults(self.ax.patch, linewidth=0.0 if cells.gap else 2 * _FRAME)
        if marks and self._rings is None:
            self._rings = Line2D(
                [], [], linestyle="none", marker="o", markerfacecolor="none", clip_on=False
            )
            self._rings.set(
                markeredgecolor=self._style.color, markeredgewidth=_LINE_WIDTH, in_layout=False
            )
            self.ax.add_artist(self._rings)
        if self._rings is not None:
            self._rings.set_data([mark.column for mark in marks], [mark.row for mark in marks])
            set_defaults(self._rings, markersize=2 * marks[0].radius if marks else 0)
        self._shown, self._colors = (cells, edits, rect, marks), None
        self.recolor()

    def recolor(self, *_: object) -> None:
        """Write the numbers, in colours that stand out from their cells as those are now."""
        if self._shown is None or self.image.axes is None:
            return
        cells, edits, rect, marks = self._shown
        window, strings, colors, labels = cells.window, {}, {}, []
        windows = [mark.covered for mark in marks] + ([] if cells.format is None else [window])
        under = [self.image.paint(each)[..., :3] for each in windows if all(each)]
        if self._colors == (painted := [each.tobytes() for each in under]):
            return
        self._colors = painted
        if cells.format is not None:
            format = self._matrix.formats[cells.format]
            places = [(row, column) for row in window.rows for column in window.columns]
            strings = dict(
                zip(places, (s for row in format.spell(window) for s in row), strict=True)
            )
            colors = dict(
                zip(
                    places,
                    self._choose_colors(under[-1] / 255, cells, list(strings.values())),
                    strict=True,
                )
            )
            for (row, column), pair in format.captions.items():
                x, y = (
                    edits.columns.view.locate(column, rect.width),
                    edits.rows.view.locate(row, rect.height),
                )
                lines = strings.get((row, column), "").count("\n") * self._style.font.line + 1
                reach = (cells.size * lines + cells.caption_size * 1.3) / 2
                for side, caption in zip((-1, 1), pair, strict=True):
                    if caption and (row, column) in strings:
                        labels.append(
                            Label(
                                caption,
                                x,
                                y + side * reach,
                                cells.caption_size,
                                "center",
                                key=(row, column, side),
                            )
                        )
        self._write_numbers(strings, colors, cells.size)
        inks: dict[Any, RGB] = {label.key: colors[label.key[:2]] for label in labels}  # type: ignore[index]
        backed = {}
        for mark in marks:
            colors_under = (
                self.image.paint(mark.covered)[..., :3] / 255
                if all(mark.covered)
                else [self._style.background]
            )
            ink = max(
                (self._style.color, BLACK, WHITE),
                key=lambda c: min(contrast(c, colors_under).min(), ENOUGH),
            )
            backed[mark.number.key] = contrast(ink, colors_under).min() < ENOUGH
            inks[mark.number.key] = self._style.color if backed[mark.number.key] else ink
        self._labels.update([*labels, *(mark.number for mark in marks)], rect.to_fractions, inks)
        for key, needs_backing in backed.items():
            backing = {
                "boxstyle": "square,pad=0.1",
                "facecolor": self._style.background,
                "linewidth": 0,
            }
            self._labels.texts[key].set_bbox(backing if needs_backing else None)

    def _choose_colors(self, under: Any, cells: Cells, strings: list[str]) -> list[RGB]:
        """Give each cell black or white text, and a zero a quieter grey where that reads."""
        threshold, quiet = self._spec.text_threshold, self._style.muted_color
        if threshold is not None:
            values, errors = self.image.values.read(cells.window), self.image.errors
            depth = np.ma.getdata((errors or self.image).norm(np.nan_to_num(values)))
            correct = self.image.values.find_correct(cells.window)
            depth[correct] = self.image.norm(np.nan_to_num(values[correct]))
            depth = np.abs(2 * depth - 1) if self._spec.coloring.scales[0].signed else depth
            return [WHITE if each > threshold else BLACK for each in depth.ravel()]
        is_light, is_calm = (
            luminance(under).ravel() > MIDDLE,
            contrast(under, quiet).ravel() >= ENOUGH,
        )
        return [
            quiet if calm and string == "0" else BLACK if light else WHITE
            for light, calm, string in zip(
                is_light.tolist(), is_calm.tolist(), strings, strict=True
            )
        ]

    def _write_numbers(
        self, strings: dict[Cell, str], colors: dict[Cell, RGB], size: float
    ) -> None:
        font, is_tex = self._style.font, is_set_by_tex(self.ax, self._style)
        if isinstance(self.texts, CellTexts):
            self.texts.text.measured_font = None if is_tex else font
            set_defaults(self.texts.text, fontsize=size or self._style.min_size)
            self.texts.set_cells(
                [(*at, to_source(s, font, is_tex), colors[at]) for at, s in strings.items() if s]
            )
        elif self.texts is not None:
            for at, text in self.texts.items():
                set_text(text, strings.get(at, ""), font, is_tex)
                set_defaults(
                    text,
                    fontsize=size or self._style.min_size,
                    color=colors.get(at, self._style.color),
                )

    def _outline_blocks(self) -> None:
        """Outline each group's own block, or each correct cell where colours do not show those."""
        spec, diagonal = self._spec, self._matrix.values.diagonal
        across = {group.name: group for group in spec.columns.groups}
        blocks = [
            (across[name].start, start, across[name].stop, stop)
            for name, start, stop in spec.rows.groups
            if name in across
        ]
        if spec.outline_diagonal and 2 < len(diagonal) <= MOST_WITH_GAPS:
            blocks += [(x, y, x + 1, y + 1) for y, x in enumerate(diagonal.tolist()) if x >= 0]
        if blocks:
            corners = np.array(blocks)[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 5, 2) - 0.5
            lines = LineCollection(corners, colors=[self._style.tint(0.5)], linewidths=_LINE_WIDTH)
            self.ax.add_collection(lines, autolim=False)

    def _describe(self, x: float, y: float) -> str:
        rows, columns = self._matrix.values.everything
        is_inside = round(y) in rows and round(x) in columns
        return self._matrix.describe(round(y), round(x)) if is_inside else ""
