"""One file with everything: the database at one moment, the files that it names, and the key."""

import io
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection

from archive.keeping import backup_files, postgres, schema, sqlite_files
from archive.keeping.backup_files import Writer
from archive.models import Backup
from recognition.errors import InputError

MOST_ROUNDS = 5

Tick = Callable[[], object]  # told of each file


def back_up(target: Path, tick: Tick = lambda: None) -> set[str]:
    """Gives the names of the files that the database names and the storage has lost."""
    if target.exists() and not backup_files.may_replace(target):
        raise InputError(f"{target} exists and is not a backup. Name another file.")
    steps = schema.latest_steps()
    if not steps:
        raise InputError("The database is empty: there is nothing to back up")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-backup-", dir=target.parent) as scratch:
        draft, database = Path(scratch, "draft"), Path(scratch, backup_files.DATABASE)
        with backup_files.writing(draft) as writer:
            lost = _add_files(writer, database, schema.file_columns(steps), tick)
            with database.open("rb") as file:
                writer.add(backup_files.DATABASE, file)
            writer.add(backup_files.SECRET_KEY, io.BytesIO(settings.SECRET_KEY.encode()))
        sqlite_files.put_in_place(draft, target)
    if not lost and Backup._meta.db_table in connection.introspection.table_names():
        Backup.objects.create()
    return lost


def last_backup() -> datetime | None:
    return Backup.objects.values_list("created_at", flat=True).order_by("pk").last()


def _add_files(
    writer: Writer, database: Path, columns: list[tuple[str, str]], tick: Tick
) -> set[str]:
    """A file may be deleted after the database was copied. Then the database is copied again."""
    missed_before: set[str] = set()
    with sqlite_files.opened(database.with_name("ledger")) as ledger:
        ledger.executescript("CREATE TABLE added (name TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN")
        for _round in range(MOST_ROUNDS):
            _copy_database(database)
            missed = set()
            for name in _named_files(database, columns):
                if not _add_once(writer, name, ledger):
                    missed.add(name)
                tick()
            if missed <= missed_before:
                break
            missed_before = missed
    return missed


def _copy_database(target: Path) -> None:
    target.unlink(missing_ok=True)
    if connection.vendor == "sqlite":
        sqlite_files.copy(Path(connection.settings_dict["NAME"]), target)
    else:
        postgres.dump(target)


def _named_files(database: Path, columns: list[tuple[str, str]]) -> Iterator[str]:
    with sqlite_files.opened(database) as copy:
        for table, column in columns:
            for (name,) in copy.execute(f"SELECT [{column}] FROM [{table}] WHERE [{column}] != ''"):
                yield name


def _add_once(writer: Writer, name: str, ledger: sqlite3.Connection) -> bool:
    if ledger.execute("SELECT 1 FROM added WHERE name = ?", [name]).fetchone():
        return True
    if not backup_files.is_plain(name):
        return False
    try:
        file = default_storage.open(name)
    except FileNotFoundError:
        return False
    with file:
        writer.add(backup_files.FILES + name, file)
    ledger.execute("INSERT INTO added VALUES (?)", [name])
    return True
