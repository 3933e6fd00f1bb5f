"""A record in words: what it says, and how far it was checked."""

from django.utils.translation import gettext as _

from archive.exports.index import Cell, IndexPage, IndexRecord
from archive.models import Content


def quotation(page: IndexPage, record: IndexRecord) -> str:
    """A line for each field that is filled in."""
    return "\n".join(f"{label}: {_quoted(cell)}" for label, cell in _filled(page, record))


def caveats(page: IndexPage, record: IndexRecord) -> str:
    unseen, unfinished, single = [], [], []
    for label, cell in _filled(page, record):
        if cell.machine_only:
            unseen.append(label)
        elif cell.needs_review:
            unfinished.append(label)
        elif cell.single_keyed:
            single.append(label)
    said = [
        _("Read by a machine, and seen by no person: %s.") % ", ".join(unseen) if unseen else "",
        _("Still being checked: %s.") % ", ".join(unfinished) if unfinished else "",
        _("Single-keyed, by one person only: %s.") % ", ".join(single) if single else "",
    ]
    return "\n".join(filter(None, said))


def _filled(page: IndexPage, record: IndexRecord) -> list[tuple[str, Cell]]:
    assert page.template
    cells = ((field.shown_label, record.cells[field.id]) for field in page.template.enabled_fields)
    return [(label, cell) for label, cell in cells if cell.written or cell.standard]


def _quoted(cell: Cell) -> str:
    if cell.content == Content.DITTO and cell.standard:
        return f"{cell.written} [{cell.standard}]"
    return cell.written or cell.standard
