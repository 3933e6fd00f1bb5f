"""Part given names from surnames. The lexicons know more of both than the tagger does."""

from dataclasses import replace

import numpy as np

from recognition.arrays import Floats
from recognition.prose.mentions import NAMES, Mention, Text
from recognition.vocabulary import Vocabulary

LEXICONS = {"name": "given_names", "surname": "surname"}
FOR_GIVEN_NAMES = 2.0  # nats: many of them are surnames too, but seldom
LEXICON_WEIGHT, MOST_FROM_LEXICON = 0.5, 3.0
SUREST = 0.93
ONLY_GIVEN_NAMES, SURNAME_FIRST, FURTHER_SURNAME = -0.7, -0.5, -0.7  # log odds
SHORTEST = 3  # letters; a particle goes with what follows it


def with_names_split(text: Text, language: str, vocabulary: Vocabulary) -> Text:
    mentions = text.mentions(NAMES)
    words = [token.symbols for each in mentions for token in each.tokens]
    odds = iter(given_name_odds(words, language, vocabulary).tolist())
    tags = list(text.tags)
    for each in mentions:
        given = _split(each, np.array([next(odds) for _ in each.tokens]))
        for place, is_given in enumerate(given, each.start):
            tags[place] = replace(tags[place], category="name" if is_given else "surname")
    return Text(text.tokens, tags)


def given_name_odds(words: list[str], language: str, vocabulary: Vocabulary) -> Floats:
    """Log odds against a surname."""
    if not words:
        return np.zeros(0)
    given, surname = (vocabulary.lexicon(language, k).log_chances(words) for k in LEXICONS.values())
    return np.asarray(given - surname + FOR_GIVEN_NAMES * (given > -11))


def _split(mention: Mention, by_lexicon: Floats) -> list[bool]:
    """Given names come all before the surname, or all after it."""
    sure = np.clip([tag.confidence for tag in mention.tags], 0.6, SUREST)
    sides = [1 if tag.category == "name" else -1 for tag in mention.tags]
    long = [len(token.symbols) >= SHORTEST for token in mention.tokens]
    odds = np.log(sure / (1 - sure)) * sides
    odds += np.clip(LEXICON_WEIGHT * by_lexicon, -MOST_FROM_LEXICON, MOST_FROM_LEXICON) * long
    places = np.arange(len(odds))
    ways = [(places < cut, 0.0) for cut in places] + [(places >= 0, ONLY_GIVEN_NAMES)]
    ways += [(places >= cut, SURNAME_FIRST) for cut in places[1:]]

    def score(way: tuple[Floats, float]) -> float:
        further = max(int((~way[0] & long).sum()) - 1, 0)
        return float(odds[way[0]].sum() + way[1] + FURTHER_SURNAME * further)

    return list(max(ways, key=score)[0])
