"""All that the dashboard shows."""

from archive.catalogue import progress
from archive.dashboard import audited, finishing, workload
from archive.dashboard.curve import expected_curve
from archive.dashboard.gains import gains, why_not_teach
from archive.models import Collection
from archive.review.audit import audit
from archive.review.staleness import read_pages


def overview(collection: Collection) -> dict[str, object]:
    starters = read_pages(collection).filter(starter=True)
    done = progress.of_batches(collection.batches.all())
    waiting, found = workload.waiting(collection), audit(collection)
    return {
        "progress": done,
        "by_basis": finishing.by_basis(done),
        "over_time": finishing.over_time(collection),
        "waiting": waiting,
        "queue": workload.plot(waiting),
        "for_an_arbitrator": workload.for_an_arbitrator(collection)
        if waiting["arbitration"]
        else [],
        "disputed": workload.disputed(collection) if done.disputed else [],
        "work": workload.work(collection, done),
        "audit": found,
        "audited": audited.plots_of(found, collection.target_error),
        "curve": expected_curve(collection),
        "gains": gains(collection),
        "why_not_teach": why_not_teach(collection),
        "starters": progress.with_counts(starters).order_by("pk"),
    }
