"""What can I see among hundreds of classes?

Every error stays visible, groups become blocks, and the worst confusions are named.
"""

from pathlib import Path

from cmplot import plot_confusion_matrix, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "glyphs.csv")
scripts = {letter: letter.split()[0] for letter in cm.classes}
plot = plot_confusion_matrix(cm, groups=scripts, metrics=True, title="Letters in unseen fonts")
plot.save("glyphs.png")
