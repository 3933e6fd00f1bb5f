"""Dittos that the reader cannot spell out. A hurried `id` reads as any letter or two."""

from collections.abc import Sequence
from statistics import median

from recognition.entities.guesses import Guess
from recognition.entities.menus import DITTO_WORDS
from recognition.entities.values import is_ditto
from recognition.handwriting.lattice import Lattice, to_symbols
from recognition.record_templates import Field

WORDED_TYPES = ("surname", "full_name", "place", "text")
USUAL_WORD = 4  # letters; in a column of shorter ones, a letter or two is a value
LIKELY = 0.5  # so a person confirms it
INDENTED = 0.4  # in line sizes


def with_scrawls(
    column: Sequence[Guess], scrawls: Sequence[str], field: Field, language: str
) -> list[Guess]:
    """`scrawls` are the free readings, where there is surely ink."""
    lengths = [len(guess.written) for guess in column if len(guess.written) > 2]
    worded = field.type in WORDED_TYPES and median(lengths or [0]) >= USUAL_WORD
    if not (worded and "id" in DITTO_WORDS[language]):
        return list(column)
    return [
        Guess("id", "", LIKELY) if _is_no_word(to_symbols(scrawl), guess) else guess
        for guess, scrawl in zip(column, scrawls, strict=True)
    ]


def _is_no_word(letters: str, guess: Guess) -> bool:
    """Two letters may be a name or an abbreviation, if the decoder makes one of them."""
    short = len(letters) == 1 or (len(letters) == 2 and len(guess.written) < 2)
    return short and letters.isalpha()


def leading_word_end(lattice: Lattice, indent: float, language: str) -> int:
    """The frame at which a ditto word before a given name ends, or 0 if there is none."""
    word, space, rest = lattice.best_path().lstrip().partition(" ")
    letters = to_symbols(word)
    scrawl = len(letters) == 1 and letters.isalpha() and indent > INDENTED
    if not (letters and to_symbols(rest)):
        return 0
    if not (is_ditto(word) or (scrawl and "id" in DITTO_WORDS[language])):
        return 0
    return lattice.path[lattice.best_path().index(word + space) + len(word)][1]
