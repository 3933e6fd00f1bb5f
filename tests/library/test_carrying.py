from pathlib import Path

import pytest

from recognition.entities.carrying import across_pages
from recognition.errors import InputError
from recognition.formats.index_csv import record_rows
from recognition.results import Box, FieldReading, Layout, PageReading, PageResult, Record
from recognition.scans import BadFile, Scan
from recognition.template_files import load_template

BOX = Box(0, 0, 1, 1)


def page(name, *surnames, root="scans"):
    readings = [
        FieldReading(text, text.strip('"'), 1, BOX, ditto=text == '"', accepted=text != "Doubted")
        for text in surnames
    ]
    records = tuple(Record({"surname": reading}, BOX) for reading in readings)
    result = PageResult(Layout(1, 1), PageReading("", ()), records)
    return Scan(name, Path(root, f"{name}.jpg")), result


def last_page(*pages, bad=()):
    bad = [BadFile(Path("scans", name), "damaged") for name in bad]
    *_, (scan, result) = across_pages(pages, bad, load_template("fr-tables-decennales"))
    return [(row["surname"], row["needs_review"]) for row in record_rows(scan.name, result.records)]


def test_dittos_carry_over_several_pages():
    pages = page("1", "Abel", "Roux"), page("2", '"'), page("3", '"', '"', "Vial")
    assert last_page(*pages, bad=["notes.txt"]) == [("Roux", ""), ("Roux", ""), ("Vial", "")]


def test_a_ditto_is_no_surer_than_the_page_before():
    assert last_page(page("1", "Doubted"), page("2", '"')) == [("Doubted", "surname")]


@pytest.mark.parametrize(
    ("before", "bad"),
    [
        ([], []),
        ([page("0/1", "Roux")], []),
        ([page("1", "Roux", root="other")], []),
        ([page("1", "Roux")], ["2.jpg"]),
        ([page("1", "Roux"), (page("2")[0], InputError("cut short"))], []),
        ([page("1", "Roux"), page("2")], []),
        ([page("1", "Roux", "")], []),
    ],
)
def test_a_ditto_that_may_not_follow_is_left_for_review(before, bad):
    assert last_page(*before, page("3", '"'), bad=bad) == [("", "surname")]
