from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection

from archive.models import sharing

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite needs a line")


@sharing.in_line()
def enter(inside):
    inside.set()


def test_a_thread_waits_for_the_one_in_front_even_if_that_fails():
    inside = Event()
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(ZeroDivisionError), sharing.in_line():
            pool.submit(enter, inside)
            assert not inside.wait(0.1)
            raise ZeroDivisionError
        assert inside.wait(sharing.LONGEST_IN_LINE / 2)


def test_one_that_is_stuck_does_not_hold_up_the_rest_for_good(monkeypatch):
    monkeypatch.setattr(sharing, "LONGEST_IN_LINE", 0.01)
    with ThreadPoolExecutor(1) as pool, sharing.in_line():
        pool.submit(enter, inside := Event())
        assert inside.wait(10)
