"""Can I look closely at the worst few?

The rest become one row and column, so recall, precision and accuracy stay true.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "glyphs.csv")
plot = plot_confusion_matrix(cm.focus(12), metrics=True, title="The most confused letters")
plot.save("focus.png")
