"""The names in an act's margin."""

from collections.abc import Sequence

from recognition.prose import cues
from recognition.prose.mentions import NAMES, Text
from recognition.prose.splitting import given_name_odds
from recognition.prose.tokens import Token
from recognition.record_templates import RecordTemplate
from recognition.tagging.tags import Tag
from recognition.vocabulary import Vocabulary

SHORTEST_NAME = 3
MOST_WORDS = 9  # what follows was added later, such as the date of a marriage
UNTAGGED = 0.4  # how far a word counts as a name when the tagger takes it for none


def heading(margin: Sequence[Token]) -> list[Token]:
    return [token for token in margin if token.symbols][:MOST_WORDS]


def tag_margin(
    tokens: Sequence[Token], tags: Sequence[Tag], template: RecordTemplate, vocabulary: Vocabulary
) -> Text:
    """A note is terse and badly read, so any word that could be a name counts as one."""
    set_words = [w for kind in template.kinds for phrase in kind.words for w in phrase.split()]
    odds = given_name_odds([token.symbols for token in tokens], template.language, vocabulary)
    found = [
        Tag("name" if given > 1 else "surname", "", 1 if tag.category in NAMES else UNTAGGED)
        if _could_be_a_name(token, set_words)
        else Tag()
        for token, tag, given in zip(tokens, tags, odds, strict=False)
    ]
    return Text(tokens, found)


def _could_be_a_name(token: Token, set_words: Sequence[str]) -> bool:
    letters = token.symbols.replace(" ", "")
    wordlike = letters.isalpha() and len(letters) >= SHORTEST_NAME
    return wordlike and not cues.starts_with([token], set_words)
