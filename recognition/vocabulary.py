"""The words and names that a model knows, by language, and the lexicons made from them."""

import functools
import gzip
import heapq
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from recognition.entities.listed import Entry, listed, spellings
from recognition.entities.places import standard_place
from recognition.handwriting.lattice import to_symbols
from recognition.handwriting.lexicon import Lexicon, Trust

LANGUAGES = ("fr", "en", "es", "la")
COMMON_WORDS = 200
TRUST = {
    "words": Trust(weight=0.5, known=0.93, pull=7.0),
    "given_names": Trust(weight=0.68, known=0.98, pull=9.0, names=True),
    "place": Trust(weight=0.6, known=0.9, pull=4.5),
    "full_name": Trust(weight=0.68, known=0.93, pull=8.0, names=True),
    "surname": Trust(weight=0.65, known=0.88, pull=8.0, names=True),
}
# The share of a lexicon that goes to what a collection has taught, once it has taught much.
TAUGHT_SHARE = {"words": 0.5, "place": 0.5, "given_names": 0.5, "full_name": 0.3, "surname": 0.1}
# The kinds of an archivist's lists that each lexicon takes, and the most that they get of it.
LISTS_TAKEN = {
    "words": (("place",), 0.1),
    "place": (("place",), 0.5),
    "given_names": (("given_names",), 0.5),
    "full_name": (("given_names", "surname"), 0.5),
    "surname": (("surname",), 0.5),
}
TAUGHT_INITIALS = "taught.initials"  # the capitals that the reader has seen in this hand
TAUGHT_SCANS = "taught.scans"  # the pages that it has learnt from, which can no longer judge it
TAUGHT_PLACES = "taught.places"  # whole, where `taught.place` has their words
PLACES_SHARE = 0.5
SHORTENED = 0.09  # of such names, on the labelled census sheets
SHORT_LIST = 50  # names; a list of this length gets half its share
Counts = dict[str, float]
Lists = Mapping[str, Mapping[str, float]]  # by kind: `surname`, `given_names` or `place`


def joined(lists: Iterable[tuple[str, Mapping[str, float]]]) -> Lists:
    """Lists of the same kind, added together."""
    kinds: dict[str, Counter[str]] = {}
    for kind, counts in lists:
        kinds.setdefault(kind, Counter()).update(counts)
    return kinds


class Vocabulary:
    """Lists are named `fr.surname`, `en.words`, `taught.given_names`, and so on."""

    def __init__(self, folder: Path, lists: Lists | None = None) -> None:
        self.folder = folder / "vocabulary"
        self.lists = lists or {}
        self._last_with_lists = self
        self._lexicons: dict[tuple[str, str], Lexicon] = {}
        self._building = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        """Another process builds its own lexicons, once."""
        return _reopened, (self.folder.parent, self.lists)

    def with_lists(self, lists: Lists) -> "Vocabulary":
        """With an archivist's names and places. The last is kept, since lexicons take a while."""
        if not lists:
            return self
        with self._building:
            if self._last_with_lists.lists != lists:
                self._last_with_lists = Vocabulary(self.folder.parent, lists)
            return self._last_with_lists

    def places(self, language: str) -> dict[str, Entry]:
        """The shipped places and the archivist's, by spelling."""
        places = dict(listed(language, "places"))
        whole = sum(entry.weight for entry in places.values())
        for place, weight in _scaled(self.lists.get("place", {}), PLACES_SHARE, whole).items():
            known = places.get(place, Entry(standard_place(place, language), 0))
            places[place] = Entry(known.standard, known.weight + weight)
        return places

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

    @functools.cached_property
    def given_names_by_sex(self) -> dict[str, Counts]:
        return {sex: self.counts(f"sex.{sex}") for sex in "FM"}

    @functools.cached_property
    def initials(self) -> Counts:
        return self.counts(TAUGHT_INITIALS)

    def taught_words(self) -> dict[str, Counter[str]]:
        return {kind: Counter(self.counts(f"taught.{kind}")) for kind in TRUST}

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
        if kind in ("given_names", "full_name"):
            _add_short_names(counts, language)
        if taught := self.counts(f"taught.{kind}"):
            seen = sum(taught.values())
            share = TAUGHT_SHARE[kind] * seen / (seen + 300)
            each = share / (1 - share) * sum(counts.values()) / seen
            for word, count in taught.items():
                # One sighting may be one clerk's slip, so it counts for less.
                counts[word] = counts.get(word, 0) + each * (count - 0.7)
        kinds, share = LISTS_TAKEN[kind]
        own = _words([self.lists.get(name, {}) for name in kinds])
        for word, weight in _scaled(own, share, sum(counts.values())).items():
            counts[word] = counts.get(word, 0) + weight
        return counts


def _reopened(folder: Path, lists: Lists) -> Vocabulary:
    return _opened(folder).with_lists(lists)


_opened = functools.cache(Vocabulary)


def _add_short_names(counts: Counts, language: str) -> None:
    """Name counts come from modern lists, in which nobody is called Wm."""
    for spelling, entry in spellings(language, "short_names"):
        short, full = spelling.lower(), entry.standard.lower()
        counts[short] = max(counts.get(short, 0), SHORTENED * counts.get(full, 0))


def _words(lists: list[Mapping[str, float]]) -> Counts:
    words: Counts = {}
    for counts in lists:
        for name, count in counts.items():
            for word in to_symbols(name).split():
                words[word] = words.get(word, 0) + count
    return words


def _scaled(counts: Mapping[str, float], share: float, rest: float) -> Counts:
    """To be mixed with counts that add up to `rest`."""
    share *= len(counts) / (len(counts) + SHORT_LIST)
    each = share / (1 - share) * (rest or 1) / (sum(counts.values()) or 1)
    return {name: each * count for name, count in counts.items()}
