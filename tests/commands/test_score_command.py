import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from archive.commands import main

TRUTH = "page,surname,date\np1,Roux,1905-02-28\np1,Vial,1911-12-04\n"


@pytest.fixture
def score(tmp_path):
    def score(records, *options, truth=TRUTH, template="fr-tables-decennales"):
        files = [tmp_path / "records.csv", tmp_path / "truth.csv"]
        for file, text in zip(files, (records, truth), strict=True):
            file.write_text(text, "utf-8")
        arguments = ["score", *map(str, files), "--template", template, *options]
        return CliRunner().invoke(main, arguments)

    return score


def test_score_prints_each_field_and_the_whole(score):
    result = score(TRUTH.replace("Vial", "Viol"))
    assert result.exit_code == 0
    rows = [line.split()[:2] for line in result.stdout.splitlines()[1:4]]
    assert rows == [["surname", "50.0%"], ["date", "0.0%"], ["overall", "31.2%"]]
    assert "Missed rows: 0" in result.stdout


def test_json_stays_clean_while_what_was_left_out_is_named(score):
    result = score(TRUTH + "p2,Faure,1900-01-01\n", "--json", truth=TRUTH + "p3,Blanc,1900\n")
    figures = json.loads(result.stdout)
    assert (figures["missed_rows"]["count"], figures["invented_rows"]["count"]) == (1, 0)
    named = [line.split(": ")[-1] for line in result.stderr.splitlines()]
    assert named == ["given_names", "p2", "p3"]


@pytest.mark.parametrize(
    ("records", "truth", "cause"),
    [
        (TRUTH.replace("p1", "q1"), TRUTH, "no page in common"),
        (TRUTH, "page,surname\n", "has no records"),
        (TRUTH + "p1,Faure,1/2/1900\n", TRUTH, "records.csv: line 4"),
    ],
)
def test_files_that_cannot_be_scored_give_a_message(score, records, truth, cause):
    result = score(records, truth=truth)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_an_unknown_template_lists_the_presets(score):
    result = score(TRUTH, template="tables")
    assert result.exit_code == 2
    assert "fr-tables-decennales" in result.stderr


@pytest.mark.parametrize("command", [[], ["index"], ["transcribe"], ["score"]])
def test_help_loads_no_heavy_library(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "archive", *command, "--help"]
    result = subprocess.run(arguments, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in result.stderr.splitlines()}
    assert "Usage: kinscribe" in result.stdout
    assert "click" in imported
    assert imported.isdisjoint({"numpy", "torch", "django"})
