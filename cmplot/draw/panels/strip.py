"""The artists of one strip of a per-class metric, in an Axes of its own."""

from matplotlib.axes import Axes

from cmplot.draw.contrast import RGB, mix
from cmplot.draw.internals.hooks import after_call
from cmplot.draw.layout.edits import View
from cmplot.draw.layout.geometry import Rect
from cmplot.draw.layout.strips import PlacedStrip, label_strip
from cmplot.draw.panels.graph import MarksPanel
from cmplot.draw.panels.inset import Inset
from cmplot.draw.panels.text import Labels
from cmplot.draw.style import Style
from cmplot.draw.table_spec import Marks, Strip


class StripPanel(Inset):
    """A strip. One axis counts the classes as the matrix does, and the other holds the values."""

    def __init__(self, parent: Axes, strip: Strip, color: RGB, style: Style) -> None:
        super().__init__(parent, strip.key)
        ax, self.strip = self.ax, strip
        ax.set_axis_off()
        (ax.set_xlim if strip.beside_rows else ax.set_ylim)(strip.limits)
        if strip.interval is None:  # bars cover more of the page than dots, so they are lighter
            color = mix(color, style.background, 0.3)
        marks = Marks(strip.values, color, strip.interval)
        self._marks = MarksPanel(ax, marks, strip.beside_rows, track=style.tint(0.07))
        transform = ax.get_yaxis_transform() if strip.beside_rows else ax.get_xaxis_transform()
        self._numbers = Labels(ax, transform, style)
        self._parent = parent
        after_call(ax, "set_ylim" if strip.beside_rows else "set_xlim", self._zoom_matrix)

    def _zoom_matrix(self, *args: object, **kwargs: object) -> None:
        """Pass the user's limits for the classes on to the matrix, so that the two stay aligned."""
        if self.strip.beside_rows:
            self._parent.set_ylim(self.ax.get_ylim())
        else:
            self._parent.set_xlim(self.ax.get_xlim())

    def read_limits(self) -> tuple[float, float]:
        """Return the limits of the axis that holds the values."""
        low, high = self.ax.get_xlim() if self.strip.beside_rows else self.ax.get_ylim()
        return float(low), float(high)

    def update(self, placed: PlacedStrip, view: View, matrix: Rect, main: Rect) -> None:
        """Place the strip beside `matrix`, and show the classes that are in `view`."""
        rect, beside_rows = placed.axes, self.strip.beside_rows
        self.place(rect.move(matrix.left, matrix.top), main)
        if beside_rows:  # called on the class, since these are not the user's edits
            Axes.set_ylim(self.ax, view.end, view.start)
        else:
            Axes.set_xlim(self.ax, view.start, view.end)
        pitch = (rect.height if beside_rows else rect.width) / view.span
        classes = view.find_cells() if placed.has_bars else range(0)
        self._marks.update(classes, classes, pitch, placed.header.size)

        def locate(x: float, y: float) -> tuple[float, float]:
            across, up = rect.to_fractions(x, y)
            position = view.start + (1 - up if beside_rows else across) * (view.end - view.start)
            return (across, position) if beside_rows else (position, up)

        self._numbers.update(
            [*label_strip(placed, self.strip, view), placed.header._replace(key="header")], locate
        )
