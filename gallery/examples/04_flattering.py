"""Is 99% accuracy good?

Not for a made-up model that always says no. The summary puts the baseline beside it.
"""

from cmplot import plot_confusion_matrix

plot = plot_confusion_matrix(
    [[990, 0], [10, 0]], ["genuine", "fraud"], metrics=True, title="Fraud alerts"
)
plot.save("flattering.png")
