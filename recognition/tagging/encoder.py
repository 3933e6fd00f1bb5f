"""Word features from a frozen `transformers` encoder: each layer's mean over the sub-words."""

import functools
import hashlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from recognition.arrays import Floats
from recognition.device import choose_device, mixed_precision
from recognition.errors import InputError

LAYERS = 4  # kept for the learnt mix, evenly spaced: neighbours say much the same
MOST_PIECES = 12  # of one word
WINDOW = 400  # sub-words; a longer text is encoded in parts
BATCH = 16


class Encoder:
    def __init__(self, name: str) -> None:
        """`name` is a folder, or a model on the Hugging Face hub."""
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.network = AutoModel.from_pretrained(name, use_safetensors=True)
        except (OSError, ValueError) as error:
            raise InputError(f"the text encoder {name} could not be loaded: {error}") from error
        self.network.eval().to(choose_device())
        depth = self.network.config.num_hidden_layers
        self.layers = sorted({round(depth * n / (LAYERS - 1)) for n in range(LAYERS)})

    def encode(self, texts: Sequence[Sequence[str]]) -> list[Floats]:
        """Words x layers x width for each text, in float16."""
        shape = len(self.layers), self.network.config.hidden_size
        features = [np.zeros((len(words), *shape), np.float16) for words in texts]
        windows = [
            (pieces, into[first : first + len(pieces)])
            for words, into in zip(texts, features, strict=True)
            for first, pieces in self._windows(words)
        ]
        windows.sort(key=lambda window: sum(map(len, window[0])))
        for start in range(0, len(windows), BATCH):
            batch = windows[start : start + BATCH]
            for (pieces, into), states in zip(
                batch, self._states([p for p, _ in batch]), strict=True
            ):
                ends = np.cumsum([1, *map(len, pieces)])
                into[:] = [states[first:last].mean(0) for first, last in pairwise(ends)]
        return features

    def _windows(self, words: Sequence[str]) -> list[tuple[int, list[list[int]]]]:
        """Each is its first word's number, and the sub-words of each of its words."""
        if not words:
            return []
        split = self.tokenizer([f" {word}" for word in words], add_special_tokens=False)
        pieces = [own[:MOST_PIECES] or [self.tokenizer.unk_token_id] for own in split["input_ids"]]
        numbers = np.cumsum([len(own) for own in pieces]) // WINDOW
        starts = np.unique(numbers, return_index=True)[1].tolist()
        return [(first, pieces[first:last]) for first, last in pairwise([*starts, len(words)])]

    def _states(self, windows: list[list[list[int]]]) -> Floats:
        """Windows x sub-words x layers x width."""
        opening, closing = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [[opening, *(n for word in window for n in word), closing] for window in windows]
        inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(choose_device())
        with torch.no_grad(), mixed_precision(choose_device()):
            states = self.network(**inputs, output_hidden_states=True).hidden_states
        return torch.stack([states[layer].float() for layer in self.layers], 2).cpu().numpy()


load_encoder = functools.lru_cache(maxsize=1)(Encoder)


def cached_features(name: str, texts: Sequence[Sequence[str]], cache: Path) -> list[Floats]:
    """`Encoder.encode`, kept in the folder `cache`. The encoder is loaded only if it must be."""
    key = hashlib.sha256(msgspec.json.encode([name, LAYERS, texts])).hexdigest()[:16]
    path = cache / f"{key}.npy"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npy")
        np.save(partial, np.concatenate(load_encoder(name).encode(texts)))
        partial.replace(path)
    return np.split(np.load(path), np.cumsum([len(words) for words in texts])[:-1])
