from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recognition.errors import InputError
from recognition.record_templates import Agreement, Anchor, Column, Field, RecordTemplate, Spot
from recognition.template_files import load_template, preset_names, read_template, template_text

GOOD = """\
format = 1
title = "Burials"
kind = "table"
language = "en"

[[fields]]
id = "name"
label = "Name"
type = "full_name"

[[fields]]
id = "parish"
label = "Parish"
type = "place"

[[columns]]
heading = "Deceased"
width = 3
fields = ["name"]

[[spots]]
field = "parish"
box = [10, 20, 300, 60]
"""
quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)
texts = st.text(st.characters(exclude_categories=["Cc", "Cs"], include_characters="\n\t")).filter(
    str.strip
)


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_is_written_and_read_back_equal(name):
    template = load_template(name)
    assert read_template(name, template_text(template).encode()) == template


@quick
@given(texts, texts, st.floats(0.001, 9999))
def test_any_text_is_written_and_read_back_equal(one, other, width):
    template = RecordTemplate(
        format=1,
        title=one,
        kind="table",
        language="es",
        fields=(Field("a", other, "ticks", one), Field("b", one, "choice", choices=(one, other))),
        columns=(Column(width, ("a",), other, one), Column(1)),
        spots=(Spot("b", (0, 0, 5, 5), (other,)),),
        anchors=(Anchor(one, (1, 2, 3, 4)),),
    )
    assert read_template("t", template_text(template).encode()) == template


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"Parish"', "“Parish”", 'line 13 (label = “Parish”): put text in "straight quotation'),
        ('"Parish"', '"Parish', 'line 13 (label = "Parish): a closing quotation mark'),
        ("width = 3", "width = 3\nwidth = 4", "line 19 (width = 4): this is given twice"),
        (
            '"place"',
            '"Plase"',
            "field 2 (“Parish”): `type` cannot be “Plase”; did you mean `place`",
        ),
        ('type = "place"', "", "field 2 (“Parish”): `type` is missing"),
        (
            "heading",
            "headng",
            "column 1: there is no setting `headng` here; did you mean `heading`",
        ),
        ("width = 3", 'width = "3"', "column 1 (“Deceased”): `width` must be a number above 0"),
        ("width = 3", "width = inf", "column 1 (“Deceased”): `width` cannot be over"),
        ('id = "name"', 'id = "Name"', "field 1 (“Name”): `id` must be up to 60 small letters"),
        ('["name"]', '["name", "age"]', "column 1 (“Deceased”): `fields` must define `age`"),
        ('["name"]', '"name"', "column 1 (“Deceased”): `fields` must be a list of texts"),
        ('"full_name"', '"choice"', "field 1 (“Name”), column 1 (“Deceased”): the field `name` is"),
        ("300, 60]", "300]", "spot 1 (“parish”): `box` must be four whole numbers"),
        ("300, 60]", "5, 60]", "spot 1 (“parish”): the box [10, 20, 5, 60] must be left, top"),
        ("[[columns]]", "[columns]", "start each entry with double brackets, as in [[columns]]"),
        ('"en"', '"de"', "`language` cannot be “de”; use one of"),
        ('"Name"', '" "', "field 1 (“name”): `label` cannot be empty"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, said):
    with pytest.raises(InputError) as raised:
        read_template("mine.toml", GOOD.replace(old, new).encode())
    assert str(raised.value).startswith(f"mine.toml: {said}")


@pytest.mark.parametrize("value", ["[" * 5000, "9" * 5000], ids=["nested", "long"])
def test_what_overwhelms_the_parser_is_refused(value):
    with pytest.raises(InputError, match="too deeply, or a number far too long"):
        read_template("t", f"lines = {value}".encode())


def test_a_missing_format_is_the_first_and_a_later_one_is_named():
    assert read_template("t", GOOD.replace("format = 1", "").encode()).format == 1
    with pytest.raises(InputError, match=r"later Kinscribe \(template format 2\)"):
        read_template("t", b"format = 2\nnew_setting = true")


def test_no_break_spaces_and_old_line_ends_change_nothing():
    pasted = GOOD.replace(" = ", "\xa0=\xa0").replace("\n", "\r")
    assert read_template("t", pasted.encode()) == read_template("t", GOOD.encode())


def test_a_file_from_notepad_is_the_same_template():
    notepad = GOOD.replace("\n", "\r\n").encode("utf-8-sig")
    assert read_template("t", notepad) == read_template("t", GOOD.encode())


def test_another_encoding_is_named():
    with pytest.raises(InputError, match="line 2 is not UTF-8"):
        read_template("t", GOOD.replace("Burials", "Décès").encode("cp1252"))


@settings(quick, max_examples=300)
@given(
    st.sampled_from(GOOD.splitlines()),
    st.sampled_from(["", "fields", "columns", "spots", "body", "years", "box", "id", "x"]),
    st.sampled_from(['""', "-1", "nan", "true", "[]", "[1]", "[{}]", "{}", "1903-05-01", "[", '"']),
)
def test_no_slip_of_the_pen_is_a_crash(line, key, value):
    slip = f"{key or line.partition(' =')[0]} = {value}"
    with suppress(InputError):
        assert read_template("t", GOOD.replace(f"{line}\n", f"{slip}\n", 1).encode()).fields


def test_the_manuals_example_is_a_template_and_it_has_every_key():
    docs = Path(__file__).parents[2] / "docs"
    manual = (docs / "templates.md").read_text("utf-8")
    assert read_template("t", manual.split("```toml")[1].split("```")[0].encode()).title
    for struct in (RecordTemplate, Field, Column, Agreement):
        for key in struct.__struct_fields__:
            assert f"`{key}`" in manual or f"`[[{key}]]`" in manual
