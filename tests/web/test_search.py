import random
from itertools import product

import pytest
from django.urls import reverse
from rapidfuzz.distance import OSA

from archive.catalogue.record_templates import revise_fields
from archive.models import Batch, Reading, Role, Term, UnindexedPage, User
from archive.review import answers, known_answers, rows
from archive.review.values import refresh
from archive.search import candidates, finding
from archive.search.criteria import Query
from archive.search.hits import hits
from archive.search.indexing import catch_up
from archive.search.spellings import spellings
from archive.search.visibility import Viewer

from . import building
from .building import field_at, key, make_batch, member, read_page
from .searching import read_census

DAY = "1905-01-01"


@pytest.fixture(autouse=True)
def no_terms_of_other_tests():
    spellings.forget()


def shown(user, name="", **more):
    catch_up()
    viewer = Viewer(user)
    return hits(viewer, finding.search(viewer, Query(name, **more)).matches)


def found(user, name="", **more):
    return [hit.title for hit in shown(user, name, **more)]


def surnames(batch, *names, **options):
    return read_page(batch, [(name, "", DAY) for name in names], **options)


def edit(page, row, field_id, text, user):
    field = field_at(page, row, field_id)
    answers.edit_field(field, text, user, field.value.answer_id)


def with_alternatives(page, row, *texts):
    Reading.objects.filter(field=field_at(page, row, "surname")).update(alternatives=texts)


def test_hits_are_ranked_and_say_why(batch, archivist):
    page = surnames(batch, "Philipe", "Zola", "Pralippe", "Chalop", "Philippe")
    with_alternatives(page, 4, "Philippe")

    assert [(hit.title, *hit.reasons) for hit in shown(archivist, "PHILIPPÉ")] == [
        ("Philippe", "Exact match."),
        ("Chalop", "The machine thinks it may read “Philippe”."),
        ("Philipe", "“Philipe” sounds like “Philippe”."),
        ("Pralippe", "“Pralippe” is spelt like “Philippe”."),
    ]


@pytest.mark.parametrize(
    "written, typed",
    [
        ("Joannes", "Juan"),
        ("Jean", "Johannes"),
        ("Petri", "Pierre"),
        ("Le Gall", "Legall"),
        ("Legall", "Le Gall"),
        ("Sm?th", "Smith"),
        ("Phaure", "Faure"),
    ],
)
def test_a_variant_is_found_and_shown_as_written(written, typed, batch, archivist):
    surnames(batch, written, "Zola")
    assert found(archivist, typed) == [written]


def test_every_word_must_match_in_the_same_record(page, archivist):
    assert found(archivist, "louis abel") == ["Abel, Jean Louis"]
    assert found(archivist, "Anne Abel") == []


def test_a_place_is_the_records_or_the_registers(page, archivist):
    page.batch.place = "Saint-Étienne"
    page.batch.save()
    read_census(make_batch(archivist, "Census"), [("Abel", "Son", "Ohio"), ("Ohio", "Son", "Iowa")])

    assert found(archivist, "Abel", place="Ohio") == found(archivist, place="Ohio") == ["Abel"]
    assert found(archivist, "Berger", place="etiene") == ["Berger, Anne"]
    assert len(found(archivist, place="Saint Etienne")) == 3


def test_years_are_the_records_or_else_the_registers(batch, archivist):
    read_page(batch, [("Abel", "A", ""), ("Abel", "B", "1904-01-01"), ("Abel", "C", "1910-01-01")])

    assert found(archivist, "Abel", years=(1903, 1905)) == ["Abel, B", "Abel, A"]
    assert found(archivist, "Abel", years=(1850, 1902)) == []


def test_an_answer_replaces_the_reading_and_carries_down(batch, archivist):
    first, second = surnames(batch, "Abel", '"'), surnames(batch, '"', name="p2")
    third = surnames(batch, '"', name="p3")
    assert len(found(archivist, "Abel")) == 4

    edit(first, 1, "surname", "Zola", archivist)

    assert found(archivist, "Abel") == []
    after = shown(archivist, "Zola")
    assert [hit.record.page for hit in after] == [first, first, second, third]
    assert [hit.standing[1] for hit in after] == ["Checked", *["Not checked"] * 3]
    assert after[3].ditto_source.page == first


