"""The records that may satisfy a query, closest spellings first.

Only the index is consulted, so some will fail when they are checked and ranked.
"""

import math
from collections.abc import Generator, Iterable, Iterator
from itertools import chain, pairwise

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from archive.models import Posting, Record
from archive.search.criteria import Wanted, Years
from archive.search.visibility import Viewer

BANDS = (math.inf, 1, 0.9, 0.75, 0.65, 0)  # of scores
MOST_COUNTED = 20_000
FETCHED_AT_ONCE = 200


def candidates(
    viewer: Viewer, ways: list[list[Wanted]], years: Years | None
) -> Generator[int, None, None]:
    seen = set()
    each_way = (_passes(viewer.rough_postings(), way, years) for way in ways)
    for passes in zip(*each_way, strict=True):
        for record in chain(*passes):
            if record not in seen:
                seen.add(record)
                yield record


def _passes(
    postings: QuerySet[Posting], way: list[Wanted], years: Years | None
) -> Iterator[Iterator[int]]:
    """Every word as typed; then the rarest word a band at a time, with the others in any form."""
    first, *others = sorted(way, key=_commonness) if len(way) > 1 else way
    exact = [each.between(1, math.inf) for each in (first, *others)]
    yield _matching(postings.filter(alternative=False), exact[0], exact[1:], years)
    for top, bottom in pairwise(BANDS):
        yield _matching(postings, first.between(bottom, top), others, years)


def _commonness(wanted: Wanted) -> int:
    if wanted.batches:
        return MOST_COUNTED + 1
    return Posting.objects.filter(term__in=wanted.variants)[:MOST_COUNTED].count()


def _matching(
    postings: QuerySet[Posting], first: Wanted, others: list[Wanted], years: Years | None
) -> Iterator[int]:
    own = postings.filter(term__in=first.variants, kind__in=first.kinds)
    own = own.filter(*_has(postings, others, years, "record__"))
    yield from own.values_list("record", flat=True).iterator(FETCHED_AT_ONCE)
    if first.batches:
        cited = Record.objects.filter(page__batch__in=first.batches, removed=False).order_by()
        cited = cited.filter(*_has(postings, others, years, ""))
        yield from cited.values_list("pk", flat=True).iterator(FETCHED_AT_ONCE)


def _has(
    postings: QuerySet[Posting], words: list[Wanted], years: Years | None, record: str
) -> Iterator[Q]:
    # With the term as a sum, the database goes by the record and not by each of many terms.
    own = postings.filter(record=OuterRef(f"{record}pk")).alias(word=F("term") + 0)

    def either(terms: Iterable[int], kinds: Iterable[int], batches: Iterable[int]) -> Q:
        cited = Q(**{f"{record}page__batch__in": batches}) if batches else Q()
        return cited | Q(Exists(own.filter(word__in=terms, kind__in=kinds)))

    for wanted in words:
        yield either(wanted.variants, wanted.kinds, wanted.batches)
    if years:
        yield either(years.terms, [Posting.Kind.YEAR], years.batches)
