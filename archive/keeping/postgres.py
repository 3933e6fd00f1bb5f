"""Whole tables between PostgreSQL and a SQLite file with the same schema, a row at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from archive.exports.snapshot import at_one_moment
from archive.keeping import schema, sqlite_files
from recognition.errors import InputError

# How Django writes each type to SQLite. PostgreSQL reads all of these spellings back.
AS_IN_SQLITE = {
    "bigint": "{}",
    "boolean": "{}::int",
    "bytea": "{}",
    "character varying": "{}",
    "date": "{}::text",
    "double precision": "{}",
    "inet": "host({})",
    "integer": "{}",
    "jsonb": "{}::text",
    "smallint": "{}",
    "text": "{}",
    "timestamp with time zone": (
        "replace(to_char({} at time zone 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')"
    ),
    "uuid": "replace({}::text, '-', '')",
}
COLUMNS = """
    SELECT attname, format_type(atttypid, NULL) FROM pg_attribute
    WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
"""
# For each index and foreign key, the statements that drop it and that make it again.
SLOW_PARTS = """
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = ANY(%(tables)s::regclass[]) AND NOT indisunique
    UNION ALL
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s',
            conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE conrelid = ANY(%(tables)s::regclass[]) AND contype = 'f'
"""


def dump(target: Path) -> None:
    """As it stood at one moment. Nobody who writes to it is kept waiting."""
    with at_one_moment():
        steps = schema.latest_steps()
        with sqlite_files.as_default(target):
            MigrationExecutor(connection).migrate(steps)
        with sqlite_files.opened(target) as file:
            file.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; BEGIN")
            for table in _tables(file):
                _dump_table(table, file)
            file.commit()


def _dump_table(table: str, file: sqlite3.Connection) -> None:
    columns = _columns(table)
    values = ", ".join(AS_IN_SQLITE[kind].format(name) for name, kind in columns.items())
    insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({','.join('?' * len(columns))})"
    file.execute(f"DELETE FROM {table}")  # what a migration may have put there
    with connection.connection.cursor(name="backup") as rows:
        rows.itersize = 50 if "bytea" in columns.values() else 2000
        file.executemany(insert, rows.execute(f"SELECT {values} FROM {table}"))


def load(source: Path) -> None:
    """Replace every row with the file's, or none."""
    with sqlite_files.opened(source) as file, transaction.atomic(), connection.cursor() as cursor:
        tables = _tables(file)
        cursor.execute(f"TRUNCATE {', '.join(tables)}")
        with _unindexed(cursor, tables):
            for table in tables:
                _load_table(table, file)
        models = list(apps.get_models(include_auto_created=True))
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
        cursor.execute(f"ANALYZE {', '.join(tables)}")


def _load_table(table: str, file: sqlite3.Connection) -> None:
    from psycopg import DataError  # which an embedded installation does not have

    columns = ", ".join(_columns(table))
    statement = f"COPY {table} ({columns}) FROM STDIN"
    try:
        with connection.cursor() as cursor, cursor.copy(statement) as copy:
            for row in file.execute(f"SELECT {columns} FROM {table}"):
                copy.write_row(row)
    except DataError as error:
        raise InputError(f"PostgreSQL cannot hold a value of {table}: {error}") from error


@contextmanager
def _unindexed(cursor: Any, tables: list[str]) -> Iterator[None]:
    """Building an index or checking a key is far quicker once than at every row."""
    cursor.execute(SLOW_PARTS, {"tables": tables})
    parts = cursor.fetchall()
    for drop, _make in parts:
        cursor.execute(drop)
    yield
    for _drop, make in parts:
        cursor.execute(make)


def _tables(file: sqlite3.Connection) -> list[str]:
    """Quoted. Each database keeps its own list of migrations."""
    theirs = {name for (name,) in file.execute("SELECT name FROM sqlite_master")}
    shared = theirs & set(connection.introspection.table_names()) - {"django_migrations"}
    return [connection.ops.quote_name(name) for name in sorted(shared)]


def _columns(table: str) -> dict[str, str]:
    with connection.cursor() as cursor:
        cursor.execute(COLUMNS, [table])
        return {connection.ops.quote_name(name): kind for name, kind in cursor.fetchall()}
