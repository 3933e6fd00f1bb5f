import msgspec
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.catalogue.record_templates import add_template, impact, revise, revise_fields
from archive.forms.catalogue import FieldForm, TemplateChoiceForm, TemplateFileForm
from archive.forms.designer import DraftForm
from archive.models import Collection, Role, Template, TemplateVersion
from archive.views.access import Request, requires
from archive.views.downloads import saved_as
from archive.views.parsing import cleaned, refusal_shown
from recognition.template_files import template_text


@requires(Role.ARCHIVIST, Collection)
def add(request: Request, collection: Collection) -> HttpResponse:
    form = TemplateChoiceForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        if definition := form.definition():
            return redirect("template", add_template(collection, definition, request.user).pk)
        return redirect("design-collection", collection.pk)
    return render(request, "record_templates/new.html", {"collection": collection, "form": form})


@requires(Role.ARCHIVIST, Template)
def edit(request: Request, template: Template) -> HttpResponse:
    fields = template.current.definition.fields
    forms = {field.id: FieldForm(request.POST or None, field) for field in fields}
    if all(form.is_valid() for form in forms.values()):
        changes = {key: form.cleaned_data for key, form in forms.items()}
        with refusal_shown(request):
            revise_fields(template, changes, request.user)
            messages.success(request, _("The record template is saved."))
            return redirect("settings", template.collection_id)
    context = {
        "collection": template.collection,
        "template": template,
        "forms": forms.values(),
        "versions": template.versions.select_related("author").order_by("-pk"),
    }
    return render(request, "record_templates/edit.html", context)


@requires(Role.ARCHIVIST, TemplateVersion)
def download(_request: Request, version: TemplateVersion) -> HttpResponse:
    return HttpResponse(
        template_text(version.definition),
        content_type="application/toml; charset=utf-8",
        headers=saved_as(version.definition.title, "toml"),
    )


@requires(Role.ARCHIVIST, Template)
def replace(request: Request, template: Template) -> HttpResponse:
    """Shows what a file would change. `confirm` does it."""
    form = TemplateFileForm(request.POST or None, request.FILES or None)
    context = {"collection": template.collection, "template": template, "form": form}
    if form.is_valid():
        after = form.cleaned_data["file"]
        context |= {"impact": impact(template, after), "draft": msgspec.json.encode(after).decode()}
    return render(request, "record_templates/replace.html", context)


@require_POST
@requires(Role.ARCHIVIST, TemplateVersion)
def confirm(request: Request, before: TemplateVersion) -> HttpResponse:
    after = cleaned(DraftForm(request.POST))["draft"]
    unmoved = (after.body, after.anchors) == (before.definition.body, before.definition.anchors)
    with refusal_shown(request):
        revise(before, after, request.user, before.sample if unmoved else None)
        messages.success(request, _("The record template is saved."))
    return redirect("template", before.template_id)
