"""Turn labels into a `ConfusionMatrix`, and rearrange, add and store matrices. Needs only numpy.

Counting has three steps, which `count` runs in order:

1. `items` encodes each argument as integer codes and their labels. `shapes` first flattens masks
   and reduces scores, and `encode` handles each kind of column.
2. `choose` picks the classes from the labels that occur. It is a pure function.
3. `count` adds each item to its cell.

`batches` caches the first two steps for the small batches of a loop.

A table that is already counted goes through `crosstab` and `ready` instead. Either way, a matrix
holds its cells and a `Schema`: the classes, the shape of the table, and how labels were read.
Every rearrangement is a new schema and a new position for each old class (`rearrange`).

`labels` alone decides when two labels are the same, and `thresholds` what a threshold does.
"""
