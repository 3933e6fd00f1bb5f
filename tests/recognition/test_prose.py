from dataclasses import replace
from pathlib import Path

import pytest

from recognition.entities.guesses import Guess
from recognition.errors import InputError
from recognition.handwriting.lattice import Lattice, Span
from recognition.prose.dates import read_date
from recognition.prose.running_on import with_acts_joined
from recognition.scans import Scan
from recognition.tagging.tags import Tag
from recognition.template_files import load_template, read_template, template_text
from recognition.training.teaching.answers import KeyedPage, KeyedRow
from recognition.training.teaching.from_acts import act_examples, act_labels
from tests.recognition.prose_pages import BIRTH, BURIAL, plain, result_of, values

ACT = load_template("fr-act")


def changed(lines, old, new):
    return [line.replace(old, new) for line in lines]


def date_of(text, act=None, preset="fr-act"):
    lattice = Lattice.of_text(text, [0.97] * len(text), 0, 100)
    span = Span(lattice, 0, len(lattice.log_probs))
    return read_date(span, load_template(preset), act and Guess(act, act, 1)).standard


def test_each_act_is_a_record_with_the_fields_of_its_kind():
    birth, burial = result_of(BIRTH + BURIAL).records

    assert values(birth) == {
        "event": "birth",
        "surname": "Morel",
        "given_names": "Louise",
        "date": "1820-02-29",
        "act_date": "1820-03-01",
        "place": "Redon",
        "father_name": "Pierre Morel",
        "mother_name": "Jeanne Perrin",
        "witnesses": "Jean Robin; Louis Garnier",
    }
    assert values(burial) == {
        "event": "burial",
        "surname": "Moreau",
        "given_names": "Julien",
        "date": "1820-04-04",
        "act_date": "1820-04-06",
        "age": "soixante ans",
    }
    assert birth.box.bottom <= burial.box.y
    assert all(field.signals for field in birth.fields.values())


def test_a_field_has_the_box_of_its_words():
    (birth,) = result_of(BIRTH).records

    assert birth.fields["place"].box == next(w.box for w in birth.words if w.text == "Redon")


def test_a_misread_surname_is_outvoted_by_the_margin_and_a_signature():
    lines = changed(BIRTH, "Morel,/", "Morol,/") + ["P. Morel"]

    assert values(result_of(lines).records[0])["surname"] == "Morel"


def test_a_witness_of_a_like_name_does_not_change_a_clear_one():
    lines = changed(BIRTH, "Robin/", "Moret/")

    assert values(result_of(lines).records[0])["surname"] == "Morel"


@pytest.mark.parametrize(
    "known, standard",
    [(["Bruc-sur-Aff"], "Bruc-sur-Aff"), (["Bruc-sur-Aff", "Bruc-sur-Mer"], "Bruc")],
)
def test_a_known_place_is_spelt_out_where_that_is_certain(known, standard):
    lists = {"place": dict.fromkeys(known, 1)}
    (birth,) = result_of(changed(BIRTH, "Redon", "Bruc"), lists=lists).records

    assert (birth.fields["place"].written, birth.fields["place"].standard) == ("Bruc", standard)


def test_a_scrap_that_the_scans_edge_cuts_off_is_no_record():
    assert len(result_of(["savoir signer.", *BIRTH], top=25).records) == 1


def test_writing_that_is_no_act_goes_to_a_person():
    note = ["Le présent registre contenant vingt feuillets a été coté et paraphé par nous"] * 3
    stray, birth = result_of([*note, "juge au tribunal.", "", *BIRTH]).records

    assert stray.unexplained and not any(field.signals for field in stray.fields.values())
    assert not birth.unexplained


UNOPENED = changed(changed(BURIAL, " a été inhumé", ""), "Le six_", "Fut inhumé ici même le six_")


def test_an_act_with_no_opening_phrase_is_found_by_its_tags():
    records = result_of(BIRTH + UNOPENED).records

    assert [values(record)["surname"] for record in records] == ["Morel", "Moreau"]
    assert not any(record.unexplained for record in records)


def test_a_second_act_with_no_break_before_it_goes_to_a_person():
    full = [*BIRTH[:3], BIRTH[3] + " devant ses voisins"]

    birth, further = result_of(full + UNOPENED).records

    assert (birth.unexplained, further.unexplained) == (False, True)
    assert values(further)["given_names"] == "Julien"
    assert birth.box.bottom <= further.box.y and birth.fields["surname"].confidence <= 0.5


def test_an_act_far_longer_than_its_like_is_doubted():
    untagged = [plain(line) for line in BIRTH[1:-1]]

    records = result_of(BIRTH + BIRTH[:-1] + untagged * 2 + BIRTH[-1:]).records

    assert [record.unexplained for record in records] == [False, False, True]


def test_a_principal_who_is_named_again_starts_no_act():
    again = [
        "La dite Louise/name/child est née le jour_d'hier/date/event au bourg de cette commune"
    ]

    assert len(result_of(BIRTH + again + [plain(line) for line in BIRTH[3:]]).records) == 1


def test_a_page_with_no_writing_has_no_records():
    assert result_of([]).records == result_of([], "free-text").records == ()


