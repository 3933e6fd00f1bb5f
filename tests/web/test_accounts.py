import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from archive.accounts.invitations import invite, set_up_link
from archive.models import Invitation, Role, User

from .running import PASSWORD


def join(invitation, name, password=PASSWORD):
    values = {"username": name, "password1": password, "password2": password}
    return Client().post(reverse("join", args=[invitation.token]), values)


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


@pytest.mark.parametrize("change", [{"role": 1}, {"remove": ""}])
def test_the_last_archivist_stays(archivist, collection, signed_in, change):
    url = reverse("change-role", args=[archivist.memberships.get().pk])
    assert "needs an archivist" in signed_in(archivist).post(url, change, follow=True).text
    assert archivist.memberships.get().role == Role.ARCHIVIST


def test_a_removed_member_loses_the_scans(archivist, volunteer, page, signed_in):
    url = reverse("change-role", args=[volunteer.memberships.get().pk])
    signed_in(archivist).post(url, {"remove": ""})
    assert signed_in(volunteer).get(reverse("scan", args=[page.pk])).status_code == 404
