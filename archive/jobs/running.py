"""Doing one stage of one job in a worker."""

import logging
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import close_old_connections, connection
from django.utils import translation
from django.utils.translation import gettext as _

from archive.jobs import claims, dispatch, watchdog, workers
from archive.jobs.outages import outage_behind
from archive.models import Job, Stage, Work
from recognition.errors import InputError

logger = logging.getLogger(__name__)


def run(job_id: int, stage: Stage, work: Callable[[Job], None]) -> None:
    """Call `work` if the job can be claimed. It must store its result in `claims.finishing`."""
    if job := claims.claim(Job.objects.filter(pk=job_id, stage=stage), nudged_at=None):
        subject = f"page={job.page_id}" if job.page_id else f"upload={job.upload_id}"
        attempt(job, work, f"stage={stage.name.lower()} {subject}")
        dispatch.nudge()


def attempt(job: claims.Held, work: Callable[[claims.Held], None], name: str) -> None:
    """`name` goes to the log, so it holds numbers and never what people wrote."""
    began, stop_renewing = time.monotonic(), repeat(lambda: _renew(job))
    with translation.override(job.language):
        try:
            with workers.doing(name):
                watchdog.rewind()
                work(job)
            outcome = "done"
        except claims.LeaseLost:
            outcome = "superseded"
        except Exception as error:
            outcome = _after_failure(job, error)
        finally:
            stop_renewing()
    seconds = time.monotonic() - began
    logger.info("%s attempt=%d seconds=%.2f outcome=%s", name, job.attempt, seconds, outcome)


def _renew(job: Work) -> None:
    if watchdog.overdue():
        with translation.override(job.language):
            claims.fail(job, _("It was stopped after %d seconds.") % settings.STAGE_LIMIT_SECONDS)
    else:
        claims.renew(job)


def _after_failure(job: Work, error: Exception) -> str:
    if outage := outage_behind(error):
        logger.warning("Pausing, because %s", outage.value)
        time.sleep(claims.lease().total_seconds() / 4)
        if not connection.in_atomic_block:
            close_old_connections()
        claims.give_back(job)
        return "postponed"
    refused = isinstance(error, InputError)
    claims.fail(job, reason_for(error), final=refused)
    return "refused" if refused else "error"


def reason_for(error: Exception) -> str:
    """Words to show. A fault of our own goes to the log."""
    if isinstance(error, InputError):
        return str(error)
    logger.error("Background work failed", exc_info=error)
    return _("Something went wrong. The log has more.")


def repeat(action: Callable[[], None]) -> Callable[[], None]:
    """Call `action` from a thread, four times a lease. Returns the function that stops it."""
    stopped = threading.Event()

    def loop() -> None:
        while not stopped.wait(claims.lease().total_seconds() / 4):
            try_now(action)

    threading.Thread(target=loop, daemon=True).start()
    return stopped.set


def try_now(action: Callable[[], object]) -> None:
    """For a step that will be taken again, from a thread that must not die of it."""
    try:
        action()
    except Exception as error:
        if outage := outage_behind(error):
            logger.warning("A background step must wait, because %s", outage.value)
        else:
            logger.exception("A background step failed, and will be tried again")
    finally:
        connection.close()
