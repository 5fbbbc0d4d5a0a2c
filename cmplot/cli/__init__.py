"""The ``cmplot`` command."""

from cmplot.cli.commands import main

__all__ = ["main"]
