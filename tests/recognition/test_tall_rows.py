import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFont

from recognition.model import load_model
from recognition.pipeline import process_page, survey_page
from recognition.record_templates import Column, Field, RecordTemplate

EDGES, TOP, LEADING = (50, 400, 760, 880, 1180), 150, 46
HEADINGS = ("Names of the parties", "Name of the witness", "Age", "Residence")
MARRIAGES = [
    (["Thomas Baker", "Sarah Turner"], ["William Henry", "Parker"], ["34"], ["At London"]),
    (["George Miller", "Alice Harris"], ["Robert Cooper"], ["27"], ["At Oxford"]),
    (["Charles Foster", ""], ["Edward James", "Watson"], ["45"], ["At Dover"]),
    (["Joseph Adams", "Emma Morgan"], ["Henry Walker"], ["52"], ["At Bristol"]),
]
INDEX = [
    ["Thomas Baker", "Sarah Turner", "William Henry", "Parker", "34", "London"],
    ["George Miller", "Alice Harris", "Robert", "Cooper", "27", "Oxford"],
    ["Charles Foster", "", "Edward James", "Watson", "45", "Dover"],
    ["Joseph Adams", "Emma Morgan", "Henry", "Walker", "52", "Bristol"],
]
BOTTOM = TOP + 2 * LEADING * len(MARRIAGES)
TEMPLATE = RecordTemplate(
    1,
    "Synthetic marriages",
    "table",
    "en",
    (
        Field("groom", "Groom", "full_name", on_lines=(1,)),
        Field("bride", "Bride", "full_name", on_lines=(2,)),
        Field("given_names", "Witness", "given_names"),
        Field("surname", "Witness's surname", "surname"),
        Field("age", "Age", "age"),
        Field("residence", "Residence", "text", after="At"),
    ),
    body=(EDGES[0], TOP, EDGES[-1], BOTTOM),
    row_height=2,
    columns=tuple(
        map(
            Column,
            np.diff(EDGES).tolist(),
            [("groom", "bride"), ("given_names", "surname"), ("age",), ("residence",)],
            HEADINGS,
        )
    ),
)


def ledger(rules_every):
    """The heading is as tall as a record. Rules come after this many lines."""
    page = Image.new("L", (1230, BOTTOM + 110), 232)
    pen, font, head = ImageDraw.Draw(page), ImageFont.load_default(30), TOP - 2 * LEADING
    for x in EDGES:
        pen.line((x, head, x, BOTTOM), 60, 2)
    for y in (head, *range(TOP, BOTTOM + 1, rules_every * LEADING)):
        pen.line((EDGES[0], y, EDGES[-1], y), 60, 2)
    for row, cells in enumerate([[[heading] for heading in HEADINGS], *MARRIAGES]):
        for x, lines in zip(EDGES, cells, strict=False):
            for line, text in enumerate(lines):
                pen.text((x + 20, head + (2 * row + line + 0.78) * LEADING), text, 30, font, "ls")
    return np.asarray(page)


@pytest.mark.parametrize(
    ("rules_every", "lines"), [(2, 4), (1, 4), (8, 0)], ids=["ruled", "half-ruled", "unruled"]
)
def test_the_lines_of_a_cell_are_joined_or_shared_out_among_its_fields(rules_every, lines):
    page = process_page(ledger(rules_every), load_model(), replace(TEMPLATE, lines=lines))
    assert [[f.standard for f in record.fields.values()] for record in page.records] == INDEX
    first = page.records[0].fields
    groom, bride = ((200, TOP + share * LEADING) for share in (0.5, 1.5))
    assert first["groom"].box.holds(*groom) and not first["groom"].box.holds(*bride)
    assert first["bride"].box.holds(*bride)
    assert first["surname"].box.h > 1.8 * LEADING


def test_the_proposal_has_the_tall_rows_and_not_their_heading():
    _, proposal = survey_page(ledger(rules_every=2), load_model())
    assert (proposal.lines, proposal.row_height, proposal.ruled) == (4, 2, True)
    assert proposal.body == pytest.approx(TEMPLATE.body, abs=6)


@pytest.mark.parametrize(
    ("on_lines", "mistake"), [((3,), "“Bride” is on a line"), ((1, 2), "in column 1, any two")]
)
def test_lines_that_a_row_lacks_or_that_fields_half_share_are_refused(on_lines, mistake):
    groom, bride, *others = TEMPLATE.fields
    with pytest.raises(ValueError, match=mistake):
        replace(TEMPLATE, fields=(groom, replace(bride, on_lines=on_lines), *others))
