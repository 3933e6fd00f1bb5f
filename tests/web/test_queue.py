"""What the keying screen is sent, and what it is told of its answers."""

import json
from io import BytesIO

import pytest
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from archive.keying.tokens import pk_of, token_of
from archive.models import (
    Answer,
    Batch,
    Collection,
    Membership,
    Mode,
    Note,
    Page,
    Reading,
    Role,
    Task,
    Value,
)
from archive.review import answers, queue
from archive.review.values import refresh

from .building import ROWS, exported, field_at, key, member, read_page, take


class Keyer:
    def __init__(self, client, collection):
        self.client, self.collection = client, collection

    def hand(self, unit="field", **more):
        url = reverse("hand", args=[self.collection.pk])
        return self.client.post(url, {"unit": unit} | more).json()

    def card(self, field):
        return next(c for c in self.hand("page")["cards"] if c["field"] == field.pk)

    def answer(self, task, text, **more):
        reply = self.client.post(reverse("answer", args=[task.pk]), {"text": text} | more).json()
        return reply["outcome"], reply["text"]

    def spellings(self, page, field, typed):
        url = reverse("spellings", args=[page.pk])
        return self.client.get(url, {"field": field, "typed": typed}).json()["found"]

    def examples(self, task, typed=""):
        found = self.client.get(reverse("examples", args=[task.pk]), {"typed": typed}).json()
        return [example["text"] for example in found["found"]]


@pytest.fixture
def keyer(collection, volunteer, signed_in):
    return Keyer(signed_in(volunteer), collection)


@pytest.fixture
def other(collection):
    return member(collection, Role.VOLUNTEER, "other")


@pytest.fixture
def known(page, volunteer, other):
    """The volunteer holds the first surname as a known-answer field."""
    key(field_at(page, 1, "surname"), "Abel", other)
    volunteer.memberships.update(until_known=0)
    return next(task for task in queue.hand(volunteer.memberships.get()) if task.way == "known")


def expire_leases():
    Task.objects.exclude(holder=None).update(lease_until=timezone.now())


def test_fields_come_in_reading_order(page, keyer):
    wanted = [field_at(page, 1, name).pk for name in ("surname", "given_names", "date")]
    assert [card["field"] for card in keyer.hand()["cards"]][:3] == wanted


def test_a_card_is_sent_once(page, keyer):
    held = keyer.hand()["held"]
    again = keyer.hand(have=" ".join(held))
    assert (again["held"], again["cards"]) == (held, [])


def test_a_hand_takes_as_many_queries_for_a_page_as_for_a_few_fields(
    batch, keyer, django_assert_max_num_queries
):
    read_page(batch, ROWS * 10)
    with django_assert_max_num_queries(25):
        assert len(keyer.hand("page")["cards"]) == 90


def test_a_crop_is_the_part_of_the_page_that_its_card_says(page, keyer):
    picture = keyer.hand()["cards"][0]["picture"]
    crop = Image.open(BytesIO(keyer.client.get(picture["url"]).content))
    assert crop.size == (picture["box"]["w"], picture["box"]["h"])
    assert keyer.client.get(picture["url"].replace("x=0", "x=900")).status_code == 400


def test_blind_cards_are_the_same_whatever_the_machine_read(page, keyer):
    before = keyer.hand("page")
    Reading.objects.filter(ditto=False).update(written='"', ditto=True, confidence=0.3)
    Reading.objects.filter(field=field_at(page, 2, "surname")).update(written="Roy", ditto=False)
    refresh(page)
    assert keyer.hand("page") == before
    assert not any(text in json.dumps(before) for text in ("Abel", "Marie", "Berger"))


def test_a_known_answer_has_a_blind_card_and_no_help_gives_it_away(known, page, keyer):
    card = keyer.card(known.field)
    assert "Abel" not in json.dumps(keyer.hand()) + str(
        keyer.examples(field_at(page, 3, "date").tasks.get(), "A")
    )
    Task.objects.filter(pk=known.pk).update(way="blind")
    assert keyer.card(known.field) == card


def test_tokens_do_not_keep_the_order_of_tasks():
    tokens = [token_of(pk) for pk in range(1, 30)]
    assert list(map(pk_of, tokens)) == list(range(1, 30))
    assert len({token[12:20] for token in tokens}) == len(tokens)
    with pytest.raises(ValueError, match="0000"):
        pk_of("0" * 24)


