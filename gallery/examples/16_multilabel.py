"""What if an item has several labels?

One small matrix for each label: here, the traits of the actual and the predicted digit.
"""

from pathlib import Path

import pandas as pd

from cmplot import multilabel_confusion_matrices, plot_grid

DATA = Path(__file__).parents[1] / "data"

TRAITS = {
    "even": {0, 2, 4, 6, 8},
    "prime": {2, 3, 5, 7},
    "square": {0, 1, 4, 9},
    "looped": {0, 6, 8, 9},
}

table = pd.read_csv(DATA / "digits.csv")
traits = table.map(lambda digit: {name for name in TRAITS if digit in TRAITS[name]})
labels = multilabel_confusion_matrices(list(traits["actual"]), list(traits["predicted"]))
plot = plot_grid(labels, metrics=True)
plot.save("multilabel.png")
