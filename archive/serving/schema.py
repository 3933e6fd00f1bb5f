"""Bringing the database up to date, once, however many machines start together."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from archive.keeping.schema import latest_steps

MIGRATING = 0x4B696E73  # the number of a PostgreSQL advisory lock


def is_current() -> bool:
    latest_steps()  # which refuses the data of a later version
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def update() -> None:
    if is_current():
        return
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATING])
    try:
        call_command("migrate", verbosity=0, skip_checks=True)
    finally:
        connection.close()  # which frees the lock
