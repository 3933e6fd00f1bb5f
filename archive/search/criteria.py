"""A query, as the terms and batches that would satisfy each part of it."""

from dataclasses import dataclass, field, replace

from django.db.models import Q

from archive.models import Batch, Posting, Term
from archive.search.variants import Variant, closest, variants_of
from archive.search.words import run_together, terms_of, words_of

Kind = Posting.Kind
MOST_WORDS = 6
ALTERNATIVE_SCORE = 0.93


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

    def score(self, term: int, kind: int, alternative: bool) -> float:
        if kind not in self.kinds or term not in self.variants:
            return 0
        return self.variants[term].score * (ALTERNATIVE_SCORE if alternative else 1)

    def between(self, least: float, under: float) -> "Wanted":
        def within(variants: dict[int, Variant]) -> dict[int, Variant]:
            return {pk: each for pk, each in variants.items() if least <= each.score < under}

        return replace(self, variants=within(self.variants), batches=within(self.batches))


@dataclass(frozen=True)
class Years:
    terms: set[int]
    batches: set[int]  # whose years overlap the range, or are not known


def years_wanted(query: Query, collections: list[int]) -> Years | None:
    if not query.years:
        return None
    first, last = query.years
    terms = Term.objects.filter(text__in=map(str, range(first, last + 1)))
    covers = Q(first_year=None) | Q(first_year__lte=last, last_year__gte=first)
    batches = Batch.objects.filter(covers, collection__in=collections)
    return Years(*(set(rows.values_list("pk", flat=True)) for rows in (terms, batches)))


def readings_of(query: Query, collections: list[int]) -> list[list[Wanted]]:
    """The ways to take the query: word by word, and with a name such as Le Gall as one word."""
    names = words_of(query.name)[:MOST_WORDS]
    places = [_place(word, collections) for word in words_of(query.place)[:MOST_WORDS]]
    ways = [names, [run_together(names)]] if len(names) > 1 else [names]
    return [[*map(_name, dict.fromkeys(way)), *places] for way in ways if way or places]


def _name(word: str) -> Wanted:
    return Wanted(word, (Kind.NAME, Kind.TEXT), variants_of(word, is_name=True))


def _place(word: str, collections: list[int]) -> Wanted:
    cited = Batch.objects.filter(collection__in=collections).exclude(place="")
    batches = {
        pk: variant
        for pk, place in cited.values_list("pk", "place")
        if (variant := closest(word, terms_of(place, whole=True)))
    }
    return Wanted(word, (Kind.PLACE, Kind.TEXT), variants_of(word, is_name=False), batches)
