"""ZIP files whose members unpack under the same names on every system."""

import re
import shutil
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.utils import timezone
from django.utils.text import slugify

from archive.exports.documents.scans import Scan
from archive.exports.export import Export
from archive.exports.index import IndexPage
from archive.models import Batch

LONGEST_PART = 200  # bytes
_ILLEGAL = re.compile(r'[<>:"\\|?*\x00-\x1f]|^[. ]+|[. ]+$')
_DEVICE = re.compile(r"^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.IGNORECASE)


def new_zip(file: IO[bytes]) -> ZipFile:
    return ZipFile(file, "w", ZIP_DEFLATED)


def add_scan(archive: ZipFile, name: str, scan: Scan) -> None:
    uncompressed = ZipInfo(name, timezone.localtime().timetuple()[:6])
    uncompressed.external_attr = 0o644 << 16
    with scan.open() as source, archive.open(uncompressed, "w") as member:
        shutil.copyfileobj(source, member)


def add_readme(archive: ZipFile, export: Export, *paragraphs: str) -> None:
    summary = export.summary
    text = "\n\n".join([summary.title, *paragraphs, *summary.sentences])
    archive.writestr("README.txt", f"{text}\n")


def folder_of(batch: Batch) -> str:
    return f"{batch.pk}-{slugify(batch.title)[:40]}".rstrip("-")


class PageNames:
    """Each page's own name in its batch's folder, less an extension."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def of(self, page: IndexPage) -> str:
        name = "/".join([folder_of(page.batch), *map(_legal, page.name.split("/"))])
        while name.casefold() in self._taken:
            name += f"-{page.pk}"
        self._taken.add(name.casefold())
        return name


def _legal(part: str) -> str:
    short = part.encode()[:LONGEST_PART].decode(errors="ignore")
    return _DEVICE.sub("_", _ILLEGAL.sub("_", short)) or "_"
