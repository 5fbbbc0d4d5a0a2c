"""Which classes does my model confuse?

Correct cells are blue and errors orange, deeper for a larger share of the actual class.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "digits.csv", classes=(DATA / "digit_names.txt").read_text().split())
plot = plot_confusion_matrix(cm, metrics=True, title="Handwritten digits")
plot.save("digits.png")
