"""Write a file atomically: whole, or not at all."""

import errno
import os
import shutil
import stat
from pathlib import Path

_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Write ``data`` to ``path``; if that fails, what was at ``path`` stays as it was."""
    given = Path(os.path.expanduser(path))  # unlike Path's, it leaves an unknown ~user as it is
    if given.is_dir():
        raise IsADirectoryError(f"{given} is a folder. Give the name of a file inside it.")
    if given.exists() and not given.is_file():  # a pipe or a device is written, never replaced
        given.write_bytes(data)
        return
    target = given.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {given.parent} does not exist. Create it first.")
    # Replacing needs only the folder's permission, so the file's own is checked here.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & _WRITABLE):
        raise PermissionError(
            errno.EACCES, "The file is read-only. Allow writing, or use another name", str(given)
        )
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
