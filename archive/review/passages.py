"""Who is who in a page's running text, as the machine tagged it and people corrected it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import msgspec
from django.utils.translation import gettext as _

from archive.models import Field, Page, Passage, Record, Retag, User
from recognition.errors import InputError
from recognition.results import TaggedWord


@dataclass(frozen=True)
class Offer:
    """What a field would say, now that its words are tagged."""

    field: int
    label: str
    text: str


def passages(page: Page) -> list[tuple[Record, list[TaggedWord]]]:
    retags = corrections(page)
    stored = Passage.objects.filter(record__page=page, record__removed=False)
    return [
        (each.record, _corrected(each, retags))
        for each in stored.select_related("record").order_by("record__position")
    ]


def corrections(page: Page) -> list[TaggedWord]:
    """The latest first."""
    retags = page.retags.order_by("-pk")
    return [TaggedWord(each.text, each.box, each.category, each.person) for each in retags]


def retag(
    record: Record, first: int, last: int, text: str, category: str, person: str, author: User
) -> Offer | None:
    """`text` is what the author saw in those places, in case the page has been read again."""
    passage = Passage.objects.filter(record=record).first()
    chosen = _corrected(passage, [])[first : last + 1] if passage else []
    if not (passage and chosen) or _text(chosen) != text:
        raise InputError(_("The page has been read again. Reload it, and select the words again."))
    person = person if category else ""
    Retag.objects.bulk_create(
        Retag(
            page=record.page,
            text=word.text,
            category=category,
            person=person,
            author=author,
            **asdict(word.box),
        )
        for word in chosen
    )
    return _offer(record, _corrected(passage, corrections(record.page)), first)


def _corrected(passage: Passage, retags: Sequence[TaggedWord]) -> list[TaggedWord]:
    words = msgspec.convert(passage.words, list[TaggedWord])
    tags = (word.latest(retags) or word for word in words)
    return [
        replace(word, category=tag.category, person=tag.person)
        for word, tag in zip(words, tags, strict=True)
    ]


def _offer(record: Record, words: Sequence[TaggedWord], place: int) -> Offer | None:
    for field in record.page.definition.enabled_fields:
        fits = [
            field.takes(w.category, w.person) and w.person == words[place].person for w in words
        ]
        stored = Field.objects.filter(record=record, key=field.id)
        if fits[place] and not field.many and (found := stored.first()):
            start = max((n + 1 for n in range(place) if not fits[n]), default=0)
            stop = [*fits, False].index(False, place)
            return Offer(found.pk, field.shown_label, _text(words[start:stop]).strip(",.;: "))
    return None


def _text(words: Sequence[TaggedWord]) -> str:
    return " ".join(word.text for word in words)
