"""Keep the Axes that a user attaches to the matrix next to it: twins, colour bars and the like.

matplotlib places them by the position that the main Axes was given, but the matrix fills only part
of that, and may have strips and labels on any side.
"""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from cmplot.draw.internals.placement import (
    SubplotLocator,
    get_locator_subplotspec,
    list_secondary_axes,
)
from cmplot.draw.layout.edits import Edits
from cmplot.draw.layout.geometry import Margins, Rect, enclose
from cmplot.draw.placing.surroundings import (
    get_slot,
    rect_to_position,
    to_rect,
)


class TwinLocator(SubplotLocator):
    """Keeps a twin Axes exactly on top of the matrix."""

    def __call__(self, ax: Any, renderer: Any) -> Bbox:
        return self._subplot.get_position()


class DockLocator(SubplotLocator):
    """Moves an Axes from beside the rectangle that matplotlib expects to beside the matrix."""

    def __init__(self, ax: Axes, parent: Axes) -> None:
        super().__init__(ax if ax.get_subplotspec() else parent)
        self._original: Any = ax.get_axes_locator()
        # Where matplotlib takes the parent to be; then the matrix; then the matrix and its labels.
        self.rects: tuple[Rect, Rect, Rect] | None = None

    def __call__(self, ax: Any, renderer: Any) -> Bbox:
        rect = get_slot(ax, self._original, renderer)
        if self.rects is None:
            return rect_to_position(rect, ax.figure)
        assumed, matrix, outer = self.rects
        gaps = assumed.measure_gaps(rect)
        side = gaps.index(max(gaps))

        # The gap and the thickness stay as they are. The length scales with the matrix.
        def move_edge(edge: int) -> float:
            if edge % 2 == side % 2:
                return rect[edge] + outer[side] - assumed[side]
            start, end = edge % 2, edge % 2 + 2
            fraction = (rect[edge] - assumed[start]) / (assumed[end] - assumed[start])
            return matrix[start] + fraction * (matrix[end] - matrix[start])

        return rect_to_position(Rect(*map(move_edge, range(4))), ax.figure)


class AttachedAxes:
    """The twins of a main Axes, and the Axes that are docked at its sides."""

    def __init__(self, ax: Axes) -> None:
        self._ax = ax
        self._twins: list[Axes] = []
        self._docks: dict[Axes, DockLocator] = {}

    @property
    def axes(self) -> list[Axes]:
        """All the attached Axes."""
        return [*self._twins, *self._docks]

    @property
    def has_docks(self) -> bool:
        """Whether any Axes is docked."""
        return bool(self._docks)

    def collect(self, is_divided: bool, owns_figure: bool) -> None:
        """Find the attached Axes.

        Those that a divider appends are docked. On cmplot's own figure, so are colour bars.
        """
        ax, slot, spec = self._ax, get_slot(self._ax), self._ax.get_subplotspec()
        others = [other for other in ax.figure.axes if other is not ax]
        self._docks = {other: dock for other, dock in self._docks.items() if other in others}
        shared = {
            *ax.get_shared_x_axes().get_siblings(ax),
            *ax.get_shared_y_axes().get_siblings(ax),
        }
        self._twins = []
        for other in others if is_divided or owns_figure or len(shared) > 1 else ():
            locator: Any = other.get_axes_locator()  # its stub omits None
            other_spec = get_locator_subplotspec(other)
            if other in self._docks:
                continue
            is_appended = is_divided and locator and not isinstance(locator, TwinLocator)
            if other in shared and not is_appended and get_slot(other) == slot:
                other.set_axes_locator(TwinLocator(ax))
                self._twins.append(other)
                continue
            if owns_figure and spec and other_spec:
                is_docked = other_spec.get_topmost_subplotspec() == spec.get_topmost_subplotspec()
            else:
                is_docked = (
                    is_divided and other_spec == spec and bool(spec or get_slot(other) == slot)
                )
            if is_docked:
                self._docks[other] = DockLocator(other, ax)
                other.set_axes_locator(self._docks[other])

    def add_twin_depths(self, edits: Edits, renderer: Any) -> Edits:
        """Return `edits` with the room that twin and secondary axes need, above and right."""
        secondary = list_secondary_axes(self._ax)
        if not (self._twins or secondary):
            return edits
        figure = self._ax.figure
        matrix, top, right = to_rect(self._ax.bbox, figure), 0, 0
        for other in (*self._twins, *secondary):
            locator: Any = other.get_axes_locator()
            if locator:
                other.apply_aspect(locator(other, renderer))
            if box := other.xaxis.get_tightbbox(renderer):
                top = max(top, round(matrix.top - to_rect(box, figure).top + 1))
            if box := other.yaxis.get_tightbbox(renderer):
                right = max(right, round(to_rect(box, figure).right - matrix.right + 1))
        return edits._replace(
            rows=edits.rows._replace(twin=right), columns=edits.columns._replace(twin=top)
        )

    def move_docks(self, assumed: Rect, matrix: Rect, outer: Rect, renderer: Any) -> Margins:
        """Put the docked Axes beside `outer`, and return how far they and their labels extend."""
        rects = [outer]
        for ax, dock in self._docks.items():
            dock.rects = assumed, matrix, outer
            if box := ax.get_tightbbox(renderer):
                rects.append(to_rect(box, ax.figure))
        return Margins(*(round(each, 1) for each in enclose(rects).measure_margins(outer)))

    def release(self) -> None:
        """Leave the docked Axes where matplotlib puts them."""
        for dock in self._docks.values():
            dock.rects = None
