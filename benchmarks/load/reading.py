"""How fast workers read pages, and whether their memory grows."""

import statistics
import time
from collections.abc import Sequence

from benchmarks.rig.installation import PAGES_DONE, Installation, spawned_by, wait_for
from benchmarks.rig.pages import Sheet, sheet
from benchmarks.rig.people import Browser

FULL_PAGE = 14  # rows
WARM_PAGES = 4  # for each worker, which loads its models on the first
MEGABYTE = 1e6


def _upload(installation: Installation, sheets: Sequence[Sheet]) -> None:
    scene = installation.inside("seed", 0, {})
    installation.start_web()
    wait_for(installation.is_serving)
    archivist = Browser(installation.url, scene["archivist"])
    for each in sheets:
        archivist.upload(scene["batch"], each)


def pages_a_minute(installation: Installation, workers: int, pages: int) -> float:
    """All are uploaded first. The clock runs while every worker is warm and has work."""
    warm, spare = WARM_PAGES * workers, 2 * workers
    sheets = [sheet(number, FULL_PAGE) for number in range(warm + pages + spare)]
    _upload(installation, sheets)
    installation.start("worker", "worker", "--queues=pages,gpu", f"--processes={workers}")
    wait_for(lambda: installation.count(PAGES_DONE) == len(sheets), 1800, pause=2)
    times = sorted(installation.inside("reading_times"))[warm - 1 : warm + pages]
    return 60 / statistics.linear_regression(range(len(times)), times).slope


def memory(installation: Installation, pages: int) -> dict[str, float]:
    """The median resident megabytes of one worker, in the second tenth of the run and the last."""
    _upload(installation, [sheet(number, 1) for number in range(pages)])
    command = installation.start("worker", "worker", "--queues=pages,gpu")
    [worker] = wait_for(lambda: spawned_by(command))
    samples = []
    while (done := installation.count(PAGES_DONE)) < pages:
        samples.append((done / pages, worker.memory_info().rss / MEGABYTE))
        time.sleep(0.5)
    early, late = (
        statistics.median(size for share, size in samples if start <= share < start + 0.1)
        for start in (0.1, 0.9)
    )
    return {"early_mb": early, "late_mb": late, "peak_mb": max(size for _share, size in samples)}
