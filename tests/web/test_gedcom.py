import gzip
import io
import os
import shutil
import subprocess

import gedcom7
import pytest
from lxml import etree
from msgspec.structs import replace
from PIL import Image

from archive.catalogue.record_templates import revise
from archive.models import Page, Record
from recognition.errors import InputError
from recognition.record_templates import Column, Field, RecordTemplate
from recognition.template_files import load_template

from .building import unread_page
from .census import batch_for, read
from .documents import correct, document, unpacked

BAPTISM = {
    "event": "baptism",
    "surname": "Ærøe",
    "given_names": "Åse",
    "place": "Sønderborg",
    "father_name": "Søren Ærøe",
    "mother_name": "Anne Le Goff",
    "godparents": "Yves Morvan; Marie Cozic",
}
BURIAL = {
    "event": "burial",
    "surname": "Cozic",
    "given_names": "Yves",
    "age": "3/12",
    "father_name": "inconnu",
    "spouse_name": "Jeanne Prat",
}


def find(structure, *path):
    """Every structure at the end of a path of tags."""
    found = [structure]
    for tag in path:
        found = [child for each in found for child in each.children if child.tag == tag]
    return found


def text(structure, *path):
    return "|".join(each.text or "" for each in find(structure, *path))


class Dataset:
    """A GEDZIP, which the `gedcom7` package has checked against the specification."""

    def __init__(self, batch, **options):
        self.files = unpacked("gedcom7", batch, **options)
        self.records = gedcom7.loads(self.files["gedcom.ged"].decode())
        assert gedcom7.validate(self.records) == []
        self.by_id = {record.xref: record for record in self.records}
        self.people = {text(each, "NAME"): each for each in self.tagged("INDI")}

    def tagged(self, tag):
        return [record for record in self.records if record.tag == tag]

    def names(self, structure, tag):
        return [text(self.by_id[each.pointer], "NAME") for each in find(structure, tag)]

    @property
    def families(self):
        return {
            tuple("|".join(self.names(family, tag)) for tag in ("HUSB", "WIFE", "CHIL"))
            for family in self.tagged("FAM")
        }


def indexed(preset, archivist, *pages):
    batch = batch_for(preset, archivist)
    for number, rows in enumerate(pages, 1):
        read(unread_page(batch, f"p{number}"), *rows)
    return batch


def household(*rows):
    return [{"given_names": name, "relationship": relationship} for name, relationship in rows]


def test_a_baptism_has_its_parents_godparents_citation_and_crop(archivist):
    batch = indexed("fr-act", archivist, [BAPTISM])
    batch.archive, batch.call_number = "Town archive", "2 E 14"
    batch.save()
    batch.pages.update(folio="12v")
    correct(batch.pages.get(), 1, archivist, date="18 brumaire an VIII", surname="Ærøe")
    tree = Dataset(batch)
    child = tree.people["Åse /Ærøe/"]
    assert tree.families == {("Søren /Ærøe/", "Anne /Le Goff/", "Åse /Ærøe/")}
    assert (text(child, "BAPM", "DATE"), text(child, "SEX")) == ("FRENCH_R 18 BRUM 8", "U")
    assert tree.names(child, "ASSO") == ["Yves /Morvan/", "Marie /Cozic/"]
    assert text(child, "ASSO", "ROLE") == "GODP|GODP"
    assert not find(tree.tagged("FAM")[0], "MARR")
    uuid = Record.objects.get().uuid
    assert text(child, "SOUR", "PAGE") == f"Record: {uuid}, Folio: 12v, Row: 1, Page: p1"
    assert text(tree.tagged("SOUR")[0], "REPO", "CALN") == "2 E 14"
    assert "seen by no person: Event, Given names, Place, Father" in text(child, "NOTE")
    assert "not checked" in text(tree.records[0], "NOTE")
    crop = {each.tag: each.text for each in find(child, "SOUR", "OBJE", "CROP")[0].children}
    assert crop == {"TOP": "100", "LEFT": "0", "HEIGHT": "30", "WIDTH": "1600"}
    scan = tree.files[text(tree.tagged("OBJE")[0], "FILE")]
    assert Image.open(io.BytesIO(scan)).size == (1600, 400)


