import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from archive.accounts.invitations import invite, set_up_link
from archive.accounts.terms import STANDARD
from archive.models import Collection, Invitation, Membership, Role, User

from .building import make_batch
from .running import PASSWORD


def account(name, password=PASSWORD):
    return {"username": name, "password1": password, "password2": password}


def terms_shown(client, url):
    found = re.search(r'name="shown" value="(\w+)"', client.get(url).text)
    return {"shown": found[1], "accepted": "on"} if found else {}


def join(invitation, name, password=PASSWORD):
    client, url = Client(), reverse("join", args=[invitation.token])
    return client.post(url, account(name, password) | terms_shown(client, url))


def change(collection, **settings):
    Collection.objects.filter(pk=collection.pk).update(**settings)


@pytest.fixture(params=["invitation", "sign-up"])
def way_in(request, collection, archivist):
    if request.param == "invitation":
        return reverse("join", args=[invite(collection, Role.VOLUNTEER, archivist).token])
    change(collection, open_sign_up=True)
    return reverse("sign-up", args=[collection.pk])


def test_only_the_newest_set_up_link_works_and_only_once(db):
    old, new = set_up_link(), set_up_link()
    assert [
        join(link, name).status_code for link, name in [(old, "a"), (new, "b"), (new, "c")]
    ] == [
        404,
        302,
        404,
    ]
    assert User.objects.get().may_create_collections
    assert set_up_link() is None


def test_a_weak_password_is_refused_and_does_not_spend_the_link(db):
    link = set_up_link()
    assert "too common" in join(link, "first", "password").text
    assert join(link, "first").status_code == 302


def test_a_username_with_a_space_is_told_what_to_use_instead(db):
    page = join(set_up_link(), "Ana Pérez").text
    assert "<li>Use letters and figures, with a dot or a hyphen in place of a space." in page


@pytest.mark.parametrize(
    ("role", "admitted"), [(Role.VOLUNTEER, 2), (Role.ARBITRATOR, 1), (Role.ARCHIVIST, 1)]
)
def test_only_a_volunteers_link_can_be_shared(collection, archivist, role, admitted):
    link = invite(collection, role, archivist)
    join(link, "one")
    join(link, "two")
    assert collection.memberships.filter(role=role).exclude(user=archivist).count() == admitted


def test_expired_and_withdrawn_links_admit_nobody(collection, archivist, signed_in):
    expired, withdrawn = (invite(collection, Role.VOLUNTEER, archivist) for _ in range(2))
    Invitation.objects.filter(pk=expired.pk).update(expires_at=timezone.now())
    signed_in(archivist).post(reverse("revoke", args=[withdrawn.pk]))
    assert join(expired, "one").status_code == join(withdrawn, "two").status_code == 404


def test_a_link_raises_a_role_and_never_lowers_one(collection, archivist, volunteer, signed_in):
    url = reverse("join", args=[invite(collection, Role.ARBITRATOR, archivist).token])
    signed_in(archivist).post(url)
    signed_in(volunteer).post(url)
    assert archivist.memberships.get().role == Role.ARCHIVIST
    assert volunteer.memberships.get().role == Role.ARBITRATOR


@pytest.mark.parametrize("values", [{"role": 1}, {"remove": ""}])
def test_the_last_archivist_stays(archivist, collection, signed_in, values):
    url = reverse("change-role", args=[archivist.memberships.get().pk])
    assert "needs an archivist" in signed_in(archivist).post(url, values, follow=True).text
    assert archivist.memberships.get().role == Role.ARCHIVIST


def test_a_removed_member_loses_the_scans(archivist, volunteer, page, signed_in):
    url = reverse("change-role", args=[volunteer.memberships.get().pk])
    signed_in(archivist).post(url, {"remove": ""})
    assert signed_in(volunteer).get(reverse("scan", args=[page.pk])).status_code == 404


def test_joining_records_the_terms_that_were_shown(client, collection, way_in):
    change(collection, terms="Given <freely>.")
    assert "Given &lt;freely&gt;." in client.get(way_in).text
    client.post(way_in, account("new") | terms_shown(client, way_in))
    change(collection, terms="Other terms.")
    member = Membership.objects.get(user__username="new")
    assert (member.role, member.terms, member.credited) == (1, "Given <freely>.", False)
    assert member.self_registered == way_in.startswith("/collections/")
    assert "Given &lt;freely&gt;." in client.get(reverse("my-work", args=[collection.pk])).text


def test_someone_with_an_account_accepts_the_standard_terms_too(way_in, signed_in):
    user = User.objects.create_user("known")
    client = signed_in(user)
    client.post(way_in)
    assert not user.memberships.exists()
    client.post(way_in, terms_shown(client, way_in) | {"credited": "on"})
    assert user.memberships.values_list("terms", "credited").get() == (STANDARD, True)


def test_no_account_is_made_without_accepting_the_terms(client, way_in):
    values = account("new") | terms_shown(client, way_in) | {"accepted": ""}
    assert "To join, accept the terms" in client.post(way_in, values).text
    assert not User.objects.filter(username="new").exists()


def test_terms_that_changed_while_they_were_read_are_shown_again(client, collection, way_in):
    values = account("new") | terms_shown(client, way_in)
    change(collection, terms="Other terms.")
    text = client.post(way_in, values).text
    assert "have just changed" in text
    assert "Other terms." in text
    assert not User.objects.filter(username="new").exists()


def test_joining_asks_for_upkeep(client, collection, way_in):
    change(collection, upkeep_at=timezone.now() + timedelta(hours=1))
    client.post(way_in, account("new") | terms_shown(client, way_in))
    assert Collection.objects.get().upkeep_at <= timezone.now()


def test_joining_again_changes_nothing(archivist, way_in, signed_in):
    signed_in(archivist).post(way_in, {"accepted": "on", "credited": "on"})
    member = archivist.memberships.get()
    assert (member.role, member.credited, member.self_registered) == (Role.ARCHIVIST, False, False)


def test_a_closed_collection_is_invisible(client, collection, signed_in):
    url = reverse("sign-up", args=[collection.pk])
    for visitor in (client, signed_in(User.objects.create_user("outsider"))):
        assert collection.title not in visitor.get("/").text
        assert visitor.get(url).status_code == visitor.post(url, account("a")).status_code == 404


def test_open_collections_are_offered_to_those_who_have_not_joined(client, volunteer, signed_in):
    other = make_batch(User.objects.create_user("founder"), "Burials").collection
    Collection.objects.update(open_sign_up=True)
    assert reverse("sign-up", args=[other.pk]) in client.get("/").text
    assert list(signed_in(volunteer).get("/").context["open_collections"]) == [other]


def test_the_archivist_opens_sign_up_and_sets_the_terms(client, collection, archivist, signed_in):
    url = reverse("people", args=[collection.pk])
    signed_in(archivist).post(url, {"open_sign_up": "on", "terms": "Ours."})
    assert "Ours." in client.get(reverse("sign-up", args=[collection.pk])).text
    assert "at most 5000" in signed_in(archivist).post(url, {"terms": "x" * 5001}).text
    signed_in(archivist).post(url, {"terms": ""})
    assert Collection.objects.values_list("open_sign_up", "terms").get() == (False, "")
