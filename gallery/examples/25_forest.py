"""Which model is best, and how sure is that?

A forest plot has a row for each result, with its value and interval on shared axes.
"""

from pathlib import Path

import pandas as pd

from cmplot import confusion_matrix, plot_metrics

DATA = Path(__file__).parents[1] / "data"

table = pd.read_csv(DATA / "digits_models.csv")
models = {name: confusion_matrix(table["actual"], table[name]) for name in table.columns[2:]}
plot = plot_metrics(models, ["accuracy", "macro_f1"], width="ieee-full")
plot.save("forest.png")
