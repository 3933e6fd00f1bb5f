import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.entities.listed import FOLDER, listed
from recognition.entities.values import standardise
from recognition.record_templates import Column, Field, RecordTemplate

FIELDS = (
    *(Field(kind, kind, kind) for kind in ("surname", "place", "date", "age", "number", "text")),
    Field("choice", "", "choice", choices=("W", "Wd", "Mex", "Mulatto", "Célibataire", "+")),
)
TICKS = Field("ticks", "", "ticks")
COLUMNS = (
    Column(1, tuple(field.id for field in FIELDS)),
    *(Column(1, ("ticks",), tick=tick) for tick in ("Soltero", "Casado", "Viudo")),
)


def standard(kind, written, language="en"):
    template = RecordTemplate(1, "", "table", language, (*FIELDS, TICKS), columns=COLUMNS)
    return standardise(written, template.field(kind), template)


@pytest.mark.parametrize(
    ("kind", "written", "expected"),
    [
        ("place", "Penn", "Pennsylvania"),
        ("place", "n. y.", "New York"),
        ("place", "NY", "New York"),
        ("place", "Canada-Eng", "Canada English"),
        ("place", "Erie, Pa.", "Erie, Pennsylvania"),
        ("place", "Penn, Ohio", "Penn, Ohio"),
        ("number", "007", "7"),
        ("number", "twenty-one", "21"),
        ("number", "many", ""),
        ("choice", "w", "W"),
        ("choice", "WD.", "Wd"),
        ("choice", "me", "Mex"),
        ("choice", "celib", "Célibataire"),
        ("choice", "+", "+"),
        ("choice", "m", ""),
        ("choice", "Widowed", ""),
        ("choice", "W?", ""),
        ("ticks", "v", "Viudo"),
        ("ticks", "x", ""),
    ],
)
def test_standard_values(kind, written, expected):
    assert standard(kind, written) == expected


@pytest.mark.parametrize(
    ("kind", "written"),
    [
        *(("place", text) for text in ("Ia", "O", "Aus", "N.B.", "Lion's Den", "Pa?", "Bohemia")),
        *(("age", text) for text in ("3/12", "2 1/2", "6 mo", "4_")),
        *(("surname", text) for text in ("Sm?th", "Joannes", "Penn", "d'ARC")),
        *(("number", text) for text in ("12a", "1,200", "1_", "1?")),
        ("text", "Dau"),
    ],
)
def test_what_stays_as_written(kind, written):
    assert standard(kind, written) == written


def test_an_abbreviation_is_spelt_out_in_the_templates_language():
    assert [standard("place", "Mich.", language) for language in ("en", "es", "la")] == [
        "Michigan",
        "Michoacán",
        "Mich.",
    ]


def test_blank_unreadable_and_partly_readable_differ():
    assert [standard("surname", text) for text in (" ", "[illegible]", "R?")] == ["", "?", "R?"]
    assert [standard("date", text) for text in ("", "??", "17__")] == ["", "XXXX", "17XX"]


@pytest.mark.parametrize("file", sorted(FOLDER.iterdir()), ids=lambda file: file.stem)
def test_every_shipped_list_loads(file):
    entries = listed(*file.stem.split("."))
    assert len(entries) > 40
    assert all(entry.weight > 0 and not set(key) & set("|=") for key, entry in entries.items())


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.sampled_from([field.id for field in (*FIELDS, TICKS)]),
    st.text(max_size=12) | st.text("0179 ,.?_PaWdv", max_size=8),
)
def test_a_standard_value_is_its_own_standard(kind, written):
    assert standard(kind, standard(kind, written)) == standard(kind, written)
