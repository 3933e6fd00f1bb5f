"""Ending a worker that has hung, so that its supervisor can start another."""

import faulthandler
import time

from django.conf import settings

STANDARD_ERROR = 2  # Celery swaps `sys.stderr` for an object with no descriptor

_deadline: float | None = None


def wind() -> None:
    # This timer needs no interpreter lock, so it also ends a hang inside a library, and logs where
    # it was. It waits a lease longer, which leaves time to record the reason.
    global _deadline
    _deadline = time.monotonic() + settings.STAGE_LIMIT_SECONDS
    seconds = settings.STAGE_LIMIT_SECONDS + settings.JOB_LEASE_SECONDS
    faulthandler.dump_traceback_later(seconds, file=STANDARD_ERROR, exit=True)


def stop() -> None:
    global _deadline
    _deadline = None
    faulthandler.cancel_dump_traceback_later()


def rewind() -> None:
    """Say that the work in hand is getting on."""
    if _deadline is not None:
        wind()


def overdue() -> bool:
    return _deadline is not None and time.monotonic() > _deadline
