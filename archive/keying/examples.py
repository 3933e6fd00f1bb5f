"""Other writing in the same hand, with the text that people settled on."""

import math
from dataclasses import dataclass

from django.db.models import Exists, OuterRef

from archive.keying.pictures import Picture, part
from archive.keying.settled import settled_texts
from archive.learning.starters import ANOTHER_HAND
from archive.models import Field, Membership, Page, Task, Value
from archive.review.framing import snippet
from recognition.text import fold

MOST = 5
PAGES_SURVEYED, PAGES_USED = 100, 4  # on each side of this one, and in all


@dataclass(frozen=True)
class Example:
    text: str
    picture: Picture


def examples(field: Field, typed: str, member: Membership) -> list[Example]:
    """Those with a word that starts like the one being typed come first."""
    pages = {page.pk: page for page in _in_the_same_hand(field.record.page)}
    values = settled_texts(member).filter(field__record__page__in=pages).exclude(field=field)
    word, nearest = (fold(typed).split() or [""])[-1], list(pages)

    def rank(value: Value) -> tuple[object, ...]:
        words = fold(value.written).split()
        return (
            not any(each.startswith(word[:1]) for each in words),
            not any(each.startswith(word[:2]) for each in words),
            word[-1:] not in "".join(words),
            value.field.key != field.key,
            nearest.index(value.field.record.page_id),
        )

    found: dict[str, Example] = {}
    for value in sorted(values.select_related("field__record"), key=rank):
        page = pages[value.field.record.page_id]
        if len(found) < MOST and value.written not in found:
            picture = part(page, snippet(page, value.field.box))
            found[value.written] = Example(value.written, picture)
    return list(found.values())


def _in_the_same_hand(page: Page) -> list[Page]:
    """The page itself, and then the likest of those that people have worked on."""
    around = (page.position - PAGES_SURVEYED, page.position + PAGES_SURVEYED)
    others = page.batch.pages.filter(position__range=around).exclude(pk=page.pk)
    keyed = others.filter(Exists(Task.objects.filter(page=OuterRef("pk"), state="answered")))
    apart = {p: math.dist(p.hand, page.hand) for p in keyed if len(p.hand) == len(page.hand) > 0}
    near = sorted((p for p in apart if apart[p] < ANOTHER_HAND), key=apart.__getitem__)
    return [page, *near][:PAGES_USED]
