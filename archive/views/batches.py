from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from archive.catalogue import page_marks, page_templates, progress
from archive.forms.catalogue import BatchForm
from archive.forms.intake import SourceForm, UploadForm
from archive.intake import folders, iiif, receiving
from archive.intake.errands import fetches_of, start_fetch
from archive.models import Batch, Collection, Errand, Job, Role
from archive.views.access import Request, requires
from archive.views.parsing import cleaned, refusal_shown

PAGES_A_SCREEN = 60
FILES_A_SCREEN = 200
LISTED_AT_ONCE = 20


@requires(Role.ARCHIVIST, Collection)
def create(request: Request, collection: Collection) -> HttpResponse:
    return _citation_form(request, Batch(collection=collection))


@requires(Role.ARCHIVIST, Batch)
def edit(request: Request, batch: Batch) -> HttpResponse:
    return _citation_form(request, batch)


def _citation_form(request: Request, batch: Batch) -> HttpResponse:
    form = BatchForm(request.POST or None, batch)
    if form.is_valid():
        return redirect(form.save())
    context = {"collection": batch.collection, "batch": batch, "form": form}
    return render(request, "batches/form.html", context)


@requires(Role.ARBITRATOR, Batch)
def detail(request: Request, batch: Batch) -> HttpResponse:
    screen = Paginator(batch.pages.all(), PAGES_A_SCREEN).get_page(request.GET.get("screen"))
    shown = batch.pages.filter(pk__in=[page.pk for page in screen])
    failures, fetches = progress.failures(batch), fetches_of(batch)
    context = {
        "collection": batch.collection,
        "batch": batch,
        "progress": progress.of_batch(batch),
        "screen": screen,
        "pages": progress.with_counts(shown),
        "failures": failures[:LISTED_AT_ONCE],
        "failed": failures.count(),
        "accepted": batch.uploads.filter(opened=True).count(),
        "twins": page_marks.undecided_twins(batch)[:LISTED_AT_ONCE],
        "blanks": page_marks.proposed_blank(batch)[:LISTED_AT_ONCE],
        "misfits": page_templates.misfits(batch)[:PAGES_A_SCREEN],
        "templates": page_templates.templates_in(Batch.objects.filter(pk=batch.pk)),
        "fetches": fetches,
        "fetching": any(errand.busy for errand in fetches),
        "scan_folders": settings.SCAN_FOLDERS,
        "max_bytes": settings.MAX_UPLOAD_BYTES,
        "too_large": receiving.too_large(),
    }
    return render(request, f"batches/{'_live' if request.htmx else 'detail'}.html", context)


@requires(Role.ARBITRATOR, Batch)
def files(request: Request, batch: Batch) -> HttpResponse:
    uploads = batch.uploads.select_related("inside").order_by("opened", "pk")
    screen = Paginator(uploads, FILES_A_SCREEN).get_page(request.GET.get("screen"))
    failures = progress.failures(batch).filter(page=None, upload__in=list(screen))
    pages = batch.pages.filter(upload__in=list(screen)).order_by().values_list("upload")
    jobs, counts = {job.upload_id: job for job in failures}, dict(pages.annotate(Count("pk")))
    rows = [(upload, jobs.get(upload.pk), counts.get(upload.pk, 0)) for upload in screen]
    context = {"collection": batch.collection, "batch": batch, "screen": screen, "rows": rows}
    return render(request, "batches/files.html", context)


@requires(Role.ARCHIVIST, Batch)
def upload(request: Request, batch: Batch) -> HttpResponse:
    if request.method != "POST":
        return JsonResponse({"arrived": sorted(receiving.arrived(batch))})
    sent = cleaned(UploadForm(request.POST, request.FILES))
    name = sent["path"] or sent["file"].name
    receiving.receive(batch, name, sent["file"], sent["stamp"], sent["in_folder"])
    return HttpResponse(status=204)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def add_folder(request: Request, batch: Batch) -> HttpResponse:
    return _fetch(request, batch, folders.KIND)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def add_manifest(request: Request, batch: Batch) -> HttpResponse:
    return _fetch(request, batch, iiif.KIND)


def _fetch(request: Request, batch: Batch, kind: str) -> HttpResponse:
    with refusal_shown(request):
        start_fetch(batch, kind, cleaned(SourceForm(request.POST))["source"], request.user)
    return redirect(batch)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def dismiss_fetches(request: Request, batch: Batch) -> HttpResponse:
    fetches_of(batch).filter(state=Errand.State.FAILED).delete()
    return redirect(batch)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def retry_all(request: Request, batch: Batch) -> HttpResponse:
    receiving.retry(progress.failures(batch))
    return redirect(batch)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def dismiss_all(request: Request, batch: Batch) -> HttpResponse:
    receiving.dismiss(progress.failures(batch))
    return redirect(batch)


@require_POST
@requires(Role.ARCHIVIST, Job)
def retry(request: Request, job: Job) -> HttpResponse:
    receiving.retry_one(job)
    return redirect(job.upload.batch)


@require_POST
@requires(Role.ARCHIVIST, Job)
def dismiss(request: Request, job: Job) -> HttpResponse:
    receiving.dismiss(Job.objects.filter(pk=job.pk))
    return redirect(job.upload.batch)
