"""IIIF as static files, since a private collection's own images answer only to its members."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import IO
from zipfile import ZipFile

from django.utils.translation import gettext as _

from archive.exports.documents import iiif
from archive.exports.documents.packing import add_readme, add_scan, folder_of, new_zip
from archive.exports.documents.scans import Scan, scanned_pages
from archive.exports.documents.transcription import transcription
from archive.exports.export import Export, Progress
from archive.exports.index import IndexPage
from archive.models import Batch

LOCAL_ADDRESS = "http://localhost:8182"


def write_iiif(export: Export, file: IO[bytes], progress: Progress) -> None:
    with new_zip(file) as archive:
        site = _Site(archive, export)
        batches = groupby(scanned_pages(export, progress), lambda each: each[0].batch)
        manifests = "\n".join(site.add_batch(batch, pages) for batch, pages in batches)
        how = _("Unpack this so that it is served at %s. A IIIF viewer then opens:") % site.address
        add_readme(archive, export, f"{how}\n{manifests}")


class _Site:
    def __init__(self, archive: ZipFile, export: Export) -> None:
        self.archive, self.export = archive, export
        self.address = export.options.address.rstrip("/") or LOCAL_ADDRESS

    def add_batch(self, batch: Batch, pages: Iterable[tuple[IndexPage, Scan]]) -> str:
        canvases = [self._add_page(page, scan) for page, scan in pages]
        url = f"{self.address}/{folder_of(batch)}/manifest.json"
        return self._add(iiif.manifest(batch, url, canvases, self.export.summary.sentences))

    def _add_page(self, page: IndexPage, scan: Scan) -> iiif.Canvas:
        folder = f"{folder_of(page.batch)}/{page.pk}"
        add_scan(self.archive, f"{folder}/scan.jpg", scan)
        url = f"{self.address}/{folder}"
        written = transcription(page, self.export.options.checked_only)
        lines = (
            (f"line-{number}", line.box, read.text)
            for number, (line, read) in enumerate(
                zip(written.layout.lines, written.reading.lines, strict=True), 1
            )
        )
        pages = [
            iiif.annotation_page(page, f"{url}/records.json", url),
            iiif.annotations(f"{url}/lines.json", url, _("Transcription"), lines),
        ]
        addresses = tuple(self._add(each) for each in pages if each["items"])
        label = page.folio or page.name
        return iiif.Canvas(url, label, page.width, page.height, f"{url}/scan.jpg", addresses)

    def _add(self, document: iiif.Json) -> str:
        url: str = document["id"]
        name = url.removeprefix(f"{self.address}/")
        self.archive.writestr(name, json.dumps(document, ensure_ascii=False))
        return url
