import pytest

from recognition.errors import InputError
from recognition.formats.xml_lines import parse_xml_lines
from tests.transcripts import alto_xml, coords, page_xml, region, table, text_line

A, B = ("a", 0, 0, 90, 20), ("b", 0, 30, 90, 50)
ORDER = (
    '<ReadingOrder><OrderedGroup id="g"><RegionRefIndexed index="10" regionRef="r1"/>'
    '<RegionRefIndexed index="2" regionRef="r2"/></OrderedGroup></ReadingOrder>'
)


def equiv(text, index=0):
    return f'<TextEquiv index="{index}"><Unicode>{text}</Unicode></TextEquiv>'


@pytest.mark.parametrize(
    "body",
    [
        ORDER + region([B], "r1") + region([A], "r2"),
        f"<TextRegion>{text_line(*B, 1)}{text_line(*A, 0)}</TextRegion>",
        table({(1, 0): [B], (0, 1): [A]}),
        f"<TextRegion><TextLine><Word>{equiv('a')}</Word></TextLine></TextRegion>" + region([B]),
        f"<TextRegion>{coords(*A[1:])}{equiv('x', 2)}{equiv('a', 1)}</TextRegion>" + region([B]),
    ],
    ids=["regions", "lines", "cells", "only words", "only a region"],
)
def test_text_comes_once_and_in_reading_order(body):
    assert [line.text for line in parse_xml_lines(page_xml(body)).lines] == ["a", "b"]


def test_lines_know_their_cell_in_the_2019_edition():
    role = '<Roles><TableCellRole rowIndex="0" columnIndex="0"/></Roles>'
    cell = f"<TextRegion>{role}{text_line(*A)}{text_line(*B)}</TextRegion>"
    page = parse_xml_lines(page_xml(f"<TableRegion>{cell}</TableRegion>{region([A])}"))
    assert [line.cell for line in page.lines] == [1, 1, None]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<!DOCTYPE alto [<!ENTITY a "b">]>' + alto_xml([A]), "DOCTYPE"),
        (page_xml("<TextRegion>" * 300 + "</TextRegion>" * 300), "depth"),
        (page_xml(region([A] * 5001)), "over 5,000 lines"),
        (page_xml(region([("a", 0, 0, 10**400, 9)])), "coordinate"),
        (alto_xml([A], size=(-90, 50)), "impossible size"),
        (alto_xml([A], size=(0, 0), unit="mm10"), "page's size"),
        (alto_xml([A]).replace(b"</Layout>", b"<Page/></Layout>"), "several pages"),
        (b"<" + b" " * 20 * 2**20, "20 MB"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_past_a_limit_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_xml_lines(content)
