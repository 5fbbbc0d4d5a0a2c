"""The object that every figure function returns."""

import os
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colorbar import Colorbar
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from cmplot.draw.notebook import display_figure
from cmplot.draw.panels.figure import FigurePanels
from cmplot.draw.saving import save_figure

if TYPE_CHECKING:
    from matplotlib.backends.backend_pdf import PdfPages


class Plot:
    """A finished figure, made of ordinary matplotlib objects.

    Edit it as you would any other figure. In a notebook it is shown once: at the end of the cell,
    or where you call ``display(plot)``.

    Attributes
    ----------
    figure : matplotlib.figure.Figure
    ax : matplotlib.axes.Axes
        The Axes of the matrix, whose x counts columns and y counts rows. In a grid, the first.

    Examples
    --------
    >>> from cmplot import plot_confusion_matrix
    >>> plot = plot_confusion_matrix([[50, 10], [15, 25]])
    >>> plot.texts[1, 0].get_text()
    '15'
    >>> plot.ax.set_title("Screening test").get_text()
    'Screening test'
    """

    def __init__(self, panels: FigurePanels) -> None:
        self._panels = panels
        self.ax: Axes = panels.ax
        self.figure: Figure = panels.ax.figure.figure

    @property
    def image(self) -> AxesImage | None:
        """The image of the cells. If errors have their own hue, its image is ``ax.images[1]``."""
        return next((panel.image for panel in self._panels.matrices), None)

    @property
    def colorbar(self) -> Colorbar | None:
        """The colorbar of `image`, or None if the figure shows none."""
        shown = (each for each in self._panels.colorbars if each.is_shown and not each.is_removed)
        return next((panel.colorbar for panel in shown), None)

    @property
    def texts(self) -> Any:
        """A 2D array of the ``Text`` in each cell, or None with ``annot=False``.

        Above 30 classes this is a single artist, whose ``text`` attribute styles all the numbers.
        """
        texts = next((each.numbers and each.numbers.texts for each in self._panels.matrices), None)
        if not isinstance(texts, dict):
            return texts
        # The array is not stored, because the garbage collector cannot free a cycle through one.
        return np.array(list(texts.values())).reshape(np.add(max(texts), 1))

    @property
    def panels(self) -> dict[str, Axes]:
        """The Axes of each strip and table, by name. Overall metrics are in ``"summary"``."""
        return self._panels.collect_panels()

    @property
    def matrices(self) -> dict[str, Axes]:
        """The Axes of each matrix of a grid, by name."""
        return {each.matrix.name: each.ax for each in self._panels.matrices if each.matrix.name}

    def save(
        self,
        path: "str | os.PathLike[str] | IO[bytes] | IO[str] | PdfPages",
        dpi: float = 300,
        **options: Any,
    ) -> None:
        """Save the figure at exactly its size, with selectable text in PDF and SVG.

        If saving fails, an existing file at `path` is left as it was.

        Parameters
        ----------
        path : str, path-like, file object or PdfPages
        dpi : float, default 300
            The resolution of a PNG.
        **options
            Passed to ``savefig``, such as ``transparent=True``. ``format`` defaults to the
            extension of `path`.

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
        display_figure(self.figure)
