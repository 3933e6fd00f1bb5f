"""The web server and its two workers, started and stopped together."""

import signal
import socket
import threading
from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from waitress.server import create_server

from archive.accounts.invitations import set_up_link
from archive.celery import EXPORTS_QUEUE, TRAINING_QUEUE, app
from archive.jobs.broker import declare_queues
from archive.serving.worker import supervise
from archive.wsgi import application

FORM_OVERHEAD_BYTES = 1024**2


def run(listener: socket.socket, say: Callable[[str], None]) -> None:
    """Returns after Ctrl-C or SIGTERM."""
    call_command("migrate", verbosity=0)
    call_command("clearsessions")
    declare_queues()
    server = create_server(
        application,
        sockets=[listener],
        threads=8,
        ident="Kinscribe",
        max_request_body_size=settings.MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES,
    )
    for stopping in (signal.SIGINT, signal.SIGTERM):  # a script's background job ignores SIGINT
        signal.signal(stopping, signal.default_int_handler)
    stop = threading.Event()
    queues = (app.conf.task_default_queue, TRAINING_QUEUE, EXPORTS_QUEUE)
    supervisors = [threading.Thread(target=supervise, args=[queue, stop]) for queue in queues]
    for supervisor in supervisors:
        supervisor.start()
    try:
        _announce(say)
        server.run()
    finally:
        stop.set()
        for supervisor in supervisors:
            supervisor.join()


def _announce(say: Callable[[str], None]) -> None:
    say(f"Kinscribe is running at {settings.PUBLIC_URL}/ (Ctrl-C stops it)")
    say(f"Its data is in {settings.DATA}")
    if link := set_up_link():
        say(f"\nOpen this link to create the first archivist. It works once:\n\n    {link.url}\n")
    connection.close()
