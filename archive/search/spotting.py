"""Finding words on a collection's pages by how they look, whatever was read there."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from archive.models import Field, Page, WordVectors
from archive.review.framing import snippet
from archive.search.vectors import Words, unpacked
from archive.search.visibility import Viewer
from recognition.arrays import Floats
from recognition.results import Box
from recognition.spotting.phoc import phoc

PAGES_AT_ONCE = 200
MOST_SPOTS = 48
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
    next_start: int | None


def typed(text: str) -> Look:
    return Look(phoc(text))


def pictured(viewer: Viewer, page: Page, box: Box) -> Look | None:
    """Of the widest word in the box, if there is one that the viewer may search."""
    if not (stored := WordVectors.objects.filter(page=page).first()):
        return None
    words = unpacked(stored)
    if not (allowed := _searchable(viewer, page, words, words.within(box))):
        return None
    word = max(allowed, key=lambda word: words.box(word).w)
    return Look(words.vectors[word], stored.weights, Spot(page, words.box(word)))


def spot(viewer: Viewer, look: Look, start: int = 0) -> Spotted:
    """Every word is compared, so a large collection is gone through a stretch at a time."""
    stored = WordVectors.objects.filter(page__batch__collection__in=viewer.collections)
    if look.weights:
        stored = stored.filter(weights=look.weights)
    stored, stop = stored.select_related("page__batch").order_by("pk"), start + PAGES_AT_ONCE
    spots = [each for own in stored[start:stop].iterator(20) for each in _on(viewer, own, look)]
    best = sorted(spots, key=lambda each: -each.likeness)[:MOST_SPOTS]
    return Spotted(
        [each for each in best if each.likeness >= CLOSE],
        [each for each in best if each.likeness < CLOSE],
        stop if stored[stop:].exists() else None,
    )


def _on(viewer: Viewer, stored: WordVectors, look: Look) -> list[Spot]:
    page, words = stored.page, unpacked(stored)
    likeness = words.vectors @ look.vector
    alike = _searchable(viewer, page, words, np.flatnonzero(likeness >= LEAST_LIKENESS).tolist())
    spots = [Spot(page, words.box(word), float(likeness[word])) for word in alike]
    return [each for each in spots if each != look.example]


def _searchable(viewer: Viewer, page: Page, words: Words, among: list[int]) -> list[int]:
    """A match tells how the machine sees a word, so a volunteer gets none in an open field.

    Nor outside the fields, while any is open: a margin or a signature may repeat it.
    """
    if not among or page.batch.collection_id not in viewer.blind_in:
        return among
    if not page.read_at:
        return []
    keys = [field.id for field in page.definition.enabled_fields]
    fields = Field.objects.filter(record__page=page, record__removed=False, key__in=keys)
    withheld = set(viewer.withheld().filter(field__in=fields).values_list("pk", flat=True))
    if not withheld:
        return among
    if page.definition.kind == "prose":  # where a field's box may take in a whole act
        return []
    shown, hidden = set[int](), set[int]()
    for field in fields:
        (hidden if field.pk in withheld else shown).update(words.within(field.box))
    return [word for word in among if word in shown and word not in hidden]
