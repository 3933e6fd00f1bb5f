"""Simulated volunteers. They know the truth, and slip from it at set rates."""

import random
import string
from dataclasses import dataclass

from archive.models import Membership, Task, Way
from recognition.record_templates import Field

WRONG, CARELESS = 0.05, 0.3  # of a person's answers
# Some fields mislead everyone in the same way: towards the machine's misreading, if it made one.
MISLEADING, MISLED = 0.02, 0.5
# Shown a wrong reading to confirm, people let it through this often, beyond their usual slips.
ANCHORED, CARELESSLY_ANCHORED = 0.2, 0.7


@dataclass(frozen=True)
class Question:
    field: Field
    place: str  # the same in every run
    truth: str
    machine: str
    machine_is_right: bool


@dataclass(frozen=True)
class Volunteer:
    member: Membership
    rng: random.Random
    careless: bool = False

    def answer(self, task: Task, question: Question) -> str:
        alike, rng = random.Random(question.place), self.rng
        if alike.random() < MISLEADING and rng.random() < MISLED:
            return _slip(question, alike) if question.machine_is_right else question.machine
        anchored = CARELESSLY_ANCHORED if self.careless else ANCHORED
        if task.way == Way.SIGHTED and rng.random() < anchored and not question.machine_is_right:
            return question.machine
        slips = (CARELESS if self.careless else WRONG) - MISLEADING * MISLED
        return _slip(question, rng) if rng.random() < slips else question.truth


def _slip(question: Question, rng: random.Random) -> str:
    text = question.truth
    if question.field.type == "date" and len(text) == 10:
        return f"{text[:8]}{rng.choice([d for d in range(1, 29) if d != int(text[8:])]):02}"
    if len(text) < 2:
        return rng.choice(string.ascii_uppercase) + rng.choice(string.ascii_lowercase)
    place = rng.randrange(1, len(text))
    others = [letter for letter in "bdfghklmnprstv" if letter != text[place].lower()]
    return text[:place] + rng.choice(others) + text[place + 1 :]
