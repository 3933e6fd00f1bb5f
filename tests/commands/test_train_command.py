"""`train` and `index --adapt` on the sample register, for a few steps each."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

import recognition
from archive.commands import adapting as command
from recognition.formats.index_csv import read_index
from recognition.model import CALIBRATION, SHIPPED, load_model
from recognition.networks import load_network
from recognition.template_files import load_template
from recognition.training.reader import error_rate
from recognition.training.shards import read_shards
from recognition.training.teaching import adapting

SAMPLES = Path(recognition.__file__).with_name("samples")
PAGE, INDEX = SAMPLES / "synthetic-1.jpg", SAMPLES / "index.csv"
TEMPLATE = ("--template", "fr-tables-decennales")
A_FEW_NAMES = 12  # in points of WWER, on a page of 14 rows


@pytest.fixture
def wwer(kinscribe, tmp_path):
    """Indexes a sample page, and gives its error and the command's messages."""
    records, truth = tmp_path / "records.csv", tmp_path / "truth.csv"
    header, *rows = INDEX.read_text("utf-8").splitlines()

    def measure(scan, *options):
        result = kinscribe("index", scan, *TEMPLATE, *options, "-o", records)
        assert result.exit_code == 0
        truth.write_text(
            "\n".join([header, *(r for r in rows if r.startswith(scan.stem))]), "utf-8"
        )
        score = kinscribe("score", records, truth, *TEMPLATE, "--json")
        return json.loads(score.stdout)["overall"]["wwer"]["percent"], result.stderr

    return measure


@pytest.fixture(scope="module")
def taught(kinscribe, tmp_path_factory):
    """From a page whose surnames all start with B."""
    folder = tmp_path_factory.mktemp("model")
    result = kinscribe("train", PAGE, *TEMPLATE, "--index", INDEX, "--effort", 0.1, "-o", folder)
    assert result.exit_code == 0
    return folder, result


