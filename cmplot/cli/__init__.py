"""The ``cmplot`` command.

`flags` declares the options, and `parsing` converts their text to values. A command in `commands`
hands them to `inputs`, which reads the files, and `arranging`, which merges, reweights and orders
the classes. It then calls a figure function, or formats a table with `output`. `option_files`
reads the small files that options name, and `console` writes everything that goes to stderr.
"""

from cmplot.cli.commands import main

__all__ = ["main"]
