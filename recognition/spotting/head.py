"""The small network on top of the reader: from a word's frames to its spelling and its meaning."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load

from recognition.arrays import Floats, Integers
from recognition.handwriting.lattice import Span
from recognition.spotting.frames import Frames, Look, frames_of
from recognition.spotting.memory import Memory
from recognition.spotting.phoc import DIMENSIONS, LOOK, MEANING, unit

SHIPPED_HEAD = Path(__file__).parents[1] / "weights" / "words" / "head.safetensors"
# Against the spelling's 1. They are small so that spotting goes by spelling.
MEANING_WEIGHT, LOOK_WEIGHT = 0.25, 0.05


@dataclass(frozen=True)
class Head:
    weights: Mapping[str, Floats]
    memory: Memory
    version: str

    def embed(self, words: Sequence[Frames]) -> Floats:
        if not words:
            return np.zeros((0, DIMENSIONS), np.float32)
        lengths = np.round([word.onsets.sum() for word in words])
        return self.complete(spell(self.weights, words), lengths, [word.look for word in words])

    def complete(self, spellings: Floats, lengths: Integers, looks: Sequence[Look]) -> Floats:
        meanings, unknown = self.memory.recall(spellings, lengths)
        parts = [spellings, MEANING_WEIGHT * meanings, LOOK_WEIGHT * np.c_[looks, unknown]]
        return unit(np.hstack(parts, dtype=np.float32))


def embed_spans(spans: Sequence[Span]) -> Floats:
    return load_head().embed([frames_of(span) for span in spans])


def tagger_features(vectors: Floats) -> Floats:
    """The same vectors with their parts on an equal footing, since a tagger needs them all."""
    features = vectors.copy()
    features[:, MEANING] *= 1.5 / MEANING_WEIGHT
    # A word with no letters is all look, which would otherwise outweigh its neighbours.
    features[:, LOOK] = 0.6 * np.minimum(vectors[:, LOOK] / LOOK_WEIGHT, 1)
    return features


def spell(weights: Mapping[str, Floats], words: Sequence[Frames]) -> Floats:
    pooled = [word.regions @ letters(weights, word.onsets, word.features) for word in words]
    return unit(np.reshape(pooled, (len(words), -1)))


def letters(weights: Mapping[str, Any], onsets: Any, features: Any) -> Any:
    """The reader's letters, corrected for what it confuses. Takes numpy's arrays or torch's."""
    hidden = (features @ weights["inner"] + weights["bias"]).clip(min=0)
    return onsets + hidden @ weights["outer"] * onsets.sum(-1)[..., None] ** 0.5


@functools.cache
def load_head() -> Head:
    content = SHIPPED_HEAD.read_bytes()
    tensors = load(content)
    words = tensors.pop("words").tobytes().decode().split()
    weights = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
    memory = Memory.of(words, weights["meanings"], weights["priors"], weights["guess"])
    return Head(weights, memory, hashlib.sha256(content).hexdigest()[:12])
