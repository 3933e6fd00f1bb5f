"""Care of the embedded broker, a SQLite file behind kombu's SQLAlchemy transport."""

import sqlite3
from contextlib import closing

from django.conf import settings

from archive.celery import EXPORTS_QUEUE, TRAINING_QUEUE, app


def declare_queues() -> None:
    """Do this before a second process starts: two that make the same queue at once collide."""
    with app.connection_for_write() as connection:
        for name in (app.conf.task_default_queue, TRAINING_QUEUE, EXPORTS_QUEUE):
            app.amqp.queues[name](connection.default_channel).declare()


def prune() -> None:
    """The transport hides the messages that it has delivered, and never deletes them."""
    with closing(sqlite3.connect(settings.BROKER_FILE, timeout=30)) as database, database:
        database.execute("DELETE FROM kombu_message WHERE NOT visible")
