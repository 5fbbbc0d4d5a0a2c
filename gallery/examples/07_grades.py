"""With three classes, which cells are the false positives?

It depends on the class. Here is each in turn, drawn into subplots.
"""

import matplotlib.pyplot as plt

from cmplot import ConfusionMatrix, plot_outcomes

cm = ConfusionMatrix([[80, 10, 10], [10, 90, 10], [20, 10, 70]], ["A", "B", "C"])
figure, axes = plt.subplots(3, 1, figsize=(8, 8.4), layout="constrained")
for grade, ax in zip(cm.classes, axes, strict=True):
    plot = plot_outcomes(cm, grade, ax=ax, title=f"Grade {grade}")
plot.save("grades.png")
