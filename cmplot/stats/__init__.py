"""Metrics, confidence intervals and paired tests, computed from plain numpy arrays.

A table of counts is first reduced to a `tally.Tally`: its diagonal and margins. `catalog` lists
every metric as a function of a tally. Those functions also accept a stack of tallies, so each way
of getting an interval only has to produce such a stack:

- `intervals`: closed formulas, for independent items.
- `bootstrap`: resampled items (from `resampling`), for metrics that have no such formula.
- `subjects`: one subject left out at a time, for items that come in correlated groups.
- `reweighting`: strata redrawn at known shares, for samples that were drawn by class.

`compare` tests two models on the same items, and `reasons` says why a result is withheld. Nothing
here knows about class labels, and scipy is imported only inside the functions that need it.
"""
