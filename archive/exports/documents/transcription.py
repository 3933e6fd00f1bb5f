"""A page's text as it stands, in the form that the writers of PAGE and ALTO take."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from archive.exports.documents.fields import fillings
from archive.exports.documents.lines import SURE, Written, laid_over, line_in, standing_lines
from archive.exports.documents.overlaying import lay_in_boxes, lay_in_text
from archive.exports.documents.scans import Scan
from archive.exports.index import IndexPage
from archive.models import Page, StageResult
from archive.processing.storing import load_result
from recognition.results import Cell, Layout, Line, LineReading, PageReading, PageResult, Row, Tier


def transcription(page: IndexPage, checked_only: bool = False) -> PageResult:
    read = _as_read(page)
    lines = standing_lines(page.pk, read)
    if checked_only:
        for each in lines:
            each.words = each.words if each.corrected else []
    if page.template:
        lay = lay_in_text if page.template.kind == "prose" else lay_in_boxes
        found = fillings(page.pk, page.template)
        lay((each for each in found if each.settled or (each.text and not checked_only)), lines)
    return _result(page, lines, read, read.layout.rows)


def settled_lines(page: IndexPage) -> PageResult:
    """Only what people gave letter for letter: corrected lines, and fields outside those."""
    read = _as_read(page)
    corrected = [each for each in standing_lines(page.pk, read) if each.corrected]
    lines = [each for each in corrected if each.words and not _has_gaps(each.reading.text)]
    if page.template and page.template.kind != "prose":
        found = list(fillings(page.pk, page.template))
        sharing = Counter(filling.box for filling in found)  # as the fields of stray writing do
        lines += [
            Written(line_in(filling.box), laid_over(filling.text, SURE, (), filling.box))
            for filling in found
            if filling.literal
            and sharing[filling.box] == 1
            and not any(each.line.box.holds(*filling.box.middle) for each in corrected)
        ]
    return _result(page, lines, read, ())


def on_scan(page: PageResult, scan: Scan) -> PageResult:
    def line(each: Line) -> Line:
        baseline = tuple((x * scan.scale, y * scan.scale) for x, y in each.baseline)
        return Line(baseline, each.size * scan.scale, scan.box(each.box))

    def reading(each: LineReading) -> LineReading:
        return replace(each, words=tuple(replace(w, box=scan.box(w.box)) for w in each.words))

    def row(each: Row) -> Row:
        return replace(each, cells=tuple(replace(c, box=scan.box(c.box)) for c in each.cells))

    lines, rows = tuple(map(line, page.layout.lines)), tuple(map(row, page.layout.rows))
    return PageResult(
        Layout(scan.width, scan.height, lines=lines, rows=rows),
        replace(page.reading, lines=tuple(map(reading, page.reading.lines))),
    )


def _has_gaps(text: str) -> bool:
    return bool(re.search(r"\w\?\w|\?\?|__|\[", text)) or text == "?"


def _as_read(page: IndexPage) -> PageResult:
    with suppress(StageResult.DoesNotExist):
        stored = Page(pk=page.pk)
        return PageResult(load_result(stored, Layout), load_result(stored, PageReading))
    return PageResult(Layout(page.width, page.height), PageReading("none", ()))


def _result(
    page: IndexPage, lines: Sequence[Written], read: PageResult, rows: Sequence[Row]
) -> PageResult:
    written = [each for each in lines if each.words]
    layout = Layout(
        page.width,
        page.height,
        lines=tuple(each.line for each in written),
        rows=_rows_holding(written, rows),
    )
    readings = tuple(each.reading for each in written)
    return PageResult(layout, PageReading(read.reading.model_version, readings))


def _rows_holding(lines: Sequence[Written], rows: Sequence[Row]) -> tuple[Row, ...]:
    """Each cell keeps its line, or takes a new one that lies in it. A tall cell does both."""
    kept = {each.source: at for at, each in enumerate(lines) if each.source is not None}
    new = {at: each.line.box for at, each in enumerate(lines) if each.source is None}

    def holding(cell: Cell) -> Cell:
        own = [kept[line] for line in cell.lines if line in kept]
        for at, box in list(new.items()):
            if (cell.tiers or not own) and cell.box.holds(*box.middle):
                own.append(at)
                del new[at]
        if cell.tiers:
            return Cell(cell.box, None, tiers=(Tier(cell.box, tuple(own), 1),))
        return Cell(cell.box, own[0] if own else None)

    return tuple(Row(tuple(map(holding, row.cells)), row.table) for row in rows)
