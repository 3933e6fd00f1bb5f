"""`index` and `transcribe` with the shipped model. Nothing here depends on an exact reading."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from lxml import etree
from PIL import Image

import recognition

SAMPLE = min(Path(recognition.__file__).with_name("samples").glob("*.jpg"))
TEMPLATE = ("--template", "fr-tables-decennales")


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "scans/été").mkdir(parents=True)
    shutil.copyfile(SAMPLE, tmp_path / "scans/été/1.jpg")
    return tmp_path / "scans"


def test_index_writes_numbered_rows_that_score_can_read(kinscribe, tmp_path):
    output = tmp_path / "new/records.csv"
    assert kinscribe("index", SAMPLE, *TEMPLATE, "-o", output).exit_code == 0
    rows = rows_of(output)
    assert list(rows[0]) == ["page", "row", "surname", "given_names", "date", "needs_review"]
    assert [(row["page"], int(row["row"])) for row in rows] == [
        (SAMPLE.stem, number + 1) for number in range(len(rows))
    ]
    result = kinscribe("score", output, SAMPLE.with_name("index.csv"), *TEMPLATE, "--json")
    assert json.loads(result.stdout)["fields"]["date"]["right"]["count"] > 0


def test_index_takes_lists_and_names_a_bad_one(kinscribe, tmp_path):
    names, output = tmp_path / "names.csv", tmp_path / "records.csv"
    names.write_text("Nom;Nombre\nROUX;12\nVial;3\n", "utf-8")
    command = ("index", SAMPLE, *TEMPLATE, "-o", output, "--list")

    assert "KIND is one of" in kinscribe(*command, names).output
    assert "No such file" in kinscribe(*command, f"place={tmp_path / 'gone'}").output
    assert not output.exists()
    assert "2 name(s), 1 row(s) passed over" in kinscribe(*command, f"surname={names}").output
    assert rows_of(output)


def test_bad_files_are_named_and_the_rest_is_done(kinscribe, scans, tmp_path):
    (scans / "0.jpg").write_bytes(SAMPLE.read_bytes()[:5000])
    (scans / "notes.txt").write_text("no image")
    (scans / "Thumbs.db").write_text("litter")
    result = kinscribe("index", scans, *TEMPLATE, "-o", tmp_path / "records.csv")
    assert result.exit_code == 1
    assert "0.jpg (page 0): it is damaged or cut short" in result.stderr
    assert "notes.txt: it is not a JPEG" in result.stderr
    assert "Thumbs.db" not in result.stderr
    assert {row["page"] for row in rows_of(tmp_path / "records.csv")} == {"été/1"}


@pytest.mark.parametrize("length", [0, 5000])
def test_a_run_that_reads_nothing_keeps_the_old_index(kinscribe, tmp_path, length):
    (tmp_path / "1.jpg").write_bytes(SAMPLE.read_bytes()[:length])
    (tmp_path / "records.csv").write_text("old")
    result = kinscribe("index", tmp_path / "1.jpg", *TEMPLATE, "-o", tmp_path / "records.csv")
    assert result.exit_code == 1
    assert (tmp_path / "records.csv").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_a_blank_page_is_named_and_an_old_index_beside_it_is_no_bad_file(kinscribe, tmp_path):
    Image.new("L", (600, 800), 235).save(tmp_path / "blank.png")
    (tmp_path / "records.csv").write_text("old")
    result = kinscribe("index", tmp_path, *TEMPLATE, "-o", tmp_path / "records.csv")
    assert result.exit_code == 0
    assert "No records were found on: blank" in result.stderr
    assert (tmp_path / "records.csv").read_text().startswith("page,row,")
    assert rows_of(tmp_path / "records.csv") == []


def test_the_output_cannot_overwrite_a_scan(kinscribe, scans):
    result = kinscribe("index", scans, *TEMPLATE, "-o", scans / "été/1.jpg")
    assert (result.exit_code, "would overwrite" in result.stderr) == (1, True)
    assert (scans / "été/1.jpg").read_bytes() == SAMPLE.read_bytes()


def test_a_model_that_is_not_there_is_an_error(kinscribe, scans, tmp_path):
    result = kinscribe("transcribe", scans, "--model", tmp_path / "gone", "-o", tmp_path / "out")
    assert (result.exit_code, "no such folder" in result.stderr) == (1, True)
    assert not (tmp_path / "out").exists()


def test_every_format_holds_the_same_words(kinscribe, scans, tmp_path):
    for kind in ("txt", "json", "page", "alto"):
        result = kinscribe("transcribe", scans, *TEMPLATE, "--format", kind, "-o", tmp_path / kind)
        assert result.exit_code == 0
    words = (tmp_path / "txt/été/1.txt").read_text("utf-8").split()
    found = json.loads((tmp_path / "json/été/1.json").read_bytes())
    page, alto = (
        etree.fromstring((tmp_path / kind / "été/1.xml").read_bytes()) for kind in ("page", "alto")
    )
    assert len(words) > 10
    assert [word["text"] for word in found] == words
    assert [word.get("CONTENT") for word in alto.iterfind(".//{*}String")] == words
    in_page = [word.findtext(".//{*}Unicode") for word in page.iterfind(".//{*}Word")]
    assert sorted(in_page) == sorted(words)
    assert page.find(".//{*}TableCellRole") is not None
