"""A public batch for IIIF viewers. Each page's records are fetched apart, when it is opened."""

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from msgspec.structs import replace

from archive.exports.cells import LACKING
from archive.exports.documents import iiif
from archive.exports.reading import read_page
from archive.models import Batch, Page
from archive.publishing.records import withheld_keys
from archive.search.visibility import Viewer


def manifest(batch: Batch, pages: QuerySet[Page]) -> iiif.Json:
    rows = pages.values_list("pk", "name", "folio", "width", "height")
    canvases = (
        iiif.Canvas(
            _canvas_id(pk),
            folio or name,
            width,
            height,
            _url("public-scan", pk),
            (_url("public-annotations", pk),),
        )
        for pk, name, folio, width, height in rows
    )
    return iiif.manifest(batch, _url("public-manifest", batch.pk), canvases)


def annotations(viewer: Viewer, page: Page) -> iiif.Json:
    read = read_page(page)
    public = [record for record in read.records if not record.withdrawn]
    withheld = withheld_keys(viewer, public)
    records = tuple(
        replace(record, cells=record.cells | dict.fromkeys(withheld[record.uuid], LACKING))
        for record in public
    )
    url = _url("public-annotations", page.pk)
    return iiif.annotation_page(replace(read, records=records), url, _canvas_id(page.pk))


def _url(name: str, pk: int) -> str:
    return f"{settings.PUBLIC_URL}{reverse(name, args=[pk])}"


def _canvas_id(page: int) -> str:
    return _url("public-scan", page).replace("scan.jpg", "canvas")
