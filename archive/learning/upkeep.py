"""The work on a collection that follows from its answers. It is done in slices, between pages."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from archive.celery import app
from archive.learning import lessons
from archive.learning.calibrating import recalibrate
from archive.learning.starters import choose_starters
from archive.models import Collection
from archive.review import staleness, tallies
from archive.review.teams import team_of
from archive.review.values import refresh_stale

TASK_NAME = "kinscribe.upkeep"
EVEN_IF_QUIET = timedelta(hours=1)
SLICE_SECONDS = 2


def due() -> QuerySet[Collection]:
    return Collection.objects.filter(upkeep_at__lte=timezone.now())


def nudge() -> None:
    if due().exists():
        app.send_task(TASK_NAME)


def keep_up_all() -> bool:
    """Says whether there is more to do."""
    return False in [keep_up(collection) for collection in due().order_by("upkeep_at")]


def keep_up(collection: Collection, seconds: float = SLICE_SECONDS) -> bool:
    """Says whether it finished."""
    Collection.objects.filter(pk=collection.pk).update(upkeep_at=timezone.now() + EVEN_IF_QUIET)
    collection.refresh_from_db()
    pages = staleness.read_pages(collection)
    if not pages.filter(stale=True).exists():
        _notice_team(collection)
        choose_starters(collection)
        recalibrate(collection)
        if lessons.is_due(collection):
            lessons.start_lesson(collection)
    else:
        staleness.ask_for_upkeep(collection.pk)
    if not (finished := refresh_stale(pages, seconds) & tallies.fold(seconds)):
        staleness.ask_for_upkeep(collection.pk)
    return finished


def _notice_team(collection: Collection) -> None:
    """Who is left to ask decides whether a field is finished."""
    team = team_of(collection.pk)
    listed = [sorted(team.keyers), sorted(team.arbitrators)]
    if listed != collection.team:
        staleness.mark_stale(collection, pk__in=collection.answers.values("field__record__page"))
        staleness.mark_stale(
            collection, pk__in=collection.field_samples.values("field__record__page")
        )
        staleness.mark_stale(collection, sample__isnull=False)
        Collection.objects.filter(pk=collection.pk).update(team=listed)
