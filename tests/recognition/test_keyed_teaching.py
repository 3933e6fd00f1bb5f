"""Teaching from keyed fields on the sample register, for a few steps."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import recognition
from recognition.entities.signals import Signals
from recognition.errors import InputError
from recognition.formats.index_csv import read_index
from recognition.images import open_grey
from recognition.model import load_model
from recognition.pipeline import process_page
from recognition.scans import Scan
from recognition.template_files import load_template
from recognition.training.teaching import keyed
from recognition.training.teaching.answers import KeyedPage, verdicts
from recognition.training.teaching.folds import folds_of, lesson_of, study
from recognition.training.teaching.from_index import keyed_rows

SAMPLES = Path(recognition.__file__).with_name("samples")
TEMPLATE = load_template("fr-tables-decennales")
INDEX = read_index(SAMPLES / "index.csv", TEMPLATE)


@pytest.fixture(scope="module")
def studied():
    found = []
    for name, index in INDEX.items():
        scan = Scan(name, SAMPLES / f"{name}.jpg")
        read = process_page(open_grey(scan.path), load_model(), TEMPLATE)
        rows = keyed_rows(read.records, index, TEMPLATE)
        found.append(study(KeyedPage(scan, TEMPLATE, read.layout, rows, False), read))
    return found


def teach(pages, folder, words=None):
    base = load_model()
    return keyed.teach_keyed(base, pages, words or {}, base.calibration, folder, print, 0.01)


def answers_in(folder, type):
    return sum(tally.answers for _, tally in load_model(folder).calibration.fits[type].fields)


def test_every_field_of_a_record_has_signals(studied):
    fields = [field for record in studied[0].result.records for field in record.fields.values()]
    assert {len(field.signals) for field in fields} == {len(Signals._fields)}


def test_each_new_page_is_held_back_once_with_its_words(studied):
    first = replace(studied[0], page=replace(studied[0].page, learnt=True))
    folds = folds_of([first, *studied[1:]])
    assert [fold.held for fold in folds] == [[studied[1]], [studied[2]]]
    initials = [{name[0] for name in lesson_of(f.taught, {}).words["surname"]} for f in folds]
    assert initials == [{"b", "d"}, {"b", "c"}]


@pytest.mark.parametrize(("effort", "held"), [(1, [1, 1, 1]), (0.01, [2, 1])])
def test_few_pages_are_held_back_one_at_a_time_if_the_effort_allows(studied, effort, held):
    folds = folds_of(studied, effort)
    assert [len(fold.held) for fold in folds] == held
    for fold in folds:
        assert sorted(each.page.scan.name for each in fold.taught + fold.held) == sorted(INDEX)


def test_a_lone_record_is_held_back_half_at_a_time(studied):
    lone = replace(studied[0], page=replace(studied[0].page, rows=studied[0].page.rows[:1]))
    held = [set(fold.held[0].page.rows[0].values) for fold in folds_of([lone])]
    assert held == [{"surname", "date"}, {"given_names"}]


def test_only_blind_answers_on_new_pages_are_evidence(studied, tmp_path):
    pages = [
        replace(each.page, rows=[replace(r, blind=frozenset({"surname"})) for r in each.page.rows])
        for each in studied
    ]
    pages[0] = replace(pages[0], learnt=True)
    outcome = teach(pages, tmp_path, {"surname": Counter({"Zwang": 2})})
    assert outcome.fields == answers_in(tmp_path, "surname") == 2 * len(pages[1].rows)
    assert answers_in(tmp_path, "given_names") == 0
    assert load_model(tmp_path).vocabulary.counts("taught.surname")["zwang"] == 2


def test_a_reader_that_diverged_is_not_kept(studied, tmp_path, monkeypatch):
    def ruined(networks):
        networks[0].letters.weight.data.zero_()
        return networks[0]

    monkeypatch.setattr(keyed, "_compared", lambda before, after: keyed.Outcome(10, 5, 1))
    monkeypatch.setattr(keyed, "averaged", ruined)
    assert not teach([studied[0].page], tmp_path).improved
    old, new = (folder / "reader.onnx" for folder in (load_model().folder, tmp_path))
    assert old.read_bytes() == new.read_bytes()


def test_pages_that_were_all_learnt_are_too_little(studied, tmp_path):
    with pytest.raises(InputError):
        teach([replace(studied[0].page, learnt=True)], tmp_path)


@pytest.mark.parametrize("column", ["unsure", "needs_review", "machine_only"])
def test_a_cell_that_no_person_vouches_for_is_no_evidence(studied, column):
    row = replace(INDEX["synthetic-1"][1], **{column: frozenset({"surname"})})
    assert keyed_rows(studied[0].result.records, [row], TEMPLATE)[0].blind == {
        "given_names",
        "date",
    }


def test_a_row_that_was_read_wholly_wrong_still_counts(studied):
    index, records = list(INDEX["synthetic-1"]), studied[0].result.records
    index[4] = replace(index[4], values={"surname": "Xy", "given_names": "Zw", "date": "1850"})
    page = replace(studied[0].page, rows=keyed_rows(records, index, TEMPLATE)[4:5])
    assert [each.evidence.right for each in verdicts(page, records)] == [False] * 3


def test_a_ditto_is_judged_apart_from_its_source(studied):
    page, (first, second, third) = studied[0].page, studied[0].result.records[:3]
    ditto = replace(second.fields["surname"], standard="Misread", ditto=True)
    records = [first, *(replace(r, fields={"surname": ditto}) for r in (second, third))]
    rows = [
        replace(row, values={"surname": name})
        for row, name in zip(page.rows, ["Roux", "Roux", "Vial"], strict=False)
    ]
    found = verdicts(replace(page, rows=rows), records)
    assert [each.evidence.right for each in found] == [False, True, False]