def test_a_known_answer_cannot_be_changed_once_it_is_told(known, keyer):
    assert keyer.answer(known, "Abeille") == ("wrong", "Abel")
    assert keyer.answer(known, "Abel", corrects=True, earlier="Abeille") == ("wrong", "Abel")
    assert known.answers.get().right is False


def test_a_known_answer_is_told_only_to_its_holder(known, collection, arbitrator, signed_in):
    assert Keyer(signed_in(arbitrator), collection).answer(known, "x") == ("late", "")


def test_only_the_arbitrator_sees_the_readings(page, keyer, other, arbitrator, signed_in):
    field = field_at(page, 1, "surname")
    key(field, "Abeil", other)
    key(field, "Abet", member(page.collection, Role.VOLUNTEER, "third"))
    assert "Abe" not in json.dumps(keyer.hand("page"))

    card = Keyer(signed_in(arbitrator), page.collection).card(field)
    readings = [(each["text"], each["machine"], each["people"]) for each in card["options"]]
    assert readings == [("Abeil", False, 1), ("Abel", True, 0), ("Abet", False, 1)]
    assert "third" not in json.dumps(card)


def test_a_dittos_source_has_text_only_once_people_settle_it(page, keyer, other):
    first, second, third = (field_at(page, row, "surname") for row in (1, 2, 3))
    assert keyer.card(first)["source"] is None
    assert (keyer.card(third)["source"]["field"], keyer.card(second)["source"]["text"]) == (
        second.pk,
        "",
    )
    key(first, "Abel", other)
    key(second, '"', other)
    source = keyer.card(third)["source"]
    assert (source["field"], source["text"]) == (first.pk, "Abel")


def test_a_dittos_source_may_be_on_the_page_before(page, batch, keyer):
    top = field_at(read_page(batch, name="p2"), 1, "surname")
    page.tasks.update(state="withdrawn")
    assert keyer.card(top)["source"]["field"] == field_at(page, 3, "surname").pk


def test_spellings_come_from_people_then_lists_then_the_lexicon(batch, keyer, other):
    page = read_page(batch, [("Marzéka", "Anne", ""), ("Marxqu", "Anne", "")])
    batch.collection.name_lists.create(kind="surname", file_name="a", counts={"Maréchaud": 1})
    key(field_at(page, 1, "surname"), "Marzéka", other)

    assert keyer.spellings(page, "surname", "mar")[:3] == ["Marzéka", "Maréchaud", "Martin"]
    assert "Marxqu" not in keyer.spellings(page, "surname", "Marx")
    assert "Jean Louis" in keyer.spellings(page, "given_names", "Jean Lou")
    assert keyer.spellings(page, "date", "12") == keyer.spellings(page, "none", "mar") == []


def test_examples_are_settled_fields_in_the_same_hand(page, batch, keyer, other):
    alike, unlike = read_page(batch, name="p2"), read_page(batch, name="p3")
    for each, hand in [(page, 0.5), (alike, 0.52), (unlike, 0.9)]:
        Page.objects.filter(pk=each.pk).update(hand=[hand])
    task = key(field_at(page, 1, "surname"), "Abel", other).task
    key(field_at(page, 3, "surname"), "Berger", other)
    key(field_at(alike, 1, "given_names"), "Marie", other)
    key(field_at(unlike, 3, "given_names"), "Anne", other)

    assert keyer.examples(task) == ["Berger", "Marie"]
    assert keyer.examples(task, "Jean M") == ["Marie", "Berger"]


@pytest.mark.parametrize(
    ("typed", "content", "standard"),
    [
        ("", "blank", ""),
        ("?", "unreadable", "?"),
        (" Sm?th ", "text", "Sm?th"),
        ("Be\u0301al", "text", "Béal"),
    ],
)
def test_an_answer_is_tidied(page, volunteer, keyer, typed, content, standard):
    keyer.answer(take(page.collection, volunteer), typed, insists=True)
    assert Answer.objects.values_list("content", "standard").get() == (content, standard)


