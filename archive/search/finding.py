"""Searching the records of all of a person's collections."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from archive.search.candidates import candidates
from archive.search.criteria import Query, readings_of, years_wanted
from archive.search.indexing import catch_up
from archive.search.ranking import Match, matches
from archive.search.variants import spellings
from archive.search.visibility import Viewer

MOST_MATCHES = 100
CHECKED_AT_ONCE = 200
CATCHING_UP_SECONDS = 2


@dataclass(frozen=True)
class Found:
    matches: list[Match]
    cut_short: bool
    pages_waiting: int  # to be indexed; they were left out


def search(viewer: Viewer, query: Query) -> Found:
    waiting = catch_up(viewer.collections, CATCHING_UP_SECONDS)
    spellings.update()
    ways, years = readings_of(query, viewer.collections), years_wanted(query, viewer.collections)
    found: list[Match] = []
    with closing(candidates(viewer, ways, years)) as records:
        while len(found) <= MOST_MATCHES and (some := list(islice(records, CHECKED_AT_ONCE))):
            found += matches(viewer, some, ways, years)
    found.sort(key=lambda match: (-match.score, match.record))
    return Found(found[:MOST_MATCHES], len(found) > MOST_MATCHES, waiting)
