"""What spreadsheets, and the people who use them, do to an index."""

import io
import zipfile
from datetime import date

import pytest

from recognition.errors import InputError
from recognition.formats import workbooks
from recognition.formats.index_csv import parse_index
from recognition.formats.name_lists import read_name_list
from recognition.formats.page_names import pair_names
from recognition.template_files import load_template
from tests.workbooks import workbook

TABLE, CENSUS = load_template("fr-tables-decennales"), load_template("us-census-1930")


def column(name, content, template=TABLE):
    index = parse_index(content.encode() if type(content) is str else content, template)
    return [row.values[name] for rows in index.values() for row in rows]


@pytest.mark.parametrize("date_1904", [False, True])
def test_a_date_cell_gives_no_more_than_it_shows(date_1904):
    formats = ["dd/mm/yyyy", "m/d/yy h:mm", "mmm-yy", "d-mmm", '[$-40C]yyyy" (date)"']
    rows = [["page", "date"], *(["p", (date(1905, 3, 1), shown)] for shown in formats)]
    found = column("date", workbook({"a": rows}, date_1904=date_1904))
    assert found == ["1905-03-01", "1905-03-01", "1905-03", "XXXX-03-01", "1905"]


def test_libreoffice_and_excel_count_early_1900_differently():
    excel = workbook({"a": [["page", "date"], ["p", (16, "yyyy-mm-dd")], ["p", (-54744, "d/m/y")]]})
    calc = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(excel)) as old, zipfile.ZipFile(calc, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"Microsoft Excel", b"LibreOffice/7.4"))
    assert column("date", excel)[0] == "1900-01-16"
    assert column("date", calc.getvalue()) == ["1900-01-15", "1750-02-10"]


def test_a_column_of_day_numbers_is_dates_and_a_column_of_years_is_not():
    days = column("date", "page,date\np,1154\np,4116.0\np,3000\np,1905\n")
    assert days == ["1903-02-27", "1911-04-08", "1908-03-18", "1905-03-19"]
    assert column("date", "page,date\np,1903\np,1904.0\np,1905\n") == ["1903", "1904", "1905"]


def test_an_age_in_twelfths_is_restored():
    cells = [(date(2024, 3, 12), "d-mmm"), (date(2024, 12, 3), "dd/mm/yyyy"), (0.25, "# ??/12")]
    rows = [["page", "age"], *(["p", cell] for cell in cells)]
    assert column("age", workbook({"a": rows}), CENSUS) == ["3/12"] * 3
    text = 'page;age\np;12-Mar\np;03-déc\np;Mar-12\np;12/03/2024\np;\t3/12\np;="3/12"\n'
    assert column("age", text, CENSUS) == ["3/12"] * 6
    assert column("age", "page,age\np,12.0\np,1.20E+01\np,3 mos\n", CENSUS) == ["12", "12", "3 mos"]


def test_titles_merged_cells_empty_rows_and_other_sheets():
    rows = [
        ["Births"],
        [],
        ["Page", "Nom", "Prénoms"],
        [(12, "0000"), "Roux", "Anne"],
        ["", "", "Luc"],
    ]
    rows += [[], [13.0, "Vial", "Jean", None, "a note"]]
    sheets = {"About": [["By the society"]], "Old": [["page", "surname"], [1, "X"]], "1903": rows}
    index = parse_index(workbook(sheets, ["A1:C1", "A4:A5", "B4:B5"], ["Old"]), TABLE)
    assert {page: [row.values["surname"] for row in rows] for page, rows in index.items()} == {
        "0012": ["Roux", "Roux"],
        "13": ["Vial"],
    }


def test_a_page_may_be_named_once_above_its_rows():
    index = parse_index("page,surname\na,A\n,B\nb,C\n".encode("utf-16"), TABLE)
    assert {page: len(rows) for page, rows in index.items()} == {"a": 2, "b": 1}


def test_names_and_dates_are_parted_and_joined():
    text = "Image;Name\np;de la Tour, Anne Marie\np;Anne Marie LE ROUX\n"
    assert column("surname", text) == ["de la Tour", "LE ROUX"]
    assert column("given_names", text) == ["Anne Marie"] * 2
    mexico = load_template("mx-census-1930")
    assert column("name", "page,Last name,First name\np,Ruiz,Ana\n", mexico) == ["Ana Ruiz"]
    parts = "page,day,month,year\np,8,4,1911\np,,avril,1911\np,8,,1911\np,8,4,\n"
    assert column("date", parts) == ["1911-04-08", "1911-04", "1911-XX-08", "XXXX-04-08"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("page,age\np,2-Jan\n", "line 2: `2-Jan` is a date that a spreadsheet made"),
        ("page,surname\np,#NAME?\n", "spreadsheet's error"),
        ("page,name\np,John Smith III\n", "does not show its surname"),
        (b"\xd0\xcf\x11\xe0", "XLS"),
        (workbook({n: [["page", "age"], ["p", n]] for n in "12"}), "on an earlier sheet too"),
        (workbook({"a": [["page", "age"]] * 60}), "over 100 cells"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "",
)
def test_what_cannot_be_undone_is_refused(content, cause, monkeypatch):
    monkeypatch.setattr(workbooks, "MOST_CELLS", 100)
    with pytest.raises(InputError, match=cause):
        column("age", content, CENSUS)


def test_page_names_are_paired_only_where_there_is_no_doubt():
    pages = ["a/0012", "a/7", "b/7", "P3", "05", "5", "c/9"]
    assert pair_names(["12", "7", "b/07", "p3", "5", "d/9"], pages) == {
        "12": "a/0012",
        "b/07": "b/7",
        "p3": "P3",
        "5": "5",
    }


def test_a_name_list_is_found_among_a_workbooks_sheets():
    content = workbook({"Places": [["Lyon"]], "b": [["Surname", "Count"], ["ROUX", 12.0]]})
    assert read_name_list(io.BytesIO(content), "surname").counts == {"Roux": 12}
    assert read_name_list(io.BytesIO(content), "place").counts == {"Lyon": 1}
    with pytest.raises(InputError, match="several sheets"):
        read_name_list(io.BytesIO(content), "given_names")
