"""The former home of `read_ignore`."""

from cmplot.core.labels import read_ignore

__all__ = ["read_ignore"]
