"""What about a detector's background?

A made-up detector. The background is no class, so no average covers it, and there is no accuracy.
"""

from cmplot import ConfusionMatrix, plot_confusion_matrix

counts = [[90, 4, 1, 10], [3, 60, 2, 14], [0, 1, 35, 9], [12, 7, 5, 0]]
cm = ConfusionMatrix(counts, ["car", "person", "bicycle", "background"])
plot = plot_confusion_matrix(cm, metrics=True, title="Objects in street scenes")
plot.save("detector.png")
