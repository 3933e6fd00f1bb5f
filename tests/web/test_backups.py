"""Backups, automatic copies, and the check of the originals."""

import io
import shutil
import tarfile
from datetime import timedelta
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from django.conf import settings as django_settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from archive import DATABASE
from archive.commands import main
from archive.keeping import backup_files, copies, postgres, restoring
from archive.keeping.backing_up import back_up, last_backup
from archive.models import Answer, Page, Upload, User
from recognition.errors import InputError

from .building import make_batch
from .keeping import all_files, all_rows, embedded, usernames, work_on
from .old_data import ARCHIVES, unpack


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, django_db_setup, django_db_blocker):
    """A small embedded installation, migrated once."""
    folder = unpack(ARCHIVES[-1], tmp_path_factory.mktemp("prepared"))
    with django_db_blocker.unblock(), embedded(folder / "data"):
        call_command("migrate", verbosity=0)
    shutil.rmtree(folder / "data" / "copies", ignore_errors=True)
    return folder


@pytest.fixture
def data(prepared, db, tmp_path, monkeypatch):
    for name in ("KINSCRIBE_DATA", "DJANGO_SETTINGS_MODULE"):
        monkeypatch.setenv(name, "")  # the commands set them
    with embedded(shutil.copytree(prepared / "data", tmp_path / "données 1")) as folder:
        yield folder


@pytest.fixture
def kinscribe(data):
    return lambda *words: CliRunner().invoke(main, [*map(str, words), "--data", str(data)])


def test_every_row_and_file_comes_back_on_either_database(transactional_db, settings, tmp_path):
    archivist = User.objects.create_user("archivist")
    work_on(make_batch(archivist, audit_share=1), archivist)
    before = all_rows(), all_files()
    assert back_up(tmp_path / "backup") == set()
    assert last_backup()

    with embedded(tmp_path / "small"):
        restoring.restore(tmp_path / "backup")
        assert (all_rows(), all_files()) == before
    assert (tmp_path / "small" / "secret-key").read_text() == settings.SECRET_KEY

    call_command("flush", interactive=False)
    settings.DATA, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    restoring.restore(tmp_path / "backup")
    assert (all_rows(), all_files()) == before
    assert User.objects.create_user("next").pk > archivist.pk


def test_every_type_of_column_can_leave_postgresql(db):
    if connection.vendor != "postgresql":
        pytest.skip("needs PostgreSQL")
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT data_type FROM information_schema.columns WHERE table_schema='public'"
        )
        assert {kind for (kind,) in cursor.fetchall()} <= set(postgres.AS_IN_SQLITE)


def test_a_file_replaced_during_a_backup_is_not_missed(data, tmp_path):
    page = Page.objects.last()
    first = page.thumbnail.name

    def meanwhile():
        if page.thumbnail.name == first:
            page.thumbnail.save("turned.jpg", ContentFile(b"turned"))
            default_storage.delete(first)

    assert back_up(tmp_path / "backup", meanwhile) == set()
    files = all_files()
    with embedded(tmp_path / "new"):
        restoring.restore(tmp_path / "backup")
        assert all_files() == files


def test_a_backup_that_fails_leaves_the_last_one(data, tmp_path):
    def fill_the_disk():
        raise OSError("No space left on device")

    target = tmp_path / "backups" / "latest"
    back_up(target)
    whole = target.read_bytes()
    with pytest.raises(OSError, match="No space"):
        back_up(target, fill_the_disk)
    assert [each.read_bytes() for each in target.parent.iterdir()] == [whole]


def test_lost_and_changed_originals_are_named(data, kinscribe, tmp_path):
    assert kinscribe("verify").exit_code == 0
    lost, changed = (upload.file.name for upload in Upload.objects.all())
    default_storage.delete(lost)
    (data / "files" / changed).write_bytes(b"rot")
    checked, saved = kinscribe("verify"), kinscribe("backup", tmp_path / "backup")
    assert checked.exit_code == saved.exit_code == 1
    assert f"{lost} is missing" in checked.stderr and f"{changed} has changed" in checked.stderr
    assert f"{lost} is missing" in saved.stderr and (tmp_path / "backup").exists()


def test_a_backup_replaces_no_other_kind_of_file(data, kinscribe):
    assert "is not a backup" in kinscribe("backup", data / DATABASE).output


