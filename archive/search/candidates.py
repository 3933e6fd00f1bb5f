"""The records that may satisfy a query, closest spellings first.

Only the index is consulted, so some will fail when they are checked and ranked. A common name has
too many postings to fetch as rows, so they come as one text and are intersected as arrays.
"""

from collections.abc import Iterator

import numpy as np
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from numpy.typing import NDArray

from archive.models import Posting, Record
from archive.search.criteria import CITED_SCORE, Wanted, Years
from archive.search.joined import Joined
from archive.search.visibility import Viewer

MOST_COUNTED = 20_000
FEW = 1000  # records, whose postings are found sooner by record than by term
BATCHES = 2**24  # a key is a record's id times this, plus its batch's
Keys = NDArray[np.int64]
Scores = NDArray[np.float32]


def candidates(viewer: Viewer, ways: list[list[Wanted]], years: Years | None) -> Iterator[int]:
    seen = set()
    postings = Posting.objects.filter(batch__in=viewer.batches)
    if years:
        postings = postings.filter(_may_be_in(years, viewer))
    for record in _passes(postings, ways, years):
        if record not in seen:
            seen.add(record)
            yield record


def _may_be_in(years: Years, viewer: Viewer) -> Q:
    """A record with no year goes by its batch's, and so does one whose date is withheld."""
    undated = Q(first_year=None) | Q(batch__in=viewer.blind_batches)
    own = Q(first_year__lte=years.last, last_year__gte=years.first)
    return own | (undated & Q(batch__in=years.batches))


def _passes(
    postings: QuerySet[Posting], ways: list[list[Wanted]], years: Years | None
) -> Iterator[int]:
    """The words as they were typed are often enough, and far fewer than all their variants."""
    as_typed = [[wanted.as_typed() for wanted in way] for way in ways]
    yield from _best_first(postings.filter(alternative=False), as_typed)
    yield from _only_cited(postings, as_typed[0], years)
    yield from _best_first(postings, ways)
    yield from _only_cited(postings, ways[0], years)


def _best_first(postings: QuerySet[Posting], ways: list[list[Wanted]]) -> list[int]:
    keys, scores = map(np.concatenate, zip(*(_having(postings, way) for way in ways), strict=True))
    return list((keys[np.argsort(-scores, kind="stable")] // BATCHES).tolist())


def _having(postings: QuerySet[Posting], way: list[Wanted]) -> tuple[Keys, Scores]:
    """The records that have all the words, and one at least of their own, with the mean score."""
    first, *others = sorted(way, key=_commonness) if len(way) > 1 else way
    keys, total = _holding(postings, first)
    if first.batches:  # then all the words are of a place, and any may be the record's own
        keys = np.unique(np.concatenate([keys, *(_holding(postings, each)[0] for each in others)]))
        total, others = np.zeros(len(keys), np.float32), way
    for wanted in others:
        scores = _scores_among(keys, postings, wanted)
        keys, total = keys[scores > 0], (total + scores)[scores > 0]
    return keys, total / len(way)


def _commonness(wanted: Wanted) -> int:
    if wanted.batches:
        return MOST_COUNTED + 1
    return Posting.objects.filter(term__in=wanted.variants)[:MOST_COUNTED].count()


def _scores_among(keys: Keys, postings: QuerySet[Posting], wanted: Wanted) -> Scores:
    if len(keys) <= FEW:
        postings = Posting.objects.filter(record__in=(keys // BATCHES).tolist())
    holders, own = _holding(postings, wanted, by_record=len(keys) <= FEW)
    scores = np.zeros(len(keys), np.float32)
    _, here, there = np.intersect1d(keys, holders, assume_unique=True, return_indices=True)
    scores[here] = own[there]
    for variant in set(wanted.batches.values()):
        cited = np.isin(keys % BATCHES, [pk for pk, v in wanted.batches.items() if v == variant])
        scores[cited] = np.maximum(scores[cited], variant.score * CITED_SCORE)
    return scores


def _holding(
    postings: QuerySet[Posting], wanted: Wanted, by_record: bool = False
) -> tuple[Keys, Scores]:
    """The records that have the word in some form, in order, each with its best score."""
    # With the term as a sum, the database cannot go by the index of terms.
    postings = postings.annotate(word=F("term") + 0 if by_record else F("term"))
    forms = (
        postings.filter(word__in=wanted.variants, kind__in=wanted.kinds, batch__isnull=False)
        .values_list("word", "alternative")
        .annotate(keys=Joined(F("record") * BATCHES + F("batch")))
    )
    scored = sorted(
        ((wanted.score(term, wanted.kinds[0], other), text) for term, other, text in forms),
        key=lambda form: -form[0],
    )
    each = [np.fromstring(text, np.int64, sep=" ") for _score, text in scored]
    keys, firsts = np.unique(np.concatenate([np.zeros(0, np.int64), *each]), return_index=True)
    scores = np.repeat(np.array([score for score, _text in scored], np.float32), [*map(len, each)])
    return keys, scores[firsts]


def _only_cited(
    postings: QuerySet[Posting], way: list[Wanted], years: Years | None
) -> Iterator[int]:
    """With no name, all the records of a register from that place may match."""
    for batch in sorted(set.intersection(*(set(wanted.batches) for wanted in way))):
        records = Record.objects.filter(page__batch=batch, removed=False).order_by()
        if years:
            records = records.filter(Exists(postings.filter(record=OuterRef("pk"))))
        if not years or batch in years.batches:
            yield from records.values_list("pk", flat=True)[:FEW]
