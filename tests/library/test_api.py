import shutil
from pathlib import Path

import pytest

import recognition
from recognition import api

SAMPLES = Path(recognition.__file__).with_name("samples")
TEMPLATE = "fr-tables-decennales"


def test_a_folder_gives_its_records_and_names_its_bad_files(tmp_path):
    shutil.copy(SAMPLES / "synthetic-1.jpg", tmp_path)
    (tmp_path / "notes.jpg").write_text("not a scan")

    bad, page = api.index(tmp_path, TEMPLATE)

    assert bad.name.endswith("notes.jpg") and "not a JPEG" in bad.error
    assert (page.name, page.error, len(page.records)) == ("synthetic-1", "", 14)
    surname = page.records[0].fields["surname"]
    assert surname.standard in (SAMPLES / "index.csv").read_text("utf-8")
    assert not surname.accepted


def test_a_transcription_has_its_words_in_place():
    (page,) = api.transcribe([str(SAMPLES / "synthetic-1.jpg")])
    assert [word.text for word in page.words] == page.text.split()
    assert len(page.words) > 50 and page.words[0].box.y < page.words[-1].box.y


@pytest.mark.parametrize("wrong", [{"template": "no-such-preset"}, {"target_error": 2}])
def test_a_mistake_in_the_call_is_raised_at_once(wrong):
    with pytest.raises(api.InputError):
        api.index(SAMPLES, **{"template": TEMPLATE} | wrong)
