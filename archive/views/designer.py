from typing import Any

import msgspec
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from archive.catalogue import designing
from archive.catalogue.record_templates import add_template, impact, revise
from archive.forms.catalogue import presets
from archive.forms.designer import DraftForm
from archive.forms.meanings import MEANINGS
from archive.forms.tags import TAG_NAMES
from archive.models import Batch, Collection, Page, Role, Template, TemplateVersion, Trial
from archive.views.access import Request, requires
from archive.views.parsing import cleaned, named
from recognition.template_files import load_template, preset_names
from recognition.template_rules import RESERVED_IDS


@requires(Role.ARCHIVIST, Collection)
def for_collection(request: Request, collection: Collection) -> HttpResponse:
    return _to_a_sample(request, collection, designing.shown_pages(collection))


@requires(Role.ARCHIVIST, Batch)
def for_batch(request: Request, batch: Batch) -> HttpResponse:
    pages = designing.shown_pages(batch.collection).filter(batch=batch)
    return _to_a_sample(request, batch.collection, pages)


def _to_a_sample(request: Request, collection: Collection, pages: QuerySet[Page]) -> HttpResponse:
    sample = designing.sample_for(pages, _template(request, collection))
    if sample is None:
        messages.warning(request, _("The designer works on a page. Add some scans first."))
        return redirect(collection)
    return redirect(reverse("designer", args=[sample.pk], query=request.GET))


@never_cache
@requires(Role.ARCHIVIST, Page)
def designer(request: Request, page: Page) -> HttpResponse:
    if not page.image:
        return redirect(page.batch)
    template, preset = _template(request, page.collection), request.GET.get("preset")
    version = template.current if template else None
    origin = load_template(preset) if preset and preset in preset_names() else None
    context = {
        "collection": page.collection,
        "page": page,
        "template": template,
        "presets": presets(),
        "preset": preset,
        "tag_names": TAG_NAMES,
        "meanings": MEANINGS,
        **page.neighbours(page.batch.pages.exclude(image="")),
        "start": {
            "origin": version.data if version else msgspec.to_builtins(origin),
            "version": version.pk if version else "",
            "ownSample": version is not None and version.sample == page,
            "title": page.collection.title,
            "reserved": sorted(RESERVED_IDS),
        },
    }
    return render(request, "designer/page.html", context)


@require_POST
@requires(Role.ARCHIVIST, Page)
def survey(request: Request, page: Page) -> HttpResponse:
    return JsonResponse(_asked(designing.survey(page, request.user)))


@require_POST
@requires(Role.ARCHIVIST, Page)
def preview(request: Request, page: Page) -> HttpResponse:
    sent = cleaned(DraftForm(request.POST))
    pages = [page, *designing.other_pages(page, sent["turn"] or 0)]
    trials = designing.preview(pages, designing.anchored(sent["draft"], page), request.user)
    return JsonResponse({"trials": [_asked(trial) for trial in trials]})


@never_cache
@requires(Role.ARCHIVIST, Trial)
def trial(_request: Request, trial: Trial) -> HttpResponse:
    return JsonResponse({"result": trial.result, "error": trial.error and _(trial.error)})


@require_POST
@requires(Role.ARCHIVIST, Page)
def save(request: Request, page: Page) -> HttpResponse:
    """A change to a template is first answered with what it affects."""
    sent = cleaned(DraftForm(request.POST))
    draft = designing.anchored(sent["draft"], page)
    versions = TemplateVersion.objects.filter(template__collection=page.collection)
    before = named(versions, request.POST.get("version"))
    sample = page if request.POST.get("placed") else before.sample if before else None
    if not before:
        add_template(page.collection, draft, request.user, sample, page.batch)
    elif sent["confirmed"] or draft == before.definition:
        revise(before, draft, request.user, sample)
    else:
        context = {"impact": impact(before.template, draft)}
        return JsonResponse({"impact": render_to_string("record_templates/_impact.html", context)})
    messages.success(request, _("The record template is saved."))
    return JsonResponse({"url": page.batch.get_absolute_url()})


def _template(request: Request, collection: Collection) -> Template | None:
    return named(collection.templates.all(), request.GET.get("template"))


def _asked(trial: Trial) -> dict[str, Any]:
    return {"url": reverse("trial", args=[trial.pk]), "page": trial.page.name}
