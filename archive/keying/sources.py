"""What a ditto in a field would repeat."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import takewhile
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery

from archive.accounts import embargo
from archive.keying.pictures import Picture, part
from archive.models import BY_PEOPLE, Answer, Field, Membership, Page, Task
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

    def __init__(self, page: Page, member: Membership) -> None:
        self.page, self.member = page, member
        self._column = cache(lambda key: _as_known_to(member.user_id, page.pk, key))

    def above(self, field: Field) -> Source | None:
        template = self.page.definition
        if template.kind != "table" or field.key in template.heading_ids:
            return None
        higher = takewhile(lambda value: value.pk != field.pk, self._column(field.key))
        if value := _lowest(higher):
            return self._shown(value)
        if self._before and (value := _lowest(self._before._column(field.key))):
            return self._before._shown(value)
        return None

    def _shown(self, value: Any) -> Source | None:
        withdrawn = self.page.withdrawn or value.field.record.withdrawn
        if withdrawn and embargo.is_stranger(self.member):
            return None
        text = value.written if value.basis in BY_PEOPLE and not value.task else ""
        return Source(value.pk, part(self.page, snippet(self.page, value.field.box)), text)

    @cached_property
    def _before(self) -> "Sources | None":
        page = page_before(self.page)
        return Sources(page, self.member) if page else None


def _lowest(values: Iterable[Any]) -> Any:
    contents = ((v, v.own_content if v.task else v.content) for v in reversed(list(values)))
    return next((v for v, content in contents if repeating.can_be_repeated(v, content)), None)


@prepared
def _as_known_to(user: int, page: int, key: str) -> QuerySet[Any]:
    """Each value with an open task of its own, and the content of the person's last answer."""
    tasks = Task.objects.filter(field=OuterRef("pk"), state=Task.State.OPEN)
    # With the author and the order as sums, the database goes by the field and no other index.
    own = Answer.objects.alias(by=F("author") + 0).filter(field=OuterRef("pk"), by=user)
    return column(page, key).annotate(
        task=Subquery(tasks.values("pk")[:1]),
        own_content=Subquery(own.order_by(F("pk") * -1).values("content")[:1]),
    )
