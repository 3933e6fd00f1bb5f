"""Read a name as one from everywhere that it may be written: the text, the margin, a signature.

Each writing is either of this name or of some other. The likeliest spelling is the one that,
with its chance by the lexicon, best explains them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recognition.arrays import Floats
from recognition.entities.decoders import as_name
from recognition.entities.guesses import Guess
from recognition.entities.spans import read_phrases, read_surnames
from recognition.forms.repeats import combined
from recognition.handwriting.alignment import Spellings, blank_start
from recognition.handwriting.lattice import Span
from recognition.handwriting.lexicon import Lexicon
from recognition.handwriting.search import Effort, shares, spelt_out
from recognition.prose.fitting import forgiving
from recognition.prose.tokens import Token, cut_out, span_of

EFFORT = Effort(beam=48, faintest=1e-4, kept=10, softness=0.6)
SOFTNESS, SLACK = 0.7, 0.002
ANOTHER_NAME = 1.3  # nats for each letter, which any other name would cost
PROPOSING = 0.2  # a writing less likely than this to be the name only supports others' spellings
PRIOR = 0.55  # the weight of the lexicon
FAINTEST_RIVAL = 0.01


@dataclass(frozen=True)
class Sighting:
    tokens: Sequence[Token]
    chance: float  # that it is this name, before it is read


def read_as_one(
    sightings: Sequence[Sighting], lexicon: Lexicon, surname: bool
) -> tuple[Guess, Sighting]:
    """Also the sighting that shows the name best. The first should be the likeliest."""
    spans = [span_of(each.tokens) for each in sightings]
    proposing = [
        span for span, each in zip(spans, sightings, strict=True) if each.chance > PROPOSING
    ]
    spelt = _proposals(proposing or spans[:1], lexicon, surname)
    if not spelt:
        return Guess(), sightings[0]
    spellings = Spellings([symbols.replace(" ", "") for symbols in spelt])
    odds = np.array([_odds(*pair, spellings) for pair in zip(spans, sightings, strict=True)])
    scores = _priors(list(spelt), lexicon, surname) + np.logaddexp(odds, 0).sum(0)
    guesses = [
        Guess(written, written, chance)
        for written, chance in zip(spelt.values(), shares(scores).tolist(), strict=True)
        if chance > FAINTEST_RIVAL / len(spelt)
    ]
    best = odds[:, scores.argmax()]
    return Guess.best_of(guesses), sightings[0 if best[0] > 0 else int(best.argmax())]


def _proposals(spans: Sequence[Span], lexicon: Lexicon, surname: bool) -> dict[str, str]:
    """Each writing's own readings, and those of the first with the others' letters laid over it."""
    if len(spans) > 1:
        first, *others = map(cut_out, spans)
        lattice = combined(first, others)
        spans = [*spans, Span(lattice, 0, len(lattice.log_probs))]
    spelt: dict[str, str] = {}
    read = read_surnames if surname else read_phrases
    for span, found in zip(spans, read(spans, lexicon, EFFORT), strict=True):
        for candidate in (each for each in found if each.symbols):
            written = " ".join(as_name(spelt_out(span.lattice, candidate)).split())
            spelt.setdefault(candidate.symbols, written)
    return spelt


def _priors(names: list[str], lexicon: Lexicon, surname: bool) -> Floats:
    further = np.array([name.count(" ") for name in names])
    return np.asarray(PRIOR * lexicon.log_chances(names) + further * (-1.5 if surname else 1))


def _odds(span: Span, sighting: Sighting, spellings: Spellings) -> Floats:
    """Log odds that the writing is each spelling, and not another name."""
    probs = forgiving(span, SOFTNESS, SLACK)
    fits = np.log(spellings.forward(probs, blank_start(probs))[-1] + 1e-300)
    letters = sum(len(token.symbols) for token in sighting.tokens)
    chance = min(sighting.chance, 0.98)
    return np.asarray(fits + ANOTHER_NAME * letters + np.log(chance / (1 - chance)))
