"""Create the artists of each part of a figure, and keep them in step with its layout.

`figure.FigurePanels` owns all the other panels. A panel creates its artists once, reports the
user's edits in ``read_edits``, and applies a layout in ``update``. It sets properties through
`defaults.set_defaults`, so that a new layout never undoes an edit.
"""
