"""The archivist's Publish screen."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import Form, model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from archive.forms.publishing import PublishForm, WithdrawPageForm, WithdrawRecordForm
from archive.models import Collection, Page, Record, Role
from archive.publishing import batches, withdrawing
from archive.review.staleness import ask_for_upkeep
from archive.views.access import Request, requires
from archive.views.collections import BATCHES_A_SCREEN

WITHDRAWN_A_PAGE = 50


@requires(Role.ARCHIVIST, Collection)
def publish(request: Request, collection: Collection) -> HttpResponse:
    if request.method != "POST":
        return _screen(request, collection)
    if not (form := PublishForm(request.POST)).is_valid():
        return _screen(request, collection, form=form)
    Collection.objects.filter(pk=collection.pk).update(**form.cleaned_data)
    ask_for_upkeep(collection.pk)
    messages.success(request, _("Saved."))
    return redirect("publish", collection.pk)


@require_POST
@requires(Role.ARCHIVIST, Collection)
def withdraw_record(request: Request, collection: Collection) -> HttpResponse:
    if not (form := WithdrawRecordForm(request.POST, collection)).is_valid():
        return _screen(request, collection, record_form=form)
    withdrawing.set_record(form.cleaned_data["record"], True)
    return _done(request, collection, _("The record is withdrawn."))


@require_POST
@requires(Role.ARCHIVIST, Collection)
def withdraw_page(request: Request, collection: Collection) -> HttpResponse:
    if not (form := WithdrawPageForm(request.POST, collection)).is_valid():
        return _screen(request, collection, page_form=form)
    withdrawing.set_page(form.cleaned_data["page"], True)
    return _done(request, collection, _("The page is withdrawn, with all its records."))


@require_POST
@requires(Role.ARCHIVIST, Record)
def restore_record(request: Request, record: Record) -> HttpResponse:
    withdrawing.set_record(record, False)
    return _done(request, record.collection, _("The record is no longer withdrawn."))


@require_POST
@requires(Role.ARCHIVIST, Page)
def restore_page(request: Request, page: Page) -> HttpResponse:
    withdrawing.set_page(page, False)
    return _done(request, page.collection, _("The page is no longer withdrawn."))


def _done(request: Request, collection: Collection, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("publish", collection.pk)


def _screen(request: Request, collection: Collection, **bound: Form) -> HttpResponse:
    withdrawn = [*withdrawing.pages(collection), *withdrawing.records(collection)]
    standings = Paginator(batches.standings(collection), BATCHES_A_SCREEN)
    context: dict[str, Any] = {
        "collection": collection,
        "form": PublishForm(initial=model_to_dict(collection, list(PublishForm.base_fields))),
        "record_form": WithdrawRecordForm(None, collection),
        "page_form": WithdrawPageForm(None, collection),
        "standings": standings.get_page(request.GET.get("screen")),
        "withdrawn": Paginator(withdrawn, WITHDRAWN_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "publishing/publish.html", context | bound)
