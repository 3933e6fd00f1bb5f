"""The compact encoder's view of a word: hashed runs of letters, most of which survive a slip."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from recognition.arrays import Integers
from recognition.text import unaccented

BUCKETS = 24_000  # number 0 is padding
LONGEST = 16  # letters; a longer word keeps its two ends
RUNS = (1, 2, 3, 4)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MARKS = re.compile(r"[\W_]")
_KINDS = ((re.compile(r"[^\W\dA-Z]+"), "a"), (re.compile(r"[A-Z]{2,}"), "AA"))
_SHAPES = str.maketrans("BCDEFGHIJKLMNOPQRSTUVWXYZÀÂÇÈÉÊÁÍÓÚÑ123456789", "A" * 36 + "0" * 9)


def spelling_codes(words: Sequence[str]) -> Integers:
    """Words x codes: each word's runs of letters, the whole of it, its length and its shape."""
    plain, shapes = zip(*map(_forms, words), strict=True)
    letters = _code_points(plain)
    columns, hashes = [], np.zeros_like(letters)
    for run in RUNS:
        hashes = (hashes[:, : letters.shape[1] - run + 1] + letters[:, run - 1 :]) * _MIXER
        columns.append(_bucket(hashes) * (letters[:, run - 1 :] > 0))
    lengths = (letters > 0).sum(1, keepdims=True, dtype=np.uint64)
    wholes = [_hashed(letters), _hashed(_code_points(shapes)), lengths * _MIXER]
    return np.hstack(columns + [_bucket(whole) for whole in wholes])


@functools.lru_cache(maxsize=50_000)
def _forms(word: str) -> tuple[str, str]:
    plain = _MARKS.sub("", word.lower() if word.isascii() else unaccented(word))
    if len(plain) > LONGEST:
        plain = plain[: LONGEST // 2] + plain[-LONGEST // 2 :]
    shape = word.translate(_SHAPES)
    for pattern, mark in _KINDS:
        shape = pattern.sub(mark, shape)
    return f"<{plain}>", f"#{shape[:5]}"


def _code_points(texts: Sequence[str]) -> Integers:
    padded = np.array(texts, f"<U{LONGEST + 2}")
    return padded.view(np.uint32).reshape(len(texts), -1).astype(np.uint64)


def _hashed(letters: Integers) -> Integers:
    powers = np.cumprod(np.full(letters.shape[1], _MIXER))
    return np.asarray((letters * powers).sum(1, keepdims=True) * _MIXER)


def _bucket(hashes: Integers) -> Integers:
    return (hashes >> np.uint64(33)).astype(np.int32) % (BUCKETS - 1) + 1
