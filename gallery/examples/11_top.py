"""Which mistakes should I fix first?

The largest cells off the diagonal, and how much of all the errors they make up.
"""

from pathlib import Path

from cmplot import plot_top_confusions, read

DATA = Path(__file__).parents[1] / "data"

cm = read(DATA / "digits.csv", classes=(DATA / "digit_names.txt").read_text().split())
plot = plot_top_confusions(cm, n=10)
plot.save("top.png")