@pytest.fixture(scope="module")
def calibrated(kinscribe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    scans = SAMPLES.glob("*.jpg")
    result = kinscribe("train", *scans, *TEMPLATE, "--index", INDEX, "--effort", 0.02, "-o", folder)
    assert "accept sure readings of: surname, given_names, date" in result.stdout
    return folder


@pytest.fixture
def accepted(kinscribe, tmp_path):
    """The share of a sample page's fields that are not in `needs_review`."""

    def measure(model, *options):
        records = tmp_path / "records.csv"
        kinscribe("index", PAGE, *TEMPLATE, "--model", model, *options, "-o", records)
        rows = read_index(records, load_template(TEMPLATE[1]))[PAGE.stem]
        return 1 - sum(len(row.needs_review) for row in rows) / sum(len(r.values) for r in rows)

    return measure


def test_a_calibrated_model_accepts_as_much_as_the_target_allows(calibrated, accepted):
    assert accepted(calibrated) > 0.5
    assert accepted(calibrated, "--target-error", 0) == 0


def test_one_page_is_no_evidence(taught, accepted):
    assert "always in `needs_review`: surname, given_names, date" in taught[1].stdout
    assert accepted(taught[0], "--target-error", 50) == 0


def test_the_calibration_of_other_weights_accepts_nothing(taught, calibrated, accepted, tmp_path):
    model = shutil.copytree(taught[0], tmp_path / "model")
    shutil.copyfile(calibrated / CALIBRATION, model / CALIBRATION)
    assert accepted(model) == 0


def test_a_damaged_calibration_is_named(kinscribe, calibrated, tmp_path):
    model = shutil.copytree(calibrated, tmp_path / "model")
    (model / CALIBRATION).write_text('{"format": 1, "model": "", "fits": {}}')
    result = kinscribe("index", PAGE, *TEMPLATE, "--model", model, "-o", tmp_path / "records.csv")
    assert (result.exit_code, "calibration.json is damaged" in result.stderr) == (1, True)


def test_pages_that_a_model_has_learnt_cannot_judge_it(kinscribe, taught, tmp_path):
    options = ("--index", INDEX, "--model", taught[0], "-o", tmp_path)
    result = kinscribe("train", PAGE, *TEMPLATE, *options)
    assert (result.exit_code, "has learnt from all of these" in result.stderr) == (1, True)


def test_an_index_teaches_a_model_and_the_held_back_error_is_reported(taught):
    folder, result = taught
    before, after = map(int, re.findall(r"(\d+) (?:before|after)", result.stdout))
    # On so few lines one letter decides it, and the shipped reader may have none wrong.
    helped = "did not help" not in result.stdout
    assert helped == (after < before)
    old, new = (load_network(f, "reader").parameters() for f in (SHIPPED, folder))
    assert all(a.equal(b) for a, b in zip(old, new, strict=True)) != helped
    assert "beauvallet" in load_model(folder).vocabulary.counts("taught.surname")


def test_a_taught_model_reads_surnames_with_another_initial(taught, wwer):
    other = SAMPLES / "synthetic-3.jpg"
    assert wwer(other, "--model", taught[0])[0] < wwer(other)[0] + A_FEW_NAMES


def test_teaching_does_not_forget_other_hands_or_capitals_that_it_was_not_shown(taught):
    lines = [s for s in read_shards(SHIPPED, "replay") if s.text.startswith(tuple("KQWXYZ"))][:60]
    before, after = (error_rate(load_network(f, "reader"), lines) for f in (SHIPPED, taught[0]))
    assert after < before + 2


def test_plain_text_teaches_a_model_and_pages_without_any_are_named(kinscribe, tmp_path):
    assert kinscribe("transcribe", PAGE, "-o", tmp_path / "truth").exit_code == 0
    scans = (PAGE, SAMPLES / "synthetic-2.jpg")
    options = ("--truth", tmp_path / "truth", "--effort", 0.01, "-o", tmp_path / "model")
    result = kinscribe("train", *scans, *options)
    assert result.exit_code == 0
    assert "Left out, having no truth: synthetic-2" in result.stderr
    assert load_model(tmp_path / "model").vocabulary.counts("taught.words")


def test_the_index_of_other_pages_is_refused_and_an_old_model_is_kept(kinscribe, taught, tmp_path):
    shutil.copytree(taught[0], tmp_path / "model")
    scan = shutil.copyfile(PAGE, tmp_path / "synthetic-3.jpg")
    result = kinscribe("train", scan, *TEMPLATE, "--index", INDEX, "-o", tmp_path / "model")
    assert (result.exit_code, "Check that the text is of" in result.stderr) == (1, True)
    assert load_model(tmp_path / "model").version == load_model(taught[0]).version


@pytest.mark.parametrize("truth", [(), ("--index", INDEX), ("--index", INDEX, "--truth", SAMPLES)])
def test_one_kind_of_truth_is_needed(kinscribe, truth, tmp_path):
    assert kinscribe("train", PAGE, *truth, "-o", tmp_path).exit_code == 2


def test_a_batch_is_adapted_to_by_default_only_if_it_is_large(wwer, monkeypatch):
    plain, messages = wwer(PAGE)
    assert "Not adapting" in messages
    monkeypatch.setattr(command, "FEWEST_PAGES", 1)
    monkeypatch.setattr(adapting, "FEWEST_LABELS", 10)
    monkeypatch.setattr(adapting, "ROUNDS", [replace(adapting.ROUNDS[0], steps=3)])
    assert "Adapted to" not in wwer(PAGE, "--no-adapt")[1]
    error, messages = wwer(PAGE)
    assert "Adapted to this hand" in messages
    assert error < plain + A_FEW_NAMES


def test_a_batch_with_nothing_sure_in_it_is_read_as_it_is(kinscribe, tmp_path):
    Image.new("L", (600, 800), 235).save(tmp_path / "blank.png")
    result = kinscribe("index", tmp_path, *TEMPLATE, "--adapt", "-o", tmp_path / "records.csv")
    assert (result.exit_code, "Not adapted: too little" in result.stderr) == (0, True)
