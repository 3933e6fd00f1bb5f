from django.http import FileResponse, Http404, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from archive.exports import closing, releases
from archive.exports.changes import mark_of
from archive.exports.errands import EXPORT, KEPT_FOR, MOST_KEPT, exports_of, start_export
from archive.exports.export import Export
from archive.exports.formats import CSV, FORMATS
from archive.exports.selection import Selection
from archive.exports.summary import summarise
from archive.forms.exports import ExportForm
from archive.models import Batch, Collection, Errand, Release, ReleaseFile, Role
from archive.review.audit import audit
from archive.views.access import Request, requires
from archive.views.downloads import stored, streamed
from archive.views.parsing import named


@requires(Role.ARCHIVIST, Collection)
def of_collection(request: Request, collection: Collection) -> HttpResponseBase:
    return _choose(request, Selection(collection), None)


@requires(Role.ARCHIVIST, Batch)
def of_batch(request: Request, batch: Batch) -> HttpResponseBase:
    return _choose(request, Selection.of_batch(batch), batch)


def _choose(request: Request, selection: Selection, batch: Batch | None) -> HttpResponseBase:
    form = ExportForm(selection, request.POST or None, request.GET.get("format"))
    if form.is_valid():
        export, format = form.chosen()
        if format.stream:
            return streamed(export, format)
        start_export(export, format, request.user)
        return redirect(f"{request.path}?format={format.name}#prepared")
    prepared = exports_of(selection.collection).select_related("batch")
    prepared = prepared.filter(batch=batch) if batch else prepared
    released = Release.objects.filter(batch__in=selection.batches).select_related("batch")
    context = {
        "batch": batch,
        "form": form,
        **_standing(selection),
        "prepared": [(each, FORMATS[each.options["format"]]) for each in prepared[:MOST_KEPT]],
        "days": KEPT_FOR.days,
        "releases": {each.batch_id: each for each in released.defer("notes")}.values(),
    }
    return render(request, "collections/export.html", context)


def _standing(selection: Selection) -> dict[str, object]:
    found = audit(selection.collection)
    summary = summarise(selection, found=found)
    return {"collection": selection.collection, "summary": summary, "audit": found}


@requires(Role.ARCHIVIST, Batch)
def batch_csv(request: Request, batch: Batch) -> StreamingHttpResponse:
    template = named(batch.collection.templates.all(), request.GET.get("template"))
    return streamed(Export(Selection.of_batch(batch, template)), CSV)


@requires(Role.ARCHIVIST, Errand)
def prepared_file(request: Request, errand: Errand) -> FileResponse:
    if errand.kind != EXPORT or errand.state != Errand.State.DONE:
        raise Http404
    format = FORMATS[errand.options["format"]]
    return stored(errand.output, errand.result["name"], format.content_type)


@requires(Role.ARCHIVIST, Batch)
def close(request: Request, batch: Batch) -> HttpResponse:
    if request.method == "POST":
        releases.start_release(batch, request.user)
        return redirect("releases", batch.pk)
    made = list(batch.releases.select_related("author").prefetch_related("files").reverse())
    context = {
        "batch": batch,
        **_standing(Selection.of_batch(batch)),
        "checks": closing.checks(batch),
        "releases": made,
        "next": made[0].number + 1 if made else 1,
        "changed": made and made[0].mark != mark_of(batch),
        "errand": releases.closings_of(batch).last(),
    }
    return render(request, "exports/releases.html", context)


@requires(Role.ARCHIVIST, ReleaseFile)
def release_file(request: Request, file: ReleaseFile) -> FileResponse:
    return stored(file.file, file.name, file.content_type)
