"""The index as rows: the command line's columns, then identity, citation and provenance."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from archive.exports.cells import LACKING
from archive.exports.index import CAVEATS, Cell, IndexPage, IndexRecord
from archive.exports.selection import Options
from archive.models import Template

CITATION = ("archive", "call_number", "title", "place", "years")
ALSO_AS_WRITTEN = ("date", "place")
Row = list[str | int | float]


class Table:
    """Of several templates, it has the fields of all, and says which each row follows."""

    def __init__(self, templates: Sequence[Template], options: Options) -> None:
        self.options = options
        self.titles = {each.pk: str(each) for each in templates} if templates[1:] else {}
        fields = {f.id: f for each in templates for f in each.current.definition.enabled_fields}
        self.ids = list(fields)
        self.numeric = {key for key, field in fields.items() if field.type in ("age", "number")}
        self.written = [
            key for key in fields if options.as_written or fields[key].type in ALSO_AS_WRITTEN
        ]
        self.detail = options.confidence or options.provenance
        parts = ["confidence"] * options.confidence + ["basis", "by"] * options.provenance
        own = ["page", "row", *fields, *CAVEATS]
        added = [
            *(f"{key}_as_written" for key in self.written),
            *(f"batch_{part}" for part in CITATION),
            "page_folio",
            *["page_template"] * bool(self.titles),
            *["page_status"] * options.every_page,
            "record_id",
            *(f"{key}_{part}" for key in fields for part in parts),
        ]
        self.columns = own + [name + "_" * (name in fields) for name in added]
        self.id_column = len(own) + added.index("record_id")

    def rows(self, page: IndexPage) -> Iterator[Row]:
        cited: Row = [*(getattr(page.batch, part) for part in CITATION), page.folio]
        if self.titles:
            cited.append(self.titles.get(page.template_id or 0, ""))
        if self.options.every_page:
            cited.append(page.status.value)
        for record in page.records:
            yield self._row(page.name, record, cited)
        if self.options.every_page and not page.records:
            row = [
                page.name,
                *[""] * (1 + len(self.ids) + len(CAVEATS) + len(self.written)),
                *cited,
            ]
            yield row + [""] * (len(self.columns) - len(row))

    def _row(self, page: str, record: IndexRecord, cited: Row) -> Row:
        cells = record.cells
        row: Row = [page, record.row]
        row += [cells.get(key, LACKING).standard for key in self.ids]
        row += _named(tuple(cells), tuple([cell.caveats for cell in cells.values()]))
        row += [cells.get(key, LACKING).written for key in self.written]
        row += cited
        row.append(record.uuid)
        if self.detail:
            for key in self.ids:
                row += self._details(cells.get(key))
        return row

    def _details(self, cell: Cell | None) -> Row:
        details: Row = []
        if self.options.confidence:
            details.append(
                round(cell.confidence, 3) if cell and cell.confidence is not None else ""
            )
        if self.options.provenance:
            details += [cell.basis, cell.author] if cell else ["", ""]
        return details


@lru_cache(4096)
def _named(keys: tuple[str, ...], caveats: tuple[int, ...]) -> tuple[str, ...]:
    """For each caveat, the fields that have it."""
    pairs = list(zip(keys, caveats, strict=True))
    return tuple("|".join([key for key, own in pairs if own & bit]) for bit in CAVEATS.values())
