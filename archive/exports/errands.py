"""Exports that are built in the background, and kept for some days."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from archive.exports.building import built, reporter
from archive.exports.export import Export, Format
from archive.exports.formats import FORMATS
from archive.exports.releases import RELEASE, freeze
from archive.exports.selection import Options, Selection
from archive.jobs import claims, errands
from archive.models import Collection, Errand, User

EXPORT = "export"
KEPT_FOR = timedelta(days=7)
MOST_KEPT = 20  # in a collection


def start_export(export: Export, format: Format, author: User) -> Errand:
    """Asking again for what has not been started yet gives the same errand."""
    selection = export.selection
    ids = selection.batch_ids
    options = {
        "format": format.name,
        "batches": ids and list(ids),
        "template": selection.template and selection.template.pk,
        "options": vars(export.options),
    }
    waiting = exports_of(selection.collection).filter(state=Errand.State.WAITING)
    return next((each for each in waiting if each.options == options), None) or errands.start(
        kind=EXPORT,
        collection=selection.collection,
        batch_id=ids[0] if ids and len(ids) == 1 else None,
        author=author,
        options=options,
    )


def exports_of(collection: Collection) -> QuerySet[Errand]:
    return collection.errands.filter(kind=EXPORT).order_by("-pk")


def build(errand: Errand) -> None:
    export, format = _export_of(errand), FORMATS[errand.options["format"]]
    progress = reporter(errand)
    export.settle(progress)
    with built(export, format, progress) as file:
        errand.output.save(f"export.{format.extension}", file, save=False)
        result = {"name": file.name, "size": file.size, "warnings": export.summary.warnings}
    try:
        with claims.finishing(errand):
            Errand.objects.filter(pk=errand.pk).update(output=errand.output.name, result=result)
    except claims.LeaseLost:
        errand.output.delete(save=False)
        raise
    _delete(_ended(exports_of(errand.collection))[MOST_KEPT:])


def delete_old() -> None:
    old = Errand.objects.filter(kind=EXPORT, created_at__lt=timezone.now() - KEPT_FOR)
    _delete(_ended(old))


def _export_of(errand: Errand) -> Export:
    asked, collection = errand.options, errand.collection
    ids = None if asked["batches"] is None else tuple(asked["batches"])
    template = collection.templates.get(pk=asked["template"]) if asked["template"] else None
    return Export(Selection(collection, ids, template), Options(**asked["options"]))


def _ended(some: QuerySet[Errand]) -> QuerySet[Errand]:
    return some.filter(state__in=[Errand.State.DONE, Errand.State.FAILED])


def _delete(some: QuerySet[Errand]) -> None:
    for errand in some:
        errand.delete()
        errand.output.delete(save=False)


EXPORTS: dict[str, errands.Doing] = {EXPORT: build, RELEASE: freeze}
