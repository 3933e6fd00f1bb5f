"""What each column of somebody's index holds.

A column's target is `page`, `row`, a list of doubts, a field's id, a part of a field such as
`date:day`, or two fields at once, as in `surname+given_names`. With none, it is not used.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from recognition.formats.name_lists import HEADINGS
from recognition.formats.spreadsheets import LINES_ABOVE_HEADER
from recognition.formats.workbooks import Sheet
from recognition.record_templates import Field, RecordTemplate
from recognition.text import fold

DOUBTS = ("unsure", "needs_review", "machine_only")
PARTS = {"date": ("day", "month", "year"), "full_name": ("given_names", "surname")}
_WHOLE_NAME = "(full ?)?names?|noms? (et )?prenoms?|nombre completo|apellidos? y nombres?"
# By a column's or a field's name, then by a field's type, then by a part's.
_OTHER_WORDS = HEADINGS | {
    "page": "(page|image|file|scan|vue|fichier|imagen|pagina)( ?(name|no|number|id|file))?",
    "row": "(row|line|ligne|linea|fila)( ?(no|number))?",
    "full_name": _WHOLE_NAME,
    "date": "dates?|fecha",
    "age": "ages?|edad",
    "sex": "sexe|sexo|gender",
    "occupation": "profession|trade|metier|ocupacion|oficio",
    "relationship": "relation(ship)?( to head)?|parentesco",
    "birthplace": "birth ?place|place of birth|lieu de naissance|lugar de nacimiento",
    "day": "day|jour|dia",
    "month": "month|mois|mes",
    "year": "year|annee|ano",
}


@dataclass(frozen=True)
class Matching:
    header: int  # its line, or 0 for none
    columns: Sequence[str]  # the target of each
    day_first: bool | None = None  # with None, as far as the file itself shows
    surname_first: bool | None = None

    @property
    def filled(self) -> set[str]:
        return {name for target in self.columns for name in target.partition(":")[0].split("+")}

    def cells(self, row: list[str]) -> dict[str, str]:
        """By target. Columns with the same one, such as a first and a middle name, are joined."""
        cells: dict[str, str] = {}
        for target, text in zip(self.columns, row, strict=False):
            if target and text:
                joint = "|" if target in DOUBTS else "/" if target == "page" else " "
                cells[target] = cells[target] + joint + text if target in cells else text
        return cells


def name_pairs(template: RecordTemplate) -> list[tuple[Field, Field]]:
    """Each surname with the given names that go with it."""
    surnames, given = (
        [field for field in template.enabled_fields if field.type == kind]
        for kind in ("surname", "given_names")
    )
    return list(zip(surnames, given, strict=True)) if len(surnames) == len(given) else []


class Headings:
    def __init__(self, template: RecordTemplate) -> None:
        fields = template.enabled_fields
        self.ids = {field.id for field in fields}
        self.fields = {_key(field.label): field.id for field in template.fields}
        self.fields |= {_key(field.id): field.id for field in template.fields}
        self.own = {key: name if name in self.ids else "" for key, name in self.fields.items()}
        self.own |= {_key(name): name for name in ("page", "row", *DOUBTS)}
        self.pair = "+".join(f.id for pair in name_pairs(template)[:1] for f in pair)
        meant = {name: name for name in ("page", "row", *self.ids)}
        for field in fields:
            if sum(other.type == field.type for other in fields) == 1:
                meant.setdefault(field.type, field.id)
                for part in PARTS.get(field.type, ()):
                    meant.setdefault(part, f"{field.id}:{part}")
        meant.setdefault("full_name", self.pair)
        self.others = {words: meant[name] for name, words in _OTHER_WORDS.items() if name in meant}

    def field(self, heading: str) -> str:
        return self.fields.get(_key(heading), "")

    def target(self, heading: str) -> str:
        if _key(heading) in self.own:
            return self.own[_key(heading)]
        folded = fold(re.sub(r"\(s\)", "", heading))
        return next(
            (name for words, name in self.others.items() if re.fullmatch(words, folded)), ""
        )

    def guess(self, header: list[str]) -> list[str]:
        """Our own name for a column, or a field's label, beats other words for it."""
        own = {self.own.get(_key(heading), "") for heading in header}
        targets = [self.target(heading) for heading in header]
        for at, heading in enumerate(header):
            if _key(heading) in self.own:
                continue
            target = targets[at] or self._half_of_a_name(heading, targets)
            if target == self.pair:
                target = self._half_of_a_name(heading, targets) or target
            taken = not own.isdisjoint(
                set(re.split("[+:]", target)[:2]) & {*self.ids, "page", "row"}
            )
            targets[at] = "" if taken else target
        return targets

    def _half_of_a_name(self, heading: str, targets: list[str]) -> str:
        """`Nom` beside `Prénom` is the surname, and `Nombre` beside `Apellido` is not."""
        missing = [name for name in self.pair.split("+") if name not in targets]
        bare = re.fullmatch("names?|noms?|nombres?", fold(heading))
        return missing[0] if bare and len(missing) == 1 else ""

    def is_header(self, cells: list[str]) -> bool:
        matching = Matching(0, self.guess(cells))
        return "page" in matching.columns and not self.ids.isdisjoint(matching.filled)

    def header_line(self, sheet: Sheet) -> int:
        top = sheet.rows[:LINES_ABOVE_HEADER]
        return next((line for line, cells in top if self.is_header(cells)), 0)

    def likeliest_header_line(self, sheet: Sheet) -> int:
        """For a person to confirm: the row with most known words, or else the first full one."""

        def likelihood(cells: list[str]) -> tuple[int, int]:
            return len(set(filter(None, self.guess(cells)))), sum(map(bool, cells))

        return max(sheet.rows[:LINES_ABOVE_HEADER], key=lambda row: likelihood(row[1]))[0]


def _key(heading: str) -> str:
    return fold(heading).replace(" ", "")
