"""The index, record by record, and searching it."""

from typing import Any
from uuid import UUID

import msgspec
from django.http import Http404, HttpResponse
from msgspec.structs import replace
from ninja import Query, Router

from archive.api import schemas
from archive.api.access import PROBLEMS
from archive.exports.json_lines import record_objects
from archive.exports.reading import read_pages, read_record
from archive.exports.selection import Selection
from archive.forms.search import SearchForm
from archive.models import Batch, Collection, Record, Role
from archive.search import finding
from archive.search.hits import Hit, hits
from archive.search.visibility import Viewer
from archive.views.access import Request, reach
from archive.views.parsing import cleaned, named

ENOUGH_RECORDS, MOST_PAGES, HITS_AT_ONCE = 200, 200, 20
router = Router(tags=["Records"])


@router.get("/collections/{int:pk}/records", response={200: schemas.Records, **PROBLEMS})
def collection_records(request: Request, pk: int, start: int | None = None) -> HttpResponse:
    """For arbitrators and archivists. Whole pages in order, about 200 records at a time."""
    return _records(Selection(reach(request, Role.ARBITRATOR, Collection, pk=pk)), start)


@router.get("/batches/{int:pk}/records", response={200: schemas.Records, **PROBLEMS})
def batch_records(request: Request, pk: int, start: int | None = None) -> HttpResponse:
    """The same, for one batch."""
    return _records(Selection.of_batch(reach(request, Role.ARBITRATOR, Batch, pk=pk)), start)


def _records(selection: Selection, start: int | None) -> HttpResponse:
    first = named(selection.pages, start)
    records: list[dict[str, Any]] = []
    for count, page in enumerate(read_pages(selection, first, settling=True)):
        if len(records) >= ENOUGH_RECORDS or count == MOST_PAGES:
            return _json({"records": records, "next": page.pk})
        records += record_objects(page)
    return _json({"records": records, "next": None})


@router.get("/records/{uuid:record_id}", response={200: schemas.Record, **PROBLEMS})
def record(request: Request, record_id: UUID) -> HttpResponse:
    """For arbitrators and archivists. The end of an act over a page gives the whole act."""
    if not (found := read_record(reach(request, Role.ARBITRATOR, Record, uuid=record_id))):
        raise Http404
    return _json(record_objects(replace(found[0], records=found[1:]))[0])


def _json(content: object) -> HttpResponse:
    """Checking thousands of cells against the schema would take longer than reading them."""
    return HttpResponse(msgspec.json.encode(content), content_type="application/json")


@router.get("/search", response={200: schemas.Hits, **PROBLEMS})
def search(
    request: Request,
    name: str = "",
    place: str = "",
    first: int | None = None,
    last: int | None = None,
    collection: int | None = None,
    start: int = Query(0, ge=0, le=finding.MOST_MATCHES),  # type: ignore[type-arg]
) -> Any:
    """By name or place, misread or not, between the years `first` and `last`; 20 at a time.

    It covers your collections and the published ones, and shows what the search page would.
    """
    asked = {"name": name, "place": place, "first": first, "last": last, "collection": collection}
    cleaned(form := SearchForm(asked))
    viewer = Viewer(request.user, collection)
    found = finding.search(viewer, form.query())
    shown = hits(viewer, found.matches[start : start + HITS_AT_ONCE])
    return {
        "hits": list(map(_hit, shown)),
        "total": len(found.matches),
        "cut_short": found.cut_short,
    }


def _hit(hit: Hit) -> dict[str, object]:
    page = hit.record.page
    return {
        "record_id": hit.record.uuid,
        "collection_id": page.batch.collection_id,
        "page": page.name,
        "citation": page.batch.citation,
        "title": hit.title,
        "details": hit.details,
        "reasons": hit.reasons,
        "standing": hit.standing[1],
    }
