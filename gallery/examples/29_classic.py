"""Can I have the classic look?

One matplotlib or seaborn palette, with `normalize=False`, colours the counts on a linear scale.
"""

from cmplot import plot_confusion_matrix

counts = [[13, 0, 0], [0, 10, 6], [0, 0, 9]]
plot = plot_confusion_matrix(counts, ["oak", "ash", "elm"], cmap="Blues", normalize=False)
plot.save("classic.png")
