"""Figures for Prometheus. They come from the database, so every web process gives the same."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Max
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from archive.jobs import workers
from archive.models import Answer, StageResult
from archive.operating import health, queues


class _Figures(Collector):
    def collect(self) -> Iterator[Metric]:
        up = health.services()
        yield _gauge("service_up", "Whether it answers", ["service"], [*up.items()])
        yield _gauge("free_bytes", "On the data folder's disk", [], [(health.free_bytes(),)])
        if up["database"]:
            yield from _work()


def _work() -> Iterator[Metric]:
    found = queues.queues()
    work = [(q.name, str(state), getattr(q, state)) for q in found for state in queues.STATES]
    yield _gauge("work", "Jobs, errands and lessons", ["queue", "state"], work)
    yield _gauge("workers", "Those alive", ["queue"], [(q.name, q.workers) for q in found])
    memory = [(str(worker), worker.device, worker.memory) for worker in workers.alive()]
    yield _gauge("worker_memory_bytes", "Resident memory", ["worker", "device"], memory)
    for name, rows in (("answer", Answer.objects), ("stage_result", StageResult.objects)):
        last = rows.aggregate(last=Max("pk", default=0))["last"]
        yield _gauge(f"last_{name}", "The newest one's number: take its rate", [], [(last,)])


def _gauge(name: str, meaning: str, labels: list[str], rows: Sequence[tuple[Any, ...]]) -> Metric:
    gauge = GaugeMetricFamily(f"kinscribe_{name}", meaning, labels=labels)
    for *values, figure in rows:
        gauge.add_metric(values, float(figure))
    return gauge


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Figures())
    return generate_latest(registry)
