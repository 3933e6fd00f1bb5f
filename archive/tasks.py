"""The Celery tasks. Only the worker imports this module."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from celery.signals import task_postrun, task_prerun, worker_ready
from django.utils import timezone

from archive.celery import EXPORTS_QUEUE, GPU_QUEUE, PAGES_QUEUE, app
from archive.exports.errands import EXPORTS
from archive.exports.errands import delete_old as delete_old_exports
from archive.imports.errands import IMPORTS
from archive.intake.errands import INTAKES
from archive.jobs import broker, claims, errands, sweeper, trials, turns, watchdog, workers
from archive.jobs.running import repeat, run, try_now
from archive.keeping import copies, purging
from archive.learning import lessons, upkeep
from archive.models import Job, Stage
from archive.operating import tidying
from archive.processing import stages
from archive.processing.trials import try_page
from archive.search import indexing
from recognition.device import choose_device

POLL_SECONDS = 0.2


@app.task(name=trials.TASK_NAME)
def try_pages() -> None:
    trials.run_waiting(try_page)


@app.task(name=Stage.INTAKE.task_name)
def intake(job_id: int) -> None:
    run(job_id, Stage.INTAKE, stages.unpack)


@app.task(name=Stage.LAYOUT.task_name)
def layout(job_id: int) -> None:
    _after_trials(job_id, Stage.LAYOUT, stages.find_layout)


@app.task(name=Stage.READING.task_name)
def reading(job_id: int) -> None:
    _after_trials(job_id, Stage.READING, stages.read_lines)


@app.task(name=Stage.ENTITIES.task_name)
def entities(job_id: int) -> None:
    run(job_id, Stage.ENTITIES, stages.extract_records)


@app.task(name=upkeep.TASK_NAME)
def keep_up() -> None:
    unfinished = upkeep.keep_up_all()
    if indexing.catch_up(upkeep.SLICE_SECONDS, polite=True) or unfinished:
        app.send_task(upkeep.TASK_NAME)  # behind the pages that wait


@app.task(name=lessons.TASK_NAME)
def teach() -> None:
    from archive.learning.teaching import teach_waiting  # which loads torch

    teach_waiting()


@app.task(name=errands.TASK_NAME)
def run_errands() -> None:
    errands.run_waiting(INTAKES | IMPORTS | EXPORTS)


def _after_trials(job_id: int, stage: Stage, work: Callable[[Job], None]) -> None:
    """A trial's own message would wait behind those already sent."""
    trials.run_waiting(try_page)
    run(job_id, stage, work)


@task_prerun.connect
def start_watching(**_: object) -> None:
    watchdog.wind()


@task_postrun.connect
def stop_watching(**_: object) -> None:
    watchdog.stop()


@worker_ready.connect
def start_sweeping(sender: Any, **_: object) -> None:
    # The SQLAlchemy transport refuses this as an option, and its own second is slow for a preview.
    sender.connection.transport.polling_interval = POLL_SECONDS
    queues = sorted(app.amqp.queues.consume_from)
    device = "cpu" if queues == [EXPORTS_QUEUE] else choose_device()
    beat = partial(workers.beat, queues, device)
    try_now(beat)
    try_now(partial(_take_up, queues))
    repeat(beat)
    if PAGES_QUEUE in queues:
        for chore, every in _chores().items():
            repeat(partial(_in_turn, chore, every))


def _take_up(queues: list[str]) -> None:
    """The worker before this one may have died holding its messages."""
    if PAGES_QUEUE in queues or GPU_QUEUE in queues:
        sweeper.nudge_again(sent_before=timezone.now())
    if EXPORTS_QUEUE in queues:
        errands.sweep()


def _chores() -> dict[Callable[[], None], timedelta]:
    """Each has a thread, so that a slow one delays no other."""
    often = claims.lease() / 5
    return {
        sweeper.sweep: often,
        trials.sweep: often,
        errands.sweep: often,
        lessons.sweep: often,
        _nudge_upkeep: often,
        broker.prune: often,
        copies.sweep: timedelta(minutes=1),
        purging.sweep: timedelta(minutes=1),
        delete_old_exports: timedelta(hours=1),
        tidying.tidy: timedelta(hours=1),
    }


def _in_turn(chore: Callable[[], None], every: timedelta) -> None:
    if turns.take(f"{chore.__module__}.{chore.__name__}", every):
        chore()


def _nudge_upkeep() -> None:
    if upkeep.due().exists() or indexing.unindexed().exists():
        app.send_task(upkeep.TASK_NAME)
