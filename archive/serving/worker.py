"""A worker process: spawned, never forked, and replaced when it dies."""

import logging
import multiprocessing
import os
import signal
import threading
from multiprocessing.process import BaseProcess

import psutil

from archive.celery import TRAINING_QUEUE, app

GRACE_SECONDS = 5
PAUSE_SECONDS = 2
LOWEST_PRIORITY = 19

logger = logging.getLogger(__name__)


def supervise(queue: str, stop: threading.Event) -> None:
    """Keep one worker alive until `stop` is set. A page that it leaves half read is read again."""
    while not stop.is_set():
        process = multiprocessing.get_context("spawn").Process(
            target=_work, args=[queue], name=queue
        )
        process.start()
        while process.is_alive() and not stop.wait(0.2):
            pass
        _end(process)
        if not stop.wait(PAUSE_SECONDS):
            logger.error("The worker stopped (status %s); starting another", process.exitcode)


def _end(process: BaseProcess) -> None:
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()


def _work(queue: str) -> None:
    if queue == TRAINING_QUEUE:  # it gets the time that pages and people leave
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", LOWEST_PRIORITY))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    alone = ["--pool=solo", "--without-mingle", "--without-gossip"]
    app.worker_main(
        [
            "--quiet",
            "worker",
            *alone,
            f"--queues={queue.replace('pages', 'pages,gpu')}",
            f"--hostname={queue}@%h",
        ]
    )


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
