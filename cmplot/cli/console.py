"""What the command says on stderr: errors, warnings and progress."""

import re
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import click

# Mends that are written in Python, and what to type in their place.
_MENDS = {
    r"ConfusionMatrix\(table, (\w+=\"\w+\")\)": r"\1",
    r"ConfusionMatrix\(table, classes\)": "give each file a header",
    r"write a mapping, such as classes=\{.*\}|pass \{label: name\}": (
        "give classes= a JSON file of labels and names"
    ),
    r" If a class never occurred, count with confusion_matrix.*": "",
    r"\b(in|to) classes\b(?!=)": r"\1 classes=",
    r"(?:^|(?<=: ))(classes|threshold|focus)(?= (?:has|is|must|chooses|needs) )": r"\1=",
    r"\buse focus\b": "use focus=",
}
_ARGUMENT = re.compile(r"""(?<![\w'"(])(\w+)=("[^"]*"|'[^']*'|[\w.]*\w)?(?![{\[(])""")


def as_flags(message: str, command: click.Command) -> str:
    """Spell the library's arguments in a message as this command's options."""
    known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}

    def spell(found: re.Match[str]) -> str:
        name, value = found[1].replace("_", "-"), found[2]
        if value == "False" and f"--no-{name}" in known:
            return f"--no-{name}"
        if f"--{name}" not in known:
            return found[0]
        return f"--{name} {value}" if value else f"--{name}"

    for python, typed in _MENDS.items():
        message = re.sub(python, typed, message)
    return _ARGUMENT.sub(spell, message)


@contextmanager
def plain_messages() -> Iterator[None]:
    """Print bad input's cause and any warning as a plain line, with no traceback."""
    command = click.get_current_context().command

    def show(message: Warning | str, *_: object, **__: object) -> None:
        click.echo(f"Warning: {as_flags(str(message), command)}", err=True)

    with warnings.catch_warnings():
        warnings.showwarning = show
        try:
            yield
        except BrokenPipeError:  # click ends quietly when the reader of stdout has gone
            raise
        except (ValueError, TypeError, OSError, ImportError) as error:
            raise click.ClickException(as_flags(str(error), command)) from error
        except MemoryError as error:
            raise click.ClickException(f"There is not enough memory. {error}") from error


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
