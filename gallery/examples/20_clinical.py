"""Can the test's result be on the rows, as clinicians print it?

A made-up test, transposed, with its totals. An indeterminate result counts against it.
"""

from cmplot import ConfusionMatrix, plot_confusion_matrix

counts = [[80, 8, 12], [10, 170, 20]]
cm = ConfusionMatrix(counts, ["Positive", "Negative", "Indeterminate"], abstain="Indeterminate")
plot = plot_confusion_matrix(
    cm,
    metrics=["support", "predicted_count", "recall", "precision"],
    transpose=True,
    aspect=0.5,
    xlabel="Reference standard",
    ylabel="Test result",
    words={"Total predicted": "Total"},
    title=None,
    width="nature",
)
plot.save("clinical.png")