def test_a_ditto_that_loses_its_source_is_no_longer_found(batch, archivist):
    surnames(batch, "Abel", name="a")
    below = surnames(batch, '"', name="c")
    assert len(found(archivist, "Abel")) == 2
    batch.uploads.create(name="b.png", sha256="b")
    refresh(below)
    assert len(found(archivist, "Abel")) == 1


def test_removed_rows_and_fields_switched_off_are_left_out(page, archivist):
    record = page.records.last()
    assert found(archivist, "Berger")
    rows.set_removed(record, True, archivist)
    assert not found(archivist, "Berger")
    rows.set_removed(record, False, archivist)
    revise_fields(page.batch.template, {"given_names": {"enabled": False}}, archivist)
    assert (found(archivist, "Berger"), found(archivist, "Anne")) == (["Berger"], [])


def test_a_new_reading_replaces_the_old(batch, archivist, monkeypatch):
    page = surnames(batch, "Abel")
    assert found(archivist, "Abel")
    monkeypatch.setattr(building, "unread_page", lambda *_: page)
    surnames(batch, "Zola")
    assert (found(archivist, "Abel"), found(archivist, "Zola")) == ([], ["Zola"])


def test_an_answer_only_marks_its_page(page, volunteer):
    catch_up()
    key(field_at(page, 1, "surname"), "Zola", volunteer)
    assert UnindexedPage.objects.get().page == page
    assert not Term.objects.filter(text="zola").exists()


def test_a_search_does_not_wait_for_the_index(page, archivist):
    catch_up()
    edit(page, 3, "surname", "Zola", archivist)
    assert finding.search(Viewer(archivist), Query("Zola")) == finding.Found([], False, 1)
    assert finding.search(Viewer(archivist), Query("Anne")).matches


def test_the_closest_are_kept_when_there_are_too_many(batch, archivist, monkeypatch):
    monkeypatch.setattr(finding, "MOST_MATCHES", 2)
    monkeypatch.setattr(finding, "CHECKED_AT_FIRST", 3)
    page = surnames(batch, *["Marlin"] * 5, "Martin")
    for row in range(1, 5):
        with_alternatives(page, row, "Martin")
    assert found(archivist, "Martin") == ["Martin", "Marlin"]


@pytest.mark.parametrize("few", [0, 1000])
def test_words_are_intersected_by_term_or_by_record(few, page, archivist, monkeypatch):
    monkeypatch.setattr(candidates, "FEW", few)
    Batch.objects.update(place="Lyon")
    assert found(archivist, "Luis Abel", place="Lion") == ["Abel, Jean Louis"]
    assert found(archivist, "Anne Abel", place="Lyon") == []


def test_the_quick_sifting_of_spellings_loses_none(db):
    rng = random.Random(0)
    texts = sorted({"".join(rng.choices("abcqж1", k=rng.randint(1, 8))) for _ in range(900)})
    for some in (texts[::2], texts[1::2]):
        Term.objects.bulk_create(Term(text=text) for text in some)
        spellings.update()
    for word, slips in product(texts[::40], range(4)):
        near = [text for text in texts if OSA.distance(word, text) <= slips]
        assert sorted(spellings.near(word, slips)) == near


def test_only_ones_own_collections_are_searched(page, archivist):
    outsider = User.objects.create_user("outsider")
    surnames(make_batch(outsider, "Another"), "Berger")
    assert found(outsider, "Berger") == ["Berger"]
    assert found(archivist, "Berger") == ["Berger, Anne"]


def test_a_volunteer_cannot_probe_an_open_field(page, volunteer, arbitrator):
    with_alternatives(page, 3, "Verger")
    key(field_at(page, 3, "surname"), "Zola", arbitrator)

    for name in ("Berger", "Verger", "Zola", "Anne"):
        assert found(arbitrator, name)
        assert not found(volunteer, name)


