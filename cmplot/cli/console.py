"""Write to the terminal: results to stdout, and errors, warnings and progress to stderr."""

import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import click

from cmplot.utils.messages import escape_controls

_AS_OPTIONS = "(As an option, name=value is --name value, and name=False is --no-name.)"


@contextmanager
def plain_messages() -> Iterator[None]:
    """Print errors that bad input causes, and all warnings, as plain lines with no traceback."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        click.echo(f"Warning: {_format_message(message)}", err=True)

    with warnings.catch_warnings():
        warnings.showwarning = show
        try:
            yield
        except BrokenPipeError:  # click exits quietly when the reader of stdout has gone
            raise
        except (ValueError, TypeError, OSError, ImportError) as error:
            raise click.ClickException(_format_message(error)) from error
        except MemoryError as error:
            raise click.ClickException(f"There is not enough memory. {error}") from error


def _format_message(message: Exception | str) -> str:
    text = escape_controls(str(message))
    return f"{text}\n{_AS_OPTIONS}" if "=" in text else text


def write_stdout(text: str) -> None:
    """Print a result, or raise OSError if it cannot be delivered."""
    if sys.stdout is None:
        raise OSError("Standard output is closed. Write the table to a file with -o.")
    try:
        # Windows gives a pipe a code page that has no κ, so anything but a terminal gets UTF-8.
        click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)
    except OSError:
        # Python flushes stdout again at exit, which would report the same error a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def inform(line: str) -> None:
    """Print a line of information on stderr."""
    click.echo(escape_controls(line), err=True)


class Progress:
    """Reports how much of a file has been read, once that has taken noticeably long."""

    PATIENCE = 1.0  # seconds

    def __init__(self, name: str) -> None:
        self._name, self._visible_line = escape_controls(name), ""
        self._next_time = time.monotonic() + self.PATIENCE

    def __call__(self, rows: int, share: float) -> None:
        if time.monotonic() < self._next_time or sys.stderr is None:
            return
        line = f"Reading {self._name}: {rows:,} rows" + (f" ({share:.0%})" if share else "")
        # A terminal's line is rewritten often. A log gets a new line now and then.
        if sys.stderr.isatty():
            click.echo(f"\r{line}", nl=False, err=True)
            self._visible_line, self._next_time = line, time.monotonic() + 0.2
        else:
            click.echo(line, err=True)
            self._next_time = time.monotonic() + 10

    def close(self) -> None:
        """Erase the line, if one is visible."""
        if self._visible_line:
            click.echo(f"\r{' ' * len(self._visible_line)}\r", nl=False, err=True)
