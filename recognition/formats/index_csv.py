"""The index: a CSV or XLSX file with one row for each record."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from recognition.errors import InputError
from recognition.file_names import natural_key
from recognition.formats.index_cells import Cells, whole_number
from recognition.formats.index_columns import Headings, Matching
from recognition.formats.page_names import as_page_name
from recognition.formats.spreadsheets import read_sheets
from recognition.formats.workbooks import Sheet
from recognition.language import gettext
from recognition.record_templates import RecordTemplate
from recognition.results import Record
from recognition.text import fold

_TOTAL = re.compile("(grand |sub ?)?(totals?|totaux|sum)( general)?")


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


@dataclass(frozen=True)
class Fault:
    """Why a cell was left as unsure, or a whole row left out."""

    line: int
    why: str


def read_index(path: Path, template: RecordTemplate) -> Index:
    """Dates come back in standard form. A page that is listed with no record has no rows."""
    try:
        return parse_index(path.read_bytes(), template)
    except OSError as error:
        raise InputError(
            gettext("{path}: it cannot be opened: {why}").format(path=path, why=error.strerror)
        ) from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def parse_index(content: bytes, template: RecordTemplate) -> Index:
    """With nobody to ask: every sheet that has a known header is read, and any fault stops it."""
    headings = Headings(template)
    sheets = read_sheets(content, headings.is_header)
    headed = [(sheet, line) for sheet in sheets if (line := headings.header_line(sheet))]
    if not headed:
        ids = ", ".join(field.id for field in template.enabled_fields)
        raise InputError(
            gettext("it has no header with a `page` column and any of {ids}").format(ids=ids)
        )
    index: Index = {}
    for sheet, line in headed:
        where = gettext("sheet “{name}”, ").format(name=sheet.name) if len(sheets) > 1 else ""
        columns = headings.guess(dict(sheet.rows)[line])
        if twice := next((name for name in columns if name and columns.count(name) > 1), None):
            raise InputError(
                gettext("{where}two of its columns are headed `{twice}`").format(
                    where=where, twice=twice
                )
            )
        pages, faults = read_matched(sheet, Matching(line, columns), template)
        if faults:
            raise InputError(
                gettext("{where}line {line}: {why}").format(
                    where=where, line=faults[0].line, why=faults[0].why
                )
            )
        for page, rows in pages.items():
            if index.setdefault(page, rows) != rows:
                raise InputError(
                    gettext(
                        "{where}page `{page}` is on an earlier sheet too, with other rows"
                    ).format(where=where, page=page)
                )
    return index


def read_matched(
    sheet: Sheet, matching: Matching, template: RecordTemplate
) -> tuple[Index, list[Fault]]:
    reader = _Reader(sheet, matching, template)
    return reader.index(), sorted(reader.faults, key=lambda fault: fault.line)


class _Reader:
    def __init__(self, sheet: Sheet, matching: Matching, template: RecordTemplate) -> None:
        self.matching, self.headings = matching, Headings(template)
        self.ids = [field.id for field in template.enabled_fields]
        self.absent = frozenset(self.ids) - matching.filled
        self.faults: list[Fault] = []
        self.listing = template.kind != "form"
        self.header = dict(sheet.rows).get(matching.header, [])
        # In a workbook a stray cell is a note. In CSV it shows that the cells have shifted.
        self.width = len(self.header) if not sheet.name else 0
        self.lines = dict(self._lines(sheet))
        self.cells = Cells(list(self.lines.values()), matching, template)

    def index(self) -> Index:
        named = [cells["page"] for cells in self.lines.values() if cells.get("page")]
        # A table may name each page just once, above its rows, as merged cells do.
        named_once = self.listing and len(named) == len(set(named))
        pages: dict[str, dict[tuple[str, int], IndexRow]] = {}
        page = ""
        for line, cells in self.lines.items():
            filled = any(text for name, text in cells.items() if name not in ("page", "row"))
            if not (filled or cells.get("page")) or _TOTAL.fullmatch(fold(cells.get("page", ""))):
                continue
            try:
                page = _page(cells.get("page") or (page if named_once else ""))
                rows = pages.setdefault(page, {})
                if filled:
                    rows[_place(cells.get("row", ""), rows)] = self._row(line, cells)
            except InputError as error:
                self.faults.append(Fault(line, str(error)))
        return {
            page: [rows[at] for at in sorted(rows, key=lambda at: (natural_key(at[0]), at[1]))]
            for page, rows in pages.items()
        }

    def _lines(self, sheet: Sheet) -> Iterator[tuple[int, dict[str, str]]]:
        for line, cells in sheet.rows:
            # Files joined end to end repeat the header.
            if line <= self.matching.header or cells == self.header or self._is_header(cells):
                continue
            if self.width and any(cells[self.width :]):
                why = gettext(
                    "it has more cells than the header: "
                    "a value that holds the separator needs quotation marks"
                )
                self.faults.append(Fault(line, why))
            else:
                yield line, self.matching.cells(cells)

    def _is_header(self, cells: list[str]) -> bool:
        page = self.matching.cells(cells).get("page", "")
        return self.headings.target(page) == "page" and self.headings.is_header(cells)

    def _row(self, line: int, cells: dict[str, str]) -> IndexRow:
        unsure = self._listed("unsure", cells) | self.absent
        needs_review = self._listed("needs_review", cells)
        values, doubts = self.cells.values(cells)
        self.faults += [
            Fault(line, why)
            for name, why in doubts.items()
            if why and name not in unsure | needs_review
        ]
        machine_only = self._listed("machine_only", cells)
        return IndexRow(values, unsure.union(doubts), needs_review, machine_only, self.absent)

    def _listed(self, column: str, cells: dict[str, str]) -> frozenset[str]:
        listed = [name for name in re.split(r"[|,;]", cells.get(column, "")) if name.strip()]
        names = [self.headings.field(name) for name in listed]
        unknown = {fold(name) for name, known in zip(listed, names, strict=True) if not known}
        if unknown and not unknown <= set(map(fold, self.header)):
            raise InputError(
                gettext("`{column}` must name fields, joined by |, not `{cells}`").format(
                    column=column, cells=cells[column]
                )
            )
        return frozenset(names).intersection(self.ids)


def _page(cell: str) -> str:
    if not cell:
        raise InputError(gettext("its `page` is empty: every row must name its page"))
    return as_page_name(whole_number(cell))


def _place(cell: str, above: dict[tuple[str, int], IndexRow]) -> tuple[str, int]:
    """What a row sorts by. One with no number stays under the row above it in the file."""
    if not (number := whole_number(cell)):
        return next(reversed(above), ("", 0))[0], len(above) + 1
    if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]{0,9}| ?[a-zA-Z]{1,3})?", number):
        raise InputError(
            gettext("its `row` must be a number such as 7 or 7a, not `{number}`").format(
                number=number
            )
        )
    if (number, 0) in above:
        raise InputError(gettext("this page already has a row {number}").format(number=number))
    return number, 0
