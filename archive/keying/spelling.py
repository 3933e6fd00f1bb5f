"""Completing what someone is typing. No task is known here, so no reading can have a say."""

import functools
import heapq
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import recognition
from archive.keying.settled import settled_texts
from archive.models import Answer, Membership, NameList, Page
from recognition.entities.listed import listed
from recognition.record_templates import NAME_TYPES, Field
from recognition.text import unaccented
from recognition.vocabulary import LISTS_TAKEN, Vocabulary

MOST, FEWEST_LETTERS = 6, 2
NEWEST_VALUES, ANSWERS_SEARCHED = 3000, 10_000
COMMONEST_SHIPPED = 30_000
WORD_BY_WORD = ("given_names", "full_name")
WEIGHTS = Path(recognition.__file__).with_name("weights")


class Spellings:
    def __init__(self, counts: Mapping[str, float]) -> None:
        self.entries = sorted((unaccented(text), -count, text) for text, count in counts.items())

    def starting(self, start: str) -> list[str]:
        """Commonest first."""
        first, last = (bisect_left(self.entries, (key,)) for key in (start, start + "\uffff"))
        best = heapq.nsmallest(MOST, self.entries[first:last], key=lambda entry: entry[1])
        return [text for _key, _count, text in best]


def completions(page: Page, field: Field, typed: str, member: Membership) -> list[str]:
    """Confirmed values first, then the archivist's lists, then those that ship."""
    last = typed.rpartition(" ")[2] if field.type in WORD_BY_WORD else typed.lstrip()
    before, start = typed.removesuffix(last), unaccented(last)
    if len(start) < FEWEST_LETTERS or field.type not in (*NAME_TYPES, "place", "text"):
        return []
    found: dict[str, str] = {}
    for spellings in _own_and_listed(page, field, member):
        for text in spellings.starting(start):
            found.setdefault(unaccented(text), text)
    if field.type in NAME_TYPES:
        for word in _shipped(page.definition.language, field.type).starting(start):
            # These have no accents or capitals, so what was typed is kept.
            found.setdefault(word, last[0].upper() + last[1:] + word[len(start) :])
    return [before + text for text in found.values() if text != last][:MOST]


def _own_and_listed(page: Page, field: Field, member: Membership) -> Iterator[Spellings]:
    collection = page.batch.collection_id
    start = Answer.objects.filter(collection=collection).start_of_newest(ANSWERS_SEARCHED)
    recent = settled_texts(member).filter(answer__collection=collection, answer__gte=start)
    values = recent.filter(field__key=field.id)
    texts = values.order_by("-answer").values_list("written", flat=True)[:NEWEST_VALUES]
    split = field.type in WORD_BY_WORD
    yield Spellings(Counter(part for text in texts for part in (text.split() if split else [text])))
    kinds = LISTS_TAKEN[field.type][0] if field.type in LISTS_TAKEN else ()
    lists = NameList.objects.filter(collection=collection, kind__in=kinds)
    yield from (_uploaded(*version) for version in lists.values_list("pk", "created_at"))
    yield Spellings({choice: -place for place, choice in enumerate(field.choices)})
    if field.list_name:
        entries = listed(page.definition.language, field.list_name)
        yield Spellings({text: entry.weight for text, entry in entries.items()})


@functools.lru_cache(maxsize=24)
def _uploaded(pk: int, _changed_at: object) -> Spellings:
    return Spellings(NameList.objects.get(pk=pk).counts)


@functools.cache
def _shipped(language: str, kind: str) -> Spellings:
    counts = Counter(Vocabulary(WEIGHTS).counts(f"{language}.{kind}"))
    return Spellings(dict(counts.most_common(COMMONEST_SHIPPED)))
