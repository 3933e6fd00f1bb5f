"""What a ditto in a field would repeat."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from archive.accounts import embargo
from archive.keying.pictures import Picture, part
from archive.models import BY_PEOPLE, Answer, Field, Membership, Page, Task, Value
from archive.models.prepared import prepared
from archive.review import repeating
from archive.review.dittos import column, page_before
from archive.review.framing import snippet


@dataclass(frozen=True)
class Source:
    field: int
    picture: Picture
    text: str  # only if people settled it


class Sources:
    """Of one page, for one person.

    A cell that is still being asked about is never passed over on the machine's word, since that
    would tell how the machine read it.
    """

    def __init__(self, page: Page, keys: set[str], member: Membership) -> None:
        self.page, self.keys, self.member = page, keys, member

    def above(self, field: Field) -> Source | None:
        template = self.page.definition
        if template.kind != "table" or field.key in template.heading_ids:
            return None
        if value := self._above.get(field.pk):
            return self._shown(value)
        return self._before._foot(field.key) if self._before else None

    def _foot(self, key: str) -> Source | None:
        upwards = reversed(self._columns.get(key, []))
        last = next((v for v in upwards if repeating.can_be_repeated(v, self._content(v))), None)
        return self._shown(last) if last else None

    def _shown(self, value: Value) -> Source | None:
        withdrawn = self.page.withdrawn or value.field.record.withdrawn
        if withdrawn and embargo.is_stranger(self.member):
            return None
        text = value.written if value.basis in BY_PEOPLE and value.pk not in self._asked else ""
        return Source(value.pk, part(self.page, snippet(self.page, value.field.box)), text)

    def _content(self, value: Value) -> str | None:
        return self._own.get(value.pk) if value.pk in self._asked else value.content

    @cached_property
    def _above(self) -> dict[int, Value | None]:
        walks = (repeating.walk(each, None, self._content) for each in self._columns.values())
        return {value.pk: above for walk in walks for value, above in walk}

    @cached_property
    def _before(self) -> "Sources | None":
        page = page_before(self.page)
        return Sources(page, self.keys, self.member) if page else None

    @cached_property
    def _columns(self) -> dict[str, list[Value]]:
        return {key: column(self.page.pk, key) for key in self.keys}

    @cached_property
    def _asked(self) -> set[int | None]:
        return set(_fields_asked(self.page.pk))

    @cached_property
    def _own(self) -> dict[int, str]:
        # The author is matched here, or the database may go through all that they ever keyed.
        rows = (row for key in self.keys for row in _answers_in(self.page.pk, key))
        return {field: content for field, author, content in rows if author == self.member.user_id}


@prepared
def _fields_asked(page: int) -> QuerySet[Task, int | None]:
    return Task.objects.filter(page=page, state=Task.State.OPEN).values_list("field", flat=True)


@prepared
def _answers_in(page: int, key: str) -> QuerySet[Answer, tuple[Any, ...]]:
    answers = Answer.objects.filter(field__record__page=page, field__key=key).order_by("pk")
    return answers.values_list("field", "author", "content")
