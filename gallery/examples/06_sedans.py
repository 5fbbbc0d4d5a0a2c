"""Can I choose the rates, and fit them in a column?

Any metric can stand in the panel. In a narrow figure, the panel moves below.
"""

from cmplot import ConfusionMatrix, plot_outcomes

cm = ConfusionMatrix([[4252, 875], [421, 4706]], ["Non-sedan", "Sedan"])
rates = ["accuracy", "recall", "precision", "specificity", "fpr", "fnr"]
plot = plot_outcomes(cm, "Sedan", metrics=rates, width="nature", title="Finding sedans")
plot.save("sedans.png")
