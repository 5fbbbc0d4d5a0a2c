"""What the names of rows and columns mean."""

from cmplot.core.crosstab.headings import parse_label, parse_labels
from cmplot.core.crosstab.headings import squash_name as name_key

__all__ = ["name_key", "parse_label", "parse_labels"]
