"""Train the tagger that reads word images, on the generated acts that the text's tagger learns."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from recognition.arrays import Floats
from recognition.spotting.frames import Look
from recognition.spotting.head import load_head, tagger_features
from recognition.spotting.phoc import DIMENSIONS, letters_of, spelling
from recognition.tagging.shape import TaggerShape
from recognition.tagging.tagger import Tagger
from recognition.tagging.tags import Example
from recognition.training.tagging.acts import LABELS, generated
from recognition.training.tagging.trainer import Settings, fit, new_network

SHAPE = TaggerShape(tuple(sorted(LABELS)), spelling=False, vectors=(1, DIMENSIONS), hidden=112)
TEXTS_AT_ONCE = 256
SEED = 1


def train_image_tagger(steps: int, base: Tagger | None) -> Tagger:
    settings = Settings.for_endless_text(steps)
    return fit(new_network(SHAPE, settings, base), _pictured(generated(SEED + steps)), settings)


def as_if_seen(words: Sequence[str]) -> Floats:
    """The vectors of images that the reader takes for these strings, with none drawn or read."""
    spellings = np.array([spelling(word) for word in words])
    lengths = np.array([len(letters_of(word)) for word in words])
    return load_head().complete(spellings, lengths, [_look(word) for word in words])


def _pictured(texts: Iterator[Example]) -> Iterator[Example]:
    while batch := list(islice(texts, TEXTS_AT_ONCE)):
        words, places = np.unique([w for text in batch for w in text.words], return_inverse=True)
        features = tagger_features(as_if_seen(words.tolist()))[places]
        ends = np.cumsum([len(text.words) for text in batch])
        for text, own in zip(batch, np.split(features, ends[:-1]), strict=True):
            yield Example((), text.tags, own)


def _look(word: str) -> Look:
    capitals = [character.isupper() for character in word if character.isalnum()]
    if not capitals:
        return 0, 0, 1
    return capitals[0], sum(capitals) / len(capitals), not word[-1].isalnum()
