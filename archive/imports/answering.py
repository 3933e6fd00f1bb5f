"""Imported text as one person's answer. It never replaces another."""

from archive.models import Answer, Page, User, Value, Way
from archive.review.answers import interpret, not_understood

LONGEST_CELL = 1000


def imported_answer(page: Page, value: Value, text: str, author: User | None, mode: str) -> Answer:
    value.field.record.page = page
    answer = interpret(value.field, text, author)
    answer.way, answer.mode = Way.IMPORTED, mode
    return answer


def why_left(value: Value, answer: Answer) -> str:
    """Empty if the answer may be stored."""
    if value.answer_id:
        return "answered"
    unfit = len(answer.written) > LONGEST_CELL or "\0" in answer.written
    return "not_understood" if unfit or not_understood(answer) else ""
