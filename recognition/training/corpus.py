"""Names and running text, gathered for synthetic lines and for the language models."""

import importlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import names as us_census

from recognition.errors import InputError
from recognition.formats.xml_lines import read_xml_lines
from recognition.handwriting.alphabet import can_write, spell
from recognition.training import births
from recognition.training.sources import sources_in

FAKER_LOCALES = {
    "fr": ["fr_FR", "fr_CA", "fr_CH", "fr_BE"],
    "en": ["en_US", "en_GB", "en_IE"],
    "es": ["es_ES", "es_MX"],
    "other": ["de_DE", "it_IT", "nl_NL", "sv_SE"],
}
WORD_LISTS = {"en": "american-english", "es": "spanish"}
NAME = re.compile(r"[^\W\d_]{3,}")


@dataclass(frozen=True)
class Corpus:
    """All but the last are keyed by language."""

    surnames: dict[str, dict[str, int]]
    given_names: dict[str, dict[str, int]]
    lines: dict[str, list[str]]
    words: dict[str, list[str]]
    sexes: dict[str, dict[str, int]]  # English given names, under `F` and `M`

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(vars(self)))

    @classmethod
    def load(cls, path: Path) -> "Corpus":
        return cls(**json.loads(path.read_text()))


def gather(sets: Path, counted: Path, dictionaries: Path) -> Corpus:
    surnames: dict[str, Counter[str]] = {language: Counter() for language in FAKER_LOCALES}
    given: dict[str, Counter[str]] = {language: Counter() for language in FAKER_LOCALES}
    lines: dict[str, list[str]] = {}
    for source in sources_in(sets):
        paths = [path for path in source.transcripts(sets) if source.split_of(path) == "train"]
        texts = [text for page in set(map(_texts, paths)) for text in page]
        if source.name == "POPP-datasets":
            _count_census_rows(texts, surnames["fr"], given["fr"])
        elif source.name == "genauto-td-htr":
            _count_table_cells(texts, surnames["fr"], given["fr"])
        else:
            lines.setdefault(source.language, []).extend(sorted(filter(can_write, texts)))
    for language, locales in FAKER_LOCALES.items():
        for locale in locales:
            people = importlib.import_module(f"faker.providers.person.{locale}").Provider
            surnames[language].update(_names(" ".join(people.last_names)))
            given[language].update(_names(" ".join(people.first_names)))
    surnames["en"].update(dict(_us_census_names("last")))
    for sex in ("male", "female"):
        given["en"].update({name: n // 80 + 1 for name, n in _us_census_names(f"first:{sex}")})
    surnames["fr"].update(births.french_surnames(counted))
    given["fr"].update(births.french_given_names(counted))
    sexes = births.us_given_names(counted)
    given["en"].update(sexes["F"] + sexes["M"])
    words = {
        language: list(filter(can_write, (dictionaries / name).read_text("utf-8").split()))
        for language, name in WORD_LISTS.items()
    }
    words["la"] = list(importlib.import_module("faker.providers.lorem.la").Provider.word_list)
    return Corpus(
        dict(surnames),
        dict(given),
        lines,
        words,
        {sex: dict(names) for sex, names in sexes.items()},
    )


def _texts(transcript: Path) -> tuple[str, ...]:
    try:
        return tuple(spell(line.text) for line in read_xml_lines(transcript).lines if line.text)
    except InputError:
        return ()


def _names(text: str) -> list[str]:
    return [name.capitalize() for name in NAME.findall(text) if can_write(name.capitalize())]


def _count_census_rows(rows: list[str], surnames: Counter[str], given: Counter[str]) -> None:
    for cells in (row.split("/") for row in rows):
        if len(cells) > 2:
            surnames.update(_names(cells[0]))
            given.update(_names(cells[1]))


def _count_table_cells(cells: list[str], surnames: Counter[str], given: Counter[str]) -> None:
    """Cells carry no type: several words are given names, and any other lone word a surname."""
    worded = [_names(cell) for cell in cells if not re.search(r"\d", cell)]
    given.update(name for names in worded if len(names) > 1 for name in names)
    surnames.update(names[0] for names in worded if len(names) == 1 and given[names[0]] < 2)


def _us_census_names(kind: str) -> Iterator[tuple[str, int]]:
    """Counts per million people. The list rounds the rare half to nothing."""
    for row in Path(us_census.FILES[kind]).read_text().splitlines():
        name, percent = row.split()[:2]
        yield name.capitalize(), max(2, round(float(percent) * 10_000))
