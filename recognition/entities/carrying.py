"""Dittos at the top of a page, which repeat the foot of the page before."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from recognition.errors import InputError
from recognition.file_names import natural_key, page_name
from recognition.record_templates import RecordTemplate
from recognition.results import PageResult, Record
from recognition.scans import BadFile, Scan

Outcome = tuple[Scan, PageResult | InputError]


def across_pages(
    outcomes: Iterable[Outcome], bad: Sequence[BadFile], template: RecordTemplate
) -> Iterator[Outcome]:
    """The same pages in the same order, each continuing the one before where it surely does."""
    last: Scan | None = None
    before: Sequence[Record] = ()
    for scan, page in outcomes:
        if isinstance(page, PageResult) and last and adjoin(last, scan, bad):
            page = replace(page, records=_carried_over(before, page.records, template))
        last, before = scan, page.records if isinstance(page, PageResult) else ()
        yield scan, page


def follows(before: str, page: str, unread: Iterable[str]) -> bool:
    """Whether two pages, by name, share a folder and have none of the `unread` between them."""
    return PurePosixPath(before).parent == PurePosixPath(page).parent and not any(
        natural_key(before) < natural_key(name) < natural_key(page) for name in unread
    )


def adjoin(before: Scan, scan: Scan, bad: Sequence[BadFile]) -> bool:
    folder = scan.path.parent
    within = PurePosixPath(scan.name).parent
    unread = (page_name(within / file.path.name) for file in bad if file.path.parent == folder)
    return before.path.parent == folder and follows(before.name, scan.name, unread)


def _carried_over(
    before: Sequence[Record], records: Sequence[Record], template: RecordTemplate
) -> tuple[Record, ...]:
    """`records`, with their leading dittos resolved from the last row of `before`."""
    last = next((record for record in reversed(before) if not record.unexplained), None)
    in_columns = {name for column in template.columns for name in column.fields}
    sources = {
        name: field
        for name, field in (last.fields.items() if last else ())
        if name in in_columns and field.standard
    }
    carried = []
    for record in records:
        fields = dict(record.fields)
        for name, field in record.fields.items():
            if field.ditto and (source := sources.get(name)):
                accepted = field.accepted and source.accepted
                fields[name] = replace(field, standard=source.standard, accepted=accepted)
            elif not record.unexplained:
                sources.pop(name, None)
        carried.append(replace(record, fields=fields))
    return tuple(carried)
