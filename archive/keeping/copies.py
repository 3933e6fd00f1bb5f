"""Automatic copies of the embedded database, and the way back from one."""

import logging
import shutil
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone
from filelock import FileLock, Timeout

from archive import DATABASE
from archive.keeping import schema, sqlite_files
from recognition.errors import InputError

NIGHTLY, BEFORE_MIGRATION = "nightly", "before-migration"
KEPT_BEFORE_MIGRATIONS = 3
PAUSE_AFTER_FAILURE = 3600

logger = logging.getLogger(__name__)


def _live() -> Path:
    return Path(settings.DATA, DATABASE)


def _folder() -> Path:
    folder = Path(settings.DATA, "copies")
    folder.mkdir(exist_ok=True)
    return folder


def _is_embedded() -> bool:
    return Path(connection.settings_dict["NAME"]) == _live()


def _now() -> str:
    return f"{timezone.now():%Y-%m-%d-%H%M%S}"


def sweep() -> None:
    """One copy a day, at the first chance: a laptop that was off at night makes it on waking."""
    if not (settings.NIGHTLY_COPIES and _is_embedded()):
        return
    today = _folder() / f"{NIGHTLY}-{timezone.now():%Y-%m-%d}.sqlite3"
    failed = _folder() / ".failed"
    if failed.exists() and failed.stat().st_mtime > time.time() - PAUSE_AFTER_FAILURE:
        return
    with suppress(Timeout), FileLock(_folder() / ".lock", timeout=0):
        try:
            if not today.exists():
                _copy(today)
                _prune(NIGHTLY, settings.NIGHTLY_COPIES)
        except InputError as error:
            logger.error("%s", error)
            failed.touch()


def before_migration(plan: list[Any], **_: object) -> None:
    """Receives `pre_migrate`. A later version's database is refused here too."""
    begun = schema.latest_steps()
    if plan and begun and settings.NIGHTLY_COPIES and _is_embedded():
        with FileLock(_folder() / ".lock"):
            _copy(_folder() / f"{BEFORE_MIGRATION}-{_now()}-from-{_version(begun)}.sqlite3")
            _prune_migration_copies()


def _version(steps: list[schema.Step]) -> str:
    return max((name[:4] for app, name in steps if app == "archive"), default="0000")


def _prune_migration_copies() -> None:
    """A failing migration that is tried again and again must not push out the copy before it."""
    newest = {each.stem.rpartition("-")[2]: each for each in _copies(BEFORE_MIGRATION)}
    for each in set(_copies(BEFORE_MIGRATION)) - set(newest.values()):
        each.unlink()
    _prune(BEFORE_MIGRATION, KEPT_BEFORE_MIGRATIONS)


def _copies(kind: str) -> list[Path]:
    return sorted(_folder().glob(f"{kind}-*.sqlite3"))


def _prune(kind: str, kept: int) -> None:
    for old in _copies(kind)[:-kept]:
        old.unlink()


def _copy(place: Path) -> None:
    draft = _folder() / ".unfinished"
    try:
        _remove(draft)
        # A copy must never be what fills the disk.
        if shutil.disk_usage(_folder()).free < 2 * _live().stat().st_size:
            raise OSError("the disk is nearly full")
        sqlite_files.copy(_live(), draft)
        sqlite_files.put_in_place(draft, place)
    except (OSError, sqlite3.Error) as error:
        _remove(draft)
        raise InputError(
            f"The database cannot be copied to {place}: {error}. "
            "KINSCRIBE_COPIES=0 switches these copies off."
        ) from error


def _remove(database: Path) -> None:
    for each in sqlite_files.with_companions(database):
        each.unlink(missing_ok=True)


def is_copy(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def go_back_to(copy: Path) -> Path:
    """Gives the folder to which the present database, sound or not, was moved."""
    if not _is_embedded():
        raise InputError("A copy of the embedded database can only replace the embedded database")
    draft, aside = _folder() / ".unfinished", _folder() / f"replaced-{_now()}"
    _remove(draft)
    try:
        sqlite_files.copy(copy, draft)  # which reads every page of it
        with sqlite_files.as_default(draft):
            if not any(app == "archive" for app, _name in schema.latest_steps()):
                raise InputError(f"{copy} is not a Kinscribe database")
    except (sqlite3.Error, DatabaseError) as error:
        raise InputError(f"{copy} cannot be used: {error}") from error
    connection.close()
    aside.mkdir()
    for each in filter(Path.exists, sqlite_files.with_companions(_live())):
        each.replace(aside / each.name)
    sqlite_files.put_in_place(draft, _live())
    return aside
