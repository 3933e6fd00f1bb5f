"""Find a template's set phrases in text that is partly misread."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Indel

from recognition.entities.months import MONTH_NAMES
from recognition.handwriting.lattice import to_symbols
from recognition.prose.figures import IN_FIGURES
from recognition.prose.tokens import Token, text_of

UNLIKE = 0.62  # any words are about this alike
FORGIVEN = 12  # letters; a shorter phrase must be read more nearly right
LATE = 0.7  # for each word before a phrase
ONLY_DATED = 0.7  # a date starts many a row within an act too
DATE, DATE_WORDS = "{date}", 9  # it stands for a month's name, or figures, within so many words


def starts_with(tokens: Sequence[Token], phrases: Sequence[str]) -> float:
    """From 0 to 1, for the likest phrase."""
    texts = _starts(tokens)
    return max((_likeness(texts, _letters(phrase)) for phrase in phrases), default=0)


def opens(tokens: Sequence[Token], phrases: Sequence[str], language: str) -> float:
    """As `starts_with`, but a number may come first, and a phrase may end in `{date}`."""
    leads = [phrase.removesuffix(DATE) for phrase in phrases if phrase.endswith(DATE)]
    plain = [phrase for phrase in phrases if not phrase.endswith(DATE)]
    dated = _dated(tokens[:DATE_WORDS], language) if leads else 0
    numbered = bool(tokens) and not (tokens[0].symbols.isalpha() and tokens[0].symbols[2:])
    led = 1 if "" in leads else max(starts_with(tokens[n:], leads) for n in (0, numbered))
    said = (starts_with(tokens[n:], plain) * LATE ** max(n - numbered, 0) for n in range(3))
    return max(ONLY_DATED * dated * led, *said)


def holds(tokens: Sequence[Token], phrases: Sequence[str]) -> list[float]:
    """From 0 to 1 for each phrase, wherever it is."""
    texts = [text for at in range(len(tokens)) for text in _starts(tokens[at : at + 6])]
    return [_likeness(texts, _letters(phrase)) for phrase in phrases]


def _dated(tokens: Sequence[Token], language: str) -> float:
    return 1 if IN_FIGURES.search(text_of(tokens)) else max(holds(tokens, MONTH_NAMES[language]))


def _starts(tokens: Sequence[Token]) -> list[str]:
    """The first word, the first two, and so on, with no spaces, since the reader's are unsure."""
    words = [token.symbols.replace(" ", "") for token in tokens[:8]]
    return ["".join(words[: count + 1]) for count in range(len(words))]


def _letters(phrase: str) -> str:
    return to_symbols(phrase).replace(" ", "")


def _likeness(texts: Sequence[str], phrase: str) -> float:
    least = UNLIKE + 0.028 * max(FORGIVEN - len(phrase), 0)
    best = process.extractOne(phrase, texts, scorer=Indel.normalized_similarity, score_cutoff=least)
    return (best[1] - least) / (1 - least) if best else 0
