"""Open a text file, which may be compressed, and read it in blocks of whole lines."""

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
SMALL_BLOCK = 1 << 14  # characters; more rows at once would keep the garbage collector busy
_COMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


@dataclass(frozen=True)
class TextFile:
    """A text file that can be opened any number of times."""

    path: Path
    encoding: str | None = None

    @property
    def suffix(self) -> str:
        """The extension that names the format: ".csv" for "run.csv.gz"."""
        is_compressed = self.path.suffix.lower() in _COMPRESSORS
        return Path(self.path.stem if is_compressed else self.path).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[tuple[IO[str], Callable[[], float]]]:
        """Yield the text stream, and a function that returns the share of the file read so far."""
        compressor, size = _COMPRESSORS.get(self.path.suffix.lower()), self.path.stat().st_size
        with self.path.open("rb") as raw:
            stream = import_module(compressor).open(raw) if compressor else raw
            try:
                is_utf8 = codecs.lookup(self.encoding or "utf-8").name == "utf-8"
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
                    f"It cannot be read as a {compressor or 'text'} file ({error}). Save it again, "
                    "or correct its extension."
                ) from error

    def read(self, size: int = -1) -> str:
        """Return the text, or its first `size` characters."""
        with self.open() as (text, _):
            return text.read(size)

    def _ask_for_encoding(self, error: UnicodeDecodeError) -> ValueError:
        context = error.object[max(error.start - 15, 0) : error.end + 15]
        return ValueError(
            f"It is not {self.encoding or 'UTF-8'} text, near {context!r}. Save it as UTF-8, or "
            'name its encoding, such as encoding="cp1252" (Western European), "utf-16" (Excel\'s '
            'Unicode Text), "cp1250" (Central European), "cp1251" (Cyrillic), "cp1254" (Turkish), '
            '"cp932" (Japanese), "cp949" (Korean), "gb18030" or "big5" (Chinese).'
        )


def read_block(text: IO[str], size: int = 0) -> str:
    """Read `size` characters, and then to the end of the line."""
    start, end = text.read(size), text.readline(MAX_LINE + 1)
    if len(start) - start.rfind("\n") - 1 + len(end.removesuffix("\n")) > MAX_LINE:
        raise ValueError(
            f"It has a line of more than {MAX_LINE:,} characters, which is the limit. Save one "
            "row a line, or correct its extension."
        )
    return start + end


def split_lines(block: str) -> list[str]:
    """Split a block into lines. Unlike `str.splitlines`, only a newline ends one."""
    return block.removesuffix("\n").split("\n")
