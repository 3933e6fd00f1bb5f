from django.db.models import QuerySet
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from archive.catalogue import progress
from archive.exports.index import index_csv
from archive.models import Batch, Collection, Role, Template
from archive.views.access import Request, requires


@requires(Role.ARCHIVIST, Collection)
def choose(request: Request, collection: Collection) -> HttpResponse:
    templates = collection.templates.exclude(batches=None).order_by("pk")
    context = {
        "collection": collection,
        "templates": [(t, progress.of_batches(t.batches.all())) for t in templates],
    }
    return render(request, "collections/export.html", context)


@requires(Role.ARCHIVIST, Template)
def template_csv(request: Request, template: Template) -> StreamingHttpResponse:
    return _csv(request, template.batches.order_by("pk"), template.collection.title)


@requires(Role.ARCHIVIST, Batch)
def batch_csv(request: Request, batch: Batch) -> StreamingHttpResponse:
    return _csv(request, Batch.objects.filter(pk=batch.pk), batch.title)


def _csv(request: Request, batches: QuerySet[Batch], title: str) -> StreamingHttpResponse:
    if not batches:
        raise Http404
    name = f"{slugify(title, allow_unicode=True) or 'index'}.csv"
    return StreamingHttpResponse(
        index_csv(list(batches), provenance="provenance" in request.GET),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
