"""Numbers written out in French, English, Spanish or Latin, and in Roman numerals."""

import re
from collections.abc import Sequence

_VALUES = (*range(1, 21), *range(30, 101, 10), *range(200, 1001, 100))
# One word for each of those values, in order. `/` parts spellings, and `-` leaves a gap.
_FRENCH = """un/une/premier deux trois quatre cinq/cinqu six sept huit neuf/neuv dix onze douze
treize quatorze quinze seize - - - vingt/vingts trente quarante cinquante soixante septante
huitante/octante nonante cent/cents/cens - - - - - - - - mil/mille"""
_ENGLISH = """one/first two/second three/third four five/fifth six seven eight/eighth nine/ninth ten
eleven twelve/twelfth thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty/twentieth
thirty/thirtieth forty/fourty fifty sixty seventy eighty ninety hundred - - - - - - - - thousand"""
_SPANISH = """uno/primero/primer dos tres cuatro/quatro cinco seis siete ocho nueve diez once doce
trece catorce quince dieciseis diecisiete dieciocho diecinueve veinte treinta cuarenta/quarenta
cincuenta/cinquenta sesenta setenta ochenta noventa cien/ciento doscientos trescientos cuatrocientos
quinientos seiscientos setecientos ochocientos novecientos mil"""
_LATIN_STEMS = """prim secund terti quart quint sext septim octav non decim undecim duodecim - - - -
- duodevicesim/duodevigesim undevicesim/undevigesim vicesim/vigesim tricesim/trigesim quadragesim
quinquagesim sexagesim septuagesim octogesim nonagesim centesim - - - quingentesim
sexcentesim/sescentesim septingentesim octingentesim nongentesim/noningentesim millesim"""
_ROMAN = re.compile(r"m{0,2}(cm|cd|d?c{0,4})(xc|xl|l?x{0,4})(ix|iv|v?i{0,4})")
_LETTERS = {"m": 1000, "d": 500, "c": 100, "l": 50, "x": 10, "v": 5, "i": 1}
JOINERS = {"and", "et", "y"}


def _table(words: str, *endings: str) -> dict[str, int]:
    return {
        (word.removesuffix("e") if ending.startswith("ie") else word) + ending: value
        for value, spellings in zip(_VALUES, words.split(), strict=True)
        for word in spellings.split("/")
        for ending in endings
        if word != "-"
    }


CARDINALS = {
    "fr": _table(_FRENCH, ""),
    "en": _table(_ENGLISH, ""),
    "es": _table(_SPANISH, "")
    | {f"veinti{word}": 20 + n for word, n in _table(_SPANISH, "").items() if n < 10}
    | {"veintiun": 21},
    "la": _table(_LATIN_STEMS, "a", "o"),  # dates have only its ordinals
}
ORDINALS = {"fr": _table(_FRENCH, "ieme", "iesme"), "en": _table(_ENGLISH, "th")}
WORDS = {w: n for table in (*CARDINALS.values(), *ORDINALS.values()) for w, n in table.items()}


def number_in_words(words: Sequence[str]) -> int | None:
    """The words are unaccented. None unless all of them make one number."""
    words = [word for word in words if word not in JOINERS]
    if not words or not set(words) <= set(WORDS):
        return None
    values: list[int] = []
    for word in words:
        if word.startswith("vingt") and values[-1:] == [4]:
            values[-1] = 80
        else:
            values.append(WORDS[word])
    if words[0].endswith("teen") and (rest := _below(100, values[1:])) and rest >= 10:
        return 100 * values[0] + rest  # eighteen ninety-five
    return _below(10_000, values)


def roman_number(word: str) -> int | None:
    """Clerks end a numeral with j, and write four as iiii as well as iv."""
    word = re.sub("j$", "i", word)
    if not word or not _ROMAN.fullmatch(word):
        return None
    values = [_LETTERS[letter] for letter in word]
    return sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))


def _below(limit: int, values: list[int]) -> int | None:
    number = _sum(values)
    return number if number is not None and number < limit else None


def _sum(values: list[int]) -> int | None:
    if len(values) <= 1:
        return sum(values)
    for unit, most in ((1000, 10), (100, 21)):
        if unit in values:
            at = values.index(unit)
            times, rest = _below(most, values[:at]), _below(unit, values[at + 1 :])
            return None if times is None or rest is None else (times or 1) * unit + rest
    first, *others = values
    if others == [10] and 3 <= first <= 9:  # tertia decima
        return first + 10
    room = 100 if first > 100 else 20 if first in (60, 80) else 1 if first % 10 else 10
    rest = _below(room, others)
    return None if rest is None else first + rest
