import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.entities.decoders import decoder_for
from recognition.errors import InputError
from recognition.formats.name_lists import read_name_list
from recognition.handwriting.lattice import Lattice, Span
from recognition.model import SHIPPED
from recognition.record_templates import Column, Field, RecordTemplate
from recognition.vocabulary import Vocabulary, joined

PLAIN = {"Roux": 1, "Le Goff": 1, "Bérard": 1}
COUNTED = {"Roux": 1200, "Le Goff": 30, "Bérard": 4}


def read(text, kind="surname"):
    return read_name_list(io.BytesIO(text.encode() if isinstance(text, str) else text), kind)


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Roux\nLe Goff\nBérard", PLAIN),
        ("\ufeffSURNAME\r\nROUX\r\n\r\nLe Goff\r\n bérard \r\n", PLAIN),
        ("Surnames of the parish\nRoux\rLe\xa0Goff\rBe\u0301rard", PLAIN),
        ("Baptisms at Augan\n\nRoux\nLe Goff\nBérard\nSource: my notes", PLAIN),
        ("Roux, Le Goff, Bérard", PLAIN),
        ("1,Roux\n2,Le Goff\n3,Bérard", PLAIN),
        ("First name,Last name,Year\nA,Roux,1801\nB,Le Goff,1802\nC,Bérard,1803", PLAIN),
        ('Roux,"1,200"\nLe Goff,30\nBérard,4', COUNTED),
        (
            "Augan;;\n;;\nRang;Nom;Nombre\n1;Roux;1 200\n2;Le Goff;30\n3;Bérard;4\n;Total;1234",
            COUNTED,
        ),
        ("Anzahl\tFamilienname\n1.200\tRoux\n30\tLe Goff\n4\tBérard", COUNTED),
        ("Augan report\nRoux,1.2E+03\nLe Goff,30\nBérard,4", COUNTED),
        ("Roux 1199\nLe Goff 30\nBérard 4\nROUX", COUNTED),
        ("sep=|\nname|count\nRoux|1200.0\nLe Goff|30\nBérard|4", COUNTED),
    ],
)
def test_a_list_as_people_save_it(text, counts):
    assert read(text).counts == counts


def test_what_is_passed_over_is_reported():
    assert read("My list of names\nRoux\n?\nVial 2nd\nAbel").passed_over == [
        "My list of names",
        "?",
        "Vial 2nd",
    ]


def test_places_keep_their_commas_and_get_their_capitals():
    places = read("Erie, Pa\nYork, Pa\nSAINT-JEAN-DE-LUZ", "place").counts
    assert list(places) == ["Erie, Pa", "York, Pa", "Saint-Jean-de-Luz"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Bérard".encode("cp1252"), "CSV UTF-8"),
        ("Roux,Anne\nVial,Luc", "several columns"),
        ("Place\nLyon", "another kind"),
        ("Roux,12\nVial,0.81", "line 2: a count must be a whole number"),
        ("surname\n\n", "no names"),
        (b"Roux\n" * 2**21, "5 MB"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_a_list_that_cannot_be_read_says_why(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@settings(derandomize=True, max_examples=300)
@given(st.text('ab Z,;\t\n"1.:', max_size=30), st.sampled_from(["surname", "place"]))
def test_any_text_gives_names_or_a_message(text, kind):
    try:
        counts = read(text, kind).counts
    except InputError:
        return
    assert counts and all(name.strip() == name and count >= 1 for name, count in counts.items())


def decoded(kind, written, lists, doubt_at=None, or_else=""):
    """The reader is sure of every letter, but for one that may be nearly as likely `or_else`."""
    lattice = Lattice.of_text(written, [0.995] * len(written), 0, 100)
    if doubt_at:
        frame = lattice.log_probs[2 * doubt_at + 1]
        frame[lattice.alphabet.index(written[doubt_at])] = -0.5
        frame[lattice.alphabet.index(or_else)] = -0.95
    field = Field("name", "Name", kind)
    template = RecordTemplate(1, "", "table", "en", (field,), columns=(Column(1, ("name",)),))
    decoder = decoder_for(field, template, Vocabulary(SHIPPED).with_lists(joined(lists)))
    return decoder.read([Span(lattice, 0, len(lattice.log_probs))])[0].written


CASES = [
    ("surname", "surname", "Kerbrat", "Kerbrot"),
    ("given_names", "given_names", "Orlanda", "Orlando"),
    ("full_name", "surname", "Kerbrat", "Kerbrot"),
    ("place", "place", "Milbrack", "Milbrock"),
]


@pytest.mark.parametrize(("kind", "list_kind", "rare", "common"), CASES)
def test_a_list_never_turns_a_clear_rare_name_into_a_listed_one(kind, list_kind, rare, common):
    others = {f"Ab{a}{b}": 1 for a in "bcdfghjklmnprstvwz" for b in "aeiouy"}
    assert decoded(kind, rare, [(list_kind, others | {common: 1_000_000})]) == rare


@pytest.mark.parametrize("kind", ["surname", "given_names", "place"])
def test_a_list_settles_a_doubtful_letter(kind):
    assert decoded(kind, "Kerbrat", [], 5, "u") == "Kerbrat"
    assert decoded(kind, "Kerbrat", [(kind, {"Kerbrut": 1})], 5, "u") == "Kerbrut"
