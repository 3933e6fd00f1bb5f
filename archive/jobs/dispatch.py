"""Telling the workers that there is work, a few messages at a time. Batches take turns."""

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone

from archive.celery import GPU_QUEUE, PAGES_QUEUE, app
from archive.jobs import claims, turns, workers
from archive.models import Job, Page, Stage, Upload

NUDGES_A_WORKER = 2
LANES_AT_ONCE = 500


def nudge() -> None:
    for queues, staff in _teams().items():
        for job in _choose(queues, NUDGES_A_WORKER * max(1, staff)):
            stage = Stage(job.stage)
            app.send_task(stage.task_name, args=[job.pk], queue=stage.queue)


def _teams() -> dict[tuple[str, ...], int]:
    """Where the same workers take from both queues, one order of stages spans the two."""
    takers = list(workers.alive().values_list("queues", flat=True))
    staff = {queue: sum(queue in taken for taken in takers) for queue in (PAGES_QUEUE, GPU_QUEUE)}
    if all((PAGES_QUEUE in taken) == (GPU_QUEUE in taken) for taken in takers):
        return {tuple(staff): staff[GPU_QUEUE]}
    return {(queue,): count for queue, count in staff.items()}


def _choose(queues: tuple[str, ...], most_out: int) -> list[Job]:
    stages = sorted((stage for stage in Stage if stage.queue in queues), reverse=True)
    if _out(stages) >= most_out or not _unsent().filter(stage__in=stages).exists():
        return []  # known without the lock
    chosen = []
    with turns.rota(queues[0]) as turn:
        _put_in_lanes(stages)
        for _ in range(most_out - _out(stages)):
            if not (job := _first_after(turn.lane, stages) or _first_after(0, stages)):
                break
            turn.lane = job.lane
            if _unsent().filter(pk=job.pk, stage=job.stage).update(nudged_at=timezone.now()):
                chosen.append(job)
    return chosen


def _out(stages: list[Stage]) -> int:
    """Counted here, so that the database uses its small index of the jobs that were nudged."""
    nudged = Job.objects.filter(nudged_at__isnull=False).values_list("stage", flat=True)
    return sum(stage in stages for stage in nudged)


def _unsent() -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.WAITING, nudged_at=None)


def _put_in_lanes(stages: list[Stage]) -> None:
    """The newest first, so that a small batch is not kept behind a huge one even here."""
    batch = Subquery(Upload.objects.filter(pk=OuterRef("upload")).values("batch"))
    for stage in stages:
        # Asked as a range, so that PostgreSQL never prefers to go through the primary key.
        new = Job.objects.filter(state=Job.State.WAITING, stage=stage, lane__lt=1)
        free = (
            new.order_by("-lane", "-pk")
            .select_for_update(skip_locked=True)
            .values_list("pk", flat=True)
        )
        if ids := list(free[:LANES_AT_ONCE]):
            Job.objects.filter(pk__in=ids).update(lane=batch)


def _first_after(lane: int, stages: list[Stage]) -> Job | None:
    """The next batch's job, at the latest stage that it has one. Each query is one index seek."""
    later = _unsent().filter(lane__gt=lane).order_by("lane", "pk")
    firsts = filter(None, (later.filter(stage=stage).first() for stage in stages))
    return min(firsts, key=lambda job: job.lane, default=None)


def _nudge_after_commit() -> None:
    # A broker that is down must not fail the request: the sweeper nudges again.
    transaction.on_commit(nudge, robust=True)


def start(upload: Upload) -> None:
    Job.objects.create(upload=upload, stage=Stage.INTAKE, lane=upload.batch_id)
    _nudge_after_commit()


def read_again(pages: QuerySet[Page]) -> None:
    restart(Job.objects.filter(page__in=pages), Stage.LAYOUT)


def restart(jobs: QuerySet[Job], stage: Stage) -> None:
    """A worker that has one of them in hand loses it."""
    afresh = {"failures": 0, "deaths": 0, "reason": "", "nudged_at": None}
    jobs.exclude(state=Job.State.SET_ASIDE).update(stage=stage, state=Job.State.WAITING, **afresh)
    _nudge_after_commit()


def retry(jobs: QuerySet[Job]) -> None:
    claims.retry(jobs)
    _nudge_after_commit()
