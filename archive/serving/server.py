"""What `kinscribe serve` and `kinscribe worker` run. Each returns after Ctrl-C or SIGTERM."""

import os
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import DatabaseError, OperationalError, connection

from archive.accounts.invitations import set_up_link
from archive.celery import EXPORTS_QUEUE, GPU_QUEUE, PAGES_QUEUE, TRAINING_QUEUE
from archive.jobs import errands, workers
from archive.jobs.broker import declare_queues
from archive.jobs.running import try_now
from archive.learning import lessons
from archive.serving import schema, web
from archive.serving.processes import Child, supervising
from archive.serving.worker import work
from recognition.errors import InputError

Say = Callable[[str], None]


def serve(listener: socket.socket, readers: int, web_processes: int, say: Say) -> None:
    try:
        schema.update()
    except OperationalError as error:
        raise InputError(f"Cannot use the database: {error}") from error
    declare_queues()
    children = [Child("web", partial(web.serve, listener))] * (web_processes - 1)
    if readers:
        children += [_worker([PAGES_QUEUE, GPU_QUEUE])] * readers + [
            _worker([EXPORTS_QUEUE]),
            _worker([EXPORTS_QUEUE], once=errands.any_held_up),
            _worker([TRAINING_QUEUE], once=lessons.any_waiting),
        ]
    with suppress(KeyboardInterrupt), supervising(children):
        _warn_of_root(say)
        _announce(say)
        web.serve(listener)


def work_on(queues: Sequence[str], processes: int, say: Say) -> None:
    if not _asking(schema.is_current):
        say("Waiting for the database to answer, and for `kinscribe serve` to bring it up to date.")
    declare_queues()
    children = [_worker(queues, once=schema.is_current)] * processes
    with suppress(KeyboardInterrupt), supervising(children):
        _warn_of_root(say)
        say(f"Kinscribe is working on: {', '.join(queues)} (Ctrl-C stops it)")
        while True:
            time.sleep(60)


def _worker(queues: Sequence[str], once: Callable[[], bool] = lambda: True) -> Child:
    return Child(
        ",".join(queues),
        partial(work, queues),
        wanted=partial(_asking, once),
        ended=lambda pid: try_now(lambda: workers.sign_off(pid)),
    )


def _asking(question: Callable[[], bool]) -> bool:
    try:
        return question()
    except DatabaseError:
        return False
    finally:
        connection.close()


def _warn_of_root(say: Say) -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        say("Kinscribe was started as root. It is safer with a user of its own.")


def _announce(say: Say) -> None:
    say(f"Kinscribe is running at {settings.PUBLIC_URL}/ (Ctrl-C stops it)")
    say(f"Its data is in {settings.DATA}")
    if link := set_up_link():
        say(f"\nOpen this link to create the first archivist. It works once:\n\n    {link.url}\n")
    connection.close()
