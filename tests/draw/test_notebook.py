"""Run notebooks in a real kernel, and count the pictures under each cell."""

import base64
import io
import re
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

SETUP = """
from IPython.display import clear_output, display
from matplotlib.figure import Figure
from cmplot import plot_confusion_matrix as draw
cm = [[5, 1], [2, 7]]
"""
WIDGET = "application/vnd.jupyter.widget-view+json"

# Importing ipympl would switch the back end of this process.
needs_ipympl = pytest.mark.skipif(not find_spec("ipympl"), reason="ipympl is not installed")


@pytest.fixture(autouse=True)
def _inline_backend(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")


def run(cells):
    """Return the outputs that hold a picture, for each cell."""
    sources = [SETUP, *cells]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook, timeout=240).execute()
    return {
        source: [
            out for out in cell.outputs if any(k.startswith("image") for k in out.get("data", ()))
        ]
        for source, cell in zip(sources[1:], notebook.cells[1:], strict=True)
    }


def width(output):
    return Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).width


INLINE = {
    "draw(cm, figure=Figure())  # before pyplot has been imported": 1,
    "draw(cm)": 1,
    "draw(cm);": 1,
    "plot = draw(cm, metrics=True)": 1,
    "plot": 1,
    "display(plot)": 1,
    "for _ in range(2): draw(cm)": 2,
    "for _ in range(3): display(draw(cm))": 3,
    "for _ in range(3): clear_output(wait=True); display(draw(cm))": 1,
    "import matplotlib.pyplot as plt; draw(cm, ax=plt.subplots()[1])": 1,
    "plot = draw(cm); plot.save('figure.pdf'); plt.show()": 1,
    "plot = draw(cm); display(plot); plt.close(plot.figure)": 1,
    "plot = draw(cm); plt.close(plot.figure); plot": 1,
    "plot = draw(cm); plt.close(plot.figure); display(plot)": 1,
    "plot = draw(cm); plt.close(plot.figure)": 0,
    "plt.plot([1, 2]); display(draw(cm)); assert len(plt.get_fignums()) == 1": 2,
    "ax = plt.subplots()[1]\nfor _ in range(3): clear_output(True); display(draw(cm, ax=ax))": 1,
    "with plt.ioff(): plot = draw(cm)\nplot": 1,
    "plt.plot([1, 2]);": 1,
    "%config InlineBackend.close_figures = False": 0,
    "kept = draw(cm); kept": 1,
    "kept  # in a later cell": 1,
    "kept = draw(cm); display(kept); assert plt.fignum_exists(kept.figure.number)": 1,
    "plt.close('all')\n%config InlineBackend.close_figures = True": 0,
}
IN_ORDER = "draw(cm, figsize=(3, 3)); draw(cm, figsize=(6, 6))"
SHOWN_AT_ONCE = "late = draw(cm, figsize=(6, 6)); display(draw(cm, figsize=(3, 3)))"
FORMATS = [
    "plot = draw(cm)  # plain",
    "%config InlineBackend.figure_formats = ['retina']",
    "plot  # retina",
    "%config InlineBackend.figure_formats = ['svg']",
    "display(plot)  # svg",
]


def test_the_inline_backend_shows_each_figure_once_in_order_and_in_the_users_format():
    shown = run([*INLINE, IN_ORDER, SHOWN_AT_ONCE, *FORMATS])
    assert {cell: len(shown[cell]) for cell in INLINE} == INLINE
    for cell in (IN_ORDER, SHOWN_AT_ONCE):
        first, second = map(width, shown[cell])
        assert first < 0.7 * second
    (plain,), _, (retina,), _, (svg,) = (shown[cell] for cell in FORMATS)
    assert width(retina) == pytest.approx(2 * width(plain), abs=6)
    assert retina.metadata["image/png"]["width"] == pytest.approx(width(plain), abs=3)
    assert "image/svg+xml" in svg.data
    assert "image/png" not in svg.data


@needs_ipympl
def test_ipympl_shows_each_figure_once_as_a_widget():
    widgets = {
        "%matplotlib widget\nimport matplotlib.pyplot as plt": 0,
        "draw(cm)": 1,
        "plot = draw(cm, metrics=True)": 1,
        "plot.ax.set_xlim(0, 1); plot.figure.canvas.draw()": 0,
        "plot": 1,
        "for _ in range(2): draw(cm)": 2,
        "display(draw(cm))": 1,
        "for _ in range(3): clear_output(wait=True); display(draw(cm))": 1,
        "with plt.ioff(): plot = draw(cm)\nplot": 1,
    }
    closed = "plot = draw(cm); plt.close(plot.figure); plot"
    shown = run([*widgets, closed])
    assert {cell: len(shown[cell]) for cell in widgets} == widgets
    assert all(WIDGET in output.data for cell in widgets for output in shown[cell])
    assert [WIDGET in output.data for output in shown[closed]] == [False]


@needs_ipympl
def test_the_recipes_in_the_manual_run_in_a_kernel():
    page = (Path(__file__).parents[2] / "docs" / "notebooks.md").read_text("utf-8")
    recipes = re.findall(r"^```i?python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    click = """
from matplotlib.backend_bases import MouseEvent
x, y = plot.ax.transData.transform((0, 2))
event = MouseEvent("button_press_event", plot.figure.canvas, x, y, 1)
plot.figure.canvas.callbacks.process(event.name, event)
assert plot.ax.get_title() == "C predicted as A"
"""
    shown = run([*recipes, click])
    # The slider's picture is inside a widget, where this does not count it.
    assert [len(shown[cell]) for cell in recipes] == [1, 1, 0, 0, 0, 1]
