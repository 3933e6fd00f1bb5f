import pytest
from click.testing import CliRunner

from benchmarks.checks import Check
from benchmarks.entities import esposalles
from benchmarks.entities.__main__ import main
from recognition.tagging.tags import Tag


def run(folder):
    return CliRunner().invoke(main, ["esposalles", "--data", str(folder), "-o", str(folder)])


def test_missing_data_fails(tmp_path):
    result = run(tmp_path)
    assert result.exit_code == 1
    assert "learn.tsv" in result.output


@pytest.mark.parametrize(("figure", "limit", "status"), [(96, 95, 0), (94, 95, 1), (5, None, 0)])
def test_only_a_figure_past_its_limit_fails(tmp_path, monkeypatch, figure, limit, status):
    monkeypatch.setattr(esposalles, "measure", lambda _: [Check("F1", figure, limit, None, True)])
    assert run(tmp_path).exit_code == status


def test_esposalles_labels_become_ours(tmp_path):
    rows = ["record word category person", "1 de other none", "1 Vic location wife"]
    rows.append("2 Pau name husbands_father")
    (path := tmp_path / "learn.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    assert [record.tags for record in esposalles.read_records(path)] == [
        [Tag(), Tag("place", "bride")],
        [Tag("name", "groom_father")],
    ]
