"""Guarding an answer from the queue, and what its author is told. Sending it twice does no harm."""

from dataclasses import dataclass
from typing import Literal

from django.db import transaction
from django.utils.translation import gettext as _

from archive.models import Answer, Field, Task, User, Value
from archive.review import answers, missed_rows

MOST_ROWS_DIGITS = 3


@dataclass(frozen=True)
class Keyed:
    text: str
    insists: bool = False  # in spite of an objection
    corrects: bool = False
    earlier: str = ""  # the answer that it corrects, as its author last saw it


@dataclass(frozen=True)
class Reply:
    outcome: Literal["saved", "late", "queried", "look_again", "answered", "right", "wrong"]
    text: str = ""  # the objection, the author's earlier answer, or the right one


@transaction.atomic
def submit(task: Task, keyed: Keyed, user: User) -> Reply:
    turn = answers.take_turn(task, user)
    if not task.field:
        return _count_rows(task, keyed, user)
    draft, earlier = answers.interpret(task.field, keyed.text, user), turn.earlier
    if earlier and earlier.right is not None and not earlier.late:
        return _marked(earlier)  # they have been told the answer, so it can no longer change
    if earlier and _is_stale(keyed, earlier, task.field, user):
        return Reply("answered", answers.as_typed(earlier))
    if not keyed.insists and (why := answers.objection(draft)):
        return Reply("queried", why)
    answer = answers.keep(draft, turn)
    if answer.late:
        return Reply("late")
    if answer.right is not None:
        return _marked(answer)
    again = not keyed.corrects and answers.worth_a_second_look(answer)
    return Reply("look_again" if again else "saved")


def _is_stale(keyed: Keyed, earlier: Answer, field: Field, user: User) -> bool:
    """Another tab, or a request that was overtaken, would replace an answer that it never saw."""
    known = [keyed.text, keyed.earlier] if keyed.corrects else [keyed.text]
    seen = (answers.as_typed(answers.interpret(field, text, user)) for text in known)
    return answers.as_typed(earlier) not in seen


def _marked(answer: Answer) -> Reply:
    if answer.right:
        return Reply("right")
    return Reply("wrong", answers.as_typed(Value.objects.get(field=answer.field)))


def _count_rows(task: Task, keyed: Keyed, user: User) -> Reply:
    if not (keyed.text.isdecimal() and len(keyed.text) <= MOST_ROWS_DIGITS):
        return Reply("queried", _("Type the number of rows in figures, or 0 for none."))
    earlier = task.counts.filter(author=user).last()
    if earlier and earlier.missed != int(keyed.text) and not keyed.corrects:
        return Reply("answered", str(earlier.missed))
    count = missed_rows.count_rows(task, int(keyed.text), user)
    return Reply("late" if count.late else "saved")
