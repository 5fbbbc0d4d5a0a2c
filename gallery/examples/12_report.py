"""Can I have it all on one page?

The matrix, overall metrics with intervals, the worst confusions and the weakest classes.
"""

from pathlib import Path

from cmplot import plot_report, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "glyphs.csv")
scripts = {letter: letter.split()[0] for letter in cm.classes}
plot = plot_report(cm, groups=scripts, title="Letters in unseen fonts")
plot.save("report.png")
