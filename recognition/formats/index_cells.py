"""From a row's cells to its fields' values, undoing what a spreadsheet did to them."""

import re

from recognition.entities.dates import parse_date
from recognition.entities.months import MONTH_NAMES
from recognition.entities.values import UNREADABLE_DATE, is_ditto, is_unreadable
from recognition.errors import InputError
from recognition.formats.index_columns import PARTS, Matching
from recognition.formats.index_dates import day_comes_first, day_numbers, standard_date
from recognition.language import gettext
from recognition.record_templates import Field, RecordTemplate

_SPREADSHEET_ERROR = re.compile(r"#{3,}|#[A-ZÀ-Ü¡¿/0]{3,8}[!?]|#N/A|Err:\d{3}")
_MONTHS = {str(number): name for number, name in enumerate(MONTH_NAMES["en"], 1)}
_INITIALS = re.compile(r".|.*\..*|[IVX]+")  # and the III of John Smith III
_MADE_A_DATE = re.compile(
    r"\d\d?[ -][^\W\d]{3,4}\.?|[^\W\d]{3,4}\.?-\d\d|\d{4}-\d\d(-\d\d)?( 00:00:00)?"
    r"|\d\d?[/.]\d\d?[/.]\d{2,4}"
)


def whole_number(cell: str) -> str:
    """12.0 and 1.20E+01 are how some programs save 12. A larger power of ten may hide digits."""
    if re.fullmatch(r"[0-9]([.,][0-9]{1,9})?[eE]\+0[0-2]", cell):
        return f"{float(cell.replace(',', '.')):g}"
    return match[1] if (match := re.fullmatch(r"(-?[0-9]+)[.,]00?", cell)) else cell


class Cells:
    def __init__(
        self, rows: list[dict[str, str]], matching: Matching, template: RecordTemplate
    ) -> None:
        self.template, self.surname_first = template, matching.surname_first
        self.fields = template.enabled_fields
        self.pairs = [target for target in matching.columns if "+" in target]
        dates = {
            field.id: [whole_number(row.get(field.id, "")) for row in rows]
            for field in self.fields
            if field.type == "date"
        }
        shown = day_comes_first(date for column in dates.values() for date in column)
        self.day_first = shown if matching.day_first is None else matching.day_first
        self.days = {name: day_numbers(column, template.years) for name, column in dates.items()}

    def values(self, cells: dict[str, str]) -> tuple[dict[str, str], dict[str, str]]:
        """And the unsure fields, each with its fault, or none if the index itself doubts it."""
        values: dict[str, str] = {}
        doubts: dict[str, str] = {}
        for pair in self.pairs:
            try:
                cells = self._parted(pair, cells.get(pair, "")) | cells
            except InputError as error:
                doubts |= dict.fromkeys(pair.split("+"), str(error))
        for field in self.fields:
            text = values[field.id] = " ".join(_joined(field, cells).split())
            try:
                values[field.id] = self._value(text, field)
            except InputError as error:
                worded = field.type == "date" and not re.search(r"[\d#]", text)  # `unknown`
                doubts[field.id] = "" if worded else str(error)
            if is_unreadable(text) or text in (UNREADABLE_DATE, "NaN", "NULL"):
                doubts[field.id] = ""
        return values, doubts

    def _value(self, text: str, field: Field) -> str:
        if _SPREADSHEET_ERROR.fullmatch(text):
            raise InputError(
                gettext("`{text}` is a spreadsheet's error, not a value: type it again").format(
                    text=text
                )
            )
        if field.type == "date":
            text = self.days[field.id].get(whole_number(text), whole_number(text))
            return standard_date(text, self.day_first, field, self.template)
        if field.type in ("age", "number") and _MADE_A_DATE.fullmatch(text):
            return _fraction(text, field)
        return whole_number(text)

    def _parted(self, pair: str, name: str) -> dict[str, str]:
        """A comma or capitals show the surname. Otherwise it takes two words and a known order."""
        words = name.split()
        capitals = [word for word in words if word.isupper() and not _INITIALS.fullmatch(word)]
        if name.count(",") == 1:
            parts = name.split(",")
        elif capitals and any(word != word.upper() for word in words):
            parts = [" ".join(capitals), " ".join(w for w in words if w not in capitals)]
        elif len(words) == 2 and self.surname_first is not None:
            parts = words if self.surname_first else words[::-1]
        elif not words or is_unreadable(name) or is_ditto(name):
            parts = [name, name]
        else:
            raise InputError(
                gettext("`{name}` does not show its surname: write it as `Surname, Given`").format(
                    name=name
                )
            )
        return dict(zip(pair.split("+"), parts, strict=True))


def _joined(field: Field, cells: dict[str, str]) -> str:
    if field.id in cells:
        return cells[field.id]
    parts = [
        whole_number(cells.get(f"{field.id}:{part}", "")) for part in PARTS.get(field.type, ())
    ]
    if field.type == "date" and any(parts):
        day, month, year = parts
        if not month:  # or the day would be taken for one
            return f"{year or 'XXXX'}-XX-{day:0>2}" if day else year
        parts[1] = _MONTHS.get(month.lstrip("0"), month)
    return " ".join(parts)


def _fraction(text: str, field: Field) -> str:
    """Whether it became 12 March or 3 December, an age of 3/12 can be told."""
    figures = re.fullmatch(r"(\d\d?)[/.](\d\d?)[/.]\d+", text)
    worded = re.sub(r"(.*)-(\d\d)$", r"\2 \1", text) if not text[0].isdigit() else text
    date = parse_date(worded, "fr", (1900, 2100))
    if not figures and not date:
        return text  # such as `3 mos`
    numbers = sorted(map(int, figures.groups() if figures else re.findall(r"-(\d\d)", date)))
    if field.type == "age" and len(numbers) == 2 and numbers[1] == 12:
        return f"{numbers[0]}/12"
    raise InputError(
        gettext(
            "`{text}` is a date that a spreadsheet made of `{id}`: format the "
            "column as text, and type it again"
        ).format(text=text, id=field.id)
    )
