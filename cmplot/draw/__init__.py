"""Turn a spec of what to show into ordinary matplotlib artists, fitted to the available space.

A figure passes through these parts in order:

- `spec` describes it, with no fonts or sizes, and `style` reads those from rcParams.
- `layout` computes rectangles for one choice of sizes, with strings measured by `text`.
- `sizing` searches for the best such choice.
- `panels` creates the artists, including the few subclasses in `artists`, and positions them.
- `placing` repeats the last three steps before a draw, if the space or the edits have changed.

`drawing` is the entry point and returns a `Plot`. `internals` holds every use of undocumented
matplotlib.
"""
