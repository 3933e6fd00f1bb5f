"""New names in real census hands, spelt with letters cut from each sheet's labelled cells."""

import random
from collections.abc import Callable, Iterator, Sequence
from os.path import commonprefix

import numpy as np

from recognition.arrays import Ink
from recognition.training.shards import Sample
from recognition.training.teaching.splicing import CutLine, Read, TypeCase

TRIED = 25  # places of a letter, of which the one that spells most of the word is taken
SHORTEST_CELL = 4  # characters
MARGIN = 26  # columns at each end of a cell, which hold its rule


def respelt(
    sheets: Sequence[list[Sample]], read: Read, name: Callable[[], str], count: int
) -> Iterator[Sample]:
    """A letter that a sheet lacks comes from another sheet."""
    rng = random.Random(0)
    worded = [[s for s in sheet if len(s.text) >= SHORTEST_CELL] for sheet in sheets]
    cases = [TypeCase(cells, read) for cells in worded if cells]
    while count:
        hands = rng.sample(cases, len(cases))
        text = name().replace(".", "").replace(",", "").lstrip('-" ')
        words = [_word(word, hands, rng) for word in text.split()]
        places = hands[0].places
        cell, _ = rng.choice(places[rng.choice([c for c in "-eaon" if places[c]])])
        if all(words):
            yield _in_cell(words, text, cell, rng)
            count -= 1


def _word(word: str, hands: list[TypeCase], rng: random.Random) -> list[Ink]:
    pieces = []
    while word:
        places = next((hand.places[word[0]] for hand in hands if hand.places[word[0]]), None)
        if not places:
            return []
        tried = rng.choices(places, k=TRIED)
        lengths = [len(commonprefix([line.text[start:], word])) for line, start in tried]
        (line, start), length = tried[int(np.argmax(lengths))], max(lengths)
        pieces.append(line.ink[:, line.edges[start] : line.edges[start + length]])
        word = word[length:]
    return pieces


def _in_cell(words: list[list[Ink]], text: str, cell: CutLine, rng: random.Random) -> Sample:
    """Between the ends of a real cell, whose ditto dash is kept if it has one."""
    dashed = cell.text.startswith("- ")
    parts = [cell.ink[:, : cell.edges[2] if dashed else min(cell.edges[0], MARGIN)]]
    ruling = np.percentile(cell.ink, 30, axis=1, keepdims=True).astype(np.uint8)
    for word in words:
        parts += [*word, ruling.repeat(rng.randint(6, 24), 1)]
    parts.append(cell.ink[:, max(cell.edges[-1], cell.ink.shape[1] - MARGIN) :])
    return Sample.of("- " * dashed + text, np.hstack(parts))
