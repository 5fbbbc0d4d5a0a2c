"""How sure are these numbers?

Scores with a threshold, counts with their shares, and an interval on every metric.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "tumours.csv", threshold=0.5, classes=["benign", "malignant"])
plot = plot_confusion_matrix(cm, annot="both", metrics=True, ci=0.95, title="Breast tumours")
plot.save("intervals.png")
