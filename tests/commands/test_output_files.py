import os
from pathlib import Path

import pytest

from archive.commands.output import replacing
from recognition.errors import InputError


@pytest.fixture
def old(tmp_path):
    (tmp_path / "records.csv").write_text("old")
    return tmp_path / "records.csv"


def test_an_interrupted_write_leaves_only_the_old_file(old):
    with pytest.raises(KeyboardInterrupt), replacing(old) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


def test_work_is_kept_when_the_old_file_is_locked(old, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match="the new file is") as error, replacing(old) as file:
        file.write("new")
    assert Path(str(error.value).split("the new file is ")[1]).read_text() == "new"
    assert old.read_text() == "old"


def test_a_place_that_cannot_be_written_is_an_error_before_the_work(old):
    with pytest.raises(InputError, match="cannot be written"), replacing(old / "records.csv"):
        pytest.fail("the work was started")


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_private_file_stays_private(old):
    old.chmod(0o600)
    with replacing(old) as file:
        file.write("new")
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o600)
