"""Open a file as text, perhaps compressed, and read lines of a bounded length."""

import codecs
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from lzma import LZMAError
from pathlib import Path
from typing import IO

MAX_LINE = 4_000_000  # characters
ROW_BLOCK = 1 << 14  # characters; the rows of a larger one would keep the garbage collector busy
_PACKERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


@dataclass(frozen=True)
class TextFile:
    """A file of text that can be opened any number of times."""

    path: Path
    encoding: str | None = None

    @property
    def suffix(self) -> str:
        """The extension that names the format, beneath that of any compression."""
        packed = self.path.suffix.lower() in _PACKERS
        return Path(self.path.stem if packed else self.path).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[tuple[IO[str], Callable[[], float]]]:
        """Give the text, and a function that says what share of the file has been read."""
        packer, size = _PACKERS.get(self.path.suffix.lower()), self.path.stat().st_size
        with self.path.open("rb") as raw:
            try:
                is_utf8 = codecs.lookup(self.encoding or "utf-8").name == "utf-8"
                stream = import_module(packer).open(raw) if packer else raw
                text = io.TextIOWrapper(stream, "utf-8-sig" if is_utf8 else self.encoding)
            except LookupError:
                raise ValueError(
                    f'encoding={self.encoding!r} is not known. Name one such as "cp1252".'
                ) from None
            try:
                with text:
                    yield text, lambda: raw.tell() / size
            except UnicodeDecodeError as error:
                raise self._ask_for_encoding(error) from None
            except (OSError, EOFError, zlib.error, LZMAError) as error:
                raise ValueError(
                    f"It cannot be read as a {packer or 'text'} file ({error}). Save it again, or "
                    "correct its extension."
                ) from error

    def read(self, characters: int = -1) -> str:
        """Give the text, or its start."""
        with self.open() as (text, _):
            return text.read(characters)

    def read_lines(self) -> Iterator[str]:
        """Yield the lines, without their ends."""
        with self.open() as (text, _):
            while block := read_block(text, ROW_BLOCK):
                yield from to_lines(block)

    def _ask_for_encoding(self, error: UnicodeDecodeError) -> ValueError:
        near = error.object[max(error.start - 15, 0) : error.end + 15]
        likely = (
            'encoding="utf-16", which its first bytes suggest'
            if error.object.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            else 'such as encoding="cp1252" (Western European), "cp1250" (Central European), '
            '"cp1251" (Cyrillic), "cp1254" (Turkish), "cp932" (Japanese), "cp949" (Korean), '
            '"gb18030" or "big5" (Chinese)'
        )
        return ValueError(
            f"It is not {self.encoding or 'UTF-8'} text, near {near!r}. Save it as UTF-8, or name "
            f"its encoding, {likely}."
        )


def read_block(text: IO[str], least: int) -> str:
    """Take so many characters and the rest of their last line."""
    block = text.read(least) + text.readline(MAX_LINE + 1)
    if len(block) > MAX_LINE and len(to_lines(block)[-1]) > MAX_LINE:
        raise ValueError(
            f"It has a line of more than {MAX_LINE:,} characters, which is the limit. Save one "
            "row a line, or correct its extension."
        )
    return block


def to_lines(block: str) -> list[str]:
    """Give the lines of a block, without their ends."""
    return block.removesuffix("\n").split("\n")
