"""Open a file as text, whatever its compression and encoding."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO

from cmplot.io.source import damage

_PACKERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
# What Excel, Notepad and PowerShell write. The other Latin code pages are left out: on a few words,
# they are taken in place of cp1252, and bœuf becomes bśuf.
_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "cp1252",
    "cp1251",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp932",
    "cp949",
    "gb18030",
)


class TextFile:
    """A file of text, perhaps compressed, that can be opened any number of times."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self._path, self._size = path, path.stat().st_size
        self._packer = _PACKERS.get(path.suffix.lower())
        self.suffix = Path(path.stem if self._packer else path).suffix.lower()
        if encoding is None:
            import chardet

            with self._bytes() as (stream, _):
                found = chardet.detect(
                    stream.read(200_000), include_encodings=_ENCODINGS, no_match_encoding="ascii"
                )
            # A file that starts as ASCII may go on as UTF-8.
            encoding = (found["encoding"] or "ascii").replace("ascii", "utf-8")
        self.encoding = encoding

    @contextmanager
    def _bytes(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        with self._path.open("rb") as raw:
            if self._packer is None:
                yield raw, raw
                return
            with damage(f"a {self._packer} file"), import_module(self._packer).open(raw) as stream:
                yield stream, raw

    @contextmanager
    def open(self) -> Iterator[tuple[IO[str], IO[bytes]]]:
        """Give the text, and the file beneath it, whose position shows the progress."""
        with self._bytes() as (stream, raw):
            try:
                text = io.TextIOWrapper(stream, self.encoding, newline="")
            except LookupError:
                raise ValueError(
                    f'encoding={self.encoding!r} is not known. Name one such as "cp1252".'
                ) from None
            try:
                with text:
                    yield text, raw
            except UnicodeDecodeError as error:
                near = error.object[max(error.start - 15, 0) : error.end + 15]
                raise ValueError(
                    f"It is not {self.encoding} text, near {near!r}. If it is text, name its "
                    'encoding, such as encoding="cp1252".'
                ) from None

    def read(self, characters: int = -1) -> str:
        """Give the text, or its start."""
        with self.open() as (text, _):
            return text.read(characters).removeprefix("\ufeff")

    def share(self, raw: IO[bytes]) -> float:
        """Give how much of the file has been read."""
        return raw.tell() / self._size
