from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from archive.catalogue import page_templates, progress
from archive.forms.catalogue import BatchForm
from archive.forms.intake import UploadForm
from archive.intake import receiving
from archive.jobs import dispatch
from archive.models import Batch, Collection, Job, Role
from archive.views.access import Request, requires
from archive.views.parsing import cleaned

PAGES_A_SCREEN = 60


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
    pages = Paginator(progress.with_counts(batch.pages.all()), PAGES_A_SCREEN)
    context = {
        "collection": batch.collection,
        "batch": batch,
        "progress": progress.of_batch(batch),
        "pages": pages.get_page(request.GET.get("screen")),
        "failures": progress.failures(batch),
        "misfits": page_templates.misfits(batch)[:PAGES_A_SCREEN],
        "templates": page_templates.templates_in(Batch.objects.filter(pk=batch.pk)),
        "max_bytes": settings.MAX_UPLOAD_BYTES,
        "too_large": receiving.too_large(),
    }
    return render(request, f"batches/{'_live' if request.htmx else 'detail'}.html", context)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def upload(request: Request, batch: Batch) -> HttpResponse:
    sent = cleaned(UploadForm(request.POST, request.FILES))
    receiving.receive(batch, sent["path"] or sent["file"].name, sent["file"])
    return HttpResponse(status=204)


@require_POST
@requires(Role.ARCHIVIST, Batch)
def retry_all(request: Request, batch: Batch) -> HttpResponse:
    dispatch.retry(Job.objects.filter(upload__batch=batch))
    return redirect(batch)


@require_POST
@requires(Role.ARCHIVIST, Job)
def retry(request: Request, job: Job) -> HttpResponse:
    dispatch.retry(Job.objects.filter(pk=job.pk))
    return redirect(job.upload.batch)


@require_POST
@requires(Role.ARCHIVIST, Job)
def dismiss(request: Request, job: Job) -> HttpResponse:
    receiving.dismiss(job.upload)
    return redirect(job.upload.batch)
