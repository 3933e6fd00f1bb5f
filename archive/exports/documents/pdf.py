"""A searchable PDF: each page's scan, with its text unseen over the writing."""

from typing import IO

from django.utils.translation import gettext as _

from archive.exports.documents.pdf_objects import Objects, string
from archive.exports.documents.pdf_text import HiddenText
from archive.exports.documents.scans import Scan, scanned_pages
from archive.exports.documents.transcription import on_scan, transcription
from archive.exports.export import Export, Progress
from recognition.errors import InputError
from recognition.formats.xml_writing import CREATOR

POINTS_A_PIXEL = 72 / 300  # a page's true size is not known
MOST_GIGABYTES = 9  # a PDF's table of objects has ten digits for each place


def write_pdf(export: Export, file: IO[bytes], progress: Progress) -> None:
    objects = Objects(file)
    text, tree = HiddenText(objects), objects.reserve()
    pages: list[str] = []
    labels: list[str] = []
    for page, scan in scanned_pages(export, progress):
        written = on_scan(transcription(page, export.options.checked_only), scan)
        hidden = text.drawn(written.reading.lines, scan.height)
        pages.append(_add_page(objects, scan, hidden, text.resources, tree))
        labels.append(f"{len(labels)} << /P {string(page.folio or page.name)} >>")
        if objects.size > MOST_GIGABYTES * 10**9:
            raise InputError(_("A PDF holds %d GB at most: export fewer batches.") % MOST_GIGABYTES)
    text.finish()
    objects.add(f"/Type /Pages /Count {len(pages)} /Kids [{' '.join(pages)}]", tree)
    root = objects.add(f"/Type /Catalog /Pages {tree} /PageLabels << /Nums [{' '.join(labels)}] >>")
    title, about = string(export.summary.title), string(" ".join(export.summary.sentences))
    objects.finish(root, objects.add(f"/Title {title} /Subject {about} /Creator ({CREATOR})"))


def _add_page(objects: Objects, scan: Scan, hidden: str, fonts: str, tree: str) -> str:
    with scan.open() as jpeg:
        image = objects.add_file(
            f"/Type /XObject /Subtype /Image /Width {scan.width} /Height {scan.height}"
            f" /ColorSpace /Device{'Gray' if scan.grey else 'RGB'}"
            " /BitsPerComponent 8 /Filter /DCTDecode",
            jpeg,
        )
    content = objects.add_text(
        f"{POINTS_A_PIXEL} 0 0 {POINTS_A_PIXEL} 0 0 cm\n"
        f"q {scan.width} 0 0 {scan.height} 0 0 cm /Scan Do Q\n{hidden}"
    )
    return objects.add(
        f"/Type /Page /Parent {tree} /Contents {content}"
        f" /MediaBox [0 0 {scan.width * POINTS_A_PIXEL:.2f} {scan.height * POINTS_A_PIXEL:.2f}]"
        f" /Resources << /Font {fonts} /XObject << /Scan {image} >> >>"
    )
