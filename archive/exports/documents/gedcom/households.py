"""A census's rows as households, joined by each one's relationship to the head and no more."""

from collections.abc import Iterable, Iterator

from archive.exports.documents.gedcom import words
from archive.exports.documents.gedcom.acts import Act
from archive.exports.documents.gedcom.statements import sex_of_role
from archive.exports.documents.gedcom.tree import Associate, Family, Person, Tree
from recognition.text import fold

MOST_MEMBERS = 200  # an institution's other inmates are written without their head
_SPOUSES, _CHILDREN = ("wife", "husband"), ("son", "daughter", "child")


class _Member:
    def __init__(self, act: Act, person: Person) -> None:
        self.person, self.number = person, act.own.text("household")
        self.written = act.own.text("relationship")
        self.role = words.RELATIONSHIPS.get(fold(self.written), "")
        # Where only the head is ticked, a blank says that this is not a head.
        self.ticked = any(f.type == "ticks" for f in act.own.fields.get("relationship", ()))
        person.sex = person.sex or sex_of_role(self.role)


class _Household:
    def __init__(self, head: _Member, tree: Tree) -> None:
        self.head, self.tree, self.size = head, tree, 1
        self.families: dict[str, Family] = {}

    def takes(self, member: _Member) -> bool:
        """A row that may be another head, or a lodger's wife, ends the household."""
        numbers = {self.head.number, member.number} - {""}
        stray = member.role in _SPOUSES and self.size > 1
        unknown = "?" in member.written or not (member.written or member.ticked)
        other = member.role == "head" or len(numbers) > 1
        return not (other or stray or unknown or self.size >= MOST_MEMBERS)

    def add(self, member: _Member, tree: Tree) -> None:
        self.size += 1
        self.tree.people += tree.people
        self.tree.families += tree.families
        person, head = member.person, self.head.person
        if member.role in _SPOUSES:
            self._family("couple", [head]).partners.append(person)
        elif member.role in _CHILDREN:
            of_both = "couple" in self.families and words.OF_BOTH in fold(member.written).split()
            self._family("couple" if of_both else "children", [head]).children.append(person)
        elif member.role and member.role not in self.families:
            self.families[member.role] = parents = self._family("parents", [])
            parents.partners.append(person)
            parents.children = [head]
        else:
            person.associates.append(Associate(head, "head"))

    def _family(self, key: str, partners: list[Person]) -> Family:
        if key not in self.families:
            self.families[key] = Family(self.head.person.citation, partners)
            self.tree.families.append(self.families[key])
        return self.families[key]


def in_households(acts: Iterable[Act | None]) -> Iterator[Tree]:
    """None stands for rows that are missing, among which may be another head."""
    held: _Household | None = None
    for act in acts:
        in_census = act and "relationship" in act.own.fields
        member = _Member(act, act.subject) if act and act.subject and in_census else None
        if act and member and held and held.takes(member):
            held.add(member, act.tree)
            continue
        if held:
            yield held.tree
        held = _Household(member, act.tree) if act and member and member.role == "head" else None
        if act and not held:
            yield act.tree
    if held:
        yield held.tree
