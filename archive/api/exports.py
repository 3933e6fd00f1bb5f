"""Exports and releases, for archivists."""

from typing import Any

from django.conf import settings
from django.http.response import HttpResponseBase
from django.urls import reverse
from ninja import Router, Status

from archive.api import schemas
from archive.api.access import PROBLEMS
from archive.exports.errands import EXPORT, start_export
from archive.exports.selection import Selection
from archive.forms.exports import ExportForm
from archive.models import Batch, Collection, Errand, Role
from archive.views import exports as views
from archive.views.access import Request, reach
from archive.views.parsing import cleaned, named

A_FILE = {"responses": {200: {"description": "The file", "content": {"*/*": {}}}}}
router = Router(tags=["Exports"])


@router.post("/collections/{int:pk}/exports", response={202: schemas.Export, **PROBLEMS})
def start(request: Request, pk: int, sent: schemas.NewExport) -> Any:
    """For archivists, as are all the exports. A worker builds it: poll until it has a `url`."""
    collection = reach(request, Role.ARCHIVIST, Collection, pk=pk)
    batch = named(collection.batches.all(), sent.batch)
    selection = Selection.of_batch(batch) if batch else Selection(collection)
    cleaned(form := ExportForm(selection, sent.dict()))
    return Status(202, _export(start_export(*form.chosen(), request.user)))


@router.get("/exports/{int:pk}", response={200: schemas.Export, **PROBLEMS})
def export_status(request: Request, pk: int) -> Any:
    return _export(reach(request, Role.ARCHIVIST, Errand, pk=pk, kind=EXPORT))


def _export(errand: Errand) -> dict[str, object]:
    url = _url("export_file", errand.pk) if errand.state == Errand.State.DONE else None
    return vars(errand) | {"warnings": errand.result.get("warnings", []), "url": url}


@router.get("/exports/{int:pk}/file", response=PROBLEMS, openapi_extra=A_FILE)
def export_file(request: Request, pk: int) -> HttpResponseBase:
    return views.prepared_file(request, pk)


@router.get("/batches/{int:pk}/releases", response={200: list[schemas.Release], **PROBLEMS})
def list_releases(request: Request, pk: int) -> Any:
    """A release's files never change."""
    releases = reach(request, Role.ARCHIVIST, Batch, pk=pk).releases.prefetch_related("files")
    return [
        vars(each)
        | {"files": [vars(f) | {"url": _url("release_file", f.pk)} for f in each.files.all()]}
        for each in releases
    ]


@router.get("/release-files/{int:pk}", response=PROBLEMS, openapi_extra=A_FILE)
def release_file(request: Request, pk: int) -> HttpResponseBase:
    return views.release_file(request, pk)


def _url(name: str, pk: int) -> str:
    return settings.PUBLIC_URL + reverse(f"api:{name}", args=[pk])
