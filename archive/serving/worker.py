"""A worker process. It does one thing at a time, so more workers means more processes."""

import os
import warnings
from collections.abc import Sequence

import psutil
from celery.exceptions import SecurityWarning

from archive.celery import TRAINING_QUEUE, app

LOWEST_PRIORITY = 19


def work(queues: Sequence[str]) -> None:
    if list(queues) == [TRAINING_QUEUE]:  # it gets the time that pages and people leave
        psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", LOWEST_PRIORITY))
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would import every view
    warnings.simplefilter("ignore", SecurityWarning)  # about root: the parent says it once
    alone = ["--pool=solo", "--without-mingle", "--without-gossip", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", *alone, f"--queues={','.join(queues)}"])
