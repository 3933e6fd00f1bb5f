"""The index: a CSV file with one row for each record."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from recognition.entities.values import UNREADABLE_DATE, is_unreadable
from recognition.errors import InputError
from recognition.formats.index_dates import day_comes_first, standard_date
from recognition.formats.spreadsheets import read_table
from recognition.record_templates import RESERVED_IDS, RecordTemplate
from recognition.results import Record
from recognition.scans import natural_key
from recognition.text import fold

_IMAGE_EXTENSION = re.compile(r"\.(jpe?g|png|tiff?|webp|jp2|j2k|jpx)\Z", re.IGNORECASE)


@dataclass(frozen=True)
class IndexRow:
    values: dict[str, str]  # by field id, for every field that is switched on
    unsure: frozenset[str] = frozenset()  # also holds the fields that the file has no column for
    needs_review: frozenset[str] = frozenset()
    machine_only: frozenset[str] = frozenset()
    absent: frozenset[str] = frozenset()  # the fields that the file has no column for


Index = dict[str, list[IndexRow]]  # by page name, in reading order


def index_columns(template: RecordTemplate) -> list[str]:
    return ["page", "row", *(field.id for field in template.enabled_fields), "needs_review"]


def index_row(
    page: str, number: int, values: Mapping[str, str], needs_review: Iterable[str]
) -> dict[str, object]:
    """A row for `spreadsheets.csv_lines`. An export may add cells for columns of its own."""
    return {"page": page, "row": number, **values, "needs_review": "|".join(needs_review)}


def record_rows(page: str, records: Iterable[Record]) -> Iterator[dict[str, object]]:
    for number, record in enumerate(records, 1):
        values = {name: reading.standard for name, reading in record.fields.items()}
        doubted = [
            name
            for name, reading in record.fields.items()
            if record.unexplained or not reading.accepted or reading.ditto and not reading.standard
        ]
        yield index_row(page, number, values, doubted)


def read_index(path: Path, template: RecordTemplate) -> Index:
    """Dates come back in standard form. A page that is listed with no record has no rows."""
    try:
        return _Reader(template).read(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


class _Reader:
    def __init__(self, template: RecordTemplate) -> None:
        self.template = template
        self.ids = [field.id for field in template.enabled_fields]
        self.dates = [field for field in template.enabled_fields if field.type == "date"]
        self.names = {_key(field.label): field.id for field in template.fields} | {
            _key(name): name for name in [*RESERVED_IDS, *(field.id for field in template.fields)]
        }

    def read(self, path: Path) -> Index:
        lines = dict(self._lines(path))
        day_first = day_comes_first(
            cells.get(field.id, "") for cells in lines.values() for field in self.dates
        )
        pages: dict[str, list[tuple[str, IndexRow]]] = {}
        for line, cells in lines.items():
            try:
                rows = pages.setdefault(_page(cells["page"]), [])
                if any(cells.get(name) for name in ["needs_review", "unsure", *self.ids]):
                    rows.append((_place(cells.get("row", ""), rows), self._row(cells, day_first)))
            except InputError as error:
                raise InputError(f"line {line}: {error}") from error
        return {
            page: [row for _, row in sorted(rows, key=lambda placed: natural_key(placed[0]))]
            for page, rows in pages.items()
        }

    def _lines(self, path: Path) -> Iterator[tuple[int, dict[str, str]]]:
        table = read_table(path, self._is_header)
        _, header = next(table, (0, []))
        if not header:
            raise InputError(
                f"it has no header with a `page` column and any of {', '.join(self.ids)}"
            )
        columns = [self._name(cell) for cell in header]
        for name in self.names.values():
            if columns.count(name) > 1:
                raise InputError(f"two of its columns are headed `{name}`")
        for line, cells in table:
            if any(cells[len(columns) :]):
                raise InputError(
                    f"line {line} has more cells than the header:"
                    " a value that holds the separator needs quotation marks"
                )
            if not self._is_header(cells):  # files joined end to end repeat it
                yield line, dict(zip(columns, cells + [""] * len(columns), strict=False))

    def _is_header(self, cells: list[str]) -> bool:
        names = set(map(self._name, cells))
        return "page" in names and not names.isdisjoint(self.ids)

    def _name(self, heading: str) -> str:
        return self.names.get(_key(heading), _key(heading))

    def _row(self, cells: dict[str, str], day_first: bool | None) -> IndexRow:
        absent = frozenset(self.ids) - set(cells)
        unsure = self._listed("unsure", cells) | absent
        needs_review = self._listed("needs_review", cells)
        values = {name: " ".join(cells.get(name, "").split()) for name in self.ids}
        unsure |= {
            n for n, text in values.items() if is_unreadable(text) or text == UNREADABLE_DATE
        }
        for field in self.dates:
            written = values[field.id]
            try:
                values[field.id] = standard_date(written, day_first, field, self.template)
            except InputError:
                if field.id not in unsure | needs_review and re.search(r"\d", written):
                    raise
                unsure |= {field.id}  # `unknown` and the like
        return IndexRow(values, unsure, needs_review, self._listed("machine_only", cells), absent)

    def _listed(self, column: str, cells: dict[str, str]) -> frozenset[str]:
        names = {self._name(name) for name in re.split(r"[|,;]", cells.get(column, ""))} - {""}
        if not names <= {*cells, *self.names.values()}:
            raise InputError(f"`{column}` must name fields, joined by |, not `{cells[column]}`")
        return frozenset(names).intersection(self.ids)


def _key(heading: str) -> str:
    return fold(heading).replace(" ", "")


def _page(cell: str) -> str:
    if not cell:
        raise InputError("its `page` is empty: every row must name its page")
    name = _IMAGE_EXTENSION.sub("", cell.replace("\\", "/").removeprefix("./"))
    return unicodedata.normalize("NFC", name)


def _place(number: str, above: list[tuple[str, IndexRow]]) -> str:
    """What a row sorts by. One with no number stays under the row above it in the file."""
    if not number:
        return above[-1][0] if above else ""
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{0,9}| ?[a-z]{1,3})?", number):
        raise InputError(f"its `row` must be a number such as 7 or 7a, not `{number}`")
    if any(number == place for place, _ in above):
        raise InputError(f"this page already has a row {number}")
    return number
