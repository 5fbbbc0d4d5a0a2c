"""Which classes belong together?

Clustering puts classes that are confused with each other side by side.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "glyphs.csv")
plot = plot_confusion_matrix(cm.reorder("cluster"), title="Letters, clustered")
plot.save("clustered.png")
