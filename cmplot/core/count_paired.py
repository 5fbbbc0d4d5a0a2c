"""The former home of `compare`."""

from cmplot.core.count import compare, from_triples

__all__ = ["compare", "from_triples"]
