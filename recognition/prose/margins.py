"""Which words of a margin note are names. A note is too terse for the tagger."""

from collections.abc import Sequence

from recognition.prose import cues
from recognition.prose.mentions import Text
from recognition.prose.tokens import Token
from recognition.record_templates import RecordTemplate
from recognition.tagging.tags import Tag
from recognition.vocabulary import Vocabulary

SHORTEST_NAME = 3
MOST_WORDS = 9  # what follows was added later, such as the date of a marriage
RAREST_GIVEN_NAME = -10.0  # log probability
FOR_GIVEN_NAMES = 3.0  # nats: many of them are surnames too, but seldom


def tag_margin(tokens: Sequence[Token], template: RecordTemplate, vocabulary: Vocabulary) -> Text:
    words = [token for token in tokens if len(token.symbols) >= SHORTEST_NAME][:MOST_WORDS]
    return Text(words, [Tag(_category(token, template, vocabulary)) for token in words])


def _category(token: Token, template: RecordTemplate, vocabulary: Vocabulary) -> str:
    set_words = [w for kind in template.kinds for phrase in kind.words for w in phrase.split()]
    if not token.symbols.replace(" ", "").isalpha() or cues.starts_with([token], set_words):
        return ""
    given, surname = (
        vocabulary.lexicon(template.language, kind).log_chances([token.symbols])[0]
        for kind in ("given_names", "surname")
    )
    common = given > RAREST_GIVEN_NAME * len(token.symbols.split())
    return "name" if common and given + FOR_GIVEN_NAMES > surname else "surname"
