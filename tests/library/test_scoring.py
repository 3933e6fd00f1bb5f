import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from recognition.formats.index_csv import IndexRow
from recognition.record_templates import Column, Field, RecordTemplate
from recognition.results import Box
from recognition.scoring.alignment import align
from recognition.scoring.pages import character_errors, word_detection
from recognition.scoring.rates import Rate
from recognition.scoring.records import score_index
from recognition.scoring.values import ScoredField, word_errors
from recognition.template_files import load_template

TEMPLATE = load_template("fr-tables-decennales")
CENSUS = load_template("us-census-1930")


def row(surname, given_names, date, **marks):
    return IndexRow({"surname": surname, "given_names": given_names, "date": date}, **marks)


ROUX = row("Roux", "Anne Marie", "1905-02-28")  # 5 + 10 + 3 weighted words
VIAL = row("Vial", "Luc", "1911-12-04")  # 5 + 5 + 3


def score(rows, truth):
    return score_index({"p": rows}, {"p": truth}, TEMPLATE)


def test_names_weigh_five_and_a_date_is_three_words():
    result = score([row("ROUX", "Anné-Maria", "1905-02-23"), VIAL], [ROUX, VIAL])
    assert result.overall.wwer == Rate(6, 31)
    assert result.fields["date"].wwer == Rate(1, 6)
    assert result.fields["surname"].right == Rate(2, 2)
    assert (result.missed.count, result.invented.count) == (0, 0)


def test_a_missed_or_invented_row_costs_all_its_words():
    missed, invented = score([VIAL], [ROUX, VIAL]), score([ROUX, VIAL], [VIAL])
    assert (missed.overall.wwer, missed.missed) == (Rate(18, 31), Rate(1, 2))
    assert (invented.overall.wwer, invented.invented) == (Rate(18, 13), Rate(1, 1))
    assert invented.overall.wrong_among_accepted == Rate(3, 6)


def test_a_pair_that_is_mostly_wrong_is_both_missed_and_invented():
    result = score([VIAL], [ROUX])
    assert (result.missed.count, result.invented.count) == (1, 1)
    assert result.overall.wwer == Rate(18, 18)


def test_unsure_cells_are_not_scored():
    result = score([ROUX], [row("Other", "", "1905-02-28", unsure={"surname", "given_names"})])
    assert (result.overall.wwer, result.overall.accepted) == (Rate(0, 3), Rate(1, 1))
    assert result.missed.count == 0


def test_only_accepted_fields_can_be_wrong_among_accepted():
    result = score([row("Raux", "Anne", "1905-02-28", needs_review={"surname"})], [ROUX])
    assert result.overall.accepted == Rate(2, 3)
    assert result.overall.wrong_among_accepted == Rate(1, 2)


def test_only_the_pages_of_the_truth_are_scored():
    result = score_index({"other": [ROUX], "blank": [VIAL]}, {"p": [ROUX], "blank": []}, TEMPLATE)
    assert (result.missed.count, result.invented.count) == (1, 1)


def test_places_weigh_two_and_the_date_of_the_act_may_match():
    fields = (Field("date", "", "date"), Field("act_date", "", "date"), Field("place", "", "place"))
    columns = (Column(1, ("date", "act_date", "place")),)
    template = RecordTemplate(1, "Acts", "table", "fr", fields, columns=columns)
    read = IndexRow({"date": "1800-01-01", "act_date": "1800-01-02", "place": "Augon"})
    truth = IndexRow({"date": "1800-01-02", "act_date": "", "place": "Augan"}, absent={"act_date"})
    assert score_index({"p": [read]}, {"p": [truth]}, template).overall.wwer == Rate(2, 5)


@pytest.mark.parametrize(
    ("kind", "value", "truth", "errors"),
    [
        ("surname", "Le Goff", "Legoff", 0),
        ("text", "M", "Male", 0),
        ("text", "Widowed", "Wd", 0),
        ("text", "Gr. son", "Grandson", 0),
        ("text", "baptism", "birth", 0),
        ("text", "M", "Female", 1),
        ("place", "St Paul, Minn., U.S.A.", "Saint Paul Minnesota USA", 0),
        ("place", "N. C.", "South Carolina", 1),
        ("choice", "Wd", "Widowed", 0),
        ("ticks", "married", "M", 0),
        ("place", "Ia", "Iowa", 0),
        ("place", "US", "United States of America", 0),
        ("place", "W Va", "Virginia", 1),
        ("age", "3/12", "3", 1),
        ("surname", "Minn", "Minnesota", 1),
    ],
)
def test_equivalent_spellings(kind, value, truth, errors):
    assert word_errors(value, truth, ScoredField.of(Field("field", "", kind), CENSUS)) == errors


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text("abc", max_size=7), st.text("abc", max_size=7))
def test_alignment_keeps_order_and_costs_least(first, second):
    pairs = align(first, second, lambda a, b: a != b)
    assert ["".join(pair[side] or "" for pair in pairs) for side in (0, 1)] == [first, second]
    assert sum(a != b for a, b in pairs) == Levenshtein.distance(first, second)


def test_character_errors_are_counted_on_folded_text():
    assert character_errors("Ete,\nchaud!", "été chauds") == Rate(1, 10)


def test_a_word_is_detected_once_and_from_half_overlap():
    truth = [Box(0, 0, 10, 10), Box(20, 0, 10, 10), Box(40, 0, 10, 10)]
    found = [Box(0, 0, 10, 10), Box(0, 0, 9, 10), Box(20, 0, 5, 10), Box(40, 0, 4, 10)]
    assert word_detection(found, truth) == Rate(4, 7)


def test_a_headings_places_weigh_one_and_may_be_abbreviated():
    def census_row(**values):
        return {"p": [IndexRow({field.id: "" for field in CENSUS.fields} | values)]}

    read = census_row(birthplace="Iowa", state="Iowa", county="Lake Co")
    truth = census_row(birthplace="Ohio", state="Ohio", county="Lake County")
    scores = score_index(read, truth, CENSUS).fields
    assert [scores[name].wwer for name in ("birthplace", "state", "county")] == [
        Rate(2, 2),
        Rate(1, 1),
        Rate(0, 2),
    ]
