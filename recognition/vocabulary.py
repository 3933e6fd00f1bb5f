"""The words and names that a model knows, by language, and the lexicons made from them."""

import functools
import gzip
import heapq
import threading
from collections import Counter
from pathlib import Path

import msgspec

from recognition.handwriting.lexicon import Lexicon, Trust

LANGUAGES = ("fr", "en", "es", "la")
COMMON_WORDS = 200
TRUST = {
    "words": Trust(weight=0.5, known=0.93, pull=5.0),
    "given_names": Trust(weight=0.75, known=0.96, pull=6.0, names=True),
    "surname": Trust(weight=0.5, known=0.4, pull=2.0, names=True),
}
# The share of a lexicon that goes to what a collection has taught, once it has taught much.
TAUGHT_SHARE = {"words": 0.5, "given_names": 0.5, "surname": 0.1}
Counts = dict[str, float]


class Vocabulary:
    """Lists are named `fr.surname`, `en.words`, `taught.given_names`, and so on."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / "vocabulary"
        self._lexicons: dict[tuple[str, str], Lexicon] = {}
        self._building = threading.Lock()

    def counts(self, name: str) -> Counts:
        path = self.folder / f"{name}.json.gz"
        if not path.exists():
            return {}
        return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=Counts)

    def save(self, name: str, counts: Counts | Counter[str]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        listing = msgspec.json.encode(counts, order="sorted")
        (self.folder / f"{name}.json.gz").write_bytes(gzip.compress(listing, mtime=0))

    @functools.cached_property
    def common_words(self) -> dict[str, set[str]]:
        return {language: set(self.counts(f"{language}.common")) for language in LANGUAGES}

    def save_words(self, language: str, counts: Counts) -> None:
        self.save(f"{language}.words", counts)
        common = heapq.nlargest(COMMON_WORDS, counts, key=counts.__getitem__)
        self.save(f"{language}.common", {word: counts[word] for word in common})

    def lexicon(self, language: str, kind: str) -> Lexicon:
        with self._building:
            if (language, kind) not in self._lexicons:
                self._lexicons[language, kind] = Lexicon(self._mixed(language, kind), TRUST[kind])
            return self._lexicons[language, kind]

    def _mixed(self, language: str, kind: str) -> Counts:
        counts = self.counts(f"{language}.{kind}")
        if taught := self.counts(f"taught.{kind}"):
            seen = sum(taught.values())
            share = TAUGHT_SHARE[kind] * seen / (seen + 300)
            each = share / (1 - share) * sum(counts.values()) / seen
            for word, count in taught.items():
                # One sighting may be one clerk's slip, so it counts for less.
                counts[word] = counts.get(word, 0) + each * (count - 0.7)
        return counts
