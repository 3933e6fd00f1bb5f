"""What a ditto in a field would repeat."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from archive.keying.pictures import Picture, part
from archive.keying.settled import being_asked
from archive.models import BY_PEOPLE, Answer, Content, Field, Page, Value
from archive.review.dittos import page_before
from archive.review.framing import snippet

SAY_NOTHING = (Content.DITTO, Content.BLANK)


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

    def __init__(self, page: Page, keys: set[str], user_id: int) -> None:
        self.page, self.keys, self.user_id = page, keys, user_id

    def above(self, field: Field) -> Source | None:
        template = self.page.definition
        if template.kind != "table" or field.key in template.heading_ids:
            return None
        return self._last(field.key, field.record.position) or (
            self._before._last(field.key, float("inf")) if self._before else None
        )

    def _last(self, key: str, position: float) -> Source | None:
        for place, field, text in self._columns[key]:
            if place < position:
                return Source(field.pk, part(self.page, snippet(self.page, field.box)), text)
        return None

    @cached_property
    def _before(self) -> "Sources | None":
        page = page_before(self.page)
        return Sources(page, self.keys, self.user_id) if page else None

    @cached_property
    def _columns(self) -> dict[str, list[tuple[int, Field, str]]]:
        """The cells that may have writing in them, from the foot upwards."""
        here = {"field__record__page": self.page, "field__key__in": self.keys}
        answers = Answer.objects.filter(author=self.user_id, **here).order_by("pk")
        own = dict(answers.values_list("field", "content"))
        values = Value.objects.filter(field__record__removed=False, **here)
        cells = values.select_related("field__record").annotate(asked=being_asked())
        columns = defaultdict(list)
        for value in cells.order_by("-field__record__position"):
            content = own.get(value.pk) if value.asked else value.content
            record = value.field.record
            if content not in SAY_NOTHING and (value.answer_id or not record.unexplained):
                text = value.written if value.basis in BY_PEOPLE and not value.asked else ""
                columns[value.field.key].append((record.position, value.field, text))
        return columns
