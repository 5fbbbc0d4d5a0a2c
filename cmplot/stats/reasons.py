"""Why an interval or a p-value is withheld."""

from typing import NamedTuple

from cmplot.stats.normalization import MEANINGS, ValueKind

# The fewest subjects for an interval: in all, and with items of the class in question. Fewer show
# too little of how subjects vary. docs/coverage.md has simulations down to these limits.
MIN_SUBJECTS = 5
MIN_CLASS_SUBJECTS = 3


class Reason(NamedTuple):
    """A reason in two lengths: a short phrase, and a full message with the fix."""

    note: str
    message: str


COUNT = Reason("it is a count", "{name} is a count, and only rates have intervals.")
NO_DIAGONAL = Reason(
    "no cell is correct", "No class is both a row and a column, so no cell is correct."
)
RATES = Reason(
    "the table holds rates, not counts", "An interval needs counts, and this matrix holds {values}."
)
WEIGHTED = Reason(
    "the counts are weighted",
    "An interval or a p-value needs counts without the weights, and this matrix is weighted.",
)
DEPENDENT = Reason(
    "the items are not independent",
    "The items are pixels or tokens, which are not independent. For intervals and p-values, pass "
    "subject= with one id for each image or sentence.",
)
UNORDERED = Reason(
    "the classes have no stated order",
    "{name} depends on the order of the classes, but none was stated and the labels are not "
    "evenly spaced numbers. Pass classes= with the whole scale from lowest to highest, including "
    "any grade that never occurs.",
)
SMALL_CLASSES = Reason(
    "too few items in a class",
    "Too many classes have too few items for the interval of this average to hold.",
)
SMALL_STRATA = Reason(
    "too few items in a stratum",
    "Much of the population is in classes of which only one or two items were sampled, which is "
    "too few for an interval. Sample more of them, or merge classes before reweighting.",
)
FEW_SUBJECTS = Reason(
    "too few subjects",
    f"There are too few subjects ({{n_subjects}}): an interval or a p-value needs {MIN_SUBJECTS}.",
)
FEW_SUBJECTS_IN_CLASS = Reason(
    "too few subjects in a class",
    "A class that {name} depends on occurs in too few subjects: an interval or a p-value needs "
    f"{MIN_CLASS_SUBJECTS}. Merge rare classes, or use an overall metric such as accuracy.",
)
MERGED_STRATA = Reason(
    "classes were merged after reweighting",
    "With subjects, a reweighted matrix has no intervals once its classes are merged or focused. "
    "Read the intervals from the matrix that reweight returned.",
)


def explain(reason: Reason, name: str, values: ValueKind, n_subjects: int | None) -> str:
    """Return the message of a reason, for one metric of one matrix."""
    return reason.message.format(name=name, values=MEANINGS[values], n_subjects=n_subjects)
