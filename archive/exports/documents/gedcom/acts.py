"""The people of one record, and the families that it states."""

from archive.exports.documents.gedcom import words
from archive.exports.documents.gedcom.dates import between
from archive.exports.documents.gedcom.meanings import COUPLE, OWN_EVENT, SUBJECT, Meanings
from archive.exports.documents.gedcom.statements import Statements
from archive.exports.documents.gedcom.tree import Associate, Citation, Event, Family, Person, Tree

_LIFE = ("birth", "baptism", "death", "burial", "residence")
_PARENTS = {
    SUBJECT: ("father", "mother"),
    "groom": ("groom_father", "groom_mother"),
    "bride": ("bride_father", "bride_mother"),
}
_ASSOCIATES = ("godparent", "godfather", "godmother", "witness", "officiant")


class Act:
    def __init__(self, citation: Citation, meanings: Meanings) -> None:
        self.citation, self.meanings = citation, meanings
        self.tree = Tree()
        self.own = self._said_of(SUBJECT)
        self.event = self._own_event()
        couple = [person for whose in COUPLE if (person := self._principal(whose))]
        # Beside a couple, a father who is not said to be either one's is nobody's.
        self.subject = self._principal(SUBJECT) if self.own.names() or not couple else None
        if couple:
            self.tree.families.append(Family(citation, couple, event=self.event))
        if self.subject:
            self._add_marriage(self.subject)
        self._add_associates([self.subject] if self.subject else couple)

    def _said_of(self, whose: str) -> Statements:
        return Statements(self.citation.record, self.meanings, whose)

    def _own_event(self) -> Event:
        page = self.citation.page
        named = self.own.choice(OWN_EVENT) or page.kind_of(self.citation.record)
        kind = words.meaning_in(named, words.EVENTS) if named else ""
        kind = kind or self.meanings.event
        date = self.own.date(kind) or self.own.date(OWN_EVENT)
        if kind == "census" and not date and page.batch.first_year:
            date = between(str(page.batch.first_year), str(page.batch.last_year))
        place = self.own.place(kind) or self.own.place(OWN_EVENT)
        if kind == "census":
            place = place or page.batch.place
        return Event(kind, named or self.meanings.template.title, date, place)

    def _principal(self, whose: str) -> Person | None:
        """One whom the record is about. A child may have parents, and no name."""
        if whose not in self.meanings.fields:
            return None
        said = self._said_of(whose)
        parents = [parent for each in _PARENTS[whose] for parent in self._named(each)[:1]]
        if not ((names := said.names()) or parents):
            return None
        person = Person(self.citation, names[0] if names else None, own_event=self.event)
        person.age = said.age()
        self.tree.people.append(self._described(person, said))
        if parents:
            self.tree.people += parents
            self.tree.families.append(Family(self.citation, parents, [person]))
        return person

    def _named(self, whose: str) -> list[Person]:
        if whose not in self.meanings.fields:
            return []
        said = self._said_of(whose)
        names = [name for name in said.names() if (name.given + name.surname).strip("?")]
        return [self._described(Person(self.citation, name), said) for name in names]

    def _described(self, person: Person, said: Statements) -> Person:
        person.sex, person.occupation = said.sex(), said.text("occupation")
        for kind in _LIFE:
            if kind in said.fields and not (person.own_event and kind == self.event.kind):
                event = Event(kind, date=said.date(kind), place=said.place(kind))
                person.events += [event] if event.date or event.place else []
        return person

    def _add_marriage(self, subject: Person) -> None:
        spouses = self._named("spouse")
        self.tree.people += spouses
        marriage: Event | None = self.event
        if self.event.kind != "marriage":
            date, place = self.own.date("marriage"), self.own.place("marriage")
            marriage = Event("marriage", date=date, place=place) if date or place else None
        if marriage and len(spouses) != 1:  # which of several it was is not said
            self.tree.families.append(Family(self.citation, [subject], event=marriage))
        for spouse in spouses:
            event = marriage if len(spouses) == 1 else None
            self.tree.families.append(Family(self.citation, [subject, spouse], event=event))

    def _add_associates(self, principals: list[Person]) -> None:
        for role in _ASSOCIATES if principals else ():
            for person in self._named(role):
                self.tree.people.append(person)
                for principal in principals:
                    principal.associates.append(Associate(person, role))
