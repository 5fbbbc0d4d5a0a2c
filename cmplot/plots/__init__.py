"""The public figures, one to a module.

Each function validates its options into a `Request`, gets its numbers from `cmplot.core` and
`cmplot.tables`, and describes what to show in a `FigureSpec` of values and finished strings.
`cmplot.draw` then lays that out and makes the artists. Nothing here positions or measures text.
"""
