import os

import pytest
from PIL import Image

from recognition.errors import InputError
from recognition.file_names import is_litter, natural_key, page_name
from recognition.scans import find_scans

PAPER = Image.new("L", (8, 8), 255)


def put_scans(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        PAPER.save(folder / name, "PNG")


def test_pages_are_named_by_their_path_and_come_in_natural_order(tmp_path):
    put_scans(tmp_path, "10r.png", "2r.JPG", "1v.png", "1r.png", "vol 2/1.png", "vol 10/1.png")
    PAPER.save(tmp_path / "book.tif", save_all=True, append_images=[PAPER])
    scans, bad = find_scans([tmp_path])
    names = ["1r", "1v", "2r", "10r", "book-0001", "book-0002", "vol 2/1", "vol 10/1"]
    assert [scan.name for scan in scans] == names
    assert [scan.frame for scan in scans[4:6]] == [0, 1]
    assert bad == []


def test_bad_files_are_named_and_litter_is_not(tmp_path):
    put_scans(tmp_path, "1.png", "__MACOSX/._1.png", ".thumbnails/1.png")
    for name in ("Thumbs.db", ".DS_Store", "1.txt"):
        (tmp_path / name).write_text("no image")
    (tmp_path / "empty").mkdir()
    scans, bad = find_scans([tmp_path, tmp_path / "gone.png", tmp_path / "empty"])
    assert [scan.name for scan in scans] == ["1"]
    assert [file.path.name for file in bad] == ["1.txt", "gone.png", "empty"]
    assert bad[1].reason == "it does not exist"


def test_a_folder_that_is_asked_for_may_be_hidden(tmp_path):
    put_scans(tmp_path, ".cache/1.png")
    assert [scan.name for scan in find_scans([tmp_path / ".cache"])[0]] == ["1"]


@pytest.mark.parametrize("other", ["b/page.png", "b/PAGE.jpg"])
def test_a_clash_of_names_is_an_error(tmp_path, other):
    put_scans(tmp_path, "a/page.png", other)
    with pytest.raises(InputError, match="would both be the page"):
        find_scans([tmp_path / "a", tmp_path / "b"])


def test_a_file_given_twice_is_one_page(tmp_path):
    put_scans(tmp_path, "1.png")
    assert len(find_scans([tmp_path, tmp_path / "1.png"])[0]) == 1


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_linked_folders_are_followed_but_not_round_a_loop(tmp_path):
    put_scans(tmp_path, "film/1.png", "scans/2.png")
    (tmp_path / "scans/film").symlink_to(tmp_path / "film")
    (tmp_path / "scans/again").symlink_to(tmp_path / "scans")
    assert [scan.name for scan in find_scans([tmp_path / "scans"])[0]] == ["2", "film/1"]


@pytest.mark.parametrize(
    ("path", "name"),
    [("v1.2/a.b.jpeg", "v1.2/a.b"), ("folio.012", "folio.012"), ("e\u0301te\u0301.jp2", "été")],
)
def test_page_names(path, name):
    assert page_name(path) == name


def test_litter_is_known_on_any_system():
    assert is_litter("scans\\THUMBS.DB")
    assert not is_litter("./scans/thumbs.db.png")


def test_numbers_and_words_sort_together():
    assert sorted(["b", "A10", "a9", "3"], key=natural_key) == ["3", "a9", "A10", "b"]