def test_a_volunteer_finds_what_is_finished_and_no_more_of_its_row(page, volunteer, archivist):
    edit(page, 3, "surname", "Berger", archivist)

    (hit,) = shown(volunteer, "Berger")
    assert (hit.title, hit.details, hit.may_edit) == ("Berger", [], False)
    assert not found(volunteer, "Anne Berger")
    assert found(volunteer, "Berger", years=(1905, 1905)) == ["Berger"]
    assert found(volunteer, "Berger", years=(1911, 1911)) == ["Berger"]


def test_a_volunteer_finds_the_finished_behind_many_open(batch, volunteer, archivist, monkeypatch):
    monkeypatch.setattr(finding, "MOST_MATCHES", 2)
    monkeypatch.setattr(finding, "CHECKED_AT_FIRST", 3)
    page = surnames(batch, *["Martin"] * 8, "Marlin")
    for row, text in ((7, "Martin"), (9, "Marlin")):
        edit(page, row, "surname", text, archivist)
    assert found(volunteer, "Martin") == ["Martin", "Marlin"]


def test_the_role_counts_collection_by_collection(page, volunteer):
    surnames(make_batch(volunteer, "Their own"), "Berger")
    assert found(volunteer, "Berger") == ["Berger"]


def test_an_audited_field_is_hidden_like_any_open_one(archivist):
    batch = make_batch(archivist, audit_share=1)
    volunteer = member(batch.collection, Role.VOLUNTEER, "volunteer")
    field = field_at(surnames(batch, "Abel", accepted=["surname"]), 1, "surname")
    assert field.value.basis == "accepted"
    assert not found(volunteer, "Abel")
    key(field, "Abel", archivist)
    assert found(volunteer, "Abel")


def test_a_known_answer_is_hidden_while_it_is_asked(page, volunteer, archivist):
    key(field_at(page, 3, "surname"), "Berger", archivist)
    assert found(volunteer, "Berger")
    membership = volunteer.memberships.get()
    membership.until_known = 0
    assert known_answers.set_one(membership)
    assert not found(volunteer, "Berger")


@pytest.mark.parametrize("open_row", [0, 1, 2])
def test_a_ditto_gives_away_no_open_cell_above_it(open_row, batch, volunteer, archivist):
    first, second = surnames(batch, "Abel", '"'), surnames(batch, '"', '"', name="p2")
    cells = [(first, 1, "Abel"), (first, 2, '"'), (second, 1, '"'), (second, 2, '"')]
    last_page, last_row, last_text = cells.pop(open_row)
    for page, row, text in cells:
        edit(page, row, "surname", text, archivist)
    assert len(found(volunteer, "Abel")) == open_row

    edit(last_page, last_row, "surname", last_text, archivist)
    assert len(found(volunteer, "Abel")) == 4


def test_no_row_gives_away_a_heading_that_is_being_asked(batch, volunteer, archivist):
    page = read_census(batch, [("Abel", "Son", ""), ("Berger", "Son", "")])
    edit(page, 1, "state", "Texas", archivist)
    assert len(found(volunteer, place="Texas")) == 2
    page.tasks.create(collection=page.collection, field=field_at(page, 1, "state"), priority=0)
    assert not found(volunteer, place="Texas")


def test_the_screen_shows_a_crop_and_links_to_the_field(page, archivist, signed_in):
    catch_up()
    client = signed_in(archivist)
    assert f'action="{reverse("search")}"' in client.get("/").text
    text = client.get(reverse("search"), {"name": "Berger", "first": 1905}).text
    assert f'{page.get_absolute_url()}#field-{field_at(page, 3, "surname").pk}"' in text
    assert reverse("crop", args=[page.pk]) in text
    assert "Not checked" in text


@pytest.mark.parametrize(
    "asked, said",
    [
        ({"name": "?!"}, "Type a name or a place"),
        ({"name": "a", "first": 1910, "last": 1900}, "cannot come before"),
        ({"name": "a", "first": "soon"}, "whole number"),
        ({"name": "a\0"}, "Null characters"),
        ({"name": "Иванов " + "x" * 150, "page": "x"}, "Nothing found"),
    ],
)
def test_odd_queries_are_answered(asked, said, page, archivist, signed_in):
    assert said in signed_in(archivist).get(reverse("search"), asked).text
