from django.db.models import QuerySet
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from archive.catalogue import progress
from archive.catalogue.page_templates import templates_in
from archive.exports.credits import credited
from archive.exports.csv_file import for_spreadsheets
from archive.exports.export import Export
from archive.exports.selection import Options, Selection
from archive.models import Batch, Collection, Role, Template
from archive.review.audit import audit
from archive.views.access import Request, requires
from archive.views.downloads import saved_as
from archive.views.parsing import named


@requires(Role.ARCHIVIST, Collection)
def choose(request: Request, collection: Collection) -> HttpResponse:
    batches = collection.batches.all()
    context = {
        "collection": collection,
        "templates": [(t, progress.of_batches(batches, t)) for t in templates_in(batches)],
        "audit": audit(collection),
        "credited": credited(collection),
    }
    return render(request, "collections/export.html", context)


@requires(Role.ARCHIVIST, Template)
def template_csv(request: Request, template: Template) -> StreamingHttpResponse:
    collection = template.collection
    return _csv(request, template, collection.batches.order_by("pk"), collection.title)


@requires(Role.ARCHIVIST, Batch)
def batch_csv(request: Request, batch: Batch) -> StreamingHttpResponse:
    template = named(batch.collection.templates.all(), request.GET.get("template"))
    batches = Batch.objects.filter(pk=batch.pk)
    template = template or batch.template or templates_in(batches).first()
    return _csv(request, template, batches, batch.title)


def _csv(
    request: Request, template: Template | None, batches: QuerySet[Batch], title: str
) -> StreamingHttpResponse:
    if not template:
        raise Http404
    if template.collection.templates.count() > 1:
        title += f" {template}"
    return StreamingHttpResponse(
        for_spreadsheets(
            Export(
                Selection(template.collection, tuple(b.pk for b in batches), template),
                Options(
                    confidence="provenance" in request.GET, provenance="provenance" in request.GET
                ),
            )
        ),
        content_type="text/csv; charset=utf-8",
        headers=saved_as(title, "csv"),
    )
