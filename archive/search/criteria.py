"""A query, as the terms and batches that would satisfy each part of it."""

from collections.abc import Collection as Keys
from dataclasses import dataclass, field

from django.db.models import Q

from archive.models import Batch, Posting, Term
from archive.search.variants import How, Variant, closest, variants_of
from archive.search.words import run_together, terms_of, words_of

Kind = Posting.Kind
MOST_WORDS = 6
ALTERNATIVE_SCORE = 0.93
CITED_SCORE = 0.95  # the register's place or years match, and not the record's own


@dataclass(frozen=True)
class Query:
    name: str = ""
    place: str = ""
    years: tuple[int, int] | None = None


@dataclass(frozen=True)
class Wanted:
    """One typed word, which every hit must have in some form."""

    word: str
    kinds: tuple[Kind, ...]
    variants: dict[int, Variant]  # by term
    batches: dict[int, Variant] = field(default_factory=dict)  # whose citation has the place
    with_alternatives: bool = True

    def score(self, term: int, kind: int, alternative: bool) -> float:
        if kind not in self.kinds or term not in self.variants:
            return 0
        if alternative and not self.with_alternatives:
            return 0
        return self.variants[term].score * (ALTERNATIVE_SCORE if alternative else 1)

    def as_typed(self) -> "Wanted":
        def same(variants: dict[int, Variant]) -> dict[int, Variant]:
            return {pk: each for pk, each in variants.items() if each.how == How.SAME}

        return Wanted(self.word, self.kinds, same(self.variants), same(self.batches), False)


@dataclass(frozen=True)
class Years:
    first: int
    last: int
    terms: set[int]
    batches: set[int]  # whose years overlap the range, or are not known


def years_wanted(query: Query, batches: Keys[int]) -> Years | None:
    if not query.years:
        return None
    first, last = query.years
    terms = Term.objects.filter(text__in=map(str, range(first, last + 1)))
    covers = Q(first_year=None) | Q(first_year__lte=last, last_year__gte=first)
    covering = Batch.objects.filter(covers, pk__among=batches)
    return Years(
        first, last, *(set(rows.values_list("pk", flat=True)) for rows in (terms, covering))
    )


def readings_of(query: Query, batches: Keys[int]) -> list[list[Wanted]]:
    """The ways to take the query: word by word, and with a name such as Le Gall as one word."""
    names = words_of(query.name)[:MOST_WORDS]
    places = [_place(word, batches) for word in words_of(query.place)[:MOST_WORDS]]
    ways = [names, [run_together(names)]] if len(names) > 1 else [names]
    return [[*map(_name, dict.fromkeys(way)), *places] for way in ways if way or places]


def _name(word: str) -> Wanted:
    return Wanted(word, (Kind.NAME, Kind.TEXT), variants_of(word, is_name=True))


def _place(word: str, batches: Keys[int]) -> Wanted:
    placed = Batch.objects.filter(pk__among=batches).exclude(place="")
    cited = {
        pk: variant
        for pk, place in placed.values_list("pk", "place")
        if (variant := closest(word, terms_of(place, whole=True)))
    }
    return Wanted(word, (Kind.PLACE, Kind.TEXT), variants_of(word, is_name=False), cited)