def test_an_unknown_father_is_nobody_and_a_spouse_gets_no_sex(archivist):
    tree = Dataset(indexed("fr-act", archivist, [BURIAL]))
    assert tree.families == {("Yves /Cozic/", "Jeanne /Prat/", "")}
    assert [text(person, "SEX") for person in tree.people.values()] == ["U", "U"]
    assert text(tree.people["Yves /Cozic/"], "BURI", "AGE") == "3m"


def test_a_marriage_joins_two_families(archivist):
    row = {
        "groom_name": "John Hale",
        "groom_age": "25",
        "groom_birthplace": "Ohio",
        "groom_father_name": "Amos Hale",
        "bride_name": "Ida Roe",
        "bride_mother_name": "Ann Poe",
        "date": "1898-10-17",
        "place": "Erie",
    }
    tree = Dataset(indexed("us-marriage-return", archivist, [row]))
    assert tree.families == {
        ("John /Hale/", "Ida /Roe/", ""),
        ("Amos /Hale/", "", "John /Hale/"),
        ("", "Ann /Poe/", "Ida /Roe/"),
    }
    [marriage] = [each for family in tree.tagged("FAM") for each in find(family, "MARR")]
    assert [text(marriage, *path) for path in (["DATE"], ["PLAC"], ["HUSB", "AGE"])] == [
        "17 OCT 1898",
        "Erie",
        "25y",
    ]
    assert text(tree.people["John /Hale/"], "BIRT", "PLAC") == "Ohio"


def test_a_household_runs_over_the_page_and_the_wife_is_not_taken_for_the_mother(archivist):
    first = household(("Lost", "Son"), ("Al", "Head"), ("Bea", "Wife"), ("Cy", "Son"))
    first[1] |= {"sex": "M", "state": "Ohio", "county": "Erie", "father_birthplace": "Wales"}
    second = household(("Di", "Dau"), ("Ed", "Stepson"), ("Flo", "Mother"), ("Gus", "Head"))
    batch = indexed("us-census-1930", archivist, first, second)
    batch.first_year = batch.last_year = 1930
    batch.save()
    correct(batch.pages.first(), 1, archivist, state="Ohio", county="Erie")
    tree = Dataset(batch)
    assert tree.families == {("Al", "Bea", ""), ("Al", "", "Cy|Di"), ("", "Flo", "Al")}
    assert tree.names(tree.people["Ed"], "ASSO") == ["Al"]
    assert [text(tree.people[name], "SEX") for name in ("Di", "Gus")] == ["F", "U"]
    head = tree.people["Al"]
    assert (text(head, "CENS", "DATE"), text(head, "CENS", "PLAC")) == ("1930", "Erie, Ohio")
    assert not find(head, "BIRT")


@pytest.mark.parametrize(
    "between",
    [
        household(("Bo", "?")),
        household(("Bo", "Lodger"), ("Bea", "Wife")),
        [{"given_names": "Bo", "relationship": "Hxad", "family": "8"}],
    ],
)
def test_a_child_is_not_given_to_a_head_who_may_be_the_wrong_one(archivist, between):
    head = {"given_names": "Al", "relationship": "Head", "family": "7"}
    batch = indexed("us-census-1930", archivist, [head, *between, *household(("Cy", "Son"))])
    assert Dataset(batch).families == set()


def test_what_is_withdrawn_leaves_no_name_scan_or_false_family(archivist):
    rows = household(("Al", "Head"), ("Secret", "Head"), ("Cy", "Son"))
    batch = indexed("us-census-1930", archivist, rows)
    Record.objects.filter(pk=batch.pages.get().records.all()[1].pk).update(withdrawn=True)
    tree = Dataset(batch, public_only=True)
    assert (set(tree.people), tree.families) == ({"Al", "Cy"}, set())
    assert list(tree.files) == ["gedcom.ged"]


