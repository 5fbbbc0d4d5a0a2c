"""The cells of one matrix: their image, the lines between them, and the outlines of blocks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colorizer import Colorizer

from cmplot.draw.artists.image import Backdrop, CellImage
from cmplot.draw.layout.cells import MOST_WITH_GAPS
from cmplot.draw.layout.edits import Edits
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.spec import FigureSpec, Matrix
from cmplot.draw.style import Style

_OUTLINE_WIDTH, _FRAME_WIDTH = 0.6, 0.5
_UNDER_PATCHES = 0.5  # a zorder, so that what the user draws lies on top


class CellPanel:
    """The coloured cells, with x and y counting their columns and rows."""

    def __init__(
        self, ax: Axes, spec: FigureSpec, matrix: Matrix, colorizers: list[Colorizer], style: Style
    ) -> None:
        self._ax, self._matrix = ax, matrix
        rows, columns = map(len, matrix.values.full_window)
        empty = style.tint(0.035 if max(rows, columns) <= MOST_WITH_GAPS else 0)
        backdrop = Backdrop(style.background, empty, style.tint(0.11))
        self.image = CellImage(ax, matrix.values, colorizers, backdrop)
        for image in filter(None, (self.image, self.image.errors)):
            ax.add_image(image)
        self.image.set_extent(self.image.get_extent())
        ax.set_xlim(-0.5, columns - 0.5)
        ax.set_ylim(rows - 0.5, -0.5)
        ax.format_coord = self._describe  # type: ignore[method-assign]
        # A frame on the patch lies under the image, and so hides no cell, as spines would.
        ax.spines[:].set_visible(False)
        ax.patch.set(edgecolor=style.tint(0.35), snap=False)

        # Sharing the colorizer lets ``ax.collections[0].colorbar`` work as it does in seaborn.
        self._gaps = LineCollection([], colors=[style.background], colorizer=colorizers[0])
        self._lines = lines = [self._gaps]
        if blocks := _list_blocks(spec, matrix):
            corners = np.array(blocks)[:, [0, 1, 2, 1, 2, 3, 0, 3, 0, 1]].reshape(-1, 5, 2) - 0.5
            lines.append(LineCollection(corners, colors=[style.tint(0.5)], lw=_OUTLINE_WIDTH))
        for collection in lines:
            collection.set_zorder(_UNDER_PATCHES)
            ax.add_collection(collection, autolim=False)

    def update(self, gap: float, edits: Edits) -> None:
        """Part the cells in view by lines `gap` wide; or, for 0, frame them all."""
        rows, columns = (axis.view.find_cells(-0.5) for axis in (edits.rows, edits.columns))
        lines = []
        if gap and rows and columns:
            lines += [((columns[0] - 0.5, y - 0.5), (columns[-1] + 0.5, y - 0.5)) for y in rows[1:]]
            lines += [((x - 0.5, rows[0] - 0.5), (x - 0.5, rows[-1] + 0.5)) for x in columns[1:]]
        self._gaps.set_segments(lines)
        self.image.has_gaps = bool(lines)
        is_zoomed = len(rows) * len(columns) < edits.rows.view.classes * edits.columns.view.classes
        for outlines in self._lines[1:]:  # or those on the edge would be half as thick
            outlines.set_clip_on(is_zoomed)
        set_defaults(self._gaps, linewidth=[gap])
        set_defaults(self._ax.patch, linewidth=0.0 if gap else 2 * _FRAME_WIDTH)

    def _describe(self, x: float, y: float) -> str:
        rows, columns = self._matrix.values.full_window
        is_inside = round(y) in rows and round(x) in columns
        return self._matrix.describe(round(y), round(x)) if is_inside else ""


def _list_blocks(spec: FigureSpec, matrix: Matrix) -> list[tuple[int, int, int, int]]:
    """Give the left, top, right and bottom of each group's own block, or of each correct cell."""
    across, diagonal = {group.name: group for group in spec.columns.groups}, matrix.values.diagonal
    if spec.outline_diagonal and 2 < len(diagonal) <= MOST_WITH_GAPS:
        return [(x, y, x + 1, y + 1) for y, x in enumerate(diagonal.tolist()) if x >= 0]
    shared = (group for group in spec.rows.groups if group.name in across)
    return [(across[name].start, top, across[name].stop, bottom) for name, top, bottom in shared]
