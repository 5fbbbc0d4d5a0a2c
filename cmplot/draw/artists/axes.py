"""Moved to `cmplot.draw.internals.axes`."""

from cmplot.draw.internals.axes import QuickAxes

__all__ = ["QuickAxes"]
