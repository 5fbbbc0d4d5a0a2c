"""What did the new model change?

Blue is always better: more on the diagonal, or fewer off it.
"""

from pathlib import Path

import pandas as pd

from cmplot import confusion_matrix, plot_difference

DATA = Path(__file__).parents[1] / "data"

table = pd.read_csv(DATA / "digits_models.csv")
before = confusion_matrix(table["actual"], table["naive Bayes"])
after = confusion_matrix(table["actual"], table["nearest centroid"])
plot = plot_difference(before, after, title="From naive Bayes to nearest centroid")
plot.save("difference.png")
