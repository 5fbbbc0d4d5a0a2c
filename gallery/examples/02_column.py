"""How do I fit it into one column of a paper?

The file is exactly as wide as the venue's column, and no text is under 6 pt.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "digits.csv", classes=(DATA / "digit_names.txt").read_text().split())
plot = plot_confusion_matrix(cm, normalize=True, metrics=True, width="ieee", title=None)
plot.save("column.png")
