"""What one record says of one of its people."""

from collections.abc import Iterator

from archive.exports.documents.gedcom import words
from archive.exports.documents.gedcom.ages import Age, age_of
from archive.exports.documents.gedcom.dates import Date, date_of
from archive.exports.documents.gedcom.meanings import Meanings
from archive.exports.documents.gedcom.names import Name, split_name
from archive.exports.index import Cell, IndexRecord
from archive.models import Content
from recognition.entities.values import allowed_values
from recognition.record_templates import Field
from recognition.text import fold

_SEX_OF_ROLE = dict.fromkeys(["groom", "father", "godfather", "husband", "son"], "M")
_SEX_OF_ROLE |= dict.fromkeys(["bride", "mother", "godmother", "wife", "daughter"], "F")


def sex_of_role(role: str) -> str:
    return _SEX_OF_ROLE.get(role.rpartition("_")[2], "")


class Statements:
    def __init__(self, record: IndexRecord, meanings: Meanings, whose: str) -> None:
        self.record, self.template, self.whose = record, meanings.template, whose
        self.fields = meanings.fields.get(whose, {})

    def text(self, fact: str) -> str:
        return next((cell.standard for _, cell in self._legible(fact)), "")

    def names(self) -> list[Name]:
        """Several, where a field lists everyone who fits."""
        by_type = {field.type: cell.standard for field, cell in self._stated("name")[::-1]}
        given, surname = by_type.pop("given_names", ""), by_type.pop("surname", "")
        whole = next(iter(by_type.values()), "")
        if surname or (given and not whole):
            return [Name(given or whole.removesuffix(f" {surname}"), surname)]
        each = (name.strip() for name in whole.split(";"))
        return [split_name(name, self.template.language) for name in each if name]

    def sex(self) -> str:
        for field, cell in self._legible("sex"):
            said = fold(cell.standard)
            if said == "m" and self.template.language == "es":  # masculino, or mujer
                values = set(map(fold, allowed_values(field, self.template)))
                return "M" if "f" in values else "F" if values & {"h", "v"} else ""
            if said == "v" and self.template.language == "es":  # varón
                return "M"
            return words.SEXES.get(said) or sex_of_role(self.whose)
        return sex_of_role(self.whose)

    def age(self) -> Age | None:
        return age_of(self.text("age"), self.text("months"))

    def date(self, fact: str) -> Date | None:
        dates = (
            date_of(cell.standard, cell.written if cell.content == Content.TEXT else "")
            for field, cell in self._cells(fact)
            if field.type == "date"
        )
        return next(filter(None, dates), None)

    def place(self, fact: str) -> str:
        parts = [c.standard for f, c in self._legible(fact) if f.type in ("place", "text")]
        return ", ".join(reversed(parts))

    def choice(self, fact: str) -> str:
        return next((c.standard for f, c in self._legible(fact) if f.type == "choice"), "")

    def _cells(self, fact: str) -> list[tuple[Field, Cell]]:
        return [(field, self.record.cells[field.id]) for field in self.fields.get(fact, ())]

    def _stated(self, fact: str) -> list[tuple[Field, Cell]]:
        return [
            (field, cell)
            for field, cell in self._cells(fact)
            if cell.standard and fold(cell.standard) not in words.NOT_STATED
        ]

    def _legible(self, fact: str) -> Iterator[tuple[Field, Cell]]:
        return (each for each in self._stated(fact) if each[1].standard.strip("?"))
