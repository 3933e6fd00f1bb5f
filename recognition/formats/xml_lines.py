"""Read transcribed lines from PAGE (2010 to 2019) and ALTO (2 to 4) files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from lxml import etree

from recognition.arrays import Floats
from recognition.errors import InputError
from recognition.language import gettext

MOST_MEGABYTES, MOST_LINES, LONGEST_LINE, FARTHEST = 20, 5_000, 5_000, 1e7
_NUMBER = re.compile(r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class TruthLine:
    text: str
    baseline: Floats  # n x 2; empty where the file has none
    outline: Floats
    cell: int | None = None  # the lines of one table cell share it


@dataclass(frozen=True)
class TruthPage:
    width: float  # in the unit of its coordinates; 0 where the file does not say
    height: float
    image: str
    lines: list[TruthLine]  # in reading order


def read_xml_lines(path: Path) -> TruthPage:
    with path.open("rb") as file:
        return parse_xml_lines(file.read(MOST_MEGABYTES * 2**20 + 1))


def parse_xml_lines(content: bytes) -> TruthPage:
    root = _root(content)
    pages = root.findall(".//{*}Page")
    kind = root.tag.rpartition("}")[2]
    if kind not in ("alto", "PcGts") or not pages:
        raise InputError(gettext("it is neither PAGE nor ALTO"))
    if len(pages) > 1:
        raise InputError(gettext("it holds several pages: export a file for each"))
    page = _alto(root, pages[0]) if kind == "alto" else _page(pages[0])
    if any(size and size < 1 for size in (page.width, page.height)):
        raise InputError(gettext("its page has an impossible size"))
    if len(page.lines) > MOST_LINES:
        raise InputError(gettext("it has over {limit:,} lines").format(limit=MOST_LINES))
    if any(len(line.text) > LONGEST_LINE for line in page.lines):
        raise InputError(
            gettext("it has a line of over {limit:,} characters").format(limit=LONGEST_LINE)
        )
    return page


def _root(content: bytes) -> etree._Element:
    """libxml2 itself refuses elements nested over 256 deep."""
    if len(content) > MOST_MEGABYTES * 2**20:
        raise InputError(gettext("it is over the limit of {limit} MB").format(limit=MOST_MEGABYTES))
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise InputError(
            gettext("it is not valid PAGE or ALTO: {error}").format(error=error)
        ) from error
    if root.getroottree().docinfo.internalDTD is not None:
        raise InputError(gettext("it has a DOCTYPE, which PAGE and ALTO do not use"))
    return root


def _alto(root: etree._Element, page: etree._Element) -> TruthPage:
    width, height = _number(page, "WIDTH"), _number(page, "HEIGHT")
    unit = root.findtext(".//{*}MeasurementUnit", "pixel").strip()
    if unit != "pixel" and not (width and height):
        raise InputError(
            gettext("it measures in {unit}, and does not give the page's size").format(unit=unit)
        )
    image = root.findtext(".//{*}sourceImageInformation/{*}fileName", "").strip()
    return TruthPage(width, height, image, list(map(_alto_line, page.iter("{*}TextLine"))))


def _alto_line(line: etree._Element) -> TruthLine:
    words = line.findall("{*}String")
    text = " ".join(word.get("CONTENT", "") for word in words)
    text += "-" * (line.find("{*}HYP") is not None)
    outline = _points(line.find("{*}Shape/{*}Polygon"), "POINTS")
    if not len(outline):
        corners = _corners(line) or [corner for word in words for corner in _corners(word)]
        outline = np.array(corners, dtype=float).reshape(-1, 2)
    # Before ALTO 4.2 a baseline is one number, which gives no points.
    return TruthLine(text, _points(line, "BASELINE"), outline)


def _corners(element: etree._Element) -> list[tuple[float, float]]:
    x, y, w, h = (_number(element, name) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    return [(x, y), (x + w, y), (x + w, y + h), (x, y + h)] if w or h else []


def _page(page: etree._Element) -> TruthPage:
    refs = page.iterfind("{*}ReadingOrder//*[@regionRef]")
    paths = {
        ref.get("regionRef"): [_number(e, "index") for e in (ref, *ref.iterancestors())][::-1]
        for ref in refs
    }
    order = {name: at for at, name in enumerate(sorted(paths, key=paths.__getitem__))}
    lines = list(_PageWalk(order).lines(page, None))
    width, height = _number(page, "imageWidth"), _number(page, "imageHeight")
    return TruthPage(width, height, page.get("imageFilename", "").strip(), lines)


class _PageWalk:
    def __init__(self, order: dict[str, int]) -> None:
        self.order, self.cells = order, 0

    def lines(self, region: etree._Element, cell: int | None) -> Iterator[TruthLine]:
        if _grid_place(region):
            cell = self.cells = self.cells + 1
        parts = list(
            region.iterchildren("{*}TextLine", "{*}TableCell", "{*}TextRegion", "{*}TableRegion")
        )
        if region.tag.endswith("TextLine") or (not parts and _text(region)):
            baseline, outline = (
                _points(region.find(f"{{*}}{tag}")) for tag in ("Baseline", "Coords")
            )
            words = " ".join(map(_text, region.iterchildren("{*}Word"))).strip()
            yield TruthLine(_text(region) or words, baseline, outline, cell)
        for part in sorted(parts, key=self._turn):
            yield from self.lines(part, cell)

    def _turn(self, part: etree._Element) -> tuple[float, ...]:
        """Tables go row by row. Transkribus keeps the order of lines in `custom`."""
        if place := _grid_place(part):
            return place
        custom = re.search(r"readingOrder ?\{index: ?([0-9]{1,9})", part.get("custom", ""))
        return self.order.get(part.get("id"), len(self.order)), int(custom[1]) if custom else 0


def _grid_place(region: etree._Element) -> tuple[float, float] | None:
    if region.tag.endswith("TableCell"):  # Transkribus's own element
        return _number(region, "row"), _number(region, "col")
    if (role := region.find("{*}Roles/{*}TableCellRole")) is not None:
        return _number(role, "rowIndex"), _number(role, "columnIndex")
    return None


def _text(element: etree._Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    main = min(
        element.iterchildren("{*}TextEquiv"), key=lambda e: _number(e, "index"), default=None
    )
    return "" if main is None else main.findtext("{*}Unicode") or ""


def _points(element: etree._Element | None, attribute: str = "points") -> Floats:
    if element is None:
        return np.zeros((0, 2))
    listed = (f"{p.get('x')} {p.get('y')}" for p in element.iterchildren("{*}Point"))
    numbers = _numbers(element.get(attribute) or " ".join(listed))
    return np.array(numbers[: len(numbers) // 2 * 2], dtype=float).reshape(-1, 2)


def _number(element: etree._Element, attribute: str) -> float:
    return next(iter(_numbers(element.get(attribute, ""))), 0.0)


def _numbers(text: str) -> list[float]:
    numbers = list(map(float, _NUMBER.findall(text)))
    if any(abs(number) > FARTHEST for number in numbers):
        raise InputError(gettext("it has a coordinate of over {limit:,.0f}").format(limit=FARTHEST))
    return numbers
