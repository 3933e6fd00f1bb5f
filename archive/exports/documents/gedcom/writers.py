"""A tree's records in GEDCOM. The two versions differ in what the subclasses say."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import count

from django.utils import timezone
from django.utils.translation import gettext as _

from archive.exports.documents import wording
from archive.exports.documents.gedcom.ages import Age
from archive.exports.documents.gedcom.dates import MONTHS, Date
from archive.exports.documents.gedcom.lines import END
from archive.exports.documents.gedcom.names import Name
from archive.exports.documents.gedcom.tree import Associate, Citation, Event, Family, Person, Tree
from archive.exports.summary import Summary
from archive.models import Batch
from recognition.formats.xml_writing import CREATOR

Lines = Iterator[str]
_TAGS = {
    "birth": "BIRT",
    "baptism": "BAPM",
    "marriage": "MARR",
    "death": "DEAT",
    "burial": "BURI",
    "census": "CENS",
    "residence": "RESI",
}


def bare(level: int, *words: object) -> str:
    """A line that holds none of the users' text."""
    return f"{level} {' '.join(map(str, words))}{END}"


class Writer(ABC):
    def __init__(self) -> None:
        self._numbers = count(1)
        self._archives: dict[str, str] = {}
        self.ids: dict[Person | Family, str] = {}

    @abstractmethod
    def text(self, level: int, tag: str, text: str) -> str: ...

    @abstractmethod
    def version(self) -> Lines: ...

    @abstractmethod
    def date(self, date: Date) -> Lines: ...

    @abstractmethod
    def age(self, level: int, age: Age) -> Lines: ...

    @abstractmethod
    def associate(self, associate: Associate) -> Lines: ...

    @abstractmethod
    def crops(self, citation: Citation) -> Lines: ...

    def header(self, summary: Summary) -> Lines:
        yield "\ufeff" + bare(0, "HEAD")
        yield from self.version()
        yield bare(1, "SOUR", CREATOR.upper()) + bare(2, "NAME", CREATOR)
        today = timezone.localdate()
        yield bare(1, "DATE", today.day, MONTHS[today.month - 1], today.year)
        yield bare(1, "SUBM", "@U1@")
        yield self.text(1, "NOTE", "\n".join([summary.title, *summary.sentences]))
        yield bare(0, "@U1@", "SUBM") + self.text(1, "NAME", summary.title[:60])

    def source(self, batch: Batch, summary: Summary) -> Lines:
        """The summary is here too, since most programs drop the header's note."""
        archive = batch.archive or (_("Unnamed archive") if batch.call_number else "")
        if archive and archive not in self._archives:
            self._archives[archive] = f"@R{len(self._archives) + 1}@"
            yield bare(0, self._archives[archive], "REPO") + self.text(1, "NAME", archive)
        yield bare(0, f"@S{batch.pk}@", "SOUR")
        yield self.text(1, "TITL", ", ".join(filter(None, [batch.title, batch.place, batch.years])))
        if archive:
            yield bare(1, "REPO", self._archives[archive])
        if batch.call_number:
            yield self.text(2, "CALN", batch.call_number)
        yield self.text(1, "NOTE", "\n".join(summary.sentences))

    def tree(self, tree: Tree) -> Lines:
        self.ids = {person: f"@I{next(self._numbers)}@" for person in tree.people}
        self.ids |= {family: f"@F{next(self._numbers)}@" for family in tree.families}
        for person in tree.people:
            yield from self._person(person, tree.families)
        for family in tree.families:
            yield from self._family(family)

    def trailer(self) -> Lines:
        yield bare(0, "TRLR")

    def _person(self, person: Person, families: list[Family]) -> Lines:
        citation, own = person.citation, person.own_event
        yield bare(0, self.ids[person], "INDI")
        if person.name:
            yield from self._name(person.name)
        yield bare(1, "SEX", person.sex or "U")
        if own and not any(family.event is own for family in families):
            yield from self._event(own, citation)
            yield from self.age(2, person.age) if person.age else ()
        for event in person.events:
            yield from self._event(event, citation)
        if person.occupation:
            yield self.text(1, "OCCU", person.occupation) + self._cited(2, citation)
        yield from (bare(1, "FAMC", self.ids[f]) for f in families if person in f.children)
        yield from (bare(1, "FAMS", self.ids[f]) for f in families if person in f.partners)
        for associate in person.associates:
            yield from self.associate(associate)
        yield self._cited(1, citation)
        if own:
            quoted = wording.quotation(citation.page, citation.record)
            yield bare(2, "DATA") + self.text(3, "TEXT", quoted)
        yield from self.crops(citation)
        if caveats := wording.caveats(citation.page, citation.record):
            yield self.text(1, "NOTE", caveats)

    def _name(self, name: Name) -> Lines:
        given, surname = (part.replace("/", "⁄") for part in (name.given, name.surname))
        marked = f"/{surname}/" if surname else ""
        yield self.text(1, "NAME", f"{given} {marked} {name.suffix.replace('/', '')}")

    def _family(self, family: Family) -> Lines:
        """The tags say where each partner is drawn. Where a sex is unknown, SEX still says so."""
        partners = sorted(family.partners, key=lambda person: ("M", "", "F").index(person.sex))
        tags = ["WIFE"] if [person.sex for person in partners] == ["F"] else ["HUSB", "WIFE"]
        placed = list(zip(tags, partners, strict=False))
        yield bare(0, self.ids[family], "FAM")
        yield from (bare(1, tag, self.ids[person]) for tag, person in placed)
        yield from (bare(1, "CHIL", self.ids[child]) for child in family.children)
        if family.event:
            yield from self._event(family.event, family.citation)
            for tag, person in placed:
                if age := "".join(self.age(3, person.age)) if person.age else "":
                    yield bare(2, tag) + age
        yield self._cited(1, family.citation)

    def _event(self, event: Event, citation: Citation) -> Lines:
        details = list(self.date(event.date)) if event.date else []
        details += [self.text(2, "PLAC", event.place)] if event.place else []
        if event.kind not in _TAGS:
            yield bare(1, "EVEN") + self.text(2, "TYPE", event.title)
        elif not details and event.kind in ("birth", "marriage", "death"):
            yield bare(1, _TAGS[event.kind], "Y")  # that it happened is all that is known
        else:
            yield bare(1, _TAGS[event.kind])
        yield from details
        yield self._cited(2, citation)

    def _cited(self, level: int, citation: Citation) -> str:
        where = self.text(level + 1, "PAGE", citation.where)
        return bare(level, "SOUR", f"@S{citation.page.batch.pk}@") + where
