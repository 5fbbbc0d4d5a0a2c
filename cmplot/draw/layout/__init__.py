"""Compute where every part of a figure goes, for one size of matrix and one size of text.

`figure.lay_out_figure` takes a `Context` (the spec, the style, the user's edits, the space and the
choices being tried) and returns a `Layout` of rectangles and positioned strings. `sizing` calls it
repeatedly to find the best choices, and `panels` moves the artists to the result.

These are pure functions that never touch an artist. Lengths are in points and y increases
downward, from the top left corner of the first matrix. An em is the font size in use.
"""
