"""Working out a page's values from its readings and answers, a column at a time."""

from collections import defaultdict
from collections.abc import Collection as Keys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Q, prefetch_related_objects

from archive.models import (
    UNSETTLED,
    Answer,
    Basis,
    Collection,
    Content,
    FieldSample,
    Mode,
    Page,
    Suggestion,
    Value,
    Way,
)
from archive.review import acceptance, repeating, sampling
from archive.review.headings import representative, share_heading
from archive.review.routing import Request, route
from archive.review.teams import embargoed, team_of
from archive.review.verdicts import Case, Claim, Team, Verdict, Vote, decide
from archive.review.votes import NOTHING_ABOVE, Text, as_answered, as_read, unheard, votes_of
from recognition.confidence import DEFAULT_TARGET
from recognition.confidence.calibration import MOST_OVER_TARGET
from recognition.record_templates import NAME_TYPES, Field

SETTLED = ("content", "written", "standard", "basis", "answer_id", "ditto_of_id")
JUDGED = ("error", "machine_right", "drawn")
NOT_NEEDED = ("field__record__uuid", "reading__alternatives", "reading__created_at")  # and slow
ERROR_DRIFT = 0.2  # a smaller change of an expected error is not worth a write


@dataclass
class _Cell:
    value: Value
    answers: list[Answer]
    suggestions: list[Suggestion]
    sample: FieldSample | None
    in_use: bool
    votes: dict[Vote, Answer]
    case: Case


def settle(page: Page, keys: Keys[str] | None = None) -> repeating.Reach:
    """Of all the columns, or some. Call it with the page locked. Says how far any text changed."""
    here = Q(field__record__page=page) & (Q() if keys is None else Q(field__key__in=keys))
    values = Value.objects.filter(here).defer(*NOT_NEEDED)
    answers = Answer.objects.filter(here, late=False, withdrawn=False)
    columns: dict[str, list[Value]] = defaultdict(list)
    for value in values.select_related("field__record", "field__sample", "reading").order_by(
        "field__record__position", "pk"
    ):
        columns[value.field.key].append(value)
    before = {v: _state(v) for column in columns.values() for v in column}
    settling = _Settling(page, list(answers.order_by("pk")), list(Suggestion.objects.filter(here)))
    for field in page.definition.fields:
        if column := columns.get(field.id):
            settling.column(field, column)
    changed = [value for value, state in before.items() if _state(value) != state]
    _save(changed, before)
    route(page, settling.requests, keys)
    reworded = {value for value in changed if _state(value)[:3] != before[value][:3]}
    reaches = (repeating.reach_of(reworded, column) for column in columns.values())
    return max(reaches, default=repeating.Reach.NOTHING)


def _state(value: Value) -> tuple[object, ...]:
    return tuple(getattr(value, name) for name in SETTLED + JUDGED)


def _save(changed: Sequence[Value], before: dict[Value, tuple[object, ...]]) -> None:
    names = [
        name
        for place, name in enumerate(SETTLED + JUDGED)
        if any(getattr(value, name) != before[value][place] for value in changed)
    ]
    if changed:  # an upsert, since `bulk_update` builds an expression for every cell
        Value.objects.bulk_create(
            changed, update_conflicts=True, unique_fields=["field"], update_fields=names
        )


