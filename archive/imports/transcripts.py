"""PAGE and ALTO files, alone or as Transkribus and eScriptorium export them, matched to pages."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import BinaryIO, cast

import msgspec
from django.db import transaction
from django.utils.translation import gettext as _

from archive.imports.fields import take_fields
from archive.imports.lines import take_lines
from archive.imports.placing import placed_on
from archive.jobs import claims, errands
from archive.models import Errand, Page, UnindexedPage
from archive.review import staleness
from recognition import zips
from recognition.errors import InputError
from recognition.formats.page_names import as_page_name, pair_names
from recognition.formats.xml_lines import MOST_MEGABYTES, TruthPage, parse_xml_lines

FORMAT_FOLDERS = ("page", "alto")  # in a Transkribus export; the first has the tables
_TRANSKRIBUS_NUMBER = re.compile(r"\A[0-9]{4}_")
_ESCRIPTORIUM_FRAME = re.compile(r"\.pdf_page_([0-9]+)\Z")


@dataclass
class Report:
    """What came of one file."""

    name: str
    skipped: str = ""  # why
    page: int | None = None
    page_name: str = ""
    counts: dict[str, int] = field(default_factory=dict)  # of `lines`, `kept` and `fields`


@dataclass(frozen=True)
class _Claim:
    """What a file says of its page."""

    number: int
    path: PurePosixPath
    image: str

    @property
    def folder(self) -> PurePosixPath:
        folder = self.path.parent
        return folder.parent if folder.name in FORMAT_FOLDERS else folder

    def names(self) -> list[str]:
        """Surest first."""
        stated = self.image and "://" not in self.image
        image = as_page_name(self.image if stated else self.path.stem)
        bare = image.rpartition("/")[2]
        plain = bare if stated else _TRANSKRIBUS_NUMBER.sub("", bare)
        framed = _ESCRIPTORIUM_FRAME.sub(r"-\1", plain)
        single = plain.removesuffix(".pdf_page_1")
        in_folder = [str(self.folder / name) for name in (bare, framed)]
        return [in_folder[0], image, bare, in_folder[1], framed, single]


def import_transcripts(errand: Errand) -> None:
    """The files are gone through twice, so that only one is in memory at a time."""
    assert errand.batch
    pages = {page.name: page for page in errand.batch.pages.all()}
    with errand.source.open("rb") as file:
        source = cast(BinaryIO, file)
        reports, found = _survey(errand, source)
        paired = _paired(_one_for_each_page(found, reports), pages, reports)
        for number, member in enumerate(_members(errand, source)):
            errands.report(errand, number, len(reports))
            if number in paired:
                _take(errand, member, pages[paired[number]], reports[number])
    staleness.ask_for_upkeep(errand.collection_id)
    with claims.finishing(errand):
        errand.result = {"files": msgspec.to_builtins(reports)}
        errand.save(update_fields=["result"])


def _members(errand: Errand, source: BinaryIO) -> Iterator[zips.Member]:
    alone = zips.Member(errand.options["name"], source)
    return zips.members(source) if zips.is_zip(source) else iter([alone])


def _read(member: zips.Member) -> TruthPage:
    file = member.content()
    if b"<" not in (start := file.read(16)) and start.strip():
        raise InputError(_("it is neither PAGE nor ALTO"))
    return parse_xml_lines(start + file.read(MOST_MEGABYTES * 2**20))


def _survey(errand: Errand, source: BinaryIO) -> tuple[list[Report], list[_Claim]]:
    reports, found = [], []
    for number, member in enumerate(_members(errand, source)):
        errands.report(errand, 0, 0)
        reports.append(Report(member.name))
        try:
            found.append(_Claim(number, PurePosixPath(member.name), _read(member).image))
        except InputError as error:
            reports[number].skipped = str(error)
    return reports, found


def _one_for_each_page(found: Sequence[_Claim], reports: list[Report]) -> list[_Claim]:
    kept: dict[tuple[PurePosixPath, str], _Claim] = {}
    for claim in sorted(found, key=lambda claim: claim.path.parent.name != FORMAT_FOLDERS[0]):
        if kept.setdefault((claim.folder, claim.path.stem), claim) != claim:
            reports[claim.number].skipped = _("the same page is in another file, which was used")
    return list(kept.values())


def _paired(
    found: Sequence[_Claim], pages: Collection[str], reports: list[Report]
) -> dict[int, str]:
    """A file's own name counts only if it is exactly a page's: it may be a mere serial number."""
    paired: dict[int, str] = {}
    names = [[*claim.names(), claim.path.stem] for claim in found]
    rounds = list(zip(*names, strict=True))
    for given in rounds:
        uses, taken = Counter(given), set(paired.values())
        pairs = {name: name for name in pages} if given is rounds[-1] else pair_names(given, pages)
        for claim, name in zip(found, given, strict=True):
            if uses[name] == 1 and name in pairs and pairs[name] not in taken:
                paired.setdefault(claim.number, pairs[name])
    for claim in found:
        if claim.number not in paired:
            reports[claim.number].skipped = _(
                "the batch has no page named like its image, or that name fits several"
            )
    return paired


def _take(errand: Errand, member: zips.Member, page: Page, report: Report) -> None:
    report.page, report.page_name = page.pk, page.name
    try:
        transcript = _read(member)
        with transaction.atomic():
            page.lock()
            page.refresh_from_db(fields=["read_at", "width", "height"])
            if not page.read_at:
                raise InputError(_("its page has not been read yet"))
            lines = placed_on(page, transcript)
            report.counts = take_lines(page, lines, errand.author)
            if errand.options["fields"]:
                report.counts["fields"] = take_fields(page, lines, errand.author)
            UnindexedPage.note(page)
    except InputError as error:
        report.skipped = str(error)
