"""Print the figures behind docs/performance.md. Name sections to run only those."""

import platform
import sys
import warnings
from importlib.metadata import version

import matplotlib as mpl

from benchmarks import counting, drawing, processes, reading, subjects, tables, tensors
from cmplot import FitWarning

SECTIONS = {
    "leaks": drawing.leaks,  # first, as memory that others have freed would hide a leak
    "drawing": drawing.beside_peers,
    "subplots": drawing.subplots,
    "figures": drawing.other_figures,
    "outliers": drawing.outliers,
    "counting": counting.beside_peers,
    "batches": counting.small_batches,
    "bincount": counting.beside_bincount,
    "other": counting.other_functions,
    "scaling": counting.scaling,
    "subjects": subjects.beside_bootstrap,
    "sums": subjects.summing_batches,
    "tables": tables.beside_peers,
    "reading": reading.beside_peers,
    "frames": reading.data_frames,
    "processes": processes.beside_peers,
    "commands": tables.commands,
    "tensors": tensors.beside_torchmetrics,  # last, as it needs torch and torchmetrics
}
PACKAGES = ["numpy", "matplotlib", "scikit-learn", "seaborn", "mlxtend", "pycm", "pandas", "polars"]

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"There is no section {unknown.pop()!r}. Choose from {', '.join(SECTIONS)}.")
mpl.use("agg")
warnings.simplefilter("ignore")
warnings.simplefilter("error", FitWarning)  # a figure that dropped its numbers is not the same work
versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
print(f"Python {platform.python_version()} on {platform.machine()}; {versions}")
for name in sys.argv[1:] or SECTIONS:
    print(f"\n## {name}\n")
    for line in SECTIONS[name]():
        print(line, flush=True)