def test_a_skipped_field_goes_to_others_until_asked_for(page, volunteer, other, keyer):
    first = take(page.collection, volunteer)
    keyer.client.post(reverse("skip", args=[first.pk]))
    assert token_of(first.pk) not in keyer.hand()["held"]
    assert take(page.collection, other) == first

    queue.release(other.memberships.get())
    keyer.client.post(reverse("unskip", args=[page.collection.pk]))
    assert keyer.hand(afresh=True)["held"][0] == token_of(first.pk)


def test_a_slow_answer_stands_if_nobody_took_the_task(page, volunteer, keyer):
    task = take(page.collection, volunteer)
    expire_leases()
    assert keyer.answer(task, "Abel") == ("saved", "")


def test_asking_for_the_hand_keeps_it(page, volunteer, other, keyer):
    task = take(page.collection, volunteer)
    expire_leases()
    keyer.hand()
    assert take(page.collection, other) != task


def test_a_late_answer_is_kept_and_replaces_nobodys(page, volunteer, other, keyer):
    task = take(page.collection, volunteer)
    expire_leases()
    answers.answer_task(take(page.collection, other), "Abel", other)

    assert keyer.answer(task, "Abeil") == ("late", "")
    assert exported(page.batch)[0]["surname"] == "Abel"
    assert Answer.objects.count() == 2


def test_an_answer_counts_once_and_a_stale_copy_undoes_no_correction(page, volunteer, keyer):
    task = take(page.collection, volunteer)
    for _ in range(2):
        assert keyer.answer(task, "Abeil") == ("saved", "")
    for _ in range(2):
        assert keyer.answer(task, "Abel", corrects=True, earlier="Abeil") == ("saved", "")
    assert keyer.answer(task, "Abeil") == ("answered", "Abel")
    assert Answer.objects.count() == 2


def test_an_outbox_is_not_sent_in_someone_elses_name(page, volunteer, other, keyer):
    url = reverse("answer", args=[take(page.collection, other).pk])
    assert keyer.client.post(url, {"text": "Abel", "user": other.pk}).status_code == 401


def test_a_date_that_is_not_understood_is_queried_and_can_be_kept(page, keyer):
    task = field_at(page, 1, "date").tasks.get()
    outcome, why = keyer.answer(task, "at Easter")
    assert outcome == "queried" and "not understood" in why and not Answer.objects.exists()
    assert keyer.answer(task, "at Easter", insists=True) == ("saved", "")
    assert Value.objects.get(field=task.field).written == "at Easter"


def test_one_person_is_asked_once_to_look_again(page, collection, volunteer, keyer):
    Collection.objects.update(mode=Mode.SOLO)
    task = take(collection, volunteer)
    Value.objects.update(error=None)
    assert keyer.answer(task, "Abeil") == ("look_again", "")
    assert keyer.answer(task, "Abeil", corrects=True, earlier="Abeil") == ("saved", "")


def test_a_note_is_written_once_and_its_reply_is_announced(page, volunteer, keyer):
    url = reverse("task-note", args=[take(page.collection, volunteer).pk])
    assert keyer.client.post(url, {"kind": "note"}).status_code == 400
    for _ in range(2):
        keyer.client.post(url, {"kind": "note", "text": "Is this a maiden name?"})
    assert Note.objects.update(reply="Yes") == 1
    assert keyer.hand(tally=True)["tally"]["replies"] == 1


def test_a_newcomer_is_offered_the_practice_round_once(collection, keyer):
    screen, practice = (reverse(name, args=[collection.pk]) for name in ("queue", "practice"))
    assert keyer.client.get(screen).url == practice
    assert keyer.client.post(practice).url == screen
    assert keyer.client.get(screen).status_code == 200


@pytest.mark.parametrize("signed_up", [False, True])
def test_an_answer_and_the_next_task_take_few_queries(
    page, keyer, signed_up, django_assert_max_num_queries
):
    Batch.objects.update(first_year=1893, last_year=1902)
    Membership.objects.update(self_registered=signed_up)
    keyer.hand()
    first = Task.objects.order_by("priority").first()
    with django_assert_max_num_queries(30):
        keyer.answer(first, "Abel")
    have = " ".join(token_of(task.pk) for task in Task.objects.exclude(holder=None))
    with django_assert_max_num_queries(16):
        assert len(keyer.hand(have=have)["cards"]) == 1
