"""Write PAGE XML, 2019 edition."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby

from lxml import etree

from recognition.formats import xml_writing as xml
from recognition.formats.xml_writing import add
from recognition.results import Box, PageResult, Row, lines_in

NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"


def page_xml(page: PageResult, image_name: str) -> str:
    root = xml.document("PcGts", NAMESPACE, f"{NAMESPACE}/pagecontent.xsd")
    _describe(add(root, "Metadata"), page)
    size = {"imageWidth": page.layout.width, "imageHeight": page.layout.height}
    sheet = add(root, "Page", None, imageFilename=image_name, **size)
    if regions := list(_regions(page)):
        order = add(add(sheet, "ReadingOrder"), "OrderedGroup", id="order")
        for index, (rows, lines) in enumerate(regions):
            name = f"r{index + 1}"
            add(order, "RegionRefIndexed", index=index, regionRef=name)
            if rows:
                _add_table(sheet, name, rows, page)
            else:
                box = Box.around(page.layout.lines[line].box for line in lines)
                _add_lines(_add_boxed(sheet, "TextRegion", name, box), lines, page)
    return xml.serialised(root)


def _describe(metadata: etree._Element, page: PageResult) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    add(metadata, "Creator", xml.CREATOR)
    add(metadata, "Created", now)
    add(metadata, "LastChange", now)
    if page.layout.turns:
        add(metadata, "Comments", xml.describe_turn(page.layout))
    version = page.reading.model_version
    add(metadata, "MetadataItem", type="processingStep", name="model", value=version)


def _regions(page: PageResult) -> Iterator[tuple[list[Row], list[int]]]:
    """In reading order, either a table's rows or a run of lines that lie in no table."""
    tables: dict[int, list[Row]] = {}
    for row in page.layout.rows:
        tables.setdefault(row.table, []).append(row)
    table_of = {line: table for table, rows in tables.items() for line in lines_in(rows)}
    written = [line for line, reading in enumerate(page.reading.lines) if reading.words]
    for table, lines in groupby(written, table_of.get):
        if table is None:
            yield [], list(lines)
        elif table in tables:
            yield tables.pop(table), []


def _add_table(sheet: etree._Element, name: str, rows: Sequence[Row], page: PageResult) -> None:
    box = Box.around(cell.box for row in rows for cell in row.cells)
    table = _add_boxed(sheet, "TableRegion", name, box, rows=len(rows), columns=len(rows[0].cells))
    for y, row in enumerate(rows):
        for x, cell in enumerate(row.cells):
            region = _add_boxed(table, "TextRegion", f"{name}y{y}x{x}", cell.box)
            add(add(region, "Roles"), "TableCellRole", rowIndex=y, columnIndex=x)
            _add_lines(region, [n for n in cell.lines if page.reading.lines[n].words], page)


def _add_lines(region: etree._Element, lines: Sequence[int], page: PageResult) -> None:
    for place, index in enumerate(lines, 1):
        line, reading = page.layout.lines[index], page.reading.lines[index]
        name = f"{region.get('id')}l{place}"
        element = _add_boxed(region, "TextLine", name, line.box)
        add(element, "Baseline", points=xml.points(line.baseline))
        for number, word in enumerate(reading.words, 1):
            word_element = _add_boxed(element, "Word", f"{name}w{number}", word.box)
            _add_text(word_element, word.text, word.confidence)
        _add_text(element, reading.text, reading.confidence)


def _add_text(element: etree._Element, text: str, confidence: float) -> None:
    add(add(element, "TextEquiv", conf=xml.probability(confidence)), "Unicode", text)


def _add_boxed(
    parent: etree._Element, tag: str, name: str, box: Box, **attributes: int
) -> etree._Element:
    element = add(parent, tag, None, id=name, **attributes)
    corners = [(box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)]
    add(element, "Coords", points=xml.points(corners))
    return element
