"""What the command says on stderr: errors, warnings and progress."""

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
    """Print bad input's cause and any warning as plain lines, with no traceback."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        click.echo(f"Warning: {_explain(message)}", err=True)

    with warnings.catch_warnings():
        warnings.showwarning = show
        try:
            yield
        except BrokenPipeError:  # click ends quietly when the reader of stdout has gone
            raise
        except (ValueError, TypeError, OSError, ImportError) as error:
            raise click.ClickException(_explain(error)) from error
        except MemoryError as error:
            raise click.ClickException(f"There is not enough memory. {error}") from error


def _explain(message: Exception | str) -> str:
    text = escape_controls(str(message))
    return f"{text}\n{_AS_OPTIONS}" if "=" in text else text


class Progress:
    """Says how far a read has come, once it has taken long enough for someone to wonder."""

    PATIENCE = 1.0  # seconds

    def __init__(self, name: str) -> None:
        self._name, self._shown = name, ""
        self._due = time.monotonic() + self.PATIENCE

    def __call__(self, rows: int, share: float) -> None:
        if time.monotonic() < self._due:
            return
        line = f"Reading {self._name}: {rows:,} rows" + (f" ({share:.0%})" if share else "")
        # A terminal's line is rewritten often; a log gets a new one now and then.
        if sys.stderr.isatty():
            click.echo(f"\r{line}", nl=False, err=True)
            self._shown, self._due = line, time.monotonic() + 0.2
        else:
            click.echo(line, err=True)
            self._due = time.monotonic() + 10

    def close(self) -> None:
        """Wipe the line, if one is showing."""
        if self._shown:
            click.echo(f"\r{' ' * len(self._shown)}\r", nl=False, err=True)
