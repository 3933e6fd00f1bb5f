"""What the PAGE and ALTO writers share."""

import re
from collections.abc import Iterable

from lxml import etree

from recognition.results import Layout, Point

CREATOR = "Kinscribe"
_XSI = "http://www.w3.org/2001/XMLSchema-instance"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def document(tag: str, namespace: str, schema: str) -> etree._Element:
    root = etree.Element(f"{{{namespace}}}{tag}", nsmap={None: namespace, "xsi": _XSI})
    root.set(f"{{{_XSI}}}schemaLocation", f"{namespace} {schema}")
    return root


def add(
    parent: etree._Element, tag: str, text: str | None = None, **attributes: object
) -> etree._Element:
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag))
    child.text = None if text is None else _legal(text)
    for name, value in attributes.items():
        child.set(name, _legal(str(value)))
    return child


def serialised(root: etree._Element) -> str:
    body: str = etree.tostring(root, encoding="unicode", pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{body}'


def points(corners: Iterable[Point]) -> str:
    return " ".join(f"{max(0, round(x))},{max(0, round(y))}" for x, y in corners)


def probability(confidence: float) -> str:
    return f"{min(max(confidence, 0), 1):.4f}"


def describe_turn(layout: Layout) -> str:
    return f"Coordinates are for the image turned {90 * layout.turns} degrees anticlockwise."


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)
