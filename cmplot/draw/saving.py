"""Write a figure with real text, the same bytes each time, and never half a file."""

import io
import os
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from cmplot.draw.style import Style
from cmplot.draw.text.fonts import find_file
from cmplot.utils.files import write_whole

# matplotlib takes these from its global settings alone.
_SVG = {"svg.fonttype": "none", "svg.hashsalt": "cmplot", "svg.image_inline": True}
_SETTINGS: dict[str, dict[str, Any]] = {
    "pdf": {"pdf.fonttype": 42, "pdf.use14corefonts": False},
    "svg": _SVG,
    "svgz": _SVG,
}
_OPTIONS: dict[str, dict[str, dict[str, Any]]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    # Flat colours compress almost as well at this level, in half the time.
    "png": {"pil_kwargs": {"compress_level": 3}},
}
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A fork waits for a save to end, or the child would inherit held locks and changed settings.
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


def save_figure(
    figure: Figure, style: Style, path: Any, dpi: float, options: dict[str, Any]
) -> None:
    """Save `figure` to a path, an open file or a ``PdfPages``, passing `options` to ``savefig``."""
    if not 10 <= dpi <= 4800:
        raise ValueError(f"dpi={dpi!r} is not a resolution from 10 to 4800. Print uses 300.")
    # A tight box, even from rcParams, would change the width that was asked for.
    options = {"dpi": dpi, "bbox_inches": False} | options
    if not options.get("transparent", mpl.rcParams["savefig.transparent"]):
        options.setdefault("facecolor", "auto")
    if hasattr(path, "savefig"):
        # PdfPages embeds its fonts when it closes, so another font type now would garble them.
        with _apply_settings(style.tex_settings):
            path.savefig(figure, **options)
        return
    kind = options["format"] = _find_format(figure, path, options.get("format"))
    for name, defaults in _OPTIONS.get(kind, {}).items():
        options[name] = defaults | (options.get(name) or {})
    is_path, data = isinstance(path, str | os.PathLike), io.BytesIO()
    with _apply_settings(_choose_settings(kind, style)):
        if kind == "pgf" and is_path:
            _save_with_side_files(figure, Path(path), options)
            return
        figure.savefig(data, **options)
    if is_path:
        write_whole(path, data.getvalue())
    elif not isinstance(path, io.TextIOBase):
        path.write(data.getvalue())
    elif kind in ("svg", "pgf"):
        path.write(data.getvalue().decode())
    else:
        raise TypeError(f'A {kind.upper()} is not text. Open the file with mode "wb".')


def _find_format(figure: Figure, path: object, given: str | None) -> str:
    name = path if isinstance(path, str | os.PathLike) else getattr(path, "name", "")
    kind = (given or Path(str(name)).suffix).lower().removeprefix(".")
    if kind not in figure.canvas.get_supported_filetypes():
        cause = f"{kind!r} is not a figure format" if kind else "The format is not known"
        named = given is None and name != ""
        mend = "End the file name in .png, .svg or .pdf" if named else 'Pass format="png"'
        raise ValueError(f"{cause}. {mend}.")
    return kind


def _choose_settings(kind: str, style: Style) -> dict[str, Any]:
    settings = _SETTINGS.get(kind, {}) | style.tex_settings
    if kind in ("ps", "eps"):  # type 42 holds TrueType outlines alone, and OpenType's are not those
        files = (find_file(family, style.font.key.weight) for family in style.font.key.families)
        settings["ps.fonttype"] = 42 if all(file.lower().endswith(".ttf") for file in files) else 3
    return settings


def _save_with_side_files(figure: Figure, path: Path, options: dict[str, Any]) -> None:
    """Save pgf, whose images are files of their own beside it."""
    with tempfile.TemporaryDirectory() as folder:
        figure.savefig(Path(folder, path.name), **options)
        for file in sorted(Path(folder).iterdir(), key=lambda file: file.name != path.name):
            write_whole(path.with_name(file.name), file.read_bytes())


@contextmanager
def _apply_settings(settings: Mapping[str, Any]) -> Iterator[None]:
    """Like ``rc_context``, but one thread at a time, and it touches only what must change."""
    rc: Any = mpl.rcParams
    with _LOCK:
        before = {key: rc[key] for key in settings if rc[key] != settings[key]}
        rc.update({key: settings[key] for key in before})
        try:
            yield
        finally:
            rc.update(before)
