"""The values that a field is expected to have, each with its prior chance."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats, Integers
from recognition.entities.listed import Entry, listed
from recognition.handwriting.alignment import Spellings, blank_start
from recognition.handwriting.lattice import to_symbols
from recognition.handwriting.lexicon import shortlist
from recognition.record_templates import Field
from recognition.vocabulary import Vocabulary

FLATNESS = 0.75  # of a list's weights, since one place is never like the whole country
MARKED = 0.2  # the chance of a clerk's mark after the value
DITTO_WORDS = {"en": ("do",), "fr": ("id", "idem"), "es": ("id", "idem"), "la": ("id", "idem")}
DITTO_SHARE = 0.001
LONGEST_TRIED_WHOLE = 6000  # characters


class Menu:
    def __init__(
        self,
        weights: Mapping[str, float],
        marks: tuple[str, ...] = (),
        uploaded: frozenset[str] = frozenset(),
        regions: Mapping[str, str] | None = None,
    ) -> None:
        """Of spellings that differ only in case or punctuation, the commonest stands for all."""
        self.uploaded = uploaded  # from an archivist's list
        self.regions = regions or {}  # by spelling, for those that have one
        firsts: dict[str, str] = {}
        totals: dict[str, float] = {}
        for written in sorted(weights, key=lambda written: -weights[written]):
            for mark, share in [("", 1), *((mark, MARKED) for mark in marks)]:
                if symbols := to_symbols(f"{written} {mark}").replace(" ", ""):
                    firsts.setdefault(symbols, written)
                    totals[symbols] = totals.get(symbols, 0) + share * weights[written]
        self.symbols, self.written = list(firsts), list(firsts.values())
        self.priors = np.array(list(totals.values())) / (sum(totals.values()) or 1)
        short = 0 < sum(map(len, self.symbols)) <= LONGEST_TRIED_WHOLE
        self._whole = Spellings(self.symbols) if short else None

    @functools.cached_property
    def region_shares(self) -> dict[str, float]:
        totals: dict[str, float] = {}
        for written, prior in zip(self.written, self.priors.tolist(), strict=True):
            if region := self.regions.get(written):
                totals[region] = totals.get(region, 0) + prior
        return {region: total / sum(totals.values()) for region, total in totals.items()}

    def fits(self, probs: Floats, reading: str) -> tuple[Integers, Floats]:
        """The entries worth trying, and the chance of `probs` under each."""
        if self._whole:
            tried, spellings = np.arange(len(self.symbols)), self._whole
        else:
            tried = shortlist(reading, self.symbols, np.log(self.priors))
            spellings = Spellings([self.symbols[entry] for entry in tried])
        return tried, spellings.forward(probs, blank_start(probs))[-1]


@dataclass(frozen=True)
class _Asked:
    type: str
    choices: tuple[str, ...]
    word_list: str
    marks: tuple[str, ...]


def menu_for(field: Field, language: str, vocabulary: Vocabulary) -> Menu:
    return _menu(
        _Asked(field.type, field.choices, field.word_list, field.marks), language, vocabulary
    )


@functools.lru_cache(maxsize=64)
def _menu(field: _Asked, language: str, vocabulary: Vocabulary) -> Menu:
    parts = [{choice: rank**-1.3 for rank, choice in enumerate(field.choices, 1)}]
    entries: Mapping[str, Entry] = {}
    if field.word_list or field.type == "place":
        entries = (
            listed(language, field.word_list) if field.word_list else vocabulary.places(language)
        )
        parts.append({written: entry.weight**FLATNESS for written, entry in entries.items()})
    if field.type == "age":
        parts.append(_ages())
    if field.type == "number":
        parts.append({str(number): 1 / (number + 100) for number in range(1000)})
    weights = dict.fromkeys(DITTO_WORDS[language], DITTO_SHARE)
    for part in parts:
        whole = sum(part.values())
        for written, weight in part.items():
            weights[written] = weights.get(written, 0) + weight / whole
    uploaded = frozenset(vocabulary.lists.get("place", ())) - set(listed(language, "places"))
    regions = {written: entry.region for written, entry in entries.items() if entry.region}
    return Menu(weights, field.marks, uploaded, regions)


def _ages() -> dict[str, float]:
    years = {str(age): float(np.exp(-((age / 55) ** 2))) for age in range(111)}
    months = {f"{month}/12": 0.07 for month in range(12)}
    return years | months | {f"{y} {part}": 0.025 for y in range(1, 5) for part in months}
