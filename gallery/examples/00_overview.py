"""What does it draw that other tools do not?

Metrics on the matrix, hundreds of classes with their worst confusions named, and a paired test.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from cmplot import compare, plot_confusion_matrix, plot_difference, read

DATA = Path(__file__).parents[1] / "data"

names = (DATA / "digit_names.txt").read_text().split()
table = pd.read_csv(DATA / "digits_models.csv")
models = compare(table["actual"], table["naive Bayes"], table["nearest centroid"])

with plt.rc_context({"font.size": 9}):
    figure = plt.figure(figsize=(12.5, 4.3), layout="constrained")
    left, middle, right = (part.subplots() for part in figure.subfigures(1, 3))
    digits = read(DATA / "digits.csv", classes=names)
    plot_confusion_matrix(
        digits, metrics=True, colorbar=False, notes=False, title="10 classes", ax=left
    )
    plot_confusion_matrix(read(DATA / "glyphs.csv"), title="275 classes", ax=middle)
    plot = plot_difference(models, title="Two models on the same items", notes=False, ax=right)
plot.save("overview.png")
