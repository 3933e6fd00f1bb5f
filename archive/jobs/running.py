"""Doing one stage of one job in a worker."""

import logging
import threading
from collections.abc import Callable

from django.db import connection
from django.utils.translation import gettext as _

from archive.jobs import claims, dispatch
from archive.models import Job, Stage
from recognition.errors import InputError

logger = logging.getLogger(__name__)


def run(job_id: int, stage: Stage, work: Callable[[Job], None]) -> None:
    """Call `work` if the job can be claimed. It must store its result in `claims.finishing`."""
    if job := claims.claim(Job.objects.filter(pk=job_id, stage=stage)):
        attempt(job, work)
        dispatch.nudge()


def attempt(job: claims.Held, work: Callable[[claims.Held], None]) -> None:
    stop_renewing = repeat(lambda: claims.renew(job))
    try:
        work(job)
    except claims.LeaseLost:
        logger.warning("%s went to another worker; this result is dropped", job)
    except Exception as error:
        claims.fail(job, reason_for(error), final=isinstance(error, InputError))
    finally:
        stop_renewing()


def reason_for(error: Exception) -> str:
    """Words to show. A fault of our own goes to the log."""
    if isinstance(error, InputError):
        return str(error)
    logger.error("Background work failed", exc_info=error)
    return _("Something went wrong (%s). The log has more.") % type(error).__name__


def worker_died() -> str:
    return _("The worker stopped part-way. It may have run out of memory.")


def repeat(action: Callable[[], None]) -> Callable[[], None]:
    """Call `action` from a thread, four times a lease. Returns the function that stops it."""
    stopped = threading.Event()

    def loop() -> None:
        while not stopped.wait(claims.lease().total_seconds() / 4):
            try:
                action()
            except Exception:
                logger.exception("A background step failed, and will be tried again")
            finally:
                connection.close()

    threading.Thread(target=loop, daemon=True).start()
    return stopped.set
