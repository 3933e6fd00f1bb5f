from dataclasses import asdict
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from archive.forms.review import MAX_TEXT, BoxForm, TextForm
from archive.forms.tags import TAG_NAMES, RetagForm, tag_title
from archive.models import Field, Line, Page, Record, Role
from archive.review import answers, cells, passages, rows
from archive.review.field_history import field_history
from archive.review.history import history
from archive.review.running_on import page_continued
from archive.views.access import Request, requires
from archive.views.parsing import cleaned
from recognition.errors import InputError
from recognition.results import Box


@never_cache
@requires(Role.ARBITRATOR, Page)
def editor(request: Request, page: Page) -> HttpResponse:
    if not page.read_at:
        return redirect(page.batch)
    context = _grid(page) | {
        "collection": page.collection,
        "lines": cells.transcription(page),
        **_words(page),
        **page.neighbours(page.batch.pages.exclude(read_at=None)),
    }
    return render(request, "editor/page.html", context)


@requires(Role.ARBITRATOR, Page)
def page_history(request: Request, page: Page) -> HttpResponse:
    _require_read(page)
    numbers = {record: n for n, record in enumerate(page.records.filter(removed=False), 1)}
    entries = [
        (entry, numbers.get(entry.record) if entry.record else None) for entry in history(page)
    ]
    return render(request, "editor/_history.html", {"entries": entries})


@never_cache
@requires(Role.ARBITRATOR, Field)
def history_of_field(request: Request, field: Field) -> HttpResponse:
    context = {"collection": field.collection, "field": field, "history": field_history(field)}
    return render(request, f"editor/{'_' if request.htmx else ''}field_history.html", context)


@require_POST
@requires(Role.ARBITRATOR, Field)
def edit_field(request: Request, field: Field) -> HttpResponse:
    answer = answers.edit_field(field, author=request.user, **cleaned(TextForm(request.POST)))
    shown = cells.around(field.record.page, field.record, field.key)
    return JsonResponse({"late": answer.late, "cells": [asdict(cell) for cell in shown]})


@require_POST
@requires(Role.ARBITRATOR, Line)
def edit_line(request: Request, line: Line) -> HttpResponse:
    answer = answers.edit_line(line, author=request.user, **cleaned(TextForm(request.POST)))
    shown = cells.transcription(line.page)
    return JsonResponse({"late": answer.late, "cells": [asdict(cell) for cell in shown]})


@require_POST
@requires(Role.ARBITRATOR, Page)
def add_row(request: Request, page: Page) -> HttpResponse:
    _require_read(page)
    return _changed(rows.add_row(page, _box(request, page), request.user))


@require_POST
@requires(Role.ARBITRATOR, Record)
def remove_row(request: Request, record: Record) -> HttpResponse:
    rows.set_removed(record, True, request.user)
    return _changed(record)


@require_POST
@requires(Role.ARBITRATOR, Record)
def restore_row(request: Request, record: Record) -> HttpResponse:
    rows.set_removed(record, False, request.user)
    return _changed(record)


@require_POST
@requires(Role.ARBITRATOR, Record)
def rebox_row(request: Request, record: Record) -> HttpResponse:
    rows.rebox_row(record, _box(request, record.page), request.user)
    return _changed(record)


@require_POST
@requires(Role.ARBITRATOR, Field)
def rebox_field(request: Request, field: Field) -> HttpResponse:
    rows.rebox_field(field, _box(request, field.record.page), request.user)
    return _changed(field.record)


@require_POST
@requires(Role.ARBITRATOR, Record)
def retag(request: Request, record: Record) -> HttpResponse:
    offer = passages.retag(record, author=request.user, **cleaned(RetagForm(request.POST)))
    words = render_to_string("editor/_words.html", _words(record.page))
    return JsonResponse({"words": words, "offer": offer and asdict(offer)})


def _words(page: Page) -> dict[str, Any]:
    shown = [
        (record, [(word, tag_title(word)) for word in words])
        for record, words in passages.passages(page)
    ]
    return {"passages": shown, "tag_names": TAG_NAMES}


def _require_read(page: Page) -> None:
    if not page.read_at:
        raise InputError(_("This page has not been read yet."))


def _box(request: Request, page: Page) -> Box:
    return Box(**cleaned(BoxForm(request.POST, page)))


def _grid(page: Page) -> dict[str, Any]:
    continued = page_continued(page)
    return {"page": page, "grid": cells.grid(page), "continued": continued, "max_text": MAX_TEXT}


def _changed(record: Record) -> HttpResponse:
    grid = render_to_string("editor/_grid.html", _grid(record.page))
    return JsonResponse({"grid": grid, "record": record.pk})
