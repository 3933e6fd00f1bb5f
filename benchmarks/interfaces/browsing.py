"""Pages and API endpoints, through all the middleware and no network."""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse

from archive.accounts import tokens
from archive.models import Collection, Posting, User
from benchmarks.interfaces.addresses import ASKED, BOX, Addresses, patterns
from benchmarks.interfaces.seed import names
from benchmarks.interfaces.timings import Timing, p95, seconds

PAGE_MS, SEARCH_MS, KEYING_MS = 200, 300, 50
SLOW_SECONDS = 5  # after which one address is not tried again
# These answer only to a mailed link, a sign-up or an import, and look at one row.
NOT_TIMED = {"api:api-root", "reset", "sign-up", "import"}
DOWNLOADS = {"batch-csv"}  # timed to their last byte, with no budget
AS_OTHERS = {
    None: "home public-collection record public-scan public-crop public-manifest",
    "volunteer-1": "home collection queue my-work words alike like-word spellings examples",
}
# What each is sent. It is undone, so that the collection stays as it is.
CHANGES: dict[str, Any] = {
    "field": {"text": "Martin"},
    "line": {"text": "Martin Jean"},
    "add-row": BOX,
    "rebox-field": BOX,
    "remove-row": {},
    "target": {"target_error": "3"},
    "teach": {},
    "releases": {},
    "delete-batch": {},
    "retry-all": {},
    "upload": lambda: {"file": SimpleUploadedFile("new.jpg", random.randbytes(2**20))},
    "api:upload": lambda: {"file": SimpleUploadedFile("new.jpg", random.randbytes(2**20))},
}


class Unanswered(Exception):
    """A refusal is quick, and would pass for a fast page."""


def client_of(name: str | None) -> Client:
    if name is None:
        return Client(SERVER_NAME="localhost")
    user = User.objects.get(username=name)
    client = Client(SERVER_NAME="localhost", HTTP_AUTHORIZATION=f"Bearer {tokens.issue(user, '-')}")
    client.force_login(user)
    return client


def ask(method: Any, url: str, data: Any = None, **how: Any) -> Any:
    response = method(url, data, **how)
    if response.status_code >= 400:
        raise Unanswered(f"{url} answered {response.status_code}: {response.getvalue()[:100]}")
    response.getvalue()
    return response


def pages(collection: Collection, rounds: int) -> Iterator[Timing]:
    """Each is asked for once before the clock starts, as its code and template are loaded."""
    addresses = Addresses(collection, User.objects.get(username="archivist"))
    known = {name: pattern for name, pattern in patterns() if name not in NOT_TIMED}
    for who, wanted in [("archivist", " ".join(known)), *AS_OTHERS.items()]:
        client = client_of(who)
        for name in wanted.split():
            address, asked = partial(addresses.of, name, known[name]), ASKED.get(name)
            if client.get(address(), asked).status_code == 405:
                continue
            laps: list[float] = []
            while len(laps) < rounds and sum(laps) < SLOW_SECONDS:
                laps.append(seconds(ask, client.get, address(), asked))
            budget = None if name in DOWNLOADS else SEARCH_MS if "search" in name else PAGE_MS
            yield p95(f"{name}, as {who or 'a stranger'}", laps, budget)
    client = client_of("archivist")
    for name, data in CHANGES.items():
        laps = []
        for _ in range(3):
            url, sent = addresses.of(name, known[name]), data() if callable(data) else data
            with transaction.atomic():
                laps.append(seconds(ask, client.post, url, sent))
                transaction.set_rollback(True)
        yield p95(f"POST {name}", laps, None)
    for name, sent in {"api:start": {"format": "xlsx"}, "api:create_batch": {"title": "a"}}.items():
        with transaction.atomic():
            url = addresses.of(name, known[name])
            lap = seconds(ask, client.post, url, sent, content_type="application/json")
            transaction.set_rollback(True)
        yield p95(f"POST {name}", [lap], PAGE_MS)


def searches(rounds: int) -> Iterator[Timing]:
    """Names as common as they are in the records, a quarter of them misspelt."""
    rng, url = random.Random(1), reverse("search")
    assert Posting.objects.exists()
    for who in ("archivist", "volunteer-1", None):
        client, laps = client_of(who), []
        surnames, given = (names(kind, 2 * rounds, rng) for kind in ("surname", "given_names"))
        ask(client.get, url, {"name": "Durand"})
        for number, name in enumerate(["Martin", "Marie", *surnames]):
            name = f"{name[:2]}u{name[3:]}" if number % 4 == 3 else name
            asked = {"name": f"{rng.choice(given)} {name}" if number % 3 == 2 else name}
            asked |= {"first": "1895", "last": "1897"} if number % 5 == 4 else {}
            laps.append(seconds(ask, client.get, url, asked))
        yield p95(f"name search, as {who or 'a stranger'}", laps, SEARCH_MS)


def keying(collection: Collection, answers: int) -> Iterator[Timing]:
    """Five volunteers in turn, one of whom signed up and so is under the embargo.

    They cannot see the writing, so they dissent, which costs most.
    """
    clients = [client_of(f"volunteer-{n}") for n in range(1, 6)]
    url, handing, saving = reverse("hand", args=[collection.pk]), [], []
    for turn in range(answers // 2):
        client, dealt = clients[turn % len(clients)], []
        have = " ".join(getattr(client, "have", ()))
        asked = {"unit": "field", "have": have, "tally": turn % 10 == 0}
        handing.append(seconds(lambda: dealt.append(ask(client.post, url, asked))))  # noqa: B023
        held = dealt[0].json()["held"]
        for task in held[:2]:
            sent = {"text": "1", "insists": True}
            saving.append(seconds(ask, client.post, f"/tasks/{task}/answer/", sent))
        vars(client)["have"] = held[2:]
    yield p95("next task", handing[1:], KEYING_MS)
    yield p95("saving an answer", saving[1:], KEYING_MS)