def test_a_mistyped_folder_is_not_backed_up(tmp_path):
    words = ["backup", str(tmp_path / "backup"), "--data", str(tmp_path / "typo")]
    said = CliRunner(env={"KINSCRIBE_DATABASE_URL": None}).invoke(main, words).output
    assert "There is no Kinscribe data" in said
    assert not list(tmp_path.iterdir())


def test_a_restore_overwrites_nothing(prepared, kinscribe):
    before = all_rows()
    assert "would overwrite" in kinscribe("restore", prepared / "backup.tar").output
    assert all_rows() == before


def with_member(name, kind=tarfile.REGTYPE):
    def change(whole):
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, "secret-key"
        with tarfile.open(fileobj=io.BytesIO(whole)) as tar:
            second = tar.getmembers()[1].offset
        return whole[:second] + member.tobuf() + whole[second:]

    return change


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda whole: b"", "not a whole Kinscribe backup"),
        (lambda whole: whole[: len(whole) // 2], "not a whole Kinscribe backup"),
        (lambda whole: whole[: whole.rindex(b"SHA256SUMS\0")], "not a whole Kinscribe backup"),
        (lambda whole: whole.replace(b"Scan 1", b"Scan 7"), "originals/.* does not match"),
        (lambda whole: whole.replace(b'{"format":1', b'{"format":9', 1), "later Kinscribe"),
        (with_member("files/extra"), "does not match"),
        (with_member("files/../outside"), "has no place"),
        (with_member("files//outside"), "has no place"),
        (with_member("files/C:outside"), "has no place"),
        (with_member("files/..\\outside"), "has no place"),
        (with_member("files/link", tarfile.SYMTYPE), "not a plain file"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_written(prepared, db, tmp_path, spoil, reason):
    (tmp_path / "bad").write_bytes(spoil((prepared / "backup.tar").read_bytes()))
    with embedded(tmp_path / "new"), pytest.raises(InputError, match=reason):
        restoring.restore(tmp_path / "bad")
    assert {each.name for each in tmp_path.rglob("*")} == {"bad", "new", DATABASE}


def test_a_restore_that_was_cut_short_can_be_run_again(prepared, db, tmp_path):
    def stop():
        raise KeyboardInterrupt

    with embedded(tmp_path):
        with pytest.raises(KeyboardInterrupt):
            restoring.restore(prepared / "backup.tar", stop)
        restoring.restore(prepared / "backup.tar")
        parts = [name for name, _ in backup_files.members(prepared / "backup.tar")]
        assert len([f for f in (tmp_path / "files").rglob("*") if f.is_file()]) == len(parts) - 4


def made(data, kind):
    return sorted((data / "copies").glob(f"{kind}-*"))


def test_one_copy_is_made_on_each_day_of_use_and_seven_are_kept(data, monkeypatch):
    start = timezone.now()
    for day in [0, 0, 1, 2, 3, 4, 5, 6, 20, 20]:
        monkeypatch.setattr(timezone, "now", lambda day=day: start + timedelta(days=day))
        copies.sweep()
    days = [start + timedelta(days=day) for day in [1, 2, 3, 4, 5, 6, 20]]
    assert [each.stem for each in made(data, "nightly")] == [f"nightly-{d:%Y-%m-%d}" for d in days]


def test_a_copy_never_fills_the_disk(data, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    copies.sweep()
    copies.sweep()
    assert not made(data, "nightly")
    assert caplog.text.count("the disk is nearly full") == 1


def test_a_migration_copies_the_database_first(data):
    call_command("migrate", verbosity=0)
    assert not made(data, "before-migration")
    call_command("migrate", "sessions", "zero", verbosity=0)
    [copy] = made(data, "before-migration")
    assert b"django_session" in copy.read_bytes()


def test_the_way_back_from_a_copy_keeps_what_it_replaces(data, kinscribe):
    copies.sweep()
    [copy], before = made(data, "nightly"), usernames()
    connection.close()
    (data / DATABASE).write_bytes(b"damaged")
    assert "add --go-back" in kinscribe("restore", copy).output
    assert "cannot be used" in kinscribe("restore", "--go-back", data / "secret-key").output
    assert kinscribe("restore", "--go-back", copy).exit_code == 0
    assert usernames() == before and Answer.objects.exists()
    assert (made(data, "replaced")[0] / DATABASE).read_bytes() == b"damaged"


def test_the_command_line_appoints_an_operator_and_gives_a_password_link(kinscribe, client):
    said = kinscribe("account", "a1", "--operator", "--password-link").output
    assert User.objects.get(username="a1").is_operator
    assert client.get(said.split(django_settings.PUBLIC_URL)[1].strip()).status_code == 200
