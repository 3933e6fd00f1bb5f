"""The words in which an act gives a date, each with what it means."""

import functools
from dataclasses import dataclass
from itertools import product

from recognition.entities.date_grammar import Slot
from recognition.entities.dates import REPUBLIC
from recognition.entities.months import MONTH_NAMES, NUMBERED_MONTHS, REPUBLICAN_MONTHS, ROMAN
from recognition.entities.numerals import CARDINALS, ORDINALS, number_in_words

REPUBLICAN = 100  # added to a republican month's number; as a century, the republic's years
THIS_MONTH, LAST_MONTH = 0, -1
CENTURIES = {16: 0.1, 17: 0.6, 18: 1.0, 19: 0.4}  # how much of each is left to index
_MISSPELT = {"cinqu", "neuv", "une", "vingts", "cents", "cens", "huitante", "octante", "fourty"}
_PHRASES = {  # `|` parts them
    "fr": {
        "to_month": "de|jour de|jour du mois de|du mois de|jour du mois d|du mois d",
        "to_year": "de l|l|de l an|de l année",
        "to_day": "le|et le|ce|le lundi|le mardi|le mercredi|le jeudi|le vendredi|le samedi"
        "|le dimanche|de la république le|de la république française le"
        "|de la république française une et indivisible le",
        "this_month": "courant|du courant|dudit mois|de ce mois|du présent mois|du même mois",
        "last_month": "du mois dernier|du mois précédent",
        "centuries": "|||||mil cinq cent|mil six cent|mil sept cent|mil huit cent|mil neuf cent"
        "|deux mille",
        "days_ago": "ce jour,aujourd'hui,ce jourd'hui,ce matin,le même jour,ce soir,cette nuit"
        "|hier,le jour d'hier,la veille,le jour précédent,la nuit précédente|avant-hier",
    },
    "en": {
        "to_month": "of|day of",
        "to_year": "in the year|in the year of our Lord|anno domini|AD",
        "to_day": "the|on the",
        "this_month": "instant|inst|of this month|of the same month",
        "last_month": "ultimo|ult|of last month",
        "centuries": "|||||one thousand five hundred and|one thousand six hundred and"
        "|one thousand seven hundred and|one thousand eight hundred and"
        "|one thousand nine hundred and|two thousand and",
        "days_ago": "this day,today,the same day|yesterday,the day before|the day before yesterday",
    },
    "es": {
        "to_month": "de|días del mes de|del mes de|días de",
        "to_year": "de|del año de|del año",
        "to_day": "a|a los|el|el día|en",
        "this_month": "del corriente|del actual|de dicho mes|del presente mes|del mismo mes",
        "last_month": "del mes pasado|del mes anterior",
        "centuries": "|||||mil quinientos|mil seiscientos|mil setecientos|mil ochocientos"
        "|mil novecientos|dos mil",
        "days_ago": "hoy,el mismo día,dicho día|ayer,el día anterior|anteayer,antier",
    },
    "la": {
        "to_month": "mensis|die mensis|die",
        "to_year": "anno|anni|anno domini",
        "to_day": "die|die vero",
        "this_month": "ejusdem|ejusdem mensis|hujus mensis|currentis",
        "last_month": "mensis praeteriti",
        "centuries": "|||||millesimo quingentesimo|millesimo sexcentesimo"
        "|millesimo septingentesimo|millesimo octingentesimo|millesimo nongentesimo",
        "days_ago": "hodie,eodem die|heri,pridie|nudius tertius",
    },
}
Choices = dict[str, tuple[int, float]]  # by spelling: what it means, and its prior weight


class Part(Slot):
    """A slot whose choices mean numbers. Its last is that nothing is written."""

    def __init__(self, name: str, choices: Choices, absent: float = 0) -> None:
        weights = {text: weight for text, (_, weight) in choices.items()}
        super().__init__(weights, absent * sum(weights.values()))
        self.name = name
        self.meanings = [*(meaning for meaning, _ in choices.values()), None]


@dataclass(frozen=True)
class Grammar:
    whole: tuple[tuple[Part, ...], ...]  # each order in which a date's parts are written
    relative: tuple[tuple[Part, ...], ...]  # those that lean on the act's date


