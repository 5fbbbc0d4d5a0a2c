"""The table of metrics, their formulas and their intervals."""
