"""Turn a file or a data frame into a confusion matrix.

`reading.read` asks `formats` to open a file as a `source.Source`: rows of cells, whatever the
format (`csv` and, for JSON, `records`, both on top of `text`). A source holds either

- a ready matrix, which `matrix` cuts out of the rows and `cmplot.core.crosstab` interprets; or
- one item a row. Then `columns` chooses the columns, `tally` adds up equal rows a batch at a
  time, and `predictions` checks the distinct rows, with `cells` converting text to labels.

`frames.from_frame` has the frame's own engine add up equal rows instead. Both pass the distinct
rows to `counting`, which calls the core. Whether two labels are the same is decided there.
"""