@functools.lru_cache(maxsize=8)
def grammar_of(language: str, years: tuple[int, int]) -> Grammar:
    phrases = {key: text.split("|") for key, text in _PHRASES[language].items()}
    to_month, to_year, to_day = (
        Part("", dict.fromkeys(phrases[key], (0, 1.0)), 1)
        for key in ("to_month", "to_year", "to_day")
    )
    republic = language == "fr" and years[0] < REPUBLIC.year + len(ROMAN) and years[1] >= 1792
    day, month = Part("day", _days(language), 0.01), Part("month", _months(language, republic))
    century = Part("century", _centuries(phrases["centuries"], years, republic))
    year = century, Part("year", _years(language, republic), 0.01)
    days = [(day, to_month, month), *([(month, to_day, day)] if language == "en" else [])]
    whole = [(*each, to_year, *year) for each in days] + [(*year, to_day, *days[0])]
    near = dict.fromkeys(phrases["this_month"], (THIS_MONTH, 1.0))
    near |= dict.fromkeys(phrases["last_month"], (LAST_MONTH, 0.3))
    ago = {
        text: (count, 1.0)
        for count, texts in enumerate(phrases["days_ago"])
        for text in texts.split(",")
    }
    return Grammar(tuple(whole), (*days, (day, Part("month", near)), (Part("ago", ago),)))


def _days(language: str) -> Choices:
    spelt = _numbers(language, CARDINALS[language] | ORDINALS.get(language, {}))
    endings = {"fr": ("", "e"), "en": ("", "th")}.get(language, ("",))
    figures = {f"{day}{ending}": day for day in range(1, 32) for ending in endings}
    figures |= {"fr": {"1er": 1}, "en": {"1st": 1, "2nd": 2, "3rd": 3}}.get(language, {})
    return {text: (day, 1.0) for text, day in (spelt | figures).items() if day < 32}


def _months(language: str, republic: bool) -> Choices:
    names = list(enumerate(MONTH_NAMES[language], 1))
    months = {name: (number, 1.0) for number, name in names}
    if language == "en":
        months |= {name[:3]: (number, 0.5) for number, name in names}
    if language in ("fr", "la"):
        months |= {name: (number, 0.3) for number, name in NUMBERED_MONTHS.items()}
    if republic:
        months |= {name: (REPUBLICAN + n, 0.1) for n, name in enumerate(REPUBLICAN_MONTHS, 1)}
    return months


def _centuries(spelt: list[str], years: tuple[int, int], republic: bool) -> Choices:
    """`spelt` starts at the year 1000."""
    possible = range(years[0] // 100, years[1] // 100 + 1)
    ways = [*((n, str(n)) for n in possible), *enumerate(spelt, 10)]
    centuries = {text: (n, CENTURIES.get(n, 0.03)) for n, text in ways if text and n in possible}
    return centuries | ({"an": (REPUBLICAN, 0.2)} if republic else {})


def _years(language: str, republic: bool) -> Choices:
    years = _numbers(language, CARDINALS[language]) | {f"{year:02}": year for year in range(100)}
    if republic:
        years |= {"second": 2} | {text.upper(): year for year, text in enumerate(ROMAN, 1)}
        years |= {str(year): year for year in range(1, 10)}
    return {text: (year, 1.0) for text, year in years.items()}


def _numbers(language: str, last_words: dict[str, int]) -> dict[str, int]:
    """Those below a hundred, in words."""
    lasts = {word: n for word, n in last_words.items() if n < 100 and word not in _MISSPELT}
    tens = [w for w, n in CARDINALS[language].items() if w in lasts and n > 10 and not n % 10]
    units = [word for word, n in lasts.items() if n < 20 and word != "premier"]
    alone = list(lasts)
    if language == "fr":
        teens = [f"dix {word}" for word in units if 7 <= lasts[word] <= 9]
        tens, alone = [*tens, "quatre vingt"], [*alone, *teens, "quatre vingt"]
        units += [*teens, *(f"et {word}" for word in units if lasts[word] in (1, 11))]
    if language == "es":
        units += [f"y {word}" for word in units]
    if language == "la":
        tens += ["decima", "decimo"]
    texts = [*alone, *map(" ".join, product(tens, units))]
    return {text: n for text in texts if (n := number_in_words(text.split())) and n < 100}
