"""Metrics of one or several matrices, as a DataFrame, plain text, Markdown or LaTeX.

`metrics` resolves what the user asked for, with `sources` for their own values. `results` computes
it for a matrix or a dict of them (`stacked` is its fast path), and `changes` for a model before and
after. `notes` records what a reader must be told about those numbers. Figures use all of these too.

`frame` then makes a DataFrame. Or `printed` rounds the numbers and words the headings, and `text`
or `latex` lays them out.
"""
