"""Names, places and plain words, drawn from the vocabulary that ships with the reader."""

import functools

from recognition.model import SHIPPED
from recognition.training.drawing import Urn
from recognition.vocabulary import Vocabulary

NAMELIKE = 4  # times likelier as a name or place than as a word


@functools.cache
def urns(language: str) -> dict[str, Urn]:
    """By the rule that draws from each."""
    vocabulary = Vocabulary(SHIPPED)
    words, common = vocabulary.counts(f"{language}.words"), vocabulary.common_words[language]
    found = {}
    for kind, flatness in (("surname", 0.5), ("given_names", 0.7), ("place", 0.6)):
        names = {
            name.capitalize(): count
            for name, count in vocabulary.counts(f"{language}.{kind}").items()
            if len(name) > 2 and name not in common and count > NAMELIKE * words.get(name, 0)
        }
        found[f"any_{kind}"] = Urn.of_commonest(names, flatness)
    named = {name.lower() for urn in found.values() for name in urn.words}
    plain = {word: count for word, count in words.items() if word not in named}
    return found | {"any_word": Urn.of_commonest(plain, 0.85)}
