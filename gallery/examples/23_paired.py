"""Is the difference between two models real?

Counted on the same items, it has an interval and McNemar's test.
"""

from pathlib import Path

import pandas as pd

from cmplot import compare, plot_difference

DATA = Path(__file__).parents[1] / "data"

table = pd.read_csv(DATA / "digits_models.csv")
models = compare(table["actual"], table["naive Bayes"], table["decision tree"])
plot = plot_difference(models, width="ieee", title="From naive Bayes to a decision tree")
plot.save("paired.png")
