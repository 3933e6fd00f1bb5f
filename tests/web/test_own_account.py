"""Passwords, tokens and leaving."""

import re
import smtplib

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from archive.accounts import resets, tokens
from archive.accounts.invitations import accept, set_up_link
from archive.keeping.bin import delete_collection
from archive.models import ApiToken, Basis, FieldSample, Membership, ResetLink, Role, User, Value
from archive.review import sampling
from archive.review.values import refresh

from .building import field_at, key, make_batch, member, read_page
from .running import PASSWORD

NEW = dict.fromkeys(["new_password1", "new_password2"], "a new quill 1912")


def with_password(user, **more):
    user.set_password(PASSWORD)
    vars(user).update(more)
    user.save()
    return user


def link_in(text):
    found = re.search(r"/reset/[\w-]+/", text)
    return found and found[0]


@pytest.fixture
def link_for(archivist, collection, signed_in):
    def issue(user):
        url = reverse("password-link", args=[collection.memberships.get(user=user).pk])
        return link_in(signed_in(archivist).post(url).text)

    return issue


def test_the_first_archivist_is_the_operator(db):
    accept(set_up_link(), User(username="first"))
    assert User.objects.get().is_operator


def test_a_token_is_shown_once_and_works_until_it_is_revoked(volunteer, archivist, signed_in):
    client = signed_in(volunteer)
    shown = client.post(reverse("new-token"), {"name": "My script"})
    secret = re.search(r'id="secret" readonly value="(\S+)"', shown.text)[1]
    assert "no-store" in shown["Cache-Control"]
    assert secret not in client.get(reverse("account")).text + str(ApiToken.objects.values())
    revoke = reverse("revoke-token", args=[ApiToken.objects.get().pk])
    assert signed_in(archivist).post(revoke).status_code == 404
    assert tokens.user_for(secret) == volunteer
    client.post(revoke)
    assert tokens.user_for(secret) is None


def test_a_password_link_works_once_and_ends_sessions_and_tokens(volunteer, link_for, signed_in):
    old_session, secret = signed_in(volunteer), tokens.issue(volunteer, "a")
    link, client = link_for(volunteer), Client()
    assert "too common" in client.post(link, dict.fromkeys(NEW, "password")).text
    assert client.post(link, NEW).status_code == 302
    assert client.get(reverse("account")).context["user"].check_password(NEW["new_password1"])
    assert Client().post(link, NEW).status_code == 404
    assert old_session.get(reverse("account")).status_code == 302
    assert tokens.user_for(secret) is None


def test_a_password_link_expires(volunteer, link_for, client):
    link = link_for(volunteer)
    ResetLink.objects.update(expires_at=timezone.now())
    assert client.post(link, NEW).status_code == 404


def joins_elsewhere(user):
    other = make_batch(User.objects.create_user("other"), "Elsewhere").collection
    Membership.objects.create(user=user, collection=other, role=Role.VOLUNTEER)
    return other


@pytest.mark.parametrize(
    "gain_rights",
    [
        joins_elsewhere,
        lambda user: delete_collection(joins_elsewhere(user), user),
        lambda user: user.memberships.update(role=Role.ARCHIVIST),
        lambda user: User.objects.filter(pk=user.pk).update(is_operator=True),
        lambda user: User.objects.filter(pk=user.pk).update(may_create_collections=True),
    ],
)
def test_an_archivist_cannot_take_an_account_with_other_rights(
    gain_rights, volunteer, link_for, client
):
    made_before = link_for(volunteer)
    gain_rights(volunteer)
    assert link_for(volunteer) is None
    assert client.post(made_before, NEW).status_code == 404


