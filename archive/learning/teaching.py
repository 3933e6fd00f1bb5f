"""Teaching a collection's next model. Only the training worker imports this."""

import logging
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext_noop

from archive.intake.originals import saved_scan
from archive.jobs import claims, watchdog, workers
from archive.jobs.outages import outage_behind
from archive.jobs.running import reason_for, repeat
from archive.learning.calibrating import add_calibrator, fields_by_version
from archive.learning.lessons import State, read_with_new_model, settled_by_people
from archive.models import BY_PEOPLE, Basis, Collection, Content, LearntModel, Page, Retag, Value
from archive.processing.stages import model_for
from archive.processing.storing import load_result
from archive.review.passages import corrections
from archive.review.values import rows_of
from recognition.model import Model, load_model, new_model_folder
from recognition.results import Layout
from recognition.template_changes import as_read
from recognition.training.teaching.answers import KeyedPage, KeyedRow
from recognition.training.teaching.keyed import teach_keyed

MOST_NEW_PAGES, MOST_LEARNT_PAGES = 30, 8
ROLLED_BACK = gettext_noop("The model that it began from was rolled back.")  # translated when shown

logger = logging.getLogger(__name__)


def teach_waiting(effort: float = 1) -> None:
    while waiting := LearntModel.objects.filter(state=State.WAITING).first():
        if lesson := claims.claim(LearntModel.objects.filter(pk=waiting.pk)):
            shutil.rmtree(waiting.folder, ignore_errors=True)  # what a dead worker left
            _attempt(lesson, effort)


def _attempt(lesson: LearntModel, effort: float) -> None:
    began, stop_renewing = time.monotonic(), repeat(lambda: claims.renew(lesson))
    try:
        with workers.doing(f"lesson={lesson.pk}"):
            _teach(lesson, effort)
    except Exception as error:
        if outage_behind(error):
            raise  # its lease runs out, and it is taught again
        claims.held(lesson).update(state=State.FAILED, reason=reason_for(error))
    finally:
        stop_renewing()
    kept = LearntModel.objects.filter(pk=lesson.pk, attempt=lesson.attempt).exclude(version="")
    if not kept:
        shutil.rmtree(lesson.folder, ignore_errors=True)
        lesson.file.delete(save=False)
    outcome = "promoted" if kept else "not_used"
    logger.info("lesson=%d seconds=%.0f outcome=%s", lesson.pk, time.monotonic() - began, outcome)


def _teach(lesson: LearntModel, effort: float) -> None:
    collection = Collection.objects.get(pk=lesson.collection_id)
    parent, base = collection.model, model_for(collection)
    learnt = set(parent.pages.values_list("pk", flat=True)) if parent else set()
    pages = _pages_to_teach(collection, learnt)
    calibrator = collection.calibrators.filter(model_version=base.version).first()
    with new_model_folder(lesson.folder) as folder, tempfile.TemporaryDirectory() as scans:
        outcome = teach_keyed(
            base,
            [_keyed(page, page.pk in learnt, Path(scans)) for page in pages],
            _confirmed_elsewhere(collection, pages),
            calibrator.calibration if calibrator else base.calibration,
            folder,
            lambda _doing, _done: watchdog.rewind(),
            effort,
        )
    taught = load_model(lesson.folder)  # before the lock, which this slow process holds briefly
    if outcome.improved:
        lesson.store()
    with transaction.atomic():
        if not claims.held(lesson).update(
            state=State.REJECTED,
            parent=parent,
            held_back=outcome.fields,
            wrong_before=outcome.wrong_before,
            wrong_after=outcome.wrong_after,
        ):
            return
        lesson.pages.add(*learnt, *pages)
        if outcome.improved:
            promote(lesson, parent, taught)


@transaction.atomic
def promote(lesson: LearntModel, parent: LearntModel | None, model: Model) -> None:
    collection, this = lesson.collection, LearntModel.objects.filter(pk=lesson.pk)
    if not Collection.objects.filter(pk=collection.pk, model=parent).update(model=lesson):
        this.update(state=State.FAILED, reason=ROLLED_BACK)
        return
    this.update(state=State.PROMOTED, version=model.version, file=lesson.file.name)
    add_calibrator(collection, model.calibration)
    open_values = Value.objects.filter(basis=Basis.DOUBTED, answer=None, field__tasks__state="open")
    read_with_new_model(collection, open_values)


def _pages_to_teach(collection: Collection, learnt: set[int]) -> list[Page]:
    """Those whose words people have tagged, then those with the most answers."""
    counts = (
        settled_by_people(collection).values_list("field__record__page").annotate(n=Count("pk"))
    )
    retagged = Retag.objects.filter(page__batch__collection=collection).values_list(
        "page", flat=True
    )
    answered = (page for page, _count in counts.order_by("-n", "-field__record__page"))
    ranked = list(dict.fromkeys([*retagged.order_by("-pk"), *answered]))
    new = [page for page in ranked if page not in learnt][:MOST_NEW_PAGES]
    old = [page for page in ranked if page in learnt][:MOST_LEARNT_PAGES]
    return list(Page.objects.filter(pk__in=new + old, misfit="").order_by("pk"))


def _keyed(page: Page, learnt: bool, scans: Path) -> KeyedPage:
    rows = []
    for row in rows_of(page):
        known = {key: value for key, value in row.values.items() if _is_known(value)}
        if known:
            rows.append(
                KeyedRow(
                    row.record.box,
                    {key: value.standard for key, value in known.items()},
                    frozenset(k for k, value in known.items() if value.content == Content.DITTO),
                    frozenset(k for k, value in known.items() if value.machine_right is not None),
                )
            )
    scan = saved_scan(page, scans)
    layout = load_result(page, Layout)
    return KeyedPage(scan, as_read(page.definition), layout, rows, learnt, corrections(page))


def _is_known(value: Value) -> bool:
    """A dissent counts before it is checked, or the evidence would hold only the agreements."""
    answered = value.basis in BY_PEOPLE or value.machine_right is False
    understood = bool(value.standard) or value.content == Content.BLANK
    return answered and understood and value.content != Content.UNREADABLE


def _confirmed_elsewhere(collection: Collection, pages: Sequence[Page]) -> dict[str, Counter[str]]:
    values = settled_by_people(collection).filter(content=Content.TEXT)
    counts = (
        values.exclude(field__record__page__in=pages)
        .values_list("field__record__page__version", "field__key", "standard")
        .annotate(Count("answer", distinct=True))
    )
    fields, words = fields_by_version(collection), defaultdict[str, Counter[str]](Counter)
    for version, key, standard, count in counts:
        if key in fields[version]:
            words[fields[version][key].type][standard] += count
    return words
