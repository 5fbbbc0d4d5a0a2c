"""Can it be one panel among my own?

The matrix is the Axes that you pass, so it lines up, and its parts are yours to edit.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from cmplot import confusion_matrix, plot_confusion_matrix

DATA = Path(__file__).parents[1] / "data"

table = pd.read_csv(DATA / "tumours.csv")
cuts = np.linspace(0, 1, 101)
called = table["score"].to_numpy() > cuts[:, None]
is_ill = table["actual"].to_numpy() == 1

figure, (curve, *axes) = plt.subplots(1, 3, figsize=(10, 2.9), layout="constrained")
curve.plot(cuts, called[:, is_ill].mean(axis=1), label="Sensitivity")
curve.plot(cuts, 1 - called[:, ~is_ill].mean(axis=1), label="Specificity")
curve.set(xlabel="Threshold", ylabel="Rate")
curve.legend(frameon=False, loc="lower center")
for ax, cut in zip(axes, (0.2, 0.5), strict=True):
    cm = confusion_matrix(table["actual"], table["score"], ["benign", "malignant"], threshold=cut)
    plot = plot_confusion_matrix(cm, vmax=350, colorbar=False, title=f"Threshold {cut}", ax=ax)
    plt.setp(plot.texts.diagonal(), fontweight="bold")
figure.colorbar(plot.image, ax=axes, label="Tumours")
for ax, letter in zip((curve, *axes), "abc", strict=True):
    ax.set_title(letter, loc="left", fontweight="bold")
plot.save("panels.png")
