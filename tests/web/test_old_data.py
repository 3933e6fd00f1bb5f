"""Earlier versions' data opens, later versions' is refused, and both set-ups hold the same."""

import json
import os
import subprocess
import sys

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

from archive.keeping import restoring
from archive.models import Batch, TemplateVersion, User
from recognition.errors import InputError
from recognition.model import MANIFEST, load_model
from recognition.template_files import load_template, read_template

from .building import exported
from .keeping import all_files, all_rows, embedded
from .old_data import ARCHIVES, unpack
from .running import PASSWORD
from .services import own_services  # noqa: F401


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name)
def old(request, tmp_path):
    return unpack(request.param, tmp_path / "old")


def assert_is_as_it_was(old):
    """An export may have gained columns."""
    expected, batch = json.loads((old / "expected.json").read_text()), Batch.objects.get()
    batch.pages.update(stale=True)  # so that the export works the values out afresh
    columns = expected["export"][0]
    assert [{name: row[name] for name in columns} for row in exported(batch)] == expected["export"]
    assert all_files() == expected["files"]
    assert load_template(old / "template.toml") == batch.template.current.definition
    client = Client()
    client.force_login(archivist := User.objects.get(username="archivist"))
    for url in (batch.get_absolute_url(), reverse("releases", args=[batch.pk])):
        assert client.get(url).status_code == 200
    return archivist


def test_there_is_old_data():
    assert ARCHIVES


def test_an_old_data_folder_opens(old, db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    with embedded(old / "data"):
        call_command("migrate", verbosity=0)
        assert assert_is_as_it_was(old).check_password(PASSWORD)


def test_an_old_backup_restores_on_this_database(old, transactional_db, settings, tmp_path):
    settings.DATA, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    restoring.restore(old / "backup.tar")
    assert_is_as_it_was(old)


def kinscribe(*arguments, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("KINSCRIBE_")}
    command = [sys.executable, "-m", "archive", *arguments]
    done = subprocess.run(command, env=inherited | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_the_move_to_postgresql_and_s3_and_back_loses_nothing(own_services, db, tmp_path):  # noqa: F811
    old, large = unpack(ARCHIVES[-1], tmp_path / "old"), ["--data", tmp_path / "large"]
    said = kinscribe("restore", old / "backup.tar", *large, **own_services)
    assert "KINSCRIBE_SECRET_KEY is not this backup's key" in said
    own_services["KINSCRIBE_SECRET_KEY"] = (tmp_path / "large" / "secret-key").read_text()
    assert not (tmp_path / "large" / "files").exists()
    assert "2 original(s) checked, 0 damaged" in kinscribe("verify", *large, **own_services)
    kinscribe("backup", tmp_path / "large.tar", *large, **own_services)

    with embedded(old / "data"):
        call_command("migrate", verbosity=0)
        before = all_files(), {table: len(rows) for table, rows in all_rows().items()}
    with embedded(tmp_path / "small"):
        assert restoring.restore(tmp_path / "large.tar") == (old / "data/secret-key").read_text()
        assert (all_files(), {table: len(rows) for table, rows in all_rows().items()}) == before
        assert_is_as_it_was(old)


def test_a_later_versions_data_folder_is_refused(old, db):
    with embedded(old / "data"), connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO django_migrations VALUES (999, 'archive', '9999_a', '2099-01-01')"
        )
        with pytest.raises(InputError, match="made by a later Kinscribe"):
            call_command("migrate", verbosity=0)


def test_a_later_versions_model_is_refused(tmp_path):
    (tmp_path / MANIFEST).write_text('{"format": 2, "parts": []}')
    with pytest.raises(InputError, match=r"later Kinscribe \(model format 2\)"):
        load_model(tmp_path)


def test_a_later_versions_template_is_refused_as_a_file_and_when_stored():
    with pytest.raises(InputError, match=r"later Kinscribe \(template format 2\)"):
        read_template("later.toml", b"format = 2\nnovelty = true")
    with pytest.raises(InputError, match=r"later Kinscribe \(template format 2\)"):
        assert TemplateVersion(data={"format": 2, "novelty": True}).definition
