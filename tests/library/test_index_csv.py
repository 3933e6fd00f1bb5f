import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.errors import InputError
from recognition.formats.index_csv import index_columns, index_row, read_index, record_rows
from recognition.formats.spreadsheets import csv_lines
from recognition.results import Box, FieldReading, Record
from recognition.template_files import load_template

TEMPLATE = load_template("fr-tables-decennales")
HEADER = "page,row,surname,given_names,date,unsure\n"
PLAIN = HEADER + "p1,1,Noël,Aimée Rose,1905-02-28,\np1,2,Roux,Luc,1911-04-08,surname\n"
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "index.csv"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read_index(path, TEMPLATE)

    return read


def dates_of(read, *written):
    rows = read("page;date\n" + "".join(f"p;{date}\n" for date in written))["p"]
    return [row.values["date"] for row in rows]


def test_rows_come_by_page_with_their_unsure_cells(read):
    first, second = read(PLAIN)["p1"]
    assert first.values == {"surname": "Noël", "given_names": "Aimée Rose", "date": "1905-02-28"}
    assert (first.unsure, second.unsure) == (set(), {"surname"})


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", " , "),
        PLAIN.replace("\n", "\r"),
        "\ufeff" + PLAIN.replace("\n", "\r\n\r\n"),
        PLAIN + "Total,3,,,2,\n",
        "sep=;\n" + PLAIN.replace(",", ";"),
        'Births, "Lyon\n,,,\n' + PLAIN + ",,,,,\n" + HEADER,
        PLAIN.replace(HEADER, '"Page",ROW,Surname,Given names,Date of the act,Unsure\n'),
        PLAIN.replace("p1,", "p1.JPG,").replace(",\n", "\n"),
        PLAIN.replace("1905-02-28", "28 février 1905").replace("1911-04-08", "8 avril 1911"),
        "".join(PLAIN.splitlines(keepends=True)[line] for line in (0, 2, 1)),
    ],
)
def test_files_are_read_as_people_save_them(read, text):
    assert read(text) == read(PLAIN)


def test_a_missing_column_is_unsure_and_an_extra_one_is_ignored(read):
    [row] = read("record_id,page,surname,machine_only\n7,vol\\p1,Roux,surname\n")["vol/p1"]
    assert row.values["date"] == ""
    assert row.unsure == row.absent == {"given_names", "date"}
    assert row.machine_only == {"surname"}


def test_a_page_listed_without_records_has_no_rows(read):
    assert read(HEADER + "blank,,,,,\n") == {"blank": []}


def test_a_row_without_a_number_stays_under_the_one_above(read):
    rows = read("page,row,surname\np,10,C\np,9,A\np,,B\n")["p"]
    assert [row.values["surname"] for row in rows] == ["A", "B", "C"]


def test_one_date_settles_the_order_of_the_others(read):
    assert dates_of(read, "08/04/1911", "28.2.1905") == ["1911-04-08", "1905-02-28"]
    assert dates_of(read, "4/8/1911", "2/28/1905") == ["1911-04-08", "1905-02-28"]


def test_partial_dates_stay_partial(read):
    assert dates_of(read, "18XX", "1911-04", "16 août 18__") == ["18XX", "1911-04", "18XX-08-16"]


def test_a_date_that_nobody_could_read_is_unsure(read):
    rows = read(HEADER + "p,1,A,B,illisible,\np,2,A,B,31 juin 1900,date\n")["p"]
    assert [row.unsure for row in rows] == [{"date"}, {"date"}]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("p,1,A,B,08/04/1911,", "line 2: `08/04/1911` could be day first or month first"),
        ("p,1,A,B,28/2/1905,\np,2,A,B,2/28/1905,\np,3,A,B,1/2/1905,", "line 4: .* day first"),
        ("p,1,A,B,28/02/05,", "which century"),
        ("p,1,A,B,1154,", "not in the template's years"),
        ("p,1,A,B,31 juin 1900,", "not a date"),
        ("p,1,A,B,,\np,2,A,B,,\n,3,A,B,,", "line 4: its `page` is empty"),
        ("p,1,A,B,,\np,1,C,D,,", "already has a row 1"),
        ("p,#REF!,A,B,,", "`row` must be a number"),
        ("p,1,A,B,,yes", "`unsure` must name fields"),
        ("p,1,A,Anne,Marie,1900,date", "more cells than the header"),
        ('p,1,",B,,\np,2,A,B,,', "line 2: check its quotation marks"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_cause(read, rows, cause):
    with pytest.raises(InputError, match=cause):
        read(HEADER + rows)


def test_files_that_are_no_index_are_refused(read):
    with pytest.raises(InputError, match="index.csv: it has no header"):
        read("nom,prénom\nRoux,Luc\n")
    with pytest.raises(InputError, match="two of its columns are headed `date`"):
        read("page,date,Date of the act\n")
    with pytest.raises(InputError, match="CSV UTF-8"):
        read(PLAIN, "cp1252")


def test_formulas_are_marked_as_text_and_numbers_are_not():
    cells = ["-do-", "=1+1", "+son", "@home", " =1", "-5", "d'Arc"]
    text = "".join(csv_lines(["cell"], [{"cell": cell} for cell in cells]))
    marked = ["'-do-", "'=1+1", "'+son", "'@home", "' =1", "-5", "d'Arc"]
    assert [row["cell"] for row in csv.DictReader(io.StringIO(text))] == marked


def test_rows_have_every_column():
    text = "".join(csv_lines(["a", "b"], [{"b": "Σοφία"}, {"a": "مريم"}]))
    assert text == "a,b\r\n,Σοφία\r\nمريم,\r\n"


def test_needs_review_names_what_was_not_accepted():
    box = Box(0, 0, 1, 1)
    fields = {
        "surname": FieldReading("id", "Roux", 0.5, box),
        "date": FieldReading("1 mai 1903", "1903-05-01", 1, box, accepted=True),
    }
    rows = list(record_rows("p", [Record(fields, box), Record(fields, box, unexplained=True)]))
    assert [(row["row"], row["surname"], row["needs_review"]) for row in rows] == [
        (1, "Roux", "surname"),
        (2, "Roux", "surname|date"),
    ]


@quick
@given(st.lists(st.text("'\"=-+@,;|\n\t é5Σ", max_size=6), max_size=12), st.booleans())
def test_what_is_written_is_read_back(read, names, bom):
    rows = [index_row("-p", n, {"surname": name}, ["date"]) for n, name in enumerate(names, 1)]
    index = read("\ufeff" * bom + "".join(csv_lines(index_columns(TEMPLATE), rows)))
    assert [(row.values["surname"], row.needs_review) for row in index.get("-p", [])] == [
        (" ".join(name.split()), {"date"}) for name in names
    ]


@quick
@given(st.text('p1203/-X,,,"\n\r\0²', max_size=40))
def test_any_text_gives_whole_rows_or_a_message_with_its_line(read, body):
    try:
        index = read("page,date,row\n" + body)
    except InputError as error:
        assert ": line " in str(error)
    else:
        assert all(len(row.values) == 3 for rows in index.values() for row in rows)
