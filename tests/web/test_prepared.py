from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.transaction import TransactionManagementError
from django.utils import timezone

from archive.models import Page, User, Value
from archive.models.prepared import prepared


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
