"""Choosing the pages to key first, so that they show every hand and every capital."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce

from archive.models import Answer, Collection, Page
from archive.review import staleness, tallies

FEWEST, MOST, ROWS_WANTED = 5, 20, 150
MOST_SURVEYED = 1500
STRIDES = 30  # new pages for every MOST_SURVEYED, before a large collection is surveyed again
PAGES_A_HAND = 2  # so that either can be held back
ANOTHER_HAND = 0.1  # a distance between two pages' hands
FEWEST_IN_A_HAND = 8  # pages, for it to be worth starters of its own
MOST_SHARE = 0.05  # of the pages, for further hands
LETTER_WORTH = 0.02  # against covering every page's hand


@dataclass(frozen=True)
class Candidate:
    pk: int
    hand: Sequence[float]
    initials: str


def choose_starters(collection: Collection) -> None:
    """Until people begin on them, the choice is made again as pages arrive."""
    read = tallies.totals(collection.batches.all(), tallies.Of.PAGES).total()
    if abs(read - collection.pages_surveyed) <= read // MOST_SURVEYED * STRIDES:
        return
    pages = staleness.read_pages(collection).exclude(hand=[]).exclude(initials="").order_by("pk")
    rows = dict(pages.values_list("pk", Coalesce("tally__records", 0)))
    count = len(rows)
    wanted = min(math.ceil(ROWS_WANTED * count / max(sum(rows.values()), 1)), MOST, count // 4)
    wanted = max(FEWEST, wanted) if count >= FEWEST else PAGES_A_HAND
    begun = pages.filter(Exists(Answer.objects.filter(field__record__page=OuterRef("pk"))))
    kept = list(begun.filter(starter=True).values_list("pk", flat=True))
    kept += begun.filter(starter=False).values_list("pk", flat=True)[: max(0, wanted - len(kept))]
    surveyed = pages.filter(pk__in=[*list(rows)[:: count // MOST_SURVEYED + 1], *kept])
    candidates = [Candidate(*row) for row in surveyed.values_list("pk", "hand", "initials")]
    _set_starters(collection, set(covering(candidates, kept, wanted)))
    Collection.objects.filter(pk=collection.pk).update(pages_surveyed=read)


def _set_starters(collection: Collection, chosen: set[int]) -> None:
    """A page at a time, so that no lock is held while another is waited for."""
    before = staleness.read_pages(collection).filter(starter=True).values_list("pk", flat=True)
    for pk in chosen ^ set(before):
        Page.objects.filter(pk=pk).update(starter=pk in chosen, stale=True)


def covering(pages: Sequence[Candidate], kept: Sequence[int], wanted: int) -> list[int]:
    """`wanted` pages, each the one that adds most, and more while a common hand is not shown."""
    if not pages:
        return []
    hands = np.array([page.hand for page in pages])
    apart = np.array([np.linalg.norm(hands - hand, axis=1) for hand in hands]) / ANOTHER_HAND
    shows = np.clip(2 - 2 * apart, 0, 1) + 0.1 * np.exp(-apart)  # how well one stands for another
    chosen = [n for n, page in enumerate(pages) if page.pk in kept]
    while len(chosen) < min(len(pages), wanted + math.ceil(MOST_SHARE * len(pages))):
        lacking = np.clip(PAGES_A_HAND - shows[chosen].sum(0), 0, None)
        gains = np.minimum(shows, lacking).sum(1)
        gains[chosen] = -np.inf
        if len(chosen) >= wanted and gains.max() < FEWEST_IN_A_HAND:
            break
        seen = {letter for n in chosen for letter in pages[n].initials}
        letters = np.array([len(set(page.initials) - seen) for page in pages])
        chosen.append(int((gains / len(pages) + LETTER_WORTH * letters).argmax()))
    return [pages[n].pk for n in chosen]
