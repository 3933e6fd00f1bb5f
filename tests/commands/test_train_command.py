"""`train` and `index --adapt` on the sample register, for a few steps each."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

import recognition
from archive.commands import adapting as command
from archive.commands import main
from recognition.model import SHIPPED, load_model
from recognition.networks import load_network
from recognition.training.reader import error_rate
from recognition.training.shards import read_shards
from recognition.training.teaching import adapting

SAMPLES = Path(recognition.__file__).with_name("samples")
PAGE, INDEX = SAMPLES / "synthetic-1.jpg", SAMPLES / "index.csv"
TEMPLATE = ("--template", "fr-tables-decennales")


def kinscribe(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def wwer(scan, folder, *options):
    result = kinscribe("index", scan, *TEMPLATE, *options, "-o", folder / "records.csv")
    assert result.exit_code == 0
    header, *rows = INDEX.read_text("utf-8").splitlines()
    truth = [header, *(row for row in rows if row.startswith(scan.stem))]
    (folder / "truth.csv").write_text("\n".join(truth), "utf-8")
    score = kinscribe("score", folder / "records.csv", folder / "truth.csv", *TEMPLATE, "--json")
    return json.loads(score.stdout)["overall"]["wwer"]["percent"], result.stderr


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """From a page whose surnames all start with B."""
    folder = tmp_path_factory.mktemp("model")
    result = kinscribe("train", PAGE, *TEMPLATE, "--index", INDEX, "--effort", 0.1, "-o", folder)
    assert result.exit_code == 0
    return folder, result


def test_an_index_teaches_a_model_and_the_held_back_error_is_reported(taught):
    folder, result = taught
    assert "% before, " in result.stdout
    assert "did not help" not in result.stdout
    assert load_model(folder).version != load_model().version
    assert "beauvallet" in load_model(folder).vocabulary.counts("taught.surname")


def test_a_taught_model_reads_surnames_with_another_initial(taught, tmp_path):
    assert wwer(SAMPLES / "synthetic-3.jpg", tmp_path, "--model", taught[0])[0] < 15


def test_teaching_does_not_forget_other_hands_or_capitals_that_it_was_not_shown(taught):
    lines = [s for s in read_shards(SHIPPED, "replay") if s.text[0] in "KQWXYZ"][:60]
    before, after = (error_rate(load_network(f, "reader"), lines) for f in (SHIPPED, taught[0]))
    assert after < before + 2


def test_plain_text_teaches_a_model_and_pages_without_any_are_named(tmp_path):
    assert kinscribe("transcribe", PAGE, "-o", tmp_path / "truth").exit_code == 0
    scans = (PAGE, SAMPLES / "synthetic-2.jpg")
    options = ("--truth", tmp_path / "truth", "--effort", 0.01, "-o", tmp_path / "model")
    result = kinscribe("train", *scans, *options)
    assert result.exit_code == 0
    assert "Left out, having no truth: synthetic-2" in result.stderr
    assert load_model(tmp_path / "model").vocabulary.counts("taught.words")


def test_the_index_of_other_pages_is_refused_and_an_old_model_is_kept(taught, tmp_path):
    shutil.copytree(taught[0], tmp_path / "model")
    scan = shutil.copyfile(PAGE, tmp_path / "synthetic-3.jpg")
    result = kinscribe("train", scan, *TEMPLATE, "--index", INDEX, "-o", tmp_path / "model")
    assert (result.exit_code, "check that the truth is for" in result.stderr) == (1, True)
    assert load_model(tmp_path / "model").version == load_model(taught[0]).version


@pytest.mark.parametrize("truth", [(), ("--index", INDEX), ("--index", INDEX, "--truth", SAMPLES)])
def test_one_kind_of_truth_is_needed(truth, tmp_path):
    assert kinscribe("train", PAGE, *truth, "-o", tmp_path).exit_code == 2


def test_a_batch_is_adapted_to_by_default_only_if_it_is_large(tmp_path, monkeypatch):
    assert "Not adapting" in wwer(PAGE, tmp_path)[1]
    monkeypatch.setattr(command, "FEWEST_PAGES", 1)
    monkeypatch.setattr(adapting, "FEWEST_LABELS", 10)
    monkeypatch.setattr(adapting, "ROUNDS", [replace(adapting.ROUNDS[0], steps=3)])
    assert "Adapted to" not in wwer(PAGE, tmp_path, "--no-adapt")[1]
    error, messages = wwer(PAGE, tmp_path)
    assert "Adapted to this hand" in messages
    assert error < 15


def test_a_batch_with_nothing_sure_in_it_is_read_as_it_is(tmp_path):
    Image.new("L", (600, 800), 235).save(tmp_path / "blank.png")
    result = kinscribe("index", tmp_path, *TEMPLATE, "--adapt", "-o", tmp_path / "records.csv")
    assert (result.exit_code, "Not adapted: too little" in result.stderr) == (0, True)
