import errno
import os

import pytest

from sim.errors import BadInput
from sim.files.atomic import write_atomically


def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_atomically(link, "né\r\n")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == ("né\r\n".encode(), 0o640)
    assert link.is_symlink()


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left on device"), BadInput), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_changes_nothing(tmp_path, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    target = tmp_path / "file"
    target.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_atomically(target, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_what_is_not_a_file_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path, cause in [(tmp_path / "pipe", "ordinary"), (tmp_path, "ordinary"), (tmp_path / "no/x", "no folder")]:
        with pytest.raises(BadInput, match=cause):
            write_atomically(path, "text")
