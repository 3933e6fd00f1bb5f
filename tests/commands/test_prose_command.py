import csv

from click.testing import CliRunner

from archive.commands import main
from recognition.model import load_model
from tests.recognition.prose_pages import MIXED, printed


def index(tmp_path, *pages):
    for number, lines in enumerate(pages, 1):
        printed(lines).save(tmp_path / f"{number}.png")
    output = tmp_path / "records.csv"
    arguments = ["index", str(tmp_path), "--template", "en-parish-register", "-o", str(output)]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    with output.open(encoding="utf-8-sig") as file:
        return [{key: text for key, text in row.items() if text} for row in csv.DictReader(file)]


def test_a_baptism_a_marriage_and_a_burial_on_one_page_each_get_their_own_fields(tmp_path):
    baptism, marriage, burial = index(tmp_path, MIXED)

    assert [(row["event"], row["date"]) for row in (baptism, marriage, burial)] == [
        ("baptism", "1794-03-03"),
        ("marriage", "1794-04-09"),
        ("burial", "1794-06-02"),
    ]
    assert (baptism["given_names"], baptism["surname"]) == ("Mary", "Turner")
    assert (marriage["groom_name"], marriage["bride_name"]) == ("William Parker", "Anne Wright")
    assert (burial["given_names"], burial["surname"]) == ("Richard", "Walker")
    assert "surname" not in marriage and "groom_name" not in baptism | burial


def test_an_index_of_acts_teaches_a_tagger_and_the_registers_names(tmp_path):
    index(tmp_path, MIXED, MIXED[4:] + [""] + MIXED[:3])
    arguments = ["train", *map(str, tmp_path.glob("*.png")), "--template", "en-parish-register"]
    arguments += ["--effort", "0.01"]
    arguments += ["--index", str(tmp_path / "records.csv"), "-o", str(tmp_path / "model")]

    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert (tmp_path / "model" / "tagger.safetensors").is_file()
    assert "walker" in load_model(tmp_path / "model").vocabulary.counts("taught.surname")
