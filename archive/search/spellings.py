"""Every term, in memory, to find those that are spelt nearly like a word."""

import threading
from dataclasses import dataclass

import numpy as np
from django.db.models import Max
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from archive.models import Term
from archive.search.joined import Joined

MOST_PARTS = 50


@dataclass(frozen=True)
class _Part:
    text: str  # the terms, with a space between them
    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    letters: NDArray[np.uint32]  # a bit for each that the term has

    @classmethod
    def of(cls, text: str) -> "_Part":
        codes = np.frombuffer(f"{text} ".encode("utf-32-le"), np.uint32)
        ends = np.flatnonzero(codes == ord(" "))
        starts = np.concatenate([[0], ends[:-1] + 1])
        return cls(text, starts, ends - starts, np.bitwise_or.reduceat(1 << (codes & 31), starts))

    def possible(self, word: str, slips: int) -> list[str]:
        """One slip adds or loses one letter at most."""
        own = _Part.of(word).letters[0]
        lost, added = np.bitwise_count(own & ~self.letters), np.bitwise_count(~own & self.letters)
        near = (lost <= slips) & (added <= slips) & (abs(self.lengths - len(word)) <= slips)
        spans = zip(self.starts[near].tolist(), self.lengths[near].tolist(), strict=True)
        return [self.text[start : start + length] for start, length in spans]


class Spellings:
    """Terms are only added to, so only the new ones are fetched."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.forget()

    def forget(self) -> None:
        self._parts: list[_Part] = []
        self._count = self._last = 0

    def near(self, word: str, slips: int) -> list[str]:
        texts = [text for part in self._parts for text in part.possible(word, slips)]
        found = process.extract(word, texts, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return [text for text, _slips, _place in found]

    def update(self) -> None:
        with self._lock:
            if (count := Term.objects.count()) == self._count:
                return
            self._fetch(self._parts, self._last)
            # On PostgreSQL a lower id may be committed after a higher one.
            if self._count < count or len(self._parts) > MOST_PARTS:
                self._fetch([], 0)

    def _fetch(self, kept: list[_Part], after: int) -> None:
        new = Term.objects.filter(pk__gt=after).aggregate(text=Joined("text"), last=Max("pk"))
        if new["text"]:
            self._parts, self._last = [*kept, _Part.of(new["text"])], new["last"]
            self._count = sum(len(part.starts) for part in self._parts)


spellings = Spellings()
