"""An endless supply of tagged acts and running prose, as the reader would give them."""

import random
from collections.abc import Iterator

from recognition.tagging.tags import PERSONS, Example
from recognition.training.tagging.channel import shipped_channel
from recognition.training.tagging.clerk import NO_TAG, Clerk
from recognition.training.tagging.grammar import load_formulas
from recognition.training.tagging.habits import in_own_way
from recognition.training.tagging.lookalikes import mended, mistaken
from recognition.training.tagging.urns import urns

SHARES = {"fr": 57, "en": 11, "es": 7, "la": 9, "en-prose": 11, "fr-prose": 5}
ERROR_RATES = (0, 0.04, 0.08, 0.12, 0.17, 0.22, 0.27, 0.32, 0.38, 0.45)
_PEOPLE = [person for person in PERSONS if person not in ("act", "event")]
LABELS = (
    ("", ""),
    ("organisation", "other"),
    *((c, p) for c in ("name", "surname", "place", "occupation", "state", "age") for p in _PEOPLE),
    *(("date", person) for person in ("act", "event", "deceased", "groom", "bride", "other")),
    *(("place", person) for person in ("act", "event")),
    *(("event", person) for person in ("child", "deceased", "groom")),
)


def generated(seed: int) -> Iterator[Example]:
    rng = random.Random(seed)
    while True:
        formulas = rng.choices(list(SHARES), list(SHARES.values()))[0]
        if (text := as_read(formulas, rng.choice(ERROR_RATES), rng)).words:
            yield text


def written(formulas: str, rng: random.Random) -> Example:
    """One text from `formulas/NAME.txt`, with no mistakes."""
    language = formulas[:2]
    text = Clerk(load_formulas(formulas), urns(language), rng).write("text")
    return in_own_way(text, language, rng)


def as_read(formulas: str, error_rate: float, rng: random.Random) -> Example:
    text = written(formulas, rng)
    if not error_rate:
        return text
    language, by_lexicon = formulas[:2], rng.choice([0, 0.3, 0.5, 0.7])
    text = mistaken(_mislaid(text, language, rng), language, by_lexicon * error_rate, rng)
    text = shipped_channel().misread(text, (1 - by_lexicon / 2) * error_rate, rng)
    return mended(text, language, by_lexicon, rng)


def _mislaid(text: Example, language: str, rng: random.Random) -> Example:
    """Layout's mistakes: stretches lost or out of order, stray words, and an end cut off."""
    words = list(zip(text.words, text.tags, strict=True))
    for _ in range(round(len(words) * rng.choice([0, 0.01, 0.03, 0.06]))):
        place, length, chance = rng.randrange(len(words) + 1), rng.randint(1, 6), rng.random()
        if chance < 0.5:
            strays = (urns(language)["any_word"].draw(rng) for _ in range(1 + length // 3))
            words[place:place] = [(stray, NO_TAG) for stray in strays]
            continue
        stretch, words[place : place + length] = words[place : place + length], []
        if chance < 0.75:
            place = max(0, place + rng.randint(-7, 7))
            words[place:place] = stretch
    if rng.random() < 0.2:
        words = words[: round(len(words) * rng.uniform(0.5, 1))]
    if rng.random() < 0.06:
        words = words[round(len(words) * rng.uniform(0, 0.3)) :]
    return Example([word for word, _ in words], [tag for _, tag in words])