def test_writing_that_is_no_record_is_nobody_until_a_person_has_read_it(archivist):
    rows = household(("Al", "Head"), ("Smudge", "Son"), ("Cy", "Son"))
    page = indexed("us-census-1930", archivist, rows).pages.get()
    Record.objects.filter(pk=page.records.all()[1].pk).update(unexplained=True)
    tree = Dataset(page.batch)
    assert (set(tree.people), tree.families) == ({"Al", "Cy"}, set())
    correct(page, 2, archivist, given_names="Bo")
    assert set(Dataset(page.batch).people) == {"Al", "Bo", "Cy"}


def test_records_that_name_nobody_are_refused(archivist):
    batch = indexed("free-text", archivist, [{"text": "Boston", "category": "place"}])
    with pytest.raises(InputError, match="names a person"):
        document("gedcom551", batch)


def designed(archivist, language, row, title="Our book"):
    """A table that has only labels and types. `row` gives each label's type and text."""
    fields = tuple(Field(f"f{n}", label, each[0]) for n, (label, each) in enumerate(row.items()))
    columns = tuple(Column(1, (field.id,)) for field in fields)
    template = RecordTemplate(1, title, "table", language, fields, columns=columns)
    batch = batch_for("fr-tables-decennales", archivist)
    revise(batch.template.current, template, archivist)
    read(unread_page(batch, "p1"), {field.id: row[field.label][1] for field in fields})
    return batch


def test_a_census_is_known_by_its_title_and_a_nationality_is_not_its_place(archivist):
    row = {
        "Apellido": ("surname", "Sosa"),
        "Nombre": ("given_names", "Luis"),
        "Sexo": ("text", "V"),
        "Nación": ("place", "Suiza"),
    }
    batch = designed(archivist, "es", row, title="Censo de 1895")
    batch.place, batch.first_year, batch.last_year = "Colón", 1895, 1895
    batch.save()
    luis = Dataset(batch).people["Luis /Sosa/"]
    paths = ["SEX"], ["CENS", "DATE"], ["CENS", "PLAC"]
    assert [text(luis, *path) for path in paths] == ["M", "1895", "Colón"]


@pytest.mark.parametrize(("title", "tag"), [("Burials", "BURI"), ("Births and deaths", "EVEN")])
def test_a_title_gives_the_event_only_if_it_names_one(archivist, title, tag):
    row = {"Name": ("full_name", "Ann Cole"), "Date": ("date", "1850-01-04")}
    ann = Dataset(designed(archivist, "en", row, title)).people["Ann /Cole/"]
    assert text(ann, tag, "DATE") == "4 JAN 1850"


def test_a_template_fresh_from_the_designer_is_understood_by_its_labels(archivist):
    row = {
        "Père": ("full_name", "Luc Prat"),
        "Nom": ("surname", "Prat"),
        "Prénoms": ("given_names", "Anne"),
        "Sexe": ("text", "F"),
        "Date du décès": ("date", "1850-01-02"),
        "Date de sépulture": ("date", "1850-01-04"),
        "Âge": ("age", "7"),
        "Domicile": ("place", "Brest"),
        "Déclarant": ("full_name", "Paul Guen"),
    }
    tree = Dataset(designed(archivist, "fr", row))
    anne = tree.people["Anne /Prat/"]
    assert tree.families == {("Luc /Prat/", "", "Anne /Prat/")} and len(tree.people) == 2
    paths = ["SEX"], ["DEAT", "DATE"], ["BURI", "DATE"], ["BURI", "AGE"], ["RESI", "PLAC"]
    assert [text(anne, *p) for p in paths] == ["F", "2 JAN 1850", "4 JAN 1850", "7y", "Brest"]
    assert "Déclarant: Paul Guen" in text(anne, "SOUR", "DATA", "TEXT")


