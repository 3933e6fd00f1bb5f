"""What is taken as a label from an index, from a transcript, and from the reading alone."""

from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import recognition
from archive.commands import main
from recognition.errors import InputError
from recognition.formats.index_csv import IndexRow, read_index
from recognition.handwriting.lattice import Lattice
from recognition.images import open_grey
from recognition.model import load_model
from recognition.pipeline import process_page
from recognition.results import (
    Box,
    Entry,
    FieldReading,
    Layout,
    Line,
    LineReading,
    PageReading,
    PageResult,
    Record,
)
from recognition.template_files import load_template
from recognition.text import fold
from recognition.training.teaching.from_answers import keyed_labels
from recognition.training.teaching.from_index import keyed_rows
from recognition.training.teaching.from_readings import Judge
from recognition.training.teaching.from_transcript import Piece, read_transcript, transcript_labels

SAMPLE = Path(recognition.__file__).with_name("samples") / "synthetic-1.jpg"
TEMPLATE = load_template("fr-tables-decennales")
ROWS = read_index(SAMPLE.with_name("index.csv"), TEMPLATE)[SAMPLE.stem]
NAMES = [f"{row.values['surname']} {row.values['given_names']}" for row in ROWS]


@pytest.fixture(scope="module")
def page():
    return process_page(open_grey(SAMPLE), load_model(), TEMPLATE)


def texts(labels):
    return [label.text for label in labels]


def index_labels(page, index, template):
    return keyed_labels(page, keyed_rows(page.records, index, template), template)


def changed(row, **values):
    return replace(row, values=row.values | values)


def line_at(number):
    y = 50 * number + 30
    return Line(((0, y), (400, y)), 40, Box(0, y - 30, 400, 40))


def packed(text):
    return Lattice.of_text(text, [0.9] * len(text), 0, 400).pack()


def page_reading(*lines):
    layout = Layout(400, 400, lines=tuple(map(line_at, range(len(lines)))))
    return PageResult(layout, PageReading("", tuple(LineReading((), 1, packed(t)) for t in lines)))


def test_an_index_labels_each_cell_as_the_clerk_wrote_it(page):
    found = texts(index_labels(page, ROWS, TEMPLATE))
    assert found[::2] == NAMES
    assert fold(found[1]) == "22 juin 1898"


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, len(ROWS) - 1), unique=True, max_size=5))
def test_any_part_of_an_index_in_any_order_labels_its_own_rows(page, kept):
    found = index_labels(page, [ROWS[n] for n in kept], TEMPLATE)
    assert texts(found)[::2] == [NAMES[n] for n in sorted(kept)]


def test_names_keyed_in_capitals_are_learnt_as_names(page):
    row = changed(ROWS[1], surname="BEAUVAIS")
    assert texts(index_labels(page, [row], TEMPLATE))[0] == "Beauvais Marcelle"


@pytest.mark.parametrize(
    "row", [replace(ROWS[1], unsure=frozenset({"surname"})), changed(ROWS[1], surname="Beau?ais")]
)
def test_an_unsure_cell_is_cut_out_of_its_line(page, row):
    label = index_labels(page, [row], TEMPLATE)[0]
    assert label.text == "Marcelle"
    assert label.between[0] > page.records[1].fields["surname"].box.x + 100


def test_a_value_that_is_not_on_the_page_is_dropped(page):
    row = changed(ROWS[1], given_names="Marcelle Joséphine Victoire")
    assert list(map(fold, texts(index_labels(page, [row], TEMPLATE)))) == ["8 novembre 1897"]


def test_a_form_is_labelled_entry_by_entry():
    template = load_template("us-draft-card-1917")
    read = {"name": "Jahn Smilh", "occupation": "Tarmer"}
    entries = tuple(Entry(name, line_at(n).box, (line_at(n),)) for n, name in enumerate(read))
    blank, box = {field.id: "" for field in template.enabled_fields}, Box(0, 0, 400, 400)
    record = Record({k: FieldReading(v, v, 1, box) for k, v in (blank | read).items()}, box)
    reading = PageReading("", (), tuple(map(packed, read.values())))
    page = PageResult(Layout(400, 400, entries=entries), reading, (record,))
    row = IndexRow(blank | {"name": "John Smith", "occupation": "Farmer"})
    assert texts(index_labels(page, [row], template)) == ["John Smith", "Farmer"]


@pytest.mark.parametrize("kind", ["txt", "json", "page", "alto"])
def test_each_format_of_transcript_gives_its_own_text_to_the_lines(page, kind, tmp_path):
    options = ["--template", "fr-tables-decennales", "--format", kind, "-o", str(tmp_path)]
    assert CliRunner().invoke(main, ["transcribe", str(SAMPLE), *options]).exit_code == 0
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes().replace(b"elle", b"ekke"))
    found = texts(transcript_labels(page, read_transcript(file, page.layout.width)))
    assert len(found) >= 2 * len(ROWS)
    assert any(text.endswith("ekke") for text in found)


def test_boxed_words_may_come_in_any_order(page, tmp_path):
    words = [word for line in page.reading.lines for word in line.words]
    listing = [{"text": word.text, "bounding_box": word.box} for word in reversed(words)]
    (tmp_path / "1.json").write_bytes(msgspec.json.encode(listing))
    pieces = read_transcript(tmp_path / "1.json", page.layout.width)
    assert len(list(transcript_labels(page, pieces))) >= 2 * len(ROWS)


def test_a_transcript_needs_neither_the_line_breaks_nor_every_line():
    page = page_reading("unless by partieu-", "lar orders from me", "Sit", "yon are to send")
    found = transcript_labels(page, [Piece("unless by particular Orders from me. You are to send")])
    assert texts(found) == ["unless by particu-", "lar Orders from me.", "You are to send"]


def test_lines_that_the_transcript_shortens_or_brackets_are_dropped():
    page = page_reading("a barrel of good flints", "with the arms", "to Winchester")
    found = transcript_labels(page, [Piece("a barrel of flints with the [arms] to Winchester")])
    assert texts(found) == ["to Winchester"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [("1.txt", "été".encode("cp1252"), "not UTF-8"), ("1.json", b"{}", "not word JSON")],
)
def test_a_transcript_that_cannot_be_read_says_why(name, content, reason, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=reason):
        read_transcript(tmp_path / name, 1000)


def test_with_no_truth_only_words_with_support_become_labels(page):
    judge = Judge(TEMPLATE, load_model().vocabulary)
    words = fold(" ".join(texts(judge.labels(page)))).split()
    assert {"marcelle", "novembre"} <= set(words)
    assert "barrilliet" not in words
