"""Phrases for tables of metrics, and for the notes that tables and figures share."""

from cmplot.stats.compare import TEST_NAMES
from cmplot.stats.intervals import METHOD_NAMES

PHRASES = (
    # Headings and row titles
    "Class",
    "Metric",
    "Value",
    "Overall",
    "macro average",
    "weighted average",
    "other",
    "Before",
    "After",
    "Change",
    "{level} interval",
    "p",
    "{low} to {high}",
    "{metric}, {name}",
    "Actual positives",
    "Count",
    "{metric} {value}",
    # What the numbers describe
    "Positive class: {name}",
    "Items gained: {n}",
    "Items lost: {n}",
    "Averages leave out: {names}.",
    "Each result is averaged over its own classes",
    "Undefined values count as 0 in {metrics}",
    "Reweighted to a prevalence of {share}",
    "Reweighted to actual class shares: {shares}",
    "Reweighted to predicted class shares: {shares}",
    "Reweighted to the population's shares of {count} actual classes",
    "Reweighted to the population's shares of {count} predicted classes",
    "{names}: {note}",
    "class {name}",
    "{classes} classes",
    "{count} results",
    # The independent units
    "Items are taken as independent",
    "1 subject",
    "{n} subjects",
    "{low} to {high} subjects each",
    # Intervals
    "{level} {method} intervals",
    "{level} intervals: {method}; {others}",
    "{level} intervals: {methods}.",
    "{method} for {metrics}",
    "the rest",
    *METHOD_NAMES,
    "exact Clopper-Pearson",
    "No interval for {metrics}: too few items in a class",
    "No interval for {metrics}: too few subjects in a class",
    "No interval for {metrics}: too few items in a stratum",
    "No intervals: too few subjects",
    "No intervals: the items are not independent",
    "No intervals: classes were merged after reweighting",
    "Weighted counts have no intervals",
    # Tests
    *(f"p: {name}" for name in TEST_NAMES),
    "{metrics}: p and intervals have Holm's correction over {count} classes",
)
