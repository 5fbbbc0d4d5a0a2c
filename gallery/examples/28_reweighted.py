"""What is the PPV where the disease is rare?

A made-up case-control study, reweighted to a prevalence of 2%.
"""

from cmplot import ConfusionMatrix, plot_outcomes

study = ConfusionMatrix([[180, 20], [20, 180]], ["Case", "Control"], positive="Case")
plot = plot_outcomes(study.reweight(0.02), title="Screening test")
plot.save("reweighted.png")
