"""Will it match my slides?

It follows the current style, and its text grows to fill the figure.
"""

from pathlib import Path

import matplotlib.pyplot as plt

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "digits.csv", classes=(DATA / "digit_names.txt").read_text().split())
with plt.style.context("dark_background"):
    plot = plot_confusion_matrix(cm, metrics=True, figsize=(10, 5.6), title="Handwritten digits")
plot.save("dark.png")
