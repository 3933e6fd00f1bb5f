from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from archive.catalogue.record_templates import add_template, revise_fields
from archive.forms.catalogue import FieldForm, TemplateChoiceForm
from archive.models import Collection, Role, Template
from archive.views.access import Request, requires
from recognition.errors import InputError


@requires(Role.ARCHIVIST, Collection)
def add(request: Request, collection: Collection) -> HttpResponse:
    form = TemplateChoiceForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect("template", add_template(collection, form.definition(), request.user).pk)
    return render(request, "record_templates/new.html", {"collection": collection, "form": form})


@requires(Role.ARCHIVIST, Template)
def edit(request: Request, template: Template) -> HttpResponse:
    fields = template.current.definition.fields
    forms = {field.id: FieldForm(request.POST or None, field) for field in fields}
    if all(form.is_valid() for form in forms.values()):
        try:
            revise_fields(
                template, {k: form.cleaned_data for k, form in forms.items()}, request.user
            )
        except InputError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _("The record template is saved."))
            return redirect("settings", template.collection_id)
    context = {"collection": template.collection, "template": template, "forms": forms.values()}
    return render(request, "record_templates/edit.html", context)
