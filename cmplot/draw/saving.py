"""Save a figure with real text, with the same bytes each time, and never as a partial file."""

import io
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backend_bases import get_registered_canvas_class
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotParams
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine

from cmplot.draw.internals.lock import RENDER_LOCK
from cmplot.draw.style import Style
from cmplot.draw.text.fonts import find_files
from cmplot.utils.files import write_whole

# By format, the settings that matplotlib reads only from rcParams.
_SVG_RC = {"svg.fonttype": "none", "svg.hashsalt": "cmplot", "svg.image_inline": True}
_RC: dict[str, dict[str, Any]] = {
    "pdf": {"pdf.fonttype": 42, "pdf.use14corefonts": False},
    "svg": _SVG_RC,
    "svgz": _SVG_RC,
}
# By format, the defaults for dict-valued arguments of savefig.
_SAVEFIG_DEFAULTS: dict[str, dict[str, dict[str, Any]]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    # Flat colors compress almost as well at this level, in half the time.
    "png": {"pil_kwargs": {"compress_level": 3}},
}


def save_figure(
    figure: Figure, style: Style, path: Any, dpi: float, options: dict[str, Any]
) -> None:
    """Save `figure` to a path, an open file or a ``PdfPages``, passing `options` to ``savefig``."""
    if not 10 <= dpi <= 4800:
        raise ValueError(f"dpi must be from 10 to 4800, not {dpi!r}. Use 300 for print.")
    # A tight bounding box, even one from rcParams, would change the width that was asked for.
    options = {"dpi": dpi, "bbox_inches": False} | options
    if not options.get("transparent", mpl.rcParams["savefig.transparent"]):
        options.setdefault("facecolor", "auto")
    _restart_layout_engine(figure)
    if hasattr(path, "savefig"):
        # PdfPages embeds its fonts when it closes, so changing the font type would corrupt them.
        with _temporary_rc(style.tex_settings):
            path.savefig(figure, **options)
        return
    file_format = options["format"] = _find_format(figure, path, options.get("format"))
    if "backend" not in options:
        options["backend"] = _choose_backend(figure, file_format)
    if "cairo" not in (options["backend"] or "").lower():  # which accepts none of these
        for name, defaults in _SAVEFIG_DEFAULTS.get(file_format, {}).items():
            options[name] = defaults | (options.get(name) or {})
    is_path, data = isinstance(path, str | os.PathLike), io.BytesIO()
    with _temporary_rc(_choose_rc(file_format, style)):
        if file_format == "pgf" and is_path:
            _save_with_side_files(figure, Path(path), options)
            return
        figure.savefig(data, **options)
    if is_path:
        write_whole(path, data.getvalue())
    elif not isinstance(path, io.TextIOBase):
        path.write(data.getvalue())
    elif file_format in ("svg", "pgf"):
        path.write(data.getvalue().decode())
    else:
        raise TypeError(f'A {file_format.upper()} is not text. Open the file with mode "wb".')


def _restart_layout_engine(figure: Figure) -> None:
    """Put the subplots of a figure that has a layout engine back where they started.

    An engine refines the previous positions at each draw, so no two saves would be identical.
    """
    engine = figure.get_layout_engine()
    if isinstance(engine, TightLayoutEngine):
        names = ("left", "bottom", "right", "top", "wspace", "hspace")
        figure.subplots_adjust(*(getattr(SubplotParams(), name) for name in names))
    elif isinstance(engine, ConstrainedLayoutEngine):
        free = [ax for ax in figure.axes if ax.get_subplotspec() is None]
        for ax in figure.axes:
            if (spec := ax.get_subplotspec()) and ax.get_in_layout():
                ax.set_subplotspec(spec)
        # The engine moves a colorbar only if it belongs to subplots, so not if any other Axes was
        # placed by hand.
        if all(ax.get_label() == "<colorbar>" for ax in free):
            for ax in filter(Axes.get_in_layout, free):
                ax.set_position((0.1, 0.1, 0.8, 0.8))  # any fixed start will do
                ax.set_in_layout(True)


def _find_format(figure: Figure, path: object, given: str | None) -> str:
    name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", "")
    file_format = (given or Path(str(name)).suffix).lower().removeprefix(".")
    if file_format not in figure.canvas.get_supported_filetypes():
        cause = f"{file_format!r} is not a figure format" if file_format else "No format was given"
        is_named = given is None and name != ""
        fix = "End the file name in .png, .svg or .pdf" if is_named else 'Pass format="png"'
        raise ValueError(f"{cause}. {fix}.")
    return file_format


def _choose_backend(figure: Figure, file_format: str) -> str | None:
    """Return the back end to save with, or None for that of the figure.

    cairo writes SVG text as outlines and dates its PDFs, so matplotlib's own writers replace it.
    """
    if not any("cairo" in each.__module__ for each in type(figure.canvas).__mro__):
        return None
    canvas_class = get_registered_canvas_class(file_format)
    return f"module://{canvas_class.__module__}" if canvas_class else None


def _choose_rc(file_format: str, style: Style) -> dict[str, Any]:
    rc = _RC.get(file_format, {}) | style.tex_settings
    if file_format in ("ps", "eps"):
        # Type 42 can hold only TrueType outlines, and an OpenType font has CFF outlines.
        is_truetype = all(file.lower().endswith(".ttf") for file in find_files(style.font.key))
        rc["ps.fonttype"] = 42 if is_truetype else 3
    return rc


def _save_with_side_files(figure: Figure, path: Path, options: dict[str, Any]) -> None:
    """Save as pgf, which writes each image to a separate file next to `path`."""
    with tempfile.TemporaryDirectory() as folder:
        figure.savefig(Path(folder, path.name), **options)
        for file in sorted(Path(folder).iterdir(), key=lambda file: file.name != path.name):
            write_whole(path.with_name(file.name), file.read_bytes())


@contextmanager
def _temporary_rc(settings: Mapping[str, Any]) -> Iterator[None]:
    """Like ``rc_context``, but for one thread at a time, and restoring only what it changed."""
    rc: Any = mpl.rcParams
    with RENDER_LOCK:
        original = {key: rc[key] for key in settings if rc[key] != settings[key]}
        rc.update({key: settings[key] for key in original})
        try:
            yield
        finally:
            rc.update(original)
