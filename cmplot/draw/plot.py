"""What every figure function returns."""

import io
import os
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from cmplot.draw.panels.figure import FigurePanels
from cmplot.draw.saving import save_figure

if TYPE_CHECKING:
    from matplotlib.backends.backend_pdf import PdfPages


class Plot:
    """A finished figure, made of ordinary matplotlib objects.

    Attributes
    ----------
    figure : matplotlib.figure.Figure
    ax : matplotlib.axes.Axes
        The matrix: x counts its columns and y its rows. In a grid, the first.
    """

    def __init__(self, panels: FigurePanels) -> None:
        self._panels = panels
        self.ax: Axes = panels.ax
        self.figure: Figure = panels.ax.figure.figure

    @property
    def image(self) -> AxesImage | None:
        """The cells. Where errors have a scale of their own, ``ax.images[1]`` holds that."""
        return next((panel.image for panel in self._panels.matrices), None)

    @property
    def colorbar(self) -> Colorbar | None:
        """The colour bar of `image`, if the figure shows one."""
        shown = (each for each in self._panels.colorbars if each.is_shown and not each.is_removed)
        return next((panel.colorbar for panel in shown), None)

    @property
    def texts(self) -> Any:
        """An array of each cell's ``Text``, by row and column; or None, for ``annot=False``.

        Above 30 classes, it is one artist that draws them all.
        """
        texts = next((each.numbers and each.numbers.texts for each in self._panels.matrices), None)
        if not isinstance(texts, dict):
            return texts
        # Made afresh, as the garbage collector could not free a figure that held an array of them.
        return np.array(list(texts.values())).reshape(np.add(max(texts), 1))

    @property
    def panels(self) -> dict[str, Axes]:
        """The Axes of each strip and table by name. Overall metrics are in ``"summary"``."""
        return self._panels.collect_panels()

    @property
    def matrices(self) -> dict[str, Axes]:
        """The Axes of each named matrix, as in a grid."""
        return {each.matrix.name: each.ax for each in self._panels.matrices if each.matrix.name}

    def save(
        self,
        path: "str | os.PathLike[str] | IO[bytes] | IO[str] | PdfPages",
        dpi: float = 300,
        **options: Any,
    ) -> None:
        """Write the figure at exactly its size, with real text, whole or not at all.

        Parameters
        ----------
        path : path, open file or PdfPages
        dpi : float
            The resolution of a PNG.
        **options
            For ``savefig``, such as ``transparent=True``. ``format`` is by default the path's
            ending.

        Examples
        --------
        >>> from cmplot import plot_confusion_matrix
        >>> plot_confusion_matrix([[50, 10], [15, 25]]).save("matrix.pdf")
        """
        save_figure(self.figure, self._panels.style, path, dpi, options)

    def __repr__(self) -> str:
        width, height = self.figure.get_size_inches()
        return f"<Plot, {width:.2f} x {height:.2f} in>"

    def _ipython_display_(self) -> None:
        # While pyplot holds the figure, the notebook shows it at the end of the cell anyway.
        if self.figure.canvas.manager not in Gcf.get_all_fig_managers():
            from IPython.display import Image, display

            data = io.BytesIO()
            self.save(data, self.figure.dpi, format="png")
            display(Image(data.getvalue()))  # type: ignore[no-untyped-call]
