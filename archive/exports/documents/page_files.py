"""PAGE, ALTO and the training set: a ZIP with an XML file and an image for each page."""

import posixpath
from collections.abc import Callable
from typing import IO

from django.utils.translation import gettext as _

from archive.exports.documents.packing import PageNames, add_readme, add_scan, new_zip
from archive.exports.documents.scans import scanned_pages
from archive.exports.documents.transcription import on_scan, settled_lines, transcription
from archive.exports.export import Export, Progress, Write
from recognition.errors import InputError
from recognition.formats.page_xml import page_xml
from recognition.results import PageResult


def beside_their_images(xml: Callable[[PageResult, str], str]) -> Write:
    def write(export: Export, file: IO[bytes], progress: Progress) -> None:
        names = PageNames()
        with new_zip(file) as archive:
            for page, scan in scanned_pages(export, progress):
                name = names.of(page)
                written = on_scan(transcription(page, export.options.checked_only), scan)
                archive.writestr(f"{name}.xml", xml(written, f"{posixpath.basename(name)}.jpg"))
                add_scan(archive, f"{name}.jpg", scan)
            add_readme(archive, export, _("Text that nobody corrected is the machine’s reading."))

    return write


def write_training_set(export: Export, file: IO[bytes], progress: Progress) -> None:
    names, count = PageNames(), 0
    with new_zip(file) as archive:
        for page, scan in scanned_pages(export, progress):
            if (settled := settled_lines(page)).layout.lines:
                name = names.of(page)
                image = "../" * (name.count("/") + 1) + f"scans/{name}.jpg"
                archive.writestr(f"truth/{name}.xml", page_xml(on_scan(settled, scan), image))
                add_scan(archive, f"scans/{name}.jpg", scan)
                count += len(settled.layout.lines)
        if not count:
            raise InputError(_("Nobody has corrected a line or checked a field here yet."))
        about = _("Lines that people settled, in PAGE XML: %d. To teach a model from them:") % count
        add_readme(archive, export, f"{about}\nkinscribe train scans --truth truth -o model")
