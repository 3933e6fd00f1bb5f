"""People who use Kinscribe over HTTP, making the requests that its scripts make."""

import csv
import io
import random
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import requests

from benchmarks.rig.pages import Sheet

PATIENCE_SECONDS = 35
RETRY_SECONDS = 1
RUNNING_LOW = 3
COUNT_EVERY_SECONDS = 30
Card = dict[str, Any]


class Stopped(Exception):
    pass


class Browser:
    """It tries again until it gets through, and keeps count of what went wrong."""

    def __init__(self, url: str, session: Sequence[Any]) -> None:
        self.url, self.user, token = url, session[0], secrets.token_hex(16)
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.headers.update(
            {
                "Cookie": f"kinscribe_session={session[1]}; kinscribe_csrf={token}",
                "X-CSRFToken": token,
                "X-Requested-With": "fetch",
            }
        )
        self.stop = threading.Event()
        self.errors = Counter[str]()
        self.times: list[tuple[str, float]] = []

    def ask(self, kind: str, path: str, **how: Any) -> requests.Response:
        while not self.stop.is_set():
            began = time.monotonic()
            try:
                response = self.http.request(
                    "POST" if how else "GET", self.url + path, timeout=PATIENCE_SECONDS, **how
                )
            except requests.RequestException:
                self.errors["no answer"] += 1
            else:
                if response.ok:
                    self.times.append((kind, time.monotonic() - began))
                    return response
                self.errors[str(response.status_code)] += 1
            self.stop.wait(RETRY_SECONDS)
        raise Stopped

    def upload(self, batch: int, sheet: Sheet) -> None:
        file = (f"{sheet.name}.jpg", sheet.content)
        self.ask("upload", f"/batches/{batch}/upload/", files={"file": file})

    def export(self, batch: int) -> list[dict[str, str]]:
        text = self.ask("export", f"/batches/{batch}/index.csv").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline="")))


@dataclass(frozen=True)
class Acknowledged:
    user: int
    task: str
    field: int


class Volunteer(Browser):
    """Keys what the page says, at a steady pace on average."""

    def __init__(self, url: str, session: Sequence[Any]) -> None:
        super().__init__(url, session)
        self.acknowledged: set[Acknowledged] = set()
        self.idle = 0  # times that there was nothing to key
        self._cards: list[Card] = []
        self._pictures: set[str] = set()
        self._counted_at = time.monotonic() - random.uniform(0, COUNT_EVERY_SECONDS)

    def key(self, collection: int, sheets: Mapping[str, Sheet], pace: float) -> None:
        with suppress(Stopped):
            self.stop.wait(random.uniform(0, pace))
            while True:
                if len(self._cards) < RUNNING_LOW:
                    self._top_up(collection)
                if self._cards:
                    self.stop.wait(random.uniform(0.5, 1.5) * pace)
                    self._answer(self._cards.pop(0), sheets)
                else:
                    self.idle += 1
                    self.stop.wait(max(pace, 4))

    def _top_up(self, collection: int) -> None:
        asked = {"unit": "field", "have": " ".join(card["id"] for card in self._cards)}
        if time.monotonic() > self._counted_at + COUNT_EVERY_SECONDS:
            asked["tally"], self._counted_at = "true", time.monotonic()
        hand = self.ask("hand", f"/collections/{collection}/hand/", data=asked).json()
        self._cards = [card for card in self._cards if card["id"] in hand["held"]] + hand["cards"]
        for url in {card["picture"]["url"] for card in hand["cards"]} - self._pictures:
            self.ask("picture", url)
            self._pictures.add(url)

    def _answer(self, card: Card, sheets: Mapping[str, Sheet]) -> None:
        text = "0"  # rows that were missed
        if card["field"]:
            name, box = card["page"]["name"].rpartition(" ")[2], card["frame"]["outline"]
            sheet = sheets[name.partition("~")[0]]
            text = sheet.written(card["question"]["key"], box["y"] + box["h"] / 2)
        self.ask("answer", f"/tasks/{card['id']}/answer/", data={"text": text, "insists": "true"})
        if card["field"]:
            self.acknowledged.add(Acknowledged(self.user, card["id"], card["field"]))


@contextmanager
def keying(
    url: str, scene: Mapping[str, Any], sheets: Sequence[Sheet], pace: float
) -> Iterator[list[Volunteer]]:
    """The scene's volunteers, at work for the length of the block."""
    volunteers = [Volunteer(url, session) for session in scene["volunteers"]]
    by_name = {sheet.name: sheet for sheet in sheets}
    with ThreadPoolExecutor(len(volunteers)) as pool:
        work = [pool.submit(one.key, scene["collection"], by_name, pace) for one in volunteers]
        try:
            yield volunteers
        finally:
            for volunteer in volunteers:
                volunteer.stop.set()
    for each in work:
        each.result()
