"""The small network on top of the reader: from a word's frames to its spelling and its meaning."""

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load

from recognition.arrays import Floats
from recognition.spotting.frames import Frames
from recognition.spotting.memory import Memory
from recognition.spotting.phoc import DIMENSIONS, LOOK, MEANING, SPELLING, unit

SHIPPED_HEAD = Path(__file__).parents[1] / "weights" / "words.safetensors"
# Against the spelling's 1. They are small so that spotting goes by spelling.
MEANING_WEIGHT, LOOK_WEIGHT = 0.25, 0.05


@dataclass(frozen=True)
class Head:
    weights: Mapping[str, Floats]
    memory: Memory
    version: str

    def embed(self, words: Sequence[Frames]) -> Floats:
        vectors = np.zeros((len(words), DIMENSIONS), np.float32)
        if words:
            vectors[:, SPELLING] = spellings = spell(self.weights, words)
            lengths = np.round([word.onsets.sum() for word in words])
            meanings, unknown = self.memory.recall(spellings, lengths)
            vectors[:, MEANING] = MEANING_WEIGHT * meanings
            vectors[:, LOOK] = LOOK_WEIGHT * np.c_[[word.look for word in words], unknown]
        return unit(vectors)


def spell(weights: Mapping[str, Floats], words: Sequence[Frames]) -> Floats:
    pooled = [word.regions @ letters(weights, word.onsets, word.features) for word in words]
    return unit(np.reshape(pooled, (len(words), -1)))


def letters(weights: Mapping[str, Any], onsets: Any, features: Any) -> Any:
    """The reader's letters, corrected for what it confuses. Takes numpy's arrays or torch's."""
    hidden = (features @ weights["inner"] + weights["bias"]).clip(min=0)
    return onsets + hidden @ weights["outer"] * onsets.sum(-1)[..., None] ** 0.5


@functools.lru_cache(maxsize=2)
def load_head(path: Path = SHIPPED_HEAD) -> Head:
    content = path.read_bytes()
    tensors = load(content)
    words = tensors.pop("words").tobytes().decode().split()
    weights = {name: tensor.astype(np.float32) for name, tensor in tensors.items()}
    memory = Memory.of(words, weights["meanings"], weights["priors"], weights["guess"])
    return Head(weights, memory, hashlib.sha256(content).hexdigest()[:12])
