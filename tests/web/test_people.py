from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from archive.accounts.terms import Consent
from archive.catalogue import contributions, team
from archive.models import Answer, Basis, Collection, Membership, Role, Task, User, Value, Way
from archive.review.answers import answer_task
from archive.review.withdrawal import set_withdrawn

from .building import ROWS, field_at, key, make_batch, read_page, take


def ask_known(field, text, user):
    page = field.record.page
    task = page.tasks.create(
        collection=page.collection, field=field, way=Way.KNOWN, priority=0, holder=user
    )
    return answer_task(task, text, user)


@pytest.fixture
def known(page, archivist):
    """The given names, on which the archivist and the machine agree."""
    fields = [field_at(page, row, "given_names") for row in (1, 2, 3)]
    for field, row in zip(fields, ROWS, strict=True):
        key(field, row[1], archivist)
    return fields


@pytest.fixture
def visit(collection, signed_in):
    return lambda name, user: signed_in(user).get(reverse(name, args=[collection.pk]))


def about(name, collection, user):
    return f"{reverse(name, args=[collection.pk])}?person={user.pk}"


def test_progress_counts_each_field_once_by_day_and_week(page, batch, volunteer, visit):
    old = key(field_at(page, 1, "surname"), "Abel", volunteer)
    Answer.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=8))
    slip = key(field_at(page, 3, "surname"), "Bergre", volunteer)
    answer_task(slip.task, "Berger", volunteer)
    key(field_at(read_page(batch, name="p2"), 1, "surname"), "Abel", volunteer)
    assert visit("my-work", volunteer).context["keyed"] == contributions.Keyed(2, 2, 3, 2)


def test_a_miss_is_shown_beside_the_known_answer_to_its_author_alone(
    known, page, volunteer, arbitrator, visit
):
    ask_known(known[0], "Marie", volunteer)
    ask_known(known[1], "Jean Lewis", volunteer)
    text = visit("my-work", volunteer).text
    for expected in ["1 of 2 known", "Jean Lewis", "Jean Louis", reverse("scan", args=[page.pk])]:
        assert expected in text
    assert "Jean L" not in visit("my-work", arbitrator).text


def test_a_miss_on_a_reopened_field_gives_no_reading_away(
    known, collection, archivist, volunteer, visit
):
    ask_known(known[1], "Jean Lewis", volunteer)
    set_withdrawn(collection, archivist)
    assert "Jean Louis" not in visit("my-work", volunteer).text


def test_a_member_changes_whether_they_are_credited(collection, volunteer, signed_in):
    url = reverse("credit", args=[collection.pk])
    signed_in(volunteer).post(url, {"credited": "on"})
    assert volunteer.memberships.get().credited
    signed_in(volunteer).post(url)
    assert not volunteer.memberships.get().credited


def test_the_archivist_sees_who_is_unreliable_and_who_is_idle(
    known, archivist, volunteer, arbitrator, visit
):
    for field in known:
        ask_known(field, "Wrong", volunteer)
    arbitrator.memberships.update(active_at=timezone.now() - timedelta(days=15))
    response = visit("people", archivist)
    assert [
        (p.member.user, p.answers, p.accuracy.asked, p.member.unreliable, p.idle)
        for p in response.context["people"]
    ] == [
        (archivist, 3, 0, False, False),
        (arbitrator, 0, 0, False, True),
        (volunteer, 3, 3, True, False),
    ]
    assert "answers count for less" in response.text
    assert "extra check" in visit("my-work", volunteer).text


def test_joining_again_does_not_clear_a_poor_record(known, collection, volunteer):
    for field in known:
        ask_known(field, "Wrong", volunteer)
    team.change_role(volunteer.memberships.get(), None)
    team.sign_up(collection, volunteer, Consent("Terms."))
    assert volunteer.memberships.get().unreliable


@pytest.mark.parametrize("has_left", [False, True])
def test_withdrawal_says_what_it_affects_and_can_be_undone(
    page, collection, archivist, volunteer, signed_in, visit, has_left
):
    finished = field_at(page, 1, "surname")
    key(finished, "Abel", volunteer)
    key(field_at(page, 3, "surname"), "Wrong", volunteer)
    if has_left:
        team.change_role(volunteer.memberships.get(), None)
    client, url = signed_in(archivist), about("withdraw-answers", collection, volunteer)
    assert url in visit("people", archivist).text

    text = client.get(url).text
    assert "2 answers<" in text
    assert "1 finished field<" in text
    assert Value.objects.get(field=finished).basis == Basis.AGREED

    assert "2 withdrawn" in client.post(url, follow=True).text
    assert Value.objects.get(field=finished).basis == Basis.DOUBTED

    client.post(about("restore-answers", collection, volunteer))
    assert Value.objects.get(field=finished).basis == Basis.AGREED


def test_people_of_other_collections_cannot_be_looked_up(collection, archivist, signed_in):
    outsider = User.objects.create_user("outsider")
    key(field_at(read_page(make_batch(outsider)), 1, "surname"), "Abel", outsider)
    url = about("withdraw-answers", collection, outsider)
    assert signed_in(archivist).get(url).status_code == 404
    assert signed_in(archivist).post(url + "x").status_code == 404


@pytest.mark.parametrize(
    ("values", "keeps"), [({"remove": ""}, False), ({"role": 1}, False), ({"role": 3}, True)]
)
def test_losing_a_role_releases_ones_tasks(
    page, collection, archivist, arbitrator, signed_in, values, keeps
):
    take(collection, arbitrator)
    Collection.objects.update(upkeep_at=timezone.now() + timedelta(hours=1))
    url = reverse("change-role", args=[arbitrator.memberships.get().pk])
    signed_in(archivist).post(url, values)
    assert Task.objects.filter(holder=arbitrator).exists() == keeps
    assert Collection.objects.get().upkeep_at <= timezone.now()


def test_a_long_list_of_members_is_split(collection, archivist, signed_in):
    users = User.objects.bulk_create(User(username=f"volunteer-{n:02}") for n in range(50))
    Membership.objects.bulk_create(
        Membership(user=user, collection=collection, role=Role.VOLUNTEER) for user in users
    )
    url = reverse("people", args=[collection.pk])
    assert "volunteer-49" not in signed_in(archivist).get(url).text
    assert "volunteer-49" in signed_in(archivist).get(url, {"screen": 2}).text
