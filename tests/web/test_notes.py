import pytest
from django.urls import reverse

from archive.forms.notes import LONGEST_REPLY
from archive.models import Note
from archive.review import notes

from .building import take


@pytest.fixture
def note(page, collection, volunteer):
    return notes.write_note(take(collection, volunteer), "note", "Is <b>this</b> it?", volunteer)


@pytest.fixture
def close(note, signed_in):
    def post(user, **values):
        response = signed_in(user).post(reverse("close-note", args=[note.pk]), values)
        note.refresh_from_db()
        return response

    return post


@pytest.fixture
def read(collection, signed_in):
    def get(name, user, **query):
        return signed_in(user).get(reverse(name, args=[collection.pk]), query).text

    return get


def test_the_inbox_shows_a_note_as_text_with_its_place(note, page, arbitrator, signed_in, read):
    text = read("notes", arbitrator)
    assert "Is &lt;b&gt;this&lt;/b&gt; it?" in text
    assert reverse("scan", args=[page.pk]) in text
    assert f'"{page.get_absolute_url()}#field-{note.field_id}"' in text
    assert f'id="field-{note.field_id}"' in signed_in(arbitrator).get(page.get_absolute_url()).text


def test_a_report_on_a_whole_page_shows_the_whole_page(page, collection, arbitrator, read):
    page.notes.create(collection=collection, kind=Note.Kind.ROW)
    assert f'viewBox="0 0 {page.width} {page.height}"' in read("notes", arbitrator)


def test_a_reply_reaches_its_author_and_is_new_once(collection, volunteer, arbitrator, close, read):
    assert "Waiting for a reply" in read("my-work", volunteer)
    close(arbitrator, reply="Yes, <i>it</i> is.")
    assert not notes.open_notes(collection)
    assert "Yes, " not in read("my-work", arbitrator)
    assert notes.unseen_replies(volunteer.memberships.get())

    text = read("my-work", volunteer)
    assert "Yes, &lt;i&gt;it&lt;/i&gt; is." in text
    assert ">New<" in text
    assert not notes.unseen_replies(volunteer.memberships.get())
    assert ">New<" not in read("my-work", volunteer)


def test_a_note_can_be_closed_without_a_reply(note, arbitrator, close):
    close(arbitrator, reply=" ")
    assert not note.closed_at
    close(arbitrator, reply="Half a thought", silently="")
    assert (note.reply, note.closed_by) == ("", arbitrator)


def test_a_reply_that_is_too_long_is_handed_back(note, arbitrator, close):
    reply = "x" * (LONGEST_REPLY + 1)
    assert reply in close(arbitrator, reply=reply).text
    assert not note.closed_at


def test_a_line_break_counts_as_one_character(note, arbitrator, close):
    close(arbitrator, reply="x\r\n" + "x" * (LONGEST_REPLY - 2))
    assert len(note.reply) == LONGEST_REPLY


def test_a_reply_is_never_replaced(note, archivist, arbitrator, close):
    close(arbitrator, reply="The first.")
    assert close(arbitrator, reply="The first.").status_code == 302
    close(archivist, silently="")
    text = close(archivist, reply="The second.").text
    assert "in the meantime" in text
    assert "The second." in text
    assert (note.reply, note.closed_by) == ("The first.", arbitrator)


def test_closed_notes_are_listed_newest_first_a_screen_at_a_time(
    page, collection, arbitrator, read
):
    for number in range(21):
        note = page.notes.create(collection=collection, kind="note", text=f"Number {number}.")
        notes.close_note(note, "", arbitrator)
    first = read("notes", arbitrator)
    assert "Number 0." not in first
    assert "?closed=2" in first
    assert "Number 0." in read("notes", arbitrator, closed=2)


def test_replies_on_a_later_screen_stay_unseen(page, collection, volunteer, arbitrator, read):
    for _ in range(11):
        note = page.notes.create(collection=collection, kind="note", author=volunteer)
        notes.close_note(note, "Thank you.", arbitrator)
    read("my-work", volunteer)
    assert notes.unseen_replies(volunteer.memberships.get()).count() == 1
