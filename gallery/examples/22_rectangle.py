"""What if the rows and the columns are different things?

Made-up species against cluster ids: a plain rectangle, with no diagonal and no accuracy.
"""

import pandas as pd

from cmplot import plot_confusion_matrix

counts = [[48, 0, 2, 0, 0, 0], [0, 27, 0, 19, 4, 0], [0, 3, 1, 0, 22, 24]]
table = pd.DataFrame(counts, index=["oak", "ash", "elm"], columns=range(1, 7))
plot = plot_confusion_matrix(table, title=None, xlabel="Cluster", ylabel="Species")
plot.save("rectangle.png")
