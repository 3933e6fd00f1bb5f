"""Finding words on a collection's pages by how they look, whatever was read there."""

import dataclasses
from dataclasses import dataclass

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Length

from archive.models import Field, Page, WordVectors
from archive.review.framing import snippet
from archive.search.masks import withdrawn_parts
from archive.search.vectors import BOX_BYTES, Words, unpacked
from archive.search.visibility import Viewer
from recognition.arrays import Floats
from recognition.results import Box
from recognition.spotting.phoc import phoc

PAGES_AT_ONCE, WORDS_AT_ONCE = 200, 12_000
MOST_SPOTS, CHECKED_AT_ONCE = 48, 12
LEAST_LIKENESS, CLOSE = 0.68, 0.8


@dataclass(frozen=True)
class Spot:
    page: Page
    box: Box
    likeness: float = dataclasses.field(default=1, compare=False)

    @property
    def crop(self) -> Box:
        return snippet(self.page, self.box)


@dataclass(frozen=True)
class Look:
    vector: Floats
    weights: str | None = None  # a typed word can be compared with any
    example: Spot | None = None


@dataclass(frozen=True)
class Spotted:
    close: list[Spot]
    further: list[Spot]
    next_start: int | None  # the id of the first page that was not looked at


@dataclass(frozen=True)
class _Alike:
    page: int
    words: Words
    likeness: dict[int, float]  # by word

    @property
    def best(self) -> float:
        return max(self.likeness.values())


def typed(text: str) -> Look:
    return Look(phoc(text))


def pictured(viewer: Viewer, page: Page, box: Box) -> Look | None:
    """Of the widest word in the box, if there is one that the viewer may search."""
    if not (stored := WordVectors.objects.filter(page=page).first()):
        return None
    words = unpacked(stored)
    if not (
        allowed := _searchable(viewer, page, words, words.within(box), _withheld(viewer, [page]))
    ):
        return None
    word = max(allowed, key=lambda word: words.box(word).w)
    return Look(words.vectors[word], stored.weights, Spot(page, words.box(word)))


def spot(viewer: Viewer, look: Look, start: int = 0) -> Spotted:
    """Every word is compared, so a large collection is gone through a stretch at a time."""
    stored = WordVectors.objects.filter(pk__gte=start).order_by("pk")
    stored = stored.filter(Exists(viewer.pages().filter(pk=OuterRef("pk"))))
    if look.weights:
        stored = stored.filter(weights=look.weights)
    stretch, next_start = _stretch(stored)
    pages = WordVectors.objects.filter(pk__in=stretch).order_by("pk")
    found = [each for own in pages if (each := _alike(own, look))]
    best = _best(viewer, found, look)
    return Spotted(
        [each for each in best if each.likeness >= CLOSE],
        [each for each in best if each.likeness < CLOSE],
        next_start,
    )


def _stretch(stored: QuerySet[WordVectors]) -> tuple[list[int], int | None]:
    """The first pages, and the one after them."""
    pages: list[int] = []
    words = 0
    for pk, size in stored.values_list("pk", Length("boxes"))[: PAGES_AT_ONCE + 1]:
        if len(pages) == PAGES_AT_ONCE or words >= WORDS_AT_ONCE:
            return pages, pk
        pages.append(pk)
        words += size // BOX_BYTES
    return pages, None


def _alike(stored: WordVectors, look: Look) -> _Alike | None:
    words = unpacked(stored)
    likeness = words.vectors @ look.vector
    among = np.flatnonzero(likeness >= LEAST_LIKENESS).tolist()
    return (
        _Alike(stored.pk, words, {word: float(likeness[word]) for word in among}) if among else None
    )


def _best(viewer: Viewer, found: list[_Alike], look: Look) -> list[Spot]:
    """The likeliest pages first, so that the others need not be checked."""
    pages = Page.objects.select_related("batch", "version").in_bulk([each.page for each in found])
    best: list[Spot] = []
    found = sorted(found, key=lambda each: -each.best)
    for place, each in enumerate(found):
        if len(best) == MOST_SPOTS and best[-1].likeness >= each.best:
            break
        if place % CHECKED_AT_ONCE == 0:
            coming = found[place : place + CHECKED_AT_ONCE]
            withheld = _withheld(viewer, [pages[one.page] for one in coming])
        page = pages[each.page]
        allowed = _searchable(viewer, page, each.words, list(each.likeness), withheld)
        spots = (Spot(page, each.words.box(word), each.likeness[word]) for word in allowed)
        best += [one for one in spots if one != look.example]
        best = sorted(best, key=lambda one: -one.likeness)[:MOST_SPOTS]
    return best


def _withheld(viewer: Viewer, pages: list[Page]) -> set[int]:
    """The fields that a volunteer may not see. The query is costly, however few the pages."""
    keyed = [page for page in pages if page.batch.collection_id in viewer.blind_in]
    return viewer.withheld(Q(field__record__page__in=keyed))


def _searchable(
    viewer: Viewer, page: Page, words: Words, among: list[int], withheld: set[int]
) -> list[int]:
    """A match tells how the machine sees a word, so a volunteer gets none in an open field.

    Nor outside the fields, while any is open: a margin or a signature may repeat it.
    """
    if page.batch.collection_id in viewer.stranger_in:
        withdrawn = {word for part in withdrawn_parts(page) for word in words.within(part)}
        among = [word for word in among if word not in withdrawn]
    if not among or page.batch.collection_id not in viewer.blind_in:
        return among
    if not page.read_at:
        return []
    keys = [field.id for field in page.definition.enabled_fields]
    fields = Field.objects.filter(record__page=page, record__removed=False, key__in=keys)
    boxes = {pk: Box(*sides) for pk, *sides in fields.values_list("pk", "x", "y", "w", "h")}
    if withheld.isdisjoint(boxes):
        return among
    if page.definition.kind == "prose":  # where a field's box may take in a whole act
        return []
    shown, hidden = set[int](), set[int]()
    for pk, box in boxes.items():
        (hidden if pk in withheld else shown).update(words.within(box))
    return [word for word in among if word in shown and word not in hidden]
