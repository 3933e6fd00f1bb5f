"""Searching the records that a viewer may see."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from django.db.models import F, OuterRef, Q, Subquery

from archive.models import UNSETTLED, Posting, Record, UnindexedPage, Value
from archive.search.acts import halves
from archive.search.candidates import candidates
from archive.search.criteria import Query, Wanted, Years, readings_of, years_wanted
from archive.search.ranking import Match, matches
from archive.search.spellings import spellings
from archive.search.visibility import Viewer

MOST_MATCHES = 100
CHECKED_AT_FIRST, MOST_AT_ONCE = 130, 400
TO_SPARE = 12  # matches, so that another round is seldom needed
WORTH_SIFTING = 0.15  # if a smaller share of the first candidates matches
SIFTED_AT_ONCE, MOST_SIFTED = 250, 10_000


@dataclass(frozen=True)
class Found:
    matches: list[Match]
    cut_short: bool
    pages_waiting: int  # to be indexed; they were searched as they were before


def search(viewer: Viewer, query: Query) -> Found:
    spellings.update()
    ways, years = readings_of(query, viewer.batches), years_wanted(query, viewer.batches)
    records = candidates(viewer, ways, years) if ways else iter(())
    found = _enough(viewer, records, ways, years)
    found.sort(key=lambda match: (-match.score, match.record))
    behind = list(UnindexedPage.objects.values_list("page", flat=True))
    waiting = viewer.pages().filter(pk__among=behind).count()
    return Found(_once_an_act(found[:MOST_MATCHES]), len(found) > MOST_MATCHES, waiting)


def _enough(
    viewer: Viewer, records: Iterator[int], ways: list[list[Wanted]], years: Years | None
) -> list[Match]:
    """Each round checks as many as the last ones suggest will fill the list."""
    found: list[Match] = []
    checked, wanted = 0, CHECKED_AT_FIRST
    while len(found) <= MOST_MATCHES and (some := list(islice(records, wanted))):
        found += matches(viewer, some, ways, years)
        if viewer.blind_in and not checked and len(found) < WORTH_SIFTING * len(some):
            records = _less_the_unsettled(viewer, records, ways)
        checked += len(some)
        lacking = MOST_MATCHES + TO_SPARE - len(found)
        wanted = min(checked * lacking // (len(found) + 1), MOST_AT_ONCE)
    return found


def _less_the_unsettled(
    viewer: Viewer, records: Iterator[int], ways: list[list[Wanted]]
) -> Iterator[int]:
    """A quick sifting, since nearly all of a collection may be withheld from a volunteer."""
    terms = {term for way in ways for term in way[0].variants}
    is_open = Q(batch__among=viewer.blind_batches, basis__in=UNSETTLED)
    basis = Subquery(Value.objects.filter(pk=OuterRef("value")).values("basis"))
    postings = Posting.objects.alias(word=F("term") + 0, basis=basis).filter(word__among=terms)
    records = islice(records, MOST_SIFTED)
    while some := list(islice(records, SIFTED_AT_ONCE)):
        settled = set(
            postings.filter(~is_open, record__among=some).values_list("record", flat=True)
        )
        yield from (pk for pk in some if pk in settled or ways[0][0].batches)


def _once_an_act(found: list[Match]) -> list[Match]:
    """The better half stands for an act that runs over a page."""
    rank = {match.record: place for place, match in enumerate(found)}
    flagged = Record.objects.filter(Q(unopened=True) | Q(unclosed=True), pk__among=rank)
    in_order = flagged.select_related("page").order_by("page__batch", "page__position", "position")
    twice = set()
    for start, end in pairwise(in_order):
        beside = start.unclosed and end.unopened and start.page.batch_id == end.page.batch_id
        if beside and halves(end) == [start, end]:
            twice.add(max(start.pk, end.pk, key=rank.__getitem__))
    return [match for match in found if match.record not in twice]
