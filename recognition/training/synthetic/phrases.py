"""What synthetic lines say: the things that registers hold, in four languages."""

import random
import string
from collections.abc import Callable

from faker import Faker

from recognition.entities.months import MONTH_NAMES, NUMBERED_MONTHS
from recognition.text import unaccented
from recognition.training.corpus import Corpus
from recognition.training.drawing import Urn

CENSUS_WORDS = """Head, Wife, Son, Daughter, Mother, Father, Sister, Brother, Boarder, Lodger,
Servant, Grandson, Granddaughter, Niece, Nephew, Son-in-law, Mother-in-law, Step-son, Roomer,
Single, Married, Widowed, Divorced, White, Black, Male, Female, Yes, No, None, Farmer, Laborer,
Keeping house, At home, At school, Teacher, Clerk, Carpenter, Salesman, Merchant, Miner,
Blacksmith, Housewife,
United States, England, Ireland, Germany, Canada, Sweden, Norway, Scotland, Italy, Russia, Mexico,
Soltero, Casada, Viudo, Jornalero, Labrador, Quehaceres, Hijo, Hija, Esposa, chef, épouse, fils,
fille, veuve, cultivateur, journalier, ménagère, baptême, sépulture, parrain, marraine"""
LATIN_WORDS = """anno Domini die mensis baptizatus baptizata est fuit filius filia legitimus natus
nata ex et uxoris ejus conjugum patrini fuerunt sepultus obiit matrimonium contraxerunt testibus
parochus hujus ecclesiae aetatis annorum ego infrascriptus viduus Joannes Joannis Petrus Petri Maria
Mariae Jacobus Guillelmus Catharina Anna Franciscus Josephus Margaretha Henricus Elisabetha"""
MARKS = ['"', '" "', "id", "id.", "do", "d°", "Idem", "-", "M", "F", "W", "S", "Wd", "X", "R", "O"]


class Phrases:
    def __init__(self, corpus: Corpus, rng: random.Random) -> None:
        self.corpus, self.rng = corpus, rng
        self.surnames = {key: Urn(counts, 0.3) for key, counts in corpus.surnames.items()}
        self.given = {key: Urn(counts, 0.7) for key, counts in corpus.given_names.items()}
        self.by_capital: dict[str, list[str]] = {}
        for counts in corpus.surnames.values():
            for name in list(counts)[:15000]:
                self.by_capital.setdefault(name[0], []).append(name)
        self.places = Faker(["en_US", "fr_FR", "es_MX"])
        self.places.seed_instance(rng.random())

    def any(self) -> str:
        kinds: dict[Callable[[], str], int] = {
            self.person: 27, self.surname: 15, self.given_names: 6, self.date: 14, self.place: 5,
            self.number: 6, self.cell: 6, self.prose: 14, self.words: 9,
        }  # fmt: skip
        return self.rng.choices(list(kinds), list(kinds.values()))[0]()

    def language(self) -> str:
        return self.rng.choices(["fr", "en", "es", "other"], [55, 28, 10, 7])[0]

    def surname(self) -> str:
        if self.rng.random() < 0.5:
            return self.rng.choice(self.by_capital[self.rng.choice(string.ascii_uppercase)])
        return self.surnames[self.language()].draw(self.rng)

    def given_names(self) -> str:
        urn = self.given[self.language()]
        names = [urn.draw(self.rng) for _ in range(self.rng.choice([1, 1, 2, 2, 3]))]
        if self.rng.random() < 0.12:
            names[-1] = self.rng.choice(string.ascii_uppercase) + self.rng.choice(["", "."])
        return " ".join(names)

    def person(self) -> str:
        surname, given = self.surname(), self.given_names()
        if self.rng.random() < 0.06:
            surname = surname.upper()
        forms = ["{s} {g}", "{s} - {g}", "{s}, {g}", "{g} {s}", "{s} ({g})", '" {g}', "- {g}"]
        return self.rng.choices(forms, [8, 4, 2, 4, 1, 1, 1])[0].format(s=surname, g=given)

    def date(self) -> str:
        rng = self.rng
        language = rng.choices(["fr", "en", "es", "la"], [60, 25, 10, 5])[0]
        number = rng.randint(1, 12)
        month = MONTH_NAMES[language][number - 1]
        month = rng.choices(
            [month.capitalize(), month, month[:3].capitalize() + ".", unaccented(month).title()],
            [6, 3, 1, 1],
        )[0]
        if language == "fr" and rng.random() < 0.15:
            month = NUMBERED_MONTHS.get(number, month)
        day = rng.randint(1, 31)
        year = rng.choice([rng.randint(1600, 1999), rng.randint(1790, 1950)])
        if language == "en" and rng.random() < 0.6:
            return f"{month} {day}{rng.choice(['', ',', 'th'])} {year}"
        if language == "es":
            return f"{day} de {month} de {year}"
        return f"{'1er' if day == 1 and language == 'fr' else day} {month} {year}"

    def place(self) -> str:
        locale = self.places[self.rng.choice(self.places.locales)]
        return str(self.rng.choice([locale.city, locale.administrative_unit])())

    def number(self) -> str:
        rng = self.rng
        forms = [f"{rng.randint(0, 99)}", f"{rng.randint(0, 99999)}", f"{rng.randint(1, 11)}/12"]
        return " ".join(rng.choices(forms, [6, 3, 1], k=rng.randint(1, 3)))

    def cell(self) -> str:
        if self.rng.random() < 0.3:
            return self.rng.choice(MARKS)
        return self.rng.choice(CENSUS_WORDS.split(",")).strip().replace("\n", " ")

    def prose(self) -> str:
        words = self.rng.choice(self.corpus.lines["en"]).split()
        start = self.rng.randrange(max(1, len(words) - 3))
        return " ".join(words[start : start + self.rng.randint(2, 6)])

    def words(self) -> str:
        language = self.rng.choices(["en", "es", "la"], [5, 3, 2])[0]
        listed = self.corpus.words[language]
        if language == "la":
            listed = listed + LATIN_WORDS.split() * 3
        drawn = self.rng.choices(listed, k=self.rng.randint(1, 4))
        return " ".join(
            (word.capitalize() if self.rng.random() < 0.3 else word).removesuffix("'s")
            + self.rng.choices(["", ",", ".", ";"], [20, 2, 1, 1])[0]
            for word in drawn
        )
