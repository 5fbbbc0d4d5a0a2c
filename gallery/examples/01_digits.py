"""Which classes does my model confuse?

Shares of each actual class, with recall beside the rows and precision above the columns.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "digits.csv", classes=(DATA / "digit_names.txt").read_text().split())
plot = plot_confusion_matrix(cm, normalize=True, metrics=True, title="Handwritten digits")
plot.save("digits.png")