class _Settling:
    def __init__(
        self, page: Page, answers: Sequence[Answer], suggestions: Sequence[Suggestion]
    ) -> None:
        self.page, self.suggestions = page, suggestions
        self.collection = Collection._base_manager.get(pk=page.batch.collection_id)
        calibrators = self.collection.calibrators.filter(retired=False).defer("prior")
        self.calibrators = {each.model_version: each for each in calibrators}
        self.team = team_of(self.collection.pk)
        self.requests: dict[int, Request] = {}
        self.answers: dict[int, list[Answer]] = defaultdict(list)
        self.shown_to: dict[int, frozenset[int]] = defaultdict(frozenset)
        outdated = [answer for answer in answers if answer.template_version_id != page.version_id]
        prefetch_related_objects(outdated, "template_version")
        for answer in answers:
            if answer.way != Way.KNOWN:
                self.answers[answer.field_id].append(answer)
            elif answer.author_id:
                self.shown_to[answer.field_id] |= {answer.author_id}

    @cached_property
    def rows(self) -> int:
        return self.page.records.filter(removed=False).count()

    @cached_property
    def _embargoed(self) -> bool:
        return self.page.withdrawn or self.page.batch_id in embargoed(self.collection.pk)

    def _team_for(self, value: Value) -> Team:
        kept_back = self.team.strangers and (self._embargoed or value.field.record.withdrawn)
        return self.team.without(self.team.strangers) if kept_back else self.team

    def column(self, field: Field, values: list[Value]) -> None:
        if field.id in self.page.definition.heading_ids:
            answers = sorted((a for v in values for a in self.answers[v.pk]), key=lambda a: a.pk)
            source = representative(values, answers)
            cell = self._cell(source, answers, field.enabled and self.rows > 0)
            cell.suggestions = [s for value in values for s in self._suggested(value)]
            self._cells(field, [cell])
            share_heading(source, values)
        else:
            used = [field.enabled and not value.field.record.removed for value in values]
            answered = [self.answers[value.pk] for value in values]
            self._cells(field, list(map(self._cell, values, answered, used)))

    def _cell(self, value: Value, answers: list[Answer], in_use: bool) -> _Cell:
        sample = getattr(value.field, "sample", None)
        case = Case(self.collection.mode, self._team_for(value), shown_to=self.shown_to[value.pk])
        return _Cell(value, answers, self._suggested(value), sample, in_use, {}, case)

    def _suggested(self, value: Value) -> list[Suggestion]:
        return [each for each in self.suggestions if each.field_id == value.pk]

    def _cells(self, field: Field, cells: list[_Cell]) -> None:
        """What people said comes first: it tells how far the page's readings can be trusted."""
        top = cells[0].value
        carried = Text(Content.TEXT, "", top.standard).key(field) if top.ditto_of_id else None
        column = repeating.walk(cell.value for cell in cells)
        for cell, (_value, source) in zip(cells, column, strict=True):
            above = Text.of(source).key(field) if source else carried
            self._hear(cell, field, NOTHING_ABOVE if above is None else above)
        accepted = self._judge(cells, field)
        for cell in cells:
            cell.case = replace(cell.case, acceptable=cell.value in accepted)
            verdict = decide(cell.case)
            cell.value.basis = verdict.basis
            if cell.in_use:
                verdict = self._audit(cell, field, verdict)
                self._request(cell, field, verdict)

    def _hear(self, cell: _Cell, field: Field, above: str) -> None:
        """Let the answers set the value's text. `above` is the key that a ditto would repeat."""
        value, sample, read = cell.value, cell.sample, as_read(cell.value.reading)
        cell.votes = votes_of(cell.answers, field, self.page, above)
        cell.case = replace(
            cell.case,
            is_name=field.type in NAME_TYPES,
            machine=read.key(field, above) if value.reading and value.reading.confidence else None,
            nearly_sure=self._is_nearly_sure(value, field, read),
            first_way=self._first_way(value),
            votes=list(cell.votes),
            claim=Claim(Text.of(sample).key(field, above), sample.after) if sample else None,
        )
        verdict = decide(cell.case)
        answer = cell.votes[verdict.vote] if verdict.vote else next(reversed(cell.answers), None)
        text = as_answered(answer, field, self.page) if answer else read
        if not text.content == value.content == Content.DITTO:  # whose link is `dittos`' to keep
            value.standard, value.ditto_of_id = text.standard, None
        value.content, value.written = text.content, text.written
        value.answer_id, value.machine_right = answer.pk if answer else None, None
        if verdict.vote:
            value.basis = verdict.basis
        unprompted = cell.case.unprompted
        judge = (verdict if unprompted is cell.case else decide(unprompted)).vote
        heeded = [v for v in cell.votes if v.trusted or verdict.basis == Basis.AGREED]
        blind = any(vote.way in (Way.BLIND, Way.IMPORTED) for vote in heeded)
        if judge and blind and value.reading and value.reading.signals:
            value.machine_right = judge.key == read.key(field, above)

    def _is_nearly_sure(self, value: Value, field: Field, read: Text) -> bool:
        varied = field.type in (*NAME_TYPES, "date") and read.content == Content.TEXT
        most = MOST_OVER_TARGET * min(self.collection.target_error, DEFAULT_TARGET)
        return varied and (value.error or 1) <= most

    def _first_way(self, value: Value) -> Way:
        if self.collection.mode != Mode.CONFIRM or self.page.starter or not value.reading:
            return Way.BLIND
        kept = sampling.lot(self.page.pk, "blind", value.pk) < sampling.KEPT_BLIND
        return Way.BLIND if kept or value.suspect else Way.SIGHTED

    def _judge(self, cells: list[_Cell], field: Field) -> set[Value]:
        column = [cell.value for cell in cells if cell.in_use]
        errors = acceptance.expected_errors(column, field, self.calibrators)
        unseen = {}
        for cell in cells:
            value, error = cell.value, errors.get(cell.value)
            drifted = not (error and value.error) or abs(error / value.error - 1) > ERROR_DRIFT
            if drifted and not (cell.answers and value.error):
                value.error = error
            audited = cell.sample and cell.sample.basis == Basis.ACCEPTED
            unprompted = any(answer.way != Way.SUGGESTION for answer in cell.answers)
            if error is not None and cell.in_use and (audited or not unprompted):
                unseen[value] = error
        if self.page.starter:
            return set()
        already = {value for value in unseen if value.basis == Basis.ACCEPTED}
        sources = repeating.sources_in(column)
        return acceptance.acceptable(unseen, sources, self.collection.target_error, already)

    def _audit(self, cell: _Cell, field: Field, verdict: Verdict) -> Verdict:
        case, sample = cell.case, cell.sample
        if sample and case.claim:
            found = verdict if case.unprompted is case else decide(case.unprompted)
            auditor, decided = case.auditor, found.basis not in UNSETTLED
            judge = found.vote if auditor and decided else auditor
            outcome = (judge.key != case.claim.key, decided) if judge else (None, False)
            if (sample.wrong, sample.decided) != outcome:
                sample.wrong, sample.decided = outcome
                sample.save(update_fields=["wrong", "decided"])
        elif not cell.value.drawn and verdict.basis not in UNSETTLED:
            cell.value.drawn = True
            if sample := self._draw(cell, field):
                return decide(replace(case, claim=Claim("", sample.after)))
        return verdict

    def _draw(self, cell: _Cell, field: Field) -> FieldSample | None:
        """A record's names share one lot, so that whole records are sampled too."""
        value = cell.value
        fields = max(1, self.rows) * len(self.page.definition.enabled_fields)
        chance = sampling.field_chance(self.collection.audit_share, value.basis, fields)
        column = "names" if field.type in NAME_TYPES else f"field {field.id}"
        if sampling.lot(self.page.pk, column, value.field.record_id) >= chance:
            return None
        return FieldSample.objects.create(
            collection=self.collection,
            field=value.field,
            chance=chance,
            basis=value.basis,
            content=value.content,
            written=value.written,
            standard=value.standard,
            model_version=value.reading.model_version if value.reading else "",
            after=max((answer.pk for answer in cell.answers), default=0),
        )

    def _request(self, cell: _Cell, field: Field, verdict: Verdict) -> None:
        """A suggestion comes last, so that it takes no blind answer's place."""
        place = (cell.value.field.record.position, self.page.definition.fields.index(field))
        if not verdict.ask and _is_questioned(cell, field):
            self.requests[cell.value.pk] = Request(Way.SUGGESTION, frozenset(), place, True)
        elif verdict.ask or verdict.basis == Basis.ACCEPTED:
            pressing = verdict.basis == Basis.DOUBTED and bool(cell.votes or cell.suggestions)
            self.requests[cell.value.pk] = Request(verdict.ask, cell.case.authors, place, pressing)


def _is_questioned(cell: _Cell, field: Field) -> bool:
    waiting, stands = unheard(cell.suggestions, cell.answers), Text.of(cell.value)
    return any(not Text.of(each).reads_as(stands, field) for each in waiting)
