"""Filling an empty installation from a backup. The database goes last, so it can be run again."""

import tempfile
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection

from archive.keeping import backup_files, postgres, schema, sqlite_files
from archive.keeping.backing_up import Tick
from archive.keeping.originals import checksum
from archive.models import Collection, User
from archive.storage.checksums import digest_of
from recognition.errors import InputError


def restore(source: Path, tick: Tick = lambda: None) -> str:
    """Gives the backup's secret key, which is now in the data folder too."""
    _refuse_to_overwrite()
    with tempfile.TemporaryDirectory(prefix=".unfinished-restore-", dir=settings.DATA) as scratch:
        database, key = Path(scratch, backup_files.DATABASE), Path(scratch, backup_files.SECRET_KEY)
        backup_files.check(source, Path(scratch))
        with sqlite_files.as_default(database):
            schema.latest_steps()  # which refuses a later version's
        for name, file in backup_files.members(source):
            if name.startswith(backup_files.FILES):
                _store(name.removeprefix(backup_files.FILES), file)
                tick()
        with sqlite_files.as_default(database):
            call_command("migrate", verbosity=0)
        secret = key.read_text()
        key.chmod(0o600)
        _refuse_to_overwrite()  # hours may have passed
        sqlite_files.put_in_place(key, settings.DATA / key.name)
        _install(database)
    return secret


def _refuse_to_overwrite() -> None:
    tables = connection.introspection.table_names()
    for model in (User, Collection):
        if model._meta.db_table in tables and model._base_manager.exists():
            raise InputError(
                "This installation has data, which a restore would overwrite. "
                "Restore into a new --data folder, or an empty database."
            )


def _store(name: str, file: IO[bytes]) -> None:
    if not default_storage.exists(name):
        default_storage.save(name, File(file, name))
    elif checksum(name) != digest_of(File(file)):
        raise InputError(f"The storage already holds another {name}. Restore into an empty one.")


def _install(database: Path) -> None:
    if connection.vendor == "sqlite":
        connection.close()
        sqlite_files.replace_database(database, Path(connection.settings_dict["NAME"]))
    else:
        call_command("migrate", verbosity=0)
        postgres.load(database)
