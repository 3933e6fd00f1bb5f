import errno
import os
import tracemalloc

import pytest
from botocore.exceptions import ClientError, NoCredentialsError
from click import ClickException
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from archive.commands.installation import explained
from archive.jobs.outages import outage_behind
from archive.storage.bucket import BucketStorage
from archive.storage.disk import UNFINISHED, DiskStorage

from .services import own_services  # noqa: F401

MEGABYTE = 1024**2


def bucket(variables, **changes):
    names = {
        "bucket_name": "BUCKET",
        "location": "PREFIX",
        "endpoint_url": "ENDPOINT",
        "region_name": "REGION",
        "access_key": "ACCESS_KEY",
        "secret_key": "SECRET_KEY",
    }
    options = {option: variables[f"KINSCRIBE_S3_{name}"] for option, name in names.items()}
    return BucketStorage(**options | changes)


@pytest.fixture(params=["disk", "bucket"])
def storage(request, tmp_path):
    if request.param == "disk":
        return DiskStorage(tmp_path / "files")
    return bucket(request.getfixturevalue("own_services"))


def test_a_file_keeps_a_free_name_and_never_replaces_another(storage):
    first, second = (storage.save("a/é b.jpg", ContentFile(text)) for text in (b"one", b"two"))
    assert first == "a/é b.jpg"
    assert [storage.open(name).read() for name in (first, second)] == [b"one", b"two"]


def test_two_uploads_of_one_file_at_once_are_not_given_one_name(storage):
    names = {storage.generate_filename("originals/scan.jpg") for _ in range(2)}
    assert len(names) == 2 and all(name.endswith(".jpg") for name in names)


def test_a_big_file_is_not_read_into_memory(storage, tmp_path):
    with (tmp_path / "big").open("w+b") as file:
        file.truncate(48 * MEGABYTE)
        name = storage.save("big", File(file))
    tracemalloc.start()
    with storage.open(name) as file:
        size = sum(map(len, file.chunks()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == 48 * MEGABYTE and peak < 24 * MEGABYTE


def test_a_write_that_fails_leaves_nothing(tmp_path):
    class CutShort(ContentFile):
        def chunks(self):
            yield b"half"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError):
        DiskStorage(tmp_path).save("a/scan", CutShort(b""))
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_file_is_on_the_disk_before_it_has_a_name(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(
        os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, (tmp_path / "a").exists()))
    )
    DiskStorage(tmp_path).save("a", ContentFile(b"scan"))
    assert synced[0] == ((tmp_path / "a").stat().st_ino, False)


def test_only_old_drafts_are_cleared(tmp_path):
    (tmp_path / UNFINISHED).mkdir()
    for name in ("old", "new"):
        (tmp_path / UNFINISHED / name).touch()
    os.utime(tmp_path / UNFINISHED / "old", (0, 0))
    DiskStorage(tmp_path).clear_unfinished()
    assert [path.name for path in (tmp_path / UNFINISHED).iterdir()] == ["new"]


def test_a_wrong_key_is_refused_and_is_no_passing_outage(own_services):  # noqa: F811
    with pytest.raises(Exception, match="403|Signature") as refused:
        bucket(own_services, secret_key="wrong").save("a", ContentFile(b"scan"))
    assert outage_behind(refused.value) is None


@pytest.mark.parametrize(
    "error", [NoCredentialsError(), ClientError({"Error": {"Code": "AccessDenied"}}, "GetObject")]
)
def test_a_command_says_why_the_bucket_failed(error):
    words = "No backup was made: .*(credentials|AccessDenied)"
    with pytest.raises(ClickException, match=words), explained("No backup was made"):
        raise error


def test_another_machine_fetches_a_learnt_model_once(collection, settings, tmp_path):
    lesson = collection.learnt_models.create(answers=0)
    (lesson.folder / "vocabulary").mkdir(parents=True, exist_ok=True)
    (lesson.folder / "vocabulary" / "names").write_text("Abel")
    lesson.store()
    settings.DATA = tmp_path

    fetched = lesson.fetch()
    default_storage.delete(lesson.file.name)

    assert fetched == lesson.fetch() and fetched.is_relative_to(tmp_path)
    assert (fetched / "vocabulary" / "names").read_text() == "Abel"
