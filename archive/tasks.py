"""The Celery tasks. Only the worker imports this module."""

from collections.abc import Callable
from typing import Any

from celery.signals import worker_ready
from django.utils import timezone

from archive.celery import app
from archive.exports.errands import EXPORTS
from archive.imports.errands import IMPORTS
from archive.intake.errands import INTAKES
from archive.jobs import broker, errands, sweeper, trials
from archive.jobs.running import repeat, run
from archive.learning import lessons, upkeep
from archive.models import Job, Stage
from archive.processing import stages
from archive.processing.trials import try_page
from archive.search import indexing

POLL_SECONDS = 0.2


@app.task(name=trials.TASK_NAME)
def try_pages() -> None:
    trials.run_waiting(try_page)


@app.task(name=Stage.INTAKE.task_name)
def intake(job_id: int) -> None:
    _after_trials(job_id, Stage.INTAKE, stages.unpack)


@app.task(name=Stage.LAYOUT.task_name)
def layout(job_id: int) -> None:
    _after_trials(job_id, Stage.LAYOUT, stages.find_layout)


@app.task(name=Stage.READING.task_name)
def reading(job_id: int) -> None:
    _after_trials(job_id, Stage.READING, stages.read_lines)


@app.task(name=Stage.ENTITIES.task_name)
def entities(job_id: int) -> None:
    _after_trials(job_id, Stage.ENTITIES, stages.extract_records)


@app.task(name=upkeep.TASK_NAME)
def keep_up() -> None:
    unfinished = upkeep.keep_up_all()
    if indexing.catch_up(seconds=upkeep.SLICE_SECONDS) or unfinished:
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


@worker_ready.connect
def start_sweeping(sender: Any, **_: object) -> None:
    if app.conf.task_default_queue not in app.amqp.queues.consume_from:
        return
    # The SQLAlchemy transport refuses this as an option, and its own second is slow for a preview.
    sender.connection.transport.polling_interval = POLL_SECONDS
    repeat(sweeper.sweep)
    repeat(trials.sweep)
    repeat(errands.sweep)
    repeat(upkeep.nudge)
    repeat(lessons.sweep)
    repeat(broker.prune)
    sweeper.nudge_again(sent_before=timezone.now())  # the last worker died holding its messages
