"""The cells of one matrix: their image, the lines between them, and the outlines of blocks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colorizer import Colorizer

from cmplot.draw.artists.image import CellImage
from cmplot.draw.layout.cells import MOST_WITH_GAPS, CellLayout
from cmplot.draw.layout.edits import Edits
from cmplot.draw.panels.defaults import set_defaults
from cmplot.draw.spec import FigureSpec, Matrix
from cmplot.draw.style import Style
from cmplot.draw.values import Floats, Window

# Widths in points.
_FRAME_WIDTH, _MAX_GRID_WIDTH, _OUTLINE_WIDTH, _EMPHASIS_WIDTH = 0.5, 0.6, 0.6, 1.0
_MAX_STRIPE_WIDTH, _MIN_STRIPED_CELL = 1.2, 3.0
_STRIPE_SHARE = 0.12  # of a cell's side
_OUTLINE_CLEARANCE = 1 / 400  # of the matrix: an outline must not hide a row thinner than itself
_BELOW_PATCHES = 0.5  # a zorder, so that whatever the user draws lies on top


class CellPanel:
    """The coloured cells. In data coordinates, x counts the columns and y the rows."""

    def __init__(
        self, ax: Axes, spec: FigureSpec, matrix: Matrix, colorizers: list[Colorizer], style: Style
    ) -> None:
        self._ax, self._matrix, self._is_signed = ax, matrix, spec.coloring.scales[0].signed
        rows, columns = map(len, matrix.values.full_window)
        self.image = CellImage(ax, matrix.values, colorizers, style.background, style.tint(0.11))
        for image in filter(None, (self.image, self.image.errors)):
            ax.add_image(image)
        # As with imshow, autoscaling then returns to the whole matrix, with no margin.
        self.image.sticky_edges.x[:] = x = [-0.5, columns - 0.5]
        self.image.sticky_edges.y[:] = y = [-0.5, rows - 0.5]
        ax.update_datalim(np.column_stack([x, y]))
        ax.set_xlim(-0.5, columns - 0.5)
        ax.set_ylim(rows - 0.5, -0.5)
        ax.format_coord = self._describe  # type: ignore[method-assign]
        # Empty cells have the page's colour, so the matrix needs a frame. The edge of the patch
        # lies under the image, and so covers no cell as spines would. Half of it shows.
        ax.spines[:].set_visible(False)
        ax.patch.set(edgecolor=style.tint(0.25), linewidth=2 * _FRAME_WIDTH, snap=False)

        # Sharing the colorizer makes ``ax.collections[0].colorbar`` work as it does in seaborn.
        self._grid = LineCollection([], colors=[style.tint(0.09)], colorizer=colorizers[0])
        self._outlines = []
        if blocks := _list_blocks(spec, matrix):
            corners = _trace_outlines(blocks, 0)
            self._outlines.append(
                LineCollection(corners, colors=[style.tint(0.5)], linewidths=_OUTLINE_WIDTH)
            )
        if spec.outlines:
            corners = _trace_outlines(list(spec.outlines), rows * _OUTLINE_CLEARANCE)
            self._outlines.append(
                LineCollection(corners, colors=[style.tint(0.8)], linewidths=_EMPHASIS_WIDTH)
            )
        for collection in (self._grid, *self._outlines):
            collection.set_zorder(_BELOW_PATCHES)
            ax.add_collection(collection, autolim=False)

    def show(self, cells: CellLayout, side: float, edits: Edits) -> None:
        """Draw the lines between the cells in view, whose shorter `side` is given in points."""
        rows, columns = (axis.view.find_cells(-0.5) for axis in (edits.rows, edits.columns))
        lines = []
        if cells.gap and rows and columns:
            lines += [((columns[0] - 0.5, y - 0.5), (columns[-1] + 0.5, y - 0.5)) for y in rows[1:]]
            lines += [((x - 0.5, rows[0] - 0.5), (x - 0.5, rows[-1] + 0.5)) for x in columns[1:]]
        self._grid.set_segments(lines)
        set_defaults(self._grid, linewidth=min(cells.gap, _MAX_GRID_WIDTH))
        self.image.has_gaps = bool(lines)

        # A printed number has its own sign. Without one, stripes mark the changes for the worse.
        has_stripes = self._is_signed and cells.format is None and side >= _MIN_STRIPED_CELL
        self.image.stripe_width = min(_STRIPE_SHARE * side, _MAX_STRIPE_WIDTH) * has_stripes

        is_zoomed = len(rows) * len(columns) < edits.rows.view.classes * edits.columns.view.classes
        for outlines in self._outlines:  # clipping would halve those on the edge of the matrix
            outlines.set_clip_on(is_zoomed)

    def _describe(self, x: float, y: float) -> str:
        rows, columns = self._matrix.values.full_window
        is_inside = round(y) in rows and round(x) in columns
        return self._matrix.describe(round(y), round(x)) if is_inside else ""


def _list_blocks(spec: FigureSpec, matrix: Matrix) -> list[Window]:
    """Return each correct cell if the spec asks for that, or else each group's own block."""
    diagonal = matrix.values.diagonal.tolist()
    if spec.outline_diagonal and 2 < len(diagonal) <= MOST_WITH_GAPS:
        return [Window(range(y, y + 1), range(x, x + 1)) for y, x in enumerate(diagonal) if x >= 0]
    columns = {name: range(start, stop) for name, start, stop in spec.columns.groups}
    return [
        Window(range(start, stop), columns[name])
        for name, start, stop in spec.rows.groups
        if name in columns
    ]


def _trace_outlines(blocks: list[Window], margin: float) -> list[Floats]:
    """Return a closed line round each block, `margin` cells away from it."""
    lines = []
    for rows, columns in blocks:
        left, right = columns.start - margin, columns.stop + margin
        top, bottom = rows.start - margin, rows.stop + margin
        # Going one side further makes the last corner as sharp as the others.
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        lines.append(np.array([*corners, *corners[:2]]) - 0.5)
    return lines
