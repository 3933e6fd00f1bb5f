"""An uploaded index in two errands: a look at its columns and, once they are matched, its rows."""

from collections.abc import Collection
from dataclasses import dataclass

import msgspec
from django.utils.translation import gettext as _

from archive.imports.head_start import take_index
from archive.jobs import claims, errands
from archive.models import Errand, Template
from recognition.errors import InputError
from recognition.formats.index_columns import Headings, Matching
from recognition.formats.index_csv import read_matched
from recognition.formats.index_dates import ambiguous_date
from recognition.formats.page_names import as_page_name, pair_names
from recognition.formats.spreadsheets import LINES_ABOVE_HEADER, read_sheets
from recognition.formats.workbooks import Row, Sheet
from recognition.record_templates import RecordTemplate

MOST_MEGABYTES, MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 20, 50_000, 300, 50
SAMPLE_ROWS, LONGEST_SAMPLE = 5, 60


@dataclass(frozen=True)
class Preview:
    """Enough of a sheet for the web process to show, and to guess its columns from."""

    name: str
    length: int
    rows: list[Row]
    header: int  # the likeliest line
    page_column: int | None  # the one that names most of the batch's pages
    ambiguous_date: str

    def heading_cells(self, header: int) -> list[str]:
        width = max(len(cells) for _line, cells in self.rows)
        return (dict(self.rows).get(header, []) + [""] * width)[:width]

    def samples(self, header: int, column: int) -> list[str]:
        below = [cells for line, cells in self.rows if line > header and column < len(cells)]
        return [cells[column] for cells in below if cells[column]][:SAMPLE_ROWS]

    def guess(self, header: int, template: RecordTemplate) -> list[str]:
        targets = Headings(template).guess(self.heading_cells(header))
        at = self.page_column
        named_elsewhere = targets.count("page") == 1
        if at is not None and (targets[at] == "page" or not (targets[at] or named_elsewhere)):
            targets = ["" if target == "page" else target for target in targets]
            targets[at] = "page"
        return targets


def template_of(errand: Errand) -> Template:
    return errand.collection.templates.get(pk=errand.options["template"])


def definition_of(errand: Errand) -> RecordTemplate:
    assert errand.batch
    return errand.batch.in_its_years(template_of(errand).current.definition)


def previews_of(errand: Errand) -> list[Preview]:
    return msgspec.convert(errand.result["sheets"], list[Preview])


def look_at_index(errand: Errand) -> None:
    assert errand.batch
    headings = Headings(definition_of(errand))
    pages = set(errand.batch.pages.values_list("name", flat=True))
    previews = [_preview(sheet, headings, pages) for sheet in _sheets(errand, headings)]
    with claims.finishing(errand):
        errand.result = {"sheets": msgspec.to_builtins(previews)}
        errand.save(update_fields=["result"])


def import_index(errand: Errand) -> None:
    assert errand.batch
    definition = definition_of(errand)
    sheet = _sheets(errand, Headings(definition))[errand.options["sheet"]]
    matching = msgspec.convert(errand.options["matching"], Matching)
    index, faults = read_matched(sheet, matching, definition)
    outcome = take_index(
        errand.batch,
        template_of(errand),
        index,
        errand.author,
        lambda done, total: errands.report(errand, done, total),
    )
    outcome.faults = faults
    with claims.finishing(errand):
        errand.result = msgspec.to_builtins(outcome, enc_hook=str)
        errand.save(update_fields=["result"])


def _sheets(errand: Errand, headings: Headings) -> list[Sheet]:
    with errand.source.open("rb") as file:
        sheets = read_sheets(file.read(), headings.is_header)
    sizes = {
        _("it has over %s sheets"): (len(sheets), MOST_SHEETS),
        _("it has over %s rows, so split it"): (sum(len(s.rows) for s in sheets), MOST_ROWS),
    }
    for words, (size, most) in sizes.items():
        if size > most:
            raise InputError(words % f"{most:,}")
    if not any(len(sheet.rows) > 1 for sheet in sheets):
        raise InputError(_("it has no rows under its header"))
    return sheets


def _preview(sheet: Sheet, headings: Headings, pages: Collection[str]) -> Preview:
    columns: list[set[str]] = [set() for _column in range(MOST_COLUMNS)]
    for _line, cells in sheet.rows:
        for column, cell in zip(columns, cells, strict=False):
            column.add(cell)
    named = [len(pair_names(map(as_page_name, cells), pages)) if cells else 0 for cells in columns]
    rows = [
        (line, [cell[:LONGEST_SAMPLE] for cell in cells[:MOST_COLUMNS]])
        for line, cells in sheet.rows[: LINES_ABOVE_HEADER + SAMPLE_ROWS]
    ]
    return Preview(
        sheet.name,
        len(sheet.rows),
        rows,
        headings.likeliest_header_line(sheet),
        named.index(max(named)) if any(named) else None,
        ambiguous_date(sorted(set().union(*columns))),
    )
