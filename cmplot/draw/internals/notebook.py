"""The figures that a notebook back end will show at the end of the current cell.

Why: a figure must be shown exactly once, so we need to know whether the back end is going to show
it, and to cancel that after ``display(plot)``. Neither back end has a public way to ask.
"""

import sys
from typing import Any

from matplotlib.figure import Figure


def is_queued(figure: Figure) -> bool:
    """Return True if `figure` is open in pyplot, and will be shown at the end of the cell."""
    from matplotlib._pylab_helpers import Gcf

    is_open = figure.canvas.manager in Gcf.get_all_fig_managers()
    return is_open and any(figure in queue for queue in _get_queues())


def dequeue(figure: Figure) -> None:
    """Remove `figure` from those that will be shown at the end of the cell."""
    for queue in _get_queues():
        queue[:] = [other for other in queue if other is not figure]


def is_last_expression(shell: Any) -> bool:
    """Return True if IPython is displaying the value of a cell, rather than running ``display``.

    ipykernel holds the result message only during that time. Its documented ``is_active`` is
    always False in a kernel.
    """
    return getattr(shell.displayhook, "msg", None) is not None


def _get_queues() -> list[list[Figure]]:
    inline = getattr(sys.modules.get("matplotlib_inline.backend_inline"), "show", None)
    ipympl = getattr(sys.modules.get("ipympl.backend_nbagg"), "_Backend_ipympl", None)
    return [getattr(inline, "_to_draw", []), getattr(ipympl, "_to_show", [])]
