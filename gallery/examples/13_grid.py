"""How do my models compare?

One colour scale, one font size, and the shared labels drawn once.
"""

from pathlib import Path

import pandas as pd

from cmplot import confusion_matrix, plot_grid

DATA = Path(__file__).parents[1] / "data"

table = pd.read_csv(DATA / "digits_models.csv")
models = {name: confusion_matrix(table["actual"], table[name]) for name in table.columns[2:]}
plot = plot_grid(models, metrics=True, width="ieee-full")
plot.save("grid.png")
