"""New lines in the collection's own hand, spliced from pieces of the taught ones.

A few pages hold few different names. Splicing shows each letter beside many others, so that the
reader learns the letters and not the names.
"""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from recognition.training.shards import Sample
from recognition.training.teaching.examples import QUALITY, Example


def spliced(examples: Sequence[Example], count: int, rng: random.Random) -> list[Sample]:
    inks = [example.sample.ink() for example in examples]
    places: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for number, example in enumerate(examples):
        for place, character in enumerate(example.sample.text):
            if character.isalnum():
                places[character].append((number, place))

    def piece(characters: list[str], longest: int) -> tuple[str, np.ndarray]:
        """Rare characters are drawn more often than their share."""
        first = rng.choices(characters, [len(places[c]) ** 0.5 for c in characters])[0]
        number, start = rng.choice(places[first])
        text, edges = examples[number].sample.text, examples[number].edges
        word = text[start : start + rng.randint(1, longest)].split()[0]
        return word, inks[number][:, edges[start] : edges[start + len(word)]]

    capitals, small, figures = (
        [c for c in places if kind(c)] for kind in (str.isupper, str.islower, str.isdigit)
    )
    if not small:
        return []
    samples = []
    for _ in range(count):
        pieces = []
        for _ in range(rng.randint(1, 3)):
            pieces.append((" ", np.zeros((len(inks[0]), rng.randint(10, 26)), np.uint8)))
            if figures and rng.random() < 0.2:
                pieces += [piece(figures, 2) for _ in range(rng.randint(1, 3))]
            else:
                pieces.append(piece(capitals if capitals and rng.random() < 0.75 else small, 4))
                pieces += [piece(small, 5) for _ in range(rng.randint(1, 2))]
        texts, parts = zip(*pieces, strict=True)
        samples.append(Sample.of("".join(texts).strip(), np.hstack(parts), QUALITY))
    return samples
