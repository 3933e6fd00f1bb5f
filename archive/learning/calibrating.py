"""Fitting a collection's calibrations to its blind answers, and tightening them by its audit."""

from collections.abc import Sequence

import msgspec
from django.db.models import Count, QuerySet

from archive.models import Basis, Calibrator, Collection, FieldSample, TemplateVersion, Value
from archive.review import queue, staleness
from archive.review.acceptance import evidence_of
from recognition.confidence.calibration import Calibration, Evidence
from recognition.record_templates import Field
from recognition.scoring.intervals import Drawn, estimate

MOST_EVIDENCE = 6000  # the newest answers
FEWEST_NEW, GROWTH, MOST_NEW = 20, 0.1, 400  # answers between one fit and the next
NEWEST_SAMPLES = 300  # of each field


def recalibrate(collection: Collection) -> None:
    judged = Value.objects.filter(answer__collection=collection, machine_right__isnull=False)
    counts = dict(judged.values_list("reading__model_version").annotate(Count("pk")))
    for version in counts:
        if not collection.calibrators.filter(model_version=version).exists():
            add_calibrator(collection, Calibration.prior(version))
    for calibrator in collection.calibrators.filter(retired=False):
        version, before = calibrator.model_version, calibrator.evidence
        count = counts.get(version, 0)
        refit = abs(count - before) >= min(max(FEWEST_NEW, GROWTH * before), MOST_NEW)
        if refit:
            prior = msgspec.convert(calibrator.prior, Calibration)
            evidence = _evidence(collection, judged.filter(reading__model_version=version), version)
            calibrator.fitted = msgspec.to_builtins(prior.updated(evidence))
            calibrator.evidence = count
        tightened = _tighten(calibrator)
        if tightened or refit:
            calibrator.save(update_fields=["fitted", "evidence", "caution"])
            _judge_again(calibrator, tightened or count.bit_length() != before.bit_length())


def _judge_again(calibrator: Calibrator, finished_batches_too: bool) -> None:
    """Finished batches wait for the evidence to double, or a large collection would never rest."""
    collection = calibrator.collection
    unseen = Value.objects.filter(answer=None, reading__model_version=calibrator.model_version)
    batches = collection.batches.all()
    if not finished_batches_too:
        batches = batches.filter(pk__in=queue.open_tasks(collection).values("page__batch"))
    pages = unseen.filter(field__record__page__batch__in=batches).values("field__record__page")
    staleness.mark_stale(collection, pk__in=pages)


def add_calibrator(collection: Collection, calibration: Calibration) -> None:
    stored = msgspec.to_builtins(calibration)
    collection.calibrators.update_or_create(
        model_version=calibration.model, defaults={"prior": stored, "fitted": stored, "evidence": 0}
    )


def fields_by_version(collection: Collection) -> dict[int, dict[str, Field]]:
    versions = TemplateVersion.objects.filter(template__collection=collection)
    return {v.pk: {field.id: field for field in v.definition.fields} for v in versions}


def _evidence(collection: Collection, judged: QuerySet[Value], version: str) -> list[Evidence]:
    """Pages that the model learnt from are left out whole."""
    learnt = collection.learnt_models.filter(version=version, pages__isnull=False).values("pages")
    unlearnt = judged.exclude(field__record__page__in=learnt).filter(field__record__removed=False)
    newest = unlearnt.order_by("-answer").values_list(
        "field__record__page",
        "field__record__page__version",
        "field__key",
        "reading__signals",
        "machine_right",
        "basis",
    )
    fields = fields_by_version(collection)
    return [
        evidence_of(page, fields[template][key], signals, bool(right), basis)
        for page, template, key, signals, right, basis in newest[:MOST_EVIDENCE]
        if key in fields[template]
    ]


def _tighten(calibrator: Calibrator) -> bool:
    """Where the audit shows the target to be missed, expected errors are scaled up to its count."""
    collection = calibrator.collection
    samples = collection.field_samples.filter(
        model_version=calibrator.model_version, basis=Basis.ACCEPTED, decided=True
    )
    types = {f.id: f.type for own in fields_by_version(collection).values() for f in own.values()}
    before = dict(calibrator.caution)
    for key in set(samples.filter(wrong=True).values_list("field__key", flat=True)):
        own = samples.filter(field__key=key).select_related(
            "field__record", "field__value__reading"
        )
        newest = list(own.order_by("-pk")[:NEWEST_SAMPLES])
        found = estimate([Drawn(s.field.record.page_id, s.chance, bool(s.wrong)) for s in newest])
        if found and found.low > collection.target_error:
            expected = _expected(calibrator.calibration, key, types[key], newest)
            calibrator.caution[key] = round(max(1, found.rate / expected), 1)
    return before != dict(calibrator.caution)


def _expected(
    calibration: Calibration, key: str, type: str, samples: Sequence[FieldSample]
) -> float:
    signals = [reading.signals for s in samples if (reading := s.field.value.reading)]
    return sum(calibration.errors(key, type, signals)) / len(signals)
