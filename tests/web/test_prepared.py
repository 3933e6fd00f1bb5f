from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import DatabaseError, connection, transaction
from django.db.models.expressions import RawSQL
from django.db.transaction import TransactionManagementError
from django.urls import reverse
from django.utils import timezone

from archive.models import Page, User, Value
from archive.models.prepared import prepared, prepared_update, together


def named(name, since):
    return User.objects.filter(username=name, date_joined__gt=since, is_active=True)


def test_each_call_has_its_own_arguments_and_rows(db):
    users = [User.objects.create_user(name) for name in ("first", "%s' or 1")]
    ready, now = prepared(named), timezone.now()
    assert [ready(user.username, now - timedelta(1)) for user in users] == [[u] for u in users]
    assert ready("first", now) == []
    users[0].delete()
    assert ready("first", now - timedelta(1)) == []


def test_related_rows_come_whole_in_one_query(page, django_assert_num_queries):
    def on(page):
        values = Value.objects.filter(field__record__page=page).order_by("pk")
        return values.select_related("reading", "field__record")

    def told(values):
        return [(v.reading.signals, v.reading.created_at, v.field.record.uuid) for v in values]

    ready, expected = prepared(on), told(on(page.pk))
    assert ready(0) == []
    with django_assert_num_queries(1):
        assert told(ready(page.pk)) == expected != []


def test_another_thread_uses_its_own_connection(transactional_db):
    ready, since = prepared(named), timezone.now()
    user = User.objects.create_user("first")

    def ask():
        try:
            return ready("first", since)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(ask).result() == ready("first", since) == [user]


def test_a_lock_needs_a_transaction(transactional_db):
    with pytest.raises(TransactionManagementError):
        Page(pk=1).lock()


def test_among_is_in(page):
    values = Value.objects.order_by("pk")
    some = {value.pk for value in values[1:3]} | {2**40}
    for ids in (some, set()):
        assert list(values.filter(field__among=ids)) == list(values.filter(field__in=ids))
        assert list(values.exclude(pk__among=ids)) == list(values.exclude(pk__in=ids))


def test_keyword_arguments_shape_the_query(db):
    users = [User.objects.create_user(name) for name in ("first", "second")]
    ready = prepared(
        lambda after, *, count: User.objects.filter(pk__gt=after).order_by("pk")[:count]
    )
    assert [ready(0, count=count) for count in (1, 2, 1)] == [users[:1], users, users[:1]]


def test_reads_that_go_together_keep_their_own_rows(db):
    since, ready = timezone.now(), prepared(named)
    users = [User.objects.create_user(name) for name in ("first", "second")]
    with together():
        found = [ready(name, since) for name in ("second", "nobody", "first")]
    assert found == [users[1:], [], users[:1]]


def test_a_failure_among_them_is_the_usual_error_and_spoils_no_later_read(db):
    since, ready, user = timezone.now(), prepared(named), User.objects.create_user("first")
    broken = prepared(lambda: User.objects.annotate(n=RawSQL("no_such_column", [])))
    with pytest.raises(DatabaseError), transaction.atomic(), together():
        broken()
        ready("first", since)
    assert ready("first", since) == [user]


def test_an_update_counts_the_rows_that_it_changed(db):
    user = User.objects.create_user("first")
    rename = prepared_update(
        lambda old, new: (User.objects.filter(username=old), {"username": new})
    )
    assert [rename("first", "%s"), rename("first", "third")] == [1, 0]
    assert User.objects.get(username="%s") == user


@pytest.mark.parametrize("pk", [2**31, 2**63 - 1, 2**63, 10**40])
def test_an_id_that_no_row_has_is_not_found(pk, archivist, signed_in):
    assert signed_in(archivist).get(reverse("batch", args=[pk])).status_code == 404


def test_a_quickly_loaded_row_fetches_what_was_deferred_and_saves_in_place(page):
    count, value = Value.objects.count(), Value.objects.only("basis").exclude(written="").first()
    assert "written" in value.get_deferred_fields()
    assert value.written == Value.objects.values_list("written", flat=True).get(pk=value.pk)
    value.suspect = True
    value.save()
    assert (Value.objects.count(), Value.objects.get(suspect=True)) == (count, value)


@pytest.mark.parametrize("ended", ["session", "account"])
def test_an_ended_session_or_account_is_signed_out(ended, collection, archivist, signed_in):
    client = signed_in(archivist)
    assert client.get(collection.get_absolute_url()).status_code == 200
    if ended == "session":
        Session.objects.update(expire_date=timezone.now())
    else:
        User.objects.update(is_active=False)
    assert client.get(collection.get_absolute_url()).status_code == 302