@pytest.mark.parametrize(
    "text, act, standard",
    [
        ("L'au mil huit cout soixante douze, le vingt trois avrit a", None, "1872-04-23"),
        ("Du dix septième jour du mois de mars mil huit cent quatre vingt dix", None, "1890-03-17"),
        ("ce jour 23 aout 1783 ont été", None, "1783-08-23"),
        ("le six Xbre mil sept cent quatre vingt huit", None, "1788-12-06"),
        ("onze fructidor l'an second de la République", None, "1794-08-28"),
        ("vingt neuf ventôse mil sept cent quatre vingt dix sept", None, "1797-03-19"),
        ("le trente février mil huit cent dix", None, "1810-02"),
        ("laboureur demeurant au bourg", None, ""),
        ("hier", "1900-01-01", "1899-12-31"),
        ("avant-hier", "1850-03-02", "1850-02-28"),
        ("le jour d'hier", "1850-03-02", "1850-03-01"),
        ("ce jour", "1850-03-02", "1850-03-02"),
        ("le douze dudit mois", "1850-03-14", "1850-03-12"),
        ("le trente décembre", "1851-01-02", "1850-12-30"),
        ("hier", "1850-03", ""),
        ("le douze avril", "1850-03", "XXXX-04-12"),
        ("le douze germinal", "1850-03", ""),
    ],
)
def test_dates_in_words(text, act, standard):
    assert date_of(text, act) == standard


@pytest.mark.parametrize("text", ["the third day of March 1791", "March 3rd 1791"])
def test_english_dates(text):
    assert date_of(text, preset="en-parish-register") == "1791-03-03"


@pytest.mark.parametrize(
    "text, preset, standard",
    [
        ("le 3/4/1820 a été", "fr-act", "1820-04-03"),
        ("3-4-1820,", "fr-act", "1820-04-03"),
        ("1. 11. 1820", "fr-act", "1820-11-01"),
        ("11/1/1820", "fr-act", "1820-01-11"),
        ("3/4/20", "fr-act", "XX20-04-03"),
        ("31/4/1820", "fr-act", ""),
        ("n° 123/4/1820", "fr-act", ""),
        ("23/4/1820", "en-parish-register", "1820-04-23"),
        ("3/4/1820", "en-parish-register", ""),
    ],
)
def test_dates_in_figures(text, preset, standard):
    assert date_of(text, preset=preset) == standard


def test_a_date_in_figures_opens_and_dates_an_act_though_it_is_not_tagged():
    lines = changed(BURIAL, "six_avril_mil_huit_cent_vingt/date/act", "6-4-1820 au matin")
    burial = values(result_of(BIRTH + lines).records[1])

    assert (burial["act_date"], burial["date"]) == ("1820-04-06", "1820-04-04")


def test_free_text_has_a_row_for_each_mention():
    line = (
        "Send Captain George/name/other Mercer/surname/other to"
        " Winchester,_Alexandria/place/other by October_5th/date/other"
    )

    assert [tuple(values(each).values()) for each in result_of([line], "free-text").records] == [
        ("George Mercer", "person"),
        ("Winchester", "place"),
        ("Alexandria", "place"),
        ("October 5th", "date"),
    ]


def joined(*pages):
    outcomes = [(Scan(f"p{n}", Path(f"p{n}.png"), 0), result_of(p)) for n, p in enumerate(pages)]
    return [page.records for _, page in with_acts_joined(outcomes, [], ACT)]


def test_an_act_that_runs_over_the_page_is_one_record():
    first, second = joined(BURIAL + BIRTH[:3], BIRTH[3:] + BURIAL)

    assert [values(record)["surname"] for record in first + second] == ["Moreau", "Morel", "Moreau"]
    assert values(first[1])["mother_name"] == "Jeanne Perrin"


def test_the_end_of_an_act_with_no_page_before_it_goes_to_a_person():
    assert [record.unexplained for record in joined(BIRTH[3:] + BURIAL)[0]] == [True, False]


def test_another_persons_act_is_not_taken_for_the_end_of_one():
    assert [len(records) for records in joined(BIRTH[:3], BURIAL[1:])] == [1, 1]


def keyed(result, keyed_values, tags=()):
    rows = [KeyedRow(result.records[0].box, keyed_values, frozenset(), frozenset())]
    return KeyedPage(Scan("p", Path("p.png"), 0), ACT, result.layout, rows, False, tags)


def known_tags(result, page):
    (example,) = act_examples(result, page)
    return {word: tag for word, tag in zip(example.words, example.tags, strict=True) if tag}


def test_an_index_teaches_the_reader_its_names_wherever_they_are_written():
    result = result_of(changed(BIRTH, "Morel,/", "Morol,/"))

    labels = act_labels(result, keyed(result, {"surname": "MOREL"}))

    assert sorted(label.text for label in labels) == ["Morel", "Morel,"]


def test_an_index_teaches_the_tagger_what_it_missed():
    result = result_of(changed(BURIAL, "/name/deceased", "/name/witness"))
    page = keyed(result, {"event": "burial", "given_names": "Julien", "surname": "Moreau"})

    assert known_tags(result, page) == {
        "Julien": Tag("name", "deceased"),
        "Moreau,": Tag("surname", "deceased"),
    }


def test_a_persons_own_tag_overrules_the_index():
    result = result_of(BURIAL)
    word = next(word for word in result.records[0].words if word.text == "Julien")
    page = keyed(result, {"given_names": "Julien"}, [replace(word, person="spouse")])

    assert known_tags(result, page) == {"Julien": Tag("name", "spouse")}


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ('"deceased"', '"dead"', "field 2 .* cannot have “dead”"),
        ('categories = ["place"]', "", "`place` needs `categories`"),
        ('name = "burial"', 'name = "funeral"', "each kind's name among its `choices`"),
        ('"age", "spouse_name"', '"height"', "must define `height`"),
        ('kind = "prose"', 'kind = "form"', 'need kind = "prose"'),
    ],
)
def test_a_mistake_in_a_prose_template_is_named(old, new, complaint):
    with pytest.raises(InputError, match=complaint):
        read_template("mine.toml", template_text(ACT).replace(old, new).encode())
