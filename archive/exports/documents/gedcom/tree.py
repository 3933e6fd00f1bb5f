"""People, families and events, as one record or one household states them."""

from dataclasses import dataclass, field
from functools import cached_property

from archive.exports.documents.gedcom.ages import Age
from archive.exports.documents.gedcom.dates import Date
from archive.exports.documents.gedcom.names import Name
from archive.exports.index import IndexPage, IndexRecord


@dataclass(frozen=True)
class Citation:
    page: IndexPage
    record: IndexRecord

    @cached_property
    def where(self) -> str:
        """In GEDCOM's own form. The page's name is last, since 5.5.1 cuts a long line's end."""
        page, record = self.page, self.record
        parts = {"Record": record.uuid, "Folio": page.folio, "Row": record.row, "Page": page.name}
        return ", ".join(f"{label}: {value}" for label, value in parts.items() if value)


@dataclass
class Event:
    kind: str  # such as `baptism`; empty for one that only `title` names
    title: str = ""
    date: Date | None = None
    place: str = ""


@dataclass(eq=False)
class Person:
    citation: Citation
    name: Name | None
    sex: str = ""  # M or F, where it is stated or follows from the role
    occupation: str = ""
    age: Age | None = None  # at `own_event`
    own_event: Event | None = None  # what the record is about, if it is about this person
    events: list[Event] = field(default_factory=list)
    associates: list["Associate"] = field(default_factory=list)


@dataclass(frozen=True)
class Associate:
    person: Person
    role: str  # a template's `whose`, or the `head` of a household

    @property
    def title(self) -> str:
        return "Head of household" if self.role == "head" else self.role.capitalize()


@dataclass(eq=False)
class Family:
    citation: Citation
    partners: list[Person]  # one or two
    children: list[Person] = field(default_factory=list)
    event: Event | None = None


@dataclass
class Tree:
    people: list[Person] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)
