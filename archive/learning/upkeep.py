"""The work on a collection that follows from its answers. It is done in slices, between pages."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from archive.celery import app
from archive.learning import lessons
from archive.learning.calibrating import recalibrate
from archive.learning.starters import choose_starters
from archive.models import Answer, Collection, FieldSample
from archive.review import staleness, tallies, teams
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
    return False in [keep_up(collection, polite=True) for collection in due().order_by("upkeep_at")]


def keep_up(collection: Collection, seconds: float = SLICE_SECONDS, polite: bool = False) -> bool:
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
    settled, folded = refresh_stale(pages, seconds, polite), tallies.fold(seconds)
    if not (settled and folded):
        staleness.ask_for_upkeep(collection.pk)
    return settled and folded


def _notice_team(collection: Collection) -> None:
    """Who is left to ask decides whether a field is finished."""
    if (team := teams.what_matters(collection.pk)) != collection.team:
        on_it = {"field__record__page": OuterRef("pk")}
        answered, drawn = (Exists(rows.objects.filter(**on_it)) for rows in (Answer, FieldSample))
        staleness.mark_stale(collection, Q(sample__isnull=False) | Q(answered) | Q(drawn))
        Collection.objects.filter(pk=collection.pk).update(team=team)
