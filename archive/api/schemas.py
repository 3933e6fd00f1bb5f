"""What the API takes and gives. These names are a promise to other people's programs."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from ninja import Field, Schema

from archive.exports.formats import FORMATS
from archive.exports.index import Status
from archive.models import Basis, Content, Work

NEEDS_REVIEW = "Nobody has settled it, and the machine does not accept it"


class Problem(Schema):
    error: str


class NewCollection(Schema):
    title: str = Field(min_length=1, max_length=200)
    description: str = Field("", max_length=2000)
    preset: str = Field(description="A preset’s name, such as fr-tables-decennales")


class Template(Schema):
    id: int
    title: str
    fields: list[str]


class Collection(Schema):
    id: int
    title: str
    role: Literal["volunteer", "arbitrator", "archivist"]
    published: bool
    templates: list[Template]


class Citation(Schema):
    title: str = Field(min_length=1, max_length=200)
    archive: str = Field("", max_length=200)
    call_number: str = Field("", max_length=100)
    place: str = Field("", max_length=200)
    first_year: int | None = Field(None, ge=1000, le=2999)
    last_year: int | None = Field(None, ge=1000, le=2999)


class NewBatch(Citation):
    template: int | None = Field(None, description="By default, the collection’s first")


class Batch(Citation):
    id: int
    collection_id: int
    template_id: int | None


class Received(Schema):
    new: bool = Field(description="False for a file that had arrived already, and for litter")


class Skipped(Schema):
    name: str
    reason: str


class Progress(Schema):
    busy: int = Field(description="Files and pages still to be done: poll until it is 0")
    pages: int
    read: int
    failed: int
    misfits: int = Field(description="Pages that fit no template")
    records: int
    fields: int
    checked: int
    single_keyed: int
    accepted: int = Field(description="Fields accepted unseen")
    doubted: int
    disputed: int


class BatchStatus(Schema):
    batch: Batch
    progress: Progress
    skipped: list[Skipped] = Field(description="The first 1,000 files and pages that failed")


class Interval(Schema):
    rate: float
    low: float
    high: float
    samples: int


class CollectionStatus(Schema):
    progress: Progress
    audited_error: Interval | None = Field(description="Of finished fields, with a 95% interval")


class Box(Schema):
    x: int
    y: int
    w: int
    h: int


class Cell(Schema):
    value: str
    as_written: str
    content: Content
    basis: Basis
    confidence: float | None
    needs_review: bool = Field(description=NEEDS_REVIEW)
    machine_only: bool = Field(description="No person saw it")
    single_keyed: bool
    page_id: int | None
    box: Box | None


class Page(Schema):
    id: int
    name: str
    folio: str
    status: Status


class Source(Schema):
    id: int
    archive: str
    call_number: str
    title: str
    place: str
    years: str


class Record(Schema):
    record_id: UUID
    row: int
    kind: str | None
    withdrawn: bool = Field(description="From the public")
    box: Box
    fields: dict[str, Cell]
    page: Page
    batch: Source
    template: str | None


class Records(Schema):
    records: list[Record]
    next: int | None = Field(description="Give it as `start` for the records that follow")


class Detail(Schema):
    label: str
    text: str
    matched: bool


class Hit(Schema):
    record_id: UUID
    collection_id: int
    page: str
    citation: str
    title: str
    details: list[Detail]
    reasons: list[str] = Field(description="Why it matches")
    standing: str = Field(description="How far the fields that match have been checked")


class Hits(Schema):
    hits: list[Hit]
    total: int = Field(description="100 at most")
    cut_short: bool


class NewExport(Schema):
    format: Literal[*FORMATS] = "plain-csv"  # type: ignore[valid-type]
    batch: int | None = Field(None, description="By default, all of them")
    template: int | None = None
    checked_only: bool = False
    public_only: bool = False
    every_page: bool = False
    as_written: bool = False
    confidence: bool = False
    provenance: bool = False


class Export(Schema):
    id: int
    state: Work.State
    done: int
    total: int
    reason: str = Field(description="Why it failed")
    warnings: list[str]
    url: str | None = Field(description="Of its file, once it is done")


class ReleaseFile(Schema):
    name: str
    size: int
    sha256: str
    url: str


class Release(Schema):
    number: int
    created_at: datetime
    notes: list[str]
    files: list[ReleaseFile]
