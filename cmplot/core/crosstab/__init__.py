"""Turn a ready table into counts: the rules for totals, margins, orientation and rates."""
