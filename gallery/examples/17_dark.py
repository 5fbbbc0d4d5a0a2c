"""Will it match my slides?

It follows the style in force, and takes any matplotlib or seaborn palette.
"""

from pathlib import Path

import matplotlib.pyplot as plt

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "digits.csv", classes=(DATA / "digit_names.txt").read_text().split())
with plt.style.context(["dark_background", {"font.size": 13}]):
    plot = plot_confusion_matrix(cm, cmap="mako", scale="sqrt", title="Handwritten digits")
plot.save("dark.png")
