from pathlib import Path

import pytest

from cmplot.utils.files import write_whole


def test_replaces_through_a_link_and_keeps_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_bytes(b"old")
    target.chmod(0o600)
    link.symlink_to(target)
    write_whole(link, b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)
    assert link.is_symlink()


def test_a_full_disk_leaves_the_old_file_and_no_scrap(tmp_path, monkeypatch):
    (path := tmp_path / "file").write_bytes(b"old")

    def half(self, data):
        self.write_text("half")
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(OSError, match="No space"):
        write_whole(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_a_read_only_file_is_not_replaced(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_whole(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
