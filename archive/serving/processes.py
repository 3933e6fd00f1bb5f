"""Child processes: spawned, never forked, replaced when they die, and ended with their parent."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.process import BaseProcess

GRACE_SECONDS = 5
PAUSE_SECONDS = 1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Child:
    name: str
    main: Callable[[], None]  # pickled, so its module is imported before Django is set up
    wanted: Callable[[], bool] = lambda: True  # it is not started until this is true
    ended: Callable[[int], None] = lambda pid: None


@contextmanager
def supervising(children: Sequence[Child]) -> Iterator[None]:
    """Inside, Ctrl-C and SIGTERM both raise KeyboardInterrupt."""
    for stopping in (signal.SIGINT, signal.SIGTERM):  # a script's background job ignores SIGINT
        signal.signal(stopping, signal.default_int_handler)
    stop = threading.Event()
    threads = [threading.Thread(target=_supervise, args=[child, stop]) for child in children]
    try:
        for thread in threads:
            thread.start()
        yield
    finally:
        stop.set()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()


def _supervise(child: Child, stop: threading.Event) -> None:
    while not stop.is_set():
        if child.wanted():
            _see_through(child, stop)
        stop.wait(PAUSE_SECONDS)


def _see_through(child: Child, stop: threading.Event) -> None:
    spawning = multiprocessing.get_context("spawn")
    process = spawning.Process(target=_run, args=[child.main], name=child.name)
    process.start()
    assert process.pid
    logger.info("started=%s pid=%d", child.name, process.pid)
    while process.is_alive() and not stop.wait(0.2):
        pass
    _end(process)
    child.ended(process.pid)
    if not stop.is_set():
        logger.error("died=%s pid=%d status=%s", child.name, process.pid, process.exitcode)


def _end(process: BaseProcess) -> None:
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()


def _run(main: Callable[[], None]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    main()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
