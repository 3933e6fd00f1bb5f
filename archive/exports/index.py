"""The index as plain data, from which every export is written."""

from enum import StrEnum

from msgspec import Struct

from archive.models import Batch
from recognition.record_templates import RecordTemplate
from recognition.results import Box

# What may be said against a value. They are bits, since a ditto gathers those of all above it.
NEEDS_REVIEW, MACHINE_ONLY, SINGLE_KEYED = 1, 2, 4
CAVEATS = {"needs_review": NEEDS_REVIEW, "machine_only": MACHINE_ONLY, "single_keyed": SINGLE_KEYED}


class Cell(Struct, frozen=True, gc=False):
    """A field's value. A ditto is no surer than its source, nor than the dittos between."""

    standard: str  # or the text that the type cannot take, unless that is a date
    written: str
    content: str  # see `Content`
    basis: str  # see `Basis`
    caveats: int
    answer_id: int | None  # the person's answer that it rests on
    # The rest are read only in detail, and a field that the page still lacks has none.
    field_id: int | None = None
    page_id: int | None = None  # where the box is: an act's end is on the next page
    box: Box | None = None
    confidence: float | None = None  # the machine's, where no person has answered
    author: str = ""

    @property
    def needs_review(self) -> bool:
        return bool(self.caveats & NEEDS_REVIEW)

    @property
    def machine_only(self) -> bool:
        return bool(self.caveats & MACHINE_ONLY)

    @property
    def single_keyed(self) -> bool:
        return bool(self.caveats & SINGLE_KEYED)


class IndexRecord(Struct, frozen=True, gc=False):
    pk: int
    uuid: str
    row: int  # from 1 on each page
    area: tuple[int, int, int, int]
    withdrawn: bool  # from the public: itself, its page, or the end of its act
    cells: dict[str, Cell]  # by id, for each field of the page's `template` that is switched on
    end: "ActEnd | None" = None
    unexplained: bool = False  # to the machine, it is writing that does not read as a record

    @property
    def box(self) -> Box:
        return Box(*self.area)

    @property
    def checked(self) -> bool:
        return not any(cell.caveats & (NEEDS_REVIEW | MACHINE_ONLY) for cell in self.cells.values())


class ActEnd(Struct, frozen=True):
    """The part of an act that is over the page. It is no record of that page."""

    page_id: int
    uuid: str
    box: Box


class Status(StrEnum):
    READ = "read"
    BLANK = "blank"  # it holds no records
    UNREAD = "unread"
    FAILED = "failed"


class IndexPage(Struct, frozen=True):
    pk: int
    name: str
    folio: str
    batch: Batch
    status: Status
    withdrawn: bool
    width: int
    height: int
    image: str  # its name in the storage
    template_id: int | None
    template: RecordTemplate | None  # as it is now, in the batch's years
    records: tuple[IndexRecord, ...] = ()

    def kind_of(self, record: IndexRecord) -> str:
        """In prose, such as `baptism`. Empty where the template has no kinds, or it is unknown."""
        if not (self.template and self.template.kinds):
            return ""
        naming = (f.id for f in self.template.enabled_fields if not f.categories)
        sole = self.template.kinds[0].name if len(self.template.kinds) == 1 else ""
        return next((record.cells[key].standard for key in naming), sole)
