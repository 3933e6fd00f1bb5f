"""One register taken from upload to export, calmly or among faults."""

import hashlib
import queue
import random
import sqlite3
import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import psycopg

from benchmarks.faults import poisoned
from benchmarks.faults.havoc import Havoc
from benchmarks.rig.installation import PAGES_DONE, Installation, wait_for
from benchmarks.rig.pages import Sheet, sheet
from benchmarks.rig.people import Acknowledged, Browser, Stopped, keying

ROWS = 2
PACE_SECONDS = 1.0
STUCK_SECONDS = 240
POISON = sheet(99_999, ROWS, poisoned.MARGIN)
# With nothing accepted unseen and no random audit, the export cannot depend on who was quickest.
UNHURRIED = {"target_error": 0, "audit_share": 0}
DIFFER_BY_INSTALLATION = ("record_id",)
WORK_LEFT = """SELECT (SELECT count(*) FROM archive_job WHERE state IN ('waiting', 'running'))
    + (SELECT count(*) FROM archive_task WHERE state = 'open')
    + (SELECT count(*) FROM archive_page WHERE stale)"""
FAILED = """SELECT archive_upload.name FROM archive_job JOIN archive_upload
    ON archive_upload.id = upload_id WHERE state = 'failed'"""
DOUBLED = {
    "answer": "archive_answer WHERE task_id IS NOT NULL GROUP BY task_id, author_id",
    "record": "archive_record GROUP BY page_id, position",
    "stage result": "archive_stageresult GROUP BY page_id, stage",
    "page": "archive_page GROUP BY upload_id",
}


@dataclass
class Outcome:
    export: list[dict[str, str]]
    losses: list[str]
    counts: Counter[str]


def run(
    installation: Installation, pages: int, volunteers: int, kills: int, full_disk: bool, seed: int
) -> Outcome:
    """With no kills it is calm: no other fault happens either."""
    havoc = Havoc(installation, random.Random(seed))
    faults = havoc.plan(kills, full_disk) if kills else []
    sheets = [sheet(number, ROWS) for number in range(pages)]
    scene = installation.inside("seed", volunteers, UNHURRIED)
    archivist = Uploader(installation.url, scene)
    losses = []
    havoc.keep_running()
    try:
        with keying(installation.url, scene, sheets, PACE_SECONDS) as people:
            archivist.send([POISON] if kills else [])
            try:
                _interleave(havoc, faults, archivist, sheets)
                _until(havoc, lambda: archivist.done and not installation.count(WORK_LEFT))
            except TimeoutError:
                losses.append("the work never finished")
        _until(havoc, installation.is_serving)
        export = archivist.export(scene["batch"])
    finally:
        archivist.stop.set()
    answers = [answer for person in people for answer in person.acknowledged]
    losses += _lost(installation, archivist.acknowledged, answers) + _wrong(installation, kills)
    errors = sum((person.errors for person in people), archivist.errors)
    counts = havoc.done + Counter({f"requests met by {why}": n for why, n in errors.items()})
    counts.update(uploads=len(archivist.acknowledged), answers=len(answers), records=len(export))
    for row in export:
        for column in DIFFER_BY_INSTALLATION:
            del row[column]
    return Outcome(export, losses, counts)


class Uploader(Browser):
    """Sends pages in the background, so that faults strike uploads too."""

    def __init__(self, url: str, scene: dict[str, Any]) -> None:
        super().__init__(url, scene["archivist"])
        self.acknowledged: list[Sheet] = []
        self._waiting = queue.Queue[Sheet]()
        threading.Thread(target=self._carry, args=[scene["batch"]], daemon=True).start()

    @property
    def done(self) -> bool:
        return not self._waiting.unfinished_tasks

    def send(self, sheets: Sequence[Sheet]) -> None:
        for each in sheets:
            self._waiting.put(each)

    def _carry(self, batch: int) -> None:
        with suppress(Stopped):
            while each := self._waiting.get():
                self.upload(batch, each)
                self.acknowledged.append(each)
                self._waiting.task_done()


def _interleave(
    havoc: Havoc, faults: Sequence[Callable[[], None]], archivist: Uploader, sheets: Sequence[Sheet]
) -> None:
    """Each fault waits until the work has got going again, and one upload runs into it."""
    sent = 0
    for number, fault in enumerate(faults, 1):
        due = len(sheets) * number // len(faults)
        caught_up = max(1, sent - 2 * (due - sent))
        last = max(sent, due - 1)
        archivist.send(sheets[sent:last])
        _until(havoc, partial(_has_done, havoc.installation, min(caught_up, last)))
        if fault in (havoc.kill_web, havoc.fill_disk):
            _until(havoc, havoc.installation.is_serving)
        time.sleep(havoc.rng.uniform(0, 0.5))
        fault()
        archivist.send(sheets[last:due])
        havoc.free_disk_later()
        sent = due
    archivist.send(sheets[sent:])


def _has_done(installation: Installation, pages: int) -> bool:
    return installation.count(PAGES_DONE) >= pages


def _until(havoc: Havoc, condition: Callable[[], bool]) -> None:
    def holds() -> bool:
        havoc.keep_running()
        with suppress(sqlite3.OperationalError, psycopg.OperationalError):
            return condition()
        return False

    wait_for(holds, STUCK_SECONDS, pause=0.3)


def _lost(
    installation: Installation, uploads: Sequence[Sheet], answers: Sequence[Acknowledged]
) -> list[str]:
    stored = installation.inside("originals")
    kept = Counter(installation.query("SELECT author_id, field_id FROM archive_answer"))
    given = Counter((answer.user, answer.field) for answer in answers)
    return [
        f"the upload {each.name} is missing or changed"
        for each in uploads
        if stored.get(f"{each.name}.jpg") != hashlib.sha256(each.content).hexdigest()
    ] + [f"user {user}'s answer to field {field} is missing" for user, field in given - kept]


def _wrong(installation: Installation, kills: int) -> list[str]:
    wrong = [
        f"a {what} is doubled"
        for what, groups in DOUBLED.items()
        if installation.query(f"SELECT 1 FROM {groups} HAVING count(*) > 1")
    ]
    failed = [name for (name,) in installation.query(FAILED)]
    if failed != ([f"{POISON.name}.jpg"] if kills else []):
        wrong.append(f"the pages marked failed are {failed}")
    return wrong
