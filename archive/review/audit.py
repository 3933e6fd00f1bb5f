"""What the audit has found. Nothing else claims an error rate.

It measures values as they stood when first finished, so the corrections that it prompts, which
lower the true rate, never lower its own.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet

from archive.models import Basis, Collection, FieldSample, Page, PageSample, TemplateVersion
from archive.models.prepared import prepared
from archive.review import tallies
from archive.review.tallies import Of
from recognition.record_templates import NAME_TYPES
from recognition.scoring.intervals import Drawn, Interval, Sums, from_sums, sums_of

FEWEST_SAMPLES = 20  # for a rate to be shown
MOST_UNCHECKABLE = 0.1  # of the fields, for a rate still to speak for them all
GRAIN = 2**-16  # multiples of it are added and taken away again without a remainder
ALL, RECORDS, ROWS = "*", "*records", "*rows"  # in place of a field's id


@dataclass(frozen=True)
class Rates:
    label: str
    finished: Interval | None  # among all finished fields
    accepted: Interval | None  # among those accepted unseen


@dataclass(frozen=True)
class Audit:
    overall: Rates
    fields: dict[str, Rates]  # by field id
    records: Interval | None  # with any wrong name
    rows_missed: Interval | None
    waiting: int  # samples that nobody has answered yet
    undecided: int  # dissents, which count as errors until they are arbitrated
    uncheckable: int  # samples that only their own keyer could check


@dataclass(frozen=True)
class _Sample:
    key: str
    record: int
    chance: float
    basis: str
    wrong: bool | None
    decided: bool
    asked: bool
    dittos: int

    @property
    def drawn(self) -> Drawn:
        """The dittos that repeat a wrong value are wrong too."""
        return Drawn(0, self.chance, bool(self.wrong) * (1 + self.dittos))

    @property
    def uncheckable(self) -> bool:
        return self.wrong is None and not self.asked


def audit(collection: Collection) -> Audit:
    sums = tallies.sums(collection.batches.all(), Of.AUDIT)
    versions = TemplateVersion.objects.filter(template__collection=collection).order_by("pk")
    sampled = [v for v in versions if f"version {v.pk}" in sums]
    labels = {f.id: f.shown_label for version in sampled for f in version.definition.enabled_fields}
    return Audit(
        overall=_rates(sums, ALL, ""),
        fields={key: _rates(sums, key, label) for key, label in labels.items()},
        records=_of_finished(sums, RECORDS),
        rows_missed=_interval(sums, f"{ROWS} finished"),
        waiting=round(sums.get("waiting", 0)),
        undecided=round(sums.get("undecided", 0)),
        uncheckable=round(sums.get("uncheckable", 0)),
    )


def is_enough(interval: Interval | None, fewest: int = FEWEST_SAMPLES) -> bool:
    return interval is not None and interval.samples >= fewest


def _rates(sums: Mapping[str, float], key: str, label: str) -> Rates:
    return Rates(label, _of_finished(sums, key), _interval(sums, f"{key} accepted"))


def _of_finished(sums: Mapping[str, float], key: str) -> Interval | None:
    lacking, whole = sums.get(f"{key} uncheckable", 0), sums.get(f"{key} drawn", 0)
    return _interval(sums, f"{key} finished") if lacking <= MOST_UNCHECKABLE * whole else None


def _interval(sums: Mapping[str, float], rate: str) -> Interval | None:
    return from_sums(Sums(*(sums.get(f"{rate} {name}", 0) for name in Sums._fields)))


def count_fields(page: Page, asked: Container[int | None]) -> tallies.Counts:
    """What the page adds to the sums that `audit` reads. `asked` are the fields with a task."""
    return _entries(_of_fields(page, asked))


def count_rows(page: Page) -> tallies.Counts:
    counted = PageSample.objects.filter(page=page).values_list("chance", "missed", "rows")
    drawn = [
        Drawn(0, chance, missed, rows + missed)
        for chance, missed, rows in counted
        if missed is not None
    ]
    return _entries(_sums(f"{ROWS} finished", drawn))


def _entries(amounts: Iterable[tuple[str, float]]) -> tallies.Counts:
    return {tallies.entry(Of.AUDIT, name): round(n / GRAIN) * GRAIN for name, n in amounts if n}


def _of_fields(page: Page, asked: Container[int | None]) -> Iterator[tuple[str, float]]:
    fields = page.definition.enabled_fields
    samples = _samples(page, [field.id for field in fields], asked)
    yield f"version {page.version_id}", bool(samples)
    yield "waiting", sum(each.wrong is None and each.asked for each in samples)
    yield "undecided", sum(bool(each.wrong) and not each.decided for each in samples)
    yield "uncheckable", sum(each.uncheckable for each in samples)
    for key in {ALL, *(each.key for each in samples)}:
        own = [each for each in samples if key in (ALL, each.key)]
        judged = [each for each in own if each.wrong is not None]
        yield from _weights(key, own)
        yield from _sums(f"{key} finished", [each.drawn for each in judged])
        yield from _sums(f"{key} accepted", [s.drawn for s in judged if s.basis == Basis.ACCEPTED])
    names = {field.id for field in fields if field.type in NAME_TYPES}
    named = [each for each in samples if each.key in names]
    yield from _weights(RECORDS, named)
    yield from _sums(f"{RECORDS} finished", _whole_records(named, len(names)))


def _samples(page: Page, keys: Sequence[str], asked: Container[int | None]) -> list[_Sample]:
    return [
        _Sample(key, record, chance, basis, wrong, decided, field in asked, dittos)
        for field, key, record, chance, basis, wrong, decided, dittos in _drawn(page.pk)
        if key in keys
    ]


@prepared
def _drawn(page: int) -> QuerySet[FieldSample, tuple[Any, ...]]:
    drawn = FieldSample.objects.filter(field__record__page=page, field__record__removed=False)
    columns = ("field", "field__key", "field__record", "chance", "basis", "wrong", "decided")
    return drawn.values_list(*columns).annotate(Count("field__value__dittos")).order_by("field")


def _weights(key: str, samples: Sequence[_Sample]) -> Iterator[tuple[str, float]]:
    """How many fields the samples stand for."""
    yield f"{key} drawn", sum(1 / each.chance for each in samples)
    yield f"{key} uncheckable", sum(1 / each.chance for each in samples if each.uncheckable)


def _sums(rate: str, drawn: Sequence[Drawn]) -> Iterator[tuple[str, float]]:
    return ((f"{rate} {name}", amount) for name, amount in sums_of(drawn)._asdict().items())


def _whole_records(named: Sequence[_Sample], names: int) -> list[Drawn]:
    """A record's names share one lot, so all are drawn as often as the least likely of them."""
    records: dict[int, list[_Sample]] = defaultdict(list)
    for each in named:
        if each.wrong is not None:
            records[each.record].append(each)
    return [
        Drawn(0, min(s.chance for s in own), max(s.drawn.errors for s in own))
        for own in records.values()
        if len(own) == names
    ]
