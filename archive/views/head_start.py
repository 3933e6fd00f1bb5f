from itertools import groupby
from typing import Any

import msgspec
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from archive.forms.head_start import IndexForm, MatchingForm, SheetForm, TranscriptsForm
from archive.imports import indexes, starting
from archive.imports.errands import INDEX, PREVIEW, TRANSCRIPTS
from archive.imports.head_start import Outcome
from archive.imports.transcripts import Report
from archive.models import Batch, Errand, Role
from archive.views.access import Request, requires

KINDS = (PREVIEW, INDEX, TRANSCRIPTS)


@requires(Role.ARCHIVIST, Batch)
def head_start(request: Request, batch: Batch) -> HttpResponse:
    sent, unsent = (request.POST or None, request.FILES or None), (None, None)
    of_transcripts = request.POST.get("sending") == TRANSCRIPTS
    index = IndexForm(*(unsent if of_transcripts else sent), batch)
    transcripts = TranscriptsForm(*(sent if of_transcripts else unsent))
    if index.is_valid():
        file, template = index.cleaned_data["file"], index.cleaned_data["template"]
        return redirect("import", starting.start_index(batch, request.user, file, template).pk)
    if transcripts.is_valid():
        files, fields = transcripts.cleaned_data["transcripts"], transcripts.cleaned_data["checked"]
        return redirect("import", starting.start_transcripts(batch, request.user, files, fields).pk)
    earlier = batch.errands.filter(kind__in=KINDS).defer("result").order_by("-pk")[:20]
    context = {"index": index, "transcripts": transcripts, "earlier": earlier}
    context |= {"collection": batch.collection, "batch": batch}
    return render(request, "batches/head_start.html", context)


@requires(Role.ARCHIVIST, Errand)
def one_import(request: Request, errand: Errand) -> HttpResponse:
    """Its progress, and then its columns to match or what came of it."""
    if errand.kind not in KINDS:
        raise Http404
    context: dict[str, Any] = {
        "collection": errand.collection,
        "batch": errand.batch,
        "errand": errand,
    }
    done = errand.state == Errand.State.DONE
    if done and errand.kind == PREVIEW:
        return _match_columns(request, errand, context)
    if done and request.method == "POST":
        return redirect("import", starting.follow(errand, errand.kind, request.user).pk)
    if done and errand.kind == INDEX:
        context["outcome"] = msgspec.convert(errand.result, Outcome)
    elif done:
        context |= _by_fate(msgspec.convert(errand.result["files"], list[Report]))
    return render(request, "batches/import.html", context)


def _match_columns(request: Request, errand: Errand, context: dict[str, Any]) -> HttpResponse:
    template = indexes.definition_of(errand)
    part = SheetForm(request.GET, indexes.previews_of(errand), template)
    form = MatchingForm(request.POST or None, part.preview, part.line, template)
    if form.is_valid():
        matching = msgspec.to_builtins(form.matching())
        taking = starting.follow(errand, INDEX, request.user, sheet=part.number, matching=matching)
        return redirect("import", taking.pk)
    return render(request, "batches/import_columns.html", context | {"part": part, "form": form})


def _by_fate(reports: list[Report]) -> dict[str, Any]:
    ordered = sorted(reports, key=lambda report: report.skipped)
    groups = {why: list(each) for why, each in groupby(ordered, key=lambda r: r.skipped)}
    return {"accepted": groups.pop("", []), "skipped": list(groups.items())}
