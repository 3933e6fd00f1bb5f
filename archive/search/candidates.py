"""The records that may satisfy a query, closest spellings first.

Only the index is consulted, so some will fail when they are checked and ranked.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from archive.models import Posting, Record
from archive.search.criteria import CITED_SCORE, Wanted, Years
from archive.search.holders import BATCHES, Holders, Keys, Scores
from archive.search.visibility import Viewer

MOST_COUNTED = 20_000
FEW = 1000  # records, whose postings are found sooner by record than by term


def candidates(viewer: Viewer, ways: list[list[Wanted]], years: Years | None) -> Iterator[int]:
    """The words as they were typed are often enough, and far fewer than all their variants."""
    postings = Posting.objects.filter(_may_be_in(years, viewer) if years else Q())
    holders, seen = Holders(postings), set()
    for each in ([[wanted.as_typed() for wanted in way] for way in ways], ways):
        own = _best_first(holders, each, list(viewer.batches))
        for record in chain(map(int, own), _only_cited(postings, each[0], years)):
            if record not in seen:
                seen.add(record)
                yield record


def _may_be_in(years: Years, viewer: Viewer) -> Q:
    """A record with no year goes by its batch's, and so does one whose date is withheld."""
    own = Q(first_year__lte=years.last, last_year__gte=years.first)
    undated = Q(first_year=None, batch__among=years.batches)
    return own | undated | Q(batch__among=years.batches.intersection(viewer.blind_batches))


def _best_first(holders: Holders, ways: list[list[Wanted]], batches: list[int]) -> Keys:
    found = (_having(holders, way, batches) for way in ways)
    keys, scores = map(np.concatenate, zip(*found, strict=True))
    records: Keys = keys[np.argsort(-scores, kind="stable")] // BATCHES
    return records


def _having(holders: Holders, way: list[Wanted], batches: list[int]) -> tuple[Keys, Scores]:
    """The records that have all the words, and one at least of their own, with the mean score."""
    first, *others = sorted(way, key=_commonness) if len(way) > 1 else way
    keys, total = holders.of(first)
    if first.batches:  # then all the words are of a place, and any may be the record's own
        keys = np.unique(np.concatenate([holders.of(each)[0] for each in way]))
        total, others = np.zeros(len(keys), np.float32), way
    seen = np.isin(keys % BATCHES, batches)
    keys, total = keys[seen], total[seen]
    for wanted in others:
        scores = _scores_among(keys, holders, wanted)
        keys, total = keys[scores > 0], (total + scores)[scores > 0]
    return keys, total / np.float32(len(way))


def _commonness(wanted: Wanted) -> int:
    if wanted.batches:
        return MOST_COUNTED + 1
    return Posting.objects.filter(term__among=wanted.variants)[:MOST_COUNTED].count()


def _scores_among(keys: Keys, holders: Holders, wanted: Wanted) -> Scores:
    if len(keys) <= FEW:
        few = Posting.objects.filter(record__among=(keys // BATCHES).tolist())
        holders = Holders(few, by_record=True)
    holding, own = holders.of(wanted)
    scores = np.zeros(len(keys), np.float32)
    _, here, there = np.intersect1d(keys, holding, assume_unique=True, return_indices=True)
    scores[here] = own[there]
    for variant in set(wanted.batches.values()):
        cited = np.isin(keys % BATCHES, [pk for pk, v in wanted.batches.items() if v == variant])
        scores[cited] = np.maximum(scores[cited], variant.score * CITED_SCORE)
    return scores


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
