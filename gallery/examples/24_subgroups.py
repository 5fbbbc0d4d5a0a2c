"""Does it work as well for every group?

One made-up test at three sites, split by a column. Each has its size, and its intervals.
"""

import pandas as pd

from cmplot import from_frame, plot_grid

counts = {"Rural": [30, 3, 2, 8], "Town": [400, 30, 20, 90], "City": [20000, 900, 264, 1400]}
rows = [(site, at // 2, at % 2, n) for site in counts for at, n in enumerate(counts[site])]
frame = pd.DataFrame(rows, columns=["site", "actual", "predicted", "count"])

sites = from_frame(frame, "actual", "predicted", classes=["well", "ill"], count="count", by="site")
metrics = ["sensitivity", "specificity"]
plot = plot_grid(sites, normalize=True, metrics=metrics, ci=True, width="ieee-full")
plot.save("subgroups.png")