def test_a_designed_marriage_gives_a_parent_only_to_the_partner_whom_the_label_names(archivist):
    row = {
        "Husband": ("full_name", "Al Hale"),
        "Wife": ("full_name", "Ida Roe"),
        "Father": ("full_name", "Ed Poe"),
        "Wife’s mother": ("full_name", "Mary Ann"),
        "Wife’s mother’s maiden name": ("surname", "Coe"),
        "When": ("date", "1898"),
    }
    tree = Dataset(designed(archivist, "en", row))
    assert tree.families == {("Al /Hale/", "Ida /Roe/", ""), ("", "Mary Ann /Coe/", "Ida /Roe/")}
    assert [text(each, "MARR", "DATE") for each in tree.tagged("FAM")] == ["", "1898"]


def test_an_unnamed_event_is_not_guessed_and_naming_it_reads_nothing_again(archivist, page):
    person = Dataset(page.batch).people["Jean Louis /Abel/"]
    assert text(person, "EVEN", "DATE") == "2 JUN 1904" and "tables" in text(person, "EVEN", "TYPE")
    births = replace(load_template("fr-tables-decennales"), event="birth")
    revise(page.version, births, archivist)
    assert Page.objects.get().version.definition == births
    assert text(Dataset(page.batch).people["Jean Louis /Abel/"], "BIRT", "DATE") == "2 JUN 1904"


@pytest.mark.skipif(not shutil.which("gramps"), reason="no gramps on PATH")
def test_gramps_imports_names_dates_families_and_long_notes_whole(archivist, tmp_path):
    long = " ".join(["Ved Åen", "søn@x"] * 70)
    batch = indexed("fr-act", archivist, [BAPTISM, BURIAL | {"witnesses": long}, BURIAL])
    page = batch.pages.get()
    for row, date in enumerate(["18 brumaire an VIII", "10 Feb 1675/6", "16 Aug 17__"], 1):
        correct(page, row, archivist, date=date)
    content = document("gedcom551", batch)
    assert b"1 CHAR UTF-8" in content and "Åse /Ærøe/".encode() in content and b" CONC " in content
    (tmp_path / "ours.ged").write_bytes(content)
    run = subprocess.run(
        ["gramps", "-i", "ours.ged", "-e", "back.gramps"],
        cwd=tmp_path,
        env={"PATH": os.defpath, "HOME": str(tmp_path), "LANG": "C.UTF-8"},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "No errors detected" in run.stdout + run.stderr
    tree = etree.fromstring(gzip.decompress((tmp_path / "back.gramps").read_bytes()))
    assert [dict(each.attrib) for each in tree.iter("{*}dateval", "{*}daterange")] == [
        {"val": "0008-02-18", "cformat": "French Republican"},
        {"val": "1676-02-10", "cformat": "Julian", "dualdated": "1"},
        {"start": "1700", "stop": "1799"},
    ]
    people = {each.get("handle"): each for each in tree.iterfind("{*}people/{*}person")}

    def named(link):
        name = people[link.get("hlink")].find("{*}name")
        return name.findtext("{*}first"), name.findtext("{*}surname")

    families = [
        [named(link) for link in family.iterchildren("{*}father", "{*}mother", "{*}childref")]
        for family in tree.iterfind("{*}families/{*}family")
    ]
    assert sorted(families) == [
        [("Søren", "Ærøe"), ("Anne", "Le Goff"), ("Åse", "Ærøe")],
        *[[("Yves", "Cozic"), ("Jeanne", "Prat")]] * 2,
    ]
    assert sorted(each.findtext("{*}gender") for each in people.values()) == ["F", "M", *"U" * 8]
    assert {ref.get("rel") for ref in tree.iter("{*}personref")} == {"Godparent", "Witness"}
    assert any(f"Witnesses: {long}" in note.text for note in tree.iter("{*}text"))
