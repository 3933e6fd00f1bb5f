"""Read a date off a lattice: every day, month and year is scored, and the page lends its years."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from recognition.arrays import Floats
from recognition.entities.dates import REPUBLIC, parse_date
from recognition.entities.months import MONTH_NAMES, NUMBERED_MONTHS, REPUBLICAN_MONTHS, ROMAN
from recognition.handwriting.alignment import Spellings, blank_start, unspaced
from recognition.handwriting.lattice import BLANK, to_symbols

SLACK = 4e-3  # the chance that the reader is wrong where it is sure
SOFTNESS = 0.8  # and it is surer than it should be everywhere
STRAY_MARK = 0.02  # the chance that a frame before or after the date shows something else
ABSENT = 0.004  # the chance that the day or the year is not written
NEARBY = 0.2  # what a year lends to the next
DITTO = "id"
WORST_FIT = -26.0  # nats below the free reading, past which the writing is no date


class Slot:
    def __init__(self, priors: dict[str, float], absent: float = 0) -> None:
        self.written = [*priors, ""]
        self.priors = np.array([*priors.values(), absent])
        self.priors /= self.priors.sum()
        symbols = [to_symbols(text).replace(" ", "") for text in priors]
        self.onward = Spellings(symbols)
        self.backward = Spellings([text[::-1] for text in symbols])

    def passed(self, probs: Floats, arrivals: Floats, backward: bool = False) -> Floats:
        """For each boundary between frames and each choice, the chance of being past it by then."""
        over = np.zeros((len(probs) + 1, len(self.written)))
        over[1:, :-1] = (self.backward if backward else self.onward).forward(probs, arrivals)
        over[:, -1] = arrivals
        return np.asarray(over * self.priors)


@dataclass(frozen=True)
class DateEvidence:
    slots: tuple[Slot, ...]  # in the order of writing; the year is last
    chances: tuple[Floats, ...]  # of each slot's choices
    fit: float  # log probability of a date, less that of the best free reading


@functools.lru_cache(maxsize=8)
def _grammars(language: str, years: tuple[int, int]) -> list[tuple[Slot, ...]]:
    days = {str(day): 1.0 for day in range(1, 32)} | {f"0{day}": 0.03 for day in range(1, 10)}
    months = {str(month): 0.01 for month in range(1, 13)} | {DITTO: 0.05}
    for name in MONTH_NAMES[language]:
        short = {
            name[:n].capitalize(): 0.03 for n in (3, 4) if parse_date(f"1 {name[:n]}", "fr", years)
        }
        months |= short | {name.capitalize(): 1.0}
    span = range(years[0], years[1] + 1)
    written_years = {str(year): 1.0 for year in span} | {f"{year % 100:02}": 0.1 for year in span}
    if language in ("fr", "la"):
        days["1er"] = 1.0
        months |= dict.fromkeys(NUMBERED_MONTHS.values(), 0.3)
    if language == "fr" and years[0] < REPUBLIC.year + len(ROMAN) and years[1] >= REPUBLIC.year:
        months |= {name.capitalize(): 0.05 for name in REPUBLICAN_MONTHS}
        written_years |= {f"an {year}": 0.5 for year in (*range(1, 15), *map(str.upper, ROMAN))}
    day, month = Slot(days, ABSENT * len(days)), Slot(months)
    year = Slot(written_years | {DITTO: 1.0}, ABSENT * len(span))
    return [(day, month, year), (month, day, year)] if language == "en" else [(day, month, year)]


def weigh_date(folded: Floats, language: str, years: tuple[int, int]) -> DateEvidence:
    probs = unspaced(folded, SLACK) ** SOFTNESS
    probs /= probs.max(1, keepdims=True)
    weighed = [weigh_slots(probs, slots) for slots in _grammars(language, years)]
    return max(weighed, key=lambda evidence: evidence.fit)


def weigh_slots(probs: Floats, slots: tuple[Slot, ...], stray: float = STRAY_MARK) -> DateEvidence:
    margins = probs.copy()
    margins[:, BLANK] = np.maximum(margins[:, BLANK], stray)
    rests = [blank_start(margins[::-1])]
    for slot in slots[:0:-1]:
        rests.append(slot.passed(probs[::-1], rests[-1], backward=True).sum(1))
    arrivals, chances = blank_start(margins), []
    for slot, rest in zip(slots, reversed(rests), strict=True):
        passed = slot.passed(probs, arrivals)
        # Blanks between two slots could belong to either, so the best boundary stands for all.
        weights = (passed * rest[::-1, None]).max(0) + 1e-300
        chances.append(weights / weights.sum())
        arrivals = passed.sum(1)
    return DateEvidence(slots, tuple(chances), math.log(weights.sum()))


def share_years(page: Sequence[DateEvidence]) -> list[DateEvidence]:
    """A page's dates keep to a few years, so each is weighed again by those of the others."""
    if not page:
        return []
    prior = page[0].slots[-1].priors
    own = np.array([evidence.chances[-1] for evidence in page])
    dated = np.array([[evidence.fit > WORST_FIT] for evidence in page])
    years = own
    for _ in range(3):
        others = (years * dated).sum(0) - years * dated
        # A year that only one or two other dates claim may be the same misreading over again.
        others = others**2 / (others + 1.5)
        nearby = sum(
            NEARBY / abs(step) * np.roll(others, step, 1) for step in (-3, -2, -1, 1, 2, 3)
        )
        years = own / prior * (others + nearby + 0.5 * prior)
        years /= years.sum(1, keepdims=True)
    return [
        replace(e, chances=(*e.chances[:-1], year)) for e, year in zip(page, years, strict=True)
    ]


def likely_dates(evidence: DateEvidence) -> Iterator[tuple[tuple[str, ...], float]]:
    """The written parts of each likely date, with its chance. Some may be no real day."""
    choices = [
        [(slot.written[choice], float(chances[choice])) for choice in np.argsort(-chances)[:4]]
        for slot, chances in zip(evidence.slots, evidence.chances, strict=True)
    ]
    dates = [
        (tuple(part for part, _ in date), math.prod(p for _, p in date))
        for date in product(*choices)
    ]
    yield from sorted(dates, key=lambda date: -date[1])[:10]


def spellings_of(standard: str, language: str, years: tuple[int, int]) -> dict[str, float]:
    """The ways in which a standard date may be written, each with its prior chance."""
    year, month, day = [*standard.split("-"), "", ""][:3]
    spellings = {}
    for slots in _grammars(language, years):
        fitting = [
            [
                (text, prior)
                for text, prior in zip(slot.written, slot.priors, strict=True)
                if _could_mean(text, year, month, day, language)
            ]
            for slot in slots
        ]
        for date in product(*fitting):
            written = " ".join(text for text, _ in date if text)
            if parse_date(written, language, years) in (standard, f"XX{standard[2:]}"):
                spellings[written] = math.prod(prior for _, prior in date)
    return spellings


def _could_mean(part: str, year: str, month: str, day: str, language: str) -> bool:
    """A quick sieve before parsing. A republican date's day is not its Gregorian one."""
    republican = "1792" <= year <= "1806"
    if not part:
        return True
    if not part.isdigit():
        return republican or (_month_of(part, language) in ("", month) and part[:3] != "an ")
    return (
        part in (year, year[2:]) or part.zfill(2) in (month, day) or (republican and int(part) < 31)
    )


@functools.cache
def _month_of(part: str, language: str) -> str:
    return parse_date(f"1 {part} 1900", language, (1900, 1900))[5:7]
