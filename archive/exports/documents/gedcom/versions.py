"""What GEDCOM 7 and GEDCOM 5.5.1 each write in their own way."""

from collections.abc import Callable

from archive.exports.documents.gedcom.ages import Age
from archive.exports.documents.gedcom.dates import Date
from archive.exports.documents.gedcom.lines import lines_7, lines_551
from archive.exports.documents.gedcom.tree import Associate, Citation
from archive.exports.documents.gedcom.writers import Lines, Writer, bare
from archive.exports.documents.scans import Scan

_ROLES = {"witness": "WITN", "officiant": "OFFICIATOR", "head": "OTHER"}
LONGEST_DATE_PHRASE = 33  # in 5.5.1


def media_name(scan: Scan) -> str:
    return f"media/{scan.page_id}.jpg"


class Gedcom7(Writer):
    def __init__(self, scan_of: Callable[[int], Scan | None]) -> None:
        super().__init__()
        self._scan_of = scan_of
        self._scans: dict[int, Scan | None] = {}

    @property
    def scans(self) -> list[Scan]:
        """Those that have been cited."""
        return [scan for scan in self._scans.values() if scan]

    def text(self, level: int, tag: str, text: str) -> str:
        return lines_7(level, tag, text)

    def version(self) -> Lines:
        yield bare(1, "GEDC") + bare(2, "VERS", "7.0")

    def date(self, date: Date) -> Lines:
        yield self.text(2, "DATE", f"{date.calendar} {date.value}")
        if date.phrase:
            yield self.text(3, "PHRASE", date.phrase)

    def age(self, level: int, age: Age) -> Lines:
        yield self.text(level, "AGE", age.value)
        if age.written and age.value != f"{age.written}y":
            yield self.text(level + 1, "PHRASE", age.written)

    def associate(self, associate: Associate) -> Lines:
        yield bare(1, "ASSO", self.ids[associate.person])
        yield bare(2, "ROLE", _ROLES.get(associate.role, "GODP"))
        yield bare(3, "PHRASE", associate.title)

    def crops(self, citation: Citation) -> Lines:
        record = citation.record
        ends = [(record.end.page_id, record.end.box)] if record.end else []
        for page_id, box in [(citation.page.pk, record.box), *ends]:
            if page_id not in self._scans:
                self._scans[page_id] = self._scan_of(page_id)
            if scan := self._scans[page_id]:
                crop = scan.box(box)
                yield bare(2, "OBJE", f"@O{page_id}@") + bare(3, "CROP")
                yield bare(4, "TOP", crop.y) + bare(4, "LEFT", crop.x)
                yield bare(4, "HEIGHT", crop.h) + bare(4, "WIDTH", crop.w)

    def trailer(self) -> Lines:
        for scan in self.scans:
            yield bare(0, f"@O{scan.page_id}@", "OBJE") + bare(1, "FILE", media_name(scan))
            yield bare(2, "FORM", "image/jpeg") + self.text(2, "TITL", scan.name)
        yield from super().trailer()


class Gedcom551(Writer):
    """What it has no phrase for is still in the citation's quotation."""

    def text(self, level: int, tag: str, text: str) -> str:
        return lines_551(level, tag, text)

    def version(self) -> Lines:
        yield bare(1, "GEDC") + bare(2, "VERS", "5.5.1") + bare(2, "FORM", "LINEAGE-LINKED")
        yield bare(1, "CHAR", "UTF-8")

    def date(self, date: Date) -> Lines:
        if date.double_year:
            *day_and_month, year = date.value.split()
            yield bare(2, "DATE", *day_and_month, f"{int(year) - 1}/{year[2:]}")
        elif date.calendar:
            yield bare(2, "DATE", f"@#D{date.calendar.replace('_', ' ')}@", date.value)
        elif date.value:
            yield bare(2, "DATE", date.value)
        elif len(date.phrase) <= LONGEST_DATE_PHRASE:
            yield self.text(2, "DATE", f"({date.phrase})")

    def age(self, level: int, age: Age) -> Lines:
        if age.value and "w" not in age.value:
            yield bare(level, "AGE", age.value)

    def associate(self, associate: Associate) -> Lines:
        yield bare(1, "ASSO", self.ids[associate.person]) + bare(2, "RELA", associate.title)

    def crops(self, citation: Citation) -> Lines:
        yield from ()
