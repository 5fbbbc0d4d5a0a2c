"""Choose the size of the matrices and the text, and which parts to drop, by trying layouts.

`fit.fit_figure` is the entry point. With no limit on the size it uses `natural`. Otherwise
`minimal` finds the layout that keeps the most content, and `search` adds larger text and optional
parts back. Both call `solve` for the largest matrix under given choices, and compare the results
with `score`. Like `layout`, these are pure functions that never touch an artist.
"""
