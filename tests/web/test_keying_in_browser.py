"""The keying screen in Chromium, on pages with known contents."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from archive.models import Answer, Collection, Mode, Note, PageSample, Role, Task
from archive.review import missed_rows, queue, sampling
from archive.review.stored import Stored
from archive.review.suggestions import suggest

from .browsing import expect_field, expect_sent, next_task, sign_in, type_in, view_of
from .building import field_at, key, member, read_page, take
from .running import PASSWORD

pytestmark = [pytest.mark.server, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def start(live_server, collection, volunteer, new_tab):

    def start_keying(user=volunteer, tab=None, practised=True):
        user.memberships.update(practised=practised)
        tab = tab or sign_in(new_tab(), live_server.url, user)
        tab.goto(live_server.url + reverse("queue", args=[collection.pk]))
        expect_field(tab)
        return tab

    return start_keying


@pytest.fixture
def other(collection):
    return member(collection, Role.VOLUNTEER, "other")


def box(tab):
    return tab.get_by_role("combobox")


def press(tab, *keys):
    for each in keys:
        tab.keyboard.press(each)


def save(tab, text):
    next_task(tab, lambda: type_in(tab, text))


def keyed(tab):
    expect_sent(tab)
    return list(Answer.objects.order_by("pk").values_list("written", flat=True))


def test_a_page_is_keyed_from_the_keyboard_alone(page, start):
    tab = start()
    type_in(tab, "Abe;l")
    press(tab, "Enter")
    expect_field(tab)
    tab.keyboard.type("Marg")
    expect(tab.get_by_role("option").first).to_have_text("Marguerite")
    press(tab, "ArrowDown", "Enter")
    save(tab, "1 mai 1903")

    expect(tab.locator("#source")).to_contain_text("Abél")
    for arrow in ["ArrowUp", "ArrowLeft", "ArrowRight", "ArrowDown"]:
        next_task(tab, lambda arrow=arrow: press(tab, arrow))
    contents = list(Answer.objects.order_by("pk").values_list("content", flat=True))
    assert keyed(tab)[:3] == ["Abél", "Marguerite", "1 mai 1903"]
    assert contents[3:] == ["ditto", "blank", "unreadable"]

    press(tab, "!")
    tab.keyboard.type("It is one row up!")
    press(tab, "Tab", "Tab", "Enter")
    expect(tab.locator("#news")).to_contain_text("Sent to the archivist")
    assert Note.objects.values_list("kind", "text").get() == ("box", "It is one row up!")
    save(tab, "Anne")
    save(tab, "3 juillet 1905")
    expect(tab.get_by_role("heading", name="Nothing left")).to_be_focused()
    expect(tab.get_by_role("button", name="Try what you skipped")).to_be_visible()


def test_the_tools_are_one_key_away_and_type_nothing(page, start):
    tab = start()
    scan = tab.locator("#scan")
    tab.keyboard.type("Ab")
    for tool in ["+", "Shift+ArrowDown", "#", "Escape"]:
        view = scan.get_attribute("viewBox")
        press(tab, tool)
        expect(scan).not_to_have_attribute("viewBox", view)
    press(tab, "*", "=", "F1")
    expect(scan).not_to_have_css("filter", "none")
    expect(tab.locator("#examples")).to_contain_text("Nothing in this hand")
    expect(tab.get_by_role("dialog")).to_contain_text("Keys")
    press(tab, "Escape")
    expect(box(tab)).to_be_focused()
    expect(box(tab)).to_have_value("Ab")


def test_undo_goes_back_several_answers_and_then_resumes(page, start):
    tab = start()
    save(tab, "Abeil")
    save(tab, "Marie")
    press(tab, "Control+z", "Control+z")
    expect(box(tab)).to_have_value("Abeil")
    save(tab, "Abel")
    expect(tab.locator("#asked")).to_have_text("Date of the act")
    assert keyed(tab) == ["Abeil", "Marie", "Abel"]
    assert field_at(page, 1, "surname").value.basis == "agreed"


def test_an_objection_waits_for_the_field_being_typed(page, start):
    Task.objects.filter(field=field_at(page, 1, "date")).update(priority=0)
    tab = start()
    save(tab, "at Easter")
    expect(tab.locator("#asked")).to_have_text("Surname")
    save(tab, "Abel")
    expect(tab.locator("#why")).to_contain_text("not understood as a date")
    tab.reload()
    expect(box(tab)).to_have_value("at Easter")
    next_task(tab, lambda: press(tab, "Enter"))
    assert keyed(tab) == ["Abel", "at Easter"]


def test_one_person_is_asked_to_look_again(batch, start):
    Collection.objects.update(mode=Mode.SOLO)
    read_page(batch)
    tab = start()
    save(tab, "Abeil")
    save(tab, "Marie")
    expect(tab.locator("#why")).to_contain_text("Look once more")
    assert "Abel" not in tab.content()
    save(tab, "Abel")
    assert keyed(tab) == ["Abeil", "Marie", "Abel"]


def test_a_record_and_a_page_are_shown_together(page, start):
    tab = start()
    cells = tab.locator("#sheet button")
    tab.get_by_text("Record", exact=True).click()
    expect(box(tab)).to_be_focused()
    save(tab, "Abel")
    expect(cells).to_have_text(["Abel", "", ""])
    press(tab, "PageDown")
    expect(tab.locator("#asked")).to_have_text("Date of the act")

    tab.get_by_text("Page", exact=True).click()
    expect(cells).to_have_count(9)
    tab.reload()
    expect(cells).to_have_count(8)


def test_typing_goes_on_without_a_connection(page, start):
    tab = start()
    expect(tab.locator("#pictures image:not(.loaded)")).to_have_count(0)
    tab.context.set_offline(True)
    for text in ["Abel", "Marie", "1 mai 1903"]:
        type_in(tab, text)
    tab.keyboard.type("Half")
    expect(tab.locator("#connection")).to_contain_text("Waiting: 3")

    tab.route("**/tasks/**", lambda route: route.abort())
    tab.context.set_offline(False)
    tab.reload()
    expect(box(tab)).to_have_value("Half")
    tab.unroute("**/tasks/**")
    assert keyed(tab) == ["Abel", "Marie", "1 mai 1903"]
    expect(tab.locator("#connection")).to_be_hidden()


def test_an_answer_whose_reply_is_lost_counts_once(page, start):
    tab = start()
    tab.route("**/answer/", lambda route: (route.fetch(), route.abort()), times=1)
    save(tab, "Abel")
    assert keyed(tab) == ["Abel"]


def test_an_answer_that_the_server_fails_on_comes_back_and_holds_up_no_other(page, start):
    tab = start()
    tab.route("**/answer/", lambda route: route.fulfill(status=500), times=3)
    type_in(tab, "Abel")
    type_in(tab, "Marie")
    assert keyed(tab) == ["Marie"]
    save(tab, "1 mai 1903")
    expect(tab.locator("#why")).to_contain_text("could not be saved")
    expect(box(tab)).to_have_value("Abel")


def test_typed_text_survives_an_expired_login(page, volunteer, start):
    volunteer.set_password(PASSWORD)
    volunteer.save()
    tab = start()
    Session.objects.all().delete()
    type_in(tab, "Abel")
    tab.keyboard.type("Mar")
    tab.get_by_role("link", name="Sign in again").click()
    tab.get_by_label("Username").fill("volunteer")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()
    expect(box(tab)).to_have_value("Mar")
    assert keyed(tab) == ["Abel"]


def test_a_stale_tab_keeps_its_text_and_says_what_happened(page, start):
    stale = start()
    fresh = start(tab=stale.context.new_page())
    stale.keyboard.type("Abeil")
    save(fresh, "Abel")

    expect(stale.locator("#why")).to_contain_text("in another tab: “Abel”")
    expect(box(stale)).to_have_value("Abeil")
    next_task(stale, lambda: press(stale, "Enter"))
    assert keyed(stale) == ["Abel", "Abeil"]


def test_another_device_replaces_no_answer_unasked(page, start):
    stale, fresh = start(), start()
    save(fresh, "Abel")
    save(stale, "Abeil")
    save(stale, "Marie")
    expect(stale.locator("#why")).to_contain_text("“Abel”")
    expect(box(stale)).to_have_value("Abeil")
    assert keyed(stale) == ["Abel", "Marie"]


def test_an_expired_lease_is_announced_and_the_text_is_kept(
    page, volunteer, other, start, new_tab, live_server
):
    tab = sign_in(new_tab(), live_server.url, volunteer)
    tab.clock.install()
    start(tab=tab)
    tab.keyboard.type("Abe")
    tab.clock.fast_forward("11:00")
    expect(tab.locator("#connection")).to_contain_text("away a while")
    Task.objects.update(lease_until=timezone.now())
    key(take(page.collection, other).field, "Abel", other)

    tab.keyboard.type("il")
    expect(tab.locator("#why")).to_contain_text("no longer held for you")
    press(tab, "Enter")
    expect(tab.locator("#news")).to_contain_text("“Abeil”, is kept in its history")
    assert Answer.objects.get(author=volunteer).late
    assert field_at(page, 1, "surname").value.written == "Abel"


def test_an_arbitrator_picks_by_one_key_or_types_another(page, volunteer, other, arbitrator, start):
    for name, texts in {"surname": ["Abeil", "Abet"], "date": ["2/5/1903", "3/5/1903"]}.items():
        for text, user in zip(texts, [volunteer, other], strict=True):
            key(field_at(page, 1, name), text, user)
    tab = start(arbitrator)
    expect(tab.locator("#readings strong")).to_have_text(["Abeil", "Abel", "Abet"])
    next_task(tab, lambda: press(tab, "3"))
    expect(tab.locator("#readings kbd")).to_have_text(["x", "y", "z"])
    save(tab, "1 juin 1903")

    values = [field_at(page, 1, name).value for name in ("surname", "date")]
    assert [(v.standard, v.basis) for v in values] == [
        ("Abet", "arbitrated"),
        ("1903-06-01", "arbitrated"),
    ]


def test_a_readers_suggestion_is_decided_by_one_key(page, volunteer, arbitrator, start):
    key(field := field_at(page, 1, "surname"), "Abel", volunteer)
    suggest(field, "Abeil", "<b>My grandmother</b>")
    tab = start(arbitrator)
    said = ["in the index now", "a reader: <b>My grandmother</b>"]
    expect(tab.locator("#readings small")).to_have_text(said)
    next_task(tab, lambda: press(tab, "2"))
    assert keyed(tab) == ["Abel", "Abeil"]


def test_enter_confirms_the_machines_reading_and_typing_corrects_it(batch, start, monkeypatch):
    monkeypatch.setattr(sampling, "KEPT_BLIND", 0)
    Collection.objects.update(mode=Mode.CONFIRM)
    page = read_page(batch)
    tab = start()
    expect(box(tab)).to_have_value("Abel")
    next_task(tab, lambda: press(tab, "Enter"))
    save(tab, "Maria")
    assert keyed(tab) == ["Abel", "Maria"]
    assert field_at(page, 1, "surname").value.basis == "confirmed"


def test_a_known_answer_is_told_only_afterwards_and_cannot_be_undone(
    page, volunteer, other, start, new_tab, live_server
):
    key(field_at(page, 3, "surname"), "Berger", other)
    volunteer.memberships.update(until_known=0)
    queue.hand(volunteer.memberships.get())
    Task.objects.filter(way="known").update(turn=0)
    tab, responses = sign_in(new_tab(), live_server.url, volunteer), []
    tab.on("requestfinished", lambda request: responses.append(request.response()))
    start(tab=tab)
    press(tab, "=")
    expect(tab.locator("#examples")).not_to_be_empty()

    received = b"".join(response.body() for response in responses if "/static/" not in response.url)
    assert not any(text in received for text in [b"Berger", b"Abel", b"Marie", b'"known"'])
    save(tab, "Bergen")
    expect(tab.locator("#news")).to_contain_text("“Berger”")
    expect(tab.locator("#undo")).to_be_hidden()


def test_missed_rows_are_marked_on_the_page(page, start):
    sample = PageSample.objects.create(page=page, chance=1, model_version="test")
    missed_rows.settle_rows(Stored(page))
    Task.objects.filter(field=None).update(priority=0)
    tab = start()
    for y in [30, 90, 150, 150]:
        tab.locator("#scan").click(position={"x": 600, "y": y})
    expect(box(tab)).to_have_value("2")
    next_task(tab, lambda: press(tab, "Enter"))
    assert sample.counts.get().missed == 2


def test_a_phones_keyboard_stays_up(page, volunteer, start, new_tab, live_server):
    tab = start(tab=sign_in(new_tab(390, 420), live_server.url, volunteer))
    box(tab).evaluate("box => box.addEventListener('blur', () => (box.dataset.blurred = 'yes'))")
    tab.get_by_role("button", name="Zoom").click()
    tab.get_by_role("button", name="Accents and signs").click()
    tab.get_by_role("button", name="é", exact=True).click()
    tab.keyboard.type("lie")
    next_task(tab, tab.get_by_role("button", name="Save").click)
    next_task(tab, tab.get_by_role("button", name="Blank").click)
    assert keyed(tab) == ["Élie", ""]
    assert box(tab).get_attribute("data-blurred") is None
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_the_practice_round_teaches_and_touches_nothing(page, start):
    tab = start(practised=False)
    expect(tab.locator("#where")).to_contain_text("synthetic")
    for text in ["cailloux", "Andre; Pierre", "6/12/1895", "Chevallier"]:
        type_in(tab, text)
    expect(tab.locator("#why")).to_contain_text("Che?allier")
    box(tab).fill("Che?allier")
    press(tab, "Enter", "ArrowUp", "ArrowLeft")
    assert not (Answer.objects.exists() or Task.objects.exclude(holder=None).exists())
    press(tab, "Enter")
    tab.wait_for_url("**/queue/")


def test_typing_goes_on_after_a_dialog_is_closed_by_its_button(page, start):
    tab = start()
    tab.keyboard.type("Ab")
    tab.get_by_role("button", name="Help").click()
    tab.evaluate("() => { window.shut = new Promise((done) => (help.onclose = done)); }")
    tab.get_by_role("button", name="Close").click()
    tab.evaluate("shut")
    tab.keyboard.type("el")
    expect(box(tab)).to_have_value("Abel")


def test_signs_are_keys_only_in_the_keying_box(page, start):
    tab = start()
    further = tab.get_by_role("button", name="Look further right")
    tab.get_by_role("button", name="Skip", exact=True).press("+")
    expect(further).to_be_hidden()

    box(tab).press("+")
    before = view_of(tab)
    further.click()
    assert view_of(tab)[0] > before[0]
    expect(box(tab)).to_be_focused()
