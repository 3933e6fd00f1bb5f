"""Read a name as one from everywhere that it may be written: the text, the margin, a signature.

Each writing is either of this name or of some other. The likeliest spelling is the one that,
with its chance by the lexicon, best explains them all.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from recognition.arrays import Floats
from recognition.entities.decoders import as_name
from recognition.entities.fitting import forgiving
from recognition.entities.guesses import Guess
from recognition.entities.known import known_like
from recognition.entities.spans import read_phrases, read_surnames
from recognition.handwriting.alignment import Spellings, blank_start
from recognition.handwriting.lattice import Span, cut_out, to_symbols
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.overlaying import combined
from recognition.handwriting.search import Effort, shares, spelt_out
from recognition.vocabulary import Vocabulary

EFFORT = Effort(beam=48, faintest=1e-4, kept=10, softness=0.6)
SOFTNESS, SLACK = 0.5, 0.002
UNTRIED, EACH_LETTER = 3.0, 1.0  # nats that a name costs which is none of those tried
KIN = 0.85  # the chance that a father's surname is read as his child's
SAME_PLACE = 0.19  # and that another place in the record is the same one
PROPOSING = 0.2  # a writing less likely than this to be the name only supports others' spellings
PRIOR = 0.55  # the weight of the lexicon
FURTHER_WORD = {"surname": -1.5, "given_names": 1.0, "place": 0.0}  # log odds
MOST_PROPOSING = 6
FAINTEST_RIVAL = 0.01


@dataclass(frozen=True)
class Sighting:
    span: Span
    chance: float  # that it is this name, before it is read
    letters: int

    @classmethod
    def of(cls, span: Span, chance: float) -> "Sighting":
        return cls(span, chance, len(to_symbols(span.text)))


def read_as_one(
    sightings: Sequence[Sighting],
    kind: str,
    language: str,
    vocabulary: Vocabulary,
    also: Iterable[str] = (),
) -> tuple[Guess, int]:
    """Also which sighting shows it best. The first should be the likeliest.

    `also` are further words to try.
    """
    lexicon, spans = vocabulary.lexicon(language, kind), [s.span for s in sightings]
    likely = (span for span, s in zip(spans, sightings, strict=True) if s.chance > PROPOSING)
    proposing = list(likely)[:MOST_PROPOSING] or spans[:1]
    choices = {word: Guess(word.capitalize(), word.capitalize()) for word in also}
    choices |= _choices(proposing, lexicon, kind, vocabulary)
    if not choices:
        return Guess(), 0
    spellings = Spellings([symbols.replace(" ", "") for symbols in choices])
    priors = _priors(choices, lexicon, kind)
    odds = np.array([_odds(each, spellings, priors) for each in sightings])
    scores = priors + np.logaddexp(odds, 0).sum(0)
    guesses = [
        replace(guess, confidence=chance)
        for guess, chance in zip(choices.values(), shares(scores).tolist(), strict=True)
        if chance > FAINTEST_RIVAL / len(choices)
    ]
    best = odds[:, scores.argmax()]
    return Guess.best_of(guesses), 0 if best[0] > 0 else int(best.argmax())


def _choices(
    spans: Sequence[Span], lexicon: Lexicon, kind: str, vocabulary: Vocabulary
) -> dict[str, Guess]:
    spelt = _proposals(spans, lexicon, kind)
    known = known_like([to_symbols(span.text) for span in spans], kind, vocabulary)
    choices = {symbols: Guess(text, text) for symbols, text in spelt.items()} | known
    for symbols in known.keys() & spelt.keys():  # a name keeps the accents that are written
        standard = known[symbols].standard if kind == "place" else spelt[symbols]
        choices[symbols] = Guess(spelt[symbols], standard, known[symbols].confidence)
    return choices


def _proposals(spans: Sequence[Span], lexicon: Lexicon, kind: str) -> dict[str, str]:
    """Each writing's own readings, and those of the first with the others' letters laid over it."""
    if len(spans) > 1:
        first, *others = map(cut_out, spans)
        lattice = combined(first, others)
        spans = [*spans, Span(lattice, 0, len(lattice.log_probs))]
    spelt: dict[str, str] = {}
    read = read_surnames if kind == "surname" else read_phrases
    for span, found in zip(spans, read(spans, lexicon, EFFORT), strict=True):
        for candidate in (each for each in found if each.symbols):
            written = " ".join(as_name(spelt_out(span.lattice, candidate)).split())
            spelt.setdefault(candidate.symbols, written)
    return spelt


def _priors(choices: Mapping[str, Guess], lexicon: Lexicon, kind: str) -> Floats:
    further = np.array([symbols.count(" ") for symbols in choices]) * FURTHER_WORD[kind]
    listed = PRIOR * lexicon.log_chances(list(choices)) + further
    known = PRIOR * np.log([guess.confidence + 1e-99 for guess in choices.values()])
    return np.asarray(np.logaddexp(listed, known))


def _odds(sighting: Sighting, spellings: Spellings, priors: Floats) -> Floats:
    """Log odds that the writing is each spelling, and not another name."""
    probs = forgiving(sighting.span, SOFTNESS, SLACK)
    fits = np.log(spellings.forward(probs, blank_start(probs))[-1] + 1e-300)
    chance = min(sighting.chance, 1 - 1e-12)
    another = np.logaddexp.reduce([*(fits + priors), -UNTRIED - EACH_LETTER * sighting.letters])
    return np.asarray(fits - another + np.log(chance / (1 - chance)))
