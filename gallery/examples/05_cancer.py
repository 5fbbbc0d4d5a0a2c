"""What are my test's sensitivity and specificity?

The four outcomes by name, and each rate with its fraction and interval.
"""

from cmplot import ConfusionMatrix, plot_outcomes

cm = ConfusionMatrix([[50, 10], [15, 25]], ["Cancer", "Healthy"])
plot = plot_outcomes(cm, positive="Cancer", title="Screening test")
plot.save("cancer.png")
