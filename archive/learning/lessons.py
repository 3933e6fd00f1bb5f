"""When a collection's model is taught, and changing the model that it is read with."""

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet

from archive.celery import TRAINING_QUEUE, app
from archive.jobs import claims, dispatch, workers
from archive.models import BY_PEOPLE, Collection, Job, LearntModel, Mode, Stage, Value
from archive.review import staleness, tallies

TASK_NAME = "kinscribe.teach"
FEWEST_ANSWERS = 100
SOONEST, LATEST = 600, 5000  # answers between lessons, which otherwise come as they double
STARTERS_DONE = 0.99
State = LearntModel.State


def settled_by_people(collection: Collection) -> QuerySet[Value]:
    return Value.objects.filter(
        answer__collection=collection, basis__in=BY_PEOPLE, field__record__removed=False
    )


def is_due(collection: Collection) -> bool:
    if not collection.learns or collection.mode == Mode.CLASSIC:
        return False
    last = collection.learnt_models.last()
    before = last.answers if last else 0
    new = tallies.settled_by_people(collection) - before
    if new < FEWEST_ANSWERS:
        return False
    starters = staleness.read_pages(collection).filter(starter=True)
    if last:
        starters = starters.exclude(pk__in=last.pages.all())
    values = Value.objects.filter(field__record__page__in=starters, field__record__removed=False)
    waiting = values.filter(answer=None, field__tasks__state="open").count()
    if fields := values.count():
        return waiting <= (1 - STARTERS_DONE) * fields or new >= LATEST
    return new >= min(max(SOONEST, before), LATEST)


def start_lesson(collection: Collection) -> LearntModel | None:
    """None, if one is under way."""
    try:
        with transaction.atomic():
            lesson = collection.learnt_models.create(answers=tallies.settled_by_people(collection))
            lesson.pages.set(staleness.read_pages(collection).filter(starter=True))
            transaction.on_commit(_nudge, robust=True)
    except IntegrityError:
        return None
    return lesson


def _nudge() -> None:
    app.send_task(TASK_NAME, queue=TRAINING_QUEUE)


def sweep() -> None:
    """Take back a dead worker's lesson, and repeat a message that was lost."""
    lost = claims.lapsed(LearntModel.objects.all())
    hopeless = lost.filter(attempt__gte=claims.MAX_DEATHS)
    hopeless.update(state=State.FAILED, reason=claims.WORKER_DIED)
    lost.update(state=State.WAITING)
    busy = LearntModel.objects.filter(state=State.LEARNING).count()
    if any_waiting() and busy < max(1, workers.count_by_queue()[TRAINING_QUEUE]):
        _nudge()


def any_waiting() -> bool:
    return LearntModel.objects.filter(state=State.WAITING).exists()


@transaction.atomic
def roll_back(model: LearntModel) -> None:
    """Go back to the model before this one, if it is in use. What it let pass is read again."""
    collection = model.collection
    if not Collection.objects.filter(pk=collection.pk, model=model).update(model=model.parent_id):
        return
    LearntModel.objects.filter(pk=model.pk).update(state=State.ROLLED_BACK)
    unseen = Value.objects.filter(answer=None, reading__model_version=model.version)
    collection.calibrators.filter(model_version=model.version).update(retired=True)
    staleness.mark_stale(collection, pk__in=unseen.values("field__record__page"))
    read_with_new_model(collection, unseen)


def read_with_new_model(collection: Collection, values: QuerySet[Value]) -> None:
    """The pages of these values, and any that the last model is half-way through."""
    pages = staleness.read_pages(collection).filter(pk__in=values.values("field__record__page"))
    jobs = Job.objects.filter(page__batch__collection=collection, stage__gte=Stage.READING)
    unfinished = Q(state__in=Job.BUSY)
    done = Q(state=Job.State.DONE, page__in=pages.filter(misfit="", holds_no_records=False))
    dispatch.restart(jobs.filter(unfinished | done), Stage.READING)
