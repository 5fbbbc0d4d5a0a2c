"""The former home of `cmplot.core.thresholds`."""

from cmplot.core.thresholds import check_threshold, find_score_type, round_threshold

__all__ = ["check_threshold", "find_score_type", "round_threshold"]
