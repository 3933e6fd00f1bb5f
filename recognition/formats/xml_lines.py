"""Read transcribed lines from PAGE and ALTO files."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from lxml import etree

from recognition.arrays import Floats
from recognition.errors import InputError


@dataclass(frozen=True)
class TruthLine:
    text: str
    baseline: Floats  # n x 2; empty where the file has none
    outline: Floats


@dataclass(frozen=True)
class TruthPage:
    width: float
    lines: list[TruthLine]


def read_xml_lines(path: Path) -> TruthPage:
    try:
        root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
        page = root.find(".//{*}Page")
        if page is None:
            raise InputError("it is neither PAGE nor ALTO")
        read = _alto_line if etree.QName(root).localname == "alto" else _page_line
        width = float(page.get("WIDTH") or page.get("imageWidth") or 0)
        return TruthPage(width, [read(line) for line in page.iterfind(".//{*}TextLine")])
    except (etree.XMLSyntaxError, ValueError) as error:
        raise InputError(f"it is not valid PAGE or ALTO: {error}") from error


def _alto_line(line: etree._Element) -> TruthLine:
    text = " ".join(word.get("CONTENT", "") for word in line.iterfind("{*}String"))
    outline = _points(line.find("{*}Shape/{*}Polygon"), "POINTS")
    if not len(outline):
        x, y, w, h = (float(line.get(name, 0)) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
        outline = np.array([[x, y], [x + w, y], [x + w, y + h], [x, y + h]])
    return TruthLine(text, _points(line, "BASELINE"), outline)


def _page_line(line: etree._Element) -> TruthLine:
    return TruthLine(
        line.findtext("{*}TextEquiv/{*}Unicode") or "",
        _points(line.find("{*}Baseline"), "points"),
        _points(line.find("{*}Coords"), "points"),
    )


def _points(element: etree._Element | None, attribute: str) -> Floats:
    numbers = re.findall(r"-?[\d.]+", "" if element is None else element.get(attribute, ""))
    return np.array(numbers[: len(numbers) // 2 * 2], dtype=float).reshape(-1, 2)
