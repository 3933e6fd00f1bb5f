"""Which workers are alive. Each says so four times a lease."""

import os
import socket
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

import psutil
from django.db.models import QuerySet
from django.utils import timezone

from archive.jobs import claims
from archive.models import Worker

REMEMBERED = timedelta(hours=1)

_doing = ""


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=timezone.now() - claims.lease())


def count_by_queue() -> Counter[str]:
    return Counter(queue for queues in alive().values_list("queues", flat=True) for queue in queues)


def beat(queues: Sequence[str], device: str) -> None:
    Worker.objects.update_or_create(
        host=socket.gethostname(),
        pid=os.getpid(),
        defaults={
            "queues": list(queues),
            "device": device,
            "memory": psutil.Process().memory_info().rss,
            "doing": _doing,
            "seen_at": timezone.now(),
        },
    )


@contextmanager
def doing(what: str) -> Iterator[None]:
    global _doing
    _doing = what
    try:
        yield
    finally:
        _doing = ""


def sign_off(pid: int | None) -> None:
    Worker.objects.filter(host=socket.gethostname(), pid=pid or 0).delete()


def forget_the_silent() -> None:
    Worker.objects.filter(seen_at__lt=timezone.now() - REMEMBERED).delete()
