"""Which of hundreds of classes got worse?

Simulated predictions with two damaged classes. The largest falls are ringed and named.
"""

import numpy as np

from cmplot import compare, plot_difference

rng = np.random.default_rng(0)
actual = np.repeat(np.arange(200), 100)
before = np.where(rng.random(actual.size) < 0.85, actual, rng.integers(0, 200, actual.size))
after = np.where(rng.random(actual.size) < 0.01, rng.integers(0, 200, actual.size), before)
after[(actual == 40) & (rng.random(actual.size) < 0.5)] = 150
after[(actual == 120) & (rng.random(actual.size) < 0.25)] = 65

names = [f"product {i}" for i in range(200)]
plot = plot_difference(compare(actual, before, after, names), width=5.5)
plot.save("regression.png")
