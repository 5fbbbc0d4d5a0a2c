"""How much does it vary between folds?

The mean and standard deviation of each cell.
"""

from pathlib import Path

import pandas as pd

from cmplot import confusion_matrix, plot_folds

DATA = Path(__file__).parents[1] / "data"

table = pd.read_csv(DATA / "digits_models.csv")
folds = [confusion_matrix(f["actual"], f["naive Bayes"]) for _, f in table.groupby("fold")]
plot = plot_folds(folds, title="Handwritten digits")
plot.save("folds.png")
