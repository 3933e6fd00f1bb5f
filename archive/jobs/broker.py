"""Care of the broker. The embedded one is a SQLite file behind kombu's SQLAlchemy transport."""

import sqlite3
from contextlib import closing

from django.conf import settings
from filelock import FileLock

from archive.celery import QUEUES, app


def is_embedded() -> bool:
    return settings.CELERY_BROKER_URL.startswith("sqla+")


def declare_queues() -> None:
    """Two processes that make the same embedded queue at once collide."""
    if is_embedded():
        with FileLock(f"{settings.BROKER_FILE}.lock"), app.connection_for_write() as connection:
            for name in QUEUES:
                app.amqp.queues[name](connection.default_channel).declare()


def prune() -> None:
    """The embedded transport hides the messages that it has delivered, and never deletes them."""
    if is_embedded():
        with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")


def check() -> None:
    """Raises if the broker cannot be reached."""
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