def test_a_link_is_mailed_without_telling_who_has_an_account(
    volunteer, settings, client, mailoutbox
):
    settings.EMAIL_HOST = "mail.invalid"  # the tests' mail stays in memory
    with_password(volunteer, email="anne@example.org")
    addresses = ["nobody@example.org", *["Anne@example.org"] * 5]
    answers = {client.post(reverse("forgotten"), {"email": each}).url for each in addresses}
    assert answers == {reverse("sign-in")}
    assert [mail.to for mail in mailoutbox] == [["anne@example.org"]] * 3
    assert settings.PUBLIC_URL + link_in(mailoutbox[-1].body) in mailoutbox[-1].body
    assert client.post(link_in(mailoutbox[-1].body), NEW).status_code == 302


def test_a_mail_server_that_is_down_is_logged(volunteer, monkeypatch, caplog):
    def refuse(*_):
        raise smtplib.SMTPServerDisconnected("gone")

    monkeypatch.setattr(EmailBackend, "send_messages", refuse)
    resets.send_links(with_password(volunteer, email="anne@example.org").email)
    assert "No mail could be sent" in caplog.text


def test_with_no_mail_people_are_sent_to_their_archivist(db, client):
    assert "Ask an archivist" in client.post(reverse("forgotten"), {"email": "a@example.org"}).text


def test_changing_the_address_needs_the_password_and_ends_links(volunteer, signed_in):
    client, link = signed_in(with_password(volunteer)), link_in(resets.issue(volunteer))
    form = {"email-email": "anne@example.org"}
    assert "not your password" in client.post(reverse("email"), form | {"email-password": "x"}).text
    client.post(reverse("email"), form | {"email-password": PASSWORD})
    assert User.objects.get(email="anne@example.org") == volunteer
    assert client.get(link).status_code == 404


def test_an_open_session_cannot_guess_the_password(volunteer, signed_in):
    client = signed_in(with_password(volunteer))
    for guess in [*"0123456789", PASSWORD]:
        answer = client.post(reverse("password"), NEW | {"old_password": guess})
    assert "Wait a quarter of an hour" in answer.text


def leave(user, signed_in):
    client = signed_in(with_password(user, email="anne@example.org"))
    return client.post(reverse("delete-account"), {"leaving-password": PASSWORD}, follow=True)


def test_those_who_leave_are_nameless_and_what_they_settled_stands(
    archivist, signed_in, monkeypatch
):
    monkeypatch.setattr(sampling, "CHECKED_SHARE", 1)  # so that the audit draws every field
    batch = make_batch(archivist, mode="classic", audit_share=1)
    one, two, three = (member(batch.collection, Role.VOLUNTEER, f"keyer{n}") for n in range(3))
    judge = member(batch.collection, Role.ARBITRATOR, "keyer3")
    page = read_page(batch)
    for text, user in [("Marie", one), ("Marie", two), ("Marie", three)]:
        key(field_at(page, 1, "given_names"), text, user)
    for text, user in [("Abel", one), ("Abal", two), ("Abel", judge)]:
        key(field_at(page, 1, "surname"), text, user)

    def state():
        refresh(page)
        values = Value.objects.order_by("pk").values_list("standard", "basis", "answer")
        return list(values), list(FieldSample.objects.order_by("pk").values())

    before, secret = state(), tokens.issue(one, "a")
    assert {Basis.DOUBLE_KEYED, Basis.ARBITRATED} <= {basis for _, basis, _ in before[0]}
    assert any(sample["decided"] for sample in before[1])
    for user in (one, two, three, judge):
        assert "Your account is deleted" in leave(user, signed_in).text
    assert state() == before
    assert not re.search("keyer|example.org|md5", str(list(User.objects.values())))
    assert "keyer" not in signed_in(archivist).get(reverse("history", args=[page.pk])).text
    assert tokens.user_for(secret) is None


def test_the_last_archivist_cannot_leave_and_loses_nothing(collection, volunteer, signed_in):
    make_batch(volunteer, "Their own")
    assert "“Their own”: A collection needs an archivist" in leave(volunteer, signed_in).text
    assert User.objects.get(username="volunteer").memberships.count() == 2


def test_the_last_operator_cannot_leave(volunteer, signed_in):
    volunteer.is_operator = True
    assert "the only operator" in leave(volunteer, signed_in).text
