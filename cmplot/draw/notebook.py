"""Show a figure in a Jupyter notebook exactly once."""

from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from cmplot.draw.internals.notebook import dequeue, is_last_expression, is_queued

_INLINE_BACKENDS = ("inline", "module://matplotlib_inline.backend_inline")


def display_figure(figure: Figure) -> None:
    """Show `figure` now, instead of at the end of the cell. Call this only under IPython."""
    import IPython

    ipython: Any = IPython  # its functions have no annotations
    shell = ipython.get_ipython()
    if is_last_expression(shell) and is_queued(figure):
        return  # The back end is about to show it, in order with the cell's other figures.
    dequeue(figure)
    if getattr(figure.canvas, "comm", None) is not None:  # an ipympl widget that is still open
        ipython.display.display(figure.canvas)
        return

    from matplotlib_inline.backend_inline import set_matplotlib_formats
    from matplotlib_inline.config import InlineBackend

    settings = InlineBackend.instance(parent=shell)
    if not _has_figure_formatter(shell):  # pyplot has not made a figure in this kernel yet
        set_matplotlib_formats(*settings.figure_formats)  # type: ignore[no-untyped-call]
    # Displaying the Figure itself follows the user's retina, SVG and print_figure settings.
    ipython.display.display(figure)
    if figure.canvas.manager and settings.close_figures and mpl.get_backend() in _INLINE_BACKENDS:
        import matplotlib.pyplot as plt

        # As after plt.show(). The inline back end would show any open figure again.
        plt.close(figure)


def _has_figure_formatter(shell: Any) -> bool:
    return any(Figure in formatter for formatter in shell.display_formatter.formatters.values())
