"""The Celery tasks. Only the worker imports this module."""

from celery.signals import worker_ready
from django.utils import timezone

from archive.celery import app
from archive.intake.unpacking import unpack_upload
from archive.jobs import broker, sweeper
from archive.jobs.running import repeat, run
from archive.models import Stage
from archive.processing import stages


@app.task(name=Stage.INTAKE.task_name)
def intake(job_id: int) -> None:
    run(job_id, Stage.INTAKE, unpack_upload)


@app.task(name=Stage.LAYOUT.task_name)
def layout(job_id: int) -> None:
    run(job_id, Stage.LAYOUT, stages.find_layout)


@app.task(name=Stage.READING.task_name)
def reading(job_id: int) -> None:
    run(job_id, Stage.READING, stages.read_lines)


@app.task(name=Stage.ENTITIES.task_name)
def entities(job_id: int) -> None:
    run(job_id, Stage.ENTITIES, stages.extract_records)


@worker_ready.connect
def start_sweeping(**_: object) -> None:
    repeat(sweeper.sweep)
    repeat(broker.prune)
    sweeper.nudge_again(sent_before=timezone.now())  # the last worker died holding its messages
