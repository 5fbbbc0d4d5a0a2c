"""Confusion-matrix figures that are right and readable, from 2 classes to 1,000 and more."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cmplot.core.comparison import Comparison
    from cmplot.core.count import compare, confusion_matrix
    from cmplot.core.matrix import ConfusionMatrix
    from cmplot.core.multilabel import multilabel_confusion_matrices
    from cmplot.draw.plot import Plot
    from cmplot.draw.sizing.advice import FitWarning
    from cmplot.formatting.tex import escape_tex
    from cmplot.formatting.words import WORDS
    from cmplot.io.frames import from_frame
    from cmplot.io.reading import read
    from cmplot.plots.confusions import plot_top_confusions
    from cmplot.plots.difference import plot_difference
    from cmplot.plots.folds import plot_folds
    from cmplot.plots.forest import plot_metrics
    from cmplot.plots.grid import plot_grid
    from cmplot.plots.matrix import plot_confusion_matrix
    from cmplot.plots.options import Look
    from cmplot.plots.outcomes import plot_outcomes
    from cmplot.plots.report import plot_report
    from cmplot.tables.frame import metrics_table
    from cmplot.tables.latex import latex_table

__version__ = "0.3.0"

# Each name is imported on first use, so that counting does not import matplotlib or pandas.
_MODULES = {
    "Comparison": "core.comparison",
    "ConfusionMatrix": "core.matrix",
    "FitWarning": "draw.sizing.advice",
    "Look": "plots.options",
    "Plot": "draw.plot",
    "WORDS": "formatting.words",
    "compare": "core.count",
    "confusion_matrix": "core.count",
    "escape_tex": "formatting.tex",
    "from_frame": "io.frames",
    "latex_table": "tables.latex",
    "metrics_table": "tables.frame",
    "multilabel_confusion_matrices": "core.multilabel",
    "plot_confusion_matrix": "plots.matrix",
    "plot_difference": "plots.difference",
    "plot_folds": "plots.folds",
    "plot_grid": "plots.grid",
    "plot_metrics": "plots.forest",
    "plot_outcomes": "plots.outcomes",
    "plot_report": "plots.report",
    "plot_top_confusions": "plots.confusions",
    "read": "io.reading",
}

__all__ = [
    "WORDS",
    "Comparison",
    "ConfusionMatrix",
    "FitWarning",
    "Look",
    "Plot",
    "compare",
    "confusion_matrix",
    "escape_tex",
    "from_frame",
    "latex_table",
    "metrics_table",
    "multilabel_confusion_matrices",
    "plot_confusion_matrix",
    "plot_difference",
    "plot_folds",
    "plot_grid",
    "plot_metrics",
    "plot_outcomes",
    "plot_report",
    "plot_top_confusions",
    "read",
]

if not TYPE_CHECKING:  # hidden from type checkers, so that they still catch a misspelt name

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'cmplot' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"cmplot.{_MODULES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
