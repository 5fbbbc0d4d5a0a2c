"""Metrics of one or several matrices, as a DataFrame, plain text, Markdown or LaTeX.

`metrics` resolves what the user asked for. `results` computes it for a matrix or a dict of them,
`changes` for a model before and after, and `notes` records what a reader must be told about those
numbers. Figures use these modules too. (`stacked` is a fast path for `results`.)
`frame` then makes a DataFrame. `printed` rounds the
numbers and words the headings, and `text` or `latex` lays them out.
"""
