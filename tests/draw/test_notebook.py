import nbformat
from nbclient import NotebookClient

CELLS = {
    "from cmplot import plot_confusion_matrix as draw; cm = [[5, 1], [2, 7]]": 0,
    "draw(cm)": 1,
    "plot = draw(cm, metrics=True)": 1,
    "plot": 1,
    "for _ in range(2): draw(cm)": 2,
    "import matplotlib.pyplot as plt; draw(cm, ax=plt.subplots()[1])": 1,
    "plot = draw(cm); plot.save('figure.pdf'); plt.show()": 1,
    "from matplotlib.figure import Figure; draw(cm, figure=Figure())": 1,
    "plt.plot([1, 2]);": 1,
}


def test_a_figure_shows_exactly_once_in_a_real_kernel(monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS])
    NotebookClient(notebook, timeout=120).execute()
    shown = [sum("image/png" in out.get("data", {}) for out in c.outputs) for c in notebook.cells]
    assert shown == list(CELLS.values())
