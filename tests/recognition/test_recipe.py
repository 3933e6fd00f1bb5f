import json
import shutil

import numpy as np
import pytest
from rapidfuzz import fuzz

from recognition import pipeline
from recognition.formats.transcripts import FORMATS
from recognition.images import open_grey
from recognition.model import SHIPPED, load_model, seal
from recognition.training import recipe
from recognition.training.augment import plain
from recognition.training.census import labelled_sheets
from recognition.training.export import export
from recognition.training.extract import extract
from recognition.training.shards import by_set, read_shards, write_shards
from recognition.training.sources import sources_in

SAMPLE = SHIPPED.with_name("samples") / "synthetic-1.jpg"


@pytest.fixture(scope="module")
def page():
    return pipeline.process_page(open_grey(SAMPLE, 0), load_model())


def packed_set(work, page, kind):
    folder = work / "sets" / "letters"
    folder.mkdir(parents=True)
    shutil.copyfile(SAMPLE, folder / SAMPLE.name)
    (folder / f"{SAMPLE.stem}.xml").write_text(FORMATS[kind].write(page, SAMPLE.name), "utf-8")
    extract(*sources_in(work / "sets"), work / "sets", work / "packed")
    return read_shards(work / "packed" / "lines" / "train")


@pytest.mark.parametrize("kind", ["page", "alto"])
def test_a_folder_of_transcribed_pages_becomes_lines(tmp_path, page, kind):
    texts = [sample.text for sample in packed_set(tmp_path, page, kind)]
    assert len(texts) > 25
    assert set(texts) <= {line.text for line in page.reading.lines}


def test_a_run_resumes_and_its_export_still_reads(tmp_path, page):
    samples = packed_set(tmp_path, page, "page")
    write_shards(read_shards(SHIPPED, "replay")[:200], tmp_path / "packed/lines/synthetic", "fonts")
    for minutes in (0.001, 0.1):
        recipe.train(tmp_path, "reader", minutes, scratch=False)
    first, second = map(json.loads, (tmp_path / "reader/curve.jsonl").read_text().splitlines())
    assert 0 < first["steps"] < second["steps"]
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    inks = [plain(sample.ink()) / np.float32(255) for sample in samples]
    export(recipe.trained(tmp_path, "reader"), folder, "reader", inks)
    seal(folder)
    model = load_model(folder)
    again = pipeline.process_page(open_grey(SAMPLE, 0), model)
    before, after = (" ".join(line.text for line in p.reading.lines) for p in (page, again))
    assert model.version != load_model().version
    assert fuzz.ratio(before, after) > 80


def test_sheets_with_odd_or_like_names_keep_their_own_shards(tmp_path):
    lines = read_shards(SHIPPED, "replay")[:3]
    sheets = {name: [line] for name, line in zip(["a.2", "a", "a [1]"], lines, strict=True)}
    for name, samples in sheets.items():
        write_shards(samples, tmp_path, name)
    assert by_set(tmp_path) == sheets


def test_every_labelled_sheet_has_a_cell_for_each_line_and_labelled_column():
    sheets = labelled_sheets().values()
    assert any(sheet.held_out for sheet in sheets)
    for sheet in sheets:
        assert len(sheet.cells) == sheet.lines == sheet.template.lines
