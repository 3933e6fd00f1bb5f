"""The values on some pages, read as tuples: model instances would be thirty times slower."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from archive.exports.index import MACHINE_ONLY, NEEDS_REVIEW, SINGLE_KEYED, Cell
from archive.exports.tuples import tuples
from archive.models import UNCHECKED, UNSETTLED, Basis, Content, Page, Value
from recognition.entities.values import UNREADABLE
from recognition.record_templates import Field
from recognition.results import Box

# A page that is still to be read with a changed template lacks the new fields.
LACKING = Cell("", "", Content.BLANK.value, Basis.DOUBTED.value, NEEDS_REVIEW | MACHINE_ONLY, None)
TEXT, DITTO = Content.TEXT.value, Content.DITTO.value
_MARKS = {Content.UNREADABLE.value: UNREADABLE, DITTO: '"'}
_BY_BASIS = {
    basis.value: NEEDS_REVIEW * (basis in UNSETTLED) | SINGLE_KEYED * (basis in UNCHECKED)
    for basis in Basis
}
_OWN = (
    "field__record_id",
    "field__key",
    "pk",
    "content",
    "written",
    "standard",
    "basis",
    "answer_id",
    "ditto_of_id",
)
_DETAIL = (
    *(f"field__{side}" for side in "xywh"),
    Coalesce(1 - F("error"), "reading__confidence", 0.0),
    "answer__author__username",
)
Stored = tuple[Any, ...]  # `_OWN`, and perhaps `_DETAIL`


class Cells:
    """Ask for the records in order, so that dittos gather the caveats of those above."""

    def __init__(self, page_ids: Sequence[int], detail: bool) -> None:
        values = _in_use().filter(field__record__page__in=page_ids)
        stored = tuples(values, *_OWN, *(_DETAIL if detail else ()))
        self._by_record: dict[int, dict[str, Stored]] = defaultdict(dict)
        for each in stored:
            self._by_record[each[0]][each[1]] = each
        self._detail = detail
        self._runs = _runs(stored, page_ids[0])
        self.count = len(stored)

    def of(self, record: int, page: int, fields: Iterable[Field]) -> dict[str, Cell] | None:
        if not (found := self._by_record.get(record)):
            return None
        cells = {}
        for field in fields:
            if not (stored := found.get(field.id)):
                cells[field.id] = LACKING
                continue
            _, _, pk, content, written, standard, basis, answer, source = stored[:9]
            caveats = _BY_BASIS[basis] | (0 if answer else MACHINE_ONLY)
            text = written if content == TEXT else ""
            if source:
                above, text = self._runs.get(source, (NEEDS_REVIEW, ""))
                caveats |= above
                self._runs[source] = caveats, text
            elif content == DITTO:
                caveats |= NEEDS_REVIEW
            written = written or _MARKS.get(content) or standard
            standard = standard or ("" if field.type == "date" else text)
            if self._detail:
                x, y, w, h, confidence, author = stored[9:]
                detail = pk, page, Box(x, y, w, h), None if answer else confidence, author or ""
                cells[field.id] = Cell(standard, written, content, basis, caveats, answer, *detail)
            else:
                cells[field.id] = Cell(standard, written, content, basis, caveats, answer)
        return cells


def _in_use() -> QuerySet[Value]:
    return Value.objects.filter(field__record__removed=False)


def _runs(stored: Sequence[Stored], first_page: int) -> dict[int, tuple[int, str]]:
    """By each value that dittos repeat: its caveats with those on earlier pages, and its text."""
    wanted = {each[8] for each in stored} - {None}
    found = [each for each in stored if each[2] in wanted] if wanted else []
    if earlier := wanted.difference(each[2] for each in found):
        start = Page.objects.filter(pk=first_page).values("position")
        between = Q(ditto_of__in=earlier, field__record__page__position__lt=start)
        found += tuples(Value.objects.filter(pk__in=earlier), *_OWN)
        found += tuples(_in_use().filter(between), *_OWN)
    runs: dict[int, tuple[int, str]] = {}
    for _, _, pk, content, written, _, basis, answer, source in (each[:9] for each in found):
        above, text = runs.get(source, (0, written if content == TEXT else ""))
        runs[source or pk] = above | _BY_BASIS[basis] | (0 if answer else MACHINE_ONLY), text
    return runs
