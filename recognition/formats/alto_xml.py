"""Write ALTO 4.4."""

from lxml import etree

from recognition.formats import xml_writing as xml
from recognition.formats.xml_writing import add
from recognition.results import Box, Line, LineReading, PageResult

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
SCHEMA = "http://www.loc.gov/standards/alto/v4/alto-4-4.xsd"


def alto_xml(page: PageResult, image_name: str) -> str:
    root = xml.document("alto", NAMESPACE, SCHEMA)
    root.set("SCHEMAVERSION", "4.4")
    _describe(add(root, "Description"), page, image_name)
    width, height = page.layout.width, page.layout.height
    sheet = add(add(root, "Layout"), "Page", ID="p1", PHYSICAL_IMG_NR=1, WIDTH=width, HEIGHT=height)
    space = _add_boxed(sheet, "PrintSpace", Box(0, 0, width, height))
    lines = [
        pair for pair in zip(page.layout.lines, page.reading.lines, strict=True) if pair[1].words
    ]
    if lines:
        block = _add_boxed(space, "TextBlock", Box.around(line.box for line, _ in lines), "b1")
        for number, (line, reading) in enumerate(lines, 1):
            _add_line(block, f"l{number}", line, reading)
    return xml.serialised(root)


def _describe(description: etree._Element, page: PageResult, image_name: str) -> None:
    add(description, "MeasurementUnit", "pixel")
    add(add(description, "sourceImageInformation"), "fileName", image_name)
    step = add(description, "Processing", ID="reading")
    if page.layout.turns:
        add(step, "processingStepDescription", xml.describe_turn(page.layout))
    add(step, "processingStepSettings", f"model {page.reading.model_version}")
    add(add(step, "processingSoftware"), "softwareName", xml.CREATOR)


def _add_line(block: etree._Element, name: str, line: Line, reading: LineReading) -> None:
    element = _add_boxed(block, "TextLine", line.box, name)
    element.set("BASELINE", xml.points(line.baseline))
    for number, word in enumerate(reading.words, 1):
        if number > 1:
            add(element, "SP")
        string = _add_boxed(element, "String", word.box, f"{name}w{number}", CONTENT=word.text)
        string.set("WC", xml.probability(word.confidence))


def _add_boxed(
    parent: etree._Element, tag: str, box: Box, name: str = "", **attributes: str
) -> etree._Element:
    attributes |= {"ID": name} if name else {}
    return add(parent, tag, None, **attributes, HPOS=box.x, VPOS=box.y, WIDTH=box.w, HEIGHT=box.h)
