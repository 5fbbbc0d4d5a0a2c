"""One strip of a per-class metric, in an Axes of its own."""

from matplotlib.axes import Axes

from cmplot.draw.contrast import RGB, mix
from cmplot.draw.layout.edits import View
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.layout.strips import PlacedStrip, label_strip
from cmplot.draw.panels.graph import GraphPanel
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.text import Labels
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Strip


class StripPanel(Inset):
    """A strip. One axis counts the classes as the matrix does, and the other holds the values."""

    def __init__(self, parent: Axes, strip: Strip, color: RGB, style: Style) -> None:
        super().__init__(parent, strip.key)
        ax, self.strip = self.ax, strip
        ax.set_axis_off()
        (ax.set_xlim if strip.beside_rows else ax.set_ylim)(strip.limits)
        color = mix(color, style.background, 0.3) if strip.interval is None else color
        self._graph = GraphPanel(
            ax, strip.values, strip.interval, color, style.tint(0.07), strip.beside_rows
        )
        along = ax.get_yaxis_transform() if strip.beside_rows else ax.get_xaxis_transform()
        self._numbers = Labels(ax, along, style)

    def read_limits(self) -> tuple[float, float]:
        """Give the limits of the values' axis."""
        low, high = self.ax.get_xlim() if self.strip.beside_rows else self.ax.get_ylim()
        return float(low), float(high)

    def update(self, placed: PlacedStrip, view: View, matrix: Rect, main: Rect) -> None:
        """Show the strip beside `matrix`, for the classes in `view`."""
        rect, beside = placed.axes, self.strip.beside_rows
        self.place(rect.move(matrix.left, matrix.top), main)
        if beside:
            self.ax.set_ylim(view.end, view.start)
        else:
            self.ax.set_xlim(view.start, view.end)
        length = rect.height if beside else rect.width
        shown = view.find_cells() if placed.has_bars else range(0)
        self._graph.update(shown, length / view.span, placed.header.size)

        def locate(x: float, y: float) -> tuple[float, float]:
            across, up = rect.to_fractions(x, y)
            position = view.start + (1 - up if beside else across) * (view.end - view.start)
            return (across, position) if beside else (position, up)

        self._numbers.update(
            [*label_strip(placed, self.strip, view), placed.header._replace(key="header")], locate
        )
