"""What every figure function returns, and how it is saved."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import matplotlib as mpl
from matplotlib._pylab_helpers import Gcf
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cmplot.core.files import write_whole

if TYPE_CHECKING:
    from matplotlib.backends.backend_pdf import PdfPages

_REAL_TEXT: dict[Any, Any] = {
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "pdf.use14corefonts": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cmplot",
    "svg.image_inline": True,
}
_FORMAT_OPTIONS: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    # Flat colours compress almost as well at this level, in half the time.
    "png": {"pil_kwargs": {"compress_level": 3}},
}
_SETTINGS_LOCK = threading.Lock()


@dataclass(frozen=True, repr=False, eq=False)
class Plot:
    """A finished figure, made of ordinary matplotlib objects.

    Attributes
    ----------
    figure : matplotlib.figure.Figure
    ax : matplotlib.axes.Axes
        The matrix: x is the predicted class's index and y the actual class's.
    panels : dict of str to Axes
        The metric panels by name; overall metrics are in ``"summary"``.
    matrices : dict of str to Axes
        Each named matrix of a grid or a report.
    """

    figure: Figure
    ax: Axes
    panels: dict[str, Axes]
    matrices: dict[str, Axes]

    def save(
        self,
        path: "str | os.PathLike[str] | IO[bytes] | IO[str] | PdfPages",
        dpi: float = 300,
        *,
        format: str | None = None,
    ) -> None:
        """Write the figure at exactly its size, with real text, whole or not at all.

        Parameters
        ----------
        path : path, open file or PdfPages
        dpi : float
            The resolution of a PNG.
        format : str, optional
            "png", "svg", "pdf" or another that matplotlib writes. By default, the path's ending.

        Examples
        --------
        >>> from cmplot import plot_confusion_matrix
        >>> plot_confusion_matrix([[50, 10], [15, 25]]).save("matrix.pdf")
        """
        if not 10 <= dpi <= 4800:
            raise ValueError(f"dpi={dpi!r} is not a resolution from 10 to 4800. Print uses 300.")
        # A tight box, even from rcParams, would change the width that was asked for.
        options: dict[str, Any] = {"dpi": dpi, "bbox_inches": False}
        if not mpl.rcParams["savefig.transparent"]:
            options["facecolor"] = "auto"
        if hasattr(path, "savefig"):
            # PdfPages embeds its fonts when it closes, so other settings now would garble them.
            path.savefig(self.figure, **options)
            return
        kind = self._format(path, format)
        data = io.BytesIO()
        with _real_text():
            self.figure.savefig(data, format=kind, **options, **_FORMAT_OPTIONS.get(kind, {}))
        if isinstance(path, str | os.PathLike):
            write_whole(path, data.getvalue())
        elif not isinstance(path, io.TextIOBase):
            path.write(data.getvalue())  # type: ignore[arg-type]
        elif kind == "svg":
            path.write(data.getvalue().decode())
        else:
            raise TypeError(f'A {kind.upper()} is not text. Open the file with mode "wb".')

    def _format(self, path: object, given: str | None) -> str:
        name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", "")
        kind = (given or Path(str(name)).suffix).lower().removeprefix(".")
        if kind not in self.figure.canvas.get_supported_filetypes():
            cause = f"{kind!r} is not a figure format" if kind else "The format is not known"
            named = given is None and name != ""
            mend = "End the file name in .png, .svg or .pdf" if named else 'Pass format="png"'
            raise ValueError(f"{cause}. {mend}.")
        return kind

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


@contextmanager
def _real_text() -> Iterator[None]:
    """Like ``rc_context``, but one thread at a time, and it puts back only what it set."""
    with _SETTINGS_LOCK:
        before = {key: mpl.rcParams[key] for key in _REAL_TEXT}
        mpl.rcParams.update(_REAL_TEXT)
        try:
            yield
        finally:
            mpl.rcParams.update(before)
