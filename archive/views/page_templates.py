from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.catalogue import page_templates
from archive.models import Batch, Collection, Page, Role, Template
from archive.views.access import Request, requires
from archive.views.parsing import named
from recognition.errors import InputError


@require_POST
@requires(Role.ARCHIVIST, Batch)
def choose_for_batch(request: Request, batch: Batch) -> HttpResponse:
    page_templates.start_reading(batch, _chosen(request, batch.collection))
    return redirect(batch)


@requires(Role.ARBITRATOR, Page)
def choose_for_page(request: Request, page: Page) -> HttpResponse:
    if request.method != "POST":
        context = {"collection": page.collection, "page": page}
        return render(request, "record_templates/for_page.html", context)
    if "no_records" in request.POST:
        page_templates.mark_as_holding_no_records(page, request.user)
    else:
        page_templates.choose_template(page, _chosen(request, page.collection))
    return redirect(page.batch)


def _chosen(request: Request, collection: Collection) -> Template:
    if template := named(collection.templates.all(), request.POST.get("template")):
        return template
    raise InputError(_("Choose a record template."))
