"""Turn a file or a data frame into a confusion matrix.

`reading.read` asks `formats` to open a file as a `source.Source`: rows of cells, whatever the
format (`csv`, `records` for JSON, `printed`, and `text` beneath them). A source holds either

- a ready matrix, which `matrix` cuts out of the rows and `cmplot.core.crosstab` interprets; or
- one item a row. Then `columns` chooses the columns, and `predictions` adds up equal rows a batch
  at a time, with `cells` and `labels` converting text to numbers and labels.

`frames.from_frame` has the frame's own engine add up equal rows instead. Both pass the distinct
rows to `counting`, which calls the core. Whether two labels are the same is decided there.
"""
