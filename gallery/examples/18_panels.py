"""Can it be one panel among my own?

Each panel stays within its share of the figure, takes your font sizes, and lines up with the rest.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from cmplot import confusion_matrix, plot_confusion_matrix, plot_outcomes, plot_top_confusions

DATA = Path(__file__).parents[1] / "data"

tumours, digits = pd.read_csv(DATA / "tumours.csv"), pd.read_csv(DATA / "digits.csv")
names = ["benign", "malignant"]
screening = confusion_matrix(tumours["actual"], tumours["score"], names, threshold=0.5)
reading = confusion_matrix(digits["actual"], digits["predicted"])
shapes = {"loops": [0, 6, 8, 9], "curves": [2, 3, 5], "strokes": [1, 4, 7]}
by_shape = reading.merge({digit: shape for shape in shapes for digit in shapes[shape]})

thresholds = np.linspace(0, 1, 101)
is_flagged = tumours["score"].to_numpy() > thresholds[:, None]
sensitivity = is_flagged[:, tumours["actual"] == 1].mean(axis=1)
specificity = 1 - is_flagged[:, tumours["actual"] == 0].mean(axis=1)

with plt.rc_context({"font.size": 7, "axes.titlesize": 7}):
    figure, axes = plt.subplots(2, 3, figsize=(183 / 25.4, 120 / 25.4), layout="constrained")
    a, b, c, d, e, f = axes.flat
    a.plot(1 - specificity, sensitivity)
    a.set(title="Tumours: ROC curve", xlabel="False positive rate", ylabel="Sensitivity")
    b.plot(thresholds, sensitivity, label="Sensitivity")
    b.plot(thresholds, specificity, label="Specificity")
    b.set(title="Tumours: choice of threshold", xlabel="Threshold", ylabel="Rate")
    b.legend(frameon=False)
    # The caption of a paper says what the footnotes would.
    plot_outcomes(screening, "malignant", title="Tumours: threshold 0.5", notes=False, ax=c)
    plot_confusion_matrix(reading, title="Digits", notes=False, ax=d)
    plot_confusion_matrix(by_shape, title="Digits, grouped by shape", notes=False, ax=e)
    plot = plot_top_confusions(reading, 10, title="Digits: most frequent errors", notes=False, ax=f)
    for ax, letter in zip(axes.flat, "abcdef", strict=True):
        ax.set_title(letter, loc="left", fontsize=8, fontweight="bold")
    plot.save("panels.png")
