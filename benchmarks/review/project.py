"""One simulated indexing project. The workers' tasks run in this process, between answers."""

import random
import shutil
from collections.abc import Sequence
from pathlib import Path

from django.core.files import File

from archive import tasks
from archive.catalogue.collections import create_collection
from archive.intake.receiving import receive
from archive.learning import teaching, upkeep
from archive.models import (
    Basis,
    Batch,
    Collection,
    Job,
    LearntModel,
    Membership,
    Mode,
    Page,
    Role,
    RowCount,
    Stage,
    Task,
    User,
)
from archive.review import answers, missed_rows, queue
from benchmarks.review.people import Volunteer
from benchmarks.review.truth import Truth
from recognition.formats.index_csv import Index
from recognition.model import load_model
from recognition.record_templates import RecordTemplate

TEAM = (Role.ARCHIVIST, Role.ARBITRATOR, *[Role.VOLUNTEER] * 5)  # the last one is careless
KEYINGS_BETWEEN_UPKEEPS = 40  # about what they key in the worker's fifteen seconds
KEYINGS_DURING_A_LESSON = 300
STAGES = {
    Stage.INTAKE: tasks.intake,
    Stage.LAYOUT: tasks.layout,
    Stage.READING: tasks.reading,
    Stage.ENTITIES: tasks.entities,
}


class Project:
    def __init__(
        self,
        mode: str,
        template: RecordTemplate,
        truth: Index,
        effort: float = 1,
        shared: "Project | None" = None,
    ) -> None:
        """With `shared`, it takes over that project's first model and teaches none of its own."""
        self.collection = Collection(title=mode, mode=mode)
        self.truth, self.effort, self.shared = Truth(truth, template), effort, shared
        roles = TEAM[:1] if mode == Mode.SOLO else TEAM
        users = [User.objects.create_user(f"{mode}-{User.objects.count()}") for _ in roles]
        create_collection(self.collection, template, users[0])
        for user, role in zip(users[1:], roles[1:], strict=True):
            Membership.objects.create(user=user, collection=self.collection, role=role)
        self.team = [
            Volunteer(member, random.Random(n), careless=n == len(TEAM) - 1)
            for n, member in enumerate(self.collection.memberships.order_by("pk"))
        ]
        self.curve: dict[int, int] = {}  # keyings so far, by pages done
        self._lesson_began: int | None = None
        self._kept_as_it_was = 0  # second looks, which cost a keying and store nothing

    @property
    def keyings(self) -> int:
        """Everything that people gave: audit, arbitration and known answers too."""
        counts = RowCount.objects.filter(task__collection=self.collection)
        return self.collection.answers.count() + counts.count() + self._kept_as_it_was

    def finish(self, scans: Sequence[Path]) -> Batch:
        """Upload a batch, and key until nobody has anything left."""
        batch = self.collection.batches.create(template=self.collection.templates.get(), title="-")
        for scan in scans:
            with scan.open("rb") as content:
                receive(batch, scan.name, File(content))
        keyed = True
        while self._background(idle=not keyed) or keyed:
            keyed = self._key(KEYINGS_BETWEEN_UPKEEPS)
        return batch

    def _key(self, count: int) -> bool:
        turns = range(-(-count // len(self.team)))
        return any([self._turn(person) for _ in turns for person in self.team])  # noqa: C419

    def _turn(self, person: Volunteer) -> bool:
        hand = queue.hand(person.member)
        if hand:
            self._do(person, hand[0])
        return bool(hand)

    def _do(self, person: Volunteer, task: Task) -> None:
        user = person.member.user
        if not task.field:
            missed_rows.count_rows(task, self.truth.missed(task.page), user)
            return
        question = self.truth.question(task.field)
        answer = answers.answer_task(task, person.answer(task, question), user)
        if answers.worth_a_second_look(answer):
            text = person.answer(task, question)
            self._kept_as_it_was += text == answers.as_typed(answer)
            answers.answer_task(task, text, user)

    def _background(self, idle: bool) -> bool:
        """Says whether it left people something to do."""
        self._read()
        self._keep_up()
        if lesson := self.collection.learnt_models.filter(state="waiting").first():
            self._lesson_began = self._lesson_began or self.keyings
            if idle or self.keyings - self._lesson_began > KEYINGS_DURING_A_LESSON:
                self._lesson_began = None
                self._adopt(lesson) if self.shared else teaching.teach_waiting(self.effort)
                self._read()
                self._keep_up()
        pages = Page.objects.filter(batch__collection=self.collection)
        doubted = pages.filter(records__fields__value__basis=Basis.DOUBTED, records__removed=False)
        self.curve.setdefault(pages.exclude(pk__in=doubted).count(), self.keyings)
        return self._lesson_began is not None or queue.open_tasks(self.collection).exists()

    def _read(self) -> None:
        waiting = Job.objects.filter(state=Job.State.WAITING).order_by("-stage", "pk")
        while job := waiting.first():
            STAGES[Stage(job.stage)](job.pk)

    def _keep_up(self) -> None:
        while upkeep.due().filter(pk=self.collection.pk).exists():
            upkeep.keep_up(self.collection)

    def _adopt(self, lesson: LearntModel) -> None:
        assert self.shared
        theirs = self.shared.collection.learnt_models.filter(state="promoted").first()
        self.collection.learnt_models.filter(pk=lesson.pk).update(state="rejected")
        Collection.objects.filter(pk=self.collection.pk).update(learns=False)
        if theirs:
            shutil.copytree(theirs.folder, lesson.folder)
            teaching.promote(lesson, None, load_model(lesson.folder))
