"""What if each person contributes many items?

Simulated sleep stages of 20 people. The intervals treat people, not epochs, as independent.
"""

import numpy as np

from cmplot import confusion_matrix, plot_metrics

rng = np.random.default_rng(0)
person = np.repeat(np.arange(20), 900)
actual = rng.choice(5, person.size, p=[0.2, 0.07, 0.43, 0.13, 0.17])
skill = np.array([2.2, 0.1, 1.8, 1.6, 1.4]) + rng.normal(0, 0.7, (20, 5))
is_right = rng.logistic(size=person.size) < skill[person, actual]
predicted = np.where(is_right, actual, (actual + rng.integers(1, 5, person.size)) % 5)

cm = confusion_matrix(actual, predicted, ["Wake", "N1", "N2", "N3", "REM"], subject=person)
plot = plot_metrics(cm, ["recall", "precision", "kappa"], width="ieee-full", title="Sleep stages")
plot.save("subjects.png")
