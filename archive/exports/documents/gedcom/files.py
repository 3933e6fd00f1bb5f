"""An export as a GEDCOM 5.5.1 file, or as a GEDZIP. One household at most is held in memory."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import TextIOWrapper
from itertools import groupby
from typing import IO

from django.utils.translation import gettext as _

from archive.exports.documents.gedcom.acts import Act
from archive.exports.documents.gedcom.households import in_households
from archive.exports.documents.gedcom.meanings import Meanings, meanings_of
from archive.exports.documents.gedcom.tree import Citation
from archive.exports.documents.gedcom.versions import Gedcom7, Gedcom551, media_name
from archive.exports.documents.gedcom.writers import Writer
from archive.exports.documents.packing import add_scan, new_zip
from archive.exports.documents.scans import scan_of
from archive.exports.export import Export, Progress
from archive.exports.index import IndexPage, Status
from recognition.errors import InputError


def write_gedcom551(export: Export, file: IO[bytes], progress: Progress) -> None:
    file.writelines(text.encode() for text in _texts(export, Gedcom551(), progress))


def write_gedzip(export: Export, file: IO[bytes], progress: Progress) -> None:
    """The records count for half of the progress, and their scans for the rest."""
    writer = Gedcom7(partial(scan_of, export))
    texts = _texts(export, writer, lambda done, total: progress(done, 2 * total))
    with new_zip(file) as archive:
        member = archive.open("gedcom.ged", "w", force_zip64=True)
        with TextIOWrapper(member, "utf-8", newline="") as dataset:
            dataset.writelines(texts)
        scans = writer.scans
        for done, scan in enumerate(scans, 1):
            add_scan(archive, media_name(scan), scan)
            progress(len(scans) + done, 2 * len(scans))


def _texts(export: Export, writer: Writer, progress: Progress) -> Iterator[str]:
    yield from writer.header(export.summary)
    whole = not (export.options.checked_only or export.options.public_only)
    people = 0
    for batch, pages in groupby(export.pages(progress, detail=False), lambda page: page.batch):
        yield from writer.source(batch, export.summary)
        for tree in in_households(_acts(pages, whole)):
            people += len(tree.people)
            yield "".join(writer.tree(tree))
    if not people:
        raise InputError(_("None of these records names a person."))
    yield from writer.trailer()


def _acts(pages: Iterable[IndexPage], whole: bool) -> Iterator[Act | None]:
    """With None wherever rows may be missing. Unless it is `whole`, any page may lack its last."""
    known: dict[int | None, Meanings] = {}
    for page in pages:
        if not whole or page.status in (Status.UNREAD, Status.FAILED):
            yield None
        if page.template and page.template_id not in known:
            known[page.template_id] = meanings_of(page.template)
        row = 0
        for record in page.records:
            if record.unexplained and all(cell.machine_only for cell in record.cells.values()):
                continue  # it may be a stain, and would be a person in someone's tree
            if record.row != row + 1:
                yield None
            row = record.row
            yield Act(Citation(page, record), known[page.template_id])
