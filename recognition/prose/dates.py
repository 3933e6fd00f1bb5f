"""Find a date in badly read writing, and count `hier` or `le six courant` from the act's own."""

import datetime
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from recognition.arrays import Floats
from recognition.entities.date_grammar import DateEvidence, weigh_slots
from recognition.entities.dates import parse_date, republican_date
from recognition.entities.fitting import forgiving
from recognition.entities.guesses import Guess
from recognition.entities.months import MONTH_NAMES, ROMAN
from recognition.handwriting.lattice import BLANK, SYMBOLS, Span
from recognition.prose.date_words import LAST_MONTH, REPUBLICAN, THIS_MONTH, Part, grammar_of
from recognition.prose.figures import date_in_figures
from recognition.record_templates import RecordTemplate

SOFTNESS, SLACK = 0.6, 0.004
PASSED_OVER = 0.2  # for each letter that is no part of the date
FOR_A_FIGURE = 3.0  # which is seldom anything but a part of the date
LEAST_GAIN = 2.0  # nats over passing over everything, below which the writing is no date
EACH_DAY_BEFORE = 0.25  # nats against an event for each day by which it is before its act
LONGEST_DELAY = 6.0  # and at most
CHOICES, FAINTEST = 3, 1e-3
Parts = dict[str, int | None]
Order = tuple[Part, ...]


def read_date(span: Span, template: RecordTemplate, act: Guess | None = None) -> Guess:
    """`act` is the date of the act, if this one may be given by it. Blank if there is no date."""
    guesses = _in_words(span, template, act), date_in_figures(span, template)
    dated = (guess for guess in guesses if guess.standard)
    return max(dated, key=lambda guess: guess.confidence, default=Guess())


def _in_words(span: Span, template: RecordTemplate, act: Guess | None) -> Guess:
    grammar = grammar_of(template.language, template.years)
    probs = _scaled(span)
    orders = grammar.whole + grammar.relative if act else grammar.whole
    weighed = [(order, weigh_slots(probs, order, stray=1)) for order in orders]
    best = max(evidence.fit for _, evidence in weighed)
    guesses = [
        guess
        for order, evidence in weighed
        if evidence.fit > max(best - 12, LEAST_GAIN)
        for guess in _guesses(order, evidence, math.exp(evidence.fit - best), template, act)
    ]
    if not guesses:
        return Guess()
    found = Guess.best_of([_timely(guess, act) for guess in guesses])
    # The best reading may be no real day, which tells against the next best too.
    real = min(sum(guess.confidence for guess in guesses), 1)
    is_a_date = 1 / (1 + math.exp((LEAST_GAIN + 2 - best) / 2))
    leaning = act.confidence if act and "[" in found.written else 1
    confidence = found.confidence * real * is_a_date * leaning
    return Guess(found.written, found.standard, confidence, found.alternatives)


def _explained(written: str, standard: str, template: RecordTemplate) -> str:
    """So that whoever confirms the words confirms the day."""
    plain = parse_date(written, template.language, template.years) == standard
    return written if plain else f"{written} [{standard}]"


def _scaled(span: Span) -> Floats:
    """So that passing over a frame is worth 1."""
    probs = forgiving(span, SOFTNESS, SLACK)
    probs[:, SYMBOLS.index("0") :] *= FOR_A_FIGURE
    return np.asarray(probs / np.maximum(probs[:, BLANK], PASSED_OVER)[:, None])


def _guesses(
    order: Order, evidence: DateEvidence, weight: float, template: RecordTemplate, act: Guess | None
) -> Iterator[Guess]:
    named = [pair for pair in zip(order, evidence.chances, strict=True) if pair[0].name]
    for choice in product(*(_likeliest(*pair) for pair in named)):
        parts = {
            part.name: meaning for (part, _), (_, meaning, _) in zip(named, choice, strict=True)
        }
        if standard := _standard(parts, act.standard if act else "", template):
            chance = weight * math.prod(p for _, _, p in choice)
            written = " ".join(text for text, _, _ in choice if text)
            if chance > FAINTEST:
                yield Guess(_explained(written, standard, template), standard, chance)


def _likeliest(part: Part, chances: Floats) -> list[tuple[str, int | None, float]]:
    """Spellings of one meaning add up."""
    found: dict[int | None, tuple[str, int | None, float]] = {}
    for choice in np.argsort(-chances)[: 4 * CHOICES].tolist():
        meaning = part.meanings[choice]
        text, _, chance = found.get(meaning, (part.written[choice], meaning, 0.0))
        found[meaning] = text, meaning, chance + float(chances[choice])
    return list(found.values())[:CHOICES]


def _standard(parts: Parts, act: str, template: RecordTemplate) -> str:
    day, month, century = parts.get("day"), parts.get("month"), parts.get("century")
    if (ago := parts.get("ago")) is not None and (since := _as_day(act)):
        return (since - datetime.timedelta(ago)).isoformat()
    if month is None or ("century" in parts and century is None):
        return ""
    if century is None:
        return _up_to(act, month, day, template) if day else ""
    year = parts["year"] or 0
    if century == REPUBLICAN:
        return republican_date(year, month - REPUBLICAN, day or 0) if month > REPUBLICAN else ""
    year += 100 * century
    first, last = template.years
    return _in_year(year, month, day, template) if first <= year <= last else ""


def _in_year(year: int, month: int, day: int | None, template: RecordTemplate) -> str:
    if month > REPUBLICAN:
        dates = (republican_date(n + 1, month - REPUBLICAN, day or 0) for n in range(len(ROMAN)))
        return next((date for date in dates if date.startswith(str(year))), "")
    name = MONTH_NAMES["en"][month - 1]
    dates = (parse_date(f"{d} {name} {year}", "en", template.years) for d in (day or "", ""))
    return next(filter(None, dates), "")


def _up_to(act: str, month: int, day: int, template: RecordTemplate) -> str:
    """The last such day that is not after the act."""
    since = _as_day(act)
    if since is None:
        return parse_date(f"XXXX-{month}-{day}", "en", template.years) if 1 <= month <= 12 else ""
    if month in (THIS_MONTH, LAST_MONTH):
        since = since.replace(day=1) - datetime.timedelta(-month)
        return _in_year(since.year, since.month, day, template)
    dates = (_in_year(year, month, day, template) for year in (since.year, since.year - 1))
    # Only around the new year: elsewhere a later day means that one of the two is misread.
    late = since.month <= 2 and month % REPUBLICAN >= 11
    return next((date for date in dates if date and (date <= act or not late)), "")


def _timely(guess: Guess, act: Guess | None) -> Guess:
    """An event comes shortly before its act."""
    day, since = _as_day(guess.standard), _as_day(act.standard if act else "")
    delay = (since - day).days if day and since else 0
    cost = min(EACH_DAY_BEFORE * delay, LONGEST_DELAY) if delay >= 0 else LONGEST_DELAY
    return replace(guess, confidence=guess.confidence * math.exp(-cost))


def _as_day(standard: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(standard)
    except ValueError:
        return None
