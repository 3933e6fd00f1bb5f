"""SQLite's writers do not queue. They poll, and less often the longer they have waited."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

LONGEST_IN_LINE = 5  # seconds, after which a thread is left to the database's own timeout
_line = threading.Lock()


@contextmanager
def in_line() -> Iterator[None]:
    """One thread of this process at a time, so that none sleeps through its turn."""
    first = connection.vendor == "sqlite" and _line.acquire(timeout=LONGEST_IN_LINE)
    try:
        yield
    finally:
        if first:
            _line.release()


@contextmanager
def giving_way(polite: bool) -> Iterator[None]:
    """For one of many transactions in a row. Others get as long again."""
    start = time.monotonic()
    yield
    if polite and connection.vendor == "sqlite":
        time.sleep(time.monotonic() - start)
