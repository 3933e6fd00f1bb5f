"""SQLite databases as files: the embedded one, its copies, and the one in every backup."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.utils import ConnectionHandler

COMPANIONS = ("-wal", "-shm", "-journal")


def opened(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(path, timeout=30, isolation_level=None))


def copy(source: Path, target: Path) -> None:
    """As it stood at one moment. Nobody who writes to it is kept waiting."""
    with opened(source) as database:
        database.execute("VACUUM INTO ?", [str(target)])


def with_companions(path: Path) -> list[Path]:
    return [path.with_name(path.name + ending) for ending in ("", *COMPANIONS)]


def put_in_place(draft: Path, place: Path) -> None:
    """A file gets its name only once all of it is on the disk."""
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(place)


def replace_database(draft: Path, place: Path) -> None:
    """The old one's log would be played over the new one."""
    for companion in with_companions(place)[1:]:
        companion.unlink(missing_ok=True)
    put_in_place(draft, place)


@contextmanager
def as_default(path: Path) -> Iterator[None]:
    """This thread's queries go to a scratch file, so any migration can be run on it unchanged."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    scratch = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    real = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = ConnectionHandler({DEFAULT_DB_ALIAS: scratch})[DEFAULT_DB_ALIAS]
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS].close()
        connections[DEFAULT_DB_ALIAS] = real
